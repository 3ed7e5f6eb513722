"""Answers that the sandbox never gives, from a small server that says what it is told to."""

import json

import pytest

from lms_plugin.lti import http
from lms_plugin.lti.adapter import Connector
from lms_plugin.lti.models import Registration, ResourceLink
from speaking.models import Delivery, Grade
from tests.lti.scripted import Answer
from tests.lti.test_gradebook import earn, send


@pytest.fixture
def odd(lms, scripted):
    """Mei has a grade due, and her LMS's services have moved to this server."""
    earn(lms, 80)
    Registration.objects.update(token_url=f"{scripted.url}/token")
    ResourceLink.objects.update(
        line_item_url=f"{scripted.url}/item?a=1", line_items_url=f"{scripted.url}/items"
    )
    scripted.answers |= {f"/{item}/results": Answer(body=[]) for item in ("item", "ours")}
    return scripted


def test_a_moodle_score_has_every_field_and_its_suffix_goes_before_the_query(lms, odd):
    odd.answers["/item/scores"] = Answer(204)
    assert send().delivery == Delivery.SENT
    path, body = odd.requests[-2]
    score = json.loads(body)
    assert path == "/item/scores?a=1"
    assert score.pop("timestamp").endswith("+00:00")
    assert score.pop("comment")
    assert score == {
        "userId": lms.user_id(),
        "scoreGiven": 40,
        "scoreMaximum": 100,
        "activityProgress": "InProgress",
        "gradingProgress": "FullyGraded",
        "submission": {
            "submittedAt": Grade.objects.get().submitted_at.isoformat(timespec="milliseconds")
        },
    }


@pytest.mark.parametrize(
    ("path", "answer", "delivery", "error"),
    [
        ("/item/scores", Answer(422, "Mei Lin is no student"), Delivery.REFUSED, "HTTP 422"),
        ("/item/scores", Answer(429), Delivery.DUE, "HTTP 429"),
        ("/item/scores", Answer(503), Delivery.DUE, "HTTP 503"),
        ("/item/scores", Answer(404), Delivery.DUE, "HTTP 404"),
        ("/item/scores", Answer(200, "<p>Down for maintenance"), Delivery.DUE, "not a grade"),
        ("/item/scores", Answer(302, "", [("Location", "/token")]), Delivery.DUE, "not a grade"),
        ("/token", Answer(200, "<p>Sign in"), Delivery.DUE, "no access token"),
        ("/token", Answer(200, {"error": "no"}), Delivery.DUE, "no access token"),
    ],
)
def test_an_lms_error_is_told_in_our_own_words(odd, path, answer, delivery, error):
    odd.answers[path] = answer
    grade = send()
    assert grade.delivery == delivery
    assert error in grade.error
    assert "Mei" not in grade.error


@pytest.mark.parametrize("path", ["/token", "/item/scores"])
def test_a_silent_moodle_or_canvas_does_not_hold_the_worker(odd, monkeypatch, path):
    monkeypatch.setattr(http, "TIMEOUT_S", 0.3)
    odd.answers[path] = None
    assert send().error == "The LMS did not answer."


def test_a_canvas_next_page_keeps_its_case_and_another_activitys_column_is_passed_over(odd):
    ResourceLink.objects.update(line_item_url="")
    ours = {"id": f"{odd.url}/ours", "resourceLinkId": ResourceLink.objects.get().lms_id}
    theirs = {"id": f"{odd.url}/theirs", "resourceLinkId": "other"}
    next_page = [("Link", f'<{odd.url}/Page2>; rel="next"')]
    odd.answers |= {
        "/items": Answer(body=[theirs], headers=next_page),
        "/Page2": Answer(body=[ours], headers=next_page),
        "/ours/scores": Answer(),
    }
    assert send().delivery == Delivery.SENT


def test_a_moodle_or_canvas_access_token_is_kept_for_one_issuer_client_and_set_of_scopes(odd):
    def fetches(scopes, **changes):
        registration, before = Registration.objects.get(), len(odd.requests)
        vars(registration).update(changes)
        with Connector(registration) as connector:
            connector.get_access_token(scopes)
        return len(odd.requests) - before

    assert [fetches(["a", "b"]), fetches(["b", "a"])] == [1, 0]
    assert fetches(["a"]) == 1
    assert fetches(["a"], client_id="other") == 1
    assert fetches(["a"], issuer="other") == 1

    odd.answers["/token"].body["expires_in"] = 30
    assert [fetches(["c"]), fetches(["c"])] == [1, 1]
