"""LTI Assignment and Grade Services: line items, scores and results."""

import json
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.dateparse import parse_datetime
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from lms_plugin.sandbox import families, marks
from lms_plugin.sandbox.models import AccessToken, Column, Course
from lms_plugin.sandbox.refusals import Refusal
from lms_plugin.sandbox.tokens import require_scope, service
from lms_plugin.sandbox.vocabulary import MANAGE_COLUMNS, POST_SCORES, READ_COLUMNS, READ_RESULTS

LINE_ITEM = "application/vnd.ims.lis.v2.lineitem+json"
LINE_ITEMS = "application/vnd.ims.lis.v2.lineitemcontainer+json"
SCORE = "application/vnd.ims.lis.v1.score+json"
RESULTS = "application/vnd.ims.lis.v2.resultcontainer+json"
CANVAS_OPTIONS = "https://canvas.instructure.com/lti/submission"

FILTERS = {"resource_link_id": "resourceLinkId", "resource_id": "resourceId", "tag": "tag"}


class LineItemForm(forms.Form):
    label = forms.CharField(max_length=255)
    scoreMaximum = forms.FloatField(min_value=0.00001)
    resourceLinkId = forms.CharField(required=False)
    resourceId = forms.CharField(max_length=255, required=False)
    tag = forms.CharField(max_length=255, required=False)


class ScoreForm(forms.Form):
    userId = forms.CharField()
    timestamp = forms.DateTimeField()
    activityProgress = forms.RegexField("^(Initialized|Started|InProgress|Submitted|Completed)$")
    gradingProgress = forms.RegexField("^(NotReady|Failed|Pending|PendingManual|FullyGraded)$")
    scoreGiven = forms.FloatField(required=False)
    scoreMaximum = forms.FloatField(required=False)
    comment = forms.CharField(required=False, strip=False)
    submission = forms.JSONField(required=False)

    def __init__(self, data: dict[str, Any]) -> None:
        super().__init__(data)
        self.fields[CANVAS_OPTIONS] = forms.JSONField(required=False)


@require_http_methods(["GET", "POST"])
@service
def line_items(request: HttpRequest, token: AccessToken, course_id: int) -> HttpResponse:
    course = get_object_or_404(Course, pk=course_id)
    if request.method == "POST":
        return _add_column(request, token, course)
    require_scope(token, READ_COLUMNS, MANAGE_COLUMNS)
    wanted = {field: request.GET[name] for name, field in FILTERS.items() if name in request.GET}
    items = [_line_item(column) for column in course.columns.filter(tool=token.tool)]
    matching = [item for item in items if wanted.items() <= item.items()]
    return JsonResponse(matching, safe=False, content_type=LINE_ITEMS)


@require_GET
@service
def line_item(
    request: HttpRequest, token: AccessToken, course_id: int, column_id: int
) -> HttpResponse:
    require_scope(token, READ_COLUMNS, MANAGE_COLUMNS)
    return JsonResponse(_line_item(_column(token, course_id, column_id)), content_type=LINE_ITEM)


@require_POST
@service
def scores(
    request: HttpRequest, token: AccessToken, course_id: int, column_id: int
) -> HttpResponse:
    require_scope(token, POST_SCORES)
    column = _column(token, course_id, column_id)
    sent = _read(request, SCORE, ScoreForm)
    options = sent[CANVAS_OPTIONS] or {}
    dated = (sent["submission"] or {}).get("submittedAt") or options.get("submitted_at")
    score = marks.Score(
        user_id=sent["userId"],
        timestamp=sent["timestamp"],
        grading_progress=sent["gradingProgress"],
        given=sent["scoreGiven"],
        maximum=sent["scoreMaximum"],
        comment=sent["comment"],
        submitted_at=parse_datetime(dated or ""),
        options=options,
    )
    marks.record(column, score)
    return HttpResponse()


@require_GET
@service
def results(
    request: HttpRequest, token: AccessToken, course_id: int, column_id: int
) -> HttpResponse:
    require_scope(token, READ_RESULTS)
    column = _column(token, course_id, column_id)
    score_of = _line_item(column)["id"]
    rows = []
    for mark in column.marks.select_related("user"):
        user_id = families.of(column.course.site).user_id(mark.user)
        if (
            request.GET.get("user_id") in (None, user_id)
            and (row := marks.result(mark)) is not None
        ):
            rows.append({"scoreOf": score_of, "userId": user_id, **row})
    return JsonResponse(rows, safe=False, content_type=RESULTS)


def _add_column(request: HttpRequest, token: AccessToken, course: Course) -> HttpResponse:
    require_scope(token, MANAGE_COLUMNS)
    sent = _read(request, LINE_ITEM, LineItemForm)
    link_id = families.of(course.site).link_id
    links = {link_id(activity): activity for activity in course.activities.filter(tool=token.tool)}
    if sent["resourceLinkId"] not in ("", *links):
        raise Refusal(404, "The course has no such link.")
    column = course.columns.create(
        tool=token.tool,
        activity=links.get(sent["resourceLinkId"]),
        label=sent["label"],
        maximum=sent["scoreMaximum"],
        resource_id=sent["resourceId"],
        tag=sent["tag"],
    )
    return JsonResponse(_line_item(column), status=201, content_type=LINE_ITEM)


def _column(token: AccessToken, course_id: int, column_id: int) -> Column:
    return get_object_or_404(Column, pk=column_id, course=course_id, tool=token.tool)


def _line_item(column: Column) -> dict[str, Any]:
    site = column.course.site
    item = {
        "id": families.of(site).service_url(
            site, column.tool, "line-item", column.course_id, column.pk
        ),
        "label": column.label,
        "scoreMaximum": column.maximum,
        "resourceId": column.resource_id,
        "tag": column.tag,
    }
    if column.activity:
        item["resourceLinkId"] = families.of(site).link_id(column.activity)
    return item


def _read(request: HttpRequest, media_type: str, form_class: type[forms.Form]) -> dict[str, Any]:
    if request.content_type != media_type:
        raise Refusal(400, f"The body must be {media_type}.")
    try:
        form = form_class(_fields(request))
    except (ValueError, AttributeError) as error:
        raise Refusal(400, "The body is not a JSON object.") from error
    if not form.is_valid():
        raise Refusal(400, f"Missing or wrong: {', '.join(form.errors)}.")
    return form.cleaned_data


def _fields(request: HttpRequest) -> dict[str, object]:
    sent = json.loads(request.body).items()
    return {name: v if isinstance(v, dict) else str(v) for name, v in sent if v is not None}
