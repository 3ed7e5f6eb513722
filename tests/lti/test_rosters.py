"""Class lists, by Names and Roles."""

import pytest
import requests
from django.db import connection
from django.template import Context as TemplateContext
from django.template import Template
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from lms_plugin.lti import http, nrps, rosters
from lms_plugin.lti.adapter import Connector
from lms_plugin.lti.claims import LTI, MEMBERSHIP
from lms_plugin.lti.models import Context, Registration, Seat
from lms_plugin.sandbox.models import Enrolment, Tool, User
from lms_plugin.web.models import Visit
from speaking.models import Course, Membership, Person, School
from tests.lti.launching import HeldLaunch
from tests.lti.scripted import Answer
from tests.sandbox.served import both, canvas
from tests.web.school import Tab, scored

CLASS = ["Kenji Mori", "Mei Lin", "Omar Haddad", "Sofía Reyes"]


def students():
    active = Membership.objects.filter(role="student", active=True)
    return sorted(active.values_list("person__name", flat=True))


def teacher_comes(lms, username="teacher"):
    lms.share_roster()
    return HeldLaunch(lms, username).enter()


def enrolment(username):
    return Enrolment.objects.filter(user__username=username)


@pytest.fixture(autouse=True)
def _patient_teacher(monkeypatch):
    """A busy machine must not pass for a slow LMS."""
    monkeypatch.setattr(rosters, "TEACHER_WAITS_S", 60)


@both
def test_moodle_and_canvas_lists_add_who_never_came_and_drop_who_left(lms):
    mei = HeldLaunch(lms).enter()
    take = Tab(mei.membership, mei.assignment).hand_in(scored(80))
    visit = teacher_comes(lms)
    teacher = Tab(visit.membership, visit.assignment)
    assert students() == CLASS
    assert "Kenji Mori" in teacher.read("students")

    enrolment("mei").update(active=False)
    enrolment("kenji").delete()
    assert teacher.post(reverse("lti:roster")).url == reverse("web:students")
    assert students() == ["Omar Haddad", "Sofía Reyes"]
    assert "Mei Lin" not in teacher.read("students")
    assert not Visit.objects.filter(membership=mei.membership).exists()

    enrolment("mei").update(active=True)
    back = HeldLaunch(lms).enter().membership
    assert (back.pk, back.active, back.person) == (mei.membership.pk, True, take.student)
    assert HeldLaunch(lms, "omar").enter().membership.person.name == "Omar Haddad"
    assert Person.objects.count() == 5
    assert Tab(back, mei.assignment).post(reverse("lti:roster")).status_code == 403


def test_moodle_non_editing_teacher_is_a_learner_in_the_list_and_a_teacher_once_she_comes(lms):
    enrolment("sofia").update(role="assistant")
    teacher_comes(lms)
    assert "Sofía Reyes" in students()

    assert teacher_comes(lms, "sofia").membership.is_teacher
    teacher_comes(lms)
    assert "Sofía Reyes" not in students()


def test_moodle_teacher_who_is_made_a_student_loses_her_role_without_coming(lms):
    enrolment("sofia").update(role="teacher")
    teacher_comes(lms, "sofia")
    enrolment("sofia").update(role="student")
    teacher_comes(lms)
    assert "Sofía Reyes" in students()


def test_moodle_teacher_who_is_made_non_editing_and_comes_stays_a_teacher(lms):
    teacher_comes(lms)
    enrolment("teacher").update(role="assistant")
    assert teacher_comes(lms).membership.is_teacher


def test_moodle_admin_who_is_in_no_list_and_a_teacher_who_switched_role_are_left_alone(lms, clock):
    teacher_comes(lms)
    switched = HeldLaunch(lms, "teacher").change({LTI + "roles": [MEMBERSHIP + "#Learner"]}).enter()
    admin = HeldLaunch(lms, "teacher").change({"sub": "admin"}).enter().membership
    assert admin.active and admin.is_teacher
    assert not Visit.objects.get(pk=switched.pk).membership.is_teacher

    members = {lms.user_id("teacher"): nrps.Member("Grace", "teacher", False)}
    clock.wait(9 * 3600)
    rosters._apply(lms.registration, Context.objects.get(), members, timezone.now())
    assert list(Membership.objects.filter(active=True).values_list("role")) == [("teacher",)]


def test_moodle_list_has_escaped_names_or_none(lms):
    User.objects.filter(username="omar").update(family_name="O'Neil & <Co>")
    teacher_comes(lms)
    assert "Omar O'Neil & <Co>" in students()
    Tool.objects.update(shares_names=False)
    teacher_comes(lms)
    assert students() == [""] * 4


@canvas
def test_canvas_test_student_is_known_and_stays_though_no_list_has_her(lms):
    enrolment("kenji").update(role="test_student")
    tester = HeldLaunch(lms, "kenji").enter().membership
    teacher_comes(lms)
    tester.refresh_from_db()
    assert tester.active and tester.person.lms_user.is_test_student and not tester.is_teacher
    assert Person.objects.filter(is_test=True).count() == 1


