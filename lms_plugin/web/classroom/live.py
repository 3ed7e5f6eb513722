"""The live board, and the reports that it is made from."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from assessment.results import Reason
from lms_plugin.web.access import Viewer, with_teacher, with_viewer
from lms_plugin.web.classroom.forms import PresenceForm
from lms_plugin.web.classroom.lists import ClassList
from lms_plugin.web.feedback import REASON_LABELS
from speaking import roster
from speaking.errors import BadInput
from speaking.models.presence import Doing, Microphone
from speaking.roster import Seat, State, Why
from speaking.services.presence import report

HEADINGS = {
    State.MICROPHONE: _("Microphone trouble"),
    State.STUCK: _("Stuck"),
    State.ABSENT: _("Not started"),
    State.AWAY: _("Started, not here now"),
    State.WORKING: _("Working"),
    State.FINISHED: _("Finished"),
}


@require_POST
@with_viewer
def presence(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = PresenceForm(request.POST)
    if not form.is_valid():
        raise BadInput(gettext("The report could not be read."))
    said = form.cleaned_data
    item = get_object_or_404(viewer.assignment.items, pk=said.pop("item"))
    report(membership=viewer.membership, item=item, **said)
    return HttpResponse(status=204)


@require_safe
@with_teacher
def live(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return render(request, "web/classroom/live.html", _board(request, viewer))


@require_safe
@with_teacher
def board(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return render(request, "web/classroom/board.html", _board(request, viewer))


def _board(request: HttpRequest, viewer: Viewer) -> dict[str, Any]:
    listed = ClassList(request, viewer.membership.course)
    items = list(viewer.assignment.current_items())
    seats: dict[State, list[tuple[str, str, str, str]]] = {state: [] for state in State}
    students_url = reverse("web:students")
    for seat in roster.live_board(viewer.assignment, items, listed.group) if items else ():
        place = seat.place
        done = f"{place.done}/{place.tasks}" if seat.state != State.ABSENT else ""
        url = f"{students_url}/{place.person_id}"
        seats[seat.state].append((url, place.name, done, _detail_of(seat)))
    return {
        "viewer": viewer,
        "listed": listed,
        "is_empty": not any(seats.values()),
        "states": [(state.value, HEADINGS[state], seats[state]) for state in State],
    }


def _detail_of(seat: Seat) -> str:
    if seat.state == State.MICROPHONE:
        return str(Microphone(seat.detail).label)
    if seat.state == State.WORKING:
        return str(Doing(seat.detail).label) if seat.detail else gettext("Waiting for a mark")
    match seat.detail:
        case Why.UNSENT:
            return str(Doing.UNSENT.label)
        case Why.REFUSED:
            return str(REASON_LABELS[Reason(seat.place.row.attempt__refusal)])
        case Why.STRUGGLING:
            return gettext("Several tries at one task")
        case Why.IDLE:
            return ngettext(
                "Nothing for %(minutes)d minute", "Nothing for %(minutes)d minutes", seat.minutes
            ) % {"minutes": seat.minutes}
    return ""
