"""Dynamic registration, from our admin's link to a first launch."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.contrib.auth.models import Permission

from lms_plugin.lti import registering
from lms_plugin.lti.claims import LTI
from lms_plugin.lti.models import Invitation, Registration
from lms_plugin.lti.registering import PLATFORM, TOOL
from lms_plugin.sandbox.models import Site
from lms_plugin.sandbox.vocabulary import MANAGE_COLUMNS, SCOPES
from speaking.models import School
from tests.lti.launching import HeldLaunch
from tests.lti.scripted import Answer
from tests.sandbox.served import both, canvas
from tests.sandbox.visitor import Page


def invite(school):
    return registering.link_for(Invitation.objects.create(school=school, name="Our LMS"))


def paste(lms, link):
    """The address that the LMS opens in its frame."""
    admin = lms.visitor("teacher")
    page = admin.get(f"{lms.url}tools/")
    return admin.post(page.response.url, page.fields | {"url": link}).one("iframe")["src"]


def connect(lms):
    """Register afresh, and move the sample course's activities to the new tool."""
    assert "Oracy is connected" in requests.get(paste(lms, invite(lms.school))).text
    lms.tool = lms.site.tools.latest("pk")
    lms.course.activities.update(tool=lms.tool)
    return Registration.objects.get(client_id=lms.tool.client_id)


@both
def test_moodle_and_canvas_connect_by_the_link_from_admin_which_works_once(lms, admin_client):
    school = School.objects.create(name="Hill School")
    form = {"name": "Hill LMS", "school": school.pk}
    shown = admin_client.post("/admin/lti/invitation/add/", form, follow=True)
    link = Page(shown).one("code", id="link")["text"]
    assert "has not used it" in requests.get(link).text

    assert requests.get(paste(lms, link)).status_code == 200

    tool, ours = lms.site.tools.latest("pk"), school.registrations.get()
    assert (ours.name, ours.family, ours.issuer) == ("Hill LMS", lms.family, lms.site.issuer)
    assert (ours.client_id, ours.deployments.get().lms_id) == (tool.client_id, tool.deployment_id)
    assert set(tool.scopes) == set(SCOPES) - {MANAGE_COLUMNS}
    assert tool.custom["oracy_course_history"] == "$Context.id.history"
    lms.course.activities.update(tool=tool)
    person = HeldLaunch(lms).enter().membership.person
    assert (person.name, person.school) == ("Mei Lin", school)

    assert requests.get(paste(lms, link)).status_code == 403
    assert lms.site.tools.count() == 2
    assert link not in admin_client.get(shown.request["PATH_INFO"]).text


def test_moodle_hides_a_new_tool_until_its_admin_activates_it(lms):
    done = requests.get(paste(lms, invite(lms.school)))
    assert "press Activate" in done.text
    tool, teacher = lms.site.tools.latest("pk"), lms.visitor("teacher")
    picker = f"{teacher.course_url}add/select/?tool={tool.pk}"
    assert teacher.get(picker).response.status_code == 404

    fields = teacher.get(f"{lms.url}tools/").fields
    teacher.post(f"{lms.url}tools/{tool.pk}/", fields | {"active": "on"})
    assert teacher.get(picker).fields["client_id"] == tool.client_id


@canvas
def test_older_canvas_names_its_deployment_only_in_the_first_launch(lms):
    Site.objects.update(older=True)
    registration = connect(lms)
    assert not registration.deployments.exists()
    HeldLaunch(lms).enter()
    assert registration.deployments.get().lms_id == lms.tool.deployment_id


def test_moodle_that_named_its_deployment_is_held_to_it(lms):
    connect(lms)
    assert "not listed" in HeldLaunch(lms).change({LTI + "deployment_id": "other"}).refusal()


def test_moodle_refuses_a_used_token_with_401_and_our_link_survives(lms):
    used = urlsplit(paste(lms, first := invite(lms.school))).query
    requests.get(f"{first}?{used}")
    second = invite(lms.school)

    refused = Page(requests.get(f"{second}?{used}"))
    assert "HTTP 401. token_already_used" in refused.one("p", id="detail")["text"]
    assert requests.get(paste(lms, second)).status_code == 200


@both
def test_moodle_answers_bad_fields_with_400_and_canvas_with_422(lms):
    token = parse_qs(urlsplit(paste(lms, invite(lms.school))).query)["registration_token"][0]
    bearer, sound = {"Authorization": f"Bearer {token}"}, registering.tool_configuration(lms.family)
    own = {
        "moodle": {"domain": "127.0.0.1"},
        "canvas": {"messages": [{"type": "LtiDeepLinkingRequest", "placements": ["ContentArea"]}]},
    }

    def status(change):
        return requests.post(
            f"{lms.url}lti/register", json=sound | change, headers=bearer
        ).status_code

    spoiled = [
        {"jwks_uri": ""},
        {"response_types": ["code"]},
        {TOOL: sound[TOOL] | own[lms.family]},
    ]
    assert {status(change) for change in spoiled} == {{"moodle": 400, "canvas": 422}[lms.family]}
    assert status({}) == 200
    anonymous = requests.get(f"{lms.url}lti/configuration").status_code
    assert anonymous == {"moodle": 200, "canvas": 401}[lms.family]


