"""From a mark, through the outbox and real HTTP, to the sandbox's gradebook."""

import time
import uuid
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from lms_plugin.lti.models import Registration, ToolKey
from lms_plugin.sandbox.models import AccessToken, Column, Enrolment, Mark, Tool
from lms_plugin.sandbox.vocabulary import GRADE_SCOPES, POST_SCORES, READ_RESULTS
from speaking.models import Delivery, Grade
from speaking.services.accommodations import set_override
from speaking.services.outbox import resend_grades, send_next_grade
from speaking.services.reviews import review_take
from speaking.services.settings import save_settings
from speaking.services.takes import submit_take
from tests.lti.launching import HeldLaunch
from tests.sandbox.served import UNIT, both


def earn(lms, mark, username="mei", task=0):
    """Hand in a take and have the teacher mark it. The unit has two tasks."""
    teacher = HeldLaunch(lms, "teacher").enter().membership
    visit = HeldLaunch(lms, username).enter()
    take = submit_take(
        membership=visit.membership,
        item=visit.assignment.current_items()[task],
        take_id=uuid.uuid4(),
        audio=ContentFile(b"a take"),
    )
    review_take(teacher=teacher, submission=take, mark=mark)


def send():
    assert send_next_grade()
    return Grade.objects.latest("pk")


def send_again():
    resend_grades(Grade.objects.all())
    return send()


def add_column(lms):
    return lms.column.activity.columns.create(course=lms.column.course, tool=lms.tool, label="New")


def test_moodle_gets_a_final_score_and_a_comment_even_for_unfinished_work(lms):
    earn(lms, 80)
    assert send().delivery == Delivery.SENT
    assert lms.visitor().grade(UNIT) == 40
    assert lms.mark().feedback.startswith("Not finished")

    earn(lms, 91, task=1)
    assert send().delivery == Delivery.SENT
    assert lms.visitor().grade(UNIT) == 85.5
    assert lms.mark().feedback.startswith("Every task is marked")


@both
def test_moodle_and_canvas_follow_a_due_date_that_moves_after_the_grade_was_sent(lms):
    def called_late():
        assert send().delivery == Delivery.SENT
        mark = lms.mark()
        return "after the due date" in (mark.feedback or mark.comments[-1])

    earn(lms, 80)
    earn(lms, 90, task=1)
    visit, day = HeldLaunch(lms, "teacher").enter(), timedelta(days=1)
    by_teacher = {"teacher": visit.membership, "assignment": visit.assignment}
    mei = HeldLaunch(lms, "mei").enter().membership
    assert not called_late()
    attempts = lms.mark().attempts

    save_settings(**by_teacher, due_at=timezone.now() - day)
    assert called_late()
    set_override(**by_teacher, of=mei, due_at=timezone.now() + day)
    assert not called_late()
    set_override(**by_teacher, of=mei, due_at=timezone.now() + 2 * day)
    assert not send_next_grade()
    assert (lms.mark().value, lms.mark().attempts) == (85, attempts)


@both
def test_moodle_and_canvas_get_a_grade_of_zero_as_zero(lms):
    earn(lms, 0)
    send()
    assert lms.visitor().grade(UNIT) == 0


@both
def test_moodle_or_canvas_column_with_another_maximum_gets_the_same_share(lms):
    Column.objects.update(maximum=20)
    earn(lms, 80)
    send()
    assert lms.visitor().grade(UNIT) == 8


def test_a_teachers_trial_take_never_reaches_the_gradebook(lms):
    earn(lms, 80, "teacher")
    assert not send_next_grade()
    assert not Mark.objects.exists()


def test_moodle_gets_a_delayed_grade_stamped_when_it_is_sent(lms):
    earn(lms, 80)
    Grade.objects.update(submitted_at=timezone.now() - timedelta(days=1))
    lms.column.marks.create(user_id=lms.user_id(), modified_s=int(time.time()) - 60)
    assert send().delivery == Delivery.SENT
    assert lms.mark().value == 40


def test_moodle_409_for_a_grade_that_it_already_holds_counts_as_sent(lms):
    Column.objects.update(maximum=7)
    earn(lms, 77)
    send()
    Mark.objects.update(modified_s=int(time.time()) + 3600)
    assert send_again().delivery == Delivery.SENT
    assert lms.mark().scores_accepted == 1


@pytest.mark.parametrize("scopes", [GRADE_SCOPES, [POST_SCORES]])
def test_moodle_409_in_the_same_second_is_tried_again_at_once(lms, scopes):
    Tool.objects.update(scopes=scopes)
    earn(lms, 80)
    send()
    time.sleep(1 - time.time() % 1)
    Mark.objects.update(from_tool=1, modified_s=int(time.time()))
    assert send_again().delivery == Delivery.SENT
    assert lms.mark().value == 40


