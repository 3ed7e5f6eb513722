"""The worker's tasks. Each is safe to deliver twice, late or never."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from celery import shared_task
from celery.signals import worker_ready, worker_shutting_down
from django.db import connections

from speaking import wake
from speaking.lanes import Lane
from speaking.services import (
    assessing,
    clerk,
    clerk_lines,
    follow_up,
    media,
    outbox,
    recovery,
    scoring,
    voicing,
)

NICENESS = 10


def _warm_up() -> bool:
    clerk.warm_up()
    assessing.warm_up_language()
    return False


# One take at a time: the model already uses every core.
_scoring = Lane(scoring.score_next_take)
# A turn never waits for a take, however long, nor for a voice.
_talking = Lane(clerk.answer_next_turn)
_saying = Lane(clerk_lines.say_awaited_line)
_sending = Lane(outbox.send_next_grade, width=outbox.SENDERS)
_following = Lane(follow_up.do_next)
_voicing = Lane(voicing.say_next_passage)
_warming = Lane(_warm_up)
_converting = Lane(media.convert_next_media)
LANES = (_talking, _saying, _warming, _scoring, _sending, _following, _voicing, _converting)


@shared_task(name=wake.SCORE_TAKES)
def score_takes() -> None:
    _scoring.run()


@shared_task(name=wake.ANSWER_TURNS)
def answer_turns() -> None:
    _talking.run()


@shared_task(name=wake.SAY_LINES)
def say_lines() -> None:
    _saying.run()


@shared_task(name=wake.SEND_GRADES)
def send_grades() -> None:
    _sending.run()


@shared_task(name=wake.FOLLOW_UP)
def do_follow_up() -> None:
    _following.run()


@shared_task(name=wake.VOICE_PASSAGES)
def voice_passages() -> None:
    _run_at_low_priority(_voicing)


@shared_task(name=wake.CONVERT_MEDIA)
def convert_media() -> None:
    _run_at_low_priority(_converting)


def _run_at_low_priority(lane: Lane) -> None:
    # It can fill a core for minutes. On Linux a priority belongs to one thread and cannot be
    # raised again, so the pool's threads must not take it.
    with ThreadPoolExecutor(1, initializer=os.nice, initargs=(NICENESS,)) as thread:
        done = thread.submit(lane.run)
        thread.submit(connections.close_all)
    done.result()


@shared_task(name=wake.WARM_UP)
def warm_up() -> None:
    _warming.run()


@shared_task(name=wake.SWEEP)
def sweep() -> None:
    recovery.sweep()


@worker_ready.connect
def _catch_up(**_: Any) -> None:
    recovery.sweep()
    wake.wake(wake.WARM_UP)


@worker_shutting_down.connect
def _close_lanes(**_: Any) -> None:
    for lane in LANES:
        lane.close()
