"""A teacher's written text: its sentences, and whether it is English."""

import re
from itertools import pairwise

from assessment.closed.english import FUNCTION_WORDS
from assessment.open_answer.words import words_of
from assessment.text.dictionary import look_up

_END = re.compile(
    r"(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)(?:(?<=[.!?؟।])|(?<=[.!?][\"”’»']))\s+(?![a-z])"
    r"|(?<=[。！？])|\s*\n\s*(?![a-z])"
)
_LONGEST_WORDS = 45
_PIECE_WORDS = 18
_SAMPLE_WORDS = 200


def sentences_of(text: str) -> list[str]:
    """Text with no full stops is cut into even pieces."""
    found = []
    for sentence in _END.split(re.sub(r"[^\S\n]+", " ", re.sub(r"\s*\n\s*", "\n", text))):
        words = sentence.split()
        pieces = 1 if len(words) <= _LONGEST_WORDS else round(len(words) / _PIECE_WORDS)
        cuts = [len(words) * piece // pieces for piece in range(pieces + 1)]
        found += [" ".join(words[start:stop]) for start, stop in pairwise(cuts)]
    return [sentence for sentence in found if any(map(str.isalpha, sentence))]


def is_english(text: str) -> bool:
    """Names and a few foreign words do not change the answer."""
    words = [word for word in words_of(text)[:_SAMPLE_WORDS] if not word[0].isdigit()]
    letters = "".join(words)
    if sum(not letter.isascii() for letter in letters) > len(letters) / 3:
        return False
    # Most languages share some of the shortest words with English.
    small = sum(len(word) > 2 and word in FUNCTION_WORDS for word in words)
    known = sum(bool(look_up(re.split(r"['-]", word)[0])) for word in words)
    return known >= (0.5 if small >= len(words) / 10 else 0.8) * len(words)
