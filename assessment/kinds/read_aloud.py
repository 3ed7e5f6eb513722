"""Reading a set text aloud."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assessment.audio import RATE, Recording, decode
from assessment.engine.alignment import Alignment, Placed
from assessment.engine.hearing import Hearing
from assessment.engine.speech import find_speech
from assessment.models import Models
from assessment.pronunciation import fluency, gate, marking, own_voice
from assessment.pronunciation.doubt import UNMARKED, doubt, doubt_features
from assessment.pronunciation.reading import lay, narrowed
from assessment.pronunciation.stammer import Smoothed, eased, smoothed
from assessment.pronunciation.tone import tone_of
from assessment.results import Reason, Result, Status, Unusable, Verdict, Word
from assessment.tasks import InvalidTask, ReadAloud, Strictness
from assessment.text.matching import match, spoken_words
from assessment.text.script import ScriptWord, prepare
from assessment.tips import tips

GRADE_POWER = {Strictness.GENTLE: 0.6, Strictness.FAIR: 1.0, Strictness.STRICT: 1.5}
TYPED_VERDICTS = {
    "read": Verdict.GOOD,
    "substituted": Verdict.SUBSTITUTED,
    "omitted": Verdict.OMITTED,
}


def script_of(task: ReadAloud) -> tuple[ScriptWord, ...]:
    script = prepare(task.text, task.pronunciations)
    if not any(word.forms for word in script):
        raise InvalidTask("The text has no word that can be read aloud in English.")
    return script


def completeness(script: Sequence[ScriptWord], words: Sequence[Word]) -> float:
    """The share of the words that were read, however badly. Bare punctuation is no word."""
    read = [
        word.verdict not in marking.MISSED
        for written, word in zip(script, words, strict=True)
        if written.forms
    ]
    return round(100 * sum(read) / len(read), 1)


def grade(task: ReadAloud, scores: dict[str, float]) -> float:
    """Pronunciation times completeness. With no pronunciation scores, completeness alone."""
    if "total" not in scores:
        return scores["completeness"]
    weights = task.weights or {"total": 1}
    mark = sum(scores[name] * weight for name, weight in weights.items()) / sum(weights.values())
    return round((mark / 100) ** GRADE_POWER[task.strictness] * scores["completeness"], 1)


def assess_typed(task: ReadAloud, typed: str) -> Result:
    script, heard = script_of(task), spoken_words(typed)
    if not heard:
        raise Unusable(Reason.SILENCE)
    matching = match(script, heard)
    words = tuple(
        Word(
            written.text,
            TYPED_VERDICTS[found.outcome],
            heard=" ".join(heard[found.start : found.stop])
            if found.outcome == "substituted"
            else None,
            guessed=written.guessed,
        )
        for written, found in zip(script, matching.words, strict=True)
    )
    # A few small words turn up in any sentence, and do not make it a reading of this one.
    read = sum(found.stop - found.start for found in matching.words if found.outcome == "read")
    scores = {"completeness": completeness(script, words)}
    if read <= len(heard) / 3 and scores["completeness"] < 50:
        raise Unusable(Reason.OFF_SCRIPT, " ".join(heard))
    return Result(
        Status.SCORED,
        transcript=" ".join(heard),
        grade=grade(task, scores),
        scores=scores,
        words=words,
        miscues=matching.miscues,
    )


def assess_spoken(
    task: ReadAloud,
    audio: Recording,
    models: Models,
    mic_check: Recording | None,
    first_language: str | None,
    stammer: bool = False,
) -> Result:
    script, samples = script_of(task), decode(audio)
    reading = lay(script, models.listener.hear(samples, find_speech(samples)))
    gate.check(reading, models.gate)
    reading = narrowed(reading, samples, models.listener)
    if mic_check is not None:
        own_voice.check(samples, reading.hearing, mic_check, models.own_voice)
    marked = marking.mark(reading, models.scorer, models.cuts, task.strictness)
    scores = {**marked.scores, "completeness": completeness(script, marked.words)}
    timing = fluency.measure(reading.hearing, marked.words)
    result = Result(
        Status.SCORED,
        transcript=" ".join(reading.heard),
        grade=grade(task, scores),
        scores=scores,
        words=marked.words,
        sentences=marked.sentences,
        miscues=marking.miscues(reading, marked.words),
        fluency=timing,
        tone=tone_of(reading.hearing, marked.phrases, models.tone),
        tips=tips(marked.words, timing, first_language),
        duration_s=round(len(samples) / RATE, 2),
        doubt=doubt(models.doubt, doubt_features(reading, marked)) if marked.scores else UNMARKED,
    )
    if stammer:
        smooth = smoothed(reading, samples, models.listener)
        return with_stammer(result, task, smooth, models, first_language)
    return result


def with_stammer(
    usual: Result, task: ReadAloud, smooth: Smoothed, models: Models, first_language: str | None
) -> Result:
    """Her sounds alone count. Nothing speaks of pauses or repeats, and her grade cannot fall."""
    marked = marking.mark(smooth.reading, models.scorer, models.cuts, task.strictness)
    # A cut can clip a word, so each has the better of its two hearings.
    words = tuple(
        max(plain, smooth.in_place(again), key=lambda w: (not w.verdict.wrong, w.accuracy or 0))
        for plain, again in zip(usual.words, marked.words, strict=True)
    )
    scores = eased(usual.scores, marked.scores)
    scores["completeness"] = completeness(smooth.reading.script, words)
    return replace(
        usual,
        grade=max(usual.grade or 0, grade(replace(task, weights=None), scores)),
        scores=scores,
        words=words,
        sentences=tuple(
            replace(plain, scores=eased(plain.scores, again.scores))
            for plain, again in zip(usual.sentences, marked.sentences, strict=True)
        ),
        miscues=tuple(marking.missed(words)),
        fluency=None,
        tone=None,
        tips=tips(words, None, first_language),
    )


def warm_up(models: Models) -> Hearing:
    """Run each stage once on a buzz: Numba compiles, and the dictionary and eSpeak load."""
    time = np.arange(RATE, dtype=np.float32) / RATE
    buzz = np.pad((time * 150 % 1 - 0.5) * np.sin(3 * np.pi * time) ** 2, RATE)
    reading = lay(prepare("Hello 2 Zorblax."), models.listener.hear(buzz, find_speech(buzz)))
    reading = replace(reading, alignment=Alignment((Placed(0, ("HH", "AY1"), 1, 9),), 0.0))
    gate.gate_features(reading)
    marked = marking.mark(reading, models.scorer, models.cuts, Strictness.FAIR)
    tone_of(reading.hearing, marked.phrases, models.tone)
    return reading.hearing
