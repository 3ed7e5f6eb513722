"""Files that are written for one request."""

import os
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO

from django.core.files import File
from django.http import HttpResponseBase

from lms_plugin.web.audio import streamed

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def download(write: Callable[[IO[bytes]], None], name: str, kind: str) -> HttpResponseBase:
    """`name` is plain ASCII, with no quotes."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    write(file)
    size = file.seek(0, os.SEEK_END)
    response = streamed(File(file), kind, range(size))
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
