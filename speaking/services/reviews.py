"""A teacher's own judgement of one take: its mark, its words, and whether it counts."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment import Verdict
from speaking.errors import BadInput, Changed
from speaking.models import Membership, Review, Standing, Submission
from speaking.models.history import Event
from speaking.services.accepting import accept_take
from speaking.services.access import lock_student, require_teacher
from speaking.services.comments import write_comment
from speaking.services.evaluations import take_changed
from speaking.services.grading import refresh_grade


@transaction.atomic
def review_take(
    *,
    teacher: Membership,
    submission: Submission,
    mark: float,
    comment: str = "",
    seen_review: int | None = None,
) -> Review:
    """Mark a take from 0 to 100. This outranks the machine's mark and earlier reviews.

    It releases a mark that waited, and a take that had been set aside counts from now on.
    `seen_review` is the id of the latest review that she knows of, or 0 for none. If there has
    been another since, it raises `Changed`.
    """
    take = _locked(teacher, submission)
    if not 0 <= mark <= 100:
        raise BadInput(_("Give a mark from 0 to 100."))
    latest = take.review
    if seen_review is not None and latest and latest.pk != seen_review:
        raise Changed(
            _("%(teacher)s has just marked this %(mark)g. Save again to replace that mark.")
            % {"teacher": latest.teacher or _("A teacher"), "mark": latest.mark}
        )
    review = take.reviews.create(school_id=take.school_id, teacher_id=teacher.person_id, mark=mark)
    if comment.strip():
        write_comment(teacher=teacher, submission=take, text=comment)
    _settle(take, Standing.COUNTS, mark_waits=False)
    return review


@transaction.atomic
def keep_mark(
    *,
    teacher: Membership,
    submission: Submission,
    comment: str = "",
    seen_evaluation: int | None = None,
) -> None:
    """She has listened, and the mark may stay. If it is the machine's, it can still be re-marked.

    It releases a mark that waited. A take that still needs a mark, or a decision on whether it
    counts, only gets the comment. Raises `Changed` if `seen_evaluation` is not the latest.
    """
    take = _locked(teacher, submission)
    evaluation = take.evaluation
    by_machine = evaluation is not None and evaluation.mark is not None and take.review is None
    if by_machine and evaluation and seen_evaluation not in (None, evaluation.pk):
        raise Changed(_("Oracy has just marked this again. Save again to keep its new mark."))
    if comment.strip():
        write_comment(teacher=teacher, submission=take, text=comment)
    undecided = take.provisional_mark is None if take.counts else take.needs_teacher
    if undecided:
        return
    if by_machine:
        accept_take(teacher, take)
    _settle(take, Standing(take.standing), mark_waits=False)


@transaction.atomic
def judge_word(*, teacher: Membership, submission: Submission, index: int, verdict: str) -> None:
    """Give her own verdict on a word of a reading, or with "" go back to the machine's.

    The student sees it, and reports count it. The mark stays as it is.
    """
    take = _locked(teacher, submission)
    words = take.evaluation.result.get("words", ()) if take.evaluation else ()
    if not take.version.reads_aloud or not 0 <= index < len(words):
        raise BadInput(_("This recording has no such word."))
    if verdict not in ("", *Verdict):
        raise BadInput(_("Choose one of the verdicts."))
    latest = take.word_verdicts.filter(index=index).last()
    if verdict != (latest.verdict if latest else ""):
        take.word_verdicts.create(
            school_id=take.school_id, teacher_id=teacher.person_id, index=index, verdict=verdict
        )
        Submission.objects.filter(pk=take.pk).update(has_verdicts=True)
        take_changed(take)


@transaction.atomic
def settle_flag(*, teacher: Membership, submission: Submission, counts: bool) -> None:
    """Say whether a take counts. It is kept either way, and she may change her mind."""
    take = _locked(teacher, submission)
    is_settled = take.counts == counts and not take.needs_teacher and (counts or not take.is_asked)
    if take.is_practice or is_settled:
        return
    kind = Event.Kind.COUNTED if counts else Event.Kind.SET_ASIDE
    take.events.create(school_id=take.school_id, person_id=teacher.person_id, kind=kind)
    # That a take counts is no answer to a student who doubts its mark.
    _settle(take, Standing.COUNTS if counts else Standing.SET_ASIDE, answers=not counts)


def _locked(teacher: Membership, submission: Submission) -> Submission:
    """The take as it is now, which nobody else can change until the transaction ends."""
    require_teacher(teacher, submission.item.assignment)
    lock_student(submission.student_id)
    takes = Submission.objects.select_related("version", "item__assignment")
    return takes.prefetch_related("evaluations", "reviews").get(pk=submission.pk)


def _settle(take: Submission, standing: Standing, answers: bool = True, **changes: object) -> None:
    if answers:
        changes["heard_at"] = timezone.now()
    if not take.is_practice:
        changes |= {"standing": standing, "needs_teacher": False}
    Submission.objects.filter(pk=take.pk).update(**changes)
    refresh_grade(take.item.assignment, take.student_id)
