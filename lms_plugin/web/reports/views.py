"""Each report is a page or, with `?export=`, a file."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django.core.paginator import Paginator
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from lms_plugin.web.access import Viewer, with_teacher
from lms_plugin.web.reports import sections
from lms_plugin.web.reports.tables import class_sheets, exported, student_sheets
from speaking.models import Course
from speaking.reports.marks import Markbook, StudentMarks
from speaking.reports.scope import Scope, courses_taught_by
from speaking.reports.speech import Speech

STUDENTS_A_PAGE = 50
# Those with no such figure come last.
_ORDERS: dict[str, Callable[[StudentMarks], Any]] = {
    "name": lambda her: 0,
    "lowest": lambda her: (her.average is None, her.average or 0),
    "highest": lambda her: (her.average is None, -(her.average or 0)),
    "change": lambda her: (her.change is None, her.change or 0),
}

Row = TypeVar("Row", bound=Model)


@require_safe
@with_teacher
def of_class(
    request: HttpRequest, viewer: Viewer, course_id: int | None = None
) -> HttpResponseBase:
    scope, context = _scope(request, viewer, course_id)
    book, speech = Markbook(scope), Speech(scope)
    sheets = class_sheets(book, speech)
    if "export" in request.GET:
        return exported(request, str(scope.assignment or context["course"]), sheets)
    context |= sections.bands(book.standings) | sections.progress(book) | sections.speech(speech)
    context |= sections.struggling(book.standings)
    return render(request, "web/reports/class.html", context | {"sheets": sheets})


@require_safe
@with_teacher
def students(request: HttpRequest, viewer: Viewer, course_id: int) -> HttpResponseBase:
    scope, context = _scope(request, viewer, course_id)
    order = request.GET.get("order", "")
    order = order if order in _ORDERS else "name"
    ordered = sorted(Markbook(scope).standings.students, key=_ORDERS[order])
    page = Paginator(ordered, STUDENTS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "web/reports/students.html", context | {"page": page, "order": order})


@require_safe
@with_teacher
def of_student(
    request: HttpRequest, viewer: Viewer, course_id: int, person_id: int
) -> HttpResponseBase:
    scope, context = _scope(request, viewer, course_id)
    book = Markbook(scope)
    her = next((one for one in book.standings.students if one.person_id == person_id), None)
    if her is None:
        raise Http404
    speech = Speech(scope, person_id)
    sheets = student_sheets(book, her, speech)
    if "export" in request.GET:
        return exported(request, her.name, sheets)
    context |= sections.her_progress(book, her) | sections.speech(speech)
    context |= {"her": her, "standings": book.standings, "sheets": sheets}
    return render(request, "web/reports/student.html", context)


@require_safe
@with_teacher
def of_classes(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    taught = list(courses_taught_by(viewer.membership))
    chosen = {_among(taught, given) for given in request.GET.getlist("course")}
    scope = Scope([course for course in taught if course in chosen] or taught)
    book, speech = Markbook(scope), Speech(scope)
    sheets = class_sheets(book, speech)
    if "export" in request.GET:
        return exported(request, _("Classes"), sheets)
    context = {"viewer": viewer, "taught": taught, "scope": scope, "sheets": sheets}
    context["query"] = urlencode({"course": [course.pk for course in scope.courses]}, doseq=True)
    context |= sections.bands(book.standings) | sections.classes(book) | sections.speech(speech)
    return render(request, "web/reports/classes.html", context)


def _scope(
    request: HttpRequest, viewer: Viewer, course_id: int | None
) -> tuple[Scope, dict[str, Any]]:
    """One course that she teaches, narrowed as the address asks, and the choices on offer."""
    taught = list(courses_taught_by(viewer.membership))
    course: Course = _among(taught, str(course_id or viewer.membership.course_id))
    assignments, groups = Scope([course]).assignments, list(course.groups.all())
    asked = {name: given for name in ("assignment", "group") if (given := request.GET.get(name))}
    scope = Scope(
        [course],
        assignment=_among(assignments, asked["assignment"]) if "assignment" in asked else None,
        group=_among(groups, asked["group"]) if "group" in asked else None,
    )
    return scope, {
        "viewer": viewer,
        "taught": taught,
        "course": course,
        "scope": scope,
        "query": urlencode(asked),
        "every_assignment": assignments,
        "groups": groups,
    }


def _among(rows: Iterable[Row], given: str) -> Row:
    for row in rows:
        if str(row.pk) == given:
            return row
    raise Http404
