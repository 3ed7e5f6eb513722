"""The editor's page, for an activity's own tasks and for a unit in the library."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from lms_plugin.web.access import Viewer, with_teacher, with_teaching
from lms_plugin.web.editor.cards import Card
from lms_plugin.web.editor.drafts import Drafts
from lms_plugin.web.editor.kinds import BODIES
from lms_plugin.web.editor.lists import Target, TaskList, load_media
from lms_plugin.web.editor.previews import Preview
from lms_plugin.web.models import Visit
from speaking import exchange, limits
from speaking.edits import continued
from speaking.errors import BadInput, Changed
from speaking.exchange.drafts import LEVELS
from speaking.exchange.limits import MAX_TITLE_CHARACTERS
from speaking.merging import Entry
from speaking.models import Assignment, AssignmentItem, Role, TakeState, Unit
from speaking.models.tasks import Spec
from speaking.services import library
from speaking.services.assignments import set_tasks
from speaking.services.units import check_specs, require_unchanged

_ANSWERED = [state for state in TakeState if state != TakeState.UNUSABLE]


@require_http_methods(["GET", "POST"])
@with_teacher
def of_activity(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _edit(request, viewer.visit, viewer.assignment)


@require_http_methods(["GET", "POST"])
@with_teaching
def of_unit(request: HttpRequest, visit: Visit, unit_id: int | None = None) -> HttpResponse:
    """If the unit is deleted while she edits it, her work becomes a new unit."""
    unit = None
    if unit_id and Unit.objects.filter(pk=unit_id).exists():
        unit = get_object_or_404(
            library.units_for(visit.membership), pk=unit_id, owner=visit.membership.person_id
        )
    return _edit(request, visit, unit)


def _edit(request: HttpRequest, visit: Visit, target: Target) -> HttpResponse:
    drafts = Drafts(visit.membership, target)
    try:
        draft_id = UUID(request.GET.get("draft", ""))
    except ValueError:
        draft_id = None
    if draft_id and request.POST.get("do") == "forget":
        drafts.close(draft_id)
    elif request.method == "POST":
        tasks = TaskList.posted(request.POST, visit.membership.school_id)
        return _Editor(request, visit, drafts, draft_id or uuid4(), tasks).act()
    # The page's address names its draft, so that a reload brings back what she typed.
    if draft_id is None or drafts.is_closed(draft_id):
        return redirect(f"{request.path}?draft={uuid4()}")
    kept = drafts.open(draft_id)
    editor = _Editor(
        request, visit, drafts, draft_id, kept or TaskList.of(target, visit.membership.school_id)
    )
    if "preview" in request.GET and (entries := editor.tasks.entries()):
        previews = [Preview(entry.spec) for entry in entries]
        context = {"visit": visit, "previews": previews, "back": editor.url}
        return render(request, "web/editor/preview.html", context)
    return editor.page(is_restored=bool(kept), others=() if kept else drafts.unsaved()[:3])


@dataclass(frozen=True, slots=True)
class _Editor:
    request: HttpRequest
    visit: Visit
    drafts: Drafts
    draft_id: UUID
    tasks: TaskList

    @property
    def target(self) -> Target:
        return self.drafts.target

    @property
    def url(self) -> str:
        return f"{self.request.path}?draft={self.draft_id}"

    def act(self) -> HttpResponse:
        """Do what the button that she pressed asks."""
        wish, tasks = self.request.POST.get("do"), self.tasks
        added = [] if wish in ("keep", "leave") else tasks.add_lines()
        self.drafts.keep(self.draft_id, tasks)
        if wish == "leave":
            return redirect(self._way_out())
        if wish == "keep":
            return HttpResponse(status=204)
        if wish == "paste":
            if not added and not tasks.errors:
                tasks.errors["lines"] = [_("Type or paste at least one line.")]
            return self.page(added=added)
        if wish != "preview" and not isinstance(self.target, Assignment):
            self._check_names()
        entries = tasks.entries()
        if entries is None or tasks.errors:
            return self.page()
        try:
            check_specs([entry.spec for entry in entries])
            if wish == "preview":
                return redirect(f"{self.url}&preview")
            return self._save(entries, sure=wish == "save-anyway")
        except BadInput as error:
            tasks.errors["all"] = [str(error)]
            return self.page()

    def page(self, **more: Any) -> HttpResponse:
        target, tasks = self.target, self.tasks
        load_media(tasks.cards, tasks.school_id)
        answered = self._answered()
        students = {str(item.version.task_id): count for item, count in answered.items()}
        for card in tasks.cards:
            card.students = students.get(card.values["task"], 0)
        faulty = sum(bool(card.errors) for card in tasks.cards)
        context = {
            "visit": self.visit,
            "url": self.url,
            "tasks": tasks,
            "is_activity": isinstance(target, Assignment),
            "target": target,
            "has_answers": bool(answered),
            "faulty": faulty,
            "blanks": [Card(Card.of({"kind": kind}).values, "cNEW") for kind in BODIES],
            "levels": LEVELS,
            "accept": exchange.ACCEPT,
            "max_file_bytes": exchange.MAX_FILE_BYTES,
            "limits": limits,
        }
        refused = faulty or tasks.errors or more.get("losses") or more.get("is_merged")
        status = 400 if refused else 200
        return render(self.request, "web/editor/editor.html", context | more, status=status)

    def _check_names(self) -> None:
        values = self.tasks.values
        if isinstance(self.target, Unit):
            self.tasks.follow_names(self.target)
        if not 0 < len(values["title"].strip()) <= MAX_TITLE_CHARACTERS:
            self.tasks.errors["title"] = [_("Give the unit a short title.")]

    def _save(self, entries: Sequence[Entry], *, sure: bool) -> HttpResponse:
        target, teacher = self.target, self.visit.membership
        specs = [entry.spec for entry in entries]
        seen = [version.spec for version in self.tasks.base]
        title, level = self.tasks.values["title"].strip(), self.tasks.values["level"]
        try:
            if isinstance(target, Assignment):
                require_unchanged(target, seen)
                if not sure and (losses := self._losses(target, specs)):
                    return self.page(losses=losses)
                set_tasks(teacher=teacher, assignment=target, specs=specs, seen=seen)
            elif target:
                tasks = [(entry.task_id, entry.spec) for entry in entries]
                library.edit_unit(
                    teacher=teacher, unit=target, title=title, level=level, tasks=tasks, seen=seen
                )
            else:
                target = library.create_unit(teacher=teacher, title=title, level=level, specs=specs)
        except Changed:
            assert target is not None
            self.tasks.merge_with(target, entries)
            self.drafts.keep(self.draft_id, self.tasks)
            return self.page(is_merged=True)
        self.drafts.close(self.draft_id)
        if isinstance(target, Assignment):
            return redirect("web:class")
        return redirect("web:use-unit" if self.visit.is_picker else "web:unit", target.pk)

    def _losses(
        self, assignment: Assignment, specs: list[Spec]
    ) -> list[tuple[AssignmentItem, int]]:
        """The answered tasks whose marks would stop counting."""
        kept = continued(specs, list(assignment.items.select_related("version"))).values()
        return [(item, count) for item, count in self._answered().items() if item not in kept]

    def _answered(self) -> dict[AssignmentItem, int]:
        """How many students have a take of each task, for those that have any."""
        if not isinstance(self.target, Assignment):
            return {}
        students = self.target.course.memberships.filter(role=Role.STUDENT).values("person")
        answered = Q(submissions__state__in=_ANSWERED) | Q(submissions__reviews__isnull=False)
        items = self.target.current_items().filter(answered, submissions__student__in=students)
        counted = items.annotate(students=Count("submissions__student", distinct=True))
        return {item: item.students for item in counted.order_by("position")}

    def _way_out(self) -> str:
        if isinstance(self.target, Unit):
            return reverse("web:unit", args=[self.target.pk])
        return reverse("web:class" if self.target else "web:library")
