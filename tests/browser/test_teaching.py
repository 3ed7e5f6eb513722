"""A teacher sets texts, and marks what the machine could not."""

import numpy as np
from playwright.sync_api import expect

from tests.browser import probes
from tests.browser.lesson import Lesson
from tests.speech import RATE, speak
from tests.stack import wait_until

MARKUP = 'Read <b>this</b> and <img src="x"> aloud.'


def test_after_two_refusals_her_teacher_marks_the_take(lesson):
    student = lesson.start("sofia")
    student.record(np.zeros(2 * RATE, np.float32))
    expect(student.wait_for_feedback()).to_contain_text("could not hear anyone")
    expect(student.sheet).to_contain_text("This did not use a try.")
    assert student.frame.locator("[data-action=ask-teacher]").count() == 0

    student.record(speak("Yellow trains never stop near the old harbour."))
    expect(student.wait_for_feedback()).to_contain_text("did not sound like this text")
    expect(student.sheet).to_contain_text("5 tries left")
    student.press("Send it to my teacher")
    expect(student.sheet).to_contain_text("Your teacher has this recording.")

    teacher = lesson.enter("teacher")
    teacher.press("Open the queue")
    expect(teacher.frame.locator("[data-section=ear]")).to_contain_text("Sofía Reyes")
    teacher.press("Start listening")
    wait_until(lambda: teacher.frame.locator("audio").evaluate("audio => audio.readyState") > 0)
    teacher.frame.get_by_label("Your mark").fill("80")
    teacher.frame.get_by_label("Comment for the student").fill("I could <i>hear</i> you.")
    teacher.press("Save and go on")
    expect(teacher.frame.locator("[data-queue]")).to_contain_text("Nothing is waiting for you")

    assert lesson.gradebook("sofia") == 20
    student.reload()
    student.press("Task 1 done")
    expect(student.sheet).to_contain_text("I could <i>hear</i> you.")


def test_a_teacher_sets_texts_and_tries_them_and_markup_stays_text(stack, browser):
    lesson = Lesson(stack, browser, unit=None)
    expect(lesson.enter("mei").frame.locator("[data-not-ready]")).to_be_visible()

    teacher = lesson.enter("teacher")
    teacher.press("Save")
    expect(teacher.frame.locator("form [data-problem]")).to_be_focused()
    for text in ("Good morning, everyone.", MARKUP):
        teacher.press("Read aloud")
        teacher.page.keyboard.insert_text(text)
    teacher.press("Save")
    expect(teacher.frame.locator("[data-class]")).to_contain_text(MARKUP)
    teacher.press("Change the settings")
    teacher.frame.get_by_label("Tries at each task").fill("1")
    teacher.press("Save")

    teacher.press("Try it as a student")
    teacher.skip_check()
    teacher.upload(probes.recording(browser, speak(teacher.text)))
    expect(teacher.wait_for_feedback()).to_have_attribute("data-feedback", "scored")
    assert teacher.frame.locator("[data-grade]").count() == 0

    student = lesson.start("mei")
    student.upload(probes.recording(browser, speak(student.text)))
    student.wait_for_feedback()
    expect(student.button).to_be_disabled()
    student.press("Next task")
    assert student.text == MARKUP
    assert student.frame.locator("main :is(b, img[src=x])").count() == 0


def test_a_student_is_told_when_the_texts_change_while_she_reads(lesson):
    student = lesson.start("mei")
    old = probes.recording(lesson.browser, speak(student.text))
    teacher = lesson.enter("teacher")
    teacher.press("Edit the tasks")
    teacher.frame.get_by_label("Text to read").first.fill("Good morning, everyone.")
    teacher.press("Save")
    teacher.frame.locator("[data-class]").wait_for()

    student.upload(old)

    expect(student.frame.get_by_role("alert")).to_contain_text("changed the tasks")
    assert student.text == "Good morning, everyone."
