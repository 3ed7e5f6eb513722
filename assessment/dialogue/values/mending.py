"""Tidies her words, and puts right those that their neighbours show to be misheard."""

from assessment.closed import english as en
from assessment.dialogue.understanding.layout import Words
from assessment.dialogue.understanding.places import cities
from assessment.dialogue.understanding.words import spoken_words
from assessment.dialogue.values.sounds import nearest
from assessment.dialogue.values.vocabulary import PADDING
from assessment.text import numbers
from assessment.text.calendar import MONTHS, WEEKDAYS, month_named
from assessment.text.dictionary import look_up
from assessment.text.matching import FILLERS

_NUMBERS = {
    "to": "two", "too": "two", "tu": "two", "for": "four", "fore": "four", "won": "one",
    "ate": "eight", "tree": "three", "free": "three", "sree": "three", "sex": "six", "sick": "six",
    "sicks": "six", "fife": "five", "fine": "five", "tin": "ten", "tan": "ten",
}  # fmt: skip
_HALF_PAST = {numbers.name(10 * hour): f"{numbers.name(hour)} thirty" for hour in range(4, 10)}
"""With no hour before it, "seventy p.m." was seven thirty."""
_COUNTED = en.words("nights knights days weeks people persons adults guests o'clock pm")
_AFTER_A_VALUE = en.words("to until till for and please on at in i we") | {""}
_JOINED = {
    ("p", "m"): "pm", ("a", "m"): "am", ("o", "clock"): "o'clock", ("to", "morrow"): "tomorrow",
    ("week", "end"): "weekend", ("fort", "night"): "fortnight", ("mid", "day"): "midday",
    ("uh", "huh"): "yes", ("to", "day"): "today", ("to", "night"): "tonight",
    ("over", "night"): "overnight",
}  # fmt: skip
_RESPELLED = {
    "tonights": "two nights", "checkin": "check in", "checkout": "check out", "til": "until",
    "till": "until", "untill": "until", "thru": "through", "oclock": "o'clock", "forth": "fourth",
    "dont": "don't", "im": "i'm", "nite": "night", "nites": "nights", "knight": "night",
    "knights": "nights", "nigths": "nights", "inn": "in", "twelveth": "twelfth", "nineth": "ninth",
}  # fmt: skip
_ALIKE = 0.72
_CALENDAR = {*MONTHS, *WEEKDAYS, "tomorrow"}


def tidied(text: str) -> Words:
    words: list[str] = []
    for word in spoken_words(text):
        if words and (words[-1], word) in _JOINED:
            words[-1] = _JOINED[words[-1], word]
        else:
            words += _RESPELLED.get(word, word).split()
    return tuple(word for word in words if word not in FILLERS)


def _as_number(around: Words, alone: bool) -> bool:
    """Whether the middle one of five words stands where only a number could."""
    earlier, before, word, after, _ = around
    if alone or (after in _COUNTED and before not in en.NUMBERS):
        return True
    if before in MONTHS and earlier not in {*en.NUMBERS, "of"}:
        return after in _AFTER_A_VALUE or word not in en.FUNCTION_WORDS
    return before in ("for", "at") and after in _AFTER_A_VALUE and word not in (before, "free")


def _sounding_like(word: str, others: frozenset[str] | set[str] | Words, least: float) -> str:
    alike, (other,) = nearest((word,), [(each,) for each in sorted(others)])
    return other if alike >= least else word


def _mended(around: Words, alone: bool) -> str:
    earlier, before, word, after, later = around
    if word in _NUMBERS and _as_number(around, alone):
        return _NUMBERS[word]
    if word == "single" and after in ("night", "day"):
        return "one"
    day = later if after in en.TENS and later in en.NUMBERS else after
    if word in ("a", "my") and day in en.NUMBERS - {"second", *en.SCALES} and before not in MONTHS:
        # "Come May two" sounds just like "come a two", which is not English.
        return "may" if later in _AFTER_A_VALUE or later == day else word
    if {before, after} & {*en.NUMBERS, "of"} and word != "mar" and (month := month_named(word)):
        return month
    if before == "the" and after in _AFTER_A_VALUE and not earlier and word not in PADDING:
        return _sounding_like(word, en.ORDINALS, 0.85)
    if word in _HALF_PAST and after in ("am", "pm") and before not in en.NUMBERS:
        return _HALF_PAST[word]
    if word in PADDING or word in en.NUMBERS or word in _CALENDAR or word in en.TIMES:
        return word
    counted = before in en.CARDINALS and earlier not in MONTHS and after in _AFTER_A_VALUE
    if counted and word in ("nice", "lights", "light", "rights", "nines"):
        return "nights"
    dayless = before in MONTHS and earlier not in {*en.NUMBERS, "of"} and after not in en.NUMBERS
    if dayless or (after == "of" and later in MONTHS) or (before == "twenty" and earlier in MONTHS):
        return _sounding_like(word, en.ORDINALS | en.UNITS | en.TEENS, _ALIKE)
    day_follows = after in en.ORDINALS or (after in ("twenty", "thirty") and later in en.ORDINALS)
    if (day_follows and before != "of") or (before == "of" and earlier in en.ORDINALS):
        return _sounding_like(word, MONTHS, _ALIKE)
    return _sounding_like(word, _CALENDAR, 0.85) if len(word) > 5 and not look_up(word) else word


def mended(words: Words, number_asked: bool, known: frozenset[str]) -> Words:
    """`known` are the scenario's own words, which stay as they are."""
    rest = [word for word in words if word not in ("please", "just", "only", "maybe")]
    alone = number_asked and len(rest) == 1 and rest != ["fine"]
    if number_asked and rest in (["tonight"], ["for", "tonight"]):
        return ("two", "nights") if "night" in known else words
    wide = ("", "", *words, "", "")
    kept: list[str] = []
    for place, word in enumerate(words):
        if (word.removesuffix("'s"),) in cities():
            word = word.removesuffix("'s")
        elif word in _NUMBERS or word in ("a", "single") or word not in known:
            word = _mended(wide[place : place + 5], alone)
        if kept[-1:] != [word] or word not in en.FUNCTION_WORDS:
            kept += word.split()
    return tuple(kept)
