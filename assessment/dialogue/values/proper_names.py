"""Finds places and people. The model marks them out, so they need not be in any list."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from assessment.closed import english as en
from assessment.dialogue.said import Mention, Said
from assessment.dialogue.slots import SlotType
from assessment.dialogue.understanding.labels import Intent, Tag
from assessment.dialogue.understanding.layout import Words
from assessment.dialogue.understanding.places import cities, lookalikes, regions
from assessment.dialogue.values.choices import phrases
from assessment.dialogue.values.mending import tidied
from assessment.dialogue.values.sounds import nearest
from assessment.dialogue.values.vocabulary import PADDING, faint_cues, is_ordinary, stems
from assessment.text.dictionary import look_up

_PLACES = (Tag.PLACE, Tag.ORIGIN, Tag.REJECTED)
_LONGEST = 4
_SPELLED_ALIKE = 0.65
_AROUND_A_CITY = en.words("city town centre center central downtown area hotel station airport")
_TOWNS = stems(["city", "town", "country"])
_IN_A_NAME = en.words("new port san santa saint fort north south east west lake")


def _own_places(said: Said) -> dict[Words, str]:
    own: dict[Words, str] = {}
    for slot in said.task.scenario.of_type(SlotType.PLACE):
        own |= phrases(slot)
        if wanted := str(said.task.goal.get(slot.name, "")):
            own.setdefault(tidied(wanted), wanted)
    return own


def _free_runs(said: Said, taken: set[int], tags: tuple[Tag, ...]) -> Iterator[tuple[int, int]]:
    """The model's spans, without what is taken or is padding at their ends."""
    for tag, start, stop in said.reading.spans:
        places = [p for p in range(start, stop) if p not in taken and said.words[p] not in PADDING]
        if tag in tags and places and taken.isdisjoint(range(places[0], places[-1])):
            yield places[0], places[-1] + 1


def _by_sound(words: Words, own: dict[Words, str]) -> str | None:
    """A name that the dictionary has is likely a real place, so it must sound the same."""
    named = all(map(look_up, words)) and not all(map(is_ordinary, words))
    for known, ease in ((own, 0.06), (cities(), 0.0)):
        alike, phrase = nearest(words, (each for each in known if len("".join(each)) > 3))
        spelled = OSA.normalized_similarity("".join(words), "".join(phrase)) >= _SPELLED_ALIKE
        if alike >= 0.95 or (spelled and alike >= (0.9 if named else 0.8 - ease)):
            return known[phrase]
    return None


def _longest_listed(words: Words, listed: dict[Words, str]) -> tuple[int, int] | None:
    ranges = (
        (start, start + size)
        for size in range(_LONGEST + 1, 0, -1)
        for start in range(len(words) - size + 1)
    )
    return next((each for each in ranges if words[slice(*each)] in listed), None)


def _place_named(words: Words, own: dict[Words, str]) -> str | None:
    known = cities() | own
    if found := _longest_listed(words, known):
        rest = words[: found[0]] + words[found[1] :]
        whole = found[0] and words[found[0] - 1] in _IN_A_NAME
        if not whole and (rest in regions() or all(is_ordinary(w) or len(w) < 3 for w in rest)):
            return known[words[slice(*found)]]
    if words in regions():
        return regions()[words]
    for cut in range(1, len(words)):
        if words[cut:] in regions():
            return _place_named(words[:cut], own) or " ".join(words[:cut]).title()
    return _by_sound(words, own)


def _parted(said: Said, start: int, stop: int, known: dict[Words, str]) -> list[tuple[int, int]]:
    """With no comma to hear, "not Paris, Rome" looks like one name."""
    journey = len(said.task.scenario.of_type(SlotType.PLACE)) > 1
    for cut in range(stop - 1, start, -1):
        first, second = said.words[start:cut], said.words[cut:stop]
        if first in known and first + second not in known and second not in regions():
            replaced = said.word(start - 1) == "not" or known[first] in said.memory.values.values()
            if replaced or (journey and second in known):
                return [(start, cut), (cut, stop)]
    return [(start, stop)]


def _lookalike(said: Said, start: int, stop: int, own: dict[Words, str]) -> Mention | None:
    """The "little" of Little Rock is padding elsewhere, so the name may start a word sooner."""
    for first in (max(start - 1, 0), start):
        if (words := said.words[first:stop]) in lookalikes() and words not in own:
            return Mention(Tag.PLACE, first, stop, lookalikes()[words], vouched=True)
    return None


