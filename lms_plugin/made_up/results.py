"""Results in the shape and size of real ones, drawn at random for a student of some ability."""

from itertools import count
from random import Random
from statistics import fmean

from assessment import Answer, Fault, Reason, Result, Status, Verdict, names
from assessment.results import WHY, Fluency, Phone, Sentence, Tip, Tone, Word
from assessment.sounds import SOUNDS
from assessment.text.dictionary import look_up
from assessment.text.phones import bare
from speaking.models.tasks import Spec

PHONE_S = 0.09
REFUSED = Result(Status.UNUSABLE, Reason.TOO_NOISY, duration_s=3.0)
# What each is heard as, and how often a beginner misses it.
_TRAPS = {
    "TH": ("S", 0.9), "DH": ("D", 0.45), "V": ("B", 0.7), "R": ("L", 0.5), "ZH": ("SH", 0.6),
    "Z": ("S", 0.35), "IH": ("IY", 0.3), "AE": ("EH", 0.3), "NG": ("N", 0.3),
}  # fmt: skip
_SLIP = (None, 0.04)
_SENTENCES = [sentence for sound in SOUNDS.values() for sentence in sound.sentences]
_VERBS = [("go", "went"), ("run", "ran"), ("come", "came"), ("swim", "swam"), ("fly", "flew")]


def invent_task(number: int) -> Spec:
    """Every fourth is a question, and the others are two sentences to read."""
    if number % 4 == 3:
        verb, past = _VERBS[number // 4 % len(_VERBS)]
        prompt = f"Say it in the past: “They {verb} to the island.”"
        return {
            "kind": "short_answer",
            "prompt": prompt,
            "answers": [f"They {past} to the island."],
        }
    first, second = (_SENTENCES[(7 * number + step) % len(_SENTENCES)] for step in (0, 29))
    return {"kind": "read_aloud", "text": f"{first} {second}"}


def invent_result(spec: Spec, ability: float, random: Random) -> Result:
    """`ability` runs from 0 to 1."""
    if spec["kind"] == "read_aloud":
        return _reading(spec["text"], ability, random)
    return _answer(spec["answers"][0], ability, random)


def _answer(key: str, ability: float, random: Random) -> Result:
    words = key.lower().rstrip(".").split()
    if right := random.random() < 0.25 + 0.85 * ability:
        answer = Answer(" ".join(words), key)
    else:
        words[1] = random.choice(("goed", "is going", "will go", "goes"))
        answer = Answer(" ".join(words), None, Fault.WRONG_WORD, WHY[Fault.WRONG_WORD])
    return Result(
        Status.SCORED,
        transcript=answer.heard,
        grade=100.0 * right,
        correct=right,
        answer=answer,
        doubt=_doubt(random),
        duration_s=3.0,
    )


def _reading(text: str, ability: float, random: Random) -> Result:
    clock = count(0.4, PHONE_S)
    words = tuple(_word(token, ability, random, clock) for token in text.split())
    scores = {
        name: round(min(100, max(0, random.gauss(floor + (100 - floor) * ability, 3))), 1)
        for name, floor in (("accuracy", 38), ("fluency", 30), ("prosody", 35))
    }
    scores |= {"total": round(fmean(scores.values()), 1), "completeness": 100.0}
    seconds = round(next(clock) + 0.5, 2)
    rate, band = round(60 * len(words) / seconds), 1 + int(3.9 * ability)
    wrong = [(at, phone) for at, word in enumerate(words) for phone in word.phones]
    sounds = [(at, SOUNDS[bare(phone.phone)]) for at, phone in wrong if phone.mispronounced]
    return Result(
        Status.SCORED,
        transcript=text.lower(),
        grade=scores["total"],
        scores=scores,
        words=words,
        sentences=(Sentence(0, len(words), scores),),
        fluency=Fluency(seconds, rate, rate, 3.5, len(words), ()),
        tone=Tone(band, band),
        tips=tuple(Tip("sound", sound.how, (at,), sound.phone) for at, sound in sounds[:2]),
        doubt=_doubt(random),
        duration_s=seconds,
    )


def _word(token: str, ability: float, random: Random, clock: "count[float]") -> Word:
    phones = []
    for expected in next(iter(look_up(names.key_of(token))), ("AH0",)):
        heard, chance = _TRAPS.get(bare(expected), _SLIP)
        wrong = random.random() < chance * (1.05 - ability)
        accuracy = round(random.uniform(5, 45) if wrong else random.uniform(75, 100), 1)
        start_s = round(next(clock), 2)
        said = heard if wrong else bare(expected)
        phones.append(Phone(expected, accuracy, said, wrong, start_s, round(start_s + PHONE_S, 2)))
    accuracy = round(fmean(phone.accuracy or 0 for phone in phones), 1)
    verdict = Verdict.GOOD
    if any(phone.mispronounced for phone in phones):
        verdict = Verdict.MISPRONOUNCED if len(phones) > 2 else Verdict.WEAK
    times = phones[0].start_s, phones[-1].end_s
    return Word(token, verdict, accuracy, 95.0, accuracy, *times, tuple(phones))


def _doubt(random: Random) -> float:
    return round(100 * random.betavariate(1, 14), 1)
