from django.urls import path

from lms_plugin.web.views import session

urlpatterns = [path("app/surveys", session.home, name="surveys")]
