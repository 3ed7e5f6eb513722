"""What each setting does to a grade."""

from contextlib import suppress
from statistics import fmean

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assessment.language import Language
from speaking import queries
from speaking.errors import BadInput, Closed, NotAllowed
from speaking.marking import needing_ear
from speaking.models import Delivery, Flag, Grade, Submission
from speaking.rules import grade_rule
from speaking.services import assessing, outbox, recovery, scoring
from speaking.services.reviews import settle_flag
from speaking.services.settings import release_marks, save_settings, settings_of, unit_settings
from speaking.services.turns import choose_track
from tests.speaking.classroom import readings, result_with, send_due_grades


def test_any_mix_of_takes_and_changes_of_rule_gives_the_rules_grade(room):
    rules = {"best": max, "last": lambda marks: marks[-1], "mean": fmean}
    take = st.tuples(st.integers(0, 1), st.none() | st.integers(0, 100))
    room.change(attempts_per_task=None)

    @settings(max_examples=10, suppress_health_check=HealthCheck)
    @given(st.lists(take | st.sampled_from(list(rules)), min_size=4, max_size=10))
    def check(steps):
        savepoint, rule, marks = transaction.savepoint(), "best", ([], [])
        for step in steps:
            if isinstance(step, str):
                room.change(counts=(rule := step))
            else:
                task, mark = step
                room.read(room.ana, mark, task)
                marks[task].extend([] if mark is None else [mark])
        grade = room.grade(room.ana)
        transaction.savepoint_rollback(savepoint)
        expected = sum(rules[rule](given) for given in marks if given) / 2
        assert (grade and grade.value) == (
            pytest.approx(expected, abs=0.006) if any(marks) else None
        )

    check()


def test_a_take_that_is_being_marked_follows_a_change_of_rule(room):
    room.read(room.ana, 80)
    room.submit(room.ana)
    lease = scoring.claim_take()

    room.change(counts="last")
    scoring.record_result(lease, result_with(20))

    assert room.grade(room.ana).value == 10


def test_practice_sends_nothing_until_it_is_made_graded(room, gradebook):
    room.change(purpose="practice")
    room.read(room.ana, 80)
    assert room.grade(room.ana) is None
    assert "no grade" in grade_rule(room.assignment, room.items)

    room.change(purpose="graded")
    room.change(purpose="practice")
    send_due_grades()
    assert gradebook.values() == []

    room.change(purpose="graded")
    send_due_grades()
    assert (gradebook.values(), room.grade(room.ben)) == ([40], None)


def test_a_held_grade_leaves_only_when_it_is_released(room, gradebook):
    room.change(feedback="on_release")
    room.read(room.ana, 80)
    for nudge in (recovery.sweep, lambda: outbox.resend_grades(Grade.objects.all())):
        nudge()
        send_due_grades()
    assert (gradebook.values(), room.grade(room.ana).delivery) == ([], Delivery.HELD)
    with pytest.raises(NotAllowed):
        release_marks(teacher=room.ana, assignment=room.assignment)

    release_marks(teacher=room.teacher, assignment=room.assignment)
    room.change(attempts_per_task=2, feedback="on_release")
    send_due_grades()

    assert gradebook.values() == [40]


def test_a_grade_held_until_the_close_leaves_by_itself(room, gradebook, clock):
    room.change(feedback="at_close", closes_at=clock.after(60))
    room.read(room.ana, 80)
    sent = []
    for seconds in (0, 65, 20):
        clock.wait(seconds)
        recovery.sweep()
        send_due_grades()
        sent.append(gradebook.values())

    assert sent == [[], [], [40]]


def test_work_is_refused_before_it_opens_late_once_due_and_practice_once_closed(room, clock):
    room.change(opens_at=clock.after(100), due_at=clock.after(200), closes_at=clock.after(300))
    with pytest.raises(Closed):
        room.submit(room.ana)
    seen = []
    for mark in (20, 40, 100):
        clock.wait(110)
        take = room.read(room.ana, mark)
        seen.append((take.is_late, room.grade(room.ana).value))
    room.review(take, 100)
    room.read(room.ben, 100)
    room.change(closes_at=None)

    assert seen == [(False, 10), (True, 20), (False, 20)]
    assert (room.grade(room.ana).value, room.grade(room.ben)) == (20, None)
    assert room.task(room.ana).attempts_left == 3
    assert queries.progress(room.ana, room.assignment).is_late


@pytest.mark.parametrize("rule", [{"practice_after_close": False}, {"feedback": "on_release"}])
def test_a_closed_assignment_may_allow_no_practice(room, clock, recordings, rule):
    room.change(closes_at=clock.after(-1), **rule)

    with pytest.raises(Closed):
        room.submit(room.ana)
    assert recordings() == []
    assert room.read(room.teacher, 50).counts


