"""Finds the values that a scenario lists, by their words or by their sound."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from assessment.closed import english as en
from assessment.dialogue.said import Mention, Said
from assessment.dialogue.slots import Slot, SlotType
from assessment.dialogue.understanding.labels import Tag
from assessment.dialogue.understanding.layout import Words
from assessment.dialogue.values.mending import tidied
from assessment.dialogue.values.sounds import likeness
from assessment.dialogue.values.vocabulary import PADDING, cues, faint_cues, stem

_LONGEST = 8
_SAME_SOUND = 0.9
_ALIKE = 0.66
_OTHER_NAME = 0.15
"""A misheard word is likelier to be a value's own name than one of its others."""


def _key(words: Words) -> str:
    """The same for "check up", "checkup" and "checkups"."""
    return re.sub("(?<=...)e?s?$", "", "".join(words))


@lru_cache(maxsize=1_000)
def phrases(slot: Slot) -> dict[Words, str]:
    """Each name of each value, without its article."""
    named = ((tidied(name), value) for value, names in slot.names.items() for name in names)
    return {
        words[1:] if len(words) > 1 and words[0] in en.ARTICLES else words: value
        for words, value in named
        if words
    }


@lru_cache(maxsize=1_000)
def _keys(slot: Slot) -> dict[str, str]:
    return {_key(words): value for words, value in phrases(slot).items()}


@lru_cache(maxsize=1_000)
def _telling_words(slot: Slot) -> dict[Words, str]:
    """The words that one value alone has, such as "mountain" for a mountain bike."""
    own = {value: set(tidied(value)) - PADDING for value in slot.names}
    uses = Counter(word for names in slot.names.values() for word in set(tidied(" ".join(names))))
    return {
        (word,): value
        for value, words in own.items()
        for word in sorted(words)
        if uses[word] == 1 and stem(word) not in cues(slot)
    }


def _listing(said: Said) -> list[Slot]:
    types = (SlotType.CHOICE, SlotType.TEXT, SlotType.NAME)
    return [slot for slot in said.task.scenario.of_type(*types) if slot.choices]


def _ranges(said: Said, taken: set[int], longest: int) -> Iterator[tuple[int, int]]:
    """Longest first. `taken` may grow meanwhile."""
    for size in range(longest, 0, -1):
        for start in range(len(said.words) - size + 1):
            if taken.isdisjoint(range(start, start + size)):
                yield start, start + size


def named_choices(said: Said, taken: set[int]) -> Iterator[Mention]:
    slots = _listing(said)
    for start, stop in _ranges(said, taken, _LONGEST):
        words = said.words[start:stop]
        key = _key(words)
        # "Yes", "A" or "two" is a choice only as the answer to that choice's question.
        common = all(word in PADDING or word in en.NUMBERS for word in words)
        common &= len(words) == 1
        options = {
            slot.name: _keys(slot)[key]
            for slot in slots
            if key in _keys(slot) and (not common or _answers(said, slot, start))
        }
        if options:
            yield Mention(Tag.CHOICE, start, stop, options=dict(options))


def _answers(said: Said, slot: Slot, place: int) -> bool:
    if said.word(place) in en.NUMBERS and said.word(place + 1) in en.NUMBERS:
        return False
    beside = {stem(said.word(place - 1)), stem(said.word(place + 1))}
    if said.word(place) in ("a", "i") and said.word(place + 1) not in ("", "please"):
        return stem(said.word(place - 1)) in cues(slot)
    return bool(beside & cues(slot)) or (slot == said.asked and said.is_bare(place, place + 1))


def misheard_choices(said: Said, taken: set[int]) -> Iterator[Mention]:
    """The best fit for each slot, where the words around it lead us to expect one."""
    for slot in _listing(said):
        fits = []
        known = {**_telling_words(slot), **phrases(slot)}
        for start, stop in _ranges(said, taken, 2):
            words = said.words[start:stop]
            plain = [w in PADDING or w in en.NUMBERS or stem(w) in faint_cues(slot) for w in words]
            whole = slot == said.asked and words == said.words
            if (all(plain) and words not in known) or (any(plain) and len(words) > 1 and not whole):
                continue
            expected = (
                said.reading.belief(start, stop, Tag.CHOICE, Tag.REJECTED) > 0.5
                or stem(said.word(stop)) in cues(slot)
                or (slot == said.asked and said.is_bare(start, stop))
            )
            if not expected and (slot != said.asked or not said.tells):
                continue
            alike, value = max(
                (likeness(words, phrase) - _OTHER_NAME * (phrase[0] not in value.lower()), value)
                for phrase, value in known.items()
            )
            if alike >= (_ALIKE if expected else _SAME_SOUND):
                fits.append((alike, Mention(Tag.CHOICE, start, stop, options={slot.name: value})))
        for _, mention in sorted(fits, key=lambda fit: -fit[0]):
            if taken.isdisjoint(range(mention.start, mention.stop)):
                mention.firm = False
                yield mention
