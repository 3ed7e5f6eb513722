from datetime import timedelta

import pytest
from django.utils import timezone

from speaking import leases
from speaking.errors import BadInput, NotAllowed
from speaking.gradebook import GradebookUnavailable, GradeRefused, NoColumn
from speaking.models import Delivery, Grade, Role
from speaking.services import outbox, scoring
from speaking.services.people import enrol
from speaking.services.reviews import review_take
from tests.speaking.classroom import Classroom, let_leases_expire, result_with, send_due_grades


def test_the_best_take_counts_and_a_skipped_task_counts_zero(room):
    room.read(room.ana, 80)
    room.read(room.ana, 60)
    assert (room.grade(room.ana).value, room.grade(room.ana).complete) == (40, False)

    room.read(room.ana, 90, task=1)

    assert (room.grade(room.ana).value, room.grade(room.ana).complete) == (85, True)
    assert room.grade(room.ben) is None


def test_a_teacher_trying_her_tasks_gets_no_grade_and_no_limit(room):
    room.limit_attempts(1)
    room.read(room.teacher, 70)
    room.read(room.teacher, 80)
    assert room.grade(room.teacher) is None

    enrol(course=room.course, person=room.teacher.person, role=Role.STUDENT)
    assert room.grade(room.teacher).value == 40


def test_a_review_outranks_even_a_later_and_higher_evaluation(room):
    take = room.submit(room.ana)
    room.review(take, 30)
    room.review(take, 0)

    scoring.record_result(scoring.claim_take(), result_with(90))

    assert room.grade(room.ana).value == 0


@pytest.mark.parametrize("mark", [-1, 100.5, float("nan"), float("inf")])
def test_a_mark_outside_the_scale_is_refused(room, mark):
    with pytest.raises(BadInput):
        room.review(room.submit(room.ana), mark)


def test_only_her_own_teacher_reviews_a_take(room):
    take = room.read(room.ana, 50)

    for outsider in (room.ana, Classroom().teacher):
        with pytest.raises(NotAllowed):
            review_take(teacher=outsider, submission=take, mark=100)


def test_marking_late_does_not_make_the_student_late(room, gradebook):
    take = room.read(room.ana, None)
    room.review(take, 80)

    send_due_grades()

    assert [grade.submitted_at for grade in gradebook.received] == [take.created_at]


def test_only_the_latest_revision_is_sent_and_only_when_it_changed(room, gradebook):
    room.read(room.ana, 40)
    room.read(room.ana, 80)
    send_due_grades()
    room.read(room.ana, 60)
    send_due_grades()

    assert gradebook.values() == [40]
    grade = room.grade(room.ana)
    assert (grade.delivery, grade.sent_revision, grade.revision) == (Delivery.SENT, 2, 2)


def test_a_grade_that_changes_while_being_sent_waits_and_then_follows(room, gradebook):
    take = room.read(room.ana, 40)
    second_sender_found_work = []

    def change_it(_):
        gradebook.on_send = None
        room.review(take, 100)
        second_sender_found_work.append(outbox.send_next_grade())

    gradebook.on_send = change_it
    send_due_grades()

    assert second_sender_found_work == [False]
    assert gradebook.values() == [20, 50]


def test_a_stale_senders_late_write_is_put_right(room, gradebook):
    take = room.read(room.ana, 40)
    stale = leases.claim(outbox.due_grades())
    let_leases_expire(Grade)
    room.review(take, 100)
    send_due_grades()

    outbox.record_outcome(stale, outbox.deliver(stale.row))
    send_due_grades()

    assert gradebook.values() == [50, 20, 50]


@pytest.mark.parametrize("error", [GradebookUnavailable("down"), RuntimeError("token abc")])
def test_an_outage_backs_off_to_an_hour_and_never_gives_up(room, gradebook, error):
    room.read(room.ana, 80)
    gradebook.fail_with(error)
    waits = []
    for _ in range(14):
        Grade.objects.update(next_try_at=timezone.now())
        send_due_grades()
        waits.append(room.grade(room.ana).next_try_at - timezone.now())

    assert waits[0] < timedelta(seconds=5) < waits[3] < waits[6]
    assert timedelta(minutes=40) < waits[-1] <= timedelta(hours=1)
    assert "abc" not in room.grade(room.ana).error

    gradebook.on_send = None
    Grade.objects.update(next_try_at=timezone.now())
    send_due_grades()
    assert (gradebook.values(), room.grade(room.ana).error) == ([40], "")


@pytest.mark.parametrize(
    ("error", "delivery"), [(GradeRefused, Delivery.REFUSED), (NoColumn, Delivery.NO_COLUMN)]
)
def test_a_refused_grade_rests_until_it_is_sent_again(room, gradebook, error, delivery):
    room.read(room.ana, 80)
    gradebook.fail_with(error("Not a student."))
    send_due_grades()
    gradebook.on_send = None
    send_due_grades()

    grade = room.grade(room.ana)
    assert (grade.delivery, grade.error, gradebook.values()) == (delivery, "Not a student.", [])

    outbox.resend_grades(Grade.objects.all())
    send_due_grades()
    assert gradebook.values() == [40]
