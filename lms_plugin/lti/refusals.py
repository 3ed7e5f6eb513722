"""Why a launch is turned away, in words for the person who sees the page."""

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _


class LaunchRefused(Exception):
    """The exception's text is the detail for an admin. It never holds a name or a token."""

    status = 400
    is_for_admin = False
    """Its reader is an admin, who wants the detail at once."""
    title: Promise | str = _("This activity could not be opened")
    advice: Promise | str = _(
        "Go back to your course and open it again. If that does not help, tell your teacher."
    )


class NotRegistered(LaunchRefused):
    status = 403
    title = _("Oracy is not connected to this site")
    advice = _("Ask your teacher to show this page to the site’s administrator.")


class Stale(LaunchRefused):
    title = _("This page has expired")
    advice = _("Go back to your course and open the activity again. Your work is safe.")


class NoCourseRole(LaunchRefused):
    status = 403
    title = _("This activity is for the course’s students and teachers")
    advice = _("If you are one of them, ask your teacher to check that you are enrolled.")


class TeachersOnly(LaunchRefused):
    status = 403
    title = _("Only a teacher can add an activity")
    advice = _("If you teach this course, ask the site’s administrator to check your role.")


class LmsUnreachable(LaunchRefused):
    status = 502
    title = _("Oracy could not reach your course’s site")
    advice = _("Wait a minute, then open the activity again from your course.")


class NotHerWork(LaunchRefused):
    status = 403
    title = _("This work is not yours to see")
    advice = _("Only the student who did it, and her teachers in that course, can open it.")


class LinkSpent(LaunchRefused):
    status = 403
    title = _("This connection link does not work")
    advice = _("A link works once, for a week. Ask Oracy’s administrator for a new one.")


class NotConnected(LaunchRefused):
    status = 502
    is_for_admin = True
    title = _("Oracy could not connect to this LMS")
    advice = _("The link has not been used up. Mend what is wrong, then paste it in again.")
