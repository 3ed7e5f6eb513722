"""What ties a launch to its login, and both to one browser.

Without the tie, someone could have another person's browser post his own launch, and she would
record into his account. The login leaves a marker in the browser, named after its nonce so that
tabs do not collide. It goes in a cookie and in session storage, because Safari may not send a
frame's cookie back, and in the LMS's page where that offers Platform Storage. The state is signed,
not stored, so a stranger's login writes nothing.
"""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.core import signing
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from lms_plugin.lti.addresses import origin
from lms_plugin.lti.models import UsedNonce
from lms_plugin.lti.refusals import LaunchRefused, Stale

LIFETIME = timedelta(minutes=10)
_SALT = "oracy.lti.state"


@dataclass(frozen=True, slots=True)
class State:
    registration_id: int
    nonce: str

    @classmethod
    def new(cls, registration_id: int) -> "State":
        return cls(registration_id, secrets.token_hex(16))

    @classmethod
    def read(cls, signed: str) -> "State":
        try:
            return cls(*signing.loads(signed, salt=_SALT, max_age=LIFETIME))
        except signing.SignatureExpired as error:
            raise Stale("The login is too old.") from error
        except signing.BadSignature as error:
            raise LaunchRefused("The state is missing, or is not from our login.") from error

    def signed(self) -> str:
        return signing.dumps([self.registration_id, self.nonce], salt=_SALT)

    @property
    def marker(self) -> str:
        # The prefix stops a neighbouring subdomain from planting the cookie.
        return f"__Host-oracy-login-{self.nonce}"

    def mark_browser(self, response: HttpResponse) -> None:
        self._set_cookie(response, LIFETIME)

    def unmark_browser(self, response: HttpResponse) -> None:
        self._set_cookie(response, timedelta(0))

    def began_in(self, request: HttpRequest) -> bool:
        """Whether the browser has shown the marker: as a cookie, or to our own page's script."""
        # No other site can make a browser send our origin.
        vouched = "marker_found" in request.POST and request.headers.get("Origin") == origin()
        return self.marker in request.COOKIES or vouched

    def refuse_if_spent(self) -> None:
        if UsedNonce.objects.filter(value=self.nonce).exists():
            raise Stale("This launch has been used.")

    def spend(self) -> None:
        """Of any number of launches with this state, exactly one gets past here."""
        UsedNonce.objects.filter(used_at__lt=timezone.now() - 2 * LIFETIME).delete()
        try:
            with transaction.atomic():
                UsedNonce.objects.create(value=self.nonce)
        except IntegrityError as error:
            raise Stale("This launch has been used.") from error

    def _set_cookie(self, response: HttpResponse, max_age: timedelta) -> None:
        response.set_cookie(self.marker, "1", max_age=max_age, secure=True)
        # Python's cookies know no Partitioned attribute before 3.14.
        response.cookies[self.marker]["samesite"] = "None; Partitioned"
