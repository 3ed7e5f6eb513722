"""Taking a take from the queue to its evaluation."""

import logging

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from assessment import Result, Status
from speaking import leases
from speaking.leases import Lease
from speaking.models import Kind, Playback, Submission, TakeState
from speaking.services import jobs, triage
from speaking.services.access import lock_student
from speaking.services.analysis import order_analysis
from speaking.services.assessing import assess_take
from speaking.services.denoising import order_denoised
from speaking.services.evaluations import append_evaluation
from speaking.services.remarking import order_remarks
from speaking.wake import FOLLOW_UP, SCORE_TAKES, wake

logger = logging.getLogger(__name__)

MAX_EXPIRED_LEASES = 3
STATE_AFTER = {
    Status.SCORED: TakeState.SCORED,
    Status.UNUSABLE: TakeState.UNUSABLE,
    Status.INVALID: TakeState.FAILED,
}


def queued_takes() -> QuerySet[Submission]:
    return Submission.objects.filter(state=TakeState.QUEUED).order_by("turn_at", "pk")


def claim_take() -> Lease[Submission] | None:
    takes = queued_takes().select_related(
        "version", "student", "mic_check", "item__assignment__course"
    )
    return leases.claim(takes, state=TakeState.PROCESSING)


def score_next_take() -> bool:
    """Score the take whose turn it is. False when the queue is empty."""
    jobs.let_turns_go_first()
    lease = claim_take()
    if lease is None:
        return False
    try:
        with lease.kept_alive():
            record_result(lease, assess_take(lease.row, lease.row.version.spec))
    except Exception:
        # The lease is left to expire, which spaces the tries out and counts them.
        logger.exception("Could not score take %s", lease.row.pk)
    return True


@transaction.atomic
def record_result(lease: Lease[Submission], result: Result) -> bool:
    """Append the evaluation and update the grade. False, with no change, for a lost lease."""
    take = lease.row
    lock_student(take.student_id)
    if not lease.release(state=STATE_AFTER[result.status]):
        return False
    if result.status == Status.UNUSABLE and take.item.assignment.is_exam:
        # She may have no time left to make it again, and that must not pass unseen.
        Submission.objects.filter(pk=take.pk).update(needs_teacher=True)
    append_evaluation(take, take.version_id, result)
    if result.status == Status.SCORED:
        # Her teacher may have changed the marking since the take was handed in.
        order_remarks(take.item.assignment, [(take.pk, take.version_id)])
        if take.version.reads_aloud and not take.typed:
            order_analysis(take)
        if take.version.kind == Kind.OPEN_ANSWER and take.audio:
            order_denoised(take)
    _order_playback(take)
    return True


def expire_leases() -> None:
    """Queue again each take whose worker has gone. The third time, the take has failed."""
    expired = Submission.objects.filter(state=TakeState.PROCESSING, lease_until__lt=timezone.now())
    for take in expired.all():
        failed = take.expired_leases + 1 >= MAX_EXPIRED_LEASES
        with transaction.atomic():
            taken_back = expired.filter(pk=take.pk, lease_token=take.lease_token).update(
                state=TakeState.FAILED if failed else TakeState.QUEUED,
                expired_leases=F("expired_leases") + 1,
                lease_token=None,
                lease_until=None,
            )
            if taken_back and failed:
                logger.error("Take %s has failed, and waits for its teacher", take.pk)
                triage.note_failure(take)
                _order_playback(take)


def retry_failed_takes(takes: QuerySet[Submission]) -> int:
    """Queue the failed ones again, once their cause is mended. Returns how many."""
    failed = takes.filter(state=TakeState.FAILED)
    listed = {(take.item.assignment, take.student_id) for take in failed.all()}
    count = failed.update(state=TakeState.QUEUED, expired_leases=0, turn_at=timezone.now())
    for assignment, student_id in listed:
        triage.sort_takes(assignment, student_id)
    wake(SCORE_TAKES)
    return count


def _order_playback(take: Submission) -> None:
    if not take.typed:
        Playback.objects.get_or_create(school_id=take.school_id, submission=take)
        wake(FOLLOW_UP)
