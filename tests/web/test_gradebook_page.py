"""The teacher's view of each grade's way to the LMS."""

import pytest
from django.urls import reverse

from speaking.gradebook import ChangedInLms, GradebookUnavailable, GradeRefused
from speaking.models import Delivery, Grade, Role
from speaking.services import outbox
from speaking.services.people import enrol
from tests.speaking.classroom import send_due_grades
from tests.speaking.conftest import gradebook  # noqa: F401
from tests.web.school import Classroom, scored

pytestmark = pytest.mark.usefixtures("gradebook")


def order(tab, **fields):
    return tab.post(reverse("web:grades"), fields).status_code


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (GradebookUnavailable("No answer."), "No answer. Next try:"),
        (GradeRefused("<b>Closed.</b>"), "&lt;b&gt;Closed."),
        (ChangedInLms("Changed.", 61), "Changed. It shows 61 out of 100."),
    ],
)
def test_a_grade_that_has_not_arrived_comes_first_and_says_why(room, request, error, shown):
    room.student.hand_in(scored(80))
    send_due_grades()
    request.getfixturevalue("gradebook").fail_with(error)
    room.new_student("Zara").hand_in(scored(60))
    send_due_grades()
    page = room.teacher.read("grades")
    assert shown in page
    assert "1 in the gradebook" in page
    assert page.index("Zara") < page.index("Mei")


def test_a_teacher_who_took_a_moodle_student_s_role_for_a_while_is_not_listed(room):
    room.student.hand_in(scored(80))
    assert "Mei" in room.teacher.read("grades")
    enrol(course=room.course, person=room.student.membership.person, role=Role.TEACHER)
    assert "Mei" not in room.teacher.read("grades")


def test_she_sends_one_grade_again_or_all(room):
    zara = room.new_student("Zara")
    for tab in (room.student, zara):
        tab.hand_in(scored(80))
    send_due_grades()
    assert order(room.teacher, send=zara.membership.person_id) == 302
    assert [grade.student.name for grade in outbox.due_grades()] == ["Zara"]
    order(room.teacher)
    assert outbox.due_grades().count() == 2
    assert not Grade.objects.filter(replaces=True).exists()


def test_only_her_own_teacher_can_replace_a_grade_in_the_lms(room):
    room.student.hand_in(scored(80))
    Grade.objects.update(delivery=Delivery.LEFT)
    mei = room.student.membership.person_id
    assert order(room.student, replace=mei) == 403
    assert order(room.teacher, replace="everyone") == 400
    order(Classroom().teacher, replace=mei)
    assert not Grade.objects.get().replaces

    order(room.teacher, replace=mei)
    assert outbox.due_grades().get().replaces
