"""The reports as a teacher opens and exports them, and nobody else does."""

import io
from datetime import date

import pytest
from django.urls import reverse
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from lms_plugin.made_up.work import Term
from lms_plugin.web.reports.charts import Point, line_chart
from speaking.exchange.spreadsheets import Table, write_csv
from speaking.models import Assignment, Membership, Role
from speaking.services.people import enrol
from tests.reports.big_class import open_page, pages_of, seed
from tests.reports.reading import body_of, csv_of, result, word, workbook_of
from tests.web.school import TEXTS, Classroom, Tab

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")

NAMES = [
    "=1+1",
    "@SUM(A1)",
    "-2",
    "+cmd|' /C calc'!A0",
    "007",
    "王小明",
    "ليلى",
    "Zoë <b>",
    "a\x07b",
]


def addresses_of(room):
    course, person = room.course.pk, room.student.membership.person_id
    pages = [
        reverse("web:class-report", args=[course]),
        reverse("web:students-report", args=[course]),
        reverse("web:student-report", args=[course, person]),
    ]
    together = f"{reverse('web:classes-report')}?course={course}"
    return [*pages, together, *(f"{url}?export=xlsx" for url in pages), f"{together}&export=xlsx"]


def test_a_report_is_empty_and_then_shows_marks_bands_sounds_and_words(room):
    assert "No marks yet" in room.teacher.read("reports")
    room.set_texts(TEXTS[0])
    room.change(feedback="on_release")
    room.student.hand_in(result(55, word(clear=False), word(clear=False)))
    Tab(room.student.membership, room.assign(TEXTS[:1])).hand_in(result(95))

    page = room.teacher.read("reports")
    hers = room.teacher.read("student-report", room.course.pk, room.student.membership.person_id)

    for shown in (page, hers):
        assert "<dd data-average>75.0" in shown and "+40.0" in shown
        assert 'class="line-chart" role="img"' in shown
        assert "most often heard as /s/" in shown and 'data-word="thin"' in shown
    assert "Excellent: 1. Good: 0. Pass: 0. Not yet: 0." in page


def test_she_sees_the_courses_that_she_teaches_now_and_no_others(room):
    teaches, studies, left, stranger = (Classroom(room.school) for _ in range(4))
    for other, role in ((teaches, Role.TEACHER), (studies, Role.STUDENT), (left, Role.TEACHER)):
        enrol(course=other.course, person=room.teaches.person, role=role)
    Membership.objects.filter(course=left.course, person=room.teaches.person).update(active=False)
    for other in (room, teaches, studies, left, stranger):
        other.student.hand_in(result(80))

    def statuses(tab, other):
        return {tab.get(url).status_code for url in addresses_of(other)}

    assert statuses(room.teacher, teaches) == {200}
    for other in (studies, left, stranger, Classroom()):
        assert statuses(room.teacher, other) == {404}
    assert statuses(room.student, room) == {403}
    listed = csv_of(room.teacher, "classes-report", export="classes")
    assert [row[0] for row in listed[1:]] == [str(room.course), str(teaches.course)]


def test_an_address_cannot_bring_in_another_course_s_assignment_or_student(room):
    other = Classroom(room.school)
    wrong = [f"assignment={other.assignment.pk}", "group=1", "assignment=x", "export=secrets"]
    person = other.student.membership.person_id

    urls = [f"{reverse('web:reports')}?{query}" for query in wrong]
    urls.append(reverse("web:student-report", args=[room.course.pk, person]))

    assert {room.teacher.get(url).status_code for url in urls} == {404}


def test_students_are_listed_in_the_order_asked_with_the_unmarked_last(room):
    room.set_texts(TEXTS[0])
    for name, mark in (("Ana", 70), ("Zed", 0)):
        room.new_student(name).hand_in(result(mark))

    def listed(order):
        page = body_of(room.teacher, "students-report", room.course.pk, order=order).decode()
        return sorted(["Ana", "Mei", "Zed"], key=page.index)

    assert listed("lowest") == ["Zed", "Ana", "Mei"]
    assert listed("highest") == ["Ana", "Zed", "Mei"]
    assert listed("nonsense") == ["Ana", "Mei", "Zed"]


