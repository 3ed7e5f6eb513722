"""Rewrites a fluent turn as a recogniser would write a learner saying it."""

import random
import re
from dataclasses import replace

from assessment.closed import english
from assessment.dialogue.training.fit import Example
from assessment.dialogue.understanding.chain import spans_of, tags_of
from assessment.dialogue.understanding.labels import Tag

_FILLERS = ("um", "uh", "er", "erm", "ah", "hmm", "like", "well", "so")
_DROPPED = english.words("a an the to is am are do does on for of will would be it")
_GRAMMAR = {
    "a": "the one", "the": "a", "in": "at on to", "on": "in at", "at": "in on", "for": "to during",
    "is": "are be", "are": "is", "am": "is", "has": "have", "have": "has", "want": "wants wanted",
    "need": "needs", "nights": "night", "days": "day", "people": "peoples person persons",
    "rooms": "room", "tickets": "ticket", "stay": "staying live", "book": "booking order",
    "arrive": "arriving arrived come", "leave": "leaving left", "i'd": "i", "i'm": "i",
    "i'll": "i", "don't": "no not", "does": "do", "until": "to till", "from": "since", "we": "us",
}  # fmt: skip
_MISHEARD = {
    "to": "two too", "for": "four", "in": "and an inn", "and": "an in", "want": "won't one went",
    "book": "look buck put", "room": "rum loom rooms", "nights": "knights lights nice",
    "night": "knight light", "leave": "live", "stay": "stray say", "no": "know now",
    "check": "czech", "from": "form", "until": "and till", "a": "uh i", "right": "write light",
    "like": "light", "please": "police plays", "table": "cable", "ticket": "tickets take",
    "would": "wood",
}  # fmt: skip
_RESPELLED = (
    ("l", "r"), ("r", "l"), ("o", "u"), ("i", "y"), ("y", "i"), ("c", "k"), ("v", "b"), ("s", "z"),
    ("a", "e"), ("e", "i"), ("th", "t"), ("t", "d"), ("n", "m"), ("$", "s"), (".$", ""),
)  # fmt: skip
_OPEN = (Tag.PLACE, Tag.ORIGIN, Tag.NAME, Tag.CHOICE, Tag.REJECTED)


def _rewritten(word: str, tag: str, rate: float, rng: random.Random) -> list[str]:
    if tag != "O":
        if tag[2:] in _OPEN and len(word) > 3 and rng.random() < rate / 3:
            return [re.sub(*rng.choice(_RESPELLED), word, count=1)]
        return [word]
    if word in _DROPPED and rng.random() < rate:
        return []
    for changes, share in ((_GRAMMAR, rate), (_MISHEARD, rate / 4)):
        if word in changes and rng.random() < share:
            return rng.choice(changes[word].split()).split()
    return [word, word] if rng.random() < rate / 8 else [word]


def as_learner(example: Example, rng: random.Random) -> Example:
    rate = rng.choice((0, 0, 0.1, 0.25, 0.45))
    tagged: list[tuple[str, str]] = []
    for word, tag in zip(example.words, tags_of(example.spans, len(example.words)), strict=True):
        if tag[0] != "I" and rng.random() < rate / 5:
            tagged.append((rng.choice(_FILLERS), "O"))
        tagged += [(each, tag) for each in _rewritten(word, tag, rate, rng)]
    if not tagged:
        return example
    words, tags = zip(*tagged, strict=True)
    return replace(example, words=words, spans=tuple(spans_of(tags)))
