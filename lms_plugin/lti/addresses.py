"""Our addresses as an LMS knows them. They come from the settings, never from a request."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse

from lms_plugin.lti.models import ResourceLink
from speaking.models import Person


class Work(NamedTuple):
    """One student's work in one activity, by our own ids."""

    link_id: int
    person_id: int


def origin() -> str:
    return origin_of(settings.ORACY_URL)


def origin_of(url: str) -> str:
    """As a browser writes it."""
    parts = urlsplit(url.lower())
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"


def login_url() -> str:
    return settings.ORACY_URL + reverse("lti:login")


def launch_url() -> str:
    return settings.ORACY_URL + reverse("lti:launch")


def key_set_url() -> str:
    return settings.ORACY_URL + reverse("lti:keys")


def review_url(link: ResourceLink, person: Person) -> str:
    """Opens her work in this activity. It grants nothing: the launch must still allow that."""
    return f"{launch_url()}?work={link.pk}-{person.pk}"


def work_in(url: str) -> Work | None:
    """What `review_url` put in it."""
    found = re.search(r"[?&]work=([0-9]{1,18})-([0-9]{1,18})(?:&|$)", url)
    return Work(int(found[1]), int(found[2])) if found else None
