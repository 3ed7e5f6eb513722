"""What each part of a report's page shows."""

from collections.abc import Sequence
from typing import Any

from django.utils.dateformat import format as format_date

from assessment.sounds import SOUNDS
from lms_plugin.web.reports.charts import Point, floor_under, line_chart, parts_of
from lms_plugin.web.reports.labels import BAND_RANGES, MEASURE_LABELS, what_was_heard
from speaking.reports.bands import PASS_FROM, Spread, band_of
from speaking.reports.marks import Markbook, Standings, StudentMarks
from speaking.reports.speech import Speech, Week

SOUNDS_SHOWN = 6
WORDS_SHOWN = 10
STRUGGLING_SHOWN = 5

Context = dict[str, Any]


def bands(standings: Standings) -> Context:
    averages = standings.averages
    return {
        "standings": standings,
        "band_ranges": BAND_RANGES.items(),
        "bands": [(part, BAND_RANGES[part.key]) for part in _bands(averages)],
        "first_bands": _bands(standings.first),
        "latest_bands": _bands(standings.latest),
    }


def progress(book: Markbook) -> Context:
    points = [
        Point(number, str(number), marks.spread.mean, span=marks.spread.middle_half)
        for number, marks in enumerate(book.assignments, start=1)
    ]
    return {
        "progress": line_chart(points) if len(points) > 1 else None,
        "assignments": [(marks, _bands(marks.spread)) for marks in book.assignments],
        "unfinished": sum(marks.unfinished for marks in book.assignments),
    }


def her_progress(book: Markbook, her: StudentMarks) -> Context:
    rows, points = [], []
    for number, marks in enumerate(book.assignments, start=1):
        mark = her.marks.get(marks.assignment.pk)
        unfinished = her.person_id in book.unfinished[marks.assignment.pk]
        rows.append((marks, mark, None if mark is None else band_of(mark), unfinished))
        points.append(Point(number, str(number), mark, beside=marks.spread.mean))
    return {"progress": line_chart(points) if len(points) > 1 else None, "assignments": rows}


def classes(book: Markbook) -> Context:
    return {
        "classes": [
            (course, standings, _bands(standings.averages)) for course, standings in book.classes
        ]
    }


def struggling(standings: Standings) -> Context:
    below = [
        her for her in standings.students if her.average is not None and her.average < PASS_FROM
    ]
    return {"struggling": sorted(below, key=lambda her: her.average or 0)[:STRUGGLING_SHOWN]}


def speech(spoken: Speech) -> Context:
    return {
        "speech": spoken,
        "sounds": [
            (SOUNDS[hard.phone], hard, what_was_heard(hard))
            for hard in spoken.hard_sounds(SOUNDS_SHOWN)
        ],
        "words": spoken.hard_words(WORDS_SHOWN),
    } | _weeks(spoken.weeks)


def _weeks(weeks: Sequence[Week]) -> Context:
    names = [name for name in MEASURE_LABELS if any(name in week.means for week in weeks)]
    floor = floor_under(mean for week in weeks for mean in week.means.values())
    places = [(week.monday.toordinal(), format_date(week.monday, "j M")) for week in weeks]
    measures = []
    for name in names:
        points = [
            Point(*place, week.means.get(name)) for place, week in zip(places, weeks, strict=True)
        ]
        means = [point.value for point in points if point.value is not None]
        measures.append((MEASURE_LABELS[name], means[0], means[-1], line_chart(points, floor)))
    return {
        "measures": measures,
        "weeks": [(week, [week.means.get(name) for name in names]) for week in weeks],
    }


def _bands(spread: Spread | None) -> list:
    return parts_of(spread.bands) if spread else []
