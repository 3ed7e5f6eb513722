import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.base import SchoolOwned
from speaking.models.people import Course


class Survey(SchoolOwned):
    """Questions for a course, asked once or twice. They are fixed from when it first opens."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="surveys")
    title = models.CharField(max_length=255)
    introduction = models.TextField(blank=True)
    questions = models.JSONField(default=list)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title


class Round(SchoolOwned):
    """One asking of a survey. Each survey has both, and one with no date never opens."""

    class Stage(models.IntegerChoices):
        BEFORE = 1, _("Before")
        AFTER = 2, _("After")

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="rounds")
    stage = models.PositiveSmallIntegerField(choices=Stage.choices)
    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    opened_at = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    results = models.JSONField(
        null=True, help_text=_("All that anyone may see. Written once, if enough answered.")
    )

    class Meta:
        ordering = ["stage"]
        constraints = [models.UniqueConstraint(fields=["survey", "stage"], name="one_round_each")]

    def __str__(self) -> str:
        return self.get_stage_display()

    @property
    def is_open(self) -> bool:
        return self.opened_at is not None and self.closed_at is None


class Reply(models.Model):
    """One student's answers, or her refusal. It has no name, no time and no serial number."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="replies")
    pseudonym = models.CharField(max_length=64, help_text=_("The same in both rounds."))
    answers = models.JSONField(null=True, help_text=_("Empty if she skipped it."))
    group = models.TextField(blank=True, help_text=_("Her groups when the round closed."))

    class Meta:
        verbose_name_plural = _("replies")
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["round", "pseudonym"], name="one_reply_each")
        ]

    def __str__(self) -> str:
        return "Reply"
