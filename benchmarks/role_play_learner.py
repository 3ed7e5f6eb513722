"""A simulated learner books by voice, with three real learners talking 10 dB below her."""

import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

from assessment import Assessor, Result
from assessment.audio import RATE
from assessment.dialogue import RolePlay, Slot, SlotType, goal_card, opening, shipped_scenarios
from assessment.dialogue.memory import ANYTHING
from assessment.dialogue.slots import shown
from assessment.kinds import role_play
from assessment.training import mixing
from assessment.training.corpus import read_takes
from assessment.voice import synthesise
from benchmarks.table import percent, show
from benchmarks.trials import wav

CONVERSATIONS = 100
TODAY = date(2030, 1, 7)
NEIGHBOURS_DB = 10
VOICES = (mixing.UNSEEN_VOICE, mixing.UNSEEN_VOICE, mixing.TRAINING_VOICES[0])
NAMES = ("Emma Clark", "Daniel Kim", "Sara Lopez", "Hiro Sato", "Nadia Khan", "Peter Novak")
OPENINGS = {
    "hotel": (
        "Hello, I want book a room",
        "Good morning. I need a hotel room",
        "I like to book room",
    ),
    "restaurant": ("Hello, I want book a table", "Um, I need a table", "Can I have a table"),
    "train": ("Hello, I want buy ticket", "I need a train ticket", "Um, I want to go by train"),
    "appointment": ("Hello, I want see doctor", "I need appointment", "Can I see the doctor"),
}
# The first way can also follow her opening.
WAYS = {
    "city": ("in {}", "{}", "I go to {}", "Um, I want stay in {}"),
    "room_type": ("a {} room", "{}", "I want {} room", "Uh, {} room please"),
    "check_in": ("from {}", "{}", "I come {}", "I am arrive on {}"),
    "check_out": ("until {}", "I leave {}", "{nights} nights", "I stay {nights} night", "{nights}"),
    "party_size": ("for {} people", "{}", "We are {} person", "For {}, please"),
    "date": ("on {}", "{}", "Um, {} is good", "I want {}"),
    "time": ("at {}", "{}", "Maybe at {}", "I want at {}"),
    "origin": ("from {}", "{}", "I start from {}"),
    "destination": ("to {}", "{}", "I want go to {}"),
    "ticket_type": ("a {} ticket", "{}", "I want {} ticket"),
    "reason": ("for {}", "{}", "It is for {}"),
    "name": ("my name is {}", "{}", "I am {}"),
}
ASIDES = ("Sorry, say again please?", "How much is it?", "Can I pay by card?", "Um, wait a moment.")
AGREEMENTS = ("Yes.", "Yes, that's right.", "Yes, is correct.", "OK, thank you.")


@dataclass
class Learner:
    """She knows what the clerk asked and what she noted, as if she understood every reply."""

    task: RolePlay
    rng: random.Random

    def _tell(self, slot: Slot, way: str) -> str:
        goal = self.task.goal
        value = shown(slot, goal[slot.name]) if slot.name in goal else self.rng.choice(NAMES)
        if slot.type in (SlotType.DATE, SlotType.END_DATE) and self.rng.random() < 0.4:
            value = "the {1} of {0}".format(*value.split())
        days = [date.fromisoformat(str(goal[s.name])) for s in self.task.scenario.stay or ()]
        return way.format(value, nights=(days[1] - days[0]).days if days else 0)

    def say(self, state: role_play.State) -> str:
        rng, values, goal = self.rng, state["values"], self.task.goal
        slots = {slot.name: slot for slot in self.task.needed}
        if state["asked"] == ANYTHING:
            told = list(slots.values())[: rng.choice((0, 1, 1, 2, 3))]
            parts = [self._tell(slot, WAYS[slot.name][0]) for slot in told]
            return ", ".join([rng.choice(OPENINGS[self.task.scenario.name]), *parts]) + "."
        if wrong := [name for name in goal if values.get(name, goal[name]) != goal[name]]:
            return f"No, sorry, {self._tell(slots[wrong[0]], WAYS[wrong[0]][0])}."
        if rng.random() < 0.08:
            return rng.choice(ASIDES)
        if slot := slots.get(state["asked"]):
            return self._tell(slot, rng.choice(WAYS[slot.name])) + "."
        return rng.choice(AGREEMENTS)


def conversations(
    data: Path, assessor: Assessor, seeds: Sequence[int]
) -> Iterator[tuple[list[str], Result]]:
    """What she said, and the result. Half are at the hotel."""
    neighbours = read_takes(data, "dev")
    scenarios = [*shipped_scenarios().values(), *[shipped_scenarios()["hotel"]] * 2]
    for seed in seeds:
        rng, noise = random.Random(seed), np.random.default_rng(seed)
        scenario = scenarios[seed % len(scenarios)]
        task = RolePlay(scenario, TODAY, goal_card(scenario, seed, TODAY))
        learner, state, said = Learner(task, rng), opening(task)[0], []
        voice, pace, pitch = rng.choice(VOICES), rng.uniform(0.95, 1.35), rng.uniform(0.9, 1.12)
        while not state["ended"]:
            said.append(learner.say(state))
            speech = mixing.at_speed(mixing.synthesised(said[-1], voice, pace), pitch)
            others = [take.samples() for take in rng.sample(neighbours, 3)]
            audio = wav(mixing.classroom(speech, others, NEIGHBOURS_DB, noise))
            state, _ = role_play.step(task, state, assessor, audio=audio)
        yield said, role_play.finish(task, state, assessor)


def goal_table(data: Path, assessor: Assessor | None = None) -> None:
    results = [r for _, r in conversations(data, assessor or Assessor(), range(CONVERSATIONS))]
    row = [
        str(len(results)),
        percent(bool(result.completed) for result in results),
        f"{fmean(len(result.turns) for result in results):.1f}",
        percent(any(turn.help for turn in result.turns) for result in results),
    ]
    show(["Conversations", "She reached her goal", "Mean turns", "Charged for help"], [row])


def speed_table(_: Path) -> None:
    """From the turn's file to the samples of the reply's first sentence, with no page or queue."""
    from benchmarks.peer import Peer
    from benchmarks.speed import SETTLE_S, ratio

    assessor, peer = Assessor(), Peer()
    task = RolePlay(shipped_scenarios()["hotel"], TODAY)
    role_play.warm_up(task, assessor)
    kept, made = [], []
    with TemporaryDirectory() as folder:
        for seed in range(21):
            task = replace(task, goal=goal_card(task.scenario, seed, TODAY))
            city, room, day, _last = (shown(slot, task.goal[slot.name]) for slot in task.needed)
            speech = mixing.synthesised(f"I want a {room} room in {city} from {day}.", VOICES[0])
            path = Path(folder, "turn.wav")
            path.write_bytes(wav(np.resize(np.pad(speech, (0, RATE)), 4 * RATE)).getvalue())
            time.sleep(SETTLE_S)
            started = time.perf_counter()
            _state, turn = role_play.step(task, opening(task)[0], assessor, audio=path)
            stepped = time.perf_counter() - started
            synthesise(turn.sentences[0])
            voiced, theirs = time.perf_counter() - started, peer.seconds(path)
            kept.append((stepped, theirs))
            made.append((voiced, theirs))
    rows = [
        ratio("A 4 s turn to the reply, whose first sentence is kept ready", kept),
        ratio("The same, synthesising that sentence", made),
    ]
    show(["Median time", "Oracy", "faster-whisper", "Times as fast"], rows)
