from django.urls import path

from lms_plugin.web.open_answers import authoring, consent, feedback, learning, sources
from speaking.models.open_answers import Part

urlpatterns = [
    path("app/editor/transcripts", authoring.transcribe, name="transcribe"),
    path("app/editor/transcripts/<uuid:media_id>", authoring.transcript, name="transcript"),
    path("app/editor/key-points", authoring.suggest, name="suggest-key-points"),
    path("app/tasks/<int:item_id>/clip", sources.load_clip, name="load-clip"),
    path("app/tasks/<int:item_id>/play", sources.start, {"part": Part.CLIP}, name="play-once"),
    path("app/tasks/<int:item_id>/read", sources.start, {"part": Part.TEXT}, name="read-once"),
    path("app/takes/<int:take_id>/denoised", feedback.denoised, name="denoised"),
    path("app/consent", consent.page, name="consent"),
    path("app/class/learning", learning.page, name="learning"),
]
