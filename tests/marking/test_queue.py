"""Which takes are worth a teacher's time, and accepting the others."""

import re
from contextlib import suppress

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assessment.results import Flag
from speaking import marking, queries
from speaking.errors import Refused
from speaking.models import Membership, Review, Submission
from speaking.models.marks import Acceptance, QueueEntry, Why
from speaking.services import accepting, reviews, scoring, triage
from speaking.services.groups import save_group
from tests.marking.desk import Desk, heard, text_of
from tests.speaking.classroom import let_leases_expire
from tests.web.school import REFUSED, TEXTS, Classroom, Tab


def listed(page):
    return [int(pk) for pk in re.findall(r'data-entry="(\d+)"', page)]


def fail(tab):
    take = tab.hand_in()
    for _ in range(scoring.MAX_EXPIRED_LEASES):
        scoring.claim_take()
        let_leases_expire(Submission)
        scoring.expire_leases()
    return take


def test_those_who_asked_and_failed_and_flagged_takes_come_before_the_doubtful(desk):
    sure, surer = desk.take_by("A", 80, doubt=5), desk.take_by("B", 80, doubt=1)
    doubtful, worse = desk.take_by("C", 60, doubt=20), desk.take_by("D", 60, doubt=45)
    flagged = desk.take_by("E", 30, flags=(Flag.HARD_TO_HEAR,))
    failed = fail(desk.new_student("F"))
    asked = desk.student.hand_in(heard(90))
    desk.ask(desk.student, asked, "I said <b>cat</b>.")

    page = desk.page()

    expected = [asked, failed, flagged, worse, doubtful, sure, surer]
    assert listed(page) == [take.pk for take in expected]
    reasons = ["asked you to listen", "failed to mark", "unsure of many words", "out: 45%"]
    places = [page.index(reason) for reason in reasons]
    assert places == sorted(places)
    assert "I said &lt;b&gt;cat" in page
    assert "3 recordings need your ear" in desk.teacher.read("class")


@pytest.mark.parametrize(("counts", "queued"), [("best", [1]), ("last", [2]), ("mean", [0, 1, 2])])
def test_only_the_tries_that_make_the_grade_are_queued(desk, counts, queued):
    takes = [desk.student.hand_in(heard(mark)) for mark in (50, 90, 70)]
    desk.student.hand_in(REFUSED)
    desk.teacher.hand_in(heard(40, doubt=60))

    desk.change(counts=counts)

    assert [take for take, _ in desk.queue()] == [takes[number] for number in queued]


def test_marking_the_best_try_down_brings_up_the_next_best(desk):
    second, best = (desk.student.hand_in(heard(mark)) for mark in (70, 90))

    response = desk.save(best, query="scope=assignment", mark=40)

    assert desk.queue() == [(second, Why.SURE)]
    assert "Another try now has the best mark" in desk.teacher.get(response["Location"]).text


def test_nothing_is_queued_for_practice_a_removed_task_or_a_student_who_left(desk):
    take = desk.student.hand_in(heard(50, doubt=50))
    for change, undo in [
        (lambda: desk.change(purpose="practice"), lambda: desk.change(purpose="graded")),
        (lambda: desk.set_texts("Seven swans swim by."), lambda: desk.set_texts(TEXTS[0])),
        (
            lambda: Membership.objects.filter(person=take.student).update(active=False),
            lambda: Membership.objects.update(active=True),
        ),
    ]:
        change()
        assert desk.queue() == []
        undo()
        assert desk.queue() == [(take, Why.DOUBTFUL)]


def test_the_queue_can_be_the_whole_courses_or_a_groups(desk):
    hers, his = desk.student.hand_in(heard(80)), desk.take_by("Ben", 70)
    elsewhere = Tab(desk.student.membership, desk.assign(TEXTS)).hand_in(heard(60, doubt=5))
    Classroom(desk.school).student.hand_in(heard(60))
    group = save_group(teacher=desk.teaches, name="Mornings", person_ids=[hers.student_id])

    assert listed(desk.page()) == [hers.pk, his.pk]
    assert listed(desk.page("scope=course")) == [elsewhere.pk, hers.pk, his.pk]
    in_group = desk.page(f"scope=course&group={group.pk}")
    assert listed(in_group) == [elsewhere.pk, hers.pk]
    assert "data-word=" in desk.teacher.read("take", elsewhere.pk)

    desk.accept(in_group)
    assert listed(desk.page("scope=course")) == [his.pk]


def test_accepting_takes_only_what_she_was_shown_and_never_what_needs_her_ear(desk):
    ben = desk.new_student("Ben")
    plain, remarked = desk.take_by("A", 80), desk.take_by("B", 80)
    asked, outdone = desk.student.hand_in(heard(80)), ben.hand_in(heard(50))
    doubtful = desk.take_by("C", 60, doubt=30)
    flagged = desk.take_by("D", 10, flags=(Flag.REPEATED,))
    page = desk.page()
    assert outdone.pk in listed(page)
    desk.ask(desk.student, asked)
    desk.remark(remarked, heard(55))
    since = ben.hand_in(heard(95))

    outcome = desk.accept(page)

    assert "You accepted 1 mark." in outcome and "3 had changed since" in outcome
    assert [row.evaluation.submission for row in Acceptance.objects.get().marks.all()] == [plain]
    assert listed(outcome) == [take.pk for take in (asked, flagged, doubtful, remarked, since)]
    assert listed(desk.accept(desk.accept(), "doubtful")) == [asked.pk, flagged.pk]


