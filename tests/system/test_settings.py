import json
import os
import subprocess
import sys

import pytest
from django.core.management import call_command
from django_celery_beat.models import PeriodicTask

from lms_plugin import schedule
from lms_plugin.celery import app
from tests.stack import MANAGE


@pytest.fixture
def oracy(tmp_path):
    """Runs the command as a new installation would, with no settings but those given."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("ORACY_")}

    def run(*arguments, **variables):
        environment = inherited | {"ORACY_HOME": str(tmp_path / "home")} | variables
        command = [sys.executable, MANAGE, *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def test_a_new_installation_is_safe_by_default(oracy, tmp_path):
    show = """
import json
from django.conf import settings
from django.db import connection
from django.test import Client
pragmas = [connection.cursor().execute(f"PRAGMA {name}").fetchone()[0]
           for name in ("journal_mode", "synchronous")]
sandbox = Client(headers={"host": "127.0.0.1"}).get("/sandbox/").status_code
print(json.dumps([settings.SECRET_KEY, settings.DEBUG, pragmas, sandbox]))
"""
    first, second = (json.loads(oracy("shell", "--no-imports", "-c", show).stdout) for _ in "12")

    key, *rest = first
    assert rest == [False, ["wal", 2], 404]
    assert len(key) >= 50
    assert second == first
    assert (tmp_path / "home").stat().st_mode & 0o777 == 0o700
    for name in ("secret_key", "oracy.sqlite3"):
        assert (tmp_path / "home" / name).stat().st_mode & 0o777 == 0o600


def test_the_deployment_checks_pass_behind_https(oracy):
    check = oracy("check", "--deploy", "--fail-level=WARNING", ORACY_URL="https://oracy.example")

    assert check.returncode == 0, check.stderr


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"ORACY_URL": "oracy.example"}, "must look like"),
        (
            {"ORACY_URL": "https://oracy.example", "ORACY_SANDBOX_URL": "http://localhost"},
            "loopback",
        ),
    ],
)
def test_an_unsafe_or_malformed_address_stops_the_start(oracy, variables, message):
    check = oracy("check", **variables)

    assert check.returncode != 0
    assert message in check.stderr


def test_assess_needs_no_database_and_writes_only_results(oracy, tmp_path):
    row = {"id": "a", "task": {"kind": "read_aloud", "text": "Good day."}, "typed": "good day"}
    manifest = tmp_path / "in.jsonl"
    manifest.write_text(json.dumps(row) + "\n")

    output = oracy(
        "assess",
        "--manifest",
        manifest,
        ORACY_MODELS=os.environ["ORACY_MODELS"],
        DATABASE_URL="nonsense",
    )

    result = json.loads(output.stdout)
    assert (result["id"], result["status"]) == ("a", "scored")
    assert not (tmp_path / "home").exists()


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_migrate_schedules_tasks_that_the_worker_has(db):
    app.loader.import_default_modules()
    schedule.install()

    scheduled = list(PeriodicTask.objects.values_list("task", flat=True))

    assert sorted(scheduled) == [
        "lms_plugin.prune_queue",
        "lms_plugin.read_rosters",
        "speaking.run_surveys",
        "speaking.sweep",
        "speaking.train",
    ]
    assert set(scheduled) <= set(app.tasks)
