"""The LMSs that we trust, and the links from their ids to the school's own rows."""

import re
import uuid
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lms_plugin.web.models import Visit
from speaking.models import Assignment, Course, Membership, Person, School

MAX_ID_LENGTH = 255
MAX_TITLE_LENGTH = 255
MAX_URL_LENGTH = 2000
INVITATION_LIFETIME = timedelta(days=7)


def require_https(url: str) -> None:
    """Whoever could change a key set on its way to us could enter as any teacher."""
    if not re.match(r"https://|http://(localhost|127\.0\.0\.1)(:\d+)?(/|$)", url):
        raise ValidationError(_("The address must begin with https://."))


class Family(models.TextChoices):
    MOODLE = "moodle", "Moodle"
    CANVAS = "canvas", "Canvas"


class Registration(models.Model):
    """One LMS's trust in us. Hosted Canvas schools share an issuer, so the client id counts too."""

    school = models.ForeignKey(School, models.PROTECT, related_name="registrations")
    name = models.CharField(_("name"), max_length=200, help_text=_("For your own use."))
    enabled = models.BooleanField(
        _("enabled"), default=True, help_text=_("When off, nobody enters and no grade is sent.")
    )
    family = models.CharField(
        _("kind of LMS"),
        max_length=16,
        choices=Family.choices,
        blank=True,
        help_text=_("Each launch that names it sets it."),
    )
    issuer = models.CharField(
        _("issuer"), max_length=MAX_ID_LENGTH, help_text=_("Moodle calls it Platform ID.")
    )
    client_id = models.CharField(_("client ID"), max_length=MAX_ID_LENGTH)
    authorization_url = models.URLField(
        _("authentication request URL"), max_length=MAX_URL_LENGTH, validators=[require_https]
    )
    token_url = models.URLField(
        _("access token URL"), max_length=MAX_URL_LENGTH, validators=[require_https]
    )
    key_set_url = models.URLField(
        _("public keyset URL"), max_length=MAX_URL_LENGTH, validators=[require_https]
    )
    any_deployment = models.BooleanField(
        _("accept any deployment"),
        default=False,
        help_text=_("For Canvas, which makes one for each account or course that adds the app."),
    )

    launched_at = models.DateTimeField(_("latest launch"), null=True, editable=False)
    refused_at = models.DateTimeField(null=True, editable=False)
    refusal = models.TextField(blank=True, editable=False)

    class Meta:
        verbose_name = _("LMS registration")
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="lti_one_registration")
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def lock(cls, pk: int) -> "Registration":
        """Make changes to one LMS's people, courses and links happen one at a time."""
        return cls.objects.select_for_update(no_key=True).get(pk=pk)


def _invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


class Invitation(models.Model):
    """Leave for one LMS to register itself with a school."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    school = models.ForeignKey(School, models.CASCADE, related_name="+")
    name = models.CharField(_("name of the LMS"), max_length=200, help_text=_("For your own use."))
    expires_at = models.DateTimeField(default=_invitation_expiry, editable=False)
    used_at = models.DateTimeField(null=True, editable=False)
    registration = models.ForeignKey(Registration, models.SET_NULL, null=True, editable=False)

    class Meta:
        verbose_name = _("connection link")

    def __str__(self) -> str:
        return self.name

    @property
    def works(self) -> bool:
        return self.used_at is None and timezone.now() < self.expires_at


class Deployment(models.Model):
    """One place where the LMS's admin has installed us."""

    registration = models.ForeignKey(Registration, models.CASCADE, related_name="deployments")
    lms_id = models.CharField(_("deployment ID"), max_length=MAX_ID_LENGTH)

    class Meta:
        verbose_name = _("deployment")
        constraints = [
            models.UniqueConstraint(fields=["registration", "lms_id"], name="lti_one_deployment")
        ]

    def __str__(self) -> str:
        return self.lms_id


