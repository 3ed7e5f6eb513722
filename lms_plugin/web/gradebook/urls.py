from django.urls import path

from lms_plugin.web.gradebook import views

urlpatterns = [path("app/class/grades", views.grades, name="grades")]
