"""Runs the two text models."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from tokenizers import Tokenizer

from assessment.engine.runtime import open_model
from assessment.language.layout import ENTAILED
from assessment.language.tokens import Words, after_question, lay_out


class Converted:
    """The adapted models in one folder. Several threads may use them at once."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._models = {
            path.stem: open_model(path, threads=threads) for path in folder.glob("*.onnx")
        }

    def run(
        self, name: str, first: Words, second: Words
    ) -> tuple[NDArray[np.float32], Sequence[int]]:
        """The model's outputs, and the token at which each word of `first` begins."""
        # One pair at a time: int8 scales are shared by a batch, so its rows would sway each other.
        batch = lay_out(self.tokenizer, [(first, second)])
        inputs = {
            "embeddings": self._embeddings[batch.ids].astype(np.float32),
            "mask": np.ones(batch.ids.shape, np.float32),
        }
        return self._models[name].run(None, inputs)[0][0], batch.starts[0]


class Reader(Converted):
    def entailment(self, question: Words, said: Words, answer: Words) -> float:
        """The probability that `said` says all that `answer` does."""
        logits, _ = self.run("meaning", after_question(question, said), answer)
        return float(softmax(logits)[ENTAILED])

    def edits(self, words: Words, answer: Words) -> NDArray[np.float32]:
        """Each word's probability of each tag. `answer` is what she meant to say, or empty."""
        logits, starts = self.run("grammar", words, answer)
        return softmax(logits[starts], axis=-1)
