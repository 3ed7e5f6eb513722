"""All that the clerk remembers of a conversation. It is saved as JSON between turns."""

from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any

from assessment.dialogue.lines import sentences
from assessment.dialogue.slots import Value
from assessment.dialogue.task import RolePlay

MAX_TURNS = 40
"""The clerk ends the conversation politely at this turn."""

# What the clerk may be waiting for, besides a slot. No slot's name starts with a space.
ANYTHING = " anything"
CONFIRMATION = " confirmation"
CHANGE = " change"


@dataclass(slots=True)
class Memory:
    values: dict[str, Value] = field(default_factory=dict)
    nights: int | None = None
    """The length of the stay, when that is how she gave its end."""
    until: dict[str, int] = field(default_factory=dict)
    """Or else the end as she said it, since "Friday" depends on a start that may come later."""
    parts: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each slot, the half of a value that she has given, such as a month."""
    asked: str = ANYTHING
    last_said: list[str] = field(default_factory=list)
    """What "say that again" repeats."""
    last_changed: list[str] = field(default_factory=list)
    tries: dict[str, int] = field(default_factory=dict)
    """How often each question has gone unanswered, whoever's fault that was."""
    misses: dict[str, int] = field(default_factory=dict)
    """How often that was her own."""
    idle: int = 0
    """Turns since the last one that told the clerk something new."""
    confirmed: bool = False
    ended: bool = False
    turns: list[dict[str, Any]] = field(default_factory=list)
    """Each is a `Turn`."""

    @classmethod
    def load(cls, state: dict[str, Any]) -> "Memory":
        return cls(**deepcopy(state))

    def save(self) -> dict[str, Any]:
        return asdict(self)


def opening(task: RolePlay) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The state before her first turn, and the sentences of the greeting."""
    greeting = sentences(task.scenario.greeting)
    return Memory(last_said=list(greeting)).save(), greeting
