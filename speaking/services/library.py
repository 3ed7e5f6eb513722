"""A teacher's own units, and those that her school shares."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from speaking.errors import BadInput, NotAllowed
from speaking.exchange import MediaFile, UnitDraft
from speaking.exchange.drafts import LEVELS
from speaking.exchange.limits import MAX_TITLE_CHARACTERS
from speaking.limits import MAX_OWN_UNITS
from speaking.models import Assignment, Kind, Media, Membership, Unit
from speaking.models.tasks import Spec
from speaking.services.access import require_teaching
from speaking.services.media import media_of, store_media_of
from speaking.services.settings import settings_of, unit_settings
from speaking.services.units import (
    check_specs,
    create_task,
    create_tasks,
    list_versions,
    require_unchanged,
    specs_of,
    version_for,
)


def units_for(teacher: Membership) -> QuerySet[Unit]:
    require_teaching(teacher)
    return Unit.objects.filter(
        Q(shared=True) | Q(owner=teacher.person_id), school=teacher.school_id
    )


@transaction.atomic
def add_units(*, teacher: Membership, drafts: Sequence[UnitDraft]) -> list[Unit]:
    """Store them all as her own, or none. Their tasks must have been checked."""
    own = units_for(teacher).filter(owner=teacher.person_id)
    if own.count() + len(drafts) > MAX_OWN_UNITS:
        raise BadInput(
            _("A teacher can keep %(limit)d units. Delete some first.") % {"limit": MAX_OWN_UNITS}
        )
    units = Unit.objects.bulk_create(
        Unit(
            school_id=teacher.school_id,
            key=uuid.uuid4().hex,
            title=draft.title[:MAX_TITLE_CHARACTERS],
            level=draft.level,
            owner_id=teacher.person_id,
            shared=False,
            settings=unit_settings(draft.settings),
        )
        for draft in drafts
    )
    versions = iter(create_tasks(teacher.school_id, [s for draft in drafts for s in draft.tasks]))
    list_versions(
        {
            unit: [next(versions) for _spec in draft.tasks]
            for unit, draft in zip(units, drafts, strict=True)
        }
    )
    return units


def import_units(*, teacher: Membership, drafts: Sequence[UnitDraft]) -> list[Unit]:
    """Store what `exchange.read` found, with its media."""
    require_teaching(teacher)
    for draft in drafts:
        unit_settings(draft.settings)
    # Before the transaction, which would hold up a class while videos were written to disk.
    stored = [
        replace(draft, tasks=store_media_of(draft, teacher.school_id, teacher.person))
        for draft in drafts
    ]
    return add_units(teacher=teacher, drafts=stored)


def create_unit(*, teacher: Membership, title: str, level: str, specs: Sequence[Spec]) -> Unit:
    _check(title, level, specs)
    return add_units(teacher=teacher, drafts=[UnitDraft(title, level, list(specs))])[0]


@transaction.atomic
def edit_unit(
    *,
    teacher: Membership,
    unit: Unit,
    title: str,
    level: str,
    tasks: Sequence[tuple[int | None, Spec]],
    seen: Sequence[Spec] | None = None,
) -> None:
    """Each of `tasks` has the id of the unit's task that it revises, or None if it is new.

    No assignment changes. Raises `Changed` if the tasks are no longer those in `seen`.
    """
    _require_owner(teacher, unit)
    _check(title, level, [spec for _task, spec in tasks])
    Unit.objects.filter(pk=unit.pk).update(title=title, level=level)
    require_unchanged(unit, seen)
    current = {item.version.task_id: item.version for item in unit.current_items()}
    versions = []
    for task_id, spec in tasks:
        if (version := current.pop(task_id or 0, None)) is None:
            version = create_task(unit.school_id, spec)
        versions.append(version if version.spec == spec else version_for(version.task_id, spec))
    list_versions({unit: versions})


def copy_to_library(*, teacher: Membership, source: Unit | Assignment) -> Unit:
    draft = draft_of(source)
    check_specs(draft.tasks)
    if units_for(teacher).filter(title=draft.title).exists():
        draft = replace(draft, title=_("%(title)s (copy)") % {"title": draft.title})
    return add_units(teacher=teacher, drafts=[draft])[0]


def share_unit(*, teacher: Membership, unit: Unit, shared: bool) -> None:
    _require_owner(teacher, unit)
    unit.shared = shared
    unit.save(update_fields=["shared"])


def delete_unit(*, teacher: Membership, unit: Unit) -> None:
    """Assignments that were made from it keep their tasks."""
    _require_owner(teacher, unit)
    unit.delete()


def draft_of(source: Unit | Assignment) -> UnitDraft:
    """The unit or assignment, ready to be exported or copied."""
    specs = specs_of(source)
    files = {key: _as_file(media) for key, media in media_of(specs, source.school_id).items()}
    if isinstance(source, Unit):
        return UnitDraft(source.title, source.level, specs, files, source.settings)
    level = source.unit.level if source.unit else ""
    # Strictness and weights belong to the assignment, and a unit has no page to change them on.
    specs = [
        {
            k: v
            for k, v in spec.items()
            if k not in source.marking or spec["kind"] != Kind.READ_ALOUD
        }
        for spec in specs
    ]
    return UnitDraft(source.title, level, specs, files, settings_of(source))


def _as_file(media: Media) -> MediaFile:
    file = media.file or media.upload
    return MediaFile(PurePath(file.name or "").name, partial(default_storage.open, file.name))


def _check(title: str, level: str, specs: Sequence[Spec]) -> None:
    if not 0 < len(title.strip()) <= MAX_TITLE_CHARACTERS or level not in ("", *LEVELS):
        raise BadInput(_("A unit needs a title, and its level is from A1 to C2."))
    check_specs(specs)


def _require_owner(teacher: Membership, unit: Unit) -> None:
    require_teaching(teacher)
    if unit.owner_id != teacher.person_id:
        raise NotAllowed(_("This unit is not yours. Make a copy, and change that."))
