"""The small classes of words that point to a slot, or surround a value without adding to it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from assessment.closed import english as en
from assessment.closed.kinship import parts_of_speech
from assessment.dialogue.slots import Slot
from assessment.dialogue.understanding.words import spoken_words

PADDING = en.FUNCTION_WORDS | en.words(
    "please thanks thank ok okay yeah yep nope well oh maybe think just only about around sorry "
    "actually mean meant said say it's that's i'm i'd i'll we're we'd we'll let's like want need "
    "make prefer instead sure fine good great right hello hi wait possible also too again now "
    "don't what's there's tell very really guess"
)
PEOPLE = en.words(
    "people peoples person persons adult adults guest guests passenger passengers traveller "
    "travellers traveler travelers child children kid kids us friends students men women baby"
)
_SAME = {
    word: group.split()[0]
    for group in (
        "price much cost expensive cheap cheaper rate fare fee charge money total dollar",
        "wifi wi internet online", "parking park garage", "pet dog cat animal puppy",
        "pool swim swimming", "gym fitness exercise", "card cash pay payment visa credit",
        "where address location located far near close nearby direction centre center downtown",
        "open opening closing closed hour shut", "time when", "cancel cancellation refund",
        "bike bicycle", "luggage bag baggage suitcase", "food eat meal dish snack",
        "vegetarian meat vegetable", "child children kid baby", "discount reduction",
        "bathroom toilet bath", "tv television", "smoke smoking cigarette", "colour color",
        "deliver delivery", "quiet noisy noise", "arrive arrival arriving", "leave leaving",
        "depart departure", "date day", "long duration",
    )
    for word in group.split()
}  # fmt: skip


def stem(word: str) -> str:
    """One form for a word, its endings and its commonest synonyms."""
    short = re.sub(r"(?<=\w{3})(?:'s|(?<=[sxh])es|(?<!s)s|ing|ed)$", "", word)
    return _SAME.get(word) or _SAME.get(short) or short.removesuffix("e")


def stems(words: Iterable[str]) -> set[str]:
    return {stem(word) for word in words if word not in PADDING or word in _SAME}


def is_ordinary(word: str) -> bool:
    """Whether it is an everyday English word, and so unlikely to be a name."""
    return word in PADDING or word in en.NUMBERS or bool(parts_of_speech(word))


@lru_cache(maxsize=1_000)
def cues(slot: Slot) -> frozenset[str]:
    """The stems that name a slot."""
    return frozenset(stems(spoken_words(" ".join([slot.label, *slot.cues]))) - {"number"})


@lru_cache(maxsize=1_000)
def faint_cues(slot: Slot) -> frozenset[str]:
    """Those, and the stems of what the clerk says about it."""
    return cues(slot) | stems(spoken_words(f"{slot.question} {slot.phrase}"))


def counts_people(slot: Slot) -> bool:
    return bool(faint_cues(slot) & stems(PEOPLE)) or "of you" in slot.question
