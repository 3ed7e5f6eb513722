"""One take: its mark, its words, comments, and its history."""

import re
from uuid import uuid4

import pytest
from django.urls import reverse

from assessment.results import Flag
from speaking.models import Remark, Review
from speaking.models.history import Comment, WordVerdict
from speaking.models.marks import Why
from speaking.services import comments, remarking, scoring
from speaking.services.settings import release_marks
from speaking.sounds import sound_histories
from tests.marking.desk import heard, text_of
from tests.marking.test_queue import fail
from tests.speaking.classroom import TEXTS, drain
from tests.web.school import Classroom

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


def speak(desk, take, audio, voice_id=None, tab=None):
    url = f"{reverse('web:spoken-comment', args=[take.pk])}?id={voice_id or uuid4()}"
    return (tab or desk.teacher).put(url, audio)


def hear(tab, take):
    return tab.get(reverse("web:comment-audio", args=[take.pk, Comment.objects.last().pk]))


def test_saving_leads_down_the_queue_and_back_to_it(desk):
    skipped, second, third = (desk.take_by(n, 70, doubt=d) for n, d in zip("ABC", (40, 30, 30)))  # noqa: B905

    onward = desk.save(second, query="scope=assignment", mark=55)["Location"]
    assert onward.startswith(f"{reverse('web:take', args=[third.pk])}?")
    assert "Saved: <bdi>B</bdi>, 55 out of 100." in text_of(desk.teacher.get(onward))

    assert desk.save(third, query="scope=assignment")["Location"].startswith(reverse("web:queue"))
    assert desk.queue() == [(skipped, Why.DOUBTFUL)]


def test_a_comment_alone_answers_her_and_does_not_freeze_the_mark(desk):
    take = desk.student.hand_in(heard(80))
    desk.ask(desk.student, take)

    desk.save(take, comment="That was <i>fine</i>.")
    desk.remark(take, heard(72))

    page = desk.student.read("tasks")
    assert "That was &lt;i&gt;fine" in page and "has listened, and kept this mark" in page
    assert (desk.grade(take), Review.objects.count(), desk.queue()) == (72, 0, [])

    desk.ask(desk.student, take)
    assert desk.queue() == [(take, Why.ASKED)]


def test_a_take_with_no_mark_stays_until_it_gets_one_or_is_set_aside(desk):
    take = fail(desk.student)

    stayed = desk.save(take, query="scope=assignment", comment="I will listen tonight.")
    assert "still needs your mark" in desk.teacher.get(stayed["Location"]).text
    assert desk.queue() == [(take, Why.FAILED)]

    desk.teacher.post(reverse("web:flag", args=[take.pk]))
    assert (desk.queue(), desk.grade(take)) == ([], None)
    assert "will mark it" not in desk.student.read("tasks")


def test_two_teachers_at_once_lose_nothing(desk):
    take, other = desk.student.hand_in(heard(80)), desk.colleague()
    desk.judge(take, 0, "weak")
    desk.judge(take, 2, "omitted", other)
    desk.save(take, seen_review=0, mark=60, comment="Slow down.")

    clash = desk.save(take, other, seen_review=0, mark=75, comment="Lovely tune.")

    assert clash.status_code == 400 and desk.grade(take) == 60
    assert "Grace has just marked this 60." in clash.text and "Lovely tune." in clash.text
    [seen] = re.findall(r'name="seen_review" value="(\d+)"', clash.text)
    desk.save(take, other, seen_review=seen, mark=75, comment="Lovely tune.")
    page = desk.student.read("tasks")
    assert [review.mark for review in Review.objects.all()] == [60, 75]
    assert all(said in page for said in ("Slow down.", "Lovely tune.", "From <bdi>Omar"))
    assert re.findall(r'word (\w+) judged" data-word', page) == ["weak", "omitted"]


def test_she_cannot_keep_a_mark_that_she_has_not_seen(desk):
    take = desk.student.hand_in(heard(80))
    seen = take.evaluation.pk
    desk.remark(take, heard(30))

    response = desk.save(take, seen_evaluation=seen, comment="Good.")

    assert "just marked this again" in response.text and "Good." in response.text
    assert desk.queue() == [(take, Why.SURE)]


def test_her_verdict_on_a_word_replaces_the_machines_everywhere_but_in_the_mark(desk):
    take = desk.student.hand_in(heard(80))

    def signs():
        sounds = {row.phone: row.lately.missed for row in sound_histories(desk.student.membership)}
        page, panel = desk.student.read("tasks"), desk.student.read("word", take.pk, 1)
        return "mispronounced" in page, "Keep the K" in page, "data-slip" in panel, sounds["K"] > 0

    desk.judge(take, 1, "good")
    assert signs() == (False,) * 4
    desk.remark(take, heard(78))
    assert signs() == (False,) * 4 and desk.grade(take) == 78
    assert "data-verdict" not in desk.student.read("word", take.pk, 1)

    desk.judge(take, 1, "")
    assert signs() == (True,) * 4


