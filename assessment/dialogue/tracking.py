"""State tracking: writes what one turn says into the clerk's memory."""

import re
from dataclasses import dataclass
from statistics import mean

from assessment.dialogue.adjusting import Pairs, adjusted
from assessment.dialogue.goals import usual_values
from assessment.dialogue.lines import Line
from assessment.dialogue.memory import CHANGE, CONFIRMATION
from assessment.dialogue.mentions import mentions_in
from assessment.dialogue.placing import holds, journey, placed
from assessment.dialogue.said import Mention, Said
from assessment.dialogue.slots import DATES, Slot, SlotType, Value
from assessment.dialogue.stay import Diary
from assessment.dialogue.understanding.labels import Intent, Tag
from assessment.dialogue.values.times import Clock, minutes_of
from assessment.dialogue.values.vocabulary import PEOPLE, cues, stem, stems
from assessment.text.dictionary import look_up

_MOST_WORDS = 15
_LEAD_IN = (
    r"^((yes|well|ok|okay|so|oh|i think|because) )*"
    r"((it's|it is|that's)( for)? |for |(i'd|we'd) like |i've got |"
    r"(i|we) (have got|have|want|need|would like|live (at|in|on)) )?"
)
_WHAT_IS_WRONG = r"\b(wrong|change|incorrect|mistake|not (right|correct|good)|different|another)\b"
_PARTS = {
    SlotType.DATE: "date day arrival month",
    SlotType.END_DATE: "nights length stay",
    SlotType.TIME: "time hour",
    SlotType.NUMBER: "number",
    SlotType.PLACE: "place city",
}


@dataclass(frozen=True, slots=True)
class Update:
    given: dict[str, Value | None]
    """The slots that the turn spoke of, with their values now."""
    changed: list[str]
    """Those whose value is new, or gone."""
    is_news: bool
    """The clerk learnt something, if only half a value."""
    is_correction: bool
    problem: Line | None = None


def _note_time(said: Said, slot: Slot, clock: Clock) -> None:
    memory = said.memory
    now = memory.values.get(slot.name)
    if clock.hour is None and (now is None or not said.corrects):
        if now is None:
            memory.parts[slot.name] = {"late": int(bool(clock.late))}
        return
    if clock.hour is None:
        hour, minute = divmod(minutes_of(now or ""), 60)
        clock = Clock((hour - 1) % 12 + 1, minute, clock.late)
    if (part := memory.parts.pop(slot.name, None)) and clock.late is None:
        clock = Clock(clock.hour, clock.minute, bool(part["late"]))
    usual = minutes_of(now) if now else mean(map(minutes_of, usual_values(slot))) + 1
    memory.values[slot.name] = clock.nearest(usual)


def _forget(said: Said, slot: Slot) -> None:
    said.memory.values.pop(slot.name, None)
    if slot.type == SlotType.END_DATE:
        said.memory.nights = None


def _note(said: Said, pairs: Pairs) -> Line | None:
    memory, diary = said.memory, Diary(said.task, said.memory)
    wanted = [(slot, mention) for slot, mention in pairs if not mention.rejected]
    for slot, mention in pairs:
        if not mention.rejected:
            continue
        if slot not in dict(wanted) and holds(said, slot, mention):
            _forget(said, slot)
        elif slot in dict(wanted) and mention.kind == Tag.DATE and not holds(said, slot, mention):
            # "June tenth, sorry, the twelfth" keeps its month, and "sorry, July" its day.
            diary.note(slot, mention.value, None)
    diary.problem = None
    ends = [m.value for slot, m in wanted if slot == diary.last and m.kind == Tag.DATE]
    people: dict[Slot, dict[str, int]] = {}
    for slot, mention in sorted(wanted, key=lambda pair: pair[0] == diary.last):
        if mention.kind == Tag.DATE:
            diary.note(slot, mention.value, ends[-1] if ends else None)
        elif mention.kind == Tag.LENGTH:
            diary.note_length(mention.value)
        elif mention.kind == Tag.TIME:
            _note_time(said, slot, mention.value)
        elif mention.kind == Tag.NUMBER and (who := said.word(mention.stop)) in PEOPLE:
            # Two adults and a child are three, unless she also says how many they are in all.
            groups = people.setdefault(slot, {})
            groups["all" if re.match("people|person|guest", who) else stem(who)] = mention.value
            memory.values[slot.name] = groups.get("all") or sum(groups.values())
        else:
            memory.values[slot.name] = mention.options.get(slot.name, mention.value)
    return diary.problem


def _yes_or_no(said: Said, told: bool) -> Pairs:
    pairs = []
    for slot in said.task.scenario.of_type(SlotType.YES_NO):
        places = [place for place, word in enumerate(said.words) if stem(word) in cues(slot)]
        value = None
        if places and said.intent != Intent.QUESTION and (said.tells or slot == said.asked):
            value = not re.search(r"\b(no|not|without|don't|never)\b", said.before(places[-1], 3))
            if re.search(_WHAT_IS_WRONG, said.text):
                continue
        elif slot == said.asked and not (told and said.agrees is False):
            value = said.agrees
        if value is not None:
            pairs.append((slot, Mention(Tag.CHOICE, 0, 0, value)))
    return pairs


