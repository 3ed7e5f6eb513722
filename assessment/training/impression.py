"""The model that marks a phrase from its sound alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from assessment.engine.layout import STEPS_PER_FRAME
from assessment.engine.scorer import PHRASE_SCORES
from assessment.engine.spectrum import Floats
from assessment.free_speech.impression import impression_inputs
from assessment.pronunciation.reading import lay
from assessment.text.script import prepare
from assessment.training.cache import QUIET, WEAK
from assessment.training.examples import free_speech_take
from assessment.training.hearings import Heard
from assessment.training.optimiser import Optimiser

BATCH = 32
WIDTH = 96
EPOCHS = 5
DROPOUT = 0.5


@dataclass(frozen=True, slots=True)
class Case:
    fold: int
    weight: float
    inputs: dict[str, Floats]
    words: Floats
    """By frame: the experts' accuracy of the word that she is reading, from 0 to 1, or NaN."""
    scores: Floats


def cases(hearings: Sequence[Heard]) -> Iterator[Case]:
    for heard in hearings:
        if take := free_speech_take(heard):
            words = np.full(len(heard.hearing.states), np.nan, np.float32)
            for word in lay(prepare(take.text), heard.hearing).alignment.words:
                frames = slice(word.start // STEPS_PER_FRAME, word.stop // STEPS_PER_FRAME + 1)
                words[frames] = take.words[word.word].scores["accuracy"] / 100
            # Weak takes have more noisy copies, which would teach it that noise means weakness.
            copy = heard.condition != QUIET and take.scores["accuracy"] <= WEAK
            scores = np.array([take.scores[name] / 100 for name in PHRASE_SCORES], np.float32)
            yield Case(
                heard.fold, 0.5 if copy else 1, impression_inputs(heard.hearing), words, scores
            )


class Network(nn.Module):
    """Learning each word's score as well keeps it from merely learning who the speakers are."""

    def __init__(self, states: int, cues: int) -> None:
        super().__init__()
        self.states, self.cues = nn.Linear(states, WIDTH), nn.Linear(cues, WIDTH)
        self.layers = nn.ModuleList(nn.Conv1d(WIDTH, WIDTH, 5, padding=2) for _ in range(2))
        self.word = nn.Linear(WIDTH, 1)
        self.phrase = nn.Sequential(
            nn.Linear(WIDTH + 3, WIDTH), nn.GELU(), nn.Linear(WIDTH, len(PHRASE_SCORES))
        )

    def forward(self, states: Tensor, cues: Tensor) -> tuple[Tensor, Tensor]:
        """By take, then frame. Both outputs are logits."""
        states = states * functional.dropout(torch.ones_like(states[:, :1]), DROPOUT, self.training)
        hidden = (0.5 * self.states(states) + self.cues(4 * cues)).transpose(1, 2)
        for layer in self.layers:
            hidden = hidden + layer(functional.dropout(functional.gelu(hidden), 0.2, self.training))
        hidden = functional.gelu(hidden).transpose(1, 2)
        words, near = self.word(hidden) + 2, cues[..., :1] + 0.01
        local = torch.cat([hidden, words, 4 * words.sigmoid(), 4 * cues[..., 1:2]], -1)
        return words[..., 0], self.phrase((local * near).sum(1) / near.sum(1)) + 1


class Ensemble(nn.Module):
    """The mean of several networks' scores for one phrase, as serving runs it."""

    def __init__(self, networks: Sequence[Network]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)

    def forward(self, states: Tensor, cues: Tensor) -> Tensor:
        logits = [network(states[None], cues[None])[1] for network in self.networks]
        return 100 * torch.cat(logits).sigmoid().mean(0)


def train(rows: Sequence[Case], seed: int) -> Network:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    network = Network(*(values.shape[1] for values in rows[0].inputs.values()))
    by_length = defaultdict(list)
    for row in rows:
        by_length[len(row.words)].append(row)
    steps = EPOCHS * sum(-(-len(same) // BATCH) for same in by_length.values())
    optimiser = Optimiser(network, 2e-3, steps, 0.2)
    for _ in range(EPOCHS):
        groups = []
        for same in by_length.values():
            rng.shuffle(same)  # type: ignore[arg-type]
            groups += [same[at : at + BATCH] for at in range(0, len(same), BATCH)]
        for index in rng.permutation(len(groups)):
            optimiser.step(_loss(network, groups[index]))
    return network.eval()


def _loss(network: Network, rows: Sequence[Case]) -> Tensor:
    states, cues, *targets = (
        torch.from_numpy(np.stack(column))
        for column in zip(*((*r.inputs.values(), r.words, r.scores) for r in rows), strict=True)
    )
    total = torch.zeros(len(rows))
    for logits, target, scale in zip(network(states, cues), targets, (1 / 10, 1), strict=True):
        errors = functional.binary_cross_entropy_with_logits(
            logits, target.nan_to_num(), reduction="none"
        )
        total = total + scale * (errors * target.isfinite()).sum(1)
    return total @ torch.tensor([float(row.weight) for row in rows]) / BATCH
