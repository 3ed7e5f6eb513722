"""Hears a spoken turn, with the scenario and her card in mind."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from assessment.closed import english as en
from assessment.dialogue.goals import usual_values
from assessment.dialogue.scenario import Scenario
from assessment.dialogue.slots import DATES, SlotType, filled, shown
from assessment.dialogue.task import RolePlay
from assessment.dialogue.understanding.layout import Words
from assessment.dialogue.values.mending import tidied
from assessment.dialogue.values.sounds import likeness
from assessment.dialogue.values.vocabulary import PADDING
from assessment.free_speech import Talk
from assessment.text import calendar, numbers

SURE = 0.6
"""Below this confidence in any word, a turn that the clerk cannot use may be our fault."""
_ALIKE = 0.5
_MOST_QUESTIONS = 4
"""Each question to the audio takes time from the reply."""
_EVERYDAY = (
    "Yes, that's right.", "Yes, please.", "No, that's wrong.", "No, thank you.",
    "I would like to book", "Can you say that again, please?", "I don't understand.", "Sorry, I mean",
)  # fmt: skip


@lru_cache(maxsize=50)
def _expected(scenario: Scenario) -> tuple[str, ...]:
    """The same for every card, so that the recogniser builds one model for a class."""
    texts = [*_EVERYDAY, scenario.title]
    for slot in scenario.slots:
        pattern = slot.hint or slot.phrase or "{}"
        texts += [filled(pattern, slot, value) for value in usual_values(slot)]
    if scenario.of_type(*DATES):
        for day in range(1, 32):
            forms = calendar.date(day, day % 12 + 1)
            texts += [f"on {forms[0]}", f"on {forms[-3]}"]
    if scenario.stay:
        texts += [f"for {numbers.name(count)} nights" for count in range(2, 11)]
    texts += [way for side in scenario.questions for way in side.question.split("|")]
    return (" ".join(f"{text.rstrip('.?!')}." for text in texts),)


def expected_texts(task: RolePlay) -> tuple[str, ...]:
    return (*_expected(task.scenario), *task.texts)


def _card_words(task: RolePlay) -> Iterator[Words]:
    """The words that she must get across."""
    for slot in task.scenario.slots:
        if (value := task.goal.get(slot.name)) is None or slot.type == SlotType.YES_NO:
            continue
        words = tuple(word for word in tidied(shown(slot, value)) if word not in en.ARTICLES)
        if slot.type in (*DATES, SlotType.TIME, SlotType.NUMBER):
            yield from ((word,) for word in words if word not in ("am", "pm"))
        elif words and slot.type != SlotType.PHONE:
            yield words
    if (stay := task.scenario.stay) and all(slot.name in task.goal for slot in stay):
        first, last = (date.fromisoformat(str(task.goal[slot.name])) for slot in stay)
        yield tuple(numbers.name(abs(last - first).days).split())


def with_benefit_of_doubt(talk: Talk, task: RolePlay) -> str:
    """The transcript, with a word of her card wherever the audio fits that just as well.

    It is the test that a closed answer passes, so a wrong word, clearly said, stays wrong.
    """
    heard = tuple(word.text for word in talk.words)
    card = list(dict.fromkeys(_card_words(task)))
    safe = {word for words in card for word in words} | PADDING
    absent = [words for words in card if f" {' '.join(words)} " not in f" {talk.transcript} "]
    fits = [
        (likeness(heard[start:stop], words), start, stop, words)
        for words in absent
        for start in range(len(heard))
        for stop in range(start + 1, min(start + len(words) + 1, len(heard)) + 1)
        if min(word.confidence for word in talk.words[start:stop]) < 0.95
        and not safe.issuperset(heard[start:stop])
        and not safe & {heard[start], heard[stop - 1]} - set(words)
    ]
    texts, free = list(heard), set(range(len(heard)))
    for alike, start, stop, words in sorted(fits, reverse=True)[:_MOST_QUESTIONS]:
        if (
            alike >= _ALIKE
            and free >= set(range(start, stop))
            and talk.support(start, stop, words) <= 0
        ):
            texts[start:stop] = [" ".join(words), *[""] * (stop - start - 1)]
            free -= set(range(start, stop))
    return " ".join(filter(None, texts))


def is_unsure(talk: Talk) -> bool:
    return min(word.confidence for word in talk.words) < SURE
