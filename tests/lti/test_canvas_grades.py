"""Canvas lets a tool overwrite a teacher, use up attempts and pile up comments. We do none."""

from datetime import timedelta

import pytest
from django.utils import timezone

from lms_plugin.lti.models import Registration
from lms_plugin.sandbox import marks
from lms_plugin.sandbox.models import Activity, Column, Enrolment, Mark, Site, Tool, User
from lms_plugin.sandbox.vocabulary import POST_SCORES
from speaking import leases
from speaking.gradebook import GradebookUnavailable
from speaking.models import Assignment, Delivery, Grade, Submission
from speaking.services import outbox
from speaking.services.reviews import review_take
from tests.lti.launching import HeldLaunch
from tests.lti.test_gradebook import earn, send, send_again
from tests.sandbox.served import canvas

pytestmark = canvas


def teacher_gives(lms, value):
    marks.override(Column.objects.get(pk=lms.column.pk), User.objects.get(username="mei"), value)


def use_ours(lms):
    visit = HeldLaunch(lms, "teacher").enter()
    outbox.replace_lms_grade(
        teacher=visit.membership,
        assignment=visit.assignment,
        student_id=Grade.objects.get().student_id,
    )
    return send()


def test_canvas_gets_each_grade_but_one_submission_and_no_comment_twice(lms):
    for mark, task, grade, attempts in (
        (60, 0, 30, 0),
        (80, 0, 40, 0),
        (90, 1, 85, 1),
        (99, 0, 94.5, 1),
    ):
        earn(lms, mark, task=task)
        assert send().delivery == Delivery.SENT
        assert (lms.mark().value, lms.mark().attempts) == (grade, attempts)
    send_again()
    assert [comment[:12] for comment in lms.mark().comments] == ["Not finished", "Every task i"]
    assert lms.mark().submission_url.startswith(lms.tool_url)


def test_canvas_retry_after_a_lost_reply_adds_nothing(lms):
    earn(lms, 80)
    earn(lms, 90, task=1)
    lease = leases.claim(outbox.due_grades())
    outbox.deliver(lease.row)
    outbox.record_outcome(lease, GradebookUnavailable())
    earn(lms, 100)
    assert send().delivery == Delivery.SENT
    mark = lms.mark()
    assert (mark.value, mark.attempts, len(mark.comments)) == (95, 1, 1)


def test_canvas_dates_her_work_by_when_she_did_it_however_late_it_is_marked(lms):
    earn(lms, 80)
    earn(lms, 90, task=1)
    then = timezone.now() - timedelta(days=9)
    Submission.objects.update(created_at=then)
    Assignment.objects.update(due_at=then + timedelta(days=1))
    teacher = HeldLaunch(lms, "teacher").enter().membership
    review_take(teacher=teacher, submission=Submission.objects.first(), mark=70)
    send()
    assert abs(lms.mark().submitted_at - then) < timedelta(seconds=1)

    earn(lms, 100)
    send()
    assert lms.mark().submitted_at > then + timedelta(days=8)


def test_canvas_with_no_attempt_left_still_gets_the_grade(lms):
    earn(lms, 80)
    earn(lms, 90, task=1)
    Activity.objects.update(allowed_attempts=1)
    lms.column.marks.create(user=User.objects.get(username="mei"), attempts=1)
    assert send().delivery == Delivery.SENT
    assert lms.mark().value == 85


@pytest.mark.parametrize("given", [55, None])
@pytest.mark.parametrize("family", ["canvas", ""])
def test_canvas_grade_that_a_teacher_changed_or_cleared_stays_until_she_chooses(lms, given, family):
    earn(lms, 80)
    send()
    teacher_gives(lms, given)
    earn(lms, 90, task=1)
    Registration.objects.update(family=family)
    grade = send()
    assert (grade.delivery, grade.lms_value) == (Delivery.LEFT, pytest.approx(given))
    assert send_again().delivery == Delivery.LEFT
    assert lms.mark().value == given

    assert use_ours(lms).delivery == Delivery.SENT
    assert lms.mark().value == 85


@pytest.mark.parametrize("first", [80, 0])
def test_canvas_grade_that_a_teacher_gave_before_our_first_stays(lms, first):
    teacher_gives(lms, 55)
    earn(lms, first)
    send()
    for task in (1, 0):
        earn(lms, 90, task=task)
        assert send().delivery == Delivery.LEFT
    assert lms.mark().value == 55


def test_canvas_zero_of_our_own_is_replaced(lms):
    earn(lms, 0)
    send()
    earn(lms, 90)
    assert send().delivery == Delivery.SENT
    assert lms.mark().value == 45


def test_canvas_that_hides_its_results_gets_a_changed_grade_only_on_request(lms):
    Tool.objects.update(scopes=[POST_SCORES])
    earn(lms, 80)
    assert send().delivery == Delivery.SENT
    earn(lms, 90)
    assert "read grades" in send().error
    assert use_ours(lms).delivery == Delivery.SENT
    assert lms.mark().value == 45


def test_canvas_400_for_a_clock_that_is_ahead_is_tried_again(lms):
    earn(lms, 80)
    send()
    Mark.objects.update(timestamp=timezone.now() + timedelta(minutes=5))
    earn(lms, 90)
    grade = send()
    assert (grade.delivery, "clock" in grade.error) == (Delivery.DUE, True)


def test_canvas_422_for_an_unpublished_assignment_is_tried_again_hours_later(lms):
    earn(lms, 80)
    Activity.objects.update(published=False)
    grade = send()
    assert grade.delivery == Delivery.REFUSED
    assert grade.next_try_at > timezone.now() + timedelta(hours=1)

    Activity.objects.update(published=True)
    Grade.objects.update(next_try_at=timezone.now())
    assert send().delivery == Delivery.SENT


@pytest.mark.parametrize(("older", "state"), [(False, Delivery.SENT), (True, Delivery.NO_COLUMN)])
def test_canvas_test_student_is_graded_where_canvas_allows_it(lms, older, state):
    Site.objects.update(older=older)
    Enrolment.objects.filter(user__username="mei").update(role=Enrolment.Role.TEST_STUDENT)
    earn(lms, 80)
    assert send().delivery == state
