import re
import time

import jwt
import pytest
from django.test import Client
from django.urls import reverse

from lms_plugin.lti.claims import DEEP_LINKING, LTI, MEMBERSHIP
from lms_plugin.sandbox.models import Activity
from lms_plugin.sandbox.seed import register
from lms_plugin.web import visits
from speaking.models import Assignment, School
from speaking.services.assignments import set_tasks
from speaking.services.units import specs_of
from tests.lti.launching import HeldLaunch
from tests.sandbox.served import TEXTS, both, canvas
from tests.sandbox.visitor import Page
from tests.web.school import Tab, scored

SETTINGS = DEEP_LINKING + "deep_linking_settings"


class Picker:
    """The teacher has pressed "Add an activity"."""

    def __init__(self, lms, **settings):
        launch = HeldLaunch(lms, "teacher", activity=None)
        visit = launch.change({SETTINGS: launch.claims[SETTINGS] | settings}).enter()
        token = visits.redeem(visits.ticket_url(visit).partition("#")[2])
        self.lms, self.visitor = lms, launch.visitor
        self.tab = Client(headers={"Authorization": f"Bearer {token}"})

    def choose(self, **fields):
        url = reverse("web:use-unit", args=[self.lms.unit.pk])
        return self.leave(self.tab.post(url, {"title": "Week 1"} | fields))

    def leave(self, response):
        """Our page that posts the reply to the LMS."""
        self.ticket = Page(response).fields
        return self.visitor.post(self.lms.tool_url + reverse("lti:reply"), self.ticket)

    def add(self, **fields):
        """Returns the slug of the new activity."""
        form = self.visitor.submit(self.choose(**fields))
        self.visitor.submit(form)
        return Activity.objects.latest("pk").slug


def claims_of(page):
    return jwt.decode(page.fields["JWT"], options={"verify_signature": False})


def texts_of(visit):
    return [spec["text"] for spec in specs_of(visit.assignment)]


def rewrite(visit, text):
    specs = [{"kind": "read_aloud", "text": text}]
    set_tasks(teacher=visit.membership, assignment=visit.assignment, specs=specs)


def copied(lms, slug, course, history="", user="teacher"):
    launch = HeldLaunch(lms, user, slug)
    custom = launch.claims[LTI + "custom"] | {"oracy_course_history": history}
    new_ids = {LTI + "context": {"id": course}, LTI + "resource_link": {"id": f"in-{course}"}}
    return launch.change(new_ids | {LTI + "custom": custom}).enter()


@pytest.mark.parametrize(
    ("lms", "purpose", "columns"),
    [("moodle", "graded", 1), ("canvas", "exam", 1), ("moodle", "practice", 0)],
    indirect=["lms"],
)
def test_moodle_and_canvas_get_an_activity_with_a_column_if_it_is_graded(lms, purpose, columns):
    slug = Picker(lms).add(purpose=purpose, attempts_per_task=2)

    assignment = HeldLaunch(lms, "mei", slug).enter().assignment
    assert (assignment.title, assignment.purpose) == ("Week 1", purpose)
    assert assignment == Assignment.objects.get(attempts_per_task=2)
    assert Activity.objects.get(slug=slug).columns.count() == columns


@both
def test_moodle_and_canvas_get_a_backdated_reply_with_every_claim_and_take_it_once(lms):
    picker = Picker(lms)
    page = picker.choose()

    claims = claims_of(page)
    assert (claims["iss"], claims["aud"]) == (lms.tool.client_id, lms.site.issuer)
    assert 30 < time.time() - claims["iat"] < 300 and claims["exp"] > time.time()
    assert claims["nonce"] != claims_of(Picker(lms).choose())["nonce"]
    [item] = claims[DEEP_LINKING + "content_items"]
    assert (item["type"], item["url"]) == ("ltiResourceLink", lms.tool.launch_url)
    assert item["lineItem"] == {"scoreMaximum": 100, "label": "Week 1", "submissionReview": {}}
    assert all(re.fullmatch(r"[a-z_]+=[^=\n]+", f"{k}={v}") for k, v in item["custom"].items())
    # The sandbox checks the signature, the version, the deployment and the data.
    assert [picker.visitor.submit(page).response.status_code for _ in range(2)] == [200, 400]


