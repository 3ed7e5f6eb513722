"""What a student hands in."""

import logging
from dataclasses import asdict, replace
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import OperationalError, transaction
from django.db.models import Count, Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.limits import MAX_BYTES
from speaking import limits, queries
from speaking.errors import BadInput, NotAllowed, Refused, TooLarge, TryLater
from speaking.models import AssignmentItem, Kind, Membership, MicCheck, Person, Submission
from speaking.models.takes import PENDING
from speaking.rules.arrival import Arrival, Making, receive
from speaking.services import triage
from speaking.services.access import lock_student, require_member
from speaking.services.turns import attempt_of
from speaking.storage import store_recording
from speaking.wake import SCORE_TAKES, wake

logger = logging.getLogger(__name__)

# A page may stay open all day, but the room and her seat in it do not stay the same.
MIC_CHECK_LIFE = timedelta(hours=3)

# A take gives way to others for this long, so nobody waits behind a long take or behind one
# student's backlog, and yet every take gets its turn.
GIVE_WAY_PER_MEGABYTE = timedelta(seconds=10)
GIVE_WAY_PER_PENDING_TAKE = timedelta(seconds=2)
GIVE_WAY_AT_MOST = timedelta(minutes=1)


def submit_take(
    *,
    membership: Membership,
    item: AssignmentItem,
    take_id: UUID,
    audio: File,
    check_id: UUID | None = None,
    making: Making | None = None,
) -> Submission:
    """Store a take and queue it. When this returns, the file and the row are durable.

    The same `take_id` again returns the first submission. Call it outside a transaction.
    `check_id` names a microphone check, and is only for a take made on that same microphone in
    that same sitting: one that is much quieter than its check may be refused as a neighbour's.
    Raises `NotAllowed`, `TooLarge`, `Closed`, `NoAttemptsLeft`, `BadInput` or `TryLater`.
    """
    require_member(membership, item.assignment)
    require_size_of_a_take(audio)
    if earlier := _earlier_copy(membership, item, take_id):
        return earlier

    # The file goes first, outside the transaction: a row never names a file that is not there,
    # and a slow disk holds no lock.
    name = store_recording(membership.person, audio)
    try:
        submission = _take_in(
            membership, item, take_id, making or Making(), audio.size, check_id, audio=name
        )
    except Refused:
        default_storage.delete(name)
        raise
    except OperationalError as error:
        # The file stays: the commit may have happened even though its reply was lost.
        logger.exception("Could not record a take")
        raise TryLater(_("The server is busy. The recording will be sent again later.")) from error
    if submission.audio.name != name:
        default_storage.delete(name)
    return submission


def submit_typed(
    *,
    membership: Membership,
    item: AssignmentItem,
    take_id: UUID,
    text: str,
    making: Making | None = None,
) -> Submission:
    """The same for an answer in writing, from a student whose teacher allows her that."""
    require_member(membership, item.assignment)
    if len(text) > limits.MAX_TYPED_CHARS:
        raise TooLarge(
            _("Keep your answer to %(limit)d characters.") % {"limit": limits.MAX_TYPED_CHARS}
        )
    if not text.strip() or "\0" in text:
        raise BadInput(_("Type your answer first."))
    making = replace(making or Making(), typed=True)
    return _take_in(membership, item, take_id, making, len(text.encode()), typed=text.strip())


def require_size_of_a_take(audio: File) -> None:
    if audio.size > MAX_BYTES:
        raise TooLarge(_("The recording is too large. The limit is 10 minutes and 100 MB."))


def keep_mic_check(*, student: Person, check_id: UUID, audio: File) -> MicCheck:
    """Keep a microphone check for the takes that will name it. One sent twice is stored once."""
    if audio.size > limits.MAX_MIC_CHECK_BYTES:
        raise TooLarge(_("The microphone check is too long. A few words are enough."))
    name = store_recording(student, audio)
    with transaction.atomic():
        lock_student(student.pk)
        for unused in student.mic_checks.filter(submissions=None).exclude(check_id=check_id):
            transaction.on_commit(partial(default_storage.delete, unused.audio.name))
            unused.delete()
        check, new = student.mic_checks.get_or_create(
            check_id=check_id, defaults={"school_id": student.school_id, "audio": name}
        )
    if not new:
        default_storage.delete(name)
    return check


