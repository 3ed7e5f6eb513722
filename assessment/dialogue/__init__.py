"""Role-play. These names load no model: `assessment.kinds.role_play` holds the conversation."""

from assessment.dialogue.goals import Goal, card_rows, goal_card
from assessment.dialogue.lines import fixed_lines
from assessment.dialogue.memory import MAX_TURNS, opening
from assessment.dialogue.scenario import Scenario, SideQuestion, parse_scenario, shipped_scenarios
from assessment.dialogue.slots import Slot, SlotType
from assessment.dialogue.task import CRITERIA, RolePlay, parse_role_play

__all__ = [
    "CRITERIA",
    "MAX_TURNS",
    "Goal",
    "RolePlay",
    "Scenario",
    "SideQuestion",
    "Slot",
    "SlotType",
    "card_rows",
    "fixed_lines",
    "goal_card",
    "opening",
    "parse_role_play",
    "parse_scenario",
    "shipped_scenarios",
]
