"""Tells what a file is from its content, since names often lie, and reads it."""

import io
import re
from pathlib import Path, PureWindowsPath
from typing import IO

from django.utils.text import slugify
from django.utils.translation import gettext as _

from speaking.exchange import archives, unit_file
from speaking.exchange.delimited import Fit, read_csv
from speaking.exchange.drafts import BadFile, UnitDraft
from speaking.exchange.limits import MAX_FILE_BYTES, MAX_SHEET_BYTES, MAX_TEXT_BYTES
from speaking.exchange.sheet_import import read_tables
from speaking.exchange.tables import Table
from speaking.exchange.text import decode, tidy

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".zip", ".json")
ACCEPT = ",".join(SUFFIXES)

_ZIP = b"PK"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_NOT_TEXT = re.compile(rb"%PDF|\{\\rtf|\x89PNG|\xff\xd8\xff|GIF8|RIFF|ID3|OggS|\x1f\x8b|....ftyp")
_LONGEST_KEY = 90


def read(file: IO[bytes], name: str) -> list[UnitDraft]:
    """All the units in a seekable file, or `BadFile`. Keep it open while their media is read."""
    return _read(file, name, lambda path: None)


def read_path(path: Path) -> dict[str, UnitDraft]:
    """The units of a file, or of each file in a folder, by keys made from the files' names."""
    paths = sorted(filter(_is_importable, path.iterdir())) if path.is_dir() else [path]
    if not paths:
        raise BadFile(_("%(folder)s holds no files to import.") % {"folder": path})
    units: dict[str, UnitDraft] = {}
    problems = []
    for one in paths:
        try:
            archives.check_size(one.stat().st_size, MAX_FILE_BYTES)
            drafts = _read(io.BytesIO(one.read_bytes()), one.name, unit_file.beside(one))
        except OSError as error:
            problems.append(f"{one}: {error.strerror}")
        except BadFile as error:
            problems += [f"{one.name}: {problem}" for problem in error.problems]
        else:
            stem = _stem(one.resolve().parent.name if one.name == unit_file.MANIFEST else one.name)
            for draft in drafts:
                units[_key(stem if len(drafts) == 1 else f"{stem} {draft.title}", units)] = draft
    if problems:
        raise BadFile(problems)
    return units


def _is_importable(path: Path) -> bool:
    # Excel keeps a "~$" file beside each workbook that is open.
    return path.suffix.lower() in SUFFIXES and path.is_file() and path.name[0] not in ".~"


def _key(name: str, taken: dict[str, UnitDraft]) -> str:
    base = slugify(name.replace("/", " "))[:_LONGEST_KEY] or "unit"
    keys = (f"{base}-{number}" if number > 1 else base for number in range(1, len(taken) + 2))
    return next(key for key in keys if key not in taken)


def _stem(name: str) -> str:
    return PureWindowsPath(name).stem.removesuffix(".oracy")


def read_sheets(file: IO[bytes], fit: Fit) -> tuple[list[Table], list[str]]:
    """A CSV file or a workbook, whatever it lists, and notes on it. Raises `BadFile`."""
    if archive := _archive_of(file):
        return _read_workbook(file, archive)
    text, notes = _text_of(file)
    return [read_csv(text, fit)], notes


def _read(file: IO[bytes], name: str, find: unit_file.Finder) -> list[UnitDraft]:
    title = " ".join(tidy(_stem(name).replace("_", " ")).split()) or _("Imported unit")
    if archive := _archive_of(file):
        if manifest := unit_file.manifest_in(archive):
            return [unit_file.read_packed(archive, manifest)]
        tables, notes = _read_workbook(file, archive)
        return read_tables(tables, title, notes)
    text, notes = _text_of(file)
    if name.lower().endswith(".json") or re.match(r'\s*(?:\{|\[\s*[{["])', text):
        return [unit_file.read_json(text, find)]
    return read_tables([read_csv(text)], title, notes)


def _archive_of(file: IO[bytes]) -> archives.Archive | None:
    """None for a file that may be text."""
    archives.check_size(file.seek(0, io.SEEK_END), MAX_FILE_BYTES)
    file.seek(0)
    head = file.read(8)
    if head.startswith(_ZIP) and head[2:3] < b" ":
        with archives.reading():
            return archives.Archive(file)
    if head.startswith(_OLD_OFFICE):
        raise BadFile(
            _(
                "This is an old Office file, such as .xls, or one with a password. "
                "Save it as an Excel workbook (.xlsx) with no password, or as CSV."
            )
        )
    if _NOT_TEXT.match(head):
        raise _wrong_file()
    return None


def _text_of(file: IO[bytes]) -> tuple[str, list[str]]:
    archives.check_size(file.seek(0, io.SEEK_END), MAX_TEXT_BYTES)
    file.seek(0)
    text, notes = decode(file.read())
    if re.match(r"(?i)\s*<(?:\?xml|!doctype|html|table)", text):
        raise _wrong_file()
    return text, notes


def _read_workbook(file: IO[bytes], archive: archives.Archive) -> tuple[list[Table], list[str]]:
    if not any(name.startswith("xl/") and name.endswith(".xml") for name in archive.namelist()):
        raise _wrong_file()
    if "xl/workbook.bin" in archive.namelist():
        raise _wrong_file()
    archives.check_size(file.seek(0, io.SEEK_END), MAX_SHEET_BYTES)
    from speaking.exchange.workbooks import read_workbook

    return read_workbook(file)


def _wrong_file() -> BadFile:
    return BadFile(
        _(
            "This is not a CSV file, an Excel workbook (.xlsx) or a unit file. From another "
            "spreadsheet, save it as .xlsx or CSV. From a document, copy the list and paste it."
        )
    )
