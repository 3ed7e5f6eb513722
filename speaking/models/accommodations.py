"""Where a group or a student differs from the class."""

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Subquery, When
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from speaking.models.assignments import Assignment
from speaking.models.base import SchoolOwned
from speaking.models.groups import Group
from speaking.models.people import Membership, Person
from speaking.models.settings import GRACE, Hold, Release


class Accommodation(SchoolOwned):
    """How one student works in a whole course. Only its teachers may learn of it."""

    membership = models.OneToOneField(Membership, models.CASCADE, related_name="accommodation")
    types = models.BooleanField(default=False, help_text=_("She may type in place of speaking."))
    stammer = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Accommodation {self.pk}"


class Difference(SchoolOwned):
    opens_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)
    closes_at = models.DateTimeField(null=True)
    attempts_per_task = models.PositiveSmallIntegerField(null=True)
    extra_attempts = models.PositiveSmallIntegerField(default=0)
    hold = models.CharField(max_length=16, choices=Hold.choices, blank=True)

    class Meta:
        abstract = True


class Override(Difference):
    """What a teacher, or the LMS, has set for a group or a student. Empty changes nothing."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="overrides")
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="overrides")
    student = models.ForeignKey(Person, models.CASCADE, null=True, related_name="overrides")
    from_lms = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "group"], name="one_override_a_group"),
            models.UniqueConstraint(
                fields=["assignment", "student", "from_lms"], name="one_override_a_student"
            ),
            models.CheckConstraint(
                condition=Q(group=None) ^ Q(student=None), name="for_a_group_or_a_student"
            ),
        ]

    def __str__(self) -> str:
        return f"Override {self.pk}"


class Terms(Difference):
    """What the class's settings and every override come to for one student.

    `services.terms` derives it, so that a query can use it. One who has no override has no row.
    """

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="terms")
    student = models.ForeignKey(Person, models.CASCADE, related_name="+")

    class Meta:
        verbose_name_plural = _("terms")
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student"], name="one_set_of_terms_each")
        ]

    def __str__(self) -> str:
        return f"Terms {self.pk}"


def _hers(assignment: str, student: str) -> "models.QuerySet[Terms]":
    return Terms.objects.filter(assignment=OuterRef(assignment), student=OuterRef(student))


def date_for(name: str, assignment: str, student: str = "student") -> Case:
    """One of her `DATES`, for a query in which these paths lead to the assignment and to her."""
    hers = _hers(assignment, student)
    # She may have none though her class has one: her group opens after the class's due date.
    own = When(Exists(hers), then=Subquery(hers.values(name)))
    return Case(own, default=F(f"{assignment}__{name}"))


def shows_marks(assignment: str, student: str = "student") -> Q:
    """`not Settings.is_held` on her own terms, for such a query."""
    over = timezone.now() - GRACE

    def its(**conditions: object) -> Q:
        return Q(**{f"{assignment}__{name}": value for name, value in conditions.items()})

    for_class = (
        its(feedback=Release.AT_ONCE)
        | its(released_at__isnull=False)
        | its(feedback=Release.AT_CLOSE, closes_at__lt=over)
        & (its(last_closes_at=None) | its(last_closes_at__lt=over))
    )
    hers = _hers(assignment, student)
    held = hers.filter(Q(hold=Hold.HELD) | Q(hold=Hold.UNTIL_CLOSE, closes_at__gte=over))
    return for_class & ~Exists(held) | Exists(hers.filter(hold=Hold.RELEASED))
