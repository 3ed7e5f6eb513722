"""The real web, worker and beat processes, with the sample class, in a home of their own."""

import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from assessment.engine.install import ensure_speech_model
from lms_plugin.demo import environment
from lms_plugin.processes import LOOPBACK, Processes, ProcessFailed

MANAGE = Path(__file__).parents[1] / "manage.py"


def free_port():
    with socket.create_server((LOOPBACK, 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, timeout_s=180):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


class Stack(Processes):
    """Use it in a `with`. `kill("worker")` then `start("worker")` is a crash and a restart."""

    def __init__(self, home, **variables):
        self.home, self.log = Path(home), Path(home, "stack.log")
        port = free_port()
        quick = {"ORACY_LEASE_SECONDS": "5", "ORACY_SWEEP_SECONDS": "1"}
        super().__init__(
            MANAGE, environment(self.home, port) | quick | variables, port, self.log.open("ab")
        )
        self.tool_url = self.environment["ORACY_URL"]
        self.lms_url = self.environment["ORACY_SANDBOX_URL"]
        self.sandbox_url = self.url_of("moodle")

    def url_of(self, family):
        """The front page of the sandbox's Moodle or Canvas."""
        return self.lms_url + {"moodle": "/sandbox/", "canvas": "/sandbox/canvas/"}[family]

    def __enter__(self):
        ensure_speech_model()
        try:
            self.run("prepare_demo")
            self.start()
        except BaseException as error:
            self.__exit__()
            if isinstance(error, ProcessFailed):
                error.add_note(self.log.read_text())
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        self._log.close()

    def kill(self, name):
        """As `kill -9` does."""
        self.children[name].kill()
        self.children[name].wait()

    def rows(self, sql, *parameters):
        """Run one statement on the stack's database, and return its rows as tuples."""
        with closing(sqlite3.connect(self.home / "oracy.sqlite3", timeout=30)) as db, db:
            return db.execute(sql, parameters).fetchall()

    def shell(self, code):
        """Run Python with the stack's settings, and return what it printed."""
        command = [sys.executable, MANAGE, "shell", "--no-imports", "-c", code]
        return subprocess.check_output(command, env=self.environment, text=True)
