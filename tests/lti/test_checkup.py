"""The page that checks a connection."""

import time
from email.utils import formatdate

import pytest

from lms_plugin.lti import checkup, keys
from lms_plugin.lti.claims import LTI
from lms_plugin.lti.models import Registration
from lms_plugin.sandbox.models import Site, Tool
from lms_plugin.sandbox.vocabulary import READ_RESULTS
from speaking.models import School
from tests.lti.launching import HeldLaunch
from tests.lti.scripted import Answer
from tests.sandbox.served import both
from tests.sandbox.visitor import Page


def troubles():
    """What is not good, by subject. Tests have no HTTPS, which is always remarked on."""
    findings = checkup.check(Registration.objects.get())
    found = {one.subject: f"{one.verdict}: {one.text}" for one in findings if one.verdict != "good"}
    assert "microphone" in found.pop("Oracy’s address")
    return found


@both
def test_moodle_and_canvas_pass_once_someone_has_come(lms, admin_client, client):
    lms.share_roster()
    [advice] = troubles().values()
    assert {"moodle": "press Activate", "canvas": lms.tool.client_id}[lms.family] in advice

    HeldLaunch(lms).enter()
    assert troubles() == {}
    url = f"/admin/lti/registration/{lms.registration.pk}/check/"
    assert url in admin_client.get("/admin/lti/registration/").text
    assert Page(admin_client.get(url)).one("p", data_overall="warn")
    assert client.get(url).status_code == 302


@both
def test_services_that_moodle_or_canvas_has_taken_away_are_named(lms):
    Tool.objects.update(scopes=[READ_RESULTS], shares_names=False)
    HeldLaunch(lms).enter()
    verdicts = {subject: text.partition(":")[0] for subject, text in troubles().items()}
    assert verdicts == {"Sending grades": "bad", "Class lists": "warn", "Names": "warn"}


def test_moodle_that_blocks_our_private_address_is_told_from_its_fix_jwks_alg_error(lms):
    Site.objects.update(blocks_private_hosts=True)
    assert "HTTP security" in troubles()["Access tokens"]


def test_a_wrong_client_id_and_the_latest_refused_launch_are_named(lms):
    HeldLaunch(lms).change({LTI + "deployment_id": "44"}).refusal()
    Registration.objects.update(client_id="mistyped", enabled=False)
    found = troubles()
    assert "Compare the client ID" in found["Access tokens"]
    assert "Deployment ID '44'" in found["Launches"]
    assert "turned off" in found["Registration"]


@pytest.fixture
def moved(db, scripted):
    urls = {
        f"{name}_url": f"{scripted.url}/{name}" for name in ("key_set", "token", "authorization")
    }
    school = School.objects.create(name="School")
    Registration.objects.create(school=school, client_id="abc", any_deployment=True, **urls)
    scripted.answers |= {"/key_set": Answer(body=keys.key_set()), "/authorization": Answer(400)}
    return scripted


def test_each_address_that_answers_wrongly_is_named(moved, monkeypatch):
    sound = dict(moved.answers)
    assert set(troubles()) == {"Launches"}
    for path, answer, subject, text in [
        ("/key_set", Answer(404), "The LMS’s keys", "HTTP 404"),
        ("/key_set", Answer(200, "<p>Sign in"), "The LMS’s keys", "not what LTI expects"),
        ("/key_set", Answer(200, {"keys": [7]}), "The LMS’s keys", "no RSA key"),
        ("/key_set", Answer(200, {"keys": None}), "The LMS’s keys", "no RSA key"),
        ("/token", Answer(301, "", [("Location", "/token")]), "Access tokens", "redirects"),
        ("/token", Answer(404), "Access tokens", "HTTP 404"),
        ("/authorization", Answer(404), "Authentication request URL", "HTTP 404"),
    ]:
        moved.answers = sound | {path: answer}
        found = troubles()
        assert set(found) == {"Launches", subject} and text in found[subject]

    monkeypatch.setattr(checkup, "PATIENCE_S", 0.3)
    moved.answers = sound | {"/token": None}
    assert "in time" in troubles()["Access tokens"]


def test_clocks_that_differ_are_measured(moved):
    def verdict(ahead_s, *more):
        moved.answers["/key_set"].headers = [("Date", formatdate(time.time() + ahead_s)), *more]
        return troubles().get("Clocks", "good")[:4]

    assert [verdict(0), verdict(30), verdict(-120)] == ["good", "warn", "bad:"]
    assert verdict(-120, ("Age", "120")) == "good"
