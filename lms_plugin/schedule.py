"""The periodic tasks that every installation needs."""

from typing import Any

from django.conf import settings
from django_celery_beat.models import CrontabSchedule, IntervalSchedule, PeriodicTask

from speaking.wake import RUN_SURVEYS, SWEEP, TRAIN, TRAINING_QUEUE

PRUNE_QUEUE = "lms_plugin.prune_queue"
READ_ROSTERS = "lms_plugin.read_rosters"


def install(**_: Any) -> None:
    """Create the entries, or bring their intervals up to date. It runs after every migrate."""
    for name, task, seconds in (
        ("Recover waiting takes and grades", SWEEP, settings.ORACY_SWEEP_SECONDS),
        ("Open and close surveys", RUN_SURVEYS, 30),
        ("Read the class lists that are due", READ_ROSTERS, 60),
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
    # An admin may move it to another hour, or switch it off, and that must last.
    if not PeriodicTask.objects.filter(task=TRAIN).exists():
        PeriodicTask.objects.create(
            name="Nightly training",
            task=TRAIN,
            queue=TRAINING_QUEUE,
            crontab=CrontabSchedule.objects.create(minute=0, hour=2, timezone=settings.TIME_ZONE),
            # A night that the trainer has missed must not begin in a lesson.
            expire_seconds=3600,
        )
