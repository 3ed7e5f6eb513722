import threading
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from speaking.models.learning import RunState
from speaking.services import training


class Command(BaseCommand):
    help = "Do tonight's training now, and say what came of each run."

    def handle(self, *args: Any, **options: Any) -> None:
        training.plan_night()
        self.stdout.write(f"Runs to do: {training.due_runs().count()}.")
        failed = False
        for run in training.work_through(threading.Event()):
            failed |= run.state == RunState.FAILED
            self.stdout.write(
                f"{run}, {run.school}, {run.teacher or run.get_learns_display()}: "
                f"{run.get_state_display()}. {training.explain(run)}"
            )
        if failed:
            raise CommandError("A run failed.")
