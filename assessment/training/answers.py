"""Teaches the referee of closed answers: did she say the key's words, or a rival's?

A take answers its own sentence, and does not answer that sentence with a change. Those changed
keys are bad English and her speech is good, which is the reverse of a real mistake. So a
synthesised voice also says changed sentences, alone and as a neighbour.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.nn import functional
from tqdm import tqdm

from assessment.audio import Samples
from assessment.closed.judging import Candidate
from assessment.closed.listening import contest
from assessment.engine.encoder import windows
from assessment.engine.hearing import Hearing, Listener
from assessment.engine.lattice import speller
from assessment.engine.spectrum import Floats
from assessment.engine.speech import find_speech
from assessment.pronunciation.presence import presence_features
from assessment.training import mixing
from assessment.training.cache import ABSENT, FLUENT, QUIET, SLIPS, Encoded
from assessment.training.changes import TEENS, TENS, Changes, Words
from assessment.training.classifier import Classifier, fit
from assessment.training.corpus import Take
from assessment.training.hearings import Heard
from assessment.training.optimiser import Optimiser
from assessment.training.phone_heads import padded

STEPS, BATCH, HIDDEN = 1500, 256, 24
MOST_RIVALS = 16
SPOKEN = 700
RIGHT = "right"


@dataclass(frozen=True, slots=True)
class Case:
    take: Take
    condition: str
    kind: str
    """`RIGHT`, or how the key differs from what was said."""
    features: Floats


def clear_places(take: Take) -> list[int]:
    """Where the experts vouch for what she said."""
    return [index for index, word in enumerate(take.words) if word.scores["accuracy"] >= 70]


def changed_keys(
    take: Take, changes: Changes, rng: np.random.Generator
) -> Iterator[tuple[str, Words]]:
    for kind in changes.kinds:
        if rng.random() < (1.0 if kind in ("ending", "article", "number") else 0.3):
            places = clear_places(take) if kind != "content word" else range(len(take.words))
            if key := changes.make(kind, take.spoken, places, rng):
                yield kind, key


def cases_of(
    take: Take, condition: str, hearing: Hearing, keys: list[tuple[str, Words]], listener: Listener
) -> Iterator[Case]:
    heard = hearing.near_words()
    for kind, key in keys if heard else ():
        candidate = Candidate(key, 0, len(heard), (True,) * len(key))
        features = contest(hearing, heard, candidate, speller(listener.encoder.pieces)).features
        if len(features):
            closest = np.argsort(features[:, :2].sum(1))[:MOST_RIVALS]
            yield Case(take, condition, kind, features[closest])


def from_learners(
    cache: list[Encoded], hearings: list[Heard], changes: Changes, listener: Listener
) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for encoded, heard in zip(tqdm(cache, "Answers", mininterval=10), hearings, strict=True):
        share = {QUIET: 1.0, "classroom": 0.6, SLIPS: 0.0, ABSENT: 0.0}.get(heard.condition, 0.2)
        if rng.random() < share * (1.0 if heard.take.scores["accuracy"] > 50 else 0.4):
            last = encoded.taps[:, -1].astype(np.float32)
            logits = np.concatenate(
                [
                    listener.encoder.piece_logits(last[window.start : window.stop])[window.kept]
                    for window in windows(len(last))
                ]
            )
            keys = [(RIGHT, heard.take.spoken), *changed_keys(heard.take, changes, rng)]
            hearing = replace(heard.hearing, piece_logits=logits)
            yield from cases_of(heard.take, heard.condition, hearing, keys, listener)


def from_voices(takes: list[Take], changes: Changes, listener: Listener) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    good = [take for take in takes if take.scores["accuracy"] >= 70]
    kinds = [*changes.kinds, "ending", "ending", "article"]
    teens = list(zip(TEENS.split(), TENS.split(), strict=True))

    def hear(samples: Samples) -> Hearing:
        return listener.hear(samples, find_speech(samples))

    def say(words: Words) -> Samples:
        text = f"{' '.join(words).capitalize()}."
        voice = mixing.synthesised(text, mixing.TRAINING_VOICES[0], rng.uniform(0.9, 1.3))
        return mixing.at_speed(voice, rng.uniform(0.75, 1.25))

    for index in tqdm(rng.permutation(len(good))[:SPOKEN], "Spoken mistakes", mininterval=10):
        take, kind = good[index], kinds[rng.integers(len(kinds))]
        key, short = take.spoken, rng.random() < 0.4
        if short:
            key = key[rng.integers(len(key)) :][: rng.choice([1, 1, 2, 3])]
        wrong = changes.make(kind, key, range(len(key)), rng)
        if wrong is None:
            kind, at = "number", rng.integers(len(key))
            pair = rng.permutation(teens[rng.integers(len(teens))]).tolist()
            key, wrong = ((*key[:at], number, *key[at + 1 :]) for number in pair)
            short = True
        voice = say(wrong)
        if not short and rng.random() < 0.6:
            mixed = mixing.beside(take.samples(), voice, rng.uniform(0, 3), rng.uniform(7, 14))
            keys = [(RIGHT, key), (kind, wrong)]
            yield from cases_of(take, "prompted", hear(mixed), keys, listener)
        if rng.random() < 0.5:
            others = [good[other].samples() for other in rng.choice(len(good), 3)]
            voice = mixing.classroom(voice, others, rng.uniform(9, 25), rng)
        yield from cases_of(take, FLUENT, hear(voice), [(RIGHT, wrong), (kind, key)], listener)


def weight(case: Case) -> float:
    """Chosen so that, in cross-validation, just over 95 % of good takes are accepted."""
    if case.condition == FLUENT:
        return 2.5 if case.kind == RIGHT else 4.0
    if case.kind != RIGHT:
        return 1.0 if case.condition == "prompted" else 0.6 if case.kind == "ending" else 0.3
    # A weak reading is no sure answer to its own sentence.
    return float(np.interp(case.take.scores["accuracy"], (50, 60, 80), (0.0, 0.65, 3.2)))


def train_referee(cases: list[Case]) -> Classifier:
    """The key is right when it beats every rival. Only that outcome is known, not who won."""
    torch.manual_seed(0)
    bags = [torch.from_numpy(case.features) for case in cases]
    features, absent = padded(bags), padded([torch.ones(len(bag)) for bag in bags]) == 0
    right = torch.tensor([case.kind == RIGHT for case in cases]).float()
    weights = torch.tensor([weight(case) for case in cases])
    referee = Classifier(features[~absent], HIDDEN)
    optimiser = Optimiser(referee, 1e-2, STEPS, decay=0.1)
    for rows in torch.randint(len(cases), (STEPS, BATCH)):
        logits = referee(features[rows].flatten(0, 1)).view(BATCH, -1)
        least = -(-3 * logits.masked_fill(absent[rows], 1e4)).logsumexp(1) / 3
        optimiser.step(
            functional.binary_cross_entropy_with_logits(least, right[rows], weights[rows])
        )
    return referee.eval()


def train_presence(hearings: list[Heard]) -> Classifier:
    """Is there a near voice, or only the room? There is no text to go by."""
    return fit(
        [
            (presence_features(heard.hearing), heard.condition != ABSENT, 1.0)
            for heard in hearings
            for _ in range(4 if heard.condition == ABSENT else 1)
        ],
        16,
    )
