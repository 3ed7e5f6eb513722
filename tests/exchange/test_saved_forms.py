"""However a sheet was saved, it gives the same tasks."""

import csv
import subprocess
import sys
from datetime import date, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.exchange.making import (
    blank,
    csv_text,
    order,
    problems_of,
    question,
    reading,
    tasks_of,
    units_of,
    with_replaced,
    workbook,
)

ROWS = [
    ["Kind", "Question", "Answer", "Answer 2"],
    ["read aloud", "Hello, it’s £5; that’s “cheap” for a crêpe.", "", ""],
    [
        "short answer",
        "Ask for tea.",
        "(Can|Could) I have tea, please?\nTea, please.",
        "I want tea.",
    ],
    ["fill in the blank", 'She [goes|walks] to "Hill School".', "", ""],
    ["word order", "", "Where does your sister live?", ""],
]
TASKS = [
    reading("Hello, it’s £5; that’s “cheap” for a crêpe."),
    question("Ask for tea.", "(Can|Could) I have tea, please?", "Tea, please.", "I want tea."),
    blank('She [goes|walks] to "Hill School".'),
    order("Where does your sister live?"),
]


@st.composite
def untidy_rows(draw):
    columns = draw(st.permutations(range(4)))
    case = draw(st.sampled_from([str, str.upper, str.lower, " {}: ".format, "{} *".format]))
    space = draw(st.sampled_from(["", " ", "\xa0", "\u200b"]))
    rows = [[case(ROWS[0][at]) for at in columns]]
    for row in ROWS[1:]:
        rows += draw(st.sampled_from([[], [[]], [[""] * 4], [[" "]], [rows[0]]]))
        rows.append([row[at] + space for at in columns])
    left, right = draw(st.integers(0, 2)), draw(st.integers(0, 2))
    above = draw(st.sampled_from([[], [["Questions"]], [["Unit 3, week 2; Ms Ito"], [], ["Why?"]]]))
    return [*above, *([""] * left + row + [""] * right for row in rows)]


@given(
    rows=untidy_rows(),
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    hint=st.booleans(),
)
def test_every_form_of_csv_gives_the_same_tasks(rows, separator, ending, quoting, encoding, hint):
    text = csv_text(rows, delimiter=separator, quoting=quoting).replace("\r\n", ending)
    text = f"sep={separator}{ending}" * hint + text

    assert tasks_of(text.encode(encoding, "ignore")) == TASKS


@settings(max_examples=15)
@given(rows=untidy_rows())
def test_every_layout_of_a_workbook_gives_the_same_tasks(rows):
    assert tasks_of(workbook(rows)) == TASKS


@pytest.mark.parametrize(
    ("encoding", "prompt"),
    [
        ("cp1252", "Is it £5?"),
        ("cp1252", "Is Señor Muñoz naïve?"),
        ("cp1252", "Why don’t you go?"),
        ("cp1250", "Przetłumacz: Gdzie jest książka?"),
        ("cp1251", "Переведите: где находится вокзал?"),
        ("cp932", "次の質問に英語で答えてください。あなたは毎朝何時に起きますか。"),
        ("gbk", "请用英语回答下面的问题。你每天早上几点起床"),
    ],
)
def test_a_code_page_is_read_among_much_english_and_the_guess_is_told(encoding, prompt):
    rows = [["Question", "Answer"], *[["Where is he?", "At home."]] * 40, [prompt, "Yes."]]

    (unit,) = units_of(csv_text(rows).encode(encoding))

    assert unit.tasks[-1]["prompt"] == prompt
    assert "CSV UTF-8" in unit.notes[0]


def test_commas_in_a_single_column_belong_to_the_sentence():
    listed = "Yes, I do; you don't.\nOne, two, three.\n"
    expected = [reading("Yes, I do; you don't."), reading("One, two, three.")]

    assert tasks_of("Sentence\n" + listed) == tasks_of(listed) == expected


def test_questions_and_answers_need_no_header():
    assert tasks_of("Who is he?;Tom, my friend.\nShe ___ home.;goes\n") == [
        question("Who is he?", "Tom, my friend."),
        blank("She [goes] home."),
    ]


