"""Audio going up and coming down."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from lms_plugin.web import visits
from lms_plugin.web.access import Viewer, with_viewer
from lms_plugin.web.audio import body_of, streamed
from lms_plugin.web.forms import CheckForm, TakeForm
from speaking import queries
from speaking.errors import BadInput, NotAllowed
from speaking.limits import MAX_TYPED_CHARS
from speaking.models import Playback, Submission
from speaking.services.takes import keep_mic_check, submit_take, submit_typed


@require_http_methods(["PUT"])
@with_viewer
def upload(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Answer 202 once the take is durable. The same take may be sent any number of times."""
    form = TakeForm(request.GET)
    if not form.is_valid():
        raise BadInput(_("The recording does not say which task it is for."))
    if form.cleaned_data["owner"] != visits.owner_key(viewer.visit):
        raise NotAllowed(_("This recording is someone else's."))
    # A task that was removed while the take waited on her device still accepts it.
    item = get_object_or_404(viewer.items, pk=form.cleaned_data["item"])
    said = form.cleaned_data
    take_of = {"membership": viewer.membership, "item": item, "take_id": said["id"]}
    if said["typed"]:
        # A character has at most four bytes, so the service sees that a longer text is too long.
        text = request.read(4 * (MAX_TYPED_CHARS + 1)).decode(errors="replace")
        take = submit_typed(**take_of, text=text, making=form.making)
    else:
        with body_of(request) as body:
            take = submit_take(**take_of, audio=body, check_id=said["check"], making=form.making)
    return JsonResponse({"resultUrl": reverse("web:result", args=[take.pk])}, status=202)


@require_http_methods(["PUT"])
@with_viewer
def upload_mic_check(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = CheckForm(request.GET)
    if not form.is_valid():
        raise BadInput(_("The microphone check has no id."))
    with body_of(request) as body:
        keep_mic_check(
            student=viewer.membership.person, check_id=form.cleaned_data["id"], audio=body
        )
    return HttpResponse(status=204)


@require_safe
@with_viewer
def audio(request: HttpRequest, viewer: Viewer, take_id: int) -> StreamingHttpResponse:
    return audio_of(get_object_or_404(viewer.takes, pk=take_id))


def audio_of(take: Submission) -> StreamingHttpResponse:
    """The copy that every browser plays, or else the bytes that she sent, as nothing but bytes."""
    if copy := queries.playback_of(take):
        return streamed(copy, Playback.CONTENT_TYPE)
    if not take.audio:
        raise Http404
    return streamed(take.audio, "application/octet-stream")
