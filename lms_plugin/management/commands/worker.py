from pathlib import Path
from typing import Any

from celery.signals import worker_ready
from django.core.management.base import BaseCommand, CommandError, CommandParser

from assessment.engine.install import ModelUnavailable, ensure_speech_model
from lms_plugin.celery import serve_tasks
from lms_plugin.tasks import WORKER_THREADS
from speaking import memory
from speaking.services.assessing import assessor, warm_up_language


class Command(BaseCommand):
    help = "Mark takes and send grades. The first start fetches the speech model and the voice."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--ready-file", type=Path, help="created once the worker takes work")

    def handle(self, *args: Any, ready_file: Path | None, **options: Any) -> None:
        memory.share_between_threads()
        from assessment.voice import synthesise

        try:
            ensure_speech_model()
            # Loading the voice later would hold up a take that was being scored.
            synthesise("Hello.")
        except ModelUnavailable as error:
            raise CommandError(error) from error
        assessor().warm_up()
        warm_up_language()
        memory.give_back()
        if ready_file:
            worker_ready.connect(lambda **_: ready_file.touch(), weak=False)
        # Threads share one copy of the model, and ONNX Runtime does not hold the GIL.
        serve_tasks(WORKER_THREADS)
