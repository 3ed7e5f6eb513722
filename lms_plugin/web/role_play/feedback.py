"""How a conversation went, for `web/role_play/feedback.html`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext_lazy as _

from assessment import Verdict
from lms_plugin.web.role_play.stage import Bubbles, Stage
from lms_plugin.web.words import VERDICT_LABELS
from speaking.models import Submission

SCORE_LABELS = {
    "goal": _("Goal"),
    "independence": _("Without help"),
    "accuracy": _("Pronunciation"),
    "fluency": _("Flow"),
}


@dataclass(frozen=True)
class Replay:
    stage: Stage
    result: dict[str, Any]

    @cached_property
    def log(self) -> list[Bubbles]:
        turns = iter(self.result.get("turns") or ())
        return [
            Bubbles(each, _labelled(next(turns, None)) if each.is_hers and each.outcome else None)
            for each in self.stage.exchanges
        ]

    @property
    def scores(self) -> list[tuple[str, float]]:
        scores = self.result.get("scores", {})
        return [(str(label), scores[key]) for key, label in SCORE_LABELS.items() if key in scores]

    @property
    def legend(self) -> list[tuple[str, str]]:
        words = (word for turn in self.result.get("turns") or () for word in turn["words"])
        used = {word["verdict"] for word in words} - {Verdict.GOOD}
        return [(key.value, str(label)) for key, label in VERDICT_LABELS.items() if key in used]


def part(take: Submission) -> Replay:
    return Replay(Stage(take.conversation), take.evaluation.result if take.evaluation else {})


def _labelled(turn: dict[str, Any] | None) -> dict[str, Any] | None:
    if turn is None:
        return None
    words = [word | {"label": VERDICT_LABELS[word["verdict"]]} for word in turn["words"]]
    return turn | {"words": words}
