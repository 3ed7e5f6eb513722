"""A mark that waits for its teacher."""

import pytest
from django.urls import reverse

from assessment.results import Result, Status
from speaking import queries
from speaking.models import Review, Submission
from speaking.models.marks import Acceptance
from speaking.services import accepting
from tests.marking.desk import heard


@pytest.fixture
def desk(desk):
    desk.change(waits="all")
    return desk


def waiting():
    return list(Submission.objects.filter(mark_waits=True))


def test_by_default_an_open_answer_waits_and_a_reading_does_not(desk):
    desk.change(waits="open")
    desk.set_tasks([{"kind": "open_answer", "prompt": "Describe your street."}])
    answer = desk.student.hand_in(Result(Status.SCORED, grade=70))
    desk.set_texts("The cat sat down.")
    desk.student.hand_in(heard(70))

    assert waiting() == [answer]


def test_she_gets_her_feedback_at_once_and_no_number_until_it_is_released(desk):
    take = desk.student.hand_in(heard(83))
    numbers = ["data-mark=", "data-grade=", "Best mark", "<dd>61</dd>"]

    page = desk.student.read("tasks")
    assert "Your teacher will give you the mark." in page and "Keep the K sharp." in page
    assert "4 tries left" in page
    assert [number for number in numbers if number in page] == []
    assert desk.grade(take) is None
    assert "83, not released" in desk.teacher.read("take", take.pk)

    desk.save(take)

    assert all(number in desk.student.read("tasks") for number in numbers)
    assert (desk.grade(take), Review.objects.count()) == (83, 0)


@pytest.mark.parametrize("few", [0, 10])
def test_accepting_releases_in_bulk_and_undo_takes_no_grade_back(desk, monkeypatch, few):
    monkeypatch.setattr(accepting, "FEW_STUDENTS", few)
    takes = [desk.take_by("A", 80), desk.take_by("B", 60), desk.take_by("C", 40, doubt=50)]
    assert "Accepting releases 2 marks" in desk.page()

    desk.accept()
    assert [desk.grade(take) for take in takes] == [80, 60, None]

    desk.teacher.post(reverse("web:undo-accepting", args=[Acceptance.objects.get().pk]))
    assert [desk.grade(take) for take in takes] == [80, 60, None]
    assert len(desk.queue()) == 3


def test_a_better_try_waits_while_the_released_one_counts(desk):
    worse, first = (desk.student.hand_in(heard(mark)) for mark in (40, 60))
    desk.accept()
    assert waiting() == []

    better = desk.student.hand_in(heard(90))
    assert (waiting(), desk.grade(worse)) == ([better], 60)

    desk.save(better, mark=85)
    desk.remark(first, heard(65))
    assert (waiting(), desk.grade(worse)) == ([], 85)


def test_marking_the_best_try_down_does_not_let_an_unheard_one_through(desk):
    second, best = (desk.student.hand_in(heard(mark)) for mark in (70, 90))

    desk.save(best, mark=30)

    assert (waiting(), desk.grade(best)) == ([second], 30)


def test_turning_it_off_releases_and_turning_it_on_takes_nothing_back(desk):
    take = desk.student.hand_in(heard(80))

    desk.change(waits="none")
    assert desk.grade(take) == 80
    assert "no longer had to wait" in desk.teacher.read("take", take.pk)

    desk.change(waits="all")
    desk.remark(take, heard(75))
    assert desk.grade(take) == 75


def test_a_teacher_who_tries_her_own_task_sees_her_mark(desk):
    desk.teacher.hand_in(heard(80))

    assert queries.progress(desk.teaches, desk.assignment).tasks[0].mark == 80
