"""What the takes themselves show: skills week by week, and the sounds and words that go wrong."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from statistics import fmean

from speaking.models import AssignmentItem
from speaking.models.tallies import Tally
from speaking.reports.scope import Scope
from speaking.sounds import FEWEST_MISSES, is_trouble, trouble_in
from speaking.sums import add_up, means_of

_READ = ("takes", "seconds", "sounds", "swaps", "weeks", "task_marks", "hard_words", "said_words")


@dataclass(frozen=True, slots=True)
class Week:
    monday: date
    takes: int
    means: dict[str, float]
    """By each of `sums.MEASURES` that any take had."""


@dataclass(frozen=True, slots=True)
class HardSound:
    phone: str
    said: int
    missed: int
    students: int
    """How many find it hard."""
    heard_as: str | None
    """The commonest wrong sound. It is "" for leaving it out, and None if we know of none."""


@dataclass(frozen=True, slots=True)
class HardWord:
    """Out of the students who said it or, for one student, out of the times that she did."""

    word: str
    said: int
    missed: int


@dataclass(frozen=True, slots=True)
class TaskMarks:
    item: AssignmentItem
    students: int
    mean: float | None


class Speech:
    """Of everyone in the scope, or of one of them."""

    def __init__(self, scope: Scope, person_id: int | None = None) -> None:
        self.scope, self.is_personal = scope, person_id is not None
        tallies = Tally.objects.filter(course__in=scope.courses, assignment=scope.assignment)
        fields: tuple[str, ...] = ("course", "student", *_READ)
        if person_id is not None:
            tallies, fields = tallies.filter(student=person_id), (*fields, "words")
        self._rows = [
            row for row in tallies.values(*fields) if (row["course"], row["student"]) in scope.names
        ]

    @property
    def takes(self) -> int:
        """Those that were marked."""
        return sum(row["takes"] for row in self._rows)

    @property
    def minutes(self) -> int:
        return round(sum(row["seconds"] for row in self._rows) / 60)

    @cached_property
    def by_student(self) -> dict[tuple[int, int], dict]:
        """By course and person: her `takes`, `seconds` and `task_marks`."""
        return {(row["course"], row["student"]): row for row in self._rows}

    @cached_property
    def weeks(self) -> list[Week]:
        sums = sorted(add_up(row["weeks"] for row in self._rows).items())
        weeks = (Week(date.fromisoformat(day), week[0], means_of(week)) for day, week in sums)
        return [week for week in weeks if week.means]

    @cached_property
    def tasks(self) -> list[TaskMarks]:
        """Empty unless the scope is one assignment."""
        marks = defaultdict(list)
        for row in self._rows:
            for item, mark in row["task_marks"].items():
                marks[item].append(mark)
        items = self.scope.assignment.current_items() if self.scope.assignment else ()
        found = ((item, marks[str(item.pk)]) for item in items)
        return [
            TaskMarks(item, len(given), round(fmean(given), 1) if given else None)
            for item, given in found
        ]

    def hard_sounds(self, most: int | None = None) -> list[HardSound]:
        """The hardest first."""
        totals = add_up(row["sounds"] for row in self._rows)
        missed = sorted(phone for phone in totals if totals[phone][1] >= FEWEST_MISSES)
        hardest = sorted(missed, key=lambda phone: -trouble_in(*totals[phone]))[:most]
        heard_as: dict[str, str] = {}
        swaps = add_up(row["swaps"] for row in self._rows)
        for swap in sorted(swaps, key=lambda swap: (swaps[swap], swap)):
            phone, _, heard_as[phone] = swap.partition(" ")
        return [
            HardSound(
                phone,
                said=totals[phone][0],
                missed=totals[phone][1],
                students=sum(is_trouble(*row["sounds"].get(phone, (0, 0))) for row in self._rows),
                heard_as=heard_as.get(phone),
            )
            for phone in hardest
        ]

    def hard_words(self, most: int) -> list[HardWord]:
        """A word is hard for a student who got it wrong at least half of the times she said it."""
        students: Counter[str] = Counter()
        for row in self._rows:
            students.update(row["hard_words"].split())
        if self.is_personal:
            times = add_up(row["words"] for row in self._rows)
            found = [HardWord(word, *times[word]) for word in students]
        else:
            said = [f" {row['said_words']} " for row in self._rows]
            found = [
                HardWord(word, sum(f" {word} " in hers for hers in said), students[word])
                for word in sorted(students, key=lambda word: (-students[word], word))[:most]
            ]
        return sorted(found, key=lambda hard: (-hard.missed, hard.said, hard.word))[:most]
