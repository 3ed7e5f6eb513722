"""At most three things to work on, in words that a child at A1 or A2 can follow."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from assessment.first_languages import Patterns, patterns
from assessment.results import Fluency, Phone, Tip, Verdict, Word
from assessment.sounds import SOUNDS, said_instead
from assessment.text.phones import VOWELS, bare, ipa
from assessment.text.spelling import peel, plain

MAX_TIPS = 3

_MAX_EXAMPLES = 3
_MAX_EXAMPLE_LENGTH = 30
_WEAK_PHONE = 70
_WRONG_STRESS = 60
_KNOWN_PATTERN = 1.5
"""A habit of her first language will come back, and is less likely to be our mishearing."""
_MIN_WORDS_FOR_PACE = 6
_SLOW_WPM, _FAST_WPM = 60, 220
_LONG_PAUSE_S = 1.0
_SYLLABLES = ("first", "second", "third", "fourth", "fifth", "sixth")


@dataclass(frozen=True, slots=True)
class _Advice:
    weight: float
    """About the number of words that following it would mend."""
    tip: Tip


def _quoted(words: Sequence[Word], indexes: Iterable[int]) -> str:
    """Her own words as examples: '"three", "think" and "mouth"'."""
    cores = (peel(plain(words[index].text))[1][:_MAX_EXAMPLE_LENGTH] for index in indexes)
    *most, last = list({core.lower(): f'"{core}"' for core in cores}.values())[:_MAX_EXAMPLES]
    return f"{', '.join(most)} and {last}" if most else last


def _often(known: Patterns | None, holds: bool) -> tuple[float, str]:
    """The weight and the reassurance that a known pattern of her language adds."""
    if known and holds:
        return _KNOWN_PATTERN, f" Many {known.language} speakers find this hard."
    return 1.0, ""


def _dropped_ending(word: Word) -> str | None:
    """The kind of ending that she left off: "s", "ed" or "other"."""
    written = peel(plain(word.text))[1].lower()
    last = word.phones[-1] if word.phones else None
    lost = last is not None and last.mispronounced and last.heard is None
    if word.verdict == Verdict.SUBSTITUTED and (heard := word.heard):
        for kind, endings in (("s", ("s", "es", "'s")), ("ed", ("d", "ed", heard[-1] + "ed"))):
            regular = any(heard + ending == written for ending in endings)
            if written.endswith(kind) and (regular or written == f"{heard[:-1]}ie{kind[-1]}"):
                return kind
    if last is None or not lost or bare(last.phone) in VOWELS or last.phone == "R":
        return None
    # "Bus" and "red" end in those letters too. The advice to say them is just as true.
    if written.endswith("s") and last.phone in ("S", "Z"):
        return "s"
    return "ed" if written.endswith("ed") and last.phone in ("T", "D") else "other"


def _endings(
    words: Sequence[Word], kinds: dict[int, str], known: Patterns | None
) -> Iterator[_Advice]:
    if kinds:
        [(kind, count)] = Counter(kinds.values()).most_common(1)
        end = f'the "-{kind}"' if count == len(kinds) and kind != "other" else "the last sound"
        weight, note = _often(known, bool(known and known.drops_endings))
        text = f"Finish each word. Say {end} at the end of {_quoted(words, kinds)}.{note}"
        yield _Advice(1.2 * weight * len(kinds), Tip("ending", text, tuple(kinds)))


def _fault(word: Word, phone: Phone) -> float:
    """How much a phone needs work. Sounds of a word that we called good need none."""
    if word.verdict == Verdict.GOOD:
        return 0.0
    weak = phone.accuracy is not None and phone.accuracy < _WEAK_PHONE
    return 1.0 if phone.mispronounced else 0.4 if weak else 0.0


def _sounds(
    words: Sequence[Word], indexes: Iterable[int], known: Patterns | None
) -> Iterator[_Advice]:
    faults: defaultdict[str, list[tuple[int, float, Phone]]] = defaultdict(list)
    for index in indexes:
        weights = [_fault(words[index], phone) for phone in words[index].phones]
        for phone, weight in zip(words[index].phones, weights, strict=True):
            if weight:
                # In a word that is weak throughout, no one sound is to blame.
                faults[bare(phone.phone)].append((index, weight / max(sum(weights), 1), phone))
    swaps = known.swaps if known else frozenset()
    for name, found in faults.items():
        places, shares, phones = zip(*found, strict=True)
        others = Counter(filter(None, (said_instead(name, phone.heard) for phone in phones)))
        other = others.most_common(1)[0][0] if others else None
        usual = (name, other.phone) in swaps if other else any(name == right for right, _ in swaps)
        weight, note = _often(known, usual)
        heard = f' It sounded like /{other.ipa}/, as in "{other.keyword}".' if other else ""
        text = (
            f"Practise the sound /{ipa([phones[0].phone])}/ in {_quoted(words, places)}."
            f"{heard} {SOUNDS[name].how}{note}"
        )
        yield _Advice(weight * sum(shares), Tip("sound", text, tuple(dict.fromkeys(places)), name))


def _stress(
    words: Sequence[Word], indexes: Iterable[int], known: Patterns | None
) -> Iterator[_Advice]:
    strong = {}
    for index in indexes:
        word = words[index]
        stresses = [phone.phone[-1] for phone in word.phones if bare(phone.phone) in VOWELS]
        wrong = word.stress is not None and word.stress < _WRONG_STRESS
        # A number or a hyphenated word has several strong parts.
        if wrong and 1 < len(stresses) <= len(_SYLLABLES) and stresses.count("1") == 1:
            strong[index] = _SYLLABLES[stresses.index("1")], len(stresses)
    if strong:
        index, (part, parts) = next(iter(strong.items()))
        weight, note = _often(known, bool(known and known.misplaces_stress))
        text = (
            f"The word {_quoted(words, [index])} has {parts} parts. "
            f"Make the {part} part longer and louder.{note}"
        )
        yield _Advice(0.8 * weight * len(strong), Tip("stress", text, tuple(strong)))


def _skipped(words: Sequence[Word], known_words: Iterable[int]) -> Iterator[_Advice]:
    omitted = [index for index in known_words if words[index].verdict == Verdict.OMITTED]
    said = [i for i, word in enumerate(words) if word.verdict != Verdict.OMITTED and _is_word(word)]
    last = max(said, default=-1)
    unread = tuple(index for index in omitted if index > last)
    if len(unread) > 2:
        text = "Read to the end of the text before you stop."
        yield _Advice(len(unread), Tip("unfinished", text, unread))
        omitted = omitted[: -len(unread)]
    if omitted:
        text = f"You missed {_quoted(words, omitted)}. Point at each word as you read it."
        yield _Advice(1.1 * len(omitted), Tip("skipped", text, tuple(omitted)))


def _is_word(word: Word) -> bool:
    return bool(peel(plain(word.text))[1])


def _misread(words: Sequence[Word], indexes: Sequence[int]) -> Iterator[_Advice]:
    if indexes:
        text = f"Look again at {_quoted(words, indexes)}. Listen, then try again slowly."
        yield _Advice(0.9 * len(indexes), Tip("word", text, tuple(indexes)))


def _pace(words: Sequence[Word], fluency: Fluency) -> Iterator[_Advice]:
    said = [index for index, word in enumerate(words) if word.start_s is not None]
    stops = []
    for pause in fluency.pauses:
        if pause.end_s - pause.start_s >= _LONG_PAUSE_S:
            middle = (pause.start_s + pause.end_s) / 2
            place = bisect(said, middle, key=lambda index: words[index].start_s or 0)
            if not 0 < place < len(said) or words[said[place]].guessed:
                continue
            before, after = said[place - 1], said[place]
            # A rest at a comma or a full stop is good reading.
            if not any(peel(plain(word.text))[2] for word in words[before:after]):
                stops.append(after)
    # Speed is a fault only when it costs her words.
    costly = any(word.verdict.wrong and not word.guessed for word in words)
    if len(stops) >= max(2, len(said) / 30):
        text = (
            f"You stopped before {_quoted(words, stops)}. Read the text quietly first. "
            "Then stop only at commas and full stops."
        )
        yield _Advice(0.5 * len(stops), Tip("pauses", text, tuple(stops)))
    elif len(said) >= _MIN_WORDS_FOR_PACE and fluency.words_per_minute < _SLOW_WPM:
        text = "Try to read a little faster. Listen first, then say a few words together."
        yield _Advice(0.7, Tip("pace", text))
    elif len(said) >= _MIN_WORDS_FOR_PACE and fluency.words_per_minute > _FAST_WPM and costly:
        yield _Advice(0.7, Tip("pace", "Slow down a little, so that each word is clear."))


def tips(
    words: Sequence[Word], fluency: Fluency | None, first_language: str | None
) -> tuple[Tip, ...]:
    """The most useful first, and none for a flawless reading. `first_language` is BCP 47."""
    known = patterns(first_language)
    sure = [index for index, word in enumerate(words) if not word.guessed and _is_word(word)]
    said = [index for index in sure if words[index].verdict != Verdict.OMITTED]
    endings = {
        index: kind
        for index in said
        if words[index].verdict != Verdict.GOOD and (kind := _dropped_ending(words[index]))
    }
    rest = [index for index in said if index not in endings]
    # One or two wrong sounds can make another word: "sink" for "think". More is a misreading.
    faulty = {index: sum(phone.mispronounced for phone in words[index].phones) for index in rest}
    misread = [i for i in rest if words[i].verdict.wrong and not 0 < faulty[i] <= 2]
    advice = [
        *_skipped(words, sure),
        *_endings(words, endings, known),
        *_sounds(words, sorted(set(rest) - set(misread)), known),
        *_misread(words, misread),
        *_stress(words, rest, known),
        *(_pace(words, fluency) if fluency else ()),
    ]
    advice.sort(key=lambda item: -item.weight)
    return tuple(item.tip for item in advice[:MAX_TIPS])


def sound_tips(words: Sequence[Word], first_language: str | None) -> tuple[Tip, ...]:
    """Those that suit her own words, where there is no text to look at again."""
    return tuple(tip for tip in tips(words, None, first_language) if tip.kind != "word")
