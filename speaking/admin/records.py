"""Django admin. What services write is read-only here, so that no edit can skip a rule."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from speaking import models
from speaking.services.outbox import resend_grades
from speaking.services.scoring import retry_failed_takes
from speaking.services.voices import retry_voices


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class RecordAdmin(ReadOnly, admin.ModelAdmin):
    list_filter = ["school"]
    ordering = ["-pk"]

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return admin.ModelAdmin.has_change_permission(self, request)


class RecordInline(ReadOnly, admin.TabularInline):
    pass


class MembershipInline(RecordInline):
    model = models.Membership
    fields = ["person", "course", "role", "active"]


class UnitItemInline(RecordInline):
    model = models.UnitItem
    fields = ["version"]


class AssignmentItemInline(RecordInline):
    model = models.AssignmentItem
    fields = ["version", "removed"]


class EvaluationInline(RecordInline):
    model = models.Evaluation
    fields = readonly_fields = ("created_at", "mark", "reason", "model_versions")


class ReviewInline(RecordInline):
    model = models.Review
    fields = readonly_fields = ("created_at", "teacher", "mark")


@admin.register(models.School)
class SchoolAdmin(admin.ModelAdmin):
    list_display = ["name", "created_at"]
    search_fields = ["name"]


@admin.register(models.Course)
class CourseAdmin(RecordAdmin):
    list_display = ["__str__", "school"]
    search_fields = ["title"]
    inlines = [MembershipInline]


@admin.register(models.Person)
class PersonAdmin(RecordAdmin):
    list_display = ["__str__", "school"]
    search_fields = ["name"]
    inlines = [MembershipInline]


@admin.register(models.Unit)
class UnitAdmin(RecordAdmin):
    list_display = ["title", "key", "level", "owner", "shared", "school"]
    inlines = [UnitItemInline]


@admin.register(models.Assignment)
class AssignmentAdmin(RecordAdmin):
    list_display = ["title", "course", "purpose", "attempts_per_task", "closes_at", "feedback"]
    list_filter = ["purpose", "school"]
    search_fields = ["title"]
    inlines = [AssignmentItemInline]


@admin.register(models.Submission)
class SubmissionAdmin(RecordAdmin):
    list_display = ["__str__", "student", "version", "state", "standing", "flag", "created_at"]
    list_filter = ["state", "standing", "flag", "school"]
    search_fields = ["student__name"]
    # Recordings have no public address for admin to link to.
    exclude = ["audio"]
    inlines = [EvaluationInline, ReviewInline]
    actions = ["retry"]

    @admin.action(description=_("Mark the failed takes again"), permissions=["retry"])
    def retry(self, request: HttpRequest, takes: QuerySet[models.Submission]) -> None:
        count = retry_failed_takes(takes)
        self.message_user(request, _("Takes queued: %(count)d.") % {"count": count})


@admin.register(models.Turn)
class TurnAdmin(RecordAdmin):
    list_display = ["student", "item", "created_at", "ends_at"]
    search_fields = ["student__name"]


@admin.register(models.Reopening)
class ReopeningAdmin(RecordAdmin):
    list_display = ["student", "item", "teacher", "created_at"]
    search_fields = ["student__name"]


@admin.register(models.Grade)
class GradeAdmin(RecordAdmin):
    list_display = ["student", "assignment", "value", "delivery", "sent_at", "error"]
    list_filter = ["delivery", "school"]
    search_fields = ["student__name"]
    actions = ["retry"]

    @admin.action(description=_("Send the grades again"), permissions=["retry"])
    def retry(self, request: HttpRequest, grades: QuerySet[models.Grade]) -> None:
        count = resend_grades(grades)
        self.message_user(request, _("Grades queued: %(count)d.") % {"count": count})


@admin.register(models.ModelVoice)
class ModelVoiceAdmin(RecordAdmin):
    list_display = ["__str__", "assignment", "slow", "made", "tries_left", "reason"]
    exclude = ["upload", "audio", "words"]
    actions = ["retry"]

    @admin.display(boolean=True, description=_("Made"))
    def made(self, voice: models.ModelVoice) -> bool:
        return bool(voice.audio)

    @admin.action(description=_("Make the missing voices again"), permissions=["retry"])
    def retry(self, request: HttpRequest, voices: QuerySet[models.ModelVoice]) -> None:
        self.message_user(request, _("Voices queued: %(count)d.") % {"count": retry_voices(voices)})
