"""Reads the model-labelled answers."""

from pathlib import Path
from typing import NamedTuple

from assessment import OpenAnswer

ANSWERS = Path(__file__).with_name("answers.txt")
HONEST = ("strong", "middle", "weak", "wrong")
LETTERS = {"covered": "c", "missed": "m", "contradicted": "x"}


class Case(NamedTuple):
    task: OpenAnswer
    kind: str
    verdicts: str
    text: str


def read_cases(path=ANSWERS):
    for block in path.read_text(encoding="utf-8").strip().split("\n\n")[1:]:
        lines = block.splitlines()
        prompt, source, points = (
            tuple(line.removeprefix(name) for line in lines if line.startswith(name))
            for name in ("prompt: ", "source: ", "point: ")
        )
        task = OpenAnswer("".join(prompt), "".join(source), points)
        yield from (Case(task, *map(str.strip, line.split("|"))) for line in lines if "|" in line)
