from celery import shared_task

from speaking import wake
from speaking.services import surveys


@shared_task(name=wake.RUN_SURVEYS)
def run_surveys() -> None:
    surveys.run_surveys()
