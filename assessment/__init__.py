"""Assesses spoken English: a task and a recording in, a result out. It needs no Django.

Importing this package loads no model and no numerical library.
"""

from assessment.assessor import Assessor
from assessment.invalid import InvalidTask
from assessment.open_answer import OpenAnswer
from assessment.results import (
    Answer,
    Coverage,
    Fault,
    Flag,
    GrammarError,
    KeyPoint,
    Reason,
    Result,
    Status,
    Verdict,
)
from assessment.tasks import (
    ClosedTask,
    FillBlank,
    Match,
    ReadAloud,
    ShortAnswer,
    Strictness,
    Task,
    WordOrder,
    parse_task,
)

__all__ = [
    "Answer",
    "Assessor",
    "ClosedTask",
    "Coverage",
    "Fault",
    "FillBlank",
    "Flag",
    "GrammarError",
    "InvalidTask",
    "KeyPoint",
    "Match",
    "OpenAnswer",
    "ReadAloud",
    "Reason",
    "Result",
    "ShortAnswer",
    "Status",
    "Strictness",
    "Task",
    "Verdict",
    "WordOrder",
    "parse_task",
]
