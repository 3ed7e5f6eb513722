"""A whole term in each LMS, from connecting it to copying the course for the next one."""

import csv
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import probes
from tests.browser.driver import Visit
from tests.browser.lesson import Lesson
from tests.speech import speak
from tests.stack import Stack, wait_until

TEXTS = ["The bus leaves at seven.", "We walk home after school."]
SLUG = "week-one"


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """A term changes the whole course, so it shares no server with other tests."""
    with Stack(tmp_path_factory.mktemp("term")) as running:
        yield running


def days_ahead(days):
    return f"{datetime.now() + timedelta(days):%Y-%m-%dT%H:%M}"


class Term(Lesson):
    def __init__(self, stack, browser, family):
        super().__init__(stack, browser, slug=SLUG, family=family)
        self.page = browser.context.new_page()

    def sign_in(self, user, path=""):
        self.page.goto(self.url)
        self.page.click(f"[data-user={user}]")
        self.page.goto(f"{self.url}courses/{self.course_id}/{path}")

    def framed(self):
        self.page.frame_locator("#tool").locator("#page h1").wait_for()
        return Visit(self.browser, self.page, self.page.frame("tool"))

    def open(self, user):
        return self.enter(user, self.page)

    def cell(self, user):
        """By now the teacher is signed in to the LMS."""
        address = f"{self.url}courses/{self.course_id}/gradebook/"
        self.page.goto(address)
        text = self.page.inner_text(f"td[data-activity={SLUG}][data-user={user}]").strip("–")
        return float(text) if text else None

    def expect_grade(self, user, grade):
        self.sign_in("teacher")
        wait_until(lambda: self.cell(user) == pytest.approx(grade, abs=0.06))

    def read(self, student):
        student.upload(probes.recording(self.browser, speak(student.text)))
        return student.wait_for_feedback()

    def connect(self):
        page = self.page
        page.goto(self.url)
        page.get_by_role("button", name="Open Oracy’s admin").click()
        page.wait_for_url("**/admin/")
        page.goto(f"{self.stack.lms_url}/admin/lti/invitation/add/")
        page.fill("#id_name", "This term")
        page.select_option("#id_school", index=1)
        page.click("[name=_save]")
        link = page.locator("#link").evaluate("link => link.value ?? link.textContent")
        page.goto(f"{self.url}tools/")
        page.fill("input[name=url]", link.strip())
        page.get_by_role("button", name="Add LTI Advantage").click()
        expect(page.locator("[data-tool]")).to_have_count(2)
        card = page.locator("[data-tool]").last
        tool = card.get_attribute("data-tool")
        card.get_by_label("Active").check()
        with page.expect_navigation():
            card.get_by_role("button", name="Save").click()
        return tool

    def set_work(self, tool):
        self.sign_in("teacher")
        self.page.get_by_role("link", name=f"Add with tool {tool}").click()
        teacher = self.framed()
        teacher.press("Build a new unit")
        teacher.frame.get_by_role("heading", name="A new unit").wait_for()
        teacher.frame.get_by_label("Title").fill("Week one")
        teacher.frame.get_by_label("Paste a list").fill("\n".join(TEXTS))
        teacher.press("Add these lines")
        expect(teacher.frame.locator("[data-cards] > li")).to_have_count(2)
        for button in ("Save and continue", "Add to the course", "Save and return to course"):
            teacher.press(button)
        self.page.wait_for_selector(f"a[data-activity={SLUG}]")


