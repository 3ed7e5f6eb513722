"""The page on which a teacher takes up, or drops, the model that learned from her marks."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from adaptation.fusion import DEFAULT, MIN_STUDENTS, MIN_TAKES, Method, is_enough
from lms_plugin.web.access import Viewer, with_teacher
from speaking.consent import Consents
from speaking.models.learning import Adoption, TrainingRun
from speaking.services import fusion
from speaking.services.consent import students_of
from speaking.services.training import explain

LABELS = {
    DEFAULT: _("Your rubric"),
    Method.RIDGE: _("A weighted sum (ridge regression)"),
    Method.ADAMW: _("A small network, trained by AdamW"),
    Method.NACO_SGD: _("A small network, trained by NACO-SGD"),
}


@require_http_methods(["GET", "POST"])
@with_teacher
def page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    teacher = viewer.membership
    subject = fusion.subject_of(teacher)
    if request.POST.get("do") == "drop":
        fusion.drop(teacher=teacher)
    elif (model_id := request.POST.get("model", "")).isdecimal():
        fusion.take_up(teacher=teacher, model_id=int(model_id[:18]))

    marks = fusion.own_marks(subject)
    marked = len({one.student_id for one in marks})
    students = students_of(teacher.course).values_list("person", flat=True)
    consents = Consents.of(teacher.school_id, students)
    adoptions = Adoption.objects.select_related("model__run__teacher")
    run = fusion.last_run(subject)
    context = {
        "viewer": viewer,
        "adoption": adoptions.filter(course=teacher.course_id).first(),
        "offered": fusion.offered(subject),
        "run": run,
        "verdict": run and explain(run),
        "rows": _rows(run) if run and run.figures else [],
        "marks": len(marks),
        "marked": marked,
        "is_enough": is_enough(len(marks), marked),
        "least": {"marks": MIN_TAKES, "students": MIN_STUDENTS},
        "students": len(students),
        "consenting": sum(consents.allow(one, teacher.course_id) for one in students),
    }
    return render(request, "web/open_answers/learning.html", context)


def _rows(run: TrainingRun) -> list[dict[str, Any]]:
    return [
        {
            "label": label,
            "difference": run.figures["difference"][name],
            "is_chosen": name == run.figures["chosen"] and hasattr(run, "model"),
        }
        for name, label in LABELS.items()
    ]
