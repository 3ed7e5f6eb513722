"""Our addresses as an LMS knows them. They come from the settings, never from a request."""

from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.urls import reverse

from lms_plugin.lti.models import ResourceLink
from speaking.models import Person

REVIEWED_LINK = "activity"
REVIEWED_PERSON = "student"


def origin() -> str:
    """As a browser writes it in the Origin header."""
    default_port = {"https": ":443", "http": ":80"}[urlsplit(settings.ORACY_URL).scheme]
    return settings.ORACY_URL.lower().removesuffix(default_port)


def login_url() -> str:
    return settings.ORACY_URL + reverse("lti:login")


def launch_url() -> str:
    return settings.ORACY_URL + reverse("lti:launch")


def key_set_url() -> str:
    return settings.ORACY_URL + reverse("lti:keys")


def review_url(link: ResourceLink, person: Person) -> str:
    """Opens her work in this activity. It grants nothing: the launch must still allow that."""
    query = urlencode({REVIEWED_LINK: link.pk, REVIEWED_PERSON: person.pk})
    return f"{launch_url()}?{query}"
