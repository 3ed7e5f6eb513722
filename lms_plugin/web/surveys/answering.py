"""A student's side: the survey that meets her at launch."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from lms_plugin.web.access import Viewer, with_viewer
from lms_plugin.web.models import Visit
from lms_plugin.web.surveys.forms import AnswerForm
from speaking.errors import BadInput
from speaking.models.surveys import Round
from speaking.services.surveys import answer_survey
from speaking.surveys.asking import is_sitting_exam, round_to_ask
from speaking.surveys.questions import questions_in


def survey_at_launch(viewer: Viewer) -> str | None:
    """At most one, and only on the way in: one that opens later must not interrupt her."""
    if viewer.visit.surveyed or viewer.assignment.is_exam:
        return None
    Visit.objects.filter(pk=viewer.visit.pk).update(surveyed=True)
    asked = round_to_ask(viewer.membership)
    if asked is None or is_sitting_exam(viewer.membership):
        return None
    return reverse("web:answer-survey", args=[asked.pk])


@require_http_methods(["GET", "POST"])
@with_viewer
def answer(request: HttpRequest, viewer: Viewer, round_id: int) -> HttpResponse:
    student = viewer.membership
    rounds = Round.objects.filter(survey__course=student.course_id, opened_at__isnull=False)
    asked = get_object_or_404(rounds.select_related("survey").defer("results"), pk=round_id)
    context = {"viewer": viewer, "survey": asked.survey}
    if "skip" in request.POST:
        if asked.is_open:
            answer_survey(student=student, asked=asked, answers=None)
        return redirect("web:tasks")
    if not asked.is_open:
        return render(request, "web/surveys/done.html", context | {"closed": True})
    posted = request.POST if request.method == "POST" else None
    form = AnswerForm(questions_in(asked.survey.questions), posted)
    if form.is_valid():
        try:
            answer_survey(student=student, asked=asked, answers=form.answers)
            return redirect("web:survey-thanks")
        except BadInput as error:
            form.add_error(None, str(error))
    status = 400 if form.errors else 200
    return render(request, "web/surveys/answer.html", context | {"form": form}, status=status)


@require_http_methods(["GET"])
@with_viewer
def thanks(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return render(request, "web/surveys/done.html", {"viewer": viewer})
