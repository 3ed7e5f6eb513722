"""What a teacher does to her course: its people, an activity's dates, and a copy for next term."""

from typing import TypeVar

from django import forms
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lms_plugin.sandbox.models import Activity, Course, Enrolment, User
from lms_plugin.sandbox.session import teaching

Row = TypeVar("Row", bound=Model)
DATES = ("unlock_at", "due_at", "lock_at")


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Activity
        fields = ("published", "allowed_attempts", *DATES)
        widgets = {
            name: forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
            for name in DATES
        }


@teaching
def activity_settings(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    activity = get_object_or_404(me.course.activities, slug=slug, course__site__family="canvas")
    form = SettingsForm(request.POST or None, instance=activity)
    if form.is_valid():
        form.save()
        return redirect(me.course.site.address_of("course", me.course_id))
    return render(request, "sandbox/settings.html", {"me": me, "activity": activity, "form": form})


@teaching
def people(request: HttpRequest, me: Enrolment) -> HttpResponse:
    others = me.course.enrolments.exclude(pk=me.pk).select_related("user")
    roles = dict(Enrolment.Role.choices)
    if not me.course.site.is_canvas:
        del roles[Enrolment.Role.TEST_STUDENT]
    if request.method != "POST":
        context = {"me": me, "others": others.prefetch_related("groups"), "roles": roles.items()}
        return render(request, "sandbox/people.html", context)
    with transaction.atomic():
        for enrolment in others:
            username = enrolment.user.username
            if (role := request.POST.get(f"role-{username}")) in roles:
                enrolment.role, enrolment.active = role, f"active-{username}" in request.POST
                enrolment.save()
                _put_in_groups(enrolment, request.POST.get(f"groups-{username}", ""))
        _enrol_by_name(me.course, request.POST.get("new", ""))
    return redirect(me.course.site.address_of("people", me.course_id))


def _put_in_groups(enrolment: Enrolment, names: str) -> None:
    wanted = filter(None, (name.strip()[:100] for name in names.split(",")))
    enrolment.groups.set([enrolment.course.groups.get_or_create(name=name)[0] for name in wanted])


def _enrol_by_name(course: Course, name: str) -> None:
    given_name, _space, family_name = name.strip()[:100].partition(" ")
    if given_name:
        user, _new = User.objects.get_or_create(
            username=slugify(name)[:50] or f"user-{User.objects.count()}",
            defaults={"given_name": given_name, "family_name": family_name},
        )
        course.enrolments.get_or_create(user=user, defaults={"role": Enrolment.Role.STUDENT})


@require_POST
@teaching
def copy(request: HttpRequest, me: Enrolment) -> HttpResponse:
    return redirect(me.course.site.address_of("course", copy_course(me.course).pk))


@transaction.atomic
def copy_course(source: Course) -> Course:
    """The same people and activities, with new ids and no grades. The tool is told nothing."""
    course = source.site.courses.create(
        label=f"COPY{source.site.courses.count()}",
        title=(_("%(course)s (copy)") % {"course": source})[:200],
        copied_from=source,
    )
    for enrolment in source.enrolments.filter(active=True):
        _clone(enrolment, course=course)
    for activity in source.activities.all():
        columns = list(activity.columns.all())
        copied = _clone(activity, course=course, **dict.fromkeys(DATES))
        for column in columns:
            _clone(column, course=course, activity=copied, locked=False)
    return course


def _clone(row: Row, **changes: object) -> Row:
    for name, value in {"pk": None, **changes}.items():
        setattr(row, name, value)
    row.save(force_insert=True)
    return row
