"""Counts that add up across takes, assignments and students."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta

from speaking.models.tallies import SKILLS

Sums = Mapping[str, Sequence[int]]

MARK = "mark"
MEASURES = (MARK, *SKILLS)


def add_up(many: Iterable[Sums]) -> dict[str, list[int]]:
    rows: dict[str, list[Sequence[int]]] = defaultdict(list)
    for sums in many:
        for key, row in sums.items():
            rows[key].append(row)
    return {key: list(map(sum, zip(*same, strict=True))) for key, same in rows.items()}


def week_of(day: date, scores: Mapping[str, float]) -> Sums:
    """One take's part in `Tally.weeks`. `scores` are those of `MEASURES` that it has."""
    row: list[int] = []
    for name in MEASURES:
        row += (1, round(10 * scores[name])) if name in scores else (0, 0)
    return {(day - timedelta(days=day.weekday())).isoformat(): row}


def means_of(week: Sequence[int]) -> dict[str, float]:
    """The mean of each of `MEASURES` that any take of the week had."""
    measures = zip(MEASURES, week[::2], week[1::2], strict=True)
    return {name: round(tenths / count / 10, 1) for name, count, tenths in measures if count}
