"""Reads a school's list of guardians' answers: a row for each student, with a yes or a no."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO

from django.utils.translation import gettext as _

from speaking.exchange.columns import HEADER_WITHIN_ROWS
from speaking.exchange.drafts import BadFile, Unclear
from speaking.exchange.files import read_sheets
from speaking.exchange.tables import Row, Table
from speaking.exchange.text import quoted, squashed

# These are read back in, so they are never translated.
HEADINGS = ("Oracy number", "Name", "Consent")

_WHO = "(?:student|pupil|child|learner)s?"
_ADULT = "(?:parent|guardian|carer)(?:al|s)?"
_COLUMNS = {
    "number": "oracy(?:number|no|id)",
    "name": f"{_WHO}|(?:{_WHO})?(?:full)?name|nameof(?:the)?{_WHO}|nom|nombre|nome|姓名|氏名",
    "given": f"(?:{_WHO})?(?:first|given|fore)names?|vorname|prénom",
    "family": f"(?:{_WHO})?(?:last|family|sur)name|nachname|apellidos?",
    "answer": f"(?:{_ADULT}(?:or)?)*(?:has)?(?:consent(?:s|ed)?|permission|agree[ds]?|agreement)"
    "(?:given|received|status)?(?:yn|yesno)?|einwilligung|consentimiento|consentement|同意",
}
_COLUMN = re.compile("|".join(f"(?P<{name}>{heading})" for name, heading in _COLUMNS.items()))
_YES = re.compile("y|yes|true|1|agreed?|given|granted|ja|oui|s[ií]|sim|wahr|vrai|是|はい|[✓✔☑✅]")
_NO = re.compile(
    "n|no|false|0|refused|declined|denied|withdrawn|nein|non|não|falsch|faux|否|いいえ|[✗✘❌]"
)
_UNANSWERED = re.compile("[-–—?]*|n/a|pending|waiting|no (?:answer|reply)")
_TOTAL = re.compile(r"(?i)(?:grand )?totals?:?|count:?|# .*")


@dataclass(slots=True)
class ConsentList:
    agree: dict[int, bool] = field(default_factory=dict)
    """By the student's id."""
    unknown: list[str] = field(default_factory=list)
    """A note for each row that names nobody we know."""
    notes: list[str] = field(default_factory=list)


def read_consents(file: IO[bytes], students: Mapping[int, str]) -> ConsentList:
    """`students` has each one's name by her id. Raises `BadFile` if any row is in doubt."""
    tables, notes = read_sheets(file, _fit)
    headed = [(table, *found) for table in tables if (found := _header(table.rows))]
    if not headed:
        raise BadFile(
            _(
                "We found no header. Put a row above the students that names the columns "
                "“Name” and “Consent”."
            )
        )
    reader = _Reader(students, ConsentList(notes=notes))
    problems = [problem for sheet in headed for problem in reader.read(*sheet)]
    if problems:
        raise BadFile(problems)
    if not reader.found.agree and not reader.found.unknown:
        raise BadFile(_("The file holds no answers. Write yes or no under “Consent”."))
    return reader.found


