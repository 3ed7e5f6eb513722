from django.db import models
from django.utils.translation import gettext as translate
from django.utils.translation import gettext_lazy as _

from speaking.models.base import SchoolOwned
from speaking.models.people import Course, Membership


class Group(SchoolOwned):
    """Some students of a course. A student may be in several."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=100, blank=True, help_text=_("An LMS may give only an id."))
    lms_id = models.CharField(
        max_length=255, blank=True, help_text=_("Set if its members follow the LMS.")
    )
    members = models.ManyToManyField(Membership, related_name="groups")

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["course", "lms_id"],
                condition=~models.Q(lms_id=""),
                name="one_group_for_the_lms_s",
            )
        ]

    def __str__(self) -> str:
        return self.name or translate("Group %(number)s") % {"number": self.lms_id}
