"""The LMS's gradebook, as the outbox in `speaking` wants to see it."""

from collections.abc import Iterator
from contextlib import contextmanager

import requests
from django.utils.translation import gettext as _
from pylti1p3.exception import LtiException, LtiServiceException

from lms_plugin.lti import scores
from lms_plugin.lti.adapter import Connector, NoAccessToken
from lms_plugin.lti.addresses import review_url
from lms_plugin.lti.ags import SCORE_SCOPE, Column, ColumnMissing, GradeService, Score
from lms_plugin.lti.models import Family, LmsUser, ResourceLink
from speaking.gradebook import (
    DueGrade,
    GradebookError,
    GradebookUnavailable,
    GradeRefused,
    NoColumn,
)


class LtiGradebook:
    def send(self, grade: DueGrade) -> None:
        links = ResourceLink.objects.select_related("context__deployment__registration")
        link = links.filter(assignment=grade.assignment_id).first()
        if link is None:
            raise NoColumn(_("The assignment is not an activity in an LMS."))
        registration = link.context.deployment.registration
        if not registration.enabled:
            raise GradebookUnavailable(_("The connection to the LMS is turned off."))
        if SCORE_SCOPE not in link.scopes:
            raise NoColumn(_("The LMS does not let Oracy send grades for this activity."))
        user = LmsUser.objects.filter(registration=registration, person=grade.student_id).first()
        if user is None:
            raise GradeRefused(_("The student has never come from this LMS."))

        comment = scores.comment_on(grade)
        score = Score(user.lms_id, grade.value, grade.complete, comment, grade.submitted_at)

        def write(column: Column) -> None:
            if registration.family == Family.MOODLE:
                scores.put_in_moodle(column, score)
            elif registration.family == Family.CANVAS:
                scores.put_in_canvas(column, score, grade, review_url(link, user.person))
            else:
                scores.put_in_any_lms(column, score, grade)

        with _as_gradebook_errors(user), Connector(registration) as connector:
            GradeService(connector, link).with_column(write)


@contextmanager
def _as_gradebook_errors(user: LmsUser) -> Iterator[None]:
    """In our own words only: what an LMS says in an error can name the student."""
    try:
        yield
    except ColumnMissing:
        raise NoColumn(_("The activity has no column in the LMS’s gradebook.")) from None
    except NoAccessToken as error:
        message = _("The LMS gave no access token.")
        raise GradebookUnavailable(f"{message} {error.explanation}") from None
    except LtiServiceException as error:
        status = error.response.status_code
        if status == 422 and user.is_test_student:
            raise NoColumn(_("This Canvas takes no grades for its test student.")) from None
        # Canvas says of an old timestamp what Moodle says of someone who is no student.
        too_old = status == 400 and user.registration.family == Family.CANVAS
        raise _error_for(status, 409 if too_old else status) from None
    except (requests.ConnectionError, requests.Timeout):
        raise GradebookUnavailable(_("The LMS did not answer.")) from None
    except (requests.RequestException, LtiException):
        raise GradebookUnavailable(_("The LMS’s answer was not a grade service’s.")) from None


def _error_for(status: int, meaning: int) -> GradebookError:
    """All but a plain no may pass by itself."""
    not_gradable = _(
        "The LMS refused the grade. The student may have left the course, or the activity may be"
        " closed or unpublished."
    )
    not_allowed = _("The LMS does not let Oracy write to this column.")
    reasons = {
        400: not_gradable,
        422: not_gradable,
        401: not_allowed,
        403: not_allowed,
        404: _("The LMS cannot find the column."),
        409: _("The LMS holds a newer change. If this lasts, its clock differs from ours."),
        500: _("The LMS could not save the grade. The column may be locked."),
    }
    reason = reasons.get(meaning, _("The LMS is not available."))
    kind = GradeRefused if reason is not_gradable else GradebookUnavailable
    return kind(f"{reason} (HTTP {status})")
