from concurrent.futures import ThreadPoolExecutor

import pytest
from django.urls import reverse

from lms_plugin.lti.claims import LTI, MEMBERSHIP
from lms_plugin.lti.models import Registration
from lms_plugin.sandbox.models import Activity, Tool, User
from lms_plugin.sandbox.seed import OWN_TEXT, register
from speaking.models import Assignment, Course, Person, School
from speaking.services.assignments import set_tasks
from tests.lti.launching import HeldLaunch
from tests.sandbox.served import TEXTS, UNIT, Served, canvas
from tests.web.school import Tab, scored

SCHOOL_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#"
CANVAS_USER = "http://purl.imsglobal.org/vocab/lis/v2/system/person#User"


def texts_of(visit):
    return [item.version.text for item in visit.assignment.current_items()]


def test_a_class_shares_one_assignment_and_each_student_is_known_again(lms):
    mei, omar, mei_again = (HeldLaunch(lms, name).enter() for name in ("mei", "omar", "mei"))
    assert mei.assignment == omar.assignment
    assert texts_of(mei) == TEXTS
    assert mei.membership == mei_again.membership != omar.membership
    assert mei.membership.course.title == "Spoken English"


def test_the_language_of_her_lms_is_a_hint_at_her_first(lms):
    def hint(locale):
        launch = HeldLaunch(lms).change({LTI + "launch_presentation": {"locale": locale}})
        return launch.enter().membership.person.lms_language

    assert [hint(locale) for locale in ("zh_cn", "en-US", 7)] == ["zh", "", ""]


def test_a_class_that_opens_a_new_activity_at_once_gets_one_course_and_assignment(lms):
    launches = [HeldLaunch(lms, name) for name in ("mei", "mei", "omar", "sofia")]
    with ThreadPoolExecutor(4) as pool:
        assert {page.response.status_code for page in pool.map(HeldLaunch.post, launches)} == {303}
    assert [model.objects.count() for model in (Course, Assignment, Person)] == [1, 1, 3]


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        ([MEMBERSHIP + "#Instructor", CANVAS_USER], "teacher"),
        ([MEMBERSHIP + "/Instructor#TeachingAssistant"], "teacher"),
        ([MEMBERSHIP + "#Learner", SCHOOL_ROLE + "Instructor", CANVAS_USER], "student"),
        ([MEMBERSHIP + "/Learner#Instructor"], "student"),
        (["Learner"], "student"),
    ],
)
def test_canvas_and_moodle_roles_are_read_from_the_course_alone(lms, roles, role):
    assert HeldLaunch(lms).change({LTI + "roles": roles}).enter().membership.role == role


def test_a_teacher_who_becomes_a_student_stops_being_a_teacher(lms):
    assert HeldLaunch(lms, "teacher").enter().membership.is_teacher
    demoted = HeldLaunch(lms, "teacher").change({LTI + "roles": [MEMBERSHIP + "#Learner"]})
    assert not demoted.enter().membership.is_teacher


def test_moodle_without_names_launches_and_we_forget_the_name(lms):
    person = HeldLaunch(lms).enter().membership.person
    Tool.objects.update(shares_names=False)
    nameless = HeldLaunch(lms).enter().membership.person
    assert (nameless.pk, nameless.name) == (person.pk, "")


def test_a_name_that_no_database_could_hold_is_trimmed(lms):
    visit = HeldLaunch(lms).change({"name": "李\0\ud800" + "a" * 500}).enter()
    assert visit.membership.person.name == "李?" + "a" * 253


@pytest.mark.parametrize("value", ["$Unknown.variable", "", "no-such-unit", None, 7])
def test_moodle_unexpanded_variable_or_unknown_unit_gives_an_empty_assignment(lms, value):
    launch = HeldLaunch(lms).change({LTI + "custom": {"oracy_unit": value}})
    assert texts_of(launch.enter()) == []


def test_a_unit_named_later_fills_an_empty_assignment(lms):
    assert texts_of(HeldLaunch(lms, activity=OWN_TEXT).enter()) == []
    Activity.objects.update(custom={"oracy_unit": UNIT})
    assert texts_of(HeldLaunch(lms, activity=OWN_TEXT).enter()) == TEXTS
    assert Assignment.objects.count() == 1


