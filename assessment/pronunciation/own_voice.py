"""Tells her voice from a neighbour's, by her microphone check."""

import numpy as np
from onnxruntime import InferenceSession

from assessment.audio import Recording, Samples, decode
from assessment.engine.hearing import Hearing, pitch_of
from assessment.engine.spectrum import HOP, Floats, mel_power
from assessment.engine.speech import Speech, find_speech
from assessment.results import Reason, Unusable

LEAST_DROP_DB = 3.0
"""A neighbour is farther from the microphone. A voice as loud as her check is never refused."""
LOUD_DB = -12.0
MOST_FRAMES = 600


def strength_db(speech: Speech) -> float:
    """The power of the louder half, which varies less from take to take than their median."""
    louder = np.sort(speech.loudness_db[speech.voiced])[speech.voiced.sum() // 2 :]
    return speech.level_db + float(10 * np.log10(np.mean(10 ** (louder / 10))))


def voice_frames(samples: Samples, speech: Speech, pitch_hz: Floats) -> Floats:
    """The first loud frames, where the near voice outweighs the room: log-mel, then pitch."""
    loud = np.flatnonzero(speech.voiced & (speech.loudness_db > LOUD_DB))[:MOST_FRAMES]
    octaves = np.log2(pitch_hz[loud] / 200)
    frames = speech.first_frame + loud
    power = mel_power(samples[frames[0] * HOP : (frames[-1] + 1) * HOP])[frames - frames[0]]
    spectrum = np.log(power / power.mean() + 1e-5) / 3 + 1
    return np.column_stack([spectrum, 3 * np.nan_to_num(octaves), np.isfinite(octaves)]).astype(
        np.float32
    )


def check(
    samples: Samples, hearing: Hearing, mic_check: Recording, model: InferenceSession
) -> None:
    """Raises `Unusable` when the take holds only someone else. A bad check never costs her."""
    try:
        checked = decode(mic_check)
        own = find_speech(checked)
    except Unusable:
        return
    if (drop := strength_db(own) - strength_db(hearing.speech)) > LEAST_DROP_DB:
        inputs = {
            "take": voice_frames(samples, hearing.speech, hearing.pitch_hz),
            "check": voice_frames(checked, own, pitch_of(checked, own)),
            "drop": np.array([drop], np.float32),
        }
        if model.run(None, inputs)[0][0] < 0:
            raise Unusable(Reason.TOO_NOISY)
