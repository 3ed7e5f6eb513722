"""Where LTI leaves room, do as Moodle does. `families` lists the names."""

import re
from typing import Any

import jwt
from django.http import HttpRequest, HttpResponse
from django.utils.html import escape

from lms_plugin.sandbox.models import (
    Activity,
    Course,
    Enrolment,
    Launch,
    Site,
    Tool,
    User,
)
from lms_plugin.sandbox.refusals import Refusal
from lms_plugin.sandbox.vocabulary import CLAIM, INSTRUCTOR, LEARNER, TOOL_CONFIGURATION

LAUNCH_TOKEN_S = 60
BAD_REGISTRATION = 400
ROSTER_PAGE: int | None = None


def user_id(user: User) -> str:
    return str(user.pk)


def context_id(course: Course) -> str:
    return str(course.pk)


def link_id(activity: Activity) -> str:
    return str(activity.pk)


def launch_roles(enrolment: Enrolment) -> list[str]:
    return [INSTRUCTOR if enrolment.teaches else LEARNER]


def roster_roles(enrolment: Enrolment) -> list[str]:
    """Here a teacher is one who may edit the course, so a non-editing teacher is a learner."""
    return ["Instructor" if enrolment.role == Enrolment.Role.TEACHER else "Learner"]


def roster_name(user: User) -> str:
    """Escaped for a web page, unlike the name in a launch."""
    return escape(user)


def service_url(site: Site, tool: Tool, view: str, *args: object) -> str:
    """The query string trips a tool that adds `/scores` to the end of the address."""
    return f"{site.address_of(view, *args)}?type_id={tool.pk}"


def check_address(request: HttpRequest, tool: Tool) -> None:
    if request.GET.get("type_id") != str(tool.pk):
        raise Refusal(400, "The address has lost its query string.")


def login_fields(tool: Tool) -> dict[str, str]:
    return {}


def launch_fields() -> dict[str, str]:
    return {}


def link_claims(launch: Launch, activity: Activity) -> dict[str, Any]:
    """It does not ask who may review whom: that is left to the tool."""
    claims: dict[str, Any] = {
        CLAIM + "message_type": "LtiResourceLinkRequest",
        CLAIM + "resource_link": {"id": link_id(activity), "title": activity.title},
    }
    if launch.for_user:
        claims[CLAIM + "message_type"] = "LtiSubmissionReviewRequest"
        claims[CLAIM + "for_user"] = {"user_id": user_id(launch.for_user)}
    return claims


def custom_values(launch: Launch) -> dict[str, Any]:
    """The admin's parameters win. An unknown variable goes out as it was written."""
    enrolment = launch.enrolment
    known = {
        "$User.id": user_id(enrolment.user),
        "$Context.id": context_id(enrolment.course),
        "$Context.id.history": ",".join(map(context_id, enrolment.course.ancestors())),
        "$Person.address.timezone": "99",
        "$Moodle.Person.userGroupIds": ",".join(str(group.pk) for group in enrolment.groups.all()),
    }
    custom = (launch.activity.custom if launch.activity else {}) | launch.tool.custom
    return {name: known.get(value, value) for name, value in custom.items()}


def stored_parameters(custom: dict[str, object]) -> dict[str, str]:
    """They are kept as `key=value` lines, so a value loses all but its first line."""
    return {name.lower(): str(value).partition("\n")[0] for name, value in custom.items()}


def tool_key(tool: Tool, token: str) -> Any:
    """The key set is kept until a token names a key that is not in it."""
    key_id = jwt.get_unverified_header(token).get("kid")
    if key_id not in tool.known_keys:
        if tool.site.blocks_private_hosts:
            raise jwt.PyJWKClientConnectionError("The URL is blocked.")
        fetched = jwt.PyJWKClient(tool.key_set_url).fetch_data()
        tool.known_keys = {key["kid"]: key for key in fetched["keys"] if "alg" in key}
        tool.save(update_fields=["known_keys"])
    if key_id not in tool.known_keys:
        raise jwt.InvalidKeyError("The key set has no such key.")
    return jwt.PyJWK(tool.known_keys[key_id])


def check_issue_time(age_s: float) -> None:
    if age_s < 0:
        raise jwt.ImmatureSignatureError("The token was issued in the future.")


def keys_unreadable() -> HttpResponse:
    """It does not notice that it fetched nothing, and fails on the next line."""
    problem = "jwks_helper::fix_jwks_alg(): Argument #1 ($jwks) must be of type array, null given"
    return HttpResponse(f"<p>Exception - {problem}</p>", status=500)


def grant(tool: Tool, requested: list[str]) -> list[str]:
    """A scope that the tool may not have is dropped without a word."""
    return [scope for scope in requested if scope in tool.scopes]


def registration_problem(sent: dict[str, Any]) -> str:
    def domain_of(url: str) -> str:
        return re.sub(r"^(https?://)?(www\.)?", "", url).partition("/")[0]

    configuration = sent[TOOL_CONFIGURATION]
    same = domain_of(configuration["domain"]) == domain_of(configuration["target_link_uri"])
    return "" if same else "domain_targetlinkuri_mismatch"


def shares_names(configuration: dict[str, Any]) -> bool:
    return bool({"name", "given_name", "family_name"} & set(configuration.get("claims", [])))


def registration_reply(tool: Tool, sent: dict[str, Any]) -> dict[str, Any]:
    configuration = sent[TOOL_CONFIGURATION] | {"deployment_id": tool.deployment_id}
    return sent | {"client_id": tool.client_id, TOOL_CONFIGURATION: configuration}
