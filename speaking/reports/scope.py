"""Whose work a report is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from speaking.models import Assignment, Course, Membership, Role
from speaking.models.groups import Group


def courses_taught_by(teacher: Membership) -> QuerySet[Course]:
    """Those that she teaches now. Only they may go into a `Scope` for her."""
    return Course.objects.filter(
        school=teacher.school_id,
        memberships__person=teacher.person_id,
        memberships__role=Role.TEACHER,
        memberships__active=True,
    ).order_by("title", "pk")


def students_in(courses: Sequence[Course]) -> QuerySet[Membership]:
    """Neither those who have left, nor an LMS's test student."""
    students = Membership.objects.filter(course__in=courses, role=Role.STUDENT, active=True)
    return students.filter(person__is_test=False)


@dataclass(frozen=True)
class Scope:
    courses: Sequence[Course]
    assignment: Assignment | None = None
    group: Group | None = None

    @cached_property
    def assignments(self) -> list[Assignment]:
        """In the order of the term. Practice for a sound is the student's own affair."""
        if self.assignment:
            return [self.assignment]
        assignments = Assignment.objects.filter(course__in=self.courses, practises="")
        when = Coalesce("due_at", "closes_at", "opens_at", "created_at")
        return list(assignments.only("title", "purpose", "course").order_by(when, "pk"))

    @cached_property
    def names(self) -> dict[tuple[int, int], str]:
        """The students' names by course and person, in order. An LMS may withhold a name."""
        students = students_in(self.courses).order_by("person__name", "pk")
        if self.group:
            students = students.filter(groups=self.group)
        rows = students.values_list("course", "person", "person__name")
        return {(course, person): name for course, person, name in rows}
