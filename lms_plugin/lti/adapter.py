"""pylti1p3, with its gaps closed. Each override says which one."""

import hashlib
import json
import math
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import jwt
import requests
from django.core.cache import cache
from django.http import HttpRequest
from django.utils.translation import gettext as _
from pylti1p3.contrib.django import DjangoMessageLaunch, DjangoOIDCLogin
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration as LibraryRegistration
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse
from pylti1p3.session import SessionService

from lms_plugin.lti import addresses, keys
from lms_plugin.lti.claims import LTI, REVIEW, Launch, read_launch
from lms_plugin.lti.http import LmsSession, json_object
from lms_plugin.lti.models import Deployment, Registration
from lms_plugin.lti.refusals import LaunchRefused, LmsUnreachable, NotRegistered, Stale
from lms_plugin.lti.state import State
from lms_plugin.lti.values import text_in

LEEWAY_S = 60
# Dropped this long before the LMS drops it, so that no token expires on its way.
TOKEN_MARGIN_S = 60
ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"


def _for_library(registration: Registration) -> LibraryRegistration:
    return (
        LibraryRegistration()
        .set_issuer(registration.issuer)
        .set_client_id(registration.client_id)
        .set_auth_login_url(registration.authorization_url)
        .set_auth_token_url(registration.token_url)
    )


class _NoSession(SessionService):
    """The library's session needs a cookie that a frame may not get. `State` does its job."""

    def __init__(self) -> None:
        pass

    def _set_value(self, key: str, value: object) -> None:
        pass


class Login(DjangoOIDCLogin):
    """The first step of a launch: the LMS says who is coming, and we ask it to prove that."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, tool_config=None, session_service=_NoSession())
        self.registration = self._find_registration()
        self.state = State.new(self.registration.pk)
        self._signed = self.state.signed()

    @property
    def state_parameter(self) -> str:
        """As the LMS will send it back. The library gives it the prefix."""
        return f"state-{self._signed}"

    def authorization_url(self) -> str:
        # The answer always comes to our own launch address. `target_link_uri` is never followed.
        url = self.get_redirect_object(addresses.launch_url()).get_redirect_url()
        endpoint = self.registration.authorization_url
        # The library adds a second "?" to an endpoint that has a query.
        return url.replace(f"{endpoint}?", f"{endpoint}&", 1) if "?" in endpoint else url

    def validate_oidc_login(self) -> LibraryRegistration:
        return _for_library(self.registration)

    def _find_registration(self) -> Registration:
        issuer, client_id = self._get_request_param("iss"), self._get_request_param("client_id")
        if not issuer or not self._get_request_param("login_hint"):
            raise LaunchRefused("The login needs iss and login_hint. Only an LMS can open it.")
        asked = f"issuer {issuer[:255]!r} and client ID {(client_id or '')[:255]!r}"
        found = Registration.objects.filter(enabled=True, issuer=issuer)
        # The client id is optional at login, which is enough while the issuer has only one.
        if client_id:
            found = found.filter(client_id=client_id)
        if "\0" in f"{issuer}{client_id}" or found.count() != 1:
            raise NotRegistered(f"No single enabled registration has {asked}.")
        return found.get()

    def _get_uuid(self) -> str:
        return self._signed

    def _generate_nonce(self) -> str:
        return self.state.nonce


def read_state(request: HttpRequest) -> State:
    """The state of the login that this launch answers."""
    return State.read(request.POST.get("state", "").removeprefix("state-"))


class Message(DjangoMessageLaunch):
    """The second step: the LMS's signed answer. Call `accept` once the browser is known."""

    def __init__(self, request: HttpRequest, state: State, registration: Registration) -> None:
        super().__init__(request, tool_config=None, session_service=_NoSession())
        self.set_auto_validation(False)
        self.state = state
        self.registration = registration

    def accept(self) -> tuple[Deployment, Launch]:
        """Check everything, then spend the nonce. Raises `LaunchRefused`."""
        try:
            # The signature goes first, so that nothing else reads claims that are not the LMS's.
            self.validate_jwt_signature().validate_jwt_format().validate_nonce()
            launch = read_launch(self.get_launch_data())
            self.validate_message()
        except LtiException as error:
            raise LaunchRefused(f"{error}.") from error
        deployment = self.registration.deployments.filter(lms_id=launch.deployment_id).first()
        if deployment is None and self.registration.any_deployment:
            deployment = self.registration.deployments.get_or_create(lms_id=launch.deployment_id)[0]
        if deployment is None:
            raise NotRegistered(
                f"Deployment ID {launch.deployment_id!r} is not listed in the registration"
                f" with client ID {self.registration.client_id!r}."
            )
        # The library would accept the same launch again.
        self.state.spend()
        return deployment, launch

    def validate_jwt_signature(self) -> Self:
        """The library has no leeway, requires no dates, and reads only the first audience."""
        token, client_id = self._get_id_token(), self.registration.client_id
        try:
            claims = jwt.decode(
                token,
                self._lms_key(jwt.get_unverified_header(token).get("kid", "")),
                algorithms=["RS256"],
                issuer=self.registration.issuer,
                audience=client_id,
                leeway=LEEWAY_S,
                options={"require": ["exp", "iat", "nonce", LTI + "target_link_uri"]},
            )
        except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError) as error:
            raise Stale(f"{error}. If this keeps happening, compare the two clocks.") from error
        except jwt.PyJWTError as error:
            raise LaunchRefused(f"The ID token is not valid: {error}.") from error
        shared = isinstance(claims["aud"], list) and len(claims["aud"]) > 1
        if claims.get("azp", None if shared else client_id) != client_id:
            raise LaunchRefused("The ID token was issued to another client.")
        return self

    def validate_message(self) -> Self:
        """The library wants a review to name a column and a student. Moodle may name neither."""
        claims: dict[str, Any] = dict(self.get_launch_data())
        if claims[LTI + "message_type"] != REVIEW:
            super().validate_message()
        elif claims.get(LTI + "version") != "1.3.0":
            raise LaunchRefused("The LTI version is not 1.3.0.")
        return self

    def validate_nonce(self) -> Self:
        if self.get_launch_data().get("nonce") != self.state.nonce:
            raise LaunchRefused("The ID token answers another login.")
        return self

    def _lms_key(self, key_id: str) -> jwt.PyJWK:
        """The library's key cache never notices that an LMS has changed its key."""
        url = self.registration.key_set_url
        try:
            return keys.lms_keys(url).get_signing_key(key_id)
        except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, OSError, ValueError) as error:
            raise LmsUnreachable(f"No key set could be read from {url}.") from error
        except jwt.PyJWKClientError as error:
            raise LaunchRefused(f"The ID token's key is not in {url}.") from error


