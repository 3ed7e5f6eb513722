"""Tells the values that she means for the booking from those that she merely mentions."""

import re

from assessment.closed import english as en
from assessment.dialogue.memory import CHANGE
from assessment.dialogue.said import TYPES, Mention, Said
from assessment.dialogue.slots import SlotType
from assessment.dialogue.understanding.labels import Intent, Tag
from assessment.dialogue.values.vocabulary import (
    PADDING,
    cues,
    faint_cues,
    stem,
    stems,
)
from assessment.text.calendar import MONTHS

BELIEVED = 0.4
_POSSIBLE = 0.01
_ASKING = (en.QUESTION_WORDS | en.BE | {"does"}) - {"am"}


def _is_asked(said: Said, mention: Mention) -> bool:
    if mention.kind == Tag.CHOICE:
        return said.memory.asked in mention.options
    return said.was_asked(*TYPES[mention.kind])


def _is_only_talk(said: Said, mention: Mention, asked: bool) -> bool:
    """It takes more to replace a place or a choice than to give one."""
    if asked or said.wants or mention.kind not in (Tag.PLACE, Tag.CHOICE):
        return False
    names = mention.options or [slot.name for slot in said.task.scenario.of_type(SlotType.PLACE)]
    if re.search(r"\b(no|not|sorry|actually|instead|change|mean|meant)\b", said.text):
        return False
    fond = re.search(r"\b(i|we) (really )?(like|love)$", said.before(mention.start))
    strange = not mention.firm and mention.kind == Tag.PLACE and said.words[0] not in PADDING
    strange &= said.memory.asked != CHANGE
    named = any(stems(said.words) & cues(slot) for slot in said.task.needed)
    idle = (
        fond
        or strange
        or (said.enquires and not named)
        or (said.intent == Intent.QUESTION and said.words[0] in _ASKING)
    )
    return bool(idle) and all(name in said.memory.values for name in names)


def _is_stray_number(said: Said, mention: Mention, asked: bool) -> bool:
    """A number is a day only if something says so: the question, a month, or the word before."""
    if mention.kind != Tag.DATE or mention.firm or said.word(mention.stop - 1) not in en.CARDINALS:
        return False
    led = said.word(mention.start - 1) in ("the", "on", "until", "from", "to", "between")
    answers = (asked or said.objects) and len(set(said.words) - PADDING) <= 3
    return not (led or answers or set(MONTHS) & set(said.words))


def is_meant(said: Said, mention: Mention) -> bool:
    """Small talk and questions name places and days too. The model tells them apart."""
    belief, asked = said.belief(mention), _is_asked(said, mention)
    bare = said.is_bare(mention.start, mention.stop)
    if said.intent in (Intent.WAIT, Intent.HELP, Intent.REPEAT) and belief < BELIEVED:
        return False
    if _is_only_talk(said, mention, asked) or _is_stray_number(said, mention, asked):
        return False
    if mention.vouched and (asked or said.tells or said.wants):
        return True
    if belief >= BELIEVED and (said.intent != Intent.OTHER or (mention.firm and (bare or asked))):
        return True
    if mention.kind == Tag.CHOICE:
        return _is_chosen(said, mention, asked)
    if mention.kind == Tag.NUMBER and said.age_slot(mention):
        return True
    if mention.kind == Tag.NUMBER and said.intent != Intent.QUESTION:
        wanted = [slot for slot in said.task.needed if slot.name not in said.memory.values]
        if any(
            stem(said.word(mention.stop)) in cues(slot)
            for slot in wanted
            if slot.type == SlotType.NUMBER
        ):
            return True
    # "I am twelve years old" is small talk, except to a clerk who has asked how old.
    echoes = said.asked is not None and stems(said.words) & faint_cues(said.asked)
    if asked and echoes and said.intent == Intent.OTHER and mention.kind == Tag.NUMBER:
        return True
    if said.intent == Intent.QUESTION:
        return asked and mention.firm and said.answer is None and bare
    if bare and (said.tells or mention.stop - mention.start == len(said.words)):
        return asked or mention.firm
    return said.tells and (mention.firm or asked) and belief >= _POSSIBLE


def _is_chosen(said: Said, mention: Mention, asked: bool) -> bool:
    """The model has never met a teacher's own choices, so its silence counts for less."""
    slots = [slot for slot in said.task.scenario.slots if slot.name in mention.options]
    empty = any(slot.name not in said.memory.values for slot in slots)
    if said.word(mention.start - 1) in en.POSSESSIVES and slots[0].type == SlotType.CHOICE:
        return False
    if said.intent == Intent.QUESTION:
        return empty and said.answer is None and said.words[0] not in en.QUESTION_WORDS
    if said.tells:
        cued = any(stem(said.word(mention.stop)) in cues(slot) for slot in slots)
        return empty or cued or said.corrects or said.wants
    if said.word(mention.start - 1) in ("am", "i'm", "is") and not asked:
        return False
    wanted = mention.firm and empty and said.wants
    alone = mention.stop - mention.start == len(said.words)
    return (
        wanted
        or (mention.firm and (asked or alone))
        or (asked and said.is_bare(mention.start, mention.stop))
    )
