"""The band of a phrase's tone, from 1 (flat or halting) to 4 (natural)."""

from collections.abc import Sequence

import numpy as np
from onnxruntime import InferenceSession
from scipy import fft

from assessment.engine.hearing import Hearing
from assessment.engine.layout import MELS_PER_STEP
from assessment.engine.spectrum import Floats
from assessment.pronunciation.marking import Phrase
from assessment.results import Tone

BAND_CUTS = (60, 80, 90)
"""The experts' prosody at which bands 2, 3 and 4 begin."""
COEFFICIENTS = 40
SHORTEST_FRAMES, LONGEST_FRAMES = 64, 1600


def band_of(prosody: float) -> int:
    return 1 + int(np.searchsorted(BAND_CUTS, prosody, side="right"))


def tone_features(hearing: Hearing, start: int, stop: int) -> Floats:
    """By 10 ms frame, for steps `start:stop`: MFCCs, then pitch, voicing and energy."""
    first = max(start - 2, 0) * MELS_PER_STEP
    frames = slice(first, min((stop + 2) * MELS_PER_STEP, first + LONGEST_FRAMES))
    hertz = hearing.pitch_hz[frames]
    pitched = np.isfinite(hertz)
    octaves = np.log2(hertz / np.median(hertz[pitched])) if pitched.any() else hertz
    features = np.column_stack(
        [
            fft.dct(hearing.speech.features[frames], norm="ortho")[:, :COEFFICIENTS] / 2,
            3 * np.nan_to_num(octaves).clip(-1, 1),
            pitched,
            hearing.speech.loudness_db[frames].clip(-40) / 20 + 1,
        ]
    ).astype(np.float32)
    return np.pad(features, ((0, max(SHORTEST_FRAMES - len(features), 0)), (0, 0)))


def tone_of(hearing: Hearing, phrases: Sequence[Phrase], model: InferenceSession) -> Tone | None:
    """The likeliest band: by the tone model alone, and weighed with the scorer's prosody."""
    if not phrases:
        return None
    chances = [
        model.run(
            None,
            {
                "features": tone_features(hearing, phrase.start, phrase.stop),
                "prosody": np.array([phrase.marks.scores["prosody"]], np.float32),
            },
        )
        for phrase in phrases
    ]
    sizes = [phrase.size for phrase in phrases]
    alone, both = (1 + np.average(chances, 0, sizes).argmax(1)).tolist()
    return Tone(band=both, model_band=alone)
