"""Times of day, as people say them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assessment.dialogue.slots import Value
from assessment.dialogue.understanding.layout import Words
from assessment.dialogue.values.tokens import COUNTED, Tokens

_HOUR = r"(?P<hour>[01]?\d|2[0-4])"
_UNCOUNTED = rf"(?! (?:{COUNTED})\b)"
_PART = "(?:morning|afternoon|evening|night)"
_HALF = rf"(?: (?:am|pm|(?:in the|at|this) {_PART}))"
_LATE = ("pm", "afternoon", "evening", "night", "tonight", "dinner", "lunch", "noon", "midday")


@dataclass(frozen=True, slots=True)
class Clock:
    """`hour` is None for "in the evening" alone, and `late` when she named neither half-day."""

    hour: int | None
    minute: int = 0
    """Negative for "ten to"."""
    late: bool | None = None

    def nearest(self, usual_minutes: float) -> str:
        """As `19:30`, in the half of the day that she named, or else that is nearer the usual."""
        hour = self.hour or 0
        early = (hour * 60 + self.minute) % 720
        if hour > 12 or hour == 0:
            minutes = hour * 60 + self.minute
        elif self.late is None:
            minutes = min(early, early + 720, key=lambda each: abs(each - usual_minutes))
        else:
            minutes = early + 720 * self.late
        return f"{minutes % 1440 // 60:02}:{minutes % 60:02}"


def minutes_of(time: Value) -> int:
    """Since midnight, for a slot's `19:30`."""
    return int(str(time)[:2]) * 60 + int(str(time)[3:])


def half_day(words: Words) -> bool | None:
    """Whether these words last speak of the second half of the day."""
    text = re.sub(rf"good {_PART}|\bi am\b|not (?:in the )?\w+", "", " ".join(words))
    named = [word for word in text.split() if word in (*_LATE, "am", "morning", "breakfast")]
    return named[-1] in _LATE if named else None


def times(tokens: Tokens, expected: bool) -> Iterator[tuple[Clock, int, int]]:
    """Unless a time is `expected`, "ten to five" and "seven thirty" are left as numbers."""
    gap = r"half|(?:a )?quarter"
    if expected:
        gap += r"|(?<!from )(?:5|10|15|20|25)|30(?= past| after)|\d\d? minutes?"
    way = "past|passed|after|(?P<back>to|until|before|of)"
    minute = rf"(?P<minute>[1-5]\d|(?:oh|o|0) \d){_UNCOUNTED}"
    for pattern in (
        rf"(?P<gap>{gap}) (?:{way}) {_HOUR}(?: o'clock)?{_HALF}?",
        rf"(?P<gap>half) {_HOUR}{_HALF}?",
        rf"(?:oh )?{_HOUR} {minute}(?: o'clock)?{_HALF}{'?' if expected else ''}",
        rf"(?<=at ){_HOUR} (?P<minute>5){_HALF}",
        rf"{_HOUR}(?: o'clock{_HALF}?|{_HALF})",
        rf"(?<=at ){_HOUR}(?:00)?{_UNCOUNTED}",
    ):
        for found, start, stop in tokens.take(pattern):
            parts = found.groupdict()
            said = parts.get("gap") or parts.get("minute") or "0"
            minutes = 30 if said == "half" else 15 if "quarter" in said else _digits(said)
            late = half_day(tuple(found[0].split()))
            yield (
                Clock(int(found["hour"]), -minutes if parts.get("back") else minutes, late),
                start,
                stop,
            )
    for found, start, stop in tokens.take("(?:12 )?(?:noon|midday|midnight)"):
        yield Clock(12, late="night" not in found[0]), start, stop


def _digits(text: str) -> int:
    return int(re.sub(r"\D", "", text))