@pytest.mark.parametrize(
    ("cell", "typed"),
    [
        (8, "8"),
        (0, "0"),
        (-3, "-3"),
        (0.1 + 0.2, "0.3"),
        (True, "True"),
        (False, "False"),
        ((0.5, "0%"), "50%"),
        ((0.075, "0.00%"), "7.50%"),
        ((2.5, '"£"#,##0.00'), "£2.50"),
        ((1200, '"$"#,##0_);[Red]\\("$"#,##0\\)'), "$1,200"),
        ((2.5, "#,##0.00\\ [$€-407]"), "2.50 €"),
        ((3, "_-[$£-809]* #,##0.00_-;\\-[$£-809]* #,##0.00_-;_-@_-"), "£3.00"),
        ((7, "000"), "007"),
        ((5550123, "000\\-0000"), "555-0123"),
        ((5, '0 "kg"'), "5 kg"),
        ((1.5, "# ?/?"), "1 1/2"),
        ((time(7, 45), "h:mm"), "7:45"),
        ((time(19, 5), "h:mm AM/PM"), "7:05 PM"),
        ((timedelta(hours=25, minutes=30), "[h]:mm:ss"), "25:30"),
        ((date(2020, 5, 4), "mm-dd-yy"), "4 May 2020"),
        ((date(2020, 5, 4), "[$-409]mmmm\\ d;@"), "May 4"),
    ],
)
def test_a_cell_that_excel_converted_reads_as_it_was_typed(cell, typed):
    data = workbook([["Question", "Answer"], ["What is it?", cell]])

    assert tasks_of(data) == [question("What is it?", typed)]


@pytest.mark.parametrize(("cell", "typed"), [("7:45:00", "7:45"), ('="007"', "007"), ("'-3", "-3")])
def test_so_does_one_that_excel_wrote_to_csv(cell, typed):
    assert tasks_of(csv_text([["Q", "A"], ["What?", cell]])) == [question("What?", typed)]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ((date(2027, 1, 2), "d-mmm"), "turned this cell into a date (2 January)"),
        ((date(2020, 5, 1), "mmm-yy"), "turned this cell into a date"),
        (1234567890123456789, "rounded"),
        ("=A2", "no result"),
        ("#NAME?", "spreadsheet error #NAME?"),
        ("Itâ€™s me", "garbled"),
    ],
)
def test_a_cell_that_has_lost_what_was_typed_is_named(cell, cause):
    (problem,) = problems_of(workbook(Food=[["Question", "Answer"], [], ["What is it?", cell]]))

    assert problem.startswith("Sheet “Food”, row 3, column B: ")
    assert cause in problem


def test_a_date_from_japanese_excel_is_not_taken_for_a_number():
    data = workbook([["Question", "Answer"], ["What is half?", (46024, "0.00E+00")]])

    (problem,) = problems_of(with_replaced(data, b'numFmtId="11"', b'numFmtId="56"'))

    assert "into a date (2 January)" in problem


def test_a_formula_gives_its_saved_result_and_one_in_notes_does_no_harm():
    data = workbook([["Question", "Answer", "Notes"], ["What is 4 and 4?", "=4+4", "=1/0"]])

    calculated = with_replaced(data, b"<f>4+4</f><v />", b"<f>4+4</f><v>8</v>")

    assert tasks_of(calculated) == [question("What is 4 and 4?", "8")]


def test_merged_cells_mean_what_they_show():
    rows = [
        ["My questions"],
        ["Track", "Question", "Answers"],
        ["Part one"],
        ["easy", "Where is he?", "At home.", "Home."],
        ["", "", "He is at home."],
        ["", "Who is he?", "Tom."],
        ["", "Is he ten?", "Yes."],
    ]

    def merge(book):
        for cells in ("A1:D1", "C2:D2", "A3:D3", "A4:A6", "B4:B5"):
            book.active.merge_cells(cells)

    (unit,) = units_of(workbook(rows, change=merge))

    assert unit.tasks == [
        question("Where is he?", "At home.", "Home.", "He is at home.", track="easy"),
        question("Who is he?", "Tom.", track="easy"),
        question("Is he ten?", "Yes."),
    ]
    assert any("row 3" in note and "Part one" in note for note in unit.notes)


def test_a_workbook_does_not_bring_numpy_into_the_process():
    script = (
        "import io, sys; from django.conf import settings; settings.configure(USE_I18N=False);"
        "from speaking import exchange; file = io.BytesIO(); exchange.write_template(file);"
        "print(len(exchange.read(file, 't.xlsx')[0].tasks), 'numpy' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "6 False\n"
