"""From a checked launch to the school's own person, course and assignment."""

from django.db import transaction
from django.db.models import Model, Q
from django.utils import timezone

from assessment.first_languages import language_of
from lms_plugin.lti import copies
from lms_plugin.lti.claims import Launch
from lms_plugin.lti.models import (
    MAX_TITLE_LENGTH,
    Context,
    Deployment,
    Family,
    LmsUser,
    Registration,
    ResourceLink,
    Seat,
)
from speaking.models import Assignment, Course, Delivery, Membership, Person, Unit
from speaking.services.accommodations import follow_lms_terms
from speaking.services.assignments import create_assignment
from speaking.services.groups import follow_lms_groups
from speaking.services.outbox import resend_grades
from speaking.services.people import enrol


@transaction.atomic
def link_member(deployment: Deployment, launch: Launch) -> Membership:
    """Find or make the rows, and bring them up to date with what the LMS says now."""
    # A class opens a new activity all at once, and must end up with one course and one assignment.
    registration = Registration.lock(deployment.registration_id)
    _update(registration, family=launch.family or registration.family, launched_at=timezone.now())
    person = _person(registration, launch)
    context = _context(registration, deployment, launch)
    membership = enrol(course=context.course, person=person, role=launch.role)
    Seat.objects.update_or_create(membership=membership, defaults={"launched_at": timezone.now()})
    if launch.custom.groups is not None:
        follow_lms_groups(membership=membership, groups=launch.custom.groups)
    return membership


@transaction.atomic
def link_launch(deployment: Deployment, launch: Launch) -> tuple[Membership, Assignment]:
    membership = link_member(deployment, launch)
    link = _link(membership.course.lms_context, launch)
    column_changed = _update(
        link,
        # Moodle names no column once a link has two. The one that it named before is still ours.
        line_item_url=launch.line_item_url or link.line_item_url,
        line_items_url=launch.line_items_url or link.line_items_url,
        scopes=sorted(launch.scopes),
    )
    # She has just come as a student, so an LMS that would not grade her may do so now.
    worth_a_try = Q(delivery=Delivery.REFUSED, student=membership.person)
    if column_changed or launch.teaches:
        worth_a_try |= Q(delivery=Delivery.NO_COLUMN)
    resend_grades(link.assignment.grades.filter(worth_a_try))
    follow_lms_terms(
        student=membership,
        assignment=link.assignment,
        opens_at=launch.custom.opens_at,
        due_at=launch.custom.due_at,
        closes_at=launch.custom.closes_at,
        attempts=launch.custom.attempts,
    )
    return membership, link.assignment


def lms_user(registration: Registration, lms_id: str) -> LmsUser:
    """Found, or made with a person who has no name yet."""
    users = registration.lmsuser_set
    return users.filter(lms_id=lms_id).first() or users.create(
        lms_id=lms_id, person=Person.objects.create(school_id=registration.school_id)
    )


def _person(registration: Registration, launch: Launch) -> Person:
    user = lms_user(registration, launch.user_id)
    _update(user, has_launched=True)
    # An LMS that stops sharing names wants us not to hold them.
    _update(
        user.person,
        name=launch.user_name[:MAX_TITLE_LENGTH],
        lms_language=language_of(launch.locale),
        is_test=launch.is_test_student,
    )
    return user.person


def _context(registration: Registration, deployment: Deployment, launch: Launch) -> Context:
    known = Context.objects.filter(deployment__registration=registration, lms_id=launch.context_id)
    # Installing us again in Canvas makes a new deployment, whose courses are the same ones.
    if registration.family != Family.CANVAS:
        known = known.filter(deployment=deployment)
    context = known.first() or Context.objects.create(
        deployment=deployment,
        lms_id=launch.context_id,
        course=Course.objects.create(school_id=registration.school_id),
    )
    due_at = (context.roster_due_at or timezone.now()) if launch.roster_url else None
    _update(context, roster_url=launch.roster_url, roster_due_at=due_at)
    _update(context.course, title=launch.context_title[:MAX_TITLE_LENGTH] or context.course.title)
    return context


def _link(context: Context, launch: Launch) -> ResourceLink:
    link = ResourceLink.objects.filter(context=context, lms_id=launch.link_id).first()
    choice = copies.choice_in(context, launch)
    if choice and (link is None or link.choice_id != choice.pk):
        link = link or ResourceLink(context=context, lms_id=launch.link_id)
        copies.follow_choice(link, choice, launch)
    elif link is None:
        link = ResourceLink(context=context, lms_id=launch.link_id)
        if not copies.follow_namesake(link, launch):
            link.assignment = _from_unit(context, launch)
            link.save()
    elif not link.assignment.items.exists() and _names_a_unit(context, launch):
        # The teacher has named a unit since the first launch. With no tasks, there is no work.
        empty = link.assignment
        _update(link, assignment=_from_unit(context, launch))
        empty.delete()
    _update(link.assignment, title=launch.link_title[:MAX_TITLE_LENGTH] or link.assignment.title)
    return link


def _from_unit(context: Context, launch: Launch) -> Assignment:
    return create_assignment(course=context.course, unit_key=launch.custom.unit_key or None)


def _names_a_unit(context: Context, launch: Launch) -> bool:
    shared = Unit.objects.filter(school=context.course.school_id, shared=True)
    return shared.filter(key=launch.custom.unit_key).exists()


def _update(row: Model, **values: object) -> bool:
    """Write the values that differ, and say whether any did."""
    changed = [name for name, value in values.items() if getattr(row, name) != value]
    for name in changed:
        setattr(row, name, values[name])
    row.save(update_fields=changed)
    return bool(changed)
