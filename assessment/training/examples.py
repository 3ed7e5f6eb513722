"""The scorer's training examples: the evidence from a take, with the experts' scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from assessment.engine.evidence import gather
from assessment.engine.scorer import PHRASE_SCORES, WORD_SCORES, scorer_inputs
from assessment.free_speech.marking import as_reading
from assessment.pronunciation.reading import lay
from assessment.text.phones import bare, unstressed
from assessment.text.script import prepare
from assessment.training.cache import ABSENT, FLUENT, QUIET, SLIPS
from assessment.training.corpus import ExpertWord, Take
from assessment.training.hearings import Heard
from assessment.training.slips import UNKNOWN, WRONG_PHONE, WRONG_WORD, other_phone, slips

FLUENT_SCORE = 97.0
"""Model-labelled: the score of a synthesised reading."""


@dataclass(frozen=True, slots=True)
class Example:
    """A score that is not known is NaN."""

    heard: Heard
    kind: str
    """Whose pronunciations: "corpus", "own", "heard" for a transcript's, or "altered" for the
    corpus's with an error put in."""
    inputs: dict[str, NDArray[Any]]
    words: list[int]
    """The indexes of the words that were found."""
    span: tuple[int, int]
    """The steps from the first of them to the last."""
    phone_scores: NDArray[np.float32]
    word_scores: NDArray[np.float32]
    scores: NDArray[np.float32]


def phone_scores(word: ExpertWord, phones: Sequence[str]) -> list[float]:
    """The experts' scores, carried over to another pronunciation of the word."""
    scores = [UNKNOWN] * len(phones)
    for edit in Levenshtein.opcodes(unstressed(word.phones), unstressed(phones)):
        if edit.tag in ("equal", "replace"):
            scores[edit.dest_start : edit.dest_end] = word.phone_scores[
                edit.src_start : edit.src_end
            ]
    return scores


def example(heard: Heard, take: Take, kind: str) -> Iterator[Example]:
    script = prepare(take.text, None if kind == "own" else take.pronunciations)
    phrase = gather(heard.hearing, lay(script, heard.hearing).alignment.words)
    if phrase:
        found = [(take.words[word.placed.word], word.placed.phones) for word in phrase]
        yield Example(
            heard,
            kind,
            scorer_inputs(phrase),
            [word.placed.word for word in phrase],
            (phrase[0].edges[0], phrase[-1].edges[-1]),
            np.array([score for pair in found for score in phone_scores(*pair)], np.float32),
            np.array(
                [[word.scores[name] for name in WORD_SCORES] for word, _ in found], np.float32
            ),
            np.array([take.scores[name] for name in PHRASE_SCORES], np.float32),
        )


def free_speech_take(heard: Heard) -> Take | None:
    """The take with the scores that free speech learns from it. None in a condition not used."""
    if heard.condition == FLUENT:
        return flawless(heard.take)
    return heard.take if heard.condition in (QUIET, "classroom", "room", "neighbour") else None


def unscripted(heard: Heard) -> Iterator[Example]:
    """Her words as the recogniser heard them, each with the scores of what she was reading then."""
    if (take := free_speech_take(heard)) is None:
        return
    hearing = heard.hearing
    phrase = gather(hearing, as_reading(hearing.near_words(), hearing).alignment.words)
    for read in example(heard, take, "own") if phrase else ():
        truth = gather(hearing, lay(prepare(take.text), hearing).alignment.words)
        middles = [
            [(word.edges[:-1] + word.edges[1:]) / 2 for word in words] for words in (truth, phrase)
        ]
        nearest = [np.abs(at[:, None] - np.concatenate(middles[0])).argmin(1) for at in middles[1]]
        by_phone = np.repeat(read.word_scores, [len(word.phones) for word in truth], axis=0)
        yield replace(
            read,
            kind="heard",
            inputs=scorer_inputs(phrase),
            words=[word.placed.word for word in phrase],
            phone_scores=read.phone_scores[np.concatenate(nearest)],
            word_scores=np.stack([by_phone[phones].mean(0) for phones in nearest]),
        )


def flawless(take: Take) -> Take:
    words = tuple(
        replace(
            word, phone_scores=(100.0,) * len(word.phones), scores=dict.fromkeys(WORD_SCORES, 100.0)
        )
        for word in take.words
    )
    return replace(take, words=words, scores=dict.fromkeys(PHRASE_SCORES, FLUENT_SCORE))


def misread(word: ExpertWord, rng: np.random.Generator) -> ExpertWord:
    """Change what the text expects, so that what she said becomes a known error."""
    phones, scores = list(word.phones), list(word.phone_scores)
    stressed = [index for index, phone in enumerate(phones) if phone[-1] == "1"]
    clear = [
        index
        for index, phone in enumerate(phones)
        if phone[-1] == "0" and phone not in ("AH0", "IH0", "ER0")
    ]
    if stressed and clear and word.scores["stress"] == 100 and rng.random() < 0.6:
        here, there = stressed[0], rng.choice(clear)
        phones[here], phones[there] = bare(phones[here]) + "0", bare(phones[there]) + "1"
        return replace(
            word, phones=tuple(phones), scores={**word.scores, "stress": 55.0, "total": UNKNOWN}
        )
    if rng.random() < 0.2 and phones[-1] not in ("S", "Z", "T", "D"):
        phones.append(str(rng.choice(["S", "Z", "T", "D"])))
        scores.append(WRONG_PHONE)
    else:
        index = rng.integers(len(phones))
        phones[index], scores[index] = other_phone(phones[index], rng, usual=0), WRONG_PHONE
    return ExpertWord(word.text, tuple(phones), tuple(scores), WRONG_WORD)


def altered(take: Take, rng: np.random.Generator) -> Take:
    words = list(take.words)
    index = rng.integers(len(words))
    words[index] = misread(words[index], rng)
    return replace(take, words=tuple(words), scores=dict.fromkeys(PHRASE_SCORES, UNKNOWN))


def build(hearings: list[Heard]) -> list[Example]:
    rng = np.random.default_rng(0)
    examples: list[Example] = []
    for heard in tqdm(hearings, "Aligning", mininterval=10):
        take = heard.take
        if heard.condition == FLUENT:
            examples += example(heard, flawless(take), "own")
        elif heard.condition == SLIPS:
            examples += example(heard, slips(take).take, "altered")
        elif heard.condition == QUIET:
            examples += [*example(heard, take, "corpus"), *example(heard, take, "own")]
            examples += example(heard, altered(take, rng), "altered")
        elif heard.condition != ABSENT:
            examples += example(heard, take, "own" if rng.random() < 0.6 else "corpus")
    return examples
