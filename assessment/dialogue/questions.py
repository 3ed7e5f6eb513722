"""Finds the clerk's answer to a side question."""

import re
from functools import lru_cache

from assessment.closed import english as en
from assessment.dialogue.lines import offer
from assessment.dialogue.scenario import Scenario
from assessment.dialogue.slots import Slot, SlotType
from assessment.dialogue.understanding.layout import Words
from assessment.dialogue.understanding.words import spoken_words
from assessment.dialogue.values.vocabulary import cues, stems

_OPTIONS = (
    r"\b(options?|choices?|choose|kinds?|types?)\b"
    r"|\b(what|which)\b.*\b(you have|are there|available|you got|you sell|you offer)\b"
)
_VAGUE = stems(
    en.words("time date get take go bring come use see know ask question kind night book")
)
_BROAD = stems(["where", "price"])
_ENOUGH = 0.55


@lru_cache(maxsize=50)
def _wordings(scenario: Scenario) -> list[tuple[set[str], set[str], str]]:
    return [
        (stems(spoken_words(wording)), stems(spoken_words(side.answer)), side.answer)
        for side in scenario.questions
        for wording in side.question.split("|")
    ]


def answer_to(
    words: Words, scenario: Scenario, asked: Slot | None, *, closely: bool = False
) -> str | None:
    """With `closely`, she must have said every word of substance in one of the wordings."""
    said = stems(words)
    vague = _VAGUE | stems(spoken_words(scenario.title))

    def weight(shared: set[str]) -> float:
        return sum(0.25 if each in vague else 0.8 if each in _BROAD else 1 for each in shared)

    def fit(question: set[str], answer: set[str]) -> float:
        if question <= said and (question or not said):
            return weight(question) + _ENOUGH * (len(question) > 1 or question == said)
        if closely:
            return 0
        hinted = 0.3 * weight((said & answer) - question)
        return weight(said & question) + hinted - 0.05 * len(question - said)

    fits = [(fit(question, answer), text) for question, answer, text in _wordings(scenario)]
    best, text = max(fits, key=lambda each: each[0], default=(0, ""))
    if not closely and re.search(_OPTIONS, " ".join(words)):
        slots = scenario.of_type(SlotType.CHOICE)
        if named := [slot for slot in slots if cues(slot) & said - {"type"}]:
            return offer(named[0])
        if best < _ENOUGH and (
            listing := asked if asked and asked.choices else next(iter(slots), None)
        ):
            return offer(listing)
    return text if best >= _ENOUGH else None
