"""The student's page, and the parts of it that a result changes."""

from contextlib import suppress
from typing import Any

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from assessment.limits import MAX_BYTES
from assessment.sounds import SOUNDS
from lms_plugin.web import visits
from lms_plugin.web.access import Viewer, with_viewer
from lms_plugin.web.classroom.detours import detour_for
from lms_plugin.web.sheets import Sheet, sheets_of, standing_of
from speaking import queries
from speaking.errors import Closed
from speaking.limits import MAX_ANSWER_S, MAX_TYPED_CHARS
from speaking.models import Assignment, AssignmentItem, Track
from speaking.rules import Stage
from speaking.services import turns
from speaking.services.practice import practice_for
from speaking.services.takes import send_to_teacher
from speaking.waiting import until_settled

# Under the 30 s after which many proxies give up on a silent response.
POLL_S = 20.0
RECORDER_LIMITS = {"max_bytes": MAX_BYTES, "max_s": MAX_ANSWER_S}


@require_safe
@with_viewer
def tasks(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not queries.has_clock_running(viewer.membership) and (detour := detour_for(viewer)):
        return redirect(detour)
    return _page(request, viewer, viewer.assignment)


@require_safe
@with_viewer
def practice(request: HttpRequest, viewer: Viewer, phone: str) -> HttpResponse:
    if phone not in SOUNDS:
        raise Http404
    return _page(request, viewer, practice_for(viewer.membership.course, phone))


def _page(request: HttpRequest, viewer: Viewer, assignment: Assignment) -> HttpResponse:
    context = _standing(viewer, assignment)
    sheets: list[Sheet] = context["sheets"]
    if not sheets:
        return render(request, "web/not_ready.html")
    if all(sheet.task.stage == Stage.EARLY for sheet in sheets):
        return render(request, "web/student/early.html", context)
    queries.load_results(sheet.take for sheet in sheets if sheet.take)
    to_do = [sheet for sheet in sheets if sheet.is_open or sheet.task.stage == Stage.READY]
    running = [sheet for sheet in to_do if sheet.task.running]
    types = context["assignment"].types
    context |= {
        "first": next(iter([*running, *(s for s in to_do if not s.is_done), *sheets])),
        # A microphone check must not use up a clock that is running.
        "needs_check": bool(to_do) and not (types or any(sheet.deadline for sheet in running)),
        "max_typed": MAX_TYPED_CHARS,
        "only_reading": all(sheet.task.item.version.reads_aloud for sheet in sheets),
        "owner": visits.owner_key(viewer.visit),
        "new_tab_url": visits.ticket_url(viewer.visit),
        **RECORDER_LIMITS,
    }
    return render(request, "web/student/page.html", context)


@require_POST
@with_viewer
def track(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    chosen = request.POST.get("track", "")
    # Another tab may have begun her exam. The page will show the track that she is on.
    with suppress(Closed):
        turns.choose_track(membership=viewer.membership, assignment=viewer.assignment, track=chosen)
    return redirect("web:tasks")


@require_safe
@with_viewer
def task(request: HttpRequest, viewer: Viewer, item_id: int) -> HttpResponse:
    """The parts of the page that the clock may have changed."""
    return _changes(request, viewer, get_object_or_404(viewer.items, pk=item_id))


@require_POST
@with_viewer
def start(request: HttpRequest, viewer: Viewer, item_id: int) -> HttpResponse:
    item = get_object_or_404(viewer.items, pk=item_id)
    # Another tab may have used her try. The sheet will say so.
    with suppress(Closed):
        turns.start_turn(membership=viewer.membership, item=item)
    return _changes(request, viewer, item)


@require_POST
@with_viewer
def begin_answer(request: HttpRequest, viewer: Viewer, item_id: int) -> HttpResponse:
    item = get_object_or_404(viewer.items, pk=item_id)
    turns.begin_answer(membership=viewer.membership, item=item)
    return HttpResponse(status=204)


@require_safe
async def result(request: HttpRequest, take_id: int) -> HttpResponseBase:
    """Long poll for a take's result: the changed parts of the page, or 204 to ask again."""
    response = await sync_to_async(_result_now)(request, take_id=take_id)
    if response.status_code == 204 and await until_settled(take_id, POLL_S):
        return await sync_to_async(_result_now)(request, take_id=take_id)
    return response


@require_POST
@with_viewer
def ask_teacher(request: HttpRequest, viewer: Viewer, take_id: int) -> HttpResponse:
    take = get_object_or_404(viewer.own_takes, pk=take_id)
    send_to_teacher(membership=viewer.membership, submission=take)
    return _changes(request, viewer, take.item)


@with_viewer
def _result_now(request: HttpRequest, viewer: Viewer, take_id: int) -> HttpResponse:
    take = get_object_or_404(viewer.own_takes.prefetch_related(None), pk=take_id)
    if not take.is_pending:
        return _changes(request, viewer, take.item)
    # A class that waits must not hold a database connection for each child.
    connection.close()
    return HttpResponse(status=204)


def _changes(request: HttpRequest, viewer: Viewer, item: AssignmentItem) -> HttpResponse:
    context = _standing(viewer, item.assignment)
    changed = [sheet for sheet in context["sheets"] if sheet.task.item.pk == item.pk]
    return render(request, "web/student/changes.html", context | {"changed": changed})


def _standing(viewer: Viewer, assignment: Assignment) -> dict[str, Any]:
    progress = queries.progress(viewer.membership, assignment)
    return standing_of(progress) | {
        "viewer": viewer,
        "sound": SOUNDS.get(assignment.practises),
        "sheets": sheets_of(progress),
        "track": progress.track,
        "tracks": [Track(choice) for choice in progress.track_choices],
        "now": timezone.now(),
    }
