"""Every model that an assessment uses, loaded together, with their versions."""

import hashlib
import json
from pathlib import Path

from assessment.dialogue.understanding.layout import SHIPPED as UNDERSTANDING
from assessment.engine import layout
from assessment.engine.encoder import Encoder
from assessment.engine.hearing import Listener
from assessment.engine.install import ModelUnavailable, ensure_speech_model
from assessment.engine.runtime import open_model
from assessment.engine.scorer import Scorer
from assessment.pronunciation.verdicts import Cuts

SHIPPED = Path(__file__).parent / "weights"


class Models:
    def __init__(self, folder: Path | None = None, threads: int = 0) -> None:
        """A file in `folder` takes the place of the shipped one of the same name."""
        shipped = (path.name for path in SHIPPED.iterdir() if path.suffix != ".md")
        names = {"top.onnx", UNDERSTANDING.name, *shipped}
        own = {name: folder / name for name in names if folder and (folder / name).is_file()}
        if folder and not own:
            raise ModelUnavailable(f"{folder} holds none of {', '.join(sorted(names))}.")
        self.versions = {"speech": layout.VERSION}

        def find(name: str) -> Path:
            path = own.get(name, SHIPPED / name)
            with path.open("rb") as file:
                self.versions[path.stem] = hashlib.file_digest(file, "sha256").hexdigest()[:12]
            return path

        encoder = Encoder(
            ensure_speech_model(),
            top=find("top.onnx") if "top.onnx" in own else None,
            threads=threads,
        )
        self.listener = Listener(encoder, find("phone_heads.onnx"))
        self.scorer = Scorer(find("scorer.onnx"))
        self.gate = open_model(find("gate.onnx"), threads=1)
        self.own_voice = open_model(find("own_voice.onnx"), threads=1)
        self.referee = open_model(find("referee.onnx"), threads=1)
        self.presence = open_model(find("presence.onnx"), threads=1)
        self.tone = open_model(find("tone.onnx"), threads=1)
        self.doubt = open_model(find("doubt.onnx"), threads=1)
        self.impression = open_model(find("impression.onnx"), threads=1)
        self.free_scorer = Scorer(find("free_scorer.onnx"))
        self.cuts = Cuts(**json.loads(find("cuts.json").read_bytes()))
