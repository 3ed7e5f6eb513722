from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assessment import Strictness
from assessment.first_languages import LANGUAGES
from assessment.names import MAX_SPELLING
from assessment.tasks import WEIGHTED_SCORES
from lms_plugin.web.feedback import SCORE_LABELS
from speaking.rules.arrival import Making
from speaking.services.people import ANOTHER_LANGUAGE

KNOWN_LANGUAGES = sorted(LANGUAGES.items(), key=lambda language: language[1])


class PageForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class ItemForm(forms.Form):
    """The query string of an upload for a task."""

    item = forms.IntegerField()


class TakeForm(ItemForm):
    id = forms.UUIDField()
    owner = forms.CharField()
    check = forms.UUIDField(required=False)
    turn = forms.IntegerField(required=False)
    began = forms.IntegerField(required=False, min_value=0, max_value=10**14)
    """Milliseconds since 1970, by the server's clock as her page knew it."""
    live = forms.BooleanField(required=False)
    cut = forms.BooleanField(required=False)
    typed = forms.BooleanField(required=False)
    """The body is her answer in UTF-8."""

    @property
    def making(self) -> Making:
        said = self.cleaned_data
        began_at = datetime.fromtimestamp(said["began"] / 1000, UTC) if said["began"] else None
        return Making(began_at, said["turn"], said["live"], said["cut"])


class ReopenForm(forms.Form):
    item = forms.IntegerField(required=False)


class CheckForm(forms.Form):
    id = forms.UUIDField()


class LanguageForm(PageForm):
    language = forms.ChoiceField(
        label=_("My first language"),
        help_text=_("It helps us choose your tips. It never changes a mark."),
        required=False,
        choices=[("", _("Not chosen")), *KNOWN_LANGUAGES, (ANOTHER_LANGUAGE, _("Another one"))],
    )


class MarkingForm(PageForm):
    language = forms.ChoiceField(
        label=_("First language of the class"),
        help_text=_(
            "It shapes the tips in this whole course, and never a mark. "
            "A student can choose her own."
        ),
        required=False,
        choices=[("", _("Not set")), *KNOWN_LANGUAGES, (ANOTHER_LANGUAGE, _("Mixed, or another"))],
    )
    strictness = forms.ChoiceField(
        label=_("Strictness"),
        choices=[
            (Strictness.GENTLE, _("Gentle: higher marks, and fewer words picked out")),
            (Strictness.FAIR, _("Fair: suits most classes, and beginners")),
            (Strictness.STRICT, _("Strict: lower marks, and smaller slips picked out")),
        ],
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in WEIGHTED_SCORES:
            self.fields[name] = forms.IntegerField(
                label=SCORE_LABELS[name], required=False, min_value=0, max_value=100
            )

    def weight_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in WEIGHTED_SCORES]

    def clean(self) -> dict[str, Any]:
        given = {name: self.cleaned_data.pop(name, None) for name in WEIGHTED_SCORES}
        weights = {name: weight for name, weight in given.items() if weight is not None}
        if weights and not any(weights.values()):
            raise forms.ValidationError(_("At least one share must be above 0."))
        return self.cleaned_data | {"weights": weights or None}


class NameForm(forms.Form):
    word = forms.CharField(max_length=MAX_SPELLING)
    spelling = forms.CharField(max_length=MAX_SPELLING, required=False)
