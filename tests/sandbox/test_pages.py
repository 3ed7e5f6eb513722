import pytest
import requests

from lms_plugin.lti.models import Registration
from lms_plugin.sandbox.models import Activity, Column, Mark, Site, Tool, User
from lms_plugin.sandbox.seed import OWN_TEXT, seed
from tests.sandbox.served import UNIT


def test_the_course_lists_each_unit_and_one_activity_for_the_teachers_own_text(lms):
    mei = lms.visitor()
    links = mei.get(mei.course_url).all("a")
    assert [link["data-activity"] for link in links if "data-activity" in link] == [UNIT, OWN_TEXT]


def test_the_frame_lets_the_tools_site_use_the_microphone(lms):
    mei = lms.visitor()
    frame = mei.get(f"{mei.course_url}activities/{UNIT}/").one("iframe")
    assert f"microphone {lms.tool_url};" in frame["allow"]


def test_moodle_gives_the_picker_no_microphone(lms):
    teacher = lms.visitor("teacher")
    assert "allow" not in teacher.get(f"{teacher.course_url}add/").one("iframe")


def test_a_teacher_suspends_groups_and_adds_students(lms):
    teacher = lms.visitor("teacher")
    page = teacher.get(f"{teacher.course_url}people/")
    changes = {"role-mei": "student", "active-mei": "on", "groups-mei": "Red, Blue,"}
    teacher.post(
        page.response.url, page.fields | changes | {"role-omar": "student", "new": "Li Na"}
    )

    enrolled = {row.user.username: row for row in lms.course.enrolments.filter(active=True)}
    assert set(enrolled) == {"mei", "sofia", "kenji", "teacher", "li-na"}
    assert {str(group) for group in enrolled["mei"].groups.all()} == {"Red", "Blue"}
    assert lms.visitor().get(page.response.url).response.status_code == 403


def test_a_stranger_is_sent_to_the_front_page(lms):
    assert requests.get(lms.visitor().course_url + "gradebook/").url == lms.url


def test_the_front_page_moves_to_the_sandboxs_own_host(lms):
    assert requests.get(f"{lms.tool_url}/sandbox/").url == lms.url


def test_the_admin_door_leads_into_django_admin(lms):
    visitor = lms.visitor()
    page = visitor.post(f"{lms.url}enter-admin/", visitor.get(lms.url).fields)
    assert page.response.url == f"{lms.lms_url}/admin/"
    assert "LMS registrations" in page.response.text


def test_another_site_cannot_open_the_admin_door(lms):
    assert requests.post(f"{lms.url}enter-admin/").status_code == 403


def test_a_student_sees_only_her_own_grades(lms):
    def students_seen_by(username):
        cells = lms.visitor(username).gradebook().all("td", data_activity=UNIT)
        return [cell["data-user"] for cell in cells]

    assert students_seen_by("omar") == ["omar"]
    assert students_seen_by("teacher") == ["mei", "omar", "sofia", "kenji"]


def test_only_a_teacher_changes_the_gradebook(lms):
    assert lms.visitor().change_column(lms.column.pk, override_mei=100).status_code == 403
    assert lms.visitor().grade(UNIT) is None

    lms.visitor("teacher").change_column(lms.column.pk, override_mei=0)
    assert lms.visitor().grade(UNIT) == 0


@pytest.mark.parametrize("override", ["101", "-1", "nan", "good"])
def test_an_impossible_override_changes_nothing(lms, override):
    teacher = lms.visitor("teacher")
    answer = teacher.change_column(lms.column.pk, override_mei=50, override_omar=override)
    assert answer.status_code == 400
    assert not Mark.objects.exists()


def test_seeding_again_on_another_port_moves_both_sides_and_adds_nothing(lms):
    models = [Site, Tool, User, Activity, Column, Registration]
    before = [list(model.objects.values_list("pk")) for model in models]

    seed(lms.school, [lms.unit], "http://127.0.0.1:1", "http://localhost:1", ["moodle"])

    assert [list(model.objects.values_list("pk")) for model in models] == before
    assert Registration.objects.get().issuer == "http://localhost:1/sandbox"
    assert Tool.objects.get().launch_url == "http://127.0.0.1:1/lti/launch/"
    assert Site.objects.get().private_key == lms.site.private_key
