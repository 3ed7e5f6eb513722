"""Writing down what a teacher's clip says."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from assessment.results import Unusable
from speaking.errors import BadInput, NotAllowed
from speaking.leases import Lease
from speaking.models import Media, Membership
from speaking.models.base import TRIES, unfinished
from speaking.models.open_answers import Transcript
from speaking.services import jobs
from speaking.services.access import require_teaching
from speaking.services.assessing import transcribe
from speaking.wake import FOLLOW_UP, wake


def order_transcript(*, teacher: Membership, media: Media) -> Transcript:
    """A clip is transcribed once, however many ask."""
    require_teaching(teacher)
    if media.school_id != teacher.school_id:
        raise NotAllowed(_("This file belongs to another school."))
    if media.kind == Media.Kind.PICTURE:
        raise BadInput(_("A picture has no words to write down. Type its key points yourself."))
    if not media.file:
        raise BadInput(_("The clip is not ready yet. Try again when you can play it."))
    transcript = Transcript.objects.get_or_create(school_id=media.school_id, media=media)[0]
    given_up = Transcript.objects.filter(pk=transcript.pk, text=None).exclude(unfinished())
    given_up.update(tries_left=TRIES)
    wake(FOLLOW_UP)
    return transcript


def wanted_transcripts() -> QuerySet[Transcript]:
    return jobs.wanted(Transcript.objects.order_by("pk"))


def make_next_transcript() -> bool:
    return jobs.run_next(wanted_transcripts(), _write_down)


def _write_down(lease: Lease[Transcript]) -> None:
    try:
        text = transcribe(lease.row.media.file)
    except Unusable:
        text = ""
    jobs.finish(lease, text=text)
