"""The addresses that an LMS knows, and our ways back to it."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST, require_safe

from lms_plugin.lti import adapter, addresses, deep_linking, keys, registering, rosters
from lms_plugin.lti.arrival import arrive
from lms_plugin.lti.checkup import next_step
from lms_plugin.lti.models import Context, Registration
from lms_plugin.lti.refusals import LaunchRefused, NoCourseRole, NotRegistered, Stale, TeachersOnly
from lms_plugin.lti.values import storable
from lms_plugin.web.access import with_teaching
from lms_plugin.web.entry import show
from lms_plugin.web.models import Visit

logger = logging.getLogger(__name__)
View = Callable[..., HttpResponse]

LOGIN_PARAMETERS = ("iss", "client_id", "login_hint", "lti_message_hint")


def opened_by_lms(view: View) -> View:
    """Another site posts to this view and shows it in a frame. A refusal becomes a page."""

    @wraps(view)
    def explained(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, **kwargs)
        except LaunchRefused as refusal:
            logger.warning("Launch refused: %r", str(refusal))
            return render(request, "lti/refused.html", {"refusal": refusal}, status=refusal.status)

    return csrf_exempt(never_cache(explained))


@opened_by_lms
def login(request: HttpRequest) -> HttpResponse:
    """A page rather than a redirect, so that it can see whether the browser kept the marker.

    It must see that now. Moodle honours its hint once, so after the LMS has answered it is too
    late to begin again in a new tab.
    """
    started = adapter.Login(request)
    sent = request.POST.dict() | request.GET.dict()
    context = {
        "marker": started.state.marker,
        "storage": _platform_storage(sent, started.registration, started.state_parameter),
        "authorization_url": started.authorization_url(),
        "login_url": addresses.login_url(),
        "fields": [(name, sent[name]) for name in LOGIN_PARAMETERS if name in sent],
    }
    response = render(request, "lti/login.html", context)
    started.state.mark_browser(response)
    return response


@opened_by_lms
def launch(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        raise Stale("A launch must be posted by an LMS.")
    state = adapter.read_state(request)
    if error := request.POST.get("error"):
        raise LaunchRefused(f"The LMS declined the login: {error[:60]!r}.")
    state.refuse_if_spent()
    registration = Registration.objects.filter(pk=state.registration_id, enabled=True).first()
    if registration is None:
        raise NotRegistered("The registration has been removed or turned off.")
    if not state.began_in(request):
        return _look_in_storage(request, registration, state.marker)

    try:
        deployment, accepted = adapter.Message(request, state, registration).accept()
    except LaunchRefused as refusal:
        # For the page that checks the connection. A person's role says nothing about that.
        if not isinstance(refusal, NoCourseRole | TeachersOnly):
            noted = {"refused_at": timezone.now(), "refusal": storable(str(refusal))[:500]}
            Registration.objects.filter(pk=registration.pk).update(**noted)
        raise
    response = show(arrive(deployment, accepted))
    state.unmark_browser(response)
    return response


# A browser applies this to the redirects that follow too, and an LMS may have several hosts.
@csp_update({"form-action": ["https:", "http:"]})
@opened_by_lms
def reply(request: HttpRequest) -> HttpResponse:
    """Our picker posts here, and this page posts the teacher's choice on to the LMS."""
    return_url, token = deep_linking.close_picker(request.POST.get("ticket", ""))
    return render(request, "lti/reply.html", {"return_url": return_url, "token": token})


def _look_in_storage(request: HttpRequest, registration: Registration, marker: str) -> HttpResponse:
    """No cookie came, as on Safari. The page posts the launch again if it finds the marker."""
    if "marker_found" in request.POST:
        raise LaunchRefused(f"The launch was confirmed by a page outside {addresses.origin()}.")
    fields = [(name, request.POST.get(name, "")) for name in ("state", "id_token")]
    storage = _platform_storage(request.POST.dict(), registration, request.POST["state"])
    context = {"marker": marker, "fields": fields, "storage": storage}
    response = render(request, "lti/confirm.html", context)
    # Under a stricter policy the browser would hide our origin from the post.
    response["Referrer-Policy"] = "same-origin"
    return response


def _platform_storage(sent: dict[str, Any], lms: Registration, state: str) -> dict[str, str]:
    """The request names the frame, but only the registration may say whose answer counts."""
    origin = addresses.origin_of(lms.authorization_url)
    return {"target": sent.get("lti_storage_target", ""), "origin": origin, "state": state}


@opened_by_lms
@require_GET
def connect(request: HttpRequest, token: str) -> HttpResponse:
    """A connection link. An LMS opens it in a frame, with two parameters added."""
    context: dict[str, Any] = {}
    if configuration_url := request.GET.get("openid_configuration"):
        lms_token = request.GET.get("registration_token", "")
        registration = registering.register(token, configuration_url, lms_token)
        context = {"registration": registration, "next_step": next_step(registration)}
    else:
        registering.unused(token)
    return render(request, "lti/connected.html", context)


@require_POST
@with_teaching
def roster(request: HttpRequest, visit: Visit) -> HttpResponse:
    """A teacher asks for her class list to be read again."""
    courses = Context.objects.filter(deployment__registration__enabled=True)
    rosters.read_soon(get_object_or_404(courses, course=visit.membership.course_id))
    return redirect("web:students")


@require_safe
def key_set(request: HttpRequest) -> JsonResponse:
    return JsonResponse(keys.key_set())
