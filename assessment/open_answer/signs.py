"""What the speech adapter says of each word, besides its edit."""

from enum import IntEnum


class Sign(IntEnum):
    """In the order of the model's outputs."""

    ABANDONED = 0
    """She said it again, or put it right."""
    LAST = 1
    """Of its sentence."""
    LISTED = 2
    """It stands in a list of words, not in a sentence."""
    LEVEL = 3
    """How advanced the speech around it is. The others are log odds."""
