"""What a row means, and how rows make units."""

import pytest

from speaking.limits import MAX_TASKS
from tests.exchange.making import (
    blank,
    csv_text,
    order,
    problems_of,
    question,
    reading,
    tasks_of,
    units_of,
    workbook,
)

HEADER = ["Type", "Question", "Answer"]


@pytest.mark.parametrize(
    "header",
    [
        "Task type,Prompt,Correct answer(s),Alternative answers",
        "kind of task,Question text,answer_1,answer_2",
        "TYPE,Task,Key,Also accepted",
        "Exercise type,Sentence,Answers (one on each line),Other answer",
        "Typ,Frage,Antwort,Antwort 2",
    ],
)
def test_headings_have_synonyms(header):
    assert tasks_of(f"{header}\nQ&A,Who is he?,Tom,He is Tom") == [
        question("Who is he?", "Tom", "He is Tom")
    ]


@pytest.mark.parametrize(
    ("row", "task"),
    [
        (["Reading", "Who is he?", "-"], reading("Who is he?")),
        (["read_aloud", "3. I am here.", ""], reading("I am here.")),
        (["Short-answer", "Who?", "Tom; (He is; ) Tom"], question("Who?", "Tom", "(He is; ) Tom")),
        (["", "Who?", "1. Tom\n2. He is Tom"], question("Who?", "Tom", "He is Tom")),
        (["", "Is he tall?", "He is tall."], question("Is he tall?", "He is tall.")),
        (["", "she / go / home", "She goes home."], question("she / go / home", "She goes home.")),
        (["", "She [goes] home.", "goes"], blank("She [goes] home.")),
        (["Gap fill", "She _ _ _ home.", "goes, walks"], blank("She [goes|walks] home.")),
        (["Cloze", "She ... home.", "goes"], blank("She [goes] home.")),
        (["", "She (  ) home.", "goes\nwalks"], blank("She [goes|walks] home.")),
        (["", "She ___ [go] home.", "She goes home."], blank("She [goes] (go) home.")),
        (["", "He ___ ten and I ___ six.", "is, am"], blank("He [is] ten and I [am] six.")),
        (["", "He ___ ten, I ___.", "He is ten, I am not."], blank("He [is] ten, I [am not].")),
        (["blank", "Say it.", "I [am] ten."], blank("I [am] ten.", prompt="Say it.")),
        (["order", "", "Who / is / your dad?"], order("Who / is / your dad?")),
        (["Unscramble", "Who is he?", ""], order("Who is he?")),
        (["", "he / who / is", "Who is he?"], order("Who is he?")),
        (
            ["", "Put in order: he, who, is", "Who is he?"],
            order("Who is he?", prompt="Put in order"),
        ),
        (["Word Order", "Ask me.", "Who is he?"], order("Who is he?", prompt="Ask me.")),
        (["jumbled words", "", "Now I go.; I go now."], order("Now I go.", "I go now.")),
    ],
)
def test_a_row_is_read_as_its_teacher_meant(row, task):
    assert tasks_of(csv_text([HEADER, row])) == [task]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["multiple choice question", "Who?", "Tom"], "not a kind of task"),
        (["", "Who is he?", ""], "no answer"),
        (["short answer", "Who is he?", ""], "no answer"),
        (["", "", "He is Tom."], "no question"),
        (["read aloud", "", ""], "nothing in the columns"),
        (["read aloud", "Who is he?", "Tom"], "has no answer"),
        (["read aloud", "She [goes] home.", ""], "no blanks"),
        (["", "He is Tom.", "He is Tom."], "Give the kind"),
        (["blank", "She goes home.", "goes"], "no blank"),
        (["", "She ___ home.", ""], "gap has no answer"),
        (["", "She [go] home.", "goes"], "not among them"),
        (["", "He ___ ten and I ___ six.", "is"], "which of the 2 gaps"),
        (["word order", "he / who / is", ""], "look shuffled"),
        (["word order", "I / football / play.", ""], "look shuffled"),
        (["word order", "he, who, is", ""], "look shuffled"),
        (["word order", "he / who / was", "Who is he?"], "not those of the answer"),
        (["", "Who?", "(Tom"], "never closes"),
        (["", "How far?", "2,5"], "one number or two"),
        (["", "When?", "04/03/2024"], "may be the month"),
        (["", "What is half?", "2-Jan"], "into a date"),
        (["", "How many?", "=SUM(A1:A3)"], "formula"),
        (["", "Who?", "Tom", "my friend"], "no heading"),
    ],
)
def test_an_unclear_row_is_named_with_its_cause(row, cause):
    (problem,) = problems_of(csv_text([HEADER, ["", "Why?", "Because."], row]))

    assert problem.startswith("Row 3")
    assert cause in problem


def test_all_problems_come_at_once_with_the_rows_that_excel_shows():
    text = 'sep=;\nMy unit\n\nQuestion;Answer\nWho?;"Tom\nHe is Tom"\nWhy?;\n\nHow?;(so\n'

    assert [problem.split(":")[0] for problem in problems_of(text)] == ["Row 5", "Row 7"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('Who?,"Tom,\nWhy?,"Because.",\n', "never closed"),
        ("Do you?,Yes, I do.,\n", "more cells than the header"),
    ],
)
def test_csv_typed_by_hand_cannot_shift_its_cells_unseen(rows, cause):
    (problem,) = problems_of("Question,Answer,Notes\n" + rows)

    assert problem.startswith("Row 2: ")
    assert cause in problem


