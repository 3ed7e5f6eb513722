"""Writes units as a workbook that a teacher can edit and import again."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from django.utils.translation import gettext as _

from speaking.exchange.columns import LISTS, Field, Header
from speaking.exchange.drafts import BadFile, Spec, Unclear, UnitDraft
from speaking.exchange.entries import task_of
from speaking.exchange.rows import read_row
from speaking.exchange.spreadsheets import sheet_names, text_cell
from speaking.exchange.tables import Row, letter

# These are read back in, so they are never translated.
_COLUMNS = {
    Field.UNIT: ("Unit", 22),
    Field.LEVEL: ("Level", 7),
    Field.KIND: ("Kind", 17),
    Field.PROMPT: ("Prompt", 40),
    Field.TEXT: ("Text", 44),
    Field.ANSWERS: ("Answers", 44),
    Field.SOURCE: ("Source", 44),
    Field.KEY_POINTS: ("Key points", 44),
    Field.TRACK: ("Track", 8),
    Field.MATCH: ("Match", 10),
    Field.PATTERN: ("Pattern", 20),
    Field.OTHER: ("Other fields", 20),
}
_KIND_NAMES = {
    "read_aloud": "read aloud",
    "short_answer": "short answer",
    "fill_blank": "fill in the blank",
    "word_order": "word order",
    "open_answer": "open answer",
    "role_play": "role-play",
}
_CHOICES = {
    Field.KIND: ",".join(_KIND_NAMES.values()),
    Field.TRACK: "easy,hard",
    Field.MATCH: "wording,meaning",
}
_HEADER = Header(Row(0), dict(enumerate(_COLUMNS)))
_LONGEST_CELL = 32_767

_EXAMPLES: list[Spec] = [
    {"kind": "read_aloud", "text": "My sister walks to school every day."},
    {
        "kind": "short_answer",
        "prompt": "What is the day after Monday?",
        "answers": ["(It is) Tuesday.", "The day after Monday is Tuesday."],
    },
    {"kind": "fill_blank", "text": "Yesterday I [went|walked] to the park.", "track": "easy"},
    {"kind": "word_order", "answers": ["Where does your sister live?"], "track": "hard"},
    {
        "kind": "open_answer",
        "prompt": "Tell the story in your own words.",
        "source": "Ben missed his bus. He borrowed a bicycle, and got to school on time.",
        "key_points": ["Ben missed the bus.", "He borrowed a bicycle.", "He was not late."],
    },
    {"kind": "role_play", "scenario": "hotel"},
]


def write_template(file: IO[bytes]) -> None:
    """An empty sheet, but for one example of each kind."""
    _write([UnitDraft("My first unit", "A1", _EXAMPLES)], file, list(_COLUMNS)[:-2])


def write_sheet(drafts: Sequence[UnitDraft], file: IO[bytes]) -> None:
    """One sheet for each unit, without its settings and its media files.

    Raises `BadFile` if a task is more than a cell can hold.
    """
    _write(drafts, file, list(_COLUMNS))


def _write(drafts: Sequence[UnitDraft], file: IO[bytes], fields: list[Field]) -> None:
    from speaking.exchange import excel

    units = [list(_rows(draft)) for draft in drafts]
    book = excel.Workbook(write_only=True)
    wrapped, bold = excel.Alignment(wrap_text=True, vertical="top"), excel.Font(bold=True)

    def as_text(sheet: Any, texts: Iterable[str], font: Any = None) -> Iterator[Any]:
        for text in texts:
            cell = text_cell(sheet, text)
            cell.alignment = wrapped
            if font:
                cell.font = font
            yield cell

    for name, rows in zip(sheet_names(draft.title for draft in drafts), units, strict=True):
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for at, field in enumerate(fields):
            column = sheet.column_dimensions[letter(at)]
            # As text, the rows that she adds keep "1/2" and "7:45" as she types them.
            column.width, column.number_format = _COLUMNS[field][1], "@"
            column.alignment = wrapped
            if field in _CHOICES:
                choices = excel.DataValidation("list", f'"{_CHOICES[field]}"', allow_blank=True)
                choices.add(f"{letter(at)}2:{letter(at)}5001")
                sheet.data_validations.append(choices)
        sheet.append(list(as_text(sheet, (_COLUMNS[field][0] for field in fields), font=bold)))
        for row in rows:
            sheet.append(list(as_text(sheet, (row.get(field, "") for field in fields))))
    book.save(file)


def _rows(draft: UnitDraft) -> Iterator[dict[Field, str]]:
    for number, spec in enumerate(draft.tasks, start=1):
        cells = _cells({key: value for key, value in spec.items() if value not in (None, "", [])})
        if max(map(len, cells.values())) > _LONGEST_CELL:
            raise BadFile(
                _("Task %(number)d is too long for a spreadsheet. Export a unit file instead.")
                % {"number": number}
            )
        yield {Field.UNIT: draft.title, Field.LEVEL: draft.level} | cells


def _cells(spec: Spec) -> dict[Field, str]:
    """What the usual columns would not give back exactly is kept as JSON in "Other fields"."""
    usual = set(_COLUMNS) - {Field.UNIT, Field.LEVEL, Field.KIND, Field.OTHER}
    for used in (usual, usual.difference(LISTS), {Field.TRACK}):
        cells = _in_columns(spec, used)
        row = Row(0)
        for column, field in _HEADER.fields.items():
            row.put(column, cells.get(field, ""))
        try:
            is_plain = not row.doubts and not any("_x" in text for text in cells.values())
            if is_plain and task_of(read_row(row, _HEADER).entry) == spec:
                return cells
        except Unclear:
            continue
    return _in_columns(spec, set(), ascii_only=True)


def _in_columns(spec: Spec, used: set[Field], ascii_only: bool = False) -> dict[Field, str]:
    if Field.SOURCE in used and isinstance(spec.get("scenario"), str):
        spec = {Field.SOURCE if key == "scenario" else key: value for key, value in spec.items()}
    cells = {
        field: "\n".join(value) if isinstance(value := spec[field], list) else str(value)
        for field in used
        if field in spec
    }
    if rest := {key: value for key, value in spec.items() if key != "kind" and key not in used}:
        written = json.dumps(rest, ensure_ascii=ascii_only)
        # JSON's own escapes survive the tidying of spaces, and Excel's escapes.
        written = written.replace("  ", r" \u0020").replace("_x", r"_\u0078")
        cells[Field.OTHER] = written.replace("\x7f", r"\u007f")
    return cells | {Field.KIND: _KIND_NAMES[spec["kind"]]}
