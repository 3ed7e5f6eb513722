"""A teacher's pages for her students and their groups."""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lms_plugin.web.access import Viewer, with_teacher
from lms_plugin.web.classroom.forms import DatesForm, GroupForm
from lms_plugin.web.classroom.holds import set_hold
from lms_plugin.web.classroom.lists import ClassList
from speaking import roster
from speaking.errors import BadInput
from speaking.models import Person
from speaking.models.groups import Group
from speaking.rules.overrides import Dates
from speaking.services.accommodations import set_override
from speaking.services.groups import delete_group, save_group
from speaking.terms import group_terms


@require_safe
@with_teacher
def students(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """It may be on the classroom's screen, so it shows no accommodation."""
    course, assignment = viewer.membership.course, viewer.assignment
    listed = ClassList(request, course)
    rows = listed.page_of(listed.students.values_list("pk", "person", "person__name"))
    names = {group.pk: str(group) for group in listed.groups}
    groups_of = defaultdict(list)
    members = Group.members.through.objects.filter(membership__in=[row[0] for row in rows])
    for member_id, group_id in members.order_by("group").values_list("membership", "group"):
        groups_of[member_id].append(names.get(group_id, ""))
    overrides = list(assignment.overrides.filter(from_lms=False))
    of_group = {row.group_id: row for row in overrides}
    of_student = {row.student_id: row for row in overrides}
    counted = course.groups.annotate(size=Count("members", filter=Q(members__active=True)))
    context = {
        "viewer": viewer,
        "listed": listed,
        "groups": [
            (
                group,
                override := of_group.get(group.pk),
                override and any(Dates.of(override)) and group_terms(assignment, override),
            )
            for group in counted.order_by("name", "pk")
        ],
        "students": [
            (
                person_id,
                name or Person(pk=person_id),
                ", ".join(groups_of[pk]),
                of_student.get(person_id),
            )
            for pk, person_id, name in rows
        ],
    }
    return render(request, "web/classroom/students.html", context)


@require_http_methods(["GET", "POST"])
@with_teacher
def group(request: HttpRequest, viewer: Viewer, group_id: int | None = None) -> HttpResponse:
    shown = None if group_id is None else _group(viewer, group_id)
    override = viewer.assignment.overrides.filter(group=shown).first() if shown else None
    data = request.POST if request.method == "POST" else None
    form = GroupForm(data, initial={"name": str(shown or "")})
    dates = DatesForm(data, override)
    students = roster.students_of(viewer.membership.course_id)
    ticked = set(students.filter(groups=shown).values_list("person", flat=True) if shown else ())
    follows_lms = bool(shown and shown.lms_id)
    if data is not None and not follows_lms:
        ticked = _ids_in(data)
    if form.is_valid() and dates.is_valid():
        try:
            with transaction.atomic():
                saved = save_group(
                    teacher=viewer.membership,
                    group=shown,
                    name=form.cleaned_data["name"],
                    person_ids=None if follows_lms else ticked,
                )
                set_override(
                    teacher=viewer.membership,
                    assignment=viewer.assignment,
                    of=saved,
                    **dates.cleaned_data,
                )
            return redirect("web:students")
        except BadInput as error:
            form.add_error("name", str(error))
    context = {
        "viewer": viewer,
        "group": shown,
        "follows_lms": follows_lms,
        "form": form,
        "dates": dates,
        "terms": group_terms(viewer.assignment, override),
        "hold": override and override.hold,
        "students": [
            (str(pk), name or Person(pk=pk), pk in ticked)
            for pk, name in students.values_list("person", "person__name")
            if pk in ticked or not follows_lms
        ],
    }
    status = 400 if form.errors or dates.errors else 200
    return render(request, "web/classroom/group.html", context, status=status)


@require_POST
@with_teacher
def delete(request: HttpRequest, viewer: Viewer, group_id: int) -> HttpResponse:
    delete_group(teacher=viewer.membership, group=_group(viewer, group_id))
    return redirect("web:students")


@require_POST
@with_teacher
def hold(request: HttpRequest, viewer: Viewer, group_id: int) -> HttpResponse:
    set_hold(request, viewer, _group(viewer, group_id))
    return redirect("web:group", group_id)


def _group(viewer: Viewer, group_id: int) -> Group:
    return get_object_or_404(viewer.membership.course.groups, pk=group_id)


def _ids_in(data: Any) -> set[int]:
    try:
        return set(map(int, data.getlist("member")))
    except ValueError as error:
        raise BadInput(_("Choose students of this course.")) from error
