"""What an LMS says through substitution variables."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from lms_plugin.lti.claims import LTI
from lms_plugin.lti.variables import read_custom, wanted_from
from lms_plugin.sandbox.models import Activity
from speaking.terms import terms_of
from tests.lti.launching import HeldLaunch
from tests.sandbox.served import UNIT, both, canvas

NAMES = sorted({*wanted_from("moodle"), *wanted_from("canvas"), "oracy_unit", "oracy_activity"})


def hers(lms):
    visit = HeldLaunch(lms).enter()
    terms = terms_of(visit.assignment, visit.membership.person_id)
    return terms.opens_at, terms.due_at, terms.closes_at, terms.attempt_limit


@canvas
def test_canvas_dates_and_attempts_become_hers_and_go_when_canvas_drops_them(lms):
    assert HeldLaunch(lms).claims[LTI + "custom"]["oracy_due"].startswith("$")
    assert hers(lms) == (None, None, None, 5)

    today = timezone.now().replace(second=0, microsecond=0)
    dates = [today + timedelta(days=days) for days in (-1, 2, 3)]
    teacher = lms.visitor("teacher")
    page = teacher.get(f"{teacher.course_url}activities/{UNIT}/settings/")
    form = dict(zip(("unlock_at", "due_at", "lock_at"), dates, strict=True))
    teacher.post(page.response.url, page.fields | form | {"allowed_attempts": 2, "published": "on"})
    assert hers(lms) == (*dates, 2)

    Activity.objects.update(unlock_at=None, lock_at=None, allowed_attempts=None)
    assert hers(lms) == (None, dates[1], None, 5)


@both
def test_moodle_groups_and_canvas_sections_become_her_groups(lms):
    red, blue = (lms.course.groups.create(name=name) for name in ("Red, dark", "Blue"))
    enrolment = lms.course.enrolments.get(user__username="mei")

    def groups(*now):
        enrolment.groups.set(now)
        return dict(HeldLaunch(lms).enter().membership.groups.values_list("lms_id", "name"))

    named = lms.family == "canvas"
    assert groups(red, blue) == {str(one.pk): one.name * named for one in (red, blue)}
    assert list(groups(blue)) == [str(blue.pk)]
    assert list(groups().values()) == ["Spoken English"] * named


@pytest.mark.parametrize("absent", [None, "$Unknown.variable", ["a"], False])
def test_moodle_or_canvas_value_that_is_null_or_unexpanded_is_absent(absent):
    assert read_custom(dict.fromkeys(NAMES, absent)) == read_custom({})
    assert read_custom({}).groups is None


@pytest.mark.parametrize(
    ("sent", "field", "value"),
    [
        ({"oracy_due": ""}, "due_at", None),
        (
            {"oracy_due": "2030-01-02T03:04:05.000Z"},
            "due_at",
            datetime(2030, 1, 2, 3, 4, 5, 0, UTC),
        ),
        ({"oracy_due": "2030-01-02T03:04:05"}, "due_at", None),
        ({"oracy_due": "9999-12-31T23:59:59-07:00"}, "due_at", None),
        ({"oracy_attempts": -1}, "attempts", None),
        ({"oracy_attempts": "3"}, "attempts", 3),
        ({"oracy_course_history": "b, a,truncated"}, "earlier_contexts", ["b", "a", "truncated"]),
        ({"oracy_course_history": "timed out"}, "earlier_contexts", ["timed out"]),
        ({"oracy_groups": "1", "oracy_group_names": '["A", "A"]'}, "groups", {"1": ""}),
    ],
)
def test_canvas_values_are_read_as_it_writes_them(sent, field, value):
    assert getattr(read_custom(sent), field) == value


@given(
    st.dictionaries(
        st.sampled_from(NAMES),
        st.text()
        | st.integers()
        | st.floats()
        | st.from_regex(r'[\[\]",0-9T:Z-]*', fullmatch=True),
    )
)
def test_any_parameters_are_read_into_values_that_can_be_stored(sent):
    custom = read_custom(sent)
    assert custom.attempts is None or 0 < custom.attempts < 10_000
    assert all(key and "\0" not in key + name for key, name in (custom.groups or {}).items())
    assert all(date.tzinfo for date in (custom.opens_at, custom.due_at, custom.closes_at) if date)
