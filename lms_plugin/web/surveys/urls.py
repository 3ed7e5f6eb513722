from django.urls import path

from lms_plugin.web.surveys import answering, teaching, writing

urlpatterns = [
    path("app/survey/<int:round_id>", answering.answer, name="answer-survey"),
    path("app/survey/thanks", answering.thanks, name="survey-thanks"),
    path("app/surveys", teaching.overview, name="surveys"),
    path("app/surveys/class/<int:course_id>", teaching.overview, name="class-surveys"),
    path("app/surveys/class/<int:course_id>/new", writing.new, name="new-survey"),
    path("app/surveys/<int:survey_id>", teaching.detail, name="survey"),
    path("app/surveys/<int:survey_id>/delete", teaching.delete, name="delete-survey"),
    path("app/surveys/<int:survey_id>/edit", writing.edit, name="edit-survey"),
    path("app/surveys/<int:survey_id>/preview", teaching.preview, name="preview-survey"),
]
