"""Mounted once for each site, with its family as the namespace."""

from django.urls import include, path
from django.views.generic import TemplateView

from lms_plugin.sandbox import (
    content,
    courses,
    grade_service,
    launches,
    pages,
    registering,
    roster_service,
    signing,
    tokens,
)

app_name = "sandbox"

course_pages = [
    path("", pages.course, name="course"),
    path("activities/<slug:slug>/", pages.activity, name="activity"),
    path("activities/<slug:slug>/launch/", pages.launch, name="launch"),
    path("activities/<slug:slug>/settings/", courses.activity_settings, name="activity-settings"),
    path("add/", content.add, name="add"),
    path("add/select/", content.select, name="select"),
    path("add/return/", content.take_reply, name="content-return"),
    path("copy/", courses.copy, name="copy"),
    path("people/", courses.people, name="people"),
    path("gradebook/", pages.gradebook, name="gradebook"),
    path("gradebook/<int:column_id>/", pages.change_column, name="change-column"),
]

course_services = [
    path("lineitems", grade_service.line_items, name="line-items"),
    path("lineitems/<int:column_id>/lineitem", grade_service.line_item, name="line-item"),
    path("lineitems/<int:column_id>/lineitem/scores", grade_service.scores, name="scores"),
    path("lineitems/<int:column_id>/lineitem/results", grade_service.results, name="results"),
    path("memberships", roster_service.members, name="roster"),
]

urlpatterns = [
    path("", pages.home, name="home"),
    path("enter/<slug:username>/", pages.enter, name="enter"),
    path("enter-admin/", pages.enter_admin, name="enter-admin"),
    path("tools/", registering.tools, name="tools"),
    path("tools/<int:tool_id>/", registering.change_tool, name="change-tool"),
    path("courses/<int:course_id>/", include(course_pages)),
    path("lti/authorize", launches.authorize, name="authorize"),
    path("lti/configuration", registering.configuration, name="configuration"),
    path("lti/keys", signing.key_set, name="keys"),
    path("lti/register", registering.register, name="register"),
    path("lti/storage", TemplateView.as_view(template_name="sandbox/storage.html"), name="storage"),
    path("lti/token", tokens.issue, name="token"),
    path("lti/services/<int:course_id>/", include(course_services)),
]
