from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

admin.site.site_header = admin.site.site_title = "Oracy"
admin.site.site_url = None

front_door = "sandbox:home" if settings.ORACY_SANDBOX_URL else "admin:index"

urlpatterns = [
    path("admin/", admin.site.urls),
    path("lti/", include("lms_plugin.lti.urls")),
    path("", include("lms_plugin.web.urls")),
    path("", RedirectView.as_view(pattern_name=front_door)),
]
if settings.ORACY_SANDBOX_URL:
    urlpatterns += [
        path("sandbox/canvas/", include("lms_plugin.sandbox.urls", namespace="canvas")),
        # With no namespace asked for, Django reverses to the last.
        path("sandbox/", include("lms_plugin.sandbox.urls", namespace="moodle")),
    ]
