"""What the key-point adapter learns from: students' science answers, and invented retellings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from assessment.language.tokens import Batch
from assessment.language.training.material import rows
from assessment.language.training.slips import with_slips
from assessment.open_answer.layout import VERDICTS
from assessment.open_answer.said import plain_words
from assessment.open_answer.training import interviews
from assessment.open_answer.training.loop import Example
from assessment.results import Coverage

LABELS = {
    "correct": Coverage.COVERED,
    "contradictory": Coverage.CONTRADICTED,
    "incorrect": Coverage.MISSED,
}
_JOINS = ("", "", "", "and", "and then", "so", "but", "then", "and")
_INVENTED_SHARE = 0.7

Words = list[str]


@dataclass(frozen=True, slots=True)
class Point:
    text: Words
    covering: list[Words]
    contradicting: list[Words]
    near: list[Words]


def _tasks() -> list[list[Point]]:
    def point(line: str) -> Point:
        text, *ways = line.split("|")
        listed = [[plain_words(way) for way in some.split(";") if way.strip()] for some in ways]
        return Point(plain_words(text), *listed)

    blocks = (Path(__file__).parent / "points.txt").read_text().strip().split("\n\n")
    return [[point(line) for line in block.splitlines()] for block in blocks[1:]]


class Answers:
    def __init__(self, data: Path) -> None:
        folder = data / "semeval2013-sra"
        references = {
            row["id"]: plain_words(row["references"][0]["text"])
            for row in rows(folder / "questions.jsonl")
        }
        self.judged = [
            _example(
                plain_words(row["answer"]), references[row["question_id"]], LABELS[row["label"]]
            )
            for row in rows(folder / "train.jsonl.gz")
            if row["question_id"].startswith("scientsbank/")
        ]
        self.tasks = _tasks()
        self.talk = [
            interviews.transcript(interview, interviews.STORY, "followup")
            for interview in interviews.training_interviews(data)
        ]

    def examples(self, random: Random) -> Iterator[Example]:
        while True:
            for example in random.sample(self.judged, len(self.judged)):
                yield example
                if random.random() < _INVENTED_SHARE:
                    yield self._invented(random)

    def _invented(self, random: Random) -> Example:
        """A stretch of an answer: what she said of one point, among what she said of the next."""
        task = random.choice(self.tasks)
        at, chance = random.randrange(len(task)), random.random()
        point, verdict = task[at], Coverage.MISSED
        if chance < 0.06:
            talk = plain_words(" ".join(random.choice(self.talk).split()[:28]))
            stories = [other for task in self.tasks[:3] for other in task]
            return _example(talk, random.choice(stories).text, verdict)
        middle = random.choice([*point.near, []])
        if chance < 0.5:
            middle, verdict = random.choice(point.covering), Coverage.COVERED
        elif chance < 0.72 and point.contradicting:
            middle, verdict = random.choice(point.contradicting), Coverage.CONTRADICTED
        if verdict != Coverage.MISSED and random.random() < 0.3:
            middle = random.choice(point.near) + middle

        def beside(others: Sequence[Point]) -> list[Words]:
            # A point about the form of the answer may be covered by what is said of any other.
            plain = verdict == Coverage.MISSED and not point.contradicting and random.random() < 0.3
            return [
                random.choice(other.near + ([] if plain else other.covering)) for other in others
            ]

        parts = [
            *beside(task[max(at - random.choice([0, 1, 1, 2]), 0) : at]),
            middle,
            *beside(task[at + 1 : at + 1 + random.choice([0, 1, 1])]),
        ]
        words: Words = []
        for part in filter(None, parts):
            slips = random.random() < 0.35 and len(part) > 3
            said = (
                with_slips(part, random, beside_answer=True, keep_content=True) if slips else part
            )
            negated = {"not", "no"}.isdisjoint(part) != {"not", "no"}.isdisjoint(said)
            words += [*random.choice(_JOINS).split(), *(part if negated else said)]
        return _example(words or point.near[0], point.text, verdict)


def _example(said: Words, point: Words, verdict: Coverage) -> Example:
    return Example(said, point, VERDICTS.index(verdict))


def loss(outputs: Tensor, batch: Batch, examples: Sequence[Example]) -> Tensor:
    labels = torch.tensor([example.label for example in examples])
    return cross_entropy(outputs, labels, reduction="sum", label_smoothing=0.03) / 16
