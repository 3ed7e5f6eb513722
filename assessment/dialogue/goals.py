"""Goal cards: what one student is to ask for."""

import random
from collections.abc import Mapping
from datetime import date, timedelta

from assessment.dialogue.scenario import Scenario
from assessment.dialogue.slots import DATES, Slot, SlotType, Value, shown, stored
from assessment.invalid import InvalidTask, checking

Goal = Mapping[str, Value]

HER_OWN = "Your choice"
_USUAL: dict[SlotType, tuple[str, ...]] = {
    SlotType.NUMBER: tuple("23456"),
    SlotType.TIME: tuple(f"{hour}:{half}" for hour in range(9, 18) for half in ("00", "30")),
    SlotType.PLACE: ("London", "Paris", "Berlin", "Madrid", "Tokyo", "Sydney", "Boston", "Rome"),
    SlotType.YES_NO: ("yes", "no"),
}


def usual_values(slot: Slot) -> list[Value]:
    """What a card may hold. Empty for a date, and where she gives her own answer."""
    return [stored(slot, each, date.min) for each in slot.names or _USUAL.get(slot.type, ())]


def goal_card(scenario: Scenario, seed: object, today: date) -> dict[str, Value]:
    """The same for the same seed and day. Dates, and times, are in the order of their slots."""
    rng = random.Random(str(seed))
    goal: dict[str, Value] = {}
    day = today + timedelta(rng.randint(3, 90))
    for slot in scenario.slots:
        if not slot.required:
            continue
        if slot.type in DATES:
            day += timedelta(rng.randint(2, 7))
            goal[slot.name] = day.isoformat()
        elif values := usual_values(slot):
            taken = [goal.get(other.name) for other in scenario.of_type(slot.type)]
            distinct = slot.type in (SlotType.PLACE, SlotType.TIME)
            fresh = [value for value in values if not (distinct and value in taken)]
            goal[slot.name] = rng.choice(fresh or values)
    times = [slot.name for slot in scenario.of_type(SlotType.TIME) if slot.required]
    if not any(slot.choices for slot in scenario.of_type(SlotType.TIME)):
        goal.update(zip(times, sorted(str(goal[name]) for name in times), strict=True))
    return goal


def card_rows(scenario: Scenario, goal: Goal) -> list[tuple[str, str]]:
    """Each label and value. What the clerk will ask, but the goal leaves open, is `HER_OWN`."""
    return [
        (slot.label, shown(slot, goal[slot.name]) if slot.name in goal else HER_OWN)
        for slot in scenario.slots
        if slot.required or slot.name in goal
    ]


def parse_goal(scenario: Scenario, data: object, today: date) -> dict[str, Value]:
    slots = {slot.name: slot for slot in scenario.slots}
    with checking("goal"):
        if not isinstance(data, Mapping) or not data.keys() <= slots.keys():
            raise InvalidTask(f"A goal is an object with any of {', '.join(slots)}.")
        goal = {}
        for name, written in data.items():
            try:
                if written is not None:
                    goal[name] = stored(slots[name], written, today)
            except ValueError as error:
                raise InvalidTask(f"The goal's {name} must be {error}.") from error
        return goal
