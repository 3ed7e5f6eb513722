"""Paper 001's grammar and vocabulary module. Both marks are against the level of the class."""

from dataclasses import dataclass

import numpy as np

from assessment.open_answer import level
from assessment.open_answer.gaming import Mask
from assessment.open_answer.tagging import Tagged

_EXPECTED = {"A1": 3.0, "A2": 4.5, "B1": 6.0, "B2": 7.5, "C1": 8.5}
_MARKS = ((-6, -3, 0, 1.5, 3.5), (10, 40, 75, 88, 100))
"""By how far she is above the class's level."""
_BY_FAULTS = ((0.03, 0.06, 0.10, 0.16, 0.24, 0.4), (9.5, 7.7, 5.8, 4.0, 2.5, 0.5))
_BY_VARIETY = ((0.3, 0.62, 0.72, 0.8, 0.9), (0.5, 3.0, 5.0, 7.0, 9.0))
_BY_RARITY = ((5.5, 6.6, 7.1, 7.8), (2.0, 4.5, 6.5, 9.0))
_EVIDENCE = ((0, 8, 25), (0.2, 0.6, 1))
"""A few words, however right, show little of what she can do."""
_PRIOR_WORDS = 5


@dataclass(frozen=True, slots=True)
class Usage:
    level: float
    grammar: float
    vocabulary: float
    error_free: float
    """The share of her words that need no change, from 0 to 100."""


def mark(tagged: Tagged, own: Mask, trusted: Mask, target: str) -> Usage:
    if not own.any():
        return Usage(level.LOWEST, 0.0, 0.0, 0.0)
    measures, counted = level.measures(tagged, own), own & trusted
    # Where we heard little for sure, her grammar is taken to be as the rest of her English seems.
    seeming = level.from_impression(measures["impression"])
    usual = np.interp(seeming, _BY_FAULTS[1][::-1], _BY_FAULTS[0][::-1])
    faults = (tagged.faults[counted].sum() + _PRIOR_WORDS * usual) / (counted.sum() + _PRIOR_WORDS)
    grammar = 0.65 * np.interp(faults, *_BY_FAULTS) + 0.35 * seeming
    vocabulary = (
        0.35 * np.interp(measures["variety"], *_BY_VARIETY)
        + 0.25 * np.interp(measures["rarity"], *_BY_RARITY)
        + 0.4 * seeming
    )
    shown = np.interp(own.sum(), *_EVIDENCE)
    marks = np.interp(np.array([grammar, vocabulary]) - _EXPECTED[target], *_MARKS) * shown
    return Usage(level.estimate(tagged, own), marks[0], marks[1], 100 * (1 - float(faults)))
