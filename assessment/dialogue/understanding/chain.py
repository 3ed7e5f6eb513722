"""Reads slots out of the CRF's scores. Tags are `O`, `B-slot` and `I-slot`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]


class Span(NamedTuple):
    slot: str
    start: int
    stop: int


def tag_set(slots: Iterable[str]) -> list[str]:
    return ["O", *(f"{edge}-{slot}" for slot in slots for edge in "BI")]


def tags_of(spans: Iterable[Span], length: int) -> list[str]:
    tags = ["O"] * length
    for slot, start, stop in spans:
        tags[start:stop] = [f"B-{slot}", *[f"I-{slot}"] * (stop - start - 1)]
    return tags


def spans_of(tags: Sequence[str]) -> Iterator[Span]:
    """As CoNLL's scorer reads them: an `I` that continues nothing opens a span."""
    start = 0
    for place, tag in enumerate(tags):
        if place + 1 == len(tags) or tag == "O" or tags[place + 1] != f"I-{tag[2:]}":
            if tag != "O":
                yield Span(tag[2:], start, place + 1)
            start = place + 1


def best_path(emissions: Scores, transitions: Scores) -> list[int]:
    """Viterbi. `transitions[a, b]` scores tag b after tag a."""
    best, choices = emissions[0], []
    for scores in emissions[1:]:
        onward = best[:, None] + transitions
        choices.append(onward.argmax(0))
        best = onward.max(0) + scores
    path = [int(best.argmax())]
    for choice in reversed(choices):
        path.append(int(choice[path[-1]]))
    return path[::-1]


def marginals(emissions: Scores, transitions: Scores) -> NDArray[np.float64]:
    """Each word's probability of each tag, over all paths."""
    here = np.exp((emissions - emissions.max(1, keepdims=True)).astype(np.float64))
    step = np.exp(transitions.astype(np.float64))
    before, after = here.copy(), np.ones_like(here)
    for place in range(1, len(here)):
        before[place] *= before[place - 1] @ step
        before[place] /= before[place].sum()
        after[-place - 1] = step @ (after[-place] * here[-place])
        after[-place - 1] /= after[-place - 1].sum()
    both = before * after
    return both / both.sum(1, keepdims=True)
