"""Marking takes again when their teacher changes the key, or how they are marked."""

from collections.abc import Sequence
from functools import cache

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from assessment import Result, Status, parse_task
from assessment.closed.display import widens
from speaking import leases
from speaking.edits import key_of
from speaking.leases import Lease
from speaking.models import (
    Assignment,
    Evaluation,
    Membership,
    Remark,
    Submission,
    TakeState,
    TaskVersion,
)
from speaking.models.base import TRIES, unfinished
from speaking.models.takes import PENDING
from speaking.models.tasks import Spec
from speaking.services import jobs
from speaking.services.access import lock_class, lock_student
from speaking.services.assessing import assess_take, assessor
from speaking.services.evaluations import append_evaluation
from speaking.services.grading import refresh_grade
from speaking.services.units import version_for
from speaking.wake import FOLLOW_UP, wake


def remark_class(assignment: Assignment) -> None:
    """Call it in the transaction that changed the tasks or their marking."""
    # A take that is being scored now is either seen here, or sees the change when it is stored.
    lock_class(assignment)
    Remark.objects.filter(submission__item__assignment=assignment).exclude(unfinished()).delete()
    evaluations = Evaluation.objects.filter(
        submission__item__assignment=assignment, submission__state=TakeState.SCORED
    )
    latest = dict(evaluations.order_by("pk").values_list("submission", "version"))
    order_remarks(assignment, list(latest.items()))


def remark_student(student: Membership) -> None:
    """Assess all that she has said in the course again, because her own terms have changed.

    Call it with her locked. It includes takes that are being scored under the old terms.
    """
    takes = Submission.objects.filter(
        student=student.person_id,
        attempt__assignment__course=student.course_id,
        state__in=(TakeState.SCORED, *PENDING),
        typed="",
    )
    Remark.objects.bulk_create(
        (
            Remark(school_id=student.school_id, submission_id=take_id, forced_at=timezone.now())
            for take_id in takes.values_list("pk", flat=True)
        ),
        update_conflicts=True,
        unique_fields=["submission"],
        update_fields=["tries_left", "forced_at"],
    )
    wake(FOLLOW_UP)


def order_remarks(assignment: Assignment, marked: Sequence[tuple[int, int]]) -> None:
    """`marked` pairs a take's id with that of the task version of its latest evaluation.

    Call it with their students locked. Those that were marked as is wanted now are left alone.
    """
    assignment.refresh_from_db(fields=["marking", "names"])

    @cache
    def is_stale(version_id: int) -> bool:
        version = TaskVersion.objects.get(pk=version_id)
        return _wanted(assignment, version) != version.spec

    stale = [take_id for take_id, version_id in marked if is_stale(version_id)]
    Remark.objects.bulk_create(
        (Remark(school_id=assignment.school_id, submission_id=take_id) for take_id in stale),
        update_conflicts=True,
        unique_fields=["submission"],
        update_fields=["tries_left"],
    )
    if stale:
        wake(FOLLOW_UP)


def wanted_remarks() -> QuerySet[Remark]:
    """Nobody waits at a screen for one, so none starts while any take is waiting."""
    if jobs.scoring_is_busy():
        return Remark.objects.none()
    # Student by student, so that each grade is a mixture of two rules for the shortest time.
    remarks = Remark.objects.filter(tries_left__gt=0)
    return leases.unclaimed(remarks).order_by("submission__student", "pk")


def remark_next_take() -> bool:
    return jobs.run_next(wanted_remarks(), _remark)


def _wanted(assignment: Assignment, version: TaskVersion) -> Spec:
    """A reading is marked against the text that was read, and an answer against today's key."""
    if version.reads_aloud:
        return assignment.spec_for(version.spec)
    now = assignment.items.select_related("version").get(version__task=version.task_id).version
    return version.spec if key_of(now.spec) == key_of(version.spec) else now.spec


def _remark(lease: Lease[Remark]) -> None:
    take = Submission.objects.get(pk=lease.row.submission_id)
    if take.state != TakeState.SCORED:
        lease.row.delete()
        return
    assignment, version = take.item.assignment, take.evaluations.latest("pk").version
    spec = _wanted(assignment, version)
    outcome: Result | Evaluation | None = None
    if spec != version.spec or lease.row.forced_at:
        outcome = _against_key(take, spec) if version.is_closed else assess_take(take, spec)
    if isinstance(outcome, Evaluation) and spec == version.spec:
        outcome = None
    with transaction.atomic():
        lock_student(take.student_id)
        # A take that has a mark keeps it, even if newer models would refuse the recording.
        refused = isinstance(outcome, Result) and outcome.status != Status.SCORED
        if not jobs.finish(lease) or refused:
            return
        # Her terms may have changed once more meanwhile.
        remark = Remark.objects.filter(pk=lease.row.pk)
        remark.filter(forced_at=lease.row.forced_at).delete()
        remark.update(tries_left=TRIES)
        if outcome:
            version = version_for(version.task_id, spec)
            _append(take, version, outcome)
        # Her teacher may have changed the marking once more meanwhile.
        order_remarks(assignment, [(take.pk, version.pk)])


def _against_key(take: Submission, spec: Spec) -> Result | Evaluation:
    """A new result, or an earlier evaluation that still stands.

    A key that only adds answers to an earlier one never gives less than that one did.
    """
    earlier = list(take.evaluations.exclude(mark=None).select_related("version"))
    heard = {(row.result.get("answer") or {}).get("heard") for row in earlier} - {None}
    standing = [row for row in earlier if widens(row.version.spec, spec)]
    best = max(standing, key=lambda row: row.mark or 0, default=None)
    if best and best.result["correct"]:
        return best
    result = assess_take(take, spec)
    accepted = take.item.accepted_answers.filter(heard__in=heard).first()
    if accepted and not result.correct:
        # Her teacher accepted these very words, so a doubt about the sound must not overrule that.
        by_words = assessor().assess(parse_task(spec), typed=accepted.heard)
        result = by_words if by_words.correct else result
    if best and (result.grade is None or result.grade < (best.mark or 0)):
        return best
    return result


def _append(take: Submission, version: TaskVersion, outcome: Result | Evaluation) -> None:
    if isinstance(outcome, Result):
        append_evaluation(take, version.pk, outcome)
        return
    take.evaluations.create(
        school_id=take.school_id,
        version=version,
        model_versions=outcome.model_versions,
        mark=outcome.mark,
        doubt=outcome.doubt,
        flags=outcome.flags,
        result=outcome.result,
    )
    refresh_grade(take.item.assignment, take.student_id)
