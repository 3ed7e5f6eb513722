"""Estimates her level from the words alone, as an examiner of the Standard Speaking Test would."""

import hashlib
import math
from bisect import bisect
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from assessment.open_answer.gaming import Mask
from assessment.open_answer.layout import SHIPPED
from assessment.open_answer.readers import Floats, unit
from assessment.open_answer.signs import Sign
from assessment.open_answer.tagging import Tagged
from assessment.open_answer.words import content_words, stem

LOWEST, HIGHEST = 1.0, 9.0
MEAN, SPREAD = 4.7, 1.5
"""Of the levels that the speech adapter learned from."""
_BANDS = ("A1", "A2", "B1", "B2")
_BAND_STARTS = (3.5, 5.5, 7.5)
_FULL_WORDS = 300
"""Saying more than this shows nothing more."""
_VARIETY_WINDOW = 30
_UNCOMMON_RANK = 2_000
_HASHES = 2**15
_NARROWNESS = 0.3


def band(level: float) -> str:
    return _BANDS[bisect(_BAND_STARTS, level)]


def from_impression(impression: float) -> float:
    """The level that her English suggests, however little of it there is."""
    return MEAN + SPREAD * impression


def measures(tagged: Tagged, own: Mask) -> dict[str, float]:
    """Of her own words. Fillers are not counted, since a recogniser drops most of them."""
    words = [tagged.said.words[at] for at in np.flatnonzero(own)]
    stems = [stem(word) for word in words]
    ranks = dict(zip(words, tagged.ranks[own].tolist(), strict=True))
    # A word that the vocabulary lacks is a name or a slip more often than an advanced word.
    main = [ranks[word] for word in content_words(list(ranks)) if ranks[word] < 30_000] or [1]
    windows = range(max(len(words) - _VARIETY_WINDOW, 0) + 1)
    count = min(len(words), _FULL_WORDS)
    return {
        "words": math.sqrt(count),
        "kinds": math.sqrt(len(set(stems[:count]))),
        "variety": float(np.mean([len(set(stems[at : at + _VARIETY_WINDOW])) for at in windows]))
        / _VARIETY_WINDOW,
        "rarity": float(np.log(main).mean()),
        "uncommon": sum(rank > _UNCOMMON_RANK for rank in main) / len(main),
        "faults": float(tagged.faults[own].mean()),
        "sentence": math.log(len(words) / max(tagged.chance(Sign.LAST)[own].sum(), 1)),
        "echoes": math.sqrt(tagged.said.echoes / len(tagged.said.heard)),
        "restarts": math.sqrt(tagged.chance(Sign.ABANDONED).mean()),
        "impression": float(tagged.signs[own, Sign.LEVEL].mean()),
    }


@dataclass(frozen=True, slots=True)
class Sample:
    """All that the level is estimated from."""

    measures: Floats
    state: Floats
    """The speech adapter's, over her words."""
    phrases: Floats
    """How often she used each word and pair of words, by its hash."""

    @classmethod
    def of(cls, tagged: Tagged, own: Mask) -> "Sample":
        words = [tagged.said.words[at] for at in np.flatnonzero(own)]
        texts = (*words, *map(" ".join, pairwise(words)))
        counts = np.bincount([crc32(text.encode()) % _HASHES for text in texts], minlength=_HASHES)
        return cls(
            np.array(list(measures(tagged, own).values()), np.float32),
            tagged.states[own].mean(0),
            np.log(counts * np.e, where=counts > 0, out=np.zeros(_HASHES, np.float32)),
        )


class Scales(NamedTuple):
    mean: Floats
    spread: Floats
    """Of the measures and the state, end to end."""
    rarity: Floats
    """Of each phrase. It is 0 for those too rare to learn from."""

    def inputs(self, sample: Sample) -> Floats:
        """The measures come first."""
        dense = (np.concatenate([sample.measures, sample.state]) - self.mean) / self.spread
        return np.concatenate([dense, unit(sample.phrases * self.rarity)])


def nearness(measures: Floats, others: Floats) -> Floats:
    """A Gaussian kernel, which lets the measures bend the estimate."""
    return np.exp(-_NARROWNESS * ((others - measures) ** 2).mean(-1))


@cache
def _weights() -> dict[str, Floats]:
    return dict(np.load(SHIPPED / "level.npz"))


@cache
def version() -> str:
    return hashlib.sha256((SHIPPED / "level.npz").read_bytes()).hexdigest()[:12]


def estimate(tagged: Tagged, own: Mask) -> float:
    sample, fitted = Sample.of(tagged, own), _weights()
    inputs = Scales(*(fitted[name] for name in Scales._fields)).inputs(sample)
    bend = nearness(inputs[: len(sample.measures)], fitted["speakers"]) @ fitted["pulls"]
    return float(np.clip(fitted["intercept"] + inputs @ fitted["weights"] + bend, LOWEST, HIGHEST))
