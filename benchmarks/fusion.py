"""The fusion's three methods side by side, on people's marks: python -m benchmarks DATA fusion

Each is fitted to a sample of `train` of the size that one teacher marks, and tested on `dev`.
"""

import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from adaptation.fusion import DEFAULT, Example, Method, Reason
from adaptation.fusion.fitting import Table, fit
from adaptation.fusion.judging import Comparison
from assessment import Assessor, OpenAnswer, Status
from assessment.language.training.material import rows
from assessment.open_answer import rubric
from assessment.open_answer.training.interviews import STORY, transcript
from assessment.training.corpus import read_takes
from benchmarks.table import both, pearson, show

FEW = 60
MANY = 180
DRAWS = 5
TITLES = {
    DEFAULT: "Rubric",
    Method.RIDGE: "Ridge",
    Method.ADAMW: "AdamW",
    Method.NACO_SGD: "NACO-SGD",
}


def stories(data: Path, split: str, assessor: Assessor) -> Iterator[Example]:
    """NICT JLE transcripts, so two modules. The examiners' level, 1 to 9, stands for a mark."""
    interviews = list(rows(data / f"nict-jle/interviews.{split}.jsonl.gz"))
    for interview in random.Random(0).sample(interviews, MANY):
        task, text = OpenAnswer("Tell the story in the pictures."), transcript(interview, STORY)
        if (result := assessor.assess(task, typed=text)).status == Status.SCORED:
            mark = 100 * (interview["level"] - 1) / 8
            yield Example(
                interview["id"], result.features, rubric.grade(result.features, None), mark
            )


def sentences(data: Path, split: str, assessor: Assessor) -> Iterator[Example]:
    """speechocean762 with no text given, so all four modules. The experts marked only the sound."""
    for take in random.Random(0).sample(read_takes(data, split), MANY):
        result = assessor.assess(OpenAnswer("Say something."), audio=take.audio)
        if "pronunciation" in result.features:
            default = rubric.grade(result.features, {"pronunciation": 20, "fluency": 15})
            yield Example(take.speaker, result.features, default, take.scores["total"])


def compare(title: str, seen: Sequence[Example], unseen: Sequence[Example], size: int) -> list[str]:
    """Over several draws of `size` marks, or one if that is all there are."""
    test, found, seconds, offered = Table.of(unseen), {name: [] for name in TITLES}, [], 0
    draws = [random.Random(seed).sample(seen, size) for seed in range(DRAWS) if size < len(seen)]
    for drawn in draws or [seen]:
        table, started = Table.of(drawn), time.process_time()
        offered += Comparison.of(table).reason == Reason.CLOSER
        seconds.append(time.process_time() - started)
        found[DEFAULT].append(test.defaults)
        for method in Method:
            found[method].append(fit(method, table)(test.inputs).detach())
    marks = test.marks.repeat(len(seconds))
    figures = (
        both(
            pearson(zip(ours.tolist(), marks.tolist(), strict=True)),
            f"{(ours - marks).abs().mean():.1f}",
        )
        for ours in map(torch.cat, found.values())
    )
    size = min(size, len(seen))
    return [title, str(size), *figures, f"{offered} of {len(seconds)}", f"{max(seconds):.1f} s"]


def table(data: Path) -> None:
    torch.set_num_threads(1)
    assessor, lines = Assessor(), []
    for title, examples in (("NICT JLE stories", stories), ("speechocean762", sentences)):
        seen, unseen = (list(examples(data, split, assessor)) for split in ("train", "dev"))
        lines += [compare(title, seen, unseen, size) for size in (FEW, MANY)]
    show(["r / mean difference", "Marks learned", *TITLES.values(), "Offered", "A night"], lines)
