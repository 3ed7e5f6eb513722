"""Which survey a student is asked, and when she is left in peace."""

from datetime import timedelta

from django.utils import timezone

from speaking import queries
from speaking.models import Assignment, Membership, Purpose
from speaking.models.surveys import Reply, Round
from speaking.surveys.anonymity import FEWEST, pseudonym_of

SITTING = timedelta(hours=4)
"""An unfinished exam counts as running for this long after she last began one of its tasks."""


def round_to_ask(student: Membership, *, skipped_too: bool = False) -> Round | None:
    """The open one that she has not answered or skipped. Of several, the first to have opened."""
    rounds = list(
        Round.objects.filter(survey__course=student.course_id, closed_at=None)
        .exclude(opened_at=None)
        .exclude(closes_at__lte=timezone.now())
        .select_related("survey")
        .order_by("opened_at")
    )
    hers = [pseudonym_of(one.survey_id, student.person_id) for one in rounds]
    replies = Reply.objects.filter(round__in=rounds, pseudonym__in=hers)
    done = set(
        (replies.filter(answers__isnull=False) if skipped_too else replies).values_list("round")
    )
    return next((one for one in rounds if (one.pk,) not in done), None)


def is_sitting_exam(student: Membership) -> bool:
    begun = Assignment.objects.filter(
        course=student.course_id,
        purpose=Purpose.EXAM,
        items__turns__student=student.person_id,
        items__turns__created_at__gt=timezone.now() - SITTING,
    ).distinct()
    return any(not task.is_shut for exam in begun for task in queries.progress(student, exam).tasks)


def answers_so_far(asked: Round) -> int:
    """Rounded down to fives, so that watching it does not show who has just answered."""
    return asked.replies.filter(answers__isnull=False).count() // FEWEST * FEWEST
