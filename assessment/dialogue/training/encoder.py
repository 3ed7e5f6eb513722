"""The BERT encoder, MiniLM. Its linear layers see no padding, which halves a batch's cost."""

import json
import re
from collections.abc import Mapping
from functools import cache

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from assessment.dialogue.understanding.layout import WIDTH, Vocabulary
from assessment.engine.install import checkpoint

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
LAYERS = 6
_HEADS = 12
_DROPOUT = 0.1

Published = Mapping[str, Tensor]


def published(digits: bool) -> tuple[Vocabulary, Published]:
    """The published model, without the pieces that English text never uses.

    Without `digits` it also loses those of numerals, which a recogniser never writes.
    """
    folder = checkpoint(REPOSITORY, REVISION, "90 MB")
    config = json.loads((folder / "tokenizer.json").read_bytes())
    kept = {
        piece: number
        for piece, number in config["model"]["vocab"].items()
        if piece.isascii() and "[unused" not in piece and (digits or not re.search(r"\d", piece))
    }
    config["model"]["vocab"] = {piece: number for number, piece in enumerate(kept)}
    config |= {"added_tokens": [], "post_processor": None}
    weights = load_file(folder / "model.safetensors")
    table = "embeddings.word_embeddings.weight"
    weights[table] = weights[table][list(kept.values())]
    return Vocabulary(Tokenizer.from_str(json.dumps(config))), weights


@cache
def _masks() -> Tensor:
    return ((torch.rand(2**23) > _DROPOUT) / (1 - _DROPOUT)).bfloat16()


def dropout(x: Tensor, training: bool) -> Tensor:
    """A slice of one long mask, since drawing a new one costs a CPU as much as the layer."""
    if not training:
        return x
    start = int(torch.randint(len(_masks()) - x.numel(), ()))
    return x * _masks()[start : start + x.numel()].view(x.shape)


def _loaded(module: nn.Module, weights: Published, *names: str) -> nn.Module:
    module.load_state_dict(
        {
            part: torch.cat([weights[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        }
    )
    return module


def _norm(weights: Published, name: str) -> nn.Module:
    return _loaded(nn.LayerNorm(WIDTH, eps=1e-12), weights, f"{name}.LayerNorm")


class Layer(nn.Module):
    def __init__(self, weights: Published, name: str) -> None:
        super().__init__()
        parts = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        self.project = _loaded(nn.Linear(WIDTH, 3 * WIDTH), weights, *parts)
        self.mix = _loaded(nn.Linear(WIDTH, WIDTH), weights, f"{name}.attention.output.dense")
        self.widen = _loaded(nn.Linear(WIDTH, 4 * WIDTH), weights, f"{name}.intermediate.dense")
        self.narrow = _loaded(nn.Linear(4 * WIDTH, WIDTH), weights, f"{name}.output.dense")
        self.first_norm = _norm(weights, f"{name}.attention.output")
        self.second_norm = _norm(weights, f"{name}.output")

    def forward(self, x: Tensor, spread: Tensor, real: Tensor, padding: Tensor) -> Tensor:
        """`x` holds the pieces end to end. `spread` pads them into rows and `real` undoes that."""
        shape = (padding.shape[0], -1, 3, _HEADS, WIDTH // _HEADS)
        rows = self.project(x).float().index_select(0, spread).view(shape)
        query, key, value = rows.permute(2, 0, 3, 1, 4).unbind(0)
        with torch.autocast("cpu", enabled=False):  # Products this small are slower in bf16.
            mixed = nn.functional.scaled_dot_product_attention(query, key, value, padding)
        mixed = mixed.transpose(1, 2).reshape(-1, WIDTH).index_select(0, real)
        x = self.first_norm(x + dropout(self.mix(mixed), self.training))
        wide = nn.functional.gelu(self.widen(x))
        return self.second_norm(x + dropout(self.narrow(wide), self.training))


class Encoder(nn.Module):
    """The embeddings and the lowest `frozen` layers do not learn."""

    table: Tensor
    scales: Tensor
    places: Tensor

    def __init__(self, weights: Published, frozen: int) -> None:
        super().__init__()
        table = weights["embeddings.word_embeddings.weight"]
        self.register_buffer("scales", table.abs().amax(1, keepdim=True) / 127)
        self.register_buffer("table", (table / self.scales).round().to(torch.int8))
        segment = weights["embeddings.token_type_embeddings.weight"][0]
        places = weights["embeddings.position_embeddings.weight"] + segment
        self.register_buffer("places", places.half())
        self.norm = _norm(weights, "embeddings").requires_grad_(False)
        self.layers = nn.ModuleList(
            Layer(weights, f"encoder.layer.{number}").requires_grad_(number >= frozen)
            for number in range(LAYERS)
        )
        self.frozen = frozen

    def forward(self, ids: Tensor, depth: int = LAYERS) -> tuple[Tensor, Tensor]:
        """Each piece's state after `depth` layers, and each row's summary.

        A summary is the mean state after the frozen layers, so training computes it once a turn.
        """
        mask = (ids > 0).long()
        real = mask.flatten().nonzero()[:, 0]
        spread = mask.flatten().cumsum(0) - 1
        padding = (mask[:, None, None] - 1) * 1e4
        x = self.table[ids].float() * self.scales[ids] + self.places[: ids.shape[1]].float()
        x = self.norm(x.view(-1, WIDTH).index_select(0, real))
        states = [x]
        for layer in self.layers[:depth]:
            states.append(layer(states[-1], spread, real, padding))
        top, low = (
            states[at].index_select(0, spread).view(ids.shape[0], -1, WIDTH)
            for at in (depth, self.frozen)
        )
        return top, (low * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
