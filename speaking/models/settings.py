"""What a teacher decides about an assignment, and what follows from it at this moment."""

from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from speaking.limits import MAX_ANSWER_S, MAX_ATTEMPTS, MAX_PREPARE_S, MIN_ANSWER_S

GRACE = timedelta(seconds=20)
"""How long a take may be on its way after its time has run out. No key is shown meanwhile."""


class Mode(models.TextChoices):
    READ = "read", _("Read aloud")
    REPEAT = "repeat", _("Listen and repeat, with the text")
    REPEAT_BY_EAR = "by_ear", _("Listen and repeat, with the text hidden")


class Purpose(models.TextChoices):
    PRACTICE = "practice", _("Practice: marks and feedback, but no grade")
    GRADED = "graded", _("Graded: the grade goes to the gradebook")
    EXAM = "exam", _("Exam: one live recording of each task, in shuffled order")


class Counts(models.TextChoices):
    BEST = "best", _("The best try")
    LAST = "last", _("The last try")
    MEAN = "mean", _("The average of the tries")


class Release(models.TextChoices):
    AT_ONCE = "at_once", _("At once")
    AT_CLOSE = "at_close", _("When it closes")
    ON_RELEASE = "on_release", _("When I release them")


class Waits(models.TextChoices):
    OPEN = "open", _("Those for open answers")
    ALL = "all", _("All of them")
    NONE = "none", _("None")


class Hold(models.TextChoices):
    """For a group or a student, whatever holds for the class."""

    HELD = "held", _("Held")
    RELEASED = "released", _("Released")
    UNTIL_CLOSE = "until_close", _("Held until her own close")


class Track(models.TextChoices):
    EASY = "easy", _("Easy track")
    HARD = "hard", _("Hard track")


class Tracks(models.TextChoices):
    CHOICE = "choice", _("Each student chooses")
    EASY = "easy", _("Everyone does the easy track")
    HARD = "hard", _("Everyone does the hard track")
    ALL = "all", _("Everyone does every task")


DATES = ("opens_at", "due_at", "closes_at")
UNDATED = (
    "purpose",
    "attempts_per_task",
    "counts",
    "prepare_s",
    "answer_s",
    "feedback",
    "waits",
    "tracks",
    "practice_after_close",
    "mode",
)


def date_problems(
    opens_at: datetime | None, due_at: datetime | None, closes_at: datetime | None
) -> dict[str, str]:
    """By the name of the date that is out of order."""
    problems = {}
    if opens_at and due_at and due_at <= opens_at:
        problems["due_at"] = gettext("It must be due after it opens.")
    if opens_at and closes_at and closes_at <= opens_at:
        problems["closes_at"] = gettext("It must close after it opens.")
    elif due_at and closes_at and closes_at < due_at:
        problems["closes_at"] = gettext("It cannot close before it is due.")
    return problems


