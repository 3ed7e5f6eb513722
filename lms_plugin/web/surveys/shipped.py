"""The surveys that come with Oracy."""

import json
from functools import cache
from pathlib import Path

import lms_plugin
from speaking.models.surveys import Survey

FOLDER = Path(lms_plugin.__file__).parent / "samples" / "surveys"


@cache
def shipped_surveys() -> dict[str, Survey]:
    """By name. They belong to no course, and are only to be copied."""
    paths = sorted(FOLDER.glob("*.json"))
    return {path.stem: Survey(**json.loads(path.read_bytes())) for path in paths}
