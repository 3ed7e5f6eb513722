"""Where a student stands with one task: her mark, what she may do next, and what she may see."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from operator import itemgetter
from statistics import fmean

from django.utils import timezone

from speaking.models import (
    Assignment,
    AssignmentItem,
    Counts,
    Mode,
    Standing,
    Submission,
    TakeState,
    Turn,
)
from speaking.models.settings import GRACE

REFUSALS_BEFORE_TEACHER = 2
FULL_MARK = 100


class Stage(StrEnum):
    EARLY = "early"
    READY = "ready"
    """She may start the clock."""
    OPEN = "open"
    """She may record, and it counts."""
    USED_UP = "used_up"
    PRACTICE = "practice"
    """It has closed. She may record, and it does not count."""
    CLOSED = "closed"


Marked = tuple[float, int]
"""A mark and its take's id. Naming them would cost a large class a full garbage collection."""


def counted(rule: str, marks: Sequence[Marked]) -> Marked:
    """A task's mark by one of `Counts`, and the latest take that it rests on. Oldest first."""
    if rule == Counts.BEST:
        return max(marks, key=itemgetter(0))
    last, take_id = marks[-1]
    return last if rule == Counts.LAST else fmean(mark for mark, _ in marks), take_id


@dataclass(frozen=True)
class TaskProgress:
    """One person's takes and turns at one task, oldest first."""

    item: AssignmentItem
    takes: Sequence[Submission] = ()
    turns: Sequence[Turn] = ()
    reopened_at: datetime | None = None
    is_preview: bool = False
    """A teacher tries her own tasks when and as often as she likes, and sees her marks."""

    @property
    def assignment(self) -> Assignment:
        """On her own terms."""
        return self.item.assignment

    @cached_property
    def marked(self) -> Marked | None:
        counting = (take for take in self.takes if take.counts)
        marks = [(mark, take.pk) for take in counting if (mark := take.mark) is not None]
        return counted(self.assignment.counted_try, marks) if marks else None

    @property
    def mark(self) -> float | None:
        return self.marked[0] if self.marked else None

    @property
    def mark_waits(self) -> bool:
        """A take that counts has a mark that its teacher has yet to release."""
        return any(take.counts and take.mark_waits for take in self.takes)

    @cached_property
    def _tries(self) -> list[datetime]:
        """When each began. A turn is a try whatever comes of it, or silence would buy time."""
        untimed = (take for take in self.takes if take.turn_id is None and take.uses_attempt)
        return [take.created_at for take in untimed] + [turn.created_at for turn in self.turns]

    @property
    def is_reopened(self) -> bool:
        """She has yet to use the try that her teacher gave her."""
        since = self.reopened_at
        return since is not None and all(began < since for began in self._tries)

    @property
    def attempts_left(self) -> int | None:
        """None when there is no limit. A turn that is running has been counted."""
        limit = self.assignment.attempt_limit
        if self.is_reopened and self.assignment.is_closed:
            return 1
        if limit is None or self.is_preview:
            return None
        return max(int(self.is_reopened), limit - len(self._tries))

    def deadline_of(self, turn: Turn) -> datetime | None:
        by_leave = self.is_preview or (self.reopened_at and self.reopened_at < turn.created_at)
        closes_at = None if by_leave else self.assignment.closes_at
        return min(filter(None, (turn.ends_at, closes_at)), default=None)

    def is_answered(self, turn: Turn) -> bool:
        """A take that we could not hear may be made again, in an exam only once."""
        takes = [take for take in self.takes if take.turn_id == turn.pk]
        if self.assignment.is_exam and len(takes) >= REFUSALS_BEFORE_TEACHER:
            return True
        return any(take.uses_attempt or take.state == TakeState.FAILED for take in takes)

    def _awaits_take(self, at: datetime) -> bool:
        if not self.turns or self.is_answered(self.turns[-1]):
            return False
        deadline = self.deadline_of(self.turns[-1])
        return deadline is None or at < deadline

    @cached_property
    def running(self) -> Turn | None:
        """The turn in which she may record now."""
        runs = self.assignment.is_timed and self._awaits_take(timezone.now())
        return self.turns[-1] if runs else None

    @property
    def lapsed(self) -> list[Turn]:
        """The turns whose time ran out with nothing handed in."""
        used = {take.turn_id for take in self.takes}
        return [turn for turn in self.turns if turn.pk not in used and turn != self.running]

    @property
    def has_lapsed(self) -> bool:
        """Her latest try did."""
        if not self.turns or self.turns[-1] not in self.lapsed:
            return False
        return not self.takes or self.takes[-1].created_at < self.turns[-1].created_at

    @cached_property
    def stage(self) -> Stage:
        assignment = self.assignment
        if self.running:
            return Stage.OPEN
        if not self.is_preview and not self.is_reopened:
            if assignment.is_early:
                return Stage.EARLY
            if assignment.is_closed:
                return Stage.PRACTICE if assignment.offers_practice else Stage.CLOSED
            if self.attempts_left == 0:
                return Stage.USED_UP
        return Stage.READY if assignment.is_timed else Stage.OPEN

    @property
    def is_shut(self) -> bool:
        """Nothing that she does now can change its mark."""
        return self.stage in (Stage.USED_UP, Stage.PRACTICE, Stage.CLOSED)

    @property
    def has_pending_take(self) -> bool:
        return any(take.is_pending for take in self.takes)

    @property
    def shows_task(self) -> bool:
        # A text that was once to be read may now be the key of the task in its place.
        if self.item.removed:
            return False
        if self.stage in (Stage.OPEN, Stage.PRACTICE):
            return True
        if self.stage == Stage.EARLY or (self.stage == Stage.READY and self.assignment.is_exam):
            return False
        return not self.assignment.is_timed or bool(self.turns or self.takes)

    @property
    def shows_marks(self) -> bool:
        return self.is_preview or not self.assignment.is_held

    @cached_property
    def shows_model(self) -> bool:
        """Whether she may hear the model reading, or see and hear a model answer."""
        assignment = self.assignment
        if not self.shows_task:
            return False
        answered = self.shows_marks and any(take.mark is not None for take in self.takes)
        if self.item.version.reads_aloud and (
            not assignment.is_exam or assignment.mode != Mode.READ
        ):
            return True
        if not answered or self.is_preview or not assignment.is_graded:
            return answered
        return not assignment.keeps_keys and (self.mark == FULL_MARK or self._is_final)

    @property
    def _is_final(self) -> bool:
        """No take can come that would count, not even one that is on its way."""
        if not self.is_shut or self._awaits_take(timezone.now() - GRACE):
            return False
        if any(take.is_pending and take.counts for take in self.takes):
            return False
        return self.attempts_left == 0 or (
            self.assignment.is_over and not self.assignment.is_open_for_others
        )

    @property
    def refusals(self) -> int:
        return sum(take.state == TakeState.UNUSABLE for take in self.takes)

    def may_ask_about(self, take: Submission) -> bool:
        """Whether she may ask her teacher to listen, when that costs her nothing."""
        if self.is_preview or self.assignment.practises or self.item.removed or take.is_asked:
            return False
        return take.provisional_mark is not None

    def may_send_to_teacher(self, take: Submission) -> bool:
        """Sending a refused take uses an attempt, unless its turn has already used one."""
        if take.state != TakeState.UNUSABLE or take.standing != Standing.COUNTS:
            return False
        if take.uses_attempt or take.needs_teacher or self.assignment.practises:
            return False
        if turn := next((turn for turn in self.turns if turn.pk == take.turn_id), None):
            stuck = self.is_shut or self.refusals >= REFUSALS_BEFORE_TEACHER
            return stuck and not self.assignment.is_exam and not self.is_answered(turn)
        return self.refusals >= REFUSALS_BEFORE_TEACHER and self.attempts_left != 0
