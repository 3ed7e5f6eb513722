"""A verified launch's claims, read into plain values."""

from dataclasses import dataclass

from lms_plugin.lti import addresses
from lms_plugin.lti.models import MAX_ID_LENGTH, MAX_URL_LENGTH, Family
from lms_plugin.lti.refusals import LaunchRefused, NoCourseRole, TeachersOnly
from lms_plugin.lti.values import Json, id_in, name_in, object_in, text_in, texts_in
from lms_plugin.lti.variables import Custom, read_custom
from speaking.models import Role

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
AGS = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
NRPS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
PICKING, REVIEW = "LtiDeepLinkingRequest", "LtiSubmissionReviewRequest"
MESSAGES = ("LtiResourceLinkRequest", PICKING, REVIEW)
# Canvas puts a whole token in it.
MAX_RETURN_URL_LENGTH = 8000


@dataclass(frozen=True, slots=True)
class Picking:
    """What a deep-linking request asks of its reply."""

    return_url: str
    data: str | None
    takes_line_item: bool


@dataclass(frozen=True, slots=True)
class Launch:
    """Names, titles, custom values and the addresses are empty where the LMS sent none."""

    family: str
    deployment_id: str
    user_id: str
    user_name: str
    locale: str
    role: Role
    is_test_student: bool
    context_id: str
    context_title: str
    link_id: str
    link_title: str
    custom: Custom
    line_item_url: str
    line_items_url: str
    scopes: list[str]
    roster_url: str
    picking: Picking | None
    """Set for a deep-linking request, which has no link."""
    for_user_id: str
    """In a submission review, the LMS's id for the student whose work is wanted."""
    work: addresses.Work | None
    """Set when the LMS opens an address of `review_url`. Its link is then not the activity."""

    @property
    def teaches(self) -> bool:
        return self.role == Role.TEACHER


def read_launch(claims: Json) -> Launch:
    message = claims.get(LTI + "message_type")
    if message not in MESSAGES:
        raise LaunchRefused(f"Oracy takes only {', '.join(MESSAGES)}.")
    roles = texts_in(claims, LTI + "roles")
    role = course_role(roles)
    if role is None:
        raise NoCourseRole("The launch has neither the Instructor nor the Learner course role.")
    picking = _picking(claims, role) if message == PICKING else None
    context, link = object_in(claims, LTI + "context"), object_in(claims, LTI + "resource_link")
    grades = object_in(claims, AGS)
    return Launch(
        family=family_in(object_in(claims, LTI + "tool_platform")),
        deployment_id=_id(claims, LTI + "deployment_id", "deployment"),
        user_id=_id(claims, "sub", "user"),
        user_name=name_in(claims),
        locale=text_in(object_in(claims, LTI + "launch_presentation"), "locale")
        or text_in(claims, "locale"),
        role=role,
        is_test_student=TEST_USER in roles,
        context_id=_id(context, "id", "course"),
        context_title=text_in(context, "title") or text_in(context, "label"),
        link_id="" if picking else _id(link, "id", "resource link"),
        link_title=text_in(link, "title"),
        custom=read_custom(object_in(claims, LTI + "custom")),
        line_item_url=_url(grades, "lineitem"),
        line_items_url=_url(grades, "lineitems"),
        scopes=texts_in(grades, "scope"),
        roster_url=_url(object_in(claims, NRPS), "context_memberships_url"),
        picking=picking,
        # From the head of a column, Moodle sends a review of nobody.
        for_user_id=id_in(object_in(claims, LTI + "for_user"), "user_id")
        if message == REVIEW
        else "",
        work=addresses.work_in(text_in(claims, LTI + "target_link_uri")),
    )


def family_in(platform: Json) -> str:
    code = text_in(platform, "product_family_code").lower()
    return code if code in Family.values else ""


def course_role(roles: list[str]) -> Role | None:
    """Only a role in this course counts: Canvas also lists those held anywhere in the school."""
    for name, ours in (("Instructor", Role.TEACHER), ("Learner", Role.STUDENT)):
        whole, part = (name, f"{MEMBERSHIP}#{name}"), f"{MEMBERSHIP}/{name}#"
        if any(role in whole or role.startswith(part) for role in roles):
            return ours
    return None


def _picking(claims: Json, role: Role) -> Picking:
    if role != Role.TEACHER:
        raise TeachersOnly("A deep-linking request needs the Instructor course role.")
    settings = object_in(claims, DEEP_LINKING + "deep_linking_settings")
    return_url = _url(settings, "deep_link_return_url", MAX_RETURN_URL_LENGTH)
    if not return_url:
        raise LaunchRefused("The deep-linking request has no deep_link_return_url.")
    data = settings.get("data")
    takes_line_item = settings.get("accept_lineitem") is not False
    return Picking(return_url, data if isinstance(data, str) else None, takes_line_item)


def _id(claims: Json, name: str, of: str) -> str:
    if value := id_in(claims, name):
        return value
    raise LaunchRefused(f"The launch needs a {of} ID of 1 to {MAX_ID_LENGTH} characters.")


def _url(claims: Json, name: str, limit: int = MAX_URL_LENGTH) -> str:
    value = text_in(claims, name)
    if value and (len(value) > limit or not value.startswith(("https://", "http://"))):
        raise LaunchRefused(f"The launch's {name} is not a web address.")
    return value
