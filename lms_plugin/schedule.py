"""The periodic tasks that every installation needs."""

from typing import Any

from django.conf import settings
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from speaking.wake import RUN_SURVEYS, SWEEP

PRUNE_QUEUE = "lms_plugin.prune_queue"


def install(**_: Any) -> None:
    """Create the entries, or bring their intervals up to date. It runs after every migrate."""
    for name, task, seconds in (
        ("Recover waiting takes and grades", SWEEP, settings.ORACY_SWEEP_SECONDS),
        ("Open and close surveys", RUN_SURVEYS, 30),
        ("Prune the embedded queue", PRUNE_QUEUE, 600),
    ):
        every = {"every": seconds, "period": IntervalSchedule.SECONDS}
        interval = IntervalSchedule.objects.filter(**every).first()
        PeriodicTask.objects.update_or_create(
            name=name,
            defaults={
                "task": task,
                # Those that pile up while no worker runs must not delay the first takes.
                "expire_seconds": 60,
                "interval": interval or IntervalSchedule.objects.create(**every),
            },
        )
