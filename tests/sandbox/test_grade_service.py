"""The sandbox's services, called with plain requests rather than through the tool."""

import time
import uuid
from datetime import UTC, datetime

import jwt
import pytest
import requests

from lms_plugin.lti import keys
from lms_plugin.sandbox.grade_service import CANVAS_OPTIONS, LINE_ITEM, SCORE
from lms_plugin.sandbox.models import AccessToken, Activity, Column, Course, Mark, Site, Tool
from lms_plugin.sandbox.tokens import ASSERTION_TYPE
from lms_plugin.sandbox.vocabulary import GRADE_SCOPES, POST_SCORES, READ_RESULTS
from tests.sandbox.served import UNIT, both, canvas, private_key


def assertion(lms, key=None, **changes):
    now, client_id = int(time.time()), lms.tool.client_id
    claims = {"iss": client_id, "sub": client_id, "aud": f"{lms.url}lti/token"}
    claims |= {"iat": now, "exp": now + 300, "jti": uuid.uuid4().hex} | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    header = {"kid": keys.key_set()["keys"][0]["kid"]}
    return jwt.encode(claims, key or keys.signing_key().private, "RS256", header)


def ask_for_token(lms, signed, scopes=GRADE_SCOPES):
    form = {"grant_type": "client_credentials", "client_assertion_type": ASSERTION_TYPE}
    form |= {"client_assertion": signed, "scope": " ".join(scopes)}
    return requests.post(f"{lms.url}lti/token", form)


class Client:
    def __init__(self, lms):
        self.lms = lms
        token = ask_for_token(lms, assertion(lms)).json()["access_token"]
        self.headers = {"Authorization": f"Bearer {token}"}
        self.items = f"{lms.url}lti/services/{lms.column.course_id}/lineitems"
        self.item = f"{self.items}/{lms.column.pk}/lineitem"
        self.query = {"type_id": lms.tool.pk}

    def get(self, url, **query):
        return requests.get(url, self.query | query, headers=self.headers)

    def post(self, url, media_type, body):
        headers = self.headers | {"Content-Type": media_type}
        return requests.post(url, json=body, params=self.query, headers=headers)

    def score(self, at=None, **changes):
        """By default it is dated ahead, so that it never meets the mark's own second."""
        body = {
            "userId": self.lms.user_id(),
            "timestamp": datetime.fromtimestamp(at or time.time() + 5, UTC).isoformat(),
            "scoreGiven": 80,
            "scoreMaximum": 100,
            "comment": "Good",
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
        }
        body = {name: value for name, value in (body | changes).items() if value is not None}
        return self.post(f"{self.item}/scores", SCORE, body).status_code

    def options(self, options, **changes):
        return self.score(**{CANVAS_OPTIONS: options}, **changes)

    def result(self):
        (row,) = self.get(f"{self.item}/results", user_id=self.lms.user_id()).json()
        return row.get("resultScore"), row.get("comment")


@pytest.fixture
def tool(lms):
    return Client(lms)


@pytest.mark.parametrize(
    "change", [{"aud": "elsewhere"}, {"exp": 1}, {"iss": "other"}, {"sub": "other"}, {"jti": None}]
)
def test_moodle_gives_a_spoiled_client_assertion_no_token(lms, change):
    assert ask_for_token(lms, assertion(lms, **change)).json() == {"error": "invalid_client"}


def test_an_assertion_must_be_signed_by_a_key_that_the_tool_publishes(lms):
    assert ask_for_token(lms, assertion(lms, key=private_key("stranger"))).status_code == 400


def test_an_assertion_works_once(lms):
    signed = assertion(lms)
    assert [ask_for_token(lms, signed).status_code for _ in range(2)] == [200, 400]


def test_moodle_drops_a_forbidden_scope_without_a_word(lms):
    Tool.objects.update(scopes=[READ_RESULTS])
    answer = ask_for_token(lms, assertion(lms), [POST_SCORES, READ_RESULTS])
    assert answer.json()["scope"] == READ_RESULTS
    assert Client(lms).score() == 401


