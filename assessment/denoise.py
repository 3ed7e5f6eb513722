"""Takes steady noise out of a recording: hiss, hum, fans, the murmur of a room.

A Wiener filter with Ephraim and Malah's decision-directed estimate of the signal-to-noise ratio.
It needs no model, and leaves a nearby voice in.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from assessment.audio import RATE, Samples

FRAME = 512
HOP = FRAME // 2
BLOCK = 8 * RATE // HOP
"""The frames that share one estimate of the noise. Even fluent speech pauses in 8 s."""
QUIET_SHARE = 0.1
SMOOTHING = 0.96
# Deeper cuts leave isolated tones ("musical noise"), and eat weak consonants.
LEAST_GAIN = 10 ** (-18 / 20)
# The quietest frames understate the noise.
NOISE_MARGIN = 1.5

_WINDOW = np.sqrt(np.hanning(FRAME + 1)[:-1]).astype(np.float32)
_TINY = np.float32(1e-14)


def denoise(samples: Samples) -> Samples:
    """The same length and timing, so that word times fit both."""
    padded = np.pad(samples, (HOP, FRAME - len(samples) % HOP))
    frames = sliding_window_view(padded, FRAME)[::HOP]
    halves = np.zeros((len(frames) + 1, HOP), np.float32)
    speech = np.zeros(HOP + 1, np.float32)
    start = 0
    for block in np.array_split(frames, -(-len(frames) // BLOCK)):
        spectra = np.fft.rfft(block * _WINDOW)
        power = np.abs(spectra) ** 2
        noise = _noise_in(power)
        for spectrum, ratio in zip(spectra, power / noise, strict=True):
            expected = SMOOTHING * speech + (1 - SMOOTHING) * np.maximum(ratio - 1, 0)
            gain = np.maximum(expected / (1 + expected), LEAST_GAIN)
            speech = gain**2 * ratio
            spectrum *= gain
        cleaned = np.fft.irfft(spectra) * _WINDOW
        halves[start : start + len(block)] += cleaned[:, :HOP]
        halves[start + 1 : start + len(block) + 1] += cleaned[:, HOP:]
        start += len(block)
    return halves.ravel()[HOP : HOP + len(samples)]


def _noise_in(power: Samples) -> Samples:
    """The mean spectrum of the quietest frames. Digital silence says nothing of the room."""
    levels = np.log(power + _TINY).mean(axis=1)
    sounding = np.flatnonzero(power.max(axis=1) > _TINY)
    if not len(sounding):
        return np.ones(power.shape[1], np.float32)
    quietest = sounding[np.argsort(levels[sounding])[: max(1, int(QUIET_SHARE * len(sounding)))]]
    return NOISE_MARGIN * power[quietest].mean(axis=0) + _TINY
