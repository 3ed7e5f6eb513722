"""A class, student by student, from rows that are derived already. It reads no takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from django.db.models import FilteredRelation, Q, QuerySet
from django.utils import timezone

from assessment.results import Reason
from speaking.models import Assignment, AssignmentItem, Membership, Person, Role, Submission
from speaking.models.accommodations import shows_marks
from speaking.models.groups import Group
from speaking.models.presence import GONE_AFTER, Doing, Microphone
from speaking.models.takes import PENDING
from speaking.rules import tracks_of
from speaking.rules.tracks import track_for
from speaking.terms import EASED_TIME, class_terms

STUCK_AFTER = timedelta(minutes=3)
STUCK_AT_SETBACKS = 3
LESSON = timedelta(hours=1)
"""Trouble that is older than this is from another lesson."""


def students_of(course_id: int, group: Group | None = None) -> QuerySet[Membership]:
    """Those who have not left, by name."""
    students = Membership.objects.filter(course=course_id, role=Role.STUDENT, active=True)
    return (students.filter(groups=group) if group else students).order_by("person__name", "pk")


@dataclass(frozen=True, slots=True)
class Place:
    """Where one student stands in an assignment."""

    person_id: int
    name: str
    terms: Assignment
    track: str
    """Empty unless she had a choice."""
    done: int
    tasks: int
    row: Any
    """The named values that were asked for."""

    @property
    def is_late(self) -> bool:
        return self.terms.is_late(self.row.grade__submitted_at)


def grades_of(assignment: Assignment, students: QuerySet[Membership]) -> QuerySet[Membership, Any]:
    """Rows for `places`, with her grade. They can be counted and sliced."""
    fields = ("value", "delivery", "error", "submitted_at")
    return _rows(assignment, students, "grade", "grades", fields)


def places(
    assignment: Assignment, items: Sequence[AssignmentItem], rows: Sequence[Any]
) -> list[Place]:
    terms, tracks = class_terms(assignment), tracks_of(assignment, items)
    found = []
    for row in rows:
        track = track_for(tracks, row.attempt__track or "")
        found.append(
            Place(
                row.person,
                row.person__name or str(Person(pk=row.person)),
                terms[row.person],
                track if len(tracks) > 1 else "",
                row.attempt__done or 0,
                len(tracks[track]),
                row,
            )
        )
    return found


def marks_apart(assignment: Assignment) -> int:
    """How many students have their marks though the class's are held, or the other way round."""
    students = students_of(assignment.course_id).values("person")
    shown = shows_marks("assignment")
    own = assignment.terms.filter(student__in=students).exclude(hold="")
    return own.filter(shown if assignment.is_held else ~shown).count()


class State(StrEnum):
    """In the order of the live board."""

    MICROPHONE = "microphone"
    STUCK = "stuck"
    ABSENT = "absent"
    AWAY = "away"
    WORKING = "working"
    FINISHED = "finished"


class Why(StrEnum):
    """She is stuck."""

    UNSENT = "unsent"
    REFUSED = "refused"
    STRUGGLING = "struggling"
    IDLE = "idle"


@dataclass(frozen=True, slots=True)
class Seat:
    place: Place
    state: State
    detail: str = ""
    """A `Microphone`, a `Why` or a `Doing`, by state. Empty while a take is being marked."""
    minutes: int = 0
    """For which she has been idle."""


def live_board(
    assignment: Assignment, items: Sequence[AssignmentItem], group: Group | None = None
) -> list[Seat]:
    """By name, in four queries."""
    fields = ("item", "doing", "microphone", "since", "seen_at")
    students = students_of(assignment.course_id, group)
    rows = _rows(assignment, students, "seen", "presences", fields)
    pending = Submission.objects.filter(state__in=PENDING).order_by()
    # The index on the state finds the few of these. A filter on the assignment would lose it.
    waiting = set(pending.values_list("student", "item"))
    now = timezone.now()
    return [
        _seat(place, (place.person_id, place.row.seen__item) in waiting, now)
        for place in places(assignment, items, list(rows))
    ]


def _seat(place: Place, is_waiting: bool, now: datetime) -> Seat:
    row = place.row
    in_lesson = row.seen__seen_at is not None and now - row.seen__seen_at < LESSON
    is_here = in_lesson and now - row.seen__seen_at < GONE_AFTER and row.seen__doing != Doing.AWAY
    if in_lesson and row.seen__doing == Doing.UNSENT:
        return Seat(place, State.STUCK, Why.UNSENT)
    if is_here and row.seen__doing == Doing.RECORDING:
        return Seat(place, State.WORKING, Doing.RECORDING)
    if is_waiting:
        return Seat(place, State.WORKING)
    if place.done == place.tasks:
        return Seat(place, State.FINISHED)
    if in_lesson and (fault := _fault_of(place)):
        return Seat(place, State.MICROPHONE, fault)
    if not is_here:
        has_begun = row.attempt__done is not None or row.seen__seen_at is not None
        return Seat(place, State.AWAY if has_begun else State.ABSENT)
    if row.attempt__refusal and row.attempt__setbacks >= STUCK_AT_SETBACKS - 1:
        return Seat(place, State.STUCK, Why.REFUSED)
    if (row.attempt__setbacks or 0) >= STUCK_AT_SETBACKS and not place.terms.is_held:
        return Seat(place, State.STUCK, Why.STRUGGLING)
    idle = now - row.seen__since
    # One who has longer, or who types, must not be picked out on a screen for taking it.
    patience = STUCK_AFTER + timedelta(seconds=place.terms.prepare_s or 0)
    if idle > patience * (EASED_TIME if place.terms.types or place.terms.stammer else 1):
        return Seat(place, State.STUCK, Why.IDLE, idle // timedelta(minutes=1))
    return Seat(place, State.WORKING, row.seen__doing)


def _fault_of(place: Place) -> str:
    if place.terms.types:
        return ""
    found: str = place.row.seen__microphone
    if not found and place.row.attempt__refusal == Reason.SILENCE:
        return Microphone.SILENT
    return "" if found == Microphone.GOOD else found


def _rows(
    assignment: Assignment,
    students: QuerySet[Membership],
    alias: str,
    relation: str,
    fields: Sequence[str],
) -> QuerySet[Membership, Any]:
    def hers(name: str) -> FilteredRelation:
        condition = Q(**{f"person__{name}__assignment": assignment.pk})
        return FilteredRelation(f"person__{name}", condition=condition)

    return students.alias(attempt=hers("attempts"), **{alias: hers(relation)}).values_list(
        "person",
        "person__name",
        *(f"attempt__{name}" for name in ("track", "done", "setbacks", "refusal")),
        *(f"{alias}__{name}" for name in fields),
        named=True,
    )
