"""Following a change of settings without keeping the teacher of a large class waiting."""

from django.db import transaction
from django.db.models import QuerySet

from speaking.leases import Lease
from speaking.models import Assignment, Submission
from speaking.models.assignments import Regrade
from speaking.models.base import TRIES
from speaking.services import jobs
from speaking.services.access import lock_assignment
from speaking.services.grading import refresh_grades
from speaking.wake import FOLLOW_UP, wake

TAKES_DONE_AT_ONCE = 5000


def regrade(assignment: Assignment) -> None:
    """Grades follow at once. In a large class a worker then sees to the queue and the reports.

    Call it with the assignment locked.
    """
    takes = Submission.objects.filter(attempt__assignment=assignment).order_by()
    is_large = takes[TAKES_DONE_AT_ONCE:].exists()
    refresh_grades(assignment, grades_only=is_large)
    if is_large:
        order = {"school_id": assignment.school_id, "tries_left": TRIES}
        Regrade.objects.update_or_create(assignment=assignment, defaults=order)
        wake(FOLLOW_UP)


def wanted_regrades() -> QuerySet[Regrade]:
    return jobs.wanted(Regrade.objects.order_by("pk"))


def finish_next_regrade() -> bool:
    return jobs.run_next(wanted_regrades(), _finish)


@transaction.atomic
def _finish(lease: Lease[Regrade]) -> None:
    lock_assignment(lease.row.assignment)
    refresh_grades(lease.row.assignment)
    Regrade.objects.filter(pk=lease.row.pk).delete()
