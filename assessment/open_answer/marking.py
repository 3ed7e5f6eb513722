"""Marks the words of an open answer, whether they were typed or heard."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from assessment.open_answer import content, errors, gaming, level, usage
from assessment.open_answer.prose import sentences_of
from assessment.open_answer.readers import Readers
from assessment.open_answer.rubric import FEATURES, GAMING
from assessment.open_answer.said import Said
from assessment.open_answer.tagging import Tagged, tag
from assessment.open_answer.task import OpenAnswer
from assessment.open_answer.words import is_filler
from assessment.results import Coverage, Flag, GrammarError, KeyPoint

if TYPE_CHECKING:
    from assessment.free_speech import Talk

_FEW_WORDS = 8
_FULL_WORDS = {"A1": 25, "A2": 40, "B1": 55, "B2": 70, "C1": 85}
_WORDS_A_SENTENCE = 7
_RELEVANCE = {True: (0.22, 0.45), False: (0.15, 0.3)}
"""The likeness of an answer that is off the subject, and on it: guided, or by a prompt alone."""
_UNLIKE = 0.32
"""Below this likeness, an answer that touches no key point, or no source, is off the subject."""
_UNSURE = 0.6
_MISHEARD, _HARD_TO_HEAR = 0.1, 0.35
"""Shares of her words that the recogniser was unsure of."""
_GAMED_CONTENT = 10
_GAMED_LEVEL = 2.0


@dataclass(frozen=True, slots=True)
class Marked:
    features: dict[str, float]
    """Those of the language and content modules."""
    level: float
    errors: tuple[GrammarError, ...]
    key_points: tuple[KeyPoint, ...]
    flags: tuple[Flag, ...]
    quoted: float = 0.0
    content_spread: float = 0.0
    """How far out the content mark may be, as a standard deviation."""


def mark(
    task: OpenAnswer,
    heard: Sequence[str],
    readers: Readers,
    talk: "Talk | None" = None,
    *,
    stammer: bool = False,
) -> Marked:
    if not (said := Said(heard)).words:
        return _no_english(task)
    tagged = tag(said, readers.adapted("speech"))
    doubted = (
        [w.confidence < _UNSURE for w in talk.words if not is_filler(w.text)] if talk else [False]
    )
    unsure = float(np.mean(doubted))
    found = gaming.examine(task, tagged, stammer=stammer, misheard=unsure >= _MISHEARD)
    meaning = content.judge(task, tagged, readers)
    wrong = errors.find(tagged, talk)
    used = usage.mark(tagged, found.own, wrong.trusted, task.target_level)
    if stammer:
        used = _without_restarts(used, tagged, task, readers, wrong)

    count, flags = int(found.own.sum()), list(found.flags)
    length = min(count / _full_length(task), 1)
    relevance = 1.0
    if meaning.likeness is not None:
        relevance = float(np.interp(meaning.likeness, _RELEVANCE[meaning.guided], (0, 1)))
    if not flags and _is_off_topic(meaning, relevance):
        flags.append(Flag.OFF_TOPIC)
    if count < _FEW_WORDS and not flags:
        flags.append(Flag.VERY_SHORT)
    if unsure >= _HARD_TO_HEAR and not stammer:
        flags.append(Flag.HARD_TO_HEAR)
    score = 100 * _content(meaning, relevance, length) * (1 - found.quoted / 2)
    if not GAMING.isdisjoint(flags):
        score = min(score, _GAMED_CONTENT)
    if GAMING.intersection(flags) - {Flag.OFF_TOPIC}:
        used = replace(used, level=min(used.level, _GAMED_LEVEL))
    features = {
        "grammar": used.grammar,
        "vocabulary": used.vocabulary,
        "level": 100 * (used.level - level.LOWEST) / (level.HIGHEST - level.LOWEST),
        "error_free": used.error_free,
        "content": score,
        "coverage": 100 * (relevance * length if meaning.coverage is None else meaning.coverage),
        "relevance": 100 * relevance,
        "length": 100 * count / (count + _full_length(task)),
    }
    shown = () if {Flag.KEYWORD_LIST, Flag.NOT_ENGLISH} & set(flags) else wrong.shown
    return Marked(
        features,
        used.level,
        shown,
        meaning.key_points,
        tuple(flags),
        found.quoted,
        _spread(meaning),
    )


def _full_length(task: OpenAnswer) -> int:
    """In words. A short source needs no long answer."""
    full = _FULL_WORDS[task.target_level]
    return min(_WORDS_A_SENTENCE * len(sentences_of(task.source)) or full, full)


def _no_english(task: OpenAnswer) -> Marked:
    names = (*FEATURES["language"], *FEATURES["content"])
    missed = tuple(KeyPoint(point, Coverage.MISSED, 100.0) for point in task.key_points)
    return Marked(dict.fromkeys(names, 0.0), level.LOWEST, (), missed, (Flag.NOT_ENGLISH,))


def _without_restarts(
    used: usage.Usage, tagged: Tagged, task: OpenAnswer, readers: Readers, wrong: errors.Errors
) -> usage.Usage:
    """The model hears restarts as a sign of a low level, so it reads her again without them."""
    said = tagged.said
    sources = np.array(said.sources)
    smooth = Said(said.heard, without=set(range(len(said.heard))) - set(sources[tagged.meant]))
    again = tag(smooth, readers.adapted("speech"))
    own = gaming.examine(task, again, stammer=True).own
    trusted = np.isin(smooth.sources, sources[wrong.trusted])
    eased = usage.mark(again, own, trusted, task.target_level)
    return usage.Usage(*map(max, astuple(used), astuple(eased)))


def _is_off_topic(meaning: content.Content, relevance: float) -> bool:
    verdicts = [point.verdict for point in meaning.key_points]
    if set(verdicts) == {Coverage.MISSED} or (meaning.unrelated and not verdicts):
        return (meaning.likeness or 0) < _UNLIKE
    return relevance == 0 and verdicts.count(Coverage.COVERED) <= len(verdicts) / 3


def _content(meaning: content.Content, relevance: float, length: float) -> float:
    if meaning.key_points and meaning.coverage is not None:
        # An honest try that misses the points is worth more than nothing.
        wrong = np.mean([point.verdict == Coverage.CONTRADICTED for point in meaning.key_points])
        effort = max(relevance, meaning.coverage) * length * (1 - wrong)
        return 0.8 * meaning.coverage + 0.2 * float(effort)
    developed = (0.4 + 0.6 * relevance) * length**0.75
    if meaning.coverage is None:
        return developed
    # The source may be there to argue with, and not to retell.
    return max(0.8 * meaning.coverage + 0.2 * developed, 0.65 * developed)


def _spread(meaning: content.Content) -> float:
    if not meaning.key_points:
        return 30.0 if meaning.likeness is None else 20.0
    sure = np.array([point.confidence for point in meaning.key_points]) / 100
    return 100 * float(np.sqrt((sure * (1 - sure)).sum())) / len(sure)
