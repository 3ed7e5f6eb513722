from django.urls import path

from lms_plugin.lti import views

app_name = "lti"

urlpatterns = [
    path("login/", views.login, name="login"),
    path("launch/", views.launch, name="launch"),
    path("reply/", views.reply, name="reply"),
    path("connect/<str:token>/", views.connect, name="connect"),
    path("roster/", views.roster, name="roster"),
    path("keys/", views.key_set, name="keys"),
]
