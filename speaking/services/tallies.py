"""Keeping the tallies behind the reports equal to the takes. Each is derived afresh, not nudged."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime
from hashlib import blake2b
from itertools import groupby
from operator import itemgetter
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
Marks = Mapping[int, Mapping[int, float | None]]
_ADDED = ("sounds", "swaps", "weeks", "words")
_READ = (
    *("student", "created_at", "given", "mark_waits", "has_verdicts"),
    *(f"tally__{name}" for name in ("mark", "seconds", "skills", "sounds", "swaps", "words")),
)


def count_take(take: Submission) -> None:
    """Call it after a new evaluation or a verdict on a word, before the grade is refreshed."""
    if evaluation := take.evaluation:
        # A new row, because its id is how `retally` knows that the counts have changed.
        TakeTally.objects.filter(submission=take).delete()
        TakeTally.objects.create(
            school_id=take.school_id,
            submission_id=take.pk,
            day=_day_of(take.created_at),
            mark=evaluation.mark,
            **counts_of(evaluation.result | {"words": words_of(take)}),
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


def retally(assignment: Assignment, marks: Marks) -> None:
    """Call it with these students locked, whenever their grades are refreshed.

    `marks` are those that count, by student and then by item.
    """
    if assignment.practises:
        return
    takes = _takes(assignment, marks).order_by("student", "pk")
    facts = takes.values_list("student", "pk", "given", "mark_waits", "tally")
    digests = {
        student: blake2b(repr(list(hers)).encode(), digest_size=16).hexdigest()
        for student, hers in groupby(facts, itemgetter(0))
    }
    tallies = Tally.objects.filter(assignment=assignment, student__in=marks)
    stored = {tally.student_id: tally for tally in tallies.only("student", "digest", "task_marks")}
    # A change of settings seldom touches the takes, and reading a class's counts takes seconds.
    kept = [tally for student, tally in stored.items() if tally.digest == digests.get(student)]
    _update_marks(kept, marks)
    if changed := {*digests, *stored} - {tally.student_id for tally in kept}:
        rows = takes.filter(student__in=changed).values_list(*_READ, named=True).iterator()
        fresh = {
            student: _figures(hers) | _marks(marks[student]) | {"digest": digests[student]}
            for student, hers in groupby(rows, itemgetter(0))
        }
        _store(assignment, assignment, changed, fresh)
        _store(assignment, None, changed, _course_figures(assignment, changed))


def _takes(assignment: Assignment, students: Collection[int]) -> QuerySet[Any]:
    """Those that reports count. `given` is a teacher's latest mark."""
    reviews = Review.objects.filter(submission=OuterRef("pk")).order_by("-pk")
    attempts = assignment.attempts.filter(student__in=students)
    return (
        Submission.objects.filter(attempt__in=attempts, item__removed=False)
        .exclude(standing=Standing.SET_ASIDE)
        .annotate(given=Subquery(reviews.values("mark")[:1]))
    )


def _marks(marks: Mapping[int, float | None]) -> Figures:
    given = {str(item): round(mark, 2) for item, mark in marks.items() if mark is not None}
    return {"task_marks": given, "mean_mark": round(fmean(given.values()), 2) if given else None}


def _update_marks(tallies: Iterable[Tally], marks: Marks) -> None:
    for tally in tallies:
        hers = _marks(marks[tally.student_id])
        if hers["task_marks"] != tally.task_marks:
            Tally.objects.filter(pk=tally.pk).update(**hers)


def _figures(takes: Iterable[Any]) -> Figures:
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
    added = {name: add_up(sums) for name, sums in parts.items()}
    return added | {"takes": marked, "seconds": round(seconds, 1)}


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
    )


def _day_of(moment: datetime) -> date:
    """On the school's clock, whoever's request this is."""
    return timezone.localdate(moment, timezone.get_default_timezone())
