"""The assessment contract: one JSON row in, one JSON result out."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from assessment.assessor import Assessor
from assessment.limits import MAX_ROW_CHARACTERS
from assessment.results import Reason, Result, Status
from assessment.tasks import InvalidTask, parse_task


def assess_manifest(path: Path, assessor: Assessor) -> Iterator[dict[str, Any]]:
    """A result for each line that is not blank, in order. A bad row never stops the rest."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(lines(file), 1):
            if not line.strip() and len(line) <= MAX_ROW_CHARACTERS:
                continue
            row: dict[str, Any] = {}
            try:
                row = parse_row(line)
                result = assess_row(row, path.parent, assessor)
            except InvalidTask as error:
                result = Result(Status.INVALID, message=f"Line {number}: {error}")
            yield {"id": row.get("id"), **result.to_dict()}


def lines(file: IO[str]) -> Iterator[str]:
    """Each line, cut off just past the limit."""
    while line := file.readline(MAX_ROW_CHARACTERS + 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = file.readline(MAX_ROW_CHARACTERS)
        yield line


def parse_row(line: str) -> dict[str, Any]:
    if len(line) > MAX_ROW_CHARACTERS:
        raise InvalidTask(f"A row may have at most {MAX_ROW_CHARACTERS:,} characters.")
    try:
        row = json.loads(line)
        # What cannot be written back, such as NaN or bytes that are not UTF-8, is refused here.
        json.dumps(row, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise InvalidTask(f"This is not JSON in UTF-8 ({error}).") from error
    if not isinstance(row, dict):
        raise InvalidTask("A row is an object with an id, a task, and audio or typed text.")
    return row


def assess_row(row: dict[str, Any], folder: Path, assessor: Assessor) -> Result:
    task = parse_task(row.get("task"))
    for name in ("audio", "typed", "mic_check", "first_language"):
        if not isinstance(row.get(name), str | None):
            raise InvalidTask(f'"{name}" must be a string.')
    files = {
        name: folder / row[name] for name in ("audio", "mic_check") if row.get(name) is not None
    }
    for name, file in files.items():
        if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
            message = f'"{name}" names no file: {row[name][:200]}'
            return Result(Status.UNUSABLE, Reason.UNREADABLE, message)
    return assessor.assess(
        task,
        audio=files.get("audio"),
        typed=row.get("typed"),
        turns=None if row.get("turns") is None else parse_turns(row["turns"], folder),
        mic_check=files.get("mic_check"),
        first_language=row.get("first_language"),
    )


def parse_turns(turns: object, folder: Path) -> list[dict[str, Any]]:
    if not isinstance(turns, list) or not all(
        isinstance(turn, dict)
        and all(isinstance(turn.get(name), str | None) for name in ("audio", "typed"))
        for turn in turns
    ):
        raise InvalidTask('"turns" is a list such as [{"typed": "Hello."}, {"audio": "2.wav"}].')
    return [
        {"typed": turn.get("typed"), "audio": turn.get("audio") and folder / turn["audio"]}
        for turn in turns
    ]
