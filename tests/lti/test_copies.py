"""Next term's course, made with the sandbox's own button."""

from datetime import timedelta

from django.core.files.base import ContentFile
from django.template import Context, Template
from django.utils import timezone

from lms_plugin.lti.claims import LTI
from lms_plugin.sandbox.models import Activity
from lms_plugin.sandbox.seed import OWN_TEXT
from speaking.models import Media, ModelVoice
from speaking.services.assignments import set_tasks
from speaking.services.settings import save_settings
from speaking.services.units import specs_of
from speaking.storage import store_voice
from speaking.terms import terms_of
from tests.lti.launching import HeldLaunch
from tests.lti.test_deep_linking import Picker, rewrite, texts_of
from tests.sandbox.served import TEXTS, UNIT, both
from tests.web.school import Tab, scored


def press_copy(lms):
    teacher = lms.visitor("teacher")
    teacher.post(f"{teacher.course_url}copy/", teacher.get(teacher.course_url).fields)
    return lms.site.courses.latest("pk")


def set_dates(visit, days, **more):
    dates = {name: timezone.now() + timedelta(days=n) for name, n in days.items()}
    save_settings(teacher=visit.membership, assignment=visit.assignment, **dates, **more)


def notes_it(assignment):
    note = Template("{% load lms %}{% copy_note assignment %}")
    return "old dates" in note.render(Context({"assignment": assignment}))


@both
def test_moodle_and_canvas_copies_have_her_tasks_settings_and_media_but_no_work_or_old_dates(lms):
    slug = Picker(lms).add(counts="last")
    first = HeldLaunch(lms, "teacher", slug).enter()
    picture = Media.objects.create(
        school=lms.school, uploader=first.membership.person, kind="picture", size_bytes=1
    )
    media = {"id": str(picture.pk), "kind": "picture", "alt": "A cat"}
    specs = [{"kind": "read_aloud", "text": "A cat sat.", "media": media}]
    set_tasks(teacher=first.membership, assignment=first.assignment, specs=specs)
    audio = store_voice(lms.school.pk, ContentFile(b"her reading"), ".m4a")
    ModelVoice.objects.create(
        school=lms.school, assignment=first.assignment, spec={}, characters=1, audio=audio
    )
    mei = HeldLaunch(lms, "mei", slug).enter()
    Tab(mei.membership, mei.assignment).hand_in(scored(80))
    set_dates(first, {"opens_at": -90, "due_at": -60, "closes_at": -50}, feedback="at_close")

    launch = HeldLaunch(lms, "mei", slug, course=press_copy(lms))
    assert launch.claims[LTI + "resource_link"]["id"] != first.assignment.lms_link.lms_id
    again = launch.enter()

    copy = terms_of(again.assignment, again.membership.person_id)
    assert (specs_of(copy), copy.counts) == (specs_of(first.assignment), "last")
    assert copy.voices.get().audio.read() == b"her reading"
    assert (copy.opens_at, copy.due_at, copy.closes_at) == (None, None, None)
    assert copy.feedback == "on_release" and copy.is_held
    assert not copy.attempts.exists() and not copy.grades.exists() and notes_it(copy)
    Tab(again.membership, again.assignment).hand_in(scored(70))
    assert not notes_it(copy)
    first.assignment.refresh_from_db()
    assert first.assignment.is_closed and first.assignment.grades.get().value == 80


def test_moodle_copy_drops_dates_that_are_still_ahead_but_a_duplicate_keeps_them(lms):
    slug = Picker(lms).add()
    first = HeldLaunch(lms, "teacher", slug).enter()
    set_dates(first, {"opens_at": 1, "closes_at": 3})

    def duplicate(number):
        launch = HeldLaunch(lms, "teacher", slug)
        return launch.change({LTI + "resource_link": {"id": f"twin-{number}"}}).enter().assignment

    assert duplicate(1).closes_at == first.assignment.closes_at
    copy = HeldLaunch(lms, "teacher", slug, course=press_copy(lms)).enter().assignment
    assert (copy.opens_at, copy.closes_at) == (first.assignment.opens_at, None)
    set_dates(first, {"opens_at": -3, "closes_at": -1})
    assert duplicate(2).closes_at is None


@both
def test_moodle_and_canvas_copy_of_a_link_without_our_id_is_known_by_history_and_name(lms):
    rewrite(HeldLaunch(lms, "teacher", OWN_TEXT).enter(), "My own text.")
    rewrite(HeldLaunch(lms, "teacher", UNIT).enter(), "Edited from the unit.")
    course = press_copy(lms)
    Activity.objects.filter(course=course, slug=UNIT).update(title="Another name")

    assert texts_of(HeldLaunch(lms, "mei", OWN_TEXT, course=course).enter()) == ["My own text."]
    assert texts_of(HeldLaunch(lms, "mei", UNIT, course=course).enter()) == TEXTS
