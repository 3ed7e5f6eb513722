"""How likely an expert is to mark a reading very differently. It orders a teacher's queue."""

import numpy as np
from onnxruntime import InferenceSession
from scipy import special

from assessment.engine.spectrum import Floats
from assessment.pronunciation.marking import MISSED, Marked
from assessment.pronunciation.reading import Reading
from assessment.results import Verdict

FAR = 15
"""Points of 100."""
UNMARKED = 50.0
"""The doubt about a take none of whose sounds could be marked."""


def doubt_features(reading: Reading, marked: Marked) -> Floats:
    """Needs scores. Each is a mean or a share, so that a passage looks like a sentence."""
    words = [word for word in marked.words if word.accuracy is not None]
    accuracy = np.array([word.accuracy for word in words]) / 100
    outcomes = np.array([found.outcome for found in reading.matching.words])
    read = np.mean([word.verdict not in MISSED for word in words])
    scores = np.array(list(marked.scores.values())) / 100
    return np.array(
        [
            *scores,
            scores.std(),
            read,
            scores[-1] * read,
            scores[-1] * (1 - read),
            np.mean([word.verdict == Verdict.OMITTED for word in words]),
            np.mean([word.verdict == Verdict.MISPRONOUNCED for word in words]),
            accuracy.mean(),
            accuracy.std(),
            np.quantile(accuracy, 0.1),
            (outcomes == "read").mean(),
            np.log((len(reading.heard) + 1) / (len(outcomes) + 1)).clip(-1, 1),
            np.log(min(len(words), 12)),
            reading.hearing.speech.background_db / 20,
        ],
        np.float32,
    )


def doubt(model: InferenceSession, features: Floats) -> float:
    """In per cent."""
    return round(100 * float(special.expit(model.run(None, {"features": features[None]})[0][0])), 1)
