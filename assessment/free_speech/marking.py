"""How well she spoke, when the only text is our own transcript."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from assessment.engine.encoder import HeardWord
from assessment.engine.hearing import Hearing
from assessment.free_speech.impression import blended
from assessment.free_speech.listening import SpokenWord, Talk
from assessment.models import Models
from assessment.pronunciation import fluency, marking, phrases
from assessment.pronunciation.doubt import UNMARKED
from assessment.pronunciation.reading import Reading, lay
from assessment.pronunciation.stammer import eased, smoothed
from assessment.results import Fluency, Tip, Verdict, Word
from assessment.tasks import Strictness
from assessment.text.lexicon import entry
from assessment.text.matching import FILLERS
from assessment.text.script import prepare
from assessment.tips import sound_tips

SURE = 0.8
"""A word that the recogniser is less sure of may be another, so its sounds are not marked."""
BREATH_S = 0.45
RESTFUL_S = 1.2
"""A rest between phrases costs nothing up to this length."""
FILLER_S = 0.4
HALTING_IN_TOTAL = 0.3
DOUBT_BY_TOTAL = ((60, 70, 80, 90), (40.0, 23.0, 6.0, 2.0))
"""The per cent that were over 15 points from the experts, in cross-validation."""


@dataclass(frozen=True, slots=True)
class Delivery:
    scores: dict[str, float]
    """Accuracy, fluency, prosody and total. Empty if none of her words could be placed."""
    words: tuple[Word, ...]
    """One for each of `Talk.words`. A filler, or a word that we may have misheard, is `guessed`."""
    fluency: Fluency | None
    tips: tuple[Tip, ...]
    doubt: float


def as_reading(words: Sequence[HeardWord], hearing: Hearing) -> Reading:
    """Her words as a script, with a sentence's end at each breath, as the scorer expects."""
    script, since = list(prepare(" ".join(word.text for word in words))), 0
    for index, word in enumerate(words[:-1]):
        since += 1
        room = min(since, len(words) - index - 1) >= phrases.FEWEST_WORDS
        rests = words[index + 1].start_s - word.end_s >= BREATH_S
        # One short sentence has no place to breathe in: a pause there is hesitation.
        if room and rests and len(words) > phrases.MOST_WORDS:
            script[index], since = replace(script[index], ends_sentence=True), 0
    return lay(script, replace(hearing, words=list(words)))


def delivery(
    talk: Talk, models: Models, *, first_language: str | None = None, stammer: bool = False
) -> Delivery:
    """With `stammer`, the scores are accuracy and total alone, and there is no `fluency`."""
    said = [word for word in talk.words if word.text not in FILLERS] or list(talk.words)
    reading = as_reading(said, talk.hearing)
    marked = _marked(reading, models)
    scores = _slowed(marked.scores, talk, marked)
    if stammer:
        scores = eased(scores, _smooth_scores(said, talk, models))
    judged = dict(zip(said, marked.words, strict=True))
    words = tuple(_shown(word, judged.get(word)) for word in talk.words)
    placed = [word for word in marked.words if word.start_s is not None]
    timing = fluency.measure(talk.hearing, placed) if placed and not stammer else None
    doubt = float(np.interp(scores["total"], *DOUBT_BY_TOTAL)) if scores else UNMARKED
    return Delivery(scores, words, timing, sound_tips(words, first_language), round(doubt, 1))


def _marked(reading: Reading, models: Models) -> marking.Marked:
    """A word that no dictionary knows is scored too: it is mostly what unclear speech becomes."""
    script = [replace(word, guessed=False) for word in reading.script]
    reading = replace(reading, script=script)
    marked = marking.mark(reading, models.free_scorer, models.cuts, Strictness.FAIR)
    return replace(marked, scores=blended(reading.hearing, marked.phrases, models.impression))


def _smooth_scores(said: Sequence[SpokenWord], talk: Talk, models: Models) -> dict[str, float]:
    """The recogniser writes a repeated sound as a word. Only the last of each run is kept."""
    tries = [word for word, after in pairwise(said) if not after.text.startswith(word.text)]
    reading = as_reading([*tries, said[-1]], talk.hearing)
    if not reading.alignment.words:
        return {}
    return _marked(smoothed(reading, talk.samples, models.listener).reading, models).scores


def _slowed(scores: dict[str, float], talk: Talk, marked: marking.Marked) -> dict[str, float]:
    """The scorer hears one phrase at a time. Fluency also loses the share of time between them."""
    if len(marked.phrases) < 2:
        return scores
    edges = [talk.hearing.time_s(step) for p in marked.phrases for step in (p.start, p.stop)]
    lost_s = (np.diff(edges)[1::2] - RESTFUL_S).clip(0).sum()
    lost_s += FILLER_S * sum(word.text in FILLERS for word in talk.words)
    lost = scores["fluency"] * min(float(lost_s) / (edges[-1] - edges[0]), 1)
    return scores | {
        "fluency": round(scores["fluency"] - lost, 1),
        "total": round(max(scores["total"] - HALTING_IN_TOTAL * lost, 0), 1),
    }


def _shown(word: SpokenWord, judged: Word | None) -> Word:
    unsure = word.confidence < SURE or entry(word.text).guessed
    if unsure or judged is None or judged.verdict in marking.MISSED:
        start_s, end_s = word.start_s, word.end_s
        if judged and judged.start_s is not None and judged.end_s is not None:
            start_s, end_s = judged.start_s, judged.end_s
        return Word(word.text, Verdict.GOOD, start_s=start_s, end_s=end_s, guessed=True)
    if judged.start_s is None:
        return replace(judged, start_s=word.start_s, end_s=word.end_s)
    return judged
