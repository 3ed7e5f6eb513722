"""What the editor's card asks of the server."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from assessment.dialogue import shipped_scenarios
from lms_plugin.web.access import with_teaching
from lms_plugin.web.editor.cards import Card
from lms_plugin.web.models import Visit
from lms_plugin.web.role_play.card import own_values
from lms_plugin.web.role_play.stage import Stage
from speaking.errors import BadInput
from speaking.services.conversations import try_scenario


@require_POST
@with_teaching
def start(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Takes one card's fields, and answers with a conversation that has just begun."""
    card = Card.posted(request.POST, request.POST.get("card", ""))
    card.values["media"] = ""  # The clerk has no use for it.
    if (spec := card.spec()) is None:
        raise BadInput(next(iter(card.errors.values())))
    trial = try_scenario(teacher=visit.membership, spec=spec)
    context = {"stage": Stage(trial, types=True), "is_picker": visit.is_picker}
    return render(request, "web/role_play/editor/trial.html", context)


@require_safe
@with_teaching
def shipped_fields(request: HttpRequest, visit: Visit, name: str) -> HttpResponse:
    """A shipped scenario as the values of a card's fields, for her to change."""
    if name not in shipped_scenarios():
        raise Http404
    return JsonResponse(own_values(shipped_scenarios()[name].to_dict()))
