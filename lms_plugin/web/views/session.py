"""The start and the end of a visit."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lms_plugin.web import visits
from lms_plugin.web.access import with_visit
from lms_plugin.web.models import Visit
from lms_plugin.web.phrases import PHRASES


@require_safe
def shell(request: HttpRequest) -> HttpResponse:
    """An empty page. It shows nothing without a ticket, so any site may frame it."""
    context = {"phrases": PHRASES, "idle_s": int(visits.IDLE.total_seconds())}
    return render(request, "web/shell.html", context)


@csrf_exempt
@never_cache
@require_POST
def open_visit(request: HttpRequest) -> HttpResponse:
    token = visits.redeem(request.POST.get("ticket", ""))
    return JsonResponse({"token": token}, status=200 if token else 401)


@require_http_methods(["GET", "DELETE"])
@with_visit
def current_visit(request: HttpRequest, visit: Visit) -> HttpResponse:
    if request.method == "DELETE":
        visit.delete()
        return HttpResponse(status=204)
    return JsonResponse({"newTabUrl": visits.ticket_url(visit)})


@require_safe
@with_visit
def home(request: HttpRequest, visit: Visit) -> HttpResponse:
    if visit.is_picker:
        return redirect("web:library")
    if visit.assignment is None:
        return render(request, "web/not_ready.html")
    if visit.reviews:
        return redirect("web:student", visit.reviews.person_id)
    return redirect("web:class" if visit.membership.is_teacher else "web:tasks")
