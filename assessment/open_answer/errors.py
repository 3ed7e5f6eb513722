"""The grammar errors that she is shown. A word that we may have misheard is never one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.ndimage import minimum_filter1d

from assessment.language import grammar
from assessment.language.edits import KEEP
from assessment.open_answer.gaming import Mask
from assessment.open_answer.tagging import Tagged
from assessment.results import GrammarError

if TYPE_CHECKING:
    from assessment.free_speech import Talk

SURE = 0.7
"""The model's probability from which an error is shown."""
_HEARD = {1: 0.85, 2: 0.7}
"""The confidence that the recogniser must have in each word up to so far from an error."""
_SUPPORT = 0.5
"""The log odds by which the sound must favour her words over the correction."""


@dataclass(frozen=True, slots=True)
class Errors:
    shown: tuple[GrammarError, ...]
    trusted: Mask
    """The model's words that we are sure she said. Only these count in her grammar mark."""


def find(tagged: Tagged, talk: "Talk | None" = None, sure: float = SURE) -> Errors:
    said, rows = tagged.said, tagged.edits * tagged.meant[:, None]
    rows[~tagged.meant, KEEP] = 1
    found = [
        replace(error, said=" ".join(said.heard[error.start : error.stop]))
        for error in said.as_said(grammar.alone(rows, said.words, sure))
    ]
    if talk is None:
        return Errors(tuple(found), np.ones(len(said.words), bool))
    trusted = _well_heard([word.confidence for word in talk.words])
    shown = []
    for error in found:
        place = slice(error.start, max(error.stop, error.start + 1))
        if trusted[place].all() and (
            talk.support(error.start, error.stop, error.correction.split()) >= _SUPPORT
        ):
            shown.append(error)
        else:
            trusted[place] = False
    return Errors(tuple(shown), trusted[said.sources])


def _well_heard(confidences: Sequence[float]) -> Mask:
    """One misheard word makes the grammar around it look wrong."""
    return np.all(
        [minimum_filter1d(confidences, 2 * reach + 1) >= bar for reach, bar in _HEARD.items()], 0
    )
