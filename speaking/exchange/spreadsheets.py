"""Tables as CSV or as a workbook. Numbers stay numbers, and text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import IO, Any

from speaking.exchange.tables import letter

Value = str | int | float | date | None

_LONGEST_SHEET_NAME = 31
_WIDTHS = range(10, 61)
_NOT_FOR_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# Where Excel splits at semicolons it loses track of our quotes, so a cell may begin after one.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@＝＋－＠])|^(?=[\t\r\n])")
_NUMBER_OR_DATE = re.compile(r"[\s($.]*\d[\d\s.,:/%eE+()-]*")


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Value]]


def write_csv(table: Table, file: IO[bytes]) -> None:
    """With a byte order mark, without which Excel reads it in the computer's own code page.

    CSV has no types, so text that would be taken for a formula, a number or a date gets an
    apostrophe in front.
    """
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in (table.header, *table.rows))
    file.write(text.getvalue().encode("utf-8-sig", errors="replace"))


def _guarded(value: Value) -> Value:
    if not isinstance(value, str):
        return value
    return f"'{value}" if _NUMBER_OR_DATE.fullmatch(value) else _FORMULA.sub("'", value)


def write_workbook(tables: Sequence[Table], file: IO[bytes]) -> None:
    """One sheet for each table."""
    from speaking.exchange import excel

    book, bold = excel.Workbook(write_only=True), excel.Font(bold=True)
    for name, table in zip(sheet_names(table.title for table in tables), tables, strict=True):
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for at, column in enumerate(zip(table.header, *table.rows, strict=True)):
            longest = max(len(value) for value in column if isinstance(value, str))
            width = min(max(longest + 3, _WIDTHS[0]), _WIDTHS[-1])
            sheet.column_dimensions[letter(at)].width = width
        heads = [text_cell(sheet, text) for text in table.header]
        for cell in heads:
            cell.font = bold
        sheet.append(heads)
        for row in table.rows:
            sheet.append([text_cell(sheet, one) if isinstance(one, str) else one for one in row])
    book.save(file)


def text_cell(sheet: Any, text: str) -> Any:
    from speaking.exchange import excel

    escaped = _NOT_FOR_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    cell = excel.WriteOnlyCell(sheet, escaped or None)
    # Otherwise "=1+1" would be a formula, now or when she next edits the cell.
    cell.data_type, cell.number_format = "s" if text else "n", "@"
    return cell


def sheet_names(titles: Iterable[str]) -> Iterator[str]:
    """Excel wants short names that differ, without certain signs."""
    for number, title in enumerate(titles, start=1):
        plain = " ".join(re.sub(r"[^\w,.!&()-]|_|[^\0-\uffff]", " ", title).split())
        yield f"{number} {plain}"[:_LONGEST_SHEET_NAME].strip()
