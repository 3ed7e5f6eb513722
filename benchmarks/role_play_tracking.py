"""How often the clerk's state is right, on typed turns."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from assessment import Assessor
from assessment.dialogue import RolePlay, shipped_scenarios
from assessment.dialogue.clerk import read
from assessment.dialogue.memory import ANYTHING, CONFIRMATION, Memory
from assessment.dialogue.tracking import track
from assessment.dialogue.training import sgd
from assessment.dialogue.understanding.model import load_model
from assessment.dialogue.understanding.places import cities
from assessment.dialogue.understanding.words import spoken_words
from benchmarks.table import percent, show
from tests.dialogue.cases import read_cases

CORPUS_TODAY = date(2019, 3, 1)
OURS = {
    **dict.fromkeys(["destination", "where_to", "location"], "city"),
    **dict.fromkeys(["number_of_days", "stay_length"], "nights"),
    "check_in_date": "check_in",
    "check_out_date": "check_out",
}
ASKED = OURS | {"number_of_days": "check_out", "stay_length": "check_out"}
ASKED |= {"number_of_adults": "guests", "number_of_rooms": "rooms"}

Booking = dict[str, str]


def _asked(turn: sgd.Row) -> str:
    """Our own clerk knows what she has just asked, so the tracker is told that of the corpus's."""
    if any(act["act"] == "CONFIRM" for act in turn["acts"]):
        return CONFIRMATION
    requested = (ASKED.get(act["slot"]) for act in turn["acts"] if act["act"] == "REQUEST")
    return next(filter(None, requested), ANYTHING)


def _tracked(memory: Memory) -> Booking:
    booking = {name: str(value) for name, value in memory.values.items() if name in OURS.values()}
    if memory.nights:
        booking.pop("check_out", None)
        booking["nights"] = str(memory.nights)
    return booking


def stays(dialogue: sgd.Row) -> Iterator[tuple[str, Booking, Booking]]:
    """Each turn that changes the place or the dates, with the corpus's state and ours after it.

    Ours is never reset to the corpus's, so an earlier error counts again.
    """
    task, memory = RolePlay(shipped_scenarios()["hotel"], CORPUS_TODAY), Memory()
    canonical = {
        (act["slot"], value): same
        for turn in dialogue["turns"]
        for act in turn["acts"]
        for value, same in zip(act["values"], act["canonical_values"], strict=True)
    }
    before: Booking = {}
    for turn in dialogue["turns"]:
        if turn["speaker"] == "SYSTEM":
            memory.asked, memory.turns[-1]["reply"] = _asked(turn), turn["utterance"]
            continue
        text = " ".join(spoken_words(turn["utterance"]))
        if said := read(task, memory, text, load_model()):
            memory.last_changed = track(said).changed or memory.last_changed
        memory.turns.append({"heard": text})
        right = {
            OURS[slot]: canonical[slot, values[0]]
            for slot, values in turn["state"]["slot_values"].items()
            if slot in OURS
        }
        if "city" in right:
            right["city"] = cities().get(spoken_words(right["city"]), right["city"])
        if right != before:
            yield text, right, _tracked(memory)
        before = right


def stay_table(data: Path) -> None:
    dialogues = sgd.dialogues(data, ("hotels",), "test")
    marks = [right == ours for each in dialogues for _, right, ours in stays(each)]
    title = "Turns of hotels.test that change the place or the dates"
    show(["", "Turns", "All right afterwards"], [[title, str(len(marks)), percent(marks)]])


def conversation_table(_: Path) -> None:
    assessor, marks = Assessor(), defaultdict(list)
    for case in read_cases("unseen.txt"):
        kind = case.kind if case.scenario == "hotel" else case.scenario
        marks[kind].append(not case.faults(assessor))
    marks["all"] = [mark for each in marks.values() for mark in each]
    rows = ([kind, str(len(each)), percent(each)] for kind, each in marks.items())
    show(["Model-labelled conversations", "Number", "Right"], rows)
