"""NACO-SGD (Liu 2024): gradient descent, with a step by continuous ant colony optimisation."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


class NacoSgd(torch.optim.Optimizer):
    """Each batch is an ant, which takes a plain SGD step and leaves its gradient in an archive.

    After `ants` batches it takes one more step, by a gradient drawn from a Gaussian with the
    archive's mean and `spread` times its variance. Then the archive is cleared. Only a running
    mean and variance are kept.
    """

    def __init__(
        self,
        params: Iterable[Tensor],
        lr: float,
        ants: int = 5,
        spread: float = 0.85,
        weight_decay: float = 0.0,
    ) -> None:
        settings = {"lr": lr, "ants": ants, "spread": spread, "weight_decay": weight_decay}
        super().__init__(params, settings)

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                if weights.grad is not None:
                    self._move(weights, weights.grad + group["weight_decay"] * weights, group)

    def _move(self, weights: Tensor, gradient: Tensor, group: dict[str, Any]) -> None:
        weights.sub_(gradient, alpha=group["lr"])
        archive = self.state[weights]
        if not archive:
            archive.update(count=0, mean=torch.zeros_like(weights), m2=torch.zeros_like(weights))
        archive["count"] += 1
        from_mean = gradient - archive["mean"]
        archive["mean"] += from_mean / archive["count"]
        archive["m2"] += from_mean * (gradient - archive["mean"])
        if archive["count"] == group["ants"]:
            deviation = (group["spread"] * archive["m2"] / group["ants"]).sqrt()
            weights.sub_(torch.normal(archive["mean"], deviation), alpha=group["lr"])
            archive.clear()
