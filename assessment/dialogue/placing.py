"""Decides which slot each value is for, when a scenario has several of its kind."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from assessment.dialogue.memory import CHANGE, CONFIRMATION
from assessment.dialogue.said import TYPES, Mention, Said
from assessment.dialogue.scenario import Scenario
from assessment.dialogue.slots import Slot, SlotType
from assessment.dialogue.understanding.labels import Tag
from assessment.dialogue.values.dates import Length, When
from assessment.dialogue.values.vocabulary import (
    PADDING,
    PEOPLE,
    counts_people,
    cues,
    faint_cues,
    stem,
    stems,
)

# Words before a value that make it the start, or the end, of a stay or a journey.
_FIRST = {
    Tag.DATE: r"from|since|between|check\w* in|arriv\w+|start\w*|begin\w*|first day|"
    r"com(e|ing)(?! back)",
    Tag.TIME: r"from|between|start\w*|begin\w*",
    Tag.PLACE: r"(from|leav\w+|out of|(start\w*|am|i'm|are|live|up) (in|at))( the)?$",
}
_LAST = {
    Tag.DATE: r"(to|until|through)( the| next| this)?$|out|return\w*|back|home|last day|end\w*",
    Tag.TIME: r"(to|until)$|finish\w*|end\w*|back",
    Tag.PLACE: r"(to|for|towards?|arriv\w+ (in|at))( the)?$",
}
_CHANGING = r"\b(change|changed|move|switch|update|make|set|push|shift|modify|reschedule)\b"
_NEGATED = (
    r"\b(not|isn't|instead of|rather than|(don't|not|didn't|no) (want|need|like|say|mean|go))"
    r"( (a|an|the|in|on|at|for|to|from|until))*$"
)
_REPAIR = r"\b(no|sorry|mean|meant|actually|wait|rather|oops)\b"
_ORIGIN = r"\b(from|origin|depart|start|leav|pick|collect)"
# What each kind of evidence for a slot is worth, in log odds.
_CUE, _FAINT_CUE, _MODEL, _BARE_ANSWER, _ASKED, _EMPTY, _USED = 6, 2, 3, 4, 1.5, 1, 5


def _candidates(said: Said, mention: Mention) -> list[Slot]:
    """For places, the origin comes first."""
    scenario = said.task.scenario
    if mention.options:
        return [slot for slot in scenario.slots if slot.name in mention.options]
    slots = scenario.of_type(*TYPES[mention.kind])
    if mention.kind == Tag.PLACE:
        slots.sort(key=lambda slot: not is_origin(slot))
    return slots


def is_origin(slot: Slot) -> bool:
    return bool(re.search(_ORIGIN, f"{slot.name} {slot.label} {slot.question}".lower()))


def journey(scenario: Scenario) -> list[Slot]:
    """Its two ends, if the scenario has a place to start from and one to go to."""
    slots = scenario.of_type(SlotType.PLACE)
    return slots if len(slots) == 2 and sum(map(is_origin, slots)) == 1 else []


def _side(said: Said, mention: Mention, lead: str) -> int:
    """-1 where the nearest word that tells makes this a start, 1 an end, and 0 if none does."""
    if mention.kind not in _FIRST:
        return 0
    changing = re.search(_CHANGING, said.before(mention.start, 9))
    if changing and not re.search(r"\b(from|go|going)\b", said.before(mention.start, 7)):
        lead = re.sub(r"\b(to|for)( the)?$", "", lead)
    first, last = (
        max(
            (found.end() for found in re.finditer(rf"\b(?:{each[mention.kind]})\b", lead)),
            default=0,
        )
        for each in (_FIRST, _LAST)
    )
    if not (first or last or changing) and mention.kind == Tag.PLACE:
        return -(said.word(mention.stop) == "to")  # "London to York"
    return (last > first) - (first > last)


def _model_side(said: Said, mention: Mention) -> float:
    """The model's log odds of an end against a start."""
    tags = {Tag.DATE: (Tag.DATE, Tag.END_DATE), Tag.PLACE: (Tag.ORIGIN, Tag.PLACE)}
    if mention.kind not in tags:
        return 0.0
    first, last = (said.belief(mention, tag) + 0.01 for tag in tags[mention.kind])
    return max(-_MODEL, min(_MODEL, math.log(last / first)))


