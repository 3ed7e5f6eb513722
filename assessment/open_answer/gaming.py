"""Finds answers that are not attempts at the task: copied, repeated, or a list of words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.fuzz import partial_ratio

from assessment.closed import english
from assessment.open_answer.prose import is_english
from assessment.open_answer.said import plain_words
from assessment.open_answer.signs import Sign
from assessment.open_answer.tagging import Tagged
from assessment.open_answer.task import OpenAnswer
from assessment.open_answer.words import content_words, is_filler, stem
from assessment.results import Flag

Mask = NDArray[np.bool_]

_RUN = 3
_LONG_RUN = 9
"""So many words in a row are a quotation. Fewer may be the only natural way to say it."""
_COPIED = 0.72
_ENOUGH_OF_HER_OWN = 15
_LEAST_READ = 12
_GLUE = (
    english.SUBJECTS | english.OBJECTS | english.POSSESSIVES | english.POINTERS
    | english.AUXILIARIES | english.words("to of in at on with for from because but so when")
)  # fmt: skip
"""What sentences have and lists do not. A list may have "and" and "the"."""


@dataclass(frozen=True, slots=True)
class Findings:
    flags: tuple[Flag, ...]
    own: Mask
    """Her words, less those that she abandoned, quoted, or had already said."""
    quoted: float
    """The share of her words that are long runs of the source."""


def _runs(words: Sequence[str], length: int) -> list[tuple[str, ...]]:
    stems = [stem(word) for word in words]
    return [tuple(stems[at : at + length]) for at in range(len(words) - length + 1)]


def _shared(words: Sequence[str], text: Sequence[str], length: int = _RUN) -> Mask:
    """The words that stand in a run that `text` has too."""
    mask, known = np.zeros(len(words), bool), set(_runs(text, length))
    for at, run in enumerate(_runs(words, length)):
        mask[at : at + length] |= run in known
    return mask


def _read_out(words: Sequence[str], text: Sequence[str]) -> Mask:
    """The words that follow `text` closely. A reading has gaps, where a word was misheard."""
    mask = _shared(words, text)
    mask[1:-1] |= mask[:-2] & mask[2:]
    return mask


def _sounds_like(words: Sequence[str], text: Sequence[str]) -> bool:
    """A weak reader's words are often misheard, but as others that are spelt much alike."""
    fits = _LEAST_READ <= len(words) <= 1.3 * len(text)
    return fits and partial_ratio(" ".join(words), " ".join(text), score_cutoff=100 * _COPIED) > 0


def _said_before(words: Sequence[str], length: int) -> Mask:
    mask = np.zeros(len(words), bool)
    first: dict[tuple[str, ...], int] = {}
    for at, run in enumerate(_runs(words, length)):
        mask[at : at + length] |= first.setdefault(run, at) <= at - length
    return mask


def examine(task: OpenAnswer, tagged: Tagged, *, stammer: bool, misheard: bool = False) -> Findings:
    places = np.flatnonzero(tagged.meant)
    words, prompt, source = tagged.words(), plain_words(task.prompt), plain_words(task.source)
    from_prompt = _read_out(words, prompt) | _shared(words, prompt, max(min(len(prompt), _RUN), 2))
    from_source = _read_out(words, source)
    quoted = _shared(words, source, _LONG_RUN)
    own = np.zeros(len(tagged.meant), bool)
    own[places] = ~(quoted | _shared(words, prompt, 5) | _said_before(words, 7))

    def found() -> Iterator[Flag]:
        # A model may take a second reading for a false start, so these look at all that she said.
        spoken = [word for word in tagged.said.heard if not is_filler(word)]
        fresh = ~_said_before(words, _RUN)
        enough = (fresh & from_source).sum() >= min(_LEAST_READ, _COPIED * len(source))
        if from_prompt.mean() >= _COPIED and (fresh & ~from_prompt).sum() < _ENOUGH_OF_HER_OWN:
            yield Flag.READ_PROMPT
        elif (source and enough and (from_source | from_prompt).mean() >= _COPIED) or (
            misheard and _sounds_like(words, source)
        ):
            yield Flag.READ_SOURCE
        if _repeats(tagged.said.words if stammer else spoken):
            yield Flag.REPEATED
        if not is_english(" ".join(spoken)) and len(spoken) >= 4:
            yield Flag.NOT_ENGLISH
        elif _is_list(tagged):
            yield Flag.KEYWORD_LIST

    return Findings(tuple(found()), own, float(quoted.mean()))


def _repeats(words: Sequence[str]) -> bool:
    """A beginner says "there is a" again and again too, but has a new noun each time."""
    main = [stem(word) for word in content_words(words)] or list(words)
    stale = 1 - len(set(main)) / len(main)
    # She may change the small words each time, and the main ones still come round.
    again = max(_said_before(words, _RUN).mean(), _said_before(main, _RUN).mean())
    return len(words) >= 10 and stale >= 0.5 and again >= 0.48


def _is_list(tagged: Tagged) -> bool:
    """The more like a list the model finds it, the more small words it may have."""
    words = tagged.said.words
    glue = np.mean([word in _GLUE for word in words])
    listed = float(tagged.chance(Sign.LISTED).mean())
    bars = ((0.12, 0.1), (0.6, 0.15), (0.95, 1))
    return len(words) >= 5 and any(listed >= least and glue <= most for least, most in bars)
