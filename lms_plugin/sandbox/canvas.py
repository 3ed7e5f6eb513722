"""Where LTI leaves room, do as Canvas does. `families` lists the names."""

import json
import uuid
from datetime import datetime
from typing import Any

import jwt
from django.http import HttpRequest, HttpResponse, JsonResponse

from lms_plugin.sandbox.models import Activity, Course, Enrolment, Launch, Mark, Site, Tool, User
from lms_plugin.sandbox.vocabulary import CLAIM, INSTRUCTOR, LEARNER, ROLE, TOOL_CONFIGURATION

LAUNCH_TOKEN_S = 3600
BAD_REGISTRATION = 422
ROSTER_PAGE: int | None = 50
STORAGE_FRAME = "post_message_forwarding"
PRIVACY_LEVEL = "https://canvas.instructure.com/lti/privacy_level"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
PLACEMENTS = {"assignment_selection", "link_selection", "course_navigation"}

_COURSE_ROLES: dict[str, list[str]] = {
    Enrolment.Role.STUDENT: [LEARNER],
    Enrolment.Role.TEST_STUDENT: [LEARNER, TEST_USER],
    Enrolment.Role.TEACHER: [INSTRUCTOR],
    Enrolment.Role.ASSISTANT: [INSTRUCTOR, ROLE + "membership/Instructor#TeachingAssistant"],
}


def _opaque(kind: str, number: int) -> uuid.UUID:
    return uuid.uuid5(uuid.NAMESPACE_OID, f"{kind} {number}")


def user_id(user: User) -> str:
    return str(_opaque("user", user.pk))


def context_id(course: Course) -> str:
    return _opaque("course", course.pk).hex


def link_id(activity: Activity) -> str:
    return str(_opaque("link", activity.pk))


def launch_roles(enrolment: Enrolment) -> list[str]:
    """Her roles anywhere in the school come too, and everyone is a User."""
    everywhere = enrolment.user.enrolments.filter(course__site=enrolment.course.site_id)
    in_school = {"Instructor" if other.teaches else "Student" for other in everywhere}
    return [
        *(f"{ROLE}institution/person#{name}" for name in sorted(in_school)),
        *_COURSE_ROLES[enrolment.role],
        ROLE + "system/person#User",
    ]


def roster_roles(enrolment: Enrolment) -> list[str]:
    return _COURSE_ROLES[enrolment.role]


def roster_name(user: User) -> str:
    return str(user)


def service_url(site: Site, tool: Tool, view: str, *args: object) -> str:
    return site.address_of(view, *args)


def check_address(request: HttpRequest, tool: Tool) -> None:
    """Its addresses have no query string to lose."""


def login_fields(tool: Tool) -> dict[str, str]:
    return {"deployment_id": tool.deployment_id, "canvas_region": "unknown", **launch_fields()}


def launch_fields() -> dict[str, str]:
    return {"lti_storage_target": STORAGE_FRAME}


def link_claims(launch: Launch, activity: Activity) -> dict[str, Any]:
    """SpeedGrader opens the submission's address as a link of the course, not of the activity."""
    link = {"id": link_id(activity), "title": activity.title, "description": None}
    claims: dict[str, Any] = {CLAIM + "message_type": "LtiResourceLinkRequest"}
    if launch.for_user_id:
        link |= {"id": context_id(activity.course), "title": activity.course.title}
        work = Mark.objects.filter(column__activity=activity, user=launch.for_user_id)
        claims[CLAIM + "target_link_uri"] = work.earliest("pk").submission_url
    return claims | {CLAIM + "resource_link": link}


def custom_values(launch: Launch) -> dict[str, Any]:
    """A link's own parameters win. A variable with no value goes out as it was written."""
    course, activity = launch.enrolment.course, launch.shown_activity
    sections = list(launch.enrolment.groups.order_by("pk").values_list("pk", "name"))
    sections = sections or [(1000 + course.pk, course.title)]
    known: dict[str, Any] = {
        "$Context.id.history": ",".join(map(context_id, course.ancestors())),
        "$Person.address.timezone": "Etc/UTC",
        "$Canvas.course.sectionIds": ",".join(str(number) for number, _ in sections),
        "$com.instructure.User.sectionNames": json.dumps([name for _, name in sections]),
    }
    if activity:
        dates: dict[str, datetime | None] = {
            "$ResourceLink.available.startDateTime": activity.unlock_at,
            "$ResourceLink.submission.endDateTime": activity.due_at,
            "$ResourceLink.available.endDateTime": activity.lock_at,
        }
        for name, moment in dates.items():
            if moment:
                known[name] = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        known["$Canvas.assignment.allowedAttempts"] = activity.allowed_attempts
    custom = launch.tool.custom | (activity.custom if activity else {})
    return {name: known.get(value, value) for name, value in custom.items()}


def stored_parameters(custom: dict[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in custom.items()}


def tool_key(tool: Tool, token: str) -> Any:
    """Fetched each time."""
    return jwt.PyJWKClient(tool.key_set_url).get_signing_key_from_jwt(token)


def check_issue_time(age_s: float) -> None:
    if not -30 <= age_s <= 300:
        raise jwt.InvalidIssuedAtError("The 'iat' is too old, or in the future.")


def keys_unreadable() -> HttpResponse:
    reply = {"error": "invalid_request", "error_description": "JWK Error: Invalid JSON"}
    return JsonResponse(reply, status=400)


def grant(tool: Tool, requested: list[str]) -> list[str]:
    """One scope that the tool may not have spoils the request."""
    return requested if set(requested) <= set(tool.scopes) else []


def registration_problem(sent: dict[str, Any]) -> str:
    configuration = sent[TOOL_CONFIGURATION]
    messages = configuration.get("messages")
    custom = configuration.get("custom_parameters", {})
    rules = {
        "grant_types": {"implicit", "client_credentials"} <= set(sent.get("grant_types", [])),
        "application_type": sent.get("application_type") == "web",
        "claims": isinstance(configuration.get("claims"), list),
        "custom_parameters": all(isinstance(value, str) for value in custom.values()),
        "messages": isinstance(messages, list)
        and all(set(message.get("placements", [])) <= PLACEMENTS for message in messages),
    }
    return next((name for name, holds in rules.items() if not holds), "")


def shares_names(configuration: dict[str, Any]) -> bool:
    return configuration.get(PRIVACY_LEVEL) in ("name_only", "public")


def registration_reply(tool: Tool, sent: dict[str, Any]) -> dict[str, Any]:
    deployment = {} if tool.site.older else {"deployment_id": tool.deployment_id}
    return sent | {"client_id": tool.client_id} | deployment
