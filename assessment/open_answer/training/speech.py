"""What the speech adapter learns from: learners' talk as it was said, and good sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from assessment.closed.english import FUNCTION_WORDS
from assessment.language.edits import KEEP, TAGS, tags_for
from assessment.language.tokens import Batch
from assessment.language.training.material import Material
from assessment.language.training.slips import with_slips
from assessment.open_answer.level import MEAN, SPREAD
from assessment.open_answer.signs import Sign
from assessment.open_answer.training import interviews
from assessment.open_answer.training.interviews import PICTURE, ROLE_PLAY, STORY, Token
from assessment.open_answer.training.loop import Example

_LONGEST = 56
_UNKNOWN = -100
_WEIGHTS = {Sign.ABANDONED: 0.5, Sign.LAST: 0.3, Sign.LISTED: 0.2, Sign.LEVEL: 0.15}

Stretch = tuple[list[Token], int | None]
"""Some talk, and the level to learn from it."""


class Talk:
    def __init__(self, data: Path, material: Material) -> None:
        self.good = material.sentences
        self.corrected: list[Stretch] = []
        self.rated: list[Stretch] = []
        corrections = interviews.corrections(data)
        held_out = interviews.held_out(list(corrections))
        for interview in interviews.training_interviews(data):
            name = interview["id"]
            for stage in () if name in held_out else interview["stages"]:
                number, tokens = stage["stage"], interviews.tokens_of(interviews.turns_of(stage))
                # Pictures test the level, and stories fit it. A role-play is chosen by the level.
                fit = number not in (PICTURE, ROLE_PLAY) and (number, stage["part"]) != (
                    STORY,
                    "task",
                )
                level = interview["level"] if fit else None
                if name in corrections:
                    sentences = [row for row in corrections[name] if row["stage"] == number]
                    self.corrected.append((interviews.with_edits(tokens, sentences), level))
                elif fit and len(tokens) > 30:
                    self.rated.append((tokens, level))

    def examples(self, random: Random) -> Iterator[Example]:
        others = _shuffled(self.rated, random, 1)
        for tokens, level in _shuffled(self.corrected, random, 0.6):
            yield _example(tokens, level)
            if random.random() < 0.3:
                yield _example(*next(others))
            if random.random() < 0.3:
                yield self._invented(random)
            if random.random() < 0.05:
                yield self._listed(random)

    def _sentence(self, random: Random) -> list[str]:
        source = random.choices(["dictionary", "interviews", "dialogues"], [5, 3, 1])[0]
        return random.choice(self.good[source]).split()

    def _invented(self, random: Random) -> Example:
        """Good sentences, some with the slips of speakers of other first languages."""
        tokens: list[Token] = []
        for _ in range(random.randint(1, 4)):
            right = self._sentence(random)
            words = right
            if random.random() < 0.4:
                words = with_slips(right, random, beside_answer=False, keep_content=True)
            tags = tags_for(words, right)
            tokens += [Token(word, tag=tag) for word, tag in zip(words, tags, strict=True)]
            tokens[-1] = replace(tokens[-1], last=True)
        return _example(tokens[:_LONGEST], None)

    def _listed(self, random: Random) -> Example:
        """The main words of some talk, in order or not, with perhaps a small word to join them."""
        if random.random() < 0.5:
            words = [word for _ in range(8) for word in self._sentence(random)]
        else:
            words = [token.word for token in random.choice(self.rated)[0] if not token.abandoned]
        salad = random.random() < 0.15
        words = list(dict.fromkeys(w for w in words if salad or w not in FUNCTION_WORDS))
        words = words[: random.randint(6, 30)] or ["list"]
        if salad or random.random() < 0.6:
            random.shuffle(words)
        joins, share = random.choice(["and", "the", "and the", "then", "a"]), random.random() ** 4
        words = [
            part
            for word in words
            for part in (*(joins.split() if random.random() < share else ()), word)
        ][:_LONGEST]
        unknown = [_UNKNOWN] * (1 + len(Sign))
        unknown[1 + Sign.LISTED] = 1
        return Example(words, (), [unknown] * len(words))


def _shuffled(stretches: Sequence[Stretch], random: Random, whole: float) -> Iterator[Stretch]:
    while True:
        runs = [run for stretch in stretches for run in _runs(stretch, random, whole)]
        yield from random.sample(runs, len(runs))


def _runs(stretch: Stretch, random: Random, whole: float) -> Iterator[Stretch]:
    """Windows as serving cuts them, anywhere. Otherwise a sentence or two, as if typed."""
    tokens, level = stretch
    if random.random() < whole:
        at = 0
        while at < len(tokens):
            length = random.randint(24, _LONGEST)
            run = tokens[at : at + length]
            if at:
                # What is missing before the cut is no error of hers.
                run[0] = replace(run[0], tag=None)
            yield run, level
            at += length
        return
    run = []
    for token in (token for token in tokens if not token.abandoned):
        run.append(token)
        if len(run) == _LONGEST or (token.last and random.random() < 0.6):
            if len(run) > 2 or random.random() < 0.2:
                yield run, None
            run = []


def _example(tokens: Sequence[Token], level: int | None) -> Example:
    labels = [
        [
            KEEP if token.abandoned else _UNKNOWN if token.tag is None else token.tag,
            token.abandoned,
            token.last,
            0,
            _UNKNOWN if level is None or len(tokens) < 16 else (level - MEAN) / SPREAD,
        ]
        for token in tokens
    ]
    if all(token.tag is None for token in tokens):
        labels = [[_UNKNOWN, *label[1:]] for label in labels]
    return Example([token.word for token in tokens], (), labels)


def loss(outputs: Tensor, batch: Batch, examples: Sequence[Example]) -> Tensor:
    labels = torch.full((*batch.ids.shape, 1 + len(Sign)), float(_UNKNOWN))
    for row, starts, example in zip(labels, batch.starts, examples, strict=True):
        row[starts] = torch.tensor(example.label[: len(starts)], dtype=torch.float)
    tags, known = labels[..., 0].long(), labels[..., 1:] != _UNKNOWN
    total = cross_entropy(outputs[..., : len(TAGS)].flatten(0, 1), tags.flatten(), reduction="sum")
    for sign, weight in _WEIGHTS.items():
        found, wanted, used = (
            outputs[..., len(TAGS) + sign],
            labels[..., 1 + sign],
            known[..., sign],
        )
        if sign == Sign.LEVEL:
            counts = used.sum(1)
            missed = ((found - wanted) * used).sum(1) / counts.clamp(min=1)
            total += weight * (missed**2 * counts).sum()
        else:
            total += weight * binary_cross_entropy_with_logits(
                found[used], wanted[used], reduction="sum"
            )
    return total / sum(map(len, batch.starts))
