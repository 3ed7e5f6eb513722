"""Making model voices. The imports inside functions keep NumPy out of the web process."""

from typing import TYPE_CHECKING, Any, cast

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from assessment import ReadAloud, Status, Verdict, names, parse_task
from speaking.leases import Lease
from speaking.models import ModelVoice
from speaking.services import jobs
from speaking.services.assessing import assess
from speaking.services.voices import PASSAGE_CHARACTERS, delete_voices
from speaking.storage import store_voice
from speaking.wake import FOLLOW_UP, wake

if TYPE_CHECKING:
    from assessment.audio import Samples

INCOMPLETE = "incomplete"
MOST_OMITTED = 0.05


def wanted_recordings() -> QuerySet[ModelVoice]:
    return jobs.wanted(ModelVoice.objects.exclude(assignment=None).order_by("pk"))


def wanted_sentences() -> QuerySet[ModelVoice]:
    return _wanted_syntheses().filter(characters__lte=PASSAGE_CHARACTERS)


def wanted_passages() -> QuerySet[ModelVoice]:
    return _wanted_syntheses().filter(characters__gt=PASSAGE_CHARACTERS)


def check_next_recording() -> bool:
    return jobs.run_next(wanted_recordings(), _check)


def say_next_sentence() -> bool:
    return jobs.run_next(wanted_sentences(), _say)


def say_next_passage() -> bool:
    if said := jobs.run_next(wanted_passages(), _say):
        wake(FOLLOW_UP)  # Charts may be waiting for it.
    return said


def _wanted_syntheses() -> QuerySet[ModelVoice]:
    return jobs.wanted(ModelVoice.objects.filter(assignment=None)).order_by("characters", "slow")


def _say(lease: Lease[ModelVoice]) -> None:
    from assessment.text.script import prepare
    from assessment.voice import synthesise

    voice, task = lease.row, cast(ReadAloud, parse_task(lease.row.spec))
    speech = synthesise(
        task.text, slow=voice.slow, pronunciations=task.pronunciations, pause=jobs.give_way
    )
    if not len(speech.samples):
        jobs.finish(lease, reason=Status.INVALID)
        return
    unknown = {names.name_in(word.text) for word in prepare(task.text) if word.guessed}
    guessed = {
        names.key_of(name): " ".join(sounds)
        for name in unknown
        for word in prepare(name)
        for sounds in word.pronunciations[:1]
    }
    jobs.finish(lease, words=speech.words, guessed=guessed, **_stored(voice, speech.samples))


def _check(lease: Lease[ModelVoice]) -> None:
    """Assessing her reading finds its words, and turns away one that is not of this text."""
    from assessment.audio import decode
    from assessment.charts import spans_of

    voice = lease.row
    changes: dict[str, Any]
    result = assess(parse_task(voice.spec), voice.upload)
    omitted = sum(word.verdict == Verdict.OMITTED for word in result.words)
    if result.status != Status.SCORED:
        changes = {"reason": result.reason or result.status}
    elif omitted > MOST_OMITTED * len(result.words):
        changes = {"reason": INCOMPLETE}
    else:
        with default_storage.open(voice.upload.name) as upload:
            changes = {"words": spans_of(result.words), **_stored(voice, decode(upload))}
    with transaction.atomic():
        if jobs.finish(lease, upload="", **changes):
            transaction.on_commit(lambda: default_storage.delete(voice.upload.name))
            if "audio" in changes:
                same = ModelVoice.objects.filter(assignment=voice.assignment_id, key=voice.key)
                delete_voices(same.filter(pk__lt=voice.pk))


def _stored(voice: ModelVoice, samples: "Samples") -> dict[str, Any]:
    from assessment.pitch import track
    from speaking.transcoding import to_mp4

    jobs.give_way()
    return {
        "pitch": b"" if voice.slow else track(samples).tobytes(),
        "audio": store_voice(voice.school_id, ContentFile(to_mp4(samples)), ".m4a"),
    }
