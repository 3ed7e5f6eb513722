"""A teacher's page for one take."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from assessment import parse_task
from assessment.closed.display import model_answer
from lms_plugin.web.access import Viewer, with_teacher
from lms_plugin.web.feedback import OWN_FEEDBACK
from lms_plugin.web.review.changes import changing_parts
from lms_plugin.web.review.forms import ReviewForm
from lms_plugin.web.review.reasons import reasons_for
from lms_plugin.web.review.scope import Scope, outcome_of
from lms_plugin.web.sheets import question_of
from speaking import marking, queries
from speaking.errors import BadInput, Changed
from speaking.models import Submission
from speaking.models.marks import QueueEntry
from speaking.rules import grade_rule
from speaking.rules.tracks import secret_number
from speaking.services.comments import MAX_VOICE_SECONDS
from speaking.services.reviews import keep_mark, review_take, settle_flag
from speaking.services.turns import reopen


@require_http_methods(["GET", "POST"])
@with_teacher
def page(request: HttpRequest, viewer: Viewer, take_id: int) -> HttpResponse:
    """A post with no mark keeps the one that it has. With `scope`, it leads on down the queue."""
    shown = get_object_or_404(viewer.takes, pk=take_id)
    scope = Scope.of(request, viewer) if "scope" in request.GET else None
    entry = QueueEntry.objects.filter(pk=take_id).first()
    form = ReviewForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            _save(viewer, shown, **form.cleaned_data)
        except (BadInput, Changed) as error:
            form.add_error("mark" if isinstance(error, Changed) else "comment", str(error))
            shown = viewer.takes.get(pk=take_id)
        else:
            return _onward(scope, shown, entry)

    assignment = shown.item.assignment
    member = get_object_or_404(viewer.membership.course.memberships, person=shown.student_id)
    progress = queries.progress(member, assignment)
    context = changing_parts(shown) | {
        "viewer": viewer,
        "form": form,
        "outcome": outcome_of(request, viewer),
        "reasons": reasons_for(shown, entry) if entry else [],
        "entry": entry,
        "note": marking.notes_on([shown]).get(take_id),
        "task": progress.every_task.get(shown.item_id),
        "rule": grade_rule(assignment, progress.items),
        "max_voice_s": MAX_VOICE_SECONDS,
    }
    if shown.version.kind not in OWN_FEEDBACK:
        seed = secret_number(shown.student_id, shown.item)
        context["question"] = question_of(shown.version, seed)
        context["model_answer"] = model_answer(parse_task(shown.version.spec))
    if scope:
        context |= {
            "scope": scope,
            "counts": marking.count(scope.entries),
            "next": scope.next_take(entry),
            "previous": entry and scope.previous_take(entry),
        }
    return render(request, "web/teacher/take.html", context, status=400 if form.errors else 200)


@require_POST
@with_teacher
def flag(request: HttpRequest, viewer: Viewer, take_id: int) -> HttpResponse:
    """Say whether it `counts`, or `reopen` its task."""
    take = get_object_or_404(viewer.takes, pk=take_id)
    scope = Scope.of(request, viewer) if "scope" in request.GET else None
    if "reopen" in request.POST:
        member = get_object_or_404(viewer.membership.course.memberships, person=take.student_id)
        reopen(
            teacher=viewer.membership,
            assignment=take.item.assignment,
            student=member,
            item_ids=[take.item_id],
        )
        return redirect(f"{reverse('web:take', args=[take_id])}?{scope.query if scope else ''}")
    entry = QueueEntry.objects.filter(pk=take_id).first()
    settle_flag(teacher=viewer.membership, submission=take, counts="counts" in request.POST)
    return _onward(scope, take, entry)


def _save(
    viewer: Viewer,
    take: Submission,
    *,
    mark: float | None,
    comment: str,
    seen_review: int | None,
    seen_evaluation: int | None,
) -> None:
    teacher = viewer.membership
    if mark is None:
        keep_mark(
            teacher=teacher, submission=take, comment=comment, seen_evaluation=seen_evaluation
        )
    else:
        review_take(
            teacher=teacher, submission=take, mark=mark, comment=comment, seen_review=seen_review
        )


def _onward(scope: Scope | None, take: Submission, entry: QueueEntry | None) -> HttpResponse:
    """`entry` is the take's place in the queue before she dealt with it."""
    still = QueueEntry.objects.filter(pk=take.pk).first()
    if scope is None or (still and still.needs_decision):
        here = reverse("web:take", args=[take.pk])
        return redirect(f"{here}?saved={take.pk}{f'&{scope.query}' if scope else ''}")
    following = scope.after(entry).exclude(pk=take.pk).values_list("pk", flat=True).first()
    if following is None:
        return redirect(scope.url("web:queue", saved=take.pk))
    return redirect(scope.url("web:take", following, saved=take.pk))
