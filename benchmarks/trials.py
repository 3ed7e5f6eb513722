"""Assesses every take of a split in each condition, through the library's front door."""

import hashlib
import io
import tempfile
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import wavfile
from tqdm import tqdm

from assessment import Assessor, ReadAloud, Result
from assessment.audio import RATE, Samples
from assessment.engine import layout
from assessment.training import mixing
from assessment.training.corpus import Take, read_rows, read_takes

DOWN_DB = 10
LATE_S = 1.0
AROUND = 10 * RATE
HISS_DB = 20
# These are slow, or leave little doubt, so they use only every Nth take.
SPARSE = {
    "beside herself": 2,
    "before fluent": 10,
    "silence around": 6,
    "hiss around": 6,
    "neighbours around": 20,
    "faint": 10,
    "herself alone": 6,
    "fluent alone": 4,
    "neighbours alone": 3,
}


def wav(samples: Samples) -> io.BytesIO:
    file = io.BytesIO()
    wavfile.write(file, RATE, samples.astype(np.float32))
    return file


def remembered(function: Callable[..., Any], folder: Path) -> Callable[..., Any]:
    """Keeps the arrays that a frozen model gives for an input, so that a rerun skips it."""
    folder.mkdir(parents=True, exist_ok=True)

    def recall(value: Any) -> Any:
        key = value.encode() if isinstance(value, str) else value.tobytes()
        path = folder / f"{hashlib.sha256(key).hexdigest()}.npy"
        if not path.exists():
            with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
                np.save(file, function(value))
            Path(file.name).replace(path)
        return np.load(path)

    return recall


class Trials:
    def __init__(
        self, data: Path, split: str, every: int, model: Path | None, store: Path | None
    ) -> None:
        self.data, self.everyone = data, read_takes(data, split)
        self.takes = self.everyone[::every]
        self.assessor = Assessor(model, threads=1)
        self.fluent = lambda text: mixing.synthesised(text, mixing.UNSEEN_VOICE)
        encoder: Any = self.assessor.models.listener.encoder
        if store:
            store /= layout.VERSION
            self.fluent = remembered(self.fluent, store / "voice")
            encoder.taps = remembered(encoder.taps, store / "trunk")
            if not model:
                encoder.piece_logits = remembered(encoder.piece_logits, store / "top")
        self.results = cache(self.run)

    def run(self, condition: str) -> list[tuple[Take, Result]]:
        name, *options = condition.split(", ")
        takes = self.takes[:: SPARSE.get(name, 1)]

        def assess(take: Take) -> Result:
            rng = np.random.default_rng(zlib.crc32(f"{take.id} {condition}".encode()))
            task = ReadAloud(take.text, take.pronunciations if "corpus" in options else None)
            audio = wav(self.mix(take, name))
            if "another text" in options:
                task = ReadAloud(self.pick(rng, 1, lambda other: other.text != take.text)[0].text)
            check = None
            if "check" in options:
                check = self.pick(
                    rng, 1, lambda other: other.speaker == take.speaker and other != take
                )[0].audio
            return self.assessor.assess(task, audio=audio, mic_check=check)

        return list(zip(takes, self.each(assess, takes, condition), strict=True))

    @staticmethod
    def each(assess: Callable[[Take], Result], takes: list[Take], title: str) -> list[Result]:
        with ThreadPoolExecutor(2) as pool:
            results = pool.map(assess, takes)
            return list(tqdm(results, title, len(takes), leave=False, mininterval=5))

    def pick(
        self, rng: np.random.Generator, count: int, fits: Callable[[Take], bool]
    ) -> list[Take]:
        fitting = [take for take in self.everyone if fits(take)]
        return [fitting[index] for index in rng.choice(len(fitting), count, replace=False)]

    def mix(self, take: Take, name: str) -> Samples:
        """The same on every call."""
        own, rng = take.samples(), np.random.default_rng(zlib.crc32(f"{take.id} {name}".encode()))

        def others() -> list[Samples]:
            return [
                other.samples()
                for other in self.pick(rng, 3, lambda other: other.speaker != take.speaker)
            ]

        def chatter(length: int) -> Samples:
            return mixing.below(mixing.babble(others(), length, rng), own, DOWN_DB)

        def hiss() -> Samples:
            return mixing.below(rng.normal(size=AROUND).astype(np.float32), own, HISS_DB)

        def fluent() -> Samples:
            return self.fluent(f"{take.text.capitalize()}.")

        sounds: dict[str, Callable[[], Samples]] = {
            "quiet": lambda: own,
            "faint": lambda: mixing.below(own, own, 30),
            "classroom": lambda: mixing.classroom(own, others(), DOWN_DB, rng),
            "hiss": lambda: own + mixing.below(rng.normal(size=len(own)), own, DOWN_DB),
            "silence around": lambda: np.pad(own, AROUND),
            "hiss around": lambda: np.concatenate([hiss(), own, hiss()]),
            "neighbours around": lambda: np.concatenate([chatter(AROUND), own, chatter(AROUND)]),
            "beside herself": lambda: mixing.beside(
                own, mixing.at_speed(own, 0.88), LATE_S, DOWN_DB
            ),
            "beside fluent": lambda: mixing.beside(own, fluent(), LATE_S, DOWN_DB),
            "before fluent": lambda: mixing.beside(own, fluent(), len(own) / RATE - 0.5, DOWN_DB),
            "herself alone": lambda: mixing.below(mixing.at_speed(own, 0.88), own, DOWN_DB),
            "fluent alone": lambda: mixing.below(fluent(), own, DOWN_DB),
            "neighbours alone": lambda: chatter(len(own)),
        }
        return sounds[name]()

    def fluent_readers(self) -> list[Result]:
        folder = self.data / "librispeech"
        return [
            self.assessor.assess(ReadAloud(row["text"]), audio=folder / row["audio"])
            for row in read_rows(folder / "manifest.jsonl")
        ]
