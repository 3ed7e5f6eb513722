"""The private setting, on a reading with blocks and repeated sounds cut into it."""

import numpy as np
import pytest

from assessment import ReadAloud
from assessment.audio import RATE
from tests.speech import speak, write_audio

TEXT = "My brother takes the bus to college every Monday morning."


@pytest.fixture(scope="module")
def marked(assessor, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stammer")

    def run(samples, text=TEXT, stammer=False, **task):
        audio = write_audio(folder / "take.wav", samples)
        return assessor.assess(ReadAloud(text, **task), audio=audio, stammer=stammer)

    return run


@pytest.fixture(scope="module")
def stammered(marked):
    samples, parts, done = speak(TEXT), [], 0
    for word in [marked(samples).words[index] for index in (1, 4, 6, 8)]:
        start = int(word.start_s * RATE)
        onset = np.pad(samples[start : start + int(0.13 * RATE)], (0, RATE // 6))
        parts += [samples[done:start], np.zeros(RATE * 2 // 3, np.float32), onset, onset]
        done = start
    return np.concatenate([*parts, samples[done:]])


@pytest.mark.parametrize("weights", [None, {"fluency": 1}])
def test_a_stammer_costs_her_little_once_her_teacher_has_said_so(marked, stammered, weights):
    smooth = marked(speak(TEXT)).grade
    assert marked(stammered, weights=weights).grade < smooth - 10
    eased = marked(stammered, stammer=True, weights=weights)
    assert eased.grade > smooth - 4
    assert not {"fluency", "prosody"} & set(eased.scores)
    assert (eased.fluency, eased.tone, eased.miscues) == (None, None, ())


def test_words_that_she_leaves_out_still_count(marked, stammered):
    longer = f"{TEXT} After lunch he plays football in the park with his friends."
    assert marked(stammered, longer, stammer=True).grade < 55


def test_her_words_keep_their_place_in_the_recording(marked, stammered):
    usual, eased = (marked(stammered, stammer=stammer).words for stammer in (False, True))
    assert [word.end_s for word in eased] == pytest.approx([word.end_s for word in usual], abs=0.3)
