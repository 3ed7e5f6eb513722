from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from assessment import Strictness, names
from speaking.models.base import Job, SchoolOwned
from speaking.models.people import Course
from speaking.models.settings import Settings
from speaking.models.tasks import Kind, TaskVersion, Unit


class Assignment(SchoolOwned, Settings):
    """Tasks set to a course, with one grade for each student."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=255)
    unit = models.ForeignKey(Unit, models.SET_NULL, null=True, blank=True, related_name="+")
    marking = models.JSONField(default=dict, help_text=_("Its teacher's strictness and weights."))
    names = models.JSONField(default=dict, help_text=_("Its teacher's own pronunciations."))
    practises = models.CharField(
        max_length=2, blank=True, help_text=_("A sound, if this is practice with no grade.")
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["course", "practises"],
                condition=~models.Q(practises=""),
                name="one_practice_for_a_sound",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def spec_for(self, spec: dict[str, Any]) -> dict[str, Any]:
        """A task with this teacher's marking and names. It equals `spec` if they change nothing.

        They are about pronunciation, so only a text to read takes them.
        """
        if spec["kind"] != Kind.READ_ALOUD:
            return spec
        given = {key: name["sounds"] for key, name in self.names.items()}
        sounds = names.apply(spec["text"], given, spec.get("pronunciations"))
        wanted = spec | self.marking | {"pronunciations": sounds if any(sounds) else None}
        return spec if _without_defaults(wanted) == _without_defaults(spec) else wanted

    def current_items(self) -> "models.QuerySet[AssignmentItem]":
        """The tasks that are set now, in order. It is empty until the teacher sets some."""
        return self.items.filter(removed=False).select_related("version")


class AssignmentItem(SchoolOwned):
    """A task's place in an assignment. A removed one stays for the sake of its takes."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items")
    version = models.ForeignKey(TaskVersion, models.RESTRICT, related_name="+")
    position = models.PositiveIntegerField()
    removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return str(self.version)


class Regrade(Job):
    """The marking queue and the reports of a large class have yet to follow its new settings."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="regrade")

    def __str__(self) -> str:
        return f"Regrade of assignment {self.assignment_id}"


def _without_defaults(spec: dict[str, Any]) -> dict[str, Any]:
    defaults = {"strictness": Strictness.FAIR, "pronunciations": [None] * len(spec["text"].split())}
    return {key: value for key, value in spec.items() if value not in (None, defaults.get(key))}
