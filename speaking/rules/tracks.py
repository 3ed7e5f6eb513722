"""Which tasks a student gets, and in what order."""

from collections.abc import Mapping, Sequence

from django.utils.crypto import salted_hmac

from speaking.models import Assignment, AssignmentItem, Track, Tracks

Items = Sequence[AssignmentItem]


def tracks_of(assignment: Assignment, items: Items) -> dict[str, Items]:
    """The tasks of each track on offer, the easy one first. With no tracks, the one key is ""."""
    if assignment.tracks == Tracks.ALL or not any(item.version.track for item in items):
        return {"": items}
    offered = Track.values if assignment.tracks == Tracks.CHOICE else [assignment.tracks]
    tracks: dict[str, Items] = {
        track: [item for item in items if item.version.track in ("", track)] for track in offered
    }
    return tracks if all(tracks.values()) else {"": items}


def track_for(tracks: Mapping[str, Items], chosen: str) -> str:
    """The one that she is on."""
    return chosen if chosen in tracks else next(iter(tracks))


def secret_number(person_id: int, item: AssignmentItem) -> int:
    """The same at each visit, and nobody without the server's key can work it out."""
    digest = salted_hmac("oracy.shuffle", f"{person_id}:{item.pk}", algorithm="sha256").digest()
    return int.from_bytes(digest[:8])


def in_her_order(assignment: Assignment, items: Items, person_id: int) -> Items:
    """An exam is shuffled. Adding or removing a task leaves the others in the same order."""
    if not assignment.is_exam:
        return items
    return sorted(items, key=lambda item: secret_number(person_id, item))
