"""Trains the role-play's architecture on public corpora, and scores it on their test splits."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from assessment.dialogue.training import sgd
from assessment.dialogue.training.encoder import LAYERS
from assessment.dialogue.training.fit import Example, Learner
from assessment.dialogue.training.network import Fusion
from assessment.dialogue.understanding.chain import Span, spans_of
from assessment.dialogue.understanding.labels import Intent, Tag
from benchmarks.table import show

EPOCHS = {"atis": 12, "snips": 6}
SWAPPED = 0.3
"""The share of slot values that training replaces with another of their kind."""
ABLATION_EPOCHS = 2
ABLATION_SEEDS = (0, 1)
COLUMNS = ["Intent accuracy", "Slot F1", "Sentence accuracy"]


def read(folder: Path, split: str) -> list[Example]:
    [path] = folder.glob(f"{split}.jsonl*")
    return [
        Example(tuple(row["tokens"]), row["intent"], tuple(spans_of(row["tags"])))
        for row in sgd.read(path)
    ]


def scores(right: Sequence[Example], given: Sequence[Example]) -> list[float]:
    """In per cent. A slot needs its exact words, and a sentence its intent and every slot."""
    pairs = list(zip(right, given, strict=True))
    found = sum(len(set(a.spans) & set(b.spans)) for a, b in pairs)
    return [
        100 * sum(a.intent == b.intent for a, b in pairs) / len(pairs),
        200 * found / sum(len(a.spans) + len(b.spans) for a, b in pairs),
        100 * sum((a.intent, a.spans) == (b.intent, b.spans) for a, b in pairs) / len(pairs),
    ]


def varied(train: Sequence[Example], epochs: int) -> list[Example]:
    """Epochs in which rare intents come more often, and values move between sentences."""
    rng = random.Random(0)
    seen = defaultdict(set)
    for example in train:
        for slot, start, stop in example.spans:
            seen[slot.rpartition(".")[2]].add(example.words[start:stop])
    values = {kind: sorted(found) for kind, found in seen.items()}

    def swap(example: Example) -> Example:
        words: list[str] = []
        spans, done = [], 0
        for slot, start, stop in example.spans:
            value = example.words[start:stop]
            if rng.random() < SWAPPED:
                value = rng.choice(values[slot.rpartition(".")[2]])
            words += example.words[done:start]
            spans.append(Span(slot, len(words), len(words) + len(value)))
            words += value
            done = stop
        return Example((*words, *example.words[done:]), example.intent, tuple(spans))

    counts = Counter(example.intent for example in train)
    epoch = [each for each in train for _ in range(min(4, max(1, 80 // counts[each.intent])))]
    return [swap(each) for _ in range(epochs) for each in rng.sample(epoch, len(epoch))]


def table(data: Path, corpora: Sequence[str] = tuple(EPOCHS)) -> None:
    rows = []
    for corpus in corpora:
        train = read(data / corpus, "train")
        learner = Learner(
            sorted({example.intent for example in train}),
            sorted({span.slot for example in train for span in example.spans}),
            digits=True,
        )
        learner.fit(varied(train, EPOCHS[corpus]))
        for split in ("dev", "test"):
            right = read(data / corpus, split)
            figures = scores(right, list(learner.label(right)))
            rows.append([f"{corpus.upper()} {split}", *(f"{each:.2f}" for each in figures)])
    show(["", *COLUMNS], rows)


def ablation(data: Path) -> None:
    """On whole `sgd` dialogues. The encoder stays frozen, so all rows share its outputs."""
    train, test = (
        [example for row in sgd.dialogues(data, sgd.WHOLE, split) for example in sgd.examples(row)]
        for split in ("train", "test")
    )
    learner = Learner(Intent, Tag, frozen=LAYERS)

    def run(fusion: Fusion, seed: int) -> list[float]:
        rng = random.Random(seed)
        learner.new_head(fusion, seed)
        learner.fit(
            [each for _ in range(ABLATION_EPOCHS) for each in rng.sample(train, len(train))]
        )
        return scores(test, list(learner.label(test)))

    def row(fusion: Fusion) -> list[str]:
        columns = list(zip(*(run(fusion, seed) for seed in ABLATION_SEEDS), strict=True))
        spread = max(columns[-1]) - min(columns[-1])
        return [fusion, *(f"{fmean(column):.2f}" for column in columns), f"{spread:.2f}"]

    header = [f"History, on {len(test):,} turns", *COLUMNS, "Its range over seeds"]
    show(header, [row(fusion) for fusion in Fusion])
