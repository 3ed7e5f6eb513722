"""Rebuilds the shipped understanding model: python -m assessment.dialogue.training DATA"""

import json
import random
from argparse import ArgumentParser
from pathlib import Path

import onnx
import torch

from assessment.dialogue.training import sgd
from assessment.dialogue.training.fit import Example, Learner
from assessment.dialogue.training.generated import Generator
from assessment.dialogue.training.learner_speech import as_learner
from assessment.dialogue.understanding.labels import Intent, Tag
from assessment.dialogue.understanding.layout import HISTORY, SHIPPED, WIDTH
from assessment.engine.export import to_int8, to_onnx

FROZEN_LAYERS = 2
CORPUS_SHARE = 0.25
WITH_SLOTS = 4
"""A corpus turn with a slot is drawn this many times as often as one without."""


def material(data: Path, learner: Learner, count: int) -> list[Example]:
    rng = random.Random(0)
    rows = sgd.dialogues(data, sgd.WHOLE + sgd.EXCERPTS, "train")
    corpus = [example for row in rows for example in sgd.examples(row)]
    corpus.sort(key=lambda each: -(rng.random() ** (1 / WITH_SLOTS if each.spans else 1)))
    examples = corpus[: round(count * CORPUS_SHARE)]
    examples += Generator(data, learner.vocabulary, rng).examples(count - len(examples))
    return [as_learner(example, rng) for example in rng.sample(examples, len(examples))]


def export(learner: Learner, target: Path) -> None:
    """One file, which also holds the tokenizer, the labels and the CRF's transitions."""
    pieces = learner.vocabulary.lay_out([("a", "double", "room")])
    inputs = {
        "ids": torch.from_numpy(pieces.ids),
        "starts": torch.from_numpy(pieces.starts),
        "history": torch.zeros(1, HISTORY, WIDTH),
        "roles": torch.zeros(1, HISTORY, dtype=torch.long),
    }
    outputs = ["intent", "emissions", "summary"]
    graph = to_int8(to_onnx(learner.network, inputs, outputs, free={"ids": 1, "starts": 1}))
    labels = {
        "intents": learner.intents,
        "tags": learner.tags,
        "transitions": learner.head.crf.transitions.tolist(),
    }
    tokenizer = learner.vocabulary.tokenizer.to_str()
    onnx.helper.set_model_props(graph, {"labels": json.dumps(labels), "tokenizer": tokenizer})
    onnx.save(graph, target)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder that holds sgd/, snips/ and learner-speech/"
    )
    parser.add_argument("--examples", type=int, default=100_000)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    learner = Learner(Intent, Tag, FROZEN_LAYERS)
    learner.fit(material(options.data, learner, options.examples))
    export(learner, options.out)


if __name__ == "__main__":
    main()
