"""Well-known places and their nicknames. A place that is not listed is taken as she said it."""

from functools import cache
from pathlib import Path

from assessment.dialogue.understanding.layout import Words
from assessment.dialogue.understanding.words import spoken_words


@cache
def _lists() -> list[dict[Words, str]]:
    blocks = Path(__file__).with_suffix(".txt").read_text().split("\n\n")
    entries = ([each.strip().split("|") for each in block.split(",")[:-1]] for block in blocks)
    return [{spoken_words(name): names[0] for names in each for name in names} for each in entries]


def cities() -> dict[Words, str]:
    return _lists()[0]


def regions() -> dict[Words, str]:
    """Countries and states, which may follow a city's name."""
    return _lists()[1]


def lookalikes() -> dict[Words, str]:
    """Towns that pass for everyday words or stray syllables, and so count only as an answer."""
    return _lists()[2]
