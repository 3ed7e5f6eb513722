"""The teacher's pages for groups and students, the live board, and a student's results."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from lms_plugin.web.classroom import lists
from speaking.limits import MAX_OPEN_REQUESTS
from speaking.marking import needing_ear
from speaking.models import Membership, Submission
from speaking.models.accommodations import Override
from speaking.models.groups import Group
from speaking.services.reviews import review_take
from tests.web.school import REFUSED, Classroom, Tab, scored


def post(tab, view, *args, **data):
    return tab.post(reverse(f"web:{view}", args=args), data, headers={"Time-Zone": "Asia/Tokyo"})


def report(tab, doing="working", microphone=""):
    item = tab.assignment.current_items()[0].pk
    assert post(tab, "presence", item=item, doing=doing, microphone=microphone).status_code == 204


def board(school):
    """By name, her state and what is said of her."""
    sections = school.teacher.read("live-board").split('data-state="')[1:]
    return {
        name: (section.split('"')[0], detail)
        for section in sections
        for name, detail in re.findall("<bdi>(.*?)</bdi>.*?<small>(.*?)</small>", section)
    }


def test_a_teacher_makes_a_group_with_its_own_dates(school):
    mei, omar = school.student, school.new_student("Omar")
    form = {"name": "<Monday>", "member": mei.membership.person_id, "opens_at": "2100-01-02T09:00"}

    refused = post(school.teacher, "new-group", **form, closes_at="2100-01-01T09:00")
    assert refused.status_code == 400 and "It must close after it opens." in refused.text
    assert " checked" in refused.text and not Group.objects.exists()
    assert post(school.teacher, "new-group", **form).status_code == 302
    assert "Another group has that name." in post(school.teacher, "new-group", **form).text

    group = Group.objects.get()
    assert Override.objects.get().opens_at.isoformat() == "2100-01-02T00:00:00+00:00"
    assert "&lt;Monday&gt;" in school.teacher.read("students")
    assert ["has not opened" in tab.read("tasks") for tab in (mei, omar)] == [True, False]
    for name in ("class", "live"):
        narrowed = school.teacher.get(reverse(f"web:{name}"), {"group": group.pk}).text
        assert "Mei" in narrowed and "Omar" not in narrowed

    assert (
        Classroom(school.school).teacher.get(reverse("web:group", args=[group.pk])).status_code
        == 404
    )
    post(school.teacher, "delete-group", group.pk)
    assert "has not opened" not in mei.read("tasks")


def test_a_teacher_gives_one_student_an_extension_more_tries_and_her_marks(school, clock):
    school.change(closes_at=clock.after(10), attempts_per_task=1, feedback="on_release")
    person_id = school.student.hand_in(scored(80)).student_id
    clock.wait(60)
    assert "This has closed." in school.student.read("tasks")

    assert post(school.teacher, "student-terms", person_id, extra_attempts="x").status_code == 400
    post(school.teacher, "student-terms", person_id, due_at="2100-01-01T09:00", extra_attempts=2)
    page = school.student.read("tasks")
    assert "2 tries left" in page and "2100" in page and "data-grade" not in page

    post(school.teacher, "hold-student", person_id, hold="released")
    assert 'data-grade="40.0"' in school.student.read("tasks")
    assert "They are released for 1 student." in school.teacher.read("class")
    assert re.search("Own dates.*More tries.*Marks released", school.teacher.read("students"))


def test_the_live_board_says_who_needs_the_teacher(school, clock):
    names = [
        "Blocked",
        "Silent",
        "Refused",
        "Struggling",
        "Idle",
        "Offline",
        "Busy",
        "Waiting",
        "Done",
        "Gone",
        "Typist",
    ]
    tabs = {name: school.new_student(name) for name in names}
    school.accommodate(tabs["Typist"], types=True)
    for name in ("Idle", "Gone", "Typist"):
        report(tabs[name], microphone="micMissing" if name == "Typist" else "")
    for _ in range(4):
        clock.wait(50)
        report(tabs["Idle"])
        report(tabs["Typist"], microphone="micMissing")
    for name in ("Silent", "Struggling", "Waiting", "Done"):
        report(tabs[name])
    report(tabs["Refused"], microphone="good")
    report(tabs["Blocked"], "checking", "micBlocked")
    report(tabs["Offline"], "unsent")
    report(tabs["Busy"], "recording")
    tabs["Silent"].hand_in(REFUSED)
    for _ in range(3):
        tabs["Refused"].hand_in(REFUSED)
        tabs["Struggling"].hand_in(scored(20))
    for item in school.assignment.current_items():
        tabs["Done"].hand_in(scored(90), item=item.pk)
    tabs["Waiting"].hand_in()

    assert board(school) == {
        "Blocked": ("microphone", "The browser blocks the microphone"),
        "Silent": ("microphone", "The microphone hears nothing"),
        "Refused": ("stuck", "No voice was heard"),
        "Struggling": ("stuck", "Several tries at one task"),
        "Idle": ("stuck", "Nothing for 3 minutes"),
        "Offline": ("stuck", "A recording has not been sent"),
        "Mei": ("absent", ""),
        "Gone": ("away", ""),
        "Busy": ("working", "Recording"),
        "Waiting": ("working", "Waiting for a mark"),
        "Typist": ("working", "Working"),
        "Done": ("finished", ""),
    }
    school.change(feedback="on_release")
    report(tabs["Blocked"], microphone="good")
    now = board(school)
    assert now["Struggling"] == now["Blocked"] == ("working", "Working")
    assert school.student.get(reverse("web:live-board")).status_code == 403
    assert post(school.student, "presence", item=1, doing="<b>").status_code == 400


def test_a_long_class_comes_in_pages_without_those_who_left(school, monkeypatch):
    monkeypatch.setattr(lists, "PAGE", 2)
    for name in ("Ana", "Ben", "Zoe"):
        school.join(name, "student")
    Membership.objects.filter(person__name="Ben").update(active=False)

    def names(view, **query):
        page = school.teacher.get(reverse(f"web:{view}"), query).text
        return re.findall(r"<bdi>(\w+)</bdi></a>", page)

    for view in ("class", "students"):
        assert [names(view), names(view, page=2)] == [["Ana", "Mei"], ["Zoe"]]
        assert names(view, q="zO", page="x", group="y") == ["Zoe"]


def test_no_page_makes_more_queries_for_more_students_and_takes(school, clock):
    def grow(name):
        tab = school.new_student(name)
        post(
            school.teacher,
            "new-group",
            name=name,
            member=tab.membership.person_id,
            due_at="2100-01-01T09:00",
        )
        school.override(tab, extra_attempts=1, hold="held")
        report(tab)
        tab.hand_in(scored(70))
        take = school.student.hand_in(scored(80))
        review_take(teacher=school.teaches, submission=take, mark=75, comment="Good.")
        Tab(school.student.membership, school.assign(["Hello."])).hand_in(scored(60, "Hello."))

    def statements():
        pages = [(school.teacher, name) for name in ("class", "students", "live", "new-group")] + [
            (school.teacher, "student", school.student.membership.person_id),
            (school.student, "results"),
            (school.student, "results-of", school.assignment.pk),
        ]
        counts = {}
        for tab, *page in pages:
            with CaptureQueriesContext(connection) as made:
                tab.read(*page)
            counts[page[0]] = len(made)
        return counts

    grow("A")
    few = statements()
    grow("B"), grow("C")

    assert statements() == few


def test_her_results_cover_the_course_and_nothing_that_is_held_or_another_s(school):
    mei, omar = school.student, school.new_student("Omar")
    earlier, unopened = school.assign(["Think it over."]), school.assign(["Unopened."])
    take = Tab(mei.membership, earlier).hand_in(scored(61, "Think it over."))
    review_take(teacher=school.teaches, submission=take, mark=73, comment="Mind <your> tongue.")
    mei.hand_in(scored(88))
    school.override(mei, hold="held")

    listed = mei.read("results")
    assert re.findall('data-grade="(.*?)"', listed) == ["73.0"]
    assert "1 comment" in listed and "Marks come later" in listed
    page = mei.read("results-of", earlier.pk)
    assert "73, from your teacher" in page and "Mind &lt;your&gt; tongue." in page
    assert "out of 100" not in mei.read("results-of", school.assignment.pk)

    audio = reverse("web:own-audio", args=[take.pk])
    assert [tab.get(audio).status_code for tab in (mei, omar)] == [200, 404]
    assert mei.get(reverse("web:results-of", args=[unopened.pk])).status_code == 404
    assert post(omar, "results-of", school.assignment.pk, take=take.pk).status_code == 404


def test_she_asks_her_teacher_to_listen_to_any_take_at_no_cost(school):
    mei, here = school.student, school.assignment.pk
    first, second = mei.hand_in(scored(40)), mei.hand_in(scored(50))
    assert "Ask my teacher to listen" in mei.read("tasks")

    assert post(mei, "results-of", here, take=first.pk, note="x" * 501).status_code == 400
    for _ in range(2):
        post(mei, "results-of", here, take=first.pk, note="I said <sat>.")
    assert "You have asked your teacher" in post(mei, "ask-teacher", second.pk).text

    assert set(needing_ear(school.assignment)) == {first, second}
    assert school.teacher.read("take", first.pk).count("I said &lt;sat&gt;.") >= 1
    assert "3 tries left" in mei.read("tasks")
    review_take(teacher=school.teaches, submission=first, mark=90, comment="So you did.")
    assert needing_ear(school.assignment) == [second]
    assert "So you did." in mei.read("results-of", here)


def test_she_can_have_only_so_many_requests_open(school):
    school.change(attempts_per_task=None)
    takes = [school.student.hand_in(scored(40)) for _ in range(MAX_OPEN_REQUESTS + 1)]

    replies = [post(school.student, "ask-teacher", take.pk) for take in takes]

    assert "Wait for an answer first." in replies[-1].text
    assert Submission.objects.exclude(sent_to_teacher_at=None).count() == MAX_OPEN_REQUESTS


def test_a_mark_that_waits_is_in_neither_her_grade_nor_her_results(school):
    school.change(waits="all")
    take = school.student.hand_in(scored(80))

    page = school.student.read("results-of", school.assignment.pk)
    assert "out of 100" not in page and "A mark is waiting for your teacher" in page
    assert "<td>1/2</td>" in school.teacher.read("class")

    review_take(teacher=school.teaches, submission=take, mark=70)
    assert 'data-grade="35.0"' in school.student.read("results")
