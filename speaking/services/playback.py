"""Copies of takes that every browser plays."""

from contextlib import suppress
from typing import TYPE_CHECKING

from django.core.files import File
from django.core.files.base import ContentFile
from django.db.models import QuerySet

from assessment.results import Unusable
from speaking.leases import Lease
from speaking.models import Kind, Playback
from speaking.models.conversations import Conversation
from speaking.rules.role_play import MAX_TURN_S
from speaking.services import clerk_lines, jobs
from speaking.storage import store_recording

if TYPE_CHECKING:
    from assessment.audio import Samples

GAP_S = 0.4
# Her microphone has no gain control, and is far fainter than the clerk.
PEAK = 0.7
MOST_GAIN = 10


def wanted_playbacks() -> QuerySet[Playback]:
    return jobs.wanted(Playback.objects.order_by("pk"))


def make_next_playback() -> bool:
    """Make one missing copy. False when none is wanted now."""
    return jobs.run_next(wanted_playbacks(), _copy)


def _copy(lease: Lease[Playback]) -> None:
    # Imported here so that the web process never loads PyAV or NumPy.
    from speaking.transcoding import to_mp4

    take = lease.row.submission
    is_talk = take.version.kind == Kind.ROLE_PLAY
    try:
        heard = _both_voices(take.conversation) if is_talk else _decoded(take.audio)
        copy = ContentFile(to_mp4(heard))
    except Unusable:
        jobs.finish(lease)
    else:
        jobs.finish(lease, audio=store_recording(take.student, copy, ".m4a"))


def _decoded(file: File) -> "Samples":
    from assessment.audio import decode

    with file.open("rb") as audio:
        return decode(audio)


def _both_voices(conversation: Conversation) -> "Samples":
    import numpy as np

    from assessment.audio import RATE

    gap = np.zeros(round(GAP_S * RATE), np.float32)
    pieces = []
    for exchange in conversation.exchanges.all():
        with suppress(Unusable):
            if exchange.audio:
                hers = _decoded(exchange.audio)[: (MAX_TURN_S + 1) * RATE]
                pieces.append(hers * (PEAK / np.abs(hers).max(initial=PEAK / MOST_GAIN)))
        for sentence in exchange.sentences:
            if line := clerk_lines.audio_of(conversation.school_id, sentence):
                pieces.append(_decoded(ContentFile(line)))
        pieces.append(gap)
    return np.concatenate(pieces)
