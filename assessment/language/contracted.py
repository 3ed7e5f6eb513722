"""The models read words with their contractions written out. Errors must point at her own."""

from collections.abc import Sequence

from assessment.closed.contractions import AMBIGUOUS, verbs_behind, written_out
from assessment.results import GrammarError


class InFull:
    def __init__(self, said: Sequence[str]) -> None:
        """A word may be empty, to leave it out, or have spaces between its parts."""
        parts = [
            (part, source)
            for source, word in enumerate(said)
            for piece in word.split()
            for part in written_out(piece)
        ]
        self.sources = [source for _, source in parts]
        """Which word of hers each of `words` comes from."""
        self._count = len(said)
        words = [part for part, _ in parts]
        self.words = [
            verbs_behind(word, words[at + 1 : at + 5])[0] if word in AMBIGUOUS else word
            for at, word in enumerate(words)
        ]

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """The words of hers that hold `words[start:stop]`."""
        first = self.sources[start] if start < len(self.sources) else self._count
        return first, self.sources[stop - 1] + 1 if stop > start else first

    def as_said(self, errors: Sequence[GrammarError]) -> tuple[GrammarError, ...]:
        """Errors in `words`, each widened to whole words of hers: "don't" becomes "does not"."""
        sources = [*self.sources, self._count]
        found: list[GrammarError] = []
        for error in errors:
            start, stop = error.start, error.stop
            while start and sources[start - 1] == sources[start]:
                start -= 1
            while stop and sources[stop - 1] == sources[stop]:
                stop += 1
            parts = (
                *self.words[start : error.start],
                error.correction,
                *self.words[error.stop : stop],
            )
            if not found or found[-1].stop <= sources[start]:
                correction = " ".join(filter(None, parts))
                found.append(GrammarError(*self.span(start, stop), correction, error.kind))
        return tuple(found)
