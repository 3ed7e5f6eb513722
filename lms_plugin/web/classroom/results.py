"""A student's results in the whole course. What is held is left out here, not in the page."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from lms_plugin.web.access import Viewer, with_viewer
from lms_plugin.web.classroom.forms import AskForm
from lms_plugin.web.feedback import Feedback
from lms_plugin.web.sheets import Sheet, sheets_of, standing_of
from lms_plugin.web.views.takes import audio_of
from speaking import queries
from speaking.errors import BadInput
from speaking.limits import MAX_NOTE_CHARS
from speaking.models import Assignment, Attempt, Counts, Grade, Submission
from speaking.models.history import Comment
from speaking.services.takes import send_to_teacher
from speaking.terms import terms_in


@dataclass(frozen=True, slots=True)
class Outcome:
    """One assignment in her list."""

    terms: Assignment
    has_begun: bool
    grade: Grade | None
    comments: int

    @property
    def is_late(self) -> bool:
        return self.grade is not None and self.terms.is_late(self.grade.submitted_at)


@dataclass(frozen=True, slots=True)
class Try:
    sheet: Sheet
    take: Submission

    @property
    def mark(self) -> float | None:
        return self.take.mark if self.sheet.task.shows_marks else None

    @property
    def is_reviewed(self) -> bool:
        return self.mark is not None and self.take.review is not None

    @property
    def is_counted(self) -> bool:
        """Of several tries, this is the one that her grade uses."""
        task = self.sheet.task
        if self.mark is None or len(task.takes) == 1 or task.assignment.counted_try == Counts.MEAN:
            return False
        return task.marked is not None and task.marked[1] == self.take.pk

    @property
    def refusal(self) -> str:
        return Feedback(self.take).reason_label if self.take.provisional_mark is None else ""

    @property
    def comments(self) -> list[Comment]:
        return self.sheet.said.get(self.take.pk, [])

    @property
    def may_ask(self) -> bool:
        return self.sheet.task.may_ask_about(self.take) or self.uses_try

    @property
    def uses_try(self) -> bool:
        """Sending it would."""
        return self.sheet.task.may_send_to_teacher(self.take)


@require_safe
@with_viewer
def results(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    person_id = viewer.membership.person_id
    every = terms_in(_assignments(viewer).order_by("-pk"), person_id)
    hers = Q(assignment__in=every, student=person_id)
    grades = {grade.assignment_id: grade for grade in Grade.objects.filter(hers)}
    said = Count("submissions__comments", filter=Q(submissions__comments__withdrawn_at=None))
    comments = dict(Attempt.objects.filter(hers).values_list("assignment").annotate(said=said))
    outcomes = [
        Outcome(
            terms,
            terms.pk in comments,
            grades.get(terms.pk) if terms.is_graded and not terms.is_held else None,
            0 if terms.is_held else comments.get(terms.pk, 0),
        )
        for terms in every
    ]
    return render(request, "web/classroom/results.html", {"viewer": viewer, "outcomes": outcomes})


@require_http_methods(["GET", "POST"])
@with_viewer
def one(request: HttpRequest, viewer: Viewer, assignment_id: int) -> HttpResponse:
    """Each take of one assignment. A post asks her teacher to listen to one."""
    assignment = get_object_or_404(_assignments(viewer), pk=assignment_id)
    if request.method == "POST":
        return _ask(request, viewer, assignment)
    progress = queries.progress(viewer.membership, assignment)
    context = {
        "viewer": viewer,
        "tasks": [
            (sheet, [Try(sheet, take) for take in reversed(sheet.task.takes)])
            for sheet in sheets_of(progress, both_tracks=True)
        ],
        "asked": request.GET.get("asked"),
        "max_note": MAX_NOTE_CHARS,
    }
    return render(request, "web/classroom/results_of.html", context | standing_of(progress))


@require_safe
@with_viewer
def audio(request: HttpRequest, viewer: Viewer, take_id: int) -> StreamingHttpResponse:
    """Her own take, from any assignment of the course."""
    hers = viewer.membership.person.submissions.filter(item__assignment__in=_assignments(viewer))
    return audio_of(get_object_or_404(hers, pk=take_id))


def _ask(request: HttpRequest, viewer: Viewer, assignment: Assignment) -> HttpResponse:
    form = AskForm(request.POST)
    if not form.is_valid():
        raise BadInput(_("Keep your note to %(limit)d characters.") % {"limit": MAX_NOTE_CHARS})
    hers = viewer.membership.person.submissions.filter(item__assignment=assignment)
    take = get_object_or_404(hers, pk=form.cleaned_data["take"])
    note = form.cleaned_data["note"].replace("\r\n", "\n")
    send_to_teacher(membership=viewer.membership, submission=take, note=note)
    return redirect(reverse("web:results-of", args=[assignment.pk], query={"asked": take.pk}))


def _assignments(viewer: Viewer) -> QuerySet[Assignment]:
    """This one, and those that she has worked on. The LMS may be hiding any other from her."""
    begun = Attempt.objects.filter(student=viewer.membership.person_id).values("assignment")
    every = viewer.membership.course.assignments.filter(practises="")
    return every.filter(Q(pk=viewer.assignment.pk) | Q(pk__in=begun))
