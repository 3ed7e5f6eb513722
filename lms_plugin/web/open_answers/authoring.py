"""The editor's help with an open answer: a clip's words, and key points for a text."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from assessment.limits import MAX_TEXT_CHARACTERS
from assessment.open_answer import suggest_key_points
from lms_plugin.web.access import with_teaching
from lms_plugin.web.models import Visit
from speaking.errors import BadInput
from speaking.models.open_answers import Transcript
from speaking.services.media import media_of
from speaking.services.transcripts import order_transcript


@require_POST
@with_teaching
def transcribe(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Answers with the address of the transcript."""
    named = {"media": {"id": request.POST.get("media", "")}}
    for media in media_of([named], visit.membership.school_id).values():
        order_transcript(teacher=visit.membership, media=media)
        return JsonResponse({"url": reverse("web:transcript", args=[media.pk])}, status=202)
    raise BadInput(_("Add a sound or a video first."))


@require_safe
@with_teaching
def transcript(request: HttpRequest, visit: Visit, media_id: UUID) -> HttpResponse:
    """202 until the worker has made it. Only one who has the clip knows its address."""
    found = get_object_or_404(Transcript, media=media_id, school=visit.membership.school_id)
    if found.text is None and found.is_unfinished:
        return HttpResponse(status=202)
    if not found.text:
        raise BadInput(_("Oracy could not make out any English in this clip. Type what it says."))
    return JsonResponse({"text": found.text})


@require_POST
@with_teaching
def suggest(request: HttpRequest, visit: Visit) -> HttpResponse:
    source = request.POST.get("source", "")
    if len(source) > MAX_TEXT_CHARACTERS:
        raise BadInput(_("Use at most %(limit)d characters.") % {"limit": MAX_TEXT_CHARACTERS})
    if not (points := suggest_key_points(source)):
        raise BadInput(_("Key points come from the text above. Give it a few sentences first."))
    return JsonResponse({"points": points})
