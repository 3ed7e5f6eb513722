"""A copy of each open answer with less noise, for a teacher who has minutes of them to hear."""

from django.core.files.base import ContentFile
from django.db.models import QuerySet

from speaking.leases import Lease
from speaking.models import Submission
from speaking.models.open_answers import Denoised
from speaking.services import jobs
from speaking.storage import store_recording


def order_denoised(take: Submission) -> None:
    Denoised.objects.get_or_create(school_id=take.school_id, submission=take)


def wanted_denoised() -> QuerySet[Denoised]:
    return jobs.wanted(Denoised.objects.order_by("pk"))


def denoise_next_take() -> bool:
    return jobs.run_next(wanted_denoised(), _denoise)


def _denoise(lease: Lease[Denoised]) -> None:
    # Imported here so that the web process never loads PyAV or NumPy.
    from assessment.audio import decode
    from assessment.denoise import denoise
    from speaking.transcoding import to_mp4

    take = lease.row.submission
    with take.audio.open("rb") as audio:
        copy = ContentFile(to_mp4(denoise(decode(audio))))
    jobs.finish(lease, audio=store_recording(take.student, copy, ".m4a"))
