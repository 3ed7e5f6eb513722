"""Pages that a student is shown on the way to her tasks."""

from collections.abc import Callable

from lms_plugin.web.access import Viewer
from lms_plugin.web.open_answers import consent
from lms_plugin.web.surveys.answering import survey_at_launch

DETOURS: list[Callable[[Viewer], str | None]] = [
    consent.detour,
    survey_at_launch,
]
"""Each gives the address of its page, or None once she has answered or skipped it."""


def detour_for(viewer: Viewer) -> str | None:
    if viewer.membership.is_teacher:
        return None
    return next(filter(None, (detour(viewer) for detour in DETOURS)), None)
