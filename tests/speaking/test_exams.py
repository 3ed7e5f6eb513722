"""Timers and exams."""

import pytest

from speaking import queries
from speaking.errors import Closed, NoAttemptsLeft, NotAllowed
from speaking.marking import needing_ear
from speaking.models import Flag, Submission
from speaking.rules import Stage
from speaking.services import recovery
from speaking.services.reviews import settle_flag
from speaking.services.turns import begin_answer, reopen, start_turn
from tests.speaking.classroom import Classroom


@pytest.fixture
def exam(room):
    room.change(purpose="exam", prepare_s=10, answer_s=20)
    return room


def start(room, who, task=0):
    return start_turn(membership=who, item=room.items[task])


def state(room, who, task=0):
    return queries.task_progress(who, room.items[task])


def waiting(room):
    return needing_ear(room.assignment)


def test_a_task_is_hidden_until_its_clock_starts_and_the_clock_starts_once(exam, clock):
    assert not queries.may_see(exam.ana, exam.items[0])
    with pytest.raises(NotAllowed):
        exam.submit(exam.ana, live=True)

    first = start(exam, exam.ana)
    clock.wait(15)

    assert start(exam, exam.ana).ends_at == first.ends_at
    assert [queries.may_see(exam.ana, item) for item in exam.items] == [True, False]
    assert not queries.may_see(exam.ben, exam.items[0])
    clock.wait(16)
    with pytest.raises(Closed):
        start(exam, exam.ana)


def test_speaking_early_starts_the_time_to_answer_and_never_extends_it(exam, clock):
    start(exam, exam.ana)
    for seconds in (2, 5):
        clock.wait(seconds)
        begin_answer(membership=exam.ana, item=exam.items[0])

    left = state(exam, exam.ana).running.ends_at - clock.now()

    assert 10 < left.total_seconds() <= 15


def test_an_exam_takes_one_live_take_and_no_file(exam):
    start(exam, exam.ana)
    with pytest.raises(NotAllowed):
        exam.submit(exam.ana)
    take = exam.read(exam.ana, 40, live=True)

    with pytest.raises(NoAttemptsLeft):
        exam.submit(exam.ana, live=True, turn_id=take.turn_id)
    assert exam.grade(exam.ana).value == 20


def test_each_student_has_her_own_order_and_keeps_it(room):
    room.set_texts(*(f"Number {number}." for number in range(12)))
    room.change(purpose="exam")

    def order(who):
        return [task.item.pk for task in queries.progress(who, room.assignment).tasks]

    assert order(room.ana) == order(room.ana) != order(room.ben)
    assert sorted(order(room.ana)) == [item.pk for item in room.items]


def test_a_take_after_a_network_fault_is_kept_and_flagged(exam, clock):
    turn = start(exam, exam.ana)
    clock.wait(300)
    recovery.sweep()
    assert (exam.grade(exam.ana).value, exam.grade(exam.ben)) == (0, None)

    take = exam.read(exam.ana, 80, live=True, turn_id=turn.pk)

    assert (take.flag, waiting(exam), exam.grade(exam.ana).value) == (Flag.DELAYED, [take], 0)
    with pytest.raises(NotAllowed):
        settle_flag(teacher=exam.ana, submission=take, counts=True)
    settle_flag(teacher=exam.teacher, submission=take, counts=True)
    assert exam.grade(exam.ana).value == 40


def test_a_take_that_was_cut_off_counts_and_is_flagged(exam):
    start(exam, exam.ana)

    take = exam.read(exam.ana, 30, live=True, cut_off=True)

    assert (take.flag, waiting(exam), exam.grade(exam.ana).value) == (Flag.CUT_OFF, [take], 15)


def test_a_take_that_we_could_not_hear_may_be_made_once_more_on_the_same_clock(exam):
    for who, second in ((exam.ana, 70), (exam.ben, None)):
        turn = start(exam, who)
        exam.read(who, None, live=True)
        assert state(exam, who).running.ends_at == turn.ends_at
        last = exam.read(who, second, live=True)
        assert state(exam, who).stage == Stage.USED_UP

    assert (exam.grade(exam.ana).value, waiting(exam)) == (35, [last])


def test_silence_does_not_buy_a_new_clock(room, clock):
    room.change(answer_s=10, attempts_per_task=2)
    start(room, room.ana)
    clock.wait(11)
    start(room, room.ana)
    take = room.read(room.ana, None)
    clock.wait(11)

    assert state(room, room.ana).stage == Stage.USED_UP
    assert state(room, room.ana).may_send_to_teacher(take)


def test_the_close_ends_a_running_clock(exam, clock):
    exam.change(closes_at=clock.after(5))
    start(exam, exam.ana)
    clock.wait(6)

    assert state(exam, exam.ana).stage == Stage.CLOSED
    assert not queries.may_see(exam.ana, exam.items[1])


def test_her_teacher_reopens_a_closed_exam_for_one_more_take_and_nothing_is_lost(exam, clock):
    exam.change(closes_at=clock.after(60))
    start(exam, exam.ana)
    exam.read(exam.ana, 80, live=True)
    clock.wait(600)
    who = {"assignment": exam.assignment, "student": exam.ana}
    for outsider in (exam.ana, Classroom().teacher):
        with pytest.raises(NotAllowed):
            reopen(teacher=outsider, **who)

    assert reopen(teacher=exam.teacher, item_ids=[exam.items[0].pk], **who) == 1
    assert reopen(teacher=exam.teacher, **who) == 1
    assert (exam.grade(exam.ana).value, state(exam, exam.ben).stage) == (40, Stage.CLOSED)
    for task in (0, 1):
        start(exam, exam.ana, task)
        exam.read(exam.ana, 50, task, live=True)

    assert (exam.grade(exam.ana).value, Submission.objects.count()) == (50, 3)
    assert state(exam, exam.ana).stage == Stage.CLOSED


def test_a_teacher_sits_her_own_exam_at_any_time_and_gets_no_grade(exam, clock):
    exam.change(opens_at=clock.after(3600), feedback="on_release")
    for _ in range(2):
        start(exam, exam.teacher)
        exam.read(exam.teacher, 70, live=True)
    start(exam, exam.teacher)
    clock.wait(300)
    recovery.sweep()

    assert (state(exam, exam.teacher).stage, exam.grade(exam.teacher)) == (Stage.READY, None)
