"""Trains the understanding model on labelled turns, and labels others with it."""

import random
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from assessment.dialogue.training.encoder import LAYERS, Encoder, published
from assessment.dialogue.training.network import Fusion, Head, Network
from assessment.dialogue.understanding.chain import Span, best_path, spans_of, tag_set, tags_of
from assessment.dialogue.understanding.layout import HISTORY, WIDTH, History, Words, padded, recent

_BATCH = 32
_SORTED_BATCHES = 3
"""More would save padding, but a batch of one length is also much of one intent."""
_HEAD_RATE = 3e-3
_LAYER_DECAY = 0.85
_WARM_UP = 0.06


@dataclass(frozen=True, slots=True)
class Example:
    words: Words
    intent: str
    spans: tuple[Span, ...] = ()
    history: History = ()


def _chunks(items: Sequence[Example], size: int) -> Iterator[Sequence[Example]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class Learner:
    """With every layer `frozen`, each turn is encoded once and only the head learns."""

    def __init__(
        self, intents: Iterable[str], slots: Iterable[str], frozen: int = 0, *, digits: bool = False
    ) -> None:
        self.intents, self.tags = list(intents), tag_set(slots)
        self.vocabulary, weights = published(digits)
        self.encoder = Encoder(weights, frozen)
        self._summaries: dict[Words, Tensor] = {}
        self._states: dict[Words, Tensor] = {}
        self.new_head(Fusion.ATTENTION)

    def new_head(self, fusion: Fusion, seed: int = 0) -> None:
        torch.manual_seed(seed)
        self.head = Head(len(self.intents), self.tags, fusion)
        self.network = Network(self.encoder, self.head)

    @torch.no_grad()
    def _remember(self, examples: Sequence[Example]) -> None:
        """Run the frozen layers over each turn that later steps would need them for."""
        whole = self.encoder.frozen == LAYERS
        wanted = {words for example in examples for _, words in recent(example.history)}
        wanted |= {example.words for example in examples if whole}
        turns = sorted(wanted - self._summaries.keys(), key=lambda words: (len(words), words))
        self.encoder.eval()
        for start in range(0, len(turns), 64):
            batch = turns[start : start + 64]
            ids = torch.from_numpy(self.vocabulary.lay_out(batch).ids)
            with torch.autocast("cpu", torch.bfloat16):
                states, summaries = self.encoder(ids, self.encoder.frozen)
            self._summaries.update(zip(batch, summaries, strict=True))
            if whole:
                self._states.update(zip(batch, states.bfloat16(), strict=True))

    def _run(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        pieces = self.vocabulary.lay_out([example.words for example in batch])
        history = torch.zeros(len(batch), HISTORY, WIDTH)
        roles = torch.zeros(len(batch), HISTORY, dtype=torch.long)
        for row, example in enumerate(batch):
            if turns := recent(example.history):
                history[row, : len(turns)] = torch.stack([self._summaries[t] for _, t in turns])
                roles[row, : len(turns)] = torch.tensor([role for role, _ in turns])
        with torch.autocast("cpu", torch.bfloat16):
            if self._states:
                stored = [self._states[example.words] for example in batch]
                states = nn.utils.rnn.pad_sequence(stored, batch_first=True)
            else:
                states = self.encoder(torch.from_numpy(pieces.ids))[0]
            return self.head(states, torch.from_numpy(pieces.starts), history, roles)

    def _loss(self, batch: Sequence[Example], intent_weight: float) -> Tensor:
        number = {tag: place + 1 for place, tag in enumerate(self.tags)}
        rows = [[number[tag] for tag in tags_of(each.spans, len(each.words))] for each in batch]
        tags = torch.from_numpy(padded(rows)) - 1
        intents = torch.tensor([self.intents.index(example.intent) for example in batch])
        logits, emissions = self._run(batch)
        intent_loss = nn.functional.cross_entropy(logits, intents, label_smoothing=0.05)
        slot_loss = self.head.crf.loss(emissions, tags.clamp(min=0), tags >= 0)
        return intent_weight * intent_loss + slot_loss

    def fit(
        self, examples: Sequence[Example], rate: float = 3e-4, intent_weight: float = 2
    ) -> None:
        """One pass, in about the order given. `rate` is that of the encoder's top layer."""
        torch.set_flush_denormal(True)
        self._remember(examples)
        rng = random.Random(0)
        batches = []
        for pool in _chunks(examples, _BATCH * _SORTED_BATCHES):
            parts = list(_chunks(sorted(pool, key=lambda each: len(each.words)), _BATCH))
            batches += rng.sample(parts, len(parts))
        learning = list(reversed(self.encoder.layers[self.encoder.frozen :]))
        groups = [{"params": self.head.parameters(), "lr": _HEAD_RATE}] + [
            {"params": layer.parameters(), "lr": rate * _LAYER_DECAY**depth}
            for depth, layer in enumerate(learning)
        ]
        adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
        steps = len(batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            adam, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
        )
        for module in (self.head, *learning):
            module.train()
        started, losses = time.process_time(), []
        for step, batch in enumerate(batches, 1):
            loss = self._loss(batch, intent_weight)
            adam.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(self.network.parameters(), 5.0)
            adam.step()
            schedule.step()
            losses.append(loss.item())
            if step % 200 == 0 or step == steps:
                mean, spent = sum(losses) / len(losses), time.process_time() - started
                print(f"{step}/{steps}: loss {mean:.3f}, {spent:.0f} s", file=sys.stderr)
                losses.clear()

    @torch.no_grad()
    def label(self, examples: Sequence[Example]) -> Iterator[Example]:
        """The same turns, with the model's intent and slots."""
        self._remember(examples)
        self.network.eval()
        transitions = self.head.crf.transitions.numpy()
        for batch in _chunks(examples, _BATCH):
            for example, logits, emissions in zip(batch, *self._run(batch), strict=True):
                path = best_path(emissions[: len(example.words)].numpy(), transitions)
                spans = tuple(spans_of([self.tags[tag] for tag in path]))
                yield Example(example.words, self.intents[logits.argmax()], spans, example.history)
