"""The teacher's page for her class."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from assessment import parse_task
from lms_plugin.web.access import Viewer, with_teacher
from lms_plugin.web.classroom.lists import ClassList
from speaking import queries, roster
from speaking.marking import queue_counts
from speaking.models import Delivery, ModelVoice, Track
from speaking.rules import grade_rule
from speaking.services.answers import count_rejected
from speaking.services.media import media_of, problem_with

TRACKS = {Track.EASY: _("Easy"), Track.HARD: _("Hard")}
TONES = {
    Delivery.SENT: "good",
    Delivery.DUE: "warn",
    Delivery.REFUSED: "bad",
    Delivery.NO_COLUMN: "bad",
}


@require_safe
@with_teacher
def overview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    assignment = viewer.assignment
    items = list(assignment.current_items())
    if not items:
        return redirect("web:edit")
    recorded = set(assignment.voices.exclude(audio="").values_list("key", flat=True))
    media = media_of((item.version.spec for item in items), assignment.school_id)
    readings = [item.version.spec for item in items if item.version.reads_aloud]
    tasks = []
    for item in items:
        prompt = media.get(item.version.media["id"]) if item.version.media else None
        key = ModelVoice.key_of(item.version.spec, recorded=True) if recorded else None
        tasks.append(
            {
                "item": item,
                "is_recorded": key in recorded,
                "media_is_coming": prompt and not prompt.file,
                "media_problem": prompt and problem_with(prompt),
            }
        )
    listed = ClassList(request, viewer.membership.course)
    rows = listed.page_of(roster.grades_of(assignment, listed.students))
    from_lms = set(assignment.overrides.values_list("from_lms", flat=True).distinct())
    context = {
        "viewer": viewer,
        "tasks": tasks,
        "reading": parse_task(readings[0]) if readings else None,
        "guessed": [name for name in queries.names_of(assignment) if not name.spelling],
        "remarks": queries.remarks_of(assignment),
        "queue": queue_counts(assignment),
        "has_keys": any(item.version.is_closed for item in items),
        **dict(zip(("rejected", "more_rejected"), count_rejected(assignment), strict=True)),
        "listed": listed,
        "students": [_row_of(place) for place in roster.places(assignment, items, rows)],
        "lms_overrides": True in from_lms,
        "own_overrides": False in from_lms,
        "apart": roster.marks_apart(assignment),
        "rule": grade_rule(assignment, items),
    }
    return render(request, "web/teacher/class.html", context)


def _row_of(place: roster.Place) -> dict[str, Any]:
    """As text, which a template shows several times faster than it formats numbers."""
    row = {
        "id": str(place.person_id),
        "name": place.name,
        "done": f"{place.done}/{place.tasks}",
        "track": place.done and place.track and TRACKS[Track(place.track)],
    }
    if place.row.grade__value is None or not place.terms.is_graded:
        return row
    delivery = Delivery(place.row.grade__delivery)
    return row | {
        "grade": str(int(place.row.grade__value + 0.5)),
        "is_late": place.is_late,
        "delivery": delivery.label,
        "tone": TONES.get(delivery, ""),
        "error": place.row.grade__error,
    }
