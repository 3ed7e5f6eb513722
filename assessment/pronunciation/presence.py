"""Tells a near voice from a room full of neighbours, whatever it says."""

import numpy as np

from assessment.audio import Recording, Samples
from assessment.engine.hearing import BLANK, Hearing
from assessment.engine.layout import MELS_PER_STEP
from assessment.engine.spectrum import Floats
from assessment.engine.speech import find_speech
from assessment.models import Models
from assessment.pronunciation import gate, own_voice
from assessment.results import Reason, Unusable


def hear_her(
    samples: Samples, models: Models, mic_check: Recording | None, least: float = 0.0
) -> Hearing:
    """Raises `Unusable` unless she herself says something, whatever it is.

    `least` is the log odds of a near voice under which it is taken for the room.
    """
    hearing = models.listener.hear(samples, find_speech(samples))
    if not hearing.near_words():
        raise gate.nobody(hearing.speech)
    if models.presence.run(None, {"features": presence_features(hearing)[None]})[0][0] < least:
        raise Unusable(Reason.TOO_NOISY)
    if mic_check is not None:
        own_voice.check(samples, hearing, mic_check, models.own_voice)
    return hearing


def presence_features(hearing: Hearing) -> Floats:
    """Nothing here grows with the take's length, as one word may be the whole answer."""
    speech, posteriors = hearing.speech, hearing.posteriors.mean(1)
    loudness = speech.loudness_db.reshape(-1, MELS_PER_STEP).mean(1)
    loud = 10 ** (loudness.clip(max=3) / 10) + 1e-6
    sound = 1 - posteriors[:, BLANK] + 1e-6
    clarity = np.delete(posteriors, BLANK, 1).max(1) / sound
    pitched = np.isfinite(hearing.pitch_hz).reshape(-1, MELS_PER_STEP).mean(1)
    leaps = np.abs(np.diff(np.log2(hearing.pitch_hz))) > 0.15
    return np.array(
        [
            speech.background_db / 10,
            *(np.quantile(loudness, [0.3, 0.95]).clip(-40) / 10),
            *(np.average(track, weights=loud) for track in (hearing.near, sound, pitched)),
            np.average(np.abs(hearing.near - 0.5), weights=loud),
            np.average(clarity, weights=sound),
            np.average(sound, weights=sound),
            leaps.sum() / (pitched.sum() + 5),
        ],
        np.float32,
    )
