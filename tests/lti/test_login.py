from urllib.parse import parse_qsl, urlsplit

import pytest
import requests

from lms_plugin.lti import addresses
from lms_plugin.lti.claims import LTI
from lms_plugin.lti.models import Registration
from tests.lti.launching import HeldLaunch
from tests.sandbox.served import UNIT, both, canvas
from tests.sandbox.visitor import Page


def log_in(lms, **changes):
    return Page(requests.get(lms.tool.login_url, lms.visitor().begin(UNIT).fields | changes))


def request_to_lms(page):
    return dict(parse_qsl(urlsplit(page.one("form")["data-next"]).query))


def test_moodle_frame_gets_a_partitioned_cookie(lms):
    attributes = log_in(lms).response.headers["Set-Cookie"].split("; ")
    assert {"Secure", "SameSite=None", "Partitioned"} <= set(attributes)


@both
def test_moodle_and_canvas_logins_are_answered_across_sites_with_every_parameter(lms):
    sent = lms.visitor().begin(UNIT).fields
    page = Page(requests.post(lms.tool.login_url, sent))
    address, asked = page.one("form")["data-next"], request_to_lms(page)

    assert address.startswith(f"{lms.url}lti/authorize?")
    assert urlsplit(address).hostname != urlsplit(lms.tool.login_url).hostname
    assert asked.pop("state") == page.one("form")["data-state"]
    assert len(asked.pop("nonce")) == 32
    assert asked == {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": lms.tool.client_id,
        "redirect_uri": lms.tool.launch_url,
        "login_hint": sent["login_hint"],
        "lti_message_hint": sent["lti_message_hint"],
    }


@both
def test_canvas_offers_platform_storage_and_moodle_does_not(lms):
    form = log_in(lms).one("form")
    offered = "post_message_forwarding" if lms.family == "canvas" else ""
    assert (form["data-storage-target"], form["data-storage-origin"]) == (offered, lms.lms_url)
    assert lms.visitor().authorize(UNIT).fields.get("lti_storage_target", "") == offered


def test_the_target_link_is_never_followed(lms):
    elsewhere = "https://other.invalid/"
    page = log_in(lms, target_link_uri=elsewhere)
    assert request_to_lms(page)["redirect_uri"] == lms.tool.launch_url
    assert "other.invalid" not in page.response.text

    answer = HeldLaunch(lms).change({LTI + "target_link_uri": elsewhere}).post().response
    assert answer.headers["Location"].startswith("/app/")


def test_hints_go_back_unchanged_and_stay_text(lms):
    hint = '{"a":"\'><script>&b=é"}'
    page = log_in(lms, lti_message_hint=hint)
    assert request_to_lms(page)["lti_message_hint"] == page.fields["lti_message_hint"] == hint
    assert "<script>" not in page.response.text


def test_an_authorization_endpoint_keeps_its_own_query(lms):
    Registration.objects.update(authorization_url=f"{lms.url}lti/authorize?tenant=7")
    assert {"tenant": "7", "scope": "openid"}.items() <= request_to_lms(log_in(lms)).items()


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"iss": None}, 400),
        ({"login_hint": None}, 400),
        ({"iss": "https://other.invalid"}, 403),
        ({"iss": "a\0b"}, 403),
        ({"client_id": "other"}, 403),
    ],
)
def test_a_login_that_names_no_registration_is_refused(lms, change, status):
    assert log_in(lms, **change).response.status_code == status


@canvas
def test_canvas_shared_issuer_needs_the_client_id(lms):
    assert request_to_lms(log_in(lms, client_id=None))["client_id"] == lms.tool.client_id
    Registration.objects.create(school=lms.school, issuer=lms.site.issuer, client_id="other")
    assert log_in(lms, client_id=None).response.status_code == 403
    assert request_to_lms(log_in(lms))["client_id"] == lms.tool.client_id


def test_two_moodle_tabs_launching_at_once_do_not_collide(lms):
    mei = lms.visitor()
    first = HeldLaunch(lms, visitor=mei)
    second = HeldLaunch(lms, visitor=mei, activity="own-text")
    assert second.enter().assignment.title == "The teacher’s own tasks"
    assert first.enter().assignment.title == "Morning"
    assert not [cookie for cookie in mei.http.cookies if "oracy" in cookie.name]


def test_opening_the_launch_address_by_hand_explains_itself(lms):
    assert "open the activity again" in requests.get(lms.tool.launch_url).text


def test_our_key_set_holds_no_private_part(lms):
    (key,) = requests.get(lms.tool.key_set_url).json()["keys"]
    assert set(key) == {"kty", "n", "e", "kid", "alg", "use"}


def test_our_origin_is_written_as_a_browser_writes_it(settings):
    settings.ORACY_URL = "https://Oracy.example.edu:443"
    assert addresses.origin() == "https://oracy.example.edu"
