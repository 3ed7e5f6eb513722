"""Nobody reaches a take, a result or a recording that is not theirs to reach."""

import pytest
from django.test import Client
from django.urls import reverse

from lms_plugin.web import visits
from speaking.models import ModelVoice, Review, Submission
from speaking.services.practice import practice_for
from tests.web.school import REFUSED, TEXTS, Classroom, Tab, addresses, scored

STRANGERS = {
    "classmate": lambda room: room.new_student("Omar"),
    "teacher of another course": lambda room: Classroom(room.school).teacher,
    "teacher of another school": lambda room: Classroom().teacher,
    "student of another school": lambda room: Classroom().student,
    "herself in another assignment": lambda room: Tab(room.student.membership, room.assign(TEXTS)),
}


@pytest.mark.parametrize("who", STRANGERS)
def test_a_stranger_reaches_nothing_of_a_take(room, who):
    room.student.hand_in(REFUSED)
    take = room.student.hand_in(REFUSED)
    stranger = STRANGERS[who](room)

    responses = [
        *(stranger.get(reverse(f"web:{v}", args=[take.pk])) for v in ("result", "audio", "take")),
        stranger.get(reverse("web:student", args=[take.student_id])),
        stranger.post(reverse("web:ask-teacher", args=[take.pk])),
        stranger.post(reverse("web:take", args=[take.pk]), {"mark": 100}),
    ]

    assert {response.status_code for response in responses} <= {403, 404}
    assert not Review.objects.exists()
    assert not Submission.objects.exclude(sent_to_teacher_at=None).exists()


@pytest.mark.parametrize("who", STRANGERS)
def test_a_stranger_reaches_none_of_a_takes_feedback(room, who):
    take = room.student.hand_in(scored(80))
    urls = [
        reverse("web:word", args=[take.pk, 0]),
        reverse("web:charts", args=[take.pk]),
        reverse("web:take-voice", args=[take.pk]),
    ]
    stranger = STRANGERS[who](room)

    assert [room.student.get(url).status_code for url in urls] == [200, 202, 202]
    assert {stranger.get(url).status_code for url in urls} == {404}


@pytest.mark.parametrize("who", STRANGERS)
def test_a_stranger_can_neither_hear_nor_change_a_tasks_voice(room, who):
    item, stranger = room.assignment.current_items()[0], STRANGERS[who](room)

    changes = [
        stranger.get(reverse("web:own-voice", args=[item.pk])),
        stranger.post(reverse("web:own-voice", args=[item.pk])),
        stranger.put(f"{reverse('web:upload-voice')}?item={item.pk}", b"audio"),
    ]
    hearing = stranger.get(reverse("web:task-voice", args=[item.pk]))

    assert {response.status_code for response in changes} <= {403, 404}
    assert hearing.status_code == (202 if who == "classmate" else 404)
    assert not ModelVoice.objects.exclude(assignment=None).exists()


def test_practice_stays_in_its_course_and_with_its_student(room):
    item = practice_for(room.course, "TH").current_items()[0]
    take, other = room.student.hand_in(scored(80), item=item.pk), Classroom().student

    assert other.put(other.upload_url(item=item.pk), b"audio").status_code == 404
    assert other.get(reverse("web:task-voice", args=[item.pk])).status_code == 404
    for tab in (other, room.teacher, room.new_student("Omar")):
        assert tab.get(reverse("web:word", args=[take.pk, 0])).status_code == 404
        assert "Best mark" not in tab.read("practice", "TH")


def test_every_address_but_the_way_in_needs_a_token(room):
    # A prompt's address is its own token, since an <img> can send no other.
    for name, url in addresses():
        if name not in ("shell", "session", "media"):
            statuses = {Client().generic(verb, url).status_code for verb in ("GET", "POST", "PUT")}
            assert statuses - {405} == {401}, url


def test_a_number_too_large_for_the_database_finds_nothing(room):
    for _, url in addresses(person_id=[10**20], assignment_id=[10**20]):
        if str(10**20) in url:
            statuses = {room.teacher.generic(verb, url).status_code for verb in ("GET", "POST")}
            assert statuses - {405} == {404}, url


def test_a_student_cannot_use_the_teachers_pages(room):
    take = room.student.hand_in(REFUSED)

    for view in ("class", "settings", "names", "name-voice"):
        assert room.student.get(reverse(f"web:{view}")).status_code == 403
    for view in ("settings", "names"):
        assert room.student.post(reverse(f"web:{view}")).status_code == 403
    assert room.student.post(reverse("web:edit")).status_code == 403
    assert room.student.post(reverse("web:take", args=[take.pk]), {"mark": 99}).status_code == 403


def test_a_take_kept_for_one_student_cannot_be_uploaded_as_another(room):
    omar = room.new_student("Omar")

    response = omar.put(omar.upload_url(owner=visits.owner_key(room.student.visit)), b"audio")

    assert response.status_code == 403
    assert not Submission.objects.exists()


def test_a_take_cannot_go_to_another_assignments_task(room):
    elsewhere = room.assign(TEXTS).current_items()[0]

    assert room.student.put(room.student.upload_url(item=elsewhere.pk), b"a").status_code == 404


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_she_and_her_teacher_get_her_upload_as_bytes_that_no_browser_will_run(room):
    take = room.student.hand_in(audio=b"<script>alert(1)</script>")

    for tab in (room.student, room.teacher):
        response = tab.get(reverse("web:audio", args=[take.pk]))
        assert b"".join(response) == b"<script>alert(1)</script>"
        assert response["Content-Type"] == "application/octet-stream"
        assert "no-store" in response["Cache-Control"]
