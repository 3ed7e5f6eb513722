"""Learns how one teacher joins an open answer's four modules into a mark.

Importing this package loads no numerical library.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

MIN_TAKES = 40
MIN_STUDENTS = 10
DEFAULT = "default"
"""The rubric, where it is compared with the methods."""


class Method(StrEnum):
    """From the simplest, which wins a tie."""

    RIDGE = "ridge"
    ADAMW = "adamw"
    NACO_SGD = "naco_sgd"


class Reason(StrEnum):
    TOO_FEW = "too_few"
    SMALL_GAIN = "small_gain"
    MAY_BE_CHANCE = "may_be_chance"
    NO_PATTERN = "no_pattern"
    """It did no better than giving every take her usual mark."""
    CLOSER = "closer"


@dataclass(frozen=True, slots=True)
class Example:
    """A row of the manifest. Marks and features run from 0 to 100."""

    student: int | str
    features: Mapping[str, float]
    default: float
    """The rubric's mark."""
    mark: float
    """The teacher's."""


def is_enough(takes: int, students: int) -> bool:
    return takes >= MIN_TAKES and students >= MIN_STUDENTS
