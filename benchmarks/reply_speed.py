"""Times a role-play's reply in the browser, and the peer on the same turns, in one run."""

import tempfile
import time
from itertools import cycle
from pathlib import Path

from assessment.audio import RATE
from assessment.dialogue import parse_scenario
from benchmarks.peer import Peer
from benchmarks.speed import ratio
from tests.browser.call import COUNT_SOUNDS, UNIT, Call
from tests.browser.driver import chromium
from tests.browser.lesson import Lesson
from tests.speech import speak, write_audio
from tests.stack import Stack, wait_until

CITIES = parse_scenario("hotel").slots[0].choices
ROOMS = ("single", "double", "twin")
TIMED_STOP = """(button) => new Promise((resolve) => {
    const [before, pressed] = [window.sounds.length, performance.now()];
    const look = () => before < window.sounds.length
        ? resolve(window.sounds[before] - pressed) : setTimeout(look, 50);
    button.click();
    look();
})"""
UNMADE_LINES = "SELECT 1 FROM speaking_clerkline WHERE tries_left > 0 OR lease_until IS NOT NULL"


def browser_row(peer: Peer) -> list[str]:
    """Each turn changes the booking, so each reply has a sentence that was never said before."""
    timings, lengths = [], []
    with tempfile.TemporaryDirectory() as home, Stack(home) as stack, chromium(home) as browser:
        browser.context.add_init_script(COUNT_SOUNDS)
        visit = Lesson(stack, browser, UNIT).start()
        visit.press("Start the conversation")
        call = Call(visit)
        call.replies.wait_for()
        for city, room in zip(CITIES, cycle(ROOMS)):
            wait_until(lambda: not stack.rows(UNMADE_LINES))
            samples = speak(f"No, I would like a {room} room in {city}, please.")
            visit.speak(samples, call.button)
            ours = call.button.evaluate(TIMED_STOP) / 1000
            if city not in call.replies.last.inner_text():
                print(f"The clerk did not take {city}. The turn is timed all the same.")
            time.sleep(2)  # The rest of the reply would slow the peer.
            timings.append((ours, peer.seconds(write_audio(Path(home, "turn.webm"), samples))))
            lengths.append(len(samples) / RATE)
    seconds = sum(lengths) / len(lengths)
    return ratio(
        f"From pressing stop to the clerk's first sound, for a {seconds:.1f} s turn", timings
    )
