import os
from typing import Any, NoReturn

from celery import Celery
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lms_plugin.settings")

app = Celery("oracy")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


def serve_tasks(threads: int, **options: Any) -> NoReturn:
    """Be a worker until told to stop."""
    worker = app.Worker(
        pool_cls="threads",
        concurrency=threads,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
        **options,
    )
    worker.start()
    raise SystemExit(worker.exitcode)


@setup_logging.connect
def _keep_django_logging(**_: Any) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
