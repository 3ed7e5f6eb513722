"""A valid launch, held just before it is posted, so that a test can spoil one thing."""

from functools import cache

import jwt
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from lms_plugin.web.models import Visit
from tests.sandbox.served import UNIT, private_key


@cache
def _key(name):
    return load_pem_private_key(private_key(name).encode(), None)


class HeldLaunch:
    def __init__(self, lms, username="mei", activity=UNIT, visitor=None, course=None, review=None):
        """`review` is the username of a student in the gradebook."""
        self.lms, self.visitor = lms, visitor or lms.visitor(username)
        if course:
            self.visitor.course_url = lms.site.address_of("course", course.pk)
        self.fields = self.visitor.authorize(activity, review).fields
        self.claims = jwt.decode(self.fields["id_token"], options={"verify_signature": False})

    def change(self, changes=(), key="lms", key_id=None, algorithm="RS256"):
        """Sign it again with these claims changed. None takes a claim away."""
        claims = self.claims | dict(changes)
        self.fields["id_token"] = jwt.encode(
            {name: value for name, value in claims.items() if value is not None},
            _key(key),
            algorithm,
            {"kid": key_id or self.lms.site.key_id},
        )
        return self

    def post(self, visitor=None, **options):
        poster = visitor or self.visitor
        return poster.post(self.lms.tool.launch_url, self.fields, allow_redirects=False, **options)

    def enter(self):
        """The visit that the launch begins."""
        before = list(Visit.objects.values_list("pk", flat=True))
        page = self.post()
        assert page.response.status_code == 303, page.response.text
        return Visit.objects.exclude(pk__in=before).get()

    def refusal(self, **options):
        """The detail on the page that turns the launch away."""
        before = Visit.objects.count()
        page = self.post(**options)
        assert page.response.status_code >= 400
        assert Visit.objects.count() == before
        return page.one("p", id="detail")["text"]
