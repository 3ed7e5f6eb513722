"""The library's pages."""

from collections import defaultdict
from typing import Any
from uuid import uuid4

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Case, Count, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lms_plugin.web.access import Viewer, with_teacher, with_teaching
from lms_plugin.web.editor.cards import Card, typed
from lms_plugin.web.editor.drafts import Drafts
from lms_plugin.web.editor.lists import TaskList
from lms_plugin.web.editor.previews import Preview
from lms_plugin.web.models import Visit
from speaking import exchange
from speaking.exchange.drafts import LEVELS
from speaking.models import Kind, Unit, UnitItem
from speaking.services import library
from speaking.services.assignments import set_tasks
from speaking.services.settings import save_settings, unit_settings
from speaking.services.units import specs_of

PAGE_SIZE = 30
MAX_SEARCH_WORDS = 10


@require_safe
@with_teaching
def browse(request: HttpRequest, visit: Visit) -> HttpResponse:
    return page(request, visit)


def page(request: HttpRequest, visit: Visit, **more: Any) -> HttpResponse:
    """Her own units come first, newest first. Then the school's, by level."""
    me = visit.membership.person_id
    search, level = typed(request.GET.get("q", ""))[:200], request.GET.get("level", "")
    units = library.units_for(visit.membership).select_related("owner")
    for word in search.split()[:MAX_SEARCH_WORDS]:
        units = units.filter(Q(title__icontains=word) | Q(level__iexact=word))
    if level in LEVELS:
        units = units.filter(level=level)
    hers = Case(When(owner=me, then="created_at"))
    ordered = units.order_by(hers.desc(nulls_last=True), "level", "title", "pk")
    shown = Paginator(ordered, PAGE_SIZE).get_page(request.GET.get("page"))

    kinds: dict[int, dict[str, int]] = defaultdict(dict)
    items = UnitItem.objects.filter(unit__in=[unit.pk for unit in shown]).order_by()
    for unit_id, kind, count in items.values_list("unit", "version__spec__kind").annotate(
        Count("pk")
    ):
        kinds[unit_id][kind] = count
    rows = [
        {
            "unit": unit,
            "is_mine": unit.owner_id == me,
            "count": sum(kinds[unit.pk].values()),
            "kinds": [kind.label for kind in Kind if kind in kinds[unit.pk]],
        }
        for unit in shown
    ]
    context = {
        "visit": visit,
        "rows": rows,
        "page": shown,
        "search": search,
        "level": level,
        "levels": LEVELS,
        "accept": exchange.ACCEPT,
        "max_file_bytes": exchange.MAX_FILE_BYTES,
    }
    status = 400 if more.get("problems") else 200
    return render(request, "web/editor/library.html", context | more, status=status)


@require_http_methods(["GET", "POST"])
@with_teaching
def unit(request: HttpRequest, visit: Visit, unit_id: int) -> HttpResponse:
    """It shows the tasks as a student sees them. A post copies, shares or deletes it."""
    teacher = visit.membership
    shown = get_object_or_404(library.units_for(teacher), pk=unit_id)
    match request.POST.get("do"):
        case "copy":
            copy = library.copy_to_library(teacher=teacher, source=shown)
            return redirect("web:edit-unit", copy.pk)
        case "delete":
            library.delete_unit(teacher=teacher, unit=shown)
            return redirect("web:library")
        case "share" | "unshare" as wish:
            library.share_unit(teacher=teacher, unit=shown, shared=wish == "share")
    context = {
        "visit": visit,
        "unit": shown,
        "is_mine": shown.owner_id == teacher.person_id,
        "previews": [Preview(spec) for spec in specs_of(shown)],
    }
    return render(request, "web/editor/unit.html", context)


@require_POST
@with_teacher
def add_to_activity(request: HttpRequest, viewer: Viewer, unit_id: int) -> HttpResponse:
    """An empty activity becomes the unit. Another gets its tasks in the editor, to be saved."""
    teacher, assignment = viewer.membership, viewer.assignment
    source: Unit = get_object_or_404(library.units_for(teacher), pk=unit_id)
    tasks = TaskList.of(assignment, teacher.school_id)
    if not tasks.cards:
        with transaction.atomic():
            set_tasks(teacher=teacher, assignment=assignment, specs=specs_of(source), seen=[])
            save_settings(teacher=teacher, assignment=assignment, **unit_settings(source.settings))
        return redirect("web:class")
    tasks.add([Card.of(spec) for spec in specs_of(source)])
    draft_id = uuid4()
    Drafts(teacher, assignment).keep(draft_id, tasks)
    return redirect(f"{reverse('web:edit')}?draft={draft_id}")


@require_POST
@with_teacher
def keep_activity(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    copy = library.copy_to_library(teacher=viewer.membership, source=viewer.assignment)
    return redirect("web:unit", copy.pk)
