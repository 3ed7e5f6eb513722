"""The words that reports use, on the page and in a spreadsheet."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.text.phones import IPA
from lms_plugin.web.feedback import SCORE_LABELS
from speaking.reports.bands import Band
from speaking.reports.speech import HardSound
from speaking.sums import MARK

MEASURE_LABELS = {
    MARK: _("Mark"),
    **{name: SCORE_LABELS[name] for name in ("accuracy", "fluency", "prosody")},
    "grammar": _("Grammar"),
    "vocabulary": _("Vocabulary"),
    "content": _("Content"),
}
BAND_RANGES = {
    Band.EXCELLENT: _("over 90"),
    Band.GOOD: _("80 to 90"),
    Band.PASS: _("60 to under 80"),
    Band.BELOW: _("under 60"),
}


def what_was_heard(sound: HardSound) -> str:
    if sound.heard_as:
        return gettext("most often heard as /%(ipa)s/") % {"ipa": IPA[sound.heard_as]}
    return "" if sound.heard_as is None else gettext("most often left out")
