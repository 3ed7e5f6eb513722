import io

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from speaking.consent import Consents
from speaking.errors import NotAllowed
from speaking.exchange.consents import read_consents
from speaking.exchange.drafts import BadFile
from speaking.models import Role
from speaking.models.consent import Adults, Consent
from speaking.models.learning import Adoption, Contribution
from speaking.services import consent, fusion
from speaking.services.people import enrol
from tests.learning.marking import admin_id, live_models, marked_class, night
from tests.web.school import Classroom, Tab

QUESTION = "May Oracy learn from your recordings?"


def allows(member):
    return Consents.of(member.school_id).allow(member.person_id, member.course_id)


def set_adult(room, adult=True, whole_school=False):
    course = None if whole_school else room.course
    consent.set_adult(school_id=room.school.pk, course=course, adult=adult)


def guardian(member, agrees):
    agree = {member.person_id: agrees}
    consent.record_guardians(school_id=member.school_id, agree=agree, admin_id=admin_id())


def say(tab, answer, **more):
    return tab.post(reverse("web:consent"), {"answer": answer, **more}, follow=True).text


def test_a_child_is_not_asked_and_cannot_say_yes_but_can_say_no(room):
    mei = room.student.membership
    assert QUESTION not in room.student.read("tasks") and not allows(mei)

    say(room.student, "yes")
    assert not allows(mei)
    guardian(mei, True)
    assert allows(mei)
    assert "You have said no" in say(room.student, "no")
    consent.record_class(course=room.course, admin_id=admin_id())
    assert not allows(mei)
    say(room.student, "yes")
    assert allows(mei)

    set_adult(room)
    assert not allows(mei) and QUESTION in room.student.read("tasks")


@pytest.mark.parametrize("whole_school", [False, True])
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_an_adult_is_asked_once_at_launch(room, whole_school, answer):
    sister_class, other_school = Classroom(room.school), Classroom()
    set_adult(room, whole_school=whole_school)

    assert QUESTION in room.student.read("tasks") and QUESTION not in room.teacher.read("tasks")
    assert "The cat sat down." in say(room.student, answer, first="")

    assert QUESTION not in Tab(room.student.membership, room.assignment).read("tasks")
    assert allows(room.student.membership) == (answer == "yes")
    assert (QUESTION in sister_class.student.read("tasks")) == whole_school
    assert QUESTION not in other_school.student.read("tasks")


def test_her_yes_in_a_class_of_adults_does_not_reach_a_class_of_children(room):
    children = Classroom(room.school)
    there = enrol(course=children.course, person=room.student.membership.person, role=Role.STUDENT)
    set_adult(room)

    say(room.student, "yes")

    assert allows(room.student.membership) and not allows(there)


def test_a_classs_consent_keeps_refusals_and_does_not_cover_those_who_join_later(room):
    omar = room.join("Omar", Role.STUDENT)
    guardian(omar, False)

    recorded = consent.record_class(course=room.course, admin_id=admin_id())

    later = room.join("Lea", Role.STUDENT)
    assert (recorded.yes, recorded.no) == (1, 1)
    assert [allows(one) for one in (room.student.membership, omar, later)] == [True, False, False]
    assert not allows(room.teaches)


def test_no_school_records_consent_for_anothers_students(room):
    other = Classroom()
    with pytest.raises(NotAllowed):
        agree = {other.student.membership.person_id: True}
        consent.record_guardians(school_id=room.school.pk, agree=agree, admin_id=admin_id())
    with pytest.raises(NotAllowed):
        consent.set_adult(school_id=room.school.pk, course=other.course, adult=True)


ENDINGS = {
    "she says no": lambda room, one: consent.answer_for_herself(student=one, agrees=False),
    "her guardian says no": lambda room, one: guardian(one, False),
    "the office is told": lambda room, one: consent.withdraw(
        student=one.person, admin_id=admin_id()
    ),
    "her class turns out to be adult": lambda room, one: set_adult(room),
    "she is erased": lambda room, one: one.person.delete(),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_end_of_consent_deletes_a_model_that_is_in_use(
    room, child, settings, django_capture_on_commit_callbacks, ending
):
    student = marked_class(room)[0]
    student_id = student.person_id
    night()
    fusion.take_up(teacher=room.teaches, model_id=live_models()[0].pk)
    guardian(room.student.membership, False)
    assert live_models() and list(settings.MEDIA_ROOT.rglob("*.onnx"))

    with django_capture_on_commit_callbacks(execute=True):
        ENDINGS[ending](room, student)

    assert live_models() == [] == list(settings.MEDIA_ROOT.rglob("*.onnx"))
    assert not Adoption.objects.exists()
    assert "Your model was deleted" in room.teacher.read("learning")
    night()
    assert student_id not in {row["student"] for rows in child.manifests[1:] for row in rows}
    assert len(live_models()) == (ending != "her class turns out to be adult")


def test_no_live_model_rests_on_a_student_without_consent(room, child):
    [student, *_] = members = marked_class(room, students=10)
    steps = {
        "yes": lambda: consent.answer_for_herself(student=student, agrees=True),
        "all yes": lambda: [consent.answer_for_herself(student=m, agrees=True) for m in members],
        "no": lambda: consent.answer_for_herself(student=student, agrees=False),
        "guardian yes": lambda: guardian(student, True),
        "guardian no": lambda: guardian(student, False),
        "withdraw": lambda: consent.withdraw(student=student.person, admin_id=admin_id()),
        "adult": lambda: set_adult(room),
        "children": lambda: set_adult(room, False),
    }

    @settings(max_examples=12, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(list(steps)), min_size=3, max_size=6))
    def check(names):
        for name in names:
            night()
            steps[name]()
            used = Contribution.objects.filter(model__retired_at=None, student=student.person)
            assert allows(student) or not used.exists()
            assert not (name in ("no", "withdraw") and allows(student))

    check()
    assert len(child.manifests) > 1


