"""Tasks as a student will see them, and typed answers tried against their keys."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from assessment import Status
from assessment.closed.display import Shown
from lms_plugin.web.access import with_teaching
from lms_plugin.web.answers import HeardAnswer
from lms_plugin.web.editor.cards import Card
from lms_plugin.web.editor.lists import load_media
from lms_plugin.web.models import Visit
from lms_plugin.web.open_answers.feedback import OpenFeedback
from lms_plugin.web.sheets import INSTRUCTIONS, question_of
from speaking.errors import BadInput
from speaking.models import Kind, TaskVersion, Trial
from speaking.models.tasks import Spec
from speaking.services.trials import try_answer


@dataclass(frozen=True, slots=True)
class Preview:
    spec: Spec

    @property
    def version(self) -> TaskVersion:
        return TaskVersion(spec=self.spec)

    @property
    def instruction(self) -> str:
        return str(INSTRUCTIONS[self.version.kind])

    @property
    def question(self) -> Shown:
        return question_of(self.version, 0)

    @property
    def card(self) -> Card:
        return Card.of(self.spec)


@require_POST
@with_teaching
def try_typed(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Takes one card's fields, and answers with the address of the verdict."""
    card = Card.posted(request.POST, request.POST.get("card", ""))
    load_media([card], visit.membership.school_id)
    if (spec := card.spec()) is None:
        raise BadInput(next(iter(card.errors.values())))
    trial = try_answer(teacher=visit.membership, spec=spec, typed=request.POST.get("typed", ""))
    return JsonResponse({"url": reverse("web:verdict", args=[trial.pk])}, status=202)


@require_safe
@with_teaching
def verdict(request: HttpRequest, visit: Visit, trial_id: int) -> HttpResponse:
    """202 until the worker has judged it."""
    trial = get_object_or_404(Trial, pk=trial_id, teacher=visit.membership.person_id)
    if trial.result is None and trial.is_unfinished:
        return HttpResponse(status=202)
    if trial.result is None or trial.result["status"] != Status.SCORED:
        raise BadInput(_("That answer could not be checked. Try one with words in it."))
    if trial.spec["kind"] == Kind.OPEN_ANSWER:
        part = OpenFeedback(trial.result, trial.spec)
        return render(request, "web/open_answers/verdict.html", {"part": part})
    context = {"feedback": {"answer": HeardAnswer(trial.result)}, "result": trial.result}
    return render(request, "web/editor/verdict.html", context)
