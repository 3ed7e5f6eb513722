"""The tasks that can be set, and how they are read from JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from assessment import limits
from assessment.closed import notation
from assessment.closed.notation import Gapped, Wording
from assessment.dialogue.task import RolePlay, parse_role_play
from assessment.invalid import InvalidTask, check_text, check_weights, checking
from assessment.open_answer.task import OpenAnswer, parse_open_answer
from assessment.text import phones

WEIGHTED_SCORES = ("accuracy", "fluency", "prosody")
KINDS = ("read_aloud", "short_answer", "fill_blank", "word_order", "open_answer", "role_play")


class Strictness(StrEnum):
    """Moves the grade and the verdicts. The scores stay on the experts' scale."""

    GENTLE = "gentle"
    FAIR = "fair"
    STRICT = "strict"


@dataclass(frozen=True, slots=True)
class ReadAloud:
    text: str
    pronunciations: tuple[str | None, ...] | None = None
    """An ARPAbet string, or None, for each word of the text."""
    strictness: Strictness = Strictness.FAIR
    weights: Mapping[str, float] | None = None
    """How much accuracy, fluency and prosody count in the grade. None uses `total`."""

    def __post_init__(self) -> None:
        with checking("text"):
            check_reading(self.text)
        if self.pronunciations is not None:
            check_pronunciations(self.pronunciations, len(self.text.split()))
        if self.weights is not None:
            check_weights(self.weights, WEIGHTED_SCORES)


class Match(StrEnum):
    WORDING = "wording"
    MEANING = "meaning"
    """A right answer that the key does not list is accepted too."""


@dataclass(frozen=True, slots=True)
class ShortAnswer:
    prompt: str = ""
    answers: tuple[str, ...] = ()
    pattern: str | None = None
    match: Match = Match.WORDING

    def __post_init__(self) -> None:
        check_key(self)
        with checking("answers"):
            if not self.answers and not self.pattern:
                raise InvalidTask("Give at least one right answer, or a pattern.")
            if not self.answers and self.match == Match.MEANING:
                raise InvalidTask("To accept answers by meaning, give at least one right answer.")
        if self.pattern is not None:
            from assessment.closed.pattern import compiled

            with checking("pattern"):
                check_text(self.pattern, "A pattern", limits.MAX_PATTERN_CHARACTERS)
                compiled(self.pattern)

    @property
    def wordings(self) -> tuple[Wording, ...]:
        return tuple(map(notation.parse, self.answers))


@dataclass(frozen=True, slots=True)
class FillBlank:
    text: str
    prompt: str = ""
    answers: tuple[str, ...] = ()
    """Whole answers that are accepted as well, though they do not fit the blanks."""

    def __post_init__(self) -> None:
        check_key(self)
        with checking("text"):
            check_text(self.text, "A text with blanks", limits.MAX_ANSWER_CHARACTERS)
            if len(self.gapped.blanks) > limits.MAX_BLANKS:
                raise InvalidTask(f"A text may have at most {limits.MAX_BLANKS} blanks.")

    @property
    def gapped(self) -> Gapped:
        return notation.parse_gapped(self.text)

    @property
    def wordings(self) -> tuple[Wording, ...]:
        return tuple(map(notation.parse, self.answers))


@dataclass(frozen=True, slots=True)
class WordOrder:
    answers: tuple[str, ...]
    """The student is shown the words of the first. Slashes in it keep groups of words whole."""
    prompt: str = ""

    def __post_init__(self) -> None:
        check_key(self)
        with checking("answers"):
            if not self.answers:
                raise InvalidTask("Give the sentence with its words in the right order.")
            if not 2 <= sum(map(notation.has_words, self.tiles)) <= limits.MAX_ORDER_WORDS:
                raise InvalidTask(
                    f"A sentence to put in order needs 2 to {limits.MAX_ORDER_WORDS} words."
                )

    @property
    def wordings(self) -> tuple[Wording, ...]:
        whole = (" ".join(notation.split_at_slashes(answer)) for answer in self.answers)
        return tuple(map(notation.parse, whole))

    @property
    def tiles(self) -> list[str]:
        """The pieces to put in order, as they are written."""
        groups = notation.split_at_slashes(self.answers[0])
        if len(groups) > 1 and "(" not in self.answers[0]:
            return [" ".join(group.split()) for group in groups]
        return notation.tidy(notation.first_text(self.wordings[0])).split()


