"""A student reads aloud, from the LMS's launch to its gradebook."""

import numpy as np
import pytest
from playwright.sync_api import expect

from assessment.limits import MAX_BYTES
from tests.browser import probes
from tests.browser.driver import Visit
from tests.browser.probes import mark_of
from tests.speech import RATE, speak, write_audio
from tests.stack import wait_until

SILENCE = np.zeros(RATE, np.float32)
HELLO = "Hello! I am ready to read today."


def test_a_reading_reaches_moodles_gradebook_with_third_party_cookies_blocked(lesson, stack):
    addresses = []
    lesson.browser.context.on("request", lambda request: addresses.append(request.url))
    visit = lesson.enter("mei")
    set_cookie = "document.cookie = 'probe=1; SameSite=None; Secure', document.cookie"
    assert "probe" not in visit.frame.evaluate(set_cookie)

    assert visit.check_microphone(speak(HELLO)) == "good"
    visit.press("Start reading")
    text = visit.text
    visit.record(speak(text))
    feedback = visit.wait_for_feedback()

    assert mark_of(feedback) > 60
    assert feedback.locator("[data-word]").all_inner_texts() == text.split()
    expect(visit.sheet).to_contain_text("4 tries left")
    # One task of four is done.
    assert lesson.gradebook("mei") == pytest.approx(mark_of(feedback) / 4, abs=0.01)
    [(check,)] = stack.rows("SELECT mic_check_id FROM speaking_submission ORDER BY id DESC LIMIT 1")
    assert check is not None
    wait_until(lambda: probes.stored(visit) + probes.stored(visit, "chunks") == 0)
    token = visit.frame.evaluate("history.state.token")
    assert "#" not in visit.frame.url
    assert not any(token in address for address in addresses)

    visit.frame.evaluate(
        "Object.defineProperty(MediaStreamTrack.prototype, 'label', {value: 'USB'})"
    )
    with visit.page.expect_request("**/app/takes?*") as on_another_microphone:
        visit.record(SILENCE)
    assert "check=" not in on_another_microphone.value.url


def test_the_microphone_is_raw_and_moves_the_meter_and_is_let_go(lesson):
    lesson.browser.context.add_init_script(
        """const open = window.MediaDevices?.prototype.getUserMedia;
        if (open) MediaDevices.prototype.getUserMedia = async function (wanted) {
            const stream = await open.call(this, wanted);
            [window.track] = stream.getTracks();
            return stream;
        };"""
    )
    visit = lesson.start()
    lesson.browser.say(np.tile(speak(visit.text), 20))
    visit.button.click()
    expect(visit.frame.locator("#record-status")).to_have_text("Speak now")
    level = "Number(document.querySelector('#work [data-meter]').style.getPropertyValue('--level'))"
    wait_until(lambda: visit.frame.evaluate(level) > 0.5)
    used = visit.frame.evaluate("track.getSettings()")
    visit.stop()

    assert not (used["noiseSuppression"] or used["echoCancellation"] or used["autoGainControl"])
    wait_until(lambda: visit.frame.evaluate("track.readyState") == "ended")


def test_the_check_says_what_is_wrong_even_when_audio_is_suspended(lesson):
    lesson.browser.context.add_init_script(probes.SUSPENDED_AUDIO)
    visit = lesson.enter("omar")
    voice = speak("Hello there.")
    hiss = np.random.default_rng(0).normal(0, 0.05, RATE).astype(np.float32)

    assert visit.check_microphone(SILENCE) == "silent"
    assert visit.check_microphone(voice * 0.005) == "quiet"
    assert visit.check_microphone(voice * 40) == "loud"
    assert visit.check_microphone(hiss) == "noisy"
    assert visit.check_microphone(voice) == "good"


def test_a_muted_microphone_gets_no_cue_but_an_explanation(lesson):
    lesson.browser.context.add_init_script(probes.MUTED_MICROPHONE)
    visit = lesson.start()
    visit.button.click()

    expect(visit.frame.locator("#mic-help")).to_contain_text("muted")
    expect(visit.button).to_have_text("Record")
    assert lesson.takes() == []


