"""The answers that were rejected, and a teacher's adding them to the key."""

from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from assessment import InvalidTask
from assessment.closed.display import widens, with_answer
from speaking.edits import key_of
from speaking.errors import BadInput, Changed
from speaking.models import AcceptedAnswer, Assignment, AssignmentItem, Evaluation, Membership, Role
from speaking.models.tasks import Spec
from speaking.services.access import lock_assignment, require_teacher
from speaking.services.remarking import remark_class
from speaking.services.units import version_for


@dataclass(frozen=True, slots=True)
class Rejected:
    """One answer to one task."""

    heard: str
    takes: dict[int, int]
    """By student, the id of her latest take that said it."""


def rejected_answers(assignment: Assignment) -> dict[int, list[Rejected]]:
    """By item, those that most students gave first. Takes that a teacher marked are left out."""
    students = Membership.objects.filter(course=assignment.course_id, role=Role.STUDENT)
    later = Evaluation.objects.filter(submission=OuterRef("submission"), pk__gt=OuterRef("pk"))
    wrong = Evaluation.objects.filter(
        ~Exists(later),
        submission__item__in=[
            item.pk for item in assignment.current_items() if item.version.is_closed
        ],
        submission__student__in=students.values("person"),
        submission__reviews=None,
        # Only a right answer gets full marks, and most rows need not have their JSON read.
        mark__lt=100,
    ).values_list("submission__item", "submission__student", "submission", "result__answer")
    accepted = AcceptedAnswer.objects.filter(item__assignment=assignment)
    # Until the worker has marked them again, their takes still say that they are wrong.
    pending = set(
        accepted.filter(item__submissions__remark__isnull=False).values_list("item", "heard")
    )
    groups: dict[int, dict[str, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
    for item_id, student_id, take_id, answer in wrong.order_by("submission"):
        if answer and answer["heard"] and (item_id, answer["heard"]) not in pending:
            groups[item_id][answer["heard"]][student_id] = take_id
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
