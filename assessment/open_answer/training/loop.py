"""The loop that trains both adapters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from assessment.language.convert import lower_case_vocabulary
from assessment.language.network import Adapted, Published
from assessment.language.tokens import Batch, Words, lay_out
from assessment.training.optimiser import Optimiser

_POOL = 20
"""Batches are cut from this many at once, so that little of each is padding."""


@dataclass(frozen=True, slots=True)
class Example:
    first: Words
    second: Words
    label: Any

    def __len__(self) -> int:
        return len(self.first) + len(self.second) + 3


@dataclass(frozen=True, slots=True)
class Schedule:
    rate: float
    steps: int
    words: int
    """In a batch."""
    frozen: int
    """The lowest layers do not learn, which spares their backward pass."""
    seed: int = 0


Loss = Callable[[Tensor, Batch, Sequence[Example]], Tensor]


def _batches(examples: Iterator[Example], words: int, random: Random) -> Iterator[list[Example]]:
    while True:
        pool, size = [], 0
        while size < _POOL * words:
            pool.append(next(examples))
            size += len(pool[-1])
        batches: list[list[Example]] = [[]]
        for example in sorted(pool, key=len, reverse=True):
            if sum(map(len, batches[-1])) >= words:
                batches.append([])
            batches[-1].append(example)
        yield from random.sample(batches, len(batches))


def train(
    build: Callable[[Published], Any],
    source: Path,
    draw: Callable[[Random], Iterator[Example]],
    loss_of: Loss,
    schedule: Schedule,
    start: Path | None,
    target: Path,
) -> None:
    """Adapt the published model in `source`, going on from the adapter `start` if there is one."""
    torch.manual_seed(schedule.seed)
    random = Random(schedule.seed)
    published = load_file(source / "model.safetensors")
    tokenizer, table = lower_case_vocabulary(source, published)
    model = build(published)
    if start:
        model.load_state_dict(load_file(start), strict=False)
    model.encoder.norm.requires_grad_(False)
    model.encoder.layers[: schedule.frozen].requires_grad_(False)
    for module in model.modules():
        if isinstance(module, Adapted):
            module.weight = module.weight.bfloat16()
    optimiser = Optimiser(model, schedule.rate, schedule.steps, decay=0.01)
    batches, total = _batches(draw(random), schedule.words, random), 0.0
    for step in range(1, schedule.steps + 1):
        examples = next(batches)
        batch = lay_out(tokenizer, [(example.first, example.second) for example in examples])
        ids = torch.from_numpy(batch.ids)
        with torch.autocast("cpu", torch.bfloat16):
            outputs = model(table[ids], (ids > 0).float())
        loss = loss_of(outputs.float(), batch, examples)
        optimiser.step(loss)
        total += loss.item()
        if step % 50 == 0:
            print(f"step {step}, loss {total / 50:.4f}", flush=True)
            total = 0.0
    save_file({key: value.half() for key, value in model.state_dict().items()}, target)
