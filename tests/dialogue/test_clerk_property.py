import json
from collections import Counter
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from assessment.dialogue import MAX_TURNS, RolePlay, fixed_lines, goal_card, opening
from assessment.dialogue.lines import hint
from assessment.dialogue.scenario import SHIPPED
from assessment.kinds import role_play as live
from assessment.text import calendar
from tests.dialogue.cases import OWN, read_cases, role_play

TURNS = sorted({turn for case in read_cases("conversations.txt") for turn in case.turns})
WORDS = sorted({word for turn in TURNS for word in turn.split()})
scenarios = st.sampled_from([*SHIPPED, *OWN]).map(lambda name: role_play(name).scenario)
days = st.dates(date(2024, 1, 1), date(2040, 1, 1))
turns = st.one_of(
    st.sampled_from(TURNS),
    st.sampled_from(["yes", "no", "", "say that again", "hello", "wait", "how much is it", "help"]),
    st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join),
    st.text(max_size=30),
)


def converse(task, assessor, speak):
    state, said = opening(task)[0], []
    while not state["ended"]:
        assert len(said) < MAX_TURNS
        state, turn = live.step(task, json.loads(json.dumps(state)), assessor, typed=speak(state))
        said.append(turn)
    return state, said


@settings(max_examples=25)
@given(scenarios, st.lists(turns, min_size=1, max_size=8))
def test_the_clerk_never_loops_however_she_goes_round(assessor, scenario, cycle):
    task = RolePlay(scenario, date(2027, 3, 3))

    state, said = converse(task, assessor, lambda state: cycle[len(state["turns"]) % len(cycle)])

    replies = [turn.reply for turn in said]
    assert all(reply not in replies[max(at - 2, 0) : at] for at, reply in enumerate(replies))
    assert all(turn.sentences[0] in fixed_lines(task) for turn in said)
    result = live.finish(task, state, assessor)
    assert 0 <= result.grade <= 100
    assert result.state.get("nights") is None or result.state["nights"] > 0


@settings(max_examples=15)
@given(scenarios, turns)
def test_one_turn_said_over_and_over_is_ended_by_the_ladder_not_the_limit(assessor, scenario, turn):
    _, said = converse(RolePlay(scenario, date(2027, 3, 3)), assessor, lambda _: turn)

    assert len(said) < MAX_TURNS
    assert max(Counter(each.reply for each in said).values()) <= 4


@settings(max_examples=40)
@given(scenarios, st.integers(), days)
def test_saying_each_hint_reaches_any_goal(assessor, scenario, seed, today):
    task = RolePlay(scenario, today, goal_card(scenario, seed, today))
    slots = {slot.name: slot for slot in task.needed}

    def speak(state):
        if slot := slots.get(state["asked"]):
            return hint(slot, task.goal).partition("say: ")[2] or "twelve park street"
        return "yes"

    state, _ = converse(task, assessor, speak)

    assert live.finish(task, state, assessor).grade == 100


@settings(max_examples=150)
@given(days, st.integers(0, 300), st.integers(1, 40), st.data())
def test_any_stay_is_understood_in_any_of_its_spoken_forms(assessor, today, ahead, nights, data):
    stay = [today + timedelta(ahead), today + timedelta(ahead + nights)]
    first, last = (data.draw(st.sampled_from(calendar.date(d.day, d.month))) for d in stay)
    end = data.draw(st.sampled_from([f"to {last}", f"and leave on {last}", f"for {nights} nights"]))
    task = role_play("hotel", today=today.isoformat())

    state = assessor.assess(task, typed=f"a room from {first} {end}").state

    assert [state["check_in"], state["check_out"]] == [day.isoformat() for day in stay]


@settings(max_examples=150)
@given(
    st.integers(1, 11), st.sampled_from(range(0, 60, 5)), st.sampled_from(["am", "pm"]), st.data()
)
def test_any_time_is_understood_in_any_of_its_spoken_forms(assessor, hour, minute, half, data):
    clock = data.draw(st.sampled_from(calendar.clock(str(hour), minute)))
    said = f"a table at {clock} {data.draw(st.sampled_from(calendar.HALF_DAYS[half]))}"

    state = assessor.assess(role_play("restaurant"), typed=said).state

    assert state["time"] == f"{hour + 12 * (half == 'pm'):02}:{minute:02}"
