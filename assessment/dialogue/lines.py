"""Everything that the clerk can say."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum

from assessment.dialogue.goals import Goal, usual_values
from assessment.dialogue.slots import DATES, Slot, SlotType, Value, filled
from assessment.dialogue.task import RolePlay

_MOST_LISTED = 6
_LEADING = re.compile(r"(in|at|on|for|from|to|until|with|without|under|by|\w+ing)\b")


class Line(Enum):
    """Sentences that hold no value. Where there are several ways, the clerk takes turns."""

    NOTED = ("Certainly.", "Thank you.", "Very good.", "All right.")
    CHANGED = ("No problem.", "Of course.", "That's fine.")
    WILLING = ("Of course.", "Certainly.")
    HELLO = ("Hello!", "Nice to talk to you.")
    WELCOME = ("You're welcome.", "My pleasure.")
    PATIENT = ("Take your time.", "No hurry.")
    SMALL_TALK = ("I see.", "All right.")
    LOST = ("Sorry, I didn't understand.", "I'm sorry, I'm not sure what you mean.")
    UNHEARD = ("Sorry, I didn't hear that well.", "Sorry, the line is not very good.")
    HELPFUL = ("No problem.", "Don't worry.")
    UNKNOWN = ("I'm sorry, I don't know that.", "I'm afraid I can't tell you that.")
    NOT_OFFERED = ("I'm sorry, we don't have that.",)
    NO_SUCH_DATE = ("Sorry, there is no such date.",)
    TOO_EARLY = ("Sorry, the last day must come after the first.",)
    TOO_LONG = ("Sorry, we can't do that number of days.",)
    SAME_PLACE = ("Sorry, those are the same place.",)
    NOT_YET = ("Before you go, we haven't finished yet.",)
    AFRESH = ("All right, let's start again.",)
    LATER = ("Let's come back to that.",)
    BACK = ("Let's try this one again.", "One more try.")
    ONCE_MORE = ("Once more.", "Here it is again.", "Let me say it one more time.")
    APOLOGY = ("I'm sorry.", "Oh, sorry.")
    CHECK = ("Let me check.", "So, here is what I have.")
    RIGHT = ("Is that right?", "Is that all correct?")
    YES_OR_NO = ("Is everything OK? Please say yes or no.",)
    CONFIRM_HINT = ("You can say: Yes, that's right. Or tell me what is wrong.",)
    WHAT_CHANGE = ("What would you like to change?",)
    WHICH_PART = ("Which part is wrong?",)
    WHICH_DAY = ("Which day, exactly?",)
    WHICH_HOUR = ("At what time, exactly?",)
    DONE = ("Wonderful.",)
    GIVE_UP = ("I'm sorry, we can't finish this today. Please try again later. Goodbye.",)
    FAREWELL = ("All right. Goodbye!",)
    OVER = ("We have finished. Goodbye!", "That's all for today. Goodbye!", "Have a nice day!")

    def way(self, turn: int) -> str:
        return self.value[turn % len(self.value)]


_REPHRASES = {
    SlotType.NUMBER: "Please tell me a number.",
    SlotType.DATE: "Please tell me the day and the month.",
    SlotType.END_DATE: "Please tell me the last day, or how many days.",
    SlotType.TIME: "Please tell me a time.",
    SlotType.PLACE: "Please tell me the name of the place.",
    SlotType.NAME: "Please tell me the name.",
    SlotType.YES_NO: "Please say yes or no.",
    SlotType.PHONE: "Please say the numbers one by one.",
    SlotType.TEXT: "A few words are enough.",
}
_HINTS = {
    SlotType.CHOICE: "I would like {}, please.",
    SlotType.DATE: "On {}, please.",
    SlotType.END_DATE: "Until {}, please.",
    SlotType.TIME: "At {}, please.",
    SlotType.NAME: "The name is {}.",
    SlotType.PHONE: "The number is {}.",
}
_SAMPLES: dict[SlotType, Value] = {
    SlotType.DATE: "2000-06-10",
    SlotType.END_DATE: "2000-06-15",
    SlotType.NAME: "Anna Lee",
    SlotType.PHONE: "5550123",
}
_PHRASES = {SlotType.DATE: "on {}", SlotType.END_DATE: "until {}", SlotType.TIME: "at {}"}


def sentences(*texts: str) -> tuple[str, ...]:
    stop = r"(?<!\b[DM]r\.)(?<!\bM[sr]\.)(?<!\bMrs\.)(?<!\bSt\.)(?<=[.?!]) +(?=[A-Z])"
    return tuple(part for text in texts for part in re.split(stop, text) if part)


def _either(values: Sequence[str]) -> str:
    *others, last = values[:_MOST_LISTED]
    return f"{', '.join(others)} or {last}" if others else last


def offer(slot: Slot) -> str:
    return f"You can choose {_either(list(slot.names))}."


def rephrase(slot: Slot) -> str:
    if slot.rephrase:
        return slot.rephrase
    return (
        f"{slot.question} {offer(slot) if slot.type == SlotType.CHOICE else _REPHRASES[slot.type]}"
    )


def hint(slot: Slot, goal: Goal) -> str:
    """A sentence that she could say, with her own card's value if it has one."""
    value = goal.get(slot.name, next(iter(usual_values(slot)), _SAMPLES.get(slot.type)))
    if value is None and (not slot.hint or "{}" in slot.hint):
        return f"Just tell me the {slot.label.lower()}, in one or two words."
    pattern = slot.hint or _HINTS.get(slot.type, "{}, please.")
    if slot.type == SlotType.YES_NO and not slot.hint:
        pattern = "Yes, please." if value else "No, thank you."
    opener = "You can say" if slot.name in goal else "For example, you can say"
    return f"{opener}: {pattern if value is None else filled(pattern, slot, value)}"


