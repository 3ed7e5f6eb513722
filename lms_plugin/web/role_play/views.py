"""A conversation's addresses. They serve a student's sheet, a replay and a teacher's trial."""

from base64 import b64encode
from collections.abc import Callable
from functools import wraps
from typing import Any

from asgiref.sync import sync_to_async
from django import forms
from django.db import connection
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lms_plugin.web.access import View, Viewer, with_viewer, with_visit
from lms_plugin.web.audio import body_of, streamed
from lms_plugin.web.models import Visit
from lms_plugin.web.role_play.stage import Bubbles, Stage
from lms_plugin.web.views.student import POLL_S
from speaking import queries
from speaking.errors import BadInput
from speaking.models import Playback
from speaking.models.conversations import ClerkLine, Conversation, Exchange
from speaking.rules.role_play import MAX_TURN_CHARS
from speaking.services import clerk_lines, conversations, jobs
from speaking.waiting import Pending, until_done

MOST_BYTES_A_CHARACTER = 4


class TurnForm(forms.Form):
    id = forms.UUIDField()
    turn = forms.IntegerField(min_value=1)
    check = forms.UUIDField(required=False)
    typed = forms.BooleanField(required=False)


class NotYet(HttpResponse):
    """The worker has yet to finish the row."""

    status_code = 204

    def __init__(self, pending: Pending, pk: int) -> None:
        super().__init__()
        self.pending, self.pk = pending, pk
        # A class that waits must not hold a database connection for each child.
        connection.close()


def with_conversation(view: View) -> View:
    @wraps(view)
    def found(request: HttpRequest, visit: Visit, pk: int, **kwargs: Any) -> HttpResponseBase:
        in_reach = Q(item=None) | Q(item__assignment=visit.assignment_id or 0)
        rows = conversations.visible_to(visit.membership)
        # A teacher's queue and reports reach all through her course.
        rows = rows if visit.membership.is_teacher else rows.filter(in_reach)
        conversation = get_object_or_404(rows.select_related("item__assignment"), pk=pk)
        return view(request, visit, conversation, **kwargs)

    return with_visit(found)


def long_poll(view: View) -> Callable[..., Any]:
    """Wait a while when the view answers `NotYet`. If it still does, the page asks again."""

    async def waiting(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        response = await sync_to_async(view)(request, **kwargs)
        if isinstance(response, NotYet) and await until_done(response.pending, response.pk, POLL_S):
            return await sync_to_async(view)(request, **kwargs)
        return response

    return require_safe(waiting)


@require_POST
@with_viewer
def start(request: HttpRequest, viewer: Viewer, item_id: int) -> HttpResponse:
    membership, item = viewer.membership, get_object_or_404(viewer.items, pk=item_id)
    conversation = conversations.start_conversation(membership=membership, item=item)
    task = queries.task_progress(membership, item)
    stage = Stage(conversation, task, conversations.may_type(membership))
    return render(request, "web/role_play/conversation.html", {"stage": stage})


@require_http_methods(["PUT"])
@with_conversation
def upload(request: HttpRequest, visit: Visit, conversation: Conversation) -> HttpResponse:
    """Answer 202 once her turn is durable. The same turn may be sent any number of times."""
    form = TurnForm(request.GET)
    if not form.is_valid():
        raise BadInput(_("The turn does not say where it belongs."))
    told = form.cleaned_data
    turn = {
        "membership": visit.membership,
        "conversation": conversation,
        "exchange_id": told["id"],
        "number": told["turn"],
    }
    if told["typed"]:
        # One byte more than any allowed text has, so that the service refuses a longer one.
        text = request.read(MOST_BYTES_A_CHARACTER * MAX_TURN_CHARS + 1).decode(errors="replace")
        exchange = conversations.write(**turn, text=text)
    else:
        with body_of(request) as body:
            exchange = conversations.speak(**turn, audio=body, check_id=told["check"])
    url = reverse("web:reply", args=[conversation.pk, exchange.number])
    return JsonResponse({"resultUrl": url}, status=202)


@long_poll
@with_conversation
def reply(
    request: HttpRequest, visit: Visit, conversation: Conversation, number: int
) -> HttpResponse:
    """The exchange as it is shown, with the sound of each sentence that is ready."""
    exchange = get_object_or_404(conversation.exchanges, number=number)
    if exchange.is_unfinished:
        return NotYet(jobs.pending_turns, exchange.pk)
    # It may have ended between the two reads.
    conversation.refresh_from_db(fields=["look_at", "submission"])
    voice = [
        {
            "audio": b64encode(line.audio).decode(),
            "url": reverse("web:clerk-voice", args=[conversation.pk, number, index]),
        }
        for index, line in enumerate(_lines_of(exchange))
    ]
    context = {"bubbles": Bubbles(exchange), "stage": Stage(conversation), "own": True}
    return JsonResponse(
        {
            "html": render_to_string("web/role_play/bubbles.html", context),
            "number": number,
            "voice": voice,
            "slow": bool(exchange.outcome and exchange.outcome.get("slow")),
            **_ending(conversation),
        }
    )


@long_poll
@with_conversation
def clerk_voice(
    request: HttpRequest, visit: Visit, conversation: Conversation, number: int, index: int
) -> HttpResponse:
    lines = _lines_of(get_object_or_404(conversation.exchanges, number=number))[index : index + 1]
    for line in lines:
        if line.is_unfinished:
            return NotYet(clerk_lines.pending_lines, line.pk)
        if line.audio:
            return HttpResponse(bytes(line.audio), content_type=Playback.CONTENT_TYPE)
    raise Http404


@require_safe
@with_conversation
def her_voice(
    request: HttpRequest, visit: Visit, conversation: Conversation, number: int
) -> HttpResponseBase:
    """The bytes that she sent, as nothing but bytes."""
    exchange = get_object_or_404(conversation.exchanges.exclude(audio=""), number=number)
    return streamed(exchange.audio, "application/octet-stream")


@require_POST
@with_conversation
def end(request: HttpRequest, visit: Visit, conversation: Conversation) -> HttpResponse:
    conversations.end_conversation(membership=visit.membership, conversation=conversation)
    return JsonResponse(_ending(conversation))


def _lines_of(exchange: Exchange) -> list[ClerkLine]:
    return clerk_lines.lines_for(exchange.school_id, exchange.sentences)


def _ending(conversation: Conversation) -> dict[str, Any]:
    take_id = conversation.submission_id
    return {
        "ended": not conversation.is_open,
        "markUrl": take_id and reverse("web:result", args=[take_id]),
    }
