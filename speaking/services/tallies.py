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

from assessment import Verdict, names
from assessment.text.phones import bare
from speaking.marking import words_of
from speaking.models import Assignment, Review, Standing, Submission
from speaking.models.tallies import SKILLS, TakeTally, Tally
from speaking.sums import MARK, add_up, week_of

# One or two wrong sounds can make another word: "sink" for "think". More is a misreading.
MOST_WRONG_SOUNDS = 2
OVERRULED_BY = 15
"""A teacher's mark this far from the machine's shows that its details cannot be trusted,
unless she has been through the words herself."""
LONGEST_WORD = 40

Figures = dict[str, Any]
_ADDED = ("sounds", "swaps", "weeks", "words")
_FIGURES = ("takes", "seconds", "mean_mark", "task_marks", *_ADDED)


def count_take(take: Submission) -> None:
    """Call it after a new evaluation or a verdict on a word, before the grade is refreshed."""
    if evaluation := take.evaluation:
        values = {"school_id": take.school_id, "day": _day_of(take.created_at)}
        values |= counts_of(evaluation.result | {"words": words_of(take)})
        TakeTally.objects.update_or_create(
            submission_id=take.pk, defaults=values | {"mark": evaluation.mark}
        )


def counts_of(result: Mapping[str, Any]) -> Figures:
    """The fields of a `TakeTally` that come from a stored result."""
    words, sounds, swaps = [], [], []
    for word in result["words"]:
        if word["start_s"] is None or word["guessed"]:
            continue
        key = names.key_of(word["text"])
        if len(key.split()) == 1 and len(key) <= LONGEST_WORD:
            words.append({key: (1, int(Verdict(word["verdict"]).wrong))})
        phones = [
            (bare(one["phone"]), one["mispronounced"], one["heard"]) for one in word["phones"]
        ]
        wrong = [(phone, heard) for phone, missed, heard in phones if missed]
        if word["verdict"] != Verdict.SUBSTITUTED or 0 < len(wrong) <= MOST_WRONG_SOUNDS:
            sounds += [{phone: (1, int(missed))} for phone, missed, _ in phones]
            swaps += [{f"{phone} {heard or ''}": (1,)} for phone, heard in wrong if heard != phone]
    return {
        "seconds": result["duration_s"] or 0,
        "skills": {name: score for name, score in result["scores"].items() if name in SKILLS},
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
            "has_verdicts",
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
        stands = take.tally__mark is not None and abs(mark - take.tally__mark) <= OVERRULED_BY
        if stands:
            scores |= take.tally__skills
        if stands or take.has_verdicts:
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
