"""A scenario in the editor's fields, and a trial of it."""

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from assessment.dialogue import parse_scenario, shipped_scenarios
from lms_plugin.web.editor.cards import Card
from lms_plugin.web.role_play.card import RolePlayBody
from speaking.models import Submission
from speaking.models.conversations import Conversation
from speaking.services import conversations, recovery
from tests.role_play.talking import Talk

PIZZA = {
    "kind": "role_play",
    "scenario": "own",
    "title": "Order a pizza",
    "slot1-label": "Size",
    "slot1-type": "choice",
    "slot1-choices": "small, medium, large|big",
    "slot3-label": "Delivery time",
    "slot3-type": "time",
    "questions": "How much is it? = Every pizza is ten pounds.",
}


def posted(values):
    return {"card": "c1"} | {f"c1-{name}": value for name, value in values.items()}


def card_of(values):
    return Card.posted(posted(values), "c1")


def try_out(tab, values):
    return tab.post(reverse("web:try-scenario"), posted(values))


@pytest.mark.parametrize("name", shipped_scenarios())
def test_a_shipped_scenario_loses_nothing_in_the_fields(name):
    scenario = shipped_scenarios()[name]
    for written in (name, scenario.to_dict()):
        spec = {"kind": "role_play", "scenario": written, "rubric": {"goal": 3, "fluency": 0.5}}
        saved = card_of(Card.of(spec).values).spec()
        assert parse_scenario(saved["scenario"]) == scenario
        assert {name: n for name, n in saved["rubric"].items() if n} == spec["rubric"]


def test_a_renamed_thing_drops_the_cues_of_the_old_one(room):
    values = room.teacher.get(reverse("web:scenario-fields", args=["hotel"])).json()
    slots = card_of(values | {"kind": "role_play", "slot1-label": "Island"}).spec()["scenario"]
    island, room_type = parse_scenario(slots).slots[:2]
    assert (island.name, island.cues) == ("island", ()) and room_type.cues


@examples(max_examples=60)
@given(
    st.dictionaries(
        st.sampled_from(RolePlayBody.fields[:18] + RolePlayBody.folded),
        st.text(max_size=12) | st.sampled_from(["nan", "1e999", "[]", '{"label":"Size","cues":5}']),
        max_size=4,
    )
)
def test_any_fields_give_a_task_or_a_message(changes):
    card = card_of(PIZZA | changes)
    assert (card.spec() is None) == bool(card.errors)


def test_her_own_scenario_is_talked_through_unsaved_and_then_forgotten(room, clock, recordings):
    talk = Talk(room.teacher, try_out(room.teacher, PIZZA))
    assert "Size: large" in talk.say("A big one, please.")["html"]
    assert "ten pounds" in talk.say("How much does it cost?")["html"]
    talk.say(b"audio")
    talk.say("At half past seven in the evening.")
    last = talk.say("Yes.")
    assert (last["ended"], last["markUrl"], Submission.objects.count()) == (True, None, 0)

    clock.wait(conversations.TRIAL_KEPT_FOR.total_seconds() + 1)
    recovery.sweep()
    assert (Conversation.objects.count(), recordings()) == (0, [])


def test_a_trial_says_what_is_wrong_and_is_for_teachers(room):
    def message(**changes):
        return try_out(room.teacher, PIZZA | changes).json()["message"]

    assert message(**{"slot1-choices": "small"}) == "Size: give at least two choices."
    assert "then =" in message(questions="How much is it?")
    assert try_out(room.student, PIZZA).status_code == 403
    for _ in range(conversations.TRIALS_KEPT + 1):
        try_out(room.teacher, PIZZA)
    assert Conversation.objects.count() == conversations.TRIALS_KEPT