class ToolKey(models.Model):
    """A key that we sign with. `keys` says which one signs, and which are published."""

    sealed = models.TextField(default="", help_text=_("The private key, encrypted."))
    public_jwk = models.JSONField(default=dict)
    signs_from = models.DateTimeField(_("signs from"), default=timezone.now)

    class Meta:
        verbose_name = _("signing key")

    def __str__(self) -> str:
        return f"{self.public_jwk['kid'][:12]}…"


class UsedNonce(models.Model):
    """Proof that a login has had its launch. The primary key makes the check atomic."""

    value = models.CharField(max_length=64, primary_key=True)
    used_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Nonce used at {self.used_at}"


class LmsUser(models.Model):
    registration = models.ForeignKey(Registration, models.PROTECT)
    lms_id = models.CharField(max_length=MAX_ID_LENGTH)
    person = models.OneToOneField(Person, models.CASCADE, related_name="lms_user")
    has_launched = models.BooleanField(default=False, help_text=_("Or is known from a list alone."))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["registration", "lms_id"], name="lti_one_user")
        ]

    def __str__(self) -> str:
        return f"LMS user {self.pk}"

    @property
    def is_test_student(self) -> bool:
        return self.person.is_test


class Context(models.Model):
    """A course in the LMS. LTI makes its id unique only within a deployment."""

    deployment = models.ForeignKey(Deployment, models.PROTECT)
    lms_id = models.CharField(max_length=MAX_ID_LENGTH)
    course = models.OneToOneField(Course, models.CASCADE, related_name="lms_context")

    roster_url = models.URLField(max_length=MAX_URL_LENGTH, blank=True)
    roster_due_at = models.DateTimeField(null=True, db_index=True)
    roster_read_at = models.DateTimeField(null=True)
    roster_took_s = models.FloatField(default=0)
    roster_problem = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["deployment", "lms_id"], name="lti_one_context")
        ]

    def __str__(self) -> str:
        return f"LMS course {self.lms_id}"


class Seat(models.Model):
    """How we know that someone is in a course: her launch, the LMS's list, or both."""

    membership = models.OneToOneField(Membership, models.CASCADE, related_name="seat")
    launched_at = models.DateTimeField(null=True)
    listed_as = models.CharField(max_length=16, blank=True, help_text=_("Her role in the list."))

    def __str__(self) -> str:
        return f"Seat {self.pk}"


class ContentRequest(models.Model):
    """A deep-linking request, kept while its teacher is in the picker."""

    visit = models.OneToOneField(Visit, models.CASCADE, related_name="+")
    deployment = models.ForeignKey(Deployment, models.CASCADE)
    return_url = models.TextField()
    data = models.JSONField(null=True, help_text=_("The LMS wants it back as it was."))
    takes_line_item = models.BooleanField()

    def __str__(self) -> str:
        return f"Content request {self.pk}"


class Choice(models.Model):
    """What a teacher chose in the picker. Every copy of the LMS's link carries its id."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    registration = models.ForeignKey(Registration, models.CASCADE, related_name="choices")
    assignment = models.OneToOneField(Assignment, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return str(self.id)


class ResourceLink(models.Model):
    """An activity in the LMS, and what its launches told us about its gradebook column."""

    context = models.ForeignKey(Context, models.CASCADE)
    lms_id = models.CharField(max_length=MAX_ID_LENGTH)
    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="lms_link")
    choice = models.ForeignKey(Choice, models.SET_NULL, null=True, related_name="links")
    line_item_url = models.URLField(max_length=MAX_URL_LENGTH, blank=True)
    line_items_url = models.URLField(max_length=MAX_URL_LENGTH, blank=True)
    scopes = models.JSONField(default=list)
    lost_dates = models.BooleanField(default=False, help_text=_("When it was copied."))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["context", "lms_id"], name="lti_one_link")]

    def __str__(self) -> str:
        return f"LMS activity {self.lms_id}"
