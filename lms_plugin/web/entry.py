"""The way in from a checked launch."""

from django.http import HttpResponse, HttpResponseRedirect
from django.utils.cache import add_never_cache_headers

from lms_plugin.web import visits
from lms_plugin.web.models import Visit


def show(visit: Visit) -> HttpResponse:
    """A redirect, because reloading the answer to a launch would post the launch again."""
    response = HttpResponseRedirect(visits.ticket_url(visit), status=303)
    add_never_cache_headers(response)
    return response
