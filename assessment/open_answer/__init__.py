"""Marks speech that has no set text. Importing it loads no model and no numerical library."""

from assessment.open_answer.rubric import FEATURES
from assessment.open_answer.suggestions import suggest_key_points
from assessment.open_answer.task import CRITERIA, DEFAULT_WEIGHTS, TARGET_LEVELS, OpenAnswer

__all__ = [
    "CRITERIA",
    "DEFAULT_WEIGHTS",
    "FEATURES",
    "TARGET_LEVELS",
    "OpenAnswer",
    "suggest_key_points",
]
