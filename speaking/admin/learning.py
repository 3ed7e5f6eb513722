"""Django admin: consent, and the nightly runs."""

from io import BytesIO
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from speaking.admin.records import RecordAdmin
from speaking.errors import Refused
from speaking.exchange.limits import MAX_PROBLEMS
from speaking.models import Course, Membership, Role, School
from speaking.models.consent import (
    Adults,
    Answer,
    ClassConsent,
    Consent,
    Giver,
    StudentConsent,
)
from speaking.models.learning import TrainingRun
from speaking.services import consent, training


@admin.register(Adults)
class AdultsAdmin(admin.ModelAdmin):
    list_display = ["__str__", "school", "created_at"]
    list_filter = ["school"]
    autocomplete_fields = ["course"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Adults, form: Any, change: bool) -> None:
        consent.set_adult(school_id=obj.school_id, course=obj.course, adult=True)
        obj.pk = Adults.objects.get(school=obj.school_id, course=obj.course).pk

    def delete_model(self, request: HttpRequest, obj: Adults) -> None:
        consent.set_adult(school_id=obj.school_id, course=obj.course, adult=False)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Adults]) -> None:
        for row in queryset:
            self.delete_model(request, row)


class ClassField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj.school}: {obj}"


class ImportForm(forms.Form):
    school = forms.ModelChoiceField(School.objects.order_by("name"), label=_("School"))
    course = ClassField(
        Course.objects.select_related("school").order_by("school__name", "title"),
        required=False,
        label=_("Class"),
        help_text=_("Choose one if two students in the school have the same name."),
    )
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV or Excel, with a column “Name” and a column “Consent” of yes or no."),
    )


class RecordingAdmin(RecordAdmin):
    """Recording an answer takes the permission to add a consent record."""

    change_list_template = "admin/speaking/consents.html"

    def has_record_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("speaking.add_consent")

    def report(self, request: HttpRequest, recorded: consent.Recorded) -> None:
        message = _("Guardians who agree: %(yes)d. Guardians who refuse: %(no)d.")
        self.message_user(request, message % {"yes": recorded.yes, "no": recorded.no})


@admin.register(Consent)
class ConsentAdmin(RecordingAdmin):
    list_display = ["student", "giver", "answer", "recorded_by", "created_at"]
    list_filter = ["answer", "giver", "school"]
    list_select_related = ["student", "recorded_by"]
    search_fields = ["student__name"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.import_view)
        return [path("import/", view, name="speaking_consent_import"), *super().get_urls()]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_record_permission(request):
            raise PermissionDenied
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if form.is_valid():
            try:
                self._import(request, **form.cleaned_data)
            except Refused as error:
                form.add_error(None, [_("Nothing was recorded."), *str(error).split("\n")])
            else:
                return redirect("admin:speaking_consent_changelist")
        context = {"form": form, "opts": self.opts, "title": _("Import guardians' consent")}
        context |= self.admin_site.each_context(request)
        return render(request, "admin/speaking/import_consents.html", context)

    def _import(
        self, request: HttpRequest, school: School, course: Course | None, file: Any
    ) -> None:
        recorded, found = consent.import_guardians(
            school_id=school.pk, course=course, file=file.file, admin_id=request.user.pk
        )
        self.report(request, recorded)
        if found.unknown:
            message = _(
                "Rows not recorded, because Oracy knows no such student: %(count)d. Correct "
                "the names, or import the file again once they have opened an activity. %(rows)s"
            )
            rows = "; ".join(found.unknown[:MAX_PROBLEMS])
            self.message_user(
                request, message % {"count": len(found.unknown), "rows": rows}, messages.WARNING
            )
        for note in found.notes:
            self.message_user(request, note, messages.WARNING)


