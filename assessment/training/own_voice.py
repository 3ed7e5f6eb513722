"""Learns to tell a student's take from a neighbour's, given another take as her microphone check.

Small networks learn a print of each voice. On speakers kept from them, a classifier then learns
to weigh the likeness of two prints against the drop in level.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm, trange

from assessment.audio import Samples
from assessment.engine.hearing import pitch_of
from assessment.engine.layout import MEL_BANDS
from assessment.engine.speech import Speech, find_speech
from assessment.pronunciation.own_voice import LEAST_DROP_DB, strength_db, voice_frames
from assessment.training import mixing
from assessment.training.cache import QUIET, Encoded
from assessment.training.classifier import Classifier, fit
from assessment.training.corpus import Take
from assessment.training.optimiser import Optimiser

SPEEDS = (0.87, 1.15)
"""At another speed a voice counts as another person's, and is one that is very like hers."""
STEPS, BATCH, FRAMES = 4000, 96, 40
INPUTS, HIDDEN, PRINT = MEL_BANDS + 2, 128, 64
FULL_DROP_DB = 12.0
PRINTS, DRAWS, NEIGHBOUR_DB = 3, 8, 10.0
WEIGHTS = {"own": 16.0, "softer": 0.5, "stranger": 1.0, "alike": 2.0}
"""With these, about 1 % of honest classroom takes by the held-out speakers are refused."""


@dataclass(frozen=True, slots=True)
class Voice:
    take: Take
    condition: str
    speed: float
    level_db: float
    frames: Tensor


def voices(cache: list[Encoded]) -> Iterator[Voice]:
    def voice(samples: Samples, speech: Speech, speed: float) -> Voice:
        return Voice(
            encoded.take,
            encoded.condition,
            speed,
            strength_db(speech),
            torch.from_numpy(voice_frames(samples, speech, pitch_of(samples, speech))),
        )

    for index, encoded in enumerate(tqdm(cache, "Voices", mininterval=10)):
        samples = encoded.samples.astype(np.float32)
        if encoded.condition in (QUIET, "classroom", "neighbour"):
            yield voice(samples, encoded.speech, 1.0)
        if encoded.condition == QUIET or (encoded.condition == "classroom" and index % 3 == 0):
            changed = mixing.at_speed(samples, speed := SPEEDS[index % 2])
            yield voice(changed, find_speech(changed), speed)


class Print(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.frames = nn.Sequential(
            nn.Linear(INPUTS, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU()
        )
        self.out = nn.Sequential(nn.BatchNorm1d(HIDDEN), nn.Linear(HIDDEN, PRINT))

    def forward(self, frames: Tensor) -> Tensor:
        return functional.normalize(self.out(self.frames(frames).mean(1)))


def train_print(known: list[Voice]) -> Print:
    people = sorted({(voice.take.speaker, voice.speed) for voice in known})
    labels = torch.tensor([people.index((voice.take.speaker, voice.speed)) for voice in known])
    frames = torch.cat([voice.frames for voice in known])
    lengths = torch.tensor([len(voice.frames) for voice in known])
    starts = lengths.cumsum(0) - lengths
    network, centres = Print(), nn.Linear(PRINT, len(people), bias=False)
    optimiser = Optimiser(nn.ModuleList([network, centres]), 5e-3, STEPS)
    for _ in trange(STEPS, desc="Voice prints", mininterval=10):
        rows = torch.randint(len(known), (BATCH,))
        picked = starts[rows, None] + (torch.rand(BATCH, FRAMES) * lengths[rows, None]).long()
        likeness = network(frames[picked]) @ functional.normalize(centres.weight).T
        margin = 0.1 * functional.one_hot(labels[rows], len(people))
        optimiser.step(functional.cross_entropy(15 * (likeness - margin), labels[rows]))
    return network.eval()


class Prints(nn.Module):
    """Several prints as one, whose product with another is the mean of their likenesses."""

    def __init__(self, networks: list[Print]) -> None:
        super().__init__()
        self.networks = nn.ModuleList(networks)

    def forward(self, frames: Tensor) -> Tensor:
        prints = [network(frames[None])[0] for network in self.networks]
        return torch.cat(prints) / len(prints) ** 0.5


def evidence(take: Tensor, check: Tensor, drop: Tensor) -> Tensor:
    return torch.cat([(take * check).sum(0, keepdim=True), drop.clamp(max=FULL_DROP_DB)])


@torch.no_grad()
def trials(network: Prints, kept: list[Voice]) -> Iterator[tuple[str, Tensor]]:
    """Each check is a quiet take. Its speaker's other takes set the level of her neighbours."""
    rng = np.random.default_rng(0)
    prints = {id(voice): network(voice.frames) for voice in kept}
    checks: dict[str, list[Voice]] = defaultdict(list)
    for voice in kept:
        if voice.condition == QUIET and voice.speed == 1:
            checks[voice.take.speaker].append(voice)

    def draw(among: list[Voice]) -> Voice:
        return among[rng.integers(len(among))]

    for voice in kept * DRAWS:
        check, stranger = draw(checks[voice.take.speaker]), draw(kept)
        cases = [("alike", voice, NEIGHBOUR_DB)]
        if voice.speed == 1:
            cases = [("own", voice, 0.0), ("softer", voice, rng.uniform(0, 20))]
            if stranger.take.speaker != voice.take.speaker:
                cases.append(("stranger", stranger, NEIGHBOUR_DB))
        for kind, heard, lower in cases if check.take.id != voice.take.id else ():
            drop = torch.tensor([check.level_db - voice.level_db + lower])
            yield kind, evidence(prints[id(heard)], prints[id(check)], drop)


class Served(nn.Module):
    def __init__(self, network: Prints, classifier: Classifier) -> None:
        super().__init__()
        self.network, self.classifier = network, classifier

    def forward(self, take: Tensor, check: Tensor, drop: Tensor) -> Tensor:
        return self.classifier(evidence(self.network(take), self.network(check), drop)[None])


def weigh(network: Prints, kept: list[Voice]) -> Served:
    rows = [
        (features.numpy(), kind in ("own", "softer"), WEIGHTS[kind])
        for kind, features in trials(network, kept)
        if features[1] > LEAST_DROP_DB
    ]
    return Served(network, fit(rows, 4))


def train(everyone: list[Voice], folds: dict[str, int]) -> Served:
    torch.manual_seed(0)
    known = [voice for voice in everyone if folds[voice.take.speaker]]
    network = Prints([train_print(known) for _ in range(PRINTS)])
    return weigh(network, [voice for voice in everyone if not folds[voice.take.speaker]])
