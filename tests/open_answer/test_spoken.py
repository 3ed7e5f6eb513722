from dataclasses import replace

import numpy as np
import pytest

from assessment import OpenAnswer, Reason
from assessment.audio import RATE
from assessment.free_speech import listen
from assessment.open_answer import FEATURES, errors, suggest_key_points
from assessment.open_answer.said import Said
from assessment.open_answer.tagging import tag
from tests.speech import speak, write_audio

TASK = OpenAnswer(
    "Retell the story.",
    "Tom has two dogs. Each morning he takes them to the park. One day it snows, so they stay in.",
    ("Tom has two dogs.", "They go to the park every morning.", "One day it snows."),
)
ANSWER = "Tom is a boy who has two dogs. Every morning he go to the park with them."


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    return write_audio(tmp_path_factory.mktemp("open") / "take.wav", speak(ANSWER))


def test_a_spoken_retelling_is_marked_by_all_four_modules(assessor, take):
    result = assessor.assess(TASK, audio=take)

    assert [point.verdict for point in result.key_points] == ["covered", "covered", "missed"]
    assert [(error.said, error.correction) for error in result.errors] == [("go", "goes")]
    assert [word.text for word in result.words] == result.transcript.split()
    assert set(result.features) == {name for names in FEATURES.values() for name in names}
    assert result.scores["total"] > 70
    assert result.flags == ()
    assert not any("snow" in tip.text for tip in result.tips)


def test_with_a_stammer_her_flow_is_not_marked(assessor, take):
    result = assessor.assess(TASK, audio=take, stammer=True)

    assert result.fluency is None
    assert "fluency" not in result.scores
    assert result.grade >= assessor.assess(TASK, audio=take).grade


def test_a_word_that_we_misheard_or_doubt_is_not_shown_as_her_error(assessor, take):
    talk = listen(take, assessor.models)

    def corrected(word, **change):
        words = tuple(replace(w, **change) if w.text == word else w for w in talk.words)
        tagged = tag(Said([w.text for w in words]), assessor.readers.adapted("speech"))
        heard, typed = errors.find(tagged, replace(talk, words=words)), errors.find(tagged)
        return [[error.said for error in found.shown] for found in (heard, typed)]

    assert corrected("dogs", text="dog") == [["go"], ["dog", "go"]]
    assert corrected("he", confidence=0.3) == [[], ["go"]]


def test_a_clip_is_transcribed_in_sentences_and_reading_it_out_is_flagged(assessor, tmp_path):
    clip = write_audio(tmp_path / "clip.wav", speak(TASK.source))

    points = suggest_key_points(assessor.transcribe(clip))

    assert points[:2] == ("Tom has two dogs.", "Each morning he takes them to the park.")
    assert assessor.assess(TASK, audio=clip).flags == ("read_source",)


@pytest.mark.parametrize(("seconds", "reason"), [(3, Reason.SILENCE), (320, Reason.TOO_LONG)])
def test_silence_and_over_five_minutes_get_no_grade(assessor, tmp_path, seconds, reason):
    audio = write_audio(tmp_path / "take.wav", np.zeros(seconds * RATE, np.float32))

    result = assessor.assess(TASK, audio=audio)

    assert result.reason == reason
    assert "10 minutes" not in result.message
