"""What an LMS keeps: people, courses, activities, a gradebook and the tools that it trusts."""

import secrets
from urllib.parse import urljoin

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

CANVAS_ISSUER = "https://canvas.instructure.com"


def random_id() -> str:
    return secrets.token_urlsafe(24)


class Site(models.Model):
    """One LMS: where it lives, how it signs, and which real one it imitates."""

    class Family(models.TextChoices):
        MOODLE = "moodle", "Moodle"
        CANVAS = "canvas", "Canvas"

    family = models.CharField(max_length=16, choices=Family, unique=True)
    url = models.URLField()
    private_key = models.TextField()
    key_id = models.CharField(max_length=64, default=random_id)
    older = models.BooleanField(default=False, help_text=_("As Canvas was some years ago."))
    blocks_private_hosts = models.BooleanField(default=False, help_text=_("As a new Moodle does."))

    def __str__(self) -> str:
        return self.get_family_display()

    @property
    def is_canvas(self) -> bool:
        return self.family == self.Family.CANVAS

    @property
    def issuer(self) -> str:
        """Canvas's is only a name, and is the same for every school."""
        return CANVAS_ISSUER if self.is_canvas else self.home_url.rstrip("/")

    @property
    def home_url(self) -> str:
        return self.address_of("home")

    def address_of(self, view: str, *args: object) -> str:
        return urljoin(self.url, reverse(f"sandbox:{view}", args=args, current_app=self.family))


class Tool(models.Model):
    site = models.ForeignKey(Site, models.CASCADE, related_name="tools")
    name = models.CharField(max_length=100)
    client_id = models.CharField(max_length=64, unique=True, default=random_id)
    login_url = models.URLField()
    launch_url = models.URLField()
    key_set_url = models.URLField()
    known_keys = models.JSONField(default=dict)
    scopes = models.JSONField(default=list)
    custom = models.JSONField(default=dict)
    shares_names = models.BooleanField(default=True)
    active = models.BooleanField(default=True, help_text=_("Until then no teacher can add it."))

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def deployment_id(self) -> str:
        return f"{self.pk}:8865aa05b4b79b64" if self.site.is_canvas else str(self.pk)


class User(models.Model):
    """Both sites have the same people, which the tool must not be able to tell."""

    username = models.SlugField(unique=True)
    given_name = models.CharField(max_length=100)
    family_name = models.CharField(max_length=100)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.given_name} {self.family_name}"


class Course(models.Model):
    site = models.ForeignKey(Site, models.CASCADE, related_name="courses")
    label = models.CharField(max_length=30)
    title = models.CharField(max_length=200)
    copied_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    concluded = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.title

    def ancestors(self) -> list["Course"]:
        """The courses that it was copied from, newest first."""
        return [self.copied_from, *self.copied_from.ancestors()] if self.copied_from else []


class Group(models.Model):
    """Canvas calls it a section."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class Enrolment(models.Model):
    class Role(models.TextChoices):
        STUDENT = "student", _("Student")
        TEACHER = "teacher", _("Teacher")
        ASSISTANT = "assistant", _("Non-editing teacher")
        TEST_STUDENT = "test_student", _("Test student")

    course = models.ForeignKey(Course, models.CASCADE, related_name="enrolments")
    user = models.ForeignKey(User, models.CASCADE, related_name="enrolments")
    role = models.CharField(max_length=20, choices=Role)
    active = models.BooleanField(default=True)
    groups = models.ManyToManyField(Group)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="sandbox_enrolled")]

    def __str__(self) -> str:
        return f"{self.user} in {self.course}"

    @property
    def teaches(self) -> bool:
        return self.role in (self.Role.TEACHER, self.Role.ASSISTANT)


class Activity(models.Model):
    """A link to a tool on the course page: LTI's resource link."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="activities")
    tool = models.ForeignKey(Tool, models.CASCADE)
    slug = models.SlugField(max_length=200)
    title = models.CharField(max_length=200)
    custom = models.JSONField(default=dict)

    # Only Canvas has these.
    published = models.BooleanField(_("published"), default=True)
    allowed_attempts = models.PositiveIntegerField(_("allowed attempts"), null=True, blank=True)
    unlock_at = models.DateTimeField(_("available from"), null=True, blank=True)
    due_at = models.DateTimeField(_("due"), null=True, blank=True)
    lock_at = models.DateTimeField(_("until"), null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["course", "slug"], name="sandbox_one_slug")]

    def __str__(self) -> str:
        return self.title


class Column(models.Model):
    """A column of the gradebook: LTI's line item."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="columns")
    tool = models.ForeignKey(Tool, models.CASCADE)
    activity = models.ForeignKey(Activity, models.CASCADE, null=True, related_name="columns")
    label = models.CharField(max_length=255)
    maximum = models.FloatField(default=100)
    resource_id = models.CharField(max_length=255, blank=True)
    tag = models.CharField(max_length=255, blank=True)
    locked = models.BooleanField(default=False)
    offers_review = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label


class Mark(models.Model):
    """One cell of the gradebook."""

    column = models.ForeignKey(Column, models.CASCADE, related_name="marks")
    user = models.ForeignKey(User, models.CASCADE)
    from_tool = models.FloatField(null=True)
    override = models.FloatField(null=True)
    feedback = models.TextField(blank=True)
    modified_s = models.BigIntegerField(default=0)
    scores_accepted = models.PositiveIntegerField(default=0)

    # Only Canvas has these.
    timestamp = models.DateTimeField(null=True)
    result_score = models.FloatField(null=True)
    result_maximum = models.FloatField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    submitted_at = models.DateTimeField(null=True)
    submission_url = models.TextField(blank=True)
    comments = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "user"], name="sandbox_one_mark")]

    def __str__(self) -> str:
        return f"{self.user}: {self.value}"

    @property
    def value(self) -> float | None:
        return self.from_tool if self.override is None else self.override


class Launch(models.Model):
    """A launch that was begun and not yet authorised. Its hint works once.

    With no activity, the teacher is choosing content for a new one. With `for_user`, it is from
    the gradebook, to see that student's work.
    """

    hint = models.CharField(max_length=64, primary_key=True, default=random_id)
    enrolment = models.ForeignKey(Enrolment, models.CASCADE)
    tool = models.ForeignKey(Tool, models.CASCADE)
    activity = models.ForeignKey(Activity, models.CASCADE, null=True)
    for_user = models.ForeignKey(User, models.CASCADE, null=True)

    def __str__(self) -> str:
        return f"{self.enrolment}: {self.activity}"

    @property
    def shown_activity(self) -> Activity | None:
        """The activity that the tool is told of. Canvas's SpeedGrader names none."""
        return None if self.for_user_id and self.tool.site.is_canvas else self.activity


class AccessToken(models.Model):
    value = models.CharField(max_length=64, primary_key=True, default=random_id)
    tool = models.ForeignKey(Tool, models.CASCADE)
    assertion_id = models.CharField(max_length=255, unique=True)
    scopes = models.JSONField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Token of {self.tool}"
