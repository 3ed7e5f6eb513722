"""Retelling, interpreting, describing and arguing: paper 001's four modules, and their fusion."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from assessment.invalid import InvalidTask
from assessment.limits import MAX_OPEN_SECONDS, MAX_OPEN_WORDS
from assessment.open_answer import advice, content, layout, level, marking, rubric
from assessment.open_answer.readers import Readers
from assessment.open_answer.said import Said
from assessment.open_answer.signs import Sign
from assessment.open_answer.tagging import tag
from assessment.open_answer.task import DEFAULT_WEIGHTS, OpenAnswer
from assessment.open_answer.words import is_filler, words_of
from assessment.results import EXPLANATIONS, Reason, Result, Status, Unusable

if TYPE_CHECKING:
    from assessment.audio import Recording
    from assessment.free_speech import Delivery
    from assessment.models import Models

GRACE_S = 10
"""A recorder that stops itself at the limit runs a little over."""
_MESSAGES = {
    Reason.TOO_LONG: f"The recording is too long. The limit is {MAX_OPEN_SECONDS // 60} minutes.",
    Reason.TOO_SHORT: "We did not hear an answer. Think first, then say a few sentences.",
}
_END_BY_REST = ((0.15, 0.4, 0.7), (-2.0, 1.0, 3.5))
"""What a rest of so many seconds adds to the log odds that a sentence has ended."""
_SPREAD, _FLAGGED_SPREAD, _FAR = 8.0, 18.0, 15.0


def load(task: OpenAnswer, readers: Readers) -> dict[str, str]:
    """Load the text models that the task needs, and give their versions."""
    encoder = content.encoder_for(task)
    names = ["speech", *(["points"] if task.key_points and encoder == "english" else [])]
    for name in names:
        readers.adapted(name)
    readers.encoder(encoder)
    names.append(encoder)
    return {f"open_{name}": layout.version(name) for name in names} | {"level": level.version()}


def warm_up(readers: Readers) -> None:
    task = OpenAnswer("Why?", key_points=("He goes home at 5.",))
    assess_typed(task, "he go to home at five", readers)


def assess_typed(task: OpenAnswer, typed: str, readers: Readers, stammer: bool = False) -> Result:
    heard = words_of(typed)
    if len(heard) > MAX_OPEN_WORDS:
        raise InvalidTask(f"An answer may have at most {MAX_OPEN_WORDS:,} words.")
    if not heard:
        raise Unusable(Reason.SILENCE)
    if all(map(is_filler, heard)):
        return _refusal(Reason.TOO_SHORT, " ".join(heard))
    return _result(task, heard, marking.mark(task, heard, readers, stammer=stammer))


def assess_spoken(
    task: OpenAnswer,
    audio: "Recording",
    models: "Models",
    readers: Readers,
    mic_check: "Recording | None",
    first_language: str | None,
    stammer: bool,
) -> Result:
    from assessment.free_speech import delivery, listen

    texts = (*filter(None, (task.source, task.prompt)), *task.key_points, *task.texts)
    try:
        limit_s = MAX_OPEN_SECONDS + GRACE_S
        talk = listen(audio, models, texts=texts, mic_check=mic_check, limit_s=limit_s)
    except Unusable as refusal:
        return _refusal(refusal.reason, refusal.transcript)
    heard = [word.text for word in talk.words]
    if all(map(is_filler, heard)):
        return _refusal(Reason.TOO_SHORT, talk.transcript)
    # The text models run outside the interpreter, which marking her sounds keeps busy.
    with ThreadPoolExecutor(1) as beside:
        words = beside.submit(marking.mark, task, heard, readers, talk, stammer=stammer)
        sound = delivery(talk, models, first_language=first_language, stammer=stammer)
        flow = delivery(talk, models).scores.get("fluency", 0) if stammer else 0
    return replace(_result(task, heard, words.result(), sound, flow), duration_s=talk.duration_s)


def transcribe(audio: "Recording", models: "Models", readers: Readers) -> str:
    from assessment.free_speech import listen

    words = [word for word in listen(audio, models).words if not is_filler(word.text)]
    heard = [word.text for word in words]
    if not (said := Said(heard)).words:
        raise Unusable(Reason.SILENCE)
    tagged = tag(said, readers.adapted("speech"))
    # Whoever speaks on a clip rests between sentences, as a learner does anywhere.
    rests = np.array([*(after.start_s - word.end_s for word, after in pairwise(words)), 0])
    tagged.signs[:, Sign.LAST] += np.interp(rests, *_END_BY_REST)[said.sources]
    ends = {said.span(*span)[1] for span in tagged.sentences}
    return " ".join(
        (word.capitalize() if at == 0 or at in ends or word.split("'")[0] == "i" else word)
        + ("." if at + 1 in ends else "")
        for at, word in enumerate(heard)
    )


def _refusal(reason: Reason, transcript: str | None) -> Result:
    return Result(Status.UNUSABLE, reason, _MESSAGES.get(reason, EXPLANATIONS[reason]), transcript)


def _of_sound(sound: "Delivery", heard: Sequence[str], flow: float) -> dict[str, float]:
    """The pronunciation and fluency modules.

    With a stammer her sounds stand in for her fluency, unless `flow`, her usual mark, is better.
    """
    if not sound.scores:
        return {}
    total, timing = sound.scores["total"], sound.fluency
    judged = [not word.verdict.wrong for word in sound.words if not word.guessed]
    features = dict.fromkeys(
        (*rubric.FEATURES["pronunciation"], *rubric.FEATURES["fluency"]), total
    )
    features |= {name: score for name, score in sound.scores.items() if name != "total"}
    features["fluency"] = max(features["fluency"], flow)
    if judged:
        features["clear_words"] = 100 * sum(judged) / len(judged)
    if timing:
        paused = sum(pause.end_s - pause.start_s for pause in timing.pauses) / timing.duration_s
        stumbles = (sum(map(is_filler, heard)) + Said(heard).echoes) / len(heard)
        features["pace"] = min(timing.words_per_minute / 1.8, 100)
        features["run_length"] = min(10 * timing.mean_run_words, 100)
        features["smoothness"] = 100 * max(1 - paused, 0) * (1 - stumbles)
    return features


def _doubt(task: OpenAnswer, marked: marking.Marked, sound: "Delivery | None") -> float:
    """Reasoned, not fitted: no teacher's marks of open answers were to be had."""
    weights = task.weights or DEFAULT_WEIGHTS
    share = {name: weight / sum(weights.values()) for name, weight in weights.items()}
    spread = math.hypot(
        _SPREAD,
        share.get("content", 0) * marked.content_spread,
        _FLAGGED_SPREAD * bool(marked.flags),
    )
    near = math.erf(_FAR / spread / math.sqrt(2))
    if sound:
        near *= 1 - sound.doubt / 100 * (share.get("pronunciation", 0) + share.get("fluency", 0))
    return round(100 * (1 - near), 1)


def _result(
    task: OpenAnswer,
    heard: Sequence[str],
    marked: marking.Marked,
    sound: "Delivery | None" = None,
    flow: float = 0,
) -> Result:
    measured = marked.features | (_of_sound(sound, heard, flow) if sound else {})
    features = {name: round(float(value), 1) for name, value in measured.items()}
    scores = {name: features[name] for name in ("grammar", "vocabulary", "content")}
    fluency, estimate = sound.fluency if sound else None, round(marked.level, 1)
    return Result(
        Status.SCORED,
        transcript=" ".join(heard),
        grade=rubric.grade(features, task.weights, marked.flags),
        scores=(sound.scores if sound else {}) | scores,
        words=sound.words if sound else (),
        fluency=fluency,
        tips=advice.tips(marked, fluency, sound.tips if sound else ()),
        errors=marked.errors,
        level=estimate,
        cefr=level.band(estimate),
        key_points=marked.key_points,
        features=features,
        flags=marked.flags,
        doubt=_doubt(task, marked, sound),
    )
