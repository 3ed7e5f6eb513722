"""A story to retell, and what the library might make of a retelling."""

import io
import wave

from django.core.files import File

from assessment.open_answer import FEATURES
from assessment.results import (
    Coverage,
    GrammarError,
    KeyPoint,
    Result,
    Status,
    Verdict,
    Word,
)
from speaking.services import media

SOURCE = "A walrus stole the ferry. The captain swam to the lighthouse."
POINTS = ["A walrus took the ferry.", "The captain swam.", "He reached the lighthouse."]
SECRETS = "walrus|ferry|captain|lighthouse"
RETELL = {"kind": "open_answer", "prompt": "Retell it.", "source": SOURCE, "key_points": POINTS}
SAID = "an animal take the boat and the man stayed <b>"
CLIP_S = 30


def retold(**changes):
    words = [
        Word(
            text,
            Verdict.MISPRONOUNCED if text == "boat" else Verdict.GOOD,
            start_s=at,
            end_s=at + 0.5,
        )
        for at, text in enumerate(SAID.split())
    ]
    given = {
        "transcript": SAID,
        "grade": 61.0,
        "words": tuple(words),
        "errors": (GrammarError(2, 3, "took", "tense"),),
        "level": 4.2,
        "cefr": "A2",
        "features": {name: 73.0 for names in FEATURES.values() for name in names},
        "key_points": (
            KeyPoint(POINTS[0], Coverage.COVERED, 0.9, 0, 5),
            KeyPoint(POINTS[1], Coverage.CONTRADICTED, 0.9, 6, 9),
            KeyPoint(POINTS[2], Coverage.MISSED, 0.9),
        ),
    }
    return Result(Status.SCORED, **given | changes)


def silence(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(2 * 8000 * seconds))
    return file.getvalue()


def stored(room, content):
    """The task's reference to a file that the worker has converted."""
    row = media.upload_media(teacher=room.teaches, file=File(io.BytesIO(content)))
    assert media.convert_next_media()
    return media.reference_to(row, "")