@pytest.mark.parametrize("family", ["moodle", "canvas"])
def test_a_whole_term_on_moodle_or_canvas(school, browser, family):
    term = Term(school, browser, family)
    page = term.page
    term.set_work(term.connect())

    # The roster brings the class before anyone has come. She asks how they feel.
    teacher = term.open("teacher")
    teacher.press("Students")
    wait_until(lambda: teacher.reload() or "Kenji" in teacher.frame.inner_text("#page"))
    teacher.press("Surveys")
    teacher.press("Use")
    teacher.frame.get_by_label("Title").press("Enter")
    teacher.press("Open now")
    teacher.frame.get_by_role("button", name="Close now").wait_for()

    # Mei does it all, and doubts her second mark.
    mei = term.open("mei")
    mei.press("Skip this survey")
    mei.skip_check()
    first = probes.mark_of(term.read(mei))
    mei.press("Next task")
    second = probes.mark_of(term.read(mei))
    mei.sheet.locator("[data-action=ask-teacher]").click()
    mei.sheet.locator("[data-asked]").wait_for()
    term.expect_grade("mei", (first + second) / 2)

    # Her teacher comes from the gradebook, and later marks the take from the queue.
    page.click(f"a[data-review={SLUG}-mei]")
    teacher = term.framed()
    expect(teacher.frame.locator("h1")).to_contain_text("Mei")
    teacher = term.open("teacher")
    teacher.press("Marking")
    teacher.press("Start listening")
    teacher.frame.locator("[data-review][data-ready]").wait_for()
    page.keyboard.press("m")
    page.keyboard.type("60")
    page.keyboard.press("Enter")
    teacher.frame.locator("[data-saved]").wait_for()
    term.expect_grade("mei", (first + 60) / 2)

    # She gives Mei another grade in the LMS. Then the work closes, but Omar has an extension.
    column = page.locator("form.column", has=page.locator(f"td[data-activity={SLUG}]"))
    column.locator("[name=override-mei]").fill("99")
    with page.expect_navigation():
        column.get_by_role("button", name="Save").click()
    teacher = term.open("teacher")
    teacher.press("Change the settings")
    teacher.frame.get_by_text("Dates", exact=True).click()
    teacher.frame.get_by_label("Closes", exact=True).fill(days_ahead(-2))
    teacher.press("Save")
    teacher.press("Students")
    teacher.press("Omar Haddad")
    teacher.frame.get_by_text("An extension, or more tries").click()
    teacher.frame.get_by_label("Closes", exact=True).fill(days_ahead(2))
    teacher.press("Save")
    teacher.frame.locator("[data-outcome]").wait_for()
    teacher.press("Hold these marks")
    teacher.frame.locator("[data-hold=held]").wait_for()

    omar = term.open("omar")
    omar.press("Skip this survey")
    omar.skip_check()
    omar.upload(probes.recording(browser, speak(omar.text)))
    wait_until(lambda: school.rows("SELECT 1 FROM speaking_grade WHERE delivery = 'held'"))
    term.sign_in("teacher")
    assert term.cell("omar") is None

    # She accepts the rest, releases his marks, and sends everything again.
    teacher = term.open("teacher")
    teacher.press("Marking")
    teacher.frame.get_by_role("button", name="Accept the").click()
    teacher.frame.locator("[data-empty]").wait_for()
    teacher.press("Students")
    teacher.press("Omar Haddad")
    teacher.press("Release these marks")
    teacher.frame.locator("[data-hold=shown]").wait_for()
    teacher.press("Back to the class")
    teacher.press("Gradebook")
    teacher.press("Send all again")
    teacher.frame.locator("[data-outcome]").wait_for()
    left = teacher.frame.locator("[data-delivery=left]")
    wait_until(lambda: teacher.reload() or left.count())
    expect(left).to_contain_text("It shows 99 out of 100")

    teacher.press("Reports")
    with page.expect_download() as download:
        teacher.frame.get_by_role("button", name="Students").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert any(row[0].startswith("Omar") for row in csv.reader(file))
    term.expect_grade("omar", first / 2)
    assert (term.cell("mei"), term.cell("kenji")) == (99, None)

    # Next term's copy has the tasks, is open again, and holds nobody's work.
    term.sign_in("teacher")
    page.get_by_role("button", name="Copy this course").click()
    page.get_by_role("heading", name="(copy)").wait_for()
    term.course_id = page.url.rstrip("/").rpartition("/")[2]
    term.sign_in("mei")
    page.click(f"a[data-activity={SLUG}]")
    mei = term.framed()
    mei.skip_check()
    assert mei.text == TEXTS[0]
    term.expect_grade("mei", probes.mark_of(term.read(mei)) / 2)
    assert term.cell("omar") is None
