"""Turns made from patterns.txt, for all that the corpus lacks.

There, `== 4 inform after <ask_room>` heads patterns with their weight, their intent and what the
clerk has just said. `name:` heads a rule, and `<name>` stands for any of its lines.
`(a|b|)` is a choice, and `[tag words]` a slot.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from assessment.closed import english
from assessment.closed.kinship import parts_of_speech
from assessment.dialogue.training.fit import Example
from assessment.dialogue.training.sgd import read
from assessment.dialogue.understanding import places
from assessment.dialogue.understanding.chain import Span, spans_of
from assessment.dialogue.understanding.layout import History, Role, Vocabulary, Words
from assessment.dialogue.understanding.words import spoken_words
from assessment.text import calendar, numbers
from assessment.text.dictionary import look_up
from assessment.training.corpus import read_takes

_COMMON_PIECES = 12_000
_EARLIER_TURNS = 2_000
"""Histories are drawn from this many turns, since each costs a pass of the encoder."""
_NAMES = (
    "anna maria mei wei li wang zhang chen liu yuki hiro tanaka sato kim park min ji nguyen linh "
    "ahmed fatima omar aisha ali hassan priya raj patel singh ivan olga petrov carlos sofia garcia "
    "lopez silva joao pierre marie hans muller giulia rossi kofi amara okafor mehmet yilmaz smith "
    "brown green white young king rose lily may april june will mark bill grace hope jack tom"
)
_SYLLABLES = [a + b for a in [*"bdfghjklmnprstvwyz", "sh", "ch", "x"] for b in "aeiou"]


def _from_snips(data: Path) -> dict[str, list[str]]:
    """Its towns and people, and its requests about other things than a booking."""
    found = defaultdict(set)
    for row in read(data / "snips/train.jsonl.gz"):
        for slot, start, stop in spans_of(row["tags"]):
            found[slot].add(" ".join(spoken_words(" ".join(row["tokens"][start:stop]))))
        if row["intent"] != "BookRestaurant" and len(row["tokens"]) < 10:
            found["off_topic"].add(" ".join(spoken_words(" ".join(row["tokens"]))))
    return {slot: sorted(filter(None, values)) for slot, values in found.items()}


def _sentences(data: Path) -> list[str]:
    """Everyday sentences about anything, less those that could answer a clerk."""
    texts = {" ".join(spoken_words(take.text)) for take in read_takes(data, "train")}
    answering = r"(yes|no|ok|thank|sorry|hello|good|how much|i don't (know|understand))"
    return sorted(text for text in texts if text.count(" ") > 1 and not re.match(answering, text))


def _values(data: Path, vocabulary: Vocabulary, rng: random.Random) -> dict[str, list[str]]:
    snips = _from_snips(data)
    cities, regions = ([" ".join(w) for w in each] for each in (places.cities(), places.regions()))
    taken = {*cities, *regions, *calendar.MONTHS, *english.TIMES, *english.NUMBERS}
    taken |= english.FUNCTION_WORDS | english.ADVERBS
    pieces = [vocabulary.tokenizer.id_to_token(number) or "" for number in range(_COMMON_PIECES)]
    words = [w for w in pieces if w.isalpha() and len(w) > 2 and w not in taken and look_up(w)]
    noun, verb, adjective = (
        [word for word in words if part in parts_of_speech(word)]
        for part in ("NOUN", "VERB", "ADJ")
    )
    made_up = ["".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4))) for _ in range(2000)]
    names = [*_NAMES.split() * 8, *made_up[:500], *(w for w in words if not parts_of_speech(w))]
    keys = "asdfghjklqwrtzxcvbnmpu"
    return {
        "city": [*cities * 5, *regions, *snips["city"], *made_up[1700:]],
        "some_city": cities[::60],
        "region": regions,
        "person": [*names, *(" ".join(rng.sample(names, 2)) for _ in names), *snips["artist"]],
        "off_topic": snips["off_topic"],
        "sentence": _sentences(data),
        "noun": noun,
        "verb": verb,
        "adjective": adjective,
        "word": noun + verb + adjective,
        "gibberish": ["".join(rng.choices(keys, k=rng.randint(2, 7))) for _ in range(2000)],
        "gibberish_word": made_up[500:1700],
        "month": list(calendar.MONTHS),
        "weekday": list(calendar.WEEKDAYS),
        "number": [numbers.name(day) for day in range(1, 32)],
        "ordinal": [numbers.ordinal(day)[0] for day in range(1, 32)],
    }


class Generator:
    def __init__(self, data: Path, vocabulary: Vocabulary, rng: random.Random) -> None:
        self.rng = rng
        self.rules = _values(data, vocabulary, rng)
        self.kinds: list[tuple[float, str, str, list[str]]] = []
        lines: list[str] = []
        for line in Path(__file__).with_name("patterns.txt").read_text().splitlines():
            if head := re.fullmatch(r"== (\S+) (\w+) after (\S+)", line):
                self.kinds.append((float(head[1]), head[2], head[3], lines := []))
            elif head := re.fullmatch(r"(\S+):", line):
                lines = self.rules[head[1]] = []
            elif line and not line.startswith("#"):
                lines.append(line)

    def _expanded(self, pattern: str) -> str:
        changes = 1
        while changes:
            pattern, changes = re.subn(
                r"\(([^()]*)\)", lambda found: self.rng.choice(found[1].split("|")), pattern
            )
        return re.sub(
            r"<(\S+?)>",
            lambda found: self._expanded(self.rng.choice(self.rules[found[1]])),
            pattern,
        )

    def _exchange(self) -> Example:
        [(_, intent, asked, patterns)] = self.rng.choices(self.kinds, [k[0] for k in self.kinds])
        words: list[str] = []
        spans = []
        text = self._expanded(self.rng.choice(patterns))
        for tag, value, word in re.findall(r"\[(\w+) ([^\]]+)\]|([^\s\[]+)", text):
            said = (value or word).split()
            if tag:
                spans.append(Span(tag, len(words), len(words) + len(said)))
            words += said
        question: Words = tuple(self._expanded(asked).split())
        return Example(tuple(words), intent, tuple(spans), ((Role.CLERK, question),))

    def examples(self, count: int) -> Iterator[Example]:
        earlier: list[History] = []
        while count:
            example = self._exchange()
            if not example.words:
                continue
            if len(earlier) < _EARLIER_TURNS:
                earlier.append((*example.history, (Role.STUDENT, example.words)))
            before = sum(self.rng.choices(earlier, k=self.rng.randint(0, 3)), ())
            yield Example(example.words, example.intent, example.spans, before + example.history)
            count -= 1
