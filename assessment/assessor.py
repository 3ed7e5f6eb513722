"""The library's front door."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assessment.dialogue import RolePlay
from assessment.limits import MAX_TYPED_CHARACTERS
from assessment.open_answer import OpenAnswer
from assessment.results import Result, Status, Unusable
from assessment.tasks import ClosedTask, InvalidTask, ReadAloud, Task, by_meaning

if TYPE_CHECKING:
    from assessment.audio import Recording
    from assessment.language import Language
    from assessment.models import Models
    from assessment.open_answer.readers import Readers


OneTake = ReadAloud | ClosedTask | OpenAnswer


class Assessor:
    """Holds the models, about 1 GB, from its first recording on. Keep one in a process.

    `model` is a folder whose `top.onnx`, `scorer.onnx` and so on replace the shipped ones.
    Each assessment uses `threads` cores, or all of them. Several threads may assess at once.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None, *, threads: int = 0) -> None:
        self.threads = threads
        self.folder = None if model is None else Path(model)

    @cached_property
    def models(self) -> "Models":
        from assessment.closed import spoken
        from assessment.kinds import read_aloud
        from assessment.models import Models

        models = Models(self.folder, self.threads)
        spoken.warm_up(read_aloud.warm_up(models), models)
        return models

    @cached_property
    def language(self) -> "Language":
        from assessment.language import Language

        return Language(threads=self.threads)

    @cached_property
    def readers(self) -> "Readers":
        from assessment.open_answer.readers import Readers

        return Readers(self.threads)

    def warm_up(self) -> None:
        """Load everything now, so that the first student does not wait for it."""
        _ = self.models

    def warm_up_open_answers(self) -> None:
        """Load the text models that open answers in English need."""
        from assessment.kinds import open_answer

        open_answer.warm_up(self.readers)

    def transcribe(self, audio: "Recording") -> str:
        """A clip's words, in sentences with capitals and full stops. Raises `Unusable`."""
        from assessment.kinds import open_answer

        return open_answer.transcribe(audio, self.models, self.readers)

    def assess(
        self,
        task: Task,
        *,
        audio: "Recording | None" = None,
        typed: str | None = None,
        turns: Sequence[Mapping[str, Any]] | None = None,
        mic_check: "Recording | None" = None,
        first_language: str | None = None,
        stammer: bool = False,
    ) -> Result:
        """Assess a path or binary file, or else typed text. Bad input gives a result, not an error.

        A role-play takes `turns` instead, each with an `audio` or a `typed`.
        `mic_check` is her voice on the same microphone. `first_language` is a BCP 47 code.
        """
        if isinstance(task, RolePlay):
            from assessment.kinds import role_play

            if turns is None:
                turns = [{"audio": audio, "typed": typed}]
            elif audio is not None or typed is not None:
                return Result(Status.INVALID, message="Give audio, typed text or turns: only one.")
            return role_play.assess_turns(
                task,
                turns,
                self,
                mic_check=mic_check,
                first_language=first_language,
                stammer=stammer,
            )
        if turns is not None:
            message = "This task has no turns. Give either audio or typed text."
            return Result(Status.INVALID, message=message)
        if (audio is None) == (typed is None):
            return Result(Status.INVALID, message="Give either audio or typed text.")
        if len(typed or "") > MAX_TYPED_CHARACTERS:
            message = f"Typed text may have at most {MAX_TYPED_CHARACTERS:,} characters."
            return Result(Status.INVALID, message=message)
        versions = {} if audio is None else self.models.versions
        if by_meaning(task):
            versions = {**versions, "language": self.language.version}
        if isinstance(task, OpenAnswer):
            from assessment.kinds import open_answer

            versions = {**versions, **open_answer.load(task, self.readers)}
        started = time.perf_counter()
        try:
            if audio is None:
                result = self._assess_typed(task, typed or "", stammer)
            else:
                result = self._assess_spoken(task, audio, mic_check, first_language, stammer)
        except Unusable as refusal:
            result = Result(Status.UNUSABLE, refusal.reason, str(refusal), refusal.transcript)
        except InvalidTask as error:
            result = Result(Status.INVALID, message=str(error))
        return replace(result, models=versions, elapsed_s=round(time.perf_counter() - started, 4))

    def _assess_typed(self, task: OneTake, typed: str, stammer: bool) -> Result:
        if isinstance(task, OpenAnswer):
            from assessment.kinds import open_answer

            return open_answer.assess_typed(task, typed, self.readers, stammer)
        if isinstance(task, ReadAloud):
            from assessment.kinds import read_aloud

            return read_aloud.assess_typed(task, typed)
        from assessment.kinds import closed

        return closed.assess_typed(task, typed, self.language if by_meaning(task) else None)

    def _assess_spoken(
        self,
        task: OneTake,
        audio: "Recording",
        mic_check: "Recording | None",
        first_language: str | None,
        stammer: bool,
    ) -> Result:
        from assessment.closed import spoken
        from assessment.kinds import open_answer, read_aloud

        if isinstance(task, OpenAnswer):
            return open_answer.assess_spoken(
                task, audio, self.models, self.readers, mic_check, first_language, stammer
            )
        if isinstance(task, ReadAloud):
            return read_aloud.assess_spoken(
                task, audio, self.models, mic_check, first_language, stammer
            )
        language = self.language if by_meaning(task) else None
        return spoken.assess_spoken(task, audio, self.models, mic_check, language)
