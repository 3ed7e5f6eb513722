"""Each case spoils one thing in a launch that would otherwise be accepted."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import jwt
import pytest
import requests

from lms_plugin.lti import keys, state
from lms_plugin.lti.claims import AGS, LTI, MEMBERSHIP
from lms_plugin.lti.models import Registration
from lms_plugin.sandbox.models import Site
from lms_plugin.web.models import Visit
from speaking.models import Person
from tests.lti.launching import HeldLaunch
from tests.sandbox.served import UNIT, canvas, private_key


@pytest.fixture
def launch(lms):
    return HeldLaunch(lms)


def test_the_control_is_accepted(launch):
    assert launch.change().enter().membership.person.name == "Mei Lin"


SPOILED = {
    "other issuer": ({"iss": "https://other.invalid"}, "issuer"),
    "other client": ({"aud": "other"}, "Audience"),
    "other authorised party": ({"azp": "other"}, "another client"),
    "other nonce": ({"nonce": "0" * 32}, "another login"),
    "other deployment": ({LTI + "deployment_id": "other"}, "Deployment ID 'other'"),
    "other version": ({LTI + "version": "1.1"}, "version"),
    "other message": (
        {LTI + "message_type": "LtiStartProctoring"},
        "LtiResourceLinkRequest",
    ),
    "no issuer": ({"iss": None}, '"iss"'),
    "no audience": ({"aud": None}, '"aud"'),
    "no expiry": ({"exp": None}, '"exp"'),
    "no issue time": ({"iat": None}, '"iat"'),
    "no nonce": ({"nonce": None}, '"nonce"'),
    "no user": ({"sub": None}, "user ID"),
    "no deployment": ({LTI + "deployment_id": None}, "deployment ID"),
    "no version": ({LTI + "version": None}, "version"),
    "no message type": ({LTI + "message_type": None}, "LtiResourceLinkRequest"),
    "no target": ({LTI + "target_link_uri": None}, "target_link_uri"),
    "no roles": ({LTI + "roles": None}, "course role"),
    "no course": ({LTI + "context": None}, "course ID"),
    "no link": ({LTI + "resource_link": None}, "resource link ID"),
    "link without id": ({LTI + "resource_link": {"title": "A"}}, "resource link ID"),
    "link not an object": ({LTI + "resource_link": "1"}, "resource link ID"),
    "overlong user": ({"sub": "1" * 256}, "user ID"),
    "observer": ({LTI + "roles": [MEMBERSHIP + "#Mentor"]}, "course role"),
    "column not on the web": ({AGS: {"lineitem": "javascript:void(0)"}}, "web address"),
}


@pytest.mark.parametrize(("changes", "detail"), SPOILED.values(), ids=SPOILED)
def test_a_moodle_launch_with_a_spoiled_or_missing_claim_is_refused(launch, changes, detail):
    assert detail in launch.change(changes).refusal()
    assert not Person.objects.exists()
    launch.change().enter()


def test_a_forged_launch_is_refused(launch):
    assert "Signature" in launch.change(key="forger").refusal()


def test_a_launch_signed_by_an_unpublished_key_is_refused(launch):
    assert "key is not in" in launch.change(key="forger", key_id="forger").refusal()


@pytest.mark.parametrize(("algorithm", "secret"), [("none", None), ("HS256", "s" * 32)])
def test_a_launch_that_picks_its_own_algorithm_is_refused(lms, launch, algorithm, secret):
    header = {"kid": lms.site.key_id}
    launch.fields["id_token"] = jwt.encode(launch.claims, secret, algorithm, header)
    assert "alg" in launch.refusal()


DEEPLY_NESTED = "W1tb" * 5000 + ".e30."


@pytest.mark.parametrize(
    "token", ["", "a.b", "a.b.c", "W10.W10.", "é.é.é", pytest.param(DEEPLY_NESTED, id="nested")]
)
def test_a_token_that_is_no_token_is_refused(launch, token):
    launch.fields["id_token"] = token
    assert "token" in launch.refusal()


def test_moodle_short_tokens_get_a_minute_of_leeway_and_no_more(lms, launch):
    assert "expired" in launch.change({"exp": int(time.time()) - 61}).refusal()
    assert "not yet valid" in launch.change({"iat": int(time.time()) + 120}).refusal()
    launch.change({"exp": int(time.time()) - 5, "iat": int(time.time()) + 59}).enter()


@canvas
def test_canvas_audience_among_several_needs_to_be_the_authorised_party(lms, launch):
    ours = lms.tool.client_id
    assert "another client" in launch.change({"aud": [ours, "other"], "azp": None}).refusal()
    launch.change({"aud": ["other", ours], "azp": ours}).enter()


def test_a_launch_for_another_registered_client_is_refused(lms, launch):
    other = Registration.objects.get()
    other.pk, other.client_id = None, "other"
    other.save()
    other.deployments.create(lms_id=lms.tool.deployment_id)
    assert "Audience" in launch.change({"aud": "other"}).refusal()


def test_a_replayed_moodle_launch_is_refused_even_with_its_cookie(launch):
    cookies = launch.visitor.http.cookies.copy()
    launch.enter()
    launch.visitor.http.cookies = cookies
    assert "has been used" in launch.refusal()


def test_of_a_moodle_launch_posted_many_times_at_once_one_is_accepted(lms, launch):
    def post(_):
        cookies = launch.visitor.http.cookies.get_dict()
        url = lms.tool.launch_url
        return requests.post(url, launch.fields, cookies=cookies, allow_redirects=False).status_code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(post, range(6))) == [303] + [400] * 5
    assert Visit.objects.count() == 1


@pytest.mark.parametrize("spoil", [lambda sent: "", lambda sent: sent + "x"])
def test_a_state_that_we_did_not_make_is_refused(launch, spoil):
    launch.fields["state"] = spoil(launch.fields["state"])
    assert "state" in launch.refusal()


def test_the_state_of_another_login_is_refused(lms, launch):
    launch.fields["state"] = HeldLaunch(lms, visitor=launch.visitor).fields["state"]
    assert "another login" in launch.refusal()


def test_an_old_login_is_refused(launch, monkeypatch):
    monkeypatch.setattr(state, "LIFETIME", timedelta(0))
    assert "too old" in launch.refusal()


def test_a_launch_posted_by_another_browser_opens_nothing(lms, launch):
    omar = lms.visitor("omar")
    omar.log_in(UNIT)
    assert launch.post(visitor=omar).all("form", id="confirm")
    assert not Visit.objects.exists()


@pytest.mark.parametrize("origin", [None, "null", "https://other.invalid"])
def test_only_our_own_page_can_vouch_for_a_browser(lms, launch, origin):
    launch.visitor.http.cookies.clear()
    launch.fields["marker_found"] = "1"
    assert "outside" in launch.refusal(headers={"Origin": origin})
    assert launch.post(headers={"Origin": lms.tool_url}).response.status_code == 303


def test_a_registration_that_is_turned_off_admits_nobody(launch):
    Registration.objects.update(enabled=False)
    assert "turned off" in launch.refusal()
    assert launch.visitor.submit(launch.visitor.begin(UNIT)).response.status_code == 403


def test_the_lmss_own_refusal_is_shown_as_text(launch):
    launch.fields = {"state": launch.fields["state"], "error": "<b>denied</b>"}
    assert "<b>denied</b>" in launch.refusal()


def test_an_lms_whose_keys_cannot_be_read_is_named_as_the_cause(lms, launch):
    for url in (f"{lms.url}missing", lms.url):
        Registration.objects.update(key_set_url=url)
        assert launch.refusal() == f"No key set could be read from {url}."


def test_a_new_key_at_moodle_is_fetched(lms, launch):
    launch.enter()
    Site.objects.update(private_key=private_key("next"), key_id="next")
    time.sleep(keys.REFETCH_PAUSE_S)
    HeldLaunch(lms).enter()


def test_the_log_holds_neither_name_nor_token(launch, caplog):
    launch.change({"aud": "other"}).refusal()
    assert "Launch refused" in caplog.text
    assert "Mei" not in caplog.text
    assert launch.fields["id_token"][-20:] not in caplog.text
