"""The platform's half of an LTI launch: begin the tool's login, then authorise it."""

import time
from typing import Any

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from lms_plugin.sandbox import families
from lms_plugin.sandbox.models import Activity, Enrolment, Launch, Tool, User
from lms_plugin.sandbox.session import signed_in, site_of
from lms_plugin.sandbox.signing import sign
from lms_plugin.sandbox.vocabulary import (
    CLAIM,
    DEEP_LINKING_CLAIM,
    GRADE_SCOPES,
    GRADE_SERVICE_CLAIM,
    READ_ROSTER,
    ROSTER_SERVICE_CLAIM,
)

FIXED_PARAMETERS = {
    "scope": "openid",
    "response_type": "id_token",
    "response_mode": "form_post",
    "prompt": "none",
}

posts_to_tool = csp_update({"form-action": ["http:", "https:"]})


def begin(
    request: HttpRequest,
    enrolment: Enrolment,
    tool: Tool,
    activity: Activity | None = None,
    for_user: User | None = None,
) -> HttpResponse:
    """With no activity, the tool is asked to select content for a new one."""
    family = families.of(tool.site)
    launch = tool.launch_set.create(enrolment=enrolment, activity=activity, for_user=for_user)
    fields = {
        "iss": tool.site.issuer,
        "target_link_uri": tool.launch_url,
        "login_hint": family.user_id(enrolment.user),
        "lti_message_hint": launch.hint,
        "client_id": tool.client_id,
        "lti_deployment_id": tool.deployment_id,
    }
    return _post_from_browser(request, tool.login_url, fields | family.login_fields(tool))


@csrf_exempt
@never_cache
@posts_to_tool
def authorize(request: HttpRequest) -> HttpResponse:
    """The OpenID Connect authorization endpoint."""
    asked = (request.POST if request.method == "POST" else request.GET).dict()
    site, user = site_of(request), signed_in(request)
    if user is None and "repost" not in asked:
        return repost(request)

    tool = site.tools.filter(
        client_id=asked.get("client_id", ""), launch_url=asked.get("redirect_uri", "")
    ).first()
    if tool is None:
        problem = _("No tool is registered with this client ID and redirect address.")
        return render(request, "sandbox/problem.html", {"problem": problem}, status=400)
    reply = {**_answer(tool, user, asked), "state": asked.get("state", "")}
    return _post_from_browser(request, tool.launch_url, reply | families.of(site).launch_fields())


def repost(request: HttpRequest) -> HttpResponse:
    """The tool sent the frame here, so the browser held our SameSite cookie back.

    It comes with a request that our own page makes.
    """
    asked = (request.POST if request.method == "POST" else request.GET).dict()
    return _post_from_browser(request, request.path, {**asked, "repost": "1"})


def request_data(enrolment: Enrolment) -> str:
    """What a deep-linking reply must echo."""
    return f"enrolment {enrolment.pk}"


def _answer(tool: Tool, user: User | None, asked: dict[str, Any]) -> dict[str, str]:
    if not asked.get("nonce") or not FIXED_PARAMETERS.items() <= asked.items():
        return {"error": "invalid_request"}
    if user is None:
        return {"error": "login_required"}
    if asked.get("login_hint") != families.of(tool.site).user_id(user):
        return {"error": "access_denied"}
    hint = asked.get("lti_message_hint", "")
    launch = tool.launch_set.filter(hint=hint, enrolment__user=user).first()
    if launch is None:
        return {"error": "invalid_request"}
    launch.delete()
    return {"id_token": sign(tool.site, {**_claims(launch), "nonce": asked["nonce"]})}


def _claims(launch: Launch) -> dict[str, Any]:
    tool, site, family = launch.tool, launch.tool.site, families.of(launch.tool.site)
    user, course = launch.enrolment.user, launch.enrolment.course
    now = int(time.time())
    claims: dict[str, Any] = {
        "iss": site.issuer,
        "aud": tool.client_id,
        "sub": family.user_id(user),
        "iat": now,
        "exp": now + family.LAUNCH_TOKEN_S,
        CLAIM + "version": "1.3.0",
        CLAIM + "deployment_id": tool.deployment_id,
        CLAIM + "target_link_uri": tool.launch_url,
        CLAIM + "roles": family.launch_roles(launch.enrolment),
        CLAIM + "context": {
            "id": family.context_id(course),
            "label": course.label,
            "title": course.title,
        },
        CLAIM + "custom": family.custom_values(launch),
        CLAIM + "tool_platform": {"guid": "sandbox", "product_family_code": site.family},
        CLAIM + "launch_presentation": {
            "document_target": "iframe",
            "locale": "en",
            "return_url": site.address_of("course", course.pk),
        },
    }
    if site.is_canvas:
        claims["azp"] = tool.client_id
    if launch.activity:
        claims |= family.link_claims(launch, launch.activity)
    else:
        claims[CLAIM + "message_type"] = "LtiDeepLinkingRequest"
        claims[DEEP_LINKING_CLAIM + "deep_linking_settings"] = {
            "deep_link_return_url": site.address_of("content-return", course.pk),
            "accept_types": ["ltiResourceLink"],
            "accept_presentation_document_targets": ["frame", "iframe", "window"],
            "accept_multiple": True,
            "auto_create": False,
            "data": request_data(launch.enrolment),
        }
    if tool.shares_names:
        claims |= {"name": str(user), "given_name": user.given_name}
        claims["family_name"] = user.family_name
    return claims | _service_claims(launch)


def _service_claims(launch: Launch) -> dict[str, Any]:
    tool, site, course_id = launch.tool, launch.tool.site, launch.enrolment.course_id
    service_url = families.of(site).service_url
    claims: dict[str, Any] = {}
    if scopes := [scope for scope in tool.scopes if scope in GRADE_SCOPES]:
        grades = {"scope": scopes, "lineitems": service_url(site, tool, "line-items", course_id)}
        columns = list(launch.shown_activity.columns.all()) if launch.shown_activity else []
        # Of two columns, Moodle names neither, and Canvas the assignment's own.
        if len(columns) == 1 or (columns and site.is_canvas):
            grades["lineitem"] = service_url(site, tool, "line-item", course_id, columns[0].pk)
        claims[GRADE_SERVICE_CLAIM] = grades
    if READ_ROSTER in tool.scopes:
        claims[ROSTER_SERVICE_CLAIM] = {
            "context_memberships_url": site.address_of("roster", course_id),
            "service_versions": ["2.0"],
        }
    return claims


def _post_from_browser(request: HttpRequest, action: str, fields: dict[str, Any]) -> HttpResponse:
    return render(request, "sandbox/post.html", {"action": action, "fields": fields.items()})
