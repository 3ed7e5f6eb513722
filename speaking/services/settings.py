"""Changing an assignment's settings."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import EMPTY_VALUES
from django.db import transaction
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from speaking.errors import BadInput
from speaking.models import Assignment, Membership, Release
from speaking.models.settings import DATES, UNDATED, Hold
from speaking.services.access import lock_assignment, require_teacher
from speaking.services.outbox import following_lateness
from speaking.services.regrading import regrade
from speaking.services.terms import refresh_terms

_SAVED = (*UNDATED, *DATES, "released_at")
_BEAR_ON_GRADES = {"purpose", "counts", "tracks", "waits"}


def unit_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings in `given` that a unit may carry, checked. An exam's marks are held."""
    chosen = {name: given[name] for name in UNDATED if name in given}
    # A model lets any empty value through, such as "" or [].
    chosen |= {name: None for name, value in chosen.items() if value in EMPTY_VALUES}
    trial = Assignment(**chosen)
    if trial.feedback == Release.AT_CLOSE or (trial.is_exam and "feedback" not in chosen):
        chosen["feedback"] = trial.feedback = Release.ON_RELEASE.value
    _check(trial)
    return {name: getattr(trial, name) for name in chosen}


def settings_of(assignment: Assignment) -> dict[str, Any]:
    """Its settings as a unit carries them."""
    return unit_settings({name: getattr(assignment, name) for name in UNDATED})


@transaction.atomic
def save_settings(*, teacher: Membership, assignment: Assignment, **changes: Any) -> None:
    """Change any of `UNDATED` and `DATES`, and bring every grade up to date.

    A take keeps the standing that it arrived with, and a running turn keeps its timers.
    """
    require_teacher(teacher, assignment)
    if unknown := set(changes) - {*UNDATED, *DATES}:
        raise TypeError(f"Not settings: {', '.join(sorted(unknown))}.")
    lock_assignment(assignment)
    changed = Assignment.objects.get(pk=assignment.pk)
    differing = {name for name, value in changes.items() if value != getattr(changed, name)}
    if "feedback" in differing:
        changed.released_at = None
        _forget_own_releases(assignment)
    for name, value in changes.items():
        setattr(changed, name, value)
    _check(changed)
    with following_lateness(changed):
        changed.save(update_fields=_SAVED)
    assignment.refresh_from_db(fields=_SAVED)
    refresh_terms(assignment, new_settings=True)
    if differing & _BEAR_ON_GRADES:
        regrade(assignment)


@transaction.atomic
def release_marks(*, teacher: Membership, assignment: Assignment, released: bool = True) -> None:
    """Show the class's marks to students and the gradebook, or hold them.

    A release leaves a hold on a group or a student: see `accommodations.set_override`.
    """
    require_teacher(teacher, assignment)
    lock_assignment(assignment)
    assignment.refresh_from_db(fields=[*_SAVED, "last_closes_at"])
    assignment.released_at = timezone.now() if released else None
    if not released:
        _forget_own_releases(assignment)
        if not assignment.is_held:
            assignment.feedback = Release.ON_RELEASE
    assignment.save(update_fields=["released_at", "feedback"])
    refresh_terms(assignment)


def _forget_own_releases(assignment: Assignment) -> None:
    assignment.overrides.filter(hold=Hold.RELEASED).update(hold="")


def _check(assignment: Assignment) -> None:
    others = [field.name for field in Assignment._meta.fields if field.name not in _SAVED]
    try:
        assignment.clean_fields(exclude=others)
        assignment.clean()
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        label = capfirst(getattr(Assignment, name).field.verbose_name)
        problem = _("%(setting)s: %(problem)s") % {"setting": label, "problem": messages[0]}
        raise BadInput(problem) from error
    except (TypeError, OverflowError) as error:
        raise BadInput(_("The settings could not be read.")) from error
