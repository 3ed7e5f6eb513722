"""The platform's half of deep linking: a teacher adds an activity, and the tool says what it is."""

import secrets
from typing import Any

import jwt
from csp.decorators import csp_update
from django.core import signing
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_list_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from lms_plugin.sandbox import families, launches
from lms_plugin.sandbox.models import Enrolment, Tool
from lms_plugin.sandbox.session import signed_in, teaching
from lms_plugin.sandbox.tokens import signed_by_tool
from lms_plugin.sandbox.vocabulary import CLAIM, DEEP_LINKING_CLAIM

_SALT = "sandbox.content"


@csp_update({"frame-src": ["http:", "https:"]})
@teaching
def add(request: HttpRequest, me: Enrolment) -> HttpResponse:
    """The page with the tool's picker. A post saves what the tool sent back."""
    if request.method != "POST":
        return render(request, "sandbox/add.html", {"me": me})
    try:
        tool_id, item = signing.loads(request.POST.get("item", ""), salt=_SALT)
    except signing.BadSignature:
        raise PermissionDenied from None
    title = (request.POST.get("title", "").strip() or item["title"])[:200]
    slug = slugify(title)[:180] or "activity"
    site = me.course.site
    with transaction.atomic():
        if me.course.activities.filter(slug=slug).exists():
            slug += f"-{secrets.token_hex(3)}"
        custom = families.of(site).stored_parameters(item.get("custom", {}))
        activity = me.course.activities.create(
            tool_id=tool_id, slug=slug, title=title, custom=custom
        )
        if column := item.get("lineItem"):
            activity.columns.create(
                course=me.course,
                tool_id=tool_id,
                label=title,
                maximum=column["scoreMaximum"],
                resource_id=column.get("resourceId", ""),
                tag=column.get("tag", ""),
                offers_review="submissionReview" in column,
            )
    return redirect(site.address_of("course", me.course_id))


@launches.posts_to_tool
@teaching
def select(request: HttpRequest, me: Enrolment) -> HttpResponse:
    """With the tool that `?tool=` names, or the first. One that is pending is hidden."""
    tools = me.course.site.tools.filter(active=True)
    if (number := request.GET.get("tool", "")).isdecimal():
        tools = tools.filter(pk=number)
    return launches.begin(request, me, get_list_or_404(tools)[0])


@csrf_exempt
@require_POST
def take_reply(request: HttpRequest, course_id: int) -> HttpResponse:
    if signed_in(request) is None and "repost" not in request.POST:
        return launches.repost(request)
    return _show_reply(request, course_id)


@teaching
def _show_reply(request: HttpRequest, me: Enrolment) -> HttpResponse:
    try:
        tool, items = _items_in(request.POST.get("JWT", ""), me)
    except (jwt.PyJWTError, Tool.DoesNotExist) as error:
        problem = _("The tool’s reply was refused: %(reason)s") % {"reason": error}
        return render(request, "sandbox/problem.html", {"problem": problem}, status=400)
    if not items:
        back = {"action": tool.site.address_of("course", me.course_id), "leaves_frame": True}
        return render(request, "sandbox/post.html", back)
    signed = signing.dumps([tool.pk, items[0]], salt=_SALT)
    chosen = {"course": me.course, "item": items[0], "signed": signed}
    return render(request, "sandbox/chosen.html", chosen)


def _items_in(token: str, me: Enrolment) -> tuple[Tool, list[dict[str, Any]]]:
    tool, claims = signed_by_tool(me.course.site, token, me.course.site.issuer, "nonce")
    expected = {
        CLAIM + "message_type": "LtiDeepLinkingResponse",
        CLAIM + "version": "1.3.0",
        CLAIM + "deployment_id": tool.deployment_id,
        DEEP_LINKING_CLAIM + "data": launches.request_data(me),
    }
    for name, value in expected.items():
        if claims.get(name) != value:
            raise jwt.InvalidTokenError(name)
    if not cache.add(f"sandbox-nonce-{claims['nonce']}", True):
        raise jwt.InvalidTokenError("nonce")
    items = claims.get(DEEP_LINKING_CLAIM + "content_items", [])
    if any((item["type"], item["url"]) != ("ltiResourceLink", tool.launch_url) for item in items):
        raise jwt.InvalidTokenError("content_items")
    return tool, items