def test_a_take_begun_in_time_counts_within_the_grace_and_then_waits_for_her_teacher(room, clock):
    room.change(closes_at=clock.after(10), practice_after_close=False)
    began_at = clock.now()
    clock.wait(25)
    room.read(room.ana, 60, began_at=began_at)
    clock.wait(3600)
    delayed = room.read(room.ana, 100, began_at=began_at)

    assert (delayed.flag, room.grade(room.ana).value) == (Flag.DELAYED, 30)
    assert needing_ear(room.assignment) == [delayed]
    for counts, grade in ((True, 50), (False, 30)):
        settle_flag(teacher=room.teacher, submission=delayed, counts=counts)
        assert room.grade(room.ana).value == grade
    assert not needing_ear(room.assignment)
    assert Submission.objects.count() == 2


def test_the_network_does_not_make_her_late(room, gradebook, clock):
    room.change(due_at=clock.after(10))
    began_at = clock.now()
    clock.wait(600)

    take = room.read(room.ana, 60, began_at=began_at)
    send_due_grades()

    assert (take.is_late, take.flag) == (False, Flag.DELAYED)
    assert [grade.submitted_at for grade in gradebook.received] == [began_at]


def test_the_better_track_counts_unless_her_teacher_sets_one(room):
    specs = [
        {"kind": "read_aloud", "text": text, **track}
        for text, track in (
            ("Hi.", {}),
            ("A cat.", {"track": "easy"}),
            ("Rural.", {"track": "hard"}),
        )
    ]
    room.set_tasks(specs)

    def texts():
        return [
            task.item.version.text for task in queries.progress(room.ana, room.assignment).tasks
        ]

    room.read(room.ana, 90)
    room.read(room.ana, 60, task=1)
    assert texts() == ["Hi.", "A cat."]
    choose_track(membership=room.ana, assignment=room.assignment, track="hard")
    room.read(room.ana, 30, task=2)
    assert texts() == ["Hi.", "Rural."]
    assert "track that went better" in grade_rule(room.assignment, room.items)

    grades = {}
    for tracks in ("choice", "hard", "all", "easy"):
        room.change(tracks=tracks)
        grades[tracks] = room.grade(room.ana).value
    assert grades == {"choice": 75, "hard": 60, "all": 60, "easy": 75}
    assert texts() == ["Hi.", "A cat."]
    assert "track" not in grade_rule(room.assignment, room.items)
    with pytest.raises(Closed):
        choose_track(membership=room.ana, assignment=room.assignment, track="hard")


def test_the_text_models_are_loaded_only_while_a_task_needs_them(room, monkeypatch):
    loaded = []
    monkeypatch.setattr(Language, "warm_up", lambda _: loaded.append(match))
    for match in ("wording", "meaning", None):
        task = {"kind": "short_answer", "prompt": "Ask for tea.", "answers": ["Tea, please."]}
        room.set_tasks([task | {"match": match}] if match else readings(["Hello."]))
        assessing.warm_up_language()

    assert loaded == ["meaning"]


def test_settings_that_contradict_each_other_change_nothing(room, clock):
    early, late = clock.after(100), clock.after(200)
    for bad in (
        {"opens_at": late, "due_at": early},
        {"opens_at": late, "closes_at": early},
        {"due_at": late, "closes_at": early},
        {"feedback": "at_close"},
        {"attempts_per_task": 0},
        {"answer_s": 1},
    ):
        with pytest.raises(BadInput):
            room.change(counts="last", **bad)
    with pytest.raises(NotAllowed):
        save_settings(teacher=room.ana, assignment=room.assignment, counts="last")

    room.assignment.refresh_from_db()
    assert room.assignment.counts == "best"


def test_a_unit_carries_no_dates_and_holds_an_exams_marks(room, clock):
    room.change(feedback="at_close", closes_at=clock.after(60), answer_s=30)

    carried = settings_of(room.assignment)

    assert (carried["feedback"], carried["answer_s"]) == ("on_release", 30)
    assert unit_settings({"purpose": "exam", "closes_at": "2030-01-01", "pk": 1}) == {
        "purpose": "exam",
        "feedback": "on_release",
    }


@pytest.mark.parametrize("value", ["", [], {}, [1], "7", "x", 1e999, -1, 10**30, True, None])
def test_any_value_in_a_units_file_is_refused_or_made_a_setting(value):
    for name in ("purpose", "prepare_s", "attempts_per_task", "practice_after_close"):
        with suppress(BadInput):
            assert unit_settings({name: value})[name] in (None, True, 7)
