"""An open answer in the editor."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.open_answer import CRITERIA, DEFAULT_WEIGHTS, TARGET_LEVELS
from assessment.open_answer.task import DEFAULT_TARGET
from lms_plugin.web.editor.bodies import Body, lines_of
from speaking.models.tasks import Show, Spec

if TYPE_CHECKING:
    from lms_plugin.web.editor.cards import Card

CRITERION_LABELS = {
    "content": _("Content"),
    "grammar": _("Grammar"),
    "vocabulary": _("Vocabulary"),
    "pronunciation": _("Pronunciation"),
    "fluency": _("Fluency"),
}
_PLAIN = ("source", "show_source", "target_level")


class OpenAnswerBody(Body):
    fields = ("source", "key_points", "show_source", "one_play", "target_level", *CRITERIA)
    choices = ("show_source", "one_play", "target_level", *CRITERIA)
    folded = ("target_level", "weights")
    template = "web/open_answers/card.html"
    more = "web/open_answers/card_more.html"
    preview = "web/open_answers/preview.html"
    asks = places_media = takes_trials = True
    levels = TARGET_LEVELS
    shows = Show.choices

    @property
    def keys(self) -> tuple[str, ...]:
        return (*_PLAIN, "key_points", "one_play", "weights")

    def values_of(self, spec: Spec) -> dict[str, str]:
        weights = spec.get("weights") or DEFAULT_WEIGHTS
        return {
            "source": spec.get("source") or "",
            "key_points": "\n".join(" ".join(str(p).split()) for p in spec.get("key_points") or ()),
            "show_source": spec.get("show_source") or "",
            "one_play": "1" if spec.get("one_play") else "",
            "target_level": spec.get("target_level") or DEFAULT_TARGET,
        } | {name: f"{weights.get(name, 0):g}" for name in CRITERIA}

    def spec_of(self, values: Mapping[str, str]) -> Spec:
        spec: Spec = {name: values[name].strip() for name in _PLAIN}
        spec |= {"key_points": lines_of(values["key_points"]), "one_play": bool(values["one_play"])}
        if spec["target_level"] == DEFAULT_TARGET:
            del spec["target_level"]
        if any(values[name].strip() for name in CRITERIA):
            weights = {name: _number(values[name]) for name in CRITERIA}
            spec["weights"] = weights != DEFAULT_WEIGHTS and weights
        return {name: value for name, value in spec.items() if value}

    def problems(self, card: "Card", spec: Spec) -> dict[str, str]:
        problems = {}
        if not spec.get("prompt"):
            problems["prompt"] = gettext("Say what students should do, such as “Retell the story.”")
        if spec.get("show_source") not in (None, *Show.values):
            problems["show_source"] = gettext("Choose from the list.")
        return problems


def _number(text: str) -> float | str:
    """What is no number stays text, for the library to refuse."""
    try:
        number = float(text.replace(",", ".").strip(" %") or 0)
    except ValueError:
        return text
    return int(number) if number.is_integer() else number
