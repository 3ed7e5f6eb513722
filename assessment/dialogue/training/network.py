"""The understanding model: an encoder, a history vector, a BiLSTM, and a CRF."""

from enum import StrEnum

import torch
from torch import Tensor, nn

from assessment.dialogue.training.encoder import Encoder, dropout
from assessment.dialogue.understanding.layout import HISTORY, WIDTH, Role

_HIDDEN = 128


class Fusion(StrEnum):
    """How the student's and the clerk's turns become one vector. The first two are ablations."""

    NO_HISTORY = "no history"
    NO_ROLES = "no roles"
    MEAN = "mean"
    MAX = "max"
    CONCATENATION = "concatenation"
    ATTENTION = "attention"


class HistoryVector(nn.Module):
    """An MLP weighs each earlier turn against this one. Each role's turns are summed apart."""

    def __init__(self, fusion: Fusion) -> None:
        super().__init__()
        self.fusion = fusion
        self.read = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, _HIDDEN)
        )
        self.current = nn.Linear(WIDTH, _HIDDEN)
        self.weigh_turn, self.weigh_role = (
            nn.Sequential(nn.Linear(_HIDDEN, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 1))
            for _ in range(2)
        )
        self.recency = nn.Parameter(-torch.arange(HISTORY).float()[:, None])
        self.by_role = nn.ModuleList(nn.Linear(_HIDDEN, _HIDDEN) for _ in Role)
        self.join = nn.Linear(len(Role) * _HIDDEN, _HIDDEN)

    def forward(self, sentence: Tensor, history: Tensor, roles: Tensor) -> Tensor:
        now = self.current(sentence)[:, None]
        if self.fusion == Fusion.NO_HISTORY:
            return torch.zeros_like(now[:, 0])
        turns = self.read(history)
        influence = self.weigh_turn(turns + now) + self.recency

        def summed(chosen: Tensor) -> Tensor:
            mask = chosen[..., None].float()
            return ((influence + (mask - 1) * 1e4).softmax(1) * mask * turns).sum(1)

        if self.fusion == Fusion.NO_ROLES:
            return self.by_role[0](summed(roles > 0))
        groups = torch.stack(
            [own(summed(roles == int(role))) for role, own in zip(Role, self.by_role, strict=True)],
            1,
        )
        if self.fusion == Fusion.MEAN:
            return groups.mean(1)
        if self.fusion == Fusion.MAX:
            return groups.amax(1)
        if self.fusion == Fusion.CONCATENATION:
            return self.join(groups.flatten(1))
        return (self.weigh_role(groups + now).softmax(1) * groups).sum(1)


class Crf(nn.Module):
    """A linear chain that never lets `I-slot` open a span."""

    barred: Tensor

    def __init__(self, tags: list[str]) -> None:
        super().__init__()
        self.learnt = nn.Parameter(torch.zeros(len(tags), len(tags)))
        barred = [[tag[0] == "I" and tag[1:] != last[1:] for tag in tags] for last in tags]
        self.register_buffer("barred", -30.0 * torch.tensor(barred))

    @property
    def transitions(self) -> Tensor:
        return self.learnt + self.barred

    def opened(self, emissions: Tensor) -> Tensor:
        """With the first word scored as if it came after `O`."""
        return torch.cat([emissions[:, :1] + self.barred[0], emissions[:, 1:]], 1)

    def loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The mean negative log-likelihood of a row's tags."""
        transitions = self.transitions
        right = (emissions.gather(2, tags[..., None])[..., 0] * mask).sum(1)
        right = right + (transitions[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum(1)
        first, *others = emissions.unbind(1)
        step, every = transitions.exp(), first
        for scores, real in zip(others, mask[:, 1:, None].unbind(1), strict=True):
            top = every.detach().amax(1, keepdim=True)
            onward = ((every - top).clamp(min=-40).exp() @ step).log() + top + scores
            every = torch.where(real, onward, every)
        return (every.logsumexp(1) - right).mean()


def _pick(rows: Tensor, places: Tensor) -> Tensor:
    return rows.gather(1, places[..., None].expand(-1, -1, rows.shape[2]))


class Head(nn.Module):
    """All that stands on the encoder. The history vector is the BiLSTM's first state."""

    def __init__(self, intents: int, tags: list[str], fusion: Fusion) -> None:
        super().__init__()
        self.history = HistoryVector(fusion)
        self.first_state = nn.Linear(_HIDDEN, 4 * _HIDDEN)
        self.forwards, self.backwards = (
            nn.LSTM(WIDTH, _HIDDEN, batch_first=True) for _ in range(2)
        )
        # Both outputs also see the encoder, which then learns from the first step.
        self.intent = nn.Linear(2 * _HIDDEN + WIDTH, intents)
        self.tag = nn.Linear(2 * _HIDDEN + WIDTH, len(tags))
        self.crf = Crf(tags)

    def forward(
        self, states: Tensor, starts: Tensor, history: Tensor, roles: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits of the intent, and each word's emissions."""
        words = dropout(_pick(states, starts), self.training)
        mask = (starts > 0).long()
        lengths = mask.sum(1, keepdim=True)
        sentence = ((words * mask[..., None]).sum(1) + states[:, 0]) / (lengths + 1)
        first = self.first_state(self.history(sentence, history, roles))[None].float()
        hidden, cell, back_hidden, back_cell = (part.contiguous() for part in first.chunk(4, 2))
        mirror = lengths - mask.cumsum(1)
        ahead = self.forwards(words, (hidden.tanh(), cell))[0]
        behind = self.backwards(_pick(words, mirror), (back_hidden.tanh(), back_cell))[0]
        ends = _pick(torch.cat([ahead, behind], 2), lengths - 1)[:, 0]
        both = dropout(torch.cat([ahead, _pick(behind, mirror)], 2), self.training)
        intent = self.intent(dropout(torch.cat([ends, sentence], 1), self.training))
        return intent.float(), self.crf.opened(self.tag(torch.cat([both, words], 2)).float())


class Network(nn.Module):
    def __init__(self, encoder: Encoder, head: Head) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def forward(
        self, ids: Tensor, starts: Tensor, history: Tensor, roles: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The head's outputs, and the summary by which later turns know this one."""
        states, summary = self.encoder(ids)
        return *self.head(states, starts, history, roles), summary
