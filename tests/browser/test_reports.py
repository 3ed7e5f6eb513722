"""Reports and surveys in a real browser, inside the LMS's frame."""

import openpyxl
from playwright.sync_api import expect

from tests.browser.lesson import Lesson


def test_a_teacher_exports_the_sample_report_and_a_student_answers_her_survey(stack, browser):
    lesson = Lesson(stack, browser)
    teacher = lesson.enter("teacher")
    teacher.press("Reports")
    teacher.press("Sample class (made-up data)")
    expect(teacher.frame.locator("[data-progress] circle")).to_have_count(6)
    with teacher.page.expect_download() as download:
        teacher.press("Everything, as an Excel workbook")
    with download.value.path().open("rb") as file:
        assert openpyxl.load_workbook(file).worksheets[0].max_row == 25

    teacher.press("Surveys")
    teacher.press("Write my own")
    teacher.frame.get_by_label("Title").fill("Today")
    teacher.frame.get_by_label("Question or statement").fill("I feel ready.")
    teacher.press("Add a question")
    expect(teacher.frame.get_by_role("heading", name="Question 2")).to_be_focused()
    teacher.frame.get_by_label("Kind").last.select_option("text")
    teacher.frame.get_by_label("Question or statement").last.fill("Why?")
    teacher.page.keyboard.press("Enter")
    try:
        teacher.press("Open now")
        expect(teacher.frame.get_by_role("button", name="Close now")).to_be_visible()
        # No survey is shown while a clock runs, as one from an earlier test may.
        stack.rows("UPDATE speaking_turn SET ends_at = created_at WHERE ends_at IS NOT NULL")
        mei, omar = lesson.enter("mei"), lesson.enter("omar")
        omar.press("Skip this survey")
        omar.skip_check()
        mei.page.bring_to_front()
        mei.frame.get_by_label("Agree", exact=True).check()
        mei.press("Send my answers")
        mei.press("Go to my tasks")
        mei.skip_check()
        replies = "SELECT answers FROM speaking_reply WHERE round_id IN (SELECT r.id FROM"
        replies += " speaking_round r JOIN speaking_survey s ON s.id = survey_id WHERE title = ?)"
        assert set(stack.rows(replies, "Today")) == {("[3, null]",), (None,)}
    finally:
        # Other tests' students are in this course too.
        stack.rows("UPDATE speaking_round SET closed_at = opened_at WHERE closed_at IS NULL")
