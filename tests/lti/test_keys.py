"""Our signing keys: kept sealed, and rotated with no outage."""

import json
import time
from urllib.parse import parse_qs

import jwt
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jwcrypto.jwk import JWK

from lms_plugin.lti import keys, nrps
from lms_plugin.lti.adapter import ASSERTION_TYPE, Connector
from lms_plugin.lti.models import Registration, ToolKey
from tests.sandbox.served import both

DAY_S = 24 * 3600
PAGE = "/admin/lti/toolkey/"


def published():
    return [key["kid"] for key in keys.key_set()["keys"]]


def test_the_database_holds_no_private_key_and_a_new_secret_key_makes_a_new_one(db, settings):
    first = keys.signing_key()
    stored = json.dumps(list(ToolKey.objects.values()), default=str)
    assert "PRIVATE" not in stored and '"d"' not in stored

    settings.SECRET_KEY = "another"
    second = keys.signing_key()
    assert second.key_id != first.key_id == published()[0]
    assert keys.signing_key().key_id == second.key_id == published()[1]


def test_a_new_key_is_published_a_day_before_it_signs_and_the_old_one_a_day_after(db, clock):
    old = keys.signing_key().key_id
    call_command("rotate_keys")
    call_command("rotate_keys")
    _, new = published()
    stages = []
    for _ in range(3):
        stages.append((keys.signing_key().key_id, published()))
        clock.wait(DAY_S + 1)
    assert stages == [(old, [old, new]), (new, [old, new]), (new, [new])]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.booleans(), st.integers(0, DAY_S - 600)), max_size=8))
def test_a_copy_of_our_keys_from_within_a_day_always_holds_the_one_that_signs(
    db, clock, monkeypatch, steps
):
    # The primes are not what is tested, and they are slow to find.
    monkeypatch.setattr(JWK, "generate", lambda **_: JWK(generate="RSA", size=1024))
    for rotates, wait_s in steps:
        copy, before = published(), keys.signing_key().key_id
        if rotates:
            keys.rotate()
        clock.wait(wait_s)
        assert keys.signing_key().key_id in copy
        assert before in published()


@both
def test_moodle_and_canvas_give_tokens_throughout_a_rotation_and_after_a_leak(lms, admin_client):
    lms.share_roster()

    def signer():
        with Connector(lms.registration) as connector:
            assert connector.request_token([nrps.SCOPE]).scopes == [nrps.SCOPE]
        return keys.signing_key().key_id

    first = signer()
    assert "waiting to sign" in admin_client.post(PAGE, follow=True).text
    assert signer() == first
    ToolKey.objects.update(signs_from=ToolKey.objects.earliest("pk").signs_from)
    second = signer()
    admin_client.post(PAGE, {"replace": "yes"})
    assert [signer()] == published() and len({first, second, *published()}) == 3


def test_staff_without_the_right_cannot_rotate(client, django_user_model):
    client.force_login(django_user_model.objects.create_user("clerk", is_staff=True))
    assert client.post(PAGE, {"replace": "yes"}).status_code == 403
    assert not ToolKey.objects.exists()


def test_moodle_and_canvas_get_a_backdated_assertion_with_a_fresh_id(db, scripted):
    url = f"{scripted.url}/token"
    with Connector(Registration(client_id="abc", token_url=url)) as connector:
        for _ in range(2):
            connector.request_token(["b", "a"])

    ids = set()
    for _, body in scripted.requests:
        form = {name: value for name, [value] in parse_qs(body.decode()).items()}
        token = form.pop("client_assertion")
        assert form == {
            "grant_type": "client_credentials",
            "client_assertion_type": ASSERTION_TYPE,
            "scope": "a b",
        }
        key = jwt.PyJWKSet.from_dict(keys.key_set())[jwt.get_unverified_header(token)["kid"]]
        claims = jwt.decode(token, key, ["RS256"], audience=url, issuer="abc", subject="abc")
        assert 30 < time.time() - claims["iat"] < 300
        ids.add(claims["jti"])
    assert len(ids) == 2