def change_hint(task: RolePlay) -> str:
    return f"You can say: I want to change the {task.needed[0].label.lower()}."


def recap(task: RolePlay, values: Goal, names: Iterable[str]) -> str:
    """These values in one sentence: "A double room in Paris from June 10th."."""
    wanted = set(names) & values.keys()
    flowing, labelled = [], []
    for slot in task.scenario.slots:
        if slot.name not in wanted:
            continue
        alone = len(task.scenario.of_type(slot.type)) == 1
        phrase = slot.phrase or (_PHRASES.get(slot.type, "") if alone else "")
        if phrase:
            flowing.append((slot, filled(phrase, slot, values[slot.name])))
        else:
            labelled.append(f"{slot.label}: {filled('{}', slot, values[slot.name])}.")
    flowing.sort(key=lambda pair: (bool(_LEADING.match(pair[1])), pair[0].type == SlotType.NAME))
    text = ""
    for slot, phrase in flowing:
        runs_on = _LEADING.match(phrase) and (slot.type in (*DATES, SlotType.PLACE, SlotType.TIME))
        text += (" " if runs_on else ", ") + phrase if text else phrase[0].upper() + phrase[1:]
    return " ".join([*labelled, f"{text}."] if text else labelled)


def fixed_lines(task: RolePlay) -> tuple[str, ...]:
    """The sentences that hold none of her values, so that a voice can say them ahead of time.

    Every reply starts with one. The likeliest come first.
    """
    scenario = task.scenario
    texts = [
        scenario.greeting,
        *Line.NOTED.value,
        *(slot.question for slot in scenario.slots),
        scenario.closing,
        *(way for line in Line for way in line.value),
        *map(rephrase, scenario.slots),
        *(offer(slot) for slot in scenario.slots if slot.choices),
        *(side.answer for side in scenario.questions),
        change_hint(task),
    ]
    return tuple(dict.fromkeys(sentences(*texts)))
