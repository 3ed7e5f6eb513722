"""A teacher gets through her queue with no mouse."""

from playwright.sync_api import expect

from tests.browser import probes
from tests.speech import speak
from tests.stack import wait_until

COMMENT = "Now say 1 more, and smile."


def tab_to(visit, name):
    for _ in range(60):
        visit.page.keyboard.press("Tab")
        if visit.frame.evaluate("document.activeElement.textContent.trim()").startswith(name):
            return
    raise AssertionError(f"The Tab key never reached {name}.")


def test_a_teacher_reviews_by_keyboard_alone_and_accepts_the_rest(lesson):
    recording = None
    for user in ("sofia", "mei"):
        student = lesson.start(user)
        recording = recording or probes.recording(lesson.browser, speak(student.text))
        student.upload(recording)
        student.wait_for_feedback()
    student.sheet.locator("[data-action=ask-teacher]").click()
    student.sheet.locator("[data-asked]").wait_for()

    teacher = lesson.enter("teacher")
    frame, press = teacher.frame, teacher.page.keyboard.press
    frame.locator("h1").focus()
    tab_to(teacher, "Open the queue")
    press("Enter")
    expect(frame.locator("[data-section=ear]")).to_contain_text("asked you to listen")
    tab_to(teacher, "Start listening")
    press("Enter")
    frame.locator("[data-review][data-ready]").wait_for()
    expect(frame.locator(".shortcuts")).to_contain_text("jump to a word")

    def audio(name):
        return frame.locator("[data-take-audio]").evaluate(f"audio => audio.{name}")

    third = frame.locator("[data-word='2']")
    for _ in range(3):
        press("ArrowRight")
    expect(third).to_be_focused()
    start = float(third.get_attribute("data-start"))
    wait_until(lambda: start - 0.2 < audio("currentTime") <= start)
    press("Space")
    wait_until(lambda: audio("currentTime") > start)

    press("3")
    expect(third).to_have_class("word mispronounced judged")
    expect(third).to_be_focused()

    seconds = lesson.browser.say(speak("Well done."))
    press("v")
    expect(teacher.button).to_have_attribute("data-state", "recording")
    teacher.page.wait_for_timeout(seconds * 1000)
    press("v")
    expect(frame.locator("[data-changing=history]")).to_contain_text("Spoke a comment")

    press("c")
    teacher.page.keyboard.type(COMMENT)
    press("Escape")
    press("n")
    expect(frame.locator("#trouble")).to_contain_text("not saved yet")
    tab_to(teacher, "Sign out")
    press("m")
    teacher.page.keyboard.type("64")
    press("Enter")
    expect(frame.locator("[data-saved]")).to_contain_text("64 out of 100")
    expect(frame.locator("h1")).to_have_text("Sofía Reyes")

    frame.locator("[data-review][data-ready]").wait_for()
    press("q")
    frame.locator("[data-queue]").wait_for()
    tab_to(teacher, "Accept the")
    press("Enter")
    expect(frame.locator("[data-outcome]")).to_contain_text("You accepted 1 mark.")
    expect(frame.locator("[data-empty]")).to_be_visible()

    student.page.bring_to_front()
    student.reload()
    student.press("Task 1 done")
    expect(student.sheet.locator("[data-mark]")).to_have_text("64 out of 100")
    expect(student.sheet.locator("[data-comments]")).to_contain_text(COMMENT)
    expect(student.sheet.locator("[data-word='2']")).to_have_class("word mispronounced judged")
    with student.page.expect_response("**/comments/*/audio") as played:
        student.press("Hear the comment")
    assert played.value.ok
