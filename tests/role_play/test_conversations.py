"""A conversation is durable turn by turn, and is one take to every rule."""

from base64 import b64decode
from io import BytesIO
from uuid import uuid4

import pytest
from django.urls import reverse

from assessment.audio import RATE, decode
from speaking import leases, queries
from speaking.models import Grade, Standing, Submission
from speaking.models.conversations import ClerkLine, Conversation, Exchange
from speaking.rules.role_play import MAX_TURN_BYTES, MAX_TURN_CHARS
from speaking.services import clerk, clerk_lines, conversations, playback, recovery, remarking
from tests.browser.call import booking
from tests.role_play.talking import HOTEL, Talk, let_type, start
from tests.speaking.classroom import drain, let_leases_expire
from tests.speech import speak, write_audio
from tests.web.school import Classroom

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


def test_a_booking_becomes_one_take_with_a_grade_and_a_replay(room):
    shown = room.student.read("tasks")
    talk = Talk(room.student)
    assert all(value in shown for value in talk.card.values())

    take = talk.book()

    assert list(Submission.objects.all()) == [take]
    assert take.mark == Grade.objects.get().value == 100
    for page in (room.student.read("tasks"), room.teacher.read("take", take.pk)):
        assert "Goal reached" in page and booking(talk.card)[1] in page
        assert "Your room is booked" in page


def test_cards_differ_between_students_and_tries_but_not_for_leaving_unspoken(room, recordings):
    dropped = Talk(room.student)
    first = dropped.card
    assert dropped.end().json() == {"ended": True, "markUrl": None}
    assert not Submission.objects.exists()

    talk = Talk(room.student)
    assert talk.card == first != Talk(room.new_student("Omar")).card
    talk.book()
    assert Talk(room.student).card != first


def test_it_resumes_and_a_turn_sent_twice_is_one_turn(room, recordings):
    talk, name = Talk(room.student), uuid4().hex
    talk.say("I need a room in Rome.")
    first, again = talk.send(b"audio", id=name), talk.send(b"audio", id=name)

    assert first.json() == again.json()
    assert (Exchange.objects.count(), len(recordings())) == (3, 1)
    assert Talk(room.student).pk == talk.pk
    page = room.student.read("tasks")
    assert "I need a room in Rome." in page and "data-pending" in page


def test_a_turn_from_a_window_that_is_behind_is_refused(room, recordings):
    here, there = Talk(room.student), Talk(room.student)
    here.say("A room in Rome.")
    assert there.send(b"audio").json()["code"] == "changed"
    here.send("A double.")
    assert here.send("Yes.", turn=3).json()["code"] == "try_later"
    assert here.end().json()["code"] == "try_later"
    assert recordings() == []


def test_bad_turns_are_refused_and_noise_gets_a_reply(room):
    talk = Talk(room.student)
    for text in ("  ", "a\0b", "é" * (MAX_TURN_CHARS + 1), "😀" * (MAX_TURN_CHARS + 1)):
        assert talk.send(text).json()["code"] == "bad_input"
    assert talk.send(b"x" * (MAX_TURN_BYTES + 1)).status_code == 413
    assert talk.send("Hello", turn="x").status_code == 400
    assert Talk(room.new_student("Omar")).send("Hello").status_code == 403
    assert room.student.put(room.student.upload_url(), b"audio").status_code == 400

    assert "Sorry" in talk.say(b"not a recording")["html"]
    assert "&lt;b&gt;Rome" in talk.say("<b>Rome</b>")["html"]


def test_a_turn_outlives_its_worker_and_a_stalled_worker_writes_nothing(room):
    talk = Talk(room.student)
    talk.send("A room in Rome.")
    stalled = leases.claim(clerk.waiting_turns())
    assert not clerk.answer_next_turn()

    let_leases_expire(Exchange)
    assert clerk.answer_next_turn()
    talk.latest += 1
    talk.say("A twin room.")
    state = talk.row.state
    clerk._answer(stalled)
    assert talk.row.state == state


def test_a_turn_that_fails_on_our_side_is_left_out(room, recordings):
    talk = Talk(room.student)
    sent = talk.send(b"audio")
    recordings()[0].unlink()
    drain(clerk.answer_next_turn)
    talk.latest += 1

    assert "Please say that again" in room.student.get(sent.json()["resultUrl"]).json()["html"]
    assert talk.book().mark == 100


def test_giving_up_is_marked_as_it_stands_and_uses_a_try(room):
    room.change(attempts_per_task=1)
    talk = Talk(room.student)
    talk.say(booking(talk.card)[0])
    assert talk.end().json() == talk.end().json() != {"ended": True, "markUrl": None}

    assert 0 < talk.marked().mark < 60
    assert talk.send("Wait!").json()["code"] == "closed"
    assert start(room.student).json()["code"] == "no_attempts_left"
    assert "Not finished" in room.student.read("tasks")


