import io
import re

import numpy as np
import pytest
from django.urls import reverse

from assessment.audio import RATE, decode
from assessment.results import Flag
from lms_plugin.web.open_answers.feedback import OpenFeedback
from speaking.models import Grade
from speaking.services.denoising import denoise_next_take
from speaking.services.reviews import review_take
from tests.open_tasks.retelling import POINTS, RETELL, retold
from tests.speech import write_audio

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


def words_of(page):
    return " ".join(re.sub("<[^>]*>", " ", page).split())


def test_she_gets_feedback_at_once_and_scores_when_her_teacher_releases_them(room):
    room.set_tasks([RETELL | {"weights": {"content": 3, "fluency": 1}}])
    take = room.student.hand_in(retold(flags=(Flag.HARD_TO_HEAR,)))

    waiting = room.student.read("tasks")
    assert re.search(r"take</del> <ins>took</ins>", waiting) and "&lt;b&gt;" in waiting
    assert "Covered an animal take the boat Contradicted the man stayed Missed" in words_of(waiting)
    assert 'data-span="4 4.5"' in waiting
    assert not re.search(r"\b(73|61|A2)\b|unsure", words_of(waiting))
    assert not Grade.objects.exclude(value=None).exists()

    review_take(teacher=room.teaches, submission=take, mark=70)
    released = words_of(room.student.read("tasks"))
    assert "Content 73 counts 75 %" in released and "Grammar 73 counts 0 %" in released
    assert "Level A2" in released and Grade.objects.get().value == 70


def test_a_typed_answer_under_a_rubric_of_sound_alone_shows_the_weights_that_marked_it():
    typed = {"features": {"content": 50, "grammar": 60, "vocabulary": 70}}

    rows = OpenFeedback(typed, {"weights": {"fluency": 1}}).rubric

    assert [round(row.share) for row in rows] == [54, 23, 23]


def test_her_teacher_sees_the_source_the_points_the_flags_and_where_each_word_starts(room):
    room.set_tasks([RETELL | {"show_source": "never"}])
    take = room.student.hand_in(retold(flags=(Flag.READ_SOURCE,)))

    page = room.teacher.read("take", take.pk)

    assert all(text in page for text in (*POINTS, RETELL["source"], "Level"))
    assert '<span data-start="4" class="unclear">boat</span>' in page
    assert "source" in words_of(page.partition("data-take-card")[0])


def test_an_open_answer_gets_a_copy_with_less_noise_that_only_its_people_hear(room, tmp_path):
    room.set_tasks([RETELL])
    hiss = np.random.default_rng(0).normal(0, 0.05, 2 * RATE)
    take = room.student.hand_in(retold(), write_audio(tmp_path / "take.wav", hiss).read_bytes())
    url = reverse("web:denoised", args=[take.pk])
    assert room.student.get(url).status_code == 202
    assert url not in room.teacher.read("take", take.pk)

    assert denoise_next_take()

    heard = decode(io.BytesIO(b"".join(room.teacher.get(url))))
    assert heard.std() < hiss.std() / 5 and abs(len(heard) - len(hiss)) < RATE / 10
    assert url in room.teacher.read("take", take.pk)
    assert room.new_student("Omar").get(url).status_code == 404
