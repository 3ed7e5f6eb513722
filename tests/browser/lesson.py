"""An activity of one test's own in the shared sandbox, so that no test sees another's takes."""

import json
from uuid import uuid4

from tests.stack import wait_until


class Lesson:
    """It starts with the tasks of the sample unit `unit`, or with none.

    Given a `slug`, it is an activity that the test has added in the sandbox.
    """

    def __init__(self, stack, browser, unit="my-day", slug=None, family="moodle"):
        self.stack, self.browser, self.slug = stack, browser, slug or f"lesson-{uuid4().hex}"
        self.url = stack.url_of(family)
        [(self.course_id,)] = stack.rows(
            "SELECT c.id FROM sandbox_course c JOIN sandbox_site s ON s.id = site_id"
            " WHERE family = ? AND label = 'ENG1'",
            family,
        )
        if not slug:
            custom = json.dumps({"oracy_unit": unit} if unit else {})
            activity = self._add("sandbox_activity", slug=self.slug, title=self.slug, custom=custom)
            self._add("sandbox_column", activity_id=activity, label=self.slug)

    def _add(self, table, **changes):
        """Add a row that is like the course's first, and return its id."""
        names = [row[1] for row in self.stack.rows(f"PRAGMA table_info({table})") if row[1] != "id"]
        columns = ", ".join(f'"{name}"' for name in names)
        values = ", ".join("?" if name in changes else f'"{name}"' for name in names)
        [(added,)] = self.stack.rows(
            f"INSERT INTO {table} ({columns}) SELECT {values} FROM {table}"
            " WHERE course_id = ? ORDER BY id LIMIT 1 RETURNING id",
            *(changes[name] for name in names if name in changes),
            self.course_id,
        )
        return added

    def enter(self, user, page=None):
        return self.browser.enter(self.url, user, self.slug, page)

    def start(self, user="mei", page=None):
        """Enter as a student, past the microphone check."""
        visit = self.enter(user, page)
        visit.skip_check()
        return visit

    def takes(self):
        """The name of the student of each take that the server has."""
        rows = self.stack.rows(
            "SELECT p.name FROM speaking_submission s"
            " JOIN speaking_person p ON p.id = s.student_id"
            " JOIN speaking_attempt t ON t.id = s.attempt_id"
            " JOIN speaking_assignment a ON a.id = t.assignment_id WHERE a.title = ?",
            self.slug,
        )
        return [name for (name,) in rows]

    def gradebook(self, user):
        """Wait for a grade on the sandbox's gradebook page, as whoever last entered sees it."""
        page = self.browser.context.new_page()

        def grade():
            page.goto(f"{self.url}courses/{self.course_id}/gradebook/")
            return page.inner_text(f"td[data-activity={self.slug}][data-user={user}]").strip("–")

        with page:
            return float(wait_until(grade))
