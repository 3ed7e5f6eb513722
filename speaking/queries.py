"""Reading the school's data. Each query costs the same few statements for any class size."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Count, Prefetch, Q, QuerySet
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from assessment import names
from speaking.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    Evaluation,
    Grade,
    Membership,
    ModelVoice,
    Person,
    Playback,
    Remark,
    Reopening,
    Submission,
    TaskVersion,
    Turn,
)
from speaking.models.base import unfinished
from speaking.rules import TaskProgress, in_her_order, tracks_of
from speaking.rules.tracks import track_for
from speaking.terms import terms_of


@dataclass(frozen=True)
class Progress:
    """Where one person stands in one assignment."""

    person: Person
    assignment: Assignment
    """On her own terms."""
    every_task: Mapping[int, TaskProgress]
    """By item, on either track, in the teacher's order."""
    attempt: Attempt | None
    grade: Grade | None
    """It may be held: see `Assignment.is_held`."""

    @cached_property
    def items(self) -> list[AssignmentItem]:
        return [task.item for task in self.every_task.values()]

    @cached_property
    def _tracks(self) -> Mapping[str, Sequence[AssignmentItem]]:
        return tracks_of(self.assignment, self.items)

    @property
    def track(self) -> str:
        return track_for(self._tracks, self.attempt.track if self.attempt else "")

    @property
    def track_choices(self) -> list[str]:
        """Empty when she has no choice. An exam allows none once she has seen a task."""
        begun = any(task.turns and not task.is_preview for task in self.every_task.values())
        fixed = len(self._tracks) == 1 or (begun and self.assignment.is_exam)
        return [] if fixed else list(self._tracks)

    @cached_property
    def tasks(self) -> list[TaskProgress]:
        """Those of her track, in her order."""
        items = in_her_order(self.assignment, self._tracks[self.track], self.person.pk)
        return [self.every_task[item.pk] for item in items]

    def task(self, item: AssignmentItem) -> TaskProgress | None:
        """None for one that is removed, or not on her track."""
        return next((task for task in self.tasks if task.item.pk == item.pk), None)

    @property
    def takes(self) -> list[Submission]:
        """At the tasks that are set now, oldest first."""
        takes = (take for task in self.every_task.values() for take in task.takes)
        return sorted(takes, key=lambda take: take.pk)

    @property
    def lapsed_at(self) -> datetime | None:
        """When she last started a clock and handed in nothing."""
        lapsed = (turn.created_at for task in self.every_task.values() for turn in task.lapsed)
        return max(lapsed, default=None)

    @property
    def is_late(self) -> bool:
        """Her grade rests on work from after her due date."""
        return self.grade is not None and self.assignment.is_late(self.grade.submitted_at)


@dataclass(frozen=True, slots=True)
class Name:
    """A word that no dictionary knows, or whose pronunciation its teacher has given."""

    written: str
    sounds: str
    """In ARPAbet: the teacher's, or else our guess."""
    spelling: str
    """What the teacher typed. Empty for a guess."""


def takes_with_marks() -> QuerySet[Submission]:
    """Takes whose `mark`, `evaluation` and `review` are loaded. A `result` loads when read."""
    return Submission.objects.prefetch_related(
        Prefetch("evaluations", Evaluation.objects.defer("result")), "reviews"
    )


def load_results(takes: Iterable[Submission]) -> None:
    """Read the `result` of each one's latest evaluation, in one query."""
    evaluations = {take.evaluation.pk: take.evaluation for take in takes if take.evaluation}
    for pk, result in Evaluation.objects.filter(pk__in=evaluations).values_list("pk", "result"):
        evaluations[pk].result = result


def takes_visible_to(membership: Membership) -> QuerySet[Submission]:
    """A person's own takes in the course. Its teacher also sees all that are not practice."""
    visible = Q(student=membership.person_id)
    if membership.is_teacher:
        visible |= Q(item__assignment__practises="")
    takes = takes_with_marks().filter(visible, attempt__assignment__course=membership.course_id)
    return takes.select_related("student", "version", "item__assignment")


def takes_at_removed_tasks(progress: Progress) -> list[Submission]:
    takes = takes_with_marks().filter(attempt=progress.attempt, item__removed=True)
    found = list(takes.select_related("version", "item__version", "item__assignment"))
    for take in found:
        take.her_due_at = progress.assignment.due_at
    return found


def playback_of(take: Submission) -> FieldFile | None:
    """The take as `Playback.CONTENT_TYPE`: None until it is made, or if it does not decode."""
    playback = Playback.objects.filter(submission=take).exclude(audio="").first()
    return playback.audio if playback else None


