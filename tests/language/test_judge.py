import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessment import Assessor, parse_task
from assessment.language import Judgement


def cases():
    for block in (Path(__file__).parent / "answers.txt").read_text().split("\n\n")[1:]:
        prompt, *lines = block.splitlines()
        answers = [line[2:] for line in lines if line[0] == "="]
        spec = {"kind": "short_answer", "prompt": prompt, "answers": answers, "match": "meaning"}
        yield from ((line[0], parse_task(spec), line[2:]) for line in lines if line[0] != "=")


@pytest.fixture(scope="module")
def grades():
    assessor = Assessor(threads=1)
    return [(mark, said, assessor.assess(task, typed=said).grade) for mark, task, said in cases()]


@pytest.mark.parametrize(
    ("mark", "grade", "share"), [("+", 100, 0.85), ("~", 50, 0.85), ("-", 0, 0.9)]
)
def test_answers_to_short_keys_get_the_grade_that_a_teacher_would_give(grades, mark, grade, share):
    given = [(said, got) for each, said, got in grades if each == mark]
    misjudged = [(said, got) for said, got in given if got != grade]

    assert len(misjudged) <= (1 - share) * len(given), misjudged


def mended(words, errors):
    for error in reversed(errors):
        words = [*words[: error.start], *error.correction.split(), *words[error.stop :]]
    return " ".join(words)


def test_the_tense_of_the_teachers_answer_is_expected(language):
    words = ["i", "play", "tennis", "with", "my", "cousin"]

    past = language.judge(
        "What did you do?", [["i", "played", "tennis", "with", "my", "cousin"]], words
    )

    assert mended(words, past.errors) == "i played tennis with my cousin"


def test_the_one_answer_that_fits_is_found_among_a_thousand(language):
    answers = [f"my locker is number {number}".split() for number in range(1000)]
    answers.insert(700, ["i", "lost", "my", "keys"])

    assert language.judge("", answers, ["i", "have", "lost", "my", "keys"]).meaning_ok


@pytest.mark.parametrize("words", [[], ["i", "am", "ten", *["and", "so"] * 40]])
def test_no_answer_and_an_endless_one_are_wrong(language, words):
    assert language.judge("", [["i", "am", "ten"]], words) == Judgement(False)


@settings(max_examples=25)
@given(
    st.lists(st.text(min_size=1, max_size=60) | st.sampled_from(["he", "go", "isn't"]), max_size=60)
)
def test_any_words_give_errors_that_are_in_order_and_apart(language, words):
    errors = language.judge("?", [words[1:]], words).errors

    bounds = [0, *(edge for error in errors for edge in (error.start, error.stop)), len(words)]
    assert bounds == sorted(bounds)


def test_threads_judge_as_one_does(language):
    def judge(said):
        return language.judge("", [["she", "has", "two", "cats"]], said.split())

    saids = ["she have two cats", "she has got two cats", "she has two dogs"] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(judge, saids)) == list(map(judge, saids))


def test_serving_imports_no_torch_and_needs_no_network(language):
    language.warm_up()
    script = (
        "import sys; from assessment.language import Language; assert 'numpy' not in sys.modules;"
        "Language().warm_up(); assert not {'torch', 'huggingface_hub'} & set(sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("ich habe keine katze", "i have no cat"),
        ("i have a young sister", "i have a younger sister"),
    ],
)
def test_a_foreign_word_or_a_lost_comparative_is_not_accepted(language, said, answer):
    assert language.judge("", [answer.split()], said.split()) != Judgement(True)


@pytest.mark.parametrize(("said", "right"), [("say it is raining", False), ("it is raining", True)])
def test_words_that_the_prompt_asks_for_are_not_the_prompt_said_back(language, said, right):
    judgement = language.judge("Say: it is raining", [["rain", "is", "falling"]], said.split())

    assert judgement.meaning_ok is right
