"""How a task that cannot be set is refused."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from assessment.closed.notation import BadKey


class InvalidTask(ValueError):
    """The message says what is wrong, in words for whoever set the task."""

    field: str | None = None
    """The field of the task that is wrong, when one is."""


@contextmanager
def checking(field: str) -> Iterator[None]:
    """Whatever is found wrong inside is a fault of this field."""
    try:
        yield
    except (BadKey, InvalidTask) as error:
        invalid = InvalidTask(str(error))
        invalid.field = field
        raise invalid from error


def check_text(text: object, name: str, limit: int) -> None:
    if not isinstance(text, str):
        raise InvalidTask(f"{name} must be text.")
    if len(text) > limit:
        raise InvalidTask(f"{name} may have at most {limit:,} characters.")


def check_weights(weights: object, names: Sequence[str]) -> None:
    if not (
        isinstance(weights, Mapping)
        and set(weights) <= set(names)
        and all(type(weight) in (int, float) and 0 <= weight <= 100 for weight in weights.values())
        and math.fsum(weights.values()) > 0
    ):
        raise InvalidTask(
            f"Weights are numbers from 0 to 100 for {', '.join(names[:-1])} and {names[-1]}, "
            "and at least one must be above 0."
        )
