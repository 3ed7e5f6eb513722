"""The role-play task, and how it is read from JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from assessment.dialogue.goals import Goal, parse_goal
from assessment.dialogue.scenario import Scenario, parse_scenario
from assessment.dialogue.slots import Slot
from assessment.invalid import InvalidTask, check_weights, checking

CRITERIA = {"goal": 50, "independence": 15, "pronunciation": 20, "fluency": 15}
"""What the grade covers, and the default weights."""
_YEARS = range(1900, 9000)


@dataclass(frozen=True, slots=True)
class RolePlay:
    scenario: Scenario
    today: date = field(default_factory=date.today)
    goal: Goal = field(default_factory=dict)
    """Without one, any booking that she confirms reaches the goal."""
    rubric: Mapping[str, float] | None = None
    """Weights in place of those in `CRITERIA`."""
    texts: tuple[str, ...] = ()
    """The course's texts, whose words the recogniser expects."""

    def __post_init__(self) -> None:
        if self.rubric is not None:
            with checking("rubric"):
                check_weights(self.rubric, list(CRITERIA))

    @property
    def needed(self) -> list[Slot]:
        """The slots that the clerk asks for, in order."""
        return [slot for slot in self.scenario.slots if slot.required or slot.name in self.goal]


def parse_role_play(data: Mapping[str, Any]) -> RolePlay:
    scenario = parse_scenario(data.get("scenario"))
    with checking("today"):
        try:
            today = date.fromisoformat(str(data.get("today") or date.today()))
        except ValueError:
            today = date.min
        if today.year not in _YEARS:
            raise InvalidTask("Today is a date such as 2030-06-10.")
    goal = parse_goal(scenario, data.get("goal") or {}, today)
    return RolePlay(scenario, today, goal, data.get("rubric"))
