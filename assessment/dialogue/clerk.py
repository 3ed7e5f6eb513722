"""One turn of the conversation, from her words to the reply."""

import re
from dataclasses import asdict
from functools import lru_cache

from assessment.dialogue.memory import MAX_TURNS, Memory
from assessment.dialogue.policy import respond
from assessment.dialogue.said import Said
from assessment.dialogue.scenario import Scenario
from assessment.dialogue.slots import SlotType
from assessment.dialogue.task import RolePlay
from assessment.dialogue.tracking import track
from assessment.dialogue.understanding.labels import Intent, Tag
from assessment.dialogue.understanding.layout import HISTORY, MAX_WORDS, History, Role
from assessment.dialogue.understanding.model import Model
from assessment.dialogue.understanding.words import clerk_words
from assessment.dialogue.values.mending import mended, tidied
from assessment.dialogue.values.vocabulary import faint_cues
from assessment.results import Turn

MAX_CHARACTERS = 1_000
"""The clerk reads this much of a turn."""
_COUNTS = (SlotType.NUMBER, SlotType.END_DATE, SlotType.TIME)


@lru_cache(maxsize=50)
def _own_words(scenario: Scenario) -> frozenset[str]:
    listed = " ".join(
        choice.replace("|", " ") for slot in scenario.slots for choice in slot.choices
    )
    return frozenset(tidied(listed)).union(*map(faint_cues, scenario.slots))


def _history(task: RolePlay, memory: Memory) -> History:
    history: History = ((Role.CLERK, clerk_words(task.scenario.greeting)),)
    for turn in memory.turns[-HISTORY // 2 :]:
        history += ((Role.STUDENT, tidied(turn["heard"])), (Role.CLERK, clerk_words(turn["reply"])))
    return history


def read(task: RolePlay, memory: Memory, text: str, model: Model) -> Said | None:
    """None when the text has no word but fillers."""
    counting = any(slot.name == memory.asked for slot in task.scenario.of_type(*_COUNTS))
    words = mended(tidied(text)[:MAX_WORDS], counting, _own_words(task.scenario))
    return Said(task, memory, model.read(words, _history(task, memory))) if words else None


def take_turn(
    task: RolePlay, memory: Memory, text: str, model: Model, *, spoken: bool, unsure: bool
) -> Turn:
    """Changes `memory`. `unsure` says that the recogniser doubted these words."""
    text = " ".join(text[:MAX_CHARACTERS].split())
    said = read(task, memory, text, model)
    heard = (said, track(said)) if said and not memory.ended else None
    if spoken and heard and heard[0].intent == Intent.INFORM and not heard[1].given:
        # She gave a value that makes no sense, which is likelier our mishearing than her slip.
        unsure |= any(span.slot != Tag.CHOICE for span in heard[0].reading.spans)
    reply = respond(task, memory, heard, unsure=unsure)
    intent = said.intent if said else Intent.OTHER
    given = dict(heard[1].given) if heard else {}
    turn = Turn(
        text,
        str(Intent.INFORM if given and intent == Intent.OTHER else intent),
        given,
        " ".join(reply.sentences),
        reply.help,
        unsure,
        slow=intent == Intent.REPEAT and bool(re.search("slow|fast|quick", text.lower())),
        ended=memory.ended,
        spoken=spoken,
    )
    if len(memory.turns) < MAX_TURNS:
        memory.turns.append(asdict(turn) | {"words": []})
    return turn
