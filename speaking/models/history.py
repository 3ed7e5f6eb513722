"""What is said of a take, and what happens to it, beside its marks."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.base import AppendOnly, Job
from speaking.models.people import Person
from speaking.models.takes import Submission


class Comment(Job):
    """A teacher's words to a student, typed or spoken. It has no effect on the mark.

    A spoken one is an `upload`, until a worker has made `audio`, which every browser plays.
    """

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="comments")
    teacher = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(blank=True)
    voice_id = models.UUIDField(null=True, help_text=_("Made by the client, to know a retry."))
    upload = models.FileField(max_length=255, blank=True)
    audio = models.FileField(max_length=255, blank=True)
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["submission", "voice_id"], name="a_voice_comment_arrives_once"
            )
        ]

    def __str__(self) -> str:
        return f"Comment on take {self.submission_id}"

    @property
    def is_spoken(self) -> bool:
        return self.voice_id is not None

    @property
    def is_unplayable(self) -> bool:
        return self.is_spoken and not self.audio and not self.is_unfinished


class WordVerdict(AppendOnly):
    """A teacher's verdict on one word of a reading. Her latest outranks the machine's."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="word_verdicts")
    teacher = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    index = models.PositiveIntegerField(help_text=_("Of the word in the result."))
    verdict = models.CharField(max_length=16, blank=True, help_text=_("Empty for the machine's."))

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Verdict on word {self.index} of take {self.submission_id}"


class Event(AppendOnly):
    """A change to a take that leaves no row of another kind."""

    class Kind(models.TextChoices):
        ASKED = "asked", _("Asked a teacher to listen")
        FAILED = "failed", _("Could not mark it, because of a fault")
        COUNTED = "counted", _("Decided that it counts")
        SET_ASIDE = "set_aside", _("Decided that it does not count")
        RELEASED = "released", _("Released the mark, which no longer had to wait")

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="events")
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind.choices)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Event {self.pk} of take {self.submission_id}"
