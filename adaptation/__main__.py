"""Learn from FOLDER/manifest.jsonl, and leave report.json and any new weights beside it."""

import os
import sys
import threading
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

JOBS = {"fusion": "adaptation.fusion.learning"}
"""Each module has `learn(folder) -> Report`."""
LOWEST_PRIORITY = 19


def main() -> None:
    parser = ArgumentParser(prog="python -m adaptation", description=__doc__)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--nightly",
        action="store_true",
        help="run at the lowest priority, and stop when standard input closes",
    )
    options = parser.parse_args()
    if options.nightly:
        # Before any thread starts: on Linux each has its own priority, and inherits it.
        os.nice(LOWEST_PRIORITY)
        threading.Thread(target=_end_with_parent, daemon=True).start()
    import_module(JOBS[options.job]).learn(options.folder).write(options.folder)


def _end_with_parent() -> None:
    """The pipe closes however the parent ends, even by `kill -9`."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main()
