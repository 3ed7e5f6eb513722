"""What the training queue needs to know of each thing that it can learn."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from django.db.models import QuerySet

from speaking.models.learning import LearnedModel, TrainingRun


@dataclass(frozen=True, slots=True)
class Subject:
    """Whose model it is: a school's, or one teacher's in it."""

    school_id: int
    teacher_id: int | None = None

    @property
    def runs(self) -> QuerySet[TrainingRun]:
        return TrainingRun.objects.filter(school=self.school_id, teacher=self.teacher_id)


@dataclass(frozen=True, slots=True)
class Material:
    rows: list[dict[str, Any]]
    """The manifest."""
    sources: set[tuple[int, int]]
    """Each student and course that it comes from. The queue checks their consent again."""

    @property
    def students(self) -> set[int]:
        return {student for student, _course in self.sources}

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.rows, sort_keys=True).encode()).hexdigest()


class Learner(Protocol):
    def subjects(self) -> Iterable[Subject]:
        """Those that may have something to learn from."""

    def material(self, subject: Subject) -> Material:
        """From its own school alone, and only where `Consents.allow`."""

    def is_enough(self, material: Material) -> bool:
        """Whether a run is worth starting."""

    def explain(self, run: TrainingRun) -> str:
        """Its verdict, in a sentence."""

    def settle(self, run: TrainingRun, model: LearnedModel | None) -> None:
        """Put a run's verdict into effect, in the transaction that records it."""
