"""The child process. A manifest that is a pipe keeps it waiting for as long as a test needs."""

import os
import subprocess
import sys

import psutil
import pytest

from adaptation import runs
from tests.stack import wait_until


@pytest.fixture
def endless(tmp_path):
    os.mkfifo(tmp_path / runs.MANIFEST)
    return tmp_path


def trainers_under(process):
    return [child for child in process.children() if "adaptation" in child.cmdline()]


def test_a_run_is_stopped_when_its_time_is_up(endless):
    with pytest.raises(runs.Stopped):
        runs.run("fusion", endless, 0.1, lambda: True)

    assert trainers_under(psutil.Process()) == []


def test_the_child_has_the_lowest_priority_and_ends_when_its_parent_is_killed(endless):
    code = (
        "import pathlib, sys; from adaptation import runs;"
        "runs.run('fusion', pathlib.Path(sys.argv[1]), 600, lambda: True)"
    )
    with subprocess.Popen([sys.executable, "-c", code, endless]) as parent:
        try:
            [child] = wait_until(lambda: trainers_under(psutil.Process(parent.pid)), 30)
            wait_until(lambda: child.nice() == 19, 30)
        finally:
            parent.kill()

    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE, 30)


def test_a_crash_brings_back_what_the_child_said(tmp_path):
    with pytest.raises(runs.Crashed, match="invalid choice: 'knitting'"):
        runs.run("knitting", tmp_path, 60, lambda: True)
