"""Paper 001's content module: whether she kept to the subject, and which points she made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from assessment.closed.english import NUMBERS, words
from assessment.open_answer.prose import is_english, sentences_of
from assessment.open_answer.readers import Floats, Readers, remembered, unit
from assessment.open_answer.said import plain_words
from assessment.open_answer.tagging import Tagged
from assessment.open_answer.task import OpenAnswer
from assessment.open_answer.words import content_words, stem
from assessment.results import Coverage, KeyPoint

_TASK_WORDS = frozenset(
    map(
        stem,
        words(
            "retell tell describe explain talk speak say said give discuss summarise summarize "
            "summary interpret translate answer question look watch listen read hear heard see saw "
            "picture photo photograph image story text passage clip video recording audio film "
            "own word english sentence detail minute second please happen going doing people "
            "person thing use try include main idea point opinion reason example think agree "
            "disagree statement topic following again then now least possible full complete "
            "remember carefully just much shown show scene everything anything something"
        ),
    )
)
"""What a prompt says whatever its subject."""
_STOCK_WORDS = _TASK_WORDS | frozenset(
    map(
        stem,
        words(
            "firstly secondly thirdly finally lastly conclusion conclude sum overall addition "
            "moreover furthermore however therefore hand side coin view viewpoint personally "
            "believe feel know like depend strongly totally completely really important "
            "interesting difficult good bad right wrong true advantage disadvantage benefit "
            "drawback positive negative modern society nowadays today world life issue problem "
            "argument argue aspect way different controversial support consider"
        ),
    )
)
"""What a speech that was learned by heart says, whatever it is asked."""
_STOCK_SHARE, _SPEECH_WORDS = 0.85, 25
_MOST_REFERENCES = 40
_STRETCH_WORDS = 26
_WHOLE_WORDS = 44
_OUT_OF_ORDER = 0.12
_SECOND_LOOK = 0.2
"""Another stretch is read too, if its likeness to the point is within this of the first's."""
_LOOKS_BEFORE_CONTRADICTING = 3
_FOREIGN_COVERED = 0.58


@dataclass(frozen=True, slots=True)
class Content:
    key_points: tuple[KeyPoint, ...]
    coverage: float | None
    """From 0 to 1: of the key points or, with none, of the source. None with neither."""
    likeness: float | None
    """The cosine between the answer and the task. None when the task names no subject."""
    guided: bool
    """The task has more than a prompt to go by."""
    unrelated: bool = False
    """She used no main word of an English source."""


def encoder_for(task: OpenAnswer) -> str:
    """The large multilingual model is needed only where there is no English to go by."""
    text = " ".join(task.key_points) or task.source
    return "english" if is_english(text) else "multilingual"


def judge(task: OpenAnswer, tagged: Tagged, readers: Readers) -> Content:
    name = encoder_for(task)
    readable = name == "multilingual" or is_english(task.source)
    source = _thinned(sentences_of(task.source)) if readable else []
    subject = _main(plain_words(task.prompt)) - _TASK_WORDS
    prompt = [task.prompt] if subject and is_english(task.prompt) else []
    if not (references := (*task.key_points, *source, *prompt)):
        return Content((), None, None, guided=False)

    wanted = remembered(readers.encoder(name), references)
    texts = [" ".join(tagged.words(*span)) for span in tagged.sentences]
    sentences = readers.encoder(name).vectors(texts)
    lengths = np.array([len(text.split()) for text in texts], np.float32)
    # She may spread a point over two sentences.
    pairs = unit(sentences + np.roll(sentences, -1, 0))[: max(len(texts) - 1, 1)]
    near, near_pair = wanted @ sentences.T, wanted @ pairs.T
    best = np.maximum(near.max(1), near_pair.max(1))

    count = len(task.key_points)
    kinds = np.split(wanted, [count, count + len(source)])
    whole = unit(lengths @ sentences)
    likeness = max(float(unit(kind.sum(0)) @ whole) for kind in kinds if len(kind))
    if prompt and _is_stock(tagged.words(), subject):
        # "I agree for two reasons" is very like any prompt that asks whether she agrees.
        likeness = 0.0
    if name == "english":
        # A story changes as it goes, and its points are usually in its order.
        apart = np.abs(np.linspace(0, 1, count)[:, None] - np.linspace(0, 1, len(texts)))
        likely = near[:count] - _OUT_OF_ORDER * (count > 2) * apart.astype(np.float32)
        points = [_judged(p, likely[at], tagged, readers) for at, p in enumerate(task.key_points)]
    else:
        points = [
            _by_likeness(p, near[at], best[at], tagged) for at, p in enumerate(task.key_points)
        ]
    coverage = None
    if points:
        coverage = max(float(np.mean([_credit(point) for point in points])), 0)
    elif source:
        coverage = float(np.interp(best[: len(source)], (0.3, 0.6), (0, 1)).mean())
    named = subject | _main(plain_words(" ".join(source)))
    unrelated = bool(source) and name == "english" and named.isdisjoint(_main(tagged.words()))
    return Content(tuple(points), coverage, likeness, bool(points or source), unrelated)


