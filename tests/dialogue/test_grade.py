from assessment.dialogue import opening
from assessment.kinds import role_play as live
from tests.dialogue.cases import role_play
from tests.dialogue.test_conversations import GOAL

BOOKING = "a double room in paris from june tenth to fifteenth"


def test_her_goal_reached_alone_is_full_marks(talk):
    result = talk(BOOKING, "yes", goal=GOAL)

    assert (result.completed, result.grade, result.tips) == (True, 100, ())


def test_a_booking_that_is_not_her_card_is_confirmed_but_not_completed(talk):
    result = talk(BOOKING.replace("paris", "rome"), "yes", goal=GOAL)

    assert (result.confirmed, result.completed, result.grade) == (True, False, 75)
    assert [(i.wanted, i.got) for i in result.goal if not i.met] == [("Paris", "Rome")]
    assert "City" in result.tips[0].text


def test_details_never_confirmed_earn_a_part(talk):
    assert 50 < talk(BOOKING, goal=GOAL).grade < 75


def test_yes_to_everything_earns_nothing(talk):
    assert talk(*["yes"] * 30, goal=GOAL).grade == 0


def test_a_rephrase_costs_less_than_a_hint(talk):
    results = [
        talk("a room", *["potato"] * misses, BOOKING, "yes", goal=GOAL) for misses in range(3)
    ]

    assert [result.scores["independence"] for result in results] == [100, 90, 70]
    assert results[0].grade > results[1].grade > results[2].grade
    assert [turn.help for turn in results[2].turns[:3]] == [None, "rephrase", "hint"]
    assert "I would like a room in Paris." in results[2].turns[2].reply


def test_asking_again_asking_aside_and_correcting_are_free(talk):
    turns = ["a room in rome", "slowly please", "is there wifi", "no paris", BOOKING, "yes"]

    result = talk(*turns, goal=GOAL)

    assert result.grade == 100
    assert [turn.slow for turn in result.turns[:3]] == [False, True, False]


def test_a_rubric_moves_the_grade(talk):
    turns = ["a room", "potato", BOOKING, "yes"]

    assert talk(*turns, rubric={"goal": 1}).grade == 100
    assert talk(*turns, rubric={"independence": 1}).grade == 90


def test_the_clerk_asks_for_an_optional_slot_that_is_on_her_card(talk):
    result = talk(BOOKING, "three", "yes", goal={**GOAL, "guests": 3})

    assert result.turns[0].reply.endswith("How many guests will there be?")
    assert result.completed


def test_a_conversation_can_be_marked_again_after_its_scenario_was_edited(assessor):
    before, after = (
        role_play({"title": "Visit", "slots": [{"label": "When", "type": kind}]})
        for kind in ("time", "date")
    )
    state, _ = live.step(before, opening(before)[0], assessor, typed="at seven pm")

    assert live.finish(before, state, assessor).state == {"when": "19:00"}
    assert live.finish(after, state, assessor).state == {"when": None}
