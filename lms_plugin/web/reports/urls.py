from django.urls import path

from lms_plugin.web.reports import views

urlpatterns = [
    path("app/reports", views.of_class, name="reports"),
    path("app/reports/classes", views.of_classes, name="classes-report"),
    path("app/reports/<int:course_id>", views.of_class, name="class-report"),
    path("app/reports/<int:course_id>/students", views.students, name="students-report"),
    path(
        "app/reports/<int:course_id>/students/<int:person_id>",
        views.of_student,
        name="student-report",
    ),
]
