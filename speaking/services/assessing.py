"""The worker's use of the assessment library."""

import threading
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from typing import IO, Any, cast

from django.db.models.fields.files import FieldFile

from assessment import Assessor, Match, Result, Task, parse_task
from assessment.dialogue import RolePlay
from speaking.models import AssignmentItem, Kind, Submission
from speaking.models.conversations import Conversation
from speaking.models.tasks import Spec
from speaking.services.fusion import as_the_teacher_would
from speaking.terms import stammers

# About two minutes of reading. Two lanes assess, and two long recordings at once would need
# hundreds of megabytes more to finish no sooner.
LONG_BYTES = 1_000_000
LONG_CHARACTERS = 1500
_one_long_recording = threading.Lock()

FREE_SPEECH = (Kind.OPEN_ANSWER, Kind.ROLE_PLAY)
MOST_TASKS_KNOWN = 300
MOST_CHARACTERS_KNOWN = 50_000


@cache
def assessor() -> Assessor:
    """This process's one copy of the models."""
    return Assessor()


def warm_up_language() -> None:
    """Load the text models that the tasks which are set need."""
    set_now = AssignmentItem.objects.filter(removed=False)
    if set_now.filter(version__spec__match=Match.MEANING).exists():
        assessor().language.warm_up()
    if set_now.filter(version__spec__kind=Kind.OPEN_ANSWER).exists():
        assessor().warm_up_open_answers()


def needs_text_models(spec: Spec) -> bool:
    return spec["kind"] in FREE_SPEECH or spec.get("match") == Match.MEANING


def texts_of(course_id: int) -> tuple[str, ...]:
    """What its students have been set lately, and so the words that they are likeliest to use."""
    items = AssignmentItem.objects.filter(
        assignment__course=course_id, assignment__practises="", removed=False
    )
    specs = items.order_by("-pk").values_list("version__spec", flat=True)[:MOST_TASKS_KNOWN]
    texts: dict[str, None] = {}
    characters = 0
    for spec in specs:
        # Keys and key points stay out: we must not be readier to hear the right answer.
        for text in (spec.get("prompt"), spec["kind"] == Kind.READ_ALOUD and spec["text"]):
            if text and text not in texts and characters + len(text) <= MOST_CHARACTERS_KNOWN:
                texts[text] = None
                characters += len(text)
    return tuple(texts)


def task_in(course_id: int | None, spec: Spec) -> Task:
    """The task, with the course's texts if she speaks freely in it."""
    task: Any = parse_task(spec)
    if course_id is not None and spec["kind"] in FREE_SPEECH:
        return replace(task, texts=texts_of(course_id))
    return task


def assess(
    task: Task,
    audio: FieldFile,
    mic_check: FieldFile | None = None,
    language: str = "",
    stammer: bool = False,
) -> Result:
    with ExitStack() as held:
        if audio.size > LONG_BYTES or len(getattr(task, "text", "")) > LONG_CHARACTERS:
            held.enter_context(_one_long_recording)
        return assessor().assess(
            task,
            audio=held.enter_context(audio.open("rb")),
            mic_check=opened(held, mic_check),
            first_language=language or None,
            stammer=stammer,
        )


def opened(held: ExitStack, file: FieldFile | None) -> IO[bytes] | None:
    return cast(IO[bytes], held.enter_context(file.open("rb"))) if file else None


def transcribe(clip: FieldFile) -> str:
    """Raises `Unusable`."""
    with _one_long_recording, clip.open("rb") as audio:
        return assessor().transcribe(audio)


def wait_for_long_recording() -> None:
    with _one_long_recording:
        pass


def assess_take(take: Submission, spec: Spec) -> Result:
    course = take.item.assignment.course
    if take.typed:
        return assessor().assess(task_in(None, spec), typed=take.typed)
    language = take.student.language_in(course)
    stammer = stammers(take.student_id, course.pk)
    mic_check = take.mic_check.audio if take.mic_check else None
    if spec["kind"] == Kind.ROLE_PLAY:
        # It stands as it was held. Only the weights follow a later edit.
        held_with = take.conversation.spec | {"rubric": spec.get("rubric")}
        task = cast(RolePlay, task_in(course.pk, held_with))
        return _assess_conversation(task, take.conversation, mic_check, language, stammer)
    result = assess(task_in(course.pk, spec), take.audio, mic_check, language, stammer)
    # A learned model may weigh fluency, which must not count against one who stammers.
    if spec["kind"] == Kind.OPEN_ANSWER and not stammer:
        return as_the_teacher_would(result, course.pk)
    return result


def _assess_conversation(
    task: RolePlay,
    conversation: Conversation,
    mic_check: FieldFile | None,
    language: str,
    stammer: bool,
) -> Result:
    from assessment.kinds import role_play

    with ExitStack() as held:
        return role_play.finish(
            task,
            conversation.state,
            assessor(),
            recordings=[opened(held, turn.audio) for turn in conversation.answered_turns()],
            mic_check=opened(held, mic_check),
            first_language=language or None,
            stammer=stammer,
        )
