"""Deep linking: a teacher enters the picker, and her choice goes back to the LMS, signed."""

import secrets
from typing import Any

from django.db import transaction
from django.urls import reverse

from lms_plugin.lti import addresses, keys
from lms_plugin.lti.claims import DEEP_LINKING, LTI, Picking
from lms_plugin.lti.models import Choice, ContentRequest, Deployment
from lms_plugin.lti.refusals import NotRegistered, Stale
from lms_plugin.lti.variables import CHOICE_PARAMETER, wanted_from
from lms_plugin.web import visits
from lms_plugin.web.models import Visit
from speaking.models import Assignment, Membership


@transaction.atomic
def open_picker(deployment: Deployment, membership: Membership, picking: Picking) -> Visit:
    visit = visits.begin(membership, None, returns_to=reverse("lti:reply"))
    ContentRequest.objects.create(
        visit=visit,
        deployment=deployment,
        return_url=picking.return_url,
        data=picking.data,
        takes_line_item=picking.takes_line_item,
    )
    return visit


@transaction.atomic
def close_picker(ticket: str) -> tuple[str, str]:
    """The LMS's return address, and the token to post there. A picker answers once."""
    returned = visits.returning(ticket)
    requests = ContentRequest.objects.select_for_update()
    request = requests.filter(visit=returned[0]).first() if returned else None
    if returned is None or request is None:
        raise Stale("This picker has been closed, or was left open for too long.")
    visit, chosen = returned
    registration = request.deployment.registration
    if not registration.enabled:
        raise NotRegistered("The registration has been turned off.")
    claims: dict[str, Any] = {
        "iss": registration.client_id,
        "aud": registration.issuer,
        "nonce": secrets.token_hex(16),
        LTI + "deployment_id": request.deployment.lms_id,
        LTI + "version": "1.3.0",
        LTI + "message_type": "LtiDeepLinkingResponse",
        DEEP_LINKING + "content_items": [_item(chosen, request)] if chosen else [],
    }
    if request.data is not None:
        claims[DEEP_LINKING + "data"] = request.data
    visit.delete()
    return request.return_url, keys.sign(claims)


def _item(assignment: Assignment, request: ContentRequest) -> dict[str, Any]:
    registration = request.deployment.registration
    choice = Choice.objects.create(registration=registration, assignment=assignment)
    item: dict[str, Any] = {
        "type": "ltiResourceLink",
        "title": assignment.title,
        "url": addresses.launch_url(),
        # No LMS says which link a copied link came from, so it must carry an id of ours.
        "custom": {CHOICE_PARAMETER: choice.pk.hex, **wanted_from(registration.family)},
    }
    if assignment.is_graded and request.takes_line_item:
        # Even empty, it makes Moodle's gradebook open a student's work. pylti1p3 would drop it.
        item["lineItem"] = {"scoreMaximum": 100, "label": assignment.title, "submissionReview": {}}
    return item
