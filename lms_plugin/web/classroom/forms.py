from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lms_plugin.web.forms import PageForm
from lms_plugin.web.rule_forms import RulesForm
from lms_plugin.web.time_zones import LocalTimeField
from speaking.limits import MAX_ATTEMPTS, MAX_GROUP_NAME, MAX_NOTE_CHARS
from speaking.models.accommodations import Override
from speaking.models.presence import Doing, Microphone
from speaking.models.settings import DATES, date_problems


class DatesForm(PageForm):
    """A group's own dates, or a student's."""

    opens_at = LocalTimeField(label=_("Opens"), required=False, earliest=True)
    due_at = LocalTimeField(label=_("Due"), required=False)
    closes_at = LocalTimeField(label=_("Closes"), required=False)

    zone = RulesForm.zone

    def __init__(self, data: Any, override: Override | None) -> None:
        super().__init__(data)
        for name, field in self.fields.items():
            field.initial = override and (getattr(override, name) or None)

    def clean(self) -> dict[str, Any]:
        for name, problem in date_problems(*map(self.cleaned_data.get, DATES)).items():
            self.add_error(name, problem)
        return self.cleaned_data


class TermsForm(DatesForm):
    extra_attempts = forms.IntegerField(
        label=_("More tries at each task"), required=False, min_value=0, max_value=MAX_ATTEMPTS
    )

    def clean_extra_attempts(self) -> int:
        return self.cleaned_data["extra_attempts"] or 0


class NeedsForm(PageForm):
    types = forms.BooleanField(
        label=_("May type answers"),
        help_text=_("A typed answer is marked on its words alone. Timers are twice as long."),
        required=False,
    )
    stammer = forms.BooleanField(
        label=_("A stammer must not lower the mark"),
        help_text=_(
            "Pauses, repetitions, pace and rhythm cost nothing, and timers are twice as long. "
            "Earlier recordings are marked again."
        ),
        required=False,
    )


class GroupForm(PageForm):
    name = forms.CharField(label=_("Name"), max_length=MAX_GROUP_NAME)


class AskForm(forms.Form):
    take = forms.IntegerField()
    note = forms.CharField(required=False, max_length=2 * MAX_NOTE_CHARS)
    """The service has the limit. A browser counts a line break as one character, and sends two."""


class PresenceForm(forms.Form):
    item = forms.IntegerField()
    doing = forms.ChoiceField(choices=Doing.choices)
    microphone = forms.ChoiceField(choices=Microphone.choices, required=False)
