"""A whole made-up class: its students, their groups, a term's work and their surveys."""

from django.db import transaction

from lms_plugin.made_up.surveys import invent_surveys
from lms_plugin.made_up.work import Term, invent_work
from speaking.models import Course, Membership, Person, Role
from speaking.models.groups import Group
from speaking.services.people import enrol

DEMO_TITLE = "Sample class (made-up data)"
DEMO_STUDENTS = 24
DEMO_TERM = Term(assignments=6, tasks=4, takes=5, absent_share=0.04)
GROUPS = ("Morning", "Afternoon")


@transaction.atomic
def invent_class(teacher: Person, title: str, size: int, term: Term) -> Membership:
    """Returns the teacher's place in it. No LMS knows the course, so no grade is sent."""
    school = teacher.school
    course = Course.objects.create(school=school, title=title)
    teaches = enrol(course=course, person=teacher, role=Role.TEACHER)
    names = (f"Sample student {number:0{len(str(size))}}" for number in range(1, size + 1))
    people = Person.objects.bulk_create(Person(school=school, name=name) for name in names)
    students = Membership.objects.bulk_create(
        Membership(school=school, course=course, person=person, role=Role.STUDENT)
        for person in people
    )
    for at, name in enumerate(GROUPS):
        group = Group.objects.create(school=school, course=course, name=name)
        group.members.set(students[at :: len(GROUPS)])
    invent_work(course, students, term)
    invent_surveys(teaches, students)
    return teaches


def give_demo_class(teacher: Person) -> None:
    """Once. She finds it beside her own class in the reports and the surveys."""
    if not teacher.memberships.filter(course__title=DEMO_TITLE).exists():
        invent_class(teacher, DEMO_TITLE, DEMO_STUDENTS, DEMO_TERM)
