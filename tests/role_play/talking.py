"""A conversation through its addresses, with the worker's part done in this process."""

import re
from urllib.parse import urlencode
from uuid import uuid4

from django.urls import reverse

from assessment.dialogue import card_rows, parse_role_play
from speaking.models.conversations import Conversation
from speaking.services import clerk, scoring
from speaking.services.accommodations import accommodate
from tests.browser.call import booking
from tests.speaking.classroom import drain

HOTEL = {"kind": "role_play", "scenario": "hotel"}


def let_type(room, tab):
    accommodate(teacher=room.teaches, student=tab.membership, types=True, stammer=False)


def start(tab):
    item = tab.assignment.current_items()[0]
    return tab.post(reverse("web:converse", args=[item.pk]))


class Talk:
    def __init__(self, tab, response=None):
        response = response or start(tab)
        assert response.status_code == 200, response.text
        self.tab, self.page = tab, response.text
        self.pk = int(re.search(r'data-conversation="(\d+)"', self.page)[1])
        self.latest = int(re.search(r'data-latest="(\d+)"', self.page)[1])

    @property
    def row(self):
        return Conversation.objects.get(pk=self.pk)

    @property
    def card(self):
        task = parse_role_play(self.row.spec)
        return dict(card_rows(task.scenario, task.goal))

    def send(self, said, **changes):
        """Text is typed, and bytes are a recording."""
        query = {"id": uuid4().hex, "turn": self.latest + 1, "typed": isinstance(said, str)}
        url = f"{reverse('web:turns', args=[self.pk])}?{urlencode(query | changes)}"
        return self.tab.put(url, said)

    def say(self, said):
        sent = self.send(said)
        assert sent.status_code == 202, sent.text
        drain(clerk.answer_next_turn)
        self.latest += 1
        return self.tab.get(sent.json()["resultUrl"]).json()

    def book(self):
        for turn in booking(self.card):
            assert not self.say(turn)["ended"]
        assert self.say("Yes, that's right.")["ended"]
        return self.marked()

    def end(self):
        return self.tab.post(reverse("web:end-conversation", args=[self.pk]))

    def marked(self):
        drain(scoring.score_next_take)
        return self.row.submission
