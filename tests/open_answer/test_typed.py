from dataclasses import replace
from itertools import groupby, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessment import Flag, OpenAnswer, Reason, Status
from assessment.open_answer import FEATURES, gaming
from assessment.open_answer.said import Said
from assessment.open_answer.tagging import tag
from tests.language.test_judge import mended
from tests.open_answer.cases import HONEST, LETTERS, read_cases

CASES = list(read_cases())
BEACH = CASES[0].task
STRONG, MIDDLE = CASES[0].text, CASES[1].text


@pytest.fixture(scope="module")
def marked(assessor):
    return [(case, assessor.assess(case.task, typed=case.text)) for case in CASES]


def test_gaming_gets_its_flag_a_low_mark_and_one_tip(marked):
    for case, result in marked:
        if case.kind not in HONEST:
            assert case.kind in result.flags, case.text
            assert result.grade <= 15
            assert result.doubt > 30
            assert len(result.tips) == 1


def test_honest_answers_are_not_flagged_however_weak(marked):
    assert [case.text for case, result in marked if case.kind in HONEST and result.flags] == []


def test_marks_and_levels_are_in_the_order_that_a_teacher_would_give(marked):
    for _, answers in groupby(marked, lambda pair: pair[0].task):
        for (first, better), (second, worse) in product(list(answers), repeat=2):
            if (first.kind, second.kind) in (("strong", "middle"), ("middle", "weak")):
                assert better.grade > worse.grade, first.text
                assert better.level > worse.level, first.text
            if first.kind == "strong" and second.kind == "wrong":
                assert better.grade > worse.grade + 30, second.text
            if first.kind in HONEST and second.kind not in HONEST:
                assert better.grade > worse.grade, first.text


def test_key_points_are_judged_as_labelled(marked):
    pairs = [
        (wanted, LETTERS[point.verdict])
        for case, result in marked
        for wanted, point in zip(case.verdicts, result.key_points, strict=True)
    ]
    for letter in "cmx":
        found = [got for wanted, got in pairs if wanted == letter]
        assert found.count(letter) >= 0.85 * len(found), letter


def test_good_english_is_not_corrected(marked):
    assert [r.errors for case, r in marked if case.kind == "strong" and r.errors] == []


def test_a_point_is_found_where_it_was_made_in_a_long_answer(assessor):
    others = " ".join(case.text for case in CASES if case.kind == "strong" and case.task != BEACH)
    opening = STRONG.split("at first")[0]
    text = f"{others} in the end they found the boy sleeping behind a boat {opening}"

    result = assessor.assess(BEACH, typed=text)

    point = result.key_points[-1]
    assert "sleeping behind a boat" in " ".join(text.split()[point.start : point.stop])
    assert [LETTERS[point.verdict] for point in result.key_points] == list("cmmmc")


@pytest.mark.parametrize(
    ("said", "right", "kind"),
    [
        ("my brother don't like fish", "my brother does not like fish", "verb_form"),
        ("we have three dog at home", "we have three dogs at home", "noun_number"),
        ("she is um very good teacher", "she is um a very good teacher", "article"),
        ("he can can to swim very fast", "he can can swim very fast", "preposition"),
        ("yesterday we buyed a new car", "yesterday we bought a new car", "verb_form"),
        ("and she find cat in the box", "and she found a cat in the box", "article"),
        ("i got on taxi", "i got on a taxi", "article"),
    ],
)
def test_an_error_comes_with_its_span_and_correction(assessor, said, right, kind):
    [error] = assessor.assess(OpenAnswer(), typed=said).errors

    assert mended(said.split(), [error]) == right
    assert (error.kind, error.said) == (kind, " ".join(said.split()[error.start : error.stop]))


def test_errors_are_found_all_through_a_long_answer_and_nowhere_else(assessor):
    words = f"{STRONG} my sister have a small dog {CASES[12].text} my father have a car".split()

    errors = assessor.assess(OpenAnswer(), typed=" ".join(words)).errors

    assert mended(words, errors) == " ".join(words).replace(" have a", " has a")


def test_a_slip_that_she_puts_right_is_no_error(assessor):
    said = "every morning my sister go er my sister goes to school by bus"

    assert assessor.assess(OpenAnswer(), typed=said).errors == ()


