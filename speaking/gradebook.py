"""What the outbox asks of a gradebook. The setting `ORACY_GRADEBOOK` names the class to use."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True, slots=True)
class DueGrade:
    assignment_id: int
    student_id: int
    """A `Person`."""
    value: float
    """From 0 to 100."""
    complete: bool
    """Every task has a mark. Otherwise the value counts the others as 0."""
    submitted_at: datetime
    """When her latest marked take arrived, however late it was marked or sent."""
    late: bool
    revision: int
    sent_value: float | None
    """The last value that the gradebook is known to have taken from us."""
    ours: tuple[float, ...]
    """That one, and each offered since, `value` included. Any other there is a teacher's."""
    lms_value: float | None
    """A teacher's own grade, when one was last seen there."""
    replaces: bool
    """Her teacher has asked for this grade to replace whatever the gradebook holds."""


class GradebookError(Exception):
    """Its message is stored, logged and shown to the teacher: keep names and tokens out."""


class GradebookUnavailable(GradebookError):
    """It may work later. The outbox backs off and tries again."""


class GradeRefused(GradebookError):
    """A plain no. Someone must put it right in the LMS, so the outbox asks again only seldom."""


class ChangedInLms(GradebookError):
    """The gradebook holds a teacher's grade, which stays. `value` is None if unknown or cleared."""

    def __init__(self, message: str, value: float | None = None) -> None:
        super().__init__(message)
        self.value = value


class NoColumn(GradebookError):
    """The assignment has no place in a gradebook. `resend_grades` tries again once it has."""


class Gradebook(Protocol):
    """Made with no arguments, once for each grade."""

    def send(self, grade: DueGrade) -> None:
        """Return once the gradebook holds the grade, or raise a `GradebookError`.

        It runs outside any transaction, and never twice at once for one grade. After a crash
        the same revision may come again. Any other exception counts as `GradebookUnavailable`.
        """
