"""Dates, tries and holds that differ between students."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from speaking import queries
from speaking.errors import BadInput, Closed, NoAttemptsLeft, NotAllowed
from speaking.models import Assignment, Grade, Membership, Submission
from speaking.models.accommodations import Override, Terms, shows_marks
from speaking.models.groups import Group
from speaking.models.marks import QueueEntry
from speaking.models.settings import date_problems
from speaking.rules import Stage
from speaking.rules.overrides import Dates
from speaking.services import follow_up, grading, outbox, regrading, turns
from speaking.services.accommodations import accommodate, follow_lms_terms, set_override
from speaking.services.groups import delete_group, follow_lms_groups, save_group
from speaking.services.terms import refresh_course
from tests.speaking.classroom import Classroom, send_due_grades

QUESTION = {"kind": "short_answer", "prompt": "What is it?", "answers": ["a walrus"]}


def sent(gradebook):
    outbox.release_grades()
    send_due_grades()
    return gradebook.values()


def held(room, *members):
    """By the rule, which the query must agree with."""
    by_rule = [room.terms(member).is_held for member in members]
    shown = Grade.objects.filter(shows_marks("assignment")).values_list("student", flat=True)
    assert [member.person_id not in shown for member in members] == by_rule
    return by_rule


def test_each_group_works_to_its_own_dates(room, clock):
    room.change(opens_at=clock.after(100), closes_at=clock.after(200))
    room.group("Monday", room.ana, opens_at=clock.after(-10), closes_at=clock.after(50))

    room.read(room.ana, 80)
    with pytest.raises(Closed):
        room.submit(room.ben)
    clock.wait(150)

    assert room.read(room.ben, 60).counts
    assert room.read(room.ana, 100).is_practice
    assert room.grade(room.ana).value == 40


def test_an_extension_lets_her_in_after_the_close_and_she_is_not_late(room, clock):
    room.change(due_at=clock.after(10), closes_at=clock.after(100))
    clock.wait(50)
    takes = [room.read(who, 80) for who in (room.ana, room.ben)]
    clock.wait(100)
    room.override(room.ana, due_at=clock.after(500))

    late = [queries.progress(who, room.assignment).is_late for who in (room.ana, room.ben)]
    assert late == [take.is_late for take in takes] == [False, True]
    assert [room.task(who).stage for who in (room.ana, room.ben)] == [Stage.OPEN, Stage.PRACTICE]

    room.override(room.ana, due_at=None)
    assert room.task(room.ana).stage == Stage.PRACTICE
    assert not Override.objects.exists() and not Terms.objects.exists()


def test_a_group_that_opens_after_the_class_s_due_date_is_not_late(room, clock):
    room.change(due_at=clock.after(10))
    room.group("Friday", room.ana, opens_at=clock.after(50))
    clock.wait(100)

    takes = [room.read(who, 80) for who in (room.ana, room.ben)]
    assert [Submission.objects.get(pk=take.pk).is_late for take in takes] == [False, True]


def test_a_late_try_that_did_not_help_never_makes_her_late(room, clock):
    room.change(due_at=clock.after(10))
    on_time = room.read(room.ana, 70)
    clock.wait(100)
    room.read(room.ana, 50)

    room.review(on_time, 90)
    assert not queries.progress(room.ana, room.assignment).is_late
    room.change(counts="last")
    assert queries.progress(room.ana, room.assignment).is_late
    room.change(counts="best")
    assert not queries.progress(room.ana, room.assignment).is_late


def test_a_take_on_time_that_is_raised_to_equal_a_late_one_ends_her_lateness(room, clock):
    room.change(due_at=clock.after(10))
    on_time = room.read(room.ana, 0)
    clock.wait(100)
    room.read(room.ana, 100)
    assert queries.progress(room.ana, room.assignment).is_late

    room.review(on_time, 100)
    assert not queries.progress(room.ana, room.assignment).is_late


def test_more_tries_are_added_to_whatever_the_limit_is(room):
    room.limit_attempts(1)
    room.override(room.ana, extra_attempts=1)
    room.read(room.ana, 10), room.read(room.ana, 20), room.read(room.ben, 10)
    for who in (room.ana, room.ben):
        with pytest.raises(NoAttemptsLeft):
            room.submit(who)

    room.limit_attempts(3)
    assert room.task(room.ana).attempts_left == 2
    room.change(purpose="exam")
    assert room.terms(room.ana).attempt_limit == 2
    room.change(purpose="graded", attempts_per_task=None)
    assert room.task(room.ana).attempts_left is None


def test_her_own_dates_outrank_her_groups_which_outrank_the_lms_and_the_class(room, clock):
    def closes():
        return round((room.terms(room.ana).closes_at - start).total_seconds())

    start = clock.after(0)
    room.change(closes_at=clock.after(100))
    follow_lms_terms(
        student=room.ana, assignment=room.assignment, closes_at=clock.after(200), attempts=2
    )
    assert (closes(), room.terms(room.ana).attempt_limit) == (200, 2)
    early = room.group("Early", room.ana, closes_at=clock.after(50))
    assert closes() == 50
    late = room.group("Late", room.ana, closes_at=clock.after(150))
    assert closes() == 150
    room.override(room.ana, closes_at=clock.after(70))
    assert closes() == 70

    room.override(room.ana, closes_at=None)
    delete_group(teacher=room.teacher, group=late)
    assert closes() == 50
    save_group(teacher=room.teacher, group=early, name="Early", person_ids=[])
    follow_lms_terms(student=room.ana, assignment=room.assignment, attempts=-1)
    assert (closes(), room.terms(room.ana).attempt_limit) == (100, 5)


def test_groups_follow_the_lms_and_keep_the_name_that_the_teacher_gave(
    room, clock, django_assert_num_queries
):
    own = room.group("Readers", room.ana)
    follow_lms_groups(membership=room.ana, groups={"7": "", "8": "Section B"})
    seven = Group.objects.get(lms_id="7")
    assert str(seven) == "Group 7"
    save_group(teacher=room.teacher, group=seven, name="Monday")
    room.override(seven, closes_at=clock.after(60))

    follow_lms_groups(membership=room.ben, groups={"7": "Section A"})
    follow_lms_groups(membership=room.ana, groups={"8": "Section B"})
    follow_lms_groups(membership=room.teacher, groups={"9": ""})

    assert [str(group) for group in room.course.groups.all()] == ["Monday", "Readers", "Section B"]
    assert own in room.ana.groups.all()
    assert room.terms(room.ben).closes_at and not room.terms(room.ana).closes_at
    with django_assert_num_queries(2):
        follow_lms_groups(membership=room.ana, groups={"8": "Section B"})
        follow_lms_terms(student=room.ana, assignment=room.assignment)
    with pytest.raises(NotAllowed):
        save_group(teacher=room.teacher, group=seven, name="Monday", person_ids=[])


def test_marks_shown_at_the_close_wait_for_the_last_group(room, clock, gradebook):
    room.set_tasks([QUESTION])
    room.change(feedback="at_close", closes_at=clock.after(100))
    room.group("Friday", room.ben, closes_at=clock.after(500))
    room.read(room.ana, 100), room.read(room.ben, 0)
    clock.wait(200)

    assert held(room, room.ana, room.ben) == [True, True]
    assert room.task(room.ana).stage == Stage.CLOSED and not room.task(room.ana).shows_model
    assert sent(gradebook) == []

    clock.wait(330)
    assert held(room, room.ana, room.ben) == [False, False]
    assert room.task(room.ana).shows_model
    assert sorted(sent(gradebook)) == [0, 100]


def test_an_extension_takes_no_mark_back_and_gives_her_no_key(room, clock, gradebook):
    room.set_tasks([QUESTION])
    room.change(feedback="at_close", closes_at=clock.after(100))
    room.read(room.ana, 100), room.read(room.ben, 0)
    clock.wait(200)
    room.override(room.ben, closes_at=clock.after(100))

    assert held(room, room.ana, room.ben) == [False, True]
    assert not room.task(room.ana).shows_model and room.task(room.ana).stage == Stage.CLOSED
    room.read(room.ben, 50)
    assert sent(gradebook) == [100]

    clock.wait(130)
    assert held(room, room.ana, room.ben) == [False, False]
    assert room.task(room.ana).shows_model and room.task(room.ana).stage == Stage.PRACTICE
    assert sent(gradebook) == [100, 50]


def test_closing_early_for_the_class_does_not_release_marks_past_a_group(room, clock):
    friday = clock.after(500)
    room.change(feedback="at_close", closes_at=friday)
    room.group("Friday", room.ben, closes_at=friday)
    room.read(room.ana, 80)

    room.change(closes_at=clock.after(-100))

    assert held(room, room.ana) == [True]


def test_a_student_who_has_left_keeps_nobody_waiting(room, clock):
    room.change(feedback="at_close", closes_at=clock.after(100))
    room.override(room.ben, closes_at=clock.after(9000))
    room.read(room.ana, 80)
    clock.wait(200)
    Membership.objects.filter(pk=room.ben.pk).update(active=False)

    refresh_course(room.course)

    assert held(room, room.ana) == [False]


def test_marks_are_held_and_released_for_a_class_a_group_or_a_student(room, gradebook):
    room.set_tasks([QUESTION])
    room.limit_attempts(1)
    cy = room.enrol("Cy")
    three = room.ana, room.ben, cy
    room.release(False)
    for who, mark in zip(three, (10, 20, 30), strict=True):
        room.read(who, mark)
    assert held(room, *three) == [True, True, True] and sent(gradebook) == []

    room.override(room.ben, hold="held")
    room.group("Monday", room.ana, room.ben, hold="released")
    assert held(room, *three) == [False, True, True] and sent(gradebook) == [10]
    assert not room.task(room.ana).shows_model

    room.release()
    assert held(room, *three) == [False, True, False] and sent(gradebook) == [10, 30]
    assert room.task(room.ana).shows_model

    room.release(False)
    assert held(room, *three) == [True, True, True]
    room.override(room.ben, hold="released")
    assert sent(gradebook) == [10, 30, 20]


def test_an_exam_keeps_its_key_until_the_last_sitting_has_closed(room, clock):
    room.set_tasks([QUESTION])
    room.change(purpose="exam", closes_at=clock.after(500))
    room.group("Morning", room.ana, closes_at=clock.after(100))
    turns.start_turn(membership=room.ana, item=room.items[0])
    room.read(room.ana, 0, live=True)

    clock.wait(200)
    assert not room.task(room.ana).shows_model
    clock.wait(330)
    assert room.task(room.ana).shows_model


def test_a_clock_lapses_at_her_own_close(room, clock):
    room.change(purpose="exam", closes_at=clock.after(1000))
    room.group("Morning", room.ana, closes_at=clock.after(100))
    for who in (room.ana, room.ben):
        turns.start_turn(membership=who, item=room.items[0])
    clock.wait(200)

    grading.grade_lapsed_turns()

    assert room.grade(room.ana).value == 0 and room.grade(room.ben) is None


@pytest.mark.parametrize("need", ["types", "stammer"])
def test_timers_are_twice_as_long_up_to_their_limit(room, need):
    room.change(prepare_s=10, answer_s=400)
    room.accommodate(room.ana, **{need: True})

    hers, his = (turns.start_turn(membership=m, item=room.items[0]) for m in (room.ana, room.ben))

    for turn, times in ((hers, (20, 595)), (his, (10, 400))):
        spans = turn.speak_at - turn.created_at, turn.ends_at - turn.speak_at
        assert tuple(round(span.total_seconds()) for span in spans) == times
    with pytest.raises(TypeError):
        room.terms(room.ana).save()
    assert Assignment.objects.get().prepare_s == 10


def test_only_her_own_teacher_sets_anything_for_her(room, clock):
    other = Classroom.__new__(Classroom)
    other.school = room.school
    other.course = type(room.course).objects.create(school=room.school)
    stranger, their_teacher = other.enrol("Zed"), other.enrol("Mr Ito", "teacher")
    their_group = save_group(teacher=their_teacher, name="Theirs")
    refused = [
        lambda: room.override(stranger, extra_attempts=1),
        lambda: room.override(their_group, hold="held"),
        lambda: room.accommodate(stranger, types=True),
        lambda: accommodate(teacher=room.ana, student=room.ana, types=True, stammer=True),
        lambda: set_override(teacher=room.ana, assignment=room.assignment, of=room.ana),
        lambda: save_group(teacher=room.ana, name="Mine"),
        lambda: delete_group(teacher=room.teacher, group=their_group),
    ]
    for attempt in refused:
        with pytest.raises(NotAllowed):
            attempt()
    room.group("Monday")
    bad = [
        lambda: room.group("Tuesday", stranger),
        lambda: room.group(" monday "),
        lambda: room.override(room.ana, extra_attempts=-1),
        lambda: room.override(room.ana, hold="until_close"),
        lambda: room.override(room.ana, opens_at=clock.after(9), closes_at=clock.after(1)),
    ]
    for attempt in bad:
        with pytest.raises(BadInput):
            attempt()
    assert not Override.objects.exists() and room.course.groups.count() == 1


@pytest.mark.parametrize("counts", ["best", "last", "mean"])
def test_regrading_a_class_agrees_with_grading_each_student(room, counts):
    def grades():
        return list(Grade.objects.order_by("student").values("value", "complete", "submitted_at"))

    room.change(counts=counts)
    for who, task, mark in [
        (0, 0, 40),
        (1, 1, 90),
        (0, 0, 70),
        (0, 1, None),
        (0, 0, 55),
        (1, 0, 5),
    ]:
        room.read((room.ana, room.ben)[who], mark, task)
    room.review(Submission.objects.first(), 95)
    one_by_one = grades()
    Grade.objects.all().delete()
    room.assignment.attempts.update(done=0)

    grading.refresh_grades(room.assignment)

    assert grades() == one_by_one and len(one_by_one) == 2
    assert list(room.assignment.attempts.order_by("student").values_list("done")) == [(1,), (2,)]


def test_a_large_class_gets_its_grades_at_once_and_its_queue_from_the_worker(room, monkeypatch):
    def queued():
        return list(QueueEntry.objects.values_list("submission", flat=True))

    monkeypatch.setattr(regrading, "TAKES_DONE_AT_ONCE", 1)
    best, last = room.read(room.ana, 80), room.read(room.ana, 40)

    room.change(counts="last")
    assert (room.grade(room.ana).value, queued()) == (20, [best.pk])

    assert follow_up.do_next() and not regrading.finish_next_regrade()
    assert (room.grade(room.ana).value, queued()) == (20, [last.pk])


_day = st.none() | st.integers(0, 6).map(lambda n: datetime(2030, 1, 1, tzinfo=UTC) + timedelta(n))
_dates = st.builds(Dates, _day, _day, _day).filter(lambda dates: not date_problems(*dates))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(_dates, _dates)
def test_dates_laid_over_others_are_kept_and_stay_in_order(below, above):
    dates = below.under(above)

    assert not date_problems(*dates)
    assert all(new is None or new == found for new, found in zip(above, dates, strict=True))
    assert below.under(Dates(None, None, None)) == below
