"""What only an open answer needs."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.assignments import AssignmentItem
from speaking.models.base import Job, SchoolOwned
from speaking.models.people import Person
from speaking.models.takes import Submission
from speaking.models.tasks import Media


class Part(models.TextChoices):
    CLIP = "clip", _("Clip")
    TEXT = "text", _("Text")


class Showing(SchoolOwned):
    """Her one play of a clip, or one reading of a text, in one try."""

    student = models.ForeignKey(Person, models.CASCADE, related_name="+")
    item = models.ForeignKey(AssignmentItem, models.CASCADE, related_name="showings")
    part = models.CharField(max_length=8, choices=Part.choices)
    deliveries = models.PositiveSmallIntegerField(
        default=0, help_text=_("How often the whole clip was sent before it began.")
    )
    started_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Showing {self.pk}"


class Transcript(Job):
    """What a teacher's clip says. `text` is empty if it has no speech."""

    media = models.OneToOneField(Media, models.CASCADE, related_name="transcript")
    text = models.TextField(null=True)  # noqa: DJ001 (null until it is made)

    def __str__(self) -> str:
        return f"Transcript of {self.media_id}"


class Denoised(Job):
    """A take's `Playback` with less noise. It is for listening: no mark depends on it."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="denoised")
    audio = models.FileField(max_length=255, blank=True)

    class Meta:
        verbose_name_plural = _("denoised takes")

    def __str__(self) -> str:
        return f"Denoised take {self.submission_id}"
