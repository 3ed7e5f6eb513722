"""Surveys and their dates. Replies are not registered: nobody reads one, not even an admin."""

from django.contrib import admin

from speaking.admin.records import RecordAdmin, RecordInline
from speaking.models.surveys import Round, Survey


class RoundInline(RecordInline):
    model = Round
    fields = ["stage", "opens_at", "opened_at", "closes_at", "closed_at"]


@admin.register(Survey)
class SurveyAdmin(RecordAdmin):
    list_display = ["title", "course", "created_at"]
    list_select_related = ["course"]
    inlines = [RoundInline]
