import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from speaking.models import Delivery, Grade, Review
from tests.web.school import TEXTS, scored


def test_the_class_page_says_whether_each_grade_reached_the_gradebook(room):
    room.student.hand_in(scored(80))
    room.new_student("<i>Omar</i>")

    page = room.teacher.read("class")
    assert "<td>40</td>" in page
    assert "On its way to the gradebook" in page
    assert "&lt;i&gt;Omar" in page
    assert "No grade yet" in page

    Grade.objects.update(delivery=Delivery.SENT)
    assert "In the gradebook" in room.teacher.read("class")


def test_the_class_page_makes_no_more_queries_for_a_larger_class(room):
    def statements():
        with CaptureQueriesContext(connection) as made:
            room.teacher.read("class")
        return len(made)

    room.student.hand_in(scored(80))
    few = statements()
    for name in "ABC":
        room.new_student(name).hand_in(scored(70))

    assert statements() == few


def test_a_teacher_finds_any_take_with_its_marked_words(room):
    take = room.student.hand_in(scored(80))

    assert reverse("web:take", args=[take.pk]) in room.teacher.read("student", take.student_id)
    assert room.teacher.read("take", take.pk).count("data-word=") == len(TEXTS[0].split())


@pytest.mark.parametrize("mark", ["101", "-1", "nan", "good"])
def test_a_bad_mark_is_refused_and_her_comment_is_kept(room, mark):
    take = room.student.hand_in(scored(80))

    response = room.teacher.post(
        reverse("web:take", args=[take.pk]), {"mark": mark, "comment": "Well tried."}
    )

    assert response.status_code == 400
    assert "Well tried." in response.text
    assert not Review.objects.exists()
