"""Closed answers by voice, on the real models and a voice that they were not trained on."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessment import Reason, Status, parse_task
from assessment.audio import RATE
from assessment.engine.hearing import BLANK, CLASSES
from assessment.engine.lattice import Row, said
from assessment.training import mixing
from tests.speech import speak, write_audio

CASES = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "cases/closed.jsonl").read_text().splitlines()
]
SUNDAY = {"kind": "short_answer", "prompt": "What did you do?", "answers": ["I played tennis."]}
WORDS = st.lists(st.sampled_from(["a", "the", "cat", "cats", "read", "either"]), max_size=4)


@pytest.fixture
def answer(assessor, tmp_path):
    def run(samples, task):
        return assessor.assess(parse_task(task), audio=write_audio(tmp_path / "a.wav", samples))

    return run


# "That me" for "than me" is too slight to be heard reliably, so that case is tested typed alone.
@pytest.mark.parametrize(
    "case", [case for case in CASES if case["id"] != "closed-19"], ids=lambda case: case["why"]
)
def test_closed_cases_spoken(answer, case):
    result = answer(speak(f"{case['typed'].capitalize()}."), case["task"])
    assert (result.status, result.correct) == (Status.SCORED, case["expect"]["correct"])


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("My brother [likes] apples.", "My brother likes apples.", "My brother like apples."),
        ("He [played] football.", "He played football.", "He play football."),
        ("She is [a] doctor.", "She is a doctor.", "She is doctor."),
        ("I have [fifteen] books.", "I have fifteen books.", "I have fifty books."),
    ],
)
def test_a_near_miss_is_wrong_and_she_sees_what_we_heard(answer, text, right, wrong):
    task = {"kind": "fill_blank", "text": text}
    assert answer(speak(right), task).correct
    result = answer(speak(wrong), task)
    assert (result.correct, result.transcript) == (False, wrong.lower().rstrip("."))


def test_a_word_that_the_recogniser_cannot_spell_is_accepted_by_its_sound(answer):
    task = {"kind": "short_answer", "answers": ["My friend is called Siobhan."]}
    assert answer(speak("My friend is called Shivawn."), task).correct
    assert not answer(speak("My friend is called Peter."), task).correct


def test_another_sentence_is_wrong_and_not_refused(answer):
    result = answer(speak("The train to London leaves from platform four."), SUNDAY)
    assert (result.status, result.correct, result.grade) == (Status.SCORED, False, 0)


@pytest.mark.parametrize("delay_s", [0.6, 2.0])
def test_a_neighbour_s_answer_is_not_hers(answer, delay_s):
    def beside(hers, theirs):
        return mixing.beside(speak(hers), mixing.at_speed(speak(theirs), 1.2), delay_s, 10)

    assert answer(beside("I watched a film.", "I played tennis."), SUNDAY).correct is False
    assert answer(beside("I played tennis.", "No, I played football."), SUNDAY).correct


@pytest.mark.parametrize(("level", "reason"), [(0, Reason.SILENCE), (0.1, Reason.TOO_NOISY)])
def test_no_voice_is_no_answer(answer, level, reason):
    result = answer(np.random.default_rng(0).normal(0, level, 3 * RATE), SUNDAY)
    assert (result.reason, result.correct, result.grade) == (reason, None, None)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(WORDS, WORDS, WORDS, WORDS, st.integers(0, 99))
def test_a_changed_row_fits_as_if_it_were_laid_afresh(before, old, new, after, seed):
    logs = np.log(np.random.default_rng(seed).dirichlet([0.3] * CLASSES, (2, 60)), dtype="f")
    row = Row(logs, BLANK, said, [*before, *old, *after])
    place = len(before), len(before) + len(old)
    fresh = Row(logs, BLANK, said, [*before, *new, *after]).fit
    assert row.fit_with(*place, new) == pytest.approx(fresh, abs=1e-3)
    assert row.fit_around(*place) >= fresh - 1e-3


def test_a_near_miss_is_more_doubtful_than_a_plain_answer(answer):
    task = {"kind": "fill_blank", "text": "He [played] football."}
    right, near, far = (
        answer(speak(text), task).doubt
        for text in ("He played football.", "He play football.", "I like green apples.")
    )
    assert far < near < 50
    assert right < 20
