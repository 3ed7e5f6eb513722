"""An open answer's grammar errors, against those that NICT JLE's annotators tagged."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from assessment import Assessor, GrammarError, OpenAnswer, Status
from assessment.language.training.material import rows
from assessment.open_answer.words import words_of
from assessment.training.corpus import read_takes
from benchmarks.table import both, percent, show


class Edit(NamedTuple):
    start: int
    stop: int
    correction: list[str]


def _covered(start: int, stop: int) -> set[int]:
    """An inserted word covers the word on each side of it."""
    return set(range(start, stop)) or {start - 1, start}


def joined(sentences: Iterable[dict[str, Any]]) -> tuple[list[str], list[Edit]]:
    """Their words in lower case with no marks, and every tagged edit in terms of those."""
    words: list[str] = []
    edits = []
    for row in sentences:
        text, said = row["sentence"], words_of(row["sentence"])
        for edit in row["edits"]:
            stop = len(words) + len(words_of(text[: edit["end"]]))
            start = len(words) + len(said) - len(words_of(text[edit["start"] :]))
            edits.append(Edit(min(start, stop), stop, words_of(edit["correction"] or "")))
        words += said
    return words, edits


def matched(errors: Sequence[GrammarError], edits: Sequence[Edit]) -> list[bool]:
    """For each error that overlaps an edit, whether it is mended alike. An edit matches once."""
    left, mended = list(edits), []
    for error in errors:
        ours = Edit(error.start, error.stop, error.correction.split())
        near = [edit for edit in left if _covered(*ours[:2]) & _covered(*edit[:2])]
        if near:
            left.remove(ours if ours in near else near[0])
            mended.append(ours in near)
    return mended


def _row(title: str, answers: Iterable[Iterable[dict[str, Any]]], assessor: Assessor) -> list[str]:
    reported = tagged = 0
    mended: list[bool] = []
    for words, edits in map(joined, answers):
        errors = assessor.assess(OpenAnswer(), typed=" ".join(words)).errors
        reported, tagged = reported + len(errors), tagged + len(edits)
        mended += matched(errors, edits)
    shares = (f"{len(mended) / count:.3f}".lstrip("0") for count in (reported, tagged))
    return [title, f"{tagged:,}", both(*shares), percent(mended)]


def table(data: Path, assessor: Assessor) -> None:
    sentences = list(rows(data / "nict-jle/corrections.dev.jsonl"))
    stages = groupby(sentences, lambda row: (row["interview"], row["stage"]))
    show(
        ["Grammar errors", "Edits", "Precision / recall", "Found, and mended as the annotator did"],
        [
            _row("A sentence at a time", ([row] for row in sentences), assessor),
            _row("A stage of the interview at a time", (stage for _, stage in stages), assessor),
        ],
    )


def misheard_table(data: Path, assessor: Assessor, every: int = 5) -> None:
    """These learners read set sentences, so where we heard another, its errors may be ours."""
    words = shown = unguarded = 0
    for take in read_takes(data, "dev")[::every]:
        if (result := assessor.assess(OpenAnswer(), audio=take.audio)).status == Status.SCORED:
            words += len(result.words)
            if words_of(take.text) != words_of(result.transcript or ""):
                shown += len(result.errors)
                unguarded += len(assessor.assess(OpenAnswer(), typed=result.transcript).errors)
    show(
        ["Read sentences", "Errors in misheard transcripts, as if typed", "Shown to her"],
        [[f"{words:,} words", str(unguarded), str(shown)]],
    )
