from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from assessment.first_languages import LANGUAGES
from speaking.errors import BadInput
from speaking.models import Assignment, Course, Delivery, Grade, Membership, Person, Role
from speaking.services.access import require_teacher
from speaking.services.grading import refresh_grade
from speaking.services.outbox import resend_grades
from speaking.services.terms import refresh_course

ANOTHER_LANGUAGE = "und"
"""A first language that we know nothing of. Choosing it sets the class's default aside."""


@transaction.atomic
def enrol(*, course: Course, person: Person, role: Role | str) -> Membership:
    """Give her this role in the course, in place of any other. If she had left, she is back."""
    if course.school_id != person.school_id:
        raise ValueError("A person can only join a course of her own school.")
    membership, _ = Membership.objects.get_or_create(
        course=course, person=person, defaults={"school_id": course.school_id, "role": Role(role)}
    )
    if membership.role != role:
        _change_role(membership, Role(role))
    if not membership.active:
        membership.active = True
        _came_and_went(course, returned=[person.pk], left=[])
    return membership


@transaction.atomic
def follow_class_list(*, course: Course, roles: Mapping[int, Role]) -> None:
    """These are all its people, by id. Anyone else has left, and her work is kept."""
    members = {member.person_id: member for member in course.memberships.all()}
    new = [person_id for person_id in roles if person_id not in members]
    if Person.objects.filter(pk__in=new, school=course.school_id).count() != len(new):
        raise ValueError("A person can only join a course of her own school.")
    Membership.objects.bulk_create(
        Membership(school_id=course.school_id, course=course, person_id=one, role=roles[one])
        for one in new
    )
    for person_id, member in members.items():
        if roles.get(person_id, member.role) != member.role:
            _change_role(member, roles[person_id])
    returned = [one for one, member in members.items() if one in roles and not member.active]
    left = [one for one, member in members.items() if one not in roles and member.active]
    if returned or left:
        _came_and_went(course, returned, left)


def _change_role(membership: Membership, role: Role) -> None:
    membership.role = role
    membership.save(update_fields=["role"])
    begun = Assignment.objects.filter(attempts__student=membership.person_id)
    for assignment in begun.filter(course=membership.course_id):
        refresh_grade(assignment, membership.person_id)


def _came_and_went(course: Course, returned: list[int], left: list[int]) -> None:
    course.memberships.filter(person__in=returned).update(active=True)
    course.memberships.filter(person__in=left).update(active=False)
    refresh_course(course)
    # A gradebook takes no grade for someone who is away.
    refused = Grade.objects.filter(assignment__course=course, delivery=Delivery.REFUSED)
    resend_grades(refused.filter(student__in=returned))


def set_first_language(*, membership: Membership, language: str) -> None:
    """Her own choice, for the tips on her next takes. "" leaves it to the class's default."""
    membership.person.first_language = _known(language)
    membership.person.save(update_fields=["first_language"])


def set_class_language(*, teacher: Membership, assignment: Assignment, language: str) -> None:
    """For the course's students who have not chosen their own."""
    require_teacher(teacher, assignment)
    assignment.course.first_language = _known(language)
    assignment.course.save(update_fields=["first_language"])


def _known(language: str) -> str:
    if language not in ("", ANOTHER_LANGUAGE, *LANGUAGES):
        raise BadInput(_("Choose a language from the list."))
    return language