def test_an_expired_token_is_refused(tool):
    AccessToken.objects.update(expires_at=datetime.now(UTC))
    assert tool.score() == 401


@both
def test_moodle_and_canvas_results_are_empty_until_a_score_comes(lms, tool):
    assert tool.get(f"{tool.item}/results").json() == []
    assert tool.score(userId=lms.user_id("omar"), scoreGiven=10) == 200
    assert tool.score() == 200
    assert tool.result() == (80, "Good")
    assert lms.visitor().grade(UNIT) == 80


@both
def test_moodle_and_canvas_rescale_to_the_columns_maximum(lms, tool):
    Column.objects.update(maximum=20)
    tool.score(scoreGiven=3, scoreMaximum=4)
    assert lms.mark().value == 15


@pytest.mark.parametrize(
    "change",
    [{"gradingProgress": "Pending"}, {"gradingProgress": "PendingManual"}, {"scoreGiven": None}],
)
def test_moodle_erases_the_grade_on_a_pending_or_scoreless_update(tool, change):
    assert [tool.score(), tool.score(**change)] == [200, 200]
    assert tool.result() == (None, "Good")


@both
def test_moodle_keeps_a_score_only_if_fully_graded_and_canvas_also_if_pending_manual(lms, tool):
    kept = []
    for progress in ("NotReady", "Failed", "Pending", "PendingManual", "FullyGraded"):
        assert tool.score(gradingProgress=progress) == 200
        kept += [progress] if lms.mark().value == 80 else []
    assert kept == {"moodle": [], "canvas": ["PendingManual"]}[lms.family] + ["FullyGraded"]


@both
def test_moodle_and_canvas_know_five_kinds_of_activity_progress(tool):
    known = ("Initialized", "Started", "InProgress", "Submitted", "Completed")
    assert {tool.score(activityProgress=progress) for progress in known} == {200}
    assert tool.score(activityProgress="Done") == 400


def test_moodle_erases_the_feedback_when_the_comment_is_left_out(tool):
    assert [tool.score(), tool.score(comment=None)] == [200, 200]
    assert tool.result() == (80, None)


def test_moodle_answers_an_identical_retry_with_409(tool):
    now = time.time()
    assert [tool.score(at=now), tool.score(at=now)] == [200, 409]


def test_moodle_compares_timestamps_with_its_own_clock_in_whole_seconds(lms, tool):
    tool.score(at=1_000_000)
    saved_s = lms.mark().modified_s
    assert tool.score(at=2_000_000) == 409
    assert tool.score(at=saved_s + 0.9) == 409
    assert tool.score(at=saved_s + 1) == 200


def test_moodle_answers_500_for_a_locked_column(lms, tool):
    lms.visitor("teacher").change_column(lms.column.pk, locked="on")
    assert tool.score() == 500
    assert not Mark.objects.exists()


def test_moodle_answers_400_for_a_teachers_score(lms, tool):
    assert tool.score(userId=lms.user_id("teacher")) == 400


def test_moodle_keeps_a_teachers_override(lms, tool):
    teacher = lms.visitor("teacher")
    teacher.change_column(lms.column.pk, override_mei=55)
    assert tool.score() == 200
    assert tool.result() == (55, "Good")

    teacher.change_column(lms.column.pk, override_mei="")
    assert tool.result() == (80, "Good")


def test_moodle_needs_the_line_items_query_string(tool):
    tool.query = {}
    assert tool.score() == 400


@pytest.mark.parametrize(
    "change",
    [
        {"userId": None},
        {"timestamp": "yesterday"},
        {"activityProgress": None},
        {"gradingProgress": "Done"},
        {"scoreGiven": "most"},
        {"scoreMaximum": None},
        {"scoreMaximum": 0},
    ],
)
def test_moodle_refuses_a_malformed_score(tool, change):
    assert tool.score(**change) == 400


