"""Reading the marking queue, and what teachers have said of takes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet

from assessment import Verdict
from speaking.models import Assignment, Membership, Role, Submission
from speaking.models.groups import Group
from speaking.models.history import Comment, Event
from speaking.models.marks import QueueEntry, Why


@dataclass(frozen=True, slots=True)
class Counts:
    ear: int
    """Those that a teacher must open: no acceptance in bulk takes them."""
    doubtful: int
    rest: int
    waiting: int
    """Those of all three whose mark waits for her."""

    @property
    def total(self) -> int:
        return self.ear + self.doubtful + self.rest


def queue(
    course_id: int, assignment: Assignment | None = None, group: Group | None = None
) -> QuerySet[QueueEntry]:
    """In the order in which to listen, for the students who are still in the course."""
    students = Membership.objects.filter(course=course_id, role=Role.STUDENT, active=True)
    if group:
        students = students.filter(groups=group)
    entries = QueueEntry.objects.filter(course=course_id, student__in=students.values("person"))
    return entries.filter(assignment=assignment) if assignment else entries


def count(entries: QuerySet[QueueEntry]) -> Counts:
    return Counts(
        **entries.aggregate(
            ear=Count("pk", filter=Q(why__lt=Why.DOUBTFUL)),
            doubtful=Count("pk", filter=Q(why=Why.DOUBTFUL)),
            rest=Count("pk", filter=Q(why=Why.SURE)),
            waiting=Count("pk", filter=Q(mark_waits=True)),
        )
    )


def queue_counts(assignment: Assignment) -> Counts:
    return count(queue(assignment.course_id, assignment))


def needing_ear(assignment: Assignment) -> list[Submission]:
    entries = queue(assignment.course_id, assignment).filter(why__lt=Why.DOUBTFUL)
    return [entry.submission for entry in entries.select_related("submission")]


def comments_on(takes: Iterable[Submission]) -> dict[int, list[Comment]]:
    """By take, those that its student is to get, oldest first. The caller sees to held marks."""
    comments = Comment.objects.filter(submission__in=[take.pk for take in takes], withdrawn_at=None)
    by_take = defaultdict(list)
    for comment in comments.select_related("teacher"):
        if not comment.is_unplayable:
            by_take[comment.submission_id].append(comment)
    return dict(by_take)


def notes_on(takes: Iterable[Submission]) -> dict[int, str]:
    """By take, what its student wrote with a request that is not yet answered."""
    asked = [take.pk for take in takes if take.is_asked]
    requests = Event.objects.filter(submission__in=asked, kind=Event.Kind.ASKED)
    return dict(requests.values_list("submission", "note"))


def words_of(take: Submission) -> list[dict[str, Any]]:
    """The words of its latest result, with its teachers' verdicts laid over them.

    A word that a teacher has judged also has `machine_verdict`.
    """
    evaluation = take.evaluation
    words = list(evaluation.result.get("words", ())) if evaluation else []
    # Most takes are never opened by a teacher, and a page may show a hundred of them.
    rows = take.word_verdicts.all() if words and take.has_verdicts else ()
    for index, verdict in {row.index: row.verdict for row in rows}.items():
        if verdict and index < len(words):
            words[index] = _judged(words[index], verdict)
    return words


def _judged(word: dict[str, Any], verdict: str) -> dict[str, Any]:
    judged = word | {"verdict": verdict, "machine_verdict": word["verdict"]}
    if verdict != Verdict.SUBSTITUTED:
        judged["heard"] = None
    if verdict == Verdict.OMITTED:
        judged |= {"start_s": None, "end_s": None}
    if verdict in (Verdict.GOOD, Verdict.OMITTED):
        judged["phones"] = [phone | {"mispronounced": False} for phone in word["phones"]]
    return judged
