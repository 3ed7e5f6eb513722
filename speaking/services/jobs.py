"""The work that follows a mark. It gives way to scoring, and outlives a crash."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.core.files.storage import default_storage
from django.db.models import F, QuerySet
from django.utils import timezone

from speaking import leases, memory
from speaking.leases import Lease
from speaking.models import Submission
from speaking.models.base import Job, unfinished
from speaking.models.conversations import Exchange
from speaking.models.takes import PENDING
from speaking.services.assessing import wait_for_long_recording

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Job)

# A busy class always has a take waiting, and still wants to hear and see its earlier ones.
GIVE_WAY_TO_SCORING = timedelta(seconds=30)
PAUSE_AT_MOST_S = 3.0
PAUSE_STEP_S = 0.05
LONG_JOB_S = 1.0


def scoring_is_busy() -> bool:
    return Submission.objects.filter(state__in=PENDING).exists() or pending_turns().exists()


def pending_turns() -> QuerySet[Exchange]:
    return Exchange.objects.filter(unfinished())


def let_turns_go_first() -> None:
    """A reply that is a second late spoils a conversation, and a mark that late harms nobody."""
    _pause_while(lambda: pending_turns().exists())


def wanted(rows: QuerySet[Row]) -> QuerySet[Row]:
    """Those that may start now."""
    free = leases.unclaimed(rows.filter(tries_left__gt=0))
    if scoring_is_busy():
        return free.filter(created_at__lt=timezone.now() - GIVE_WAY_TO_SCORING)
    return free


def give_way() -> None:
    """Call it between the steps of a long job, to leave the cores to a take that has arrived."""
    _pause_while(scoring_is_busy)
    wait_for_long_recording()


def _pause_while(busy: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PAUSE_AT_MOST_S
    while busy() and time.monotonic() < deadline:
        time.sleep(PAUSE_STEP_S)


def run_next(rows: QuerySet[Row], work: Callable[[Lease[Row]], None]) -> bool:
    """Do the first of the jobs. False when there is none. `work` ends with `finish`."""
    # The try is counted first, so that a file which kills the worker cannot do so for ever.
    lease = leases.claim(rows, tries_left=F("tries_left") - 1)
    if lease is None:
        return False
    started = time.monotonic()
    try:
        with lease.kept_alive():
            work(lease)
    except Exception:
        # The lease is left to expire, which spaces the tries out.
        logger.exception("Could not finish: %s", lease.row)
    # After a short job it would only make the next take fault the same pages in again.
    if time.monotonic() - started > LONG_JOB_S:
        memory.give_back()
    return True


def finish(lease: Lease[Row], **changes: Any) -> bool:
    """False for a lost lease. Then nothing is written, and a new `audio` file is deleted."""
    finished = lease.release(tries_left=0, **changes)
    if not finished and "audio" in changes:
        default_storage.delete(changes["audio"])
    return finished