def holds(said: Said, slot: Slot, mention: Mention) -> bool:
    """Whether the slot has this value now."""
    value, now = mention.options.get(slot.name, mention.value), said.memory.values.get(slot.name)
    if isinstance(value, Length):
        return value.nights == said.memory.nights
    if now is None or not isinstance(value, When):
        return now == value
    day = date.fromisoformat(str(now))
    said_parts = (value.day, value.month, value.weekday)
    if value.days_ahead is not None:
        return value.first_from(said.task.today, said.task.today) == day
    return all(
        a in (None, b) for a, b in zip(said_parts, (day.day, day.month, day.weekday()), strict=True)
    )


def _in_focus(said: Said, mention: Mention, slots: list[Slot]) -> Slot | None:
    """The slot that a value with no cue is most likely about."""
    values = said.memory.values
    filled = [slot for slot in slots if slot.name in values]
    if not (said.corrects and filled):
        return said.asked if said.asked in slots else None
    lately = [slot for slot in filled if slot.name in said.memory.last_changed]
    if len(lately) == 1 and said.memory.asked not in (CONFIRMATION, CHANGE):
        return lately[0]
    if mention.kind != Tag.DATE or not mention.value.day or said.memory.nights:
        return filled[0] if mention.kind == Tag.DATE else (lately or filled)[-1]

    def distance(slot: Slot) -> int:
        day = date.fromisoformat(str(values[slot.name]))
        return abs(mention.value.day - day.day) + 31 * (
            mention.value.month not in (None, day.month)
        )

    return min(filled, key=distance)


def _number_cue(said: Said, mention: Mention, slot: Slot) -> float | None:
    """None where the number counts something else."""
    if age := said.age_slot(mention):
        return _CUE if slot == age else None
    after = said.words[mention.stop : mention.stop + 3]
    noun = after[0] if after and after[0] not in PADDING else ""
    if noun in PEOPLE or after[:2] == ("of", "us") or mention.start == mention.stop:
        exact = _FAINT_CUE * (stem(noun) in cues(slot))
        return _CUE + exact if counts_people(slot) or slot == said.asked else None
    if (noun and stems(after) & cues(slot)) or stem(noun) in faint_cues(slot):
        return _CUE
    lead = said.before(mention.start, 3)
    if counts_people(slot) and re.search(r"\b(for|we are|we're|there are|will be|party of)$", lead):
        return _FAINT_CUE
    if not noun and stems(lead.split()) & cues(slot) and not lead.endswith("for"):
        return _FAINT_CUE
    if slot == said.asked or (said.corrects and not noun and slot.name in said.memory.values):
        return 0
    unclaimed = slot.required and not (noun and counts_people(slot))
    believed = mention.vouched or said.belief(mention, Tag.NUMBER) > 0.5
    return 0 if unclaimed and believed else None


def _is_beside_the_point(
    slot: Slot, mention: Mention, leaning: float, used: bool, lead: str
) -> bool:
    """Where she comes from, or when she comes back, is not asked for in every scenario."""
    if mention.kind == Tag.PLACE:
        return leaning * (1 if is_origin(slot) else -1) > _CUE
    return leaning > _MODEL and (used or "back" in lead)


def _word_cue(said: Said, mention: Mention, slot: Slot, lead: str) -> float:
    """For the words nearby that point to this slot, and to no other of its kind."""
    near = stems([*lead.split(), said.word(mention.stop) if mention.kind == Tag.CHOICE else ""])
    near -= {
        cue for other in _candidates(said, mention) if other != slot for cue in faint_cues(other)
    }
    # "Leave from", "arrive… until": the small word knows better, unless she is changing the value.
    overruled = re.search(r"\b(from|to|until)$", lead) and not said.corrects
    if near & cues(slot) and not overruled:
        return _CUE
    # A stay's questions are full of words, such as "stay", that suit both of its ends.
    stay = mention.kind == Tag.DATE and said.task.scenario.stay
    return _FAINT_CUE if near & faint_cues(slot) and not stay else 0


def _best(said: Said, mention: Mention, lead: str, used: list[Slot]) -> Slot | None:
    slots, values = _candidates(said, mention), said.memory.values
    side, bare = _side(said, mention, lead), said.is_bare(mention.start, mention.stop)
    leaning = _CUE * side + _model_side(said, mention) * (0.3 if bare else 1)
    alone = len(slots) == 1 and not (bare and slots[0] == said.asked)
    if alone and _is_beside_the_point(slots[0], mention, leaning, bool(used), lead):
        return None
    focus, scores = _in_focus(said, mention, slots), {}
    for place, slot in enumerate(slots):
        counted = mention.kind == Tag.NUMBER
        score = (
            _number_cue(said, mention, slot) if counted else _word_cue(said, mention, slot, lead)
        )
        if score is None:
            continue
        if place:
            unstarted = mention.kind == Tag.DATE and slots[0].name not in values and not used
            score += leaning - (_MODEL + 0.5) * (unstarted and not side and not score)
        score += (slot == focus) * (_BARE_ANSWER if bare else _ASKED)
        scores[slot] = score + _EMPTY * (slot.name not in values) - _USED * (slot in used)
    return max(scores, key=scores.__getitem__, default=None)


