"""A student's clock and track, and her teacher's leave to try again."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from speaking import queries
from speaking.errors import Closed, NotAllowed, TryLater
from speaking.limits import MAX_ANSWER_S
from speaking.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    Membership,
    Reopening,
    Standing,
    Submission,
    Turn,
)
from speaking.rules import Stage
from speaking.services.access import lock_student, require_member, require_teacher
from speaking.services.grading import refresh_grade
from speaking.services.triage import sort_takes


def attempt_of(membership: Membership, assignment: Assignment) -> Attempt:
    return Attempt.objects.get_or_create(assignment=assignment, **_owner(membership))[0]


@transaction.atomic
def start_turn(*, membership: Membership, item: AssignmentItem) -> Turn:
    """Start the clock of a timed task. If it is running already, it runs on."""
    assignment = item.assignment
    require_member(membership, assignment)
    lock_student(membership.person_id)
    task = queries.progress(membership, assignment).task(item)
    if task and task.running:
        return task.running
    if task is None or task.stage != Stage.READY:
        raise Closed(_("This task cannot be started now."))
    if task.has_pending_take:
        raise TryLater(_("Your last recording is still being marked."))
    attempt_of(membership, assignment)
    assignment = task.assignment
    speak_at = timezone.now() + timedelta(seconds=assignment.prepare_s or 0)
    has_timer = assignment.prepare_s or assignment.answer_s
    ends_at = speak_at + _answer_time(assignment) if has_timer else None
    return Turn.objects.create(item=item, speak_at=speak_at, ends_at=ends_at, **_owner(membership))


def begin_answer(*, membership: Membership, item: AssignmentItem) -> None:
    """She speaks before her time to prepare is up, so her time to answer starts now."""
    now = timezone.now()
    preparing = item.turns.filter(student=membership.person_id, speak_at__gt=now)
    for turn in preparing:
        if turn.ends_at:
            ends_at = now + (turn.ends_at - turn.speak_at)
            preparing.filter(pk=turn.pk).update(speak_at=now, ends_at=ends_at)


@transaction.atomic
def choose_track(*, membership: Membership, assignment: Assignment, track: str) -> None:
    require_member(membership, assignment)
    lock_student(membership.person_id)
    progress = queries.progress(membership, assignment)
    if track != progress.track and track not in progress.track_choices:
        raise Closed(_("You cannot change to that track now."))
    Attempt.objects.filter(pk=attempt_of(membership, assignment).pk).update(track=track)
    refresh_grade(assignment, membership.person_id)


@transaction.atomic
def reopen(
    *,
    teacher: Membership,
    assignment: Assignment,
    student: Membership,
    item_ids: Collection[int] | None = None,
) -> int:
    """Give her one more try at these tasks, or at all, where she has none. Returns how many.

    Her earlier takes stay, and count as the grade rule says.
    """
    require_teacher(teacher, assignment)
    if student.course_id != assignment.course_id:
        raise NotAllowed(_("This student is in another course."))
    lock_student(student.person_id)
    items = [
        task.item
        for task in queries.progress(student, assignment).tasks
        if task.is_shut and (item_ids is None or task.item.pk in item_ids)
    ]
    Reopening.objects.bulk_create(
        Reopening(item=item, teacher_id=teacher.person_id, **_owner(student)) for item in items
    )
    # The new try is her teacher's answer to a take that was cut off or could not be heard.
    # One that arrived late is still hers to count, in case no new one is made.
    hers = Submission.objects.filter(student=student.person_id, item__in=items)
    hers.filter(standing=Standing.COUNTS).update(needs_teacher=False)
    sort_takes(assignment, student.person_id)
    return len(items)


def _answer_time(assignment: Assignment) -> timedelta:
    return timedelta(seconds=assignment.answer_s or MAX_ANSWER_S)


def _owner(membership: Membership) -> dict[str, Any]:
    return {"school_id": membership.school_id, "student_id": membership.person_id}
