"""Reads the conversations that the tests and the benchmark share, and says how one went wrong."""

import re
from dataclasses import dataclass
from pathlib import Path

from assessment import parse_task

TODAY = "2027-03-03"
OWN = {
    "pizza": {
        "title": "Order a pizza",
        "slots": [
            {
                "label": "Size",
                "question": "What size?",
                "choices": ["small", "medium", "large|big"],
            },
            {"label": "Topping", "choices": ["pepperoni", "mushroom", "ham", "four cheeses"]},
            {"label": "How many", "type": "number", "question": "How many pizzas would you like?"},
            {"label": "Delivery", "type": "yes_no"},
            {"label": "Address", "question": "Where do you live?"},
        ],
        "questions": [{"question": "How long does it take?", "answer": "About 20 minutes."}],
    },
    "cinema": {
        "title": "At the cinema",
        "slots": [
            {"label": "Film", "choices": ["The Lion King", "Star Wars", "Frozen", "Toy Story 3"]},
            {"label": "Day", "type": "date"},
            {"label": "Time", "type": "time", "choices": ["18:30", "20:00"]},
            {"label": "Tickets", "type": "number", "question": "How many tickets?"},
            {"label": "Row", "choices": ["A", "B", "C"]},
            {"label": "Popcorn", "type": "yes_no"},
        ],
        "questions": [{"question": "Does it have subtitles?", "answer": "It has subtitles."}],
    },
    "club": {
        "title": "Join a sports club",
        "slots": [
            {"label": "Sport", "choices": ["football", "tennis", "swimming"]},
            {"label": "Your name", "type": "name", "question": "What is your name?"},
            {"label": "Age", "type": "number", "question": "How old are you?"},
            {"label": "Day", "choices": ["Monday", "Wednesday", "Friday"]},
            {"label": "Level", "choices": ["beginner", "intermediate", "advanced"]},
            {"label": "Reason", "question": "Why do you want to join?"},
        ],
    },
    "taxi": {
        "title": "Call a taxi",
        "slots": [
            {"label": "Pick-up", "type": "place", "question": "Where are you now?"},
            {"label": "Drop-off", "type": "place", "question": "Where are you going?"},
            {"label": "Time", "type": "time"},
            {"label": "Passengers", "type": "number"},
        ],
    },
    "bikes": {
        "title": "Rent a bike",
        "slots": [
            {"label": "Bike", "choices": ["city bike", "mountain bike", "electric bike"]},
            {"label": "Pick-up", "type": "date", "question": "When do you need it?"},
            {"label": "Return", "type": "end_date", "question": "When will you bring it back?"},
            {"label": "Adults", "type": "number", "question": "How many adults?"},
            {"label": "Children", "type": "number", "question": "How many children?"},
            {"label": "Phone", "type": "phone", "question": "What is your phone number?"},
        ],
        "questions": [{"question": "Is a helmet included?", "answer": "Helmets are free."}],
    },
}


def role_play(scenario, **fields):
    scenario = OWN.get(scenario, scenario) if isinstance(scenario, str) else scenario
    return parse_task({"kind": "role_play", "scenario": scenario, "today": TODAY, **fields})


def _plain(text):
    return " ".join(re.findall(r"\w+", text.lower()))


@dataclass(frozen=True)
class Case:
    scenario: str
    kind: str
    turns: tuple[str, ...]
    expect: dict[str, str]

    def faults(self, assessor):
        """Each expectation that fails, with what we got instead."""
        turns = [{"typed": turn} for turn in self.turns]
        result = assessor.assess(role_play(self.scenario), turns=turns)
        got = {
            name: "-" if value is None else re.sub(r"^\d{4}-", "", str(value))
            for name, value in result.state.items()
        }
        got["completed"] = "yes" if result.completed else "no"
        got["help"] = str(sum(turn.help is not None for turn in result.turns))
        says, reply = self.expect.get("says", ""), result.turns[-1].reply
        got["says"] = says if _plain(says) in _plain(reply) else reply
        return {name: got[name] for name, value in self.expect.items() if got[name] != value}


def read_cases(name):
    cases = []
    for line in Path(__file__).with_name(name).read_text().splitlines():
        if head := re.fullmatch(r"\[(\w+)\] (.*)", line):
            scenario, kind = head.groups()
        elif line and not line.startswith("#"):
            turns, expect = line.split(" => ")
            pairs = dict(pair.split("=") for pair in expect.split(", "))
            cases.append(Case(scenario, kind, tuple(turns.split(" | ")), pairs))
    return cases
