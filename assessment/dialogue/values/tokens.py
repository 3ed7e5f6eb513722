"""A turn as a line that patterns can search: "june twenty first" is `june 21th`."""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate

from assessment.dialogue.understanding.layout import Words
from assessment.text import numbers
from assessment.text.calendar import MONTHS

_SMALL = (*range(20), *range(20, 100, 10))
CARDINALS = {numbers.name(value): value for value in _SMALL}
_ORDINALS = {numbers.ordinal(value)[0]: value for value in _SMALL[1:]}
_SCALES = {"hundred": 100, "thousand": 1000}
COUNTED = "nights?|days?|weeks?|people|persons?|adults?|guests?|rooms?|tickets?"
_TAKEN = "#"


def _below_hundred(words: Words, at: int) -> tuple[int, int] | None:
    """The value of the number at `at`, and where it stops."""
    first, second, third = (*words[at : at + 3], "", "", "")[:3]
    value = CARDINALS.get(first, _ORDINALS.get(first))
    if value is None:
        return None
    unit = CARDINALS.get(second, _ORDINALS.get(second, 0))
    # "June twenty, two nights".
    apart = at and words[at - 1] in MONTHS and second in CARDINALS and re.fullmatch(COUNTED, third)
    if first in CARDINALS and value >= 20 and 0 < unit < 10 and not apart:
        return value + unit, at + 2
    return value, at + 1


def _number(words: Words, at: int) -> tuple[int, int] | None:
    opens_scale = words[at] == "a" and "".join(words[at + 1 : at + 2]) in _SCALES
    if not (found := (1, at + 1) if opens_scale else _below_hundred(words, at)):
        return None
    (part, stop), total, largest = found, 0, 10**6
    while stop < len(words) and (scale := _SCALES.get(words[stop], largest)) < largest:
        total, largest, stop = total + part * scale, scale, stop + 1
        part, stop = _below_hundred(words, stop + (words[stop : stop + 1] == ("and",))) or (0, stop)
    return total + part, stop


class Tokens:
    def __init__(self, words: Words, taken: Collection[int]) -> None:
        """No pattern matches the words at `taken`, nor any that another pattern has matched."""
        words = tuple(_TAKEN if place in taken else word for place, word in enumerate(words))
        symbols, edges = [], [0]
        while (at := edges[-1]) < len(words):
            value, stop = _number(words, at) or (None, at + 1)
            ending = "th" if words[stop - 1] in _ORDINALS else ""
            symbols.append(words[at] if value is None else f"{value}{ending}")
            edges.append(stop)
        self._line = " ".join(symbols)
        offsets = accumulate((len(symbol) + 1 for symbol in symbols), initial=0)
        self._word_at = dict(zip(offsets, edges, strict=True))

    def take(self, pattern: str) -> Iterator[tuple[re.Match[str], int, int]]:
        """Each match of whole tokens, with the range of her words that it covers."""
        for found in list(re.finditer(rf"(?<!\S)(?:{pattern})(?!\S)", self._line)):
            start, stop = found.span()
            self._line = self._line[:start] + _TAKEN * (stop - start) + self._line[stop:]
            yield found, self._word_at[start], self._word_at[stop + 1]
