"""A teacher's comments on a take, typed or spoken."""

from datetime import timedelta
from uuid import UUID

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.results import Unusable
from speaking.errors import BadInput, TooLarge, TryLater
from speaking.leases import Lease
from speaking.limits import MAX_COMMENT_CHARS
from speaking.models import Membership, Submission
from speaking.models.history import Comment
from speaking.services import jobs
from speaking.services.access import lock_student, require_teacher
from speaking.storage import store_recording
from speaking.wake import FOLLOW_UP, wake

MAX_VOICE_SECONDS = 180
MAX_VOICE_BYTES = 5_000_000
MAX_COMMENTS_ON_A_TAKE = 50
MAX_VOICE_COMMENTS_A_DAY = 1000


@transaction.atomic
def write_comment(*, teacher: Membership, submission: Submission, text: str) -> Comment:
    """Add to what has been said. Her last comment again is a retry, and adds nothing."""
    require_teacher(teacher, submission.item.assignment)
    text = text.strip()
    if not text or "\0" in text:
        raise BadInput(_("Write a comment first."))
    if len(text) > MAX_COMMENT_CHARS:
        raise BadInput(
            _("Keep the comment to %(limit)d characters.") % {"limit": MAX_COMMENT_CHARS}
        )
    lock_student(submission.student_id)
    last = submission.comments.filter(teacher=teacher.person_id, withdrawn_at=None).last()
    if last and last.text == text:
        return last
    return _add(teacher, submission, text=text, tries_left=0)


def record_comment(
    *, teacher: Membership, submission: Submission, voice_id: UUID, audio: File
) -> Comment:
    """Keep a spoken comment. The same `voice_id` again returns the first."""
    require_teacher(teacher, submission.item.assignment)
    if not audio.size:
        raise BadInput(_("The recording is empty."))
    if audio.size > MAX_VOICE_BYTES:
        raise TooLarge(_("A spoken comment may last three minutes."))
    hers = Comment.objects.filter(teacher=teacher.person_id).exclude(voice_id=None)
    today = hers.filter(created_at__gt=timezone.now() - timedelta(days=1))
    if today.count() >= MAX_VOICE_COMMENTS_A_DAY:
        raise TryLater(_("You have recorded a lot of comments today. Try again tomorrow."))
    # It is kept in the student's folder, with all else that is about her.
    name = store_recording(submission.student, audio)
    comment = None
    try:
        with transaction.atomic():
            lock_student(submission.student_id)
            comment = submission.comments.filter(voice_id=voice_id).first()
            comment = comment or _add(teacher, submission, voice_id=voice_id, upload=name)
            wake(FOLLOW_UP)
    finally:
        if comment is None or comment.upload.name != name:
            default_storage.delete(name)
    return comment


@transaction.atomic
def withdraw_comment(*, teacher: Membership, comment: Comment) -> None:
    """Take it from the student's page. The take's history keeps it."""
    require_teacher(teacher, comment.submission.item.assignment)
    Comment.objects.filter(pk=comment.pk, withdrawn_at=None).update(
        withdrawn_at=timezone.now(), withdrawn_by=teacher.person_id
    )


def wanted_copies() -> QuerySet[Comment]:
    return jobs.wanted(Comment.objects.order_by("pk"))


def make_next_copy() -> bool:
    """Make one spoken comment playable in every browser. False when none is wanted now."""
    return jobs.run_next(wanted_copies(), _copy)


def _add(teacher: Membership, take: Submission, **fields: object) -> Comment:
    if take.comments.count() >= MAX_COMMENTS_ON_A_TAKE:
        raise BadInput(_("This recording has too many comments to take another."))
    return take.comments.create(school_id=take.school_id, teacher_id=teacher.person_id, **fields)


def _copy(lease: Lease[Comment]) -> None:
    # Imported here so that the web process never loads PyAV or NumPy.
    from assessment.audio import decode
    from speaking.transcoding import to_mp4

    comment = lease.row
    try:
        with comment.upload.open("rb") as audio:
            copy = ContentFile(to_mp4(decode(audio)))
    except Unusable:
        jobs.finish(lease)
        return
    name = store_recording(comment.submission.student, copy, ".m4a")
    if jobs.finish(lease, audio=name, upload=""):
        default_storage.delete(comment.upload.name)