STUDENTS = {1: "Mei Lin", 2: "José O’Neil", 3: "Omar Haddad", 4: "Sam Lee", 1005: "Sam Lee"}
PLAIN = "Name,Consent\nMei Lin,yes\nJosé O'Neil,no\nOmar Haddad,\n"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        f"Consent forms, 7B\n\n{PLAIN},\nTotal,2\n".encode("utf-8-sig"),
        'Class,Parental consent (Y/N),Pupil\n7B,Y,"LIN, Mei"\n7B,N,"O\'Neil, José"\n'.encode(),
        "Surname;First name;Parent name;Permission?\nLin;Mei;Sam Lee;TRUE\nONeil;José;;0".encode(),
        "Oracy number,Name,Consent\n1.0,Mei Lin,✓\n2,,Withdrawn\n3,Omar Haddad,pending".encode(),
    ],
)
def test_a_list_is_read_however_it_was_saved(content):
    found = read_consents(io.BytesIO(content), STUDENTS)

    assert (found.agree, found.unknown) == ({1: True, 2: False}, [])


@pytest.mark.parametrize(
    "rows, problem",
    [
        ("Name,Consent\nMei Lin,x", "Row 2: Write yes or no"),
        ("Name,Consent\nMei Lin,yes\nLin Mei,no", "Row 3: “Lin Mei” has both"),
        ("Name,Consent\nSam Lee,yes", "2 students are called"),
        ("Name,Consent\nLin,Mei,no", "Write yes or no"),
        ("Name,Consent\n,no", "no name"),
        ("Oracy number,Name,Consent\n3,Mei Lin,yes", "Number 3 is “Omar Haddad”"),
        ("Oracy number,Consent\n77,yes", "No student here has the number"),
        ("Name,Consent,Permission\nMei Lin,yes,no", "Two columns"),
        ("Name,Opted out\nMei Lin,yes", "no header"),
        ("Name,Consent withdrawn\nMei Lin,yes", "no header"),
        ("Name,Consent\nMei Lin,", "no answers"),
    ],
)
def test_a_list_that_is_in_doubt_is_refused_with_the_place_and_cause(rows, problem):
    with pytest.raises(BadFile, match=problem):
        read_consents(io.BytesIO(rows.encode()), STUDENTS)


def act(client, model, action, *rows):
    data = {"action": action, "_selected_action": [row.pk for row in rows]}
    return client.post(reverse(f"admin:speaking_{model}_changelist"), data, follow=True)


def upload(client, room, content):
    data = {"school": room.school.pk, "file": SimpleUploadedFile("list", content)}
    return client.post(reverse("admin:speaking_consent_import"), data, follow=True)


def test_the_office_imports_a_list_and_is_told_whom_it_did_not_find(room, admin_client):
    namesake = Classroom().student.membership

    refused = upload(admin_client, room, b"Name,Consent\nMei,yes\nGrace,perhaps").text
    assert "Nothing was recorded" in refused and not Consent.objects.exists()
    page = upload(admin_client, room, b"Name,Consent\nMei,yes\n<b>Zed</b>,no").text

    assert "Guardians who agree: 1." in page and "Row 3: “&lt;b&gt;Zed&lt;/b&gt;”" in page
    assert allows(room.student.membership) and not allows(namesake)
    assert Consent.objects.get().recorded_by.username == "admin"


def test_the_office_records_a_class_withdraws_one_and_its_list_reads_back(room, admin_client):
    mei, twin = room.student.membership, room.join("Mei", Role.STUDENT)

    act(admin_client, "classconsent", "record_guardians", room.course)
    act(admin_client, "studentconsent", "withdraw", twin.person)
    saved = b"".join(act(admin_client, "classconsent", "download", room.course))
    Consent.objects.all().delete()

    assert "agree: 1. Guardians who refuse: 1." in upload(admin_client, room, saved).text
    assert allows(mei) and not allows(twin)


def test_the_office_marks_a_class_as_adult_and_back(room, admin_client, child):
    add, other = reverse("admin:speaking_adults_add"), Classroom()
    mixed = admin_client.post(add, {"school": room.school.pk, "course": other.course.pk})
    assert "belongs to another school" in mixed.text
    admin_client.post(add, {"school": room.school.pk, "course": room.course.pk})
    for member in marked_class(room, consenting=False):
        consent.answer_for_herself(student=member, agrees=True)
    [run] = night()
    assert (
        "clearly closer" in admin_client.get(f"/admin/speaking/trainingrun/{run.pk}/change/").text
    )

    delete = reverse("admin:speaking_adults_delete", args=[Adults.objects.get().pk])
    admin_client.post(delete, {"post": "yes"})

    assert live_models() == []


def test_one_who_may_only_look_records_nothing(room, client):
    clerk = User.objects.create(username="clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(clerk)

    assert upload(client, room, b"Name,Consent\nMei,yes").status_code == 403
    act(client, "classconsent", "record_guardians", room.course)
    assert not Consent.objects.exists()
