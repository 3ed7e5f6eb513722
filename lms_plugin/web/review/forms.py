from django import forms
from django.utils.translation import gettext_lazy as _

from lms_plugin.web.forms import PageForm
from speaking.limits import MAX_COMMENT_CHARS

LARGEST_ID = 2**63 - 1
ASSIGNMENT, COURSE = "assignment", "course"


class ScopeForm(forms.Form):
    """The query string of the queue, which the pages of its takes carry along."""

    scope = forms.ChoiceField(choices=[(ASSIGNMENT, ""), (COURSE, "")], required=False)
    group = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)


class OutcomeForm(forms.Form):
    """What she has just done, as the address that it led to tells it."""

    saved = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_ID)
    accepted = forms.IntegerField(required=False)
    left = forms.IntegerField(required=False, min_value=0)
    undone = forms.IntegerField(required=False, min_value=0)


class ReviewForm(PageForm):
    mark = forms.FloatField(
        label=_("Your mark, 0–100"),
        required=False,
        min_value=0,
        max_value=100,
        widget=forms.NumberInput(attrs={"aria-keyshortcuts": "M", "autocomplete": "off"}),
    )
    comment = forms.CharField(
        label=_("Comment for the student"),
        required=False,
        max_length=MAX_COMMENT_CHARS,
        widget=forms.Textarea(attrs={"rows": 2, "dir": "auto", "aria-keyshortcuts": "C"}),
    )
    seen_review = forms.IntegerField(required=False)
    seen_evaluation = forms.IntegerField(required=False)


class VoiceForm(forms.Form):
    id = forms.UUIDField()
