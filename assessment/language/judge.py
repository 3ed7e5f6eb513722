"""Judges an answer that the teacher did not list."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz import fuzz, process

from assessment.language import layout
from assessment.results import GrammarError

if TYPE_CHECKING:
    from assessment.language.reader import Reader

MAX_WORDS = 60
"""The models read no more, so a longer answer could hide anything at its end."""
_NEAREST = 3
_LOADING = threading.Lock()


class _Bar(NamedTuple):
    wordings: int
    """The bar holds for keys of at least so many."""
    meaning: float
    """How probable it must be that her words say all that the teacher's do."""
    doubt: float
    """A word is an error from this probability on."""


# The more wordings a key lists, the less likely it is that one outside it is right.
_BARS = (_Bar(10, 0.98, 0.01), _Bar(4, 0.9, 0.05), _Bar(1, 0.65, 0.2))


@dataclass(frozen=True, slots=True)
class Judgement:
    meaning_ok: bool
    errors: tuple[GrammarError, ...] = ()
    """Looked for only when the meaning is right."""


@cache
def _load(threads: int) -> "Reader":
    from assessment.language.install import ensure_text_model
    from assessment.language.reader import Reader

    return Reader(ensure_text_model(), threads)


class Language:
    """Takes lower-case words with no punctuation. Several threads may use it at once.

    The models load on first use, once in a process, and run on `threads` cores or all of them.
    The very first use downloads them, or raises `ModelUnavailable`.
    """

    def __init__(self, threads: int = 0) -> None:
        self.threads = threads

    @property
    def version(self) -> str:
        return layout.version()

    @property
    def _reader(self) -> "Reader":
        with _LOADING:
            return _load(self.threads)

    def warm_up(self) -> None:
        """Load everything now, so that the first student does not wait for it."""
        self.judge("", [("he", "goes", "home")], ("he", "go", "home"))

    def judge(
        self, prompt: str, answers: Sequence[Sequence[str]], words: Sequence[str]
    ) -> Judgement:
        """Whether `words` say what one of `answers` does. `prompt` is as the teacher wrote it."""
        from assessment.language import facts, grammar
        from assessment.language.contracted import InFull

        if not answers or not 0 < len(words) <= MAX_WORDS:
            return Judgement(False)
        said = InFull(words)
        # Only the likeliest few of what may be thousands are worth writing out.
        likely = _nearest(words, answers, 10 * _NEAREST)
        nearest = _nearest(said.words, [InFull(answer).words for answer in likely], _NEAREST)
        if facts.says_prompt_back(prompt, nearest[0], said.words):
            return Judgement(False)
        question, reader = facts.question_in(prompt), self._reader
        bar = next(bar for bar in _BARS if len(answers) >= bar.wordings)
        for answer in nearest:
            if (
                not facts.changes_a_number(question, answer, said.words)
                and reader.entailment(question, said.words, answer) >= bar.meaning
            ):
                errors = grammar.beside_answer(reader, said.words, answer, bar.doubt)
                return Judgement(True, said.as_said(errors))
        return Judgement(False)


def _nearest(
    words: Sequence[str], answers: Sequence[Sequence[str]], count: int
) -> list[Sequence[str]]:
    texts = list(dict.fromkeys(map(" ".join, answers)))
    found = process.extract(" ".join(words), texts, scorer=fuzz.ratio, limit=count)
    return [text.split() for text, _, _ in found]
