"""The settings page, and the pages that follow from the settings."""

from datetime import UTC, datetime
from html import unescape
from zoneinfo import ZoneInfo

import pytest
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from assessment.results import Answer, Fault, GrammarError, Result, Status
from lms_plugin.web.time_zones import FORMAT, LocalTimeField
from speaking.models import Grade
from tests.web.school import scored

BERLIN = {"Time-Zone": "Europe/Berlin"}


def save(room, headers=BERLIN, **fields):
    response = room.teacher.post(
        reverse("web:settings"), {"strictness": "fair", **fields}, headers=headers
    )
    room.assignment.refresh_from_db()
    return response


def test_dates_take_the_offset_of_their_own_day_and_each_viewer_sees_her_own_time(room):
    save(room, due_at="2040-03-24T09:00", closes_at="2040-03-26T09:00")

    assert room.assignment.due_at == datetime(2040, 3, 24, 8, tzinfo=UTC)
    assert room.assignment.closes_at == datetime(2040, 3, 26, 7, tzinfo=UTC)
    form = room.teacher.get(reverse("web:settings"), headers=BERLIN).text
    assert 'value="2040-03-26T09:00"' in form and "Europe/Berlin" in form
    for zone, shown in (("Asia/Tokyo", "5 p.m. JST"), ("../No/Where", "8 a.m. UTC")):
        page = room.student.get(reverse("web:tasks"), headers={"Time-Zone": zone}).text
        assert f"March 24, 2040, {shown}" in page


def test_an_hour_that_comes_twice_favours_the_student(room):
    save(room, opens_at="2040-10-28T02:30", closes_at="2040-10-28T02:30")

    assert (room.assignment.closes_at - room.assignment.opens_at).total_seconds() == 3600


@given(
    st.datetimes(datetime(2030, 3, 1), datetime(2030, 11, 30), timezones=st.just(UTC)),
    st.sampled_from(["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]),
)
def test_a_time_comes_back_as_it_was_shown(moment, zone):
    with timezone.override(ZoneInfo(zone)):
        shown = timezone.localtime(moment).strftime(FORMAT)

        assert LocalTimeField(initial=moment).clean(shown) == moment
        assert timezone.localtime(LocalTimeField().clean(shown)).strftime(FORMAT) == shown


def test_a_bad_setting_is_explained_and_nothing_typed_is_lost(room):
    for bad, problem in (
        ({"due_at": "2040-03-25T02:30"}, "clocks skip"),
        ({"due_at": "0001-01-01T00:00"}, "Give a date"),
        ({"due_at": "2040-02-02T09:00", "closes_at": "2040-02-01T09:00"}, "before it is due"),
        ({"feedback": "at_close"}, "Give a closing date"),
        ({"answer_s": "9999"}, "less than or equal to 595"),
    ):
        response = save(room, prepare_s=17, **bad)

        assert (response.status_code, room.assignment.prepare_s) == (400, None)
        assert problem in response.text and 'value="17"' in response.text


def test_both_see_the_rule_that_the_settings_make(room):
    room.student.hand_in(scored(80))
    room.student.hand_in(scored(40))

    save(room, counts="mean", attempts_per_task="", practice_after_close="False")

    assert (Grade.objects.get().value, room.assignment.attempts_per_task) == (30, None)
    assert not room.assignment.practice_after_close
    for page in (room.student.read("tasks"), room.teacher.read("class")):
        assert "each task’s average mark, and a skipped task counts 0." in page


@pytest.mark.parametrize(("match", "corrected"), [("meaning", True), ("wording", False)])
def test_she_sees_what_we_heard_and_why_and_it_uses_a_try(room, match, corrected):
    room.set_tasks([{"kind": "short_answer", "answers": ["He goes home."], "match": match}])
    answer = Answer("he go <b>", fault=Fault.GRAMMAR)
    errors = (GrammarError(1, 2, "goes", "agreement"),)
    result = Result(Status.SCORED, grade=50, correct=False, answer=answer, errors=errors)

    take = room.student.hand_in(result)

    page = room.student.read("result", take.pk)
    assert "he go &lt;b&gt;" in page and "the grammar is not right yet" in page
    assert ("<ins>goes</ins>" in page, "<mark>go</mark>" in page) == (corrected, not corrected)
    assert "4 tries left" in page
    assert "He goes home." in room.teacher.read("take", take.pk)


def test_a_teacher_counts_a_delayed_take_and_reopens_the_exam_from_her_pages(room, clock):
    room.change(purpose="exam", answer_s=10)
    turns = []
    for item in room.assignment.current_items():
        room.student.post(reverse("web:start", args=[item.pk]))
        turns.append(item.turns.get())
    clock.wait(100)
    take = room.student.hand_in(scored(80), turn=turns[0].pk, live="true")
    assert "your teacher will decide" in room.student.read("tasks")
    assert "arrived after its time" in room.teacher.read("queue")
    assert "Count it" in room.teacher.read("take", take.pk)
    flag, her_page = (
        reverse("web:flag", args=[take.pk]),
        reverse("web:student", args=[take.student_id]),
    )
    assert {room.student.post(url, {"counts": ""}).status_code for url in (flag, her_page)} == {403}

    room.teacher.post(flag, {"counts": ""})
    assert Grade.objects.get().value == 40
    assert "Reopen the exam" in room.teacher.read("student", take.student_id)
    assert "2 tasks are open" in room.teacher.post(her_page).text

    page = unescape(room.student.read("tasks"))
    assert page.count("Your teacher has given you another try.") == 2
    assert "Upload a recording" not in page and "green tea" not in page


def test_she_chooses_a_track_until_her_exam_begins(room):
    texts = {"easy": "A cat.", "hard": "A rural brewery."}
    room.set_tasks([{"kind": "read_aloud", "text": text, "track": t} for t, text in texts.items()])
    assert "rural" not in room.student.read("tasks")

    assert "rural" in room.student.post(reverse("web:track"), {"track": "hard"}, follow=True).text

    room.change(purpose="exam")
    easy, hard = room.assignment.current_items()
    for item in (easy, hard):
        assert "A cat." not in room.student.post(reverse("web:start", args=[item.pk])).text
    assert "rural" in room.student.post(reverse("web:track"), {"track": "easy"}, follow=True).text
    assert (easy.turns.count(), hard.turns.count()) == (0, 1)
