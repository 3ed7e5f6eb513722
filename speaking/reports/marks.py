"""Each student's mark for each assignment, and what they come to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from speaking.models import Assignment, Course, Grade, Person
from speaking.models.tallies import Tally
from speaking.reports.bands import Band, Spread, band_of, spread_of
from speaking.reports.scope import Scope


@dataclass(frozen=True)
class StudentMarks:
    course_id: int
    person_id: int
    given_name: str
    marks: dict[int, float]
    """By assignment."""
    counted: Sequence[float]
    """Those that make her average, oldest first. Practice does only where nothing is graded."""

    @property
    def name(self) -> str:
        return self.given_name or str(Person(pk=self.person_id))

    @cached_property
    def average(self) -> float | None:
        return round(fmean(self.counted), 1) if self.counted else None

    @property
    def band(self) -> Band | None:
        return None if self.average is None else band_of(self.average)

    @property
    def change(self) -> float | None:
        """From her first mark to her latest."""
        return round(self.counted[-1] - self.counted[0], 1) if len(self.counted) > 1 else None


@dataclass(frozen=True, slots=True)
class AssignmentMarks:
    assignment: Assignment
    spread: Spread
    unfinished: int


@dataclass(frozen=True)
class Standings:
    students: Sequence[StudentMarks]

    @cached_property
    def averages(self) -> Spread | None:
        return spread_of(her.average for her in self.students if her.average is not None)

    @cached_property
    def first(self) -> Spread | None:
        """Of the students who have two marks or more, as is `latest`."""
        return spread_of(her.counted[0] for her in self.students if len(her.counted) > 1)

    @cached_property
    def latest(self) -> Spread | None:
        return spread_of(her.counted[-1] for her in self.students if len(her.counted) > 1)

    @property
    def change(self) -> float | None:
        return round(self.latest.mean - self.first.mean, 1) if self.first and self.latest else None


class Markbook:
    """A mark is the grade, held or not. Practice has none, so it is the mean of the tasks done."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        graded = [one.pk for one in scope.assignments if one.is_graded]
        practice = [one.pk for one in scope.assignments if not one.is_graded]
        grades = Grade.objects.filter(assignment__in=graded)
        tallies = Tally.objects.filter(assignment__in=practice, mean_mark__isnull=False)
        self.unfinished: dict[int, set[int]] = defaultdict(set)
        """People, by assignment."""
        for assignment, person in grades.filter(complete=False).values_list(
            "assignment", "student"
        ):
            self.unfinished[assignment].add(person)
        self._marks: dict[int, dict[int, float]] = defaultdict(dict)
        for assignment, person, mark in grades.values_list("assignment", "student", "value").union(
            tallies.values_list("assignment", "student", "mean_mark"), all=True
        ):
            self._marks[assignment][person] = mark

    @cached_property
    def standings(self) -> Standings:
        marked = defaultdict(list)
        for assignment in self.scope.assignments:
            if assignment.pk in self._marks:
                marked[assignment.course_id].append(assignment)
        columns = {
            course: [(one.pk, self._marks[one.pk]) for one in assignments]
            for course, assignments in marked.items()
        }
        counting = {
            course: [one.pk for one in [one for one in found if one.is_graded] or found]
            for course, found in marked.items()
        }
        students = []
        for (course, person), name in self.scope.names.items():
            marks = {pk: given[person] for pk, given in columns.get(course, ()) if person in given}
            counted = [marks[pk] for pk in counting.get(course, ()) if pk in marks]
            students.append(StudentMarks(course, person, name, marks, counted))
        return Standings(students)

    @cached_property
    def classes(self) -> list[tuple[Course, Standings]]:
        students = defaultdict(list)
        for her in self.standings.students:
            students[her.course_id].append(her)
        return [(course, Standings(students[course.pk])) for course in self.scope.courses]

    @cached_property
    def assignments(self) -> list[AssignmentMarks]:
        """Those that any of the students has a mark for."""
        people = defaultdict(set)
        for course, person in self.scope.names:
            people[course].add(person)
        found = []
        for assignment in self.scope.assignments:
            given = self._marks.get(assignment.pk, {})
            theirs = people[assignment.course_id] & given.keys()
            if spread := spread_of(map(given.__getitem__, theirs)):
                unfinished = len(theirs & self.unfinished[assignment.pk])
                found.append(AssignmentMarks(assignment, spread, unfinished))
        return found
