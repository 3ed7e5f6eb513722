"""DeBERTa-v3 for short texts, with low-rank adapters. Only training and conversion import it."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from assessment.language.layout import MAX_TOKENS

EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"
_HEAD_WIDTH = 64

Published = Mapping[str, Tensor]


class Adapted(nn.Module):
    """A published linear layer, which stays frozen, plus a change of low rank."""

    weight: Tensor
    bias: Tensor

    def __init__(self, published: Published, name: str, rank: int) -> None:
        super().__init__()
        for part in ("weight", "bias"):
            self.register_buffer(part, published[f"{name}.{part}"].clone(), persistent=False)
        outputs, inputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))
        self.merged = False

    def merge(self) -> None:
        # As a parameter it is exported as a weight, which a buffer is not, and so is quantised.
        self.weight = nn.Parameter(self.weight + self.up @ self.down)
        self.merged = True

    def forward(self, x: Tensor) -> Tensor:
        published = nn.functional.linear(x, self.weight, self.bias)
        return published if self.merged else published + x @ self.down.T @ self.up.T


def _norm(published: Published, name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(published[f"{name}.bias"]), eps=1e-7)
    norm.load_state_dict({part: published[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm


def _heads(x: Tensor) -> Tensor:
    return x.reshape(x.shape[0], x.shape[1], -1, _HEAD_WIDTH).transpose(1, 2)


class Layer(nn.Module):
    def __init__(self, published: Published, name: str, rank: int) -> None:
        super().__init__()
        self.query, self.key, self.value = (
            Adapted(published, f"{name}.attention.self.{part}_proj", rank)
            for part in ("query", "key", "value")
        )
        self.mix = Adapted(published, f"{name}.attention.output.dense", rank)
        self.widen = Adapted(published, f"{name}.intermediate.dense", rank)
        self.narrow = Adapted(published, f"{name}.output.dense", rank)
        self.first_norm = _norm(published, f"{name}.attention.output.LayerNorm")
        self.second_norm = _norm(published, f"{name}.output.LayerNorm")
        self.fixed: tuple[Tensor, Tensor] | None = None

    def _projected(self, distances: Tensor) -> tuple[Tensor, Tensor]:
        keys, queries = _heads(self.key(distances)), _heads(self.query(distances))
        return keys.transpose(2, 3), queries.transpose(2, 3)

    def fix(self, distances: Tensor) -> None:
        """Project every distance now. Doing so for each text is a third of serving's work."""
        with torch.no_grad():
            self.fixed = self._projected(distances[None])

    def forward(self, x: Tensor, distances: Tensor, index: Tensor, padding: Tensor) -> Tensor:
        """Attention is content to content, content to distance, and distance to content."""
        query, key = _heads(self.query(x)), _heads(self.key(x))
        near = slice(MAX_TOKENS - x.shape[1], MAX_TOKENS + x.shape[1])
        if self.fixed:
            keys, queries = (projected[..., near] for projected in self.fixed)
        else:
            keys, queries = self._projected(distances[None, near])
        to_distance, from_distance = query @ keys, key @ queries
        scores = (
            query @ key.transpose(2, 3)
            + to_distance.gather(3, index)
            + from_distance.gather(3, index.transpose(2, 3)).transpose(2, 3)
        )
        attention = (scores / (3 * _HEAD_WIDTH) ** 0.5 + padding).softmax(3)
        mixed = (attention @ _heads(self.value(x))).transpose(1, 2).flatten(2)
        x = self.first_norm(x + self.mix(mixed))
        wide = nn.functional.gelu(self.widen(x))
        return self.second_norm(x + self.narrow(wide))


class Encoder(nn.Module):
    """Takes embeddings, not tokens, so that the adapted models share one table."""

    distances: Tensor

    def __init__(self, published: Published, rank: int) -> None:
        super().__init__()
        self.norm = _norm(published, "deberta.embeddings.LayerNorm")
        distances = _norm(published, "deberta.encoder.LayerNorm")(
            published["deberta.encoder.rel_embeddings.weight"]
        ).detach()
        middle = len(distances) // 2
        near = distances[middle - MAX_TOKENS : middle + MAX_TOKENS]
        self.register_buffer("distances", near.clone(), persistent=False)
        self.width = distances.shape[1]
        layers = sum(name.endswith("intermediate.dense.bias") for name in published)
        self.layers = nn.ModuleList(
            Layer(published, f"deberta.encoder.layer.{number}", rank) for number in range(layers)
        )

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        rows, length = mask.shape
        places = torch.arange(length, device=mask.device)
        heads = self.width // _HEAD_WIDTH
        index = (places[:, None] - places + length).expand(rows, heads, length, length)
        padding = (mask[:, None, None] - 1) * 1e4
        x = self.norm(embeddings)
        for layer in self.layers:
            x = layer(x, self.distances, index, padding)
        return x


class Tagger(nn.Module):
    """Logits of each token's edit."""

    def __init__(self, published: Published, rank: int, tags: int) -> None:
        super().__init__()
        self.encoder = Encoder(published, rank)
        width = self.encoder.width
        self.head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, tags))

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        return self.head(self.encoder(embeddings, mask))


class Entailment(nn.Module):
    """Logits of whether the first text contradicts the second, entails it, or does neither."""

    def __init__(self, published: Published, rank: int) -> None:
        super().__init__()
        self.encoder = Encoder(published, rank)
        self.pool = Adapted(published, "pooler.dense", rank)
        self.head = Adapted(published, "classifier", rank)

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        return self.head(nn.functional.gelu(self.pool(self.encoder(embeddings, mask)[:, 0])))
