"""A task with no set text: to retell, interpret, describe or argue."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from assessment import limits
from assessment.closed.notation import has_words
from assessment.invalid import InvalidTask, check_text, check_weights, checking

DEFAULT_WEIGHTS = {
    "content": 35,
    "grammar": 15,
    "vocabulary": 15,
    "pronunciation": 20,
    "fluency": 15,
}
CRITERIA = tuple(DEFAULT_WEIGHTS)
TARGET_LEVELS = ("A1", "A2", "B1", "B2", "C1")
DEFAULT_TARGET = "B1"


@dataclass(frozen=True, slots=True)
class OpenAnswer:
    prompt: str = ""
    source: str = ""
    """The text, in any language, or the clip's transcript. A picture has none."""
    key_points: tuple[str, ...] = ()
    """What a full answer says, a short statement each."""
    weights: Mapping[str, float] | None = None
    """The rubric: how much each of `CRITERIA` counts. None uses `DEFAULT_WEIGHTS`."""
    target_level: str = DEFAULT_TARGET
    """The CEFR level that the class works at. Grammar and vocabulary are marked against it."""
    texts: tuple[str, ...] = ()
    """The course's texts, which help us to hear its words."""

    def __post_init__(self) -> None:
        with checking("prompt"):
            check_text(self.prompt, "A prompt", limits.MAX_PROMPT_CHARACTERS)
        with checking("source"):
            check_text(self.source, "A source", limits.MAX_TEXT_CHARACTERS)
        with checking("key_points"):
            _check_key_points(self.key_points)
        with checking("weights"):
            if self.weights is not None:
                check_weights(self.weights, CRITERIA)
        with checking("target_level"):
            if self.target_level not in TARGET_LEVELS:
                raise InvalidTask(f"The target level is one of {', '.join(TARGET_LEVELS)}.")


def _check_key_points(points: object) -> None:
    if not isinstance(points, tuple):
        raise InvalidTask('The key points are a list, such as ["Tom misses the bus."].')
    if len(points) > limits.MAX_KEY_POINTS:
        raise InvalidTask(f"A task may have at most {limits.MAX_KEY_POINTS} key points.")
    for point in points:
        check_text(point, "A key point", limits.MAX_KEY_POINT_CHARACTERS)
        if not has_words(point):
            raise InvalidTask("A key point needs at least one word.")


def parse_open_answer(data: Mapping[str, Any]) -> OpenAnswer:
    points = data.get("key_points") or ()
    if isinstance(points, list | tuple):
        points = tuple(point for point in points if str(point).strip())
    return OpenAnswer(
        data.get("prompt") or "",
        data.get("source") or "",
        points,
        data.get("weights"),
        data.get("target_level") or DEFAULT_TARGET,
    )