@both
def test_canvas_pages_hold_50_and_moodle_pages_only_when_asked(lms):
    users = User.objects.bulk_create(User(username=f"u{n}", given_name=f"{n}") for n in range(116))
    Enrolment.objects.bulk_create(
        Enrolment(course=lms.course, user=u, role="student") for u in users
    )
    teacher_comes(lms)
    assert len(students()) == 120

    with Connector(lms.registration) as connector:
        headers = {"Authorization": f"Bearer {connector.get_access_token([nrps.SCOPE])}"}

    def page(**query):
        url = Context.objects.get().roster_url
        return requests.get(url, query, headers=headers | {"Accept": nrps.MEDIA_TYPE}).json()

    sizes = [len(page(**query)["members"]) for query in ({}, {"limit": 7}, {"role": "Instructor"})]
    assert sizes == [{"moodle": 121, "canvas": 50}[lms.family], 7, 1]
    learner = {"moodle": "Learner", "canvas": MEMBERSHIP + "#Learner"}[lms.family]
    assert page()["members"][0]["roles"] == [learner]


def member(number, **changes):
    return {"user_id": number, "roles": ["Learner"], "name": f"Student {number}"} | changes


def listing(*members, then=None):
    return Answer(
        body={"members": members}, headers=[("Link", f'<{then}>; rel="next"')] if then else ()
    )


@pytest.fixture
def course(db, scripted):
    """One whose list of two has been read from the scripted server."""
    school = School.objects.create(name="School")
    lms = school.registrations.create(client_id="abc", token_url=f"{scripted.url}/token")
    context = lms.deployments.create(lms_id="1").context_set.create(
        lms_id="7", course=Course.objects.create(school=school), roster_url=f"{scripted.url}/list"
    )
    scripted.answers["/list"] = listing(member(1), member("2"), member(3, status="Inactive"))
    rosters.read(context, 60)
    assert students() == ["Student 1", "Student 2"]
    return context


def test_a_list_that_is_not_whole_sends_nobody_away_and_the_teacher_is_told(
    course, scripted, monkeypatch
):
    monkeypatch.setattr(nrps, "MAX_MEMBERS", 3)
    monkeypatch.setattr(http, "MAX_REPLY_BYTES", 1000)
    note = Template("{% load lms %}{% roster_state member %}")
    for answer, problem in [
        (listing(member(1), then=f"{scripted.url}/missing"), "HTTP 404"),
        (listing(member(1), then=course.roster_url), "not what LTI expects"),
        (listing(*map(member, range(4))), "more than 3"),
        (listing(member(1, name="x" * 1000)), "not what LTI expects"),
        (listing("a string"), "not what LTI expects"),
        (Answer(body={"members": [], "context": {"id": "another"}}), "not what LTI expects"),
        (Answer(body={"error": "busy"}), "not what LTI expects"),
        (Answer(body="<p>Down"), "not what LTI expects"),
        (Answer(), "not what LTI expects"),
    ]:
        scripted.answers["/list"] = answer
        rosters.read(course, 60)
        assert len(students()) == 2
        assert problem in note.render(TemplateContext({"member": Membership.objects.first()}))


def test_a_slow_lms_keeps_the_teacher_waiting_once_and_is_then_left_to_the_worker(
    course, scripted, monkeypatch
):
    monkeypatch.setattr(rosters, "TEACHER_WAITS_S", 0.3)
    scripted.answers["/list"] = None
    rosters.read_soon(Context.objects.get())
    asked = len(scripted.requests)
    rosters.read_soon(Context.objects.get())
    assert len(scripted.requests) == asked

    scripted.answers["/list"] = listing(member(1))
    Seat.objects.update(launched_at=timezone.now())
    assert [rosters.read_next(), rosters.read_next()] == [True, False]
    assert students() == ["Student 1"]


def test_lists_are_read_hourly_until_the_course_is_dormant_or_the_lms_is_off(
    course, scripted, clock
):
    Seat.objects.update(launched_at=timezone.now())

    def reads_after(seconds):
        before = Context.objects.get().roster_read_at
        clock.wait(seconds)
        rosters.read_next()
        return Context.objects.get().roster_read_at != before

    assert [reads_after(1800), reads_after(1900)] == [False, True]
    Registration.objects.update(enabled=False)
    assert not reads_after(3700)
    Registration.objects.update(enabled=True)
    assert not reads_after(31 * 24 * 3600)
    assert Context.objects.get().roster_due_at is None


def test_an_unchanged_list_takes_as_many_queries_for_200_as_for_2(course, scripted):
    def queries():
        rosters.read(course, 60)
        with CaptureQueriesContext(connection) as made:
            rosters.read(course, 60)
        return len(made)

    few = queries()
    scripted.answers["/list"] = listing(*map(member, range(200)))
    assert queries() == few
    assert len(students()) == 200
