"""A made-up class of any size, and every page that its teacher can open."""

from django.db import connection
from django.utils import timezone

from lms_plugin.made_up.classes import invent_class
from speaking.models import Evaluation, Person, School, Submission
from speaking.services.grading import refresh_grades
from speaking.services.reviews import review_take
from tests.web.school import Tab, addresses

REVIEWED = 20


def seed(students, term):
    """Returns its teacher's membership. Her latest assignment has takes that need her ear."""
    school = School.objects.create(name=f"School of {students}")
    teacher = invent_class(Person.objects.create(school=school), "Class", students, term)
    last = teacher.course.assignments.last()
    takes = list(Submission.objects.filter(item=last.current_items()[0], state="scored"))
    asked = [take.pk for take in takes[1::12]]
    Submission.objects.filter(pk__in=asked).update(sent_to_teacher_at=timezone.now())
    Evaluation.objects.filter(submission__in=takes[2::12]).update(flags=["off_topic"])
    refresh_grades(last)
    for take in takes[::12][:REVIEWED]:
        review_take(teacher=teacher, submission=take, mark=70, comment="Slow down a little.")
    return teacher


def pages_of(teacher):
    """Her tab in the latest assignment, and by name each address, be it a page of hers or not."""
    course = teacher.course
    assignment = course.assignments.filter(practises="").last()
    take = Submission.objects.filter(item=assignment.current_items()[0], state="scored").first()
    group = course.groups.first()
    found = dict(
        addresses(
            course_id=[course.pk],
            person_id=[take.student_id],
            assignment_id=[assignment.pk],
            item_id=[take.item_id],
            take_id=[take.pk],
            group_id=[group.pk],
            survey_id=[course.surveys.first().pk],
            index=[0],
        )
    )
    for name, variant, query in (
        ("reports", "one assignment", f"assignment={assignment.pk}"),
        ("reports", "as CSV", "export=students"),
        ("reports", "as a workbook", "export=xlsx"),
        ("queue", "whole course", "scope=course"),
        ("queue", "one group", f"scope=course&group={group.pk}"),
        ("take", "whole course", "scope=course"),
    ):
        found[f"{name}, {variant}"] = f"{found[name]}?{query}"
    return Tab(teacher, assignment), found


def open_page(tab, url):
    """The response, after any redirects, and each query that it took."""
    queries = []

    def note(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        return tab.get(url, follow=True), queries
