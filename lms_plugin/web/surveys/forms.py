"""The forms for answering a survey, writing one, and giving it dates."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from lms_plugin.web.time_zones import LocalTimeField
from speaking.errors import BadInput
from speaking.models.surveys import Round
from speaking.services.surveys import MAX_TITLE_CHARS, Dates
from speaking.surveys import questions as limits
from speaking.surveys.questions import Kind, Question


class _Form(forms.Form):
    # A browser would otherwise refuse to skip, add or move while some box is empty.
    use_required_attribute = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class _Words(forms.CharField):
    def __init__(self, rows: int, **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(required=False, widget=widget, **kwargs)

    def to_python(self, value: Any) -> str | None:
        # A browser counts a line break as one character, and sends it as two.
        return super().to_python(value and value.replace("\r\n", "\n"))


class AnswerForm(_Form):
    def __init__(self, questions: Sequence[Question], data: QueryDict | None = None) -> None:
        super().__init__(data)
        for number, question in enumerate(questions, start=1):
            self.fields[f"q{number}"] = _field_for(question)

    @property
    def answers(self) -> list[object]:
        return [self.cleaned_data[name] for name in self.fields]


def _field_for(question: Question) -> forms.Field:
    if question.is_text:
        hint = _("Your teacher reads this as you write it, so leave out names.")
        return _Words(3, label=question.text, max_length=limits.MAX_ANSWER_CHARS, help_text=hint)
    common: dict[str, Any] = {
        "label": question.text,
        "choices": list(enumerate(question.labels)),
        "coerce": int,
        "required": False,
    }
    if question.kind == Kind.MANY_CHOICES:
        hint = _("Choose as many as you like.")
        widget = forms.CheckboxSelectMultiple({"class": "ticks"})
        return forms.TypedMultipleChoiceField(widget=widget, help_text=hint, **common)
    layout = {"class": "scale"} if question.is_scale else {}
    return forms.TypedChoiceField(widget=forms.RadioSelect(layout), **common)


class SurveyForm(_Form):
    title = forms.CharField(
        label=_("Title"), max_length=MAX_TITLE_CHARS, widget=forms.TextInput({"dir": "auto"})
    )
    introduction = _Words(
        2, label=_("A few words for the students"), max_length=limits.MAX_INTRODUCTION_CHARS
    )


class QuestionForm(_Form):
    text = forms.CharField(
        label=_("Question or statement"),
        max_length=limits.MAX_QUESTION_CHARS,
        widget=forms.TextInput({"dir": "auto"}),
    )
    kind = forms.ChoiceField(label=_("Kind"), choices=Kind.choices)
    options = _Words(
        4,
        label=_("Answers, one on each line"),
        help_text=_(
            "For a scale, put the lowest first, or leave this empty to go from "
            "“Strongly disagree” to “Strongly agree”."
        ),
    )

    @staticmethod
    def values_of(question: Question) -> dict[str, str]:
        return question.stored() | {"options": "\n".join(question.options)}

    @property
    def question(self) -> Question:
        kind, lines = Kind(self.cleaned_data["kind"]), self.cleaned_data["options"].splitlines()
        options = [] if kind == Kind.TEXT else [line.strip() for line in lines if line.strip()]
        return Question(kind, self.cleaned_data["text"], options)

    def clean(self) -> None:
        try:
            if not self.errors:
                self.question.check()
        except BadInput as error:
            self.add_error("options", str(error))


class DatesForm(_Form):
    """It has a field for each opening and closing that is still to come."""

    def __init__(self, rounds: Sequence[Round], data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.rounds = rounds
        for one in rounds:
            if not one.opened_at:
                self.fields[f"opens_{one.stage}"] = LocalTimeField(
                    label=_("Opens"), initial=one.opens_at, required=False, earliest=True
                )
            if not one.closed_at:
                self.fields[f"closes_{one.stage}"] = LocalTimeField(
                    label=_("Closes"), initial=one.closes_at, required=False
                )

    def fields_of(self, asked: Round) -> list[forms.BoundField]:
        return [field for field in self if field.name.endswith(f"_{asked.stage}")]

    @property
    def dates(self) -> dict[int, Dates]:
        given = self.cleaned_data.get
        return {
            one.stage: (given(f"opens_{one.stage}"), given(f"closes_{one.stage}"))
            for one in self.rounds
        }
