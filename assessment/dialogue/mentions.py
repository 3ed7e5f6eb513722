"""Finds the values in a turn."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import pairwise

from assessment.closed import english as en
from assessment.dialogue.relevance import BELIEVED, is_meant
from assessment.dialogue.said import TYPES, Mention, Said
from assessment.dialogue.slots import DATES, SlotType
from assessment.dialogue.understanding.labels import Tag
from assessment.dialogue.understanding.places import regions
from assessment.dialogue.values import dates, proper_names
from assessment.dialogue.values.choices import misheard_choices, named_choices
from assessment.dialogue.values.dates import Length, When
from assessment.dialogue.values.times import Clock, half_day, minutes_of, times
from assessment.dialogue.values.tokens import CARDINALS, Tokens
from assessment.dialogue.values.vocabulary import (
    PADDING,
    PEOPLE,
    counts_people,
    cues,
    faint_cues,
    stem,
)

_AS_ASKED = {
    SlotType.NUMBER: Tag.NUMBER,
    SlotType.TIME: Tag.TIME,
    SlotType.DATE: Tag.DATE,
    SlotType.END_DATE: Tag.LENGTH,
}
_RANGE = ("to", "until", "through", "and")
_PHONE = r"(?:(?:double|triple) )?(?:oh|o|zero|one|two|three|four|five|six|seven|eight|nine)"


def _phone(said: Said) -> Iterator[Mention]:
    slots = said.task.scenario.of_type(SlotType.PHONE)
    least = 2 if said.was_asked(SlotType.PHONE) else 4
    if slots and (found := re.search(rf"\b{_PHONE}(?: {_PHONE}\b){{{least},14}}", said.text)):
        text = re.sub(r"triple (\w+)", r"\1 \1 \1", re.sub(r"double (\w+)", r"\1 \1", found[0]))
        digits = "".join(str(CARDINALS.get(word, 0)) for word in text.split())
        start = said.text[: found.start()].count(" ")
        options = dict.fromkeys((slot.name for slot in slots), digits)
        yield Mention(Tag.CHOICE, start, start + found[0].count(" ") + 1, options=dict(options))


def _by_pattern(said: Said, taken: set[int]) -> Iterator[Mention]:
    tokens, today = Tokens(said.words, taken), said.task.today
    for when, start, stop in dates.whole_dates(tokens, today):
        yield Mention(Tag.DATE, start, stop, when)
    for length, start, stop in dates.lengths(tokens):
        yield Mention(Tag.LENGTH, start, stop, length, firm=said.words[start] not in en.ARTICLES)
    for clock, start, stop in times(tokens, bool(said.task.scenario.of_type(SlotType.TIME))):
        yield Mention(Tag.TIME, start, stop, clock)
    for when, start, stop in dates.parts_of_dates(tokens, today):
        yield Mention(Tag.DATE, start, stop, when, firm=False)
    for found, start, stop in tokens.take(r"\d{1,6}|a couple|a dozen"):
        count = int(found[0]) if found[0].isdigit() else 2 if "couple" in found[0] else 12
        yield Mention(Tag.NUMBER, start, stop, count, firm=False)


def _found(said: Said) -> list[Mention]:
    """Earlier finders have first claim on a word."""
    scenario = said.task.scenario
    taken: set[int] = set()
    mentions = []

    def keep(found: Iterable[Mention]) -> None:
        for mention in found:
            taken.update(range(mention.start, mention.stop))
            mentions.append(mention)

    keep(_phone(said))
    keep(named_choices(said, taken))
    if scenario.of_type(SlotType.NAME):
        keep(proper_names.people(said, taken))
    keep(_by_pattern(said, taken))
    if said.was_asked(SlotType.CHOICE):
        keep(misheard_choices(said, taken))
    if scenario.of_type(SlotType.PLACE):
        keep(proper_names.places(said, taken))
        keep(proper_names.local_places(said, taken))
    keep(misheard_choices(said, taken))
    return sorted(mentions, key=lambda mention: mention.start)


def _counts_something(said: Said, number: Mention) -> bool:
    after = said.words[number.stop : number.stop + 2]
    slots = said.task.scenario.of_type(SlotType.NUMBER)
    named = {each for slot in slots for each in faint_cues(slot)}
    return bool(after) and (after[0] in PEOPLE or after == ("of", "us") or stem(after[0]) in named)


def _is_only_the_hour(said: Said, count: int) -> bool:
    """Whether the clerk has this number as the hour of a time, and not as a count."""
    values = said.memory.values
    held = [values[s.name] for s in said.task.scenario.of_type(SlotType.TIME) if s.name in values]
    return count not in values.values() and any(
        minutes_of(t) % 720 == count % 12 * 60 for t in held
    )


def _kind_of_number(
    said: Said, number: Mention, before: Mention | None, after: Mention | None
) -> Tag:
    """A bare number may be a count, a day, an hour or so many nights."""
    scenario = said.task.scenario
    if _counts_something(said, number) or said.age_slot(number):
        return Tag.NUMBER
    for other, start, stop in (
        (before, before.stop if before else 0, number.start),
        (after, number.stop, after.start if after else 0),
    ):
        between = [word for word in said.words[start:stop] if word != "the"]
        ranged = (
            len(between) == 1
            and between[0] in _RANGE
            and (between != ["and"] or "between" in said.words)
        )
        if other and ranged and other.kind in (Tag.DATE, Tag.TIME):
            number.firm = True
            return other.kind
    if said.word(number.start - 1) in ("the", "on", "until") and scenario.of_type(*DATES):
        timed = said.word(number.start - 1) == "until" and scenario.of_type(SlotType.TIME)
        return Tag.TIME if timed else Tag.DATE
    if said.word(number.start - 1) == "not" and _is_only_the_hour(said, number.value):
        return Tag.TIME
    if said.is_bare(number.start, number.stop):
        lately = [s for s in scenario.slots if s.name in said.memory.last_changed]
        if said.corrects and len(lately := [s for s in lately if s.type in _AS_ASKED]) == 1:
            counted = lately[0].type != SlotType.END_DATE or said.memory.nights
            return _AS_ASKED[lately[0].type] if counted else Tag.DATE
        if said.asked and said.asked.type in _AS_ASKED:
            return _AS_ASKED[said.asked.type]
    chances = {
        kind: said.belief(number, kind, *([Tag.END_DATE] if kind == Tag.DATE else []))
        + 0.3 * (said.asked is not None and _AS_ASKED.get(said.asked.type) == kind)
        for kind in (Tag.NUMBER, Tag.LENGTH, Tag.DATE, Tag.TIME)
        if kind == Tag.NUMBER or scenario.of_type(*TYPES[kind])
    }
    sibling = next((m for m in (after, before) if m and m.kind in chances), None)
    replaces = before and before.stop == number.start and said.word(before.start - 1) == "not"
    if replaces and before and before.kind in chances:
        return before.kind
    if sibling and said.belief(number, Tag.REJECTED) > BELIEVED:
        return sibling.kind
    return max(chances, key=chances.__getitem__)


def _settle_numbers(said: Said, mentions: list[Mention]) -> None:
    for before, mention, after in zip(
        [None, *mentions], mentions, [*mentions[1:], None], strict=False
    ):
        if mention.kind != Tag.NUMBER:
            continue
        kind, count = _kind_of_number(said, mention, before, after), mention.value
        mention.firm |= _counts_something(said, mention)
        # "Two large pizzas": a number just before a choice counts it.
        if after and after.kind == Tag.CHOICE and after.start == mention.stop and said.tells:
            mention.vouched = kind == Tag.NUMBER and said.word(mention.start - 1) != "i"
        if kind == Tag.DATE and count < 100:
            mention.kind, mention.value = kind, When(dates.day_number(count))
        elif kind == Tag.TIME and (count <= 24 or (count % 100 == 0 and count <= 2400)):
            mention.kind, mention.value = kind, Clock(count if count <= 24 else count // 100)
        elif kind == Tag.LENGTH:
            mention.kind, mention.value = kind, Length(count)


def _settle_shifts(said: Said, mentions: list[Mention]) -> None:
    """Once a stay is set, "a day earlier" moves one of its ends."""
    stay, values = said.task.scenario.stay, said.memory.values
    for mention in mentions:
        sign = {"earlier": -1, "later": 1}.get(said.word(mention.stop))
        if sign and mention.kind == Tag.LENGTH and stay and stay[1].name in values:
            if any(other.kind == Tag.DATE for other in mentions) or stay[0].name not in values:
                return
            slot = stay[bool(re.search(r"\b(leav|out|go|back|depart)", said.before(mention.start)))]
            day = date.fromisoformat(str(values[slot.name])) + timedelta(
                sign * mention.value.nights
            )
            mention.kind, mention.value = Tag.DATE, When(day.day, day.month, day.year)
            mention.options = {slot.name: day.isoformat()}


def _zero(said: Said) -> Iterator[Mention]:
    """As in "none" and "no children"."""
    if said.was_asked(SlotType.NUMBER) and {"none", "nobody"} & set(said.words):
        yield Mention(Tag.NUMBER, len(said.words), len(said.words) + 1, 0)
    slots = said.task.scenario.of_type(SlotType.NUMBER)
    for place, (word, noun) in enumerate(pairwise(said.words)):
        named = [slot for slot in slots if cues(slot) == {stem(noun)}]
        if word == "no" and named and len(slots) > 1 and named[0].required and noun != "people":
            yield Mention(Tag.NUMBER, place, place + 1, 0)


def _party(said: Said) -> Iterator[Mention]:
    """A number of people that she gives without a number."""
    if not any(map(counts_people, said.task.scenario.of_type(SlotType.NUMBER))):
        return
    asked = said.asked is not None and counts_people(said.asked)
    others = len(re.findall(r"\b(?:and|with|for) my \w+|^my \w+(?= and)", said.text))
    if others and re.search(
        r"\b(for me and|and (i|me)$)" + ("|me|with" if asked else ""), said.text
    ):
        if not re.search(r"\bmy (family|friends|children|kids|class)\b", said.text):
            yield Mention(Tag.NUMBER, 0, 0, 1 + others + said.text.count("my parents"))
    elif asked and re.search(r"\b((just|only|for) me|alone|myself|^me)\b", said.text):
        yield Mention(Tag.NUMBER, 0, 0, 1)


def _half_day(said: Said, mentions: list[Mention]) -> Iterator[Mention]:
    """ "In the evening" settles the hour that she gives with it, or before or after it."""
    if (late := half_day(said.words)) is None:
        return
    clocks = [mention for mention in mentions if mention.kind == Tag.TIME]
    for each in clocks:
        if each.value.late is None:
            each.value = Clock(each.value.hour, each.value.minute, late)
    if (
        not clocks
        and said.tells
        and set(said.words) - PADDING & {"morning", "afternoon", "evening", "am", "pm"}
    ):
        yield Mention(Tag.TIME, 0, 0, Clock(None, late=late))


def mentions_in(said: Said) -> list[Mention]:
    """In the order in which she said them."""
    found = _found(said)
    _settle_numbers(said, found)
    meant = [mention for mention in found if is_meant(said, mention)]
    _settle_shifts(said, meant)
    for city, region in pairwise([m for m in meant if m.kind == Tag.PLACE]):
        between = said.words[city.stop : region.start]
        if region.value in regions().values() and between in ((), ("in",)):
            meant.remove(region)
    if not any(mention.kind == Tag.NUMBER for mention in meant):
        meant += _party(said)
    return [*meant, *_zero(said), *_half_day(said, meant)]
