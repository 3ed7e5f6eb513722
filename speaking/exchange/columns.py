"""Finds a sheet's header, and what each of its columns holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

from speaking.exchange.blanks import is_gapped
from speaking.exchange.limits import MAX_COLUMNS
from speaking.exchange.tables import Row
from speaking.exchange.text import squashed

HEADER_WITHIN_ROWS = 50
_LONGEST_HEADING = 100


class Field(StrEnum):
    UNIT = "unit"
    LEVEL = "level"
    KIND = "kind"
    PROMPT = "prompt"
    QUESTION = "question"
    TEXT = "text"
    ANSWERS = "answers"
    SOURCE = "source"
    """What an open answer is about, or the name of a role-play's scenario."""
    KEY_POINTS = "key_points"
    MATCH = "match"
    PATTERN = "pattern"
    TRACK = "track"
    OTHER = "other"
    TASK = "task"
    """The text if no other column is, and otherwise a number or a name."""
    ASIDE = "aside"
    """The teacher's own numbers and notes."""


CUES = (Field.PROMPT, Field.QUESTION, Field.TEXT)
CONTENT = frozenset([*CUES, Field.TASK, Field.ANSWERS, Field.SOURCE, Field.KEY_POINTS, Field.OTHER])
LISTS = (Field.ANSWERS, Field.KEY_POINTS)
"""These may fill several columns."""

_RIGHT = "(?:correct|right|accepted|acceptable|expected|model|possible|sample|suggested|target)"
_FURTHER = "(?:other|alt|alternative|alternate|additional|extra|more|also|first|second|third)"
# Each is matched against a heading's letters alone.
_HEADINGS = {
    Field.UNIT: "(?:unit|lesson)(?:title|name|no|number)?|einheit|unidad|unité",
    Field.LEVEL: "(?:cefr?)?level|cefr?|niveau|nivel",
    Field.KIND: "(?:task|question|exercise|activity|item)?(?:kind|type)"
    "|(?:kind|type)of(?:task|question|exercise|activity)|typ|tipo",
    Field.PROMPT: "prompts?(?:text)?|instructions?|directions?|cue",
    Field.QUESTION: "questions?(?:text)?|q|(?:question|prompt)(?:or)?(?:question|prompt|sentence)"
    "|frage|pregunta|pergunta|domanda|вопрос|問題|问题|質問",
    Field.TEXT: "(?:texts?|sentences?|passages?|phrases?)(?:toread|with(?:a|the)?(?:blank|gap)s?)?"
    "|(?:text|sentence)(?:or)?(?:question|prompt|sentence|text)|readingtext|tasktext"
    "|(?:scrambled|jumbled|shuffled|mixed)(?:words|sentence)?|words|satz|frase|texto|texte",
    Field.ANSWERS: f"{_FURTHER}?{_RIGHT}?(?:answers?|responses?|solutions?|(?:answer)?keys?)"
    f"|{_FURTHER}?{_RIGHT}(?:sentences?|orders?|words?)|{_FURTHER}?(?:correct|accepted|accept)"
    "|alternatives?|alt|ans|a|missingwords?"
    "|antwort(?:en)?|lösung|respuestas?|réponses?|respostas?|risposta|ответ|答え|答案|解答|正解",
    Field.SOURCE: "(?:source|story|transcript|scenario)(?:text|name)?"
    "|(?:text)?to(?:interpret|translate)",
    Field.KEY_POINTS: "(?:key|main|content)(?:point|idea)s?",
    Field.MATCH: "match(?:ing)?(?:by|type|mode)?",
    Field.PATTERN: "(?:answer)?pattern|regexp?|regularexpression",
    Field.TRACK: "track|difficulty(?:level)?|easy(?:or)?hard",
    Field.OTHER: "otherfields",
    Field.TASK: "tasks?|items?|exercises?|content",
    Field.ASIDE: "(?:task|question|item|row)?(?:no|nr|num|number|id)|n|nº|"
    "|(?:teachers?|my)?(?:notes?|comments?|remarks?)",
}
_NAMED = re.compile("|".join(f"(?P<{field}>{names})" for field, names in _HEADINGS.items()))
_SENTENCE_END = re.compile(r"""[.?!…]["'”’)]?$""")
_UNSPLIT = re.compile(r"\t|[,;][^\s\d\"'”’]|^[<{]")


@lru_cache(maxsize=1000)
def _field_named(heading: str) -> Field | None:
    """Reads "Correct answer(s):", "Answer 2" and "Answers (one on each line)" alike."""
    name = squashed(re.sub(r"(?s)(?<=\w)\s*[(\[\n].*", "", heading))
    found = _NAMED.fullmatch(name)
    field = Field(found.lastgroup) if found and found.lastgroup else None
    # Only lists are numbered in a header. "Unit 3" and "Question 1" are data.
    if field not in LISTS and re.search(r"\d", heading.partition("(")[0]):
        return None
    return field


@dataclass(frozen=True)
class Header:
    row: Row
    fields: dict[int, Field]
    """What each column that we understand holds."""

    @cached_property
    def strength(self) -> int:
        named = set(self.fields.values())
        return len(named) if named & CONTENT else 0

    @property
    def first(self) -> int:
        return min(self.fields)


def header_of(row: Row) -> Header:
    """What the row would mean as a header."""
    fields: dict[int, Field] = {}
    for column, heading in sorted(row.cells.items()):
        if len(heading) <= _LONGEST_HEADING and (field := _field_named(heading)):
            last = row.spans.get(column, column) if field in LISTS else column
            fields |= dict.fromkeys(range(column, min(last + 1, MAX_COLUMNS)), field)
    names = {at: squashed(row.cells.get(at, "")) for at in fields}
    if "q" not in names.values() or "B" in row.cells.values():
        # Unless it is "Q" and "A", this is the first option of a multiple-choice question.
        fields = {at: field for at, field in fields.items() if names[at] != "a"}
    task = Field.ASIDE if set(CUES) & set(fields.values()) else Field.QUESTION
    if task is Field.QUESTION and Field.ANSWERS not in fields.values():
        task = Field.TEXT
    # "Answer 2" follows "Answer" wherever it stands, since the first answer is the model.
    order = sorted(fields, key=lambda at: int(re.sub("[^0-9]", "", row.cells.get(at, "")) or 0))
    return Header(row, {at: task if fields[at] is Field.TASK else fields[at] for at in order})


def find_header(rows: Sequence[Row]) -> Header | None:
    """A title such as "Questions" names one column too, so a row that names two comes first."""
    headers = [header_of(row) for row in rows[:HEADER_WITHIN_ROWS]]
    strong = (header for header in headers if header.strength > 1)
    weak = (header for header in headers if header.strength == 1 and not _is_data(header))
    return next(strong, None) or next(weak, None)


def _is_data(header: Header) -> bool:
    """Whether its one heading is only a word among tasks, like the answer "key"."""
    return any(_SENTENCE_END.search(cell) for cell in header.row.cells.values())


def guess_header(rows: Sequence[Row]) -> Header | None:
    """For a sheet with none that is plainly one list of sentences, or of questions and answers."""
    columns = sorted({column for row in rows for column in row.cells})
    if not 0 < len(columns) < 3:
        return None
    cues = [row.cells.get(columns[0], "") for row in rows]
    if len(columns) == 1:
        plain = all(_SENTENCE_END.search(cue) and not _UNSPLIT.search(cue) for cue in cues)
    else:
        plain = all(cue.endswith("?") or is_gapped(cue) for cue in cues)
    fields = dict(zip(columns, [Field.TEXT, Field.ANSWERS], strict=False))
    return Header(Row(0), fields) if plain else None
