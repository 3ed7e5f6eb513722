import random
from itertools import product

import numpy as np
import pytest
import torch

from assessment.dialogue.training.fit import Example
from assessment.dialogue.training.learner_speech import as_learner
from assessment.dialogue.training.network import Crf
from assessment.dialogue.understanding.chain import Span, best_path, marginals, tag_set
from assessment.dialogue.understanding.layout import SHIPPED, Role
from assessment.dialogue.understanding.model import load_model
from assessment.dialogue.understanding.words import spoken_words


def test_the_crf_agrees_with_counting_every_path():
    torch.manual_seed(0)
    crf = Crf(tag_set("ab"))
    crf.learnt.data = torch.randn(5, 5)
    emissions, transitions = torch.randn(4, 5).numpy(), crf.transitions.detach().numpy()
    paths = np.array(list(product(range(5), repeat=3)))
    scores = emissions[range(3), paths].sum(1) + transitions[paths[:, :-1], paths[:, 1:]].sum(1)
    chances = np.exp(scores) / np.exp(scores).sum()
    best = paths[scores.argmax()].tolist()
    padded = torch.tensor([[*best, 0]]), torch.tensor([[True, True, True, False]])

    assert best_path(emissions[:3], transitions) == best
    assert marginals(emissions[:3], transitions)[1] == pytest.approx(
        np.bincount(paths[:, 1], chances), abs=1e-5
    )
    loss = crf.loss(torch.from_numpy(emissions)[None], *padded)
    assert loss.item() == pytest.approx(-np.log(chances.max()), abs=1e-4)


@pytest.mark.parametrize(
    ("question", "answer", "tag"),
    [
        ("How many nights will you stay?", "two", "length"),
        ("What day will you arrive?", "the fifth of may", "date"),
        ("When will you check out?", "the fifth of may", "end_date"),
        ("Where are you travelling from?", "florence", "origin"),
        ("Where would you like to go?", "florence", "place"),
        ("What is your name?", "florence", "name"),
    ],
)
def test_the_clerks_question_decides_what_a_bare_answer_is(question, answer, tag):
    reading = load_model().read(spoken_words(answer), ((Role.CLERK, spoken_words(question)),))

    assert [span.slot for span in reading.spans] == [tag]


def test_a_learners_rewriting_keeps_each_slot_on_its_words():
    words = spoken_words("I would like a room for the 10th of June, for two nights.")
    example = Example(words, "inform", (Span("date", 6, 10), Span("length", 11, 12)))
    rewritten = [as_learner(example, random.Random(seed)) for seed in range(100)]

    assert len({each.words for each in rewritten}) > 30
    for each in rewritten:
        values = [" ".join(each.words[span.start : span.stop]) for span in each.spans]
        assert values == ["the tenth of june", "two"]


def test_the_shipped_weights_are_small_and_have_a_card():
    assert SHIPPED.stat().st_size < 25_000_000
    assert "assessment.dialogue.training" in SHIPPED.with_suffix(".md").read_text()