@pytest.mark.parametrize(("index", "verdict"), [(4, "good"), (10**9, "good"), (0, "splendid")])
def test_a_verdict_needs_a_word_and_a_name(desk, index, verdict):
    assert desk.judge(desk.student.hand_in(heard(80)), index, verdict).status_code == 400
    assert not WordVerdict.objects.exists()


def test_a_spoken_comment_reaches_her_once_in_a_form_that_every_browser_plays(
    desk, reading, recordings
):
    take, voice_id = desk.student.hand_in(heard(80)), uuid4()
    before = len(recordings())

    assert [speak(desk, take, reading, voice_id).status_code for _ in range(2)] == [200, 200]
    assert hear(desk.student, take)["Content-Type"] == "application/octet-stream"
    drain(comments.make_next_copy)

    played = hear(desk.student, take)
    assert played["Content-Type"] == "audio/mp4" and b"ftyp" in b"".join(played)[:16]
    assert desk.student.read("tasks").count("hear-comment") == 1
    assert len(recordings()) == before + 1
    assert hear(desk.new_student("Omar"), take).status_code == 404


def test_a_spoken_comment_that_is_no_recording_is_not_passed_on(desk):
    take = desk.student.hand_in(heard(80))
    too_long = b"0" * (comments.MAX_VOICE_BYTES + 1)
    assert [speak(desk, take, audio).status_code for audio in (b"", too_long)] == [400, 413]

    speak(desk, take, b"<script>")
    drain(comments.make_next_copy)

    assert "could not be read" in desk.teacher.read("take", take.pk)
    assert "hear-comment" not in desk.student.read("tasks")
    assert hear(desk.student, take).status_code == 404


def test_comments_are_held_with_the_marks_outlast_a_new_try_and_can_be_withdrawn(desk):
    desk.change(feedback="on_release")
    take = desk.student.hand_in(heard(80))
    desk.save(take, comment="Mind the K.")
    speak(desk, take, b"audio")

    def reaches_her():
        page = desk.student.read("tasks")
        return "Mind the K." in page, "hear-comment" in page, hear(desk.student, take).status_code

    assert reaches_her() == (False, False, 404)
    release_marks(teacher=desk.teaches, assignment=desk.assignment)
    assert reaches_her() == (True, True, 200)
    desk.student.hand_in(heard(85))
    assert reaches_her() == (True, True, 200)
    for comment in Comment.objects.all():
        desk.teacher.post(reverse("web:withdraw-comment", args=[take.pk, comment.pk]))
    assert reaches_her() == (False, False, 404)


def test_only_her_teachers_can_change_a_take(desk):
    take = desk.student.hand_in(heard(80))
    desk.save(take, comment="Good.")
    withdraw = reverse("web:withdraw-comment", args=[take.pk, Comment.objects.get().pk])

    for tab, status in ((desk.student, 403), (Classroom(desk.school).teacher, 404)):
        tries = [
            desk.judge(take, 1, "good", tab),
            speak(desk, take, b"audio", tab=tab),
            tab.post(withdraw),
            tab.post(reverse("web:flag", args=[take.pk]), {"reopen": ""}),
        ]
        assert {response.status_code for response in tries} == {status}


def test_the_history_has_every_change_with_who_made_it(desk):
    take, other = desk.student.hand_in(heard(80)), desk.colleague()
    desk.accept()
    desk.remark(take, heard(62.5, flags=(Flag.VERY_SHORT,)))
    desk.ask(desk.student, take, "Please?")
    desk.judge(take, 1, "weak", other)
    desk.save(take, mark=70, comment="Better.")
    other.post(reverse("web:withdraw-comment", args=[take.pk, Comment.objects.get().pk]))
    other.post(reverse("web:flag", args=[take.pk]))

    history = desk.teacher.read("take", take.pk).split("data-history")[1]

    assert re.findall(r"<bdi>([^<]*)</bdi></strong> · ([^<]*)", history) == [
        ("Mei", "Handed it in"),
        ("Oracy", "Marked it 80"),
        ("Grace", "Accepted Oracy’s mark, in bulk"),
        ("Oracy", "Marked it again, from 80 to 62.5"),
        ("Oracy", "Flagged it: The answer is too short to judge well."),
        ("Mei", "Asked a teacher to listen"),
        ("Omar Haddad", "Changed word 2, “cat”, to “almost”"),
        ("Grace", "Marked it 70"),
        ("Grace", "Commented"),
        ("Omar Haddad", "Withdrew a comment"),
        ("Omar Haddad", "Decided that it does not count"),
    ]
    assert history.count("<time ") == 11


def test_a_students_takes_can_all_be_assessed_again_with_the_task_unchanged(desk, reading):
    desk.set_texts(TEXTS[0])
    take, classmates = desk.student.hand_in(heard(1), audio=reading), desk.take_by("Ben", 50)
    on_its_way = desk.student.hand_in(audio=b"no audio")

    remarking.remark_student(desk.student.membership)
    scoring.score_next_take()
    drain(remarking.remark_next_take)

    assert [row.evaluations.count() for row in (take, classmates, on_its_way)] == [2, 1, 1]
    assert desk.grade(take) > 50 and not Remark.objects.exists()
