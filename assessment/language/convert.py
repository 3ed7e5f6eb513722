"""Merges the shipped adapters into the published text model: convert SOURCE TARGET"""

import json
import re
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from assessment.engine.export import to_int8, to_onnx
from assessment.language.edits import TAGS
from assessment.language.layout import RANKS, SHIPPED
from assessment.language.network import EMBEDDINGS, Adapted, Entailment, Layer, Published, Tagger

_SPECIAL_TOKENS = 4

Build = Callable[[Published], Tagger | Entailment]


def lower_case_vocabulary(source: Path, published: Published) -> tuple[Tokenizer, torch.Tensor]:
    """The tokenizer and its embeddings, without the half that normalised words never use."""
    config = json.loads((source / "tokenizer.json").read_bytes())
    pieces = config["model"]["vocab"]
    kept = [
        number
        for number, (piece, _) in enumerate(pieces)
        if number < _SPECIAL_TOKENS or re.fullmatch(r"▁?[a-z'?]*", piece)
    ]
    config["model"]["vocab"] = [pieces[number] for number in kept]
    config["added_tokens"] = []
    return Tokenizer.from_str(json.dumps(config)), published[EMBEDDINGS][kept]


def write(source: Path, target: Path, adapters: Mapping[Path, Build]) -> None:
    """Merge each adapter into the network that is built for it, and write it as int8."""
    published = load_file(source / "model.safetensors")
    tokenizer, embeddings = lower_case_vocabulary(source, published)
    tokenizer.save(str(target / "tokenizer.json"), pretty=False)
    np.save(target / "embeddings.npy", embeddings.half().numpy())
    inputs = {"embeddings": torch.zeros(2, 5, embeddings.shape[1]), "mask": torch.ones(2, 5)}
    models = {path: build(published) for path, build in adapters.items()}
    del published, embeddings
    for path in adapters:
        model = models.pop(path)
        model.load_state_dict(load_file(path))
        for module in model.modules():
            if isinstance(module, Adapted):
                module.merge()
        for module in model.modules():
            if isinstance(module, Layer):
                module.fix(model.encoder.distances)
        graph = to_onnx(model, inputs, ["logits"], free=dict.fromkeys(inputs, 1))
        del model, module  # Quantising makes copies, and needs the room.
        onnx.save(to_int8(graph), target / f"{path.stem}.onnx")


if __name__ == "__main__":
    write(
        Path(sys.argv[1]),
        Path(sys.argv[2]),
        {
            SHIPPED / "grammar.safetensors": partial(Tagger, rank=RANKS["grammar"], tags=len(TAGS)),
            SHIPPED / "meaning.safetensors": partial(Entailment, rank=RANKS["meaning"]),
        },
    )
