"""The launch in Chromium, with third-party cookies blocked and other storage taken away."""

from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from lms_plugin.lti import registering
from lms_plugin.lti.models import Invitation
from lms_plugin.lti.state import State
from tests.browser.driver import chromium
from tests.lti.launching import HeldLaunch
from tests.sandbox.served import UNIT, canvas

NO_STORAGE = """Object.defineProperty(window, "sessionStorage", {
    get() { throw new DOMException("Denied", "SecurityError"); },
});"""
NO_COOKIES = 'Object.defineProperty(document, "cookie", { get: () => "" });'
ANSWERING = """addEventListener("message", ({ data, source, origin }) => {
  const reply = { ...data, subject: "lti.get_data.response", value: "kept" };
  const spoiled = {
    "other id": { message_id: "other" },
    "other subject": { subject: "lti.put_data.response" },
    error: { error: { code: "storage_exhaustion", message: "Full." } },
  };
  if (data.key !== "silent") source.postMessage({ ...reply, ...spoiled[data.key] }, origin);
})"""


@pytest.fixture
def context(lms, tmp_path):
    with chromium(
        tmp_path, viewport={"width": 800, "height": 400}, screen={"width": 1280, "height": 1000}
    ) as browser:
        yield browser.context


def open_activity(lms, context):
    page = context.new_page()
    page.goto(lms.url)
    page.click("[data-user=mei]")
    page.click(f"a[data-activity={UNIT}]")
    return page.frame_locator("#tool")


def expect_her_page(frame):
    expect(frame.locator("#page h1")).to_have_text("Morning")


def launch_posts(context):
    posts = []
    context.on("request", lambda r: r.url.endswith("/lti/launch/") and posts.append(r.post_data))
    return posts


def test_moodle_frame_launches_in_one_post_on_the_partitioned_cookie(lms, context):
    posts = launch_posts(context)
    expect_her_page(open_activity(lms, context))
    assert len(posts) == 1


def test_a_cookie_dropped_on_the_way_to_moodle_is_made_up_for_by_storage(lms, context):
    drop_cookies_on_the_way(context)
    posts = launch_posts(context)
    expect_her_page(open_activity(lms, context))
    assert ["marker_found" in post for post in posts] == [False, True]


def test_moodle_launch_goes_on_in_a_new_tab_when_the_frame_has_no_storage(lms, context):
    context.add_init_script(f"if (location.pathname.startsWith('/lti/')) {{ {NO_STORAGE} }}")
    frame = open_activity(lms, context)

    with context.expect_page() as new_tab:
        frame.get_by_role("button", name="Continue in a new tab").click()

    expect_her_page(new_tab.value)
    expect(frame.get_by_text("The activity is open in a new tab")).to_be_visible()


def test_a_browser_that_keeps_nothing_anywhere_is_told_why(lms, context):
    context.add_init_script(NO_STORAGE + NO_COOKIES)
    frame = open_activity(lms, context)
    with context.expect_page() as new_tab:
        frame.get_by_role("button").click()
    expect(new_tab.value.get_by_role("alert")).to_contain_text("blocks cookies")


def drop_cookies_on_the_way(context):
    def drop(route):
        context.clear_cookies(domain="127.0.0.1")
        route.continue_()

    context.route("**/lti/authorize*", drop)


@canvas
def test_canvas_platform_storage_launches_a_frame_that_keeps_nothing(lms, context):
    context.add_init_script(f"if (location.pathname.startsWith('/lti/')) {{ {NO_STORAGE} }}")
    context.add_init_script(
        "window.heard = []; addEventListener('message', (event) => heard.push(event.data));"
    )
    drop_cookies_on_the_way(context)
    posts = launch_posts(context)
    expect_her_page(open_activity(lms, context))

    page, state = context.pages[-1], parse_qs(posts[0])["state"][0]
    heard = {m["message_id"]: m for m in page.frame("post_message_forwarding").evaluate("heard")}
    put, get, delete = heard.values()
    assert [m["subject"] for m in (put, get)] == ["lti.put_data", "lti.get_data"]
    assert (put["value"], delete["value"]) == (state, None)
    assert put["key"] == get["key"] == delete["key"]
    assert State.read(state.removeprefix("state-")).nonce in put["key"]
    # It has asked for Canvas's capabilities, and then for a taller frame.
    height = page.frame("tool").evaluate("Math.round(screen.availHeight * 0.75)")
    expect(page.locator("#tool")).to_have_css("min-height", f"{height}px", timeout=20_000)


def test_canvas_storage_reply_counts_only_from_its_origin_with_our_id(lms, context):
    """Moodle's page answers no message, so this test's script can."""
    expect_her_page(open_activity(lms, context))
    page = context.pages[-1]
    page.evaluate(ANSWERING)

    cases = [[key, lms.lms_url] for key in ("good", "other id", "other subject", "error", "silent")]
    answers = page.frame("tool").evaluate(
        """async (cases) => {
            const { ask } = await import("/static/lti/storage.js");
            const get = ([key, storageOrigin]) =>
                ask({ storageTarget: "_parent", storageOrigin }, "lti.get_data", { key });
            crypto.getRandomValues = () => ["known"];
            const forged = get(["silent", cases[0][1]]);
            postMessage({ subject: "lti.get_data.response", message_id: "known", value: "x" });
            delete crypto.getRandomValues;
            const replies = await Promise.all([...cases.map(get), forged]);
            return replies.map((reply) => reply?.value ?? null);
        }""",
        cases,
    )
    assert answers == ["kept", None, None, None, None, None]


def test_moodle_closes_the_registration_frame_and_shows_the_tool_as_pending(lms, link, context):
    page = context.new_page()
    page.goto(f"{lms.url}tools/")
    page.get_by_label("Tool URL").fill(link)
    page.get_by_role("button", name="Add LTI Advantage").click()
    expect(page.locator(".tool .badge")).to_have_text("Pending")


@pytest.fixture
def link(lms):
    return registering.link_for(Invitation.objects.create(school=lms.school, name="Again"))


@pytest.fixture
def omars_launch(lms):
    return HeldLaunch(lms, "omar").fields


def test_a_launch_planted_in_her_browser_does_not_open(lms, omars_launch, context):
    expect_her_page(open_activity(lms, context))
    page = context.pages[-1]
    inputs = "".join(f'<input name="{n}" value="{v}">' for n, v in omars_launch.items())
    form = f'<form method="post" action="{lms.tool.launch_url}">{inputs}<button>Go</button></form>'
    page.route(f"{lms.lms_url}/planted", lambda r: r.fulfill(body=form, content_type="text/html"))
    page.goto(f"{lms.lms_url}/planted")

    page.get_by_role("button").click()

    expect(page.get_by_role("alert")).to_contain_text("could not tell that it was you")
