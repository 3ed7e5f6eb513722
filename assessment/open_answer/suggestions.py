"""Suggests key points for the teacher to edit. It uses no model."""

import math
import re
from collections import Counter

from assessment.limits import MAX_KEY_POINT_CHARACTERS, MAX_TEXT_CHARACTERS
from assessment.open_answer.prose import sentences_of
from assessment.open_answer.words import content_words, stem, words_of

_OPENERS = re.compile(
    r"^(?:(?:and|but|so|then|well|now|okay|ok|however|suddenly|finally|luckily|unfortunately|"
    r"after that|in the end|at last|one day|once upon a time|of course|in fact|actually)\b,? )+",
    re.IGNORECASE,
)
_PATTER = re.compile(
    r"^\W*(?:hello|hi|good (?:morning|afternoon|evening)|welcome|thanks?|goodbye|bye|see you|"
    r"listen|let's|today (?:i|we)\b.{0,20}(?:talk|tell|look|learn)|that's all|the end)\b",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[;:] |,? (?:and|but|so) (?=(?:then |soon )?(?:he|she|it|they|we|i|the) )")
_LONG_WORDS = 16
_SHORTEST_WORDS = 4


def suggest_key_points(text: str, count: int = 6) -> tuple[str, ...]:
    """Up to `count` statements from a punctuated text, in its order and its own words.

    Each is the most telling of its stretch of the text, so the beginning and the end are kept.
    """
    found = (part for s in sentences_of(text[:MAX_TEXT_CHARACTERS]) for part in _statements(s))
    statements = list(dict.fromkeys(found))
    telling = [s for s in statements if _tells(s)] or statements
    terms = [_terms(statement) for statement in telling]
    spread = Counter(term for some in terms for term in some)
    count, chosen = min(count, len(telling)), []
    told: set[str] = set()

    def worth(at: int) -> float:
        weight = sum((1 + math.log(spread[t])) * (0.4 if t in told else 1) for t in terms[at])
        at_an_end = at in (0, len(telling) - 1)
        return weight / math.sqrt(len(terms[at]) + 2) * (1.3 if at_an_end else 1)

    for part in range(count):
        best = max(
            range(len(telling) * part // count, len(telling) * (part + 1) // count), key=worth
        )
        told |= terms[best]
        chosen.append(telling[best])
    return tuple(chosen)


def _statements(sentence: str) -> list[str]:
    parts = _CLAUSE.split(sentence) if len(sentence.split()) > _LONG_WORDS else [sentence]
    if min(len(part.split()) for part in parts) < _SHORTEST_WORDS:
        parts = [sentence]
    cut = (_OPENERS.sub("", part)[: MAX_KEY_POINT_CHARACTERS - 1] for part in parts)
    return [
        part[0].upper() + part[1:] + ("." if part[-1].isalnum() else "")
        for part in cut
        if any(map(str.isalpha, part))
    ]


def _tells(statement: str) -> bool:
    asks = statement.rstrip("\"”’'").endswith(("?", "？"))
    return not asks and not _PATTER.match(statement) and len(_terms(statement)) > 1


def _terms(statement: str) -> set[str]:
    words = content_words(words_of(statement))
    # A script with no spaces has no words to count, so pairs of its characters stand in.
    unspaced = [word for word in words if max(word) >= "\u0e00"]
    pairs = {word[at : at + 2] for word in unspaced for at in range(len(word) - 1)}
    return pairs | {stem(word) for word in words}
