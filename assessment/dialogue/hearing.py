"""Hears a spoken turn, with the scenario and her card in mind."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import product

from assessment.closed import english as en
from assessment.dialogue.goals import usual_values
from assessment.dialogue.memory import Memory
from assessment.dialogue.scenario import Scenario
from assessment.dialogue.slots import DATES, Slot, SlotType, filled, shown
from assessment.dialogue.task import RolePlay
from assessment.dialogue.understanding.layout import Words
from assessment.dialogue.values.mending import tidied
from assessment.dialogue.values.sounds import likeness
from assessment.dialogue.values.vocabulary import PADDING
from assessment.free_speech import Talk
from assessment.text import calendar, numbers

SURE = 0.6
"""Below this confidence in a word of substance, a turn of no use may be our fault."""
_CERTAIN = 0.95
_ALIKE = 0.5
_MOST_QUESTIONS = 4
"""Each question to the audio takes time from the reply."""
_EVERYDAY = (
    "Yes, that's right.", "Yes, please.", "No, that's wrong.", "No, thank you.",
    "I would like to book", "Can you say that again, please?", "I don't understand.",
    "Sorry, I mean",
)  # fmt: skip


@lru_cache(maxsize=50)
def _expected(scenario: Scenario) -> tuple[str, ...]:
    """The same for every card, so that the recogniser builds one model for a class."""
    texts = [*_EVERYDAY, scenario.title]
    for slot in scenario.slots:
        pattern = slot.hint or slot.phrase or "{}"
        texts += [filled(pattern, slot, value) for value in usual_values(slot)]
    if scenario.of_type(*DATES):
        for day, month in product(range(1, 31), range(1, 13)):
            forms = calendar.date(day, month)
            texts.append(forms[(day + month) % len(forms)])
    if scenario.stay:
        texts += [f"for {numbers.name(count)} nights" for count in range(2, 11)]
    texts += [way for side in scenario.questions for way in side.question.split("|")]
    return (" ".join(f"{text.rstrip('.?!')}." for text in texts),)


def expected_texts(task: RolePlay) -> tuple[str, ...]:
    return (*_expected(task.scenario), *task.texts)


def _card_words(task: RolePlay, slot: Slot) -> Iterator[Words]:
    """The words by which she gives this slot's value: whole, and for a date or time one by one."""
    value = task.goal[slot.name]
    words = tuple(w for w in tidied(shown(slot, value)) if w not in (*en.ARTICLES, "am", "pm"))
    if words and slot.type not in (*DATES, SlotType.YES_NO, SlotType.PHONE):
        yield words
    if slot.type in (*DATES, SlotType.TIME):
        yield from ((word,) for word in words)
    if (stay := task.scenario.stay) and slot == stay[1] and stay[0].name in task.goal:
        first, last = (date.fromisoformat(str(task.goal[each.name])) for each in stay)
        yield tuple(numbers.name(abs(last - first).days).split())


def _fits(
    talk: Talk, words: Words, asked: bool, safe: set[str]
) -> Iterator[tuple[float, int, int]]:
    """The places where we doubt what we wrote, and it sounds like these words."""
    heard = tuple(word.text for word in talk.words)
    for start in range(len(heard)):
        for stop in range(start + 1, min(start + len(words) + 1, len(heard)) + 1):
            if safe.issuperset(heard[start:stop]) or {heard[start], heard[stop - 1]} & safe - {
                *words
            }:
                continue
            # Numbers sound like many things, so one must be expected here.
            near = set(heard[max(start - 1, 0) : stop + 1]) & (en.NUMBERS | {*calendar.MONTHS})
            expected = asked or near or words[0] not in en.NUMBERS
            doubted = min(word.confidence for word in talk.words[start:stop]) < _CERTAIN
            if expected and doubted and (alike := likeness(heard[start:stop], words)) >= _ALIKE:
                yield alike, start, stop


def with_benefit_of_doubt(talk: Talk, task: RolePlay, memory: Memory) -> str:
    """The transcript, with a word of her card wherever the audio fits that just as well.

    It is the test that a closed answer passes, so a wrong word, clearly said, stays wrong.
    """
    card = [
        (slot, w) for slot in task.needed if slot.name in task.goal for w in _card_words(task, slot)
    ]
    safe = {word for _, words in card for word in words} | PADDING | en.TIMES | {"nights", "days"}
    fits = {
        (*fit, words)
        for slot, words in card
        if memory.values.get(slot.name) != task.goal[slot.name]
        and f" {' '.join(words)} " not in f" {talk.transcript} "
        for fit in _fits(talk, words, slot.name == memory.asked, safe)
    }
    texts = [word.text for word in talk.words]
    free = set(range(len(texts)))
    for _, start, stop, words in sorted(fits, reverse=True)[:_MOST_QUESTIONS]:
        if free >= set(range(start, stop)) and talk.support(start, stop, words) <= 0:
            texts[start:stop] = [" ".join(words), *[""] * (stop - start - 1)]
            free -= set(range(start, stop))
    return " ".join(filter(None, texts))


def is_unsure(talk: Talk) -> bool:
    telling = [word for word in talk.words if word.text not in PADDING and len(word.text) > 2]
    return min(word.confidence for word in telling or talk.words) < SURE
