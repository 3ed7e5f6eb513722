"""LTI Names and Role Provisioning Services: who is in a course."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET

from lms_plugin.sandbox import families
from lms_plugin.sandbox.models import AccessToken, Enrolment, Tool
from lms_plugin.sandbox.refusals import Refusal
from lms_plugin.sandbox.tokens import require_scope, with_token
from lms_plugin.sandbox.vocabulary import READ_ROSTER

MEMBERS = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


@require_GET
@with_token
def members(request: HttpRequest, token: AccessToken, course_id: int) -> HttpResponse:
    """Those who are suspended are left out, and so is the test student."""
    require_scope(token, READ_ROSTER)
    if request.headers.get("Accept") != MEMBERS:
        raise Refusal(400, f"The request must accept {MEMBERS}.")
    site, family = token.tool.site, families.of(token.tool.site)
    course = get_object_or_404(site.courses, pk=course_id)
    if course.concluded:
        raise Refusal(404, "The course has ended.")
    enrolled = course.enrolments.filter(active=True).exclude(role=Enrolment.Role.TEST_STUDENT)
    rows = [_member(token.tool, enrolment) for enrolment in enrolled.select_related("user")]
    if role := request.GET.get("role", "").rpartition("#")[2]:
        rows = [row for row in rows if any(held.endswith(role) for held in row["roles"])]

    limits = (_number(request, "limit"), family.ROSTER_PAGE)
    size = min(filter(None, limits), default=len(rows))
    # The capital letter trips a tool that lower-cases the next page's address.
    start = _number(request, "From")
    address = site.address_of("roster", course.pk)
    context = {"id": family.context_id(course), "label": course.label, "title": course.title}
    page = {"id": address, "context": context, "members": rows[start : start + size]}
    response = JsonResponse(page, content_type=MEMBERS)
    if start + size < len(rows):
        query = request.GET.copy()
        query["From"] = str(start + size)
        response["Link"] = f'<{address}>; rel="first",<{address}?{query.urlencode()}>; rel="next"'
    return response


def _member(tool: Tool, enrolment: Enrolment) -> dict[str, Any]:
    family = families.of(tool.site)
    name = {"name": family.roster_name(enrolment.user)} if tool.shares_names else {}
    roles = family.roster_roles(enrolment)
    return {"status": "Active", "user_id": family.user_id(enrolment.user), "roles": roles, **name}


def _number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name, "0")
    if not text.isdecimal():
        raise Refusal(400, f"The {name} must be a number.")
    return int(text)
