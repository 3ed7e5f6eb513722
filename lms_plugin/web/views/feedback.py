"""The parts of a take's feedback that a page asks for later."""

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.text import Truncator
from django.views.decorators.http import require_safe

from lms_plugin.web.access import Viewer, with_viewer
from lms_plugin.web.charts import PartChart, vowel_points
from lms_plugin.web.words import VERDICT_LABELS, CloseUp
from speaking.marking import words_of
from speaking.models import Analysis, Submission
from speaking.models.accommodations import shows_marks


def with_feedback(viewer: Viewer, takes: QuerySet[Submission]) -> QuerySet[Submission]:
    return takes if viewer.membership.is_teacher else takes.filter(shows_marks("item__assignment"))


@require_safe
@with_viewer
def word(request: HttpRequest, viewer: Viewer, take_id: int, index: int) -> HttpResponse:
    take = get_object_or_404(with_feedback(viewer, viewer.takes), pk=take_id)
    words = words_of(take) if take.version.reads_aloud else []
    if index >= len(words):
        raise Http404
    context = {
        "take": take,
        "index": index,
        "close_up": CloseUp(words[index]),
        "own": take.student_id == viewer.membership.person_id,
        "verdicts": [(verdict.value, label) for verdict, label in VERDICT_LABELS.items()],
    }
    return render(request, "web/feedback/word.html", context)


@require_safe
@with_viewer
def charts(request: HttpRequest, viewer: Viewer, take_id: int) -> HttpResponse:
    """One sentence's charts, or 202 while they are being drawn. `part` is its first word."""
    take = get_object_or_404(with_feedback(viewer, viewer.takes).prefetch_related(None), pk=take_id)
    analysis = get_object_or_404(Analysis, submission=take)
    if analysis.is_unfinished:
        return HttpResponse(status=202)
    words = take.version.text.split()
    parts = {
        str(start): Truncator(" ".join(words[start:stop])).chars(60)
        for start, stop in analysis.charts.values_list("start", "stop")
    }
    if not parts or analysis.vowels is None:
        raise Http404
    chosen = request.GET.get("part", "")
    chart = analysis.charts.get(start=chosen if chosen in parts else next(iter(parts)))
    own = take.student_id == viewer.membership.person_id
    context = {
        "take": take,
        "own": own,
        "parts": parts,
        "chosen": str(chart.start),
        "part": PartChart(chart, words[chart.start : chart.stop], own),
        "vowels": list(vowel_points(analysis.vowels)),
    }
    return render(request, "web/feedback/charts.html", context)
