"""An assignment as it is set for each student. Every rule about her reads this, not the class's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy

from speaking.limits import MAX_ANSWER_S, MAX_PREPARE_S
from speaking.models import Assignment
from speaking.models.accommodations import Accommodation, Override, Terms
from speaking.models.settings import DATES
from speaking.rules.overrides import terms_from

EASED_TIME = 2
"""One who stammers or types has this many times as long on each timer."""
OWN_FIELDS = (*DATES, "attempts_per_task", "extra_attempts", "hold")


def terms_of(assignment: Assignment, person_id: int) -> Assignment:
    """A copy with her own dates, limits and holds, which cannot be saved. Or itself, if none."""
    return terms_in([assignment], person_id)[0]


def terms_in(assignments: Iterable[Assignment], person_id: int) -> list[Assignment]:
    """The same for several of one course, in two queries."""
    common = [_common(assignment) for assignment in assignments]
    rows = Terms.objects.filter(student=person_id, assignment__in=common)
    terms = {row.assignment_id: row for row in rows}
    needs = accommodation_of(person_id, common[0].course_id) if common else None
    return [_own(assignment, terms.get(assignment.pk), needs) for assignment in common]


def class_terms(assignment: Assignment) -> Mapping[int, Assignment]:
    """The same by person, for anyone in the course, in two queries."""
    common = _common(assignment)
    terms = {row.student_id: row for row in common.terms.all()}
    rows = Accommodation.objects.filter(membership__course=common.course_id)
    needs = {row.membership.person_id: row for row in rows.select_related("membership")}
    own = {pk: _own(common, terms.get(pk), needs.get(pk)) for pk in {*terms, *needs}}
    return defaultdict(lambda: common, own)


def group_terms(assignment: Assignment, override: Override | None) -> Assignment:
    """The same for a member of a group with this override, who has no other."""
    terms = terms_from(assignment, None, [override], None) if override else None
    return _own(assignment, terms, None)


def accommodation_of(person_id: int, course_id: int) -> Accommodation | None:
    hers = Accommodation.objects.filter(membership__person=person_id, membership__course=course_id)
    return hers.first()


def stammers(person_id: int, course_id: int) -> bool:
    needs = accommodation_of(person_id, course_id)
    return needs is not None and needs.stammer


def _common(assignment: Assignment) -> Assignment:
    return assignment.common if isinstance(assignment.common, Assignment) else assignment


def _own(common: Assignment, terms: Terms | None, needs: Accommodation | None) -> Assignment:
    if terms is None and needs is None:
        return common
    hers = copy(common)
    hers.common = common
    if terms:
        for name in OWN_FIELDS:
            setattr(hers, name, getattr(terms, name))
    if needs and (needs.types or needs.stammer):
        hers.types, hers.stammer = needs.types, needs.stammer
        hers.prepare_s = hers.prepare_s and min(hers.prepare_s * EASED_TIME, MAX_PREPARE_S)
        hers.answer_s = hers.answer_s and min(hers.answer_s * EASED_TIME, MAX_ANSWER_S)
    return hers
