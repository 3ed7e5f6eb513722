"""A person at the sandbox, over plain HTTP. It does by hand what the pages' scripts would do."""

from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

import requests

TIMEOUT_S = 120


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.response, self.elements = response, []
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        self.elements.append({**dict(attributes), "tag": tag, "text": ""})

    def handle_data(self, data):
        if self.elements:
            self.elements[-1]["text"] += data.strip()

    def all(self, tag, **wanted):
        wanted = {name.replace("_", "-"): value for name, value in wanted.items()} | {"tag": tag}
        return [element for element in self.elements if wanted.items() <= element.items()]

    def one(self, tag, **wanted):
        found = self.all(tag, **wanted)
        assert len(found) == 1, self.response.text
        return found[0]

    def address(self, relative):
        return urljoin(self.response.url, relative)

    @property
    def fields(self):
        return {field["name"]: field["value"] for field in self.all("input", type="hidden")}


class Visitor:
    def __init__(self, sandbox_url, username):
        self.username = username
        self.http = requests.Session()
        home = self.get(sandbox_url)
        door = home.address(home.one("button", data_user=username)["formaction"])
        self.course_url = self.post(door, home.fields).response.url

    def get(self, url):
        return Page(self.http.get(url, timeout=TIMEOUT_S))

    def post(self, url, fields, **options):
        page = Page(self.http.post(url, fields, timeout=TIMEOUT_S, **options))
        # Like Chromium, count loopback as secure.
        for cookie in self.http.cookies:
            cookie.secure = False
        return page

    def submit(self, page, **options):
        return self.post(page.address(page.one("form")["action"]), page.fields, **options)

    def begin(self, activity, review=None):
        """The sandbox's page that posts the login to the tool. None adds an activity."""
        path = f"activities/{activity}/launch/" if activity else "add/select/"
        return self.get(self.course_url + path + (f"?review={review}" if review else ""))

    def log_in(self, activity, review=None):
        """The address at the LMS that the tool's login sends her to."""
        return self.submit(self.begin(activity, review)).one("form")["data-next"]

    def authorize(self, activity, review=None):
        """The sandbox's page that posts the launch to the tool."""
        return self.get(self.log_in(activity, review))

    def launch(self, activity):
        """The tool's answer to the launch, not followed."""
        return self.submit(self.authorize(activity), allow_redirects=False).response

    def ticket(self, activity):
        answer = self.launch(activity)
        assert answer.status_code == 303, answer.text
        return urlsplit(answer.headers["Location"]).fragment

    def gradebook(self):
        return self.get(f"{self.course_url}gradebook/")

    def grade(self, activity, username=None):
        cell = self.gradebook().one(
            "td", data_activity=activity, data_user=username or self.username
        )
        return None if cell["text"] == "–" else float(cell["text"])

    def change_column(self, column_id, **fields):
        token = {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]}
        fields = {name.replace("_", "-"): value for name, value in fields.items()}
        return self.post(f"{self.course_url}gradebook/{column_id}/", token | fields).response
