"""The services as children of one process, for the demo and the tests."""

import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import IO

LOOPBACK = "127.0.0.1"
SERVICES = ("web", "worker", "beat")
GRACE_S = 6


class ProcessFailed(Exception):
    pass


class Processes:
    """`script` is `manage.py` or the installed `oracy`."""

    def __init__(
        self,
        script: str | Path,
        environment: dict[str, str],
        port: int,
        log: IO[bytes] | None = None,
    ) -> None:
        self.environment = environment
        self.port = port
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self._script = script
        self._log = log
        self._ready_file = Path(environment["ORACY_HOME"], "worker.ready")

    def run(self, name: str) -> None:
        """Run a command to its end."""
        self._spawn(name)
        status = self.children[name].wait()
        del self.children[name]
        if status:
            raise ProcessFailed(f"`oracy {name}` failed. Its own message says why.")

    def start(self, *names: str) -> None:
        """Start these services, or those that a class needs, and return when they are ready."""
        arguments = {
            "web": ["--host", LOOPBACK, "--port", str(self.port)],
            "worker": ["--ready-file", str(self._ready_file)],
            "beat": [],
            "trainer": [],
        }
        for name in names or SERVICES:
            if name == "worker":
                self._ready_file.unlink(missing_ok=True)
            self._spawn(name, *arguments[name])
        for name in names or SERVICES:
            while not self._is_ready(name):
                if self.children[name].poll() is not None:
                    raise ProcessFailed(f"`oracy {name}` did not start. Its own message says why.")
                time.sleep(0.05)

    def exited(self) -> list[str]:
        return [name for name, child in self.children.items() if child.poll() is not None]

    def stop(self) -> None:
        """Ask each child to stop, and kill those that have not after a few seconds."""
        for child in self.children.values():
            child.terminate()
        deadline = time.monotonic() + GRACE_S
        for child in self.children.values():
            try:
                child.wait(max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()

    def _spawn(self, name: str, *arguments: str) -> None:
        self.children[name] = subprocess.Popen(
            [sys.executable, self._script, name, *arguments],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
        )

    def _is_ready(self, name: str) -> bool:
        if name == "web":
            with socket.socket() as probe:
                return probe.connect_ex((LOOPBACK, self.port)) == 0
        return name != "worker" or self._ready_file.exists()
