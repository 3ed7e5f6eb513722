"""Sessions without cookies.

A ticket opens a visit in one browser tab, once. It travels in a URL's fragment, which no server
logs. The page trades it for a bearer token, which never appears in a URL.
"""

from datetime import timedelta
from typing import Any

from django.core import signing
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from lms_plugin.web.models import Visit
from speaking.models import Assignment, Membership

LIFETIME = timedelta(hours=8)
IDLE = timedelta(minutes=30)
"""Short, because a shared tablet passes to the next child with its tabs still open."""

_SEEN_PRECISION = timedelta(minutes=1)
_TICKET = "oracy.web.ticket"
_RETURN = "oracy.web.return"
_TOKEN = "oracy.web.token"


def begin(
    membership: Membership,
    assignment: Assignment | None,
    returns_to: str = "",
    reviews: Membership | None = None,
) -> Visit:
    Visit.objects.filter(seen_at__lt=timezone.now() - IDLE).delete()
    return Visit.objects.create(
        membership=membership, assignment=assignment, returns_to=returns_to, reviews=reviews
    )


def end_all(memberships: QuerySet[Any, Any]) -> None:
    Visit.objects.filter(membership__in=memberships).delete()


def ticket_url(visit: Visit) -> str:
    """The address that opens this visit in one more tab."""
    ticket = signing.dumps([visit.pk.hex, visit.tickets_used], salt=_TICKET)
    return f"{reverse('web:shell')}#{ticket}"


def redeem(ticket: str) -> str | None:
    """Trade a ticket for a token. None if it is forged or used, or its visit is over."""
    try:
        visit_id, used = signing.loads(ticket, salt=_TICKET)
    except signing.BadSignature:
        return None
    won = live().filter(pk=visit_id, tickets_used=used).update(tickets_used=F("tickets_used") + 1)
    return signing.dumps(visit_id, salt=_TOKEN) if won else None


def signed_id(authorization: str) -> str | None:
    """The visit that an Authorization header names, by its signature alone: no database."""
    try:
        token = authorization.removeprefix("Bearer ")
        return str(signing.loads(token, salt=_TOKEN, max_age=LIFETIME))
    except signing.BadSignature:
        return None


def resume(authorization: str) -> Visit | None:
    """The live visit that an Authorization header names."""
    visit_id = signed_id(authorization)
    visits = live().select_related("membership__person", "membership__course", "assignment")
    visit = visits.filter(pk=visit_id).first() if visit_id else None
    # Most requests skip the write, which would make them wait for the disk.
    if visit and timezone.now() - visit.seen_at > _SEEN_PRECISION:
        Visit.objects.filter(pk=visit.pk).update(seen_at=timezone.now())
    return visit


def return_ticket(visit: Visit, chosen: Assignment | None) -> str:
    """What the browser takes to a picker's `returns_to`. None is chosen when she cancels."""
    return signing.dumps([visit.pk.hex, chosen and chosen.pk], salt=_RETURN)


def returning(ticket: str) -> tuple[Visit, Assignment | None] | None:
    """The picker and her choice. None if the ticket is forged, or its visit is over."""
    try:
        visit_id, chosen_id = signing.loads(ticket, salt=_RETURN)
    except signing.BadSignature:
        return None
    visit = live().filter(pk=visit_id).first()
    return (visit, Assignment.objects.filter(pk=chosen_id).first()) if visit else None


def owner_key(visit: Visit) -> str:
    """Labels the takes kept on a device: the same at each launch, and it names nobody."""
    owner = f"{visit.membership_id}:{visit.assignment_id}"
    return salted_hmac("oracy.web.owner", owner, algorithm="sha256").hexdigest()[:32]


def live() -> QuerySet[Visit]:
    return Visit.objects.filter(seen_at__gte=timezone.now() - IDLE)
