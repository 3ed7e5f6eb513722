"""Splits text into words, and tells the kinds of word apart."""

import re
import unicodedata
from collections.abc import Sequence

from assessment.closed.english import FUNCTION_WORDS

_FILLER = re.compile(r"(?:(?:u+[hmr]+|e+[hmr]+|a+h+m*|m+h*m+|h+u*m+|oh+|huh|ee+|ee?t+o)-?)+")
_EDGES = re.compile(r"^[^\w$£€]+|[^\w%]+$")
_LONGEST_WORD = 120


def words_of(text: str) -> list[str]:
    """Typed text as a transcript: one lower-case word for each that she typed, with no marks."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    text = re.sub(r"(?<=[^\W\d])[,;:!?…—–/]+(?=\w)|(?<=[^\W\d]{2})\.+(?=[^\W\d])", " ", text)
    cut = (_EDGES.sub("", word[:_LONGEST_WORD]) for word in text.split())
    return [word for word in cut if any(map(str.isalnum, word))]


def is_filler(word: str) -> bool:
    return len(word) < 10 and _FILLER.fullmatch(word) is not None


def content_words(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in FUNCTION_WORDS]


def stem(word: str) -> str:
    """Rough, and enough to count "walks" and "walked" as one word."""
    return re.sub(r"(?<=...)(?:'s|ing|ied|ies|ed|es|[esy])$", "", word)
