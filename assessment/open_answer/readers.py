"""Loads and runs the open answers' text models."""

import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from tokenizers import Tokenizer

from assessment.engine.runtime import open_model
from assessment.language.reader import Converted
from assessment.open_answer.install import ensure_model
from assessment.open_answer.layout import VERDICTS
from assessment.results import Coverage

Floats = NDArray[np.float32]
_MAX_TOKENS = 128
_BATCH = 24
_LOADING = threading.Lock()


class Encoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._model = open_model(folder / "encoder.onnx", threads=threads)

    def vectors(self, texts: Sequence[str]) -> Floats:
        """Of length 1, and near each other for texts that mean much the same."""
        found = [np.zeros((0, self._embeddings.shape[1]), np.float32)]
        for first in range(0, len(texts), _BATCH):
            rows = [self._tokenizer.encode(text).ids for text in texts[first : first + _BATCH]]
            lengths = np.array([len(row) for row in rows])
            mask = np.arange(lengths.max()) < lengths[:, None]
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = np.concatenate(rows)
            inputs = {"embeddings": self._embeddings[ids], "mask": mask}
            found += self._model.run(None, {k: v.astype(np.float32) for k, v in inputs.items()})
        return unit(np.concatenate(found))


@lru_cache(maxsize=64)
def remembered(encoder: Encoder, texts: tuple[str, ...]) -> Floats:
    """A task's texts are the same for the whole class."""
    return encoder.vectors(texts)


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)


@cache
def _adapted(name: str, threads: int) -> Converted:
    return Converted(ensure_model(name), threads)


@cache
def _encoder(name: str, threads: int) -> Encoder:
    return Encoder(ensure_model(name), threads)


class Readers:
    """Each model loads when it is first needed, once in a process. Threads may share them.

    The very first use downloads it, or raises `ModelUnavailable`.
    """

    def __init__(self, threads: int = 0) -> None:
        self.threads = threads

    def adapted(self, name: str) -> Converted:
        with _LOADING:
            return _adapted(name, self.threads)

    def encoder(self, name: str) -> Encoder:
        with _LOADING:
            return _encoder(name, self.threads)

    def verdicts(self, said: Sequence[str], point: Sequence[str]) -> dict[Coverage, float]:
        logits, _ = self.adapted("points").run("points", said, point)
        return dict(zip(VERDICTS, softmax(logits).tolist(), strict=True))
