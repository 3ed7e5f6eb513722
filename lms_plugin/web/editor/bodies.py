"""The part of a card that belongs to one kind of task."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from assessment import Match
from speaking.models.tasks import Spec

if TYPE_CHECKING:
    from lms_plugin.web.editor.cards import Card


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


class Body:
    """Every card has a prompt, a file and a track. A body adds its kind's own fields."""

    fields: tuple[str, ...]
    """Their names in the form. A fault that belongs to none of them is shown at the first."""
    choices: tuple[str, ...] = ()
    """Those that are not typed. A card with nothing else in it is blank, and is dropped."""
    folded: tuple[str, ...] = ()
    """Those that `more` shows."""
    template: str
    """Gets `card`, its values as `v` and its errors as `e`."""
    more = ""
    """A template for the part of the card that is folded away."""
    preview = ""
    """A template that shows the saved task, from `version`. It replaces a closed task's."""
    asks = False
    """Whether `template` shows the prompt itself, as the question."""
    places_media = False
    """Whether `template` includes `web/editor/media.html` itself."""
    takes_trials = False

    @property
    def keys(self) -> tuple[str, ...]:
        """What the fields stand for in a spec. The card carries its other keys through unseen."""
        return self.fields

    def values_of(self, spec: Spec) -> dict[str, str]:
        return {name: str(spec.get(name) or "") for name in self.fields}

    def spec_of(self, values: Mapping[str, str]) -> Spec:
        """It need not be valid: `parse_task` and `problems` judge it."""
        return {name: values[name].strip() for name in self.fields if values[name].strip()}

    def problems(self, card: "Card", spec: Spec) -> dict[str, str]:
        """Messages by field. They replace the library's."""
        return {}


class ReadAloud(Body):
    fields = ("text",)
    template = "web/editor/bodies/read_aloud.html"


class _Closed(Body):
    takes_trials = True

    def values_of(self, spec: Spec) -> dict[str, str]:
        return super().values_of(spec) | {"answers": "\n".join(spec.get("answers") or ())}

    def spec_of(self, values: Mapping[str, str]) -> Spec:
        spec = super().spec_of(values)
        return spec | {"answers": lines_of(spec["answers"])} if "answers" in spec else spec


class ShortAnswer(_Closed):
    fields = ("answers", "match", "pattern")
    choices = ("match",)
    folded = ("pattern",)
    template = "web/editor/bodies/short_answer.html"
    more = "web/editor/bodies/short_answer_more.html"
    asks = True

    def values_of(self, spec: Spec) -> dict[str, str]:
        match = Match.MEANING.value if spec.get("match") == Match.MEANING else ""
        return super().values_of(spec) | {"match": match}

    def problems(self, card: "Card", spec: Spec) -> dict[str, str]:
        if spec.get("prompt") or card.media:
            return {}
        return {"prompt": _("Write the question, or add a picture, a sound or a video.")}


class FillBlank(_Closed):
    fields = ("text", "answers")
    folded = ("answers",)
    template = "web/editor/bodies/fill_blank.html"
    more = "web/editor/bodies/fill_blank_more.html"


class WordOrder(_Closed):
    fields = ("answers",)
    template = "web/editor/bodies/word_order.html"