def _main(said: Sequence[str]) -> set[str]:
    return {stem(word) for word in content_words(said) if word not in NUMBERS}


def _is_stock(said: Sequence[str], subject: set[str]) -> bool:
    """A whole speech of phrases that suit any subject, with no word of this one."""
    main = _main(said)
    is_empty = len(main & _STOCK_WORDS) >= _STOCK_SHARE * len(main)
    return len(said) >= _SPEECH_WORDS and is_empty and main.isdisjoint(subject)


def _thinned(sentences: Sequence[str]) -> list[str]:
    count = min(len(sentences), _MOST_REFERENCES)
    return [sentences[at * len(sentences) // count] for at in range(count)]


def _credit(point: KeyPoint) -> float:
    """To say the opposite is worse than to say nothing. A point that we doubt gets a share."""
    sure = point.confidence / 100
    if point.verdict == Coverage.COVERED:
        return min(0.4 + 0.75 * sure, 1)
    return -0.25 * sure if point.verdict == Coverage.CONTRADICTED else max(0.6 - 0.75 * sure, 0)


def _judged(text: str, near: Floats, tagged: Tagged, readers: Readers) -> KeyPoint:
    """The entailment model reads the stretch of her answer that is likest the point."""
    point = plain_words(text)
    main = {stem(word) for word in content_words(point)}
    shared = [len(main & set(map(stem, tagged.words(*span)))) for span in tagged.sentences]
    near = near + 0.25 * np.array(shared, np.float32) / max(len(main), 1)
    readings: list[tuple[dict[Coverage, float], int]] = []
    for sentence, span in _stretches(near, tagged, len(point)):
        if readings:
            denied = readings[0][0][Coverage.CONTRADICTED] > 0.4
            promising = len(readings) == 1 and near[sentence] >= near.max() - _SECOND_LOOK
            if not (promising or (denied and len(readings) < _LOOKS_BEFORE_CONTRADICTING)):
                break
        readings.append((readers.verdicts(tagged.words(*span), point), sentence))
        if readings[-1][0][Coverage.COVERED] > 0.5:
            break
    chances, sentence = max(readings, key=lambda reading: reading[0][Coverage.COVERED])
    if max(chances, key=chances.__getitem__) != Coverage.COVERED:
        chances, sentence = readings[0]
    verdict = max(chances, key=chances.__getitem__)
    return _point(text, verdict, chances[verdict], tagged, sentence)


def _stretches(near: Floats, tagged: Tagged, length: int) -> Iterator[tuple[int, tuple[int, int]]]:
    """The likest sentence with its neighbours, who say who "he" is. Then the next likest."""
    spans, left = tagged.sentences, near.copy()
    if tagged.meant.sum() <= _WHOLE_WORDS + length:
        yield int(near.argmax()), (0, len(tagged.meant))
        return
    while np.isfinite(left).any():
        first = last = likest = int(left.argmax())
        while True:
            sides = [at for at in (first - 1, last + 1) if 0 <= at < len(spans)]
            fitting = [
                at
                for at in sides
                if len(tagged.words(spans[min(at, first)][0], spans[max(at, last)][1]))
                <= max(_STRETCH_WORDS, 2 * length)
            ]
            if not fitting:
                break
            added = max(fitting, key=near.__getitem__)
            first, last = min(added, first), max(added, last)
        yield likest, (spans[first][0], spans[last][1])
        left[first : last + 1] = -np.inf


def _by_likeness(text: str, near: Floats, best: float, tagged: Tagged) -> KeyPoint:
    """Across languages we can tell that she spoke of a point, and not that she got it wrong."""
    verdict = Coverage.COVERED if best >= _FOREIGN_COVERED else Coverage.MISSED
    sure = min(0.5 + 2.5 * abs(float(best) - _FOREIGN_COVERED), 0.9)
    return _point(text, verdict, sure, tagged, int(near.argmax()))


def _point(text: str, verdict: Coverage, sure: float, tagged: Tagged, sentence: int) -> KeyPoint:
    span = () if verdict == Coverage.MISSED else tagged.said.span(*tagged.sentences[sentence])
    return KeyPoint(text, verdict, round(100 * sure, 1), *span)
