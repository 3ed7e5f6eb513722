"""Runs the understanding model on one turn."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from tokenizers import Tokenizer

from assessment.dialogue.understanding.chain import Span, best_path, marginals, spans_of
from assessment.dialogue.understanding.labels import Intent, Tag
from assessment.dialogue.understanding.layout import (
    HISTORY,
    MAX_WORDS,
    SHIPPED,
    WIDTH,
    History,
    Vocabulary,
    Words,
    recent,
)
from assessment.engine.runtime import open_model


@dataclass(frozen=True, slots=True)
class Reading:
    words: Words
    intents: dict[Intent, float]
    spans: tuple[Span, ...]
    chances: dict[Tag, NDArray[np.float64]]
    """For each tag, each word's probability of lying in such a span."""

    @property
    def intent(self) -> Intent:
        return max(self.intents, key=self.intents.__getitem__)

    def belief(self, start: int, stop: int, *tags: Tag) -> float:
        """The most that any of these words has of these tags together, or of all tags."""
        together = np.sum([self.chances[tag][start:stop] for tag in tags or Tag], 0)
        return float(together.max(initial=0))


class Model:
    """Several threads may use one at once."""

    def __init__(self, path: Path) -> None:
        self._session = open_model(path, threads=1)
        stored = self._session.get_modelmeta().custom_metadata_map
        labels = json.loads(stored["labels"])
        self._intents, self._tags = list(map(Intent, labels["intents"])), labels["tags"]
        self._transitions = np.array(labels["transitions"], np.float32)
        self._vocabulary = Vocabulary(Tokenizer.from_str(stored["tokenizer"]))
        self._summary = lru_cache(4_000)(lambda words: self._run(words, ())[2])
        self.version = hashlib.sha256(path.read_bytes()).hexdigest()[:12]

    def _run(self, words: Words, history: History) -> list[NDArray[np.float32]]:
        pieces = self._vocabulary.lay_out([words])
        earlier = np.zeros((1, HISTORY, WIDTH), np.float32)
        roles = np.zeros((1, HISTORY), np.int64)
        for place, (role, said) in enumerate(recent(tuple(turn for turn in history if turn[1]))):
            earlier[0, place], roles[0, place] = self._summary(said), role
        inputs = {"ids": pieces.ids, "starts": pieces.starts, "history": earlier, "roles": roles}
        return [output[0] for output in self._session.run(None, inputs)]

    def read(self, words: Words, history: History) -> Reading:
        """There must be a word. Those past `MAX_WORDS` are left out."""
        words = words[:MAX_WORDS]
        logits, emissions, _ = self._run(words, history)
        path = [self._tags[tag] for tag in best_path(emissions, self._transitions)]
        each = dict(zip(self._tags, marginals(emissions, self._transitions).T, strict=True))
        return Reading(
            words,
            dict(zip(self._intents, softmax(logits).tolist(), strict=True)),
            tuple(spans_of(path)),
            {tag: each[f"B-{tag}"] + each[f"I-{tag}"] for tag in Tag},
        )


@cache
def load_model(folder: Path | None = None) -> Model:
    """The shipped model, unless `folder` has a file of its name."""
    own = folder and folder / SHIPPED.name
    return Model(own if own and own.is_file() else SHIPPED)
