"""CTC prefix beam search."""

import heapq
import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from assessment.engine.spectrum import Floats
from assessment.free_speech.ngrams import ORDER, History, Ngrams

WIDTH = 12
TEXT_WEIGHT = 0.5
LEAST_CHANCE = 2e-3
"""A piece that the recogniser gives less than this is never tried, whatever the texts say."""


@dataclass(slots=True, eq=False)
class Prefix:
    """A row of pieces. It is made once, so that two paths that spell it meet here."""

    parent: "Prefix | None"
    history: History
    frame: int
    """Where its last piece was first heard."""
    odds: float
    """By how much the texts favour that piece."""
    children: dict[int, "Prefix"] = field(default_factory=dict)


def search(chances: Floats, ngrams: Ngrams | None) -> NDArray[np.int64]:
    """The likeliest pieces, each at its frame. The blank is the last label, and fills the rest."""
    blank = chances.shape[1] - 1
    tried: list[list[tuple[int, float]]] = [[] for _ in chances]
    frames, labels = np.nonzero(chances > np.minimum(LEAST_CHANCE, chances.max(1)[:, None] / 2))
    for frame, label, chance in zip(
        frames.tolist(), labels.tolist(), chances[frames, labels].tolist(), strict=True
    ):
        tried[frame].append((label, chance))

    # For each prefix, the chance of its paths that end in a blank, and of the others.
    beam = {Prefix(None, (), 0, 1.0): [1.0, 0.0]}
    for frame, options in enumerate(tried):
        ahead: dict[Prefix, list[float]] = {}
        for prefix, (closed, running) in beam.items():
            for label, chance in options:
                if label == blank:
                    ahead.setdefault(prefix, [0.0, 0.0])[0] += (closed + running) * chance
                    continue
                if repeated := prefix.history[-1:] == (label,):
                    ahead.setdefault(prefix, [0.0, 0.0])[1] += running * chance
                if before := closed if repeated else closed + running:
                    longer = _extended(prefix, label, frame, ngrams)
                    ahead.setdefault(longer, [0.0, 0.0])[1] += before * chance * longer.odds
        best = heapq.nlargest(WIDTH, ahead.items(), key=lambda entry: sum(entry[1]))
        scale = sum(best[0][1])
        beam = {prefix: [closed / scale, running / scale] for prefix, (closed, running) in best}
    return _placed(next(iter(beam)), chances)


def _extended(prefix: Prefix, label: int, frame: int, ngrams: Ngrams | None) -> Prefix:
    if label not in prefix.children:
        bonus = ngrams.bonus(prefix.history, label) if ngrams else 0.0
        history = (*prefix.history, label)[1 - ORDER :]
        prefix.children[label] = Prefix(prefix, history, frame, math.exp(TEXT_WEIGHT * bonus))
    return prefix.children[label]


def _placed(prefix: Prefix, chances: Floats) -> NDArray[np.int64]:
    """Each piece goes to its likeliest frame, before the piece that follows it."""
    path, stop = np.full(len(chances), chances.shape[1] - 1), len(chances)
    while prefix.parent is not None:
        label = prefix.history[-1]
        if stop < len(chances) and path[stop] == label:
            stop -= 1
        stop = prefix.frame + int(
            chances[prefix.frame : max(stop, prefix.frame + 1), label].argmax()
        )
        path[stop], prefix = label, prefix.parent
    return path
