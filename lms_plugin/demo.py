"""Run Oracy with a sandbox LMS and a sample class, on this computer alone."""

import os
import signal
import socket
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from assessment.engine.install import ModelUnavailable, ensure_speech_model
from assessment.home import home, models_dir
from assessment.language.install import ensure_text_model
from assessment.open_answer.install import ensure_model
from lms_plugin.processes import LOOPBACK, SERVICES, Processes, ProcessFailed

SAMPLE_UNITS = Path(__file__).parent / "samples" / "units"
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=8000, help="default: 8000")


def run(options: dict[str, Any]) -> None:
    port, folder = options["port"], home() / "demo"
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    _require_free(port)
    processes = Processes(sys.argv[0], environment(folder, port), port)
    for number in STOP_SIGNALS:
        signal.signal(number, _interrupt)
    try:
        with FileLock(folder / "demo.lock", timeout=0):
            try:
                _serve(processes, folder)
            finally:
                processes.stop()
    except KeyboardInterrupt:
        print("\nStopped.")
    except Timeout:
        sys.exit("The demo is already running. Stop it first.")
    except (ModelUnavailable, ProcessFailed) as error:
        sys.exit(str(error))


def environment(folder: Path, port: int) -> dict[str, str]:
    """Settings that share only the models with a real installation on this computer."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ORACY_", "CELERY_", "DATABASE_URL"))
    }
    return inherited | {
        "ORACY_HOME": str(folder),
        "ORACY_MODELS": str(models_dir()),
        # Two names for one server, so that the browser sees two sites, as with a real LMS.
        "ORACY_URL": f"http://{LOOPBACK}:{port}",
        "ORACY_SANDBOX_URL": f"http://localhost:{port}",
        # The two sides call each other, and a school's proxy cannot reach this computer.
        "no_proxy": f"{LOOPBACK},localhost",
    }


def _serve(processes: Processes, folder: Path) -> None:
    ensure_speech_model()
    ensure_text_model()
    for name in ("speech", "english", "points"):
        ensure_model(name)
    print("Starting...", flush=True)
    processes.run("prepare_demo")
    processes.start(*SERVICES, "trainer")
    print(
        f"\nOracy is running. Open the sandbox LMS, and enter as student, teacher or admin:\n\n"
        f"    {processes.environment['ORACY_SANDBOX_URL']}/sandbox/\n\n"
        f"Its data is in {folder}. Press Ctrl-C to stop.",
        flush=True,
    )
    while True:
        time.sleep(0.5)
        for name in processes.exited():
            print(f"The {name} process stopped. Starting it again.", flush=True)
            processes.start(name)


def _interrupt(*_: object) -> None:
    # A second signal must not cut the clean-up short and leave a child behind.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _require_free(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        sys.exit(
            f"Cannot use port {port}: {os.strerror(error.errno or 0).lower()}. "
            "Choose another with `oracy demo --port N` or `make demo PORT=N`."
        )


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise ArgumentTypeError("give a number from 1 to 65535")
    return int(text)
