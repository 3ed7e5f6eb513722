"""Marks someone who stammers by her sounds alone.

The trunk hears hesitation in everything around it, so her blocks and repeats are cut out of the
recording, and what is left is heard again.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from assessment.audio import RATE, Samples
from assessment.engine.alignment import Placed, phone_ids
from assessment.engine.hearing import Hearing, Listener
from assessment.engine.layout import MELS_PER_STEP
from assessment.engine.speech import find_speech
from assessment.pronunciation.reading import Reading, lay
from assessment.results import Phone, Word

Timed = TypeVar("Timed", Word, Phone)

# What is kept around a word. A spike comes after its sound begins, and before it ends.
LEAD_S, TAIL_S = 0.1, 0.14
EDGE_S = 0.4
SILENT_DB = -22.0
BREAK_STEPS = 3
HEARD = 0.1


@dataclass(frozen=True, slots=True)
class Smoothed:
    reading: Reading
    kept: NDArray[np.float64]
    """The start and end of each part that was kept, in the whole recording."""

    def in_place(self, word: Word) -> Word:
        """With its times in the whole recording."""
        return replace(self._moved(word), phones=tuple(map(self._moved, word.phones)))

    def _moved(self, item: Timed) -> Timed:
        if item.start_s is None or item.end_s is None:
            return item
        ends = np.diff(self.kept)[:, 0].cumsum()
        part = min(int(np.searchsorted(ends, (item.start_s + item.end_s) / 2)), len(ends) - 1)
        shift = float(self.kept[part, 1] - ends[part])
        return replace(
            item, start_s=round(item.start_s + shift, 2), end_s=round(item.end_s + shift, 2)
        )


def last_try(word: Placed, hearing: Hearing) -> Placed:
    """The alignment may take a word's first sound from a try at it that she broke off."""
    silent = hearing.speech.loudness_db.reshape(-1, MELS_PER_STEP).max(1) < SILENT_DB
    first = hearing.posteriors[:, :, phone_ids(word.phones)[0]].mean(1)
    for step in range(word.stop - len(word.phones), word.start + BREAK_STEPS, -1):
        if silent[step - BREAK_STEPS : step].all() and first[step : step + 3].max() > HEARD:
            return replace(word, start=step + int(first[step : step + 3].argmax()))
    return word


def smoothed(reading: Reading, samples: Samples, listener: Listener) -> Smoothed:
    time_s = reading.hearing.time_s
    placed = [last_try(word, reading.hearing) for word in reading.alignment.words]
    whole = Smoothed(reading, np.array([[0, len(samples) / RATE]]))
    gaps = [(time_s(a.stop) + TAIL_S, time_s(b.start) - LEAD_S) for a, b in pairwise(placed)]
    if not (cuts := [edge for start, stop in gaps if start < stop for edge in (start, stop)]):
        return whole
    edges = [time_s(placed[0].start) - EDGE_S, *cuts, time_s(placed[-1].stop) + EDGE_S]
    kept = np.clip(edges, 0, len(samples) / RATE).reshape(-1, 2)
    joined = np.concatenate([samples[start:stop] for start, stop in (kept * RATE).astype(int)])
    again = lay(reading.script, listener.hear(joined, find_speech(joined)))
    return Smoothed(again, kept) if again.alignment.words else whole


def eased(usual: dict[str, float], smooth: dict[str, float]) -> dict[str, float]:
    """No fluency and no prosody, and never less than anyone else would get."""
    if not (both := [scores for scores in (usual, smooth) if "total" in scores]):
        return {}
    accuracy = max(scores["accuracy"] for scores in both)
    return {"accuracy": accuracy, "total": max(accuracy, *(scores["total"] for scores in both))}