def test_a_unit_named_later_leaves_the_teachers_own_text_alone(lms):
    visit = HeldLaunch(lms, "teacher", OWN_TEXT).enter()
    specs = [{"kind": "read_aloud", "text": "My own text."}]
    set_tasks(teacher=visit.membership, assignment=visit.assignment, specs=specs)
    Activity.objects.update(custom={"oracy_unit": UNIT})
    assert texts_of(HeldLaunch(lms, activity=OWN_TEXT).enter()) == ["My own text."]


def test_moodle_course_copy_gets_the_same_tasks_in_an_assignment_of_its_own(lms):
    original = HeldLaunch(lms).enter()
    new_ids = {LTI + "context": {"id": "copy"}, LTI + "resource_link": {"id": "copy"}}
    copy = HeldLaunch(lms).change(new_ids).enter()
    assert texts_of(copy) == TEXTS
    assert copy.assignment.course != original.assignment.course
    assert copy.membership.person == original.membership.person


@pytest.mark.parametrize("same_school", [True, False])
def test_two_moodle_registrations_never_share_people_courses_or_work(lms, same_school):
    first = HeldLaunch(lms).enter()
    school = lms.school if same_school else School.objects.create(name="Other")
    # The same issuer, and the same ids for the user, course, link and deployment.
    lms.tool.client_id = "second"
    lms.tool.save()
    register(school, lms.site, lms.tool)

    second = HeldLaunch(lms).enter()

    assert second.membership.person != first.membership.person
    assert second.membership.course != first.membership.course
    assert second.assignment != first.assignment
    assert second.membership.school == second.membership.person.school == school
    assert texts_of(second) == (TEXTS if same_school else [])


def test_moodle_and_canvas_in_one_school_never_see_each_others_people_or_work(lms):
    other = Served(lms.tool_url, lms.lms_url, "canvas", lms.school)
    lms.share_roster()
    other.share_roster()
    mei = HeldLaunch(lms).enter()
    take = Tab(mei.membership, mei.assignment).hand_in(scored(80))

    ours, theirs = (HeldLaunch(one, "teacher").enter() for one in (lms, other))

    people = [{m.person for m in v.membership.course.memberships.all()} for v in (ours, theirs)]
    assert [len(each) for each in people] == [5, 5] and not people[0] & people[1]
    for visit, status in ((ours, 200), (theirs, 404)):
        tab = Tab(visit.membership, visit.assignment)
        assert tab.get(reverse("web:take", args=[take.pk])).status_code == status
        assert tab.get(reverse("web:student", args=[take.student_id])).status_code == status


@canvas
def test_canvas_teacher_elsewhere_in_the_school_is_a_student_here(lms):
    elsewhere = lms.site.courses.create(label="OTHER", title="Other")
    elsewhere.enrolments.create(user=User.objects.get(username="mei"), role="teacher")
    launch = HeldLaunch(lms)
    assert {SCHOOL_ROLE + "Instructor", CANVAS_USER} <= set(launch.claims[LTI + "roles"])
    assert not launch.enter().membership.is_teacher


@canvas
def test_canvas_that_installs_us_again_keeps_its_course_and_work(lms):
    first = HeldLaunch(lms).enter()
    again = HeldLaunch(lms).change({LTI + "deployment_id": "99:new"})
    assert "99:new" in again.refusal()

    Registration.objects.update(any_deployment=True)
    second = again.enter()
    assert (second.membership, second.assignment) == (first.membership, first.assignment)


def test_moodle_ids_written_as_numbers_name_the_same_course_and_link(lms):
    first, launch = HeldLaunch(lms).enter(), HeldLaunch(lms)
    numbers = {
        name: {"id": int(launch.claims[name]["id"])}
        for name in (LTI + "context", LTI + "resource_link")
    }
    assert launch.change(numbers).enter().assignment == first.assignment


def test_a_launch_says_which_kind_of_lms_a_registration_is(lms):
    Registration.objects.update(family="")
    HeldLaunch(lms).enter()
    assert Registration.objects.get().family == "moodle"
