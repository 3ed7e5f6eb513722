"""A survey from its writing to its results, through the pages."""

import re

import pytest
from celery import current_app
from django.contrib import admin
from django.urls import reverse
from django_celery_beat.models import PeriodicTask

from lms_plugin import schedule
from lms_plugin.web.surveys.shipped import shipped_surveys
from speaking.errors import BadInput, Closed, NotAllowed
from speaking.models import Person
from speaking.models.surveys import Reply, Round, Survey
from speaking.services import surveys
from speaking.services.groups import save_group
from speaking.services.settings import save_settings
from speaking.surveys.questions import Kind, Question, check_questions, questions_in
from speaking.surveys.results import Pairs, outcomes_of
from tests.reports.reading import csv_of, workbook_of
from tests.web.school import TEXTS, Classroom, Tab, scored

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")

QUESTIONS = [
    Question(Kind.FIVE_POINTS, "I feel calm."),
    Question(Kind.FOUR_POINTS, "How often?", ["Never", "Seldom", "Often", "Daily"]),
    Question(Kind.ONE_CHOICE, "The tasks are", ["Easy", "Hard"]),
    Question(Kind.MANY_CHOICES, "What helps?", ["Tips", "Voice", "Tries"]),
    Question(Kind.TEXT, "Anything else?"),
]


class Asking:
    def __init__(self, room):
        self.room = room
        self.survey = surveys.create_survey(
            teacher=room.teaches, course=room.course, title="Feelings", questions=QUESTIONS
        )

    def press(self, button, stage=1):
        url = reverse("web:survey", args=[self.survey.pk])
        return self.room.teacher.post(url, {button: stage})

    def round(self, stage=1):
        return self.survey.rounds.get(stage=stage)

    def url(self, stage=1):
        return reverse("web:answer-survey", args=[self.round(stage).pk])

    def answer(self, student, *answers, stage=1):
        answers = [*answers, *[None] * (len(QUESTIONS) - len(answers))]
        surveys.answer_survey(student=student, asked=self.round(stage), answers=answers)

    def hold(self, stage, answers):
        """`answers` are by student."""
        self.press("open", stage)
        for student, hers in answers.items():
            self.answer(student, *hers, stage=stage)
        self.press("close", stage)

    def outcomes(self):
        return outcomes_of(QUESTIONS, list(self.survey.rounds.all()))

    def all_that_shows(self):
        """The teacher's page and every export."""
        book = workbook_of(self.room.teacher, "survey", self.survey.pk)
        cells = [list(sheet.values) for sheet in book]
        return self.room.teacher.read("survey", self.survey.pk) + repr(cells)


@pytest.fixture
def asking(room):
    return Asking(room)


def students(room, count):
    return [room.join(f"Pupil {number}", "student") for number in range(count)]


def make_group(room, name, members):
    return save_group(
        teacher=room.teaches, name=name, person_ids=[one.person_id for one in members]
    )


def launch(room, assignment=None):
    return Tab(room.student.membership, assignment or room.assignment)


def is_asked(tab):
    return "data-survey>" in tab.read("home")


def test_the_shipped_surveys_can_be_asked_and_hold_every_kind_of_question():
    shipped = [questions_in(survey.questions) for survey in shipped_surveys().values()]
    for questions in shipped:
        check_questions(questions)

    assert list(shipped_surveys()) == ["confidence", "tool"]
    assert {question.kind for questions in shipped for question in questions} == set(Kind)


def test_it_comes_at_each_launch_until_she_answers(room, asking):
    before_it_opened = launch(room)
    assert not is_asked(before_it_opened)
    asking.press("open")
    assert not is_asked(before_it_opened)

    tab = launch(room)
    assert is_asked(tab)
    assert TEXTS[0] in (tasks := tab.read("tasks")) and "Answer the survey" in tasks
    assert is_asked(launch(room))

    answers = {"q1": 0, "q3": 1, "q4": [2, 0], "q5": " Fine\r\nthanks "}
    assert "Thank you" in tab.post(asking.url(), answers, follow=True).text
    tab.post(asking.url(), {"q1": 4})
    assert Reply.objects.get().answers == [0, None, 1, [0, 2], "Fine\nthanks"]
    assert not is_asked(launch(room)) and "Answer the survey" not in tab.read("tasks")


def test_skipping_leads_to_her_tasks_and_she_is_not_asked_again(room, asking):
    asking.press("open")
    tab = launch(room)
    assert is_asked(tab)

    assert TEXTS[0] in tab.post(asking.url(), {"skip": ""}, follow=True).text
    assert not is_asked(launch(room))

    tab.post(asking.url(), {"q1": 3})
    assert Reply.objects.get().answers[0] == 3


def test_it_keeps_away_from_an_exam_and_from_other_work_while_she_sits_one(room, asking):
    exam = room.assign(TEXTS[:1])
    save_settings(teacher=room.teaches, assignment=exam, purpose="exam")
    asking.press("open")
    sitting = launch(room, exam)

    assert "survey" not in sitting.read("home")
    sitting.post(reverse("web:start", args=[exam.current_items()[0].pk]))
    assert not is_asked(launch(room))
    sitting.hand_in(scored(80), live="true")
    assert is_asked(launch(room))