def test_moodle_409_over_another_grade_is_not_taken_for_success(lms):
    earn(lms, 80)
    send()
    Mark.objects.update(from_tool=39, modified_s=int(time.time()) + 3600)
    grade = send_again()
    assert grade.delivery == Delivery.DUE
    assert "clock" in grade.error


def test_moodle_locked_column_gets_the_grade_once_it_is_unlocked(lms):
    teacher = lms.visitor("teacher")
    teacher.change_column(lms.column.pk, locked="on")
    earn(lms, 80)
    grade = send()
    assert grade.delivery == Delivery.DUE
    assert "locked" in grade.error

    teacher.change_column(lms.column.pk)
    Grade.objects.update(next_try_at=timezone.now())
    assert send().delivery == Delivery.SENT
    assert teacher.grade(UNIT, "mei") == 40


def test_moodle_override_stands_when_our_grade_arrives(lms):
    earn(lms, 80)
    lms.visitor("teacher").change_column(lms.column.pk, override_mei=99)
    grade = send()
    assert (grade.delivery, grade.lms_value) == (Delivery.LEFT, 99)
    assert lms.visitor().grade(UNIT) == 99

    lms.visitor("teacher").change_column(lms.column.pk, override_mei="")
    assert lms.visitor().grade(UNIT) == 40


def test_moodle_400_for_someone_who_is_no_student_rests_until_she_comes_back_as_one(lms):
    earn(lms, 80)
    enrolment = Enrolment.objects.filter(user__username="mei")
    enrolment.update(role="teacher")
    assert send().delivery == Delivery.REFUSED

    enrolment.update(role="student")
    HeldLaunch(lms).enter()
    assert send().delivery == Delivery.SENT


def test_moodle_vanished_line_item_claim_keeps_the_column_that_we_knew(lms):
    HeldLaunch(lms).enter()
    add_column(lms)
    Tool.objects.update(scopes=[POST_SCORES])
    earn(lms, 80)
    send()
    assert Mark.objects.get().column == lms.column


def test_moodle_line_item_claim_that_never_came_is_looked_up(lms):
    add_column(lms)
    earn(lms, 80)
    send()
    assert Mark.objects.get().column == lms.column


@both
def test_a_column_that_was_replaced_is_found_again(lms):
    earn(lms, 80)
    replacement = add_column(lms)
    lms.column.delete()
    assert send().delivery == Delivery.SENT
    assert Mark.objects.get().column == replacement


def test_a_grade_waits_for_a_column_and_none_is_made(lms):
    earn(lms, 80)
    Column.objects.filter(pk=lms.column.pk).delete()
    assert send().delivery == Delivery.NO_COLUMN
    assert not lms.column.activity.columns.exists()

    column = add_column(lms)
    HeldLaunch(lms, "omar").enter()
    assert send().delivery == Delivery.SENT
    assert Mark.objects.get().column == column


def test_a_grade_waits_for_the_lms_to_allow_grades(lms):
    Tool.objects.update(scopes=[])
    earn(lms, 80)
    assert send().delivery == Delivery.NO_COLUMN

    Tool.objects.update(scopes=GRADE_SCOPES)
    HeldLaunch(lms).enter()
    assert send().delivery == Delivery.SENT


def test_moodle_token_that_silently_lacks_the_score_scope_is_explained(lms):
    earn(lms, 80)
    Tool.objects.update(scopes=[READ_RESULTS])
    grade = send()
    assert grade.delivery == Delivery.DUE
    assert "does not let Oracy write" in grade.error


def test_an_lms_that_rejects_our_key_is_tried_again_later(lms):
    earn(lms, 80)
    Tool.objects.update(key_set_url=f"{lms.url}lti/keys")
    grade = send()
    assert grade.delivery == Delivery.DUE
    assert "no access token. The LMS did not accept Oracy’s signature" in grade.error


def test_nothing_is_sent_through_a_registration_that_is_turned_off(lms):
    earn(lms, 80)
    Registration.objects.update(enabled=False)
    assert send().delivery == Delivery.DUE
    assert not AccessToken.objects.exists()


def test_one_access_token_serves_the_class_until_the_lms_revokes_it(lms):
    ToolKey.objects.all().delete()
    for username in ("mei", "omar"):
        earn(lms, 80, username)
        assert send().delivery == Delivery.SENT
    assert AccessToken.objects.count() == 1

    AccessToken.objects.all().delete()
    earn(lms, 80, "sofia")
    assert send().delivery == Delivery.SENT
