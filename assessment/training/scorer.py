"""The scorer: a BiGRU over a phrase's expected phones, with heads for phone, word and phrase."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from assessment.engine.hearing import CLASSES
from assessment.engine.scorer import PHRASE_SCORES, WORD_SCORES
from assessment.training.cache import MIXES, QUIET, WEAK
from assessment.training.examples import Example
from assessment.training.optimiser import Optimiser

BATCH = 48
NETWORKS = 6
SHORTCUT = 0.3
"""Scales the two linear paths from the states, so that they learn slowly."""


@dataclass(frozen=True, slots=True)
class Settings:
    hidden: int = 96
    state_width: int = 32
    state_dropout: float = 0.7
    dropout: float = 0.2
    epochs: int = 6
    rate: float = 2e-3
    decay: float = 0.1
    weak_mix_weight: float = 1.5
    altered_weight: float = 0.3
    phrase_weight: float = 1.2
    phone_weight: float = 2.5
    steadiness: float = 6.0


STEADYING: dict[str, Any] = {"epochs": 1, "rate": 7e-4, "steadiness": 13.0}
"""A last pass, which trades a little agreement in quiet for marks that neighbours move less."""
UNSCRIPTED: dict[str, Any] = {"epochs": 3, "rate": 1.2e-3}


class Network(nn.Module):
    """Every input is by take, then phone. Every output is a logit."""

    def __init__(self, features: int, states: int, settings: Settings) -> None:
        super().__init__()
        width = settings.hidden
        self.state_dropout = settings.state_dropout
        self.phone = nn.Embedding(CLASSES, width)
        nn.init.normal_(self.phone.weight, std=0.2)
        self.features = nn.Linear(features, width)
        self.states = nn.Linear(states, settings.state_width)
        self.join = nn.Sequential(
            nn.GELU(),
            nn.Dropout(settings.dropout),
            nn.Linear(width + settings.state_width, width),
            nn.GELU(),
        )
        self.context = nn.GRU(width, width, batch_first=True, bidirectional=True)

        def head(inputs: int, outputs: int) -> nn.Module:
            out = nn.Linear(width, outputs)
            nn.init.constant_(out.bias, 1.5)
            return nn.Sequential(nn.Linear(inputs, width), nn.GELU(), out)

        # Experts judge a sound by its word, and a word by its speaker, so each level sees the next.
        self.local = nn.Sequential(
            nn.Dropout(settings.dropout), nn.Linear(3 * width, width), nn.GELU()
        )
        self.phone_head = head(3 * width, 1)
        self.word_head = head(3 * width, len(WORD_SCORES))
        self.phrase_head = head(width, len(PHRASE_SCORES))
        # Each phone goes wrong in its own direction, and a speaker's skill shows in her mean state.
        self.direction = nn.Embedding(CLASSES, states)
        self.along = nn.Linear(1, width)
        self.overall = nn.Linear(states, width, bias=False)
        nn.init.zeros_(self.direction.weight)
        nn.init.zeros_(self.overall.weight)

    def forward(
        self, phones: Tensor, features: Tensor, states: Tensor, membership: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        states = states * functional.dropout(
            torch.ones_like(states[:, :1]), self.state_dropout, self.training
        )
        along = self.along(SHORTCUT * (self.direction(phones) * states).sum(-1, keepdim=True))
        sounds = self.features(features) + self.phone(phones) + along
        joined = self.join(torch.cat([sounds, self.states(states)], -1))
        local = self.local(torch.cat([joined, self.context(joined)[0]], -1))
        member = membership.sign()
        means = membership.transpose(1, 2) @ local
        # A soft maximum: one bad sound spoils a word, however long it is.
        peaks = torch.log1p(member.transpose(1, 2) @ local.square())
        whole = local.mean(1, True) + SHORTCUT * self.overall(states.mean(1, True))
        return (
            self.phone_head(torch.cat([local, member @ peaks, whole.expand_as(local)], -1))[..., 0],
            self.word_head(torch.cat([means, peaks, whole.expand_as(means)], -1)),
            self.phrase_head(whole[:, 0]),
        )


class Ensemble(nn.Module):
    """The mean of several networks' scores for one phrase, as serving runs it."""

    def __init__(self, networks: list[Network]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)

    def forward(
        self, phones: Tensor, features: Tensor, states: Tensor, membership: Tensor
    ) -> tuple[Tensor, ...]:
        outputs = [
            net(phones[None], features[None], states[None], membership[None])
            for net in self.networks
        ]
        return tuple(
            100 * torch.cat(level).sigmoid().mean(0) for level in zip(*outputs, strict=True)
        )


@dataclass(frozen=True, slots=True)
class Batch:
    examples: list[Example]
    inputs: list[Tensor]
    targets: list[Tensor]


