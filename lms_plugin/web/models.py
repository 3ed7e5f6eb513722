import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Visit(models.Model):
    """One launch: who came, to which assignment. A bearer token names a visit."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    membership = models.ForeignKey("speaking.Membership", models.CASCADE, related_name="+")
    assignment = models.ForeignKey(
        "speaking.Assignment", models.CASCADE, null=True, related_name="+"
    )
    returns_to = models.CharField(
        max_length=200, blank=True, help_text=_("In a picker: where the browser takes her choice.")
    )
    reviews = models.ForeignKey(
        "speaking.Membership",
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text=_("From the LMS's gradebook: the student whose work a teacher came to see."),
    )
    surveyed = models.BooleanField(
        default=False, help_text=_("A survey comes once, at the launch.")
    )
    tickets_used = models.PositiveIntegerField(default=0)
    seen_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return str(self.id)

    @property
    def is_picker(self) -> bool:
        """A teacher is choosing what a new activity will hold."""
        return bool(self.returns_to)


class Draft(models.Model):
    """What a teacher has typed in one tab of the editor, and not yet saved.

    With neither a unit nor an assignment, it is of a new unit.
    """

    id = models.UUIDField(primary_key=True, editable=False)
    teacher = models.ForeignKey("speaking.Person", models.CASCADE, related_name="+")
    unit = models.ForeignKey("speaking.Unit", models.SET_NULL, null=True, related_name="+")
    assignment = models.ForeignKey(
        "speaking.Assignment", models.CASCADE, null=True, related_name="+"
    )
    form = models.TextField(help_text=_("As the browser posts it. Empty once it is saved."))
    changed_at = models.DateTimeField(auto_now=True, db_index=True)

    def __str__(self) -> str:
        return str(self.id)