@pytest.mark.parametrize("bad", [{}, {"q1": 5}, {"q4": [0, 9]}, {"q5": "x" * 1001}, {"q5": "\0"}])
def test_a_bad_answer_is_refused_and_what_she_chose_stays_on_the_page(room, asking, bad):
    asking.press("open")

    response = room.student.post(asking.url(), bad and bad | {"q2": 2})

    assert response.status_code == 400 and "errorlist" in response.text
    assert response.text.count("checked") >= bool(bad)
    assert not Reply.objects.exists()


@pytest.mark.parametrize("bad", [[True], [-1], ["1"], [[1]], [0, 0, 0, [0, "1"]], [0, 0, 0, 0, 1]])
def test_the_service_takes_only_answers_that_fit(room, asking, bad):
    asking.press("open")

    with pytest.raises(BadInput):
        asking.answer(room.student.membership, *bad)


def test_beat_opens_and_closes_both_rounds(room, asking, clock):
    schedule.install()
    current_app.loader.import_default_modules()
    tick = current_app.tasks[PeriodicTask.objects.get(name="Open and close surveys").task]
    dates = {1: (clock.after(10), clock.after(20)), 2: (clock.after(30), clock.after(40))}
    surveys.schedule_survey(teacher=room.teaches, survey=asking.survey, dates=dates)
    states = []
    for _ in range(5):
        tick()
        states.append([one.stage for one in asking.survey.rounds.all() if one.is_open])
        clock.wait(10)

    assert states == [[], [1], [], [2], []]
    with pytest.raises(Closed):
        asking.answer(room.student.membership, 1)
    assert "has closed" in room.student.post(asking.url(), {"q1": 1}).text


def test_dates_are_in_her_own_zone_and_must_be_in_order(room, asking):
    def save(**dates):
        url = reverse("web:survey", args=[asking.survey.pk])
        posted = {name: f"2100-01-0{day}T09:00" for name, day in dates.items()}
        return room.teacher.post(url, posted, headers={"Time-Zone": "Asia/Tokyo"}).status_code

    assert save(opens_1=2, closes_1=1) == save(closes_1=1) == save(opens_2=1) == 400
    assert save(opens_1=1, closes_1=3, opens_2=2) == 400
    assert save(opens_1=1, closes_1=2, opens_2=2) == 302
    assert asking.round().opens_at.isoformat() == "2100-01-01T00:00:00+00:00"

    url = reverse("web:survey", args=[asking.survey.pk])
    room.teacher.post(url, {"open": 1, "closes_1": "2100-02-01T09:00"})
    assert asking.round().is_open and asking.round().closes_at.month == 2


def test_results_pair_each_student_s_answers_and_name_nobody(room, asking):
    pupils = students(room, 6)
    before, after = [0, 1, 2, 3, 4, 2], [2, 2, 2, 4, 3, 4]
    asking.hold(1, {who: (was, None, 0, [0]) for who, was in zip(pupils, before, strict=True)})
    pairs = list(zip(pupils, after, strict=True))[::-1]
    asking.hold(2, {who: (now, None, int(now > 2), [0, 1], "=" * now) for who, now in pairs})

    calm, often, tasks, helps, words = asking.outcomes()
    assert (calm.pairs.higher, calm.pairs.same, calm.pairs.lower) == (4, 1, 1)
    assert calm.before.everyone.chosen == [1, 1, 2, 1, 1]
    assert (calm.pairs.before, calm.pairs.after, calm.pairs.uncounted) == (3, 3.83, 0)
    assert (often.after, tasks.pairs.changed, helps.after.everyone.chosen) == (None, 3, [6, 6, 0])
    assert (words.after.texts, words.pairs) == (["=="] * 3 + ["==="] + ["===="] * 2, None)

    shown = asking.all_that_shows()
    assert "4 moved up" in shown and "Pupil" not in shown
    assert csv_of(room.teacher, "survey", asking.survey.pk, export="comments")[1][-1] == "'=="
    assert not Reply.objects.exists()


def test_an_open_round_shows_the_same_whoever_has_just_answered(room, asking):
    asking.press("open")
    views = []
    for number, pupil in enumerate(students(room, 9)):
        asking.answer(pupil, number % 5, None, None, None, f"secret {number}")
        views.append(asking.all_that_shows())

    assert len(set(views[:4])) == len(set(views[4:])) == 1
    assert "At least 5" in views[-1] and "secret" not in views[-1]


def test_results_never_change_once_they_have_been_shown(room, asking):
    *pupils, late = students(room, 11)
    group = make_group(room, "Owls", pupils[:5])
    asking.hold(1, {pupil: (at % 5,) for at, pupil in enumerate(pupils)})
    shown = asking.all_that_shows()

    assert asking.press("open").status_code == 400
    with pytest.raises(Closed):
        asking.answer(late, 4)
    asking.press("close")
    group.members.add(pupils[5])
    pupils[9].person.delete()

    assert "Owls" in shown and asking.all_that_shows() == shown


