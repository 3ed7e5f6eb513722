"""A student's own say in whether her school's models learn from her."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from lms_plugin.web.access import Viewer, with_viewer
from speaking.consent import Consents
from speaking.errors import BadInput, NotAllowed
from speaking.models import Membership
from speaking.models.consent import Answer, Giver
from speaking.services.consent import answer_for_herself


def detour(viewer: Viewer) -> str | None:
    """An adult is asked until she has said yes or no."""
    student, consents = viewer.membership, _consents(viewer.membership)
    is_unasked = consents.answer(student.person_id, Giver.STUDENT) == Answer.NONE
    return reverse("web:consent") if is_unasked and consents.is_adult(student.course_id) else None


@require_http_methods(["GET", "POST"])
@with_viewer
def page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    student = viewer.membership
    if student.is_teacher:
        raise NotAllowed(_("Only a student is asked this."))
    if request.method == "POST":
        if request.POST.get("answer") not in (Answer.YES, Answer.NO):
            raise BadInput(_("Choose yes or no."))
        answer_for_herself(student=student, agrees=request.POST["answer"] == Answer.YES)
        if "first" in request.POST:
            return redirect("web:tasks")
    consents = _consents(student)
    context = {
        "viewer": viewer,
        "is_adult": consents.is_adult(student.course_id),
        "is_used": consents.allow(student.person_id, student.course_id),
        "own": consents.answer(student.person_id, Giver.STUDENT),
    }
    return render(request, "web/open_answers/consent.html", context)


def _consents(student: Membership) -> Consents:
    return Consents.of(student.school_id, [student.person_id])
