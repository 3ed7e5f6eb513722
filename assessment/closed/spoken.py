"""A spoken answer to a closed task: settles which words she said, and has them judged."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from scipy import special

from assessment.audio import RATE, Recording, decode
from assessment.closed.judging import Candidate, closest, judge_words
from assessment.closed.listening import CONTEXT_WORDS, contest, mended
from assessment.engine.encoder import HeardWord
from assessment.engine.hearing import Hearing
from assessment.engine.lattice import speller
from assessment.kinds.closed import result_of
from assessment.language import Language
from assessment.models import Models
from assessment.pronunciation.presence import hear_her
from assessment.results import Result
from assessment.tasks import ClosedTask, ShortAnswer, by_meaning

CANDIDATES = 4
MEANING_DOUBT = 0.1
"""About how often the text models disagree with people."""


def assess_spoken(
    task: ClosedTask,
    audio: Recording,
    models: Models,
    mic_check: Recording | None,
    language: Language | None,
) -> Result:
    """Her own speech is always marked, however far it is from the key."""
    samples = decode(audio)
    hearing = hear_her(samples, models, mic_check)
    words, chance = settled(task, hearing, hearing.near_words(), models)
    result = result_of(judge_words(task, words, language), " ".join(words))
    doubt = 1 - chance if result.correct else chance
    if by_meaning(task) and not judge_words(task, words).correct:
        doubt = max(chance, MEANING_DOUBT) if not result.correct else MEANING_DOUBT
    return replace(result, doubt=round(100 * doubt, 1), duration_s=round(len(samples) / RATE, 2))


def warm_up(hearing: Hearing, models: Models) -> None:
    """Numba compiles, and the word lists load."""
    heard = [HeardWord("cat", hearing.time_s(1), hearing.time_s(9))]
    settled(ShortAnswer(answers=("Two cats.",)), hearing, heard, models)


def settled(
    task: ClosedTask, hearing: Hearing, heard: Sequence[HeardWord], models: Models
) -> tuple[list[str], float]:
    """The transcript, with the key's words where the sound bears them out, and not elsewhere.

    With it comes the referee's chance that she said a wording of the key.
    """
    transcript = [word.text for word in heard]
    spelled = speller(models.listener.encoder.pieces)

    @cache
    def right(*words: str) -> bool:
        return judge_words(task, words).correct

    def tried(candidate: Candidate) -> tuple[list[str], int, float]:
        found = contest(hearing, heard, candidate, spelled)
        words, lost, chance = list(found.words), 0, 1.0
        if found.rivals:
            logits = models.referee.run(None, {"features": found.features})[0]
            (words, lost), chance = mended(found, logits), float(special.expit(logits.min()))
        words = [*transcript[: candidate.start], *words, *transcript[candidate.stop :]]
        # Where every word of the key was there, it is the words around them that fail her.
        return words, lost, chance if lost or right(*words) else 0.0

    if not (candidates := closest(task, transcript, CANDIDATES)):
        return transcript, float(right(*transcript))
    nearest, lost, chance = tried(candidates[0])
    if right(*transcript) or right(*nearest):
        return nearest, chance
    for candidate in dict.fromkeys([*candidates[1:], *widened(candidates[0], len(heard))]):
        words, losses, its_chance = tried(candidate)
        if not losses and right(*words):
            return words, its_chance
        chance = max(chance, its_chance)
    # Far from the key, its words are no better a guess than the recogniser's.
    return nearest if lost == 1 and not by_meaning(task) else transcript, chance


def widened(candidate: Candidate, heard: int) -> list[Candidate]:
    """The recogniser may have made a word or two more out of the answer's first or last sounds."""
    start = 0 if candidate.start <= CONTEXT_WORDS else candidate.start
    stop = heard if heard - candidate.stop <= CONTEXT_WORDS else candidate.stop
    wide = replace(candidate, start=start, stop=stop)
    return [wide] if wide != candidate else []
