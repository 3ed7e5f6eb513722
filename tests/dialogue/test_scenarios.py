import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessment import InvalidTask
from assessment.dialogue import SlotType, card_rows, goal_card, parse_scenario, shipped_scenarios
from assessment.dialogue.scenario import SHIPPED
from tests.dialogue.cases import OWN, role_play

TODAY = date(2027, 3, 3)
DAY = {"label": "Day", "type": "date"}


@pytest.mark.parametrize("source", [*SHIPPED, *OWN.values()])
def test_a_scenario_survives_being_written_out(source):
    scenario = parse_scenario(source)

    assert parse_scenario(scenario.to_dict()) == scenario


@pytest.mark.parametrize("name", SHIPPED)
def test_cards_differ_between_students_and_stay_the_same_for_one(name):
    scenario = shipped_scenarios()[name]
    cards = [goal_card(scenario, student, TODAY) for student in range(30)]

    assert len({str(card) for card in cards}) >= 28
    assert cards[0] == goal_card(scenario, 0, TODAY) == role_play(name, goal=cards[0]).goal


def test_a_card_shows_values_in_words_and_leaves_her_name_to_her():
    task = role_play("restaurant", goal={"party_size": "4", "date": "01-22", "time": "7:30 pm"})

    assert task.goal["date"] == "2028-01-22"
    assert card_rows(task.scenario, task.goal) == [
        ("People", "4"),
        ("Day", "January 22nd"),
        ("Time", "7:30 pm"),
        ("Name", "Your choice"),
    ]


@pytest.mark.parametrize(
    ("slots", "message"),
    [
        ([], "at least one thing"),
        ([DAY] * 11, "at most 10"),
        ([DAY, DAY], "Day is there twice"),
        ([{"type": "date"}], "a label"),
        ([{"label": "Size", "type": "colour"}], "Size: the type"),
        ([{"label": "Size", "choices": ["small"]}], "at least two choices"),
        ([{"label": "Size", "choices": ["小", "大"]}], "English letters"),
        ([{"label": "Age", "type": "number", "choices": ["old"]}], "not a whole number"),
        ([{"label": "Back", "type": "end_date"}], "after a date"),
        ([{**DAY, "question": "x" * 301}], "300 characters"),
        ([{**DAY, "phrase": "that day"}], "where the value goes"),
    ],
)
def test_a_scenario_that_cannot_work_says_why(slots, message):
    with pytest.raises(InvalidTask, match=message) as refusal:
        parse_scenario({"title": "Mine", "slots": slots})

    assert refusal.value.field == "scenario"


@pytest.mark.parametrize(
    "fields",
    [
        {"today": "soon"},
        {"goal": {"pet": "cat"}},
        {"goal": {"room_type": "tent"}},
        {"rubric": {"goal": 0}},
    ],
)
def test_a_bad_field_of_the_task_is_named(fields):
    with pytest.raises(InvalidTask) as refusal:
        role_play("hotel", **fields)

    assert [refusal.value.field] == list(fields)


junk = st.recursive(st.none() | st.integers() | st.text(max_size=5), st.lists, max_leaves=3)
some_slot = st.fixed_dictionaries(
    {"label": st.text(min_size=1, max_size=8), "type": st.sampled_from(SlotType)},
    optional=dict.fromkeys(["choices", "question", "hint", "rephrase", "cues"], junk),
)


@given(st.lists(some_slot | junk, min_size=1, max_size=2))
def test_any_scenario_is_refused_or_can_be_played(assessor, slots):
    try:
        task = role_play({"title": "Mine", "slots": slots})
    except InvalidTask:
        return
    task = role_play(task.scenario.to_dict(), goal=goal_card(task.scenario, 0, TODAY))
    turns = ["hello", "what", "no idea", "help", "two red ones in york on june first at six", "yes"]

    result = assessor.assess(task, turns=[{"typed": turn} for turn in turns])

    assert all(turn.reply for turn in result.turns)


def test_setting_a_role_play_loads_no_numerical_library():
    code = (
        "import sys, assessment as a, assessment.dialogue as d;"
        "d.fixed_lines(a.parse_task({'kind': 'role_play', 'scenario': 'hotel'}));"
        "sys.exit('numpy' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
