"""One marked word, close up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from assessment.names import name_in
from assessment.results import Verdict
from assessment.sounds import SOUNDS, Sound, said_instead
from assessment.text.phones import bare, ipa

MOST_SLIPS = 3
VERDICT_LABELS = {
    Verdict.GOOD: _("clear"),
    Verdict.WEAK: _("almost"),
    Verdict.MISPRONOUNCED: _("needs practice"),
    Verdict.SUBSTITUTED: _("another word"),
    Verdict.OMITTED: _("left out"),
}


def span_of(words: Sequence[dict[str, Any]]) -> str:
    """When she said these words, in seconds, as "1.2 3.4". Empty if she said none."""
    said = [word for word in words if word["start_s"] is not None]
    return f"{said[0]['start_s']} {said[-1]['end_s']}" if said else ""


@dataclass(frozen=True, slots=True)
class Slip:
    """A sound that was not right. `heard` is None when it was dropped or only unclear."""

    ipa: str
    sound: Sound
    heard: Sound | None
    dropped: bool


@dataclass(frozen=True, slots=True)
class CloseUp:
    word: dict[str, Any]
    """As the result stores it."""

    @property
    def text(self) -> str:
        return name_in(self.word["text"], possessive=True) or self.word["text"]

    @property
    def label(self) -> str:
        return str(VERDICT_LABELS[self.word["verdict"]])

    @property
    def machine_label(self) -> str:
        """Empty unless a teacher has judged the word."""
        verdict = self.word.get("machine_verdict")
        return str(VERDICT_LABELS[verdict]) if verdict else ""

    @property
    def span(self) -> str:
        return span_of([self.word])

    @property
    def ipa(self) -> str:
        return ipa(phone["phone"] for phone in self.word["phones"])

    @property
    def slips(self) -> list[Slip]:
        """The worst few, in the order of the word."""
        wrong = [phone for phone in self.word["phones"] if phone["mispronounced"]]
        worst = sorted(wrong, key=lambda phone: phone["accuracy"] or 0)[:MOST_SLIPS]
        return [_slip(phone) for phone in wrong if phone in worst]


def _slip(phone: dict[str, Any]) -> Slip:
    expected, heard = bare(phone["phone"]), phone["heard"]
    other = said_instead(expected, heard)
    return Slip(ipa([phone["phone"]]), SOUNDS[expected], other, dropped=heard is None)
