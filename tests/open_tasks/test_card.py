import pytest
from django.urls import reverse

from assessment.open_answer import DEFAULT_WEIGHTS
from assessment.results import Flag
from lms_plugin.web.editor.cards import Card
from speaking.models import Remark, Trial
from speaking.models.open_answers import Transcript
from speaking.services import library
from tests.editor import clips
from tests.editor.forms import Editor, tasks_of
from tests.open_tasks.retelling import POINTS, RETELL, SOURCE, retold, silence, stored
from tests.web.school import Classroom

FULL = RETELL | {
    "show_source": "once",
    "one_play": True,
    "target_level": "A2",
    "weights": dict.fromkeys(DEFAULT_WEIGHTS, 0) | {"content": 2.5, "fluency": 1},
}


@pytest.mark.parametrize("spec", [RETELL, FULL, {"kind": "open_answer", "prompt": "Why?"}])
def test_a_card_gives_back_its_task(spec):
    assert Card.of(spec).spec() == spec


def test_a_teacher_writes_one_and_weights_its_rubric(room):
    page = Editor(room.teacher).add("open_answer", prompt="Retell it.", source=SOURCE)
    page.type(-1, key_points="\r\n\r\n".join(POINTS), content="2,5", fluency="1", one_play="1")
    page.type(-1, show_source="once", target_level="A2").add("open_answer", content="35")

    assert "Students read it once" in page.press("preview").text
    assert Editor(room.teacher, url=page.url).press().is_saved
    assert tasks_of(room)[2:] == [FULL]


@pytest.mark.parametrize(
    "typed, field",
    [
        ({"prompt": "", "source": "Hello."}, "prompt"),
        ({"content": "a lot"}, "content"),
        ({"content": "nan"}, "content"),
        ({"content": "-1", "fluency": "5"}, "fluency"),
        ({"content": "0"}, "content"),
        ({"key_points": "One.\n" * 21}, "key_points"),
        ({"source": "a" * 20_001}, "source"),
        ({"show_source": "sometimes"}, "show_source"),
        ({"target_level": "D9"}, "target_level"),
    ],
)
def test_a_fault_is_shown_at_its_field_and_nothing_is_saved(room, typed, field):
    page = Editor(room.teacher).add("open_answer", **{"prompt": "Why?"} | typed).press()

    assert f"{page.cards[-1]}-{field}" in page.invalid and len(tasks_of(room)) == 2


@pytest.mark.parametrize(
    "change, is_kept, is_marked_again",
    [
        ({"key_points": POINTS[:1]}, True, True),
        ({"weights": {"content": 1}}, True, True),
        ({"show_source": "never"}, True, False),
        ({"source": SOURCE.replace("stole", "took")}, True, True),
        ({"source": "Two girls found a coin in the sand, and gave it to a museum."}, False, False),
    ],
)
def test_an_edit_keeps_the_marks_unless_it_is_another_story(room, change, is_kept, is_marked_again):
    room.set_tasks([RETELL])
    take = room.student.hand_in(retold())

    room.set_tasks([RETELL | change])

    assert (room.assignment.current_items()[0] == take.item) == is_kept
    assert Remark.objects.exists() == is_marked_again


def test_the_same_words_with_another_picture_are_another_task(room):
    describe = {"kind": "open_answer", "prompt": "Describe the picture."}
    room.set_tasks([describe | {"media": stored(room, clips.picture())}])
    before = room.assignment.current_items()[0]

    room.set_tasks([describe | {"media": stored(room, clips.picture(width=32))}])

    assert room.assignment.current_items()[0] != before


def test_its_rubric_outlasts_the_weights_of_the_activitys_readings(room):
    room.set_tasks([FULL])
    room.assignment.marking = {"weights": {"accuracy": 1}}

    assert library.draft_of(room.assignment).tasks == [FULL]


def test_key_points_are_suggested_for_a_text_and_only_to_a_teacher(room):
    url = reverse("web:suggest-key-points")

    assert "walrus" in room.teacher.post(url, {"source": SOURCE}).json()["points"][0]
    assert "a few sentences" in room.teacher.post(url, {"source": " "}).json()["message"]
    assert room.student.post(url, {"source": SOURCE}).status_code == 403


def test_a_teacher_tries_a_typed_answer_against_unsaved_key_points(room):
    fields = dict(Card.of(RETELL).fields) | {"typed": "An animal took the boat."}

    url = room.teacher.post(reverse("web:try"), fields).json()["url"]
    assert Trial.objects.get().spec == RETELL
    Trial.objects.update(result=retold(flags=(Flag.VERY_SHORT,)).to_dict())

    verdict = room.teacher.get(url).text
    assert all(text in verdict for text in ("61 out of 100", "too short", "Contradicted", *POINTS))


def test_only_a_clip_of_her_own_school_is_transcribed_and_only_once(room):
    url, other = reverse("web:transcribe"), Classroom()
    clip, picture = stored(room, silence(1))["id"], stored(room, clips.picture())["id"]

    waiting = {room.teacher.post(url, {"media": clip}).json()["url"] for _ in range(2)}.pop()

    assert Transcript.objects.count() == 1 and room.teacher.get(waiting).status_code == 202
    assert waiting == f"{url}/{clip}"
    assert room.teacher.get(f"{url}/{Transcript.objects.get().pk}").status_code == 404
    assert "no words" in room.teacher.post(url, {"media": picture}).json()["message"]
    assert other.teacher.post(url, {"media": clip}).status_code == 400
    assert (other.teacher.get(waiting).status_code, room.student.get(waiting).status_code) == (
        404,
        403,
    )
    Transcript.objects.update(text="", tries_left=0)
    assert "could not make out" in room.teacher.get(waiting).json()["message"]
