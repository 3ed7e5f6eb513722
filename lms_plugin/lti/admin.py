"""Connecting an LMS, by a link or by hand; checking the connection; and rotating our keys."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied, ValidationError
from django.forms import BaseInlineFormSet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from lms_plugin.lti import addresses, checkup, keys, registering
from lms_plugin.lti.models import Deployment, Invitation, Registration, ToolKey
from lms_plugin.lti.variables import wanted_from
from speaking.admin.records import ReadOnly

OUR_SIDE = ("launch_url", "login_url", "our_key_set_url", "custom_parameters")


def _check_link(registration: Registration) -> str:
    url = reverse("admin:lti_registration_check", args=[registration.pk])
    return format_html('<a href="{}">{}</a>', url, _("Check the connection"))


class DeploymentFormSet(BaseInlineFormSet):
    def clean(self) -> None:
        super().clean()
        rows = (getattr(form, "cleaned_data", {}) for form in self.forms)
        listed = any(row.get("lms_id") and not row.get("DELETE") for row in rows)
        if not listed and not self.instance.any_deployment:
            raise ValidationError(_("Give a deployment ID, or accept any."))


class DeploymentInline(admin.TabularInline):
    model = Deployment
    formset = DeploymentFormSet

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj else 1


@admin.register(Registration)
class RegistrationAdmin(admin.ModelAdmin):
    list_display = ["name", "school", "family", "client_id", "enabled", "launched_at", "connection"]
    list_select_related = ["school"]
    search_fields = ["name", "issuer", "client_id"]
    inlines = [DeploymentInline]
    fieldsets = [
        (None, {"fields": ["name", "school", "family", "enabled"]}),
        (
            _("1. Paste these into the LMS"),
            {
                "description": _(
                    "Add an LTI 1.3 tool, and let it send grades and read class lists. A connection"
                    " link does all of this page for you."
                ),
                "fields": OUR_SIDE,
            },
        ),
        (
            _("2. Paste these from the LMS"),
            {
                "description": _("The LMS shows them once the tool is saved."),
                "fields": [
                    "issuer",
                    "client_id",
                    "key_set_url",
                    "token_url",
                    "authorization_url",
                    "any_deployment",
                ],
            },
        ),
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        # The people and courses that came through it would stay behind in the old school.
        return (*OUR_SIDE, "school") if obj else OUR_SIDE

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name.endswith("_url"):
            kwargs["assume_scheme"] = "https"
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.check_view)
        return [path("<int:pk>/check/", view, name="lti_registration_check"), *super().get_urls()]

    def check_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        registration = get_object_or_404(Registration, pk=pk)
        context = self.admin_site.each_context(request) | {
            "title": _("Check the connection"),
            "subtitle": registration.name,
            "opts": self.opts,
            "registration": registration,
            "findings": checkup.check(registration),
        }
        return render(request, "admin/lti/registration/check.html", context)

    @admin.display(description=_("Connection"))
    def connection(self, registration: Registration) -> str:
        return _check_link(registration)

    @admin.display(description=_("Tool URL and redirection URI"))
    def launch_url(self, registration: Registration) -> str:
        return addresses.launch_url()

    @admin.display(description=_("Initiate login URL"))
    def login_url(self, registration: Registration) -> str:
        return addresses.login_url()

    @admin.display(description=_("Oracy’s public keyset"))
    def our_key_set_url(self, registration: Registration) -> str:
        return addresses.key_set_url()

    @admin.display(description=_("Custom parameters"))
    def custom_parameters(self, registration: Registration) -> str:
        if not registration.family:
            return str(_("Optional. Choose the kind of LMS and save, to see them."))
        return format_html_join("", "{}={}<br>", wanted_from(registration.family).items())


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin):
    list_display = ["name", "school", "state"]
    list_select_related = ["school", "registration"]
    ordering = ["-expires_at"]

    class Media:
        css = {"all": ["lti/admin.css"]}

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # To see the link is to be able to connect an LMS.
        link = ["link"] if obj and obj.works and self.has_add_permission(request) else []
        return ["name", "school", *link, *(["state"] if obj else [])]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and request.user.has_perm("lti.add_registration")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kw: Any) -> HttpResponse:
        return redirect("admin:lti_invitation_change", obj.pk)

    @admin.display(description=_("Link"))
    def link(self, invitation: Invitation) -> str:
        return format_html(
            '<code id="link" class="connection-link">{}</code><p>{}</p><p>{}</p>',
            registering.link_for(invitation),
            _("Moodle: paste it under Manage tools as the Tool URL, and press Add LTI Advantage."),
            _("Canvas: under Developer Keys, add an LTI Registration, and paste it there."),
        )

    @admin.display(description=_("State"))
    def state(self, invitation: Invitation) -> str:
        if invitation.registration:
            return format_html("{} {}", _("Used."), _check_link(invitation.registration))
        if invitation.works:
            until = f"{timezone.localtime(invitation.expires_at):%Y-%m-%d %H:%M %Z}"
            return _("It works once, until %(time)s.") % {"time": until}
        return str(_("Used.") if invitation.used_at else _("Expired."))


@admin.register(ToolKey)
class ToolKeyAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ["__str__", "state", "signs_from"]
    list_display_links = None
    fields = ["signs_from"]
    ordering = ["-signs_from"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        may_rotate = request.user.has_perm("lti.change_toolkey")
        if request.method != "POST":
            context = {"may_rotate": may_rotate, "title": _("Signing keys")}
            return super().changelist_view(request, context)
        if not may_rotate:
            raise PermissionDenied
        key = keys.replace() if "replace" in request.POST else keys.rotate()
        self.log_addition(request, key, [{"added": {}}])
        self.message_user(request, _("The key %(key)s is published.") % {"key": key})
        return redirect(request.path)

    @admin.display(description=_("State"))
    def state(self, key: ToolKey) -> Any:
        if key not in keys.published():
            return _("Withdrawn")
        if key.signs_from > timezone.now():
            return _("Published, and waiting to sign")
        signs = keys.signing_key().key_id == key.public_jwk["kid"]
        return _("Signing") if signs else _("Retired, and still published")
