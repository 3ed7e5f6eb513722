"""Fits the level to the examiners' by kernel ridge regression, on training speakers' stories."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from assessment.open_answer import gaming
from assessment.open_answer.level import Sample, Scales, nearness
from assessment.open_answer.readers import Readers
from assessment.open_answer.said import Said
from assessment.open_answer.tagging import Tagged, tag
from assessment.open_answer.task import OpenAnswer
from assessment.open_answer.training import interviews

_MEASURE_PENALTY, _STATE_PENALTY = 10, 1_000
_FEWEST_SPEAKERS = 4
"""A phrase must be used by so many."""


def fit(stories: Sequence[tuple[Tagged, int]], target: Path) -> None:
    samples = [
        Sample.of(tagged, gaming.examine(OpenAnswer(), tagged, stammer=False).own)
        for tagged, _ in stories
    ]
    levels, count = np.array([level for _, level in stories]), len(samples[0].measures)
    dense = np.array([np.concatenate([sample.measures, sample.state]) for sample in samples])
    users = np.sum([sample.phrases > 0 for sample in samples], 0)
    rarity = np.log(len(samples) / users.clip(1)) * (users >= _FEWEST_SPEAKERS)
    scales = Scales(dense.mean(0), dense.std(0), rarity.astype(np.float32))
    inputs = np.array([scales.inputs(sample) for sample in samples])
    penalties = np.ones(inputs.shape[1], np.float32)
    penalties[:count], penalties[count : dense.shape[1]] = _MEASURE_PENALTY, _STATE_PENALTY
    speakers = inputs[:, :count]
    kernel = inputs / penalties @ inputs.T + nearness(speakers[:, None], speakers)
    inverse = np.linalg.inv(kernel + np.eye(len(levels)))
    pulls = inverse @ (levels - levels.mean())
    left_out = levels - pulls / np.diag(inverse)
    print(f"r, leaving each speaker out in turn: {np.corrcoef(levels, left_out)[0, 1]:.3f}")
    fitted = scales._asdict() | {
        "intercept": levels.mean(),
        "weights": pulls @ inputs / penalties,
        "speakers": speakers,
        "pulls": pulls,
    }
    arrays: dict[str, Any] = {name: np.float32(value) for name, value in fitted.items()}
    np.savez_compressed(target, **arrays)


def stories(data: Path) -> list[tuple[Tagged, int]]:
    model = Readers().adapted("speech")
    return [
        (tag(said, model), interview["level"])
        for interview in interviews.training_interviews(data)
        if (said := Said(interviews.transcript(interview, interviews.STORY).split())).words
    ]
