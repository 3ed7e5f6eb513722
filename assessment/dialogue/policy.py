"""What the clerk says next.

Each question has a ladder: ask, rephrase, hint. After that the clerk goes on to another and comes
back. Every turn that brings nothing new climbs a ladder, or soon will, so every conversation ends.
"""

import re
from dataclasses import dataclass, field

from assessment.dialogue import lines
from assessment.dialogue.lines import Line
from assessment.dialogue.memory import ANYTHING, CHANGE, CONFIRMATION, MAX_TURNS, Memory
from assessment.dialogue.questions import answer_to
from assessment.dialogue.said import Said
from assessment.dialogue.slots import Slot, SlotType
from assessment.dialogue.task import RolePlay
from assessment.dialogue.tracking import Update
from assessment.dialogue.understanding.labels import Intent
from assessment.results import Help

_REPHRASE, _HINT, _MOVE_ON, _GIVE_UP = 1, 2, 3, 5
"""The rungs of a ladder, as the number of times that its question has gone unanswered."""
_FREE_TURNS = 3
"""So many turns in a row may be pleasantries or "say that again" before the clerk rephrases."""
_PLEASANTRIES = {
    Intent.GREET: Line.HELLO,
    Intent.THANKS: Line.WELCOME,
    Intent.WAIT: Line.PATIENT,
    Intent.GOODBYE: Line.NOT_YET,
}
_OPENERS = {
    way
    for line in (Line.NOTED, Line.CHANGED, Line.LOST, Line.UNHEARD, Line.SMALL_TALK, Line.HELPFUL)
    for way in line.value
}
"""These are not worth saying again."""
_WANTS_A_HINT = r"\b(hint|example|(what|how)\b.*\bsay)\b"


@dataclass(slots=True)
class Reply:
    task: RolePlay
    memory: Memory
    sentences: list[str] = field(default_factory=list)
    help: Help | None = None

    def say(self, *parts: Line | str) -> None:
        turn = len(self.memory.turns)
        self.sentences += [part.way(turn) if isinstance(part, Line) else part for part in parts]

    def end(self, *parts: Line | str) -> None:
        self.say(*parts)
        self.memory.ended = True


def _missing(reply: Reply) -> list[Slot]:
    return [slot for slot in reply.task.needed if slot.name not in reply.memory.values]


def _ask_for_slot(reply: Reply, slot: Slot, rung: int) -> None:
    hint = lines.hint(slot, reply.task.goal)
    if slot.name in reply.memory.parts and rung < _HINT:
        exactly = Line.WHICH_HOUR if slot.type == SlotType.TIME else Line.WHICH_DAY
        reply.say(lines.rephrase(slot) if rung else exactly)
    elif rung < _MOVE_ON:
        reply.say([slot.question, lines.rephrase(slot), hint][rung])
    else:
        reply.say(Line.BACK, lines.rephrase(slot) if rung % 2 == 0 else slot.question, hint)


def _ask(reply: Reply, *, changing: bool = False) -> None:
    """The next question, at the rung that its ladder has reached."""
    task, memory = reply.task, reply.memory
    tries, slot = memory.tries, None
    if missing := _missing(reply):
        slot = min(missing, key=lambda each: max(tries.get(each.name, 0), _HINT))
        if slot.name != memory.asked and tries.get(memory.asked, 0) == _MOVE_ON:
            reply.say(Line.LATER)
    memory.asked = slot.name if slot else CHANGE if changing else CONFIRMATION
    rung = tries.get(memory.asked, 0)
    if rung >= _GIVE_UP:
        reply.end(Line.GIVE_UP)
    elif slot:
        _ask_for_slot(reply, slot, rung)
    elif changing:
        reply.say((Line.WHAT_CHANGE, Line.WHICH_PART, lines.change_hint(task))[min(rung, _HINT)])
    else:
        question = [Line.RIGHT, Line.YES_OR_NO, Line.CONFIRM_HINT][min(rung, _HINT)]
        reply.say(Line.CHECK, lines.recap(task, memory.values, memory.values), question)


def _ask_again(reply: Reply) -> None:
    _ask(reply, changing=reply.memory.asked == CHANGE)


def _stuck(reply: Reply, lead: Line | str, *, her_miss: bool, rung: int = 0) -> None:
    """Climb the ladder. Only her own misses make what comes of that count as help."""
    memory, asked = reply.memory, reply.memory.asked
    memory.tries[asked] = max(memory.tries.get(asked, 0) + 1, rung)
    if her_miss:
        memory.misses[asked] = max(memory.misses.get(asked, 0) + 1, rung)
    reply.say(lead)
    _ask_again(reply)
    earned = min(memory.tries.get(memory.asked, 0), memory.misses.get(memory.asked, 0))
    if her_miss and earned and not memory.ended:
        reply.help = Help.HINT if earned >= _HINT else Help.REPHRASE


