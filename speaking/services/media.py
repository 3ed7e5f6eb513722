"""Pictures, sounds and videos for prompts. Nobody is served an upload: only the worker's copy."""

import hashlib
import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from speaking import leases, limits
from speaking.errors import BadInput, TooLarge, TryLater
from speaking.exchange import UnitDraft
from speaking.leases import Lease
from speaking.models import Media, Membership, Person
from speaking.models.base import TRIES
from speaking.models.tasks import Spec
from speaking.services import jobs
from speaking.services.access import require_teaching
from speaking.storage import store_media
from speaking.wake import CONVERT_MEDIA, wake

MAX_BYTES = {
    Media.Kind.PICTURE: limits.MAX_PICTURE_BYTES,
    Media.Kind.AUDIO: limits.MAX_AUDIO_BYTES,
    Media.Kind.VIDEO: limits.MAX_VIDEO_BYTES,
}
TOO_LONG = "too_long"

# For a quick answer. The worker has the last word, and may find that a video is only a sound.
_OPENINGS = {
    Media.Kind.PICTURE: rb"\xff\xd8\xff|\x89PNG\r\n\x1a\n|GIF8[79]a|RIFF....WEBP",
    Media.Kind.AUDIO: rb"ID3|\xff[\xe0-\xfd]|OggS|fLaC|RIFF....WAVE|FORM....AIF|....ftypM4[AB]",
    Media.Kind.VIDEO: rb"....(ftyp(?!hei|mif1|avif)|moov|mdat|wide)|\x1aE\xdf\xa3|RIFF....AVI ",
}


def upload_media(*, teacher: Membership, file: File) -> Media:
    require_teaching(teacher)
    return _store(file, teacher.school_id, teacher.person)


def store_media_of(draft: UnitDraft, school_id: int, uploader: Person | None = None) -> list[Spec]:
    """Store the draft's files. Returns its tasks, which now name our own rows."""
    rows = media_of(draft.tasks, school_id)
    for key, file in draft.media.items():
        try:
            with file.open() as opened:
                rows[key] = _store(opened, school_id, uploader)
        except (BadInput, TooLarge) as error:
            raise BadInput(f"{file.name}: {error}") from error
    specs = []
    for number, spec in enumerate(draft.tasks, start=1):
        if named := spec.get("media"):
            if named["id"] not in rows:
                raise BadInput(
                    _("%(unit)s, task %(number)d: this school does not have its picture or clip.")
                    % {"unit": draft.title, "number": number}
                )
            spec = spec | {"media": reference_to(rows[named["id"]], str(named.get("alt") or ""))}
        specs.append(spec)
    return specs


def reference_to(media: Media, alt: str) -> dict[str, str]:
    return {"id": str(media.pk), "kind": str(media.kind), "alt": alt}


def media_of(specs: Iterable[Spec], school_id: int) -> dict[str, Media]:
    """Those of the school's rows that the tasks name."""
    ids = []
    for spec in specs:
        with suppress(KeyError, TypeError, ValueError):
            ids.append(uuid.UUID(spec["media"]["id"]))
    return {str(row.pk): row for row in Media.objects.filter(school=school_id, pk__in=ids)}


def problem_with(media: Media) -> str:
    """Empty if it is ready, or may yet be."""
    if media.file or media.is_unfinished:
        return ""
    if media.reason == TOO_LONG:
        return _("The clip is too long. The limit is %(minutes)d minutes.") % {
            "minutes": limits.MAX_CLIP_SECONDS // 60
        }
    return _("The file is damaged, or of a kind that Oracy cannot read. Choose another one.")


def _store(file: IO[bytes] | File, school_id: int, uploader: Person | None) -> Media:
    block = file.read(16)
    kind = next((k for k, opening in _OPENINGS.items() if re.match(opening, block, re.S)), None)
    if kind is None:
        raise BadInput(
            _("Choose a picture (JPEG, PNG, GIF, WebP), a sound (MP3, M4A, WAV) or a video.")
        )
    digest, size = hashlib.sha256(), 0
    while block:
        digest.update(block)
        if (size := size + len(block)) > MAX_BYTES[kind]:
            raise TooLarge(
                _("This file is too large. The limit is %(limit)d MB.")
                % {"limit": MAX_BYTES[kind] // 2**20}
            )
        block = file.read(2**20)

    same = Media.objects.filter(school=school_id, digest=digest.hexdigest()).first()
    if same:
        if problem_with(same) and not same.reason:
            same.tries_left = TRIES
            same.save(update_fields=["tries_left"])
        return same
    today = Media.objects.filter(uploader=uploader, created_at__gt=timezone.now() - timedelta(1))
    used = today.aggregate(used=Sum("size_bytes", default=0))["used"]
    if uploader and used + size > limits.MAX_BYTES_A_DAY:
        raise TryLater(_("You have uploaded a lot today. Try again tomorrow."))
    media = Media.objects.create(
        school_id=school_id,
        uploader=uploader,
        kind=kind,
        digest=digest.hexdigest(),
        size_bytes=size,
        upload=store_media(school_id, File(file)),
    )
    wake(CONVERT_MEDIA)
    return media


def wanted_media() -> QuerySet[Media]:
    return leases.unclaimed(Media.objects.filter(tries_left__gt=0)).order_by("size_bytes")


def convert_next_media() -> bool:
    return jobs.run_next(wanted_media(), _convert)


def _convert(lease: Lease[Media]) -> None:
    # Imported here so that the web process never loads PyAV or NumPy.
    from assessment.results import Unusable
    from speaking import converting

    media = lease.row
    convert = converting.picture if media.kind == Media.Kind.PICTURE else converting.clip
    with TemporaryDirectory() as folder, media.upload.open("rb") as upload:
        try:
            copy = convert(upload, Path(folder))
        except Unusable as error:
            jobs.finish(lease, reason=error.reason)
            return
        with copy.path.open("rb") as file:
            name = store_media(media.school_id, File(file), copy.path.suffix)
    facts = {"kind": copy.kind, "content_type": copy.content_type, "duration_s": copy.duration_s}
    done = jobs.finish(lease, file=name, upload="", **facts)
    transaction.on_commit(partial(default_storage.delete, media.upload.name if done else name))
