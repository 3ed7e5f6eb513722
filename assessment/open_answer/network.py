"""The open answers' networks. Only training and conversion import them."""

from functools import partial

import torch
from torch import Tensor, nn

from assessment.dialogue.training.encoder import Layer
from assessment.language.convert import Build
from assessment.language.edits import TAGS
from assessment.language.network import Entailment, Published, Tagger
from assessment.open_answer.signs import Sign


class SpeechTagger(Tagger):
    """For each token: the logits of its edit, then its signs, then the encoder's state."""

    def __init__(self, published: Published) -> None:
        super().__init__(published, 16, len(TAGS))
        self.signs = nn.Linear(self.encoder.width, len(Sign))

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        states = self.encoder(embeddings, mask)
        return torch.cat([self.head(states), self.signs(states), states], 2)


class SentenceEncoder(nn.Module):
    """A published MiniLM as it is: the mean of a text's states."""

    places: Tensor

    def __init__(self, published: Published) -> None:
        super().__init__()
        segment = published["embeddings.token_type_embeddings.weight"][0]
        self.register_buffer("places", published["embeddings.position_embeddings.weight"] + segment)
        self.norm = nn.LayerNorm(len(segment), eps=1e-12)
        self.norm.load_state_dict(
            {part: published[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")}
        )
        count = sum(name.endswith("intermediate.dense.bias") for name in published)
        self.layers = nn.ModuleList(Layer(published, f"encoder.layer.{n}") for n in range(count))

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        real, spread = mask.flatten().nonzero()[:, 0], mask.flatten().long().cumsum(0) - 1
        x = self.norm((embeddings + self.places[: mask.shape[1]]).flatten(0, 1)[real])
        for layer in self.layers:
            x = layer(x, spread, real, (mask[:, None, None] - 1) * 1e4)
        states = x[spread].view(embeddings.shape) * mask[..., None]
        return states.sum(1) / mask.sum(1, keepdim=True)


NETWORKS: dict[str, Build] = {"speech": SpeechTagger, "points": partial(Entailment, rank=8)}
