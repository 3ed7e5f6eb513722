"""Keeping each student's `Terms` true."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from speaking.models import Assignment, Course, Membership, Release
from speaking.models.accommodations import Override, Terms
from speaking.rules.overrides import terms_from
from speaking.services.access import lock_assignment
from speaking.services.outbox import following_lateness, release_grades
from speaking.terms import OWN_FIELDS


@transaction.atomic
def refresh_terms(assignment: Assignment, *, new_settings: bool = False) -> None:
    """Call it in the transaction that changed its settings, an override, or a group's members."""
    lock_assignment(assignment)
    common = Assignment.objects.get(pk=assignment.pk)
    overrides = list(common.overrides.all())
    terms = _derive(common, overrides)
    last_closes_at = _last_close(common, overrides, terms)
    was_shown = common.feedback == Release.AT_CLOSE and not (common.is_held or common.released_at)
    common.last_closes_at = last_closes_at
    if was_shown and common.is_held and not new_settings:
        # An extension must not take back the marks that the class has already seen.
        common.released_at = timezone.now()
        terms = _derive(common, overrides)
    derived = {"released_at": common.released_at, "last_closes_at": last_closes_at}
    Assignment.objects.filter(pk=common.pk).update(**derived)
    assignment.released_at, assignment.last_closes_at = common.released_at, last_closes_at
    with following_lateness(common):
        _store(common, terms)
    release_grades()


def refresh_course(course: Course) -> None:
    """After someone has left it or come back."""
    refresh_where(
        Override.objects.filter(assignment__course=course).values_list("assignment", flat=True)
    )


def refresh_where(assignment_ids: Iterable[int]) -> None:
    for assignment in Assignment.objects.filter(pk__in=set(assignment_ids)).order_by("pk"):
        refresh_terms(assignment)


def _derive(assignment: Assignment, overrides: list[Override]) -> list[Terms]:
    of_group = {row.group_id: row for row in overrides if row.group_id}
    of_student = {(row.student_id, row.from_lms): row for row in overrides if row.student_id}
    groups: dict[int, list[Override]] = defaultdict(list)
    members = Membership.objects.filter(groups__in=of_group).values_list("person", "groups")
    for person_id, group_id in members:
        groups[person_id].append(of_group[group_id])
    derived = []
    for person_id in {*groups, *(row.student_id for row in overrides if row.student_id)}:
        lms, own = of_student.get((person_id, True)), of_student.get((person_id, False))
        terms = terms_from(assignment, lms, groups[person_id], own)
        terms.student_id = person_id
        derived.append(terms)
    return derived


def _last_close(
    assignment: Assignment, overrides: list[Override], terms: list[Terms]
) -> datetime | None:
    left = Membership.objects.filter(course=assignment.course_id, active=False)
    gone = set(left.values_list("person", flat=True))
    # A group that is empty counts too: an LMS names its members only as they come.
    of_groups = (terms_from(assignment, None, [row], None) for row in overrides if row.group_id)
    closes = {row.closes_at for row in (*terms, *of_groups) if row.student_id not in gone}
    closes.add(assignment.closes_at)
    return max(filter(None, closes)) if len(closes) > 1 else None


def _store(assignment: Assignment, terms: list[Terms]) -> None:
    """Write only what differs, since most changes are about one student of many."""
    stored = {row[0]: row[1:] for row in assignment.terms.values_list("student", *OWN_FIELDS)}
    fresh = {row.student_id: tuple(getattr(row, name) for name in OWN_FIELDS) for row in terms}
    stale = [person_id for person_id in stored if stored[person_id] != fresh.get(person_id)]
    assignment.terms.filter(student__in=stale).delete()
    Terms.objects.bulk_create(
        row for row in terms if stored.get(row.student_id) != fresh[row.student_id]
    )