@dataclass(frozen=True, slots=True)
class AccessToken:
    value: str
    lifetime_s: int
    scopes: list[str]


class Connector(ServiceConnector):
    """Calls to one LMS's services. Use it in a `with`, which closes its connections."""

    def __init__(self, registration: Registration, patience_s: float = math.inf) -> None:
        super().__init__(_for_library(registration), LmsSession(patience_s))
        self._requests_session.hooks["response"].append(self._remember)
        self._lms = registration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._requests_session.close()

    def get_access_token(self, scopes: Sequence[str]) -> str:
        """The library forgets a token after one request, and never reads when it expires."""
        token: str | None = cache.get(self._cache_key(scopes))
        if token is None:
            fresh = self.request_token(scopes)
            token = fresh.value
            cache.set(self._cache_key(scopes), token, fresh.lifetime_s - TOKEN_MARGIN_S)
        return token

    def request_token(self, scopes: Sequence[str]) -> AccessToken:
        """The library would date its request by our clock, and never say what was granted."""
        client_id, url = self._lms.client_id, self._lms.token_url
        claims = {"iss": client_id, "sub": client_id, "aud": url, "jti": uuid.uuid4().hex}
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": ASSERTION_TYPE,
            "client_assertion": keys.sign(claims),
            "scope": " ".join(sorted(scopes)),
        }
        response = self._requests_session.post(url, form)
        try:
            reply = json_object(response)
            granted = text_in(reply, "scope").split() or list(scopes)
            token = AccessToken(
                text_in(reply, "access_token"), int(reply.get("expires_in", 0)), granted
            )
        except (requests.RequestException, TypeError, ValueError, OverflowError) as error:
            raise NoAccessToken(response) from error
        if not token.value:
            raise NoAccessToken(response)
        return token

    def make_service_request(
        self, scopes: Sequence[str], url: str, *args: Any, **kwargs: Any
    ) -> TServiceConnectorResponse:
        try:
            reply = super().make_service_request(scopes, url, *args, **kwargs)
        except LtiServiceException as error:
            if error.response.status_code != 401:
                raise
            # The LMS may have revoked the token that we kept.
            cache.delete(self._cache_key(scopes))
            reply = super().make_service_request(scopes, url, *args, **kwargs)
        # The library lower-cases the next page's address.
        reply["next_page_url"] = self._last.links.get("next", {}).get("url")
        return reply

    def _remember(self, response: requests.Response, **options: object) -> None:
        self._last = response

    def _cache_key(self, scopes: Sequence[str]) -> str:
        lms = self._lms
        identity = json.dumps([lms.issuer, lms.client_id, lms.token_url, sorted(scopes)])
        return "lti-token-" + hashlib.sha256(identity.encode()).hexdigest()


class NoAccessToken(LtiException):
    def __init__(self, response: requests.Response) -> None:
        super().__init__(f"The token endpoint answered {response.status_code}")
        self.status = response.status_code
        self._reply = response.content
        self.lacks_scope = b"invalid_scope" in self._reply

    @property
    def explanation(self) -> str:
        """For an admin, in our own words."""
        url = {"url": addresses.key_set_url()}
        if b"fix_jwks_alg" in self._reply:
            text = _(
                "Moodle could not fetch Oracy’s keys from %(url)s. By default it blocks private"
                " addresses and unusual ports: allow Oracy’s under Site administration > Security"
                " > HTTP security."
            )
            return text % url
        if b"JWK Error" in self._reply:
            return _("Canvas could not fetch Oracy’s keys from %(url)s.") % url
        if self.lacks_scope:
            return _("The LMS does not let Oracy use this service.")
        if self.status in (400, 401):
            text = _(
                "The LMS did not accept Oracy’s signature. Compare the client ID and the two"
                " clocks, and see that the tool is on there, with %(url)s as its public keyset."
            )
            return text % url
        return _("It answered HTTP %(status)d, with no token.") % {"status": self.status}
