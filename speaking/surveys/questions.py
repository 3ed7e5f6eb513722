"""A survey's questions, and the answers that fit them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from speaking.errors import BadInput

MAX_QUESTIONS = 30
MAX_OPTIONS = 12
MAX_QUESTION_CHARS = 300
MAX_OPTION_CHARS = 150
MAX_INTRODUCTION_CHARS = 2000
MAX_ANSWER_CHARS = 1000

Answer = int | list[int] | str | None
"""The index of an option, several, her own words, or None for a question that she left."""


class Kind(models.TextChoices):
    FOUR_POINTS = "four_points", _("Four-point scale")
    FIVE_POINTS = "five_points", _("Five-point scale")
    ONE_CHOICE = "one_choice", _("Choose one")
    MANY_CHOICES = "many_choices", _("Choose any")
    TEXT = "text", _("Free text")


_DISAGREE, _AGREE = (_("Strongly disagree"), _("Disagree")), (_("Agree"), _("Strongly agree"))
_SCALES = {
    Kind.FOUR_POINTS: (*_DISAGREE, *_AGREE),
    Kind.FIVE_POINTS: (*_DISAGREE, _("Not sure"), *_AGREE),
}


@dataclass(frozen=True, slots=True)
class Question:
    kind: Kind
    text: str
    options: Sequence[str] = ()
    """A scale's run from low to high. Without any, it is one of agreement."""

    @property
    def is_scale(self) -> bool:
        return self.kind in _SCALES

    @property
    def is_text(self) -> bool:
        return self.kind == Kind.TEXT

    @property
    def labels(self) -> list[str]:
        return [str(label) for label in self.options or _SCALES.get(self.kind, ())]

    def stored(self) -> dict[str, Any]:
        return {"kind": self.kind.value, "text": self.text, "options": list(self.options)}

    def check(self) -> None:
        """Raise `BadInput` if it cannot be asked."""
        if not self.text.strip() or len(self.text) > MAX_QUESTION_CHARS:
            message = gettext("Write a question of up to %(limit)d characters.")
            raise BadInput(message % {"limit": MAX_QUESTION_CHARS})
        if self.is_text:
            return
        if self.is_scale and len(self.options) not in (0, points := len(_SCALES[self.kind])):
            message = gettext("Name all %(points)d points of the scale, or none of them.")
            raise BadInput(message % {"points": points})
        if not self.is_scale and not 2 <= len(self.options) <= MAX_OPTIONS:
            raise BadInput(gettext("Give from 2 to %(limit)d answers.") % {"limit": MAX_OPTIONS})
        if not all(0 < len(option.strip()) <= MAX_OPTION_CHARS for option in self.options):
            message = gettext("Keep each answer to %(limit)d characters.")
            raise BadInput(message % {"limit": MAX_OPTION_CHARS})
        if len(set(self.options)) < len(self.options):
            raise BadInput(gettext("Two of the answers are the same."))

    def accept(self, answer: object) -> Answer:
        """The answer as it is stored, or `BadInput`."""
        if answer is None or answer in ("", []):
            return None
        if self.is_text and isinstance(answer, str) and "\0" not in answer:
            if len(words := answer.replace("\r\n", "\n").strip()) > MAX_ANSWER_CHARS:
                message = gettext("Keep your answer to %(limit)d characters.")
                raise BadInput(message % {"limit": MAX_ANSWER_CHARS})
            return words or None
        many = self.kind == Kind.MANY_CHOICES
        chosen: list[Any] = answer if many and isinstance(answer, list) else [answer]
        if self.is_text or not all(type(at) is int and 0 <= at < len(self.labels) for at in chosen):
            raise BadInput(gettext("Choose from the answers that are shown."))
        return sorted(set(chosen)) if many else chosen[0]


def questions_in(stored: Sequence[Mapping[str, Any]]) -> list[Question]:
    return [Question(Kind(one["kind"]), one["text"], one.get("options", ())) for one in stored]


def check_questions(questions: Sequence[Question]) -> None:
    if not 1 <= len(questions) <= MAX_QUESTIONS:
        message = gettext("A survey has from 1 to %(limit)d questions.")
        raise BadInput(message % {"limit": MAX_QUESTIONS})
    for question in questions:
        question.check()
