"""Real processes, killed and stalled while a take is on its way to the gradebook."""

import os
import re
import socket
import sqlite3
import uuid
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import psutil
import pytest
import requests

from speaking.services.outbox import SENDERS
from tests.sandbox.visitor import Visitor
from tests.speech import speak, write_audio
from tests.stack import Stack, wait_until

UNIT, TASKS = "my-day", 4
TEXT = "I get up at seven and wash my face."


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("crashes")) as running:
        yield running


@pytest.fixture(scope="module")
def reading(tmp_path_factory):
    return write_audio(tmp_path_factory.mktemp("audio") / "take.webm", speak(TEXT)).read_bytes()


class Take:
    """A student's first take, after a real launch. She sends it as her page would."""

    def __init__(self, stack, username):
        self.stack, self.id, self.visitor = (
            stack,
            uuid.uuid4(),
            Visitor(stack.sandbox_url, username),
        )
        ticket = {"ticket": self.visitor.ticket(UNIT)}
        token = requests.post(f"{stack.tool_url}/app/session", ticket).json()["token"]
        self.headers = {"Authorization": f"Bearer {token}"}
        page = self.get("/app/tasks").text
        owner, item = (re.search(f'data-{key}="(.+?)"', page)[1] for key in ("owner", "first-item"))
        self.path = "/app/takes?" + urlencode({"id": self.id, "owner": owner, "item": item})

    def get(self, path):
        return requests.get(self.stack.tool_url + path, headers=self.headers)

    def upload(self, audio):
        response = requests.put(self.stack.tool_url + self.path, audio, headers=self.headers)
        assert response.status_code == 202, response.text
        return response.json()["resultUrl"]

    def column(self, name):
        sql = f"SELECT {name} FROM speaking_submission WHERE take_id = ?"
        return [value for (value,) in self.stack.rows(sql, self.id.hex)]

    def wait_for(self, state):
        wait_until(lambda: self.column("state") == [state])

    def assert_graded_once(self):
        in_the_lms = wait_until(lambda: self.visitor.grade(UNIT))
        [take] = self.column("id")
        marks = "SELECT mark FROM speaking_evaluation WHERE submission_id = ?"
        [(mark,)] = self.stack.rows(marks, take)
        assert in_the_lms == pytest.approx(mark / TASKS, abs=0.06)
        assert self.stack.rows(
            "SELECT scores_accepted FROM sandbox_mark JOIN sandbox_user u ON u.id = user_id"
            " WHERE username = ?",
            self.visitor.username,
        ) == [(1,)]


def test_killing_the_worker_mid_take_loses_nothing_and_grades_once(stack, reading):
    take = Take(stack, "mei")
    requests.put(f"{stack.tool_url}/app/mic-check?id={take.id}", reading, headers=take.headers)
    take.path += f"&check={take.id}"
    [(name,)] = stack.rows("SELECT audio FROM speaking_miccheck")
    # Opening a pipe blocks, which holds the worker in the middle of the take.
    mic_check = stack.home / "recordings" / name
    mic_check.unlink()
    os.mkfifo(mic_check)
    take.upload(reading)
    take.wait_for("processing")

    stack.kill("worker")
    mic_check.unlink()
    mic_check.write_bytes(reading)
    stack.start("worker")

    take.assert_graded_once()
    assert take.column("expired_leases") == [1]


