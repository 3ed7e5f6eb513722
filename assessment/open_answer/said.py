"""Paper 001's text cleaning: her words, and the same without fillers and repetitions."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import lru_cache

from assessment.language.contracted import InFull
from assessment.open_answer.words import is_filler, words_of

_LONGEST_REPEAT = 4
_LONGEST_WORD = 40


@lru_cache(maxsize=20_000)
def _spoken(word: str) -> str:
    if not word[0].isalpha() and any(map(str.isdigit, word)):
        from assessment.text.script import spoken_words

        return " ".join(spoken_words(word[:_LONGEST_WORD]))
    plain = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[a-z]+(?:'[a-z]+)?", plain.replace(".", "")))


def plain_words(text: str) -> list[str]:
    """A teacher's text in the form that the models read."""
    return InFull([_spoken(word) for word in words_of(text)]).words


class Said(InFull):
    """`words` are what the models read: in full, with numbers spelt, and no filler or echo."""

    def __init__(self, heard: Sequence[str], without: Container[int] = ()) -> None:
        self.heard = tuple(heard)
        places = [at for at, word in enumerate(heard) if not is_filler(word) and at not in without]
        kept: list[int] = []
        for at in places:
            kept.append(at)
            for length in range(1, min(_LONGEST_REPEAT, len(kept) // 2) + 1):
                last = [heard[place] for place in kept[-2 * length :]]
                if last[:length] == last[length:]:
                    del kept[-2 * length : -length]
                    break
        self.echoes = len(places) - len(kept)
        wanted = set(kept)
        spoken = [_spoken(word) if at in wanted else "" for at, word in enumerate(heard)]
        for at in range(len(spoken) - 1):
            if spoken[at : at + 2] == ["o", "k"]:
                spoken[at : at + 2] = "ok", ""
        super().__init__(spoken)
