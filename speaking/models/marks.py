from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.assignments import Assignment
from speaking.models.base import AppendOnly, Job, SchoolOwned
from speaking.models.people import Course, Person
from speaking.models.takes import Submission
from speaking.models.tasks import TaskVersion


class Evaluation(AppendOnly):
    """What the machine made of a take."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="evaluations")
    version = models.ForeignKey(TaskVersion, models.RESTRICT, related_name="+")
    model_versions = models.JSONField()
    mark = models.FloatField(null=True, help_text=_("Empty when the take could not be used."))
    reason = models.CharField(max_length=32, blank=True, help_text=_("Why it could not be used."))
    doubt = models.FloatField(
        default=0, help_text=_("The chance, in per cent, that an expert would mark it otherwise.")
    )
    flags = models.JSONField(default=list, help_text=_("Reasons for a teacher to listen."))
    result = models.JSONField(help_text=_("The assessment library's whole result."))

    class Meta:
        ordering = ["pk"]
        # Deriving a class's grades reads only these.
        indexes = [models.Index(fields=["submission", "id", "mark"], name="evaluation_marks")]

    def __str__(self) -> str:
        return f"Evaluation of take {self.submission_id}"


class Review(AppendOnly):
    """A teacher's own mark for a take."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="reviews")
    teacher = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    mark = models.FloatField()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["submission", "id", "mark"], name="review_marks")]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(mark__range=(0, 100)), name="a_mark_is_from_0_to_100"
            )
        ]

    def __str__(self) -> str:
        return f"Review of take {self.submission_id}"


class Remark(Job):
    """A take that must be evaluated again, because its teacher has changed the marking."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="remark")
    forced_at = models.DateTimeField(
        null=True, help_text=_("When it was ordered, if the task is the same as before.")
    )

    def __str__(self) -> str:
        return f"Remark of take {self.submission_id}"


class Acceptance(SchoolOwned):
    """A teacher lets the machine's marks stand. They are not her own, and may be re-marked."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="acceptances")
    teacher = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    in_bulk = models.BooleanField(help_text=_("False for one take that she had open."))
    takes = models.PositiveIntegerField(help_text=_("How many it accepted."))
    released = models.PositiveIntegerField(help_text=_("How many of those had waited for her."))
    undone_at = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Acceptance {self.pk}"


class AcceptedMark(models.Model):
    acceptance = models.ForeignKey(Acceptance, models.CASCADE, related_name="marks")
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="accepted")

    def __str__(self) -> str:
        return f"Accepted evaluation {self.evaluation_id}"


class Why(models.IntegerChoices):
    """Why a take is in the marking queue, which is in this order."""

    ASKED = 1, _("The student asked you to listen")
    FAILED = 2, _("Oracy failed to mark it")
    UNSETTLED = 3, _("It needs your decision")
    FLAGGED = 4, _("Oracy flagged it")
    DOUBTFUL = 5, _("Oracy is unsure of its mark")
    SURE = 6, _("Oracy is fairly sure of its mark")


class QueueEntry(models.Model):
    """A take in the marking queue. `speaking.services.triage` derives it from the other rows."""

    submission = models.OneToOneField(
        Submission, models.CASCADE, primary_key=True, related_name="queue_entry"
    )
    # With indexes of their own, SQLite would prefer those to the one below, and then sort.
    course = models.ForeignKey(Course, models.CASCADE, related_name="+", db_index=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+", db_index=False)
    student = models.ForeignKey(Person, models.CASCADE, related_name="+", db_index=False)
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, null=True, related_name="+")
    why = models.PositiveSmallIntegerField(choices=Why.choices)
    doubt = models.FloatField()
    mark_waits = models.BooleanField()

    class Meta:
        ordering = ["why", "-doubt", "submission_id"]
        indexes = [
            # The queue's order, and then all else that its page reads.
            models.Index(
                fields=[
                    *("course", "why", "-doubt", "submission"),
                    *("assignment", "student", "evaluation", "mark_waits"),
                ],
                name="marking_queue",
            )
        ]
        verbose_name_plural = _("queue entries")

    def __str__(self) -> str:
        return f"Queue entry of take {self.submission_id}"

    @property
    def is_sure(self) -> bool:
        return self.why == Why.SURE

    @property
    def needs_decision(self) -> bool:
        """Letting its mark stand would not be enough."""
        return self.why < Why.FLAGGED
