"""The two models that read the scorer's marks: the doubt, and the impression of free speech.

Both learn from marks by a scorer that never heard the speaker, as serving will give them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from assessment.engine.export import to_onnx
from assessment.engine.scorer import PHRASE_SCORES, Scorer
from assessment.engine.spectrum import Floats
from assessment.free_speech.impression import impressions
from assessment.free_speech.marking import as_reading
from assessment.kinds.read_aloud import completeness, grade
from assessment.pronunciation import marking
from assessment.pronunciation.doubt import FAR, doubt_features
from assessment.pronunciation.reading import lay
from assessment.pronunciation.verdicts import Cuts
from assessment.tasks import ReadAloud, Strictness
from assessment.text.script import prepare
from assessment.training.cache import FLUENT, QUIET
from assessment.training.examples import FLUENT_SCORE
from assessment.training.hearings import Heard
from assessment.training.optimiser import Optimiser

CONDITIONS = (QUIET, "classroom", "room", FLUENT)


@dataclass(frozen=True, slots=True)
class Case:
    speaker: str
    condition: str
    fold: int
    experts: Floats
    """By `PHRASE_SCORES`."""
    grade: float
    doubt: Floats
    impression: dict[str, Floats]


def cases(hearings: Sequence[Heard], scorers: Sequence[Scorer], cuts: Cuts) -> Iterator[Case]:
    """`scorers` are by the fold that they left out."""
    for heard in tqdm([h for h in hearings if h.condition in CONDITIONS], "Marks", mininterval=10):
        take, hearing, scorer = heard.take, heard.hearing, scorers[heard.fold]
        read, free = lay(prepare(take.text), hearing), as_reading(hearing.near_words(), hearing)
        if not (read.alignment.words and free.alignment.words):
            continue
        marked, unscripted = (marking.mark(r, scorer, cuts, Strictness.FAIR) for r in (read, free))
        if marked.scores and unscripted.scores:
            scores = marked.scores | {"completeness": completeness(read.script, marked.words)}
            experts = [
                FLUENT_SCORE if heard.condition == FLUENT else take.scores[name]
                for name in PHRASE_SCORES
            ]
            yield Case(
                take.speaker,
                heard.condition,
                heard.fold,
                np.array(experts, np.float32),
                grade(ReadAloud(take.text), scores),
                doubt_features(read, marked),
                next(impressions(hearing, unscripted.phrases)),
            )


class Standardised(nn.Module):
    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.mean, self.spread = sample.mean(0), sample.std(0).clamp_min(0.02)

    def forward(self, values: Tensor) -> Tensor:
        return ((values - self.mean) / self.spread).clamp(-4, 4)


class Doubt(nn.Module):
    """The logit of the chance that the experts' total is over `FAR` points from our grade."""

    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            Standardised(features), nn.Linear(features.shape[1], 32), nn.Tanh(), nn.Linear(32, 1)
        )

    def forward(self, features: Tensor) -> Tensor:
        return self.layers(features)[:, 0]


def train_doubt(rows: Sequence[Case], steps: int = 400, softness: float = 2.5) -> Doubt:
    """Few takes are that far out, so a near miss counts in part."""
    torch.manual_seed(0)
    rows = [row for row in rows if row.condition != FLUENT]
    features = torch.from_numpy(np.stack([row.doubt for row in rows]))
    errors = torch.tensor([abs(row.grade - float(row.experts[-1])) for row in rows])
    far = ((errors - FAR) / softness).sigmoid()
    model = Doubt(features)
    optimiser = Optimiser(model, 1e-2, steps, 0.3)
    for batch in torch.randint(len(rows), (steps, 512)):
        optimiser.step(
            functional.binary_cross_entropy_with_logits(model(features[batch]), far[batch])
        )
    return model.eval()


class Impression(nn.Module):
    """A phrase's scores. Most of the states are dropped in training, or it learns the speakers."""

    def __init__(self, measures: Tensor, states: Tensor, dropout: float) -> None:
        super().__init__()
        width = 64
        self.measures = nn.Sequential(Standardised(measures), nn.Linear(measures.shape[1], width))
        self.states = nn.Sequential(
            Standardised(states), nn.Dropout(dropout), nn.Linear(states.shape[1], width, bias=False)
        )
        nn.init.zeros_(self.states[-1].weight)  # type: ignore[arg-type]
        self.out = nn.Linear(width, len(PHRASE_SCORES))

    def forward(self, measures: Tensor, states: Tensor) -> Tensor:
        change = self.out((self.measures(measures) + 0.2 * self.states(states)).tanh())
        return 100 * (measures[..., : len(PHRASE_SCORES)].logit(1e-3) + change).sigmoid()


def train_impression(rows: Sequence[Case], steps: int = 600, dropout: float = 0.7) -> Impression:
    torch.manual_seed(0)
    measures, states = (
        torch.from_numpy(np.stack([row.impression[name] for row in rows]))
        for name in ("measures", "states")
    )
    experts = torch.from_numpy(np.stack([row.experts for row in rows]))
    # Weak takes have more noisy copies, which would teach it that noise means weakness.
    weights = torch.tensor(
        [0.4 if row.condition != QUIET and row.experts[0] <= 60 else 1.0 for row in rows]
    )
    model = Impression(measures, states, dropout)
    optimiser = Optimiser(model, 3e-3, steps, 0.3)
    for batch in torch.multinomial(weights, steps * 128, replacement=True).view(steps, -1):
        given = model(measures[batch], states[batch])
        optimiser.step(functional.mse_loss(given / 100, experts[batch] / 100))
    return model.eval()


def exported(rows: Sequence[Case]) -> dict[str, onnx.ModelProto]:
    phrase = {name: torch.from_numpy(values) for name, values in rows[0].impression.items()}
    features = {"features": torch.from_numpy(rows[0].doubt[None])}
    return {
        "doubt": to_onnx(train_doubt(rows), features, ["logit"]),
        "impression": to_onnx(train_impression(rows), phrase, ["scores"]),
    }
