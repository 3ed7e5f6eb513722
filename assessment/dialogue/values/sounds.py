"""How alike two phrases sound, for words that the recogniser may have misheard."""

from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from assessment.dialogue.understanding.layout import Words
from assessment.text import espeak
from assessment.text.dictionary import look_up
from assessment.text.phones import PHONES, VOWELS, bare

_KINDS = (
    VOWELS,
    *map(str.split, ("P B F V", "T D TH DH", "K G", "S Z SH ZH CH JH", "M N NG", "L R")),
)
# A phone is two letters, its kind and itself, so a change within a kind is half an edit.
_LETTERS = {
    phone: next((str(n) for n, kind in enumerate(_KINDS) if phone in kind), chr(65 + place))
    + chr(65 + place)
    for place, phone in enumerate(PHONES)
}
_LETTERS["ER"] = _LETTERS["AH"] + _LETTERS["R"]


@lru_cache(maxsize=20_000)
def _sound(word: str) -> str:
    known = look_up(word) or (espeak.to_arpabet(espeak.transcribe(word, espeak.AMERICAN)),)
    return "".join(_LETTERS[bare(phone)] for phone in known[0])


def likeness(one: Words, other: Words) -> float:
    """From 0 to 1, which is the same sounds."""
    return Levenshtein.normalized_similarity("".join(map(_sound, one)), "".join(map(_sound, other)))


def nearest(heard: Words, phrases: Iterable[Words]) -> tuple[float, Words]:
    return max(((likeness(heard, phrase), phrase) for phrase in phrases), default=(0.0, ()))
