"""One task in the editor: its fields as typed, and the spec that they stand for."""

import json
import re
import secrets
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from assessment import InvalidTask, parse_task
from lms_plugin.web.editor.bodies import Body
from lms_plugin.web.editor.kinds import BODIES
from speaking.errors import BadInput
from speaking.models import Kind, Media, Track
from speaking.models.tasks import Spec
from speaking.services.media import problem_with, reference_to

MAX_ALT_CHARS = 2000

_COMMON = ("kind", "prompt", "media", "alt", "track", "task", "rest")


def typed(text: str) -> str:
    """Without a browser's line ends, or the one character that a database cannot store."""
    return text.replace("\r\n", "\n").replace("\0", "")


def _fingerprint(text: str | None) -> int:
    """Pronunciations go by position, so they belong to one text."""
    return zlib.crc32(ascii(typed(text or "").split()).encode())


@dataclass
class Card:
    values: dict[str, str]
    """`task` is the id of the task that it revises. `rest` is what no field shows, as JSON."""
    id: str = field(default_factory=lambda: f"c{secrets.token_hex(4)}")
    errors: dict[str, str] = field(default_factory=dict)
    media: Media | None = None
    note: str = ""
    students: int = 0
    """How many have answered it."""

    @classmethod
    def of(cls, spec: Spec, task_id: int | None = None) -> "Card":
        body = BODIES[spec["kind"]]
        shown = ("kind", "prompt", "track", "media", *body.keys)
        rest = {name: spec[name] for name in spec if name not in shown and spec[name]}
        media = spec.get("media") or {}
        given = spec | {
            "media": media.get("id"),
            "alt": media.get("alt"),
            "task": task_id,
            "rest": rest and json.dumps(rest | {"text": _fingerprint(spec.get("text"))}),
        }
        values = {name: str(given.get(name) or "") for name in _COMMON} | body.values_of(spec)
        return cls({name: typed(value) for name, value in values.items()})

    @classmethod
    def posted(cls, data: Mapping[str, str], card_id: str) -> "Card":
        body = BODIES.get(data.get(f"{card_id}-kind", ""))
        if body is None or not re.fullmatch(r"c\w{1,16}", card_id, re.ASCII):
            raise BadInput(_("The page could not be read. Reload it, and try again."))
        names = (*_COMMON, *body.fields)
        return cls({name: typed(data.get(f"{card_id}-{name}", "")) for name in names}, card_id)

    @property
    def fields(self) -> list[tuple[str, str]]:
        """As the browser posts them."""
        named = ((f"{self.id}-{name}", value) for name, value in self.values.items() if value)
        return [("card", self.id), *named]

    @property
    def kind(self) -> Kind:
        return Kind(self.values["kind"])

    @property
    def body(self) -> Body:
        return BODIES[self.kind]

    @property
    def is_blank(self) -> bool:
        names = {"prompt", "media", "alt", *self.body.fields}.difference(self.body.choices)
        return not any(self.values[name].strip() for name in names)

    @property
    def is_unfolded(self) -> bool:
        """Whether a field that is usually folded away has an error."""
        return any(name in self.errors for name in ("track", *self.body.folded))

    @property
    def media_problem(self) -> str:
        return self.errors.get("media") or (problem_with(self.media) if self.media else "")

    @property
    def named_media(self) -> Spec:
        return {"media": {"id": self.values["media"]}}

    def spec(self) -> Spec | None:
        """None, with `errors` set, if the task could not be marked. Set `media` first."""
        common = {name: self.values[name].strip() for name in ("kind", "prompt", "track")}
        spec: Spec = {name: value for name, value in common.items() if value}
        spec |= self.body.spec_of(self.values)
        spec = self._rest(spec.get("text")) | spec
        if self.media:
            spec["media"] = reference_to(self.media, self.values["alt"].strip())
        self.errors = self._problems(spec)
        return None if self.errors else spec

    def _rest(self, text: str | None) -> Spec:
        try:
            rest = dict(json.loads(self.values["rest"] or "{}", parse_constant=int))
        except (ValueError, TypeError, RecursionError):
            return {}
        if rest.pop("text", None) != _fingerprint(text):
            rest.pop("pronunciations", None)
        shown = (*_COMMON, *self.body.keys)
        return {name: value for name, value in rest.items() if name not in shown}

    def _problems(self, spec: Spec) -> dict[str, str]:
        problems = {}
        try:
            parse_task(spec)
        except InvalidTask as error:
            is_shown = error.field in (*self.body.keys, "prompt")
            problems[str(error.field) if is_shown else self.body.fields[0]] = str(error)
        problems |= self.body.problems(self, spec)
        if spec.get("track") not in (None, *Track.values):
            problems["track"] = _("Choose a track from the list.")
        if self.values["media"] and not self.media:
            problems["media"] = _("This file is no longer here. Upload it again.")
        elif self.media and (problem := problem_with(self.media)):
            problems["media"] = problem
        if self.media and len(self.values["alt"]) > MAX_ALT_CHARS:
            problems["alt"] = _("Use at most %(limit)d characters.") % {"limit": MAX_ALT_CHARS}
        return problems
