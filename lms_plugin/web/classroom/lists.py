"""A class's list, narrowed by group and by name, a page at a time."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from speaking import roster
from speaking.models import Course, Membership

PAGE = 150
GLANCE = 20


class ClassList:
    """What `web/classroom/filter.html` shows."""

    def __init__(self, request: HttpRequest, course: Course) -> None:
        self.request = request
        self.course = course
        self.groups = list(course.groups.all())
        chosen = request.GET.get("group")
        self.group = next((group for group in self.groups if str(group.pk) == chosen), None)
        self.search = request.GET.get("q", "").replace("\0", "").strip()[:100]

    @property
    def students(self) -> QuerySet[Membership]:
        students = roster.students_of(self.course.pk, self.group)
        return students.filter(person__name__icontains=self.search) if self.search else students

    @property
    def is_narrowed(self) -> bool:
        return bool(self.group or self.search)

    @property
    def is_long(self) -> bool:
        """Enough to be worth a search box."""
        return bool(self.search) or self.page.paginator.count > GLANCE

    def page_of(self, rows: QuerySet[Membership, Any]) -> list[Any]:
        self.page = Paginator(rows, PAGE).get_page(self.request.GET.get("page"))
        return list(self.page)
