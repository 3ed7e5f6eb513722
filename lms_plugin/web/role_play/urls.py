from django.urls import path

from lms_plugin.web.role_play import trials, views

urlpatterns = [
    path("app/tasks/<int:item_id>/conversation", views.start, name="converse"),
    path("app/conversations/<int:pk>/turns", views.upload, name="turns"),
    path("app/conversations/<int:pk>/turns/<int:number>", views.reply, name="reply"),
    path("app/conversations/<int:pk>/turns/<int:number>/audio", views.her_voice, name="turn-audio"),
    path(
        "app/conversations/<int:pk>/turns/<int:number>/reply/<int:index>",
        views.clerk_voice,
        name="clerk-voice",
    ),
    path("app/conversations/<int:pk>/end", views.end, name="end-conversation"),
    path("app/scenarios/try", trials.start, name="try-scenario"),
    path("app/scenarios/<slug:name>/fields", trials.shipped_fields, name="scenario-fields"),
]