def test_of_a_link_opened_many_times_at_once_one_registers(lms):
    link = invite(lms.school)
    addresses = [paste(lms, link) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        statuses = sorted(answer.status_code for answer in pool.map(requests.get, addresses))
    assert statuses == [200, 403, 403, 403]
    assert lms.site.tools.count() == 2


class Platform:
    """An LMS that answers as it is told, and a link for it."""

    def __init__(self, server, client):
        self.server, self.client, self.school = server, client, School.objects.create(name="School")
        self.link = invite(self.school)
        names = ("authorization_endpoint", "token_endpoint", "jwks_uri", "registration_endpoint")
        self.about = {name: f"{server.url}/{name}" for name in names}
        self.about |= {"issuer": server.url, PLATFORM: {"product_family_code": "moodle"}}
        self.reply = Answer(body={"client_id": "abc", TOOL: {"deployment_id": 7}})
        server.answers |= {"/about": Answer(body=self.about), "/registration_endpoint": self.reply}

    def open(self, link=None):
        query = {"openid_configuration": f"{self.server.url}/about", "registration_token": "secret"}
        return self.client.get(urlsplit(link or self.link).path, query)


@pytest.fixture
def platform(db, scripted, client):
    return Platform(scripted, client)


def test_moodle_is_asked_for_names_and_no_emails(platform):
    platform.open()
    sent = json.loads(platform.server.requests[-1][1])[TOOL]
    assert "name" in sent["claims"] and "email" not in sent["claims"]
    assert Registration.objects.get().deployments.get().lms_id == "7"


def test_without_a_live_link_moodle_or_anyone_makes_us_fetch_nothing(platform, clock):
    unsigned = platform.link.partition("~")[0] + "/"
    assert platform.open(unsigned).status_code == 403
    clock.wait(8 * 24 * 3600)
    assert platform.open().status_code == 403
    assert not platform.server.requests


@pytest.mark.parametrize(
    ("change", "detail"),
    [
        ({"issuer": None}, "bad issuer"),
        ({"issuer": "urn:another"}, "issuer's address"),
        ({"jwks_uri": "javascript:void(0)"}, "bad key_set_url"),
        ({"token_endpoint": ["a list"]}, "bad token_url"),
        ({"registration_endpoint": "no address"}, "must be an https"),
    ],
)
def test_an_unsound_configuration_gets_no_registration_request(platform, change, detail):
    platform.about |= change
    assert detail in Page(platform.open()).one("p", id="detail")["text"]
    assert len(platform.server.requests) == 1
    assert Invitation.objects.get().works


@pytest.mark.parametrize(
    ("answer", "detail"),
    [
        (Answer(200, "<p>Sign in"), "not what LTI expects"),
        (Answer(200, "[" * 100_000), "not what LTI expects"),
        (Answer(200, {"client_id": ""}), "no client_id"),
        (Answer(302, "", [("Location", "/about")]), "redirects"),
        (Answer(422, {"errors": ["scope"]}), "HTTP 422. {"),
        (Answer(500, "<h1>Trace</h1>"), "HTTP 500."),
    ],
    ids=range(6),
)
def test_a_failed_registration_is_explained_and_can_be_tried_again(platform, answer, detail):
    platform.server.answers["/registration_endpoint"] = answer
    page = platform.open()
    assert detail in Page(page).one("p", id="detail")["text"]
    assert "secret" not in page.text and "Trace" not in page.text
    platform.server.answers["/registration_endpoint"] = platform.reply
    assert platform.open().status_code == 200


def test_a_link_that_moodle_failed_to_use_is_kept_out_of_the_log(platform, caplog):
    path = urlsplit(platform.link).path
    platform.server.answers["/registration_endpoint"] = Answer(500)
    failures = [platform.open(), platform.client.post(path), platform.client.get(f"{path}more")]

    assert [page.status_code for page in failures] == [502, 405, 404]
    assert caplog.text.count("/lti/connect/…") == 3
    assert path.split("/")[-2] not in caplog.text


def test_moodle_update_keeps_the_registration_and_no_other_school_can_take_it(platform):
    platform.open()
    first = Registration.objects.values().get()
    assert platform.open(invite(platform.school)).status_code == 200
    assert platform.open(invite(School.objects.create(name="Other"))).status_code == 502
    platform.about["jwks_uri"] += "-of-my-own"
    assert platform.open(invite(platform.school)).status_code == 502
    assert Registration.objects.values().get() == first


def test_staff_who_may_not_add_a_registration_neither_make_nor_see_a_link(
    platform, django_user_model
):
    clerk = django_user_model.objects.create_user("clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename__endswith="_invitation"))
    platform.client.force_login(clerk)
    assert platform.client.get("/admin/lti/invitation/add/").status_code == 403
    page = platform.client.get(f"/admin/lti/invitation/{Invitation.objects.get().pk}/change/")
    assert (page.status_code, "/lti/connect/" in page.text) == (200, False)