@pytest.mark.parametrize(("media_type", "body"), [("application/json", {}), (SCORE, [1])])
def test_a_body_that_is_no_score_is_refused(tool, media_type, body):
    assert tool.post(f"{tool.item}/scores", media_type, body).status_code == 400


def test_moodle_lets_a_tool_add_a_column_and_find_it_again(lms, tool):
    link = str(lms.column.activity_id)
    new = {"label": "Fluency", "scoreMaximum": 10, "tag": "fluency", "resourceLinkId": link}
    made = tool.post(tool.items, LINE_ITEM, new).json()

    assert new.items() <= made.items()
    assert requests.get(made["id"], headers=tool.headers).json() == made
    assert tool.get(tool.items, tag="fluency").json() == [made]
    assert len(tool.get(tool.items, resource_link_id=link).json()) == 2


def test_a_tool_cannot_reach_another_tools_column(tool):
    Column.objects.update(tool=Tool.objects.create(site=tool.lms.site, name="Other"))
    assert tool.score() == 404
    assert tool.get(tool.items).json() == []


@canvas
def test_canvas_refuses_an_older_timestamp_and_applies_an_equal_one_again(lms, tool):
    now = time.time()
    assert [tool.score(at=now), tool.score(at=now), tool.score(at=now - 0.01)] == [200, 200, 400]
    assert (lms.mark().comments, lms.mark().attempts) == (["Good", "Good"], 2)


@canvas
@pytest.mark.parametrize(
    ("options", "change", "grade"),
    [
        ({}, {"gradingProgress": "Pending"}, None),
        ({}, {"scoreGiven": None}, None),
        ({}, {"gradingProgress": "PendingManual", "scoreGiven": 10}, 10),
        ({"preserve_score": True}, {"scoreGiven": 10}, 80),
        ({"preserve_score": True}, {"gradingProgress": "Pending"}, 80),
        ({"prioritize_non_tool_grade": True}, {"scoreGiven": 10}, 80),
        ({"prioritize_non_tool_grade": True}, {"gradingProgress": "Pending"}, None),
    ],
)
def test_canvas_options_decide_what_becomes_of_our_earlier_grade(lms, tool, options, change, grade):
    assert [tool.score(), tool.options(options, **change)] == [200, 200]
    assert lms.mark().value == grade


@canvas
def test_canvas_lets_a_plain_score_overwrite_a_teachers_grade(lms, tool):
    lms.visitor("teacher").change_column(lms.column.pk, override_mei=55)
    assert tool.get(f"{tool.item}/results").json() == []
    tool.score()
    assert lms.mark().value == 80


@canvas
def test_canvas_dates_and_links_only_a_new_submission(lms, tool):
    link = {"submission_type": "basic_lti_launch", "submission_data": "https://tool.example/1"}
    tool.options(link | {"new_submission": False})
    assert (lms.mark().attempts, lms.mark().submission_url) == (0, "")

    dates = {"submitted_at": "2020-01-01T00:00:00.000+00:00"}
    tool.options(link | dates, submission={"submittedAt": "2021-01-01T00:00:00.000+00:00"})
    mark = lms.mark()
    assert (mark.submitted_at.year, mark.submission_url) == (2021, "https://tool.example/1")
    assert tool.options({"submitted_at": "2999-01-01T00:00:00.000+00:00"}) == 400


@canvas
def test_canvas_answers_422_to_what_it_cannot_grade(lms, tool):
    for change in ({"userId": lms.user_id("teacher")}, {"scoreGiven": -1}, {"scoreMaximum": None}):
        assert tool.score(**change) == 422
    Activity.objects.update(allowed_attempts=1)
    assert [tool.score(), tool.score(), tool.options({"new_submission": False})] == [200, 422, 200]
    Activity.objects.update(allowed_attempts=None, published=False)
    assert tool.score() == 422
    Activity.objects.update(published=True)
    Course.objects.update(concluded=True)
    assert tool.score() == 422
    Site.objects.update(older=True)
    assert tool.score() == 404
