"""Getting each grade's latest revision into the gradebook."""

import logging
import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from speaking import leases
from speaking.gradebook import (
    ChangedInLms,
    DueGrade,
    Gradebook,
    GradebookError,
    GradeRefused,
    NoColumn,
)
from speaking.leases import Lease
from speaking.models import Assignment, Delivery, Grade, Membership, Purpose
from speaking.models.accommodations import date_for, shows_marks
from speaking.services.access import require_teacher
from speaking.terms import terms_of
from speaking.wake import SEND_GRADES, wake

logger = logging.getLogger(__name__)

SENDERS = 4
FIRST_RETRY = timedelta(seconds=5)
SLOW_RETRY = timedelta(hours=1)
SLOW_RETRIES = 200
"""About a week of them. After that a grade is tried once a day, for as long as it takes."""
REFUSED_RETRY = timedelta(hours=6)
REFUSED_RETRIES = 56


def resend_grades(grades: QuerySet[Grade]) -> int:
    """Make the grades due now, as a new revision, whatever became of the last. Returns how many."""
    count = grades.update(
        revision=F("revision") + 1, delivery=Delivery.DUE, next_try_at=timezone.now(), failures=0
    )
    if count:
        wake(SEND_GRADES)
    return count


def send_again(*, teacher: Membership, assignment: Assignment, student_id: int | None) -> int:
    """One student's grade, or the class's. One that a teacher changed in the LMS still stays."""
    require_teacher(teacher, assignment)
    grades = assignment.grades.all()
    return resend_grades(grades if student_id is None else grades.filter(student=student_id))


@transaction.atomic
def replace_lms_grade(*, teacher: Membership, assignment: Assignment, student_id: int) -> int:
    """Send her grade in place of the one that was left standing in the LMS."""
    require_teacher(teacher, assignment)
    grade = assignment.grades.filter(student=student_id, delivery=Delivery.LEFT)
    grade.update(replaces=True)
    return resend_grades(grade)


def release_grades() -> None:
    """Make those due that were held back, and need no longer be."""
    held = Grade.objects.filter(shows_marks("assignment"), delivery=Delivery.HELD)
    free = held.exclude(assignment__purpose=Purpose.PRACTICE)
    # Looking first spares the sweep a write every few seconds.
    if free.exists():
        resend_grades(free)


@contextmanager
def following_lateness(assignment: Assignment) -> Iterator[None]:
    """Around a change of due dates. The gradebook says which finished work came late."""
    told = assignment.grades.filter(complete=True, delivery__in=[Delivery.SENT, Delivery.DUE])
    late = told.filter(submitted_at__gt=date_for("due_at", "assignment"))
    before = set(late.values_list("pk", flat=True))
    yield
    if changed := before ^ set(late.values_list("pk", flat=True)):
        resend_grades(told.filter(pk__in=changed))


def due_grades() -> QuerySet[Grade]:
    refused = Q(delivery=Delivery.REFUSED, failures__lte=REFUSED_RETRIES)
    due = Grade.objects.filter(Q(delivery=Delivery.DUE) | refused, next_try_at__lte=timezone.now())
    # Fresh grades first, so that one school's outage does not delay another's gradebook.
    return leases.unclaimed(due).order_by("failures", "next_try_at")


def send_next_grade() -> bool:
    """Try to send one due grade. False when none is due."""
    lease = leases.claim(due_grades())
    if lease is None:
        return False
    # Every grade leaves by this way, whatever made it due.
    assignment = terms_of(lease.row.assignment, lease.row.student_id)
    if assignment.is_held or not assignment.is_graded:
        lease.release(delivery=Delivery.HELD)
        return True
    with lease.kept_alive():
        record_outcome(lease, deliver(lease.row))
    return True


def deliver(grade: Grade) -> GradebookError | None:
    """Hand the grade to the gradebook, and return what went wrong, if anything did."""
    offered = _offer(grade)
    due_at = terms_of(grade.assignment, grade.student_id).due_at
    due = DueGrade(
        assignment_id=grade.assignment_id,
        student_id=grade.student_id,
        value=grade.value,
        complete=grade.complete,
        submitted_at=grade.submitted_at,
        late=due_at is not None and grade.submitted_at > due_at,
        revision=grade.revision,
        sent_value=grade.sent_value,
        ours=(*offered, *([] if grade.sent_value is None else [grade.sent_value])),
        lms_value=grade.lms_value,
        replaces=grade.replaces,
    )
    try:
        gradebook: Gradebook = import_string(settings.ORACY_GRADEBOOK)()
        gradebook.send(due)
    except GradebookError as error:
        logger.info("Grade %s was not sent: %s", grade.pk, error)
        return error
    except Exception:
        logger.exception("Grade %s was not sent", grade.pk)
        return GradebookError("An unexpected error. The worker's log has the details.")
    return None


@transaction.atomic
def _offer(grade: Grade) -> list[float]:
    """Write the value down first: it may arrive though we crash, or never hear back."""
    row = Grade.objects.select_for_update().filter(pk=grade.pk)
    offered = list(dict.fromkeys([*row.values_list("offered", flat=True).get(), grade.value]))
    row.update(offered=offered)
    return offered


@transaction.atomic
def record_outcome(lease: Lease[Grade], error: GradebookError | None) -> None:
    grade, now = lease.row, timezone.now()
    row = Grade.objects.filter(pk=grade.pk)
    if not lease.release(error=str(error or "")):
        # Another sender took over, and our older value may have landed after its newer one.
        _offer(grade)
        resend_grades(row)
        return
    # If a newer revision became due meanwhile, it stays due.
    unchanged = row.filter(revision=grade.revision)
    if error is None:
        row.update(
            sent_revision=grade.revision,
            sent_value=grade.value,
            sent_at=now,
            offered=[],
            lms_value=None,
            replaces=False,
        )
        unchanged.update(delivery=Delivery.SENT, failures=0)
    elif isinstance(error, ChangedInLms):
        row.update(lms_value=error.value, replaces=False)
        unchanged.update(delivery=Delivery.LEFT, failures=0)
    elif isinstance(error, NoColumn):
        unchanged.update(delivery=Delivery.NO_COLUMN)
    elif isinstance(error, GradeRefused):
        failures = grade.failures + 1 if grade.delivery == Delivery.REFUSED else 1
        again = now + REFUSED_RETRY
        unchanged.update(delivery=Delivery.REFUSED, failures=failures, next_try_at=again)
    else:
        again = now + _back_off(grade.failures)
        unchanged.update(delivery=Delivery.DUE, failures=grade.failures + 1, next_try_at=again)


def _back_off(failures: int) -> timedelta:
    """Doubling, with jitter so that a class's grades do not all return together."""
    slowest = SLOW_RETRY if failures < SLOW_RETRIES else timedelta(days=1)
    return min(FIRST_RETRY * 2 ** min(failures, 20), slowest) * random.uniform(0.75, 1)
