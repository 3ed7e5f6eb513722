"""Typed answers, and a stammer, from the teacher's setting to the mark."""

import numpy as np
import pytest
from django.urls import reverse

from speaking.limits import MAX_TYPED_CHARS
from speaking.models import Grade, Remark, Submission
from speaking.services.remarking import remark_next_take
from speaking.services.scoring import score_next_take
from tests.speech import RATE, speak, write_audio
from tests.web.school import addresses, scored

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")

TEXT = "My brother takes the bus to college."
ANSWERS = [
    ({"kind": "read_aloud", "text": "We like green tea."}, "we like green tea"),
    ({"kind": "short_answer", "prompt": "What is it?", "answers": ["a walrus"]}, "A walrus!"),
    ({"kind": "fill_blank", "text": "She [goes] to school."}, "goes"),
    ({"kind": "word_order", "answers": ["Where do you live?"]}, "Where do you live?"),
]


def type_in(tab, text, **changes):
    return tab.put(tab.upload_url(typed="true", **changes), text.encode())


def test_she_types_each_kind_of_task_and_gets_its_mark(school):
    school.set_tasks([spec for spec, _ in ANSWERS])
    assert 'id="typed"' not in school.student.read("tasks")
    person_id = school.student.membership.person_id
    school.teacher.post(reverse("web:student-needs", args=[person_id]), {"types": "on"})

    for item, (_, text) in zip(school.assignment.current_items(), ANSWERS, strict=True):
        assert type_in(school.student, text, item=item.pk).status_code == 202
        assert score_next_take()

    page = school.student.read("tasks")
    assert 'id="typed"' in page and "data-needs-check" not in page
    assert page.count('data-feedback="scored"') == 4 and 'data-action="listen"' not in page
    assert Grade.objects.get().value == 100
    take = Submission.objects.last()
    assert "Where do you live?" in school.teacher.read("take", take.pk)
    assert school.teacher.get(reverse("web:audio", args=[take.pk])).status_code == 404


def test_she_types_an_open_answer_and_its_mark_waits_for_her_teacher(school):
    school.set_tasks([{"kind": "open_answer", "prompt": "Describe your morning."}])
    school.accommodate(school.student, types=True)

    type_in(school.student, "In the morning I get up early, eat some bread and walk to school.")
    assert score_next_take()

    page = school.student.read("tasks")
    assert 'id="typed"' in page and "walk" in page and "data-mark=" not in page
    assert Submission.objects.get().provisional_mark > 0 and not Grade.objects.exists()


def test_typing_needs_leave_and_something_to_mark(school):
    assert type_in(school.student, "The cat sat down.").status_code == 403
    school.accommodate(school.student, types=True)

    texts = [" \n", "a\0b", "é" * (MAX_TYPED_CHARS + 1), "😀" * 5 * MAX_TYPED_CHARS]
    assert [type_in(school.student, text).status_code for text in texts] == [400, 400, 413, 413]
    assert type_in(school.new_student("Omar"), "The cat sat down.").status_code == 403
    assert not Submission.objects.exists()


def test_a_typed_answer_arrives_once_even_in_an_exam_and_stays_text(school):
    school.change(purpose="exam")
    school.accommodate(school.student, types=True)
    item = school.assignment.current_items()[0]
    school.student.post(reverse("web:start", args=[item.pk]))
    url = school.student.upload_url(typed="true")

    assert [school.student.put(url, b"<b>cat</b>").status_code for _ in "12"] == [202, 202]

    assert Submission.objects.get().typed == "<b>cat</b>"
    assert "&lt;b&gt;cat" in school.student.read("results-of", school.assignment.pk)


def test_her_earlier_reading_is_marked_up_once_her_teacher_says_that_she_stammers(school, tmp_path):
    school.set_texts(TEXT)
    halting = np.concatenate([np.pad(speak(word), (0, RATE // 2)) for word in TEXT.split()])
    take = school.student.hand_in(audio=write_audio(tmp_path / "take.wav", halting).read_bytes())
    assert score_next_take()
    before = Grade.objects.get().value

    school.accommodate(school.student, stammer=True)
    assert remark_next_take()

    assert Grade.objects.get().value > before + 5
    assert "stammer" not in school.teacher.read("take", take.pk).lower()
    assert "Flow" not in school.student.read("tasks")


def test_a_stammer_setting_has_her_takes_marked_again_and_shows_on_one_page_only(school):
    take = school.student.hand_in(scored(55))
    omar = school.new_student("Omar")
    omar.hand_in(scored(60))

    school.teacher.post(reverse("web:student-needs", args=[take.student_id]), {"stammer": "on"})

    assert [remark.submission for remark in Remark.objects.all()] == [take]
    telling = set()
    for tab in (school.teacher, school.student, omar):
        for name, url in addresses(
            person_id=[take.student_id],
            take_id=[take.pk],
            course_id=[school.course.pk],
            assignment_id=[school.assignment.pk],
        ):
            if b"stammer" in b"".join(tab.get(url)).lower():
                telling.add((tab.membership.role, name))
    assert telling == {("teacher", "student")}
