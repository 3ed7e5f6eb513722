"""Deriving the marking queue: which takes are worth their teacher's time, and why."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from speaking.bulk import in_batches, insert
from speaking.models import (
    Assignment,
    Counts,
    Evaluation,
    Kind,
    Membership,
    Review,
    Role,
    Standing,
    Submission,
    TakeState,
    TaskVersion,
)
from speaking.models.history import Event
from speaking.models.marks import AcceptedMark, QueueEntry, Why
from speaking.models.settings import Waits
from speaking.rules import tracks_of
from speaking.services.access import lock_student

DOUBTFUL_FROM = 10.0
"""A chance, in per cent. See `Evaluation.doubt`."""

_ENTRY = ("submission_id", "student_id", "evaluation_id", "why", "doubt", "mark_waits")


@dataclass(slots=True)
class _Take:
    """What the queue depends on. A class's worth of model instances would take seconds."""

    pk: int
    student_id: int
    item_id: int
    state: str
    standing: str
    needs_teacher: bool
    mark_waits: bool
    is_asked: bool
    evaluation_id: int | None = None
    mark: float | None = None
    doubt: float = 0
    flags: Sequence[str] = ()
    reviewed: bool = False
    accepted: bool = False

    def why(self, *, decides: bool) -> Why | None:
        """`decides` is whether the grade depends on its mark."""
        if self.is_asked:
            return Why.ASKED
        if self.reviewed:
            return None
        if self.needs_teacher:
            return Why.UNSETTLED
        if self.state == TakeState.FAILED and self.standing == Standing.COUNTS:
            return Why.FAILED
        if self.accepted or not decides:
            return None
        if self.flags:
            return Why.FLAGGED
        return Why.DOUBTFUL if self.doubt >= DOUBTFUL_FROM else Why.SURE

    def entry(self, why: Why) -> tuple[int, int, int | None, int, float, bool]:
        """The columns in `_ENTRY`."""
        return self.pk, self.student_id, self.evaluation_id, why.value, self.doubt, self.mark_waits


def must_wait(assignment: Assignment, version: TaskVersion) -> bool:
    """Whether a mark for this task waits until a teacher releases it."""
    is_open = assignment.waits == Waits.OPEN and version.kind == Kind.OPEN_ANSWER
    return assignment.is_graded and (is_open or assignment.waits == Waits.ALL)


def sort_takes(assignment: Assignment, student_id: int | None = None) -> None:
    """Bring the queue up to date, and release the marks that have no more reason to wait.

    Call it with the student locked, or with none given the class, before deriving a grade.
    """
    if assignment.practises:
        return
    items = list(assignment.current_items())
    offered = tracks_of(assignment, items).values() if assignment.is_graded else ()
    graded = {item.pk for track in offered for item in track}
    unheld = {item.pk for item in items if not must_wait(assignment, item.version)}

    wanted, freed = set(), []
    for (_, item_id), tries in _tries_of(assignment, student_id).items():
        deciding = _deciding(assignment, tries) if item_id in graded else {}
        # Releasing the try that counts leaves nothing to wait for in those that it outdid.
        outdone = bool(deciding) and not any(take.mark_waits for take in deciding.values())
        for take in tries:
            if take.mark_waits and (item_id in unheld or (outdone and _counts(take))):
                take.mark_waits = False
                freed.append(take.pk)
            if why := take.why(decides=take.pk in deciding):
                wanted.add(take.entry(why))

    for some in in_batches(freed):
        Submission.objects.filter(pk__in=some).update(mark_waits=False)
    Event.objects.bulk_create(
        Event(school_id=assignment.school_id, submission_id=pk, kind=Event.Kind.RELEASED)
        for pk in freed
    )
    place = {"course_id": assignment.course_id, "assignment_id": assignment.pk}
    hers = Submission.objects.filter(attempt__in=assignment.attempts.filter(student=student_id))
    entries = QueueEntry.objects.filter(**{"submission__in": hers} if student_id else place)
    stored = set(entries.order_by().values_list(*_ENTRY))
    for some in in_batches([row[0] for row in stored - wanted]):
        QueueEntry.objects.filter(pk__in=some).delete()
    new = sorted(wanted - stored)
    insert(QueueEntry, [*place, *_ENTRY], ((*place.values(), *row) for row in new))


@transaction.atomic
def note_request(take: Submission, note: str = "") -> None:
    """Call it once `sent_to_teacher_at` is set."""
    _note(take, kind=Event.Kind.ASKED, person_id=take.student_id, note=note)


@transaction.atomic
def note_failure(take: Submission) -> None:
    """Call it once the take has been given up with no evaluation."""
    _note(take, kind=Event.Kind.FAILED)


def _note(take: Submission, **event: object) -> None:
    lock_student(take.student_id)
    take.events.create(school_id=take.school_id, **event)
    sort_takes(Assignment.objects.get(items=take.item_id), take.student_id)


def _counts(take: _Take) -> bool:
    return take.standing == Standing.COUNTS and take.mark is not None


def _deciding(assignment: Assignment, tries: Sequence[_Take]) -> dict[int, _Take]:
    """Those of one student's tries at one task that its mark comes from, or will once released."""
    marked = [take for take in tries if _counts(take)]
    if assignment.counted_try == Counts.LAST:
        marked = marked[-1:]
    elif assignment.counted_try == Counts.BEST and marked:
        # Of equal tries, one that her teacher has already dealt with.
        marked = [max(marked, key=lambda t: (t.mark, t.reviewed or t.accepted, not t.mark_waits))]
    return {take.pk: take for take in marked}


def _tries_of(assignment: Assignment, student_id: int | None) -> dict[tuple[int, int], list[_Take]]:
    """By student and item, oldest first. A teacher's own tries are left out."""
    students = Membership.objects.filter(course=assignment.course_id, role=Role.STUDENT)
    if student_id:
        students = students.filter(person=student_id)
    attempts = assignment.attempts.filter(student__in=students.values("person"))
    submissions = Submission.objects.filter(attempt__in=attempts)
    requests = submissions.exclude(sent_to_teacher_at=None).only("sent_to_teacher_at", "heard_at")
    asked = {take.pk for take in requests if take.is_asked}
    rows = submissions.values_list(
        "pk", "student", "item", "state", "standing", "needs_teacher", "mark_waits"
    )
    takes = {row[0]: _Take(*row, row[0] in asked) for row in rows}
    theirs = submissions.values("pk")

    evaluations = Evaluation.objects.filter(submission__in=theirs)
    # Nearly all have no flags, and decoding those would be a large share of the work.
    flagged = dict(evaluations.exclude(flags=[]).values_list("pk", "flags"))
    for pk, latest, mark, doubt in evaluations.values_list("submission", "pk", "mark", "doubt"):
        # On PostgreSQL a student who has only just begun is not locked with her class.
        if take := takes.get(pk):
            take.evaluation_id, take.mark, take.doubt = latest, mark, doubt
            take.flags = flagged.get(latest, ())
    for pk, mark in Review.objects.filter(submission__in=theirs).values_list("submission", "mark"):
        if take := takes.get(pk):
            take.mark, take.reviewed = mark, True
    accepted = AcceptedMark.objects.filter(
        evaluation__submission__in=theirs, acceptance__undone_at=None
    )
    for pk, flags in accepted.values_list("evaluation__submission", "evaluation__flags"):
        # It stays accepted through a re-mark, unless that raises a flag which she has not seen.
        if (take := takes.get(pk)) and set(take.flags) <= set(flags):
            take.accepted = True

    tries = defaultdict(list)
    for take in takes.values():
        tries[take.student_id, take.item_id].append(take)
    return tries
