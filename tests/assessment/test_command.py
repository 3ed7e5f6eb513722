"""`manage.py assess`, and the rows of its manifest."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessment import Assessor, ReadAloud, Status
from assessment.engine.install import ModelUnavailable
from assessment.home import models_dir
from assessment.manifest import assess_manifest
from assessment.models import SHIPPED
from tests.speech import speak, write_audio
from tests.stack import MANAGE

TEXT = "Open your book, please."
TASK = {"kind": "read_aloud", "text": TEXT}
GOOD_ROW = {"id": "good", "task": TASK, "typed": TEXT}


def manage(tmp_path, *arguments):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("ORACY")
    }
    environment |= {"ORACY_HOME": str(tmp_path / "home"), "ORACY_MODELS": str(models_dir())}
    command = [sys.executable, MANAGE, "assess", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def results(folder, *lines):
    path = folder / "in.jsonl"
    path.write_bytes(
        b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
    )
    return list(assess_manifest(path, Assessor()))


def test_a_manifest_gives_one_result_a_line_and_needs_no_home(tmp_path):
    write_audio(tmp_path / "take.webm", speak(TEXT))
    (tmp_path / "broken.webm").write_bytes(b"not audio")
    rows = [
        {"id": 1, "task": TASK, "audio": "take.webm"},
        {"id": 2, "task": TASK, "audio": "broken.webm"},
        {"id": 3, "task": {"kind": "sing"}},
        GOOD_ROW,
    ]
    (tmp_path / "in.jsonl").write_text("\r\n\r\n".join(map(json.dumps, rows)), encoding="utf-8-sig")

    finished = manage(tmp_path, "--manifest", tmp_path / "in.jsonl")

    assert finished.returncode == 0, finished.stderr
    spoken, *rest = map(json.loads, finished.stdout.splitlines())
    assert [(row["id"], row["status"], row["reason"]) for row in (spoken, *rest)] == [
        (1, "scored", None),
        (2, "unusable", "unreadable"),
        (3, "invalid", None),
        ("good", "scored", None),
    ]
    assert set(spoken["scores"]) == {"accuracy", "fluency", "prosody", "total", "completeness"}
    assert spoken["elapsed_s"] > 0
    assert set(spoken["words"][0]) >= {
        "text",
        "verdict",
        "accuracy",
        "stress",
        "total",
        "start_s",
        "end_s",
        "phones",
    }
    assert set(spoken["words"][0]["phones"][0]) >= {"phone", "accuracy", "heard"}
    assert not (tmp_path / "home").exists()


def test_one_file_gives_a_report_for_a_person(tmp_path):
    take = write_audio(tmp_path / "take.mp4", speak("Open your book."))
    lines = manage(tmp_path, take, "--text", TEXT).stdout.splitlines()
    assert lines[0].startswith("Grade: ")
    assert ["please.", "0", "omitted"] in [line.split() for line in lines]


@pytest.mark.parametrize(
    ("arguments", "report"),
    [
        (
            ["--typed", "Um, I'm 13", "--answer", "I am twelve.", "--answer", "I am thirteen."],
            "Grade: 100 of 100|Heard: um i'm thirteen|Taken as the answer: i'm thirteen|"
            "Accepted: I am thirteen.",
        ),
        (
            ["--typed", "is that", "--kind", "fill_blank", "--text", "He [is] older [than] me."],
            "Grade: 50 of 100|Heard: is that|Not accepted (some_blanks). You filled some of the "
            "blanks correctly, but not all.|Blanks: right, wrong",
        ),
    ],
)
def test_a_typed_answer_is_tried_against_a_key(tmp_path, arguments, report):
    assert manage(tmp_path, *arguments).stdout.splitlines() == report.split("|")


def test_an_open_answer_is_reported_with_its_points_and_errors(tmp_path):
    points = ("--key-point", "Tom has a dog.", "--key-point", "The dog is black.")

    report = manage(tmp_path, "--typed", "Tom have a white dog and he loves it.", *points).stdout

    assert "Estimated level: " in report
    assert "  covered       Tom has a dog.\n  contradicted  The dog is black.\n" in report
    assert 'word 2, verb_form: "have" should be "has"' in report


def test_a_wrong_answer_in_a_manifest_is_scored(tmp_path):
    task = {"kind": "word_order", "answers": ["Where do you live?"]}
    [row] = json.loads(json.dumps(results(tmp_path, {"task": task, "typed": "I like cheese."})))
    assert (row["status"], row["correct"], row["grade"]) == ("scored", False, 0)
    assert (row["answer"]["heard"], row["answer"]["fault"]) == ("i like cheese", "different")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["take.wav"], "--text"), (["--manifest", "nowhere.jsonl"], "nowhere.jsonl")],
)
def test_a_wrong_command_gets_a_message_not_a_traceback(tmp_path, arguments, message):
    finished = manage(tmp_path, *arguments)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert message in finished.stderr
    assert "Traceback" not in finished.stderr


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"{not json", "not JSON"),
        (b'{"id": NaN}', "not JSON"),
        (b'{"id": "caf\xe9"}', "UTF-8"),
        (b"[" * 100_000, "not JSON"),
        (b" " * 1_000_001 + b"{}", "at most"),
        ([1], "A row is an object"),
        ({"typed": "hi"}, "A task is an object"),
        ({"task": TASK}, "either audio or typed"),
        ({"task": TASK, "audio": 3}, '"audio" must be a string'),
        ({"task": TASK, "turns": []}, "no turns"),
        ({"task": TASK, "typed": "a " * 20_000}, "at most"),
        ({"task": TASK | {"text": " ?! "}, "typed": "hi"}, "at least one word"),
        ({"task": TASK | {"text": "你好"}, "typed": "hi"}, "in English"),
        ({"task": TASK | {"text": "go " * 2001}, "typed": "go"}, "too long"),
        ({"task": TASK | {"pronunciations": [None]}, "typed": "hi"}, "each of the 4 words"),
        (
            {"task": TASK | {"pronunciations": ["OH PEN", None, None, None]}, "typed": "hi"},
            "ARPAbet",
        ),
        ({"task": TASK | {"strictness": "harsh"}, "typed": "hi"}, "gentle, fair, strict"),
        ({"task": TASK | {"weights": {"accuracy": 0}}, "typed": "hi"}, "above 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_names_its_cause_and_the_next_row_is_still_assessed(tmp_path, row, cause):
    bad, good = results(tmp_path, row, GOOD_ROW)
    assert bad["status"] == "invalid"
    assert cause in bad["message"]
    assert (good["id"], good["grade"]) == ("good", 100)


def test_any_row_gives_a_result_that_can_be_written(tmp_path):
    values = st.recursive(
        st.none() | st.booleans() | st.integers() | st.text(max_size=12),
        lambda inner: (
            st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["accuracy", "x"]), inner)
        ),
    )
    fields = dict.fromkeys(["pronunciations", "strictness", "weights"], values)
    tasks = st.fixed_dictionaries(
        {"kind": st.just("read_aloud"), "text": st.just(TEXT) | values}, optional=fields
    )

    @given(st.fixed_dictionaries({"id": values, "task": tasks, "typed": st.text() | values}))
    def check(row):
        [result] = json.loads(json.dumps(results(tmp_path, row), allow_nan=False))
        assert result["id"] == row["id"]
        assert (result["grade"] is None) == bool(result["message"])

    check()


def test_typing_another_sentence_is_off_script(tmp_path):
    [result] = results(tmp_path, GOOD_ROW | {"typed": "what is your favourite colour"})
    assert (result["reason"], result["grade"]) == ("off_script", None)


def test_a_model_folder_replaces_the_shipped_weights(assessor, tmp_path):
    with pytest.raises(ModelUnavailable, match="holds none of"):
        Assessor(tmp_path).warm_up()
    cuts = json.loads((SHIPPED / "cuts.json").read_text())
    (tmp_path / "cuts.json").write_text(json.dumps(cuts | {"word": 101}))
    audio = write_audio(tmp_path / "take.wav", speak(TEXT))
    shipped, own = (
        each.assess(ReadAloud(TEXT), audio=audio) for each in (assessor, Assessor(tmp_path))
    )
    assert {word.verdict for word in own.words} == {"mispronounced"}
    assert {name for name in own.models if own.models[name] != shipped.models[name]} == {"cuts"}


def test_the_library_runs_without_django_or_torch(tmp_path):
    audio = write_audio(tmp_path / "take.wav", speak(TEXT))
    code = f"""
import sys
sys.modules["django"] = sys.modules["transformers"] = None
from assessment import Assessor, ReadAloud
assert "numpy" not in sys.modules
print(Assessor().assess(ReadAloud({TEXT!r}), audio={str(audio)!r}).status, "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        Status.SCORED,
        "False",
    ]
