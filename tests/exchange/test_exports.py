"""What is exported imports again."""

import json
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from assessment.tasks import KINDS
from speaking.exchange import (
    BadFile,
    MediaFile,
    UnitDraft,
    read_path,
    write_sheet,
    write_template,
    write_unit,
)
from tests.exchange.making import (
    blank,
    members_of,
    order,
    problems_of,
    question,
    reading,
    tasks_of,
    units_of,
    zipped,
)

STORABLE = st.characters(exclude_categories=["Cs"], exclude_characters="\0")
AWKWARD = st.sampled_from(
    ["", "=", "1. ", "; ", "\n", "  ", "_x000D_", "___", "\x07", "\xa0", "â€"]
)
TEXT = st.tuples(AWKWARD, st.text(STORABLE, max_size=8), AWKWARD).map("Hi".join)
SENTENCE = st.tuples(AWKWARD, AWKWARD, AWKWARD).map("I am".join)
ANSWERS = st.lists(SENTENCE, min_size=1, max_size=3)
WEIGHTS = st.just({"content": 2, "fluency": 0.5})
PICTURE = {"id": "a/../b", "kind": "picture", "alt": "A  cat."}
TASK = st.builds(
    dict.__or__,
    st.builds(reading, TEXT, strictness=st.just("strict"))
    | st.builds(lambda prompt, answers: question(prompt, *answers), TEXT, ANSWERS)
    | st.builds(question, TEXT, SENTENCE, match=st.just("meaning"), pattern=st.just("a|b"))
    | st.builds(blank, SENTENCE.map("{} [is|was]".format))
    | st.builds(blank, st.just("He [is]."), answers=ANSWERS)
    | ANSWERS.map(lambda answers: order(*answers))
    | st.fixed_dictionaries(
        {"kind": st.just("open_answer"), "source": TEXT},
        optional={"key_points": ANSWERS, "one_play": st.just(True), "weights": WEIGHTS},
    )
    | st.just({"kind": "role_play", "scenario": "hotel"}),
    st.fixed_dictionaries(
        {}, optional={"track": st.just("hard"), "prompt": TEXT, "media": st.just(PICTURE)}
    ),
)
TASKS = st.lists(TASK, min_size=1, max_size=6)
LEVEL = st.sampled_from(["", "A1", "C2"])
SETTINGS = st.dictionaries(TEXT, st.none() | st.booleans() | st.integers() | TEXT, max_size=3)


def exported(write, *what):
    file = BytesIO()
    write(*what, file)
    return file.getvalue()


def unpacked(draft):
    media = {key: (file.name, file.open().read()) for key, file in draft.media.items()}
    return draft.title, draft.level, draft.tasks, draft.settings, media


@settings(max_examples=50)
@given(TEXT, LEVEL, TASKS, SETTINGS, TEXT, st.binary())
def test_a_unit_file_round_trips_exactly(title, level, tasks, rules, name, content):
    media = {PICTURE["id"]: MediaFile(name, lambda: BytesIO(content))}
    draft = UnitDraft(title, level, tasks, media, rules)

    (again,) = units_of(exported(write_unit, draft))

    assert unpacked(again) == unpacked(draft)


@settings(max_examples=50)
@given(st.lists(st.tuples(LEVEL, TASKS), min_size=1, max_size=2))
def test_a_sheet_imports_to_the_same_tasks(units):
    drafts = [UnitDraft("=Food: [1/2]? 'café'", level, tasks) for level, tasks in units]

    assert units_of(exported(write_sheet, drafts)) == drafts


def test_users_text_stays_text_in_a_sheet():
    task = question('=HYPERLINK("x") or 1+1?', "1/2", "+2", "@Tom")

    book = load_workbook(BytesIO(exported(write_sheet, [UnitDraft("=1+1", "", [task])])))

    cells = [cell for cell in book.active[2] if cell.value]
    assert [cell.value for cell in cells] == [
        "=1+1",
        "short answer",
        task["prompt"],
        "1/2\n+2\n@Tom",
    ]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}


def test_a_key_too_long_for_a_cell_is_not_cut_short():
    task = question("Which?", *(f"It is number {number}." for number in range(3000)))

    with pytest.raises(BadFile, match="Task 1 is too long"):
        exported(write_sheet, [UnitDraft("Long", "", [task])])


def test_the_template_imports_as_one_task_of_each_kind():
    assert [task["kind"] for task in tasks_of(exported(write_template))] == list(KINDS)


def unit(**changes):
    return json.dumps({"title": "T", "tasks": [reading("Hello.")]} | changes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (unit(version=2), "format 2"),
        (unit(format="another"), "not a unit file"),
        (unit(title=" "), "needs a title"),
        (unit(level="Z9"), "level"),
        (unit(tasks=[]), "from 1 to 100 tasks"),
        (unit(settings=[1]), "“settings”"),
        (unit(settings={"a": float("nan")}), "cannot be stored"),
        (unit(title="a\0"), "cannot be stored"),
        (unit(title="a\ud800"), "cannot be stored"),
        (unit(tasks=[reading("Hi."), blank("No blank.")]), "Task 2: "),
        (unit(tasks=[reading("Hi.", track="medium")]), "Task 1: The track"),
        (unit(tasks=[reading("Hi.", media=PICTURE)]), "Task 1: Its picture"),
        (unit()[:-1], "broken at line 1"),
        ('{"tasks": ' + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_unit_file_says_why(text, cause):
    assert cause in problems_of(zipped({"unit.json": text}))[0]


def with_picture():
    media = {PICTURE["id"]: MediaFile("cat.png", lambda: BytesIO(b"a picture"))}
    return UnitDraft("Cats", "A1", [reading("A cat.", media=PICTURE)], media)


def test_a_unit_that_was_unpacked_and_zipped_again_inside_a_folder():
    members = members_of(exported(write_unit, with_picture()))

    (again,) = units_of(zipped({f"cats/{name}": content for name, content in members.items()}))

    assert unpacked(again) == unpacked(with_picture())


def test_damaged_media_is_found_before_anything_is_stored():
    data = exported(write_unit, with_picture()).replace(b"a picture", b"a pitcher")

    assert "damaged" in problems_of(data)[0]


def test_an_unpacked_unit_takes_media_from_its_own_folder_only(tmp_path):
    (tmp_path / "cat.png").write_bytes(b"a picture")
    (tmp_path / "units").mkdir()
    media = {PICTURE["id"]: {"file": "../cat.png"}}
    (tmp_path / "units/a.json").write_text(unit(tasks=with_picture().tasks, media=media))

    with pytest.raises(BadFile, match=r"a\.json: Task 1: Its picture"):
        read_path(tmp_path / "units")