@admin.register(ClassConsent)
class ClassConsentAdmin(RecordingAdmin):
    list_display = ["__str__", "school", "is_adult", "students"]
    list_display_links = None
    search_fields = ["title"]
    actions = ["record_guardians", "download"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ClassConsent]:
        adults = Adults.objects.filter(
            Q(course=None) | Q(course=OuterRef("pk")), school=OuterRef("school")
        )
        present = Q(memberships__role=Role.STUDENT, memberships__active=True)
        rows = super().get_queryset(request)
        return rows.annotate(is_adult=Exists(adults), students=Count("memberships", filter=present))

    @admin.display(boolean=True, description=_("Adults"))
    def is_adult(self, course: Any) -> bool:
        return course.is_adult

    @admin.display(description=_("Students"))
    def students(self, course: Any) -> int:
        return course.students

    @admin.action(description=_("Record that the guardians agree"), permissions=["record"])
    def record_guardians(self, request: HttpRequest, courses: QuerySet[Any]) -> None:
        for course in courses:
            if course.is_adult:
                message = _("%(course)s is a class of adults, who answer for themselves.")
                self.message_user(request, message % {"course": course}, messages.WARNING)
            else:
                self.report(request, consent.record_class(course=course, admin_id=request.user.pk))

    @admin.action(description=_("Download a list to fill in"), permissions=["record"])
    def download(self, request: HttpRequest, courses: QuerySet[ClassConsent]) -> FileResponse:
        lists = consent.class_lists(list(courses))
        return FileResponse(BytesIO(lists), as_attachment=True, filename="consent.xlsx")


@admin.register(StudentConsent)
class StudentConsentAdmin(RecordingAdmin):
    list_display = ["__str__", "school", "guardian", "own"]
    list_display_links = None
    search_fields = ["name"]
    actions = ["record_guardian", "withdraw"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[StudentConsent]:
        def latest(giver: Giver) -> Subquery:
            hers = Consent.objects.filter(student=OuterRef("pk"), giver=giver)
            return Subquery(hers.order_by("-pk").values("answer")[:1])

        students = Membership.objects.filter(role=Role.STUDENT).values("person")
        rows = super().get_queryset(request).filter(pk__in=students)
        return rows.annotate(guardian=latest(Giver.GUARDIAN), own=latest(Giver.STUDENT))

    @admin.display(description=_("Her guardian's answer"), ordering="guardian")
    def guardian(self, student: Any) -> str:
        return str(Answer(student.guardian or Answer.NONE).label)

    @admin.display(description=_("Her own answer"), ordering="own")
    def own(self, student: Any) -> str:
        return str(Answer(student.own or Answer.NONE).label)

    @admin.action(description=_("Record that the guardian agrees"), permissions=["record"])
    def record_guardian(self, request: HttpRequest, students: QuerySet[StudentConsent]) -> None:
        for school in {student.school_id for student in students}:
            agree = {student.pk: True for student in students if student.school_id == school}
            self.report(
                request,
                consent.record_guardians(school_id=school, agree=agree, admin_id=request.user.pk),
            )

    @admin.action(description=_("Record a withdrawal"), permissions=["record"])
    def withdraw(self, request: HttpRequest, students: QuerySet[StudentConsent]) -> None:
        for student in students:
            consent.withdraw(student=student, admin_id=request.user.pk)
        self.message_user(request, _("Every model that learned from them has been retired."))


@admin.register(TrainingRun)
class TrainingRunAdmin(RecordAdmin):
    list_display = [
        "__str__",
        "school",
        "learns",
        "teacher",
        "state",
        "takes",
        "finished_at",
        "why",
    ]
    list_filter = ["state", "learns", "school"]
    list_select_related = ["school", "teacher", "model"]
    exclude = ["reason", "digest"]
    readonly_fields = ["why"]

    @admin.display(description=_("Reason"))
    def why(self, run: TrainingRun) -> str:
        model = getattr(run, "model", None)
        if model and model.retired_at:
            return _("Retired: %(why)s.") % {"why": model.get_retired_because_display()}
        return training.explain(run)
