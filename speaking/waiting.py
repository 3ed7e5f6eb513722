"""Waiting for the worker in an async view, without a database connection for each waiter."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from speaking.models import Submission
from speaking.models.takes import PENDING

POLL_S = 0.008

Pending = Callable[[], QuerySet[Any]]
"""The rows of one kind that the worker has yet to finish."""

_lock = threading.Lock()
_waiters: dict[Future[None], tuple[Pending, int]] = {}
_watching = False


async def until_settled(submission_id: int, timeout_s: float) -> bool:
    """Wait until the take is no longer queued or being marked. False if time ran out first."""
    return await until_done(_pending_takes, submission_id, timeout_s)


async def until_done(pending: Pending, pk: int, timeout_s: float) -> bool:
    """Wait until the row is not among the pending ones. False if time ran out first."""
    global _watching
    settled: Future[None] = Future()
    # A running future cannot be cancelled, so the watcher may always give it a result.
    settled.set_running_or_notify_cancel()
    with _lock:
        _waiters[settled] = pending, pk
        if not _watching:
            threading.Thread(target=_watch, name="result-watcher", daemon=True).start()
            _watching = True
    try:
        await asyncio.wait_for(asyncio.wrap_future(settled), timeout_s)
    except TimeoutError:
        return False
    finally:
        with _lock:
            del _waiters[settled]
    return True


def _pending_takes() -> QuerySet[Submission]:
    return Submission.objects.filter(state__in=PENDING)


def _watch() -> None:
    """One query for each kind of row serves the whole class. It ends with its last waiter."""
    global _watching
    while True:
        kinds: dict[Pending, dict[Future[None], int]] = defaultdict(dict)
        with _lock:
            for future, (pending, pk) in _waiters.items():
                if not future.done():
                    kinds[pending][future] = pk
            if not kinds:
                _watching = False
                break
        for pending, waiters in kinds.items():
            _look(pending, waiters)
        time.sleep(POLL_S)
    connection.close()


def _look(pending: Pending, waiters: dict[Future[None], int]) -> None:
    try:
        left = set(pending().filter(pk__in=waiters.values()).values_list("pk", flat=True))
    except Exception as error:
        for future in waiters:
            future.set_exception(error)
        connection.close()
        return
    for future, pk in waiters.items():
        if pk not in left:
            future.set_result(None)
