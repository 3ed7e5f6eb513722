"""A report's figures as tables for a spreadsheet."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.sounds import SOUNDS
from lms_plugin.web.downloads import WORKBOOK, download
from lms_plugin.web.reports.labels import BAND_RANGES, MEASURE_LABELS, what_was_heard
from speaking.exchange.spreadsheets import Table, Value, write_csv, write_workbook
from speaking.reports.bands import Band, Spread, band_of
from speaking.reports.marks import Markbook, StudentMarks
from speaking.reports.speech import Speech

WORDS_LISTED = 100

Rows = list[list[Value]]
Grid = tuple[list[str], Rows]


@dataclass(frozen=True, slots=True)
class Sheet:
    """A table that is worked out only if it is asked for."""

    title: object
    make: Callable[[], Grid]

    def table(self) -> Table:
        return Table(str(self.title), *self.make())


def exported(request: HttpRequest, subject: str, sheets: dict[str, Sheet]) -> HttpResponseBase:
    """`?export=xlsx` is a workbook of all the sheets, and `?export=<name>` is one as CSV."""
    wanted = request.GET["export"]
    name = f"{slugify(subject)[:60].strip('-') or 'report'}-{timezone.localdate()}"
    if wanted == "xlsx":
        tables = [sheet.table() for sheet in sheets.values()]
        return download(partial(write_workbook, tables), f"{name}.xlsx", WORKBOOK)
    if wanted not in sheets:
        raise Http404
    write = partial(write_csv, sheets[wanted].table())
    return download(write, f"{name}-{wanted}.csv", "text/csv; charset=utf-8")


def class_sheets(book: Markbook, speech: Speech) -> dict[str, Sheet]:
    sheets = {
        "students": Sheet(gettext_lazy("Students"), partial(_students, book, speech)),
        "assignments": Sheet(gettext_lazy("Assignments"), partial(_assignments, book)),
    }
    if len(book.scope.courses) > 1:
        sheets = {"classes": Sheet(gettext_lazy("Classes"), partial(_classes, book))} | sheets
    return sheets | _speech_sheets(speech)


def student_sheets(book: Markbook, her: StudentMarks, speech: Speech) -> dict[str, Sheet]:
    marks = Sheet(gettext_lazy("Assignments"), partial(_her_marks, book, her))
    return {"assignments": marks} | _speech_sheets(speech)


def _speech_sheets(speech: Speech) -> dict[str, Sheet]:
    sheets = {
        "weeks": Sheet(gettext_lazy("Weeks"), partial(_weeks, speech)),
        "sounds": Sheet(gettext_lazy("Sounds"), partial(_sounds, speech)),
        "words": Sheet(gettext_lazy("Words"), partial(_words, speech)),
    }
    if speech.scope.assignment:
        sheets = {"tasks": Sheet(gettext_lazy("Tasks"), partial(_tasks, speech))} | sheets
    return sheets


def _students(book: Markbook, speech: Speech) -> Grid:
    """With a column for each assignment or, in the report on one, for each task."""
    courses = {course.pk: str(course) for course in book.scope.courses}
    assignments = [marks.assignment for marks in book.assignments if not book.scope.assignment]
    items = [task.item for task in speech.tasks]
    header = [_("Student"), _("Class"), _("Average"), _("Band"), _("Change"), _("Recordings")]
    header += [_("Minutes spoken"), *(one.title for one in assignments)]
    header += [f"{number}. {item.version}" for number, item in enumerate(items, start=1)]
    rows: Rows = []
    for her in book.standings.students:
        work = speech.by_student.get((her.course_id, her.person_id), {})
        rows.append(
            [
                *(her.name, courses[her.course_id], her.average, _band(her.average), her.change),
                *(work.get("takes", 0), round(work.get("seconds", 0) / 60, 1)),
                *(her.marks.get(one.pk) for one in assignments),
                *(work.get("task_marks", {}).get(str(item.pk)) for item in items),
            ]
        )
    return header, rows


def _assignments(book: Markbook) -> Grid:
    courses = {course.pk: str(course) for course in book.scope.courses}
    return [_("Assignment"), _("Class"), _("Graded"), _("Unfinished"), *_spread_header()], [
        [
            marks.assignment.title,
            courses[marks.assignment.course_id],
            _("yes") if marks.assignment.is_graded else _("no"),
            marks.unfinished,
            *_spread(marks.spread),
        ]
        for marks in book.assignments
    ]


def _classes(book: Markbook) -> Grid:
    return [_("Class"), _("Students"), _("Change"), *_spread_header()], [
        [str(course), len(standings.students), standings.change, *_spread(standings.averages)]
        for course, standings in book.classes
    ]


def _her_marks(book: Markbook, her: StudentMarks) -> Grid:
    found = ((marks, her.marks.get(marks.assignment.pk)) for marks in book.assignments)
    return [_("Student"), _("Assignment"), _("Mark"), _("Band"), _("Class average")], [
        [her.name, marks.assignment.title, mark, _band(mark), marks.spread.mean]
        for marks, mark in found
    ]


def _tasks(speech: Speech) -> Grid:
    return [_("Number"), _("Task"), _("Students with a mark"), _("Average")], [
        [number, str(task.item.version), task.students, task.mean]
        for number, task in enumerate(speech.tasks, start=1)
    ]


def _weeks(speech: Speech) -> Grid:
    return [_("Week beginning"), _("Recordings"), *map(str, MEASURE_LABELS.values())], [
        [week.monday, week.takes, *map(week.means.get, MEASURE_LABELS)] for week in speech.weeks
    ]


def _sounds(speech: Speech) -> Grid:
    header = [_("Sound"), _("As in"), _("Times said"), _("Times missed")]
    return [*header, _("Students who find it hard"), _("When missed")], [
        [
            *(SOUNDS[hard.phone].ipa, SOUNDS[hard.phone].keyword, hard.said, hard.missed),
            *(hard.students, what_was_heard(hard)),
        ]
        for hard in speech.hard_sounds()
    ]


def _words(speech: Speech) -> Grid:
    counts = [_("Students who said it"), _("Students who find it hard")]
    if speech.is_personal:
        counts = [_("Times said"), _("Times missed")]
    return [_("Word"), *counts], [
        [hard.word, hard.said, hard.missed] for hard in speech.hard_words(WORDS_LISTED)
    ]


def _band(mark: float | None) -> str | None:
    return None if mark is None else str(band_of(mark).label)


def _spread_header() -> list[str]:
    bands = (f"{band.label} ({BAND_RANGES[band]})" for band in Band)
    return [_("Students with a mark"), _("Average"), _("Standard deviation"), *bands]


def _spread(spread: Spread | None) -> list[Value]:
    if spread is None:
        return [0, None, None, *[0] * len(Band)]
    return [spread.count, spread.mean, spread.deviation, *spread.bands.values()]