def batches(examples: list[Example], rng: np.random.Generator) -> Iterator[Batch]:
    """Phrases with equally many phones, so that the GRU never sees padding.

    The versions of a take stay together.
    """
    places: dict[str, float] = defaultdict(rng.random)
    by_length = defaultdict(list)
    for example in sorted(examples, key=lambda example: places[example.heard.take.id]):
        by_length[len(example.phone_scores)].append(example)
    groups = [
        same[at : at + BATCH] for same in by_length.values() for at in range(0, len(same), BATCH)
    ]
    for index in rng.permutation(len(groups)):
        group = groups[index]
        membership = np.zeros(
            (len(group), len(group[0].phone_scores), max(len(e.words) for e in group)), np.float32
        )
        word_scores = np.full(
            (len(group), membership.shape[2], len(WORD_SCORES)), np.nan, np.float32
        )
        for row, example in enumerate(group):
            membership[row, :, : len(example.words)] = example.inputs["membership"]
            word_scores[row, : len(example.words)] = example.word_scores
        inputs = [
            np.stack([e.inputs[name] for e in group]) for name in ("phones", "features", "states")
        ]
        targets = (
            np.stack([e.phone_scores for e in group]),
            word_scores,
            np.stack([e.scores for e in group]),
        )
        yield Batch(
            group,
            [*map(torch.from_numpy, [*inputs, membership])],
            [torch.from_numpy(t) / 100 for t in targets],
        )


def weight(example: Example, settings: Settings) -> float:
    if example.kind == "altered":
        return settings.altered_weight
    if example.heard.condition in MIXES and example.heard.take.scores["accuracy"] <= WEAK:
        return settings.weak_mix_weight
    return 1.0


def unsteadiness(logits: Tensor, examples: list[Example]) -> Tensor:
    """How far the scores of each take in a room are from its scores in quiet."""
    quiet = {
        e.heard.take.id: row
        for row, e in enumerate(examples)
        if e.heard.condition == QUIET and e.kind != "altered"
    }
    pairs = [
        (row, quiet[e.heard.take.id])
        for row, e in enumerate(examples)
        if e.heard.condition in MIXES and e.heard.take.id in quiet
    ]
    mixed, clean = logits[torch.tensor(pairs, dtype=torch.long).view(-1, 2)].sigmoid().unbind(1)
    return (mixed - clean).square().sum()


def loss(network: Network, batch: Batch, settings: Settings) -> Tensor:
    """Cross-entropy against the scores as fractions. A phrase has about 19 phones."""
    weights = torch.tensor([weight(example, settings) for example in batch.examples])
    outputs = network(*batch.inputs)
    total = settings.steadiness * unsteadiness(outputs[-1], batch.examples)
    scales = settings.phone_weight / 19, 1 / 19, settings.phrase_weight
    for logits, targets, scale in zip(outputs, batch.targets, scales, strict=True):
        errors = functional.binary_cross_entropy_with_logits(
            logits, targets.nan_to_num(), reduction="none"
        )
        total = total + scale * (errors * targets.isfinite()).flatten(1).sum(1) @ weights
    return total / BATCH


def train(examples: list[Example], settings: Settings, seed: int) -> Network:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    inputs = examples[0].inputs
    network = Network(inputs["features"].shape[1], inputs["states"].shape[1], settings)
    teach(network, examples, settings, rng)
    teach(network, examples, replace(settings, **STEADYING), rng)
    return network.eval()


def for_transcripts(network: Network, examples: list[Example], seed: int) -> Network:
    """A copy that has gone on to learn from the recogniser's words in place of the text."""
    torch.manual_seed(0)
    network = deepcopy(network).train()
    teach(network, examples, Settings(**UNSCRIPTED), np.random.default_rng(seed))
    return network.eval()


def teach(
    network: Network, examples: list[Example], settings: Settings, rng: np.random.Generator
) -> None:
    lengths = np.bincount([len(example.phone_scores) for example in examples])
    optimiser = Optimiser(
        network,
        settings.rate,
        settings.epochs * int(np.ceil(lengths / BATCH).sum()),
        settings.decay,
    )
    for _ in range(settings.epochs):
        for batch in batches(examples, rng):
            optimiser.step(loss(network, batch, settings))


@dataclass(frozen=True, slots=True)
class Prediction:
    example: Example
    phone_scores: NDArray[np.float32]
    word_scores: NDArray[np.float32]
    scores: NDArray[np.float32]


@torch.no_grad()
def predict(networks: list[Network], examples: list[Example]) -> Iterator[Prediction]:
    for batch in batches(examples, np.random.default_rng(0)):
        outputs = zip(*(network(*batch.inputs) for network in networks), strict=True)
        levels = [100 * torch.stack(level).sigmoid().mean(0).numpy() for level in outputs]
        for example, phones, words, whole in zip(batch.examples, *levels, strict=True):
            yield Prediction(example, phones, words[: len(example.words)], whole)
