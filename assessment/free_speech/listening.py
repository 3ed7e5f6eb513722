"""What she said, when no text says what to expect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy import special

from assessment.audio import RATE, Recording, Samples, decode
from assessment.closed.judging import Candidate
from assessment.closed.listening import contest
from assessment.engine.encoder import Encoder, HeardWord
from assessment.engine.hearing import Hearing
from assessment.engine.lattice import speller
from assessment.engine.layout import FRAME_S
from assessment.free_speech.beam import search
from assessment.free_speech.ngrams import ngrams_of
from assessment.models import Models
from assessment.pronunciation import gate
from assessment.pronunciation.presence import hear_her
from assessment.results import Reason, Unusable

CONTEXT_WORDS = 3
LEAST_PRESENCE = -3.0
"""No honest training take falls under it. The room's talk cannot pass for a right answer here,
as it could against a key, and to refuse minutes of her own would be far worse."""
SOUND_ALIKE = -10.0


@dataclass(frozen=True, slots=True)
class SpokenWord(HeardWord):
    confidence: float
    """From 0 to 1: the recogniser's chance for the least sure of its pieces."""


@dataclass(frozen=True, slots=True)
class Talk:
    words: tuple[SpokenWord, ...]
    """Hers alone, in lower case, with numbers as words."""
    samples: Samples
    hearing: Hearing
    models: Models

    @property
    def duration_s(self) -> float:
        return round(len(self.samples) / RATE, 2)

    @property
    def transcript(self) -> str:
        return " ".join(word.text for word in self.words)

    def support(self, start: int, stop: int, words: Sequence[str]) -> float:
        """The log odds that she said `self.words[start:stop]`, and not `words` in their place.

        It is the question that a closed answer asks of a key, and the same referee answers it:
        above 0, an answer that needed `words` would be marked wrong.
        """
        first, last = max(start - CONTEXT_WORDS, 0), min(stop + CONTEXT_WORDS, len(self.words))
        texts = [word.text for word in self.words[first:last]]
        texts[start - first : stop - first] = words
        candidate = Candidate(tuple(texts), first, last, (False,) * len(texts))
        spelled = speller(self.models.listener.encoder.pieces)
        found = contest(self.hearing, self.words, candidate, spelled)
        if not found.rivals:
            return SOUND_ALIKE
        return -float(self.models.referee.run(None, {"features": found.features})[0].min())


def listen(
    audio: Recording,
    models: Models,
    *,
    texts: Sequence[str] = (),
    mic_check: Recording | None = None,
    limit_s: float = math.inf,
) -> Talk:
    """Raises `Unusable`. `texts` are the task's and then the course's: their words are likelier."""
    if len(samples := decode(audio)) > limit_s * RATE:
        raise Unusable(Reason.TOO_LONG)
    hearing = hear_her(samples, models, mic_check, LEAST_PRESENCE)
    if not (words := decoded(hearing, models.listener.encoder, tuple(texts))):
        raise gate.nobody(hearing.speech)
    return Talk(words, samples, hearing, models)


def decoded(hearing: Hearing, encoder: Encoder, texts: tuple[str, ...]) -> tuple[SpokenWord, ...]:
    chances = special.softmax(hearing.piece_logits, 1)
    path = search(chances, ngrams_of(texts, encoder.pieces) if texts else None)
    sure = chances[range(len(path)), path]
    sure[path == len(encoder.pieces)] = 1
    words = []
    for word in replace(hearing, words=encoder.words(path, hearing.speech.start_s)).near_words():
        first, stop = (
            round((time_s - hearing.speech.start_s) / FRAME_S)
            for time_s in (word.start_s, word.end_s)
        )
        times = round(max(word.start_s, 0), 2), round(max(word.end_s, FRAME_S), 2)
        words.append(SpokenWord(word.text, *times, round(float(sure[first:stop].min()), 3)))
    return tuple(words)
