"""What each LMS's gradebook does with a tool's score, and with a teacher's own grade."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from lms_plugin.sandbox import families
from lms_plugin.sandbox.models import Column, Enrolment, Mark, User
from lms_plugin.sandbox.refusals import Refusal


@dataclass(frozen=True, slots=True)
class Score:
    user_id: str
    timestamp: datetime
    grading_progress: str
    given: float | None
    maximum: float | None
    comment: str
    submitted_at: datetime | None
    options: dict[str, Any]
    """Canvas's own."""


@transaction.atomic
def record(column: Column, score: Score) -> None:
    (_record_in_canvas if column.course.site.is_canvas else _record_in_moodle)(column, score)


def result(mark: Mark) -> dict[str, Any] | None:
    """What a tool reads back. In Canvas that is its last score, and not the gradebook's cell."""
    column = mark.column
    if not column.course.site.is_canvas:
        given, maximum = mark.value, column.maximum
    elif mark.timestamp is None:
        return None
    else:
        given, maximum = mark.result_score, mark.result_maximum or column.maximum
        if given is not None and mark.override is not None:
            # It takes the number for a teacher's points, even where her grade came first.
            given *= maximum / column.maximum
    row = {} if given is None else {"resultScore": given, "resultMaximum": maximum}
    return row | ({"comment": mark.feedback} if mark.feedback else {})


def override(column: Column, user: User, value: float | None) -> None:
    """None takes an override away in Moodle, and clears the grade in Canvas."""
    change: dict[str, Any] = {"override": value, "modified_s": int(time.time())}
    if column.course.site.is_canvas:
        change |= {"from_tool": None, "result_score": value}
    column.marks.update_or_create(user=user, defaults=change)


def _mark_of(column: Column, user_id: str, roles: list[str], status: int) -> Mark:
    family = families.of(column.course.site)
    for row in column.course.enrolments.filter(role__in=roles).select_related("user"):
        if family.user_id(row.user) == user_id:
            return Mark.objects.select_for_update().get_or_create(column=column, user=row.user)[0]
    raise Refusal(status, "This user cannot be graded in this course.")


def _record_in_moodle(column: Column, score: Score) -> None:
    if score.given is not None and not score.maximum:
        raise Refusal(400, "A score needs its maximum.")
    mark = _mark_of(column, score.user_id, [Enrolment.Role.STUDENT], 400)
    # The mark is dated by the LMS's own clock, in whole seconds, whatever the score said.
    if int(score.timestamp.timestamp()) <= mark.modified_s:
        raise Refusal(409, "The gradebook holds a mark that is as new as this score, or newer.")
    if column.locked:
        raise Refusal(500, "The mark could not be saved.")
    # A score replaces the whole mark: what it leaves out is erased.
    mark.from_tool = None
    if score.given is not None and score.maximum and score.grading_progress == "FullyGraded":
        mark.from_tool = round(min(max(score.given / score.maximum, 0), 1) * column.maximum, 5)
    mark.feedback = score.comment
    mark.modified_s = int(time.time())
    mark.scores_accepted += 1
    mark.save()


def _record_in_canvas(column: Column, score: Score) -> None:
    course, activity, options = column.course, column.activity, score.options
    if course.concluded:
        raise Refusal(404 if course.site.older else 422, "This course has concluded.")
    roles = [Enrolment.Role.STUDENT, *([] if course.site.older else [Enrolment.Role.TEST_STUDENT])]
    mark = _mark_of(column, score.user_id, list(roles), 422)
    if activity and not activity.published:
        raise Refusal(422, "This assignment is not published.")
    if mark.timestamp and score.timestamp < mark.timestamp:
        raise Refusal(400, "The result is newer than this score.")
    graded = score.given is not None and score.grading_progress in ("FullyGraded", "PendingManual")
    if graded and ((score.given or 0) < 0 or not score.maximum):
        raise Refusal(422, "A score needs its maximum, and cannot be negative.")
    if score.submitted_at and score.submitted_at > timezone.now() + timedelta(minutes=1):
        raise Refusal(400, "The submission is dated in the future.")

    if options.get("new_submission", True):
        if activity and activity.allowed_attempts and mark.attempts >= activity.allowed_attempts:
            raise Refusal(422, "No attempt is left.")
        mark.attempts += 1
        mark.submitted_at = score.submitted_at or timezone.now()
        if options.get("submission_type") == "basic_lti_launch":
            mark.submission_url = options.get("submission_data", "")
    kept = graded and options.get("prioritize_non_tool_grade") and mark.value is not None
    if not (kept or options.get("preserve_score")):
        share = (score.given or 0) / (score.maximum or 1)
        mark.from_tool, mark.override = round(share * column.maximum, 5) if graded else None, None
    if score.comment:
        mark.feedback = score.comment
        mark.comments.append(score.comment)
    mark.result_score, mark.result_maximum = score.given, score.maximum
    mark.timestamp = score.timestamp
    mark.scores_accepted += 1
    mark.save()
