"""Writing down what the machine made of a take."""

from assessment import Result, Status
from speaking.models import Assignment, Membership, Role, Submission
from speaking.services.grading import refresh_grade
from speaking.services.tallies import count_take
from speaking.services.triage import must_wait


def append_evaluation(take: Submission, version_id: int, result: Result) -> None:
    """Call it in a transaction that has locked the student."""
    scored = result.status == Status.SCORED
    if scored and _first_mark_waits(take):
        Submission.objects.filter(pk=take.pk).update(mark_waits=True)
    take.evaluations.create(
        school_id=take.school_id,
        version_id=version_id,
        model_versions=result.models,
        mark=result.grade if scored else None,
        reason=result.reason or "",
        doubt=result.doubt or 0,
        flags=[str(flag) for flag in result.flags],
        result=result.to_dict(),
    )
    take_changed(take)


def take_changed(take: Submission) -> None:
    """Derive its tallies, its place in the queue and its student's grade again."""
    count_take(Submission.objects.get(pk=take.pk))
    refresh_grade(take.item.assignment, take.student_id)


def _first_mark_waits(take: Submission) -> bool:
    """A mark that its student has once had never goes back to waiting."""
    assignment = Assignment.objects.get(items=take.item_id)
    if take.is_practice or not must_wait(assignment, take.version):
        return False
    is_student = Membership.objects.filter(
        course=assignment.course_id, person=take.student_id, role=Role.STUDENT
    ).exists()
    had_mark = take.reviews.exists() or take.evaluations.exclude(mark=None).exists()
    return is_student and not had_mark
