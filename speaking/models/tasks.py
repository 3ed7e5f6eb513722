import uuid
from typing import Any

from django.db import models
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from assessment.closed.display import summary
from assessment.dialogue import parse_scenario
from speaking.models.base import AppendOnly, Job, SchoolOwned
from speaking.models.people import Person

Spec = dict[str, Any]


class Kind(models.TextChoices):
    READ_ALOUD = "read_aloud", _("Read aloud")
    SHORT_ANSWER = "short_answer", _("Question")
    FILL_BLANK = "fill_blank", _("Fill the blank")
    WORD_ORDER = "word_order", _("Word order")
    OPEN_ANSWER = "open_answer", _("Open answer")
    ROLE_PLAY = "role_play", _("Role-play")


class Show(models.TextChoices):
    """When a student has an open answer's text."""

    ALWAYS = "always", _("While they speak")
    ONCE = "once", _("Once, before they speak")
    NEVER = "never", _("Never")


CLOSED_KINDS = (Kind.SHORT_ANSWER, Kind.FILL_BLANK, Kind.WORD_ORDER)


def scenario_name(spec: Spec) -> str:
    """Its title. A role-play holds the name of a shipped scenario, or a whole one."""
    return parse_scenario(spec["scenario"]).title


class Task(SchoolOwned):
    """One thing to say, through all its edits."""

    def __str__(self) -> str:
        return f"Task {self.pk}"


class TaskVersion(AppendOnly):
    task = models.ForeignKey(Task, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    spec = models.JSONField(help_text=_("The task as the assessment library takes it."))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "number"], name="task_versions_are_numbered")
        ]

    def __str__(self) -> str:
        return Truncator(self.summary).chars(60)

    @property
    def kind(self) -> Kind:
        return Kind(self.spec["kind"])

    @property
    def reads_aloud(self) -> bool:
        return self.kind == Kind.READ_ALOUD

    @property
    def is_closed(self) -> bool:
        """Whether it is right or wrong by a key."""
        return self.kind in CLOSED_KINDS

    @property
    def text(self) -> str:
        """What is read aloud. Empty for the other kinds, whose text would give the key away."""
        return self.spec["text"] if self.reads_aloud else ""

    @property
    def summary(self) -> str:
        """One line for a teacher. It may hold the key."""
        if self.kind == Kind.ROLE_PLAY:
            return f"{self.kind.label}: {scenario_name(self.spec)}"
        return self.text or summary(self.spec) or str(self.kind.label)

    @property
    def prompt(self) -> str:
        return self.spec.get("prompt") or ""

    @property
    def track(self) -> str:
        """Empty for a task that is in both tracks."""
        return self.spec.get("track") or ""

    @property
    def media(self) -> dict[str, str] | None:
        """The `id` of a `Media`, its `kind`, and `alt` for those who cannot see or hear it."""
        return self.spec.get("media")


class Media(Job):
    """A picture, a sound or a video for a prompt. `file` is empty until a worker has checked it."""

    class Kind(models.TextChoices):
        PICTURE = "picture", _("Picture")
        AUDIO = "audio", _("Audio")
        VIDEO = "video", _("Video")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    uploader = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind.choices)
    digest = models.CharField(max_length=64, db_index=True, help_text=_("Of the upload."))
    size_bytes = models.PositiveIntegerField(help_text=_("Of the upload."))
    upload = models.FileField(max_length=255, blank=True)
    file = models.FileField(max_length=255, blank=True)
    duration_s = models.FloatField(default=0)
    content_type = models.CharField(max_length=32, blank=True)
    reason = models.CharField(max_length=32, blank=True, help_text=_("Why it could not be used."))

    class Meta:
        verbose_name_plural = _("media")

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"


class Unit(SchoolOwned):
    """A list of tasks that assignments start from. One with no owner is the school's own."""

    key = models.SlugField(max_length=100, help_text=_("Names the unit in a link from an LMS."))
    title = models.CharField(max_length=255)
    level = models.CharField(max_length=2, blank=True, help_text=_("A CEFR level, such as A2."))
    owner = models.ForeignKey(Person, models.SET_NULL, null=True, blank=True, related_name="+")
    shared = models.BooleanField(default=True, help_text=_("The school's teachers may use it."))
    settings = models.JSONField(default=dict, help_text=_("What an assignment starts with."))

    class Meta:
        ordering = ["level", "title"]
        constraints = [
            models.UniqueConstraint(fields=["school", "key"], name="unit_keys_differ_in_a_school")
        ]

    def __str__(self) -> str:
        return self.title

    def current_items(self) -> "models.QuerySet[UnitItem]":
        return self.items.select_related("version")


class UnitItem(SchoolOwned):
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="items")
    version = models.ForeignKey(TaskVersion, models.RESTRICT, related_name="+")
    position = models.PositiveIntegerField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return str(self.version)
