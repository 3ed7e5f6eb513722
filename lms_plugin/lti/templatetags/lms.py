"""What a teacher's pages say of her LMS."""

from typing import Any

from django import template

from lms_plugin.lti.models import Context, ResourceLink
from speaking.models import Assignment, Membership

register = template.Library()


@register.inclusion_tag("lti/roster_state.html")
def roster_state(teacher: Membership) -> dict[str, Any]:
    courses = Context.objects.select_related("deployment__registration")
    return {"lms": courses.filter(course=teacher.course_id).first()}


@register.inclusion_tag("lti/copy_note.html")
def copy_note(assignment: Assignment) -> dict[str, Any]:
    """Until she sets a date, or a student begins."""
    links = ResourceLink.objects.filter(
        assignment=assignment, lost_dates=True, assignment__due_at=None, assignment__closes_at=None
    )
    return {"shown": links.filter(assignment__attempts=None).exists()}
