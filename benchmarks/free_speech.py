"""Speech with no set text: its marks, and what helps the recogniser with its words."""

from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from assessment import Result, Status
from assessment.denoise import denoise
from assessment.engine.speech import find_speech
from assessment.free_speech.listening import decoded
from assessment.open_answer import OpenAnswer
from assessment.training.corpus import Take, read_takes
from benchmarks.agreement import refused, sentence_r
from benchmarks.table import both, show
from benchmarks.trials import Trials, wav

DENOISED_EVERY = 5
"""Denoised takes must be heard anew, so fewer are used."""


def marks_table(trials: Trials) -> None:
    def row(title: str, condition: str) -> list[str]:
        def assess(take: Take) -> Result:
            return trials.assessor.assess(OpenAnswer(), audio=wav(trials.mix(take, condition)))

        results = list(zip(trials.takes, trials.each(assess, trials.takes, title), strict=True))
        counted = [
            pair for pair in results if condition == "quiet" or pair[1].status == Status.SCORED
        ]
        parts = (sentence_r(counted, name) for name in ("accuracy", "fluency", "prosody"))
        return [title, sentence_r(counted), both(*parts), refused(results)]

    header = ["With no text given", "r of total", "Accuracy / fluency / prosody", "Refused"]
    show(header, [row("Quiet", "quiet"), row("Classroom", "classroom")])


def words_table(trials: Trials) -> None:
    """Word error against the set sentence, which the speaker may not have said."""
    listener = trials.assessor.models.listener
    own = tuple(take.text for take in trials.everyone)
    seen = set(own)
    others = tuple(take.text for take in read_takes(trials.data, "train") if take.text not in seen)
    ways = {"Greedy": None, "Beam": (), "Other sentences": others, "Her course's sentences": own}

    def row(title: str, condition: str, every: int = 1, denoised: bool = False) -> list[str]:
        errors, words = dict.fromkeys(ways, 0), 0
        for take in trials.takes[::every]:
            samples = trials.mix(take, condition)
            samples = denoise(samples) if denoised else samples
            hearing = listener.hear(samples, find_speech(samples))
            words += len(take.spoken)
            for name, texts in ways.items():
                found = (
                    hearing.words if texts is None else decoded(hearing, listener.encoder, texts)
                )
                heard = replace(hearing, words=list(found)).near_words()
                errors[name] += Levenshtein.distance(take.spoken, [word.text for word in heard])
        return [title, *(f"{100 * count / words:.1f} %" for count in errors.values())]

    few = DENOISED_EVERY
    rows = [
        row("Quiet", "quiet"),
        row("Classroom", "classroom"),
        *(
            row(f"{name}, one take in {few}{note}", condition, few, bool(note))
            for name, condition in (("Classroom", "classroom"), ("Hiss", "hiss"))
            for note in ("", ", denoised")
        ),
    ]
    show(["Word error", *ways], rows)