def test_capitals_marks_and_digits_change_nothing(assessor):
    task = OpenAnswer(key_points=("The shop opens at 9:30.", "It has 12 rooms."))

    typed = assessor.assess(task, typed="The shop opens at 9:30,and it’s got 20 rooms!")
    plain = assessor.assess(task, typed="the shop opens at nine thirty and it's got twenty rooms")

    assert [point.verdict for point in typed.key_points] == ["covered", "contradicted"]
    assert typed.scores == plain.scores


def test_the_rubric_and_the_level_of_the_class_move_the_grade(assessor):
    def assess(**settings):
        return assessor.assess(replace(BEACH, **settings), typed=MIDDLE)

    usual = assess()

    assert assess(weights={"grammar": 1}).grade == usual.scores["grammar"] < usual.grade
    assert assess(weights={"content": 1}).grade == usual.scores["content"] > usual.grade
    assert assess(weights={"fluency": 1}).grade == usual.grade
    assert assess(target_level="A1").grade > usual.grade > assess(target_level="C1").grade
    assert assess(target_level="A1").level == usual.level
    assert set(usual.features) == {*FEATURES["language"], *FEATURES["content"]}


def test_quoting_half_of_the_source_costs_marks_but_is_not_gaming(assessor):
    half = f"{BEACH.source.split('When')[0]} {STRONG[STRONG.index('she panicked') :]}"

    result = assessor.assess(BEACH, typed=half)

    assert result.flags == ()
    assert result.tips[0].kind == "own_words"
    assert result.grade < assessor.assess(BEACH, typed=STRONG).grade - 10


def test_a_misheard_reading_of_the_source_is_known_by_its_spelling(assessor):
    def flags(text, misheard):
        tagged = tag(Said(text.split()), assessor.readers.adapted("speech"))
        return gaming.examine(BEACH, tagged, stammer=False, misheard=misheard).flags

    read = "lust saturday lena took a little bother marks to the peach they build a pig sand castle"

    assert [flags(read, True), flags(read, False), flags(MIDDLE, True)] == [
        ("read_source",),
        (),
        (),
    ]


def test_with_a_stammer_restarts_cost_nothing(assessor):
    halting = " ".join(
        f"{word} {word} {word} {word}" if at % 3 == 0 else word
        for at, word in enumerate(STRONG.split())
    )

    eased = assessor.assess(BEACH, typed=halting, stammer=True)

    smooth = assessor.assess(BEACH, typed=STRONG)
    assert eased.flags == ()
    assert eased.grade >= smooth.grade
    assert eased.level >= smooth.level > assessor.assess(BEACH, typed=halting).level


def test_a_few_words_get_a_low_mark_and_a_flag(assessor):
    result = assessor.assess(OpenAnswer("Describe the picture."), typed="it is a park")

    assert result.flags == (Flag.VERY_SHORT,)
    assert result.grade < 30


@pytest.mark.parametrize(
    ("typed", "status", "reason"),
    [
        (" ... ", Status.UNUSABLE, Reason.SILENCE),
        ("um er um", Status.UNUSABLE, Reason.TOO_SHORT),
        ("go " * 2001, Status.INVALID, None),
    ],
)
def test_no_answer_and_an_endless_one_get_no_grade(assessor, typed, status, reason):
    result = assessor.assess(BEACH, typed=typed)

    assert (result.status, result.reason, result.grade) == (status, reason, None)


WORDS = st.text(max_size=20) | st.sampled_from(["he", "go", "isn't", "um", "7", "o", "k", "a-b"])
TEXTS = st.lists(WORDS, max_size=70).map(" ".join)


@settings(max_examples=40)
@given(TEXTS, TEXTS, st.booleans())
def test_any_text_gives_marks_in_range_and_spans_in_order(assessor, typed, prompt, stammer):
    task = OpenAnswer(prompt, prompt, ("He goes.",))

    result = assessor.assess(task, typed=typed, stammer=stammer)

    if result.status == Status.SCORED:
        count = len(result.transcript.split())
        edges = [0, *(edge for e in result.errors for edge in (e.start, e.stop)), count]
        assert edges == sorted(edges)
        assert all(0 <= x <= 100 for x in (*result.features.values(), result.grade, result.doubt))
        assert 1 <= result.level <= 9
    else:
        assert result.reason in (Reason.SILENCE, Reason.TOO_SHORT)
