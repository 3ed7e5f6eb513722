import pytest

from lms_plugin.lti.models import Registration
from speaking.models import School

ADD = "/admin/lti/registration/add/"


@pytest.fixture
def form(db):
    return {
        "name": "Moodle",
        "school": School.objects.create(name="School").pk,
        "enabled": "on",
        "issuer": "https://moodle.example.edu",
        "client_id": "abc",
        "key_set_url": "https://moodle.example.edu/mod/lti/certs.php",
        "token_url": "https://moodle.example.edu/mod/lti/token.php",
        "authorization_url": "https://moodle.example.edu/mod/lti/auth.php",
        "deployments-TOTAL_FORMS": 1,
        "deployments-INITIAL_FORMS": 0,
        "deployments-0-lms_id": "3",
    }


def test_the_form_shows_the_addresses_to_paste_into_the_lms(admin_client, settings):
    settings.ORACY_URL = "https://oracy.example.edu"
    page = admin_client.get(ADD).text
    for path in ("login", "launch", "keys"):
        assert f"https://oracy.example.edu/lti/{path}/" in page


def test_an_admin_registers_an_lms_once(admin_client, form):
    assert admin_client.post(ADD, form).status_code == 302
    assert Registration.objects.get().deployments.get().lms_id == "3"
    assert "already exists" in admin_client.post(ADD, form).text


@pytest.mark.parametrize(
    "change",
    [
        {"key_set_url": "http://moodle.example.edu/certs"},
        {"token_url": "http://localhost.example.edu/token"},
        {"authorization_url": "javascript:void(0)"},
        {"deployments-0-lms_id": ""},
    ],
)
def test_an_unsafe_or_unfinished_registration_is_not_saved(admin_client, form, change):
    assert "errorlist" in admin_client.post(ADD, form | change).text
    assert not Registration.objects.exists()


def test_a_canvas_registration_may_accept_any_deployment_in_place_of_listing_one(
    admin_client, form
):
    change = {"deployments-0-lms_id": "", "any_deployment": "on", "family": "canvas"}
    assert admin_client.post(ADD, form | change).status_code == 302
    page = admin_client.get(f"/admin/lti/registration/{Registration.objects.get().pk}/change/")
    assert "oracy_due=$ResourceLink.submission.endDateTime" in page.text


def test_a_registration_cannot_move_to_another_school(admin_client, form):
    admin_client.post(ADD, form)
    change = f"/admin/lti/registration/{Registration.objects.get().pk}/change/"
    moved = {"school": School.objects.create(name="Other").pk, "deployments-0-lms_id": "4"}
    assert admin_client.post(change, form | moved).status_code == 302
    assert Registration.objects.get().school_id == form["school"]
