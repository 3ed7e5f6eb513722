"""Who a tab belongs to."""

from playwright.sync_api import expect

from tests.browser import probes
from tests.speech import speak


def name_in(frame):
    return frame.locator(".masthead bdi")


def test_two_moodle_tabs_keep_their_own_people_through_a_reload(lesson):
    mei, omar = lesson.start("mei"), lesson.start("omar")
    mei.reload()
    omar.reload()
    mei.upload(probes.recording(lesson.browser, speak(mei.text)))
    mei.wait_for_feedback()

    expect(name_in(mei.frame)).to_have_text("Mei Lin")
    expect(name_in(omar.frame)).to_have_text("Omar Haddad")
    assert lesson.takes() == ["Mei Lin"]


def test_the_next_child_gets_no_session_from_back_or_from_the_history(lesson):
    visit = lesson.start("mei")
    address = visit.frame.locator("[data-action=new-tab]").first.evaluate("link => link.href")
    tab = lesson.browser.context.new_page()
    tab.goto(address)
    expect(name_in(tab)).to_have_text("Mei Lin")

    tab.goto(lesson.stack.sandbox_url)
    tab.go_back()
    expect(tab.locator("[data-ended]")).to_be_visible()

    from_history = lesson.browser.context.new_page()
    from_history.goto(address)
    expect(from_history.locator("[data-ended]")).to_be_visible()

    visit.page.goto(lesson.stack.sandbox_url)
    visit.page.go_back()
    expect(visit.page.frame_locator("#tool").locator("[data-ended]")).to_be_visible()


def test_signing_out_ends_the_session_in_every_tab(lesson):
    visit = lesson.start("mei")
    with lesson.browser.context.expect_page() as opened:
        visit.press("Open in a new tab")
    tab = opened.value
    with tab.expect_response("**/app/visit"):
        tab.get_by_role("button", name="Sign out").click()

    expect(tab.locator("[data-ended]")).to_be_visible()
    visit.reload()
    expect(visit.frame.locator("[data-ended]")).to_be_visible()


def test_a_page_left_alone_signs_out(lesson):
    lesson.browser.context.clock.install()
    visit = lesson.start("mei")
    lesson.browser.context.clock.fast_forward("20:00")
    visit.press("Task 2")
    lesson.browser.context.clock.fast_forward("25:00")
    expect(name_in(visit.frame)).to_have_text("Mei Lin")
    lesson.browser.context.clock.fast_forward("06:00")
    expect(visit.frame.locator("[data-ended]")).to_be_visible()
