"""Keeping the tallies behind the reports equal to the takes. Each is derived afresh, not nudged."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from itertools import groupby
from operator import attrgetter
from statistics import fmean
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from assessment import Result, Status, Verdict, names
from assessment.text.phones import bare
from speaking.models import Assignment, Review, Standing, Submission
from speaking.models.tallies import SKILLS, TakeTally, Tally
from speaking.reports.sums import MARK, add_up, week_of

# One or two wrong sounds can make another word: "sink" for "think". More is a misreading.
MOST_WRONG_SOUNDS = 2
OVERRULED_BY = 15
"""A teacher's mark this far from the machine's shows that its details cannot be trusted."""
LONGEST_WORD = 40

Figures = dict[str, Any]
_ADDED = ("sounds", "swaps", "weeks", "words")
_FIGURES = ("takes", "seconds", "mean_mark", "task_marks", *_ADDED)


def tally_take(take: Submission, result: Result) -> None:
    """Call it with each new evaluation, before the grade is refreshed."""
    values = {"school_id": take.school_id, "day": _day_of(take.created_at)} | counts_of(result)
    TakeTally.objects.update_or_create(submission=take, defaults=values)


def counts_of(result: Result) -> Figures:
    """The fields of a `TakeTally` that come from the result."""
    words, sounds, swaps = [], [], []
    for word in result.words:
        if word.start_s is None or word.guessed:
            continue
        key = names.key_of(word.text)
        if key and len(key) <= LONGEST_WORD and " " not in key:
            words.append({key: (1, int(word.verdict.wrong))})
        wrong = [phone for phone in word.phones if phone.mispronounced]
        if word.verdict != Verdict.SUBSTITUTED or 0 < len(wrong) <= MOST_WRONG_SOUNDS:
            sounds += [{bare(phone.phone): (1, int(phone.mispronounced))} for phone in word.phones]
            swaps += [
                {f"{bare(phone.phone)} {phone.heard or ''}": (1,)}
                for phone in wrong
                if phone.heard != bare(phone.phone)
            ]
    return {
        "mark": result.grade if result.status == Status.SCORED else None,
        "seconds": result.duration_s or 0,
        "skills": {name: score for name, score in result.scores.items() if name in SKILLS},
        "words": add_up(words),
        "sounds": add_up(sounds),
        "swaps": add_up(swaps),
    }


def retally(assignment: Assignment, marks: Mapping[int, Mapping[int, float | None]]) -> None:
    """Call it with these students locked, whenever their grades are refreshed.

    `marks` are those that count, by student and then by item.
    """
    if assignment.practises:
        return
    tallies = Tally.objects.filter(assignment=assignment, student__in=marks)
    stored = {row.pop("student"): row for row in tallies.values("student", *_FIGURES)}
    takes = _takes(assignment, marks).iterator()
    fresh = {
        student: _figures(list(hers), marks[student])
        for student, hers in groupby(takes, attrgetter("student"))
    }
    if changed := {student for student in marks if fresh.get(student) != stored.get(student)}:
        _store(assignment, assignment, changed, fresh)
        _store(assignment, None, changed, _course_figures(assignment, changed))


def _takes(assignment: Assignment, students: Collection[int]) -> QuerySet[Submission, Any]:
    reviews = Review.objects.filter(submission=OuterRef("pk")).order_by("-pk")
    counted = ("mark", "seconds", "skills", "sounds", "swaps", "words")
    return (
        Submission.objects.filter(
            attempt__in=assignment.attempts.filter(student__in=students), item__removed=False
        )
        .exclude(standing=Standing.SET_ASIDE)
        .annotate(given=Subquery(reviews.values("mark")[:1]))
        .order_by("student")
        .values_list(
            "student",
            "created_at",
            "given",
            "mark_waits",
            *(f"tally__{name}" for name in counted),
            named=True,
        )
    )


def _figures(takes: Sequence[Any], marks: Mapping[int, float | None]) -> Figures:
    parts: dict[str, list[Any]] = {name: [] for name in _ADDED}
    marked, seconds = 0, 0.0
    for take in takes:
        mark = take.tally__mark if take.given is None else take.given
        if mark is None:
            continue
        marked, seconds = marked + 1, seconds + (take.tally__seconds or 0)
        scores = {} if take.mark_waits else {MARK: mark}
        if take.tally__mark is not None and abs(mark - take.tally__mark) <= OVERRULED_BY:
            scores |= take.tally__skills
            parts["sounds"].append(take.tally__sounds)
            parts["swaps"].append(take.tally__swaps)
            parts["words"].append(take.tally__words)
        parts["weeks"].append(week_of(_day_of(take.created_at), scores))
    given = {str(item): round(mark, 2) for item, mark in marks.items() if mark is not None}
    return {name: add_up(sums) for name, sums in parts.items()} | {
        "takes": marked,
        "seconds": round(seconds, 1),
        "task_marks": given,
        "mean_mark": round(fmean(given.values()), 2) if given else None,
    }


def _course_figures(assignment: Assignment, students: Collection[int]) -> dict[int, Figures]:
    parts = defaultdict(list)
    tallies = Tally.objects.filter(course=assignment.course_id, student__in=students)
    for row in tallies.exclude(assignment=None).values("student", "takes", "seconds", *_ADDED):
        parts[row["student"]].append(row)
    return {
        student: {name: add_up(row[name] for row in rows) for name in _ADDED}
        | {name: sum(row[name] for row in rows) for name in ("takes", "seconds")}
        for student, rows in parts.items()
    }


def _store(
    source: Assignment,
    assignment: Assignment | None,
    students: Collection[int],
    figures: Mapping[int, Figures],
) -> None:
    where = {"course_id": source.course_id, "assignment": assignment}
    Tally.objects.filter(student__in=students, **where).delete()
    Tally.objects.bulk_create(
        Tally(
            school_id=source.school_id,
            student_id=student,
            said_words=" ".join(hers["words"]),
            hard_words=" ".join(
                word for word, (said, missed) in hers["words"].items() if 2 * missed >= said
            ),
            **where | hers,
        )
        for student, hers in figures.items()
        if student in students
    )


def _day_of(moment: datetime) -> date:
    """On the school's clock, whoever's request this is."""
    return timezone.localdate(moment, timezone.get_default_timezone())
