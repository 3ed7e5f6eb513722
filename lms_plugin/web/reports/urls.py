from django.urls import path

from lms_plugin.web.views import session

urlpatterns = [
    path("app/reports", session.home, name="reports"),
    path("app/reports/<int:course_id>/students/<int:person_id>", session.home, name="student-report"),
]
