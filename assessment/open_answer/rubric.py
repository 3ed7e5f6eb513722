"""Joins the modules' marks into a grade."""

from collections.abc import Collection, Mapping

from assessment.open_answer.task import DEFAULT_WEIGHTS
from assessment.results import Flag

FEATURES = {
    "pronunciation": ("pronunciation", "accuracy", "prosody", "clear_words"),
    "fluency": ("fluency", "pace", "run_length", "smoothness"),
    "language": ("grammar", "vocabulary", "level", "error_free"),
    "content": ("content", "coverage", "relevance", "length"),
}
"""What each module measures, from 0 to 100. A typed answer has the last two modules alone."""

GAMING = frozenset(
    {
        Flag.OFF_TOPIC,
        Flag.KEYWORD_LIST,
        Flag.REPEATED,
        Flag.READ_PROMPT,
        Flag.READ_SOURCE,
        Flag.NOT_ENGLISH,
    }
)
GAMED_CEILING = 15
_ABOVE_CONTENT = 30
"""Good English that says little of what was asked gets no more than its content and this."""


def weights_used(marked: Collection[str], weights: Mapping[str, float] | None) -> dict[str, float]:
    """A typed answer has no sound, so a rubric of sound alone gives way to the default."""
    used = {name: weight for name, weight in (weights or {}).items() if weight and name in marked}
    return used or {name: weight for name, weight in DEFAULT_WEIGHTS.items() if name in marked}


def grade(
    features: Mapping[str, float], weights: Mapping[str, float] | None, flags: Collection[str] = ()
) -> float:
    """The weighted mean of the criteria that were marked. Gaming earns a low mark."""
    used = weights_used(features, weights)
    mark = sum(features[name] * weight for name, weight in used.items()) / sum(used.values())
    if "content" in used:
        # The less that content counts, the less it holds the mark down.
        share = used["content"] / sum(used.values())
        grip = min(share / (DEFAULT_WEIGHTS["content"] / 100), 1)
        mark -= grip * max(mark - features["content"] - _ABOVE_CONTENT, 0)
    return round(mark if GAMING.isdisjoint(flags) else min(mark, GAMED_CEILING), 1)
