"""Rebuilds the shipped weights: python -m assessment.training DATA WORK

Each stage keeps its outcome in WORK, and is skipped when that is there. Delete a stage's file, and
those of the stages after it, to run it again. It reads the `train` split alone.
"""

import json
import pickle
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import onnx
import torch
from tqdm import tqdm

from assessment.engine.cues import CUES
from assessment.engine.encoder import Encoder
from assessment.engine.export import to_int8, to_onnx
from assessment.engine.hearing import Listener
from assessment.engine.install import ensure_speech_model
from assessment.engine.layout import STEPS_PER_FRAME, TAPS, WIDTH
from assessment.engine.scorer import Scorer
from assessment.free_speech.impression import impression_inputs
from assessment.models import SHIPPED
from assessment.pronunciation.verdicts import Cuts
from assessment.training import (
    answers,
    cache,
    cuts,
    doubt,
    examples,
    gate,
    hearings,
    impression,
    own_voice,
    phone_heads,
    scorer,
    tone,
)
from assessment.training.changes import Changes
from assessment.training.corpus import read_takes, speaker_folds

T = TypeVar("T")


class Run:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.takes = read_takes(data, "train")
        self.folds = speaker_folds(self.takes, phone_heads.FOLDS)

    def stage(self, name: str, make: Callable[[], T]) -> T:
        path, partial = self.work / f"{name}.pickle", self.work / f"{name}.partial"
        if path.exists():
            with path.open("rb") as file:
                return pickle.load(file)
        outcome = make()
        with partial.open("wb") as file:
            pickle.dump(outcome, file)
        partial.replace(path)
        return outcome

    @cached_property
    def encoded(self) -> list[cache.Encoded]:
        cache.build(self.data, self.takes, self.work / "trunk")
        return cache.load(self.work / "trunk")

    @cached_property
    def heads(self) -> phone_heads.Served:
        return self.stage("heads", lambda: phone_heads.train(self.encoded, self.folds))

    @cached_property
    def heard(self) -> list[hearings.Heard]:
        return self.stage(
            "hearings",
            lambda: hearings.hear_all(
                self.encoded, self.heads, self.folds, Encoder(ensure_speech_model())
            ),
        )

    @cached_property
    def examples(self) -> list[examples.Example]:
        return examples.build(self.heard)

    def answer_cases(self, heads: Path) -> list[answers.Case]:
        listener = Listener(Encoder(ensure_speech_model()), heads)
        changes = Changes([take.text for take in self.takes])
        return [
            *answers.from_learners(self.encoded, self.heard, changes, listener),
            *answers.from_voices(self.takes, changes, listener),
        ]

    def train_scorers(self) -> list[scorer.Network]:
        """One for each fold, which it leaves out, and then some on every speaker."""
        return [
            scorer.train(
                [e for e in self.examples if e.heard.fold != fold], scorer.Settings(), seed=fold
            )
            for fold in tqdm(range(scorer.NETWORKS), "Scorers")
        ]

    def exported(self, networks: list[scorer.Network]) -> onnx.ModelProto:
        phrase = {name: torch.from_numpy(array) for name, array in self.examples[0].inputs.items()}
        outputs = ["phone_scores", "word_scores", "scores"]
        return to_onnx(scorer.Ensemble(networks), phrase, outputs, {"membership": 1})

    def train_free_scorers(self, networks: list[scorer.Network]) -> list[scorer.Network]:
        unscripted = [example for heard in self.heard for example in examples.unscripted(heard)]
        return [
            scorer.for_transcripts(network, [e for e in unscripted if e.heard.fold != fold], fold)
            for fold, network in enumerate(networks[: phone_heads.FOLDS])
        ]

    def train_impressions(self) -> list[impression.Network]:
        cases = list(impression.cases(self.heard))
        return [
            impression.train([case for case in cases if case.fold != fold], fold)
            for fold in range(phone_heads.FOLDS)
        ]

    def train_doubt(self, networks: list[scorer.Network], chosen: Cuts) -> doubt.Doubt:
        scorers = []
        for network in networks[: phone_heads.FOLDS]:
            with tempfile.NamedTemporaryFile() as file:
                onnx.save(self.exported([network]), file.name)
                scorers.append(Scorer(Path(file.name)))
        return doubt.train(list(doubt.cases(self.heard, scorers, chosen)))

    def write(self, folder: Path) -> None:
        def save(name: str, model: onnx.ModelProto) -> None:
            onnx.save(model, folder / f"{name}.onnx")

        window = {
            "taps": torch.zeros(30, TAPS, WIDTH),
            "cues": torch.zeros(30, STEPS_PER_FRAME, CUES),
        }
        save("phone_heads", to_int8(to_onnx(self.heads, window, ["posteriors", "near", "states"])))

        voices = self.stage(
            "own_voice", lambda: own_voice.train(list(own_voice.voices(self.encoded)), self.folds)
        )
        pair = {
            "take": torch.zeros(9, own_voice.INPUTS),
            "check": torch.zeros(7, own_voice.INPUTS),
            "drop": torch.zeros(1),
        }
        save("own_voice", to_onnx(voices, pair, ["logit"]))

        classifiers = {
            "gate": lambda: gate.train(gate.build(self.heard)),
            "presence": lambda: answers.train_presence(self.heard),
            "referee": lambda: answers.train_referee(
                self.answer_cases(folder / "phone_heads.onnx")
            ),
        }
        for name, train in classifiers.items():
            classifier = self.stage(name, train)
            save(name, to_onnx(classifier, {"features": classifier.mean[None]}, ["logit"]))

        networks = self.stage("scorers", self.train_scorers)
        save("scorer", self.exported(networks))

        unheard = [
            prediction
            for fold, network in enumerate(networks)
            for prediction in scorer.predict(
                [network], [e for e in self.examples if e.heard.fold == fold]
            )
        ]
        chosen = cuts.choose(unheard)
        (folder / "cuts.json").write_text(json.dumps(asdict(chosen), indent=2) + "\n")
        doubting = self.stage("doubt", lambda: self.train_doubt(networks, chosen))
        save("doubt", to_onnx(doubting, {"features": doubting.mean[None]}, ["logit"]))
        free = self.stage("free_scorers", lambda: self.train_free_scorers(networks))
        save("free_scorer", self.exported(free))
        listeners = self.stage("impressions", self.train_impressions)
        frames = impression_inputs(self.heard[0].hearing)
        sound = {name: torch.from_numpy(values) for name, values in frames.items()}
        save("impression", to_onnx(impression.Ensemble(listeners), sound, ["scores"]))
        sample = {"features": tone.features_of(unheard[0]), "prosody": torch.zeros(1)}
        save(
            "tone",
            to_onnx(self.stage("tone", lambda: tone.train(unheard)), sample, ["alone", "both"]),
        )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds learner-speech/ and noise/")
    parser.add_argument("work", type=Path, help="a folder with 12 GB free, outside the checkout")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="where the weights go")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    Run(options.data, options.work).write(options.out)
