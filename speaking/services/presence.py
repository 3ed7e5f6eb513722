"""What a student's page reports for the live board."""

from django.utils import timezone

from speaking.models import AssignmentItem, Membership
from speaking.models.presence import GONE_AFTER, Presence
from speaking.services.access import require_member


def report(*, membership: Membership, item: AssignmentItem, doing: str, microphone: str) -> None:
    require_member(membership, item.assignment)
    now = timezone.now()
    hers = {"assignment_id": item.assignment_id, "student_id": membership.person_id}
    state = {"item": item, "doing": doing, "microphone": microphone}
    if not Presence.objects.filter(**hers, **state, seen_at__gt=now - GONE_AFTER).update(
        seen_at=now
    ):
        Presence.objects.bulk_create(
            [Presence(school_id=membership.school_id, since=now, seen_at=now, **hers, **state)],
            update_conflicts=True,
            unique_fields=["assignment", "student"],
            update_fields=[*state, "since", "seen_at"],
        )
