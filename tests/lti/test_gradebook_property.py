"""Marks, outages, lost replies and a teacher's own grades in any order, over real HTTP."""

import random
from unittest.mock import patch

import pytest
import requests
from django.utils import timezone

from lms_plugin.lti.ags import Column
from lms_plugin.sandbox import marks
from lms_plugin.sandbox.models import Mark, User
from speaking.models import Delivery, Grade, Submission
from speaking.services import outbox
from speaking.services.reviews import review_take
from tests.lti.launching import HeldLaunch
from tests.lti.test_gradebook import earn
from tests.sandbox.served import both

STUDENTS = ("mei", "omar", "sofia")


def send(fate):
    post = Column.post

    def troubled(column, *score):
        if fate != "outage":
            post(column, *score)
        if fate != "arrives":
            raise requests.ConnectionError

    Mark.objects.update(modified_s=0)
    Grade.objects.update(next_try_at=timezone.now())
    with patch.object(Column, "post", troubled):
        return outbox.send_next_grade()


@both
@pytest.mark.parametrize("seed", [1, 2])
def test_moodle_or_canvas_ends_with_our_grade_or_the_teachers_own(lms, seed):
    rng, teacher = random.Random(seed), HeldLaunch(lms, "teacher").enter().membership
    given, takes, teachers = {}, {}, {}
    for name in STUDENTS:
        for task in (0, 1):
            earn(lms, 0, name, task)
            given[name, task], takes[name, task] = 0, Submission.objects.latest("pk")
    for step in range(50):
        name, task = rng.choice(STUDENTS), rng.randrange(2)
        if rng.random() < 0.45:
            given[name, task] = rng.choice([0, 40, 70, 100])
            review_take(teacher=teacher, submission=takes[name, task], mark=given[name, task])
        else:
            send(rng.choice(["arrives", "outage", "reply lost"]))
        if step == (seed - 1) * 25:
            teachers[name] = 61
            marks.override(lms.column, User.objects.get(username=name), 61)
    while send("arrives"):
        pass

    ours = {name: (given[name, 0] + given[name, 1]) / 2 for name in STUDENTS}
    assert {name: lms.mark(name).value for name in STUDENTS} == ours | teachers
    assert not Grade.objects.exclude(delivery__in=[Delivery.SENT, Delivery.LEFT]).exists()
    assert all(mark.attempts <= 1 and len(mark.comments) <= 1 for mark in Mark.objects.all())
