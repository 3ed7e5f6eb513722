"""Converts one of the open answers' models: convert SOURCE TARGET, whose name says which."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import load_file

from assessment.engine.export import to_int8, to_onnx
from assessment.language.convert import write
from assessment.open_answer.layout import SHIPPED
from assessment.open_answer.network import NETWORKS, SentenceEncoder


def write_encoder(source: Path, target: Path) -> None:
    published = load_file(source / "model.safetensors")
    config = json.loads((source / "tokenizer.json").read_bytes())
    (target / "tokenizer.json").write_text(
        json.dumps(config | {"padding": None, "truncation": None}), encoding="utf-8"
    )
    embeddings = published["embeddings.word_embeddings.weight"]
    np.save(target / "embeddings.npy", embeddings.half().numpy())
    inputs = {"embeddings": torch.zeros(2, 5, embeddings.shape[1]), "mask": torch.ones(2, 5)}
    graph = to_onnx(SentenceEncoder(published), inputs, ["vectors"], dict.fromkeys(inputs, 1))
    onnx.save(to_int8(graph), target / "encoder.onnx")


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    name = target.name.partition("-")[0]
    if name in NETWORKS:
        write(source, target, {SHIPPED / f"{name}.safetensors": NETWORKS[name]})
    else:
        write_encoder(source, target)
