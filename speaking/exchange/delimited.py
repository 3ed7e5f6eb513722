"""Reads CSV, whatever separates its cells."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from io import StringIO
from itertools import islice

from django.utils.translation import gettext as _

from speaking.exchange.columns import HEADER_WITHIN_ROWS, find_header, guess_header
from speaking.exchange.drafts import BadFile, Unclear
from speaking.exchange.tables import Row, Table, became_date, check_rows_read, lost_digits
from speaking.exchange.text import quoted

_ONE_COLUMN = "\0"
_SEPARATORS = "\t;,|" + _ONE_COLUMN
_HEAD_CHARACTERS = 100_000
_SEP_LINE = re.compile(r'(?i)"?sep=(.)"?[,;\t ]*(?:\r\n|\r|\n)')
_QUOTED = re.compile(r'"[^"]*"')

# What Excel writes for cells that it did not take as text.
_AS_TEXT = re.compile(r'="([^"]*)"|\'([=+@-].*)', re.DOTALL)
_FORMULA = re.compile(r"=(?:[A-Z][A-Z.]*\(|\$?[A-Z]{1,3}\$?\d)")
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_TIME = re.compile(r"(\d\d?:\d\d):00( [AP]M)?")


Fit = Callable[[Sequence[Row], bool], tuple[int, bool]]
"""Rates a file's first rows as one separator reads them. It is told if that is one column."""


def fit_for_tasks(rows: Sequence[Row], is_one_column: bool) -> tuple[int, bool]:
    if header := find_header(rows):
        # With one column, a comma in the rows is part of a sentence.
        return header.strength + 1, header.row.width > 1 or is_one_column
    header = guess_header(rows)
    return (1, len(header.fields) > 1) if header else (0, False)


def read_csv(text: str, fit: Fit = fit_for_tasks) -> Table:
    if given := _SEP_LINE.match(text):
        text, separator = text[given.end() :], given[1]
    else:
        separator = max(_SEPARATORS, key=lambda one: _fit(text[:_HEAD_CHARACTERS], one, fit))
    table = Table()
    for row in _rows(text, separator):
        table.rows.append(row)
        check_rows_read(len(table.rows))
    return table


def _fit(head: str, separator: str, fit: Fit) -> tuple[int, bool]:
    """How well a separator reads the header. Counting them would not do: keys are full of them."""
    try:
        rows = list(islice(_rows(head, separator), HEADER_WITHIN_ROWS))
    except BadFile:
        return -1, False
    return fit(rows, separator == _ONE_COLUMN)


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines: list[str] = []

    def remembered() -> Iterator[str]:
        for line in StringIO(text, newline=None):
            lines.append(line)
            yield line

    number, widest = 0, 0
    try:
        records = csv.reader(remembered(), delimiter=separator, skipinitialspace=True)
        for number, cells in enumerate(records, start=1):
            if any(cells):
                row = Row(number, width=len(cells))
                row.fault = _fault(lines, separator, 1 < widest < row.width)
                for column, cell in enumerate(cells):
                    if cell:
                        row.put(column, *_as_typed(cell.strip()))
                if row.cells:
                    yield row
                if not row.fault:
                    widest = max(widest, len(cells))
            lines.clear()
    except csv.Error as error:
        cause = Unclear(_("A cell is far too long. Is a closing quotation mark missing?"))
        raise BadFile(cause.at(Table().place(Row(number + 1)))) from error


def _fault(lines: list[str], separator: str, too_wide: bool) -> str:
    if len(lines) > 1 or lines[0].count('"') % 2:
        try:
            list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return _("A cell begins with a quotation mark that is never closed.")
    if too_wide:
        bare = _QUOTED.sub("x", "".join(lines))
        spaced, tight = (re.search(re.escape(separator) + after, bare) for after in (r" \w", r"\S"))
        if spaced and tight and separator in ",;":
            return _(
                "The row has more cells than the header. "
                "Put quotation marks around any cell that holds a “%(separator)s”."
            ) % {"separator": separator}
    return ""


def _as_typed(cell: str) -> tuple[str, str]:
    """The cell's text, and any reason to doubt it."""
    if cell[:1].isalpha() and len(cell) > len("Jan-25"):
        return cell, ""
    if found := _AS_TEXT.fullmatch(cell):
        return found[1] or found[2] or "", ""
    if found := _TIME.fullmatch(cell):
        return found[1] + (found[2] or ""), ""
    if _FORMULA.match(cell):
        doubt = _("%(text)s is a formula. Put its result in the cell instead.")
        return cell, doubt % {"text": quoted(cell)}
    if _DATE.fullmatch(cell):
        return cell, became_date(cell)
    return cell, lost_digits() if _ROUNDED.fullmatch(cell) else ""
