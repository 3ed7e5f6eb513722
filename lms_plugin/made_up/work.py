"""A term's takes, written in bulk. Grades and tallies then come from the usual services."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from random import Random
from typing import Any
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from lms_plugin.made_up.results import REFUSED, invent_result, invent_task
from speaking.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    Course,
    Delivery,
    Evaluation,
    Membership,
    Submission,
    TakeState,
)
from speaking.models.tallies import TakeTally
from speaking.services.grading import refresh_grades
from speaking.services.tallies import counts_of
from speaking.services.units import create_tasks

WEEK = timedelta(days=7)
ABILITIES = 12
VARIANTS = 2
"""Results are drawn from so many for each task and ability, since making one is slow."""
REFUSED_SHARE = 0.01


@dataclass(frozen=True, slots=True)
class Term:
    """Each student makes `takes` takes in each assignment, going round its tasks."""

    assignments: int
    tasks: int
    takes: int
    weeks: int = 14
    absent_share: float = 0


def invent_work(course: Course, students: Sequence[Membership], term: Term) -> None:
    """The term ends now, and most students get better through it. It is the same every time."""
    random = Random(1)
    growth = {
        student.person_id: (random.betavariate(3, 3.5), random.uniform(0.05, 0.5))
        for student in students
    }
    for number in range(term.assignments):
        assignment = _assign(course, term, number)
        there = {
            person: curve
            for person, curve in growth.items()
            if random.random() >= term.absent_share
        }
        _store(list(_takes(assignment, term, number, there, random)))
        Submission.objects.filter(item__assignment=assignment).update(created_at=F("turn_at"))
        refresh_grades(assignment)
        # No gradebook is waiting for them.
        assignment.grades.update(
            delivery=Delivery.SENT,
            sent_revision=F("revision"),
            sent_value=F("value"),
            sent_at=F("submitted_at"),
        )


def _moment(term: Term, share: float) -> datetime:
    return timezone.now() - (1 - share) * term.weeks * WEEK


def _assign(course: Course, term: Term, number: int) -> Assignment:
    assignment = Assignment.objects.create(
        school=course.school,
        course=course,
        title=f"Sample unit {number + 1}",
        due_at=_moment(term, (number + 1) / term.assignments),
    )
    specs = [invent_task(number * term.tasks + task) for task in range(term.tasks)]
    AssignmentItem.objects.bulk_create(
        AssignmentItem(school=course.school, assignment=assignment, version=version, position=at)
        for at, version in enumerate(create_tasks(course.school_id, specs))
    )
    return assignment


def _takes(
    assignment: Assignment,
    term: Term,
    number: int,
    growth: dict[int, tuple[float, float]],
    random: Random,
) -> Iterator[tuple[Submission, dict[str, Any], dict[str, Any]]]:
    """Each with its result and its counts, in the order in which they were made."""
    school, items = assignment.school_id, list(assignment.current_items())
    attempts = Attempt.objects.bulk_create(
        Attempt(school_id=school, assignment=assignment, student_id=person) for person in growth
    )

    @cache
    def outcome(task: int, level: int, variant: int | None) -> tuple[dict, dict]:
        spec, ability = items[task].version.spec, level / ABILITIES
        result = REFUSED if variant is None else invent_result(spec, ability, random)
        stored = result.to_dict()
        return stored, counts_of(stored) | {"mark": result.grade}

    for step in range(term.takes):
        item = items[step % len(items)]
        for place, attempt in enumerate(attempts):
            share = (number + (step + place / len(attempts)) / term.takes) / term.assignments
            start, gain = growth[attempt.student_id]
            ability = min(1, max(0, random.gauss(start + gain * share, 0.06)))
            variant = None if random.random() < REFUSED_SHARE else random.randrange(VARIANTS)
            result, counts = outcome(item.position, round(ability * ABILITIES), variant)
            take = Submission(
                school_id=school,
                take_id=UUID(int=random.getrandbits(128)),
                student_id=attempt.student_id,
                attempt_id=attempt.pk,
                item_id=item.pk,
                version_id=item.version_id,
                size_bytes=0,
                state=TakeState.UNUSABLE if variant is None else TakeState.SCORED,
                turn_at=_moment(term, share),
            )
            yield take, result, counts


def _store(takes: Sequence[tuple[Submission, dict[str, Any], dict[str, Any]]]) -> None:
    Submission.objects.bulk_create((take for take, _, _ in takes), batch_size=1000)
    evaluations = (
        Evaluation(
            school_id=take.school_id,
            submission_id=take.pk,
            version_id=take.version_id,
            model_versions={"scorer": "made-up"},
            mark=counts["mark"],
            reason=result["reason"] or "",
            doubt=result["doubt"] or 0,
            result=result,
        )
        for take, result, counts in takes
    )
    Evaluation.objects.bulk_create(evaluations, batch_size=1000)
    tallies = (
        TakeTally(
            school_id=take.school_id, submission_id=take.pk, day=take.turn_at.date(), **counts
        )
        for take, _, counts in takes
    )
    TakeTally.objects.bulk_create(tallies, batch_size=1000)