@canvas
def test_canvas_gets_a_fresh_reply_that_echoes_its_data_and_everything_is_escaped(lms):
    return_url = f'{lms.lms_url}/back?a=1&b="><script>'
    picker = Picker(lms, deep_link_return_url=return_url, data=" <b>\n", accept_lineitem=False)

    page = picker.choose(title="<i>One</i>")

    assert page.one("form")["action"] == return_url
    claims = claims_of(page)
    assert claims[DEEP_LINKING + "data"] == " <b>\n"
    assert 0 < time.time() - claims["iat"] < 300
    [item] = claims[DEEP_LINKING + "content_items"]
    assert (item["title"], "lineItem" in item) == ("<i>One</i>", False)
    again = picker.visitor.post(lms.tool_url + reverse("lti:reply"), picker.ticket)
    assert again.response.status_code == 400


def test_cancel_returns_to_the_course_with_nothing(lms):
    picker = Picker(lms)

    reply = picker.leave(picker.tab.post(reverse("web:cancel-picker")))

    assert claims_of(reply)[DEEP_LINKING + "content_items"] == []
    assert picker.visitor.submit(reply).one("form")["target"] == "_top"
    assert not Assignment.objects.exists()


def test_bad_settings_keep_her_in_the_picker(lms):
    url = reverse("web:use-unit", args=[lms.unit.pk])
    response = Picker(lms).tab.post(url, {"title": "Kept", "attempts_per_task": 0})

    assert (response.status_code, "Kept" in response.text) == (400, True)
    assert not Assignment.objects.exists()


def test_only_a_teacher_with_a_sound_request_enters_the_picker(lms):
    def refusal(name, value):
        launch = HeldLaunch(lms, "teacher", activity=None)
        change = launch.claims[name] | value if isinstance(value, dict) else value
        return launch.change({name: change}).refusal()

    assert "Instructor" in refusal(LTI + "roles", [MEMBERSHIP + "#Learner"])
    assert "web address" in refusal(SETTINGS, {"deep_link_return_url": "javascript:alert(1)"})
    assert "resource link" in refusal(SETTINGS, {"accept_types": ["file"]})
    assert "deep_link_return_url" in refusal(SETTINGS, None)
    student = lms.visitor("mei")
    assert student.begin(None).response.status_code == 403


def test_moodle_course_copy_keeps_tasks_and_settings_but_no_takes(lms):
    slug = Picker(lms).add(counts="last")
    original = HeldLaunch(lms, "teacher", slug).enter()
    rewrite(original, "Edited in the first course.")
    mei = HeldLaunch(lms, "mei", slug).enter()
    Tab(mei.membership, mei.assignment).hand_in(scored(80))

    copy = copied(lms, slug, "second", user="mei")
    assert (texts_of(copy), copy.assignment.counts) == (["Edited in the first course."], "last")
    assert not copy.assignment.attempts.exists()

    rewrite(copied(lms, slug, "second"), "Edited in the second.")
    assert texts_of(copied(lms, slug, "third", "unopened, second,1")) == ["Edited in the second."]
    assert texts_of(original) == ["Edited in the first course."]


def test_moodle_copy_that_is_opened_before_the_original_does_not_take_its_place(lms):
    slug = Picker(lms).add()
    rewrite(copied(lms, slug, "second"), "Edited in the copy.")

    assert texts_of(HeldLaunch(lms, "mei", slug).enter()) == TEXTS


def test_moodle_selecting_content_again_changes_the_activity_and_keeps_its_takes(lms):
    slug = Picker(lms).add()
    mei = HeldLaunch(lms, "mei", slug).enter()
    Tab(mei.membership, mei.assignment).hand_in(scored(80))

    [item] = claims_of(Picker(lms).choose(counts="mean"))[DEEP_LINKING + "content_items"]
    Activity.objects.filter(slug=slug).update(custom=item["custom"])

    assignment = HeldLaunch(lms, "mei", slug).enter().assignment
    assert (assignment, assignment.counts) == (Assignment.objects.get(), "mean")
    assert assignment.grades.get().value == 40


@pytest.mark.parametrize("same_school", [True, False])
def test_another_moodle_gets_nothing_from_our_id(lms, same_school):
    slug = Picker(lms).add()
    lms.tool.client_id = "second"
    lms.tool.save()
    register(lms.school if same_school else School.objects.create(name="Other"), lms.site, lms.tool)

    assert texts_of(HeldLaunch(lms, "mei", slug).enter()) == []
