"""The part of her course's queue that a teacher is working through."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from lms_plugin.web.access import Viewer
from lms_plugin.web.review.forms import ASSIGNMENT, COURSE, OutcomeForm, ScopeForm
from speaking import marking
from speaking.models import Counts
from speaking.models.groups import Group
from speaking.models.marks import QueueEntry, Why


def outcome_of(request: HttpRequest, viewer: Viewer) -> dict[str, Any]:
    form = OutcomeForm(request.GET)
    outcome = form.cleaned_data if form.is_valid() else {}
    if saved := outcome.get("saved"):
        outcome["saved"] = take = viewer.takes.filter(pk=saved).first()
        if take and take.review and take.item.assignment.counted_try == Counts.BEST:
            # Marking her best try down makes the next best count.
            others = QueueEntry.objects.filter(
                submission__in=take.attempt.submissions.filter(item=take.item)
            )
            outcome["instead"] = others.filter(why__gte=Why.FLAGGED).first()
    return outcome


@dataclass(frozen=True, slots=True)
class Scope:
    viewer: Viewer
    is_course: bool
    group: Group | None

    @classmethod
    def of(cls, request: HttpRequest, viewer: Viewer) -> "Scope":
        form = ScopeForm(request.GET)
        if not form.is_valid():
            raise Http404
        group = form.cleaned_data["group"]
        if group:
            group = get_object_or_404(Group, pk=group, course=viewer.membership.course_id)
        return cls(viewer, form.cleaned_data["scope"] == COURSE, group)

    @property
    def entries(self) -> QuerySet[QueueEntry]:
        assignment = None if self.is_course else self.viewer.assignment
        return marking.queue(self.viewer.membership.course_id, assignment, self.group)

    @property
    def query(self) -> str:
        query = {"scope": COURSE if self.is_course else ASSIGNMENT}
        return urlencode(query | ({"group": self.group.pk} if self.group else {}))

    def url(self, name: str, *args: int, **more: int) -> str:
        query = "&".join(filter(None, [self.query, urlencode(more)]))
        return f"{reverse(name, args=args)}?{query}"

    def after(self, entry: QueueEntry | None) -> QuerySet[QueueEntry]:
        """All of it, for a take that has left the queue."""
        if entry is None:
            return self.entries
        return self.entries.filter(
            Q(why__gt=entry.why)
            | Q(why=entry.why, doubt__lt=entry.doubt)
            | Q(why=entry.why, doubt=entry.doubt, pk__gt=entry.pk)
        )

    def next_take(self, entry: QueueEntry | None) -> int | None:
        return self.after(entry).values_list("pk", flat=True).first()

    def previous_take(self, entry: QueueEntry) -> int | None:
        before = self.entries.filter(
            Q(why__lt=entry.why)
            | Q(why=entry.why, doubt__gt=entry.doubt)
            | Q(why=entry.why, doubt=entry.doubt, pk__lt=entry.pk)
        )
        return before.values_list("pk", flat=True).last()
