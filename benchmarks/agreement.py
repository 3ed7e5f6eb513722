"""How well our marks agree with the experts', and how well they hold in a noisy room."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from assessment import Result, Status
from assessment.pronunciation.doubt import FAR
from assessment.pronunciation.tone import band_of
from assessment.results import Word
from assessment.training.corpus import ExpertWord, Take, read_takes
from benchmarks.table import both, pearson, percent, show
from benchmarks.trials import Trials

Pairs = list[tuple[Take, Result]]

GROUPS: dict[str, Callable[[Take], bool]] = {
    "All": lambda take: True,
    "12 or under": lambda take: take.age <= 12,
    "Over 12": lambda take: take.age > 12,
    "Female": lambda take: take.gender == "f",
    "Male": lambda take: take.gender == "m",
}
PUBLISHED = [
    ("GOPT", ".742 / .549 / .612"),
    ("HMamba", ".829 / .718 / .739"),
    ("MuFFIN", ".830 / .714 / .742"),
    ("One expert against the others", ".837 / - / -"),
]


def pairs(trials: Trials, condition: str, fits: Callable[[Take], bool] = GROUPS["All"]) -> Pairs:
    return [pair for pair in trials.results(condition) if fits(pair[0])]


def weak(take: Take) -> bool:
    return take.scores["accuracy"] <= 50


def scored(result: Result) -> bool:
    return result.status == Status.SCORED


def words(results: Pairs) -> Iterator[tuple[ExpertWord, Word]]:
    for take, result in results:
        if scored(result):
            yield from zip(take.words, result.words, strict=True)


def sentence_r(results: Pairs, name: str = "total") -> str:
    """A refused take counts as 0."""
    return pearson((take.scores[name], result.scores.get(name, 0)) for take, result in results)


def word_r(results: Pairs, name: str = "accuracy") -> str:
    """A missing score, as for a guessed word or the stress of an omitted one, counts as 100."""
    return pearson(
        (expert.scores[name], 100 if (score := getattr(word, name)) is None else score)
        for expert, word in words(results)
    )


def phones(results: Pairs) -> list[tuple[float, float, bool]]:
    return [
        (score, phone.accuracy or 0, phone.mispronounced or phone.start_s is None)
        for expert, word in words(results)
        for score, phone in zip(expert.phone_scores, word.phones, strict=True)
    ]


def headline(results: Pairs) -> str:
    return both(
        sentence_r(results), word_r(results), pearson(phone[:2] for phone in phones(results))
    )


def phone_f1(results: Pairs) -> str:
    counts = Counter((score < 50, flagged) for score, _, flagged in phones(results))
    found = 2 * counts[True, True]
    return f"{found / (found + counts[True, False] + counts[False, True]):.3f}"[1:]


def against_quiet(trials: Trials, condition: str) -> list[tuple[Take, Result, float]]:
    """The takes that were scored in both, each with its change of total."""
    quiet = {
        take.id: result.scores["total"]
        for take, result in trials.results("quiet")
        if scored(result)
    }
    return [
        (take, result, result.scores["total"] - quiet[take.id])
        for take, result in trials.results(condition)
        if scored(result) and take.id in quiet
    ]


def refused(results: Pairs) -> str:
    return percent(not scored(result) for _, result in results)


def quiet_table(trials: Trials) -> None:
    def column(fits: Callable[[Take], bool]) -> dict[str, str]:
        given, own = pairs(trials, "quiet, corpus", fits), pairs(trials, "quiet", fits)
        errors = [
            result.scores["total"] - take.scores["total"] for take, result in own if scored(result)
        ]
        return {
            "Takes": str(len(own)),
            "r, given the corpus's phones: total / word / phone": headline(given),
            "The same: accuracy / fluency / prosody": both(
                *(sentence_r(given, name) for name in ("accuracy", "fluency", "prosody"))
            ),
            "The same: word stress / word total": both(
                word_r(given, "stress"), word_r(given, "total")
            ),
            "The same: F1 for mispronounced phones": phone_f1(given),
            "r, own lexicon: total / word": both(sentence_r(own), word_r(own)),
            "Mean signed error of total": f"{np.mean(errors):+.1f}",
            "Words that experts gave 9 or 10, marked wrong": percent(
                word.verdict.wrong for expert, word in words(own) if expert.scores["accuracy"] >= 90
            ),
            "Words that experts gave 4 or less, marked wrong": percent(
                word.verdict.wrong for expert, word in words(own) if expert.scores["accuracy"] <= 40
            ),
            "Refused": refused(own),
        }

    columns = [column(fits) for fits in GROUPS.values()]
    show(
        ["In quiet", *GROUPS],
        ([name, *(column[name] for column in columns)] for name in columns[0]),
    )
    show(["Published, on the whole test set", "r: total / word / phone"], PUBLISHED)
    print(
        "\n`dev` is the easier half of that test set, and its labels are the experts' raw scores,"
        "\nnot the released ones. The two tables do not show which system is better."
    )


def noise_table(trials: Trials) -> None:
    def row(title: str, condition: str) -> list[str]:
        results, kept = pairs(trials, condition), against_quiet(trials, condition)
        changes = np.array([change for _, _, change in kept])
        of_weak = changes[[weak(take) for take, _, _ in kept]]
        return [
            title,
            both(str(len(kept)), str(len(of_weak))),
            sentence_r([(take, result) for take, result, _ in kept]),
            both(f"{changes.mean():+.1f}", f"{np.abs(changes).mean():.1f}"),
            f"{of_weak.mean():+.1f}",
            both(refused(results), refused(pairs(trials, condition, weak))),
        ]

    conditions = {
        "Classroom": "classroom",
        "Classroom, with a microphone check": "classroom, check",
        "A neighbour reads along: her own take at 0.88 speed": "beside herself",
        "A neighbour reads along: an unseen synthesised voice": "beside fluent",
        "That voice reads it after her": "before fluent",
        "10 s of silence on each side": "silence around",
        "10 s of hiss on each side": "hiss around",
        "10 s of neighbours on each side": "neighbours around",
        "30 dB quieter": "faint",
    }
    header = [
        "Against quiet",
        "Scored in both: all / weak",
        "r of total",
        "Mean change / mean size",
        "Weak takes: mean change",
        "Refused: all / weak",
    ]
    show(header, [row(*condition) for condition in conditions.items()])


def refusal_table(trials: Trials) -> None:
    conditions = {
        "Another sentence": "quiet, another text",
        "Another sentence, in the classroom": "classroom, another text",
        "Neighbours alone": "neighbours alone",
        "Her own take at 0.88 speed alone, with a microphone check": "herself alone, check",
        "The synthesised neighbour alone, with a microphone check": "fluent alone, check",
    }
    show(
        ["Not her reading", "Takes", "Refused"],
        [
            [title, str(len(pairs(trials, name))), refused(pairs(trials, name))]
            for title, name in conditions.items()
        ],
    )


def fluent_table(trials: Trials) -> None:
    results = trials.fluent_readers()
    total = np.median([result.scores.get("total", 0) for result in results])
    wrong = percent(word.verdict.wrong for result in results for word in result.words)
    row = ["LibriSpeech", f"{total:.1f}", wrong, percent(not scored(result) for result in results)]
    show(["Fluent readers", "Median total", "Words marked wrong", "Refused"], [row])


def tone_table(trials: Trials) -> None:
    results = [pair for pair in pairs(trials, "quiet") if scored(pair[1])]
    experts = np.array([band_of(take.scores["prosody"]) for take, _ in results])
    majority = Counter(
        band_of(take.scores["prosody"]) for take in read_takes(trials.data, "train")
    ).most_common(1)[0][0]
    bands = {
        "Always the commonest band of `train`": [majority] * len(results),
        "The Res-Dilated-Transformer alone": [
            result.tone.model_band for _, result in results if result.tone
        ],
        "The scorer's prosody, cut into bands": [
            band_of(result.scores["prosody"]) for _, result in results
        ],
        "Both, as served": [result.tone.band for _, result in results if result.tone],
    }
    rows = [
        [name, percent(experts == ours), percent(abs(experts - ours) <= 1)]
        for name, ours in bands.items()
    ]
    show(["Tone band", "Right", "Within one band"], rows)


def queue_table(trials: Trials) -> None:
    """Of the marked takes that are far from the experts' total, how many a teacher meets first."""

    def row(title: str, condition: str, mark: Callable[[Result], float]) -> list[str]:
        marked = [pair for pair in pairs(trials, condition) if scored(pair[1])]
        queue = sorted(marked, key=lambda pair: -(pair[1].doubt or 0))
        far = np.flatnonzero([abs(mark(r) - take.scores["total"]) > FAR for take, r in queue])
        shares = (percent(far < len(queue) // part) for part in (10, 4))
        return [title, f"{len(far)} of {len(queue)}", *shares]

    rows = [
        row(f"{title}, {name}", title.lower(), mark)
        for title in ("Quiet", "Classroom")
        for name, mark in (
            ("by the mark", lambda result: result.grade or 0),
            ("by `total`", lambda result: result.scores["total"]),
        )
    ]
    show([f"Over {FAR} points from the experts", "Takes", "In the first tenth", "Quarter"], rows)
