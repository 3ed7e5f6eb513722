"""The sandbox and the tool on a real server, as two sites, with their database at hand."""

from functools import cache

import pytest
from django.core.cache import cache as django_cache

from lms_plugin.lti import keys
from lms_plugin.lti.models import Registration, ToolKey
from lms_plugin.sandbox import families
from lms_plugin.sandbox.models import Mark, Site, User
from lms_plugin.sandbox.seed import seed
from lms_plugin.sandbox.signing import new_private_key
from lms_plugin.sandbox.vocabulary import GRADE_SCOPES, SCOPES
from speaking.models import School
from speaking.services.units import save_unit
from tests.sandbox.visitor import Visitor

UNIT = "morning"
TEXTS = ["I get up at seven.", "The bus is late."]


@cache
def private_key(name):
    """Keys are slow to make, so each is made once."""
    return new_private_key()


@cache
def _tool_key():
    key = keys.replace()
    key.delete()
    return {"sealed": key.sealed, "public_jwk": key.public_jwk}


class Served:
    """One of the sandbox's two sites. Its tool may not read rosters until `share_roster`."""

    def __init__(self, tool_url, lms_url, family, school=None):
        self.tool_url, self.lms_url, self.family = tool_url, lms_url, family
        self.school = school or School.objects.create(name="School")
        tasks = [{"kind": "read_aloud", "text": text} for text in TEXTS]
        self.unit = save_unit(school=self.school, key=UNIT, title="Morning", tasks=tasks)
        self.site = Site.objects.create(family=family, url=lms_url, private_key=private_key("lms"))
        seed(self.school, [self.unit], tool_url, lms_url, [family])
        self.site.tools.update(scopes=GRADE_SCOPES)
        self.url, self.tool = self.site.home_url, self.site.tools.get()
        self.course = self.site.courses.get()
        self.registration = Registration.objects.get(client_id=self.tool.client_id)
        self.column = self.course.columns.get(activity__slug=UNIT)

    def share_roster(self):
        self.tool.scopes = SCOPES
        self.tool.save(update_fields=["scopes"])

    def visitor(self, username="mei"):
        return Visitor(self.url, username)

    def user_id(self, username="mei"):
        return families.of(self.site).user_id(User.objects.get(username=username))

    def mark(self, username="mei"):
        return Mark.objects.get(column=self.column, user__username=username)


@pytest.fixture
def lms(request, live_server, settings):
    """Moodle, unless the test is parametrised, as by `both`."""
    settings.ORACY_URL = f"http://127.0.0.1:{live_server.thread.port}"
    settings.ORACY_SANDBOX_URL = live_server.url
    django_cache.clear()
    keys.lms_keys.cache_clear()
    ToolKey.objects.create(**_tool_key())
    family = getattr(request, "param", "moodle")
    return Served(settings.ORACY_URL, settings.ORACY_SANDBOX_URL, family)


both = pytest.mark.parametrize("lms", ["moodle", "canvas"], indirect=True)
canvas = pytest.mark.parametrize("lms", ["canvas"], indirect=True)
