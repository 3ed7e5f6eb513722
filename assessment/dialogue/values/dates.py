"""Dates and lengths of stay, as people say them."""

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import date, timedelta

from assessment.dialogue.values.tokens import COUNTED, Tokens
from assessment.text.calendar import MONTHS, WEEKDAYS

LAST = -1
_MONTH = f"(?:{'|'.join(MONTHS)})"
_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_DAY = rf"\d\d?(?:th|\b(?! (?:{COUNTED}|am|pm|o'clock)\b))"
_CLOCK = r"\d\d? (?:[1-5][05]|oh \d)\b(?! [1-5]\d\b)"
"""As in "Friday, the four thirty train"."""
_COUNT = r"(?:\d{1,3}|an?|(?:a )?couple(?: of)?)"
_DAYS_IN = {"night": 1, "day": 1, "week": 7, "fortnight": 14, "month": 30, "weekend": 2}
_HOLIDAYS = {
    "christmas eve": (24, 12), "christmas(?: day)?": (25, 12), "boxing day": (26, 12),
    "new year'?s? eve": (31, 12), "new year'?s?(?: day)?": (1, 1), "halloween": (31, 10),
    "valentine'?s?(?: day)?": (14, 2),
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class When:
    """As much of a date as she said."""

    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    weeks_ahead: int | None = None
    """The calendar week of `weekday`: 0 is this one. Weeks start on Monday."""
    days_ahead: int | None = None

    @property
    def is_whole(self) -> bool:
        return (self.day, self.weekday, self.days_ahead) != (None, None, None)

    @property
    def fields(self) -> dict[str, int]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def first_from(self, floor: date, today: date) -> date | None:
        """The first such date from `floor` on. None when there is no such date."""
        if self.day is not None:
            return self._by_month(self.day, date(self.year, 1, 1) if self.year else floor)
        if self.weekday is None:
            return today + timedelta(self.days_ahead or 0)
        if self.weeks_ahead is None:
            floor = max(floor, today + timedelta(1))
        else:
            floor = max(floor, today + timedelta(7 * self.weeks_ahead - today.weekday()))
        return floor + timedelta((self.weekday - floor.weekday()) % 7 + (self.days_ahead or 0))

    def _by_month(self, day: int, floor: date) -> date | None:
        for ahead in range(12 if self.year else 49):
            years, month = divmod(floor.month - 1 + ahead, 12)
            length = monthrange(floor.year + years, month + 1)[1]
            if self.month in (None, month + 1) and (day == LAST or 1 <= day <= length):
                found = date(floor.year + years, month + 1, length if day == LAST else day)
                if found >= floor:
                    return found
        return None


@dataclass(frozen=True, slots=True)
class Length:
    nights: int
    relative: bool = False
    """So many more than the stay has now, or fewer if negative."""


Found = tuple[When, int, int]


def day_number(said: int) -> int:
    """No month has a fiftieth day, so that was the fifteenth."""
    return said // 10 + 10 if said > 31 and said % 10 == 0 else said


def _count(text: str) -> int:
    return 2 if "couple" in text else int(text) if text.isdigit() else 1


def _when(text: str, today: date) -> When:
    """Whatever parts of a date the text names."""
    year = None
    if found := re.search(r" (20 ?\d\d|next year|this year)$", text):
        text, said = text[: found.start()], found[1].replace(" ", "")
        year = int(said) if said.isdigit() else today.year + (said == "nextyear")
    day, month, weekday = (re.search(each, text) for each in (r"\d+", _MONTH, _WEEKDAY))
    number = MONTHS.index(month[0]) + 1 if month else None
    if "month" in text:
        number = (today.month - 1 + ("next month" in text)) % 12 + 1
    if day or re.search(r"\b(last day|end)\b", text):
        return When(day_number(int(day[0])) if day else LAST, number, year)
    weeks = 2 if "after next" in text else 1 if "next" in text else 0 if "this" in text else None
    if weekday or "weekend" in text:
        return When(
            weekday=WEEKDAYS.index(weekday[0] if weekday else "saturday"), weeks_ahead=weeks
        )
    return When(month=number, year=year) if number else When(weeks_ahead=weeks)


def _named(tokens: Tokens, today: date, *patterns: str) -> Iterator[Found]:
    for pattern in patterns:
        for found, start, stop in tokens.take(pattern):
            yield _when(found[0], today), start, stop


def _counted_from_now(tokens: Tokens) -> Iterator[Found]:
    span = rf"(?P<count>{_COUNT}) (?P<unit>day|week|fortnight)s?"
    for pattern in (
        rf"(?:in )?{span} (?:from|after) (?P<base>now|today)",
        rf"(?:in )?(?P<count>an?|1|2) (?P<unit>week)s? after (?P<base>tomorrow|{_WEEKDAY})",
        rf"(?<!for )(?P<count>a) (?P<unit>week) (?:from|on) (?P<base>tomorrow|{_WEEKDAY})",
        rf"(?<!check )(?<!stay )(?<!out )in {span}(?P<base>)(?: time)?",
    ):
        # "For two days from today" is a stay, and its start.
        for found, start, stop in tokens.take(rf"(?<!for )(?<!stay ){pattern}"):
            days = _count(found["count"]) * _DAYS_IN[found["unit"]] + (found["base"] == "tomorrow")
            weekday = WEEKDAYS.index(found["base"]) if found["base"] in WEEKDAYS else None
            yield When(weekday=weekday, days_ahead=days), start, stop


def whole_dates(tokens: Tokens, today: date) -> Iterator[Found]:
    """Those that can be nothing else."""
    years = "|".join(f"20 ?{(today.year + ahead) % 100}" for ahead in range(-5, 3))
    year = rf"(?: (?:{years}|next year|this year))?"
    lead = rf"(?:(?:this |next )?{_WEEKDAY} )?(?:the )?"
    month = rf"(?:{_MONTH}|(?:this|next|the) month)"
    # In "for two, June tenth" the number before the month is not its day.
    free = rf"(?! {_MONTH} (?:the )?(?!{years}){_DAY}(?! (?:of )?{_MONTH}))(?! may (?:i|we)\b)"
    day_first = rf"(?:\d\d?th(?: day)?(?: of| in)?|\d\d? of|\d\d?{free}) {month}"
    month_first = rf"{month}(?: on)?(?: the)? (?!(?:{years})\b){_DAY}"
    yield from _named(
        tokens,
        today,
        rf"{lead}(?:{day_first}|{month_first}){year}",
        rf"(?:the )?(?:last day|end) of {month}",
        rf"(?:this |next )?{_WEEKDAY} (?:the (?!{_CLOCK}){_DAY}|\d\d?th)",
    )
    yield from _counted_from_now(tokens)
    for days, pattern in (
        (2, "(?:the )?(?:day )?after tomorrow"),
        (1, "tomorrow"),
        (0, "today|tonight|this (?:morning|afternoon|evening|night)"),
    ):
        yield from ((When(days_ahead=days), start, stop) for _, start, stop in tokens.take(pattern))
    for pattern, (day, number) in _HOLIDAYS.items():
        yield from ((When(day, number), start, stop) for _, start, stop in tokens.take(pattern))
    yield from _named(
        tokens,
        today,
        rf"(?:this|next) week(?: on)? {_WEEKDAY}",
        rf"(?:this |next )?(?:coming )?{_WEEKDAY}(?:(?: of)? (?:this|next) week| after next)?",
        "(?:this|next)(?: coming)? weekend",
    )


def parts_of_dates(tokens: Tokens, today: date) -> Iterator[Found]:
    """A day, a month or a week alone."""
    yield from _named(
        tokens,
        today,
        r"(?:the )?\d\d?th(?! (?:time|floor|class|week|name|question|one))",
        rf"(?!may (?:i|we|be|have)\b){_MONTH}|(?:this|next) (?:week|month)",
    )


def lengths(tokens: Tokens) -> Iterator[tuple[Length, int, int]]:
    """A stay of three days is three nights, unless she gives the nights too."""
    for _, start, stop in tokens.take("half a month"):
        yield Length(15), start, stop
    count, unit = rf"(?P<count>{_COUNT}|another)", r"(?P<unit>night|day|week)s?"
    for pattern in (
        rf"{count} (?:more|extra|less|fewer) {unit}",
        rf"{count} {unit} (?:more|longer|less|fewer|shorter)",
        rf"(?P<count>another|add an?|add \d) {unit}",
    ):
        for found, start, stop in tokens.take(pattern):
            nights = _count(found["count"].removeprefix("add ")) * _DAYS_IN[found["unit"]]
            sign = -1 if re.search("less|fewer|shorter", found[0]) else 1
            yield Length(sign * nights, relative=True), start, stop
    for found, start, stop in tokens.take(
        rf"(?:\d+ days? (?:and )?(?=\d+ night))?(?P<count>{_COUNT}|(?<=for )the|(?<=stay )the) "
        rf"(?:whole |full )?(?P<unit>{'|'.join(_DAYS_IN)})s?"
        r"(?:(?<=night) (?:and )?\d+ days|(?<=nights) (?:and )?\d+ days)?"
        r"(?: and (?P<more>a half|\d(?= (?:day|night)))(?: days?| nights?)?)?"
    ):
        each, more = _DAYS_IN[found["unit"]], found["more"] or "0"
        extra = each // 2 if more == "a half" else int(more)
        yield Length(_count(found["count"]) * each + extra), start, stop
    for _, start, stop in tokens.take("overnight|(?:the )?(?:next|following) (?:day|morning)"):
        yield Length(1), start, stop
