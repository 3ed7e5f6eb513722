"""Turns the grammar model's probabilities into errors, each with a correction."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from assessment.closed.english import DETERMINERS
from assessment.language import edits
from assessment.language.edits import ARTICLES, DELETE, GAP, KEEP, WRONG, Edit, Kind
from assessment.language.forms import inflect
from assessment.language.reader import Reader
from assessment.results import GrammarError
from assessment.text.dictionary import look_up

_PLAIN = 0.5
"""Below this the model only has doubts, and the teacher's words are the safer correction."""

_LIKELY_EDIT = 0.3
_CANDIDATES = 8
_LIKE_ARTICLES = DETERMINERS | {"one", "no"}


def alone(rows: NDArray[np.float32], words: Sequence[str], sure: float) -> tuple[GrammarError, ...]:
    """The errors of probability `sure` or more, given each word's probability of each tag."""
    # With no answer to take a word from, an error needs a likely edit of the model's own.
    mendable = rows[:, DELETE:].max(axis=1, keepdims=True) >= _LIKELY_EDIT
    found = _apart(_proposals(rows * mendable, words, (), sure))
    return tuple(_keeping_her_word(error, rows, words) for error in found)


def _keeping_her_word(
    error: GrammarError, rows: NDArray[np.float32], words: Sequence[str]
) -> GrammarError:
    """A word has one tag, so "play piano" as "plays the piano" is tagged: "the" replaces "play"."""
    at = error.start
    if error.correction not in ARTICLES or error.stop != at + 1 or words[at] in _LIKE_ARTICLES:
        return error
    forms = (edits.form_of(int(tag), words, at) for tag in np.argsort(-rows[at])[:_CANDIDATES])
    return replace(error, correction=f"{next(filter(None, forms), words[at])} {error.correction}")


def beside_answer(
    reader: Reader, words: Sequence[str], answer: Sequence[str], sure: float
) -> tuple[GrammarError, ...]:
    """The errors of probability `sure` or more, in words that mean what `answer` does."""
    proposals = _proposals(reader.edits(words, answer), words, answer, sure)
    return _apart(chain(proposals, _stand_ins(words, answer)))


def _stand_ins(words: Sequence[str], answer: Sequence[str]) -> Iterator[tuple[float, Edit]]:
    """What the model lets pass for the teacher's words: foreign ones, and "young" for "younger"."""
    for start, stop, wanted in edits.differences(words, answer):
        said = words[start:stop]
        foreign = any(word not in answer and "'" not in word and not look_up(word) for word in said)
        kin = len(said) == len(wanted) == 1 and _adjective(said[0]) == _adjective(wanted[0])
        if wanted and (foreign or kin):
            yield _PLAIN, (start, stop, " ".join(wanted), Kind.WORD_CHOICE)


def _adjective(word: str) -> str:
    return inflect(word, "JJ") or word.removesuffix("ly")


def _proposals(
    rows: NDArray[np.float32], words: Sequence[str], answer: Sequence[str], sure: float
) -> Iterator[tuple[float, Edit]]:
    doubts = rows.sum(axis=1) - rows[:, KEEP]
    for at in map(int, np.flatnonzero(doubts >= sure)):
        tags = map(int, np.argsort(-rows[at])[:_CANDIDATES])
        for tag in tags if doubts[at] >= _PLAIN else (WRONG, *tags):
            unnamed = tag in (WRONG, GAP)
            if edit := _from_answer(words, answer, at) if unnamed else edits.apply(tag, words, at):
                yield float(doubts[at]), edit
                break


def _from_answer(words: Sequence[str], answer: Sequence[str], at: int) -> Edit | None:
    """What the teacher's answer has in the place of a wrong or missing word."""
    for start, stop, wanted in edits.differences(words, answer) if answer else ():
        if start <= at < stop or start == stop == at or start == at + 1 == len(words):
            if not wanted:
                return edits.apply(DELETE, words, at)
            kind = Kind.MISSING_WORD if start == stop else Kind.WORD_CHOICE
            return start, stop, " ".join(wanted), kind
    return None


def _apart(proposals: Iterable[tuple[float, Edit]]) -> tuple[GrammarError, ...]:
    """Edits that touch are rival cures for one error, so only the surest stays."""
    taken: set[int] = set()
    kept = []
    for _, edit in sorted(proposals, reverse=True):
        reach = range(edit[0], edit[1] + 1)
        if taken.isdisjoint(reach):
            taken.update(reach)
            kept.append(edit)
    return tuple(GrammarError(*edit) for edit in sorted(kept))