class Settings(models.Model):
    purpose = models.CharField(
        _("what it is for"), max_length=16, choices=Purpose.choices, default=Purpose.GRADED
    )
    attempts_per_task = models.PositiveSmallIntegerField(
        _("tries at each task"),
        null=True,
        blank=True,
        default=5,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_ATTEMPTS)],
        help_text=_("Empty for no limit."),
    )
    counts = models.CharField(
        _("which try counts"), max_length=16, choices=Counts.choices, default=Counts.BEST
    )
    opens_at = models.DateTimeField(
        _("opens"), null=True, blank=True, help_text=_("The tasks are hidden until then.")
    )
    due_at = models.DateTimeField(
        _("due"), null=True, blank=True, help_text=_("Later work counts, and is shown as late.")
    )
    closes_at = models.DateTimeField(
        _("closes"), null=True, blank=True, help_text=_("Later work does not count.")
    )
    practice_after_close = models.BooleanField(_("after it closes"), default=True)
    prepare_s = models.PositiveSmallIntegerField(
        _("seconds to prepare"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(MAX_PREPARE_S)],
    )
    answer_s = models.PositiveSmallIntegerField(
        _("seconds to answer"),
        null=True,
        blank=True,
        validators=[MinValueValidator(MIN_ANSWER_S), MaxValueValidator(MAX_ANSWER_S)],
    )
    feedback = models.CharField(
        _("students see their marks"),
        max_length=16,
        choices=Release.choices,
        default=Release.AT_ONCE,
    )
    waits = models.CharField(
        _("marks that wait for me"),
        max_length=16,
        choices=Waits.choices,
        default=Waits.OPEN,
        help_text=_("The student gets her feedback at once, and the mark when you release it."),
    )
    released_at = models.DateTimeField(null=True, blank=True)
    last_closes_at = models.DateTimeField(
        null=True, editable=False, help_text=_("The latest close of anyone, if they differ.")
    )
    tracks = models.CharField(
        _("easy and hard tracks"),
        max_length=16,
        choices=Tracks.choices,
        default=Tracks.CHOICE,
        help_text=_("It matters only if some tasks are set as easy or hard."),
    )
    mode = models.CharField(
        _("what students do"), max_length=16, choices=Mode.choices, default=Mode.READ
    )

    # These differ only on one student's own copy, which `speaking.terms` makes.
    common: "Settings | None" = None
    """The class's settings."""
    extra_attempts = 0
    hold = ""
    types = False
    stammer = False

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.common:
            raise TypeError("These are one student's own settings. Save the class's.")
        super().save(*args, **kwargs)

    def clean(self) -> None:
        problems = date_problems(self.opens_at, self.due_at, self.closes_at)
        if self.feedback == Release.AT_CLOSE and not self.closes_at:
            problems["feedback"] = gettext("Give a closing date, or release the marks yourself.")
        if problems:
            raise ValidationError(problems)

    @property
    def is_graded(self) -> bool:
        return self.purpose != Purpose.PRACTICE

    @property
    def is_exam(self) -> bool:
        return self.purpose == Purpose.EXAM

    @property
    def is_timed(self) -> bool:
        """Each try is a `Turn`, and a task is hidden until its first."""
        return bool(self.is_exam or self.prepare_s or self.answer_s)

    @property
    def attempt_limit(self) -> int | None:
        limit = 1 if self.is_exam else self.attempts_per_task
        return limit and limit + self.extra_attempts

    @property
    def counted_try(self) -> str:
        """An exam has a second try only by its teacher's leave, to replace the first."""
        return Counts.LAST if self.is_exam else self.counts

    @property
    def is_early(self) -> bool:
        return self.opens_at is not None and timezone.now() < self.opens_at

    @property
    def is_overdue(self) -> bool:
        return self.due_at is not None and timezone.now() > self.due_at

    def is_late(self, handed_in_at: datetime | None) -> bool:
        return bool(self.due_at and handed_in_at and handed_in_at > self.due_at)

    @property
    def is_closed(self) -> bool:
        return self.closes_at is not None and timezone.now() > self.closes_at

    @property
    def is_over(self) -> bool:
        """Closed, and no take that is still on its way will count by itself."""
        return self.closes_at is not None and timezone.now() - GRACE > self.closes_at

    @property
    def is_open_for_others(self) -> bool:
        """Some have a closing date of their own, and the last of all has yet to pass."""
        return self.last_closes_at is not None and timezone.now() - GRACE <= self.last_closes_at

    @property
    def is_over_for_all(self) -> bool:
        return (self.common or self).is_over and not self.is_open_for_others

    @property
    def is_held(self) -> bool:
        """Marks are kept from students and from the gradebook. See `shows_marks`."""
        if self.hold in (Hold.HELD, Hold.RELEASED):
            return self.hold == Hold.HELD
        if self.hold == Hold.UNTIL_CLOSE and not self.is_over:
            return True
        due = self.feedback == Release.AT_CLOSE and self.is_over_for_all
        return not (self.feedback == Release.AT_ONCE or self.released_at or due)

    @property
    def keeps_keys(self) -> bool:
        """Even from a student who has her marks, because a classmate may have yet to answer."""
        if self.feedback == Release.AT_ONCE:
            return self.is_exam and not self.is_over_for_all
        held_for_class = (self.common or self).is_held
        return (held_for_class and not self.is_over_for_all) or self.is_open_for_others

    @property
    def offers_practice(self) -> bool:
        """Once it has closed. An exam keeps its tasks for a student who is yet to sit it."""
        # Marked tries without end would find any key.
        return self.practice_after_close and not (self.is_exam or self.is_held or self.keeps_keys)
