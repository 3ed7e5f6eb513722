"""Files going up and coming down: imports, exports and a prompt's media."""

from functools import partial
from typing import IO, cast
from uuid import UUID

from django.core.files import File
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_safe

from lms_plugin.web.access import Viewer, with_teacher, with_teaching
from lms_plugin.web.audio import body_of
from lms_plugin.web.downloads import WORKBOOK, download
from lms_plugin.web.editor import library as library_pages
from lms_plugin.web.editor.cards import Card, typed
from lms_plugin.web.editor.lists import load_media, require_room
from lms_plugin.web.models import Visit
from speaking import exchange, limits
from speaking.errors import BadInput, Refused
from speaking.models import Assignment, Media, Unit
from speaking.services import library, media


@require_http_methods(["GET", "PUT"])
@with_teaching
def import_units(request: HttpRequest, visit: Visit) -> HttpResponse:
    """It answers with the library's page, so a reload asks this address for that page."""
    if request.method == "GET":
        return redirect("web:library")
    try:
        with body_of(request) as body:
            drafts = _read(request, body)
            units = library.import_units(teacher=visit.membership, drafts=drafts)
    except Refused as error:
        return library_pages.page(request, visit, problems=str(error).split("\n"))
    tasks = sum(len(draft.tasks) for draft in drafts)
    return library_pages.page(request, visit, units=len(units), tasks=tasks, notes=_notes(drafts))


@require_http_methods(["PUT"])
@with_teaching
def import_cards(request: HttpRequest, visit: Visit) -> HttpResponse:
    """The file's tasks, to be added to the list in the editor."""
    teacher = visit.membership
    with body_of(request) as body:
        drafts = _read(request, body)
        require_room(sum(len(draft.tasks) for draft in drafts))
        cards = [
            Card.of(spec)
            for draft in drafts
            for spec in media.store_media_of(draft, teacher.school_id, teacher.person)
        ]
    load_media(cards, teacher.school_id)
    context = {"cards": cards, "notes": _notes(drafts), "limits": limits}
    return render(request, "web/editor/imported.html", context)


@require_safe
@with_teaching
def template(request: HttpRequest, visit: Visit) -> HttpResponseBase:
    return download(exchange.write_template, "oracy-template.xlsx", WORKBOOK)


@require_safe
@with_teaching
def export_unit(request: HttpRequest, visit: Visit, unit_id: int) -> HttpResponseBase:
    return _export(request, get_object_or_404(library.units_for(visit.membership), pk=unit_id))


@require_safe
@with_teacher
def export_activity(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    return _export(request, viewer.assignment)


@require_http_methods(["PUT"])
@with_teaching
def upload_media(request: HttpRequest, visit: Visit) -> HttpResponse:
    with body_of(request) as body:
        body.seek(0)
        stored = media.upload_media(teacher=visit.membership, file=body)
    return JsonResponse({"id": stored.pk, "url": reverse("web:show-media", args=[stored.pk])})


@require_safe
@with_teaching
def show_media(request: HttpRequest, visit: Visit, media_id: UUID) -> HttpResponse:
    """202 until the worker has made its copy."""
    shown = get_object_or_404(Media, pk=media_id, school=visit.membership.school_id)
    if problem := media.problem_with(shown):
        raise BadInput(problem)
    if not shown.file:
        return HttpResponse(status=202)
    return render(request, "web/prompt_media.html", {"media": media.reference_to(shown, "")})


def _read(request: HttpRequest, body: File) -> list[exchange.UnitDraft]:
    body.seek(0)
    return exchange.read(cast(IO[bytes], body.file), typed(request.GET.get("name", ""))[:255])


def _notes(drafts: list[exchange.UnitDraft]) -> list[str]:
    return list(dict.fromkeys(note for draft in drafts for note in draft.notes))


def _export(request: HttpRequest, source: Unit | Assignment) -> HttpResponseBase:
    draft = library.draft_of(source)
    name = slugify(draft.title)[:80] or "unit"
    if "sheet" in request.GET:
        return download(partial(exchange.write_sheet, [draft]), f"{name}.xlsx", WORKBOOK)
    write = partial(exchange.write_unit, draft)
    return download(write, name + exchange.UNIT_SUFFIX, "application/zip")
