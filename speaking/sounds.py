"""How each of a student's sounds has gone over time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from operator import itemgetter

from django.db.models import Q
from django.utils import timezone

from speaking.models import Membership
from speaking.models.accommodations import shows_marks
from speaking.models.tallies import TakeTally
from speaking.sums import add_up

HISTORY = timedelta(days=365)
RECENT_TIMES = 12
"""A sound is judged on her latest days with it, going back until it was said this often."""
FEWEST_MISSES = 2
WEAK_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    said: int
    missed: int

    @property
    def clear(self) -> int:
        return self.said - self.missed


def _lately(days: Sequence[Day]) -> Day:
    said = missed = 0
    for day in reversed(days):
        said, missed = said + day.said, missed + day.missed
        if said >= RECENT_TIMES:
            break
    return Day(days[-1].date, said, missed)


def is_trouble(said: int, missed: int) -> bool:
    # One miss may be our mishearing.
    return missed >= max(FEWEST_MISSES, WEAK_SHARE * said)


def trouble_in(said: int, missed: int) -> float:
    # The added tries keep two misses out of two from outranking nine out of twelve.
    return missed / (said + 4)


def _is_weak(days: Sequence[Day]) -> bool:
    lately = _lately(days)
    return is_trouble(lately.said, lately.missed)


@dataclass(frozen=True, slots=True)
class SoundHistory:
    phone: str
    days: Sequence[Day]
    """Those on which she said it, oldest first."""

    @property
    def lately(self) -> Day:
        return _lately(self.days)

    @property
    def is_weak(self) -> bool:
        return _is_weak(self.days)

    @property
    def is_mended(self) -> bool:
        earlier = (self.days[:stop] for stop in range(1, len(self.days)))
        return not self.is_weak and any(map(_is_weak, earlier))


def sound_histories(membership: Membership, *, held_too: bool = False) -> list[SoundHistory]:
    """From her takes in the course, practice too, in one query. The weakest comes first.

    Takes whose marks are held are left out, unless `held_too`.
    """
    tallies = TakeTally.objects.filter(
        Q() if held_too else shows_marks("submission__attempt__assignment", "submission__student"),
        submission__student=membership.person_id,
        submission__attempt__assignment__course=membership.course_id,
        day__gt=timezone.localdate() - HISTORY,
    )
    days = defaultdict(list)
    for day, takes in groupby(tallies.order_by("day").values_list("day", "sounds"), itemgetter(0)):
        for phone, (said, missed) in add_up(sounds for _, sounds in takes).items():
            days[phone].append(Day(day, said, missed))
    histories = [SoundHistory(phone, days[phone]) for phone in sorted(days)]
    return sorted(histories, key=lambda sound: -trouble_in(sound.lately.said, sound.lately.missed))
