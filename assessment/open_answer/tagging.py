"""One pass of the speech adapter over an answer, from which the text modules all read."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from assessment.language.edits import KEEP, TAGS
from assessment.language.reader import Converted
from assessment.open_answer.readers import Floats
from assessment.open_answer.said import Said
from assessment.open_answer.signs import Sign

_WINDOW_WORDS = 56
_MARGIN_WORDS = 6
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 3, 26
_UNKNOWN_RANK = 60_000


@dataclass(frozen=True)
class Tagged:
    """Each array has a row for each of `said.words`."""

    said: Said
    edits: Floats
    """The probability of each tag."""
    signs: Floats
    states: Floats
    ranks: NDArray[np.int64]
    """By how common the word is in written English."""

    def chance(self, sign: Sign) -> Floats:
        return expit(self.signs[:, sign])

    @cached_property
    def meant(self) -> NDArray[np.bool_]:
        """False for what she broke off, or put right."""
        meant = self.chance(Sign.ABANDONED) < 0.5
        return meant if meant.any() else ~meant

    @cached_property
    def faults(self) -> Floats:
        """The chance that a corrector would change the word, or put one before it."""
        return (1 - self.edits[:, KEEP]) * self.meant

    def words(self, start: int = 0, stop: int | None = None) -> list[str]:
        """Those that she meant."""
        places = range(len(self.said.words))[start:stop]
        return [self.said.words[at] for at in places if self.meant[at]]

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """Where each starts and stops. Speech has no full stops, so the model finds them."""
        ends, last, count = [0], self.chance(Sign.LAST), len(self.said.words)
        while ends[-1] < count:
            first = ends[-1] + _SHORTEST_SENTENCE - 1
            chances = last[first : min(ends[-1] + _LONGEST_SENTENCE, count - _SHORTEST_SENTENCE)]
            if count - ends[-1] <= _LONGEST_SENTENCE and not (chances > 0.5).any():
                ends.append(count)
            else:
                ends.append(first + int(chances.clip(max=0.5).argmax()) + 1)
        return list(pairwise(ends))


def tag(said: Said, model: Converted) -> Tagged:
    """Speech of any length is read in windows that overlap. It must have a word."""
    words = said.words
    rows: list[Floats] = []
    while (done := len(rows)) < len(words):
        first = max(done - _MARGIN_WORDS, 0)
        outputs, starts = model.run("speech", words[first : first + _WINDOW_WORDS], ())
        margin = 0 if first + len(starts) == len(words) else _MARGIN_WORDS
        rows += list(outputs[starts[done - first : len(starts) - margin]])
    edits, signs, states = np.split(np.array(rows), np.cumsum([len(TAGS), len(Sign)]), 1)
    # The vocabulary is in order of frequency.
    ranks = [model.tokenizer.token_to_id(f"▁{word.split(chr(39))[0]}") for word in words]
    known = np.array([rank or _UNKNOWN_RANK for rank in ranks])
    return Tagged(said, softmax(edits, 1), signs, states, known)
