from django import template

from lms_plugin.web.access import Viewer
from speaking.models.surveys import Round
from speaking.surveys.asking import round_to_ask

register = template.Library()


@register.simple_tag
def unanswered_survey(viewer: Viewer) -> Round | None:
    """For a student who put it off, or has changed her mind about skipping it."""
    if viewer.membership.is_teacher or viewer.assignment.is_exam:
        return None
    return round_to_ask(viewer.membership, skipped_too=True)
