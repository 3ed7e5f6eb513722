"""A small class to act on, and a gradebook that lives in memory."""

import uuid
from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from assessment.results import Reason, Result, Status
from speaking import queries
from speaking.models import Assignment, Course, Grade, Person, Role, School, Submission
from speaking.rules.arrival import Making
from speaking.services import assignments, outbox, reviews, scoring, takes
from speaking.services.accommodations import accommodate, set_override
from speaking.services.groups import save_group
from speaking.services.people import enrol
from speaking.services.settings import release_marks, save_settings
from speaking.terms import terms_of

TEXTS = ("We walk to school with our friends.", "My brother likes bread and milk.")


class MemoryGradebook:
    """`received` is every grade taken, in order. `on_send` runs first, and may raise."""

    received = []
    on_send = None

    def send(self, grade):
        if MemoryGradebook.on_send:
            MemoryGradebook.on_send(grade)
        self.received.append(grade)

    @classmethod
    def reset(cls):
        cls.received, cls.on_send = [], None

    @classmethod
    def values(cls):
        return [grade.value for grade in cls.received]

    @classmethod
    def fail_with(cls, error):
        def fail(_):
            raise error

        cls.on_send = fail


def readings(texts):
    return [{"kind": "read_aloud", "text": text} for text in texts]


def result_with(mark):
    """None stands for a refusal."""
    if mark is None:
        return Result(Status.UNUSABLE, Reason.SILENCE)
    return Result(Status.SCORED, grade=mark)


def drain(step):
    while step():
        pass


def send_due_grades():
    drain(outbox.send_next_grade)


def let_leases_expire(model):
    past = timezone.now() - timedelta(seconds=1)
    model.objects.exclude(lease_until=None).update(lease_until=past)


class Classroom:
    def __init__(self, texts=TEXTS):
        self.school = School.objects.create(name="Hill School")
        self.course = Course.objects.create(school=self.school, title="English 1")
        self.teacher = self.enrol("Ms Okafor", Role.TEACHER)
        self.ana, self.ben = self.enrol("Ana"), self.enrol("Ben")
        self.assignment = assignments.create_assignment(course=self.course, title="Week 1")
        self.set_texts(*texts)

    def enrol(self, name, role=Role.STUDENT):
        person = Person.objects.create(school=self.school, name=name)
        return enrol(course=self.course, person=person, role=role)

    @property
    def items(self):
        return list(self.assignment.current_items())

    def set_texts(self, *texts):
        self.set_tasks(readings(texts))

    def set_tasks(self, specs):
        assignments.set_tasks(teacher=self.teacher, assignment=self.assignment, specs=specs)

    def change(self, **changes):
        save_settings(teacher=self.teacher, assignment=self.assignment, **changes)

    def group(self, name, *members, **changes):
        people = [member.person_id for member in members]
        group = save_group(teacher=self.teacher, name=name, person_ids=people)
        self.override(group, **changes)
        return group

    def override(self, of, **changes):
        set_override(teacher=self.teacher, assignment=self.assignment, of=of, **changes)

    def accommodate(self, who, types=False, stammer=False):
        accommodate(teacher=self.teacher, student=who, types=types, stammer=stammer)

    def release(self, released=True):
        release_marks(teacher=self.teacher, assignment=self.assignment, released=released)

    def terms(self, who):
        return terms_of(Assignment.objects.get(pk=self.assignment.pk), who.person_id)

    def limit_attempts(self, limit):
        self.change(attempts_per_task=limit)

    def submit(self, who, task=0, audio=b"audio", take_id=None, check_id=None, **making):
        return takes.submit_take(
            membership=who,
            item=self.items[task],
            take_id=take_id or uuid.uuid4(),
            audio=ContentFile(audio),
            check_id=check_id,
            making=Making(**making),
        )

    def read(self, who, mark, task=0, **making):
        """Hand in a take, and record this mark as the machine's."""
        take = self.submit(who, task, **making)
        assert self.settle(mark) == take
        return Submission.objects.get(pk=take.pk)

    def settle(self, mark):
        lease = scoring.claim_take()
        scoring.record_result(lease, result_with(mark))
        return lease.row

    def review(self, take, mark):
        return reviews.review_take(teacher=self.teacher, submission=take, mark=mark)

    def task(self, who, task=0):
        return queries.progress(who, self.assignment).tasks[task]

    def grade(self, who):
        return Grade.objects.filter(assignment=self.assignment, student=who.person).first()
