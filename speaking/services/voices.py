"""Asking for a model voice. `voicing` makes it."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.dialogue import fixed_lines, parse_role_play
from speaking import limits
from speaking.errors import BadInput, TryLater
from speaking.models import Assignment, AssignmentItem, Kind, Membership, ModelVoice
from speaking.models.base import TRIES, unfinished
from speaking.models.voices import reading_of
from speaking.services.access import lock_assignment, require_teacher
from speaking.services.assessing import needs_text_models
from speaking.services.clerk_lines import order_ahead
from speaking.services.takes import require_size_of_a_take
from speaking.storage import store_voice
from speaking.wake import FOLLOW_UP, VOICE_PASSAGES, WARM_UP, wake

Spec = dict[str, Any]

PASSAGE_CHARACTERS = 300
"""A longer text takes a while to synthesise, and has a lane of its own."""
FIRST_LINES = 15
"""Of a role-play's clerk. The rest are made when its first conversation begins."""


def synthesised(school_id: int, spec: Spec, *, slow: bool = False) -> ModelVoice:
    """The built-in voice for a text to read. It is ordered if it has never been."""
    voice, new = ModelVoice.objects.defer("pitch").get_or_create(
        school_id=school_id,
        key=ModelVoice.key_of(spec),
        slow=slow,
        assignment=None,
        defaults={"spec": spec, "characters": len(spec["text"])},
    )
    if new:
        wake(VOICE_PASSAGES if voice.characters > PASSAGE_CHARACTERS else FOLLOW_UP)
    return voice


def order_voices(assignment: Assignment) -> None:
    """Call it when its tasks change. A model answer is seldom heard, and waits to be asked for."""
    versions = [item.version for item in assignment.current_items()]
    for version in versions:
        for slow in (False, True) if version.reads_aloud else ():
            synthesised(assignment.school_id, version.spec, slow=slow)
        if version.kind == Kind.ROLE_PLAY:
            lines = fixed_lines(parse_role_play(version.spec))
            order_ahead(assignment.school_id, lines[:FIRST_LINES])
    if any(needs_text_models(version.spec) for version in versions):
        wake(WARM_UP)


def recordings(assignment: Assignment, spec: Spec) -> QuerySet[ModelVoice]:
    """The teacher's recordings of this text: the one in use, and any that she has sent since."""
    key = ModelVoice.key_of(spec, recorded=True)
    return assignment.voices.filter(key=key).defer("pitch").order_by("pk")


def model_voice(assignment: Assignment, spec: Spec, *, slow: bool = False) -> ModelVoice:
    """The teacher's recording, at its one speed, or else the built-in voice."""
    recorded = recordings(assignment, spec).exclude(audio="").last()
    return recorded or synthesised(assignment.school_id, assignment.spec_for(spec), slow=slow)


def preview(*, teacher: Membership, assignment: Assignment, word: str, sounds: str) -> ModelVoice:
    """One word in the built-in voice, as the ARPAbet in `sounds` gives it, or as we would."""
    require_teacher(teacher, assignment)
    spec = {"kind": "read_aloud", "text": word, "pronunciations": [sounds or None]}
    voices = ModelVoice.objects.filter(school=assignment.school_id)
    if not voices.filter(key=ModelVoice.key_of(spec)).exists():
        today = voices.filter(created_at__gt=timezone.now() - timedelta(days=1))
        if today.count() >= limits.MAX_VOICES_A_DAY:
            raise TryLater(_("The model voice has said a lot today. Try again tomorrow."))
    return synthesised(assignment.school_id, spec, slow=True)


def record_voice(*, teacher: Membership, item: AssignmentItem, audio: File) -> ModelVoice:
    """Offer her own reading as the model. It takes over once the worker has found it usable."""
    assignment, spec = item.assignment, reading_of(item.version.spec)
    require_teacher(teacher, assignment)
    if not spec["text"]:
        raise BadInput(_("This task has no model answer to read."))
    require_size_of_a_take(audio)
    name = store_voice(assignment.school_id, audio)
    with transaction.atomic():
        lock_assignment(assignment)
        delete_voices(recordings(assignment, spec).filter(audio=""))
        wake(FOLLOW_UP)
        return assignment.voices.create(
            school_id=assignment.school_id,
            key=ModelVoice.key_of(spec, recorded=True),
            spec=spec,
            characters=len(spec["text"]),
            upload=name,
        )


@transaction.atomic
def use_built_in_voice(*, teacher: Membership, item: AssignmentItem) -> None:
    """Delete her recording of the text."""
    require_teacher(teacher, item.assignment)
    delete_voices(recordings(item.assignment, item.version.spec))


def delete_voices(voices: QuerySet[ModelVoice]) -> None:
    for voice in voices:
        for name in filter(None, (voice.upload.name, voice.audio.name)):
            transaction.on_commit(partial(default_storage.delete, name))
        voice.delete()


def retry_voices(voices: QuerySet[ModelVoice]) -> int:
    """Try again those that were given up, once the cause is mended. Returns how many."""
    given_up = voices.filter(audio="", reason="").exclude(unfinished())
    return given_up.update(tries_left=TRIES)
