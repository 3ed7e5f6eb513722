"""A scenario is data: who the clerk is, what she needs to know, and what else she can answer."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, fields, is_dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from assessment.dialogue.slots import DATES, Slot, SlotType, stored
from assessment.invalid import InvalidTask, check_text, checking
from assessment.text.spelling import plain

MAX_SLOTS = 10
MAX_CHOICES = 60
MAX_QUESTIONS = 30
MAX_LINE = 300
MAX_NAME = 100
MAX_OTHER_NAMES = 12
SHIPPED = ("hotel", "restaurant", "train", "appointment")


@dataclass(frozen=True, slots=True)
class SideQuestion:
    question: str
    """Bars part several ways to ask it."""
    answer: str


@dataclass(frozen=True, slots=True)
class Scenario:
    name: str
    title: str
    slots: tuple[Slot, ...]
    clerk: str = "Clerk"
    setting: str = ""
    """What the student is told before she starts."""
    greeting: str = "Hello. How can I help you?"
    closing: str = "That's all done. Goodbye!"
    questions: tuple[SideQuestion, ...] = ()

    def of_type(self, *types: SlotType) -> list[Slot]:
        return [slot for slot in self.slots if slot.type in types]

    @property
    def stay(self) -> tuple[Slot, Slot] | None:
        """The `end_date` slot and the date that it follows, earlier first."""
        dates = self.of_type(*DATES)
        ends = [place for place, slot in enumerate(dates) if slot.type == SlotType.END_DATE]
        return (dates[ends[0] - 1], dates[ends[0]]) if ends else None

    def to_dict(self) -> dict[str, Any]:
        """What `parse_scenario` reads, without the fields that have their default."""
        return _written(self)


def _written(value: Any) -> Any:
    if is_dataclass(value):
        return {
            field.name: _written(getattr(value, field.name))
            for field in fields(value)
            if field.default is MISSING or getattr(value, field.name) != field.default
        }
    if isinstance(value, tuple):
        return list(map(_written, value))
    return value.value if isinstance(value, SlotType) else value


@cache
def shipped_scenarios() -> dict[str, Scenario]:
    folder = Path(__file__).parent / "scenarios"
    return {
        name: parse_scenario(json.loads((folder / f"{name}.json").read_bytes())) for name in SHIPPED
    }


def parse_scenario(data: object) -> Scenario:
    """A shipped scenario's name, or a whole one. Fields that we do not know are ignored."""
    with checking("scenario"):
        if isinstance(data, str) and data.strip().lower() in SHIPPED:
            return shipped_scenarios()[data.strip().lower()]
        if not isinstance(data, Mapping):
            raise InvalidTask(f"A scenario is one of {', '.join(SHIPPED)}, or a whole scenario.")
        texts = _texts(data, "name", "title", "clerk", "setting", "greeting", "closing")
        title = texts.pop("title", "") or texts.get("name", "")
        if not title:
            raise InvalidTask("Give the scenario a title.")
        slots = tuple(map(_slot, _listed(data, "slots", MAX_SLOTS)))
        _check_together(slots)
        questions = tuple(map(_side_question, _listed(data, "questions", MAX_QUESTIONS)))
        name = texts.pop("name", "") or _key(title) or "scenario"
        return Scenario(name, title, slots, questions=questions, **texts)


def _key(label: str) -> str:
    return "_".join(re.findall(r"\w+", plain(label).lower()))


def _texts(data: Mapping[str, Any], *names: str) -> dict[str, str]:
    """Those of the fields that are not blank."""
    given = {name: data[name] for name in names if data.get(name) is not None}
    for name, text in given.items():
        check_text(text, f"The {name}", MAX_NAME if name in ("name", "label") else MAX_LINE)
    return {name: " ".join(text.split()) for name, text in given.items() if text.strip()}


def _listed(data: Mapping[str, Any], name: str, limit: int) -> Sequence[Any]:
    items = data.get(name) or []
    if not isinstance(items, list | tuple) or len(items) > limit:
        raise InvalidTask(f"The {name} are a list of at most {limit}.")
    return items


def _phrases(data: Mapping[str, Any], name: str) -> tuple[str, ...]:
    items = [str(i) if type(i) is int else i for i in _listed(data, name, MAX_CHOICES)]
    for item in items:
        check_text(item, f"Each of the {name}", MAX_LINE)
        if item.count("|") > MAX_OTHER_NAMES:
            raise InvalidTask(f"Each of the {name} may have {MAX_OTHER_NAMES} other names at most.")
    return tuple(" ".join(item.split()) for item in items if item.replace("|", "").strip())


def _slot(data: object) -> Slot:
    if not isinstance(data, Mapping):
        raise InvalidTask('A slot is an object such as {"label": "Day", "type": "date"}.')
    texts = _texts(data, "name", "label", "question", "rephrase", "hint", "phrase")
    label = texts.pop("label", "") or texts.get("name", "").replace("_", " ").capitalize()
    if not _key(label):
        raise InvalidTask("Give each thing that the clerk asks for a label, such as Size.")
    choices = _phrases(data, "choices")
    kind = data.get("type") or (SlotType.CHOICE if choices else SlotType.TEXT)
    if kind not in list(SlotType):
        raise InvalidTask(f"{label}: the type is one of {', '.join(SlotType)}.")
    if not isinstance(required := data.get("required", True), bool):
        raise InvalidTask(f"{label}: required is true or false.")
    ask = "Would you like {}?" if kind == SlotType.YES_NO else "Can you tell me the {}, please?"
    if kind == SlotType.NUMBER and label.lower().endswith(("s", "people", "children")):
        ask = "Can you tell me the {}, please?" if " of " in label else "How many {}?"
    slot = Slot(
        texts.pop("name", "") or _key(label),
        label,
        SlotType(kind),
        texts.pop("question", "") or ask.format(label.lower()),
        choices,
        cues=_phrases(data, "cues"),
        required=required,
        **texts,
    )
    _check_slot(slot)
    return slot


def _check_slot(slot: Slot) -> None:
    if slot.phrase and "{}" not in slot.phrase:
        raise InvalidTask(f"{slot.label}: put {{}} in the phrase, where the value goes.")
    if slot.type == SlotType.CHOICE and len(slot.names) < 2:
        raise InvalidTask(f"{slot.label}: give at least two choices.")
    if slot.type in DATES and slot.choices:
        raise InvalidTask(f"{slot.label}: a date takes no choices. Each card gets a date to come.")
    for value in slot.names:
        if not re.search("[a-z0-9]", plain(value).lower()):
            raise InvalidTask(f'{slot.label}: write "{value}" in English letters.')
        try:
            stored(slot, value, date.min)
        except ValueError as error:
            raise InvalidTask(f'{slot.label}: "{value}" is not {error}.') from error


def _check_together(slots: Sequence[Slot]) -> None:
    if not any(slot.required for slot in slots):
        raise InvalidTask("Give the clerk at least one thing to ask for.")
    names = [slot.name for slot in slots]
    for slot in slots:
        if names.count(slot.name) > 1:
            raise InvalidTask(f"{slot.label} is there twice. Give each its own label.")
    dates = [slot.type for slot in slots if slot.type in DATES]
    if dates.count(SlotType.END_DATE) > 1 or dates[:1] == [SlotType.END_DATE]:
        raise InvalidTask("There can be one end date, and it must come after a date.")


def _side_question(data: object) -> SideQuestion:
    texts = _texts(data, "question", "answer") if isinstance(data, Mapping) else {}
    if len(texts) < 2:
        raise InvalidTask("Each side question needs a question and an answer.")
    return SideQuestion(**texts)
