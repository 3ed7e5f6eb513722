"""The sample class, and the registration on both sides, as two admins would make it by hand."""

from collections.abc import Iterable, Sequence
from urllib.parse import urljoin

from django.db import transaction
from django.urls import reverse

from lms_plugin.lti.linking import lms_user
from lms_plugin.lti.models import Registration
from lms_plugin.lti.variables import UNIT_PARAMETER, wanted_from
from lms_plugin.sandbox.families import of
from lms_plugin.sandbox.models import Course, Enrolment, Site, Tool, User
from lms_plugin.sandbox.signing import new_private_key
from lms_plugin.sandbox.vocabulary import SCOPES
from speaking.models import Person, School, Unit

OWN_TEXT = "own-text"
PEOPLE = [
    ("mei", "Mei", "Lin", Enrolment.Role.STUDENT),
    ("omar", "Omar", "Haddad", Enrolment.Role.STUDENT),
    ("sofia", "Sofía", "Reyes", Enrolment.Role.STUDENT),
    ("kenji", "Kenji", "Mori", Enrolment.Role.STUDENT),
    ("teacher", "Grace", "Okafor", Enrolment.Role.TEACHER),
]


@transaction.atomic
def seed(
    school: School,
    units: Sequence[Unit],
    tool_url: str,
    lms_url: str,
    families: Iterable[str] = tuple(Site.Family.values),
) -> None:
    """Safe to run at each start. It follows a change of port, and keeps all work and grades."""
    for family in families:
        site = Site.objects.filter(family=family).first()
        site = site or Site(family=family, private_key=new_private_key())
        site.url = lms_url
        site.save()
        if not site.tools.exists():
            site.tools.create(name="Oracy", scopes=SCOPES, custom=wanted_from(family))
        site.tools.update(
            login_url=urljoin(tool_url, reverse("lti:login")),
            launch_url=urljoin(tool_url, reverse("lti:launch")),
            key_set_url=urljoin(tool_url, reverse("lti:keys")),
        )
        for tool in site.tools.all():
            register(school, site, tool)
        _sample_course(site, site.tools.earliest("pk"), units)


def register(school: School, site: Site, tool: Tool) -> Registration:
    """Tell Oracy about this LMS."""
    addresses = {
        "issuer": site.issuer,
        "authorization_url": site.address_of("authorize"),
        "token_url": site.address_of("token"),
        "key_set_url": site.address_of("keys"),
    }
    new = {"school": school, "name": f"Sandbox {site}", "family": site.family}
    registration, _ = Registration.objects.update_or_create(
        client_id=tool.client_id, defaults=addresses, create_defaults=addresses | new
    )
    registration.deployments.get_or_create(lms_id=tool.deployment_id)
    return registration


def sample_person(family: str, username: str) -> Person:
    """Who this user will be in Oracy when she first comes from that LMS."""
    site, user = Site.objects.get(family=family), User.objects.get(username=username)
    registration = Registration.objects.get(client_id=site.tools.earliest("pk").client_id)
    person = lms_user(registration, of(site).user_id(user)).person
    person.name = str(user)
    person.save(update_fields=["name"])
    return person


def _sample_course(site: Site, tool: Tool, units: Sequence[Unit]) -> None:
    course, _ = site.courses.get_or_create(label="ENG1", defaults={"title": "Spoken English"})
    for username, given_name, family_name, role in PEOPLE:
        user, _ = User.objects.get_or_create(
            username=username, defaults={"given_name": given_name, "family_name": family_name}
        )
        course.enrolments.get_or_create(user=user, defaults={"role": role})
    for unit in units:
        title = f"{unit.title} ({unit.level})" if unit.level else unit.title
        add_activity(course, tool, unit.key, title, {UNIT_PARAMETER: unit.key})
    add_activity(course, tool, OWN_TEXT, "The teacher’s own tasks", {})


def add_activity(course: Course, tool: Tool, slug: str, title: str, custom: dict[str, str]) -> None:
    activity, is_new = course.activities.get_or_create(
        slug=slug, defaults={"tool": tool, "title": title, "custom": custom}
    )
    if is_new:
        activity.columns.create(course=course, tool=tool, label=title, offers_review=True)
