import asyncio
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import av
import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from speaking import queries
from speaking.marking import needing_ear
from speaking.models import Evaluation, Playback, Submission, TakeState
from speaking.services import playback, scoring
from speaking.services.takes import keep_mic_check
from speaking.waiting import until_settled
from tests.speaking.classroom import TEXTS, let_leases_expire, result_with
from tests.speech import RATE, speak


def lose_a_worker():
    lease = scoring.claim_take()
    let_leases_expire(Submission)
    scoring.expire_leases()
    return lease


def test_a_reading_is_scored_and_then_copied_for_playback(room, reading):
    check_id = uuid.uuid4()
    keep_mic_check(student=room.ana.person, check_id=check_id, audio=ContentFile(reading))
    room.submit(room.ana, audio=reading, check_id=check_id)

    assert scoring.score_next_take()

    take = Submission.objects.get()
    assert take.state == TakeState.SCORED
    assert [word["text"] for word in take.evaluation.result["words"]] == TEXTS[0].split()
    assert take.evaluation.model_versions
    assert take.mark > 60
    assert room.grade(room.ana).value == pytest.approx(take.mark / 2, abs=0.01)
    assert queries.playback_of(take) is None

    assert playback.make_next_playback()
    assert not playback.make_next_playback()

    with av.open(queries.playback_of(take).path) as copy:
        assert copy.streams.audio[0].cctx.name == "aac"
        assert copy.duration / 1e6 == pytest.approx(len(speak(TEXTS[0])) / RATE, abs=0.15)
    content = queries.playback_of(take).read()
    assert content.index(b"moov") < content.index(b"mdat")


@pytest.mark.parametrize(("broken", "reason"), [(True, "unreadable"), (False, "off_script")])
def test_a_bad_take_gets_a_reason_and_no_grade_and_costs_nothing(room, reading, broken, reason):
    room.submit(room.ana, task=1, audio=b"not audio" if broken else reading)

    scoring.score_next_take()
    playback.make_next_playback()

    take = Submission.objects.get()
    assert (take.state, take.evaluation.reason, take.mark) == (TakeState.UNUSABLE, reason, None)
    assert room.grade(room.ana) is None
    assert room.task(room.ana, 1).attempts_left == room.assignment.attempts_per_task
    assert (queries.playback_of(take) is None) == broken
    assert not playback.wanted_playbacks().exists()


def test_a_stale_worker_cannot_add_an_evaluation(room):
    room.submit(room.ana)
    stale = lose_a_worker()

    assert not scoring.record_result(stale, result_with(10))
    current = scoring.claim_take()
    assert not stale.renew()
    assert not scoring.record_result(stale, result_with(10))
    assert scoring.record_result(current, result_with(80))
    assert not scoring.record_result(current, result_with(20))

    assert Evaluation.objects.get().mark == 80


def test_three_expired_leases_fail_a_take_and_its_teacher_sees_it(room):
    take = room.submit(room.ana)
    lose_a_worker()
    lose_a_worker()
    assert needing_ear(room.assignment) == []

    lose_a_worker()

    assert scoring.claim_take() is None
    assert needing_ear(room.assignment) == [take]
    assert room.task(room.ana).attempts_left == room.assignment.attempts_per_task
    assert Playback.objects.get().submission == take

    assert scoring.retry_failed_takes(Submission.objects.all()) == 1
    assert scoring.claim_take().row == take


def test_an_error_in_one_take_holds_up_no_other(room, reading):
    lost = room.submit(room.ana)
    lost.audio.storage.delete(lost.audio.name)
    room.submit(room.ben, audio=reading)

    while scoring.score_next_take():
        pass
    let_leases_expire(Submission)
    scoring.expire_leases()

    assert [take.state for take in Submission.objects.all()] == ["queued", "scored"]


def test_a_live_worker_keeps_its_lease_through_a_long_take(committed_room, settings):
    settings.ORACY_LEASE_SECONDS = 2
    committed_room.submit(committed_room.ana)
    lease = scoring.claim_take()

    with lease.kept_alive():
        time.sleep(2.5)
        scoring.expire_leases()

    assert scoring.record_result(lease, result_with(80))


def test_short_takes_and_other_students_go_first_but_nothing_starves(room):
    overdue = room.submit(room.enrol("Cy"), audio=bytes(9_000_000))
    Submission.objects.update(turn_at=overdue.turn_at - timedelta(minutes=1))
    long = room.submit(room.enrol("Di"), audio=bytes(5_000_000))
    backlog = [room.submit(room.ana), room.submit(room.ana)]
    short = room.submit(room.ben)

    order = [scoring.claim_take().row for _ in range(5)]

    assert order == [overdue, backlog[0], short, backlog[1], long]


def test_playback_gives_way_to_scoring_for_a_while(room):
    room.read(room.ana, 80)
    room.submit(room.ben)
    assert not playback.wanted_playbacks().exists()

    Playback.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    assert playback.wanted_playbacks().exists()


def test_a_waiter_hears_of_its_own_result_only(committed_room):
    room = committed_room
    hers, his = room.submit(room.ana), room.submit(room.ben)

    def work():
        scoring.record_result(scoring.claim_take(), result_with(80))
        connection.close()

    async def wait():
        waiting = asyncio.ensure_future(until_settled(hers.pk, 60))
        assert not await until_settled(his.pk, 0.1)
        assert not waiting.done()
        worker.start()
        return await waiting, await until_settled(his.pk, 0.1)

    worker = threading.Thread(target=work)
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, wait()).result() == (True, False)
    worker.join()
