"""The units that we ship."""

from collections import Counter

import pytest

from assessment import Assessor, parse_task
from assessment.closed.display import model_answer
from lms_plugin.demo import SAMPLE_UNITS
from speaking.exchange import read_path
from speaking.models.tasks import CLOSED_KINDS, Kind

UNITS = read_path(SAMPLE_UNITS)
KINDS = {key: {task["kind"] for task in unit.tasks} for key, unit in UNITS.items()}
WITH_KEYS = {Kind.READ_ALOUD, *CLOSED_KINDS}
MIXED = {key: UNITS[key] for key in UNITS if KINDS[key] & set(CLOSED_KINDS)}


@pytest.fixture(scope="module")
def assessor():
    return Assessor()


def test_each_level_has_two_units_that_mix_the_kinds():
    assert Counter(unit.level for unit in MIXED.values()) == {"A1": 2, "A2": 2, "B1": 2, "B2": 2}


@pytest.mark.parametrize("key", MIXED)
@pytest.mark.parametrize("track", ["easy", "hard"])
def test_each_track_has_every_kind(key, track):
    tasks = [task for task in MIXED[key].tasks if task.get("track", track) == track]

    assert {task["kind"] for task in tasks} == WITH_KEYS
    assert len(tasks) < len(MIXED[key].tasks)


def test_each_file_is_used_and_each_picture_described():
    files = [task["media"] for unit in UNITS.values() for task in unit.tasks if "media" in task]

    assert {file["id"] for file in files} == {
        path.stem for path in (SAMPLE_UNITS / "media").iterdir()
    }
    assert all(file["alt"] for file in files if file["kind"] == "picture")


@pytest.mark.parametrize("key", [key for key in UNITS if KINDS[key] <= WITH_KEYS])
def test_each_model_answer_earns_full_marks(assessor, key):
    tasks = list(map(parse_task, UNITS[key].tasks))

    grades = [assessor.assess(task, typed=model_answer(task)).grade for task in tasks]

    assert grades == [100] * len(tasks)
