"""Where a new link's tasks come from: the picker, or the link that it is a copy of.

No LMS says which link a copy was made from, or even that a course has been copied. Nothing is
taken from another registration.
"""

from uuid import UUID

from django.db.models import QuerySet

from lms_plugin.lti.claims import Launch
from lms_plugin.lti.models import MAX_TITLE_LENGTH, Choice, Context, ResourceLink
from speaking.models import Assignment, Release
from speaking.services.assignments import assign_unit, copy_assignment


def choice_in(context: Context, launch: Launch) -> Choice | None:
    """None too for a course that was restored from another LMS, or from another server."""
    try:
        choice_id = UUID(launch.custom.choice_id)
    except ValueError:
        return None
    return context.deployment.registration.choices.filter(pk=choice_id).first()


def follow_choice(link: ResourceLink, choice: Choice, launch: Launch) -> None:
    """The link is new, is a copy of another, or has had its content selected again."""
    course, links = link.context.course, choice.links.order_by("pk")
    source = (
        _nearest(links, [link.context.lms_id, *launch.custom.earlier_contexts])
        or choice.assignment
        or next((other.assignment for other in links), None)
    )
    unclaimed = course.assignments.filter(pk=choice.assignment_id or 0, lms_link=None)
    if link.pk is None:
        link.assignment = unclaimed.first() or assign_unit(course=course, unit=None)
    if source and source != link.assignment:
        _copy(source, link, just_picked=source in unclaimed)
    link.choice = choice
    link.save()
    # If content was selected again, the picker's assignment has served its purpose.
    unclaimed.delete()


def follow_namesake(link: ResourceLink, launch: Launch) -> bool:
    """A link that never went through the picker has no id of ours, so its name must do."""
    namesakes = ResourceLink.objects.filter(
        context__deployment__registration=link.context.deployment.registration_id,
        choice=None,
        assignment__title=launch.link_title[:MAX_TITLE_LENGTH],
    )
    source = _nearest(namesakes, launch.custom.earlier_contexts)
    # Of two with one name, neither is known to be the original.
    if source is None or namesakes.filter(context__course=source.course_id).count() > 1:
        return False
    link.assignment = assign_unit(course=link.context.course, unit=None)
    _copy(source, link, just_picked=False)
    link.save()
    return True


def _nearest(links: QuerySet[ResourceLink], context_ids: list[str]) -> Assignment | None:
    """From the first of the courses that has one: a copy of a copy keeps the first's changes."""
    found = links.select_related("context", "assignment").order_by("-pk")
    by_course = {link.context.lms_id: link.assignment for link in found}
    return next((by_course[one] for one in context_ids if one in by_course), None)


def _copy(source: Assignment, link: ResourceLink, *, just_picked: bool) -> None:
    copy = link.assignment
    copy_assignment(source, onto=copy)
    # Another course is another term, even while the first one's dates are still ahead.
    stale = source.course_id != copy.course_id or source.is_overdue or source.is_closed
    link.lost_dates = stale and not just_picked and bool(source.due_at or source.closes_at)
    if link.lost_dates:
        copy.due_at = copy.closes_at = None
        # Tasks that are hidden until a day to come stay hidden.
        copy.opens_at = copy.opens_at if copy.is_early else None
        if copy.feedback == Release.AT_CLOSE:
            copy.feedback = Release.ON_RELEASE
        copy.save(update_fields=["opens_at", "due_at", "closes_at", "feedback"])
