"""Deriving a grade from marks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby, takewhile
from operator import itemgetter

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from speaking import queries
from speaking.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    Evaluation,
    Grade,
    Membership,
    Purpose,
    Review,
    Role,
    Standing,
    Submission,
    TakeState,
    Turn,
)
from speaking.models.accommodations import date_for
from speaking.models.settings import GRACE
from speaking.rules import grade_of, tracks_of
from speaking.rules.tracks import track_for
from speaking.rules.tries import Marked, counted
from speaking.services.access import lock_class, lock_student
from speaking.services.outbox import resend_grades
from speaking.services.tallies import retally
from speaking.services.triage import sort_takes
from speaking.wake import SEND_GRADES, wake

LAPSES_SOUGHT_FOR = timedelta(days=14)
POOR_MARK = 50


@dataclass(slots=True)
class _Work:
    """What one student's grade is derived from."""

    attempt: Attempt
    marks: dict[int, Marked] = field(default_factory=dict)
    waiting: set[int] = field(default_factory=set)
    """Items with a mark that waits for its teacher."""
    lapsed_at: datetime | None = None


@transaction.atomic
def refresh_grade(assignment: Assignment, student_id: int) -> None:
    """Apply the grade rule. Call it in the transaction that changed one of her marks.

    A changed grade becomes due. Practice gives none, nor does a teacher's try at her own tasks.
    """
    lock_student(student_id)
    # The caller's copy may be from before its teacher last changed the settings.
    assignment = Assignment.objects.get(pk=assignment.pk)
    sort_takes(assignment, student_id)
    member = _students(assignment).select_related("person").filter(person=student_id).first()
    if member is None or assignment.practises:
        return
    progress = queries.progress(member, assignment)
    if progress.attempt:
        tasks = progress.every_task.items()
        marks = {pk: task.marked for pk, task in tasks if task.marked}
        waiting = {pk for pk, task in tasks if task.mark_waits}
        work = _Work(progress.attempt, marks, waiting, progress.lapsed_at)
        _store(assignment, progress.items, {student_id: work})
        _retally(assignment, {student_id: work})
        _note_setbacks(progress.attempt, progress.takes, progress.assignment.is_held)


@transaction.atomic
def refresh_grades(assignment: Assignment, *, grades_only: bool = False) -> None:
    """The same for the whole class, after a change of tasks or settings.

    `grades_only` leaves out the queue and the reports, which take ten times as long.
    """
    lock_class(assignment)
    assignment = Assignment.objects.get(pk=assignment.pk)
    if not grades_only:
        sort_takes(assignment)
    items = list(assignment.current_items())
    attempts = assignment.attempts.filter(student__in=_students(assignment).values("person"))
    works = {attempt.student_id: _Work(attempt) for attempt in attempts}
    rule = assignment.counted_try
    for (student_id, item_id), tries in groupby(_marks_of(items), itemgetter(0, 1)):
        if work := works.get(student_id):
            marks = []
            for _, _, pk, mark, waits in tries:
                if waits:
                    work.waiting.add(item_id)
                elif mark is not None:
                    marks.append((mark, pk))
            if marks:
                work.marks[item_id] = counted(rule, marks)
    _store(assignment, items, works)
    if not grades_only:
        _retally(assignment, works)
    _grade_lapsed(Turn.objects.filter(item__in=items))


def grade_lapsed_turns() -> None:
    """A student who started the clock and handed in nothing has begun, and has a grade of 0."""
    _grade_lapsed(Turn.objects.filter(created_at__gt=timezone.now() - LAPSES_SOUGHT_FOR))


def _grade_lapsed(turns: QuerySet[Turn]) -> None:
    over = timezone.now() - GRACE
    grade = Grade.objects.filter(
        student=OuterRef("student"), assignment=OuterRef("item__assignment")
    )
    student = Membership.objects.filter(
        person=OuterRef("student"), course=OuterRef("item__assignment__course"), role=Role.STUDENT
    )
    lapsed = (
        turns.alias(closes_at=date_for("closes_at", "item__assignment"))
        .filter(~Exists(grade), Exists(student), item__removed=False, submissions=None)
        .filter(Q(ends_at__lt=over) | Q(closes_at__lt=over))
        .exclude(item__assignment__purpose=Purpose.PRACTICE)
    )
    found = lapsed.select_related("item__assignment")
    for assignment, student_id in {(turn.item.assignment, turn.student_id) for turn in found}:
        refresh_grade(assignment, student_id)


