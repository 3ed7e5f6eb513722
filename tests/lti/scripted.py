"""A small server that says what it is told to, for answers that the sandbox never gives."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest


@dataclass
class Answer:
    status: int = 200
    body: object = ""
    headers: tuple = ()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, body))
        answer = self.server.answers.get(urlsplit(self.path).path, Answer(404))
        if answer is None:
            self.server.closing.wait()
            return
        self.send_response_only(answer.status)
        for header in answer.headers:
            self.send_header(*header)
        self.end_headers()
        text = answer.body if isinstance(answer.body, str) else json.dumps(answer.body)
        self.wfile.write(text.encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def scripted():
    """`answers` are by path, and None never comes. `requests` are (path, body)."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.answers = {"/token": Answer(body={"access_token": "t", "expires_in": 3600})}
        server.requests, server.closing = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()
