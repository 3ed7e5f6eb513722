"""Access tokens for the LMS's services: issuing them, and checking them on each request."""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import jwt
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from lms_plugin.sandbox import families
from lms_plugin.sandbox.models import AccessToken, Site, Tool
from lms_plugin.sandbox.refusals import Refusal
from lms_plugin.sandbox.session import site_of

ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
LIFETIME_S = 3600
P = ParamSpec("P")


@csrf_exempt
@require_POST
def issue(request: HttpRequest) -> HttpResponse:
    """The OAuth 2 token endpoint."""
    site = site_of(request)
    if request.POST.get("grant_type") != "client_credentials":
        return JsonResponse({"error": "unsupported_grant_type"}, status=400)
    if request.POST.get("client_assertion_type") != ASSERTION_TYPE:
        return JsonResponse({"error": "invalid_request"}, status=400)
    try:
        assertion = request.POST.get("client_assertion", "")
        tool, claims = signed_by_tool(site, assertion, site.address_of("token"), "jti", "sub")
    except jwt.PyJWKClientConnectionError:
        return families.of(site).keys_unreadable()
    except (jwt.PyJWTError, Tool.DoesNotExist):
        return JsonResponse({"error": "invalid_client"}, status=400)
    scopes = families.of(site).grant(tool, request.POST.get("scope", "").split())
    if not scopes:
        return JsonResponse({"error": "invalid_scope"}, status=400)
    expires_at = timezone.now() + timedelta(seconds=LIFETIME_S)
    token, is_new = AccessToken.objects.get_or_create(
        assertion_id=claims["jti"],
        defaults={"tool": tool, "scopes": scopes, "expires_at": expires_at},
    )
    if not is_new:
        return JsonResponse({"error": "invalid_client"}, status=400)
    return JsonResponse(
        {
            "access_token": token.value,
            "token_type": "Bearer",
            "expires_in": LIFETIME_S,
            "scope": " ".join(scopes),
        }
    )


def signed_by_tool(
    site: Site, token: str, audience: str, *required: str
) -> tuple[Tool, dict[str, Any]]:
    claimed = jwt.decode(token, options={"verify_signature": False})
    tool = site.tools.get(client_id=str(claimed.get("iss")))
    claims = jwt.decode(
        token,
        families.of(site).tool_key(tool, token),
        algorithms=["RS256"],
        subject=tool.client_id,
        audience=audience,
        options={"require": ["iat", "exp", *required], "verify_iat": False},
    )
    families.of(site).check_issue_time(time.time() - claims["iat"])
    return tool, claims


def bearer(request: HttpRequest) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def with_token(
    view: Callable[Concatenate[HttpRequest, AccessToken, P], HttpResponse],
) -> Callable[Concatenate[HttpRequest, P], HttpResponse]:
    """Give a view the caller's live token, and answer a `Refusal` with its status."""

    @wraps(view)
    def checked(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        token = AccessToken.objects.filter(
            value=bearer(request), tool__site=site_of(request), expires_at__gt=timezone.now()
        ).first()
        try:
            if token is None:
                raise Refusal(401, "The access token is unknown or has expired.")
            return view(request, token, *args, **kwargs)
        except Refusal as refusal:
            reply = {"status": refusal.status, "reason": str(refusal)}
            return JsonResponse(reply, status=refusal.status)

    return csrf_exempt(checked)


def service(
    view: Callable[Concatenate[HttpRequest, AccessToken, P], HttpResponse],
) -> Callable[Concatenate[HttpRequest, P], HttpResponse]:
    """`with_token`, for an address that `service_url` made."""

    @wraps(view)
    def checked(
        request: HttpRequest, token: AccessToken, /, *args: P.args, **kwargs: P.kwargs
    ) -> HttpResponse:
        families.of(token.tool.site).check_address(request, token.tool)
        return view(request, token, *args, **kwargs)

    return with_token(checked)


def require_scope(token: AccessToken, *any_of: str) -> None:
    if not set(any_of) & set(token.scopes):
        raise Refusal(401, "The access token lacks the scope for this request.")
