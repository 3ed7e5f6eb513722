"""A class, and its people's tabs."""

from itertools import product
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

from django.test import Client
from django.urls import get_resolver, reverse

from assessment.results import Reason, Result, Status, Verdict, Word
from lms_plugin.web import visits
from lms_plugin.web.entry import show
from speaking.models import Course, Person, Role, School, Submission
from speaking.services.accommodations import accommodate, set_override
from speaking.services.assignments import create_assignment, set_tasks
from speaking.services.people import enrol
from speaking.services.scoring import claim_take, record_result
from speaking.services.settings import save_settings
from tests.speaking.classroom import readings

TEXTS = ["The cat sat down.", "We like green tea."]
REFUSED = Result(Status.UNUSABLE, Reason.SILENCE)


def scored(grade, text=TEXTS[0]):
    words = tuple(Word(word, Verdict.GOOD) for word in text.split())
    return Result(Status.SCORED, grade=grade, words=words)


def settle(result):
    """Do the worker's part for the next take, with a result that the test chooses."""
    assert record_result(claim_take(), result)


def addresses(**values):
    """The name and address of every page, for each of these values of its parameters."""
    values = {"media_id": [uuid4()]} | values
    patterns = get_resolver().namespace_dict["web"][1].reverse_dict
    for name in (name for name in patterns if isinstance(name, str)):
        for [(_, parameters)], *_ in patterns.getlist(name):
            for arguments in product(*(values.get(parameter, [1]) for parameter in parameters)):
                yield name, reverse(f"web:{name}", args=arguments)


def ticket_for(membership, assignment):
    response = show(visits.begin(membership, assignment))
    return urlsplit(response["Location"]).fragment


class Tab(Client):
    """A page that has traded its ticket for a token."""

    def __init__(self, membership, assignment):
        ticket = ticket_for(membership, assignment)
        token = Client().post(reverse("web:session"), {"ticket": ticket}).json()["token"]
        self.authorization = f"Bearer {token}"
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": self.authorization})
        self.membership, self.assignment = membership, assignment
        self.visit = visits.resume(self.authorization)

    def upload_url(self, **changes):
        query = {
            "id": uuid4().hex,
            "item": self.assignment.current_items()[0].pk,
            "owner": visits.owner_key(self.visit),
        }
        return f"{reverse('web:takes')}?{urlencode(query | changes)}"

    def hand_in(self, result=None, audio=b"audio", **changes):
        assert self.put(self.upload_url(**changes), audio).status_code == 202
        if result:
            settle(result)
        return Submission.objects.last()

    def read(self, view, *args):
        response = self.get(reverse(f"web:{view}", args=args), follow=True)
        assert response.status_code == 200
        return " ".join(response.text.split())


class Classroom:
    def __init__(self, school=None):
        self.school = school or School.objects.create(name=uuid4().hex)
        self.course = Course.objects.create(school=self.school)
        self.teaches = self.join("Grace", Role.TEACHER)
        self.assignment = self.assign(TEXTS)
        self.teacher = Tab(self.teaches, self.assignment)
        self.student = self.new_student("Mei")

    def join(self, name, role):
        person = Person.objects.create(school=self.school, name=name)
        return enrol(course=self.course, person=person, role=role)

    def set_tasks(self, specs):
        set_tasks(teacher=self.teaches, assignment=self.assignment, specs=specs)

    def set_texts(self, *texts):
        self.set_tasks(readings(texts))

    def change(self, **changes):
        save_settings(teacher=self.teaches, assignment=self.assignment, **changes)

    def override(self, tab, **changes):
        set_override(teacher=self.teaches, assignment=self.assignment, of=tab.membership, **changes)

    def accommodate(self, tab, types=False, stammer=False):
        accommodate(teacher=self.teaches, student=tab.membership, types=types, stammer=stammer)

    def new_student(self, name):
        return Tab(self.join(name, Role.STUDENT), self.assignment)

    def assign(self, texts):
        assignment = create_assignment(course=self.course)
        set_tasks(teacher=self.teaches, assignment=assignment, specs=readings(texts))
        return assignment
