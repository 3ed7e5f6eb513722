from typing import Any

from celery import shared_task
from celery.signals import worker_shutting_down
from django.conf import settings

from lms_plugin import broker
from lms_plugin.lti import rosters
from lms_plugin.schedule import PRUNE_QUEUE, READ_ROSTERS
from speaking.lanes import Lane
from speaking.tasks import worker

_rosters = Lane(rosters.read_next)

# Two more than the lanes can fill, so that a new message never waits for a thread.
WORKER_THREADS = sum(lane.width for lane in (*worker.LANES, _rosters)) + 2


@shared_task(name=PRUNE_QUEUE)
def prune_queue() -> None:
    if hasattr(settings, "CELERY_BROKER_TRANSPORT"):
        broker.prune()


@shared_task(name=READ_ROSTERS)
def read_rosters() -> None:
    _rosters.run()


@worker_shutting_down.connect
def _close_lane(**_: Any) -> None:
    _rosters.close()
