"""The page on which a teacher writes a survey. Each button posts the whole form back."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from lms_plugin.web.access import Viewer, with_teacher
from lms_plugin.web.surveys.forms import QuestionForm, SurveyForm
from lms_plugin.web.surveys.shipped import shipped_surveys
from lms_plugin.web.surveys.teaching import course_or_404, survey_or_404
from speaking.errors import BadInput, Closed
from speaking.models import Course
from speaking.models.surveys import Survey
from speaking.services.surveys import create_survey, edit_survey
from speaking.surveys.questions import MAX_QUESTIONS, Kind, questions_in

Values = dict[str, Any]
_BLANK = {"kind": Kind.FIVE_POINTS.value}


@require_http_methods(["GET", "POST"])
@with_teacher
def new(request: HttpRequest, viewer: Viewer, course_id: int) -> HttpResponse:
    """`?from=` is the name of a shipped survey, or the id of one of hers, to start from."""
    source, given = Survey(), request.GET.get("from", "")
    if given in shipped_surveys():
        source = shipped_surveys()[given]
    elif given.isascii() and given.isdecimal() and len(given) < 19:
        source = survey_or_404(viewer, int(given))
    elif given:
        raise Http404
    return _page(request, viewer, course_or_404(viewer, course_id), source, None)


@require_http_methods(["GET", "POST"])
@with_teacher
def edit(request: HttpRequest, viewer: Viewer, survey_id: int) -> HttpResponse:
    survey = survey_or_404(viewer, survey_id)
    return _page(request, viewer, survey.course, survey, survey)


def _page(
    request: HttpRequest, viewer: Viewer, course: Course, source: Survey, saved: Survey | None
) -> HttpResponse:
    posted, focus = request.POST, None
    if request.method == "POST":
        head: Values = {name: posted.get(name, "") for name in SurveyForm.base_fields}
        rows, focus = _rearranged(_rows_in(posted), posted)
    else:
        head = {"title": source.title, "introduction": source.introduction}
        rows = [QuestionForm.values_of(one) for one in questions_in(source.questions)] or [_BLANK]
    data = posted if request.method == "POST" and focus is None else None
    form = SurveyForm(data, initial=head)
    cards = [QuestionForm(data, initial=row, prefix=str(at)) for at, row in enumerate(rows)]
    context = {"viewer": viewer, "course": course, "form": form, "cards": cards, "focus": focus}
    if data is not None and all(one.is_valid() for one in (form, *cards)):
        written: Values = {
            "teacher": viewer.membership,
            "questions": [card.question for card in cards],
        }
        try:
            if saved and "as_new" not in posted:
                edit_survey(survey=saved, **written, **form.cleaned_data)
            else:
                saved = create_survey(course=course, **written, **form.cleaned_data)
            return redirect("web:survey", saved.pk)
        except (BadInput, Closed) as error:
            form.add_error(None, str(error))
            context["is_fixed"] = isinstance(error, Closed)
    context["is_full"] = len(rows) >= MAX_QUESTIONS
    return render(request, "web/surveys/write.html", context, status=200 if data is None else 400)


def _rows_in(posted: QueryDict) -> list[Values]:
    return [
        {name: posted.get(f"{at}-{name}", "") for name in QuestionForm.base_fields}
        for at in range(MAX_QUESTIONS + 1)
        if f"{at}-kind" in posted
    ]


def _rearranged(rows: list[Values], posted: QueryDict) -> tuple[list[Values], int | None]:
    """The questions after the button that she pressed, and which to go to. None is for saving."""
    places = {str(at): at for at in range(len(rows))}
    if "add" in posted:
        rows = [*rows, _BLANK][:MAX_QUESTIONS]
        return rows, len(rows) - 1
    if (at := places.get(posted.get("remove", ""))) is not None:
        del rows[at]
        return rows or [_BLANK], max(at - 1, 0)
    for button, step in (("up", -1), ("down", 1)):
        if (at := places.get(posted.get(button, ""))) is not None:
            to = min(max(at + step, 0), len(rows) - 1)
            rows.insert(to, rows.pop(at))
            return rows, to
    return rows, None
