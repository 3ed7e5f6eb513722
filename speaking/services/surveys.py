"""Writing a survey, opening and closing it, and answering it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from speaking.errors import BadInput, Closed, NotAllowed
from speaking.models import Course, Membership
from speaking.models.groups import Group
from speaking.models.surveys import Reply, Round, Survey
from speaking.reports.scope import courses_taught_by, students_in
from speaking.surveys.anonymity import pseudonym_of
from speaking.surveys.questions import (
    MAX_INTRODUCTION_CHARS,
    Question,
    check_questions,
    questions_in,
)
from speaking.surveys.results import work_out

MAX_SURVEYS = 100
MAX_TITLE_CHARS = 255

Dates = tuple[datetime | None, datetime | None]
"""When a round opens, and when it closes."""


@transaction.atomic
def create_survey(
    *,
    teacher: Membership,
    course: Course,
    title: str,
    questions: Sequence[Question],
    introduction: str = "",
) -> Survey:
    """Nobody is asked until it is given a date, or opened."""
    _require_teacher(teacher, course.pk)
    if course.surveys.count() >= MAX_SURVEYS:
        message = _("A course has at most %(limit)d surveys. Delete one first.")
        raise BadInput(message % {"limit": MAX_SURVEYS})
    survey = Survey(school_id=course.school_id, course=course)
    _write(survey, title, introduction, questions)
    Round.objects.bulk_create(
        Round(school_id=course.school_id, survey=survey, stage=stage) for stage in Round.Stage
    )
    return survey


@transaction.atomic
def edit_survey(
    *,
    teacher: Membership,
    survey: Survey,
    title: str,
    questions: Sequence[Question],
    introduction: str = "",
) -> None:
    _require_teacher(teacher, survey.course_id)
    if _locked(survey.pk)[0].opened_at:
        raise Closed(_("This survey has opened, so its questions are fixed. Save it as a new one."))
    _write(survey, title, introduction, questions)


def delete_survey(*, teacher: Membership, survey: Survey) -> None:
    """With its answers and its results."""
    _require_teacher(teacher, survey.course_id)
    survey.delete()


@transaction.atomic
def schedule_survey(*, teacher: Membership, survey: Survey, dates: Mapping[int, Dates]) -> None:
    """`dates` are by stage. An opening or a closing that has happened stays as it was."""
    _require_teacher(teacher, survey.course_id)
    before, after = rounds = _locked(survey.pk)
    for one in rounds:
        if one.closed_at or one.stage not in dates:
            continue
        opens_at, one.closes_at = dates[one.stage]
        one.opens_at = one.opens_at if one.opened_at else opens_at
        if one.closes_at and not one.opens_at:
            raise BadInput(_("Give a time for it to open, as well as to close."))
        if one.closes_at and one.opens_at and one.closes_at <= max(one.opens_at, timezone.now()):
            raise BadInput(_("It must close after it opens, and not in the past."))
    ends = before.closes_at
    if after.opens_at and not before.closed_at and (ends is None or after.opens_at < ends):
        raise BadInput(_("The first round must close before the second opens."))
    Round.objects.bulk_update(rounds, ["opens_at", "closes_at"])
    _follow_dates(rounds)


@transaction.atomic
def open_round(*, teacher: Membership, survey: Survey, stage: int) -> None:
    """Open it now. One that has given results never opens again: the difference would be seen."""
    _require_teacher(teacher, survey.course_id)
    rounds = _locked(survey.pk)
    asked, now = rounds[stage - 1], timezone.now()
    if asked.is_open:
        return
    if not may_open(asked, rounds):
        raise Closed(_("This round cannot be opened now."))
    asked.opens_at = asked.opened_at = now
    asked.closed_at = None
    asked.closes_at = asked.closes_at if asked.closes_at and asked.closes_at > now else None
    asked.save()


def may_open(asked: Round, rounds: Sequence[Round]) -> bool:
    before, after = rounds
    in_turn = not after.opened_at if asked.stage == Round.Stage.BEFORE else bool(before.closed_at)
    return in_turn and not asked.is_open and asked.results is None


@transaction.atomic
def close_round(*, teacher: Membership, survey: Survey, stage: int) -> None:
    _require_teacher(teacher, survey.course_id)
    rounds = _locked(survey.pk)
    if rounds[stage - 1].is_open:
        _close(rounds[stage - 1], rounds)


def run_surveys() -> None:
    """Open and close the rounds whose time has come."""
    now = timezone.now()
    due = Q(opened_at=None, opens_at__lte=now) | Q(closed_at=None, closes_at__lte=now)
    for survey_id in set(Round.objects.filter(due).values_list("survey", flat=True)):
        with transaction.atomic():
            _follow_dates(_locked(survey_id))


@transaction.atomic
def answer_survey(*, student: Membership, asked: Round, answers: Sequence[object] | None) -> None:
    """There is one answer for each question, or None to skip them all.

    She may answer after skipping. Once she has answered, nothing changes it.
    """
    survey = asked.survey
    if student.is_teacher or student.course_id != survey.course_id:
        raise NotAllowed(_("This survey is for the students of its course."))
    if not Round.objects.select_for_update().get(pk=asked.pk).is_open:
        raise Closed(_("This survey is not open."))
    kept = None
    if answers is not None:
        questions = questions_in(survey.questions)
        if len(answers) != len(questions):
            raise BadInput(_("Give one answer for each question."))
        kept = [question.accept(given) for question, given in zip(questions, answers, strict=True)]
        if all(answer is None for answer in kept):
            raise BadInput(_("Answer at least one question, or skip the survey."))
    reply, _new = asked.replies.get_or_create(pseudonym=pseudonym_of(survey.pk, student.person_id))
    # A teacher who answers as the LMS's test student must not make up the five.
    if reply.answers is None and kept and students_in([survey.course]).contains(student):
        reply.answers = kept
        reply.save(update_fields=["answers"])


def _require_teacher(teacher: Membership, course_id: int) -> None:
    if not teacher.is_teacher or not courses_taught_by(teacher).filter(pk=course_id).exists():
        raise NotAllowed(_("Only a teacher of its course can do this."))


def _write(survey: Survey, title: str, introduction: str, questions: Sequence[Question]) -> None:
    if not 0 < len(title.strip()) <= MAX_TITLE_CHARS:
        raise BadInput(
            _("Give a title of up to %(limit)d characters.") % {"limit": MAX_TITLE_CHARS}
        )
    if len(introduction) > MAX_INTRODUCTION_CHARS:
        message = _("Keep the introduction to %(limit)d characters.")
        raise BadInput(message % {"limit": MAX_INTRODUCTION_CHARS})
    check_questions(questions)
    survey.title, survey.introduction = title.strip(), introduction
    survey.questions = [question.stored() for question in questions]
    survey.save()


def _locked(survey_id: int) -> list[Round]:
    return list(Round.objects.select_for_update().filter(survey=survey_id))


def _follow_dates(rounds: Sequence[Round]) -> None:
    now = timezone.now()
    for one in rounds:
        if not one.opened_at and one.opens_at and one.opens_at <= now:
            if rounds[0].is_open:
                _close(rounds[0], rounds)
            one.opened_at = now
            one.save(update_fields=["opened_at"])
        if one.is_open and one.closes_at and one.closes_at <= now:
            _close(one, rounds)


def _close(asked: Round, rounds: Sequence[Round]) -> None:
    survey, is_last = asked.survey, asked.stage == Round.Stage.AFTER
    groups = _groups_by_pseudonym(survey)
    replies = list(asked.replies.filter(answers__isnull=False))
    for reply in replies:
        reply.group = " + ".join(groups.get(reply.pseudonym, ()))
    earlier = list(rounds[0].replies.filter(answers__isnull=False)) if is_last else []
    asked.results = work_out(questions_in(survey.questions), replies, earlier)
    asked.closed_at = timezone.now()
    asked.save(update_fields=["results", "closed_at"])
    if is_last and asked.results:
        Reply.objects.filter(round__survey=survey).delete()
    else:
        # The pairs must be chosen against these same groups, whatever becomes of them.
        Reply.objects.bulk_update(replies, ["group"], batch_size=200)


def _groups_by_pseudonym(survey: Survey) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for group in Group.objects.filter(course=survey.course_id).prefetch_related("members"):
        for member in group.members.all():
            groups[pseudonym_of(survey.pk, member.person_id)].append(str(group))
    return groups
