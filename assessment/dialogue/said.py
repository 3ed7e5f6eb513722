"""One turn as the clerk has read it, before any value is taken from it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from assessment.closed import english as en
from assessment.dialogue.memory import CHANGE, CONFIRMATION, Memory
from assessment.dialogue.questions import answer_to
from assessment.dialogue.slots import DATES, Slot, SlotType, Value
from assessment.dialogue.task import RolePlay
from assessment.dialogue.understanding.labels import Intent, Tag
from assessment.dialogue.understanding.layout import Words
from assessment.dialogue.understanding.model import Reading
from assessment.dialogue.values.vocabulary import PADDING, faint_cues, stems

TYPES = {
    Tag.PLACE: (SlotType.PLACE,),
    Tag.DATE: DATES,
    Tag.LENGTH: (SlotType.END_DATE,),
    Tag.TIME: (SlotType.TIME,),
    Tag.NUMBER: (SlotType.NUMBER,),
    Tag.NAME: (SlotType.NAME,),
}
"""The slots that each kind of value can fill."""

_YES = (
    r"(yes|yeah|yep|yup|correct|that's (right|correct|fine)|perfect)\b(?!.*\b(but|no|not|wrong)\b)"
)
_CORRECTING = (
    r"^(oh |well |ok |okay )?(no|nope|not|sorry|actually|wait|oops)\b"
    r"|\b(i mean|i meant|i said|instead|change|changed|mistake|wrong)\b"
)
_HAVE_YOU = r"\b(do you (have|sell|serve)|have you got|(is|are) there)\b"
_WANTING = r"\b(want|need|would|i'd|we'd|please|book|(can|could|may) (i|we))\b"
_AGREEING = (
    r"\b(y(es|eah?|ep|up|ah?)|ok(ay)?|sure|(al)?right|correct|exactly|perfect|great|good|fine|true"
    r"|of course|absolutely|definitely|certainly|excellent|lovely|wonderful|brilliant|awesome|cool"
    r"|indeed|agreed?|confirm(ed)?|book|reserve|go ahead|works|please|no (problem|changes|mistakes)"
    r"|(take|do|that's|got) it|think so|why not|i (do|would|am)$|nothing (to change|is wrong))\b"
)
_OPENING_WORDS = 6
_TELLING = (Intent.INFORM, Intent.AFFIRM, Intent.DENY)


@dataclass(slots=True)
class Mention:
    """Words `start:stop` give a value of this kind."""

    kind: Tag
    start: int
    stop: int
    value: Any = None
    options: dict[str, Value] = field(default_factory=dict)
    """Where the words tell: each slot that it could fill, and with what."""
    firm: bool = True
    """The words can hardly be anything else."""
    vouched: bool = False
    """The scenario or the clerk's question vouches for it, whatever the model believes."""
    rejected: bool = False


@dataclass(frozen=True)
class Said:
    task: RolePlay
    memory: Memory
    reading: Reading

    @property
    def words(self) -> Words:
        return self.reading.words

    @cached_property
    def text(self) -> str:
        return " ".join(self.words)

    @cached_property
    def asked(self) -> Slot | None:
        return next((s for s in self.task.scenario.slots if s.name == self.memory.asked), None)

    def was_asked(self, *types: SlotType) -> bool:
        return self.asked is not None and self.asked.type in types

    @cached_property
    def answer(self) -> str | None:
        """The clerk's answer, if this is a side question that she knows."""
        intent = self.reading.intent
        shaped = self.words[0] in en.QUESTION_WORDS | en.AUXILIARIES
        if intent == Intent.QUESTION or self.enquires or (shaped and intent == Intent.OTHER):
            return answer_to(self.words, self.task.scenario, self.asked)
        # A teacher's own question may be like none that the model was trained on.
        obliged = intent == Intent.DENY and self.words[0] in ("must", "should", "do")
        if obliged or (shaped and intent in (Intent.INFORM, Intent.HELP)):
            return answer_to(self.words, self.task.scenario, None, closely=True)
        return None

    @property
    def enquires(self) -> bool:
        """ "Do you have…?" orders a thing that the clerk has, and asks about any other."""
        return self.reading.intent == Intent.INFORM and bool(re.search(_HAVE_YOU, self.text))

    @property
    def intent(self) -> Intent:
        asks = self.reading.intent == Intent.AFFIRM and re.match(
            r"(is|are) (the|it|that|there)\b", self.text
        )
        return Intent.QUESTION if self.answer or asks else self.reading.intent

    @property
    def tells(self) -> bool:
        asks_for = re.match(r"(i|we)('d| would)? (want|need|would|like to)\b", self.text)
        return self.reading.intent in _TELLING or (self.intent == Intent.OTHER and bool(asks_for))

    @property
    def wants(self) -> bool:
        return bool(re.search(_WANTING, self.text))

    @cached_property
    def agrees(self) -> bool | None:
        """Her yes or no, which may open a turn that goes on to something else."""
        if self.intent == Intent.AFFIRM and {"no", "wait"} & set(self.words[-1:]):
            return False
        if self.intent == Intent.AFFIRM:
            # A yes ends the conversation, so a friendly remark is not enough.
            return True if re.search(_AGREEING, " ".join(self.words[:_OPENING_WORDS])) else None
        if self.intent == Intent.DENY:
            return False
        if re.match(_YES, self.text):
            return True
        return False if self.words[0] in ("no", "nope") and self.intent != Intent.HELP else None

    @cached_property
    def corrects(self) -> bool:
        checking = self.memory.asked in (CONFIRMATION, CHANGE)
        return checking or self.objects

    @cached_property
    def objects(self) -> bool:
        """She says in so many words that something was wrong."""
        return bool(re.search(_CORRECTING, self.text))

    def is_bare(self, start: int, stop: int) -> bool:
        """Whether she said nothing of substance but these words."""
        return PADDING.issuperset(self.words[:start] + self.words[stop:])

    @cached_property
    def core(self) -> tuple[int, int] | None:
        """The range from her first word of substance to her last."""
        places = [place for place, word in enumerate(self.words) if word not in PADDING]
        return (places[0], places[-1] + 1) if places else None

    def age_slot(self, number: Mention) -> Slot | None:
        """The slot that "I am twelve" fills, if the scenario asks her age."""
        slots = self.task.scenario.of_type(SlotType.NUMBER)
        hers = self.word(number.start - 1) in ("am", "i'm") or self.word(number.stop) == "years"
        return next((s for s in slots if hers and faint_cues(s) & stems(["age", "old"])), None)

    def word(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""

    def before(self, place: int, count: int = 6) -> str:
        return " ".join(self.words[max(place - count, 0) : place])

    def belief(self, mention: Mention, *tags: Tag) -> float:
        return self.reading.belief(mention.start, mention.stop, *tags)
