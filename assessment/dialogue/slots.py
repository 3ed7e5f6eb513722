"""The things that a clerk asks for, and how their values are stored and shown."""

import re
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from assessment.text.calendar import MONTHS

Value = str | int | bool
"""A date is ISO, a time is `19:30`, a number is an int, and yes or no is a bool."""


class SlotType(StrEnum):
    CHOICE = "choice"
    NUMBER = "number"
    DATE = "date"
    END_DATE = "end_date"
    """Ends what the `date` before it starts. "Three nights" answers it too."""
    TIME = "time"
    PLACE = "place"
    NAME = "name"
    YES_NO = "yes_no"
    PHONE = "phone"
    TEXT = "text"


DATES = (SlotType.DATE, SlotType.END_DATE)


@dataclass(frozen=True, slots=True)
class Slot:
    name: str
    label: str
    type: SlotType
    question: str
    choices: tuple[str, ...] = ()
    """Each is a value and then its other names, with bars between: "twin|two beds".

    A `choice` takes only these. For another type they are what goal cards draw from.
    """
    rephrase: str = ""
    hint: str = ""
    """A sentence that she could say, with {} for the value."""
    phrase: str = ""
    """How the clerk repeats the value, such as "for {} person/people"."""
    cues: tuple[str, ...] = ()
    """Words that point to this slot, beyond those of its label."""
    required: bool = True
    """The clerk notes an optional slot, and asks for it only if her goal has it."""

    @property
    def names(self) -> dict[str, tuple[str, ...]]:
        """Each listed value, and all its names."""
        split = (tuple(filter(None, map(str.strip, each.split("|")))) for each in self.choices)
        return {names[0]: names for names in split if names}


def stored(slot: Slot, written: object, today: date) -> Value:
    """A value as someone wrote it in a goal or a list. Raises ValueError with what was expected."""
    text = str(written).strip()
    if slot.type in DATES:
        years = [f"{today.year + ahead}-" for ahead in range(5)] if len(text) == 5 else [""]
        for year in years:
            try:
                day = date.fromisoformat(year + text)
            except ValueError:
                continue
            if day >= today or not year:
                return day.isoformat()
        raise ValueError("a date such as 2030-06-10")
    if slot.type == SlotType.TIME:
        found = re.fullmatch(
            r"([01]?\d|2[0-3])(?:[:.]([0-5]\d))? ?(?:([ap])\.?m\.?)?", text.lower()
        )
        if not found:
            raise ValueError("a time such as 19:30")
        hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1])
        return f"{hour:02}:{found[2] or '00'}"
    if slot.type == SlotType.NUMBER:
        if not re.fullmatch("[0-9]{1,6}", text):
            raise ValueError("a whole number")
        return int(text)
    if slot.type == SlotType.YES_NO:
        if text.lower() not in ("yes", "true", "no", "false"):
            raise ValueError("yes or no")
        return text.lower() in ("yes", "true")
    if slot.type == SlotType.PHONE:
        if not re.fullmatch(r"[0-9]{3,15}", digits := re.sub("[ ()+-]", "", text)):
            raise ValueError("a telephone number")
        return digits
    for value, names in slot.names.items():
        if text.casefold() in map(str.casefold, names):
            return value
    if slot.type == SlotType.CHOICE:
        raise ValueError(f"one of {', '.join(slot.names)}")
    if not isinstance(written, str) or not 0 < len(text) <= 100:
        raise ValueError("a few words")
    return text


def shown(slot: Slot, value: Value) -> str:
    """As the card prints it and the clerk says it."""
    if slot.type in DATES:
        day = date.fromisoformat(str(value))
        ending = "th" if day.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10)
        return f"{MONTHS[day.month - 1].title()} {day.day}{ending or 'th'}"
    if slot.type == SlotType.TIME:
        hour, minute = map(int, str(value).split(":"))
        minutes = f":{minute:02}" if minute else ""
        return f"{(hour - 1) % 12 + 1}{minutes} {'am' if hour < 12 else 'pm'}"
    if slot.type == SlotType.YES_NO:
        return "yes" if value else "no"
    return " ".join(str(value)) if slot.type == SlotType.PHONE else str(value)


def filled(pattern: str, slot: Slot, value: Value) -> str:
    """`pattern` with the value for {}, and with "a" and "person/people" made to agree."""
    text = shown(slot, value)
    if slot.type == SlotType.NUMBER:
        pattern = re.sub(r"(\w+)/(\w+)", r"\1" if value == 1 else r"\2", pattern)
    if re.match("(?!one|eu)[aeio]", text.lower()):
        pattern = re.sub(r"\b([Aa]) \{\}", r"\1n {}", pattern)
    return pattern.replace("{}", text)
