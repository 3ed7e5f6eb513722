"""Writes text as a recogniser would have: no case or punctuation, and numbers as words."""

import re
from collections.abc import Iterator

from assessment.dialogue.understanding.layout import Words
from assessment.text import calendar
from assessment.text.abbreviations import Context
from assessment.text.spelling import plain
from assessment.text.verbalise import verbalise

_TOKEN = re.compile(
    r"[$£€]?\d[a-z\d]*(?:[-:./][a-z]?\d[a-z\d]*)*|[a-z]+(?:'[a-z]+)?|&|(?<= )-(?= )"
)
_LONGEST = 40


def _numeral(token: str, month_first: bool) -> str:
    if found := re.fullmatch(r"(\d\d?)/(\d\d?)(?:/(\d{4}))?", token):
        day, month = map(int, found.group(2, 1) if month_first else found.group(1, 2))
        year = found[3] or ""
        if forms := calendar.date(day, month, year):
            return forms[0]
    clock = re.sub(r"^(\d\d?)\.([0-5][05])(?=[ap]m$|$)", r"\1:\2", token)
    return next(iter(verbalise(clock, Context())), "")


def _written(text: str) -> Iterator[str]:
    text = " ".join(map(plain, text.split())).lower().replace('o"clock', "o'clock")
    tokens = _TOKEN.findall(text)
    # The day comes first, as in most of the world, unless one of her dates shows that it cannot.
    month_first = bool(re.search(r"(?<![\d/])\d\d?/(1[3-9]|[23]\d)\b", text))
    for place, token in enumerate(tokens):
        around = tokens[max(place - 1, 0) : place + 2]
        dated = any(each[0].isdigit() for each in around)
        if re.search(r"\d", token):
            yield _numeral(token[:_LONGEST], month_first)
        elif token == "-":
            yield "to" if around[0][0].isdigit() else ""
        else:
            named = dated and (calendar.month_named(token) or calendar.weekday_named(token))
            yield "and" if token == "&" else named or token[:_LONGEST]


def spoken_words(text: str) -> Words:
    return tuple(" ".join(_written(text)).replace(".", "").split())


def clerk_words(reply: str) -> Words:
    """What the model keeps of a clerk's turn: its last question, or else its last sentence."""
    parts = re.findall(r"[^.?!]+[.?!]?", reply) or [""]
    return spoken_words(next((part for part in parts[::-1] if part.endswith("?")), parts[-1]))
