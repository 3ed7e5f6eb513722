"""Opening one student's work from the LMS's gradebook."""

from django.test import Client
from django.urls import reverse

from lms_plugin.lti.addresses import review_url
from lms_plugin.lti.claims import AGS, LTI
from lms_plugin.sandbox.courses import copy_course
from lms_plugin.sandbox.models import User
from lms_plugin.web import visits
from speaking.models import Assignment
from tests.lti.launching import HeldLaunch
from tests.lti.test_deep_linking import Picker
from tests.sandbox.served import UNIT, both, canvas


def review(lms, viewer, student, activity=UNIT):
    return HeldLaunch(lms, viewer, activity, review=student)


def first_page(visit):
    token = visits.redeem(visits.ticket_url(visit).partition("#")[2])
    page = Client(headers={"Authorization": f"Bearer {token}"}).get(
        reverse("web:home"), follow=True
    )
    assert page.status_code == 200
    return page.redirect_chain[0][0]


def hand_in(lms, username="mei"):
    """Canvas needs the address that a score leaves with it."""
    visit = HeldLaunch(lms, username).enter()
    url = review_url(visit.assignment.lms_link, visit.membership.person)
    lms.column.marks.create(user=User.objects.get(username=username), submission_url=url)
    return visit


@both
def test_moodle_review_and_canvas_speedgrader_open_her_work_for_her_teacher_and_herself(lms):
    mei = hand_in(lms)
    launch = review(lms, "teacher", "mei")
    message = {"moodle": "LtiSubmissionReviewRequest", "canvas": "LtiResourceLinkRequest"}
    assert launch.claims[LTI + "message_type"] == message[lms.family]

    visit = launch.enter()
    assert first_page(visit) == reverse("web:student", args=[mei.membership.person_id])
    assert visit.assignment == mei.assignment == Assignment.objects.get()
    assert visit.assignment.title == "Morning"
    assert first_page(review(lms, "mei", "mei").enter()) == reverse("web:tasks")
    assert "someone else" in review(lms, "omar", "mei").refusal()


def test_moodle_gradebook_offers_review_of_a_picked_activity_even_before_she_comes(lms):
    lms.share_roster()
    slug = Picker(lms).add()
    assert lms.visitor("teacher").gradebook().one("a", data_review=f"{slug}-kenji")
    assert review(lms, "teacher", "kenji", slug).enter().reviews.person.name == "Kenji Mori"


def test_moodle_review_of_nobody_or_a_stranger_or_with_no_column_still_opens(lms):
    mei = hand_in(lms)
    for change in ({LTI + "for_user": None}, {LTI + "for_user": {"user_id": "stranger"}}):
        assert first_page(review(lms, "teacher", "mei").change(change).enter()) == reverse(
            "web:class"
        )
    as_number = {AGS: None, LTI + "for_user": {"user_id": int(lms.user_id())}}
    assert review(lms, "teacher", "mei").change(as_number).enter().reviews == mei.membership


@canvas
def test_canvas_speedgrader_address_opens_nothing_in_another_course(lms):
    hand_in(lms)
    target = review(lms, "teacher", "mei").claims[LTI + "target_link_uri"]
    elsewhere = HeldLaunch(lms, "teacher", course=copy_course(lms.course))
    assert "this course" in elsewhere.change({LTI + "target_link_uri": target}).refusal()
