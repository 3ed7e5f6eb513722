from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.assignments import Assignment
from speaking.models.base import Leased, SchoolOwned
from speaking.models.people import Person


class Delivery(models.TextChoices):
    DUE = "due", _("On its way to the gradebook")
    HELD = "held", _("Held back from the gradebook")
    SENT = "sent", _("In the gradebook")
    LEFT = "left", _("Left as it is in the gradebook")
    REFUSED = "refused", _("Refused by the gradebook")
    NO_COLUMN = "no_column", _("The gradebook has no column for it")


class Grade(SchoolOwned, Leased):
    """A student's grade for an assignment, derived from her marks, and its own outbox.

    A student who has not begun has no row.
    """

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="grades")
    student = models.ForeignKey(Person, models.CASCADE, related_name="grades")
    value = models.FloatField(help_text=_("From 0 to 100."))
    complete = models.BooleanField(help_text=_("Every task has a mark."))
    submitted_at = models.DateTimeField(help_text=_("When her latest marked take arrived."))

    revision = models.PositiveIntegerField(default=1, help_text=_("The revision that is due."))
    sent_revision = models.PositiveIntegerField(default=0, help_text=_("The one the LMS has."))
    sent_value = models.FloatField(null=True)
    offered = models.JSONField(default=list, help_text=_("Values that may have arrived since."))
    lms_value = models.FloatField(null=True, help_text=_("A teacher’s own, in the LMS."))
    replaces = models.BooleanField(default=False, help_text=_("Her teacher chose ours over it."))
    sent_at = models.DateTimeField(null=True)
    delivery = models.CharField(max_length=16, choices=Delivery.choices, default=Delivery.DUE)
    next_try_at = models.DateTimeField()
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student"], name="one_grade_each")
        ]
        indexes = [models.Index(fields=["delivery", "next_try_at"], name="grade_outbox")]

    def __str__(self) -> str:
        return f"Grade {self.pk}"
