"""Whatever happens in whatever order, the gradebook ends equal to the grade rule."""

from collections import defaultdict
from contextlib import suppress
from statistics import mean
from unittest.mock import patch

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from speaking import leases
from speaking.errors import NoAttemptsLeft, TryLater
from speaking.gradebook import GradebookUnavailable
from speaking.models import Grade, Submission
from speaking.models.marks import QueueEntry
from speaking.services import accepting, outbox, remarking, scoring
from tests.speaking.classroom import (
    Classroom,
    MemoryGradebook,
    let_leases_expire,
    result_with,
    send_due_grades,
)

TEXTS = ["Good morning.", "See you soon!", "Where is the library?"]
marks = st.integers(0, 100)
RULES = {"best": max, "last": lambda marks: marks[-1], "mean": mean}
picks = st.integers(0, 50)


class Term(RuleBasedStateMachine):
    """Workers and senders are stepped by hand, so that they can stall and overtake each other."""

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        MemoryGradebook.reset()
        self.texts = TEXTS[:2]
        self.room = Classroom(self.texts)
        self.takes, self.machine_marks, self.teacher_marks = [], {}, {}
        self.workers, self.senders = [], []

    @initialize(mark=marks)
    def a_first_grade_is_being_sent(self, mark):
        self.hand_in(0, 0)
        self.finish_scoring(0, mark)
        self.start_sending()

    @rule(student=st.integers(0, 1), task=picks)
    def hand_in(self, student, task):
        task %= len(self.texts)
        with suppress(NoAttemptsLeft, TryLater):
            take = self.room.submit([self.room.ana, self.room.ben][student], task)
            self.takes.append((take, self.texts[task]))
        self.start_scoring()

    @rule()
    def start_scoring(self):
        self.workers += filter(None, [scoring.claim_take()])

    @precondition(lambda self: self.workers)
    @rule(pick=picks, mark=st.none() | marks)
    def finish_scoring(self, pick, mark):
        lease = self.workers.pop(pick % len(self.workers))
        if scoring.record_result(lease, result_with(mark)):
            self.machine_marks[lease.row.pk] = mark

    @rule(pick=picks, mark=marks)
    def review(self, pick, mark):
        take, _ = self.takes[pick % len(self.takes)]
        self.room.review(take, mark)
        self.teacher_marks[take.pk] = mark

    @rule(texts=st.lists(st.sampled_from(TEXTS), min_size=1, unique=True))
    def change_the_texts(self, texts):
        self.room.set_texts(*texts)
        self.texts = texts

    @rule(student=st.integers(0, 1))
    def order_remarks(self, student):
        remarking.remark_student([self.room.ana, self.room.ben][student])

    @rule(mark=st.none() | marks)
    def remark(self, mark):
        """A recording that newer models would refuse keeps its mark."""

        def assess(take, spec):
            if mark is not None:
                self.machine_marks[take.pk] = mark
            return result_with(mark)

        with patch.object(remarking, "assess_take", assess):
            remarking.remark_next_take()

    @rule()
    def accept_the_rest(self):
        shown = list(QueueEntry.objects.values_list("evaluation", flat=True))
        accepting.accept_marks(teacher=self.room.teacher, evaluation_ids=shown)

    @rule(counts=st.sampled_from(list(RULES)), waits=st.sampled_from(["none", "all"]))
    def change_the_rules(self, counts, waits):
        self.room.change(counts=counts, waits=waits)

    @rule(released=st.booleans())
    def hold_or_release(self, released):
        self.room.release(released)

    @rule()
    def start_sending(self):
        self.senders += filter(None, [leases.claim(outbox.due_grades())])

    @precondition(lambda self: self.senders)
    @rule(pick=picks, fate=st.sampled_from(["arrives", "outage", "reply lost"]))
    def finish_sending(self, pick, fate):
        lease = self.senders.pop(pick % len(self.senders))
        if fate != "outage":
            outbox.deliver(lease.row)
        outbox.record_outcome(lease, None if fate == "arrives" else GradebookUnavailable())

    @rule(pick=picks, first=marks, second=marks)
    def a_stalled_sender_is_overtaken(self, pick, first, second):
        self.review(pick, first)
        self.start_sending()
        self.review(pick, second)
        self.the_outbox_catches_up()

    @rule()
    def everything_is_killed(self):
        self.workers, self.senders = [], []

    @rule()
    def time_passes(self):
        let_leases_expire(Submission)
        let_leases_expire(Grade)
        scoring.expire_leases()
        Grade.objects.update(next_try_at=timezone.now())

    @rule()
    def the_outbox_catches_up(self):
        self.time_passes()
        send_due_grades()

    def expected(self):
        tries = defaultdict(lambda: defaultdict(list))
        for take, text in self.takes:
            mark = self.teacher_marks.get(take.pk, self.machine_marks.get(take.pk))
            if mark is not None:
                tries[take.student_id][text].append(mark)
        counted = RULES[self.room.assignment.counts]
        return {
            student: mean(counted(hers[text] or [0]) for text in self.texts)
            for student, hers in tries.items()
        }

    def teardown(self):
        try:
            while self.senders:
                self.finish_sending(0, "arrives")
            self.room.change(waits="none")
            self.room.release()
            self.the_outbox_catches_up()
            expected = self.expected()
            # One whose only marks are for tasks that had been removed has no grade.
            in_the_lms = dict.fromkeys(expected, 0)
            in_the_lms |= {grade.student_id: grade.value for grade in MemoryGradebook.received}
            assert in_the_lms == pytest.approx(expected, abs=0.011)
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_the_gradebook_ends_equal_to_the_grade_rule(db, gradebook, recordings):
    quick = settings(max_examples=40, stateful_step_count=30, suppress_health_check=HealthCheck)
    run_state_machine_as_test(Term, settings=quick)
