"""The buttons of `web/classroom/hold.html`."""

from django.http import HttpRequest

from lms_plugin.web.access import Viewer
from speaking.models import Membership
from speaking.models.groups import Group
from speaking.services.accommodations import set_override


def set_hold(request: HttpRequest, viewer: Viewer, of: Group | Membership) -> None:
    hold = request.POST.get("hold", "")
    set_override(teacher=viewer.membership, assignment=viewer.assignment, of=of, hold=hold)
