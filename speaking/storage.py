"""Where recordings are kept."""

import logging
import os
import uuid
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils.translation import gettext as _

from speaking.errors import StorageUnavailable
from speaking.models import Person

logger = logging.getLogger(__name__)


class DurableFolderStorage(FileSystemStorage):
    """A local folder whose `save` returns only when the file would survive a power cut."""

    def save(self, name: str | None, content: File, max_length: int | None = None) -> str:  # type: ignore[override]
        name = super().save(name, content, max_length)
        path, root = Path(self.path(name)), Path(self.location)
        # A new file is found through its folders, and any of them may be new too.
        for entry in (path, *path.parents[: path.parents.index(root) + 2]):
            descriptor = os.open(entry, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return name


def store_recording(student: Person, audio: File, suffix: str = "") -> str:
    """Save audio in the student's own folder, under a name that no client chose."""
    return _store(f"{student.school_id}/{student.pk}", audio, suffix)


def store_voice(school_id: int, audio: File, suffix: str = "") -> str:
    return _store(f"{school_id}/voices", audio, suffix)


def store_media(school_id: int, file: File, suffix: str = "") -> str:
    return _store(f"{school_id}/media", file, suffix)


def store_weights(school_id: int, file: File) -> str:
    return _store(f"{school_id}/models", file, ".onnx")


def _store(folder: str, audio: File, suffix: str) -> str:
    name = f"{folder}/{uuid.uuid4().hex}{suffix}"
    try:
        return default_storage.save(name, audio)
    except OSError as error:
        logger.exception("Could not store a recording")
        if default_storage.exists(name):
            default_storage.delete(name)
        raise StorageUnavailable(
            _("The server could not store the recording. It will be sent again later.")
        ) from error
