"""What is set for one group or one student."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from speaking.errors import BadInput, NotAllowed
from speaking.limits import MAX_ATTEMPTS
from speaking.models import Assignment, Membership
from speaking.models.accommodations import Accommodation, Override
from speaking.models.groups import Group
from speaking.models.settings import DATES, Hold, date_problems
from speaking.rules.overrides import Dates
from speaking.services import remarking
from speaking.services.access import (
    lock_assignment,
    lock_student,
    require_member,
    require_teacher,
    require_teaching,
)
from speaking.services.groups import require_own_group
from speaking.services.terms import refresh_terms
from speaking.terms import OWN_FIELDS


@transaction.atomic
def set_override(
    *, teacher: Membership, assignment: Assignment, of: Group | Membership, **changes: Any
) -> None:
    """Change any of `DATES`, `hold` and, for a student, `extra_attempts`.

    An empty value leaves it to the class. A take keeps the standing that it arrived with.
    """
    require_teacher(teacher, assignment)
    allowed = {*DATES, "hold"}
    if isinstance(of, Group):
        require_own_group(teacher, of)
        whose: dict[str, Any] = {"group": of}
    else:
        require_own_student(teacher, of)
        whose = {"student_id": of.person_id, "from_lms": False}
        allowed.add("extra_attempts")
    if unknown := set(changes) - allowed:
        raise TypeError(f"Cannot be overridden: {', '.join(sorted(unknown))}.")
    override = _locked(assignment, whose, changes)
    _check(override)
    _save(override)


def follow_lms_terms(
    *,
    student: Membership,
    assignment: Assignment,
    opens_at: datetime | None = None,
    due_at: datetime | None = None,
    closes_at: datetime | None = None,
    attempts: int | None = None,
) -> None:
    """All that the LMS has set for her. It outranks the class's settings, but no override."""
    require_member(student, assignment)
    limit = min(attempts, MAX_ATTEMPTS) if attempts and attempts > 0 else None
    given = Dates(opens_at, due_at, closes_at)._asdict() | {"attempts_per_task": limit}
    whose = {"student_id": student.person_id, "from_lms": True}
    stored = assignment.overrides.filter(**whose).values(*given).first()
    if not student.is_teacher and given != (stored or dict.fromkeys(given)):
        with transaction.atomic():
            _save(_locked(assignment, whose, given))


@transaction.atomic
def accommodate(*, teacher: Membership, student: Membership, types: bool, stammer: bool) -> None:
    """For the whole course. A change of `stammer` has her earlier takes marked again."""
    require_own_student(teacher, student)
    lock_student(student.person_id)
    hers = Accommodation.objects.filter(membership=student)
    stammered = hers.filter(stammer=True).exists()
    hers.delete()
    if types or stammer:
        hers.create(school_id=student.school_id, membership=student, types=types, stammer=stammer)
    if stammer != stammered:
        remarking.remark_student(student)


def require_own_student(teacher: Membership, student: Membership) -> None:
    require_teaching(teacher)
    if student.course_id != teacher.course_id or student.is_teacher:
        raise NotAllowed(_("This is not a student of your course."))


def _locked(assignment: Assignment, whose: dict[str, Any], changes: dict[str, Any]) -> Override:
    lock_assignment(assignment)
    override = assignment.overrides.filter(**whose).first()
    override = override or Override(school_id=assignment.school_id, assignment=assignment, **whose)
    for name, value in changes.items():
        setattr(override, name, value)
    return override


def _save(override: Override) -> None:
    if any(getattr(override, name) for name in OWN_FIELDS):
        override.save()
    elif override.pk:
        override.delete()
    refresh_terms(override.assignment)


def _check(override: Override) -> None:
    if not 0 <= override.extra_attempts <= MAX_ATTEMPTS:
        raise BadInput(_("Give from 0 to %(limit)d more tries.") % {"limit": MAX_ATTEMPTS})
    if override.hold not in ("", Hold.HELD, Hold.RELEASED):
        raise BadInput(_("Marks are either held or released."))
    if problems := date_problems(*Dates.of(override)):
        raise BadInput(next(iter(problems.values())))
