"""A key, a held mark and a task whose clock has not started reach a student by no address."""

import re

import pytest
from django.urls import reverse

from assessment import Assessor, parse_task
from assessment.results import Phone, Result, Status, Verdict, Word
from speaking.models import Analysis, ModelVoice, Unit
from speaking.services.reviews import review_take
from speaking.services.units import save_unit
from tests.web.school import addresses

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")

TASKS = [
    {
        "kind": "short_answer",
        "prompt": "What is it?",
        "answers": ["It is a walrus.", "(a) narwhal"],
    },
    {"kind": "short_answer", "prompt": "Name a bird.", "pattern": "penguin|ostrich"},
    {"kind": "fill_blank", "text": "She [gallops|trots] to school."},
    {"kind": "word_order", "answers": ["Where does your sister live?"]},
]
KEYS = r"walrus|narwhal|penguin|ostrich|gallops|trots|Where|live\?|where\W+does\W+your\W+sister"
WRONG = ["it is a dog", "a cat", "she gallop to school", "your sister where live does"]


def answer(tab, task, words):
    item = tab.assignment.current_items()[task]
    result = Assessor().assess(parse_task(item.version.spec), typed=words)
    return tab.hand_in(result, item=item.pk)


def everything(tab):
    """All that her token gets from every address, for each of her tasks and takes."""
    said = []
    for name, url in addresses(
        item_id=[item.pk for item in tab.assignment.items.all()],
        take_id=[take.pk for take in tab.membership.person.submissions.all()],
        person_id=[tab.membership.person_id],
        unit_id=[unit.pk for unit in Unit.objects.all()],
        assignment_id=[tab.assignment.pk],
        index=[0],
    ):
        response = tab.get(url)
        body = b"".join(response) if response.streaming else response.content
        said.append(f"{name} {response.status_code} {body.decode(errors='replace')}")
        if name.endswith("voice") and response.status_code in (200, 202, 410):
            said.append(f"VOICE {name}")
    # What a screen shows: an order that tags keep apart is still an order.
    return "\n".join(said + [re.sub("<[^>]*>", " ", text) for text in said])


def test_no_address_gives_a_key_before_her_last_try_is_marked(room):
    save_unit(school=room.school, key="animals", title="Animals", tasks=TASKS)
    room.set_tasks(TASKS)
    room.change(attempts_per_task=2)
    for item in room.assignment.current_items():
        room.teacher.get(reverse("web:task-voice", args=[item.pk]))
    ModelVoice.objects.update(tries_left=0)
    unanswered = everything(room.student)
    for task, words in enumerate(WRONG):
        answer(room.student, task, words)
    answered = everything(room.student)

    assert "What is it?" in unanswered and "she gallop to school" in answered
    assert re.findall(f"{KEYS}|VOICE", unanswered + answered) == []

    for task, words in enumerate(WRONG):
        answer(room.student, task, words)
    shown = set(re.findall(f"{KEYS}|VOICE", everything(room.student)))
    assert {"walrus", "gallops", "Where", "VOICE"} <= shown
    assert not re.search(KEYS, room.new_student("Omar").read("tasks"))


def test_a_model_answer_waits_for_every_take_that_could_still_count(room, clock):
    room.set_tasks(TASKS[:1])
    room.change(attempts_per_task=2, closes_at=clock.after(60))
    omar, lena = room.new_student("Omar"), room.new_student("Lena")
    answer(room.student, 0, "a dog")
    answer(lena, 0, "a narwhal")
    answer(omar, 0, "a dog")
    omar.hand_in()
    shown = []
    for seconds in (0, 65, 20):
        clock.wait(seconds)
        shown.append(["walrus" in tab.read("tasks") for tab in (room.student, omar, lena)])

    assert shown == [[False, False, True], [False, False, True], [True, False, True]]


def test_an_exam_hides_each_task_until_it_starts_and_its_key_until_it_closes(room, clock):
    room.set_tasks([TASKS[0], {"kind": "read_aloud", "text": "Seven swans swim."}])
    room.change(purpose="exam", closes_at=clock.after(60))
    assert not re.search("What is it|swans|VOICE", everything(room.student))

    item = room.assignment.current_items()[0]
    assert "What is it?" in room.student.post(reverse("web:start", args=[item.pk])).text
    result = Assessor().assess(parse_task(item.version.spec), typed="a dog")
    room.student.hand_in(result, live="true")
    assert not re.search("walrus|swans|VOICE", everything(room.student))

    clock.wait(90)
    assert set(re.findall("walrus|swans", everything(room.student))) == {"walrus"}


def test_nothing_shows_before_it_opens(room, clock):
    room.change(opens_at=clock.after(60))

    assert not re.search("green tea|VOICE", everything(room.student))
    assert "has not opened yet" in room.student.read("tasks")
    assert "green tea" in room.teacher.read("tasks")


def test_held_marks_reach_her_by_no_address_until_they_are_released(room):
    room.set_tasks([{"kind": "read_aloud", "text": "Think."}, TASKS[0]])
    room.change(feedback="on_release", attempts_per_task=2)
    phones = (Phone("TH", 10, "S", mispronounced=True),) * 3
    word = Word("Think.", Verdict.MISPRONOUNCED, start_s=0, end_s=1, phones=phones)
    first = room.student.hand_in(Result(Status.SCORED, grade=37, words=(word,)))
    room.student.hand_in(Result(Status.SCORED, grade=41, words=(word,)))
    review_take(teacher=room.teaches, submission=first, mark=43, comment="Mind your tongue.")
    answer(room.student, 1, "it is a dog")
    answer(room.student, 1, "a narwhal")
    signs = [
        "data-mark=", "data-grade=", "Best mark", "Mind your tongue", "needs practice", "walrus",
        "data-heard", "That’s right", 'data-sound="TH"', "word 200", "charts 202",
        "gave an earlier",
    ]  # fmt: skip

    held = everything(room.student)
    assert [sign for sign in signs if sign in held] == []
    assert "Your recording is handed in." in held
    assert 'data-sound="TH"' in room.teacher.read("student", first.student_id)

    assert room.student.post(reverse("web:release")).status_code == 403
    room.teacher.post(reverse("web:release"))
    released = everything(room.student)
    assert [sign for sign in signs if sign not in released] == []


def test_under_held_marks_a_right_and_a_wrong_answer_look_the_same(room):
    room.set_tasks(TASKS[:1])
    room.change(feedback="on_release")
    pages = []
    for words in ("a narwhal", "a dog"):
        tab = room.new_student("Sam")
        page = tab.read("result", answer(tab, 0, words).pk)
        pages.append(re.sub(r'data-(take|now|audio-url|url)="[^"]*"', "", page))

    assert pages[0] == pages[1]
    assert not Analysis.objects.exists()


def test_a_model_answer_is_voiced_as_a_sentence(room):
    room.set_tasks(TASKS[2:3])
    room.change(purpose="practice")
    url = reverse("web:task-voice", args=[room.assignment.current_items()[0].pk])
    assert room.student.get(url).status_code == 404

    answer(room.student, 0, "she gallop to school")

    assert room.student.get(url).status_code == 202
    assert ModelVoice.objects.last().spec["text"] == "She gallops to school."
