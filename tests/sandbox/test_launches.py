from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest
import requests

from lms_plugin.sandbox.models import Activity, Tool
from lms_plugin.sandbox.vocabulary import CLAIM, GRADE_SERVICE_CLAIM
from tests.sandbox.served import UNIT
from tests.sandbox.visitor import Page


def claims_of_a_launch(lms):
    token = lms.visitor().authorize(UNIT).fields["id_token"]
    key = jwt.PyJWKClient(f"{lms.url}lti/keys").get_signing_key_from_jwt(token)
    return jwt.decode(token, key, ["RS256"], audience=lms.tool.client_id)


def altered(url, **changes):
    parts = urlsplit(url)
    return parts._replace(query=urlencode(dict(parse_qsl(parts.query)) | changes)).geturl()


def test_moodle_launch_tokens_live_for_a_minute(lms):
    claims = claims_of_a_launch(lms)
    assert claims["exp"] - claims["iat"] == 60


def test_moodle_may_withhold_names(lms):
    assert claims_of_a_launch(lms)["name"] == "Mei Lin"
    Tool.objects.update(shares_names=False)
    assert not {"name", "given_name", "family_name"} & set(claims_of_a_launch(lms))


def test_moodle_leaves_an_unknown_variable_unexpanded(lms):
    Activity.objects.update(custom={"who": "$User.id", "copies": "$ResourceLink.id.history"})
    custom = claims_of_a_launch(lms)[CLAIM + "custom"]
    assert (custom["who"], custom["copies"]) == (lms.user_id(), "$ResourceLink.id.history")


def test_moodle_line_item_has_a_query_and_vanishes_with_a_second_column(lms):
    assert urlsplit(claims_of_a_launch(lms)[GRADE_SERVICE_CLAIM]["lineitem"]).query
    lms.column.activity.columns.create(course=lms.column.course, tool=lms.tool, label="Second")
    assert set(claims_of_a_launch(lms)[GRADE_SERVICE_CLAIM]) == {"scope", "lineitems"}


def test_moodle_honours_a_launch_hint_once(lms):
    mei = lms.visitor()
    url = mei.log_in(UNIT)
    assert "id_token" in mei.get(url).fields
    assert mei.get(url).fields["error"] == "invalid_request"


def test_moodle_reposts_for_its_cookie_and_signs_nothing_for_a_stranger(lms):
    repost = Page(requests.get(lms.visitor().log_in(UNIT)))
    answer = Page(requests.post(repost.address(repost.one("form")["action"]), repost.fields))
    assert answer.fields["error"] == "login_required"
    assert "id_token" not in answer.fields


def test_one_person_cannot_finish_anothers_login(lms):
    answer = lms.visitor("omar").get(lms.visitor().log_in(UNIT))
    assert answer.fields["error"] == "access_denied"


@pytest.mark.parametrize("change", [{"scope": "email"}, {"response_mode": "query"}, {"nonce": ""}])
def test_a_malformed_authorization_request_gets_no_token(lms, change):
    mei = lms.visitor()
    assert mei.get(altered(mei.log_in(UNIT), **change)).fields["error"] == "invalid_request"


@pytest.mark.parametrize("change", [{"redirect_uri": "https://x.invalid/"}, {"client_id": "x"}])
def test_nothing_is_posted_to_an_unregistered_tool(lms, change):
    mei = lms.visitor()
    page = mei.get(altered(mei.log_in(UNIT), **change))
    assert page.response.status_code == 400
    assert not page.all("form")
