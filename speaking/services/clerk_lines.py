"""The clerk's voice, a sentence at a time, so that what is often said is synthesised once."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from speaking import leases
from speaking.leases import Lease
from speaking.models.base import unfinished
from speaking.models.conversations import ClerkLine
from speaking.services import jobs
from speaking.wake import FOLLOW_UP, SAY_LINES, wake

# A line may hold what a student said, such as a name.
KEPT_FOR = timedelta(days=7)


def lines_for(school_id: int, sentences: Sequence[str]) -> list[ClerkLine]:
    """In order. Those that are not made yet go to the front of the queue."""
    lines = _stored(school_id, sentences)
    ahead = [line.pk for line in lines if line.is_unfinished and not line.wanted_at]
    if ahead:
        ClerkLine.objects.filter(pk__in=ahead).update(wanted_at=timezone.now())
        wake(SAY_LINES)
    return lines


def order_ahead(school_id: int, sentences: Sequence[str]) -> None:
    """Have them made when the worker has nothing better to do."""
    lines, now = _stored(school_id, sentences), timezone.now()
    # A scenario's own lines are kept for as long as it is in use.
    if ageing := [line.pk for line in lines if line.created_at < now - KEPT_FOR / 2]:
        ClerkLine.objects.filter(pk__in=ageing).update(created_at=now)
    if any(line.is_unfinished for line in lines):
        wake(FOLLOW_UP)


def pending_lines() -> QuerySet[ClerkLine]:
    return ClerkLine.objects.filter(unfinished())


def awaited_lines() -> QuerySet[ClerkLine]:
    """Someone is listening for these, so they do not give way to scoring."""
    lines = ClerkLine.objects.filter(tries_left__gt=0).exclude(wanted_at=None)
    return leases.unclaimed(lines).order_by("wanted_at", "pk")


def lines_ahead() -> QuerySet[ClerkLine]:
    return jobs.wanted(ClerkLine.objects.filter(wanted_at=None)).order_by("pk")


def say_awaited_line() -> bool:
    return jobs.run_next(awaited_lines(), _say)


def say_line_ahead() -> bool:
    return jobs.run_next(lines_ahead(), _say)


def forget_old_lines() -> None:
    old = ClerkLine.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():
        old.delete()


def audio_of(school_id: int, sentence: str) -> bytes:
    """For the worker, which makes it now if it is not at hand. Empty if there is nothing to say."""
    made = ClerkLine.objects.filter(school=school_id, key=ClerkLine.key_of(sentence)).first()
    return bytes(made.audio) if made and made.audio else _synthesised(sentence)


def _stored(school_id: int, sentences: Sequence[str]) -> list[ClerkLine]:
    texts = {ClerkLine.key_of(sentence): sentence for sentence in sentences}
    rows = ClerkLine.objects.filter(school=school_id, key__in=texts)
    if missing := texts.keys() - set(rows.values_list("key", flat=True)):
        new = (
            ClerkLine(school_id=school_id, key=key, text=text)
            for key, text in texts.items()
            if key in missing
        )
        ClerkLine.objects.bulk_create(new, ignore_conflicts=True)
    lines = {line.text: line for line in rows.defer("audio")}
    return [lines[sentence] for sentence in sentences if sentence in lines]


def _say(lease: Lease[ClerkLine]) -> None:
    lease.release(tries_left=0, audio=_synthesised(lease.row.text))


def _synthesised(sentence: str) -> bytes:
    # Imported here so that the web process never loads PyAV or NumPy.
    from assessment.voice import synthesise
    from speaking.transcoding import to_mp4

    samples = synthesise(sentence).samples
    return to_mp4(samples) if len(samples) else b""