def test_an_accepted_mark_is_not_her_own_and_can_be_marked_again(desk):
    take = desk.student.hand_in(heard(80))
    desk.accept()

    desk.remark(take, heard(70))
    assert (Review.objects.count(), desk.grade(take), desk.queue()) == (0, 70, [])

    desk.remark(take, heard(20, flags=(Flag.REPEATED,)))
    assert desk.queue() == [(take, Why.FLAGGED)]

    desk.save(take, mark=65)
    assert (desk.grade(take), desk.queue()) == (65, [])


def test_undo_brings_back_all_but_what_has_been_marked_since(desk):
    kept, marked = desk.student.hand_in(heard(80)), desk.take_by("Ben", 70)
    desk.accept()
    desk.save(marked, mark=50)
    url = reverse("web:undo-accepting", args=[Acceptance.objects.get().pk])

    for _ in range(2):
        assert listed(text_of(desk.teacher.post(url, follow=True))) == [kept.pk]
    assert desk.teacher.read("take", kept.pk).count("Undid the acceptance") == 1


def test_two_teachers_who_accept_the_same_page_accept_each_take_once(desk):
    desk.student.hand_in(heard(80))
    page = desk.page()

    desk.accept(page)

    assert "1 had changed since" in desk.accept(page, tab=desk.colleague())
    assert Acceptance.objects.count() == 1


def test_only_the_courses_teachers_can_accept_or_undo(desk):
    take = desk.student.hand_in(heard(80))
    page, stranger = desk.page(), Classroom(desk.school).teacher
    url = reverse("web:accept-marks")

    desk.accept(page, tab=stranger)
    assert "Only a teacher" in desk.accept(page, tab=desk.student)
    assert desk.teacher.post(url, {"shown": "1,2,3"}).status_code == 400
    assert desk.queue() == [(take, Why.SURE)]

    desk.accept(page)
    undo = reverse("web:undo-accepting", args=[Acceptance.objects.get().pk])
    assert [tab.post(undo).status_code for tab in (stranger, desk.student)] == [404, 403]
    assert desk.queue() == []


@pytest.mark.parametrize("query", ["scope=all", "group=x", "group=99", f"group={10**30}"])
def test_a_queue_that_does_not_exist_is_not_found(desk, query):
    assert desk.teacher.get(f"{reverse('web:queue')}?{query}").status_code == 404


def test_a_longer_queue_has_pages_and_makes_no_more_queries(desk):
    def statements():
        with CaptureQueriesContext(connection) as made:
            desk.page("scope=course")
        return len(made)

    desk.student.hand_in(heard(80))
    few = statements()
    for number in range(12):
        desk.take_by(f"Student {number}", 70)

    assert statements() == few
    assert len(listed(desk.page())) == 10 and "Accept the rest (13)" in desk.page()
    assert len(listed(desk.page("section=rest&page=nonsense"))) == 13


MARKS = st.sampled_from([0, 40, 70, 100])
STEPS = st.one_of(
    st.tuples(st.just("take"), MARKS, st.sampled_from([1, 30])),
    st.tuples(st.sampled_from(["review", "remark"]), st.integers(0, 9), MARKS),
    st.tuples(st.sampled_from(["keep", "ask", "set aside", "accept", "undo"]), st.integers(0, 9)),
    st.tuples(st.just("counts"), st.sampled_from(["best", "last", "mean"])),
)


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(steps=st.lists(STEPS, min_size=4, max_size=9), waits=st.sampled_from(["all", "none"]))
def test_the_queue_never_drifts_and_emptying_it_releases_the_grade(db, recordings, steps, waits):
    desk = Desk()
    desk.change(waits=waits, attempts_per_task=None)
    takes = [desk.student.hand_in(heard(50))]
    for step in steps:
        with suppress(Refused):
            act(desk, takes, *step)
        kept = list(QueueEntry.objects.order_by("pk").values())
        triage.sort_takes(desk.assignment)
        assert list(QueueEntry.objects.order_by("pk").values()) == kept

    for take, _ in desk.queue():
        reviews.keep_mark(teacher=desk.teaches, submission=take)
    task = queries.progress(desk.student.membership, desk.assignment).tasks[0]
    assert desk.queue() == []
    assert not any(take.mark_waits for take in task.takes if take.counts)
    assert (desk.grade(takes[0]) or 0) == pytest.approx(task.mark or 0, abs=0.01)


def act(desk, takes, what, first, second=None):
    teacher = {"teacher": desk.teaches}
    if what == "take":
        return takes.append(desk.student.hand_in(heard(first, doubt=second)))
    if what == "counts":
        return desk.change(counts=first)
    take = takes[first % len(takes)]
    if what == "review":
        reviews.review_take(**teacher, submission=take, mark=second)
    elif what == "remark":
        desk.remark(take, heard(second))
    elif what == "keep":
        reviews.keep_mark(**teacher, submission=take)
    elif what == "ask":
        desk.ask(desk.student, take)
    elif what == "set aside":
        reviews.settle_flag(**teacher, submission=take, counts=False)
    elif what == "accept":
        shown = marking.queue(desk.course.pk).values_list("evaluation", flat=True)
        accepting.accept_marks(**teacher, evaluation_ids=list(shown))
    elif acceptance := desk.course.acceptances.last():
        accepting.undo_accepting(**teacher, acceptance=acceptance)
