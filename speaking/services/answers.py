"""The answers that were rejected, and a teacher's adding them to the key."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery
from django.utils.translation import gettext as _

from assessment import InvalidTask
from assessment.closed.display import widens, with_answer
from speaking.edits import key_of
from speaking.errors import BadInput, Changed
from speaking.models import (
    AcceptedAnswer,
    Assignment,
    AssignmentItem,
    Evaluation,
    Membership,
    Review,
    Role,
    Submission,
)
from speaking.models.tasks import Spec
from speaking.services.access import lock_assignment, require_teacher
from speaking.services.remarking import remark_class
from speaking.services.units import version_for

LISTED_TAKES = 5000
COUNTED_TAKES = 300


@dataclass(frozen=True, slots=True)
class Rejected:
    """One answer to one task."""

    heard: str
    takes: dict[int, int]
    """By student, the id of her latest take that said it."""


def count_rejected(assignment: Assignment) -> tuple[int, bool]:
    """How many different answers the latest wrong takes have, and whether there may be more."""
    wrong = _wrong_takes(assignment, COUNTED_TAKES)
    return sum(map(len, _grouped(assignment, wrong).values())), len(wrong) == COUNTED_TAKES


def rejected_answers(assignment: Assignment) -> dict[int, list[Rejected]]:
    """By item, those that most students gave first. Takes that a teacher marked are left out."""
    return _grouped(assignment, _wrong_takes(assignment, LISTED_TAKES))


def _wrong_takes(assignment: Assignment, most: int) -> list[tuple[int, int, int, str | None]]:
    """The item, student, id and words of the latest, oldest first."""
    students = Membership.objects.filter(course=assignment.course_id, role=Role.STUDENT)
    closed = [item.pk for item in assignment.current_items() if item.version.is_closed]
    latest = Evaluation.objects.filter(submission=OuterRef("pk")).order_by("-pk")
    wrong = (
        Submission.objects.filter(item__in=closed, student__in=students.values("person"))
        .alias(latest_mark=Subquery(latest.values("mark")[:1]))
        # Only a right answer gets full marks, and most rows need not have their JSON read.
        .filter(~Exists(Review.objects.filter(submission=OuterRef("pk"))), latest_mark__lt=100)
        .order_by("-pk")
    )
    answer = Subquery(latest.values("result__answer")[:1])
    found = Submission.objects.filter(pk__in=list(wrong.values_list("pk", flat=True)[:most]))
    rows = found.annotate(answer=answer).values_list("item", "student", "pk", "answer")
    return [(item, student, pk, answer and answer["heard"]) for item, student, pk, answer in rows]


def _grouped(
    assignment: Assignment, wrong: list[tuple[int, int, int, str | None]]
) -> dict[int, list[Rejected]]:
    accepted = AcceptedAnswer.objects.filter(item__assignment=assignment)
    # Until the worker has marked them again, their takes still say that they are wrong.
    pending = set(
        accepted.filter(item__submissions__remark__isnull=False).values_list("item", "heard")
    )
    groups: dict[int, dict[str, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
    for item_id, student_id, take_id, heard in wrong:
        if heard and (item_id, heard) not in pending:
            groups[item_id][heard][student_id] = take_id
    return {
        item_id: sorted(
            (Rejected(*group) for group in answers.items()),
            key=lambda answer: (-len(answer.takes), answer.heard),
        )
        for item_id, answers in groups.items()
    }


@transaction.atomic
def accept_answer(*, teacher: Membership, item: AssignmentItem, heard: str) -> None:
    """Add it to this assignment's key, and mark the class again. The library is not changed."""
    require_teacher(teacher, item.assignment)
    lock_assignment(item.assignment)
    item.refresh_from_db(fields=["version"])
    known = item.accepted_answers.filter(heard=heard)
    if any(_is_in_key(row, item.version.spec) for row in known):
        return
    spec = _with_answers(item.version.spec, [heard])
    known.delete()
    item.accepted_answers.create(
        school_id=item.school_id, teacher=teacher.person, heard=heard, before=item.version
    )
    _set_key(item, spec)


@transaction.atomic
def undo_acceptance(*, teacher: Membership, accepted: AcceptedAnswer) -> None:
    """Take the answer out of the key again, and leave those that were accepted after it."""
    item = accepted.item
    require_teacher(teacher, item.assignment)
    lock_assignment(item.assignment)
    item.refresh_from_db(fields=["version"])
    since = list(item.accepted_answers.filter(pk__gte=accepted.pk))
    if accepted not in since:
        return
    spec = since[0].before.spec
    now = item.version.spec
    if key_of(_with_answers(spec, [row.heard for row in since])) != key_of(now):
        raise Changed(_("The key has been edited since. Remove the answer in the editor."))
    # The prompt, the picture or the track may have changed, and must stay as they are now.
    spec = {name: now[name] for name in now if name not in key_of(now)} | key_of(spec)
    accepted.delete()
    for row in since[1:]:
        row.before = version_for(item.version.task_id, spec)
        row.save(update_fields=["before"])
        spec = _with_answers(spec, [row.heard])
    _set_key(item, spec)


def _is_in_key(accepted: AcceptedAnswer, spec: Spec) -> bool:
    return widens(_with_answers(accepted.before.spec, [accepted.heard]), spec)


def _with_answers(spec: Spec, answers: list[str]) -> Spec:
    try:
        for heard in answers:
            spec = with_answer(spec, heard)
    except InvalidTask as error:
        raise BadInput(str(error)) from error
    return spec


def _set_key(item: AssignmentItem, spec: Spec) -> None:
    item.version = version_for(item.version.task_id, spec)
    item.save(update_fields=["version"])
    remark_class(item.assignment)
