"""A lesson: a dead microphone on the live board, typed answers, and a request to listen."""

import numpy as np
from playwright.sync_api import expect

from tests.speech import RATE


def test_a_student_with_a_dead_microphone_is_seen_and_then_types(lesson):
    student = lesson.enter("omar")
    assert student.check_microphone(np.zeros(RATE, np.float32)) == "silent"
    teacher = lesson.enter("teacher")
    teacher.press("Live")
    seat = teacher.frame.locator("[data-state=microphone] a")
    expect(seat).to_contain_text("The microphone hears nothing")

    seat.click()
    teacher.frame.get_by_text("Private settings").click()
    teacher.frame.get_by_label("May type answers").check()
    teacher.press("Save")
    expect(teacher.frame.locator("[data-outcome]")).to_be_focused()
    try:
        student.reload()
        box = student.frame.get_by_label("Type your answer")
        first = student.text
        box.fill(first)
        student.press("Task 2")
        expect(box).to_have_value("")
        student.press("Task 1")
        expect(box).to_have_value(first)
        box.press("Control+Enter")
        expect(student.wait_for_feedback().locator("[data-mark]")).to_contain_text("100")
        expect(box).to_have_value("")

        student.press("My results")
        student.press(lesson.slug)
        student.frame.get_by_text("Ask my teacher to look").click()
        student.frame.get_by_label("A note for your teacher").fill("Is this right?")
        student.press("Ask")
        expect(student.frame.locator("[data-asked]")).to_be_focused()

        teacher.press("Back to the class")
        teacher.press("Change the settings")
        teacher.frame.get_by_text("Timers", exact=True).click()
        teacher.frame.get_by_label("Seconds to answer").fill("3")
        teacher.press("Save")
        teacher.press("Marking")
        expect(teacher.frame.locator("[data-queue]")).to_contain_text("Is this right?")

        student.press("Back to my results")
        student.press("Back to my tasks")
        student.press("Task 2")
        student.press("Start the task")
        box.fill(student.text)
        expect(student.wait_for_feedback().locator("[data-mark]")).to_contain_text("100")
        assert lesson.takes() == ["Omar Haddad"] * 2
    finally:
        # The setting is for the whole course, which other tests share.
        lesson.stack.rows("DELETE FROM speaking_accommodation")