def words_of(assignment: Assignment) -> dict[str, str]:
    """Each word of its texts as first written, by `names.key_of`."""
    texts = (item.version.text for item in assignment.current_items())
    tokens = (token for text in texts for token in text.split())
    words: dict[str, str] = {}
    for token in dict.fromkeys(tokens):
        if key := names.key_of(token):
            words.setdefault(key, names.name_in(token))
    return words


def synthesised_voices(assignment: Assignment) -> QuerySet[ModelVoice]:
    """Those for its texts, at normal speed."""
    keys = [
        ModelVoice.key_of(item.version.spec)
        for item in assignment.current_items()
        if item.version.reads_aloud
    ]
    voices = ModelVoice.objects.filter(school=assignment.school_id, assignment=None, slow=False)
    return voices.filter(key__in=keys).defer("pitch", "words")


def names_of(assignment: Assignment) -> list[Name]:
    """In the order of the texts. A text's unknown words are found when its voice is made."""
    tasks = [
        item.version.task_id for item in assignment.current_items() if item.version.reads_aloud
    ]
    # The voices of earlier versions count too, so that no word vanishes while a new one is made.
    keys = {
        ModelVoice.key_of(version.spec) for version in TaskVersion.objects.filter(task__in=tasks)
    }
    voices = ModelVoice.objects.filter(school=assignment.school_id, key__in=keys)
    guessed: dict[str, str] = {}
    for found in voices.values_list("guessed", flat=True):
        guessed |= found
    listed = []
    for key, written in words_of(assignment).items():
        if (given := assignment.names.get(key)) and given["sounds"]:
            listed.append(Name(written, given["sounds"], given["spelling"]))
        elif key in guessed:
            listed.append(Name(written, guessed[key], ""))
    return listed


def remarks_of(assignment: Assignment) -> dict[str, int]:
    """How many of its takes are `waiting` to be marked again, and for how many that `failed`."""
    return Remark.objects.filter(submission__item__assignment=assignment).aggregate(
        waiting=Count("pk", filter=unfinished()), failed=Count("pk", filter=~unfinished())
    )


def task_progress(membership: Membership, item: AssignmentItem) -> TaskProgress:
    """For any task, even one that has been removed."""
    hers = copy(item)
    hers.assignment = terms_of(item.assignment, membership.person_id)
    return _Work(membership, hers.assignment, Q(item=item)).task(hers)


def has_clock_running(membership: Membership) -> bool:
    """She has started a timer in this course, and has yet to answer."""
    turns = Turn.objects.filter(student=membership.person_id, ends_at__gt=timezone.now())
    return turns.filter(item__assignment__course=membership.course_id, submissions=None).exists()


def may_see(membership: Membership, item: AssignmentItem) -> bool:
    """Whether this person may see the task, its prompt and its media now."""
    if membership.course_id != item.assignment.course_id:
        return False
    return membership.is_teacher or task_progress(membership, item).shows_task


def may_hear_model(membership: Membership, item: AssignmentItem) -> bool:
    return membership.is_teacher or task_progress(membership, item).shows_model


def progress(membership: Membership, assignment: Assignment) -> Progress:
    hers = terms_of(assignment, membership.person_id)
    work = _Work(membership, hers, Q(item__assignment=assignment))
    attempt = assignment.attempts.filter(student=membership.person_id).first()
    grades = assignment.grades.filter(student=membership.person_id)
    return Progress(
        membership.person,
        hers,
        {item.pk: work.task(item) for item in hers.current_items()},
        attempt,
        grades.first() if assignment.is_graded else None,
    )


class _Work:
    """One person's takes, turns and reopenings, read once and sorted by task."""

    def __init__(self, member: Membership, terms: Assignment, which: Q) -> None:
        self.member, self.terms = member, terms
        which &= Q(student=member.person_id)
        self.takes: dict[int, list[Submission]] = defaultdict(list)
        for take in takes_with_marks().filter(which):
            self.takes[take.item_id].append(take)
        self.turns: dict[int, list[Turn]] = defaultdict(list)
        for turn in Turn.objects.filter(which):
            self.turns[turn.item_id].append(turn)
        self.reopened_at = dict(Reopening.objects.filter(which).values_list("item", "created_at"))

    def task(self, item: AssignmentItem) -> TaskProgress:
        takes, turns = self.takes.get(item.pk, ()), self.turns.get(item.pk, ())
        for take in takes:
            take.item, take.her_due_at = item, self.terms.due_at
            if take.version_id == item.version_id:
                take.version = item.version
        reopened_at = self.reopened_at.get(item.pk)
        return TaskProgress(item, takes, turns, reopened_at, self.member.is_teacher)
