"""Whether a school's models may learn from a student. `speaking.consent` has the rule."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.base import AppendOnly, SchoolOwned
from speaking.models.people import Course, Person


class Adults(SchoolOwned):
    """An admin's word that a class, or the whole school, has no children in it."""

    course = models.OneToOneField(
        Course,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="adults",
        verbose_name=_("class"),
        help_text=_("Leave it empty if every student in the school is an adult."),
    )

    class Meta:
        verbose_name = _("adult class or school")
        verbose_name_plural = _("adult classes and schools")
        constraints = [
            models.UniqueConstraint(
                fields=["school"],
                condition=models.Q(course=None),
                name="a_school_is_adult_once",
                violation_error_message=_("This whole school is marked as adult already."),
            )
        ]

    def __str__(self) -> str:
        return str(self.course or self.school)

    def clean(self) -> None:
        if self.course and self.course.school_id != self.school_id:
            raise ValidationError({"course": _("This class belongs to another school.")})


class Giver(models.TextChoices):
    STUDENT = "student", _("The student")
    GUARDIAN = "guardian", _("A guardian")


class Answer(models.TextChoices):
    YES = "yes", _("Yes")
    NO = "no", _("No")
    NONE = "none", _("No answer")
    """She took back her no. A child can do that, though she cannot say yes."""


class Consent(AppendOnly):
    """One answer. The latest from each giver stands."""

    student = models.ForeignKey(Person, models.CASCADE, related_name="consents")
    giver = models.CharField(max_length=16, choices=Giver.choices)
    answer = models.CharField(max_length=8, choices=Answer.choices)
    recorded_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text=_("Empty if she answered on her own page."),
    )

    class Meta:
        ordering = ["pk"]
        verbose_name = _("consent record")

    def __str__(self) -> str:
        return f"{self.student}: {self.get_answer_display()}"


class ClassConsent(Course):
    """Gives consent a page of its own in Django admin."""

    class Meta:
        proxy = True
        verbose_name = _("consent of a class")
        verbose_name_plural = _("consent by class")


class StudentConsent(Person):
    class Meta:
        proxy = True
        verbose_name = _("consent of a student")
        verbose_name_plural = _("consent by student")
