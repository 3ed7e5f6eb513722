"""Drives the product in Chromium, from the sandbox LMS, with a fake microphone.

    with chromium(folder) as browser:
        visit = browser.enter(stack.sandbox_url, "mei", "my-day")
        visit.skip_check()
        visit.record(speak(visit.text))
        mark = visit.wait_for_feedback().locator("[data-mark]").get_attribute("data-mark")

The page's stable hooks are `#record`, whose `data-state` is `idle`, `starting` or `recording`,
and `[data-feedback]`, whose value is `scored`, `unusable` or `failed`.
"""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

from tests.speech import RATE, write_audio

TIMEOUT_MS = 120_000
SHEET = "[data-sheet]:not([hidden])"
FEEDBACK = f"{SHEET}:not([data-reading]) [data-feedback]"
# The fake microphone plays as soon as it opens. A student waits for the cue.
LEAD_IN_S = 0.4
BLOCK_THIRD_PARTY_COOKIES = {"profile": {"cookie_controls_mode": 1}}
# This replaces Playwright's own list, which turns off partitioned storage. Every real Chrome has
# it, and without it an iframe whose cookies are blocked gets no IndexedDB.
DISABLED_FEATURES = [
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "Translate",
]

expect.set_options(timeout=TIMEOUT_MS)


@contextmanager
def chromium(folder, **context_options):
    """One device, with a new profile in `folder`."""
    profile, microphone = Path(folder, "profile"), Path(folder, "microphone.wav")
    (profile / "Default").mkdir(parents=True)
    (profile / "Default/Preferences").write_text(json.dumps(BLOCK_THIRD_PARTY_COOKIES))
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    assert executable, "Install Chromium, and put it on PATH."
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=executable,
            args=[
                "--use-fake-device-for-media-stream",
                "--auto-accept-camera-and-microphone-capture",
                f"--use-file-for-fake-audio-capture={microphone}%noloop",
                f"--disable-features={','.join(DISABLED_FEATURES)}",
            ],
            **context_options,
        )
        context.set_default_timeout(TIMEOUT_MS)
        try:
            yield Browser(context, microphone)
        finally:
            context.close()


class Browser:
    def __init__(self, context, microphone):
        self.context, self.microphone = context, microphone
        self.say(np.zeros(RATE, np.float32))

    def say(self, samples):
        """Set what the microphone hears when it next opens. Returns its length in seconds."""
        samples = np.concatenate([np.zeros(int(LEAD_IN_S * RATE), np.float32), samples])
        write_audio(self.microphone, samples)
        return len(samples) / RATE

    def enter(self, sandbox_url, user, activity, page=None):
        """Sign in to the sandbox and open an activity, in a new tab unless given `page`."""
        page = page or self.context.new_page()
        page.goto(sandbox_url)
        page.click(f"[data-user={user}]")
        page.click(f"a[data-activity={activity}]")
        page.frame_locator("#tool").locator("#page h1").wait_for()
        return Visit(self, page, page.frame("tool"))


class Visit:
    """Oracy's page: `frame` is the LMS's iframe, or the main frame of a tab of its own."""

    def __init__(self, browser, page, frame):
        self.browser, self.page, self.frame = browser, page, frame
        self.button = frame.locator("#record")
        self.sheet = frame.locator(SHEET)

    @property
    def text(self):
        """What the current task asks her to read."""
        return self.sheet.locator("[data-script]").text_content()

    def press(self, name):
        """Press the first visible button or link with this name, once the page has come."""
        self.frame.locator("#page[aria-busy]").wait_for(state="detached")
        buttons, links = (
            self.frame.get_by_role(r, name=name, exact=True) for r in ("button", "link")
        )
        buttons.or_(links).first.click()

    def skip_check(self):
        self.press("Skip the check")

    def check_microphone(self, samples):
        """Returns the verdict, such as `good` or `silent`."""
        button = self.frame.locator("#check")
        self.speak(samples, button)
        button.click()
        check = self.frame.locator("#mic-check:not([data-verdict=none])")
        return check.get_attribute("data-verdict")

    def speak(self, samples, button=None):
        """Press record and say all of `samples`. It is still recording afterwards."""
        button = button or self.button
        seconds = self.browser.say(samples)
        button.click()
        expect(button).to_have_attribute("data-state", "recording")
        self.page.wait_for_timeout(seconds * 1000)

    def record(self, samples):
        self.speak(samples)
        self.stop()

    def stop(self):
        self.button.click()

    def timed_stop(self):
        """Press stop. Returns the seconds, by the page's clock, until feedback is painted."""
        milliseconds = self.frame.evaluate(
            """(selector) => new Promise((resolve) => {
                const pressed = performance.now();
                const observer = new MutationObserver(() => {
                    if (!document.querySelector(selector)) return;
                    observer.disconnect();
                    const painted = () => resolve(performance.now() - pressed);
                    requestAnimationFrame(() => setTimeout(painted));
                });
                observer.observe(document.body, {subtree: true, childList: true, attributes: true});
                document.getElementById("record").click();
            })""",
            FEEDBACK,
        )
        return milliseconds / 1000

    def upload(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Upload a recording")
        chooser.value.set_files(path)

    def wait_for_feedback(self):
        feedback = self.frame.locator(FEEDBACK)
        feedback.wait_for()
        return feedback

    def reload(self):
        """Reload Oracy's frame alone, with no new launch."""
        with self.frame.expect_navigation():
            self.frame.evaluate("setTimeout(() => location.reload())")
        self.frame.locator("#page h1").wait_for()
