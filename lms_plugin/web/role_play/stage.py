"""A conversation, arranged for the templates under `web/role_play/`."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.dialogue import Scenario, card_rows, parse_role_play, parse_scenario
from assessment.dialogue.goals import HER_OWN
from assessment.dialogue.slots import shown
from speaking.models.conversations import Conversation, Exchange
from speaking.models.tasks import Spec
from speaking.rules import TaskProgress
from speaking.rules import role_play as rules

if TYPE_CHECKING:
    from lms_plugin.web.sheets import Sheet


@dataclass(frozen=True, slots=True)
class GoalCard:
    scenario: Scenario
    rows: list[tuple[str, str]]

    @classmethod
    def of(cls, dealt: Spec) -> "GoalCard":
        task = parse_role_play(dealt)
        rows = card_rows(task.scenario, task.goal)
        own = _("Your choice")
        return cls(
            task.scenario, [(label, own if text == HER_OWN else text) for label, text in rows]
        )


@dataclass(frozen=True)
class Bubbles:
    """One exchange."""

    exchange: Exchange
    marked: dict[str, Any] | None = None
    """The same turn in the evaluation, which has her words' verdicts."""

    @property
    def said(self) -> str:
        return self.exchange.typed or (self.exchange.outcome or {}).get("heard", "")

    @property
    def understood(self) -> list[tuple[str, str]]:
        """The label and value of each thing that the clerk took from her turn."""
        scenario = parse_scenario(self.exchange.conversation.spec["scenario"])
        values = (self.exchange.outcome or {}).get("slots", {})
        return [
            (slot.label, "–" if values[slot.name] is None else shown(slot, values[slot.name]))
            for slot in scenario.slots
            if slot.name in values
        ]

    @property
    def has_failed(self) -> bool:
        return self.exchange.outcome is None and not self.exchange.is_unfinished


@dataclass(frozen=True)
class Stage:
    """A conversation that is under way, or a finished one to replay."""

    conversation: Conversation
    task: TaskProgress | None = None
    types: bool = False

    max_seconds = rules.MAX_TURN_S
    max_characters = rules.MAX_TURN_CHARS

    @cached_property
    def card(self) -> GoalCard:
        return GoalCard.of(self.conversation.spec)

    @cached_property
    def exchanges(self) -> list[Exchange]:
        return list(self.conversation.exchanges.all())

    @property
    def log(self) -> list[Bubbles]:
        return [Bubbles(exchange) for exchange in self.exchanges]

    @property
    def latest(self) -> Exchange:
        return self.exchanges[-1]

    @property
    def is_overdue(self) -> bool:
        deadline = self.task and rules.deadline_of(self.conversation, self.task)
        return bool(deadline and deadline <= timezone.now())

    @property
    def may_start_again(self) -> bool:
        """At once, when this try has been used."""
        task = self.task
        return bool(task and not task.assignment.is_timed and task.attempts_left not in (0, 1))


@dataclass(frozen=True)
class SheetPart:
    sheet: "Sheet"

    @cached_property
    def stage(self) -> Stage | None:
        """Her conversation that is under way."""
        task = self.sheet.task
        hers = Conversation.objects.filter(person=self.sheet.person_id, item=task.item)
        conversation = hers.filter(submission=None).first()
        types = task.is_preview or task.assignment.types
        return Stage(conversation, task, types) if conversation else None

    @cached_property
    def unmarked(self) -> Stage | None:
        """Her latest, while no feedback replays it: its mark is to come, held, or refused."""
        task, feedback = self.sheet.task, self.sheet.feedback
        if not task.takes or (feedback and feedback.template) or task.running:
            return None
        conversation = Conversation.objects.filter(submission=task.takes[-1]).first()
        return Stage(conversation) if conversation else None

    @cached_property
    def card(self) -> GoalCard:
        """For her next try."""
        return GoalCard.of(rules.next_deal(self.sheet.task, self.sheet.person_id))
