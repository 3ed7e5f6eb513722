"""What a bearer token may reach: its own assignment, and in it what its role allows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.db.models import BigIntegerField, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from lms_plugin.web import visits
from lms_plugin.web.models import Visit
from speaking import errors, queries
from speaking.models import Assignment, AssignmentItem, Membership, Submission
from speaking.services.access import require_teacher, require_teaching

View = Callable[..., HttpResponseBase]

_STATUSES: dict[type[errors.Refused], int] = {
    errors.NotAllowed: 403,
    errors.NoAttemptsLeft: 409,
    errors.Changed: 409,
    errors.TooLarge: 413,
    errors.StorageUnavailable: 503,
    errors.TryLater: 429,
    errors.Refused: 400,
}


@dataclass(frozen=True, slots=True)
class Viewer:
    """A visit to an assignment."""

    visit: Visit
    membership: Membership
    assignment: Assignment

    @property
    def items(self) -> QuerySet[AssignmentItem]:
        """The assignment's tasks, removed ones too, and the course's practice."""
        return AssignmentItem.objects.filter(
            Q(assignment=self.assignment) | ~Q(assignment__practises=""),
            assignment__course=self.membership.course_id,
        ).select_related("assignment", "version")

    @property
    def takes(self) -> QuerySet[Submission]:
        """A teacher reaches every take in her course, since one queue holds them all."""
        takes = queries.takes_visible_to(self.membership)
        return takes if self.membership.is_teacher else takes.filter(item__in=self.items)

    @property
    def own_takes(self) -> QuerySet[Submission]:
        return self.takes.filter(student=self.membership.person_id)


def session_over() -> JsonResponse:
    message = _("Open this activity again from your course.")
    return JsonResponse({"message": message}, status=401, headers={"WWW-Authenticate": "Bearer"})


def refusal(error: errors.Refused) -> JsonResponse:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return JsonResponse({"code": error.code, "message": str(error)}, status=status)


def with_visit(view: View) -> View:
    """Pass the token's `Visit`. No cookie grants anything here, so there is no request to forge."""

    @wraps(view)
    def checked(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        visit = visits.resume(request.headers.get("Authorization", ""))
        if visit is None:
            return session_over()
        # SQLite cannot even look for such a number in a foreign key.
        if any(type(part) is int and part > BigIntegerField.MAX_BIGINT for part in kwargs.values()):
            raise Http404
        try:
            return view(request, visit, **kwargs)
        except errors.Refused as error:
            return refusal(error)

    return csrf_exempt(never_cache(checked))


def with_viewer(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, visit: Visit, **kwargs: Any) -> HttpResponseBase:
        if visit.assignment is None:
            raise errors.NotAllowed(_("This link has no assignment."))
        return view(request, Viewer(visit, visit.membership, visit.assignment), **kwargs)

    return with_visit(checked)


def with_teacher(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, viewer: Viewer, **kwargs: Any) -> HttpResponseBase:
        require_teacher(viewer.membership, viewer.assignment)
        return view(request, viewer, **kwargs)

    return with_viewer(checked)


def with_teaching(view: View) -> View:
    """Pass a teacher's `Visit`, which may have no assignment."""

    @wraps(view)
    def checked(request: HttpRequest, visit: Visit, **kwargs: Any) -> HttpResponseBase:
        require_teaching(visit.membership)
        return view(request, visit, **kwargs)

    return with_visit(checked)


def with_picker(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, visit: Visit, **kwargs: Any) -> HttpResponseBase:
        if not visit.is_picker:
            raise errors.NotAllowed(_("To set a unit, add an activity to your course."))
        return view(request, visit, **kwargs)

    return with_teaching(checked)
