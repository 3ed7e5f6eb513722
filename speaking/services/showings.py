"""A clip that plays once, and a text that is read once."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from speaking import queries
from speaking.errors import Closed, NoAttemptsLeft, NotAllowed, TryLater
from speaking.models import AssignmentItem, Media, Membership
from speaking.models.open_answers import Part, Showing
from speaking.models.tasks import Show
from speaking.rules import TaskProgress
from speaking.rules.sources import Chance, Once, reading_s, show_of
from speaking.services.access import lock_student, require_member
from speaking.services.media import media_of


def once_of(task: TaskProgress, person_id: int, part: Part) -> Once:
    if part == Part.TEXT:
        length_s: float = reading_s(task.item.version.spec["source"])
    else:
        clip = clip_of(task.item)
        length_s = clip.duration_s if clip else 0
    hers = Showing.objects.filter(student=person_id, item=task.item.pk, part=part)
    return Once.among(hers.order_by("-pk")[:1], task, length_s)


def clip_of(item: AssignmentItem) -> Media | None:
    """None until the worker has made its copy."""
    found = media_of([item.version.spec], item.school_id).values()
    return next((media for media in found if media.file), None)


@transaction.atomic
def ask_for_clip(*, student: Membership, item: AssignmentItem) -> tuple[Media, Showing]:
    """Leave to send her the clip. That spends nothing: `start` does."""
    once = _usable(student, item, Part.CLIP)
    if not once.may_be_sent:
        raise NoAttemptsLeft(
            _("The clip has not started on this device. Ask your teacher for another try.")
        )
    clip = clip_of(item)
    assert clip is not None
    return clip, _row(once, student, item, Part.CLIP)


def note_delivery(showing: Showing) -> None:
    """Call it once the clip's last byte has gone. A load that broke off never counts."""
    Showing.objects.filter(pk=showing.pk, started_at=None).update(deliveries=F("deliveries") + 1)


@transaction.atomic
def start(*, student: Membership, item: AssignmentItem, part: Part) -> Once:
    """Start its clock, or find where it has got to."""
    once = _usable(student, item, part)
    showing = _row(once, student, item, part)
    if showing.started_at is None:
        showing.started_at = timezone.now()
        showing.save(update_fields=["started_at"])
    return Once(once.task, showing, once.length_s)


def _usable(student: Membership, item: AssignmentItem, part: Part) -> Once:
    require_member(student, item.assignment)
    lock_student(student.person_id)
    task = queries.task_progress(student, item)
    if not task.shows_task or show_of(item.version.spec, part) != Show.ONCE:
        raise NotAllowed(_("This task has nothing to show now. Reload the page."))
    if part == Part.CLIP and clip_of(item) is None:
        raise TryLater(_("The clip is not ready yet. Try again in a minute."))
    once = once_of(task, student.person_id, part)
    if once.chance == Chance.NOT_NOW:
        raise Closed(_("You can have it when it is time to answer."))
    if once.chance == Chance.USED:
        raise NoAttemptsLeft(_("You have had it once in this try. Now give your answer."))
    return once


def _row(once: Once, student: Membership, item: AssignmentItem, part: Part) -> Showing:
    return once.showing or Showing.objects.create(
        school_id=student.school_id, student_id=student.person_id, item_id=item.pk, part=part
    )
