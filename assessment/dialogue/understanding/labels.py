"""What the shipped model says of a turn. Tags name kinds of value, so any scenario can use them."""

from enum import StrEnum


class Intent(StrEnum):
    INFORM = "inform"
    AFFIRM = "affirm"
    DENY = "deny"
    QUESTION = "question"
    REPEAT = "repeat"
    HELP = "help"
    GREET = "greet"
    THANKS = "thanks"
    GOODBYE = "goodbye"
    WAIT = "wait"
    RESTART = "restart"
    OTHER = "other"
    """Small talk, nonsense, or nothing that we heard."""


class Tag(StrEnum):
    PLACE = "place"
    ORIGIN = "origin"
    DATE = "date"
    END_DATE = "end_date"
    LENGTH = "length"
    TIME = "time"
    NUMBER = "number"
    NAME = "name"
    CHOICE = "choice"
    REJECTED = "rejected"
    """A value that she names in order to take it back."""
