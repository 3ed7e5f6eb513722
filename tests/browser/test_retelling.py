"""A clip is set, heard once and retold, and the teacher releases the grade."""

import re

from playwright.sync_api import expect

from tests.browser import probes
from tests.browser.lesson import Lesson
from tests.speech import speak
from tests.stack import wait_until

STORY = "Tom missed the bus this morning. He borrowed a bicycle from his sister."
RETOLD = "Tom was too late for the bus, so he took his sister's bike and rode it to school."


def test_a_student_retells_a_clip_and_her_teacher_releases_the_grade(stack, browser):
    lesson = Lesson(stack, browser, unit=None)
    teacher = lesson.enter("teacher")
    teacher.press("Open answer")
    teacher.page.keyboard.insert_text("Retell the story.")
    with teacher.page.expect_file_chooser() as chooser:
        teacher.press("Add a picture, sound or video")
    chooser.value.set_files(probes.recording(browser, speak(STORY)))
    teacher.frame.get_by_label("only once in each try").check()
    teacher.press("Write down what the clip says")
    points = teacher.frame.get_by_label("Key points")
    expect(points).to_have_value(re.compile("bicycle"))
    assert "missed the bus" in teacher.frame.get_by_label("Source text").input_value()
    points.fill("Tom missed the bus.\nTom used his sister's bicycle.\nIt was snowing hard.")
    teacher.press("Save")
    teacher.frame.get_by_role("link", name="Marking").wait_for()

    student = lesson.start("mei")
    once = student.sheet.locator("[data-once=clip]")
    browser.context.route("**/clip", lambda route: route.abort(), times=1)
    student.press("Play the clip")
    expect(once).to_contain_text("your play is not used")
    student.press("Play the clip")
    wait_until(lambda: once.locator("audio").evaluate("audio => audio.currentTime") > 1)
    expect(once).to_have_attribute("data-chance", "used")

    def is_spent():
        student.reload()
        return once.get_attribute("data-chance") == "used"

    wait_until(is_spent)
    expect(once.get_by_role("button")).to_have_count(0)

    student.record(speak(RETOLD))
    feedback = student.wait_for_feedback()
    expect(feedback).to_contain_text("Your teacher will give you the mark.")
    expect(feedback.locator("[data-transcript]")).to_contain_text("late for the bus")
    expect(feedback.locator("[data-key-points] li").last).to_contain_text("Missed")
    assert not re.search("snowing|borrowed|data-mark=", student.frame.content())
    with student.page.expect_response(lambda r: "denoised" in r.url and r.status == 200):
        student.press("Listen with less noise")

    teacher = lesson.enter("teacher")
    teacher.press("Marking")
    teacher.frame.locator("[data-queue] a[href*='/takes/']").first.click()
    teacher.frame.locator("[data-review][data-ready]").wait_for()
    expect(teacher.frame.locator("[data-key-points]")).to_contain_text("It was snowing hard.")
    with teacher.page.expect_response("**/denoised"):
        teacher.press("With less noise")
    grades = "SELECT value FROM speaking_grade g JOIN speaking_assignment a ON a.id = assignment_id"
    assert stack.rows(f"{grades} WHERE title = ? AND value IS NOT NULL", lesson.slug) == []
    teacher.press("Save and go on")

    grade = lesson.gradebook("mei")
    student.page.bring_to_front()
    student.reload()
    assert grade > 30 and abs(probes.mark_of(student.wait_for_feedback()) - grade) < 1
    expect(student.sheet.locator("[data-rubric]")).to_contain_text("Vocabulary")
