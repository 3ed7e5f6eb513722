"""What a teacher changes on a take's page without leaving it."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lms_plugin.web.access import Viewer, with_teacher, with_viewer
from lms_plugin.web.audio import body_of, streamed
from lms_plugin.web.feedback import Feedback
from lms_plugin.web.review.forms import VoiceForm
from lms_plugin.web.review.history import history_of
from lms_plugin.web.views.feedback import with_feedback
from speaking import queries
from speaking.errors import BadInput
from speaking.models import Playback, Submission
from speaking.services import comments
from speaking.services.reviews import judge_word


def changing_parts(take: Submission) -> dict[str, Any]:
    """The context of `web/review/parts.html`."""
    return {
        "take": take,
        "feedback": Feedback(take),
        "comments": take.comments.filter(withdrawn_at=None).select_related("teacher"),
        "history": history_of(take),
    }


@require_POST
@with_teacher
def verdict(request: HttpRequest, viewer: Viewer, take_id: int, index: int) -> HttpResponse:
    take = get_object_or_404(viewer.takes, pk=take_id)
    chosen = request.POST.get("verdict", "")
    judge_word(teacher=viewer.membership, submission=take, index=index, verdict=chosen)
    return _parts(request, viewer, take_id)


@require_http_methods(["PUT"])
@with_teacher
def speak(request: HttpRequest, viewer: Viewer, take_id: int) -> HttpResponse:
    take, form = get_object_or_404(viewer.takes, pk=take_id), VoiceForm(request.GET)
    if not form.is_valid():
        raise BadInput(_("The comment has no id."))
    with body_of(request) as body:
        comments.record_comment(
            teacher=viewer.membership, submission=take, voice_id=form.cleaned_data["id"], audio=body
        )
    return _parts(request, viewer, take_id)


@require_POST
@with_teacher
def withdraw(request: HttpRequest, viewer: Viewer, take_id: int, comment_id: int) -> HttpResponse:
    take = get_object_or_404(viewer.takes, pk=take_id)
    comment = get_object_or_404(take.comments, pk=comment_id)
    comments.withdraw_comment(teacher=viewer.membership, comment=comment)
    return _parts(request, viewer, take_id)


@require_safe
@with_viewer
def comment_audio(
    request: HttpRequest, viewer: Viewer, take_id: int, comment_id: int
) -> StreamingHttpResponse:
    """The copy that every browser plays, or until then the upload, as nothing but bytes."""
    # Her results page covers the whole course, whichever assignment she came in by.
    takes = with_feedback(viewer, queries.takes_visible_to(viewer.membership))
    take = get_object_or_404(takes.prefetch_related(None), pk=take_id)
    comment = get_object_or_404(take.comments.exclude(voice_id=None), pk=comment_id)
    if (comment.withdrawn_at or comment.is_unplayable) and not viewer.membership.is_teacher:
        raise Http404
    if comment.audio:
        return streamed(comment.audio, Playback.CONTENT_TYPE)
    return streamed(comment.upload, "application/octet-stream")


def _parts(request: HttpRequest, viewer: Viewer, take_id: int) -> HttpResponse:
    context = changing_parts(viewer.takes.get(pk=take_id))
    return render(request, "web/review/parts.html", context)
