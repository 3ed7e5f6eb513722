"""A course's members, through LTI Names and Role Provisioning Services."""

import html
from dataclasses import dataclass

import requests

from lms_plugin.lti.adapter import Connector
from lms_plugin.lti.claims import TEST_USER, course_role
from lms_plugin.lti.models import MAX_TITLE_LENGTH, Context, Family
from lms_plugin.lti.values import Json, id_in, name_in, object_in, text_in, texts_in
from speaking.models import Role

SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
MAX_MEMBERS = 20_000
MAX_PAGES = 500


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    role: Role
    is_test_student: bool


class TooManyMembers(Exception):
    pass


def read_members(connector: Connector, context: Context) -> dict[str, Member]:
    """Its active students and teachers, by the LMS's ids: all of them, or an exception."""
    members: dict[str, Member] = {}
    escaped = context.deployment.registration.family == Family.MOODLE
    seen: set[str] = set()
    url: str | None = context.roster_url
    while url:
        if url in seen:
            raise requests.exceptions.InvalidJSONError
        seen.add(url)
        reply = connector.make_service_request([SCOPE], url, accept=MEDIA_TYPE)
        for row in _rows_of(reply["body"], context):
            roles, user_id = texts_in(row, "roles"), id_in(row, "user_id")
            role = course_role(roles)
            if role and user_id and text_in(row, "status") in ("", "Active"):
                # Moodle's list has names as it would write them in a page.
                name = html.unescape(name_in(row)) if escaped else name_in(row)
                members[user_id] = Member(name[:MAX_TITLE_LENGTH], role, TEST_USER in roles)
        if len(members) > MAX_MEMBERS or len(seen) > MAX_PAGES:
            raise TooManyMembers
        url = reply["next_page_url"]
    return members


def _rows_of(page: object, context: Context) -> list[Json]:
    """An answer that we misread as an empty list would send the whole class away."""
    if isinstance(page, dict) and id_in(object_in(page, "context"), "id") in ("", context.lms_id):
        rows = page.get("members")
        if isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
            return rows
    raise requests.exceptions.InvalidJSONError
