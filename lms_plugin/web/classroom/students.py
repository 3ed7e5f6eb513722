"""A teacher's page for one student."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from lms_plugin.web.access import Viewer, with_teacher
from lms_plugin.web.classroom.forms import NeedsForm, TermsForm
from lms_plugin.web.classroom.holds import set_hold
from lms_plugin.web.feedback import Feedback
from lms_plugin.web.forms import ReopenForm
from lms_plugin.web.views.sounds import history_of
from speaking import queries
from speaking.errors import BadInput
from speaking.models import AssignmentItem, Membership
from speaking.models.accommodations import Override
from speaking.rules import grade_rule
from speaking.services.accommodations import accommodate, set_override
from speaking.services.turns import reopen

NEEDS = ("types", "stammer")


@require_http_methods(["GET", "POST"])
@with_teacher
def student(request: HttpRequest, viewer: Viewer, person_id: int) -> HttpResponse:
    """A post reopens its `item` for her, or with none every task."""
    member = _member(viewer, person_id)
    if request.method == "GET":
        return _page(request, viewer, member, saved="saved" in request.GET)
    form = ReopenForm(request.POST)
    if not form.is_valid():
        raise BadInput(_("Say which task to reopen."))
    item_id = form.cleaned_data["item"]
    reopened = reopen(
        teacher=viewer.membership,
        assignment=viewer.assignment,
        student=member,
        item_ids=None if item_id is None else [item_id],
    )
    return _page(request, viewer, member, reopened=reopened)


@require_POST
@with_teacher
def terms(request: HttpRequest, viewer: Viewer, person_id: int) -> HttpResponse:
    member = _member(viewer, person_id)
    form = TermsForm(request.POST, _override(viewer, member))
    if not form.is_valid():
        return _page(request, viewer, member, status=400, dates=form)
    set_override(
        teacher=viewer.membership, assignment=viewer.assignment, of=member, **form.cleaned_data
    )
    return _saved(person_id)


@require_POST
@with_teacher
def needs(request: HttpRequest, viewer: Viewer, person_id: int) -> HttpResponse:
    chosen = {name: name in request.POST for name in NEEDS}
    accommodate(teacher=viewer.membership, student=_member(viewer, person_id), **chosen)
    return _saved(person_id)


@require_POST
@with_teacher
def hold(request: HttpRequest, viewer: Viewer, person_id: int) -> HttpResponse:
    set_hold(request, viewer, _member(viewer, person_id))
    return _saved(person_id)


def _saved(person_id: int) -> HttpResponse:
    return redirect(reverse("web:student", args=[person_id], query={"saved": ""}))


def _member(viewer: Viewer, person_id: int) -> Membership:
    members = viewer.membership.course.memberships.select_related("person")
    return get_object_or_404(members, person=person_id)


def _override(viewer: Viewer, member: Membership) -> Override | None:
    return viewer.assignment.overrides.filter(student=member.person_id, from_lms=False).first()


def _page(
    request: HttpRequest, viewer: Viewer, member: Membership, status: int = 200, **given: Any
) -> HttpResponse:
    progress = queries.progress(member, viewer.assignment)
    terms, override = progress.assignment, _override(viewer, member)
    hers = {task.item: task for task in progress.tasks}
    takes: dict[AssignmentItem, list[Feedback]] = defaultdict(list)
    for take in (*progress.takes, *queries.takes_at_removed_tasks(progress)):
        takes[take.item].append(Feedback(take))
    items = sorted({*hers, *takes}, key=lambda item: (item.removed, item.position, item.pk))
    context = {
        "viewer": viewer,
        "member": member,
        "person": member.person,
        "groups": member.groups.all(),
        "progress": progress,
        "terms": terms,
        "override": override,
        "hold": override and override.hold,
        "dates": TermsForm(None, override),
        "needs": NeedsForm(initial={name: getattr(terms, name) for name in NEEDS}),
        "saw_key": any(task.item.version.is_closed and task.shows_model for task in hers.values()),
        "rule": grade_rule(terms, progress.items),
        "shut": sum(task.is_shut for task in hers.values()),
        "rows": [(item, hers.get(item), takes[item]) for item in items],
    }
    context |= history_of(member, held_too=True) | given
    return render(request, "web/teacher/student.html", context, status=status)
