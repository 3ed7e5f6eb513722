"""A role-play in the editor: a shipped scenario, or the teacher's own in plain fields."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.dialogue import CRITERIA, SlotType, parse_scenario, shipped_scenarios
from assessment.dialogue.scenario import MAX_SLOTS
from lms_plugin.web.editor.bodies import Body, lines_of
from lms_plugin.web.role_play.feedback import SCORE_LABELS
from speaking.models.tasks import Spec

if TYPE_CHECKING:
    from lms_plugin.web.editor.cards import Card

OWN = "own"
TYPE_LABELS = {
    SlotType.CHOICE: _("One from a list"),
    SlotType.NUMBER: _("A number"),
    SlotType.DATE: _("A date"),
    SlotType.END_DATE: _("A last day, after a date"),
    SlotType.TIME: _("A time"),
    SlotType.PLACE: _("A place"),
    SlotType.NAME: _("A name"),
    SlotType.YES_NO: _("Yes or no"),
    SlotType.PHONE: _("A telephone number"),
    SlotType.TEXT: _("Any words"),
}
WEIGHT_LABELS = SCORE_LABELS | {"pronunciation": SCORE_LABELS["accuracy"]}

_TEXTS = ("title", "clerk", "setting", "greeting", "closing")
_SLOT_TEXTS = ("label", "type", "question", "rephrase", "hint", "phrase")
_SLOT_FIELDS = (*_SLOT_TEXTS, "choices", "optional", "unseen")
_UNSEEN = ("name", "cues")
_PREFIXES = tuple(f"slot{number}-" for number in range(1, MAX_SLOTS + 1))
_WEIGHTS = {f"weight-{name}": name for name in CRITERIA}
_ANSWER_MARK = "="


@dataclass(frozen=True, slots=True)
class SlotRow:
    prefix: str
    values: dict[str, str]
    shown: bool


class RolePlayBody(Body):
    fields = (
        "scenario",
        *_TEXTS,
        "name",
        "questions",
        *(prefix + name for prefix in _PREFIXES for name in _SLOT_FIELDS),
        *_WEIGHTS,
    )
    folded = tuple(_WEIGHTS)
    template = "web/role_play/editor/card.html"
    more = "web/role_play/editor/weights.html"
    preview = "web/role_play/editor/preview.html"

    types = TYPE_LABELS.items()

    @property
    def keys(self) -> tuple[str, ...]:
        return ("scenario", "rubric")

    @property
    def shipped(self) -> list[tuple[str, Any]]:
        return list(shipped_scenarios().items())

    def values_of(self, spec: Spec) -> dict[str, str]:
        scenario = spec.get("scenario") or next(iter(shipped_scenarios()))
        values = dict.fromkeys(self.fields, "")
        if rubric := spec.get("rubric"):
            values |= {field: f"{rubric.get(name, 0):g}" for field, name in _WEIGHTS.items()}
        parsed = parse_scenario(scenario)
        if isinstance(scenario, str):
            return values | {"scenario": parsed.name}
        return values | own_values(parsed.to_dict()) | {"name": scenario.get("name") or ""}

    def spec_of(self, values: Mapping[str, str]) -> Spec:
        chosen = values["scenario"]
        spec: Spec = {"scenario": _own_scenario(values) if chosen == OWN else chosen}
        given = {name: values[field].strip() for field, name in _WEIGHTS.items()}
        if any(given.values()):
            spec["rubric"] = {name: _number(text or "0") for name, text in given.items()}
        return spec

    def problems(self, card: "Card", spec: Spec) -> dict[str, str]:
        lines = lines_of(card.values["questions"]) if card.values["scenario"] == OWN else []
        if any(_ANSWER_MARK not in line for line in lines):
            return {"questions": gettext("On each line put a question, then =, then its answer.")}
        return {}


def slot_rows(values: Mapping[str, str]) -> list[SlotRow]:
    """All that there can be. The empty ones stay hidden until she adds one."""
    rows = [{name: values[prefix + name] for name in _SLOT_FIELDS} for prefix in _PREFIXES]
    used = [_is_used(row) for row in rows]
    used[0] |= not any(used)
    return [SlotRow(*row) for row in zip(_PREFIXES, rows, used, strict=True)]


def weight_rows(values: Mapping[str, str]) -> list[tuple[str, str, str, int]]:
    """Each one's field, label, value and default."""
    return [
        (field, str(WEIGHT_LABELS[name]), values[field], CRITERIA[name])
        for field, name in _WEIGHTS.items()
    ]


def own_values(scenario: Mapping[str, Any]) -> dict[str, str]:
    """The fields for `Scenario.to_dict()`."""
    values = {"scenario": OWN} | {name: scenario.get(name, "") for name in _TEXTS}
    values["questions"] = "\n".join(
        f"{side['question']} {_ANSWER_MARK} {side['answer']}"
        for side in scenario.get("questions", ())
    )
    for prefix, slot in zip(_PREFIXES, scenario["slots"], strict=False):
        choices = slot.get("choices", ())
        row = {name: slot.get(name, "") for name in _SLOT_TEXTS} | {
            "choices": ("\n" if {",", "|"} & set("".join(choices)) else ", ").join(choices),
            "optional": "" if slot.get("required", True) else "on",
            "unseen": json.dumps(
                {name: slot[name] for name in ("label", *_UNSEEN) if name in slot}
            ),
        }
        values |= {prefix + name: value for name, value in row.items()}
    return values


def _own_scenario(values: Mapping[str, str]) -> Spec:
    scenario: Spec = {name: text for name in ("name", *_TEXTS) if (text := values[name].strip())}
    scenario["slots"] = [_slot(row.values) for row in slot_rows(values) if _is_used(row.values)]
    sides = (line.partition(_ANSWER_MARK) for line in lines_of(values["questions"]))
    questions = [
        {"question": question.strip(), "answer": answer.strip()}
        for question, mark, answer in sides
        if mark
    ]
    return scenario | {"questions": questions} if questions else scenario


def _is_used(row: Mapping[str, str]) -> bool:
    return any(row[name].strip() for name in ("label", "question", "choices"))


def _slot(row: Mapping[str, str]) -> Spec:
    slot: Spec = {name: row[name].strip() for name in _SLOT_TEXTS if row[name].strip()}
    choices = lines_of(row["choices"])
    if len(choices) == 1:
        choices = lines_of(choices[0].replace(",", "\n"))
    if choices:
        slot["choices"] = choices
    if row["optional"]:
        slot["required"] = False
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        unseen = json.loads(row["unseen"], parse_constant=int)
        # They describe the thing that was there, and would mislead the clerk about another.
        if unseen["label"] == slot["label"]:
            slot |= {name: unseen[name] for name in _UNSEEN if name in unseen}
    return slot


def _number(text: str) -> float | str:
    """The text itself if it is none, for the library to refuse."""
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        return text
