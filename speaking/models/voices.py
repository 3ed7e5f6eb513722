import hashlib
import json
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from assessment import parse_task
from assessment.closed.display import model_answer
from speaking.models.assignments import Assignment
from speaking.models.base import Job
from speaking.models.tasks import CLOSED_KINDS, Kind


def reading_of(spec: dict[str, Any]) -> dict[str, Any]:
    """What a task's model voice reads: its text, or its model answer, which may be empty."""
    if spec["kind"] == Kind.READ_ALOUD:
        return spec
    text = model_answer(parse_task(spec)) if spec["kind"] in CLOSED_KINDS else ""
    return {"kind": Kind.READ_ALOUD.value, "text": text}


class ModelVoice(Job):
    """A reading of a text to learn from. `audio` is empty until it has been made.

    One with an assignment is its teacher's recording. One without is synthesised, and serves
    every task in the school that sounds the same.
    """

    key = models.CharField(max_length=64, db_index=True, help_text=_("Stands for what is said."))
    spec = models.JSONField()
    characters = models.PositiveIntegerField(help_text=_("Short texts are made first."))
    slow = models.BooleanField(default=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="voices")
    upload = models.FileField(max_length=255, blank=True)

    audio = models.FileField(max_length=255, blank=True)
    words = models.JSONField(default=list, help_text=_("When each word starts and ends."))
    pitch = models.BinaryField(default=b"", help_text=_("Hertz, as a 32-bit float each 10 ms."))
    guessed = models.JSONField(default=dict, help_text=_("Our guess at each unknown word."))
    reason = models.CharField(max_length=32, blank=True, help_text=_("Why it could not be used."))

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["school", "key", "slow"],
                condition=models.Q(assignment=None),
                name="a_text_is_synthesised_once",
            )
        ]

    def __str__(self) -> str:
        return f"Model voice {self.pk}"

    @staticmethod
    def key_of(spec: dict[str, Any], *, recorded: bool = False) -> str:
        """A teacher says names her own way, so her recording outlasts a new pronunciation."""
        spec = reading_of(spec)
        said = [spec["text"], None if recorded else spec.get("pronunciations")]
        return hashlib.sha256(json.dumps(said).encode()).hexdigest()
