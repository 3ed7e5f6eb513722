"""Dynamic registration: an LMS's admin pastes one link, and the two servers introduce themselves.

Whoever opens the link picks an address for us to fetch, and an LMS for us to trust. So the link
comes from our own admin, soon expires, and works once.
"""

import re
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import QuerySet
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from lms_plugin.lti import addresses, http, nrps
from lms_plugin.lti.ags import SCOPES
from lms_plugin.lti.claims import PICKING, family_in
from lms_plugin.lti.models import Family, Invitation, Registration, require_https
from lms_plugin.lti.refusals import LinkSpent, NotConnected
from lms_plugin.lti.values import Json, id_in, object_in, text_in
from lms_plugin.lti.variables import wanted_from

PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
# We never make a column, so we do not ask to.
WANTED_SCOPES = sorted({nrps.SCOPE, *(one for one in SCOPES if not one.endswith("/lineitem"))})
CANVAS_ISSUER = re.compile(r"https://canvas(\.beta|\.test)?\.instructure\.com")


def link_for(invitation: Invitation) -> str:
    """Signed, so that the database alone does not give it away."""
    return settings.ORACY_URL + reverse("lti:connect", args=[_signer().sign(invitation.pk.hex)])


def unused(token: str) -> QuerySet[Invitation]:
    """The link's invitation, while it works. Raises `LinkSpent`."""
    try:
        found = Invitation.objects.filter(pk=_signer().unsign(token))
    except signing.BadSignature as error:
        raise LinkSpent("The link is not one of ours. Part of it may be missing.") from error
    found = found.filter(used_at=None, expires_at__gt=timezone.now())
    if not found.exists():
        raise LinkSpent("The link has been used, has expired, or has been deleted.")
    return found


def register(token: str, configuration_url: str, registration_token: str) -> Registration:
    """Raises `LinkSpent` or `NotConnected`. After the second, the link still works."""
    found = unused(token)
    invitation = found.first()
    if invitation is None or not found.update(used_at=timezone.now()):
        raise LinkSpent("The link is being used.")
    try:
        with http.LmsSession() as session:
            if registration_token:
                session.headers["Authorization"] = f"Bearer {registration_token}"
            invitation.registration = _introduce(session, invitation, configuration_url)
        invitation.used_at = timezone.now()
    finally:
        Invitation.objects.filter(pk=invitation.pk).update(
            used_at=invitation.used_at, registration=invitation.registration
        )
    return invitation.registration


def tool_configuration(family: str) -> dict[str, Any]:
    launch_url = addresses.launch_url()
    picker: dict[str, Any] = {"type": PICKING, "target_link_uri": launch_url, "label": "Oracy"}
    if family == Family.CANVAS:
        picker["placements"] = ["assignment_selection"]
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "client_name": "Oracy",
        "logo_uri": settings.ORACY_URL + static("web/icon.svg"),
        "scope": " ".join(WANTED_SCOPES),
        "initiate_login_uri": addresses.login_url(),
        "redirect_uris": [launch_url],
        "jwks_uri": addresses.key_set_url(),
        TOOL: {
            # Moodle compares it with the launch address, port and all.
            "domain": urlsplit(launch_url).netloc,
            "target_link_uri": launch_url,
            "description": _("Spoken English tasks, marked at once."),
            # Names, so that teachers know their students. We have no use for emails.
            "claims": ["iss", "sub", "name", "given_name", "family_name"],
            "https://canvas.instructure.com/lti/privacy_level": "name_only",
            "custom_parameters": wanted_from(family),
            "messages": [picker],
        },
    }


def _introduce(session: http.LmsSession, invitation: Invitation, url: str) -> Registration:
    about = _call(session, "GET", url, "openid_configuration")
    lms = Registration(
        school_id=invitation.school_id,
        name=invitation.name,
        family=family_in(object_in(about, PLATFORM)),
        issuer=text_in(about, "issuer"),
        authorization_url=text_in(about, "authorization_endpoint"),
        token_url=text_in(about, "token_endpoint"),
        key_set_url=text_in(about, "jwks_uri"),
    )
    _check(lms, url)
    endpoint, ours = text_in(about, "registration_endpoint"), tool_configuration(lms.family)
    reply = _call(session, "POST", endpoint, "registration_endpoint", ours)
    lms.client_id = id_in(reply, "client_id")
    if not lms.client_id:
        raise NotConnected("The LMS's answer has no client_id.")
    deployment_id = id_in(object_in(reply, TOOL), "deployment_id") or id_in(reply, "deployment_id")
    # Canvas makes a deployment for each account or course that installs us, and tells us nothing.
    lms.any_deployment = lms.family == Family.CANVAS or not deployment_id
    return _save(lms, deployment_id)


def _call(session: http.LmsSession, method: str, url: str, name: str, body: Any = None) -> Json:
    try:
        URLValidator(["http", "https"])(url)
        require_https(url)
    except ValidationError as error:
        raise NotConnected(f"The LMS's {name} must be an https:// address.") from error
    try:
        return http.json_object(
            session.request(method, url, json=body, headers={"Accept": "application/json"})
        )
    except (requests.RequestException, UnicodeError) as error:
        cause = error if isinstance(error, requests.RequestException) else None
        reason = http.explain(cause or requests.RequestException())
        refusal = cause.response if cause and body else None
        # Moodle and Canvas say briefly which field they dislike. A page of HTML says nothing.
        if refusal is not None and refusal.status_code >= 400 and "<" not in refusal.text:
            reason += f" {refusal.text[:300]}"
        raise NotConnected(f"The LMS's {name}, at {urlsplit(url).netloc}: {reason}") from error


def _check(lms: Registration, configuration_url: str) -> None:
    try:
        lms.clean_fields(exclude=["client_id"])
    except ValidationError as error:
        name, problems = next(iter(error.message_dict.items()))
        raise NotConnected(f"The LMS's configuration has a bad {name}: {problems[0]}") from error
    # Every Canvas gives the same issuer, whatever its own address.
    own_address = f"{configuration_url}/".startswith(lms.issuer.rstrip("/") + "/")
    if not own_address and not CANVAS_ISSUER.fullmatch(lms.issuer):
        raise NotConnected(f"The configuration is not at its issuer's address, {lms.issuer}.")


@transaction.atomic
def _save(lms: Registration, deployment_id: str) -> Registration:
    """Moodle's Update keeps the client id, and so do we, with its people and their work."""
    known = Registration.objects.filter(issuer=lms.issuer, client_id=lms.client_id).first()
    if known is None:
        lms.save()
    elif (known.school_id, known.key_set_url) != (lms.school_id, lms.key_set_url):
        raise NotConnected("This client ID is registered already, for another school or key set.")
    registration = known or lms
    if deployment_id:
        registration.deployments.get_or_create(lms_id=deployment_id)
    return registration


def _signer() -> signing.Signer:
    return signing.Signer(salt="oracy.lti.invitation", sep="~")
