"""What a listener with no text goes by.

A transcript flatters a weak speaker, since it holds the words that she seemed to say. So the
scorer's marks against it are averaged with marks from the sound of the phrase alone.
"""

from collections.abc import Sequence

import numpy as np
from onnxruntime import InferenceSession

from assessment.engine.hearing import BLANK, Hearing
from assessment.engine.layout import STEPS_PER_FRAME
from assessment.engine.scorer import PHRASE_SCORES
from assessment.engine.spectrum import Floats
from assessment.pronunciation.marking import Phrase, mean_scores

SHARE = 0.6
REACH_STEPS = 50
"""Sounds of hers this near a phrase belong to it, though the recogniser made nothing of them."""


def impression_inputs(hearing: Hearing, frames: slice = slice(None)) -> dict[str, Floats]:
    """By 80 ms frame. The first of the `cues` is the chance that she is speaking."""
    start, stop, _ = frames.indices(len(hearing.states))
    steps = slice(start * STEPS_PER_FRAME, stop * STEPS_PER_FRAME)
    posteriors = hearing.posteriors[steps]
    sound = 1 - posteriors[:, :, BLANK].mean(1)
    best = np.delete(posteriors, BLANK, 2).max(2).mean(1)
    cues = np.column_stack([hearing.near[steps], sound, best, sound - best])
    return {
        "states": hearing.states[start:stop].astype(np.float32),
        "cues": cues.reshape(stop - start, STEPS_PER_FRAME, -1).mean(1, dtype=np.float32),
    }


def blended(
    hearing: Hearing, phrases: Sequence[Phrase], model: InferenceSession
) -> dict[str, float]:
    """The scores of all the phrases together."""
    parts = []
    for index, phrase in enumerate(phrases):
        start, stop = max(phrase.start - REACH_STEPS, 0), phrase.stop + REACH_STEPS
        if index:
            start = max(start, (phrases[index - 1].stop + phrase.start) // 2)
        if index + 1 < len(phrases):
            stop = min(stop, (phrase.stop + phrases[index + 1].start) // 2)
        frames = slice(start // STEPS_PER_FRAME, stop // STEPS_PER_FRAME + 1)
        by_ear = model.run(None, impression_inputs(hearing, frames))[0].tolist()
        scores = {
            name: SHARE * score + (1 - SHARE) * phrase.marks.scores[name]
            for name, score in zip(PHRASE_SCORES, by_ear, strict=True)
        }
        parts.append((scores, phrase.size))
    return mean_scores(parts)
