import re
from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from assessment.results import Result, Status, Verdict, Word
from lms_plugin.web.views import student as views
from speaking.models import Submission, TakeState
from speaking.services.reviews import review_take
from speaking.services.triage import note_failure
from tests.web.school import REFUSED, TEXTS, scored, settle


def test_the_same_take_sent_twice_is_one_take(room):
    take_id = uuid4().hex

    assert room.student.hand_in(id=take_id) == room.student.hand_in(id=take_id)


def test_an_upload_that_names_no_task_is_explained(room):
    response = room.student.put(room.student.upload_url(item="x"), b"audio")

    assert response.status_code == 400
    assert "which task" in response.json()["message"]


def test_at_her_last_try_the_page_is_told_to_wait_and_then_to_stop(room):
    room.change(attempts_per_task=1)
    room.student.hand_in()
    assert room.student.put(room.student.upload_url(), b"audio").status_code == 429

    settle(scored(70))
    assert room.student.put(room.student.upload_url(), b"audio").status_code == 409


def test_a_take_for_a_text_that_was_removed_meanwhile_is_still_kept(room):
    old = room.assignment.current_items()[0]
    room.set_texts("Something else.")

    take = room.student.hand_in(scored(70), item=old.pk)

    assert "data-sheet" not in room.student.read("result", take.pk)


def test_a_poll_holds_no_connection_while_it_waits(room, monkeypatch):
    take = room.student.hand_in()
    held, own, wait = [], connection.connection, views.until_settled

    async def watched(take_id, _timeout_s):
        try:
            own.execute("SELECT 1")
        except connection.Database.ProgrammingError as error:
            held.append("closed" not in str(error))
        return await wait(take_id, 0.05)

    monkeypatch.setattr(views, "until_settled", watched)

    assert room.student.get(reverse("web:result", args=[take.pk])).status_code == 204
    assert held == [False]


def test_a_reloaded_page_takes_up_the_wait_for_a_result(room):
    take = room.student.hand_in()

    assert f'data-result-url="/app/takes/{take.pk}/result"' in room.student.read("tasks")


def test_each_verdict_is_said_in_words_and_what_was_heard_stays_text(room):
    words = (
        Word("The", Verdict.WEAK),
        Word("<cat>", Verdict.MISPRONOUNCED),
        Word("sat", Verdict.SUBSTITUTED, heard="<b>sad"),
        Word("down.", Verdict.OMITTED),
    )
    take = room.student.hand_in(Result(Status.SCORED, grade=41, words=words))

    spoken = re.sub("<[^>]*>", "", room.student.read("result", take.pk))

    assert (
        "The (almost) &lt;cat&gt; (needs practice) sat (another word) we heard “&lt;b&gt;sad” "
        "down. (left out)"
    ) in spoken


def test_a_poem_keeps_its_lines_when_it_is_marked(room):
    poem = "Rain on the roof,\nrain on the tree."
    room.set_texts(poem)
    take = room.student.hand_in(scored(90, poem))

    page = room.student.read("result", take.pk)

    assert page.count("<br>") == 1
    assert "roof,</span><br>" in page


def test_a_mark_of_zero_is_a_mark_and_not_a_refusal(room):
    page = room.student.read("result", room.student.hand_in(scored(0)).pk)

    assert "Your grade so far: 0 out of 100" in page
    assert "did not use a try" not in page


def test_a_worse_try_leaves_her_best_mark_and_her_grade(room):
    room.student.hand_in(scored(80))
    room.student.hand_in(scored(30))

    page = room.student.read("tasks")

    assert "Best mark 80" in page
    assert "3 tries left" in page
    assert f"Your grade so far: {80 // len(TEXTS)} out of 100" in page


def test_her_page_costs_the_same_queries_for_any_number_of_tasks(room):
    def statements(tasks):
        room.set_texts(*(f"Number {number}." for number in range(tasks)))
        for item in room.assignment.current_items():
            room.student.hand_in(scored(80), item=item.pk)
        with CaptureQueriesContext(connection) as made:
            room.student.read("tasks")
        return len(made)

    room.student.read("tasks")  # Her first visit also looks for anything to show at launch.
    assert statements(1) == statements(4)


def test_one_refusal_is_too_few_to_ask_the_teacher(room):
    take = room.student.hand_in(REFUSED)

    assert room.student.post(reverse("web:ask-teacher", args=[take.pk])).status_code == 403


def test_a_take_that_we_failed_to_mark_goes_to_the_teacher_at_no_cost(room):
    take = room.student.hand_in()
    Submission.objects.update(state=TakeState.FAILED)
    note_failure(take)

    page = room.student.read("result", take.pk)

    assert "your teacher will mark it" in page
    assert "5 tries left" in page
    assert reverse("web:take", args=[take.pk]) in room.teacher.read("queue")


def test_a_teachers_comment_outlasts_her_next_try(room):
    first = room.student.hand_in(scored(50))
    review_take(teacher=room.teaches, submission=first, mark=65, comment="Slow down.")
    room.student.hand_in(scored(60))

    assert "Slow down." in room.student.read("tasks")
