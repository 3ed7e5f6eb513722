"""Chooses among the methods, and decides whether the best really beats the default."""

from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from adaptation.fusion import DEFAULT, Method, Reason
from adaptation.fusion.fitting import SEED, Table, fit, held_out

USUAL_MARK = "usual_mark"
MIN_GAIN = 1.0
"""In points of 100."""
# Three methods each have a chance to win by luck.
SIGNIFICANCE = 0.05 / len(Method)
SIGN_FLIPS = 5000


@dataclass(frozen=True, slots=True)
class Comparison:
    table: Table
    marks: dict[str, Tensor]
    """On held-out students: by each method, by the default, and by her median mark."""

    @classmethod
    def of(cls, table: Table) -> "Comparison":
        marks: dict[str, Tensor] = {
            DEFAULT: table.defaults,
            USUAL_MARK: held_out(table, lambda seen: lambda _inputs: seen.marks.median()),
        }
        marks |= {method: held_out(table, partial(fit, method)) for method in Method}
        return cls(table, marks)

    def difference(self, name: str) -> float:
        """The mean size of the gap to her marks. Each student counts the same."""
        return self._errors(name).mean().item()

    def correlation(self, name: str) -> float | None:
        """None if either side gives every take one mark."""
        r = torch.corrcoef(torch.stack([self.marks[name], self.table.marks]))[0, 1]
        return r.item() if r.isfinite() else None

    @property
    def best(self) -> Method:
        return min(Method, key=self.difference)

    @property
    def reason(self) -> Reason:
        if self.difference(DEFAULT) - self.difference(self.best) < MIN_GAIN:
            return Reason.SMALL_GAIN
        if self._chance_of_gain_over(DEFAULT) > SIGNIFICANCE:
            return Reason.MAY_BE_CHANCE
        # Against marks given at random, one middling mark for everybody beats any rubric.
        if self._chance_of_gain_over(USUAL_MARK) > SIGNIFICANCE:
            return Reason.NO_PATTERN
        return Reason.CLOSER

    def _errors(self, name: str) -> Tensor:
        students = self.table.students
        gaps = (self.marks[name] - self.table.marks).abs()
        return students.bincount(gaps) / students.bincount()

    def _chance_of_gain_over(self, name: str) -> float:
        """A one-sided paired permutation test. Her takes are alike, so a student is one sample."""
        gains = self._errors(name) - self._errors(self.best)
        generator = torch.Generator().manual_seed(SEED)
        signs = torch.randint(2, (SIGN_FLIPS, len(gains)), generator=generator) * 2.0 - 1
        # The flipped sum is as large as the real one when what was flipped sums to 0 or less.
        as_large = ((1 - signs) @ gains <= 0).sum().item()
        return (as_large + 1) / (SIGN_FLIPS + 1)
