"""How turns are laid out for the understanding model, in training and in serving."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

SHIPPED = Path(__file__).parents[1] / "weights" / "understanding.onnx"
WIDTH = 384
HISTORY = 6
"""How many earlier turns the model attends over."""
MAX_WORDS = 120
_MAX_PIECES = 4
"""Four pieces a word keep `MAX_WORDS` inside the encoder's 512 positions."""

Words = tuple[str, ...]


class Role(IntEnum):
    """Who said an earlier turn. Zero is padding."""

    STUDENT = 1
    CLERK = 2


History = tuple[tuple[Role, Words], ...]
"""Earlier turns, oldest first."""


@dataclass(frozen=True, slots=True)
class Pieces:
    ids: NDArray[np.int64]
    """Padded with zeros."""
    starts: NDArray[np.int64]
    """Where each word begins. Padded with zeros, where no word does."""


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        ids = tokenizer.get_vocab()
        self._opening, self._closing, self._unknown = ids["[CLS]"], ids["[SEP]"], ids["[UNK]"]
        self._of_word = lru_cache(50_000)(self._split)

    def _split(self, word: str) -> list[int]:
        pieces = self.tokenizer.encode(word[:40], add_special_tokens=False).ids[:_MAX_PIECES]
        return pieces or [self._unknown]

    def lay_out(self, turns: Sequence[Words]) -> Pieces:
        rows, starts = [], []
        for words in turns:
            row, places = [self._opening], []
            for word in words[:MAX_WORDS]:
                places.append(len(row))
                row += self._of_word(word)
            rows.append([*row, self._closing])
            starts.append(places)
        return Pieces(padded(rows), padded(starts))


def padded(rows: Sequence[Sequence[int]]) -> NDArray[np.int64]:
    table = np.zeros((len(rows), max(map(len, rows))), np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table


def recent(history: History) -> History:
    """The turns that the model sees, latest first."""
    return history[: -HISTORY - 1 : -1]
