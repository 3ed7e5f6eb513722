"""The result of a conversation: her goal, the help that she needed, and how she spoke."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from statistics import fmean
from typing import TYPE_CHECKING, Any

from assessment.dialogue.memory import Memory
from assessment.dialogue.slots import Slot, SlotType, Value, shown, stored
from assessment.dialogue.task import CRITERIA, RolePlay
from assessment.dialogue.understanding.places import cities
from assessment.dialogue.values.mending import tidied
from assessment.dialogue.values.sounds import likeness
from assessment.dialogue.values.vocabulary import stems
from assessment.results import Flag, GoalItem, Help, Result, Status, Tip, Turn
from assessment.tips import MAX_TIPS, sound_tips

if TYPE_CHECKING:
    from assessment.free_speech import Delivery

HELP_COSTS = {Help.REPHRASE: 10, Help.HINT: 20}
UNCONFIRMED = 0.6
"""The share of the goal's marks that details earn when she never agreed to the booking."""
_IN_WORDS = (SlotType.CHOICE, SlotType.PLACE, SlotType.NAME, SlotType.TEXT)
_DOUBT_OF_A_MISS = {True: 45.0, False: 15.0}
"""When a spoken conversation missed its goal, by whether we were unsure of any turn."""


def _is_met(slot: Slot, wanted: Value, got: Value) -> bool:
    one, other = tidied(str(wanted)), tidied(str(got))
    if slot.type == SlotType.NAME:
        return likeness(one, other) >= 0.7  # Nobody can hear how a name is spelled.
    if slot.type == SlotType.PLACE:
        return cities().get(one, one) == cities().get(other, other)
    if slot.type == SlotType.TEXT:
        return (stems(one) or set(one)) <= stems(other) | set(other)
    return wanted == got


def _still_valid(task: RolePlay, values: dict[str, Value]) -> dict[str, Value]:
    """A teacher may have changed a slot's type since the conversation, and marked it again."""
    kept = {}
    for slot in task.scenario.slots:
        with suppress(KeyError, ValueError):
            value = values[slot.name]
            kept[slot.name] = (
                str(value) if slot.type in _IN_WORDS else stored(slot, value, task.today)
            )
    return kept


def _goal_items(task: RolePlay, memory: Memory) -> tuple[GoalItem, ...]:
    items = []
    for slot in task.needed:
        wanted, got = task.goal.get(slot.name), memory.values.get(slot.name)
        met = got is not None and (wanted is None or _is_met(slot, wanted, got))
        texts = (None if value is None else shown(slot, value) for value in (wanted, got))
        items.append(GoalItem(slot.name, slot.label, next(texts), next(texts), met))
    return tuple(items)


def _state(task: RolePlay, memory: Memory) -> dict[str, Any]:
    state: dict[str, Any] = {
        slot.name: memory.values.get(slot.name) for slot in task.scenario.slots
    }
    if stay := task.scenario.stay:
        days = [date.fromisoformat(state[slot.name]) for slot in stay if state[slot.name]]
        state.setdefault("nights", (days[1] - days[0]).days if len(days) == 2 else memory.nights)
    return state


def _delivery_scores(deliveries: Sequence["Delivery"]) -> dict[str, float]:
    """Each turn counts by its words."""
    marked = [each for each in deliveries if each.scores]
    weights = [len(each.words) for each in marked]
    return {
        name: round(fmean([each.scores[name] for each in marked], weights), 1)
        for name in (marked[0].scores if marked else ())
    }


def _grade(task: RolePlay, scores: dict[str, float], met: float) -> float:
    """The rest counts as far as she got the job done, so fluent small talk earns nothing."""
    marks = {
        "independence": scores["independence"],
        "pronunciation": scores.get("accuracy"),
        "fluency": scores.get("fluency"),
    }
    earned = {name: met * mark for name, mark in marks.items() if mark is not None}
    earned["goal"] = scores["goal"]
    weights = [(task.rubric or CRITERIA).get(name, 0) for name in earned]
    return round(fmean(list(earned.values()), weights) if any(weights) else scores["goal"], 1)


def _advice(items: Sequence[GoalItem], memory: Memory) -> list[Tip]:
    if wrong := [item.label for item in items if item.got is not None and not item.met]:
        text = f"Listen to the clerk's summary, and say no if it is wrong: {', '.join(wrong)}."
        return [Tip("goal", text)]
    if not memory.confirmed:
        return [Tip("goal", "Give the clerk every detail on your card, then say yes to finish.")]
    return []


def result_of(
    task: RolePlay,
    memory: Memory,
    deliveries: Sequence["Delivery | None"],
    first_language: str | None,
) -> Result:
    """`deliveries` has one item for each turn: None where she typed, or we heard nothing."""
    turns = [
        Turn(**{**turn, "words": (), "help": turn["help"] and Help(turn["help"])})
        for turn in memory.turns
    ]
    for place, each in enumerate(deliveries):
        if each:
            turns[place] = replace(turns[place], words=each.words, scores=each.scores)
    spoken = [each for each in deliveries if each]
    memory = replace(memory, values=_still_valid(task, memory.values))
    items = _goal_items(task, memory)
    met = fmean(item.met for item in items)
    cost = sum(HELP_COSTS[turn.help] for turn in turns if turn.help)
    scores = {
        "goal": round(100 * met * (1 if memory.confirmed else UNCONFIRMED), 1),
        "independence": max(100.0 - cost, 0.0),
        **_delivery_scores(spoken),
    }
    completed = memory.confirmed and met == 1
    unsure = [
        turn.unsure and not turn.slots and turn.intent in ("other", "inform") for turn in turns
    ]
    # Pronunciation is a part of the grade, so an expert's other view of it matters only in part.
    doubt = fmean([each.doubt for each in spoken]) * met / 3 if spoken else 0.0
    if not completed and any(turn.spoken for turn in turns):
        doubt = max(doubt, _DOUBT_OF_A_MISS[any(turn.unsure for turn in turns)])
    words = tuple(word for turn in turns for word in turn.words)
    return Result(
        Status.SCORED,
        transcript=" ".join(turn.heard for turn in turns if turn.heard),
        grade=_grade(task, scores, met),
        scores=scores,
        words=words,
        tips=(*_advice(items, memory), *sound_tips(words, first_language))[:MAX_TIPS],
        turns=tuple(turns),
        state=_state(task, memory),
        goal=items,
        confirmed=memory.confirmed,
        completed=completed,
        flags=(Flag.HARD_TO_HEAR,) if not completed and sum(unsure) >= 2 else (),
        doubt=round(doubt, 1),
    )
