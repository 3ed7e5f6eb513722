"""Reads the cells of one row under its header."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from speaking.exchange.checks import check_title
from speaking.exchange.columns import CONTENT, CUES, Field, Header
from speaking.exchange.drafts import LEVELS, Spec, Unclear
from speaking.exchange.entries import Entry, kind_named
from speaking.exchange.tables import Row
from speaking.exchange.text import quoted, squashed
from speaking.exchange.unit_file import load_json

_TRACKS = (
    dict.fromkeys(["easy", "easier", "basic", "simple", "low", "e"], "easy")
    | dict.fromkeys(["hard", "harder", "difficult", "advanced", "challenge", "high", "h"], "hard")
    | dict.fromkeys(["both", "all", "any", "everyone", "none", "easyhard", "easyandhard"], "")
)
_MATCHES = dict.fromkeys(
    ["wording", "bywording", "words", "exact", "exactly", "exactwords", "exactwording"], "wording"
) | dict.fromkeys(["meaning", "bymeaning", "samemeaning"], "meaning")
_NOTHING = re.compile(r"(?i)[-–—]+|n/a|```\w*")
_BULLET = re.compile(r"^(?:[•·*–-]|\d\d?\)|\d\d?\.) ")


@dataclass(slots=True)
class Reading:
    entry: Entry
    unit: str = ""
    level: str = ""


def cells_by_field(row: Row, header: Header) -> dict[Field, list[str]]:
    found: dict[Field, list[str]] = {}
    for column, field in header.fields.items():
        if (text := row.cells.get(column)) and (
            field is Field.UNIT or not _NOTHING.fullmatch(text)
        ):
            found.setdefault(field, []).append(text)
    return found


def has_task(cells: dict[Field, list[str]]) -> bool:
    return not CONTENT.isdisjoint(cells)


def listed_in(cells: dict[Field, list[str]], field: Field) -> list[str]:
    items = []
    for cell in cells.get(field, []):
        lines = list(filter(None, cell.splitlines()))
        listed = len(lines) > 1 and all(map(_BULLET.match, lines))
        items += [_BULLET.sub("", line) for line in lines] if listed else lines
    return items


def read_row(row: Row, header: Header, kind: str | None = None) -> Reading:
    """`kind` is for a row that gives none. Raises `Unclear`."""
    cells = cells_by_field(row, header)
    one = {field: texts[0] for field, texts in cells.items()}
    entry = Entry(kind, [one[cue] for cue in CUES if cue in one], listed_in(cells, Field.ANSWERS))
    reading = Reading(entry)
    entry.source = one.get(Field.SOURCE, "")
    entry.key_points = listed_in(cells, Field.KEY_POINTS)
    entry.is_question = _is_question(row, header, one)
    if Field.KIND in one:
        entry.kind = _kind(one[Field.KIND])
    if Field.OTHER in one:
        entry.fields = _other_fields(one[Field.OTHER])
    if Field.PATTERN in one:
        entry.fields["pattern"] = one[Field.PATTERN]
    if Field.MATCH in one:
        entry.fields["match"] = _match(one[Field.MATCH])
    # "Level" and "Difficulty" each head both sorts of column.
    for field in (Field.LEVEL, Field.TRACK):
        if field in one:
            _set_level_or_track(reading, one[field], field)
    if Field.UNIT in one:
        reading.unit = " ".join(one[Field.UNIT].split())
        check_title(reading.unit)
    return reading


def _is_question(row: Row, header: Header, one: dict[Field, str]) -> bool:
    if Field.TEXT not in one:
        return Field.QUESTION in one or Field.ANSWERS in header.fields.values()
    # Its answer may have been left out, or stand under a heading that we do not know.
    may_have_answer = Field.ANSWERS in header.fields.values() or row.cells.keys() - header.fields
    return bool(may_have_answer) and one[Field.TEXT].endswith("?")


def _kind(name: str) -> str:
    if kind := kind_named(name):
        return kind
    raise Unclear(
        _(
            "%(name)s is not a kind of task. "
            "Write read aloud, short answer, fill in the blank, word order, "
            "open answer or role-play."
        )
        % {"name": quoted(name)}
    )


def _match(name: str) -> str:
    if match := _MATCHES.get(squashed(name)):
        return match
    raise Unclear(_("Match is “wording” or “meaning”, not %(name)s.") % {"name": quoted(name)})


def _set_level_or_track(reading: Reading, text: str, field: Field) -> None:
    levels = set(re.findall(r"\b[ABC][12]\b", text.upper()))
    if len(levels) == 1:
        reading.level = levels.pop()
    elif (track := _TRACKS.get(squashed(text))) is not None:
        if track:
            reading.entry.fields["track"] = track
    elif field is Field.LEVEL:
        raise Unclear(
            _("%(text)s is not a level. Write one of %(levels)s, or leave it empty.")
            % {"text": quoted(text), "levels": ", ".join(LEVELS)}
        )
    else:
        raise Unclear(
            _("%(text)s is not a track. Write easy or hard, or leave it empty for both.")
            % {"text": quoted(text)}
        )


def _other_fields(text: str) -> Spec:
    fields = load_json(text) if text.startswith("{") else None
    if not isinstance(fields, dict) or "kind" in fields:
        raise Unclear(_("“Other fields” is written by an export. Leave it as it was, or empty."))
    return fields