ClosedTask = ShortAnswer | FillBlank | WordOrder
Task = ReadAloud | ClosedTask | OpenAnswer | RolePlay


def check_key(task: ClosedTask) -> None:
    with checking("prompt"):
        check_text(task.prompt, "A prompt", limits.MAX_PROMPT_CHARACTERS)
    with checking("answers"):
        check_answers(task.answers)
        _ = task.wordings


def check_answers(answers: object) -> None:
    if not isinstance(answers, tuple):
        raise InvalidTask('The answers are a list, such as ["I am 13.", "Thirteen."].')
    if len(answers) > limits.MAX_ANSWERS:
        raise InvalidTask(f"A task may have at most {limits.MAX_ANSWERS:,} answers.")
    for answer in answers:
        check_text(answer, "An answer", limits.MAX_ANSWER_CHARACTERS)
    whole = " ".join(answers)
    if len(whole) > limits.MAX_KEY_CHARACTERS:
        raise InvalidTask(
            f"The answers may have at most {limits.MAX_KEY_CHARACTERS:,} characters in all."
        )
    if sum(map(str.isdigit, whole)) > limits.MAX_KEY_DIGITS:
        raise InvalidTask(f"The answers may have at most {limits.MAX_KEY_DIGITS:,} digits in all.")


def check_reading(text: object) -> None:
    if not isinstance(text, str) or not notation.has_words(text):
        raise InvalidTask("Give a text with at least one word to read.")
    if len(text) > limits.MAX_TEXT_CHARACTERS or len(text.split()) > limits.MAX_TEXT_WORDS:
        raise InvalidTask(
            f"The text is too long. The limit is {limits.MAX_TEXT_WORDS:,} words "
            f"and {limits.MAX_TEXT_CHARACTERS:,} characters."
        )


def check_pronunciations(pronunciations: object, words: int) -> None:
    if not isinstance(pronunciations, tuple | list) or len(pronunciations) != words:
        raise InvalidTask(f"Give one pronunciation, or null, for each of the {words} words.")
    for pronunciation in pronunciations:
        if not isinstance(pronunciation, str | None):
            raise InvalidTask("A pronunciation is a string such as 'K AE1 T', or null.")
        try:
            phones.parse(pronunciation or "")
        except ValueError as error:
            raise InvalidTask(str(error)) from error


def parse_task(data: object) -> Task:
    """Read a task as the manifest and the API give it. Fields that we do not know are ignored."""
    if not isinstance(data, Mapping):
        raise InvalidTask('A task is an object such as {"kind": "read_aloud", "text": "Hello."}.')
    kind = data.get("kind")
    if kind not in KINDS:
        raise InvalidTask(f"The task's kind must be one of {', '.join(KINDS)}.")
    if kind == "open_answer":
        return parse_open_answer(data)
    if kind == "role_play":
        return parse_role_play(data)
    return parse_reading(data) if kind == "read_aloud" else parse_closed(data)


def parse_closed(data: Mapping[str, Any]) -> ClosedTask:
    prompt, answers = data.get("prompt") or "", data.get("answers") or []
    if isinstance(answers, list | tuple):
        answers = tuple(answer for answer in answers if str(answer).strip())
    match = data.get("match") or Match.WORDING
    if match not in list(Match):
        with checking("match"):
            raise InvalidTask(f"Match is one of {', '.join(Match)}.")
    if data["kind"] == "fill_blank":
        return FillBlank(data.get("text", ""), prompt, answers)
    if data["kind"] == "word_order":
        return WordOrder(answers, prompt)
    pattern = data.get("pattern")
    if isinstance(pattern, str):
        pattern = pattern.strip() or None
    return ShortAnswer(prompt, answers, pattern, Match(match))


def parse_reading(data: Mapping[str, Any]) -> ReadAloud:
    strictness = data.get("strictness") or Strictness.FAIR
    if strictness not in list(Strictness):
        raise InvalidTask(f"Strictness is one of {', '.join(Strictness)}.")
    given = data.get("pronunciations")
    return ReadAloud(
        data.get("text", ""),
        tuple(given) if isinstance(given, list) else given,
        Strictness(strictness),
        data.get("weights"),
    )


def by_meaning(task: Task) -> bool:
    """Whether judging the task takes the language models."""
    return isinstance(task, ShortAnswer) and task.match == Match.MEANING
