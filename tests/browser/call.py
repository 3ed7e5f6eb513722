"""A role-play in the browser."""

from tests.speech import speak

UNIT = "getting-things-done"
COUNT_SOUNDS = """
    const play = HTMLMediaElement.prototype.play;
    window.sounds = [];
    HTMLMediaElement.prototype.play = function () {
        return play.call(this).then(() => window.sounds.push(performance.now()));
    };"""


def booking(card):
    """What a good student says, turn by turn, for a hotel's card."""
    return [
        f"I would like a {card['Room type']} room in {card['City']}, please.",
        f"From {card['Check-in']} to {card['Check-out']}.",
    ]


class Call:
    """The conversation on the sheet that is shown."""

    def __init__(self, visit):
        self.visit, self.sheet = visit, visit.sheet
        self.button = self.sheet.locator("[data-action=record]")
        self.replies = self.sheet.locator("[data-log] [data-reply]")

    @property
    def card(self):
        labels, values = (self.sheet.locator(f"[data-goal] {tag}") for tag in ("dt", "dd"))
        return dict(zip(labels.all_inner_texts(), values.all_inner_texts(), strict=True))

    def say(self, words):
        """Returns the reply."""
        count = self.replies.count()
        self.visit.speak(speak(words), self.button)
        self.button.click()
        return self.replies.nth(count).inner_text()
