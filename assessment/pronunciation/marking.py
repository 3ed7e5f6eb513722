"""Marks a reading, sentence by sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from assessment.engine.evidence import gather
from assessment.engine.hearing import BLANK
from assessment.engine.scorer import PhraseMarks, Scorer
from assessment.pronunciation import other_talk, phrases, verdicts
from assessment.pronunciation.reading import Reading
from assessment.results import Miscue, MiscueKind, Sentence, Verdict, Word
from assessment.tasks import Strictness

Weighted = tuple[dict[str, float], int]
MISSED = {Verdict.OMITTED: MiscueKind.OMITTED, Verdict.SUBSTITUTED: MiscueKind.SUBSTITUTED}


@dataclass(frozen=True, slots=True)
class Phrase:
    """What the scorer heard at once, over steps `start:stop`."""

    start: int
    stop: int
    marks: PhraseMarks

    @property
    def size(self) -> int:
        return sum(len(word.phone_accuracy) for word in self.marks.words)


@dataclass(frozen=True, slots=True)
class Marked:
    words: tuple[Word, ...]
    sentences: tuple[Sentence, ...]
    scores: dict[str, float]
    """Empty when we guessed the pronunciation of every word that was read."""
    phrases: tuple[Phrase, ...]


def mean_scores(parts: Sequence[Weighted]) -> dict[str, float]:
    weights = [weight for _, weight in parts]
    return {
        name: round(float(np.average([scores[name] for scores, _ in parts], weights=weights)), 1)
        for name in (parts[0][0] if parts else ())
    }


def scores_of(marked: Sequence[Phrase]) -> dict[str, float]:
    """Each phrase counts by its number of phones."""
    return mean_scores([(phrase.marks.scores, phrase.size) for phrase in marked])


def mark(reading: Reading, scorer: Scorer, cuts: verdicts.Cuts, strictness: Strictness) -> Marked:
    script = reading.script
    breaths = phrases.breaths(script)
    read = {
        word.placed.word: word for word in gather(reading.hearing, reading.alignment.words, breaths)
    }
    words = {
        index: verdicts.unmarked(reading, read[index]) for index in read if script[index].guessed
    }
    sentences, everything = [], []
    for sentence in phrases.sentences(script):
        parts = []
        known = [read[index] for index in sentence if index in read and not script[index].guessed]
        for phrase in phrases.phrases(known, breaths):
            marks = scorer.mark(phrase)
            parts.append(Phrase(int(phrase[0].edges[0]), int(phrase[-1].edges[-1]), marks))
            for word, word_marks in zip(phrase, marks.words, strict=True):
                words[word.placed.word] = verdicts.judge(
                    reading, word, word_marks, cuts, strictness
                )
        sentences.append(Sentence(sentence.start, sentence.stop, scores_of(parts)))
        everything += parts
    for index in other_talk.unread(reading):
        words[index] = replace(words[index], verdict=Verdict.OMITTED, heard=None)
    return Marked(
        tuple(
            words.get(index) or verdicts.unplaced(reading, index) for index in range(len(script))
        ),
        tuple(sentences),
        scores_of(everything),
        tuple(everything),
    )


def missed(words: Sequence[Word]) -> list[Miscue]:
    return [
        Miscue(MISSED[word.verdict], index, word.heard)
        for index, word in enumerate(words)
        if word.verdict in MISSED
    ]


def miscues(reading: Reading, words: Sequence[Word]) -> tuple[Miscue, ...]:
    """The verdicts' miscues, and those extra words of the recogniser's that left sounds over."""
    placed = reading.alignment.words
    indexes = [word.word for word in placed]
    sound = np.pad(1 - reading.hearing.posteriors[:, :, BLANK].mean(1), (1, 0)).cumsum()

    def left_sounds(miscue: Miscue) -> bool:
        at = int(np.searchsorted(indexes, miscue.word))
        first, stop = max(at - 1, 0), at + len((miscue.heard or "").split()) + 1
        start_step = placed[first].start if at else 0
        stop_step = placed[stop - 1].stop if stop < len(placed) else -1
        explained = sum(sound[word.stop] - sound[word.start] for word in placed[first:stop])
        return bool(sound[stop_step] - sound[start_step] - explained > 0.6)

    extra = [
        miscue
        for miscue in reading.matching.miscues
        if miscue.kind not in MISSED.values() and left_sounds(miscue)
    ]
    return tuple(sorted([*extra, *missed(words)], key=lambda miscue: miscue.word))
