"""What a student may see of an open answer's source and key points."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.utils import timezone

from speaking.models import Kind, Media, TakeState
from speaking.models.open_answers import Part, Showing
from speaking.models.tasks import Show, Spec
from speaking.rules.tries import Stage, TaskProgress

MOST_DELIVERIES = 3
"""A clip that reached her and never began may have failed in her browser, but not for ever."""
SETTLING_S = 20
READING_CHARACTERS_PER_S = 6
"""About 60 words a minute."""


class Chance(StrEnum):
    """Where she stands with her one play or reading."""

    UNUSED = "unused"
    RUNNING = "running"
    USED = "used"
    NOT_NOW = "not_now"
    """She cannot answer now, so it would be wasted."""


def show_of(spec: Spec, part: Part) -> Show:
    """Beside a picture or a clip, a text is its transcript, unless the teacher says otherwise."""
    media = spec.get("media")
    if part == Part.CLIP:
        is_clip = media and media["kind"] != Media.Kind.PICTURE
        is_limited = is_clip and spec["kind"] == Kind.OPEN_ANSWER and spec.get("one_play")
        return Show.ONCE if is_limited else Show.ALWAYS
    if spec["kind"] != Kind.OPEN_ANSWER or not spec.get("source"):
        return Show.NEVER
    return Show(spec.get("show_source") or (Show.NEVER if media else Show.ALWAYS))


def reading_s(text: str) -> int:
    """Rounded up to ten seconds. A Chinese or Japanese character takes three times a letter's."""
    characters = sum(3 if letter >= "\u2e80" else 1 for letter in text)
    return SETTLING_S + 10 * -(-characters // (10 * READING_CHARACTERS_PER_S))


def shows_key(task: TaskProgress) -> bool:
    """Whether she may have the whole source and the key points: no try is left to use them in."""
    return task.is_shut and task.shows_model


@dataclass(frozen=True, slots=True)
class Once:
    """Her one play or reading in this try. From its start it runs by the server's clock."""

    task: TaskProgress
    showing: Showing | None
    length_s: float

    @classmethod
    def among(cls, showings: Iterable[Showing], task: TaskProgress, length_s: float) -> "Once":
        since = _try_began(task)
        current = (one for one in showings if since is None or one.created_at > since)
        once = cls(task, max(current, key=lambda one: one.pk, default=None), length_s)
        # A teacher who tries her own task may have it again.
        return cls(task, None, length_s) if task.is_preview and once._is_used else once

    @property
    def elapsed_s(self) -> float:
        started_at = self.showing and self.showing.started_at
        return (timezone.now() - started_at).total_seconds() if started_at else 0.0

    @property
    def chance(self) -> Chance:
        # A take that is being marked may yet be refused, and so not end this try.
        if self.task.stage not in (Stage.OPEN, Stage.PRACTICE) or self.task.has_pending_take:
            return Chance.NOT_NOW
        if self._is_used:
            return Chance.USED
        return Chance.RUNNING if self.showing and self.showing.started_at else Chance.UNUSED

    @property
    def _is_used(self) -> bool:
        return self.elapsed_s > self.length_s

    @property
    def may_be_sent(self) -> bool:
        has_loads = self.showing is None or self.showing.deliveries < MOST_DELIVERIES
        return self.chance == Chance.RUNNING or (self.chance == Chance.UNUSED and has_loads)


def _try_began(task: TaskProgress) -> datetime | None:
    """A take that we refused ends no try, so silence never buys another play."""
    if task.running:
        return task.running.created_at
    ended = [
        take.created_at
        for take in task.takes
        if take.uses_attempt or (take.is_practice and take.state == TakeState.SCORED)
    ]
    return max(filter(None, [*ended, task.reopened_at]), default=None)
