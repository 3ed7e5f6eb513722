import errno
import os
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from assessment.limits import MAX_BYTES
from speaking import limits, queries
from speaking.errors import (
    BadInput,
    NoAttemptsLeft,
    NotAllowed,
    Refused,
    StorageUnavailable,
    TooLarge,
    TryLater,
)
from speaking.marking import needing_ear
from speaking.models import MicCheck, Submission
from speaking.services.takes import keep_mic_check, send_to_teacher, submit_take
from tests.speaking.classroom import Classroom


def at_once(count, action):
    """Run the action on several threads together. A refusal is returned as its outcome."""
    start = threading.Barrier(count)

    def run(_):
        start.wait()
        try:
            return action()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(run, range(count)))


def test_a_retried_upload_makes_one_take_even_with_no_attempts_left(room, recordings):
    room.limit_attempts(1)
    first = room.read(room.ana, 80)

    assert room.submit(room.ana, take_id=first.take_id) == first
    assert [path.read_bytes() for path in recordings()] == [b"audio"]


def test_racing_retries_make_one_take(committed_room, recordings):
    room, take_id = committed_room, uuid.uuid4()

    outcomes = at_once(4, lambda: room.submit(room.ana, take_id=take_id))

    assert set(outcomes) == {Submission.objects.get()}
    assert recordings() == [Path(outcomes[0].audio.path)]


def test_racing_takes_cannot_pass_the_attempt_limit(committed_room, recordings):
    committed_room.limit_attempts(2)

    at_once(4, lambda: committed_room.submit(committed_room.ana))

    assert Submission.objects.count() == len(recordings()) == 2


def test_a_take_id_reaches_nobody_elses_take(room):
    hers = room.submit(room.ana)

    assert room.submit(room.ben, take_id=hers.take_id).student == room.ben.person
    with pytest.raises(BadInput):
        room.submit(room.ana, task=1, take_id=hers.take_id)


def test_a_take_is_synced_with_its_folders_and_private(room, monkeypatch, settings):
    synced, fsync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (synced.add(os.fstat(fd).st_ino), fsync(fd)))

    path = Path(room.submit(room.ana).audio.path)

    folders = [path.parent, path.parent.parent, settings.MEDIA_ROOT]
    assert synced >= {entry.stat().st_ino for entry in [path, *folders]}
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_full_disk_acknowledges_nothing_and_leaves_nothing(room, monkeypatch, recordings):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)

    with pytest.raises(StorageUnavailable):
        room.submit(room.ana)
    assert (Submission.objects.count(), recordings()) == (0, [])


def test_a_database_that_cannot_write_asks_for_the_take_again(committed_room):
    room, take_id = committed_room, uuid.uuid4()
    connection.cursor().execute("PRAGMA query_only = ON")
    try:
        with pytest.raises(TryLater):
            room.submit(room.ana, take_id=take_id)
    finally:
        connection.close()

    assert room.submit(room.ana, take_id=take_id) == Submission.objects.get()


def test_a_take_is_kept_when_the_broker_is_down(committed_room, monkeypatch):
    def down(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr("lms_plugin.celery.app.send_task", down)

    assert committed_room.submit(committed_room.ana) == Submission.objects.get(state="queued")


def test_an_oversized_take_is_refused_unread(room, recordings):
    audio = File(None)
    audio.size = MAX_BYTES + 1

    with pytest.raises(TooLarge):
        submit_take(membership=room.ana, item=room.items[0], take_id=uuid.uuid4(), audio=audio)
    assert recordings() == []


def test_only_marked_takes_use_attempts(room):
    room.limit_attempts(2)
    for mark in (None, 50, None, None, 60):
        room.read(room.ana, mark)

    with pytest.raises(NoAttemptsLeft):
        room.submit(room.ana)
    assert [room.task(room.ana, task).attempts_left for task in (0, 1)] == [0, 2]


def test_a_take_behind_a_pending_last_attempt_is_told_to_wait(room):
    room.limit_attempts(1)
    room.submit(room.ana)

    with pytest.raises(TryLater):
        room.submit(room.ana)


def test_one_students_backlog_is_limited_and_blocks_nobody_else(room):
    room.limit_attempts(None)
    for _ in range(limits.MAX_PENDING_TAKES):
        room.submit(room.ana)

    with pytest.raises(TryLater):
        room.submit(room.ana, task=1)
    assert room.submit(room.ben).is_pending


@pytest.mark.parametrize(("limit", "value"), [("MAX_TAKES_A_DAY", 2), ("MAX_BYTES_A_DAY", 14)])
def test_refused_takes_cannot_fill_the_disk(room, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    room.read(room.ana, None)
    room.read(room.ana, None)

    with pytest.raises(TryLater):
        room.submit(room.ana)
    Submission.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert room.submit(room.ana).is_pending


def test_after_two_refusals_a_take_may_go_to_the_teacher(room):
    first = room.read(room.ana, None)
    with pytest.raises(NotAllowed):
        send_to_teacher(membership=room.ana, submission=first)
    second = room.read(room.ana, None)
    with pytest.raises(NotAllowed):
        send_to_teacher(membership=room.ben, submission=second)

    send_to_teacher(membership=room.ana, submission=second)
    send_to_teacher(membership=room.ana, submission=second)

    assert needing_ear(room.assignment) == [second]
    assert room.task(room.ana).attempts_left == 4
    assert room.grade(room.ana) is None

    room.review(second, 70)

    assert needing_ear(room.assignment) == []
    assert room.grade(room.ana).value == 35


def test_sending_to_the_teacher_needs_an_attempt(room):
    room.limit_attempts(1)
    first, second = room.read(room.ana, None), room.read(room.ana, None)
    send_to_teacher(membership=room.ana, submission=first)

    with pytest.raises(NotAllowed):
        send_to_teacher(membership=room.ana, submission=second)


def test_takes_are_seen_by_their_student_and_her_teacher_alone(room):
    take, other = room.submit(room.ana), Classroom()

    viewers = [room.ana, room.teacher, room.ben, other.teacher, other.ana]
    seen = [list(queries.takes_visible_to(viewer)) for viewer in viewers]

    assert seen == [[take], [take], [], [], []]
    with pytest.raises(NotAllowed):
        room.submit(other.ana)


def test_a_take_gets_only_the_check_that_it_names_if_that_is_hers_and_fresh(
    committed_room, recordings
):
    room = committed_room

    def check(audio=b"hello", check_id=None):
        return keep_mic_check(
            student=room.ana.person, check_id=check_id or uuid.uuid4(), audio=ContentFile(audio)
        )

    used = check()
    assert room.submit(room.ana, check_id=used.check_id).mic_check == used
    check(b"never used")
    latest = check()
    assert check(check_id=latest.check_id) == latest
    assert set(MicCheck.objects.all()) == {used, latest}
    assert len(recordings()) == 3

    assert room.submit(room.ana, check_id=used.check_id).mic_check == used
    assert room.submit(room.ana).mic_check is None
    assert room.submit(room.ben, check_id=used.check_id).mic_check is None
    MicCheck.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert room.submit(room.ana, check_id=used.check_id).mic_check is None
    with pytest.raises(TooLarge):
        check(bytes(limits.MAX_MIC_CHECK_BYTES + 1))


def test_history_is_never_edited(room):
    take = room.read(room.ana, 80)

    for row in (take, take.evaluation, take.version, room.review(take, 90)):
        with pytest.raises(TypeError, match="never edited"):
            row.save()
