"""Where each grade of an assignment is on its way to the LMS's gradebook."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Case, Count, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from lms_plugin.web.access import Viewer, with_teacher
from speaking.errors import BadInput
from speaking.models import Delivery
from speaking.roster import students_of
from speaking.services import outbox

ROWS = 50
TROUBLE = Q(delivery__in=[Delivery.REFUSED, Delivery.NO_COLUMN]) | Q(
    delivery=Delivery.DUE, failures__gt=0
)
STATES = {
    "trouble": TROUBLE,
    "left": Q(delivery=Delivery.LEFT),
    "due": Q(delivery=Delivery.DUE, failures=0),
    "held": Q(delivery=Delivery.HELD),
    "sent": Q(delivery=Delivery.SENT),
}


class Order(forms.Form):
    """With neither, every grade is sent again."""

    send = forms.IntegerField(required=False, min_value=1, max_value=2**31)
    replace = forms.IntegerField(required=False, min_value=1, max_value=2**31)


@require_http_methods(["GET", "HEAD", "POST"])
@with_teacher
def grades(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if request.method == "POST":
        _obey(Order(request.POST), viewer)
        return redirect(f"{reverse('web:grades')}?sent")
    students = students_of(viewer.assignment.course_id).values("person")
    rows = viewer.assignment.grades.filter(student__in=students)
    worst_first = Case(*(When(state, then=rank) for rank, state in enumerate(STATES.values())))
    listed = rows.select_related("student").order_by(worst_first, "student__name", "pk")
    context = {
        "viewer": viewer,
        "counts": rows.aggregate(**{name: Count("pk", filter=q) for name, q in STATES.items()}),
        "page": Paginator(listed, ROWS).get_page(request.GET.get("page")),
        "sent": "sent" in request.GET,
    }
    return render(request, "web/gradebook/grades.html", context)


def _obey(order: Order, viewer: Viewer) -> None:
    if not order.is_valid():
        raise BadInput(_("Choose a student from the list."))
    teacher, assignment, chosen = viewer.membership, viewer.assignment, order.cleaned_data
    if chosen["replace"]:
        outbox.replace_lms_grade(
            teacher=teacher, assignment=assignment, student_id=chosen["replace"]
        )
    else:
        outbox.send_again(teacher=teacher, assignment=assignment, student_id=chosen["send"])
