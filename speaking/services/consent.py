"""Recording consent, and retiring what was learned from a student who no longer gives it."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import IO

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from speaking.consent import Consents
from speaking.errors import NotAllowed
from speaking.exchange.consents import HEADINGS, ConsentList, read_consents
from speaking.exchange.spreadsheets import Table, write_workbook
from speaking.models import Course, Membership, Person, Role, School
from speaking.models.consent import Adults, Answer, Consent, Giver
from speaking.models.learning import Contribution, LearnedModel, Retired


@dataclass(frozen=True, slots=True)
class Recorded:
    yes: int
    no: int


def lock_consent(school_id: int) -> None:
    """Make a change of consent and the keeping of a new model happen one after the other."""
    School.objects.select_for_update(no_key=True).get(pk=school_id)


@transaction.atomic
def answer_for_herself(*, student: Membership, agrees: bool) -> None:
    """A child's agreement only takes back her own no. She still needs her guardian's yes."""
    if student.is_teacher:
        raise NotAllowed(_("Only a student is asked this."))
    lock_consent(student.school_id)
    is_adult = Consents.of(student.school_id, []).is_adult(student.course_id)
    answer = (Answer.YES if is_adult else Answer.NONE) if agrees else Answer.NO
    _record(student.school_id, Giver.STUDENT, {student.person_id: answer}, None)


@transaction.atomic
def record_guardians(
    *, school_id: int, agree: Mapping[int, bool], admin_id: int | None
) -> Recorded:
    """`agree` has the answer of each student's guardian, by her id."""
    if Person.objects.filter(school=school_id, pk__in=agree).count() != len(agree):
        raise NotAllowed(_("Some of these students belong to another school."))
    answers = {student: Answer.YES if yes else Answer.NO for student, yes in agree.items()}
    _record(school_id, Giver.GUARDIAN, answers, admin_id)
    return Recorded(sum(agree.values()), len(agree) - sum(agree.values()))


@transaction.atomic
def record_class(*, course: Course, admin_id: int | None) -> Recorded:
    """The guardians of those now in the class agree. A refusal that is on record stands."""
    lock_consent(course.school_id)
    students = students_of(course).values_list("person", flat=True)
    consents = Consents.of(course.school_id, students)
    agree = {one: consents.answer(one, Giver.GUARDIAN) != Answer.NO for one in students}
    return record_guardians(school_id=course.school_id, agree=agree, admin_id=admin_id)


def import_guardians(
    *, school_id: int, course: Course | None, file: IO[bytes], admin_id: int | None
) -> tuple[Recorded, ConsentList]:
    """Record a spreadsheet of answers for a class, or for the school. Raises `BadFile`."""
    _require_its(school_id, course)
    members = Membership.objects.filter(school=school_id, role=Role.STUDENT)
    if course:
        members = members.filter(course=course)
    found = read_consents(file, dict(members.values_list("person", "person__name")))
    return record_guardians(school_id=school_id, agree=found.agree, admin_id=admin_id), found


def class_lists(courses: Sequence[Course]) -> bytes:
    """A workbook of the guardians' answers so far, which can be filled in and imported."""
    tables, file = [], io.BytesIO()
    for course in courses:
        names = dict(students_of(course).values_list("person", "person__name"))
        consents = Consents.of(course.school_id, names)
        rows = [
            (one, names[one], None if answer == Answer.NONE else answer)
            for one in sorted(names, key=names.__getitem__)
            for answer in [consents.answer(one, Giver.GUARDIAN)]
        ]
        tables.append(Table(str(course), HEADINGS, rows))
    write_workbook(tables, file)
    return file.getvalue()


@transaction.atomic
def withdraw(*, student: Person, admin_id: int | None) -> None:
    """She or her guardian has told the school, and it holds in every class of hers."""
    lock_consent(student.school_id)
    consents = Consents.of(student.school_id, [student.pk])
    _record(student.school_id, Giver.GUARDIAN, {student.pk: Answer.NO}, admin_id)
    courses = student.memberships.values_list("course", flat=True)
    if consents.answer(student.pk, Giver.STUDENT) == Answer.YES or any(
        map(consents.is_adult, courses)
    ):
        _record(student.school_id, Giver.STUDENT, {student.pk: Answer.NO}, admin_id)


@transaction.atomic
def set_adult(*, school_id: int, course: Course | None, adult: bool) -> None:
    """With no course, it is the whole school. It changes whose yes is needed."""
    _require_its(school_id, course)
    lock_consent(school_id)
    if adult:
        Adults.objects.get_or_create(school_id=school_id, course=course)
    else:
        Adults.objects.filter(school=school_id, course=course).delete()
    _retire_unconsented(school_id)


def students_of(course: Course) -> QuerySet[Membership]:
    return course.memberships.filter(role=Role.STUDENT, active=True, person__is_test=False)


def _require_its(school_id: int, course: Course | None) -> None:
    if course and course.school_id != school_id:
        raise NotAllowed(_("This class belongs to another school."))


def _record(
    school_id: int, giver: Giver, answers: Mapping[int, Answer], admin_id: int | None
) -> None:
    lock_consent(school_id)
    before = Consents.of(school_id, answers)
    changed = {one: new for one, new in answers.items() if new != before.answer(one, giver)}
    Consent.objects.bulk_create(
        Consent(
            school_id=school_id, student_id=one, giver=giver, answer=new, recorded_by_id=admin_id
        )
        for one, new in changed.items()
    )
    if any(new != Answer.YES for new in changed.values()):
        _retire_unconsented(school_id)


def _retire_unconsented(school_id: int) -> None:
    consents = Consents.of(school_id)
    used = Contribution.objects.filter(model__school=school_id, model__retired_at=None)
    spoiled = {
        model
        for model, student, course in used.values_list("model", "student", "course")
        if not consents.allow(student, course)
    }
    LearnedModel.objects.filter(pk__in=spoiled).retire(Retired.WITHDRAWN)
