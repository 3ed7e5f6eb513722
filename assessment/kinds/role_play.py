"""A role-play: one turn at a time for a live conversation, or all of them at once."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from assessment.dialogue.clerk import take_turn
from assessment.dialogue.grading import result_of
from assessment.dialogue.memory import MAX_TURNS, Memory, opening
from assessment.dialogue.task import RolePlay
from assessment.dialogue.understanding.model import load_model
from assessment.results import Result, Status, Turn, Unusable

if TYPE_CHECKING:
    from assessment.assessor import Assessor
    from assessment.audio import Recording
    from assessment.free_speech import Talk

State = dict[str, Any]
MAX_TURN_SECONDS = 35
MAX_LISTED_TURNS = 200
"""Those past `MAX_TURNS` come after the clerk's goodbye, and are not heard."""


def _listen(
    task: RolePlay, audio: "Recording | None", assessor: "Assessor", mic_check: "Recording | None"
) -> "Talk | Unusable | None":
    if audio is None:
        return None
    from assessment.dialogue.hearing import expected_texts
    from assessment.free_speech import listen

    try:
        texts = expected_texts(task)
        return listen(
            audio, assessor.models, texts=texts, mic_check=mic_check, limit_s=MAX_TURN_SECONDS
        )
    except Unusable as refusal:
        return refusal


def _take(
    task: RolePlay,
    memory: Memory,
    assessor: "Assessor",
    talk: "Talk | Unusable | None",
    typed: str | None,
) -> Turn:
    text, unsure = typed or "", isinstance(talk, Unusable)
    if talk is not None and not isinstance(talk, Unusable):
        from assessment.dialogue.hearing import is_unsure, with_benefit_of_doubt

        text, unsure = with_benefit_of_doubt(talk, task, memory), is_unsure(talk)
    model = load_model(assessor.folder)
    return take_turn(task, memory, text, model, spoken=talk is not None, unsure=unsure)


def _result(
    task: RolePlay,
    memory: Memory,
    assessor: "Assessor",
    talks: Sequence["Talk | Unusable | None"],
    first_language: str | None,
    stammer: bool,
) -> Result:
    refusals = [talk for talk in talks if isinstance(talk, Unusable)]
    heard = [None if isinstance(talk, Unusable) else talk for talk in talks]
    deliveries: list[Any] = heard
    versions = {"understanding": load_model(assessor.folder).version}
    if any(heard):
        from assessment.free_speech import delivery

        options: dict[str, Any] = {"first_language": first_language, "stammer": stammer}
        deliveries = [talk and delivery(talk, assessor.models, **options) for talk in heard]
        versions |= assessor.models.versions
    result = result_of(task, memory, deliveries, first_language)
    if refusals and not result.transcript:
        refusal = Result(Status.UNUSABLE, refusals[-1].reason, str(refusals[-1]))
        result = replace(refusal, turns=result.turns, state=result.state, completed=False)
    duration_s = round(sum(talk.duration_s for talk in heard if talk), 2)
    return replace(result, models=versions, duration_s=duration_s or None)


def step(
    task: RolePlay,
    state: State,
    assessor: "Assessor",
    *,
    audio: "Recording | None" = None,
    typed: str | None = None,
    mic_check: "Recording | None" = None,
) -> tuple[State, Turn]:
    """The state after one turn, and that turn. Audio that we cannot use gets a reply too."""
    memory = Memory.load(state)
    turn = _take(task, memory, assessor, _listen(task, audio, assessor, mic_check), typed)
    return memory.save(), turn


def finish(
    task: RolePlay,
    state: State,
    assessor: "Assessor",
    recordings: Sequence["Recording | None"] = (),
    *,
    mic_check: "Recording | None" = None,
    first_language: str | None = None,
    stammer: bool = False,
) -> Result:
    """Grade the conversation as it stands. `recordings` has each turn's audio, or None."""
    memory = Memory.load(state)
    talks = [_listen(task, audio, assessor, mic_check) for audio in recordings[: len(memory.turns)]]
    return _result(task, memory, assessor, talks, first_language, stammer)


def assess_turns(
    task: RolePlay,
    turns: Sequence[Mapping[str, Any]],
    assessor: "Assessor",
    *,
    mic_check: "Recording | None" = None,
    first_language: str | None = None,
    stammer: bool = False,
) -> Result:
    """A whole conversation. Each turn has `audio` or `typed`."""
    if not 0 < len(turns) <= MAX_LISTED_TURNS:
        return Result(Status.INVALID, message=f"A role-play has 1 to {MAX_LISTED_TURNS} turns.")
    if any((turn.get("audio") is None) == (turn.get("typed") is None) for turn in turns):
        return Result(Status.INVALID, message="Give each turn either audio or typed text.")
    load_model(assessor.folder)
    if any(turn.get("audio") is not None for turn in turns):
        assessor.warm_up()
    started = time.perf_counter()
    memory, talks = Memory.load(opening(task)[0]), []
    for turn in turns[:MAX_TURNS]:
        talks.append(_listen(task, turn.get("audio"), assessor, mic_check))
        _take(task, memory, assessor, talks[-1], turn.get("typed"))
    result = _result(task, memory, assessor, talks, first_language, stammer)
    return replace(result, elapsed_s=round(time.perf_counter() - started, 4))


def warm_up(task: RolePlay, assessor: "Assessor") -> None:
    """Load what a first turn would wait for: the models, and the sounds of known places."""
    from assessment.dialogue.hearing import expected_texts
    from assessment.free_speech.ngrams import ngrams_of

    step(task, opening(task)[0], assessor, typed="I want a sample room in Lundon on June 10th")
    ngrams_of(expected_texts(task), assessor.models.listener.encoder.pieces)
