"""Putting a score in a column without undoing what a teacher did there. Each LMS has its way."""

import time
from contextlib import suppress
from dataclasses import replace

from django.utils.translation import gettext as _
from pylti1p3.exception import LtiServiceException

from lms_plugin.lti.ags import Cell, Column, Score, Unreadable
from speaking.gradebook import ChangedInLms, DueGrade

CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
CANVAS_MAXIMUM = 997
"""Canvas divides a result by the column's points only if a person gave the grade. On a scale
that no column has, our result reads back wrong exactly when it has kept a teacher's grade."""


def comment_on(grade: DueGrade) -> str:
    if grade.complete and grade.late:
        return _("Every task is marked. Some came after the due date.")
    if grade.complete:
        return _("Every task is marked. Open the activity to see your feedback.")
    return _("Not finished: a task that has no mark yet counts as 0.")


def put_in_moodle(column: Column, score: Score) -> None:
    """A teacher's override lies over our grade and survives it, so ours can always be sent.

    The comment always goes too, or Moodle would erase the feedback.
    """
    try:
        column.post(score)
    except LtiServiceException as error:
        if error.response.status_code != 409:
            raise
        # Moodle refuses a score from the same second as its last. That one may be this one,
        # sent just before a crash, or an older one, so a conflict does not mean "done".
        if (cell := _read_back(column, score)) and cell.holds(score):
            return
        time.sleep(1)
        column.post(score)
    if (cell := _read_back(column, score)) and not cell.has(score.value):
        raise ChangedInLms(
            _("A teacher’s override stands. To use Oracy’s grade, remove it in Moodle."), cell.value
        )


def put_in_canvas(column: Column, score: Score, grade: DueGrade, review_url: str) -> None:
    cell = _ours(column, score, grade)

    def post(*, comments: bool = False, hands_in: bool = False, defers: bool = False) -> None:
        options = {
            "new_submission": hands_in,
            "prioritize_non_tool_grade": defers,
            "submission_type": "basic_lti_launch",
            "submission_data": review_url,
            "submitted_at": score.submitted_at.isoformat("T", "milliseconds"),
        }
        sent = score if comments else replace(score, comment="")
        column.post(sent, CANVAS_MAXIMUM, {CANVAS_SUBMISSION: options})

    # Each comment that we send is added to the others, and each submission uses an attempt.
    news = cell is None or cell.comment != score.comment
    # If only the due date has moved, it is the same work.
    otherwise = replace(score, comment=comment_on(replace(grade, late=not grade.late)))
    # Unfinished work is not handed in: with no attempt left, Canvas would shut her out of the rest.
    hands_in = news and score.complete and not (cell and cell.holds(otherwise))
    # A grade that a teacher gave before our first leaves no result, and does not show through a 0.
    unsure = not grade.replaces and (cell is None or cell.has(0))
    try:
        post(comments=news, hands_in=hands_in, defers=unsure)
    except LtiServiceException as error:
        if not hands_in or error.response.status_code != 422:
            raise
        post(comments=news, defers=unsure)
    if unsure and (after := _read_back(column, score)) and not after.has(score.value):
        raise ChangedInLms(_("A teacher had given a grade in Canvas already."))
    if unsure and cell and score.value:
        post()


def put_in_any_lms(column: Column, score: Score, grade: DueGrade) -> None:
    cell = _ours(column, score, grade)
    if not (cell and cell.holds(score)):
        column.post(score)


def _ours(column: Column, score: Score, grade: DueGrade) -> Cell | None:
    """What the column holds for her. Raises unless we may write over it."""
    first = grade.sent_value is None
    try:
        cell = column.read(score.user_id)
    except Unreadable:
        if grade.replaces or (first and len(grade.ours) <= 1):
            return None
        raise ChangedInLms(
            _("The LMS does not let Oracy read grades, so a teacher’s change could be lost.")
        ) from None
    if cell is None or grade.replaces or (first and cell.value is None):
        return cell
    teachers = grade.lms_value is not None and cell.has(grade.lms_value)
    if teachers or not any(map(cell.has, grade.ours)):
        # Over a teacher's earlier grade, Canvas's result is ours on the wrong scale.
        raise ChangedInLms(_("A teacher changed it in the LMS."), None if first else cell.value)
    return cell


def _read_back(column: Column, score: Score) -> Cell | None:
    with suppress(Unreadable):
        return column.read(score.user_id)
    return None
