"""An n-gram model of a course's texts, over the recogniser's own word pieces.

Pieces let a text help with words that it holds in another form, and leave no word unknown.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from assessment.engine.encoder import WORD_START
from assessment.text.script import spoken_words

History = tuple[int, ...]

ORDER = 5
MOST_CHARACTERS = 200_000
"""Texts past this many are left out, so put the task's own first."""
ON_TOPIC = 0.3
"""The chance that her next piece comes from the texts, and not from English at large."""
MOST_BONUS = 3.0


@lru_cache(maxsize=1)
def splitter(pieces: tuple[str, ...]) -> Callable[[str], History]:
    """Byte-pair encoding, in which a piece that is listed earlier is joined first."""
    ids = {piece: index for index, piece in enumerate(pieces)}

    @lru_cache(maxsize=20_000)
    def split(word: str) -> History:
        parts = [letter for letter in WORD_START + word if letter in ids]
        while joins := [
            (ids[pair], at)
            for at in range(len(parts) - 1)
            if (pair := parts[at] + parts[at + 1]) in ids
        ]:
            joined, at = min(joins)
            parts[at : at + 2] = [pieces[joined]]
        return tuple(ids[part] for part in parts)

    return split


class Ngrams:
    """Witten-Bell smoothing, down to a guess at how common each piece is in English."""

    def __init__(self, texts: Sequence[History], pieces: int) -> None:
        self.after: dict[History, Counter[int]] = defaultdict(Counter)
        for text in texts:
            for at, piece in enumerate(text):
                for start in range(max(at - ORDER + 1, 0), at + 1):
                    self.after[text[start:at]][piece] += 1
        self.totals = {history: seen.total() for history, seen in self.after.items()}
        # The list of pieces is roughly in order of frequency, so Zipf's law fits it.
        shares = [1 / (rank + 100) for rank in range(pieces)]
        whole = sum(shares)
        self.usual = [share / whole for share in shares]

    def chance(self, history: History, piece: int) -> float:
        chance = self.usual[piece]
        for start in range(len(history), -1, -1):
            if not (seen := self.after.get(context := history[start:])):
                break
            chance = (seen[piece] + len(seen) * chance) / (self.totals[context] + len(seen))
        return chance

    def bonus(self, history: History, piece: int) -> float:
        """In nats, against English at large, which the recogniser knows already.

        It is bounded both ways, so that a text can tip a close call but not put words in her mouth.
        """
        ratio = self.chance(history, piece) / self.usual[piece]
        return min(math.log(1 - ON_TOPIC + ON_TOPIC * ratio), MOST_BONUS)


@lru_cache(maxsize=5_000)
def _pieces_of(text: str, split: Callable[[str], History]) -> History:
    return tuple(piece for word in spoken_words(text) for piece in split(word))


@lru_cache(maxsize=8)
def ngrams_of(texts: tuple[str, ...], pieces: tuple[str, ...]) -> Ngrams:
    split, room, kept = splitter(pieces), MOST_CHARACTERS, []
    for text in dict.fromkeys(texts):
        if room > 0:
            kept.append(_pieces_of(text[:room], split))
            room -= len(text)
    return Ngrams(kept, len(pieces))
