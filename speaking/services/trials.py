"""Trying a typed answer against a key. It needs the dictionary and text models, so the worker."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment import parse_task
from speaking import leases
from speaking.errors import BadInput, TryLater
from speaking.leases import Lease
from speaking.limits import MAX_PENDING_TRIALS, MAX_TRIAL_CHARS
from speaking.models import Kind, Membership, Trial
from speaking.models.base import unfinished
from speaking.models.tasks import Spec
from speaking.services import jobs
from speaking.services.access import require_teaching
from speaking.services.assessing import assessor
from speaking.services.units import check_specs
from speaking.wake import FOLLOW_UP, wake

KEPT_FOR = timedelta(minutes=10)


def try_answer(*, teacher: Membership, spec: Spec, typed: str) -> Trial:
    require_teaching(teacher)
    check_specs([spec])
    if spec["kind"] == Kind.READ_ALOUD:
        raise BadInput(_("A text to read aloud has no answer key."))
    if spec["kind"] == Kind.ROLE_PLAY:
        raise BadInput(_("A role-play is tried by talking it through."))
    if not typed.strip() or len(typed) > MAX_TRIAL_CHARS or "\0" in typed:
        raise BadInput(
            _("Type an answer of at most %(limit)d characters.") % {"limit": MAX_TRIAL_CHARS}
        )
    Trial.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    if Trial.objects.filter(unfinished(), teacher=teacher.person_id).count() >= MAX_PENDING_TRIALS:
        raise TryLater(_("Your last answers are still being checked. Try again in a moment."))
    trial = Trial.objects.create(
        school_id=teacher.school_id, teacher=teacher.person, spec=spec, typed=typed
    )
    wake(FOLLOW_UP)
    return trial


def wanted_trials() -> QuerySet[Trial]:
    """A teacher waits at the screen, and one is quick, so it does not give way to scoring."""
    return leases.unclaimed(Trial.objects.filter(tries_left__gt=0)).order_by("pk")


def judge_next_trial() -> bool:
    return jobs.run_next(wanted_trials(), _judge)


def _judge(lease: Lease[Trial]) -> None:
    result = assessor().assess(parse_task(lease.row.spec), typed=lease.row.typed)
    jobs.finish(lease, result=result.to_dict())
