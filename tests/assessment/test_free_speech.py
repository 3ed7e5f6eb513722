"""Speech with no set text: the beam search alone, and then the real models."""

from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessment import Reason
from assessment.audio import RATE
from assessment.free_speech import beam, delivery, listen
from assessment.free_speech.ngrams import Ngrams, splitter
from assessment.results import Unusable
from assessment.training import mixing
from tests.assessment.test_read_aloud import OTHER_TALK, PASSAGE
from tests.speech import speak, write_audio


def spelled(path, blank):
    return tuple(int(label) for label, _ in groupby(path) if label != blank)


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_a_wide_beam_finds_the_likeliest_row_of_pieces(seed, frames):
    chances = np.random.default_rng(seed).dirichlet([1, 1, 2], frames).clip(0.01)
    totals = defaultdict(float)
    for path in product(range(3), repeat=frames):
        totals[spelled(path, 2)] += chances[range(frames), path].prod()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(beam, "WIDTH", 100)
        assert spelled(beam.search(chances, None), 2) == max(totals, key=totals.get)


@given(st.lists(st.lists(st.integers(0, 5), max_size=12).map(tuple), max_size=4), st.data())
def test_the_chances_after_any_history_sum_to_one(texts, data):
    history = tuple(data.draw(st.lists(st.integers(0, 5), max_size=4)))
    assert sum(Ngrams(texts, 6).chance(history, piece) for piece in range(6)) == pytest.approx(1)


@pytest.mark.parametrize(("chance", "heard"), [(0.4, (1, 3)), (0.02, (1, 2))])
def test_a_text_tips_a_close_call_and_no_other(chance, heard):
    chances = np.zeros((2, 1001))
    chances[0, 1], chances[1, 2], chances[1, 3] = 1, 1 - chance, chance
    assert spelled(beam.search(chances, Ngrams([(1, 3)] * 50, 1000)), 1000) == heard


@pytest.fixture
def hear(assessor, tmp_path):
    return lambda samples, **options: listen(
        write_audio(tmp_path / "talk.wav", samples), assessor.models, **options
    )


def test_words_are_split_as_the_recogniser_writes_them(assessor, hear):
    talk, pieces = hear(speak(PASSAGE[1])), assessor.models.listener.encoder.pieces
    written = spelled(talk.hearing.piece_logits.argmax(1), len(pieces))
    assert written == sum((splitter(pieces)(word.text) for word in talk.hearing.words), ())


def test_a_courses_text_does_not_mend_her_grammar(hear):
    talk = hear(
        speak("Yesterday she go to the market."), texts=["Yesterday she went to the market."]
    )
    assert talk.transcript == "yesterday she go to the market"
    assert talk.support(2, 3, ["went"]) > 1
    assert talk.support(3, 4, ["two"]) < 0


def test_a_neighbour_is_left_out_and_neighbours_alone_are_refused(hear):
    own = speak(PASSAGE[0])
    neighbour = mixing.at_speed(speak(OTHER_TALK[2]), 1.25)
    talk = hear(mixing.beside(own, neighbour, len(own) / RATE, 14))
    assert talk.transcript == PASSAGE[0].lower().rstrip(".")
    with pytest.raises(Unusable) as refusal:
        hear(np.zeros(RATE * 2, np.float32))
    assert refusal.value.reason == Reason.SILENCE


def test_long_halts_lower_fluency_unless_she_stammers(assessor, hear):
    def halting(gap_s):
        gap = np.zeros(int(gap_s * RATE), np.float32)
        return hear(np.concatenate([part for text in PASSAGE[:3] for part in (speak(text), gap)]))

    talk, halted = halting(0.3), halting(4)
    fluent, slow = (delivery(heard, assessor.models) for heard in (talk, halted))
    assert [word.text for word in fluent.words] == [word.text for word in talk.words]
    assert fluent.scores["total"] > 80
    assert slow.scores["fluency"] < fluent.scores["fluency"] - 20
    assert slow.scores["accuracy"] == pytest.approx(fluent.scores["accuracy"], abs=4)

    eased = delivery(halted, assessor.models, stammer=True)
    assert eased.scores["total"] >= fluent.scores["total"] - 3
    assert (set(eased.scores), eased.fluency) == ({"accuracy", "total"}, None)
