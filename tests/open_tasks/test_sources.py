"""What a student may have of the source and the key points, and when."""

import re

import pytest
from asgiref.sync import async_to_sync
from django.test import Client
from django.urls import reverse

from speaking.rules.sources import MOST_DELIVERIES, reading_s
from speaking.services.accepting import accept_marks
from speaking.services.turns import reopen, start_turn
from tests.editor.test_media import source_in
from tests.open_tasks.retelling import CLIP_S, RETELL, SECRETS, SOURCE, retold, silence, stored
from tests.web.school import REFUSED, Classroom, Tab, settle
from tests.web.test_secrets import everything

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


@pytest.fixture
def clip(room):
    spec = RETELL | {"media": stored(room, silence(CLIP_S))}
    room.set_tasks([spec | {"one_play": True}])
    return spec


def ask(tab, view):
    return tab.post(reverse(f"web:{view}", args=[tab.assignment.current_items()[0].pk]))


def load(tab):
    response = ask(tab, "load-clip")
    return b"".join(response) if response.streaming else response.status_code


def chance(tab):
    return re.search(r'data-chance="(\w+)"', tab.read("tasks"))[1]


def release(room, take):
    accept_marks(teacher=room.teaches, evaluation_ids=[take.evaluations.get().pk])


@pytest.mark.parametrize("hidden", ["never", "once", "beside a clip"])
def test_no_address_gives_a_hidden_source_or_a_key_point_while_she_has_a_try(
    transactional_db, room, hidden
):
    if hidden == "beside a clip":
        room.set_tasks([RETELL | {"media": stored(room, silence(1)), "one_play": True}])
    else:
        room.set_tasks([RETELL | {"show_source": hidden}])
    room.change(attempts_per_task=2)

    release(room, room.student.hand_in(retold(grade=100.0)))
    seen = everything(room.student)

    assert "Retell it." in seen and "Key points: 1 of 3 covered" in seen
    assert re.findall(f"{SECRETS}|/app/media/|VOICE", seen) == []
    assert ask(room.student, "read-once").status_code == (200 if hidden == "once" else 403)

    release(room, room.student.hand_in(retold()))
    page = room.student.read("tasks")
    assert SOURCE in page and "He reached the lighthouse." in page
    assert ("/app/media/" in page) == (hidden == "beside a clip")


def test_a_text_to_interpret_is_shown_and_its_key_points_are_not(room):
    room.set_tasks([RETELL | {"source": "海象偷走了<b>渡轮。"}])

    page = room.student.read("tasks")

    assert "海象偷走了&lt;b&gt;渡轮。" in page and not re.search(SECRETS, page)
    assert 'data-max-seconds="300"' in page


def test_a_clip_plays_once_whatever_tab_she_uses(room, clip, clock):
    assert chance(room.student) == "unused" and "It lasts 0:30." in room.student.read("tasks")
    assert load(room.student)[4:8] == b"ftyp"
    assert ask(room.student, "play-once").json()["elapsed"] < 1

    clock.wait(12)
    again = Tab(room.student.membership, room.assignment)
    assert chance(again) == "running" and isinstance(load(again), bytes)
    assert 12 < ask(again, "play-once").json()["elapsed"] < CLIP_S

    clock.wait(CLIP_S - 11)
    assert chance(again) == "used"
    assert (load(again), ask(again, "play-once").status_code) == (409, 409)
    assert chance(room.new_student("Omar")) == "unused"


def test_a_load_that_breaks_off_costs_nothing_and_whole_ones_are_limited(room, clip, clock):
    async def first_block(response):
        return await anext(aiter(response.streaming_content))

    for _ in range(2 * MOST_DELIVERIES):
        assert async_to_sync(first_block)(ask(room.student, "load-clip"))
    clock.wait(10 * CLIP_S)
    assert chance(room.student) == "unused"

    assert all(isinstance(load(room.student), bytes) for _ in range(MOST_DELIVERIES))
    assert load(room.student) == 409
    assert ask(room.student, "play-once").json()["elapsed"] < 1


def test_a_new_try_brings_a_new_play_and_a_refused_take_does_not(room, clip, clock):
    def play():
        assert ask(room.student, "play-once").status_code == 200
        clock.wait(CLIP_S + 1)

    room.change(attempts_per_task=2)
    play()
    room.student.hand_in()
    assert load(room.student) == 400
    settle(REFUSED)
    assert chance(room.student) == "used"

    room.student.hand_in(retold())
    play()
    assert chance(room.student) == "used"
    room.change(attempts_per_task=1)
    reopen(teacher=room.teaches, assignment=room.assignment, student=room.student.membership)
    assert chance(room.student) == "unused"


def test_a_timed_task_gives_its_clip_only_once_the_clock_runs(room, clip):
    room.change(prepare_s=60, answer_s=60)
    assert load(room.student) == 403

    start_turn(membership=room.student.membership, item=room.assignment.current_items()[0])

    assert isinstance(load(room.student), bytes)


def test_an_address_from_before_the_limit_stops_working(room, clip):
    room.set_tasks([clip])
    address = source_in(room.student.read("tasks"))
    assert Client().get(address).status_code == 200 and load(room.student) == 403

    room.set_tasks([clip | {"one_play": True}])

    assert Client().get(address).status_code == 404


def test_a_teacher_may_play_it_again_and_another_class_not_at_all(room, clip, clock):
    ask(room.teacher, "play-once")
    clock.wait(CLIP_S + 1)
    url = reverse("web:load-clip", args=[room.assignment.current_items()[0].pk])

    assert ask(room.teacher, "play-once").json()["elapsed"] < 1
    assert Classroom(room.school).student.post(url).status_code == 404


def test_a_text_is_read_once_for_a_time_that_suits_its_length(room, clock):
    room.set_tasks([RETELL | {"show_source": "once"}])

    first = ask(room.student, "read-once").json()
    clock.wait(first["length"] + 1)

    assert (first["text"], first["length"]) == (SOURCE, 40)
    assert ask(room.student, "read-once").status_code == 409
    assert reading_s("word " * 200) == 190 and reading_s("字" * 100) == 70
