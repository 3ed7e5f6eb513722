"""The shapes of the reports' charts.

Places are percentages, so that a chart fits any width while its text keeps its size. They are
strings, because a template would write a number with the reader's decimal comma.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil
from typing import Any

from speaking.reports.bands import EXCELLENT_OVER, GOOD_FROM, PASS_FROM

MOST_LABELS = 6
MOST_DOTS = 40
_MARGIN = 4


@dataclass(frozen=True, slots=True)
class Point:
    at: float
    """Its place along the bottom, in any unit."""
    label: str
    value: float | None
    beside: float | None = None
    """A value to compare it with, drawn as a second line."""
    span: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class LineChart:
    grid: list[tuple[str, int]]
    labels: list[tuple[str, str]]
    line: str
    second_line: str
    dots: list[tuple[str, str]]
    spans: list[tuple[str, str, str]]


@dataclass(frozen=True, slots=True)
class Part:
    """One stretch of a bar that is shared out."""

    key: Any
    count: int
    percent: int
    start: str
    width: str


def floor_under(marks: Iterable[float | None]) -> int:
    """Where an axis begins. The pass mark is always in view."""
    lowest = min((mark for mark in marks if mark is not None), default=0)
    return int(min(lowest, PASS_FROM - 1) // 20 * 20)


def line_chart(points: Sequence[Point], floor: int | None = None) -> LineChart:
    """Marks up to 100, with a rule at the edge of each band. `points` run from left to right."""
    if floor is None:
        floor = floor_under(
            mark for point in points for mark in (point.value, point.beside, *(point.span or ()))
        )
    left, width = points[0].at, points[-1].at - points[0].at

    def x(point: Point) -> str:
        share = (point.at - left) / width if width else 0.5
        return f"{_MARGIN + share * (100 - 2 * _MARGIN):.1f}"

    def y(mark: float) -> str:
        return f"{100 * (100 - mark) / (100 - floor):.1f}"

    dots = [(x(point), y(point.value)) for point in points if point.value is not None]
    others = [(x(point), y(point.beside)) for point in points if point.beside is not None]
    rules = sorted({*range(floor, 101, 20), PASS_FROM, GOOD_FROM, EXCELLENT_OVER})
    return LineChart(
        grid=[(y(mark), mark) for mark in rules],
        labels=[(x(point), point.label) for point in _spaced(points, width / MOST_LABELS)],
        line=" ".join(map(",".join, dots)),
        second_line=" ".join(map(",".join, others)),
        dots=dots[:: ceil(len(dots) / MOST_DOTS) or 1],
        spans=[(x(point), *map(y, point.span)) for point in points if point.span],  # type: ignore[misc]
    )


def _spaced(points: Sequence[Point], gap: float) -> list[Point]:
    kept = [points[0]]
    for point in points[1:]:
        if point.at - kept[-1].at >= gap:
            kept.append(point)
    return kept


def parts_of(counts: Mapping[Any, int], total: int | None = None) -> list[Part]:
    """Each count as a share of `total`, or else of their sum."""
    total = total or sum(counts.values()) or 1
    starts = accumulate(counts.values(), initial=0)
    return [
        Part(
            key,
            count,
            percent=round(100 * count / total),
            start=f"{100 * start / total:.1f}",
            width=f"{100 * count / total:.1f}",
        )
        for (key, count), start in zip(counts.items(), starts, strict=False)
    ]