@transaction.atomic
def send_to_teacher(*, membership: Membership, submission: Submission, note: str = "") -> None:
    """Ask the teacher to listen to a take. Asking again before she has done so changes nothing."""
    assignment = submission.item.assignment
    require_member(membership, assignment)
    if submission.student_id != membership.person_id:
        raise NotAllowed(_("This recording is someone else's."))
    if len(note) > limits.MAX_NOTE_CHARS or "\0" in note:
        raise BadInput(
            _("Keep your note to %(limit)d characters.") % {"limit": limits.MAX_NOTE_CHARS}
        )
    lock_student(membership.person_id)
    task = queries.task_progress(membership, submission.item)
    take = task.takes[task.takes.index(submission)]
    if not take.is_asked:
        if task.may_ask_about(take):
            _require_few_requests(take)
        elif not task.may_send_to_teacher(take):
            raise NotAllowed(_("This recording cannot be sent to your teacher."))
        take.sent_to_teacher_at = timezone.now()
        Submission.objects.filter(pk=take.pk).update(sent_to_teacher_at=take.sent_to_teacher_at)
        triage.note_request(take, note.strip())
    submission.sent_to_teacher_at = take.sent_to_teacher_at


def queue_take(
    membership: Membership,
    item: AssignmentItem,
    take_id: UUID,
    arrival: Arrival,
    *,
    version_id: int | None = None,
    size_bytes: int = 0,
    **fields: Any,
) -> Submission:
    """Add a take that the rules have let in. Call it in a transaction that has locked her."""
    pending = Submission.objects.filter(student=membership.person_id, state__in=PENDING).count()
    give_way = GIVE_WAY_PER_MEGABYTE * (size_bytes / 1e6) + GIVE_WAY_PER_PENDING_TAKE * pending
    if arrival.turn_id:
        # It takes the place of one that we could not hear.
        Submission.objects.filter(turn=arrival.turn_id).update(needs_teacher=False)
    submission = Submission.objects.create(
        **asdict(arrival),
        **fields,
        school_id=membership.school_id,
        student_id=membership.person_id,
        take_id=take_id,
        attempt=attempt_of(membership, item.assignment),
        item=item,
        version_id=version_id or item.version_id,
        size_bytes=size_bytes,
        turn_at=timezone.now() + min(give_way, GIVE_WAY_AT_MOST),
    )
    if arrival.needs_teacher or arrival.turn_id:
        triage.sort_takes(item.assignment, membership.person_id)
    wake(SCORE_TAKES)
    return submission


@transaction.atomic(durable=True)
def _take_in(
    membership: Membership,
    item: AssignmentItem,
    take_id: UUID,
    making: Making,
    size_bytes: int,
    check_id: UUID | None = None,
    **answer: Any,
) -> Submission:
    lock_student(membership.person_id)
    if earlier := _earlier_copy(membership, item, take_id):
        return earlier
    if item.version.kind == Kind.ROLE_PLAY:
        raise BadInput(_("A role-play is talked through on its page, one turn at a time."))
    arrival = receive(queries.task_progress(membership, item), making)
    _require_within_limits(membership.person_id, size_bytes)
    check = fresh_mic_check(membership.person_id, check_id) if check_id else None
    return queue_take(
        membership, item, take_id, arrival, size_bytes=size_bytes, mic_check=check, **answer
    )


def _require_few_requests(take: Submission) -> None:
    asked = Submission.objects.filter(attempt=take.attempt_id).exclude(sent_to_teacher_at=None)
    if sum(other.is_asked for other in asked) >= limits.MAX_OPEN_REQUESTS:
        raise BadInput(
            _("Your teacher already has %(count)d of your recordings. Wait for an answer first.")
            % {"count": limits.MAX_OPEN_REQUESTS}
        )


def _earlier_copy(membership: Membership, item: AssignmentItem, take_id: UUID) -> Submission | None:
    earlier = Submission.objects.filter(student=membership.person_id, take_id=take_id).first()
    if earlier and earlier.item_id != item.pk:
        raise BadInput(_("This recording was already handed in for another task."))
    return earlier


def _require_within_limits(student_id: int, size_bytes: int) -> None:
    today, waiting = Q(created_at__gt=timezone.now() - timedelta(days=1)), Q(state__in=PENDING)
    used = Submission.objects.filter(student=student_id).aggregate(
        pending=Count("pk", filter=waiting),
        takes=Count("pk", filter=today),
        bytes=Sum("size_bytes", filter=today, default=0),
    )
    if used["pending"] >= limits.MAX_PENDING_TAKES:
        raise TryLater(_("Your earlier recordings are still being marked."))
    if (
        used["takes"] >= limits.MAX_TAKES_A_DAY
        or used["bytes"] + size_bytes > limits.MAX_BYTES_A_DAY
    ):
        raise TryLater(_("You have sent a lot of recordings today. Try again tomorrow."))


def fresh_mic_check(student_id: int, check_id: UUID) -> MicCheck | None:
    hers = MicCheck.objects.filter(student=student_id, check_id=check_id)
    return hers.filter(created_at__gt=timezone.now() - MIC_CHECK_LIFE).first()
