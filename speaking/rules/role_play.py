"""Which goal card a student gets, and how long her conversation may go on."""

from datetime import date, datetime

from django.utils import timezone

from assessment.dialogue import MAX_TURNS, goal_card, parse_scenario
from speaking.models import Standing
from speaking.models.conversations import Conversation
from speaking.models.tasks import Spec
from speaking.rules.tracks import secret_number
from speaking.rules.tries import TaskProgress

MAX_TURN_S = 30
MAX_TURN_BYTES = 1_000_000
MAX_TURN_CHARS = 500
# The clerk ends it at `MAX_TURNS`, but does not know of turns that failed on our side.
MAX_EXCHANGES = MAX_TURNS + 20
MAX_EXCHANGES_A_DAY = 2000


def dealt(spec: Spec, seed: object, today: date) -> Spec:
    """The task with a goal and a date. Those that it has of its own stay."""
    day = date.fromisoformat(spec["today"]) if spec.get("today") else today
    goal = spec.get("goal") or goal_card(parse_scenario(spec["scenario"]), seed, day)
    return spec | {"today": day.isoformat(), "goal": goal}


def next_deal(task: TaskProgress, person_id: int) -> Spec:
    """Each try has a new card. Only using a try changes it, so she cannot look for an easy one."""
    tries = sum(take.uses_attempt or take.is_practice for take in task.takes)
    seed = f"{secret_number(person_id, task.item)}:{tries}"
    return dealt(task.item.version.spec, seed, timezone.localdate())


def deadline_of(conversation: Conversation, task: TaskProgress) -> datetime | None:
    """After this she may say no more in it."""
    if turn := next((turn for turn in task.turns if turn.pk == conversation.turn_id), None):
        return task.deadline_of(turn)
    if conversation.standing == Standing.PRACTICE or task.is_preview or task.is_reopened:
        return None
    return task.assignment.closes_at
