"""A class whose teacher marks open answers."""

import random
import threading
import uuid

import pytest
from django.contrib.auth import get_user_model
from django.utils import timezone

from adaptation import runs
from assessment.results import Result, Status
from speaking.models import Attempt, Evaluation, Review, Role, Submission, TakeState
from speaking.models.learning import LearnedModel
from speaking.services import consent, training
from tests.adaptation.marks import by_fluency, by_rubric, features_of

ARGUE = {"kind": "open_answer", "prompt": "Should schools ban phones?"}
FIGURES = {
    "chosen": "ridge",
    "difference": {"default": 8.31, "ridge": 2.52, "adamw": 2.94, "naco_sgd": 2.76},
}


def admin_id():
    return get_user_model().objects.get_or_create(username="office")[0].pk


def result_of(features, **more):
    return Result(Status.SCORED, grade=by_rubric(features), features=features, **more)


def marked_take(room, student, rng, *, reviewed=True, typed="", **more):
    """The rows of a scored take, written directly, since tests need dozens."""
    item, features = room.assignment.current_items()[0], features_of(rng)
    own = {"school": room.school, "student": student.person}
    take = Submission.objects.create(
        **own,
        take_id=uuid.uuid4(),
        attempt=Attempt.objects.get_or_create(**own, assignment=room.assignment)[0],
        item=item,
        version=item.version,
        audio="" if typed else "take.webm",
        typed=typed,
        size_bytes=1,
        turn_at=timezone.now(),
        state=TakeState.SCORED,
    )
    result = result_of(features, **more)
    Evaluation.objects.create(
        school=room.school,
        submission=take,
        version=item.version,
        model_versions={},
        mark=result.grade,
        flags=list(result.flags),
        result=result.to_dict(),
    )
    if reviewed:
        mark = by_fluency(features)
        Review.objects.create(
            school=room.school, submission=take, teacher=room.teaches.person, mark=mark
        )
    return take


def marked_class(room, students=12, takes=4, consenting=True):
    room.set_tasks([ARGUE])
    rng = random.Random(0)
    members = [room.join(f"Student {number}", Role.STUDENT) for number in range(students)]
    for member in members * takes:
        marked_take(room, member, rng)
    if consenting:
        consent.record_class(course=room.course, admin_id=admin_id())
    return members


def night():
    training.plan_night()
    return list(training.work_through(threading.Event()))


class Child:
    """Stands in for the training process. `meanwhile` runs while it trains."""

    def __init__(self):
        self.decision, self.meanwhile, self.manifests = runs.Decision.BETTER, lambda: None, []

    def run(self, job, folder, seconds, is_wanted):
        self.manifests.append(runs.read_manifest(folder))
        (folder / runs.WEIGHTS).write_bytes(b"weights")
        self.meanwhile()
        reason = "closer" if self.decision == runs.Decision.BETTER else "small_gain"
        return runs.Report(self.decision, reason, FIGURES)


@pytest.fixture
def child(monkeypatch, settings, tmp_path):
    settings.ORACY_HOME = tmp_path
    stand_in = Child()
    monkeypatch.setattr(runs, "run", stand_in.run)
    return stand_in


def live_models():
    return list(LearnedModel.objects.live().order_by("pk"))
