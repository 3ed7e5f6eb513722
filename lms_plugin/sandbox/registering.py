"""The platform's half of dynamic registration, and the admin's page of tools."""

import json
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

from csp.decorators import csp_update
from django.core import signing
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST

from lms_plugin.sandbox import families
from lms_plugin.sandbox.models import Site, random_id
from lms_plugin.sandbox.session import site_of
from lms_plugin.sandbox.tokens import bearer
from lms_plugin.sandbox.vocabulary import (
    GRADE_SCOPES,
    PLATFORM_CONFIGURATION,
    POST_SCORES,
    READ_ROSTER,
    SCOPES,
    TOOL_CONFIGURATION,
)

TOKEN_LIFETIME = timedelta(hours=1)
REQUIRED = ("client_name", "initiate_login_uri", "redirect_uris", "jwks_uri", TOOL_CONFIGURATION)


@never_cache
@csp_update({"frame-src": ["http:", "https:"]})
def tools(request: HttpRequest) -> HttpResponse:
    """A post of a tool's registration address shows that address in a frame."""
    site = site_of(request)
    if request.method != "POST":
        rows = [
            (tool, POST_SCORES in tool.scopes, READ_ROSTER in tool.scopes)
            for tool in site.tools.all()
        ]
        return render(request, "sandbox/tools.html", {"site": site, "tools": rows})
    url = request.POST.get("url", "").strip()
    if not url.startswith(("http://", "https://")):
        problem = _("Paste the whole link that the tool gave you.")
        return render(request, "sandbox/problem.html", {"problem": problem}, status=400)
    query = {
        "openid_configuration": site.address_of("configuration"),
        "registration_token": _signer(site).sign(random_id()),
    }
    start_url = f"{url}{'&' if urlsplit(url).query else '?'}{urlencode(query)}"
    return render(request, "sandbox/registering.html", {"start_url": start_url})


@require_POST
def change_tool(request: HttpRequest, tool_id: int) -> HttpResponse:
    site = site_of(request)
    tool = get_object_or_404(site.tools, pk=tool_id)
    services = {"grades": GRADE_SCOPES, "roster": [READ_ROSTER]}
    tool.scopes = [scope for name in services if name in request.POST for scope in services[name]]
    tool.active, tool.shares_names = "active" in request.POST, "names" in request.POST
    tool.save()
    tool.accesstoken_set.all().delete()
    return redirect(site.address_of("tools"))


@require_GET
def configuration(request: HttpRequest) -> HttpResponse:
    site = site_of(request)
    if site.is_canvas and _client_id(site, request) is None:
        return JsonResponse({"errorMessage": "missing_registration_token"}, status=401)
    return JsonResponse(
        {
            "issuer": site.issuer,
            "authorization_endpoint": site.address_of("authorize"),
            "token_endpoint": site.address_of("token"),
            "jwks_uri": site.address_of("keys"),
            "registration_endpoint": site.address_of("register"),
            "scopes_supported": [*SCOPES, "openid"],
            PLATFORM_CONFIGURATION: {"product_family_code": site.family, "version": "sandbox"},
        }
    )


@csrf_exempt
@require_POST
def register(request: HttpRequest) -> HttpResponse:
    """The tool is pending until the admin activates it."""
    site = site_of(request)
    family, client_id = families.of(site), _client_id(site, request)
    if client_id is None:
        return HttpResponse("missing_registration_token", status=401)
    if site.tools.filter(client_id=client_id).exists():
        return HttpResponse("token_already_used", status=401)
    try:
        sent = json.loads(request.body)
        problem = _problem_in(sent) or family.registration_problem(sent)
    except (ValueError, LookupError, TypeError, AttributeError):
        problem = "invalid_request"
    if problem:
        return HttpResponse(problem, status=family.BAD_REGISTRATION)
    asked = sent[TOOL_CONFIGURATION]
    tool = site.tools.create(
        client_id=client_id,
        name=sent["client_name"],
        login_url=sent["initiate_login_uri"],
        launch_url=sent["redirect_uris"][0],
        key_set_url=sent["jwks_uri"],
        scopes=[scope for scope in SCOPES if scope in sent.get("scope", "").split()],
        custom=family.stored_parameters(asked.get("custom_parameters", {})),
        shares_names=family.shares_names(asked),
        active=False,
    )
    return JsonResponse(family.registration_reply(tool, sent))


def _problem_in(sent: dict[str, Any]) -> str:
    if missing := [name for name in REQUIRED if not sent.get(name)]:
        return f"missing required attribute {missing[0]}"
    messages = sent[TOOL_CONFIGURATION].get("messages", [])
    rules = {
        "missing_domain": sent[TOOL_CONFIGURATION].get("domain"),
        "invalid_response_types": "id_token" in sent["response_types"],
        "invalid_redirect_uris": isinstance(sent["redirect_uris"], list),
        "invalid_token_endpoint_auth_method": sent["token_endpoint_auth_method"]
        == "private_key_jwt",
        # Without it, a real LMS would register a tool that no teacher can choose content from.
        "missing_deep_linking": any(one["type"] == "LtiDeepLinkingRequest" for one in messages),
    }
    return next((name for name, holds in rules.items() if not holds), "")


def _signer(site: Site) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"sandbox.registration.{site.family}")


def _client_id(site: Site, request: HttpRequest) -> str | None:
    """The one that the registration token was made for."""
    try:
        return _signer(site).unsign(bearer(request), max_age=TOKEN_LIFETIME)
    except signing.BadSignature:
        return None
