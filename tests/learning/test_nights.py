import random
import threading
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse
from django_celery_beat.models import PeriodicTask

from adaptation import runs
from assessment.results import Flag
from lms_plugin import schedule
from lms_plugin.celery import app
from speaking.models import Evaluation, Role
from speaking.models.learning import Adoption, RunState, TrainingRun
from speaking.services import assessing, consent, fusion, training
from speaking.services.accepting import accept_marks
from speaking.services.accommodations import accommodate
from speaking.services.learners import Subject
from speaking.services.reviews import review_take
from speaking.services.triage import sort_takes
from tests.adaptation.marks import NAMES, by_fluency, by_rubric
from tests.editor.forms import colleague_of
from tests.learning.marking import (
    ARGUE,
    admin_id,
    live_models,
    marked_class,
    marked_take,
    night,
    result_of,
)
from tests.web.school import Classroom

FLUENT = dict.fromkeys(NAMES, 50) | dict.fromkeys(
    ["fluency", "pace", "run_length", "smoothness"], 85
)


def press(tab, **fields):
    return tab.post(reverse("web:learning"), fields)


def test_from_the_beats_tick_to_a_model_that_marks_the_next_take(
    room, settings, tmp_path, monkeypatch
):
    settings.ORACY_HOME = tmp_path
    marked_class(room, students=14)
    heard = result_of(FLUENT)
    monkeypatch.setattr(assessing, "assess", lambda *_: heard)
    take = room.student.hand_in()

    def grade():
        return assessing.assess_take(take, ARGUE).grade

    entry = PeriodicTask.objects.get(queue="training")
    app.loader.import_default_modules()
    app.tasks[entry.task]()

    [model] = live_models()
    assert "A model is ready" in room.teacher.read("learning")
    assert grade() == by_rubric(FLUENT)
    assert "marked by your model" in press(room.teacher, model=model.pk).text
    assert grade() == pytest.approx(by_fluency(FLUENT), abs=4)
    assert assessing.assess_take(take, ARGUE).models == {"fusion": str(model.pk)}
    assert fusion.as_the_teacher_would(heard, Classroom(room.school).course.pk) == heard

    gamed = result_of(FLUENT, flags=(Flag.OFF_TOPIC,))
    assert fusion.as_the_teacher_would(gamed, room.course.pk) == gamed
    accommodate(teacher=room.teaches, student=room.student.membership, types=False, stammer=True)
    assert grade() == by_rubric(FLUENT)
    accommodate(teacher=room.teaches, student=room.student.membership, types=False, stammer=False)

    assert "marked by your rubric" in press(room.teacher, do="drop").text
    assert grade() == by_rubric(FLUENT)
    assert list((tmp_path / "training").iterdir()) == []


def test_an_admins_hour_outlasts_a_migration(db):
    PeriodicTask.objects.filter(queue="training").update(enabled=False)

    schedule.install()

    assert [entry.enabled for entry in PeriodicTask.objects.filter(queue="training")] == [False]


def test_it_learns_only_from_her_own_latest_marks_of_honest_spoken_answers(room):
    [ana, ben] = marked_class(room, students=2, takes=0)
    rng, tom = random.Random(1), colleague_of(room).membership
    accommodate(teacher=room.teaches, student=ben, types=False, stammer=True)
    changed, overruled = marked_take(room, ana, rng), marked_take(room, ana, rng)
    review_take(teacher=room.teaches, submission=changed, mark=33)
    review_take(teacher=tom, submission=overruled, mark=44)
    marked_take(room, ana, rng, typed="Yes, they should.")
    marked_take(room, ana, rng, flags=(Flag.READ_PROMPT,))
    marked_take(room, ben, rng)
    marked_take(room, room.join("Joined since", Role.STUDENT), rng)
    marked_take(room, room.teaches, rng)
    accepted = marked_take(room, room.student.membership, rng, reviewed=False)
    sort_takes(room.assignment)
    evaluation = Evaluation.objects.get(submission=accepted)
    assert accept_marks(teacher=room.teaches, evaluation_ids=[evaluation.pk]).takes == 1

    def learned(teacher):
        material = fusion.FusionLearner().material(fusion.subject_of(teacher))
        return [row["mark"] for row in material.rows]

    assert (learned(room.teaches), learned(tom)) == ([33], [44])