def _free_text(said: Said, pairs: Pairs) -> Pairs:
    """Her own words, for a slot that takes any. They outrank a doubtful value inside them."""
    slots = said.task.scenario.of_type(SlotType.TEXT)
    if not slots or any(slot in slots for slot, _ in pairs):
        return pairs
    taken = {place for _, mention in pairs for place in range(mention.start, mention.stop)}
    spans = [
        span
        for span in said.reading.spans
        if span.slot == Tag.CHOICE and taken.isdisjoint(range(span.start, span.stop))
    ]
    slot = said.asked if said.asked in slots else None
    listed = [each for each in slots if each.choices and each.name not in said.memory.values]
    fond = re.match(r"(i|we) (really )?(like|love) (?!to )", said.text)
    sure = said.reading.intents[Intent.INFORM] > 0.8 and not fond
    spans = [span for span in spans if all(map(look_up, said.words[span.start : span.stop]))]
    if spans and sure and listed and slot in (None, listed[0]):
        _, start, stop = spans[0]
        start -= said.word(start - 1) in ("a", "an", "my")
        stop += 3 * (said.words[stop : stop + 2] == ("in", "my"))  # "A pain in my knee"
        value = " ".join(said.words[start:stop])
        return [*pairs, (listed[0], Mention(Tag.CHOICE, start, stop, value))]
    if slot is None or not said.core or any(mention.firm for _, mention in pairs):
        return pairs
    # A slot with a list is about one subject, so small talk does not answer it.
    anything = said.intent in (Intent.INFORM, Intent.OTHER) and not slot.choices
    if sure or (anything and look_up(said.words[said.core[0]])):
        text = re.sub(f"{_LEAD_IN}| (please|thanks|thank you)$", "", said.text)
        return [(slot, Mention(Tag.CHOICE, 0, 0, " ".join(text.split()[:_MOST_WORDS])))]
    return pairs


def _said_to_be_wrong(said: Said) -> list[Slot]:
    """The slots that she names without a new value: "the date is wrong"."""
    complains = said.memory.asked == CHANGE or re.search(_WHAT_IS_WRONG, said.text)
    checking = said.memory.asked == CONFIRMATION and said.objects
    if not (complains or checking) or said.answer or said.intent == Intent.AFFIRM:
        return []
    filled = [slot for slot in said.task.scenario.slots if slot.name in said.memory.values]
    text, named = said.text.replace("checking", "check"), stems(said.words)
    by_label = [
        s for s in filled if " ".join(re.findall("[a-z]+", s.label.lower())) in text and cues(s)
    ]
    by_label = [slot for slot in by_label if len(slot.label) > 4]
    if "dates" in said.words:
        return [slot for slot in filled if slot.type in DATES]
    by_cue = [slot for slot in filled if named & cues(slot)]
    by_type = [slot for slot in filled if named & stems(_PARTS.get(slot.type, "").split())]
    return (by_label or by_cue or by_type)[:1]


def _not_offered(said: Said) -> bool:
    named = any(span.slot == Tag.CHOICE for span in said.reading.spans)
    return named and said.tells and said.was_asked(SlotType.CHOICE)


def _goes_nowhere(said: Said) -> bool:
    """Whether a journey now ends where it starts, which her card does not ask for."""
    if not (slots := journey(said.task.scenario)):
        return False
    got, wanted = (
        [each.get(slot.name) for slot in slots] for each in (said.memory.values, said.task.goal)
    )
    return got[0] is not None and got[0] == got[1] and got != wanted


def track(said: Said) -> Update:
    memory = said.memory
    before, halves = dict(memory.values), (dict(memory.parts), memory.nights)
    pairs = _free_text(said, adjusted(said, placed(said, mentions_in(said))))
    pairs += _yes_or_no(said, bool(pairs))
    problem = _note(said, pairs)
    if _goes_nowhere(said) and not said.corrects and said.was_asked(SlotType.PLACE):
        memory.values.pop(memory.asked, None)
        pairs, problem = [pair for pair in pairs if pair[0] != said.asked], Line.SAME_PLACE
    elif not pairs:
        for slot in _said_to_be_wrong(said):
            _forget(said, slot)
    slots = [slot.name for slot in said.task.scenario.slots]
    changed = [name for name in slots if before.get(name) != memory.values.get(name)]
    if not pairs and not changed and _not_offered(said):
        problem = Line.NOT_OFFERED
    spoken_of = {
        slot.name for slot, mention in pairs if not mention.rejected
    } & memory.values.keys()
    return Update(
        {name: memory.values.get(name) for name in slots if name in {*spoken_of, *changed}},
        changed,
        bool(changed) or halves != (memory.parts, memory.nights),
        any(name in before for name in changed),
        problem,
    )
