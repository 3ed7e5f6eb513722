from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.accommodations import date_for
from speaking.models.assignments import Assignment, AssignmentItem
from speaking.models.base import AppendOnly, Job, Leased, SchoolOwned
from speaking.models.people import Person
from speaking.models.settings import Track
from speaking.models.tasks import TaskVersion
from speaking.models.turns import Turn

if TYPE_CHECKING:
    from speaking.models.marks import Evaluation, Review


class Attempt(SchoolOwned):
    """One student's work on one assignment."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="attempts")
    student = models.ForeignKey(Person, models.CASCADE, related_name="attempts")
    track = models.CharField(max_length=16, choices=Track.choices, blank=True)

    # `services.grading` derives these, so that a page about a class need not read its takes.
    done = models.PositiveSmallIntegerField(default=0, help_text=_("Tasks of her track."))
    setbacks = models.PositiveSmallIntegerField(
        default=0, help_text=_("Her latest takes in a row that were refused or went badly.")
    )
    refusal = models.CharField(max_length=32, blank=True, help_text=_("Of her latest take."))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student"], name="one_attempt_each")
        ]

    def __str__(self) -> str:
        return f"{self.student}, {self.assignment}"


class MicCheck(SchoolOwned):
    """A few words that tell the student's voice from a neighbour's."""

    student = models.ForeignKey(Person, models.CASCADE, related_name="mic_checks")
    check_id = models.UUIDField(help_text=_("Made by the client, whose takes name it."))
    audio = models.FileField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["student", "check_id"], name="a_check_arrives_once")
        ]

    def __str__(self) -> str:
        return f"Microphone check {self.pk}"


class TakeState(models.TextChoices):
    QUEUED = "queued", _("Queued")
    PROCESSING = "processing", _("Being marked")
    SCORED = "scored", _("Marked")
    UNUSABLE = "unusable", _("Could not be used")
    FAILED = "failed", _("Marking failed")


PENDING = (TakeState.QUEUED, TakeState.PROCESSING)


class Standing(models.TextChoices):
    COUNTS = "counts", _("Counts")
    PRACTICE = "practice", _("Practice after the close")
    SET_ASIDE = "set_aside", _("Not counted")


class Flag(models.TextChoices):
    DELAYED = "delayed", _("Arrived after its time")
    CUT_OFF = "cut_off", _("Cut off while recording")


class Submission(AppendOnly, Leased):
    """One take. What was handed in never changes: only conditional updates move its state."""

    take_id = models.UUIDField(help_text=_("Made by the client, so that a retry is known."))
    student = models.ForeignKey(Person, models.CASCADE, related_name="submissions")
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="submissions")
    item = models.ForeignKey(AssignmentItem, models.RESTRICT, related_name="submissions")
    version = models.ForeignKey(TaskVersion, models.RESTRICT, related_name="+")
    audio = models.FileField(max_length=255, blank=True)
    typed = models.TextField(blank=True, help_text=_("Her answer, if she did not speak it."))
    size_bytes = models.PositiveIntegerField()
    mic_check = models.ForeignKey(MicCheck, models.SET_NULL, null=True, related_name="submissions")
    turn = models.ForeignKey(Turn, models.RESTRICT, null=True, related_name="submissions")
    flag = models.CharField(max_length=16, choices=Flag.choices, blank=True)
    made_at = models.DateTimeField(
        null=True, help_text=_("By her device, if a deadline passed while it was on its way.")
    )

    standing = models.CharField(max_length=16, choices=Standing.choices, default=Standing.COUNTS)
    needs_teacher = models.BooleanField(default=False, help_text=_("A flag that is not settled."))
    state = models.CharField(max_length=16, choices=TakeState.choices, default=TakeState.QUEUED)
    turn_at = models.DateTimeField(help_text=_("The queue is served in this order."))
    expired_leases = models.PositiveSmallIntegerField(default=0)
    sent_to_teacher_at = models.DateTimeField(null=True)
    heard_at = models.DateTimeField(null=True, help_text=_("When a teacher last dealt with it."))
    has_verdicts = models.BooleanField(default=False, help_text=_("A teacher's, on its words."))
    mark_waits = models.BooleanField(default=False, help_text=_("For its teacher to release it."))

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["student", "take_id"], name="a_take_arrives_once")
        ]
        indexes = [
            models.Index(fields=["state", "turn_at"], name="take_queue"),
            models.Index(fields=["student", "created_at"], name="recent_takes"),
        ]

    def __str__(self) -> str:
        return f"Take {self.pk}"

    @property
    def is_pending(self) -> bool:
        return self.state in PENDING

    @property
    def evaluation(self) -> "Evaluation | None":
        """The machine's latest word on the take."""
        return max(self.evaluations.all(), key=lambda row: row.pk, default=None)

    @property
    def review(self) -> "Review | None":
        """A teacher's latest word on the take."""
        return max(self.reviews.all(), key=lambda row: row.pk, default=None)

    @property
    def provisional_mark(self) -> float | None:
        """As its teacher sees it. A review outranks every evaluation."""
        judgement = self.review or self.evaluation
        return judgement.mark if judgement else None

    @property
    def mark(self) -> float | None:
        """From 0 to 100, or None while it has none, or waits for its teacher."""
        return None if self.mark_waits else self.provisional_mark

    @property
    def is_asked(self) -> bool:
        """She has asked her teacher to listen, and has had no answer yet."""
        asked_at = self.sent_to_teacher_at
        return asked_at is not None and (self.heard_at is None or self.heard_at < asked_at)

    @property
    def counts(self) -> bool:
        return self.standing == Standing.COUNTS

    @property
    def is_practice(self) -> bool:
        return self.standing == Standing.PRACTICE

    @property
    def handed_in_at(self) -> datetime:
        return self.made_at or self.created_at

    @cached_property
    def her_due_at(self) -> datetime | None:
        """It costs a query. For a list, annotate it with `date_for`."""
        takes = Submission.objects.annotate(due=date_for("due_at", "item__assignment"))
        due_at: datetime | None = takes.values_list("due", flat=True).get(pk=self.pk)
        return due_at

    @property
    def is_late(self) -> bool:
        due_at = self.her_due_at
        return due_at is not None and self.handed_in_at > due_at and not self.is_practice

    @property
    def uses_attempt(self) -> bool:
        if self.is_practice:
            return False
        marked = self.provisional_mark is not None
        return marked or self.is_pending or self.sent_to_teacher_at is not None

    @property
    def waits_for_teacher(self) -> bool:
        failed = self.state == TakeState.FAILED and self.counts
        unsettled = (failed or self.needs_teacher) and self.review is None
        return (self.is_asked or unsettled) and not self.item.assignment.practises


class Playback(Job):
    """A copy of a take that every browser plays. `audio` is empty until it has been made."""

    CONTENT_TYPE = "audio/mp4"

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="playback")
    audio = models.FileField(max_length=255, blank=True)

    def __str__(self) -> str:
        return f"Playback of take {self.submission_id}"
