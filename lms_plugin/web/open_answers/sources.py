"""An open answer's source on a student's sheet. What she may not have is left out here."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from asgiref.sync import sync_to_async
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from lms_plugin.web.access import Viewer, with_viewer
from lms_plugin.web.audio import streamed
from speaking.models.open_answers import Part, Showing
from speaking.models.tasks import Show, Spec
from speaking.rules import TaskProgress
from speaking.rules.sources import Once, show_of, shows_key
from speaking.services import showings


@dataclass(frozen=True)
class Source:
    task: TaskProgress
    person_id: int

    @property
    def media(self) -> dict[str, str] | None:
        """A picture, or a clip that she may play as she likes."""
        return None if self.one_play else self.task.item.version.media

    @property
    def text(self) -> str:
        return self._spec.get("source") or "" if self._show(Part.TEXT) == Show.ALWAYS else ""

    @property
    def revealed_text(self) -> str:
        """One that was hidden while she had tries left."""
        return self._spec.get("source") or "" if shows_key(self.task) and not self.text else ""

    @cached_property
    def one_play(self) -> Once | None:
        return self._once(Part.CLIP)

    @cached_property
    def one_reading(self) -> Once | None:
        return self._once(Part.TEXT)

    @property
    def _spec(self) -> Spec:
        return self.task.item.version.spec

    def _show(self, part: Part) -> Show:
        return show_of(self._spec, part)

    def _once(self, part: Part) -> Once | None:
        if self._show(part) != Show.ONCE or shows_key(self.task):
            return None
        return showings.once_of(self.task, self.person_id, part)


@require_POST
@with_viewer
def load_clip(request: HttpRequest, viewer: Viewer, item_id: int) -> HttpResponseBase:
    """The whole file, so that nothing can stall it once it has begun."""
    item = get_object_or_404(viewer.items, pk=item_id)
    clip, showing = showings.ask_for_clip(student=viewer.membership, item=item)
    response = streamed(clip.file, clip.content_type)
    blocks = cast(AsyncIterator[bytes], response.streaming_content)
    response.streaming_content = _noting_delivery(blocks, showing)
    return response


async def _noting_delivery(blocks: AsyncIterator[bytes], showing: Showing) -> AsyncIterator[bytes]:
    async for block in blocks:
        yield block
    await sync_to_async(showings.note_delivery)(showing)


@require_POST
@with_viewer
def start(request: HttpRequest, viewer: Viewer, item_id: int, part: Part) -> HttpResponseBase:
    item = get_object_or_404(viewer.items, pk=item_id)
    once = showings.start(student=viewer.membership, item=item, part=part)
    text = item.version.spec["source"] if part == Part.TEXT else None
    return JsonResponse({"elapsed": once.elapsed_s, "length": once.length_s, "text": text})
