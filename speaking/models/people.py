from django.db import models
from django.utils.translation import gettext as translate
from django.utils.translation import gettext_lazy as _

from speaking.models.base import SchoolOwned


class Person(SchoolOwned):
    name = models.CharField(max_length=255, blank=True, help_text=_("An LMS may withhold it."))
    first_language = models.CharField(max_length=8, blank=True, help_text=_("As she chose it."))
    lms_language = models.CharField(max_length=8, blank=True, help_text=_("A hint at it."))
    is_test = models.BooleanField(default=False, help_text=_("A teacher's stand-in for a student."))

    class Meta:
        verbose_name_plural = _("people")

    def __str__(self) -> str:
        return self.name or translate("Person %(number)s") % {"number": self.pk}

    def language_in(self, course: "Course") -> str:
        """Her first language as best we know it, or ""."""
        return self.first_language or course.first_language or self.lms_language


class Course(SchoolOwned):
    title = models.CharField(max_length=255, blank=True)
    first_language = models.CharField(max_length=8, blank=True, help_text=_("Of most students."))

    def __str__(self) -> str:
        return self.title or translate("Course %(number)s") % {"number": self.pk}


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    TEACHER = "teacher", _("Teacher")


class Membership(SchoolOwned):
    """A person's role in a course. Services act on behalf of one."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="memberships")
    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role.choices)
    active = models.BooleanField(
        default=True, help_text=_("Off once she has left. Her work stays.")
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "person"], name="one_role_in_a_course")
        ]

    def __str__(self) -> str:
        return f"{self.person}, {self.course}"

    @property
    def is_teacher(self) -> bool:
        return self.role == Role.TEACHER