def test_she_can_work_by_keyboard_alone(lesson):
    visit = lesson.enter("sofia")
    keys = visit.page.keyboard

    def tab_to(name, key="Tab"):
        for _ in range(30):
            keys.press(key)
            if visit.frame.evaluate("document.activeElement.innerText.trim()") == name:
                return
        pytest.fail(f"The keyboard never reached {name!r}.")

    tab_to("Skip the check")
    keys.press("Enter")
    seconds = lesson.browser.say(speak(visit.text))
    tab_to("Record")
    keys.press("Space")
    expect(visit.button).to_have_attribute("data-state", "recording")
    visit.page.wait_for_timeout(seconds * 1000)
    keys.press("Space")
    visit.wait_for_feedback()

    expect(visit.button).to_be_focused()
    expect(visit.frame.locator("#announcer")).to_contain_text("out of 100")
    tab_to("Listen", "Shift+Tab")
    keys.press("Enter")
    expect(visit.sheet.get_by_role("button", name="Listen", pressed=True)).to_be_visible()
    tab_to("Next task")
    keys.press("Enter")
    expect(visit.sheet.get_by_role("heading", name="Task 2 of 4")).to_be_focused()


def test_a_file_uploaded_in_moodle_is_marked_and_a_bad_one_costs_no_try(lesson, tmp_path):
    visit = lesson.start()
    with (tmp_path / "film.mp4").open("wb") as film:
        film.truncate(MAX_BYTES + 1)
    visit.upload(tmp_path / "film.mp4")
    expect(visit.frame.get_by_role("alert")).to_contain_text("too large")
    assert lesson.takes() == []

    (tmp_path / "broken.mp3").write_text("This is not audio.")
    visit.upload(tmp_path / "broken.mp3")
    expect(visit.wait_for_feedback()).to_contain_text("could not open the recording")
    expect(visit.sheet).to_contain_text("5 tries left")

    visit.upload(write_audio(tmp_path / "memo.mp4", speak("I get up at seven.")))
    expect(visit.sheet).to_contain_text("4 tries left")
    omitted = visit.wait_for_feedback().locator("[data-word].omitted")
    assert omitted.all_inner_texts() == ["and", "wash", "my", "face."]


def test_a_microphone_that_moodle_blocks_works_in_a_new_tab(lesson):
    def forbid_microphone(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace('allow="microphone', 'x="'))

    lesson.browser.context.route(f"**/activities/{lesson.slug}/", forbid_microphone)
    framed = lesson.start("kenji")
    framed.button.click()
    expect(framed.frame.locator("#mic-help")).to_contain_text("not allowed to use the microphone")
    with lesson.browser.context.expect_page() as opened:
        framed.press("Open in a new tab")
    tab = Visit(lesson.browser, opened.value, opened.value.main_frame)
    tab.skip_check()
    tab.reload()
    tab.record(speak(tab.text))

    assert mark_of(tab.wait_for_feedback()) > 60
    assert lesson.takes() == ["Kenji Mori"]


def test_a_moodle_take_in_mp4_is_marked_and_plays_after_autoplay_is_blocked(lesson):
    lesson.browser.context.add_init_script(probes.ONLY_MP4 + probes.WATCH_PLAYBACK)
    visit = lesson.start()
    with visit.page.expect_request("**/app/takes?*") as upload:
        visit.record(speak(visit.text))
    assert upload.value.header_value("content-type").startswith("audio/mp4")
    assert mark_of(visit.wait_for_feedback()) > 60

    visit.reload()
    visit.press("Task 1 done")
    visit.frame.evaluate("window.blockAutoplay = true")
    visit.press("Listen")
    expect(visit.frame.get_by_role("alert")).to_contain_text("Press the button again")
    visit.press("Listen")
    wait_until(lambda: visit.frame.evaluate("player.currentTime") > 0)


def test_a_take_stops_by_itself_before_the_time_limit(lesson):
    visit = lesson.start()
    assert visit.frame.get_attribute("[data-mount=student]", "data-max-seconds") == "595"
    visit.frame.evaluate("document.querySelector('[data-mount=student]').dataset.maxSeconds = 2")
    lesson.browser.say(speak(visit.text))
    visit.button.click()

    visit.wait_for_feedback()
    assert lesson.takes() == ["Mei Lin"]
