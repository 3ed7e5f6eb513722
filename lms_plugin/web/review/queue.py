"""The marking queue's page, and accepting its marks."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, pairwise

from django.core import signing
from django.core.paginator import Page, Paginator
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from lms_plugin.web.access import Viewer, with_teacher
from lms_plugin.web.review.reasons import reasons_for
from lms_plugin.web.review.scope import Scope, outcome_of
from speaking import marking, queries
from speaking.errors import BadInput
from speaking.models.groups import Group
from speaking.models.marks import Acceptance, QueueEntry, Why
from speaking.services.accepting import accept_marks, undo_accepting

SECTIONS = {
    "ear": Q(why__lt=Why.DOUBTFUL),
    "doubtful": Q(why=Why.DOUBTFUL),
    "rest": Q(why=Why.SURE),
}
FIRST_ROWS = 10
ROWS = 50
RECENT_ACCEPTANCES = 5
_SALT = "oracy.web.queue"


@dataclass(frozen=True, slots=True)
class Section:
    name: str
    page: Page
    """Of the ids of its takes."""
    shown: str = ""
    """Stands for all its marks as they are now, so that accepting takes no other."""
    waiting: int = 0


@require_safe
@with_teacher
def page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    scope = Scope.of(request, viewer)
    only = request.GET.get("section") if request.GET.get("section") in SECTIONS else None
    sections = [
        _section(name, scope.entries.filter(which), only and request.GET.get("page", ""))
        for name, which in SECTIONS.items()
        if only in (None, name)
    ]
    listed = [pk for section in sections for pk in section.page]
    takes = queries.takes_with_marks().select_related("student", "version", "item__assignment")
    found = QueueEntry.objects.prefetch_related(Prefetch("submission", takes)).in_bulk(listed)
    notes = marking.notes_on(row.submission for row in found.values())
    rows = {
        pk: (row.submission, reasons_for(row.submission, row), notes.get(pk))
        for pk, row in found.items()
    }

    acceptances = Acceptance.objects.filter(
        course=viewer.membership.course_id, in_bulk=True, undone_at=None
    )
    recent = list(acceptances.select_related("teacher").reverse()[:RECENT_ACCEPTANCES])
    outcome = outcome_of(request, viewer)
    context = {
        "viewer": viewer,
        "scope": scope,
        "groups": Group.objects.filter(course=viewer.membership.course_id).order_by("name"),
        "sections": [
            (section, [rows[pk] for pk in section.page if pk in rows]) for section in sections
        ],
        "only": only,
        "first": listed[0] if listed else None,
        "recent": recent,
        "outcome": outcome,
        "accepted": next((row for row in recent if row.pk == outcome.get("accepted")), None),
        "elsewhere": 0 if listed else marking.queue(viewer.membership.course_id).count(),
    }
    return render(request, "web/review/queue.html", context)


@require_POST
@with_teacher
def accept(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    scope = Scope.of(request, viewer)
    try:
        shown = list(accumulate(signing.loads(request.POST.get("shown", ""), salt=_SALT)))
    except signing.BadSignature:
        raise BadInput(_("Load the queue again, then accept its marks.")) from None
    acceptance = accept_marks(teacher=viewer.membership, evaluation_ids=shown)
    left = len(shown) - (acceptance.takes if acceptance else 0)
    return redirect(scope.url("web:queue", accepted=acceptance.pk if acceptance else 0, left=left))


@require_POST
@with_teacher
def undo(request: HttpRequest, viewer: Viewer, acceptance_id: int) -> HttpResponse:
    scope = Scope.of(request, viewer)
    acceptance = get_object_or_404(Acceptance, pk=acceptance_id, course=viewer.membership.course_id)
    undo_accepting(teacher=viewer.membership, acceptance=acceptance)
    return redirect(scope.url("web:queue", undone=acceptance.released))


def _section(name: str, entries: QuerySet[QueueEntry], number: str | None) -> Section:
    """`number` is that of the page where she looks at this section alone."""
    per_page = FIRST_ROWS if number is None else ROWS
    pages = Paginator(entries.values_list("pk", flat=True), per_page)
    if name == "ear":
        return Section(name, pages.get_page(number))
    # These are read before the rows, so that the button accepts nothing newer than the list.
    shown = list(entries.values_list("evaluation", flat=True))
    pages.count = len(shown)
    waiting = entries.filter(mark_waits=True).count()
    return Section(name, pages.get_page(number), _packed(shown), waiting)


def _packed(ids: Iterable[int]) -> str:
    """The steps between sorted ids compress to a few bits each."""
    steps = [after - before for before, after in pairwise([0, *sorted(ids)])]
    return signing.dumps(steps, salt=_SALT, compress=True)