class _Reader:
    def __init__(self, students: Mapping[int, str], found: ConsentList) -> None:
        self.students, self.found = students, found
        self.by_name = defaultdict(list)
        for student, name in students.items():
            self.by_name[_words(name)].append(student)

    def read(self, table: Table, header: Row, columns: list[tuple[str, int]]) -> Iterator[str]:
        """Yields the problems."""
        by_name = dict(columns)
        if len(by_name) < len(columns):
            cause = _("Two columns name the same thing. Rename or remove one.")
            yield Unclear(cause).at(table.place(header))
            return
        for row in table.rows:
            if row.number > header.number and row.cells != header.cells:
                try:
                    self._read_row(row, by_name, table.place(row))
                except Unclear as error:
                    yield error.at(table.place(row))

    def _read_row(self, row: Row, columns: dict[str, int], place: str) -> None:
        doubts = (row.doubts[at] for at in columns.values() if at in row.doubts)
        if doubt := row.fault or next(doubts, ""):
            raise Unclear(doubt)
        if _TOTAL.fullmatch(min(row.cells.items())[1]):
            return
        cells = defaultdict(str, {name: row.cells.get(at, "") for name, at in columns.items()})
        agrees = _answer(cells["answer"])
        if agrees is None:
            # As when "Lin, Mei" has no quotation marks around it, and pushes her answer along.
            if _is_answer(row.cells.get(columns["answer"] + 1, "")) and cells["name"]:
                raise Unclear(_("The answer is not under “Consent”."))
            return
        parts = (cells["given"], cells["family"])
        name = " ".join(parts) if all(parts) else " ".join([cells["name"], *parts]).strip()
        student = self._numbered(cells["number"], name) if cells["number"] else self._named(name)
        if student is None:
            self.found.unknown.append(f"{place}: {quoted(name)}")
        elif self.found.agree.setdefault(student, agrees) != agrees:
            raise Unclear(_("%(name)s has both a yes and a no.") % {"name": quoted(name)})

    def _numbered(self, number: str, name: str) -> int:
        """The name must agree, so that another school's list can never be taken for this one's."""
        digits = re.sub(r"[.,]00?$|[\s,.'’]", "", number)
        student = int(digits) if re.fullmatch("[0-9]{1,18}", digits) else 0
        if student not in self.students:
            raise Unclear(_("No student here has the number %(text)s.") % {"text": quoted(number)})
        if name and self.students[student] and _words(name) != _words(self.students[student]):
            raise Unclear(
                _("Number %(number)d is %(ours)s, not %(theirs)s.")
                % {
                    "number": student,
                    "ours": quoted(self.students[student]),
                    "theirs": quoted(name),
                }
            )
        return student

    def _named(self, name: str) -> int | None:
        if not _words(name):
            raise Unclear(_("There is an answer, but no name."))
        found = self.by_name.get(_words(name), [])
        if len(found) > 1:
            raise Unclear(
                _(
                    "%(count)d students are called %(name)s. Choose her class, or fill in the "
                    "class list that Oracy makes, which has a number for each."
                )
                % {"count": len(found), "name": quoted(name)}
            )
        return found[0] if found else None


def _words(name: str) -> tuple[str, ...]:
    """The same for "Lin, Mei" and "mei LIN". Accents count: they can tell two children apart."""
    plain = re.sub("['’`.]", "", unicodedata.normalize("NFKC", name).casefold())
    return tuple(sorted(re.findall(r"[^\s,;‐–-]+", plain)))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip(".!\ufe0f")


def _is_answer(text: str) -> bool:
    return bool(_YES.fullmatch(_plain(text)) or _NO.fullmatch(_plain(text)))


def _answer(text: str) -> bool | None:
    """An "x" is a tick in some countries and a cross in others, so it is neither."""
    if _is_answer(text):
        return bool(_YES.fullmatch(_plain(text)))
    if _UNANSWERED.fullmatch(_plain(text)):
        return None
    raise Unclear(_("Write yes or no under “Consent”, not %(text)s.") % {"text": quoted(text)})


def _header(rows: Iterable[Row]) -> tuple[Row, list[tuple[str, int]]] | None:
    for row, _within in zip(rows, range(HEADER_WITHIN_ROWS), strict=False):
        headings = {at: squashed(text.partition("(")[0][:100]) for at, text in row.cells.items()}
        found = ((_COLUMN.fullmatch(heading), at) for at, heading in headings.items())
        columns = [(str(match.lastgroup), at) for match, at in found if match]
        names = {name for name, _at in columns}
        if "answer" in names and (names & {"number", "name"} or names >= {"given", "family"}):
            return row, columns
    return None


def _fit(rows: Sequence[Row], _is_one_column: bool) -> tuple[int, bool]:
    found = _header(rows)
    return (len(found[1]) if found else 0), False
