from django.urls import path

from lms_plugin.web.review import changes, queue, takes

urlpatterns = [
    path("app/queue", queue.page, name="queue"),
    path("app/queue/accept", queue.accept, name="accept-marks"),
    path("app/queue/undo/<int:acceptance_id>", queue.undo, name="undo-accepting"),
    path("app/class/takes/<int:take_id>", takes.page, name="take"),
    path("app/class/takes/<int:take_id>/flag", takes.flag, name="flag"),
    path("app/class/takes/<int:take_id>/words/<int:index>", changes.verdict, name="verdict"),
    path("app/class/takes/<int:take_id>/comments", changes.speak, name="spoken-comment"),
    path(
        "app/class/takes/<int:take_id>/comments/<int:comment_id>/withdraw",
        changes.withdraw,
        name="withdraw-comment",
    ),
    path(
        "app/takes/<int:take_id>/comments/<int:comment_id>/audio",
        changes.comment_audio,
        name="comment-audio",
    ),
]
