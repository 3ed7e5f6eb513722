import json
from pathlib import Path
from unittest.mock import MagicMock

import numpy as np
import pytest

from assessment import Reason, Status, parse_task
from assessment.dialogue import opening
from assessment.dialogue.understanding.layout import SHIPPED
from assessment.kinds import role_play as live
from assessment.manifest import assess_manifest
from assessment.models import Models
from tests.dialogue.cases import read_cases, role_play
from tests.speech import speak, write_audio

SHARED = Path(__file__).with_name("role-play.jsonl")
ROWS = [json.loads(line) for line in SHARED.read_text().splitlines()]
CASES = read_cases("conversations.txt") + read_cases("unseen.txt")
GOAL = {"city": "Paris", "room_type": "double", "check_in": "06-10", "check_out": "06-15"}


def check(result, expect):
    state = {
        name: value[5:] if value and name.startswith("check") else value
        for name, value in result["state"].items()
    }
    assert {name: state[name] for name in expect["state"]} == expect["state"]
    assert result["completed"] == expect.get("completed", False)


def recorded(folder, text):
    return write_audio(folder / f"{abs(hash(text))}.wav", speak(text))


@pytest.mark.parametrize(
    "kind", sorted({(case.scenario, case.kind) for case in CASES}), ids=" ".join
)
def test_typed_conversations(kind, assessor):
    cases = [case for case in CASES if (case.scenario, case.kind) == kind]

    assert {case.turns: faults for case in cases if (faults := case.faults(assessor))} == {}


def test_the_reported_cases_typed_through_a_manifest(assessor):
    results = json.loads(json.dumps(list(assess_manifest(SHARED, assessor))))

    for row, result in zip(ROWS, results, strict=True):
        check(result, row["expect"])
        assert len(result["turns"]) == len(row["turns"])
        assert all({"intent", "slots", "reply"} <= turn.keys() for turn in result["turns"])
        assert "accuracy" not in result["scores"]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["why"])
def test_the_reported_cases_spoken(row, assessor, tmp_path):
    turns = [{"audio": recorded(tmp_path, turn["typed"]).name} for turn in row["turns"]]
    manifest = tmp_path / "rows.jsonl"
    manifest.write_text(json.dumps({**row, "turns": turns}))

    [result] = assess_manifest(manifest, assessor)

    check(result, row["expect"])
    assert result["scores"]["accuracy"] > 50


def test_a_live_conversation_is_saved_between_turns_and_graded_after(assessor, tmp_path):
    task = role_play("hotel", goal=GOAL)
    audio = recorded(tmp_path, "A double room in Paris, from June tenth to the fifteenth.")
    state, _ = opening(task)
    for turn in ({"audio": audio}, {"typed": "yes"}):
        state, last = live.step(task, json.loads(json.dumps(state)), assessor, **turn)

    result = live.finish(task, state, assessor, [audio, None])
    eased = live.finish(task, state, assessor, [audio, None], stammer=True)

    assert last.ended and result.completed
    assert 80 < result.grade < 100
    assert [bool(turn.words) for turn in result.turns] == [True, False]
    assert "fluency" in result.scores and "fluency" not in eased.scores


def test_her_card_does_not_put_right_a_wrong_word_said_clearly(assessor, tmp_path):
    audio = recorded(tmp_path, "A single room in Paris, from July tenth to the sixteenth.")

    result = assessor.assess(role_play("hotel", goal=GOAL), turns=[{"audio": audio}])

    assert [item.got for item in result.goal] == ["Paris", "single", "July 10th", "July 16th"]


def test_turns_that_we_could_not_hear_bring_a_hint_but_cost_nothing(assessor, tmp_path):
    silence = write_audio(tmp_path / "silence.wav", np.zeros(32_000, np.float32))
    unheard = [{"audio": silence}, {"audio": tmp_path / "missing.wav"}]
    task = role_play("hotel", goal=GOAL)
    rest = [{"typed": "a double from june tenth to fifteenth"}, {"typed": "yes"}]

    result = assessor.assess(task, turns=[{"typed": "a room in paris"}, *unheard, *rest])
    nothing = assessor.assess(task, turns=unheard[:1])

    assert "You can say" in result.turns[2].reply
    assert (result.grade, result.scores["independence"]) == (100, 100)
    assert (nothing.status, nothing.reason, nothing.grade) == (
        Status.UNUSABLE,
        Reason.SILENCE,
        None,
    )


@pytest.mark.parametrize(
    "turns",
    [
        [],
        "hello",
        ["hello"],
        [{}],
        [{"typed": 3}],
        [{"typed": "a", "audio": "a.wav"}],
        [{"typed": "a"}] * 201,
    ],
)
def test_bad_turns_are_invalid(turns, assessor, tmp_path):
    manifest = tmp_path / "rows.jsonl"
    manifest.write_text(json.dumps({"task": ROWS[0]["task"], "turns": turns}))

    [result] = assess_manifest(manifest, assessor)

    assert result["status"] == "invalid"
    assert "turn" in result["message"]


def test_another_kind_of_task_takes_no_turns(assessor):
    task = parse_task({"kind": "read_aloud", "text": "Hello."})

    assert assessor.assess(task, turns=[{"typed": "hello"}]).status == Status.INVALID


def test_a_model_folder_may_hold_the_clerks_model_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("assessment.models.ensure_speech_model", lambda: None)
    monkeypatch.setattr("assessment.models.Encoder", MagicMock())
    monkeypatch.setattr("assessment.models.Listener", MagicMock())
    (tmp_path / SHIPPED.name).symlink_to(SHIPPED)

    assert Models(tmp_path).versions == Models().versions
