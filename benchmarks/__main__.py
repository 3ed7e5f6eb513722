"""Prints the figures in docs/benchmarks.md: python -m benchmarks DATA [PART ...]"""

from argparse import ArgumentParser
from functools import cache
from pathlib import Path

from benchmarks import (
    agreement,
    closed,
    free_speech,
    learner_errors,
    memory,
    misreadings,
    speed,
    spoken_call,
)
from benchmarks.peer import Peer
from benchmarks.table import show
from benchmarks.trials import Trials

MARKS = {
    "quiet": agreement.quiet_table,
    "tone": agreement.tone_table,
    "noise": agreement.noise_table,
    "refusals": agreement.refusal_table,
    "fluent": agreement.fluent_table,
    "queue": agreement.queue_table,
    "free": free_speech.marks_table,
    "words": free_speech.words_table,
    "misreadings": misreadings.table,
    "closed": closed.table,
}
PARTS = [*MARKS, "meaning", "speed", "memory"]

parser = ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder of the public data sets")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument(
    "--every", type=int, default=1, help="use only every Nth take, for a quick look"
)
parser.add_argument("--model", type=Path, help="a folder of weights to use")
parser.add_argument(
    "--store", type=Path, help="keep the frozen encoder's outputs here (15 GB), for reruns"
)
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"There is no part named {', '.join(unknown)}.")


@cache
def trials() -> Trials:
    return Trials(options.data, "dev", options.every, options.model, options.store)


for part in options.parts or PARTS:
    if part == "speed":
        peer = Peer()
        rows = [*speed.library_rows(options.data, peer), speed.browser_row(options.data, peer)]
        show(["Median time", "Oracy", "faster-whisper", "Times as fast"], rows)
    elif part == "meaning":
        spoken_call.table(options.data)
        learner_errors.table(options.data)
    elif part == "memory":
        show(["Peak memory", ""], list(memory.rows(options.data)))
    else:
        MARKS[part](trials())
