"""Fits a fusion by each method, and predicts each student's marks from the others'."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from adaptation.fusion import Example, Method
from adaptation.fusion.naco import NacoSgd
from adaptation.fusion.network import Convolutional, Fusion
from assessment.open_answer import FEATURES

FOLDS = 5
STEPS = 200
BATCH = 32
PENALTIES = (0.3, 3, 10, 30, 100, 300, 1000, 10_000)
# Weight decay is this over the number of takes, so that few marks move the model little.
PRIOR_TAKES = 10
SEED = 0


@dataclass(frozen=True, slots=True)
class Table:
    inputs: Tensor
    """A row for each take: its features, then its default mark."""
    marks: Tensor
    students: Tensor
    """Numbered from 0, as they first appear."""

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Table":
        names, numbers = names_in(examples), dict[int | str, int]()
        rows = [[*(one.features[name] for name in names), one.default] for one in examples]
        return cls(
            torch.tensor(rows, dtype=torch.float32),
            torch.tensor([one.mark for one in examples], dtype=torch.float32),
            torch.tensor([numbers.setdefault(one.student, len(numbers)) for one in examples]),
        )

    @property
    def defaults(self) -> Tensor:
        return self.inputs[:, -1]

    def only(self, rows: Tensor) -> "Table":
        return Table(self.inputs[rows], self.marks[rows], self.students[rows])

    def folds(self) -> Iterator[Tensor]:
        """Which rows each fold holds out. All of a student's takes are in one."""
        ranks = self.students.unique(return_inverse=True)[1]
        return (ranks % FOLDS == fold for fold in range(FOLDS))


def names_in(examples: Sequence[Example]) -> list[str]:
    """The features of those modules that every example has."""
    shared = set.intersection(*(set(one.features) for one in examples))
    return [name for names in FEATURES.values() if shared.issuperset(names) for name in names]


def held_out(table: Table, fit_to: Callable[[Table], Callable[[Tensor], Tensor]]) -> Tensor:
    """Each take's mark, by a model that never saw its student."""
    marks = torch.empty_like(table.marks)
    for held in table.folds():
        marks[held] = fit_to(table.only(~held))(table.inputs[held]).detach()
    return marks


def fit(method: Method, table: Table) -> Fusion:
    """The same table always gives the same model."""
    if method == Method.RIDGE:
        errors = {
            penalty: (held_out(table, partial(_ridge, penalty)) - table.marks).abs().mean().item()
            for penalty in PENALTIES
        }
        return _ridge(min(errors, key=errors.__getitem__), table)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(SEED)
        return _descend(method, table)


def _ridge(penalty: float, table: Table) -> Fusion:
    width = table.inputs.shape[1]
    line = nn.Linear(width, 1, bias=False)
    model = Fusion(line, table.inputs, table.marks)
    inputs, targets = model.standard(table.inputs), model.targets(table.inputs, table.marks)
    gram = inputs.T @ inputs + penalty * torch.eye(width)
    line.weight.data = torch.linalg.solve(gram, inputs.T @ targets).T
    return model.eval()


def _descend(method: Method, table: Table) -> Fusion:
    model = Fusion(Convolutional(table.inputs.shape[1]), table.inputs, table.marks)
    inputs, targets = model.standard(table.inputs), model.targets(table.inputs, table.marks)
    decay = PRIOR_TAKES / len(inputs)
    optimiser = (
        torch.optim.AdamW(model.parameters(), lr=0.02, weight_decay=10 * decay)
        if method == Method.ADAMW
        else NacoSgd(model.parameters(), lr=0.1, weight_decay=decay)
    )
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for batch in torch.randint(len(inputs), (STEPS, BATCH)):
        optimiser.zero_grad()
        nn.functional.huber_loss(model.body(inputs[batch]), targets[batch]).backward()
        optimiser.step()
        schedule.step()
    return model.eval()