def places(said: Said, taken: set[int]) -> Iterator[Mention]:
    own = _own_places(said)
    answer = said.core if said.was_asked(SlotType.PLACE) and not taken else None
    if answer and (town := _lookalike(said, *answer, own)):
        yield town
    runs = list(_free_runs(said, taken, _PLACES))
    # After "in", what the model took for a thing is a place if it is no word, or sounds like one.
    for start, stop in _free_runs(said, taken, (Tag.CHOICE,)):
        words = said.words[start:stop]
        if said.word(start - 1) == "in" and not runs:
            sounds = nearest(words, cities() | own)[0] >= 0.95
            runs += [(start, stop)] if sounds or not any(map(is_ordinary, words)) else []
    for start, stop in (part for run in runs for part in _parted(said, *run, cities() | own)):
        words = tuple(word for word in said.words[start:stop] if word not in _AROUND_A_CITY)
        whole = said.words[start:stop]
        if not words or len(words) > _LONGEST + 2:
            continue
        known = (cities() | own).get(whole)
        if not known and _is_about_the_booking(said, words) and said.word(start - 1) != "in":
            continue
        known = known or _place_named(words, own)
        led = said.word(start - 1) in en.PREPOSITIONS or said.word(start - 2) in ("to", "from")
        placed = led or taken or said.wants or said.objects or said.is_bare(start, stop + 1)
        if not placed and words not in cities() | own:
            continue
        if all(map(is_ordinary, words)):
            plausible = said.tells and (led or len(whole) > 1)
        else:
            plausible = led or len(whole) < 3 or any(len(word) < 4 for word in whole)
        if known or (plausible and min(map(len, whole)) > 1):
            name = known or " ".join(whole).title()
            yield Mention(Tag.PLACE, start, stop, name, firm=bool(known))
    listed = cities() | own
    while found := _longest_listed(
        tuple("" if place in taken else word for place, word in enumerate(said.words)), listed
    ):
        words = said.words[slice(*found)]
        firm = words in own or (len(words[-1]) > 3 and not all(map(is_ordinary, words)))
        yield Mention(
            Tag.PLACE,
            *found,
            listed[words],
            firm=firm or len(words) > 1,
            vouched=words not in cities(),
        )
    if said.was_asked(SlotType.PLACE) and not taken and (near := _nearly_listed(said, own)):
        yield Mention(Tag.PLACE, 0, len(said.words), near)
    if said.was_asked(SlotType.PLACE) and not taken and said.core and _could_be_a_town(said):
        yield Mention(
            Tag.PLACE, *said.core, said.words[said.core[0]].title(), firm=False, vouched=True
        )


def _could_be_a_town(said: Said) -> bool:
    """One strange word that can be pronounced. The model cannot tell Plovdiv from nonsense."""
    word, *others = [word for word in said.words if word not in PADDING]
    if (
        others
        or said.intent not in (Intent.OTHER, Intent.INFORM)
        or len(word) < 5
        or is_ordinary(word)
    ):
        return False
    typed_at_random = re.search(r"[^aeiouy]{4}|(.)\1\1|^(..+)\2|asd|qwe|bla+h", word)
    return not typed_at_random and len(re.findall("[aeiouy]", word)) >= len(word) / 4


def _nearly_listed(said: Said, own: dict[Words, str]) -> str | None:
    """For a whole answer that the model took for another word, such as "pairs"."""
    words = tuple(word for word in said.words if word not in ("in", "to", "from", "please"))
    if not 0 < len(words) <= 2 or _is_about_the_booking(said, words):
        return None
    alike, phrase = nearest(words, own)
    misspelled = alike >= 0.7 and OSA.distance(" ".join(words), " ".join(phrase)) == 1
    return own[phrase] if alike >= 0.9 or misspelled else None


def _is_about_the_booking(said: Said, words: Words) -> bool:
    """A "room" sounds like Rome, but in a hotel it is a room."""
    about = {cue for slot in said.task.scenario.slots for cue in faint_cues(slot)}
    return stems(words) <= about


def local_places(said: Said, taken: set[int]) -> Iterator[Mention]:
    """A taxi's places are not towns, which are all that the model knows: "the old museum"."""
    slots = said.task.scenario.of_type(SlotType.PLACE)
    towns = [faint_cues(slot) & _TOWNS or phrases(slot).keys() & cities().keys() for slot in slots]
    if any(towns) or said.intent in (Intent.HELP, Intent.REPEAT) or said.answer:
        return
    for start, word in enumerate(said.words):
        led = said.word(start - 2) in ("from", "to", "at") and said.word(start - 1) == "the"
        answers = said.was_asked(SlotType.PLACE) and said.tells and said.is_bare(start, start + 3)
        if (led or answers) and word not in PADDING and start not in taken:
            stop = start + 1
            while said.word(stop) not in {*PADDING, ""} and stop not in taken:
                stop += 1
            yield Mention(
                Tag.PLACE, start, stop, " ".join(said.words[start:stop]).title(), vouched=True
            )


def _as_name(words: Words) -> str:
    """A name that she spells out stands in place of the word before it."""
    text = re.sub(r"\bdouble (\w)\b", r"\1 \1", " ".join(words))
    text = re.sub(r"(?:\w\w+ )?\b(\w(?: \w){2,})\b", lambda found: found[1].replace(" ", ""), text)
    return text.title()


def people(said: Said, taken: set[int]) -> Iterator[Mention]:
    for start, stop in list(_free_runs(said, taken, (Tag.NAME,))):
        yield Mention(Tag.NAME, start, stop, _as_name(said.words[start:stop]), firm=False)
    if taken:
        return
    spelled = re.search(r"(?:\b(?:double )?[a-z]\b ?){3,}", said.text)
    if found := re.search(r"\bmy (?:\w+ )?name(?: is|'s) ", said.text):
        start = found.string[: found.end()].count(" ")
        stop = start + 1 + (said.word(start + 1) not in {*PADDING, ""})
        if said.word(start) not in ("wrong", "not", "incorrect"):
            yield Mention(Tag.NAME, start, stop, _as_name(said.words[start:stop]))
    elif said.was_asked(SlotType.NAME) and spelled:
        yield Mention(Tag.NAME, 0, len(said.words), _as_name(tuple(spelled[0].split())))
    elif said.was_asked(SlotType.NAME) and said.core and not said.corrects:
        words = said.words[slice(*said.core)]
        unusual = not any(map(is_ordinary, words))
        named = said.reading.belief(*said.core, Tag.NAME) > 0.1 or words == said.words
        plausible = (said.intent == Intent.INFORM and (unusual or named)) or (
            said.intent == Intent.OTHER and unusual and all(map(look_up, words))
        )
        if plausible and len(words) <= 3 and not set(words) & (en.NUMBERS | en.TIMES | PADDING):
            yield Mention(Tag.NAME, *said.core, _as_name(words))
