"""A teacher's side: the course's surveys, their dates and their results."""

from django.db import transaction
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lms_plugin.web.access import Viewer, with_teacher
from lms_plugin.web.reports.tables import exported
from lms_plugin.web.surveys import results
from lms_plugin.web.surveys.forms import AnswerForm, DatesForm
from lms_plugin.web.surveys.shipped import shipped_surveys
from speaking.errors import BadInput, Closed
from speaking.models import Course, Membership
from speaking.models.surveys import Round, Survey
from speaking.reports.scope import courses_taught_by
from speaking.services import surveys
from speaking.surveys.asking import answers_so_far
from speaking.surveys.questions import questions_in
from speaking.surveys.results import outcomes_of

OTHERS_OFFERED = 10


def course_or_404(viewer: Viewer, course_id: int) -> Course:
    return get_object_or_404(courses_taught_by(viewer.membership), pk=course_id)


def survey_or_404(viewer: Viewer, survey_id: int) -> Survey:
    hers = Survey.objects.filter(course__in=courses_taught_by(viewer.membership))
    return get_object_or_404(hers.select_related("course"), pk=survey_id)


@require_safe
@with_teacher
def overview(request: HttpRequest, viewer: Viewer, course_id: int | None = None) -> HttpResponse:
    course = course_or_404(viewer, course_id or viewer.membership.course_id)
    taught = list(courses_taught_by(viewer.membership))
    rounds = Prefetch("rounds", Round.objects.defer("results"))
    others = Survey.objects.filter(course__in=taught).exclude(course=course)
    context = {
        "viewer": viewer,
        "course": course,
        "taught": taught,
        "surveys": course.surveys.prefetch_related(rounds),
        "shipped": shipped_surveys(),
        "others": others.select_related("course")[:OTHERS_OFFERED],
    }
    return render(request, "web/surveys/overview.html", context)


@require_http_methods(["GET", "POST"])
@with_teacher
def detail(request: HttpRequest, viewer: Viewer, survey_id: int) -> HttpResponseBase:
    survey = survey_or_404(viewer, survey_id)
    rounds = list(survey.rounds.all())
    outcomes = outcomes_of(questions_in(survey.questions), rounds)
    sheets = results.sheets_of(outcomes)
    if "export" in request.GET:
        return exported(request, survey.title, sheets)
    form = DatesForm(rounds, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            _save(request.POST, viewer.membership, survey, form)
            return redirect(f"{request.path}?saved")
        except (BadInput, Closed) as error:
            form.add_error(None, str(error))
    context = {
        "viewer": viewer,
        "survey": survey,
        "form": form,
        "saved": "saved" in request.GET,
        "rounds": [
            {
                "round": one,
                "fields": form.fields_of(one),
                "may_open": surveys.may_open(one, rounds),
                "so_far": answers_so_far(one) if one.is_open else None,
            }
            for one in rounds
        ],
        "has_opened": bool(rounds[0].opened_at),
        "is_twice": bool(rounds[1].closed_at),
        "cards": results.cards_of(outcomes, rounds) if any(one.results for one in rounds) else [],
        "sheets": sheets,
    }
    return render(request, "web/surveys/survey.html", context, status=400 if form.errors else 200)


@transaction.atomic
def _save(posted: QueryDict, teacher: Membership, survey: Survey, form: DatesForm) -> None:
    """A button that opens or closes a round also saves the dates that she has typed."""
    for button, service in (("open", surveys.open_round), ("close", surveys.close_round)):
        if (stage := posted.get(button, "")) in map(str, Round.Stage.values):
            service(teacher=teacher, survey=survey, stage=int(stage))
    surveys.schedule_survey(teacher=teacher, survey=survey, dates=form.dates)


@require_POST
@with_teacher
def delete(request: HttpRequest, viewer: Viewer, survey_id: int) -> HttpResponse:
    survey = survey_or_404(viewer, survey_id)
    surveys.delete_survey(teacher=viewer.membership, survey=survey)
    return redirect("web:class-surveys", survey.course_id)


@require_safe
@with_teacher
def preview(request: HttpRequest, viewer: Viewer, survey_id: int) -> HttpResponse:
    survey = survey_or_404(viewer, survey_id)
    form = AnswerForm(questions_in(survey.questions))
    context = {"viewer": viewer, "survey": survey, "form": form, "is_preview": True}
    return render(request, "web/surveys/answer.html", context)
