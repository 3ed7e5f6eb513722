"""One run: a folder with a manifest, in which a child process leaves a report and weights."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

MANIFEST = "manifest.jsonl"
REPORT = "report.json"
WEIGHTS = "weights.onnx"
LOOK_EVERY_S = 0.5

_LOG = "log.txt"
_LOG_TAIL = 2000


class Decision(StrEnum):
    BETTER = "better"
    NOT_BETTER = "not_better"
    NOT_YET = "not_yet"
    """There was too little data to judge."""


@dataclass(frozen=True, slots=True)
class Report:
    """Only a run that is `BETTER` leaves weights."""

    decision: Decision
    reason: str
    figures: dict[str, Any] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        (folder / REPORT).write_text(json.dumps(asdict(self), allow_nan=False))

    @classmethod
    def read(cls, folder: Path) -> "Report":
        given = json.loads((folder / REPORT).read_text())
        return cls(Decision(given["decision"]), given["reason"], given["figures"])


class Stopped(Exception):
    """The run's time ran out, or its caller no longer wanted it."""


class Crashed(Exception):
    """The message is the end of what the child printed."""


def write_manifest(folder: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    with (folder / MANIFEST).open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def read_manifest(folder: Path) -> list[dict[str, Any]]:
    with (folder / MANIFEST).open() as file:
        return [json.loads(line) for line in file]


def run(job: str, folder: Path, seconds: float, is_wanted: Callable[[], bool]) -> Report:
    """Do the job at the lowest priority. The child never outlives this call, or this process."""
    deadline = time.monotonic() + seconds
    with (
        (folder / _LOG).open("wb") as log,
        subprocess.Popen(
            [sys.executable, "-m", "adaptation", "--nightly", job, str(folder.resolve())],
            cwd=Path(__file__).parents[1],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
        ) as child,
    ):
        try:
            while child.poll() is None:
                if time.monotonic() > deadline or not is_wanted():
                    raise Stopped
                time.sleep(LOOK_EVERY_S)
        finally:
            child.kill()
    if child.returncode:
        printed = (folder / _LOG).read_text(errors="replace")[-_LOG_TAIL:]
        raise Crashed(f"Exit status {child.returncode}. {printed}".strip())
    return Report.read(folder)
