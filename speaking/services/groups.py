"""A course's groups: its teacher's own, and those that follow the LMS."""

from collections.abc import Collection, Iterable, Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from speaking.errors import BadInput, NotAllowed
from speaking.limits import MAX_GROUP_NAME, MAX_GROUPS
from speaking.models import Course, Membership, Role
from speaking.models.accommodations import Override
from speaking.models.groups import Group
from speaking.services.access import require_teaching
from speaking.services.terms import refresh_where

LONGEST_LMS_ID = 255


@transaction.atomic
def save_group(
    *,
    teacher: Membership,
    group: Group | None = None,
    name: str,
    person_ids: Collection[int] | None = None,
) -> Group:
    """Make or change a group. With no `person_ids` its members stay as they are."""
    require_teaching(teacher)
    groups = _locked_groups(teacher.course_id)
    if group is None and len(groups) >= MAX_GROUPS:
        raise BadInput(_("A course can have at most %(limit)d groups.") % {"limit": MAX_GROUPS})
    group = group or Group(school_id=teacher.school_id, course_id=teacher.course_id)
    require_own_group(teacher, group)
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_GROUP_NAME:
        raise BadInput(
            _("Give the group a name of up to %(limit)d characters.") % {"limit": MAX_GROUP_NAME}
        )
    taken = {str(other).casefold() for other in groups if other != group}
    if name != group.name and name.casefold() in taken:
        raise BadInput(_("Another group has that name."))
    group.name = name
    group.save()
    if person_ids is not None:
        if group.lms_id:
            raise NotAllowed(_("This group follows your LMS. Change its members there."))
        students = Membership.objects.filter(course=group.course_id, role=Role.STUDENT)
        by_person = dict(students.values_list("person", "pk"))
        if not set(person_ids) <= set(by_person):
            raise BadInput(_("Choose students of this course."))
        group.members.set([by_person[person_id] for person_id in person_ids])
        refresh_where(_assignments_of([group.pk]))
    return group


@transaction.atomic
def delete_group(*, teacher: Membership, group: Group) -> None:
    """Its members go back to the class's dates. One from the LMS returns when the LMS names it."""
    require_own_group(teacher, group)
    affected = _assignments_of([group.pk])
    group.delete()
    refresh_where(affected)


def follow_lms_groups(*, membership: Membership, groups: Mapping[str, str]) -> None:
    """`groups` are all that the LMS has her in: each one's name, or "", by its id there."""
    usable = (key for key in groups if 0 < len(key) <= LONGEST_LMS_ID and not membership.is_teacher)
    wanted = {key: groups[key][:MAX_GROUP_NAME] for key in usable}
    hers = {group.lms_id: group for group in membership.groups.exclude(lms_id="")}
    if hers.keys() == wanted.keys() and all(hers[key].name or not wanted[key] for key in hers):
        return
    with transaction.atomic():
        every = _locked_groups(membership.course_id)
        known = {group.lms_id: group for group in every}
        for key in [key for key in wanted if key not in known][: max(MAX_GROUPS - len(every), 0)]:
            known[key] = membership.course.groups.create(school_id=membership.school_id, lms_id=key)
        now = [known[key] for key in wanted if key in known]
        for group in now:
            # A name that the teacher gave it stays.
            if wanted[group.lms_id] and not group.name:
                Group.objects.filter(pk=group.pk).update(name=wanted[group.lms_id])
        changed = {*now} ^ {*hers.values()}
        membership.groups.remove(*(changed - {*now}))
        membership.groups.add(*now)
        refresh_where(_assignments_of(group.pk for group in changed))


def require_own_group(teacher: Membership, group: Group) -> None:
    require_teaching(teacher)
    if group.course_id != teacher.course_id:
        raise NotAllowed(_("This group is in another course."))


def _locked_groups(course_id: int) -> list[Group]:
    return list(Course.objects.select_for_update(no_key=True).get(pk=course_id).groups.all())


def _assignments_of(group_ids: Iterable[int]) -> list[int]:
    overrides = Override.objects.filter(group__in=list(group_ids))
    return list(overrides.values_list("assignment", flat=True))