def test_the_default_to_beat_is_the_tasks_own_rubric(room):
    [ana] = marked_class(room, students=1, takes=0)
    room.set_tasks([ARGUE | {"weights": {"fluency": 1}}])
    marked_take(room, ana, random.Random(1))

    [row] = fusion.FusionLearner().material(fusion.subject_of(room.teaches)).rows

    assert row["default"] == round(row["features"]["fluency"], 1)


def test_each_school_has_its_own_run_and_none_without_consent(room, child):
    other, silent = Classroom(), Classroom()
    ours, theirs = marked_class(room), marked_class(other)
    marked_class(silent, consenting=False)

    assert [run.school for run in night()] == [room.school, other.school]

    for manifest, members in zip(child.manifests, (ours, theirs), strict=True):
        assert {row["student"] for row in manifest} == {one.person_id for one in members}
    their_model = live_models()[1]
    assert press(room.teacher, model=their_model.pk).status_code == 409
    assert press(colleague_of(other), model=their_model.pk).status_code == 409
    assert press(other.student, model=their_model.pk).status_code == 403
    assert fusion.own_marks(Subject(room.school.pk, other.teaches.person_id)) == []
    assert "Your own marks</dt><dd>0" in silent.teacher.read("learning")


def test_a_night_with_no_new_marks_does_nothing_and_a_new_model_waits_for_her(room, child):
    members = marked_class(room)
    night()
    [first] = live_models()
    press(room.teacher, model=first.pk)
    assert night() == []

    for _ in range(2):
        marked_take(room, members[0], random.Random(2))
        night()

    [kept, newest] = live_models()
    assert kept == first == Adoption.objects.get().model
    assert "A newer model is ready" in room.teacher.read("learning")
    press(room.teacher, model=newest.pk)
    assert live_models() == [newest]


def test_an_offer_ends_when_her_later_marks_no_longer_bear_it_out(room, child):
    members = marked_class(room)
    night()
    child.decision = runs.Decision.NOT_BETTER
    marked_take(room, members[0], random.Random(2))

    night()

    page = room.teacher.read("learning")
    assert live_models() == [] and "data-offer" not in page
    assert "The rubric is as close" in page and "8.3" in page


class Killed(BaseException):
    pass


def kill():
    raise Killed


def test_a_killed_run_changes_nothing_and_blocks_others_only_until_its_lease_ends(
    room, child, clock
):
    members = marked_class(room)
    night()
    [serving] = live_models()
    press(room.teacher, model=serving.pk)
    marked_take(room, members[0], random.Random(2))
    marked_class(Classroom())
    child.meanwhile = kill
    with pytest.raises(Killed):
        night()
    child.meanwhile = lambda: None

    assert training._train_next(lambda: True) is None
    assert live_models() == [serving] == [Adoption.objects.get().model]
    clock.wait(60)
    done = list(training.work_through(threading.Event()))
    assert [run.state for run in done] == [RunState.BETTER] * 2


def test_a_run_that_keeps_crashing_is_given_up_with_its_reason(room, child):
    def crash():
        raise runs.Crashed("Out of memory.")

    marked_class(room)
    child.meanwhile = crash

    assert [run.state for run in night()] == [RunState.QUEUED, RunState.QUEUED, RunState.FAILED]
    assert TrainingRun.objects.get().reason == "Out of memory."


def test_what_the_budget_leaves_undone_waits_for_the_next_night(room, child, clock, settings):
    marked_class(room)
    marked_class(Classroom())
    child.meanwhile = lambda: clock.wait(60 * settings.ORACY_TRAINING_MINUTES + 1)

    first = night()
    assert len(first) == 1 and not training.due_runs().exists()
    child.meanwhile, printed = lambda: None, StringIO()
    call_command("learn", stdout=printed)

    assert [run.state for run in TrainingRun.objects.all()] == [RunState.BETTER] * 2
    assert "Runs to do: 1." in printed.getvalue() and "clearly closer" in printed.getvalue()


@pytest.mark.parametrize("how", ["withdraws", "is erased"])
def test_a_model_is_never_kept_if_a_student_leaves_while_it_trains(room, child, settings, how):
    student = marked_class(room)[0].person
    child.meanwhile = {
        "withdraws": lambda: consent.withdraw(student=student, admin_id=admin_id()),
        "is erased": student.delete,
    }[how]

    assert [run.state for run in night()] == [RunState.DISCARDED]
    assert live_models() == [] == list(settings.MEDIA_ROOT.rglob("*.onnx"))
