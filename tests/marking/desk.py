"""A class whose takes a teacher marks through her pages."""

import re
from dataclasses import replace
from html import unescape

from django.urls import reverse

from assessment.results import Phone, Result, Status, Tip, Verdict, Word
from speaking import marking
from speaking.models import Grade, Role, Submission
from speaking.models.marks import Why
from speaking.services.access import lock_student
from speaking.services.evaluations import append_evaluation
from speaking.services.takes import send_to_teacher
from tests.web.school import TEXTS, Classroom, Tab


def heard(mark, doubt=2, flags=()):
    """A reading of the first text, in which "cat" went wrong."""
    words = [
        Word(text, Verdict.GOOD, start_s=number, end_s=number + 1, phones=(Phone("T", 90, "T"),))
        for number, text in enumerate(TEXTS[0].split())
    ]
    wrong = (Phone("K", 10, "G", mispronounced=True),)
    words[1] = replace(words[1], verdict=Verdict.MISPRONOUNCED, phones=wrong)
    return Result(
        Status.SCORED,
        grade=mark,
        words=tuple(words),
        scores={"accuracy": 61.0},
        tips=(Tip("sound", "Keep the K sharp.", (1,), "K"),),
        doubt=doubt,
        flags=flags,
    )


def text_of(response):
    return " ".join(response.text.split())


class Desk(Classroom):
    def __init__(self):
        super().__init__()
        self.set_texts(TEXTS[0])

    def colleague(self):
        return Tab(self.join("Omar Haddad", Role.TEACHER), self.assignment)

    def take_by(self, name, mark, **result):
        return self.new_student(name).hand_in(heard(mark, **result))

    def ask(self, tab, take, note=""):
        send_to_teacher(membership=tab.membership, submission=take, note=note)

    def remark(self, take, result):
        lock_student(take.student_id)
        append_evaluation(Submission.objects.get(pk=take.pk), take.version_id, result)

    def queue(self):
        entries = marking.queue(self.course.pk, self.assignment)
        return [(entry.submission, Why(entry.why)) for entry in entries]

    def page(self, query=""):
        response = self.teacher.get(f"{reverse('web:queue')}?{query}")
        assert response.status_code == 200
        return text_of(response)

    def accept(self, page=None, section="rest", tab=None):
        """Press a section's button on that page, or on a fresh one."""
        part = (page or self.page()).split(f'data-section="{section}"')[1]
        url, shown = re.search(r'action="([^"]*)"> <input[^>]* value="([^"]*)"', part).groups()
        return text_of((tab or self.teacher).post(unescape(url), {"shown": shown}, follow=True))

    def save(self, take, tab=None, query="", **form):
        url = f"{reverse('web:take', args=[take.pk])}?{query}"
        return (tab or self.teacher).post(url, form)

    def judge(self, take, index, verdict, tab=None):
        url = reverse("web:verdict", args=[take.pk, index])
        return (tab or self.teacher).post(url, {"verdict": verdict})

    def grade(self, take):
        grade = Grade.objects.filter(assignment=self.assignment, student=take.student_id).first()
        return grade and grade.value