def test_a_misspelt_heading_is_named_beside_the_trouble_it_causes():
    first, second = problems_of("Sentence,Anwser\nWho is he?,Tom\n")

    assert "no answer" in first
    assert "column B" in second and "“Anwser”" in second


def test_wrong_answers_never_enter_the_key():
    (unit,) = units_of("Question,Correct answer,Incorrect answer\nWho?,Tom,Ann\n")

    assert unit.tasks == [question("Who?", "Tom")]
    assert "“Incorrect answer”" in unit.notes[0]


def test_nor_do_the_options_of_a_multiple_choice_question():
    assert tasks_of("Question,A,B,Answer\nWho?,Ann,Tom,Tom\n") == [question("Who?", "Tom")]


def test_the_optional_columns():
    rows = [
        ["No.", "Instruction", "Text", "Answer", "Match", "Regex", "Difficulty", "CEFR"],
        ["1", "Say it.", "I [am] ten.", "", "", "", "Difficult", "a2"],
        ["2", "", "Ask for tea.", "Tea, please.", "By meaning", "", "both", ""],
        ["3", "Name a pet.", "", "", "", "cat|dog", "Easy", "A2+"],
        ["4"],
    ]

    (unit,) = units_of(csv_text(rows))

    assert (unit.title, unit.level, unit.notes) == ("My unit", "A2", [])
    assert unit.tasks == [
        blank("I [am] ten.", prompt="Say it.", track="hard"),
        question("Ask for tea.", "Tea, please.", match="meaning"),
        {"kind": "short_answer", "prompt": "Name a pet.", "pattern": "cat|dog", "track": "easy"},
    ]


def test_a_second_table_has_its_own_header():
    text = "Question,Answer\nWho?,Tom\n\nAnswer,Type,Question\nAnn,short answer,And she?\n"

    assert tasks_of(text) == [question("Who?", "Tom"), question("And she?", "Ann")]


def shape(units):
    return [(unit.title, unit.level, len(unit.tasks)) for unit in units]


def test_a_unit_column_makes_units_and_an_empty_cell_continues_one():
    text = "Unit,Level,Text\nFood,A1,Eat.\n,,Drink.\nPets,B1,Sit.\nFOOD,,Cook.\n"

    assert shape(units_of(text)) == [("Food", "A1", 3), ("Pets", "B1", 1)]


def test_levels_make_units():
    text = "Level,Text\nA1,Eat.\nB2,Dine.\nA1,Drink.\n"

    assert shape(units_of(text)) == [("My unit (A1)", "A1", 2), ("My unit (B2)", "B2", 1)]


def test_sheets_make_units_and_those_without_tasks_are_told():
    rows = [["Text"], ["Eat."]]

    def hide(book):
        book["Old"].sheet_state = "hidden"

    data = workbook(rows, Help=[["Fill in each sheet."]], Pets=rows, Old=rows, No=[], change=hide)
    units = units_of(data)

    assert shape(units) == [("My unit (Sheet1)", "", 1), ("Pets", "", 1)]
    assert ["“Old”" in units[0].notes[0], "“Help”" in units[0].notes[1]] == [True, True]


def test_a_sheet_of_tasks_with_no_header_is_not_dropped():
    (problem,) = problems_of(workbook(Food=[["Text"], ["Eat."]], Pets=[["Who?", "Tom"]]))

    assert problem.startswith("Sheet “Pets”, row 1: We found no header")


def test_a_long_list_becomes_even_parts_in_order():
    texts = [f"This is number {number}." for number in range(MAX_TASKS + 2)]

    first, second = units_of("\n".join(["Text", *texts]))

    assert shape([first, second]) == [("My unit (1/2)", "", 51), ("My unit (2/2)", "", 51)]
    assert first.tasks + second.tasks == list(map(reading, texts))
    assert "became 2 units" in first.notes[0]


RETELL = {
    "kind": "open_answer",
    "prompt": "Retell it.",
    "source": "Tom ran. He was late.",
    "key_points": ["Tom ran.", "He was late."],
}


@pytest.mark.parametrize(
    "sheet",
    [
        "Prompt,Story,Key point 1,Key point 2\n"
        "Retell it.,Tom ran. He was late.,Tom ran.,He was late.",
        'Question,Text,Main ideas\nRetell it.,Tom ran. He was late.,"- Tom ran.\n- He was late."',
        "Kind,Prompt,Text,Answer\nRetell,Retell it.,Tom ran. He was late.,Tom ran.; He was late.",
    ],
)
def test_an_open_answer_is_read_from_its_own_columns_or_the_usual_ones(sheet):
    assert tasks_of(sheet) == [RETELL]


def test_a_role_play_names_its_scenario():
    assert tasks_of("Kind,Scenario\nRole-play,Hotel") == [
        {"kind": "role_play", "scenario": "hotel"}
    ]


def test_the_source_of_a_closed_task_is_left_out_with_a_note():
    [unit] = units_of("Question,Answer,Source\nWho is it?,Tom,Book 2")

    assert unit.tasks == [question("Who is it?", "Tom")]
    assert unit.notes == ["Row 2, column C: only an open answer uses the column “Source”."]
