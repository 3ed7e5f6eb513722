"""What is derived from a marked take, to help its student."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.base import Job, SchoolOwned
from speaking.models.takes import Submission
from speaking.models.voices import ModelVoice


class Analysis(Job):
    """The drawing of a take's charts. It waits for `voice`."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="analysis")
    voice = models.ForeignKey(ModelVoice, models.SET_NULL, null=True, related_name="+")
    vowels = models.JSONField(null=True)

    class Meta:
        verbose_name_plural = _("analyses")

    def __str__(self) -> str:
        return f"Analysis of take {self.submission_id}"


class Chart(SchoolOwned):
    """The pitch and the spectrogram of about one sentence: `words[start:stop]`."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="charts")
    start = models.PositiveIntegerField()
    stop = models.PositiveIntegerField()
    start_s = models.FloatField()
    end_s = models.FloatField()
    pitch = models.JSONField(null=True)
    spectrogram = models.BinaryField(help_text=_("A PNG file."))

    class Meta:
        ordering = ["start"]

    def __str__(self) -> str:
        return f"Chart {self.pk}"
