"""A teacher's page for an assignment's settings."""

from typing import Any

from django.db import transaction
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from assessment import Strictness
from lms_plugin.web.access import Viewer, with_teacher
from lms_plugin.web.forms import MarkingForm
from lms_plugin.web.rule_forms import RulesForm
from speaking.queries import remarks_of
from speaking.rules import grade_rule
from speaking.services.marking import set_marking
from speaking.services.people import set_class_language
from speaking.services.settings import release_marks, save_settings


@require_http_methods(["GET", "POST"])
@with_teacher
def settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    teacher, assignment = viewer.membership, viewer.assignment
    data = request.POST if request.method == "POST" else None
    items = list(assignment.current_items())
    rules = RulesForm(data, initial=model_to_dict(assignment, RulesForm.Meta.fields))
    reading = next((item.version.spec for item in items if item.version.reads_aloud), None)
    marking = MarkingForm(data, initial=_marking_of(viewer, reading)) if reading else None
    forms = [form for form in (rules, marking) if form is not None]
    if all(form.is_valid() for form in forms):
        with transaction.atomic():
            save_settings(teacher=teacher, assignment=assignment, **rules.cleaned_data)
            if marking is not None:
                chosen = marking.cleaned_data
                language = chosen.pop("language")
                set_class_language(teacher=teacher, assignment=assignment, language=language)
                # It looks at every take, so only a change, or a re-mark to try again, is worth it.
                if {*marking.changed_data} - {"language"} or remarks_of(assignment)["failed"]:
                    set_marking(teacher=teacher, assignment=assignment, **chosen)
        return redirect("web:class")
    context = {
        "viewer": viewer,
        "rules": rules,
        "marking": marking,
        "rule": grade_rule(assignment, items),
    }
    status = 400 if any(form.errors for form in forms) else 200
    return render(request, "web/teacher/settings.html", context, status=status)


@require_POST
@with_teacher
def release(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    released = "hold" not in request.POST
    release_marks(teacher=viewer.membership, assignment=viewer.assignment, released=released)
    return redirect("web:class")


def _marking_of(viewer: Viewer, spec: dict[str, Any]) -> dict[str, Any]:
    return {
        "strictness": spec.get("strictness") or Strictness.FAIR,
        "language": viewer.membership.course.first_language,
        **(spec.get("weights") or {}),
    }
