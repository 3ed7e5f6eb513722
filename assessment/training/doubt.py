"""Teaches the doubt, from marks by scorers that never heard the speaker."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from assessment.engine.scorer import Scorer
from assessment.engine.spectrum import Floats
from assessment.kinds.read_aloud import completeness, grade
from assessment.pronunciation import marking
from assessment.pronunciation.doubt import FAR, doubt_features
from assessment.pronunciation.reading import lay
from assessment.pronunciation.verdicts import Cuts
from assessment.tasks import ReadAloud, Strictness
from assessment.text.script import prepare
from assessment.training.cache import QUIET
from assessment.training.hearings import Heard
from assessment.training.optimiser import Optimiser

Case = tuple[Floats, float]
"""A take's features, and how far its grade is from the experts' total."""

STEPS = 400
SOFTNESS = 2.5
"""Few takes are far out, so one that is within this many points of it counts in part."""


def cases(hearings: Sequence[Heard], scorers: Sequence[Scorer], cuts: Cuts) -> Iterator[Case]:
    """`scorers` are by the fold that they left out."""
    honest = [heard for heard in hearings if heard.condition in (QUIET, "classroom", "room")]
    for heard in tqdm(honest, "Marks", mininterval=10):
        reading = lay(prepare(heard.take.text), heard.hearing)
        marked = marking.mark(reading, scorers[heard.fold], cuts, Strictness.FAIR)
        if marked.scores:
            scores = marked.scores | {"completeness": completeness(reading.script, marked.words)}
            error = grade(ReadAloud(heard.take.text), scores) - heard.take.scores["total"]
            yield doubt_features(reading, marked), abs(error)


class Doubt(nn.Module):
    """The logit of the chance that the experts' total is over `FAR` points from our grade."""

    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.mean, self.spread = features.mean(0), features.std(0).clamp_min(0.02)
        self.layers = nn.Sequential(nn.Linear(features.shape[1], 32), nn.Tanh(), nn.Linear(32, 1))

    def forward(self, features: Tensor) -> Tensor:
        return self.layers(((features - self.mean) / self.spread).clamp(-4, 4))[:, 0]


def train(rows: Sequence[Case]) -> Doubt:
    torch.manual_seed(0)
    features, errors = (
        torch.from_numpy(np.array(column, np.float32)) for column in zip(*rows, strict=True)
    )
    far, model = ((errors - FAR) / SOFTNESS).sigmoid(), Doubt(features)
    optimiser = Optimiser(model, 1e-2, STEPS, 0.3)
    for batch in torch.randint(len(rows), (STEPS, 512)):
        logits = model(features[batch])
        optimiser.step(functional.binary_cross_entropy_with_logits(logits, far[batch]))
    return model.eval()
