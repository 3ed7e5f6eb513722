"""The Schema-Guided Dialogue corpus, as turns with our intents and tags."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from assessment.dialogue.training.fit import Example
from assessment.dialogue.understanding.chain import Span
from assessment.dialogue.understanding.labels import Intent, Tag
from assessment.dialogue.understanding.layout import History, Role
from assessment.dialogue.understanding.words import clerk_words, spoken_words
from assessment.text import numbers

Row = dict[str, Any]

WHOLE = ("hotels", "restaurants", "travel", "services")
EXCERPTS = ("hotels-excerpts", "restaurants-excerpts")
_SLOTS = {
    Tag.PLACE: "destination where_to location city destination_city to_location to to_station",
    Tag.ORIGIN: "origin origin_city from_location from from_station origin_airport",
    Tag.DATE: "check_in_date date appointment_date departure_date leaving_date date_of_journey",
    Tag.END_DATE: "check_out_date return_date",
    Tag.LENGTH: "number_of_days stay_length",
    Tag.TIME: "time appointment_time inbound_departure_time outbound_departure_time leaving_time "
    "departure_time journey_start_time",
    Tag.NUMBER: "number_of_adults number_of_rooms party_size number_of_seats passengers travelers "
    "group_size num_passengers number_of_tickets",
    Tag.NAME: "doctor_name dentist_name therapist_name",
    Tag.CHOICE: "cuisine category fare_type seating_class flight_class class type airlines",
}
TAGS = {slot: tag for tag, slots in _SLOTS.items() for slot in slots.split()}
TAGS["destination_airport"] = Tag.PLACE
# The first act of these that a turn has names its intent.
_INTENTS = {
    "REQUEST": Intent.QUESTION,
    "GOODBYE": Intent.GOODBYE,
    "NEGATE": Intent.DENY,
    "AFFIRM": Intent.AFFIRM,
    "INFORM": Intent.INFORM,
    "INFORM_INTENT": Intent.INFORM,
    "AFFIRM_INTENT": Intent.AFFIRM,
    "SELECT": Intent.AFFIRM,
    "NEGATE_INTENT": Intent.DENY,
    "REQUEST_ALTS": Intent.DENY,
    "THANK_YOU": Intent.THANKS,
}


def read(path: Path) -> list[Row]:
    """The rows of a JSON Lines file, which may be gzipped."""
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return list(map(json.loads, text.splitlines()))


def dialogues(data: Path, groups: tuple[str, ...], split: str) -> list[Row]:
    return [row for group in groups for row in read(data / f"sgd/{group}.{split}.jsonl.gz")]


def _places(turn: Row) -> Iterator[tuple[int, int, Tag]]:
    """The corpus has no spans for slots with a fixed list, so those are found by their value."""
    spanned = {span["slot"] for span in turn["spans"]}
    for span in turn["spans"]:
        if span["slot"] in TAGS:
            yield span["start"], span["end"], TAGS[span["slot"]]
    for act in turn["acts"]:
        if act["act"] == "INFORM" and act["slot"] in TAGS.keys() - spanned:
            value = act["values"][0]
            ways = f"{value}|{numbers.name(int(value))}" if value.isdigit() else re.escape(value)
            for found in re.finditer(rf"(?i)\b({ways})\b(?!.star|[.:]\d)", turn["utterance"]):
                if not any(span["start"] <= found.start() < span["end"] for span in turn["spans"]):
                    yield *found.span(), TAGS[act["slot"]]
                    break


def _example(turn: Row, history: History) -> Example:
    text, done = turn["utterance"], 0
    words: list[str] = []
    spans = []
    for start, stop, tag in sorted(_places(turn)):
        if start >= done and (value := spoken_words(text[start:stop])):
            words += spoken_words(text[done:start])
            spans.append(Span(tag, len(words), len(words) + len(value)))
            words += value
            done = stop
    acts = {act["act"] for act in turn["acts"]}
    intent = next(intent for act, intent in _INTENTS.items() if act in acts)
    return Example((*words, *spoken_words(text[done:])), intent, tuple(spans), history)


def examples(dialogue: Row) -> Iterator[Example]:
    """Each of the customer's turns, after all that was said before it."""
    history: History = ()
    for turn in dialogue["turns"]:
        if turn["speaker"] == "SYSTEM":
            history += ((Role.CLERK, clerk_words(turn["utterance"])),)
        elif (example := _example(turn, history)).words:
            yield example
            history += ((Role.STUDENT, example.words),)