def _take_news(reply: Reply, said: Said, update: Update) -> None:
    memory = reply.memory
    memory.idle, memory.last_changed = 0, update.changed or memory.last_changed
    for name in (*update.changed, *memory.parts, CONFIRMATION, CHANGE):
        memory.tries.pop(name, None)
        memory.misses.pop(name, None)
    reply.say(update.problem or (Line.CHANGED if update.is_correction else Line.NOTED))
    # Saying it back lets her put a mishearing right at once. The last summary does that too.
    if _missing(reply) and (echo := lines.recap(reply.task, memory.values, update.changed)):
        reply.say(echo)
    if said.intent == Intent.QUESTION and (said.answer or not said.wants):
        reply.say(said.answer or Line.UNKNOWN)
    _ask(reply)


def _books(said: Said, update: Update) -> bool:
    """A yes to the summary, with at most an extra that the clerk had not asked for."""
    agreed = said.memory.asked == CONFIRMATION and said.agrees and not update.problem
    return bool(agreed) and not update.is_correction and "but" not in said.words


def _states_her_business(said: Said) -> bool:
    """As in "I need a hotel", which is a good start though it fills no slot."""
    first = said.memory.asked == ANYTHING or said.memory.turns[-1]["intent"] != Intent.INFORM
    return said.tells and (said.memory.asked == ANYTHING or (first and said.wants))


def _without_news(reply: Reply, said: Said, update: Update, unsure: bool) -> None:
    memory, intent = reply.memory, said.intent
    patient = memory.idle <= _FREE_TURNS
    lately = [turn["intent"] for turn in memory.turns[-_FREE_TURNS:]]
    courtesy: Line | str | None = _PLEASANTRIES.get(intent)
    if intent == Intent.QUESTION:
        opens = memory.asked == ANYTHING and said.wants
        courtesy = said.answer or (Line.WILLING if opens else Line.UNKNOWN)
        patient |= said.answer is not None and memory.idle <= 3 * _FREE_TURNS
    elif update.given or (not memory.values and _states_her_business(said)):
        courtesy = Line.WILLING
    elif intent == Intent.INFORM and not update.problem:
        # "With breakfast, please" is a wish that a side question's answer meets.
        wish = answer_to(said.words, reply.task.scenario, None) if said.wants else None
        courtesy = wish or (Line.UNKNOWN if said.enquires else None)

    if intent == Intent.GOODBYE and intent in lately[-2:]:
        reply.end(Line.FAREWELL)
    elif intent == Intent.REPEAT and lately != [intent] * _FREE_TURNS:
        reply.say(Line.WILLING, *memory.last_said)
    elif intent == Intent.RESTART and memory.values:
        memory.values, memory.parts, memory.nights = {}, {}, None
        reply.say(Line.AFRESH)
        _ask(reply)
    elif memory.asked == CONFIRMATION and said.agrees is False and not update.problem:
        reply.say(Line.APOLOGY, *filter(None, [said.answer]))
        _ask(reply, changing=True)
    elif memory.asked == CHANGE and (said.agrees or "nothing" in said.words):
        memory.tries[CHANGE] = memory.tries.get(CHANGE, 0) + 1
        reply.say(Line.NOTED)
        _ask(reply)
    elif courtesy and patient and not update.problem:
        reply.say(courtesy)
        _ask_again(reply)
    elif courtesy or intent == Intent.REPEAT:
        _stuck(reply, update.problem or courtesy or Line.WILLING, her_miss=False)
    elif unsure:
        _stuck(reply, update.problem or Line.UNHEARD, her_miss=False)
    elif intent == Intent.HELP:
        rung = _HINT if re.search(_WANTS_A_HINT, said.text) else _REPHRASE
        _stuck(reply, Line.HELPFUL, her_miss=True, rung=rung)
    else:
        chatting = intent == Intent.OTHER and len(said.words) > 3
        _stuck(reply, update.problem or (Line.SMALL_TALK if chatting else Line.LOST), her_miss=True)


def respond(
    task: RolePlay, memory: Memory, heard: tuple[Said, Update] | None, *, unsure: bool
) -> Reply:
    """`heard` is None when the clerk heard no words. It changes `memory`."""
    reply = Reply(task, memory)
    memory.idle += 1
    if memory.ended:
        reply.say(Line.OVER)
    elif heard is None:
        _stuck(reply, Line.UNHEARD if unsure else Line.LOST, her_miss=not unsure)
    elif _books(*heard):
        memory.confirmed = True
        reply.end(Line.DONE, *filter(None, [heard[0].answer]), task.scenario.closing)
    elif heard[1].is_news:
        _take_news(reply, *heard)
    else:
        _without_news(reply, *heard, unsure)
    if len(memory.turns) + 1 >= MAX_TURNS and not memory.ended:
        reply = Reply(task, memory)
        reply.end(Line.GIVE_UP)
    if heard is None or heard[0].intent != Intent.REPEAT:
        memory.last_said = reply.sentences[reply.sentences[0] in _OPENERS :]
    _make_fresh(reply)
    return reply


def _make_fresh(reply: Reply) -> None:
    """The clerk never gives the same reply as in either of her last two turns."""
    lately = [turn["reply"] for turn in reply.memory.turns[-2:]]
    for opening in ([], *([way] for way in Line.ONCE_MORE.value)):
        if " ".join([*opening, *reply.sentences]) not in lately:
            reply.sentences[:0] = opening
            return
