"""One activity's gradebook column, through LTI Assignment and Grade Services."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from requests.models import PreparedRequest

from lms_plugin.lti.adapter import Connector
from lms_plugin.lti.models import ResourceLink

_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
SCORE_SCOPE = _SCOPE + "score"
SCOPES = {_SCOPE + name for name in ("score", "result.readonly", "lineitem", "lineitem.readonly")}


@dataclass(frozen=True, slots=True)
class Score:
    user_id: str
    value: float
    """From 0 to 100."""
    complete: bool
    comment: str
    submitted_at: datetime


@dataclass(frozen=True, slots=True)
class Cell:
    """What a column holds for one student."""

    value: float | None
    """From 0 to 100. None when someone has cleared it."""
    comment: str

    def has(self, value: float) -> bool:
        return self.value is not None and math.isclose(self.value, value, abs_tol=0.005)

    def holds(self, score: Score) -> bool:
        return self.has(score.value) and self.comment == score.comment


class ColumnMissing(Exception):
    """The LMS has no column for this activity."""


class Unreadable(Exception):
    """The LMS does not let us see what the column holds."""


@dataclass(frozen=True, slots=True)
class Column:
    service: AssignmentsGradesService
    url: str

    def read(self, user_id: str) -> Cell | None:
        """None if she has no result yet. Raises `Unreadable`."""
        if not self.service.can_read_grades():
            raise Unreadable
        try:
            results = self.service.get_grades(LineItem({"id": _query(self.url, user_id=user_id)}))
        except LtiServiceException as error:
            # Moodle's tokens silently lack a scope that it no longer permits.
            if error.response.status_code in (401, 403):
                raise Unreadable from error
            raise
        for result in results:
            if str(result.get("userId")) == user_id:
                given, maximum = result.get("resultScore"), result.get("resultMaximum") or 1
                value = None if given is None else round(100 * given / maximum, 4)
                return Cell(value, result.get("comment") or "")
        return None

    def post(self, score: Score, maximum: int = 100, extras: Mapping[str, Any] = {}) -> None:
        grade = (
            Grade()
            .set_user_id(score.user_id)
            # Stamped now, not when it was earned: both LMSs refuse a time before their last change.
            .set_timestamp(timezone.now().isoformat(timespec="milliseconds"))
            .set_score_given(round(score.value * maximum / 100, 6))
            .set_score_maximum(maximum)
            .set_activity_progress("Completed" if score.complete else "InProgress")
            # Any other progress erases the grade.
            .set_grading_progress("FullyGraded")
            .set_extra_claims(
                {"submission": {"submittedAt": score.submitted_at.isoformat("T", "milliseconds")}}
                | dict(extras)
            )
        )
        if score.comment:
            grade.set_comment(score.comment)
        self.service.put_grade(grade, LineItem({"id": self.url}))


class GradeService:
    """Raises `ColumnMissing`, and the exceptions of pylti1p3 and requests."""

    def __init__(self, connector: Connector, link: ResourceLink) -> None:
        self.link = link
        # An admin can take scopes away, so ask only for those that the latest launch listed.
        scopes: list = sorted(SCOPES.intersection(link.scopes))
        self.service = AssignmentsGradesService(connector, {"scope": scopes})

    def with_column(self, write: Callable[[Column], None]) -> None:
        url = self.link.line_item_url or self._find_column()
        try:
            write(Column(self.service, url))
        except LtiServiceException as error:
            # Moodle answers either way for a column that was deleted. Another may have its place.
            if error.response.status_code not in (403, 404) or not self._can_list_columns():
                raise
            replacement = self._find_column()
            if replacement == url:
                raise
            write(Column(self.service, replacement))

    def _can_list_columns(self) -> bool:
        return bool(self.link.line_items_url) and self.service.can_read_lineitem()

    def _find_column(self) -> str:
        """Ask the LMS, and remember. No column is ever made: the teacher may want no grade."""
        columns = self._list_columns() if self._can_list_columns() else []
        known = self.link.line_item_url
        # Of several, the first is the one that came with the activity.
        found = known if known in columns else next(iter(columns), "")
        ResourceLink.objects.filter(pk=self.link.pk, line_item_url=known).update(
            line_item_url=found
        )
        if not found:
            raise ColumnMissing
        return found

    def _list_columns(self) -> list[str]:
        columns = []
        seen = set()
        page: str | None = _query(self.link.line_items_url, resource_link_id=self.link.lms_id)
        while page and page not in seen:
            seen.add(page)
            items, page = self.service.get_lineitems_page(page)
            # An LMS that ignored the filter must not get the grade in another activity's column.
            columns += [i["id"] for i in items if str(i.get("resourceLinkId")) == self.link.lms_id]
        return columns


def _query(url: str, **parameters: str) -> str:
    request = PreparedRequest()
    request.prepare_url(url, parameters)
    return str(request.url)
