"""Prints the role-play's figures: python -m benchmarks.role_play DATA [PART ...]"""

from argparse import ArgumentParser
from pathlib import Path

from benchmarks import role_play_learner, role_play_tracking, understanding

PARTS = {
    "corpora": understanding.table,
    "ablation": understanding.ablation,
    "stays": role_play_tracking.stay_table,
    "conversations": role_play_tracking.conversation_table,
    "learner": role_play_learner.goal_table,
    "reply": role_play_learner.speed_table,
}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public data sets")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"There is no part named {', '.join(unknown)}.")
    for part in options.parts or PARTS:
        PARTS[part](options.data)
