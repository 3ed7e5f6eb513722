"""Values that she gives by way of others: "one more person", "an hour later"."""

import re
from collections.abc import Iterator

from assessment.dialogue.placing import journey
from assessment.dialogue.said import Mention, Said
from assessment.dialogue.slots import Slot, SlotType
from assessment.dialogue.understanding.labels import Intent, Tag
from assessment.dialogue.values.times import Clock, minutes_of
from assessment.dialogue.values.tokens import Tokens
from assessment.dialogue.values.vocabulary import PEOPLE, counts_people, cues

Pairs = list[tuple[Slot, Mention]]
Found = Iterator[tuple[Slot, Mention]]

_WHO = f"(?:{'|'.join(sorted(PEOPLE - {'us'}))}|friend|colleagues?)"
_HERSELF = r"(?:me|myself|i|(?:i|i'm|i am|i will) (?:come|coming|go|going|travel\w*))"
_PARTNER = "(?:wife|husband|partner|girlfriend|boyfriend)"
_COUNT = r"(?P<count>\d\d?)"
_REVERSED = r"\b(other way a?round|the opposite( way| direction)?$|(swap|switch|reverse) them)\b"
_MINUTES_IN = {"half an hour": 30, "half hour": 30, "quarter of an hour": 15, "an hour": 60}


def _head_count(said: Said) -> Found:
    """Only where one slot counts everybody, and not adults and children apart."""
    slots = list(filter(counts_people, said.task.scenario.of_type(SlotType.NUMBER)))
    if len(slots) != 1 or cues(slots[0]) & {"adult", "child"}:
        return
    slot, tokens = slots[0], Tokens(said.words, ())
    if isinstance(now := said.memory.values.get(slot.name), int):
        for pattern in (
            rf"{_COUNT} (?:more|extra|less|fewer) {_WHO}",
            rf"{_COUNT} {_WHO} (?:more|less|fewer)",
        ):
            for found, start, stop in tokens.take(pattern):
                count = now + int(found["count"]) * (-1 if re.search("less|fewer", found[0]) else 1)
                if count > 0:
                    yield slot, Mention(Tag.CHOICE, start, stop, count)
    if said.tells or said.asked == slot:
        for pattern in (
            rf"(?<!and ){_HERSELF} (?:and|with|plus) (?:my {_PARTNER} and )?(?:my |our )?"
            rf"{_COUNT} (?:other )?{_WHO}(?! and my)",
            rf"{_COUNT} {_WHO} (?:and|plus) (?:me|myself|i$)",
        ):
            for found, start, stop in tokens.take(pattern):
                count = int(found["count"]) + 1 + bool(re.search(_PARTNER, found[0]))
                yield slot, Mention(Tag.CHOICE, start, stop, count)


def _moved_time(said: Said) -> Found:
    slots = said.task.scenario.of_type(SlotType.TIME)
    if len(slots) != 1 or not (now := said.memory.values.get(slots[0].name)):
        return
    gap = rf"(?:{'|'.join(_MINUTES_IN)}|{_COUNT} (?P<unit>hour|minute)s?)"
    for found, start, stop in Tokens(said.words, ()).take(rf"(?P<gap>{gap}) (?:later|earlier)"):
        each = 60 if found["unit"] == "hour" else 1
        by = _MINUTES_IN.get(found["gap"]) or int(found["count"]) * each
        hour, minute = divmod(minutes_of(now) + (by if found[0].endswith("later") else -by), 60)
        if 0 <= hour < 24:
            yield slots[0], Mention(Tag.TIME, start, stop, Clock(hour, minute, hour >= 12))


def _reversed_journey(said: Said) -> Found:
    ends = journey(said.task.scenario)
    places = [said.memory.values.get(slot.name) for slot in ends]
    if all(places) and re.search(_REVERSED, said.text):
        for slot, place in zip(ends, places[::-1], strict=True):
            yield slot, Mention(Tag.PLACE, 0, 0, place)


def adjusted(said: Said, pairs: Pairs) -> Pairs:
    """`pairs` with these values too, unless she also gave that slot's value outright."""
    if said.intent == Intent.QUESTION and (said.answer or not said.wants):
        return pairs
    for slot, mention in (*_head_count(said), *_moved_time(said), *_reversed_journey(said)):
        others = [pair for pair in pairs if not mention.start <= pair[1].start < mention.stop]
        refused = re.search(r"\b(not|don't|can't|cannot)( \w+){0,2}$", said.before(mention.start))
        if not refused and slot not in dict(others):
            pairs = [*others, (slot, mention)]
    return pairs
