"""The grade rule, as a sum and as a sentence."""

from collections.abc import Collection, Iterable, Mapping
from math import fsum
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from speaking.models import Assignment, Counts
from speaking.rules.tracks import Items, tracks_of
from speaking.rules.tries import Marked

_PRACTICE = _("This is practice: it gets marks, but no grade.")
_ONE_TRY = ""
# Whole sentences, because a translator cannot join pieces. The second is for a choice of tracks.
_RULES: dict[str, tuple[object, object]] = {
    _ONE_TRY: (
        _("The grade is the average of the marks for all the tasks, and a skipped task counts 0."),
        _(
            "The grade is the average of the marks for all the tasks of the track that went "
            "better, and a skipped task counts 0."
        ),
    ),
    Counts.BEST: (
        _("The grade is the average of the best mark for each task, and a skipped task counts 0."),
        _(
            "The grade is the average of the best mark for each task of the track that went "
            "better, and a skipped task counts 0."
        ),
    ),
    Counts.LAST: (
        _("The grade is the average of the last mark for each task, and a skipped task counts 0."),
        _(
            "The grade is the average of the last mark for each task of the track that went "
            "better, and a skipped task counts 0."
        ),
    ),
    Counts.MEAN: (
        _("The grade is the average of each task’s average mark, and a skipped task counts 0."),
        _(
            "The grade is the average of each task’s average mark on the track that went "
            "better, and a skipped task counts 0."
        ),
    ),
}


def grade_rule(assignment: Assignment, items: Items) -> str:
    """`grade_of` in one sentence. `items` are all the assignment's current tasks."""
    if not assignment.is_graded:
        return str(_PRACTICE)
    plain, by_track = _RULES[_ONE_TRY if assignment.attempt_limit == 1 else assignment.counted_try]
    return str(by_track if len(tracks_of(assignment, items)) > 1 else plain)


class Derived(NamedTuple):
    value: float
    complete: bool
    """Every task in it has a mark."""
    take_id: int
    """The latest take that it rests on, which dates it. 0 if it rests on none."""


def grade_of(tracks: Iterable[Collection[int]], marks: Mapping[int, Marked]) -> Derived:
    """Both name items by id. The better track counts, so trying the hard one can cost nothing."""

    def on(track: Collection[int]) -> Derived:
        given = [marks[item_id] for item_id in track if item_id in marks]
        value = round(fsum(mark for mark, _ in given) / len(track), 2)
        return Derived(value, len(given) == len(track), max((pk for _, pk in given), default=0))

    return max(map(on, tracks), key=lambda grade: (grade.value, grade.complete))