def _students(assignment: Assignment) -> QuerySet[Membership]:
    return Membership.objects.filter(course=assignment.course_id, role=Role.STUDENT)


def _marks_of(items: Sequence[AssignmentItem]) -> list[tuple[int, int, int, float | None, bool]]:
    """Student, item, id, `provisional_mark` and `mark_waits` of each take that counts, in order."""
    review, evaluation = (
        Subquery(rows.filter(submission=OuterRef("pk")).order_by("-pk").values("mark")[:1])
        for rows in (Review.objects.all(), Evaluation.objects.all())
    )
    takes = Submission.objects.filter(item__in=items, standing=Standing.COUNTS)
    marked = takes.annotate(latest=Coalesce(review, evaluation)).order_by(
        "student", "item_id", "pk"
    )
    return list(marked.values_list("student", "item", "pk", "latest", "mark_waits"))


def _retally(assignment: Assignment, works: Mapping[int, _Work]) -> None:
    marks = {
        student_id: {pk: mark for pk, (mark, _) in work.marks.items()}
        for student_id, work in works.items()
    }
    retally(assignment, marks)


def _store(
    assignment: Assignment, items: Sequence[AssignmentItem], works: Mapping[int, _Work]
) -> None:
    if not items:
        return
    tracks = tracks_of(assignment, items)
    ids = {name: {item.pk for item in track} for name, track in tracks.items()}
    now_done: dict[int, list[int]] = defaultdict(list)
    for work in works.values():
        done = len(ids[track_for(tracks, work.attempt.track)] & {*work.marks, *work.waiting})
        if done != work.attempt.done:
            now_done[done].append(work.attempt.pk)
    for done, attempts in now_done.items():
        Attempt.objects.filter(pk__in=attempts).update(done=done)
    if assignment.is_graded:
        _store_grades(assignment, list(ids.values()), works)


def _store_grades(
    assignment: Assignment, tracks: Sequence[set[int]], works: Mapping[int, _Work]
) -> None:
    stored = {grade.student_id: grade for grade in assignment.grades.filter(student__in=works)}
    begun = {
        student_id: grade_of(tracks, work.marks)
        for student_id, work in works.items()
        if student_id in stored or work.marks or work.lapsed_at
    }
    takes = Submission.objects.filter(pk__in=[derived.take_id for derived in begun.values()])
    handed_in = dict(takes.values_list("pk", Coalesce("made_at", "created_at")))
    changed = {}
    for student_id, derived in begun.items():
        old, work = stored.get(student_id), works[student_id]
        otherwise = old.submitted_at if old else work.lapsed_at or work.attempt.created_at
        new = derived.value, derived.complete, handed_in.get(derived.take_id, otherwise)
        # The date alone can change: a take from before the due date is raised to equal a late one.
        if old is None or (old.value, old.complete, old.submitted_at) != new:
            changed[student_id] = new
    if not changed:
        return
    now = timezone.now()
    Grade.objects.bulk_create(
        (
            Grade(
                school_id=assignment.school_id,
                assignment=assignment,
                student_id=student_id,
                value=value,
                complete=complete,
                submitted_at=submitted_at,
                next_try_at=now,
            )
            for student_id, (value, complete, submitted_at) in changed.items()
        ),
        update_conflicts=True,
        unique_fields=["assignment", "student"],
        update_fields=["value", "complete", "submitted_at"],
    )
    if not resend_grades(assignment.grades.filter(student__in=changed.keys() & stored.keys())):
        wake(SEND_GRADES)


def _note_setbacks(attempt: Attempt, takes: Sequence[Submission], is_held: bool) -> None:
    """For the live board, which a class may see: it must not tell of marks that are held."""
    settled = [take for take in reversed(takes) if not take.is_pending]

    def is_setback(take: Submission) -> bool:
        if take.mark is None:
            return take.state == TakeState.UNUSABLE
        return take.mark < POOR_MARK and take.item_id == settled[0].item_id and not is_held

    run = list(takewhile(is_setback, settled))
    refusal = run[0].evaluation.reason if run and run[0].evaluation else ""
    if (len(run), refusal) != (attempt.setbacks, attempt.refusal):
        Attempt.objects.filter(pk=attempt.pk).update(setbacks=len(run), refusal=refusal)
