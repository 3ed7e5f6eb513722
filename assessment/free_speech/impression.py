"""What a listener with no text goes by.

A transcript flatters a weak speaker, since it holds the words that she seemed to say. So the
scorer's marks against it are weighed with the sound of the phrase itself.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from assessment.engine.hearing import BLANK, Hearing
from assessment.engine.layout import STEPS_PER_FRAME
from assessment.engine.spectrum import Floats
from assessment.pronunciation.marking import Phrase

REACH_STEPS = 50
"""Sounds of hers this near a phrase belong to it, though the recogniser made nothing of them."""


def impressions(hearing: Hearing, phrases: Sequence[Phrase]) -> Iterator[dict[str, Floats]]:
    """By phrase: `measures`, which start with the scorer's marks, and the trunk's `states`."""
    for index, phrase in enumerate(phrases):
        before = (phrases[index - 1].stop + phrase.start) // 2 if index else 0
        after = len(hearing.near)
        if index + 1 < len(phrases):
            after = (phrase.stop + phrases[index + 1].start + 1) // 2
        steps = np.arange(
            max(before, phrase.start - REACH_STEPS), min(after, phrase.stop + REACH_STEPS)
        )
        near = hearing.near[steps] + 1e-3
        states = hearing.states[steps // STEPS_PER_FRAME]
        mean = np.average(states, 0, near)
        spread = np.sqrt(np.average((states - mean) ** 2, 0, near))

        posteriors = hearing.posteriors[steps].mean(1)
        sound = 1 - posteriors[:, BLANK] + 1e-6
        clarity = np.delete(posteriors, BLANK, 1).max(1) / sound
        words = np.array([word.scores["accuracy"] for word in phrase.marks.words]) / 100
        phones = np.concatenate([word.phone_accuracy for word in phrase.marks.words]) / 100
        silent = hearing.near[phrase.start : phrase.stop] < 0.5
        measures = [
            *(score / 100 for score in phrase.marks.scores.values()),
            words.mean(),
            words.min(),
            phones.mean(),
            phones.std(),
            np.average(clarity, weights=sound),
            np.log((sound.sum() + 1) / (len(phones) + 1)),
            np.log(near.sum() / len(phones)),
            np.log((phrase.stop - phrase.start) / len(phones)),
            np.log1p(silent.sum()),
            np.log(len(phones)),
            hearing.speech.background_db / 20,
        ]
        yield {
            "measures": np.array(measures, np.float32),
            "states": np.concatenate([mean, spread]).astype(np.float32),
        }
