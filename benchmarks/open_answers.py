"""Open answers, through `Assessor.assess`: the level, the flags, key points and speed."""

import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from assessment import Assessor, Coverage, OpenAnswer, Status
from assessment.audio import RATE, decode
from assessment.language.training.material import rows
from assessment.open_answer import suggest_key_points
from assessment.open_answer.level import LOWEST
from assessment.open_answer.rubric import GAMING
from assessment.open_answer.training.interviews import PICTURE, STORY, transcript
from assessment.open_answer.training.points import LABELS
from assessment.open_answer.words import words_of
from benchmarks.peer import Peer
from benchmarks.speed import SETTLE_S, ratio
from benchmarks.table import pearson, percent, show
from tests.speech import write_audio

ANSWER_S = 60
KEY_POINTS = 5


def level_table(data: Path, assessor: Assessor) -> None:
    """Every one of these is an honest answer, so each flag for gaming is a false alarm."""
    interviews, found = list(rows(data / "nict-jle/interviews.dev.jsonl.gz")), []
    for title, stage, prompt in (
        ("Stories", STORY, "Tell the story in the pictures."),
        ("Picture descriptions", PICTURE, "Describe the picture."),
    ):
        results = [
            (assessor.assess(OpenAnswer(prompt), typed=text), interview["level"])
            for interview in interviews
            if (text := transcript(interview, stage))
        ]
        found.append(
            [
                title,
                str(len(results)),
                pearson((result.level or LOWEST, level) for result, level in results),
                pearson((result.grade or 0, level) for result, level in results),
                percent(not GAMING.isdisjoint(result.flags) for result, _ in results),
            ]
        )
    show(["NICT JLE", "Speakers", "r of level", "r of grade", "Flagged as gaming"], found)


def f1_scores(pairs: Sequence[tuple[Coverage, Coverage]]) -> list[float]:
    """Of (theirs, ours): each verdict's F1, then their mean weighted by how many there are."""
    theirs, ours = (Counter(side) for side in zip(*pairs, strict=True))
    scores = [2 * pairs.count((each, each)) / (theirs[each] + ours[each]) for each in Coverage]
    return [*scores, float(np.average(scores, weights=[theirs[each] for each in Coverage]))]


def points_table(data: Path, assessor: Assessor, split: str = "unseen-domains") -> None:
    """The question is the prompt, and its reference answer is the one key point."""
    folder = data / "semeval2013-sra"
    tasks = {
        row["id"]: OpenAnswer(row["question"], key_points=(row["references"][0]["text"],))
        for row in rows(folder / "questions.jsonl")
    }
    pairs = []
    for row in rows(folder / f"test-{split}.jsonl"):
        if row["question_id"].startswith("scientsbank/"):
            typed = " ".join(words_of(row["answer"]))
            points = assessor.assess(tasks[row["question_id"]], typed=typed).key_points
            pairs.append((LABELS[row["label"]], points[0].verdict if points else Coverage.MISSED))
    show(
        ["SciEntsBank", "Answers", *(f"F1, {each}" for each in Coverage), "Weighted F1"],
        [[split, f"{len(pairs):,}", *(f"{score:.3f}".lstrip("0") for score in f1_scores(pairs))]],
    )


def _minutes(data: Path, folder: Path, assessor: Assessor) -> Iterator[tuple[OpenAnswer, Path]]:
    """The first minute of each long recording, with a task made of what is said in it."""
    for row in rows(data / "long-speech/manifest.jsonl"):
        samples = decode(data / "long-speech" / row["audio"])[: ANSWER_S * RATE]
        audio = write_audio(folder / f"{row['id']}.webm", samples)
        source = assessor.transcribe(audio)
        yield OpenAnswer("Retell it.", source, suggest_key_points(source, KEY_POINTS)), audio


def speed_row(data: Path, peer: Peer) -> list[str]:
    assessor, timings = Assessor(), []
    with tempfile.TemporaryDirectory() as folder:
        takes = list(_minutes(data, Path(folder), assessor))
        for task, audio in (takes[-1], *takes):
            time.sleep(SETTLE_S)
            started = time.perf_counter()
            result = assessor.assess(task, audio=audio)
            ours = time.perf_counter() - started
            if result.status != Status.SCORED:
                raise RuntimeError(f"{audio.name} was refused, so its time is not an assessment's.")
            timings.append((ours, peer.seconds(audio)))
    return ratio(f"A whole assessment of a {ANSWER_S} s open answer", timings)
