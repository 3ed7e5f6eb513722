"""Waking a worker. A message carries no work: the database says what is next."""

from celery import current_app
from django.db import transaction

SCORE_TAKES = "speaking.score_takes"
ANSWER_TURNS = "speaking.answer_turns"
SAY_LINES = "speaking.say_lines"
SEND_GRADES = "speaking.send_grades"
FOLLOW_UP = "speaking.follow_up"
VOICE_PASSAGES = "speaking.voice_passages"
WARM_UP = "speaking.warm_up"
CONVERT_MEDIA = "speaking.convert_media"
SWEEP = "speaking.sweep"
TRAIN = "speaking.train"
TRAINING_QUEUE = "training"
RUN_SURVEYS = "speaking.run_surveys"


def wake(task_name: str) -> None:
    """Send the task after the commit. If the broker is down, the sweep finds the work."""
    transaction.on_commit(lambda: current_app.send_task(task_name, retry=False), robust=True)
