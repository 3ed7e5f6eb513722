"""A role-play while it is being talked through, and the clerk's voice."""

import hashlib
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from speaking.models.assignments import AssignmentItem
from speaking.models.base import Job, SchoolOwned
from speaking.models.people import Person
from speaking.models.takes import MicCheck, Standing, Submission
from speaking.models.tasks import TaskVersion
from speaking.models.turns import Turn


class Conversation(SchoolOwned):
    """One try at a role-play. When it ends it is handed in, as one take.

    One with no item is a teacher's trial of a scenario that need not be saved.
    """

    person = models.ForeignKey(Person, models.CASCADE, related_name="conversations")
    item = models.ForeignKey(AssignmentItem, models.CASCADE, null=True, related_name="+")
    version = models.ForeignKey(TaskVersion, models.RESTRICT, null=True, related_name="+")
    spec = models.JSONField(help_text=_("The task, with her goal and the day that she began."))
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, related_name="+")
    standing = models.CharField(max_length=16, choices=Standing.choices, default=Standing.COUNTS)
    state = models.JSONField(default=dict, help_text=_("All that the clerk remembers."))
    look_at = models.DateTimeField(
        null=True,
        db_index=True,
        help_text=_("When to see whether its time has run out. Empty once it has ended."),
    )
    submission = models.OneToOneField(
        Submission, models.CASCADE, null=True, related_name="conversation"
    )

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["person", "item"],
                condition=models.Q(submission=None),
                name="one_conversation_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"Conversation {self.pk}"

    @property
    def is_open(self) -> bool:
        return self.look_at is not None

    @property
    def is_trial(self) -> bool:
        return self.item_id is None

    def answered_turns(self) -> list["Exchange"]:
        """Her turns that the clerk knows of, in order."""
        return [turn for turn in self.exchanges.all() if turn.is_hers and turn.outcome]


class Exchange(Job):
    """One thing that she said or typed, and the clerk's reply. The first is a greeting alone."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="exchanges")
    number = models.PositiveSmallIntegerField()
    exchange_id = models.UUIDField(
        null=True, help_text=_("Made by the client, so that a retry is known.")
    )
    audio = models.FileField(max_length=255, blank=True)
    size_bytes = models.PositiveIntegerField(default=0)
    mic_check = models.ForeignKey(MicCheck, models.SET_NULL, null=True, related_name="exchanges")
    typed = models.TextField(blank=True)

    outcome = models.JSONField(
        null=True, help_text=_("What the clerk heard and replied. Empty if that failed.")
    )

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(
                fields=["conversation", "number"], name="exchanges_are_numbered"
            )
        ]
        indexes = [models.Index(fields=["lease_until"], name="turns_being_answered")]

    def __str__(self) -> str:
        return f"Exchange {self.number} of conversation {self.conversation_id}"

    @property
    def is_hers(self) -> bool:
        return self.number > 0

    @property
    def sentences(self) -> list[str]:
        """Of the reply."""
        outcome: dict[str, Any] = self.outcome or {}
        return outcome.get("sentences", [])


class ClerkLine(Job):
    """One sentence in the clerk's voice. It is only a cache, and old ones are deleted."""

    key = models.CharField(max_length=64)
    text = models.TextField()
    wanted_at = models.DateTimeField(
        null=True, help_text=_("Since when someone has waited for it. Empty if it is made ahead.")
    )
    audio = models.BinaryField(default=b"", help_text=_("As `Playback.CONTENT_TYPE`."))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["school", "key"], name="a_line_is_synthesised_once")
        ]
        indexes = [models.Index(fields=["created_at"], name="old_lines")]

    def __str__(self) -> str:
        return f"Clerk's line {self.pk}"

    @staticmethod
    def key_of(text: str) -> str:
        return hashlib.sha256(text.encode()).hexdigest()
