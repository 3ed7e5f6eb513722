"""An open answer's result, arranged for `web/open_answers/feedback.html`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from assessment.open_answer import CRITERIA
from assessment.open_answer.rubric import weights_used
from assessment.results import FLAG_REASONS, Coverage, Verdict
from lms_plugin.web.access import Viewer, with_viewer
from lms_plugin.web.answers import pieces_of
from lms_plugin.web.audio import streamed
from lms_plugin.web.open_answers.card import CRITERION_LABELS
from speaking.models import Playback, Submission
from speaking.models.open_answers import Denoised
from speaking.models.tasks import Spec

COVERAGE = {
    Coverage.COVERED: (_("Covered"), "good"),
    Coverage.MISSED: (_("Missed"), "warn"),
    Coverage.CONTRADICTED: (_("Contradicted"), "bad"),
}
MOST_UNCLEAR_WORDS = 6


@dataclass(frozen=True, slots=True)
class SaidWord:
    text: str
    start_s: float | None = None
    end_s: float | None = None
    is_unclear: bool = False

    @property
    def span(self) -> str:
        return f"{self.start_s} {self.end_s}"


@dataclass(frozen=True, slots=True)
class Stretch:
    words: list[SaidWord]
    correction: str | None
    """None where her words are right, and "" where they are too many."""


@dataclass(frozen=True, slots=True)
class Point:
    text: str
    """A secret while she has tries left."""
    label: str
    tone: str
    said: str
    """Her own words on it, if any."""


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    score: float
    share: float
    """Of the rubric, in per cent."""


@dataclass(frozen=True)
class OpenFeedback:
    result: dict[str, Any]
    spec: Spec
    take: Submission | None = None
    """None where a teacher tries an answer."""

    @property
    def rubric(self) -> list[Row]:
        features = self.result["features"]
        used = weights_used(features, self.spec.get("weights"))
        whole = sum(used.values())
        return [
            Row(str(CRITERION_LABELS[name]), features[name], 100 * used.get(name, 0) / whole)
            for name in CRITERIA
            if name in features
        ]

    @property
    def is_by_learned_model(self) -> bool:
        return "fusion" in self.result["models"]

    @cached_property
    def words(self) -> list[SaidWord]:
        heard = [
            SaidWord(w["text"], w["start_s"], w["end_s"], w["verdict"] == Verdict.MISPRONOUNCED)
            for w in self.result["words"]
        ]
        return heard or [SaidWord(text) for text in (self.result["transcript"] or "").split()]

    @cached_property
    def stretches(self) -> list[Stretch]:
        pieces = pieces_of(len(self.words), self.result["errors"])
        return [Stretch(self.words[span], correction) for span, correction in pieces]

    @property
    def corrections(self) -> int:
        return sum(stretch.correction is not None for stretch in self.stretches)

    @cached_property
    def unclear_words(self) -> list[SaidWord]:
        timed = {word.text: word for word in self.words if word.is_unclear and word.end_s}
        return list(timed.values())[:MOST_UNCLEAR_WORDS]

    @cached_property
    def points(self) -> list[Point]:
        points = []
        for point in self.result["key_points"]:
            label, tone = COVERAGE[point["verdict"]]
            is_said = point["verdict"] != Coverage.MISSED and point["stop"]
            words = self.words[point["start"] : point["stop"]] if is_said else []
            points.append(Point(point["text"], str(label), tone, " ".join(w.text for w in words)))
        return points

    @property
    def covered(self) -> int:
        return sum(point["verdict"] == Coverage.COVERED for point in self.result["key_points"])

    @property
    def flags(self) -> list[str]:
        return [gettext(FLAG_REASONS[flag]) for flag in self.result["flags"]]

    @cached_property
    def has_denoised(self) -> bool:
        return Denoised.objects.filter(submission=self.take).exclude(audio="").exists()


def part(take: Submission) -> OpenFeedback:
    evaluation = take.evaluation
    assert evaluation is not None
    return OpenFeedback(evaluation.result, evaluation.version.spec, take)


@require_safe
@with_viewer
def denoised(request: HttpRequest, viewer: Viewer, take_id: int) -> HttpResponseBase:
    """202 until the worker has made it."""
    copy = get_object_or_404(Denoised, submission=get_object_or_404(viewer.takes, pk=take_id))
    if copy.audio:
        return streamed(copy.audio, Playback.CONTENT_TYPE)
    return HttpResponse(status=202 if copy.is_unfinished else 404)
