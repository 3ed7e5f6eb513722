from django.urls import path

from lms_plugin.web.classroom import groups, live, results, students

urlpatterns = [
    path("app/presence", live.presence, name="presence"),
    path("app/results", results.results, name="results"),
    path("app/results/<int:assignment_id>", results.one, name="results-of"),
    path("app/results/takes/<int:take_id>/audio", results.audio, name="own-audio"),
    path("app/class/live", live.live, name="live"),
    path("app/class/live/board", live.board, name="live-board"),
    path("app/class/students", groups.students, name="students"),
    path("app/class/groups/new", groups.group, name="new-group"),
    path("app/class/groups/<int:group_id>", groups.group, name="group"),
    path("app/class/groups/<int:group_id>/delete", groups.delete, name="delete-group"),
    path("app/class/groups/<int:group_id>/hold", groups.hold, name="hold-group"),
    path("app/class/students/<int:person_id>", students.student, name="student"),
    path("app/class/students/<int:person_id>/terms", students.terms, name="student-terms"),
    path("app/class/students/<int:person_id>/needs", students.needs, name="student-needs"),
    path("app/class/students/<int:person_id>/hold", students.hold, name="hold-student"),
]
