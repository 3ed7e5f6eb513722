"""Which site a request is for, and who is signed in there. Each has a cookie of its own."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from lms_plugin.sandbox.models import Enrolment, Site, User

View = Callable[..., HttpResponse]


def site_of(request: HttpRequest) -> Site:
    assert request.resolver_match
    return get_object_or_404(Site, family=request.resolver_match.namespace)


def sign_in(response: HttpResponse, site: Site, user: User) -> None:
    path = urlsplit(site.home_url).path
    response.set_signed_cookie(site.family, str(user.pk), path=path, httponly=True, samesite="Lax")


def signed_in(request: HttpRequest) -> User | None:
    user_id = request.get_signed_cookie(site_of(request).family, default=None)
    return User.objects.filter(pk=user_id).first() if user_id else None


def enrolled(view: View) -> View:
    """Give a view the visitor's enrolment in the course, or send her to the front page."""

    @wraps(view)
    def checked(request: HttpRequest, course_id: int, **kwargs: Any) -> HttpResponse:
        site = site_of(request)
        enrolment = Enrolment.objects.filter(
            course=course_id, course__site=site, user=signed_in(request), active=True
        ).first()
        return view(request, enrolment, **kwargs) if enrolment else redirect(site.home_url)

    return never_cache(checked)


def teaching(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, me: Enrolment, **kwargs: Any) -> HttpResponse:
        if not me.teaches:
            raise PermissionDenied
        return view(request, me, **kwargs)

    return enrolled(checked)
