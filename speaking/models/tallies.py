"""Marks, sounds and words added up ahead of time, so that no report has to read a take."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.assignments import Assignment
from speaking.models.base import SchoolOwned
from speaking.models.people import Course, Person
from speaking.models.takes import Submission

SKILLS = ("accuracy", "fluency", "prosody", "grammar", "vocabulary", "content")


class Counted(SchoolOwned):
    """Each JSON field maps a key to whole numbers that can be added: see `speaking.sums`."""

    seconds = models.FloatField(default=0)
    sounds = models.JSONField(default=dict, help_text=_("By phone: times said, and missed."))
    swaps = models.JSONField(default=dict, help_text=_("By “TH S”: times that TH was heard as S."))

    class Meta:
        abstract = True


class TakeTally(Counted):
    """One take, by its latest evaluation."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="tally")
    day = models.DateField()
    mark = models.FloatField(null=True, help_text=_("The machine’s."))
    skills = models.JSONField(default=dict)
    words = models.JSONField(default=dict, help_text=_("By word: times said, and missed."))

    class Meta:
        verbose_name_plural = _("take tallies")

    def __str__(self) -> str:
        return f"Tally of take {self.submission_id}"


class Tally(Counted):
    """A student's work in one assignment or, with no assignment, in the whole course."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="+")
    student = models.ForeignKey(Person, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=32, blank=True, help_text=_("Of what it was made from."))
    takes = models.PositiveIntegerField(default=0)
    mean_mark = models.FloatField(null=True, help_text=_("Of the tasks that have one."))
    task_marks = models.JSONField(default=dict, help_text=_("By item: the mark that counts."))
    weeks = models.JSONField(
        default=dict, help_text=_("By Monday: a count and a sum of tenths, for marks and skills.")
    )
    # Words with spaces between, which is much quicker to read for a whole class than `words`.
    hard_words = models.TextField(blank=True)
    said_words = models.TextField(blank=True)
    words = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = _("tallies")
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student"], name="one_tally_each"),
            models.UniqueConstraint(
                fields=["course", "student"],
                condition=models.Q(assignment=None),
                name="one_course_tally_each",
            ),
        ]

    def __str__(self) -> str:
        return f"Tally {self.pk}"
