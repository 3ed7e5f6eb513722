"""The trainer's one task. It has a queue of its own, so no take ever waits behind it."""

import threading
from typing import Any

from celery import shared_task
from celery.signals import worker_shutting_down

from speaking import wake
from speaking.services import training

_closing = threading.Event()


@shared_task(name=wake.TRAIN)
def train(plan: bool = True) -> None:
    """Without `plan`, it only finishes a night that a restart cut short."""
    if plan:
        training.plan_night()
    for _run in training.work_through(_closing):
        pass


@worker_shutting_down.connect
def _close(**_: Any) -> None:
    _closing.set()
