"""A spoken answer to a closed task, arranged for `web/feedback/answer.html`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext

from assessment.results import WHY, Fault


@dataclass(frozen=True, slots=True)
class Piece:
    """A run of her words. `correction` is None where they are right, and "" for too many."""

    said: str
    correction: str | None = None


@dataclass(frozen=True, slots=True)
class HeardAnswer:
    result: dict[str, Any]

    @property
    def correct(self) -> bool:
        return self.result["correct"]

    @property
    def heard(self) -> str:
        return self.result["answer"]["heard"]

    @property
    def why(self) -> str:
        fault = self.result["answer"]["fault"]
        return gettext(WHY[Fault(fault)]) if fault else ""

    @property
    def blanks(self) -> list[bool]:
        """Whether each was right, when some were and some were not."""
        blanks = self.result["answer"]["blanks"]
        return blanks if any(blanks) and not all(blanks) else []

    @property
    def corrected(self) -> list[Piece]:
        """Her words with each grammar error in its place. Empty when there is none."""
        words, errors = self.heard.split(), self.result["errors"]
        pieces = pieces_of(len(words), errors) if errors else ()
        return [Piece(" ".join(words[span]), correction) for span, correction in pieces]


def pieces_of(count: int, errors: list[dict[str, Any]]) -> Iterator[tuple[slice, str | None]]:
    """Cut `count` words at their errors. Each piece has its correction, or None if it is right."""
    done = 0
    for error in sorted(errors, key=lambda error: error["start"]):
        if error["start"] >= done:
            yield slice(done, error["start"]), None
            done = error["stop"]
            yield slice(error["start"], done), error["correction"]
    yield slice(done, count), None
