"""How we call an LMS."""

import math
import time
from typing import Any

import requests
from django.utils.translation import gettext as _

TIMEOUT_S = 10
MAX_REPLY_BYTES = 20 * 2**20
USER_AGENT = "Oracy"


class ReplyTooLarge(requests.RequestException):
    pass


class LmsSession(requests.Session):
    """pylti1p3 sets no timeout, so one silent LMS would hold a worker for ever.

    Its requests together get `patience_s`.
    """

    def __init__(self, patience_s: float = math.inf) -> None:
        super().__init__()
        self.headers["User-Agent"] = USER_AGENT
        self._deadline = time.monotonic() + patience_s

    def send(self, request: requests.PreparedRequest, **kwargs: Any) -> requests.Response:
        timeout_s = min(TIMEOUT_S, self._deadline - time.monotonic())
        if timeout_s <= 0:
            raise requests.Timeout
        # Following a redirect would turn a score into a GET of some page, which answers 200.
        ours: dict[str, Any] = {"timeout": timeout_s, "allow_redirects": False, "stream": True}
        with super().send(request, **(kwargs | ours)) as response:
            if response.is_redirect:
                raise requests.TooManyRedirects(response=response)
            body = bytearray()
            for chunk in response.iter_content(2**16):
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise ReplyTooLarge
            response._content = bytes(body)
        return response


def json_object(response: requests.Response) -> dict[str, Any]:
    """Raises an exception of requests unless the reply is a success, and holds an object."""
    response.raise_for_status()
    try:
        body = response.json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise requests.exceptions.InvalidJSONError(response=response)
    return body


def explain(error: requests.RequestException) -> str:
    """In our own words: the exception's text may hold a token."""
    if isinstance(error, requests.exceptions.SSLError):
        return _("Oracy’s server does not trust its certificate.")
    if isinstance(error, requests.Timeout):
        return _("It did not answer in time.")
    if isinstance(error, requests.ConnectionError):
        return _("Oracy’s server cannot connect to it. Check the name, and any firewall or proxy.")
    if isinstance(error, requests.TooManyRedirects):
        return _("It redirects to another address, perhaps a sign-in page.")
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return _("It answered HTTP %(status)d.") % {"status": error.response.status_code}
    return _("Its answer is not what LTI expects there.")
