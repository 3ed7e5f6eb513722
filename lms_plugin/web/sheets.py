"""One task as its student sees it. What she may not see yet is left out here, not in the page."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assessment import Match, parse_task
from assessment.closed.display import Shown, model_answer, shown
from assessment.limits import MAX_OPEN_SECONDS
from lms_plugin.web.feedback import Feedback
from speaking.marking import comments_on
from speaking.models import Kind, Mode, Submission, TaskVersion
from speaking.models.history import Comment
from speaking.models.settings import GRACE
from speaking.queries import Progress
from speaking.rules import Stage, TaskProgress, grade_rule
from speaking.rules.tracks import secret_number

LONG_TEXT_CHARACTERS = 240
INSTRUCTIONS = {
    Kind.READ_ALOUD: _("Read this aloud"),
    Kind.SHORT_ANSWER: _("Say your answer"),
    Kind.FILL_BLANK: _("Say it with the missing words"),
    Kind.WORD_ORDER: _("Say the words in the right order"),
    Kind.OPEN_ANSWER: _("Speak freely"),
    Kind.ROLE_PLAY: _("Have a conversation"),
}
_REPEAT = _("Listen, then say it")


@dataclass(frozen=True, slots=True)
class KindPart:
    """A template that shows a kind's task on the sheet, in place of `student/question.html`."""

    template: str
    own_controls: bool = False
    """It records by itself, so the page offers no way to answer."""
    max_s: int | None = None
    """The longest recording, if that is less than the page's."""


KIND_PARTS: dict[str, KindPart] = {
    Kind.OPEN_ANSWER: KindPart("web/open_answers/sheet.html", max_s=MAX_OPEN_SECONDS),
    Kind.ROLE_PLAY: KindPart("web/role_play/sheet.html", own_controls=True),
}


def question_of(version: TaskVersion, seed: int) -> Shown:
    """What `web/student/question.html` shows. A text to read has only its prompt there."""
    return Shown(version.prompt) if version.reads_aloud else shown(parse_task(version.spec), seed)


@dataclass(frozen=True)
class Sheet:
    task: TaskProgress
    person_id: int
    number: int
    next_item_id: int | None
    said: Mapping[int, list[Comment]]
    """Her teacher's comments by take, without those that are held."""

    @property
    def version(self) -> TaskVersion | None:
        return self.task.item.version if self.task.shows_task else None

    @property
    def instruction(self) -> str:
        return str(_REPEAT if self.is_repeat else INSTRUCTIONS[self.task.item.version.kind])

    @property
    def part(self) -> KindPart | None:
        return KIND_PARTS.get(self.task.item.version.kind)

    @cached_property
    def question(self) -> Shown | None:
        seed = secret_number(self.person_id, self.task.item)
        return question_of(self.version, seed) if self.version and not self.part else None

    @cached_property
    def model_answer(self) -> str:
        version = self.task.item.version
        if not version.is_closed or not self.task.shows_model:
            return ""
        return model_answer(parse_task(version.spec))

    @property
    def shows_corrections(self) -> bool:
        """The grammar check mends her own words. Any other correction comes from the key."""
        return self.task.item.version.spec.get("match") == Match.MEANING or self.task.shows_model

    @property
    def caption(self) -> str:
        """Enough to know the task by, with no key in it and no text that she must catch by ear."""
        version = self.version
        if version and version.reads_aloud and not self.hides_text:
            return version.text
        if self.question and self.question.parts:
            return "___".join(self.question.parts)
        return (version and version.prompt) or self.instruction

    @property
    def is_long(self) -> bool:
        return len(self.task.item.version.text) > LONG_TEXT_CHARACTERS

    @property
    def is_open(self) -> bool:
        return self.task.stage in (Stage.OPEN, Stage.PRACTICE)

    @property
    def is_repeat(self) -> bool:
        return self.task.item.version.reads_aloud and self.task.assignment.mode != Mode.READ

    @property
    def hides_text(self) -> bool:
        return self.task.assignment.mode == Mode.REPEAT_BY_EAR

    @property
    def model_comes_first(self) -> bool:
        listens = self.is_repeat and not self.task.assignment.types
        return listens and self.is_open and not self.task.takes

    @property
    def is_done(self) -> bool:
        task = self.task
        handed_in = any(take.uses_attempt or take.waits_for_teacher for take in task.takes)
        return handed_in and not task.is_reopened and not task.running

    @property
    def mark(self) -> float | None:
        return self.task.mark if self.task.shows_marks else None

    @property
    def deadline(self) -> datetime | None:
        """Of the turn that is running."""
        return self.task.deadline_of(self.task.running) if self.task.running else None

    @property
    def changes_at(self) -> datetime | None:
        """When the clock alone will next change this sheet."""
        task, now = self.task, timezone.now()
        unanswered = (turn for turn in task.turns[-1:] if not task.is_answered(turn))
        ends = [
            task.assignment.closes_at,
            task.assignment.last_closes_at,
            *map(task.deadline_of, unanswered),
        ]
        moments = [moment for end in ends if end for moment in (end, end + GRACE)]
        moments += filter(None, [task.assignment.opens_at])
        return min((moment for moment in moments if moment > now), default=None)

    @property
    def pending_take_id(self) -> int | None:
        return max((take.pk for take in self.task.takes if take.is_pending), default=None)

    @cached_property
    def take(self) -> Submission | None:
        """Her latest take, once it has been marked or refused, unless a new turn has begun."""
        task = self.task
        if not task.takes or task.takes[-1].is_pending or not task.shows_task:
            return None
        take = task.takes[-1]
        return None if task.turns and take.created_at < task.turns[-1].created_at else take

    @cached_property
    def feedback(self) -> Feedback | None:
        """None while the take's mark is held. That we could not hear her is never held."""
        if self.take is None or (
            self.take.provisional_mark is not None and not self.task.shows_marks
        ):
            return None
        return Feedback(self.take)

    @property
    def may_ask_teacher(self) -> bool:
        return self.take is not None and self.task.may_send_to_teacher(self.take)

    @property
    def may_ask_about(self) -> bool:
        return self.take is not None and self.task.may_ask_about(self.take)


def sheets_of(progress: Progress, *, both_tracks: bool = False) -> list[Sheet]:
    """With `both_tracks`, her own are followed by any others that she has tried."""
    tasks = progress.tasks
    if both_tracks:
        hers = {task.item.pk for task in tasks}
        tasks = tasks + [t for pk, t in progress.every_task.items() if t.takes and pk not in hers]
    following = [*(task.item.pk for task in tasks[1:]), None]
    said = comments_on([take for task in tasks if task.shows_marks for take in task.takes])
    return [
        Sheet(task, progress.person.pk, index + 1, following[index], said)
        for index, task in enumerate(tasks)
    ]


def standing_of(progress: Progress) -> dict[str, Any]:
    """What `web/student/standing.html` shows."""
    terms = progress.assignment
    return {
        "assignment": terms,
        "grade": None if terms.is_held else progress.grade,
        "is_late": progress.is_late,
        "marks_wait": any(task.mark_waits for task in progress.tasks),
        "rule": grade_rule(terms, progress.items),
    }
