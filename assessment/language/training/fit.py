"""Trains an adapter, on a GPU where there is one."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from assessment.language.convert import lower_case_vocabulary
from assessment.language.edits import TAGS
from assessment.language.layout import ENTAILED, RANKS
from assessment.language.network import Adapted, Entailment, Tagger
from assessment.language.tokens import after_question, lay_out
from assessment.language.training import examples
from assessment.language.training.material import Material
from assessment.training.optimiser import Optimiser

_UNLABELLED = -100
_POOL = 24
"""Batches are cut from this many at once, so that little of each is padding."""


@dataclass(frozen=True, slots=True)
class Recipe:
    rate: float
    steps: int
    batch: int


RECIPES = {"grammar": Recipe(1.2e-3, 4000, 24), "meaning": Recipe(5e-4, 600, 24)}


class Batches(IterableDataset[tuple[torch.Tensor, torch.Tensor]]):
    """Endless tokens and labels. Texts of like length go together."""

    def __init__(self, name: str, material: Material, tokenizer: Tokenizer, size: int) -> None:
        self.name, self.material, self.tokenizer, self.size = name, material, tokenizer, size

    def _draw(self, random: Random) -> tuple[list[str], list[str], Any]:
        if self.name == "grammar":
            return examples.for_grammar(self.material, random)
        exchange = examples.for_meaning(self.material, random)
        label = _UNLABELLED if exchange.right is None else float(exchange.right)
        return after_question(exchange.question, exchange.said), exchange.answer, label

    def __iter__(self) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        random = Random(getattr(get_worker_info(), "id", 0))
        while True:
            pool = [self._draw(random) for _ in range(_POOL * self.size)]
            pool.sort(key=lambda example: len(example[0]) + len(example[1]))
            for part in random.sample(range(_POOL), _POOL):
                chosen = pool[part * self.size : (part + 1) * self.size]
                batch = lay_out(self.tokenizer, [example[:2] for example in chosen])
                ids = torch.from_numpy(batch.ids)
                if self.name == "meaning":
                    yield ids, torch.tensor([float(example[2]) for example in chosen])
                    continue
                tags = torch.full(ids.shape, _UNLABELLED)
                for row, starts, example in zip(tags.numpy(), batch.starts, chosen, strict=True):
                    row[starts] = example[2][: len(starts)]
                yield ids, tags


def _odds(logits: torch.Tensor) -> torch.Tensor:
    """The log odds of entailment."""
    logits = logits.float()
    others = [label for label in range(3) if label != ENTAILED]
    return logits[:, ENTAILED] - logits[:, others].logsumexp(1)


def fit(name: str, recipe: Recipe, material: Material, source: Path, target: Path) -> None:
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    published = load_file(source / "model.safetensors")
    tokenizer, table = lower_case_vocabulary(source, published)
    table = table.to(device)
    model = (
        Tagger(published, RANKS[name], len(TAGS))
        if name == "grammar"
        else Entailment(published, RANKS[name])
    ).to(device)
    # The published model judges the pairs that have no label, which keeps what it knew.
    teacher = Entailment(published, 1).to(device).eval()
    for module in (*model.modules(), *teacher.modules()):
        if isinstance(module, Adapted):
            # Otherwise every step would convert them again.
            module.weight = module.weight.bfloat16()
    optimiser = Optimiser(model, recipe.rate, recipe.steps, decay=0.01)
    workers = max((os.cpu_count() or 1) - 4, 0)
    batches = DataLoader(
        Batches(name, material, tokenizer, recipe.batch), None, num_workers=workers
    )
    total = torch.zeros((), device=device)
    for step, (ids, labels) in zip(range(1, recipe.steps + 1), batches, strict=False):
        ids, labels = ids.to(device), labels.to(device)
        inputs = table[ids], (ids > 0).float()
        with torch.autocast(device, torch.bfloat16):
            logits = model(*inputs)
            if name == "grammar":
                loss = cross_entropy(logits.flatten(0, 1), labels.flatten())
            else:
                with torch.no_grad():
                    labels = labels.where(labels >= 0, _odds(teacher(*inputs)).sigmoid())
                loss = binary_cross_entropy_with_logits(_odds(logits), labels)
        optimiser.step(loss)
        total += loss.detach()
        if step % 250 == 0:
            print(f"{name}: step {step}, loss {total.item() / 250:.4f}", flush=True)
            total.zero_()
    save_file({key: value.half().cpu() for key, value in model.state_dict().items()}, target)
