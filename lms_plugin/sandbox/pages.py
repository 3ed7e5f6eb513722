"""What a person sees of the sandbox: the front page, a course, an activity and the gradebook."""

from urllib.parse import urlsplit

from csp.decorators import csp_update
from django import forms
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_list_or_404, get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lms_plugin.sandbox import launches, marks
from lms_plugin.sandbox.models import Enrolment, Mark, Site, User
from lms_plugin.sandbox.session import enrolled, sign_in, site_of, teaching

ADMIN_USERNAME = "sandbox-admin"


def home(request: HttpRequest) -> HttpResponse:
    site = site_of(request)
    # Under the tool's host name, the sign-in cookie would never reach our own endpoints.
    if request.get_host() != urlsplit(site.url).netloc:
        return redirect(site.home_url)
    enrolments = Enrolment.objects.filter(course__site=site, active=True).select_related("user")
    people = {enrolment.user: enrolment.teaches for enrolment in enrolments}
    context = {
        "site": site,
        "sites": Site.objects.order_by("pk"),
        "students": [user for user, teaches in people.items() if not teaches],
        "teachers": [user for user, teaches in people.items() if teaches],
    }
    return render(request, "sandbox/home.html", context)


@require_POST
def enter(request: HttpRequest, username: str) -> HttpResponse:
    site = site_of(request)
    first = get_list_or_404(Enrolment, user__username=username, course__site=site, active=True)[0]
    response = redirect(site.address_of("course", first.course_id))
    sign_in(response, site, first.user)
    return response


@require_POST
def enter_admin(request: HttpRequest) -> HttpResponse:
    # The account has no password, so this page is the only way into it.
    accounts = auth.get_user_model().objects
    admin = accounts.filter(username=ADMIN_USERNAME).first() or accounts.create_superuser(
        ADMIN_USERNAME, email=None, password=None
    )
    auth.login(request, admin, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("admin:index")


@enrolled
def course(request: HttpRequest, me: Enrolment) -> HttpResponse:
    hers = {mark.column.activity_id: mark for mark in Mark.objects.filter(user=me.user)}
    others = me.user.enrolments.filter(course__site=me.course.site, active=True).exclude(pk=me.pk)
    activities = me.course.activities.all()
    context = {
        "me": me,
        "activities": [
            (row, hers.get(row.pk)) for row in activities if row.published or me.teaches
        ],
        "tools": me.course.site.tools.filter(active=True),
        "other_courses": [enrolment.course for enrolment in others],
    }
    return render(request, "sandbox/course.html", context)


@csp_update({"frame-src": ["http:", "https:"]})
@enrolled
def activity(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    shown = get_object_or_404(me.course.activities, slug=slug)
    tool = urlsplit(shown.tool.launch_url)
    context = {"me": me, "activity": shown, "tool_origin": f"{tool.scheme}://{tool.netloc}"}
    return render(request, "sandbox/activity.html", context)


@launches.posts_to_tool
@enrolled
def launch(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    """With `?review=username`, it comes from the gradebook."""
    shown = get_object_or_404(me.course.activities, slug=slug)
    student = None
    if "review" in request.GET:
        student = get_object_or_404(User, username=request.GET["review"])
        if me.course.site.is_canvas:
            work = Mark.objects.exclude(submission_url="")
            get_list_or_404(work, column__activity=shown, user=student)
    return launches.begin(request, me, shown.tool, shown, student)


@enrolled
def gradebook(request: HttpRequest, me: Enrolment) -> HttpResponse:
    students = me.course.enrolments.filter(role=Enrolment.Role.STUDENT).select_related("user")
    if not me.teaches:
        students = students.filter(pk=me.pk)
    columns = []
    for column in me.course.columns.select_related("activity").prefetch_related("marks"):
        cells = {mark.user_id: mark for mark in column.marks.all()}
        columns.append((column, [(row.user, cells.get(row.user_id)) for row in students]))
    return render(request, "sandbox/gradebook.html", {"me": me, "columns": columns})


@require_POST
@teaching
def change_column(request: HttpRequest, me: Enrolment, column_id: int) -> HttpResponse:
    """A teacher locks a column, or overrides the marks in it."""
    column = get_object_or_404(me.course.columns, pk=column_id)
    field = forms.FloatField(required=False, min_value=0, max_value=column.maximum)
    try:
        overrides = {
            row.user: field.clean(request.POST.get(f"override-{row.user.username}"))
            for row in me.course.enrolments.filter(role=Enrolment.Role.STUDENT)
        }
    except forms.ValidationError:
        problem = _("A mark must be a number from 0 to %(maximum)g.") % {"maximum": column.maximum}
        return render(request, "sandbox/problem.html", {"problem": problem}, status=400)
    before = {mark.user_id: mark.override for mark in column.marks.all()}
    for user, override in overrides.items():
        if override != before.get(user.pk):
            marks.override(column, user, override)
    column.locked = "locked" in request.POST
    column.save(update_fields=["locked"])
    return redirect(me.course.site.address_of("gradebook", me.course_id))