def _mark_rejected(said: Said, mentions: list[Mention]) -> None:
    for mention in mentions:
        after = " ".join(said.words[mention.stop : mention.stop + 4])
        mention.rejected = bool(
            re.search(_NEGATED, said.before(mention.start))
            or re.match(r"(room )?(is|was) (wrong|not|a mistake)\b", after)
        )
    for mention in mentions:
        rivals = [m for m in mentions if m.kind == mention.kind and m is not mention]
        held = any(holds(said, slot, mention) for slot in _candidates(said, mention))
        # A value that nobody holds can only be one that she takes back in the same breath.
        plausible = held or said.word(mention.stop) not in ("to", "until")
        if said.belief(mention, Tag.REJECTED) > 0.5 and plausible:
            mention.rejected |= not all(rival.rejected for rival in rivals)


def _as_count(said: Said, mention: Mention) -> Iterator[tuple[Slot, Mention]]:
    """A length of stay, in a scenario that asks for a number of days or weeks instead."""
    for slot in said.task.scenario.of_type(SlotType.NUMBER):
        for unit, days in (("night", 1), ("day", 1), ("week", 7), ("month", 30)):
            if stem(unit) in faint_cues(slot) and mention.value.nights % days == 0:
                yield slot, replace(mention, kind=Tag.NUMBER, value=mention.value.nights // days)
                return


def placed(said: Said, mentions: list[Mention]) -> list[tuple[Slot, Mention]]:
    """Each value that has a slot, in her order, so that of two for one slot the later stands."""
    _mark_rejected(said, mentions)
    pairs: list[tuple[Slot, Mention]] = []
    for place, mention in enumerate(mentions):
        # A choice such as "coming back" may also be the cue for the date after it.
        earlier = [m for m in mentions[:place] if m.kind != Tag.CHOICE or mention.kind != Tag.DATE]
        done = max((each.stop for each in earlier), default=0)
        lead = " ".join(said.words[done : mention.start][-6:])
        if mention.kind == Tag.LENGTH and not said.task.scenario.stay:
            pairs += _as_count(said, mention)
            continue
        holding = [slot for slot in _candidates(said, mention) if holds(said, slot, mention)]
        alike = [pair for pair in pairs if _candidates(said, pair[1]) == _candidates(said, mention)]
        last_slot, last = alike[-1] if alike else (None, None)
        slot = _best(said, mention, lead, [slot for slot, each in alike if not each.rejected])
        follows = bool(last and last is pairs[-1][1])
        if mention.rejected and holding:
            slot = holding[0]
            if (
                last
                and follows
                and not last.rejected
                and not _side(said, last, said.before(last.start, 3))
            ):
                pairs[-1] = slot, last
        elif last and last_slot and follows and _replaces(said, last_slot, last, mention, lead):
            slot, last.rejected = last_slot, True
        elif holding and re.search(_CHANGING, lead):
            slot = holding[0]
        elif last and slot == last_slot and _is_weaker(said, mention, last):
            continue
        if slot:
            pairs.append((slot, mention))
    return pairs


def _is_weaker(said: Said, mention: Mention, than: Mention) -> bool:
    unknown = mention.kind == Tag.PLACE and than.firm and not mention.firm
    return not than.rejected and (unknown or said.belief(than) - said.belief(mention) > 0.2)


def _replaces(said: Said, slot: Slot, last: Mention, mention: Mention, lead: str) -> bool:
    """As in "the tenth, sorry, the twelfth", "not the tenth but…" and "change Paris to Rome"."""
    if mention.rejected:
        return False
    opening = said.before(last.start, 9)
    if lead in ("to", "for", "into") and re.search(_CHANGING, opening):
        return holds(said, slot, last) and not re.search(r"\b(to|dates|make)\b.* from$", opening)
    repaired = last.rejected or bool(re.search(_REPAIR, lead))
    side = _side(said, mention, lead)
    same_side = not side or (side > 0) == bool(_candidates(said, mention).index(slot))
    return repaired and same_side and (last.rejected or PADDING.issuperset(lead.split()))
