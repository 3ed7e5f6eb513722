from typing import Any

from celery.signals import worker_ready
from django.core.management.base import BaseCommand

from lms_plugin import broker
from lms_plugin.celery import app, serve_tasks
from speaking.wake import TRAIN, TRAINING_QUEUE


class Command(BaseCommand):
    help = "Do the nightly training. Without it, everything else works and nothing is learned."

    def handle(self, *args: Any, **options: Any) -> None:
        broker.Transport.polling_interval = 1
        worker_ready.connect(_resume)
        serve_tasks(1, queues=[TRAINING_QUEUE])


def _resume(**_: Any) -> None:
    app.send_task(TRAIN, kwargs={"plan": False}, queue=TRAINING_QUEUE)
