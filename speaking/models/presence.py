from datetime import timedelta

from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.assignments import Assignment, AssignmentItem
from speaking.models.base import SchoolOwned
from speaking.models.people import Person

GONE_AFTER = timedelta(seconds=75)
"""Her page reports every 30 s."""


class Doing(models.TextChoices):
    CHECKING = "checking", _("Checking the microphone")
    WORKING = "working", _("Working")
    RECORDING = "recording", _("Recording")
    UNSENT = "unsent", _("A recording has not been sent")
    AWAY = "away", _("Away from the page")


class Microphone(models.TextChoices):
    """What her page last found. Empty until she has used it."""

    GOOD = "good", _("The microphone works")
    BLOCKED = "micBlocked", _("The browser blocks the microphone")
    MISSING = "micMissing", _("No microphone is plugged in")
    BUSY = "micBusy", _("Another app has the microphone")
    MUTED = "micMuted", _("The microphone is muted")
    UNSUPPORTED = "micUnsupported", _("This browser cannot record")
    SILENT = "silent", _("The microphone hears nothing")
    QUIET = "quiet", _("The microphone is very quiet")
    LOUD = "loud", _("The microphone is too loud")
    NOISY = "noisy", _("There is too much noise")


class Presence(SchoolOwned):
    """What her page last told us, for the live board. It is overwritten, and keeps no history."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="presences")
    student = models.ForeignKey(Person, models.CASCADE, related_name="presences")
    item = models.ForeignKey(AssignmentItem, models.SET_NULL, null=True, related_name="+")
    doing = models.CharField(max_length=16, choices=Doing.choices)
    microphone = models.CharField(max_length=16, choices=Microphone.choices, blank=True)
    since = models.DateTimeField(help_text=_("When she last turned to something else."))
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student"], name="one_presence_each")
        ]

    def __str__(self) -> str:
        return f"Presence {self.pk}"
