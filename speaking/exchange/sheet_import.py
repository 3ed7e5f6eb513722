"""Turns the sheets of a file into units, or into a list of all that is wrong with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from unicodedata import normalize

from django.utils.translation import gettext as _

from speaking.exchange.blanks import has_blank, is_gapped
from speaking.exchange.columns import (
    CUES,
    LISTS,
    Field,
    Header,
    find_header,
    guess_header,
    header_of,
)
from speaking.exchange.drafts import BadFile, Spec, Unclear, UnitDraft
from speaking.exchange.entries import kind_named, task_of
from speaking.exchange.limits import MAX_PROBLEMS, MAX_ROWS, MAX_TITLE_CHARACTERS, MAX_UNITS
from speaking.exchange.rows import cells_by_field, has_task, listed_in, read_row
from speaking.exchange.tables import Row, Table, letter, too_many_rows
from speaking.exchange.text import quoted
from speaking.limits import MAX_TASKS

_ROW_NUMBER = re.compile(r"\W?\d+\W?|\w[.)]")
_UNNAMED_SHEET = re.compile(
    r"(?i)(?:sheet|tabelle|hoja|feuil|foglio|planilha|лист|シート|工作表) ?\d*"
)


@dataclass(slots=True)
class _Item:
    """The row of one task, with the answers of any rows that are merged with it."""

    row: Row
    header: Header
    unit: str
    more_answers: list[str] = field(default_factory=list)
    more_points: list[str] = field(default_factory=list)


@dataclass
class SheetReader:
    """Reads one sheet. `kind` is for the rows that give none."""

    table: Table
    header: Header
    kind: str | None = None
    problems: list[tuple[int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unread: dict[int, str] = field(default_factory=dict)
    """A note for each column that holds something, and is left out."""
    items: list[_Item] = field(default_factory=list)

    def __post_init__(self) -> None:
        header, unit = self.header, ""
        spellings: dict[str, str] = {}
        self._check_header(header)
        if above := [row for row in self.table.rows if row.number < header.row.number]:
            note = _("%(place)s is the header, so the rows above it were left out.")
            self.notes.append(note % {"place": self.table.place(header.row)})
        for row in self.table.rows[len(above) + bool(header.row.number) :]:
            if row.cells == header.row.cells:
                continue
            if (another := header_of(row)).strength > 1 and another.fields.keys() >= set(row.cells):
                self._check_header(header := another)
                continue
            cells = cells_by_field(row, header)
            if self._is_heading(row, header):
                self._leave_out(row)
            elif self._continues(row, header):
                self.items[-1].more_answers += listed_in(cells, Field.ANSWERS)
                self.items[-1].more_points += listed_in(cells, Field.KEY_POINTS)
                self._check_cells(row, header)
            else:
                if Field.UNIT in cells:
                    name = " ".join(cells[Field.UNIT][0].split())
                    unit = spellings.setdefault(normalize("NFKC", name).casefold().strip("."), name)
                if has_task(cells):
                    self.items.append(_Item(row, header, unit))
                else:
                    self._without_task(row, header)

    def tasks(self) -> Iterator[tuple[str, str, Spec]]:
        """Each good task with its unit and level. The others are added to `problems`."""
        levels: dict[str, str] = {}
        for item in self.items:
            if not self._check_cells(item.row, item.header):
                continue
            try:
                reading = read_row(item.row, item.header, self.kind)
                reading.entry.answers += item.more_answers
                reading.entry.key_points += item.more_points
                spec = task_of(reading.entry)
            except Unclear as error:
                self._complain(item.row, str(error))
                continue
            self._note_unused(item, spec)
            levels[item.unit] = reading.level or levels.get(item.unit, "")
            yield item.unit, levels[item.unit], spec

    def report(self) -> list[str]:
        """The problems in order. A heading that was not understood may be their cause."""
        found = [problem for _row, problem in sorted(self.problems)]
        return [*found, *self.unread.values()] if found else []

    def _complain(self, row: Row, cause: str, column: int | None = None) -> None:
        self.problems.append((row.number, Unclear(cause).at(self.table.place(row, column))))

    def _leave_out(self, row: Row) -> None:
        note = _("%(place)s holds no task, and was left out: %(text)s")
        text = quoted(" ".join(row.cells.values()))
        self.notes.append(note % {"place": self.table.place(row), "text": text})

    def _note_unused(self, item: _Item, spec: Spec) -> None:
        """Beside a closed task, a "Source" is more likely the book that it came from."""
        for column, held in item.header.fields.items():
            is_open = held is Field.SOURCE and column in item.row.cells
            if is_open and not spec.keys() & {held, "scenario"}:
                note = _("%(place)s: only an open answer uses the column %(heading)s.") % {
                    "place": self.table.place(item.row, column),
                    "heading": quoted(item.header.row.cells.get(column, "")),
                }
                self.unread.setdefault(column, note)

    def _check_header(self, header: Header) -> None:
        by_field = sorted((held, column) for column, held in header.fields.items())
        for (held, first), (again, second) in pairwise(by_field):
            if held is again and held not in (*LISTS, Field.ASIDE):
                cause = _("Columns %(first)s and %(second)s name the same thing. Rename one.")
                letters = {"first": letter(first), "second": letter(second)}
                self._complain(header.row, cause % letters)

    def _is_heading(self, row: Row, header: Header) -> bool:
        """A comment, or a title that is merged across the table."""
        column, text = min(row.cells.items())
        if text.startswith("# ") and column <= header.first:
            return True
        spanned = [at for at in header.fields if column <= at <= row.spans.get(column, column)]
        return len(row.cells) == 1 and len(spanned) > 1 and not has_blank(text)

    def _continues(self, row: Row, header: Header) -> bool:
        """Whether the row only adds answers to a question that is merged down to it."""
        cues = {at: held for at, held in header.fields.items() if held in CUES and at in row.cells}
        if not (self.items and cues and row.from_above.issuperset(cues)):
            return False
        # One instruction may stand beside many sentences to put in order.
        kind = kind_named(cells_by_field(row, header).get(Field.KIND, [""])[0])
        return kind != "word_order" or Field.TEXT in cues.values()

    def _without_task(self, row: Row, header: Header) -> None:
        prepared = (Field.UNIT, Field.ASIDE, Field.LEVEL, Field.TRACK, Field.MATCH)
        if all(
            (header.fields.get(column) in prepared and not _looks_like_task(text))
            or _ROW_NUMBER.fullmatch(text)
            or not any(map(str.isalnum, text))
            for column, text in row.cells.items()
        ):
            return
        if row.fault or any(_looks_like_task(t) or kind_named(t) for t in row.cells.values()):
            cause = _("The row has nothing in the columns for a question, a text or an answer.")
            self._complain(row, row.fault or cause)
        else:
            self._leave_out(row)

    def _check_cells(self, row: Row, header: Header) -> bool:
        if row.fault:
            self._complain(row, row.fault)
            return False
        before = len(self.problems)
        for column, text in row.cells.items():
            if column in header.fields:
                if column in row.doubts and header.fields[column] is not Field.ASIDE:
                    self._complain(row, row.doubts[column], column)
            elif column < header.first and _ROW_NUMBER.fullmatch(text):
                continue
            elif column not in header.row.cells and column - 1 in header.fields:
                cause = _(
                    "%(text)s has no heading above it. Name its column, as “Answer 2” or “Notes”. "
                    "In a CSV file, put quotation marks around a cell that holds a comma."
                )
                self._complain(row, cause % {"text": quoted(text)}, column)
            elif column not in self.unread:
                note = _("%(place)s: the column %(heading)s is not one of ours, and is left out.")
                self.unread[column] = note % {
                    "place": self.table.place(header.row if header.row.number else row, column),
                    "heading": quoted(header.row.cells.get(column, text)),
                }
        return len(self.problems) == before


def read_tables(tables: Sequence[Table], title: str, notes: Sequence[str] = ()) -> list[UnitDraft]:
    """`title` is for tasks that name no unit. The first unit carries the notes."""
    readers, problems, notes = [], [], list(notes)
    headers = [(table, find_header(table.rows)) for table in tables if table.rows]
    if len(headers) == 1 and not headers[0][1]:
        headers = [(headers[0][0], guess_header(headers[0][0].rows))]
    for table, header in headers:
        if header:
            readers.append(SheetReader(table, header))
        elif not any(found for _table, found in headers) or _holds_tasks(table):
            problems.append(_no_header(table))
        else:
            note = _("The sheet %(sheet)s has no header, and was left out.")
            notes.append(note % {"sheet": quoted(table.name)})
    if sum(len(reader.items) for reader in readers) > MAX_ROWS:
        raise too_many_rows()
    several = sum(bool(reader.items) for reader in readers) > 1
    drafts: list[UnitDraft] = []
    for reader in readers:
        name = reader.table.name
        named = f"{title} ({name})" if _UNNAMED_SHEET.fullmatch(name) else name
        drafts += _units(reader, named if several else title)
        problems += reader.report()
        notes += [*reader.unread.values(), *reader.notes]
    if problems or not drafts:
        raise BadFile(problems or [_("The file holds no tasks."), *notes])
    if len(drafts) > MAX_UNITS:
        raise BadFile(
            _("The file would make %(count)d units, and the limit is %(limit)d.")
            % {"count": len(drafts), "limit": MAX_UNITS}
        )
    drafts[0].notes[:0] = notes[:MAX_PROBLEMS]
    return drafts


def _units(reader: SheetReader, title: str) -> Iterator[UnitDraft]:
    units: dict[str, dict[str, list[Spec]]] = {}
    for unit, level, spec in reader.tasks():
        units.setdefault(unit or title, {}).setdefault(level, []).append(spec)
    for unit, levels in units.items():
        if len(levels) > 1 and (first := levels.pop("", None)):
            next(iter(levels.values()))[:0] = first
        for level, tasks in levels.items():
            yield from _in_parts(f"{unit} ({level})" if len(levels) > 1 else unit, level, tasks)


def _in_parts(title: str, level: str, tasks: list[Spec]) -> Iterator[UnitDraft]:
    """Parts of even size, so that 101 tasks do not leave a unit of one."""
    count = -(-len(tasks) // MAX_TASKS)
    if count == 1:
        yield UnitDraft(title[:MAX_TITLE_CHARACTERS], level, tasks)
        return
    note = _("A unit holds at most %(limit)d tasks, so %(title)s became %(count)d units.")
    notes = [note % {"limit": MAX_TASKS, "title": quoted(title), "count": count}]
    for part in range(count):
        # Padded, so that the parts sort in order.
        suffix = f" ({part + 1:0{len(str(count))}}/{count})"
        share = tasks[len(tasks) * part // count : len(tasks) * (part + 1) // count]
        name = title[: MAX_TITLE_CHARACTERS - len(suffix)] + suffix
        yield UnitDraft(name, level, share, notes=[] if part else notes)


def _looks_like_task(text: str) -> bool:
    return "?" in text or is_gapped(text) or bool(re.search(r"[,;]\S", text))


def _holds_tasks(table: Table) -> bool:
    """Tells tasks that lack a header from a sheet of instructions or of names."""
    like_tasks = sum(any(map(_looks_like_task, row.cells.values())) for row in table.rows)
    return like_tasks * 2 >= len(table.rows)


def _no_header(table: Table) -> str:
    cause = _(
        "We found no header. This row begins with %(text)s. Put a row above the tasks that names "
        "the columns, such as Kind, Question, Answer."
    )
    first = table.rows[0]
    return Unclear(cause % {"text": quoted(min(first.cells.items())[1])}).at(table.place(first))
