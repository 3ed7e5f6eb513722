import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessment import InvalidTask, OpenAnswer, parse_task
from assessment.open_answer import CRITERIA, rubric, suggest_key_points
from assessment.open_answer.prose import is_english, sentences_of
from assessment.open_answer.said import Said
from assessment.open_answer.words import words_of


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("prompt", 7),
        ("source", "x" * 20_001),
        ("key_points", "Tom is late."),
        ("key_points", ["A point."] * 21),
        ("key_points", [3]),
        ("key_points", ["?!"]),
        ("weights", {"spelling": 1}),
        ("weights", {"content": 0}),
        ("target_level", "D1"),
        ("target_level", ["B1"]),
    ],
)
def test_a_bad_field_is_named(field, value):
    with pytest.raises(InvalidTask) as refusal:
        parse_task({"kind": "open_answer", field: value})

    assert refusal.value.field == field


def test_blank_key_points_and_nulls_are_left_out():
    spec = {"kind": "open_answer", "source": None, "key_points": [" ", "Tom is late."]}

    assert parse_task(spec) == OpenAnswer(key_points=("Tom is late.",))


MARKS = st.fixed_dictionaries(dict.fromkeys(CRITERIA, st.integers(0, 100)))


@given(MARKS, MARKS.filter(lambda weights: any(weights.values())), st.sampled_from(CRITERIA))
def test_a_better_criterion_never_lowers_the_grade(marks, weights, name):
    grade = rubric.grade(marks, weights)

    assert min(marks.values()) <= grade <= max(marks.values())
    assert rubric.grade(marks | {name: 100}, weights) >= grade
    assert rubric.grade(marks, weights, ["repeated"]) == min(grade, 15)


def test_good_english_does_not_make_up_for_saying_nothing_unless_content_does_not_count():
    marks = dict.fromkeys(CRITERIA, 100) | {"content": 0}

    assert rubric.grade(marks, None) == 30
    assert rubric.grade(marks, {"grammar": 1, "content": 0}) == 100


def test_fillers_and_echoes_are_left_out_and_each_word_keeps_its_place():
    said = Said(words_of("Um, I I didn't, er, I didn't see 21 well-known dogs."))

    assert " ".join(said.words) == "i did not see twenty one well known dogs"
    assert [said.heard[at] for at in said.sources[:5]] == ["i", "didn't", "didn't", "see", "21"]


def test_suggestions_span_the_text_and_leave_out_patter_and_questions():
    text = (
        "Hello, everyone. Have you ever lost a pet? One day, Mr. Diaz lost his parrot. It was "
        "green. He put up posters all over the town and he asked all of his neighbours about the "
        "parrot. Nobody knew. Finally, the parrot flew home by itself. Thank you for listening."
    )

    assert suggest_key_points(text, 3)[::2] == (
        "Mr. Diaz lost his parrot.",
        "The parrot flew home by itself.",
    )
    assert "He put up posters all over the town." in suggest_key_points(text)


@given(st.text(max_size=300) | st.text("ab .?\n。", max_size=300), st.integers(1, 20))
def test_any_text_gives_suggestions_that_a_task_accepts(text, count):
    points = suggest_key_points(text, count)

    assert len(OpenAnswer(key_points=points).key_points) <= count


def test_sentences_are_found_in_any_script_and_in_text_with_no_stops():
    assert sentences_of("今天下雨。我在家。") == ["今天下雨。", "我在家。"]
    assert sentences_of('He said "Go." A line that\nwraps.') == [
        'He said "Go."',
        "A line that wraps.",
    ]
    assert len(sentences_of("word " * 90)) == 5


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Xiaoming and Zhaoyang visit the café in Qingdao.", True),
        ("Der Junge hat den Bus verpasst, weil er zu spät aufgestanden ist.", False),
        ("Le chat de ma tante a mangé le poisson dans la cuisine.", False),
        ("Hôm nay tôi đi học bằng xe đạp.", False),
        ("Мальчик опоздал на автобус.", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert is_english(text) == english
