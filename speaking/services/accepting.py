"""Letting the machine's marks stand, many at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from speaking.bulk import in_batches, insert
from speaking.errors import NotAllowed
from speaking.models import Assignment, Membership, Person, Submission
from speaking.models.marks import Acceptance, AcceptedMark, QueueEntry, Why
from speaking.services.access import require_teaching
from speaking.services.grading import refresh_grade, refresh_grades
from speaking.services.triage import sort_takes

# Past this many students, deriving the whole class at once is quicker than one by one.
FEW_STUDENTS = 10


@transaction.atomic
def accept_marks(*, teacher: Membership, evaluation_ids: Collection[int]) -> Acceptance | None:
    """Take the marks that she was shown out of her course's queue, and release those that wait.

    A take is left alone if it has since been marked again, dealt with or outdone by another try,
    or if it needs her ear. None if that leaves nothing.
    """
    require_teaching(teacher)
    _lock_course(teacher)
    shown = set(evaluation_ids)
    acceptable = QueueEntry.objects.filter(
        course=teacher.course_id, why__gte=Why.DOUBTFUL
    ).order_by()
    rows = acceptable.values_list("evaluation", "pk", "assignment", "student", "mark_waits")
    takes, evaluations, released, regraded = [], [], [], []
    for evaluation_id, take_id, assignment_id, student_id, waits in rows:
        if evaluation_id and evaluation_id in shown:
            takes.append(take_id)
            evaluations.append(evaluation_id)
            if waits:
                released.append(take_id)
                regraded.append((assignment_id, student_id))
    if not takes:
        return None

    acceptance = _record(teacher, evaluations, released=len(released), in_bulk=True)
    for some in in_batches(sorted(takes)):
        QueueEntry.objects.filter(pk__in=some).delete()
    for some in in_batches(released):
        Submission.objects.filter(pk__in=some).update(mark_waits=False)
    for assignment, whose in _places(regraded):
        if whose:
            refresh_grade(assignment, whose)
        else:
            refresh_grades(assignment)
    return acceptance


@transaction.atomic
def undo_accepting(*, teacher: Membership, acceptance: Acceptance) -> None:
    """Put its takes back in the queue. A mark that it released has been seen, and stays so."""
    require_teaching(teacher)
    if acceptance.course_id != teacher.course_id:
        raise NotAllowed(_("These marks belong to another course."))
    _lock_course(teacher)
    standing = Acceptance.objects.filter(pk=acceptance.pk, undone_at=None)
    if standing.update(undone_at=timezone.now(), undone_by=teacher.person_id):
        whose = acceptance.marks.values_list(
            "evaluation__submission__attempt__assignment", "evaluation__submission__student"
        )
        for assignment, student_id in _places(whose.distinct()):
            sort_takes(assignment, student_id)


def accept_take(teacher: Membership, take: Submission) -> None:
    """Record that she kept its latest evaluation. Call it with the student locked."""
    evaluation = take.evaluations.latest("pk")
    alone = evaluation.accepted.filter(acceptance__in_bulk=False, acceptance__undone_at=None)
    if take.is_asked or not alone.exists():
        _record(teacher, [evaluation.pk], released=int(take.mark_waits), in_bulk=False)


def _lock_course(teacher: Membership) -> None:
    """`lock_student` for everyone in it, in the order that `lock_class` uses."""
    people = Person.objects.filter(pk__in=teacher.course.memberships.values("person"))
    list(people.select_for_update().order_by("pk").values_list("pk"))


def _record(
    teacher: Membership, evaluation_ids: Collection[int], *, released: int, in_bulk: bool
) -> Acceptance:
    acceptance = Acceptance.objects.create(
        school_id=teacher.school_id,
        course_id=teacher.course_id,
        teacher_id=teacher.person_id,
        in_bulk=in_bulk,
        takes=len(evaluation_ids),
        released=released,
    )
    rows = ((acceptance.pk, pk) for pk in sorted(evaluation_ids))
    insert(AcceptedMark, ["acceptance_id", "evaluation_id"], rows)
    return acceptance


def _places(pairs: Iterable[tuple[int, int]]) -> list[tuple[Assignment, int | None]]:
    """Assignments and students from pairs of their ids. None stands for a whole class."""
    students = defaultdict(set)
    for assignment_id, student_id in pairs:
        students[assignment_id].add(student_id)
    places: list[tuple[Assignment, int | None]] = []
    for assignment in Assignment.objects.filter(pk__in=students):
        few = len(students[assignment.pk]) <= FEW_STUDENTS
        places += [(assignment, pk) for pk in (students[assignment.pk] if few else [None])]
    return places
