"""The nightly queue: one run at a time, within a time budget, in a child process.

A run changes nothing until its last step, which is one transaction. So a kill leaves whatever
serves untouched, and the run is begun again once its lease has expired.
"""

import logging
import shutil
import threading
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from adaptation import runs
from speaking import leases
from speaking.consent import Consents
from speaking.leases import Lease
from speaking.models.learning import (
    JUDGED,
    Contribution,
    LearnedModel,
    Learns,
    RunState,
    TrainingRun,
)
from speaking.services.consent import lock_consent
from speaking.services.fusion import FusionLearner
from speaking.services.learners import Learner, Material, Subject
from speaking.storage import store_weights

logger = logging.getLogger(__name__)

LEARNERS: dict[str, Learner] = {Learns.FUSION: FusionLearner()}
UNFINISHED = (RunState.QUEUED, RunState.RUNNING)
WAIT_S = 2


def plan_night() -> None:
    """Queue a run for whatever has new data, and start the clock. Unfinished runs go first."""
    stop_at = timezone.now() + timedelta(minutes=settings.ORACY_TRAINING_MINUTES)
    TrainingRun.objects.filter(state__in=UNFINISHED).update(stop_at=stop_at)
    for learns, learner in LEARNERS.items():
        for subject in learner.subjects():
            material = learner.material(subject)
            if learner.is_enough(material):
                _queue(learns, subject, material.digest, stop_at)


def due_runs() -> QuerySet[TrainingRun]:
    return TrainingRun.objects.filter(state__in=UNFINISHED, stop_at__gt=timezone.now())


def work_through(closing: threading.Event) -> Iterator[TrainingRun]:
    """Do the runs that are due. One that is running elsewhere is waited for, in case it dies."""
    while not closing.is_set() and due_runs().exists():
        if run := _train_next(lambda: not closing.is_set()):
            yield run
        else:
            closing.wait(WAIT_S)


def explain(run: TrainingRun) -> str:
    return LEARNERS[run.learns].explain(run) if run.state in JUDGED else run.reason


def _train_next(is_wanted: Callable[[], bool]) -> TrainingRun | None:
    """Do one run, for as long as `is_wanted`. None if none is due, or another is running."""
    lease = _claim()
    if lease is None:
        return None
    # Only one runs at a time, so whatever is here was left by a kill.
    workshop = settings.ORACY_HOME / "training"
    shutil.rmtree(workshop, ignore_errors=True)
    folder = workshop / str(lease.row.lease_token)
    try:
        with lease.kept_alive():
            folder.mkdir(mode=0o700, parents=True)
            _train(lease, folder, is_wanted)
    except runs.Stopped:
        if is_wanted():
            _end_try(lease, "It ran out of time. Raise ORACY_TRAINING_MINUTES.")
        else:
            lease.release(state=RunState.QUEUED, tries_left=F("tries_left") + 1)
    except Exception as error:
        logger.exception("Could not finish: %s", lease.row)
        _end_try(lease, str(error))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    return TrainingRun.objects.filter(pk=lease.row.pk).first() or lease.row


@transaction.atomic
def _queue(learns: str, subject: Subject, digest: str, stop_at: datetime) -> None:
    lock_consent(subject.school_id)
    earlier = subject.runs.filter(learns=learns)
    last = earlier.filter(state__in=JUDGED).order_by("-pk").values("pk")[:1]
    # The same marks would get the same verdict, unless that run's model has been retired since.
    stands = Q(pk__in=last, digest=digest, model__retired_at=None)
    if not earlier.filter(stands | Q(state__in=UNFINISHED)).exists():
        TrainingRun.objects.create(
            school_id=subject.school_id,
            learns=learns,
            teacher_id=subject.teacher_id,
            stop_at=stop_at,
        )


def _claim() -> Lease[TrainingRun] | None:
    abandoned = leases.unclaimed(TrainingRun.objects.filter(state=RunState.RUNNING))
    for run in abandoned:
        _end_try(Lease(run), "Its process was killed.")
    queued = due_runs().filter(state=RunState.QUEUED).order_by("-tries_left", "pk")
    try:
        return leases.claim(
            queued,
            state=RunState.RUNNING,
            started_at=timezone.now(),
            tries_left=F("tries_left") - 1,
        )
    except IntegrityError:
        return None


def _end_try(lease: Lease[TrainingRun], reason: str) -> None:
    if TrainingRun.objects.filter(pk=lease.row.pk, tries_left__gt=0).exists():
        lease.release(state=RunState.QUEUED, reason=reason)
    else:
        lease.release(state=RunState.FAILED, reason=reason, finished_at=timezone.now())


def _train(lease: Lease[TrainingRun], folder: Path, is_wanted: Callable[[], bool]) -> None:
    run = lease.row
    material = LEARNERS[run.learns].material(Subject(run.school_id, run.teacher_id))
    runs.write_manifest(folder, material.rows)
    held = TrainingRun.objects.filter(pk=run.pk, lease_token=run.lease_token)
    seconds = (run.stop_at - timezone.now()).total_seconds()
    report = runs.run(run.learns, folder, seconds, lambda: is_wanted() and held.exists())
    weights = ""
    if report.decision == runs.Decision.BETTER:
        with (folder / runs.WEIGHTS).open("rb") as file:
            weights = store_weights(run.school_id, File(file))
    try:
        _finish(lease, material, report, weights)
    finally:
        if weights and not LearnedModel.objects.filter(weights=weights).exists():
            default_storage.delete(weights)


@transaction.atomic
def _finish(
    lease: Lease[TrainingRun], material: Material, report: runs.Report, weights: str
) -> None:
    run = lease.row
    lock_consent(run.school_id)
    if not _is_still_allowed(run.school_id, material):
        lease.release(state=RunState.DISCARDED, reason="", finished_at=timezone.now())
        return
    if not lease.release(
        state=RunState(report.decision),
        reason=report.reason,
        figures=report.figures,
        digest=material.digest,
        takes=len(material.rows),
        students=len(material.students),
        finished_at=timezone.now(),
    ):
        return
    model = None
    if weights:
        model = LearnedModel.objects.create(school_id=run.school_id, run=run, weights=weights)
        Contribution.objects.bulk_create(
            Contribution(model=model, student_id=student, course_id=course)
            for student, course in material.sources
        )
    LEARNERS[run.learns].settle(run, model)


def _is_still_allowed(school_id: int, material: Material) -> bool:
    """A student may have withdrawn, or been erased with her consent, while it trained."""
    consents = Consents.of(school_id)
    return all(consents.allow(*source) for source in material.sources)
