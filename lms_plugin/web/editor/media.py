"""A prompt's picture, sound or video on its way to a browser.

An <img> or <video> cannot send the bearer token, and iPads play video only by byte ranges. So a
page gets a signed address, which opens one file for as long as its visit lasts.
"""

import re

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from lms_plugin.web import visits
from lms_plugin.web.audio import streamed
from speaking import queries
from speaking.models import AssignmentItem, Media
from speaking.models.open_answers import Part
from speaking.models.tasks import Show
from speaking.rules.sources import show_of, shows_key

_SALT = "oracy.web.media"
_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")


def address_of(request: HttpRequest, media_id: str, item: AssignmentItem | None = None) -> str:
    visit_id = visits.signed_id(request.headers.get("Authorization", ""))
    ticket = signing.Signer(salt=_SALT).sign_object([visit_id, media_id, item and item.pk])
    return reverse("web:media", args=[ticket])


@require_safe
def serve(request: HttpRequest, ticket: str) -> HttpResponseBase:
    try:
        visit_id, media_id, item_id = signing.Signer(salt=_SALT).unsign_object(ticket)
    except signing.BadSignature:
        raise Http404 from None
    member = get_object_or_404(visits.live().select_related("membership"), pk=visit_id).membership
    if not member.is_teacher:
        item = get_object_or_404(AssignmentItem, pk=item_id, assignment__course=member.course_id)
        plays_once = show_of(item.version.spec, Part.CLIP) == Show.ONCE
        if not queries.may_see(member, item) or (
            plays_once and not shows_key(queries.task_progress(member, item))
        ):
            raise Http404
    media = get_object_or_404(Media.objects.exclude(file=""), pk=media_id, school=member.school_id)

    size = media.file.size
    wanted = byte_range(request.headers.get("Range", ""), size)
    if wanted is not None and not wanted:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    response = streamed(media.file, media.content_type, wanted)
    response["Content-Disposition"] = "inline"
    response["Accept-Ranges"] = "bytes"
    response["Cache-Control"] = "private, max-age=600"
    if wanted:
        response.status_code = 206
        response["Content-Range"] = f"bytes {wanted[0]}-{wanted[-1]}/{size}"
    return response


def byte_range(header: str, size: int) -> range | None:
    """None if the header names no single range. Empty if the range lies outside the file."""
    match = _RANGE.fullmatch(header)
    if match is None or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(0, size - int(last)), size)
    return range(int(first), min(size, int(last) + 1) if last else size)