def test_names_in_any_script_stay_text_in_a_workbook_a_csv_file_and_a_page(room):
    room.set_texts(TEXTS[0])
    Assignment.objects.update(title='=HYPERLINK("x")')
    for name in NAMES:
        room.new_student(name).hand_in(result(72.5))

    book = workbook_of(room.teacher, "reports")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    students = {row[0]: row[2] for row in book.worksheets[0].iter_rows(values_only=True)}
    assert "f" not in {cell.data_type for cell in cells}
    assert [students[name.replace("\x07", "_x0007_")] for name in NAMES] == [72.5] * len(NAMES)

    assert body_of(room.teacher, "reports", export="students").startswith(b"\xef\xbb\xbf")
    header, *rows = csv_of(room.teacher, "reports", export="students")
    assert header[-1] == """'=HYPERLINK("x")"""
    assert {row[0] for row in rows} == {"Mei", *(f"'{name}" for name in NAMES[:5]), *NAMES[5:]}
    assert "Zoë &lt;b&gt;" in room.teacher.read("students-report", room.course.pk)


def test_every_table_of_every_report_exports(room):
    room.student.hand_in(result(50, word(clear=False), word(clear=False)))
    hers = ("student-report", room.course.pk, room.student.membership.person_id)

    for report in (("reports",), hers):
        book = workbook_of(room.teacher, *report, assignment=room.assignment.pk)
        assert all(sheet.max_row > 1 for sheet in book)
    assert csv_of(room.teacher, *hers, export="words")[1] == ["thin", "2", "2"]
    assert csv_of(room.teacher, *hers, export="assignments")[1][2:4] == ["25.0", "Not yet"]
    tasks = csv_of(room.teacher, "reports", export="tasks", assignment=room.assignment.pk)
    assert tasks[1:] == [["1", TEXTS[0], "1", "50.0"], ["2", TEXTS[1], "0", ""]]


@given(st.text('=+-@;\t\r\n "a1', max_size=6))
def test_no_cell_of_a_csv_file_starts_a_formula_wherever_excel_splits_it(text):
    file = io.BytesIO()
    write_csv(Table("", ["x", "y"], [[text, text]]), file)

    written = file.getvalue().decode("utf-8-sig")
    pieces = written.translate(dict.fromkeys(map(ord, ",;\t\r"), "\n")).split("\n")
    assert not [piece for piece in pieces if piece.lstrip(' "').startswith(tuple("=+-@"))]


def test_numbers_and_dates_in_a_csv_file_are_left_as_they_are():
    file = io.BytesIO()
    write_csv(Table("", ["1/2"], [[-3.5], [date(2027, 1, 4)]]), file)

    assert file.getvalue().decode("utf-8-sig").split() == ["'1/2", "-3.5", "2027-01-04"]


def test_a_chart_keeps_the_pass_mark_in_view_and_its_points_in_any_language():
    with translation.override("de"):
        chart = line_chart([Point(1, "a", 100), Point(2, "b", None), Point(5, "c", 70, beside=85)])

    assert [mark for _, mark in chart.grid] == [40, 60, 80, 90, 100]
    assert (chart.line, chart.second_line) == ("4.0,0.0 96.0,50.0", "96.0,25.0")


def test_no_teacher_s_page_makes_more_queries_for_a_larger_class(db):
    counts = []
    for students, term in ((13, Term(2, 4, 4)), (30, Term(3, 8, 10))):
        tab, pages = pages_of(seed(students, term))
        opened = {
            name: url for name, url in pages.items() if open_page(tab, url)[0].status_code == 200
        }
        counts.append({name: len(open_page(tab, url)[1]) for name, url in opened.items()})
    small, large = counts

    assert {"class", "queue", "take", "live", "grades", "reports", "survey"} <= large.keys()
    assert {name: (small[name], many) for name, many in large.items() if many > small[name]} == {}