def test_the_close_hands_in_what_was_said_in_time(room, clock):
    room.change(opens_at=clock.after(10), due_at=clock.after(50), closes_at=clock.after(60))
    assert start(room.student).json()["code"] == "closed"
    clock.wait(20)
    talk = Talk(room.student)
    talk.say(booking(talk.card)[0])
    recovery.sweep()
    assert talk.row.is_open

    clock.wait(70)
    assert talk.send("Too late.").json()["code"] == "closed"
    assert "data-overdue" in room.student.read("tasks")
    recovery.sweep()
    take = talk.marked()
    assert (take.counts, take.is_late, Grade.objects.get().value) == (True, False, take.mark)

    assert Talk(room.student).book().standing == Standing.PRACTICE
    assert Grade.objects.get().value == take.mark


def test_one_that_is_left_for_a_day_is_handed_in(room, clock):
    talk, silent = Talk(room.student), Talk(room.new_student("Omar"))
    talk.say("A room in Rome.")
    clock.wait(conversations.LEFT_AFTER.total_seconds() - 5)
    recovery.sweep()
    assert talk.row.is_open and silent.row.is_open

    clock.wait(10)
    recovery.sweep()
    assert [row.pk for row in Conversation.objects.exclude(submission=None)] == [talk.pk]
    assert Conversation.objects.count() == 1


def test_an_exam_hides_the_card_until_it_starts_and_holds_the_mark(room):
    room.change(purpose="exam", answer_s=60, feedback="on_release")
    assert "Star Hotels" not in room.student.read("tasks")
    assert start(room.student).status_code == 403

    item = room.assignment.current_items()[0]
    assert "Star Hotels" in room.student.post(reverse("web:start", args=[item.pk])).text
    take = Talk(room.student).book()

    page = room.student.read("tasks")
    assert take.turn_id and take.mark == 100
    assert "Your room is booked" in page and "Goal reached" not in page and "data-mark" not in page
    assert start(room.student).status_code == 403


def test_an_edit_leaves_a_conversation_its_scenario_and_new_weights_mark_it_again(room):
    talk = Talk(room.student)
    talk.say(booking(talk.card)[0])
    own = {"title": "Book a hotel room", "slots": [{"label": "Day", "type": "date"}]}
    room.set_tasks([HOTEL | {"scenario": own}])
    assert "Check-in" in room.student.read("tasks")
    talk.end()
    assert talk.marked().evaluation.result["scores"]["goal"] < 100

    room.set_tasks([HOTEL | {"scenario": own, "rubric": {"goal": 1}}])
    drain(remarking.remark_next_take)
    take = talk.row.submission
    assert take.evaluations.count() == 2
    assert take.mark == pytest.approx(take.evaluation.result["scores"]["goal"], abs=0.1)


def test_only_she_and_her_teacher_reach_it_and_only_she_talks_in_it(room):
    talk, omar = Talk(room.student), room.new_student("Omar")
    let_type(room, omar)
    talk.say(b"audio")
    urls = [reverse(f"web:{name}", args=[talk.pk, 1]) for name in ("reply", "turn-audio")]

    def statuses(tab):
        return {tab.get(url).status_code for url in urls}

    assert statuses(room.teacher) == {404}
    talk.end()
    assert statuses(room.student) == statuses(room.teacher) == {200}
    assert statuses(omar) == statuses(Classroom(room.school).teacher) == {404}
    talk.tab = room.teacher
    assert talk.send("Yes.").status_code == talk.end().status_code == 403


def test_the_voice_is_made_once_and_the_copy_has_both_sides(room, tmp_path, clock):
    talk = Talk(room.student)
    words = speak("I would like a room in Rome.")
    reply = talk.say(write_audio(tmp_path / "turn.webm", words).read_bytes())
    assert "rome" in reply["html"] and not reply["voice"][0]["audio"]

    drain(clerk_lines.say_awaited_line)
    made = ClerkLine.objects.exclude(audio=b"").count()
    sounds = [room.student.get(sentence["url"]).content for sentence in reply["voice"]]
    again = Talk(room.student, start(room.student))
    inline = room.student.get(reverse("web:reply", args=[again.pk, 1])).json()["voice"]
    assert [b64decode(sentence["audio"]) for sentence in inline] == sounds
    assert not clerk_lines.say_awaited_line() and 0 < made < ClerkLine.objects.count()

    talk.end()
    take = talk.marked()
    assert take.evaluation.result["scores"]["accuracy"] > 50
    drain(playback.make_next_playback)
    replies_s = sum(len(decode(BytesIO(sound))) for sound in sounds) / RATE
    with queries.playback_of(take).open("rb") as copy:
        assert len(decode(copy)) / RATE > replies_s + len(words) / RATE + 2

    clock.wait(clerk_lines.KEPT_FOR.total_seconds() + 1)
    recovery.sweep()
    assert not ClerkLine.objects.exists()