def test_killing_the_web_process_mid_take_loses_nothing_and_grades_once(stack, reading):
    take = Take(stack, "omar")
    half_sent = HTTPConnection("127.0.0.1", stack.port)
    headers = take.headers | {"Content-Length": str(len(reading))}
    half_sent.request("PUT", take.path, reading[: len(reading) // 2], headers)
    stack.kill("web")
    with pytest.raises(ConnectionError):
        half_sent.getresponse()
    stack.start("web")
    assert take.column("id") == []

    # The sandbox dies with the web process, so the grade also meets an outage.
    stack.kill("worker")
    result_url = take.upload(reading)
    stack.kill("web")
    stack.start("worker")
    take.wait_for("scored")
    wait_until(lambda: stack.rows("SELECT 1 FROM speaking_grade WHERE failures > 0"))
    stack.start("web")

    # She never saw the acknowledgement, and sends the take once more.
    assert take.upload(reading) == result_url
    assert take.get(result_url).status_code == 200
    take.assert_graded_once()


def test_a_take_whose_message_was_lost_is_found_by_the_sweep(stack, reading):
    take = Take(stack, "sofia")
    with closing(sqlite3.connect(stack.home / "queue.sqlite3", isolation_level=None)) as queue:
        queue.execute(
            "CREATE TRIGGER lose AFTER INSERT ON kombu_message"
            " BEGIN DELETE FROM kombu_message WHERE id = new.id; END"
        )
        take.upload(reading)
        assert take.column("state") == ["queued"]
        queue.execute("DROP TRIGGER lose")

    take.assert_graded_once()


def test_a_silent_lms_does_not_hold_up_scoring(stack, reading):
    take = Take(stack, "kenji")
    backlog = 25 * SENDERS
    with socket.create_server(("127.0.0.1", 0)) as silent:
        stack.shell(f"""
from django.db import transaction
from django.utils import timezone
from lms_plugin.lti.models import LmsUser, Registration, ResourceLink
from speaking.models import Grade, Person
from speaking.services.outbox import resend_grades
with transaction.atomic():
    address = "http://127.0.0.1:{silent.getsockname()[1]}/"
    Registration.objects.update(token_url=address)
    ResourceLink.objects.update(line_item_url=address)
    link, now = ResourceLink.objects.get(), timezone.now()
    lms = link.context.deployment.registration
    for number in range({backlog}):
        person = Person.objects.create(school=lms.school)
        LmsUser.objects.create(registration=lms, person=person, lms_id=f"other-{{number}}")
        Grade.objects.create(school=lms.school, assignment=link.assignment, student=person,
                             value=1, complete=True, submitted_at=now, next_try_at=now)
        resend_grades(Grade.objects.filter(student=person))
""")
        sending = "SELECT 1 FROM speaking_grade WHERE lease_token IS NOT NULL"
        wait_until(lambda: len(stack.rows(sending)) == SENDERS)

        take.upload(reading)
        take.wait_for("scored")

        tried = stack.rows("SELECT 1 FROM speaking_grade WHERE failures > 0")
        assert len(tried) < backlog / 2
        stack.rows("DELETE FROM speaking_grade WHERE value = 1")


def test_the_web_process_stays_small_and_loads_no_model(stack, reading):
    take = Take(stack, "teacher")
    assert take.get(take.upload(bytes(90_000_000))).status_code in (200, 204)
    take = Take(stack, "teacher")
    result_url = take.upload(reading)
    wait_until(lambda: take.get(result_url).status_code == 200)
    here = result_url.removesuffix("result")
    pages = ("", "/edit", "/settings", "/names", "/names/voice?word=face&spelling=fayss")
    for path in (
        *(f"{here}{part}" for part in ("words/0", "charts", "voice")),
        *(f"/app/class{page}" for page in pages),
        *("/app/sounds", "/app/sounds/TH", "/admin/login/", "/static/admin/css/base.css"),
    ):
        wait_until(lambda path=path: take.get(path).status_code != 202)
        assert take.get(path).status_code == 200, path
    stack.shell("""
import sys
import lms_plugin.asgi
from speaking.services.units import check_specs
check_specs([{"kind": "read_aloud", "text": "Xiaoyu leaves at 7:45."}])
assert not {"numpy", "av", "onnxruntime", "torch"} & set(sys.modules)
""")

    web = psutil.Process(stack.children["web"].pid)
    libraries = " ".join(region.path for region in web.memory_maps())
    assert not re.findall(r"/(numpy|av|onnxruntime|torch)/", libraries)
    peak_kb = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{web.pid}/status").read_text())[1])
    assert peak_kb * 1024 < 150e6
