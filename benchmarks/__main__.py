"""Prints the figures in docs/benchmarks.md: python -m benchmarks DATA [PART ...]"""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import cache
from pathlib import Path

from assessment import Assessor
from benchmarks import (
    agreement,
    closed,
    free_speech,
    fusion,
    learner_errors,
    memory,
    misreadings,
    open_answers,
    reply_speed,
    role_play_learner,
    role_play_tracking,
    speed,
    spoken_call,
    understanding,
)
from benchmarks.peer import Peer
from benchmarks.table import show
from benchmarks.trials import Trials

SPEED = ["Median time", "Oracy", "faster-whisper", "Times as fast"]


@cache
def trials() -> Trials:
    return Trials(options.data, "dev", options.every, options.model, options.store)


def on_dev(table: Callable[[Trials], None]) -> Callable[[Path], None]:
    return lambda _: table(trials())


def open_tables(data: Path) -> None:
    assessor = Assessor(options.model)
    open_answers.level_table(data, assessor)
    learner_errors.table(data, assessor)
    learner_errors.misheard_table(data, assessor)
    open_answers.points_table(data, assessor)


def speed_table(data: Path) -> None:
    peer = Peer()
    show(SPEED, [*speed.library_rows(data, peer), open_answers.speed_row(data, peer)])


def browser_table(data: Path) -> None:
    peer = Peer()
    show(SPEED, [speed.browser_row(data, peer), reply_speed.browser_row(peer)])


PARTS: dict[str, Callable[[Path], None]] = {
    "quiet": on_dev(agreement.quiet_table),
    "queue": on_dev(agreement.queue_table),
    "tone": on_dev(agreement.tone_table),
    "noise": on_dev(agreement.noise_table),
    "refusals": on_dev(agreement.refusal_table),
    "fluent": on_dev(agreement.fluent_table),
    "misreadings": on_dev(misreadings.table),
    "closed": on_dev(closed.table),
    "meaning": spoken_call.table,
    "free": on_dev(free_speech.marks_table),
    "words": on_dev(free_speech.words_table),
    "open": open_tables,
    "fusion": fusion.table,
    "corpora": understanding.table,
    "ablation": understanding.ablation,
    "stays": role_play_tracking.stay_table,
    "conversations": role_play_tracking.conversation_table,
    "learner": role_play_learner.goal_table,
    "reply": role_play_learner.speed_table,
    "speed": speed_table,
    "browser": browser_table,
    "memory": lambda data: show(["Peak memory", ""], list(memory.rows(data))),
}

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
for part in options.parts or PARTS:
    PARTS[part](options.data)
