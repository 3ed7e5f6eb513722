"""The training queue, and the models that it makes."""

from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from speaking.models.base import TRIES, Leased, SchoolOwned
from speaking.models.people import Course, Person


class Learns(models.TextChoices):
    """Each is a job of `python -m adaptation`."""

    FUSION = "fusion", _("A teacher's marks")


class RunState(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    BETTER = "better", _("Better")
    NOT_BETTER = "not_better", _("Not better")
    NOT_YET = "not_yet", _("Too little data")
    DISCARDED = "discarded", _("Discarded: consent was withdrawn")
    FAILED = "failed", _("Failed")


JUDGED = (RunState.BETTER, RunState.NOT_BETTER, RunState.NOT_YET)


class TrainingRun(SchoolOwned, Leased):
    learns = models.CharField(max_length=16, choices=Learns.choices)
    teacher = models.ForeignKey(
        Person, models.CASCADE, null=True, related_name="+", help_text=_("Whose marks it learns.")
    )
    state = models.CharField(max_length=16, choices=RunState.choices, default=RunState.QUEUED)
    tries_left = models.PositiveSmallIntegerField(default=TRIES)
    stop_at = models.DateTimeField(help_text=_("After this it waits for the next night."))
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    digest = models.CharField(max_length=64, blank=True, help_text=_("Of its manifest."))
    takes = models.PositiveIntegerField(default=0)
    students = models.PositiveIntegerField(default=0)
    reason = models.TextField(blank=True)
    figures = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=models.Q(state="running"), name="one_run_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"


class Retired(models.TextChoices):
    WITHDRAWN = "withdrawn", _("A student's consent ended")
    ERASED = "erased", _("A student was erased")
    REPLACED = "replaced", _("A later run replaced it")


class LearnedModels(models.QuerySet["LearnedModel"]):
    def live(self) -> "LearnedModels":
        return self.filter(retired_at=None)

    @transaction.atomic
    def retire(self, why: Retired) -> None:
        """They stop serving, whoever took them up, and their weights are deleted."""
        names = dict(self.live().values_list("pk", "weights"))
        Adoption.objects.filter(model__in=names).delete()
        LearnedModel.objects.filter(pk__in=names).update(
            retired_at=timezone.now(), retired_because=why, weights=""
        )
        for name in names.values():
            transaction.on_commit(partial(default_storage.delete, name), robust=True)


class LearnedModel(SchoolOwned):
    run = models.OneToOneField(TrainingRun, models.CASCADE, related_name="model")
    weights = models.FileField(max_length=255, blank=True)
    retired_at = models.DateTimeField(null=True)
    retired_because = models.CharField(max_length=16, choices=Retired.choices, blank=True)

    objects = LearnedModels.as_manager()

    def __str__(self) -> str:
        return f"Model {self.pk}"


class Contribution(models.Model):
    """A model learned from a student's takes in a course, on which her consent may depend."""

    model = models.ForeignKey(LearnedModel, models.CASCADE, related_name="contributions")
    student = models.ForeignKey(Person, models.CASCADE, related_name="+")
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.student}, {self.model}"


class Adoption(SchoolOwned):
    """A teacher has a course's open answers marked by her model."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="adoption")
    model = models.ForeignKey(LearnedModel, models.CASCADE, related_name="adoptions")

    def __str__(self) -> str:
        return f"{self.course}, {self.model}"


@receiver(pre_delete, sender=Contribution)
@receiver(pre_delete, sender=LearnedModel)
def _retire_with(instance: Contribution | LearnedModel, **_: Any) -> None:
    """However a student, a course or a teacher is deleted, no weights outlive her."""
    model_id = instance.model_id if isinstance(instance, Contribution) else instance.pk
    LearnedModel.objects.filter(pk=model_id).retire(Retired.ERASED)
