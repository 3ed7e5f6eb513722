"""The four bands of a mark, and how a set of marks is spread."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from math import fsum, sqrt
from statistics import fmean, quantiles

from django.db import models
from django.utils.translation import gettext_lazy as _

EXCELLENT_OVER, GOOD_FROM, PASS_FROM = 90, 80, 60


class Band(models.TextChoices):
    EXCELLENT = "excellent", _("Excellent")
    GOOD = "good", _("Good")
    PASS = "pass", _("Pass")
    BELOW = "below", _("Not yet")


def band_of(mark: float) -> Band:
    """By the mark to one decimal, as reports show it."""
    mark = round(mark, 1)
    if mark >= GOOD_FROM:
        return Band.EXCELLENT if mark > EXCELLENT_OVER else Band.GOOD
    return Band.PASS if mark >= PASS_FROM else Band.BELOW


@dataclass(frozen=True, slots=True)
class Spread:
    count: int
    mean: float
    deviation: float
    middle_half: tuple[float, float]
    bands: dict[Band, int]
    """The best first."""


def spread_of(marks: Iterable[float]) -> Spread | None:
    """None when there are no marks."""
    if not (marks := sorted(marks)):
        return None
    mean = fmean(marks)
    deviation = sqrt(fsum((mark - mean) ** 2 for mark in marks) / len(marks))
    low, _median, high = quantiles(marks, method="inclusive") if len(marks) > 1 else marks * 3
    ranks = {band: rank for rank, band in enumerate(reversed(Band))}

    def up_to(rank: int) -> int:
        return bisect_right(marks, rank, key=lambda mark: ranks[band_of(mark)])

    return Spread(
        count=len(marks),
        mean=round(mean, 1),
        deviation=round(deviation, 1),
        middle_half=(round(low, 1), round(high, 1)),
        bands={band: up_to(ranks[band]) - up_to(ranks[band] - 1) for band in Band},
    )
