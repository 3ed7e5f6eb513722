"""Keeping a course's people equal to the LMS's list of them."""

import time
from datetime import datetime, timedelta

import requests
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from pylti1p3.exception import LtiServiceException

from lms_plugin.lti import http, nrps
from lms_plugin.lti.adapter import Connector, NoAccessToken
from lms_plugin.lti.models import Context, Family, LmsUser, Registration, Seat
from lms_plugin.schedule import READ_ROSTERS
from lms_plugin.web import visits
from speaking.models import Person, Role
from speaking.services.people import follow_class_list
from speaking.wake import wake

EVERY = timedelta(hours=1)
DORMANT = timedelta(days=30)
"""A course that nobody has opened for this long is left alone until someone does."""
TEACHER_WAITS_S = 3
WORKER_WAITS_S = 300


def read_soon(context: Context) -> None:
    """While the teacher waits, so that her first page is right. A slow LMS is left to a worker."""
    if not context.roster_url:
        return
    if context.roster_took_s >= TEACHER_WAITS_S or not read(context, TEACHER_WAITS_S):
        Context.objects.filter(pk=context.pk).update(roster_due_at=timezone.now())
        wake(READ_ROSTERS)


def read_next() -> bool:
    """Read one list that is due. False if none is."""
    now = timezone.now()
    due = Context.objects.filter(roster_due_at__lte=now, deployment__registration__enabled=True)
    context = due.order_by("roster_due_at").first()
    if context is None:
        return False
    seats = Seat.objects.filter(membership__course=context.course_id)
    in_use = seats.filter(launched_at__gt=now - DORMANT).exists()
    # Moving the date is the claim. After a crash, the list is read an hour later.
    if due.filter(pk=context.pk).update(roster_due_at=now + EVERY if in_use else None) and in_use:
        read(context, WORKER_WAITS_S)
    return True


def read(context: Context, patience_s: float) -> bool:
    """Only a whole list changes anything. False if the time ran out."""
    began, clock = timezone.now(), time.monotonic()
    members, problem = None, ""
    try:
        with Connector(context.deployment.registration, patience_s) as connector:
            members = nrps.read_members(connector, context)
    except NoAccessToken as error:
        problem = error.explanation
    except LtiServiceException as error:
        problem = http.explain(requests.HTTPError(response=error.response))
    except requests.RequestException as error:
        problem = http.explain(error)
    except nrps.TooManyMembers:
        problem = _("It has more than %(limit)d people.") % {"limit": nrps.MAX_MEMBERS}
    took_s = time.monotonic() - clock
    row = Context.objects.filter(pk=context.pk)
    if members is None and took_s >= patience_s:
        row.update(roster_took_s=took_s)
        return False
    with transaction.atomic():
        registration = Registration.lock(context.deployment.registration_id)
        # A reading that began later may have finished first.
        if row.exclude(roster_read_at__gt=began).update(
            roster_took_s=took_s, roster_problem=problem, roster_due_at=began + EVERY
        ) and (members is not None):
            _apply(registration, context, members, began)
            row.update(roster_read_at=began)
    return True


def _apply(
    registration: Registration, context: Context, members: dict[str, nrps.Member], began: datetime
) -> None:
    people = _people(registration, members)
    listed = {people[lms_id]: member.role for lms_id, member in members.items()}
    roles = dict(listed)
    seats = Seat.objects.filter(membership__course=context.course_id)
    for seat in seats.exclude(launched_at=None).select_related("membership__person"):
        person_id = seat.membership.person_id
        if _launch_outranks(seat, listed.get(person_id), context, began):
            roles[person_id] = Role(seat.membership.role)
    follow_class_list(course=context.course, roles=roles)

    left = seats.filter(membership__active=False).exclude(listed_as="")
    visits.end_all(left.values("membership"))
    left.update(listed_as="")
    places = context.course.memberships.values_list("pk", "person", "seat__listed_as")
    Seat.objects.bulk_create(
        [
            Seat(membership_id=pk, listed_as=listed[person_id])
            for pk, person_id, listed_as in places
            if listed.get(person_id, listed_as) != listed_as
        ],
        update_conflicts=True,
        update_fields=["listed_as"],
        unique_fields=["membership"],
    )


def _launch_outranks(seat: Seat, listed_as: Role | None, context: Context, began: datetime) -> bool:
    """Whether she keeps her place and the role that she came with, whatever the list says."""
    assert seat.launched_at
    membership = seat.membership
    still_here = seat.launched_at > began - visits.LIFETIME
    if seat.launched_at > began:
        return True
    if listed_as is None:
        # No list has Moodle's admins and managers, or Canvas's test student.
        return (
            still_here
            and membership.active
            and not seat.listed_as
            and (membership.is_teacher or membership.person.is_test)
        )
    came_since = context.roster_read_at is None or seat.launched_at > context.roster_read_at
    changed = seat.listed_as not in ("", listed_as) and not came_since
    if changed or context.deployment.registration.family == Family.CANVAS:
        return False
    # Moodle lists a non-editing teacher as a learner, and a teacher who has switched her role to
    # try the student's page as a teacher. Only a change in its list is news.
    return membership.is_teacher or still_here


def _people(registration: Registration, members: dict[str, nrps.Member]) -> dict[str, int]:
    """Each member's `Person`, by id. A launch has the better name: Moodle's list may omit it."""
    users = LmsUser.objects.filter(registration=registration, lms_id__in=members)
    known = {user.lms_id: user for user in users.select_related("person")}
    renamed = [
        Person(pk=user.person_id, name=members[lms_id].name)
        for lms_id, user in known.items()
        if not user.has_launched and user.person.name != members[lms_id].name
    ]
    Person.objects.bulk_update(renamed, ["name"], batch_size=500)
    new = {
        lms_id: Person(school_id=registration.school_id, name=one.name, is_test=one.is_test_student)
        for lms_id, one in members.items()
        if lms_id not in known
    }
    Person.objects.bulk_create(new.values())
    added = LmsUser.objects.bulk_create(
        LmsUser(registration=registration, lms_id=lms_id, person=person)
        for lms_id, person in new.items()
    )
    return {user.lms_id: user.person_id for user in (*known.values(), *added)}