def test_under_five_show_nowhere_and_the_round_may_open_again(room, asking, admin_client):
    *pupils, test, fifth = students(room, 6)
    Person.objects.filter(pk=test.person_id).update(is_test=True)
    asking.hold(1, dict.fromkeys([*pupils, test], (1, 1, 1, [1], "secret")))

    in_admin = admin_client.get(reverse("admin:speaking_survey_change", args=[asking.survey.pk]))
    assert "Feelings" in in_admin.text and not admin.site.is_registered(Reply)
    assert "secret" not in asking.all_that_shows() + in_admin.text
    assert len(csv_of(room.teacher, "survey", asking.survey.pk, export="answers")) == 1

    asking.hold(1, {fifth: (3,)})
    assert [bool(outcome.before) for outcome in asking.outcomes()] == [True] + [False] * 4
    assert "secret" not in asking.all_that_shows()


def test_a_small_group_cannot_be_taken_from_the_whole(room, asking):
    pupils = students(room, 13)
    for name, members in (("Owls", pupils[:6]), ("Bats", pupils[6:11]), ("Duo", pupils[11:])):
        make_group(room, name, members)

    asking.hold(1, dict.fromkeys(pupils, (1, None, 0)))

    groups = asking.outcomes()[0].before.groups
    assert {name: counts.students for name, counts in groups.items()} == {"Owls": 6, "": 7}
    assert not re.search("Bats|Duo", asking.all_that_shows())


def test_a_small_class_with_an_absentee_is_paired_and_her_answer_stays_in_doubt(room, asking):
    absent, *others = students(room, 8)
    asking.hold(1, {absent: (4, None, 1)} | dict.fromkeys(others, (0, None, 0)))
    asking.hold(2, dict.fromkeys(others, (1, None, 1)))

    calm, _, tasks, *_ = asking.outcomes()
    assert (calm.before.everyone.students, calm.after.everyone.students) == (8, 7)
    # Had all seven been seen to move, the one answer that could not have would be hers.
    assert calm.pairs == Pairs(students=7, same=0, changed=6, higher=6, lower=0)
    assert tasks.pairs == Pairs(students=7, same=0, changed=6, higher=0, lower=0)
    shown = asking.all_that_shows()
    assert "6 moved up" in shown and "is not counted" in shown and "Their average" not in shown


def test_a_teacher_writes_her_own_and_loses_nothing_on_the_way(room):
    url = reverse("web:new-survey", args=[room.course.pk])
    form = {"title": "Mine", "0-kind": "text", "0-text": "Why?", "0-options": "left over"}
    form |= {"1-kind": "one_choice", "1-text": "Which?", "1-options": "Tea\r\n"}

    assert "Question 3" in room.teacher.post(url, form | {"add": ""}).text
    moved = room.teacher.post(url, form | {"up": "1"}).text
    assert moved.index("Which?") < moved.index("Why?")
    assert "Why?" not in room.teacher.post(url, form | {"remove": "0"}).text
    refused = room.teacher.post(url, form)
    assert refused.status_code == 400 and "Give from 2" in refused.text and "Why?" in refused.text

    room.teacher.post(url, form | {"1-options": "Tea\r\n\r\n 茶 "})
    assert questions_in(Survey.objects.get().questions) == [
        Question(Kind.TEXT, "Why?", []),
        Question(Kind.ONE_CHOICE, "Which?", ["Tea", "茶"]),
    ]
    assert "I feel calm when" in room.teacher.get(url, {"from": "confidence"}).text


def test_questions_are_fixed_once_it_opens_and_an_edit_can_become_a_new_survey(room, asking):
    url = reverse("web:edit-survey", args=[asking.survey.pk])
    form = {"title": "Changed", "0-kind": "four_points", "0-text": "I like it."}
    asking.press("open")

    assert "Save as a new survey" in room.teacher.post(url, form).text
    room.teacher.post(url, form | {"as_new": ""})

    assert [len(survey.questions) for survey in Survey.objects.all()] == [1, 5]


def test_only_its_own_teachers_and_students_reach_a_survey(room, asking):
    asking.press("open")
    pages = ["survey", "edit-survey", "preview-survey", "delete-survey"]
    urls = [reverse(f"web:{name}", args=[asking.survey.pk]) for name in pages]
    urls += [
        reverse(f"web:{name}", args=[room.course.pk]) for name in ("class-surveys", "new-survey")
    ]
    other = Classroom(room.school)

    for tab in (room.student, other.teacher, Classroom().teacher):
        asked = [tab.get(url) for url in urls] + [tab.post(url, {"close": 1}) for url in urls]
        assert {response.status_code for response in asked} <= {403, 404, 405}
    copy = reverse("web:new-survey", args=[other.course.pk])
    assert other.teacher.get(copy, {"from": asking.survey.pk}).status_code == 404
    assert other.student.post(asking.url(), {"q1": 1}).status_code == 404
    with pytest.raises(NotAllowed):
        asking.answer(room.teaches, 1)

    assert asking.round().is_open and not Reply.objects.exists()
    room.teacher.post(reverse("web:delete-survey", args=[asking.survey.pk]))
    assert not Round.objects.exists()
