"""The edits that the grammar model can propose for a word, and what each does to a sentence."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from itertools import pairwise

from assessment.closed.english import CARDINALS
from assessment.language.forms import FORMS, NOUN_FORMS, VERB_FORMS, inflect


class Kind(StrEnum):
    ARTICLE = "article"
    PREPOSITION = "preposition"
    VERB_FORM = "verb_form"
    NOUN_NUMBER = "noun_number"
    PRONOUN = "pronoun"
    WORD_ORDER = "word_order"
    MISSING_WORD = "missing_word"
    EXTRA_WORD = "extra_word"
    WORD_CHOICE = "word_choice"


ARTICLES = ("a", "an", "the")
PREPOSITIONS = tuple(
    "about after at by during for from in into of on since to until with".split()  # noqa: SIM905
)
AUXILIARIES = tuple(
    "am is are was were be been do does did have has had will would can could".split()  # noqa: SIM905
)
PRONOUNS = tuple(
    "i me my you your he him his she her it its we us our they them their "  # noqa: SIM905
    "this that these those who which".split()
)
_OTHERS = tuple(
    "some any much many more than as not no and there very good well what how "  # noqa: SIM905
    "like go make take say tell".split()
)
_CLASSES = {
    Kind.ARTICLE: ARTICLES,
    Kind.PREPOSITION: PREPOSITIONS,
    Kind.VERB_FORM: AUXILIARIES,
    Kind.PRONOUN: PRONOUNS,
}
_SMALL_WORDS = (*ARTICLES, *PREPOSITIONS, *AUXILIARIES, *PRONOUNS, *_OTHERS)
_BEFORE_VERBS = frozenset(
    "i you he she it we they who to not will would can could should must "  # noqa: SIM905
    "always usually often sometimes never".split()
)

# The order is that of the shipped model's outputs.
TAGS = (
    "keep",
    "wrong",  # another word belongs here, and we cannot tell which
    "gap",  # likewise, before this word
    "delete",
    "swap",  # with the next word
    *(f"form {form}" for form in FORMS),
    *(f"replace {word}" for word in _SMALL_WORDS),
    *(f"insert {word}" for word in _SMALL_WORDS),  # before this word
)
KEEP, WRONG, GAP, DELETE, SWAP = range(5)
_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}

Edit = tuple[int, int, str, Kind]
"""`words[start:stop]` should be the correction."""


def apply(tag: int, words: Sequence[str], at: int) -> Edit | None:
    """What a tag on `words[at]` proposes. None when it names no change to these words."""
    action, _, argument = TAGS[tag].partition(" ")
    word = words[at]
    if action == "delete":
        return at, at + 1, "", _kind(word, Kind.EXTRA_WORD)
    if action == "insert":
        return at, at, argument, _kind(argument, Kind.MISSING_WORD)
    if action == "swap" and at + 1 < len(words) and words[at + 1] != word:
        return at, at + 2, f"{words[at + 1]} {word}", Kind.WORD_ORDER
    if action == "replace" and argument != word:
        return at, at + 1, argument, _kind(argument, Kind.WORD_CHOICE)
    if action == "form" and (form := inflect(word, argument)) and form != word:
        kind = Kind.NOUN_NUMBER if argument in NOUN_FORMS else Kind.WORD_CHOICE
        return at, at + 1, form, Kind.VERB_FORM if argument in VERB_FORMS else kind
    return None


def form_of(tag: int, words: Sequence[str], at: int) -> str | None:
    """What a tag makes of `words[at]`, if that is another form of it or a word of its class."""
    action, word = TAGS[tag].partition(" ")[0], words[at]
    if tag == KEEP:
        return word
    edit = apply(tag, words, at)
    if edit and (action == "form" or (action == "replace" and _same_class(word, edit[2]))):
        return edit[2]
    return None


def _same_class(word: str, other: str) -> bool:
    return any(word in members and other in members for members in _CLASSES.values())


def _kind(word: str, otherwise: Kind) -> Kind:
    return next((kind for kind, members in _CLASSES.items() if word in members), otherwise)


def differences(words: Sequence[str], right: Sequence[str]) -> list[tuple[int, int, Sequence[str]]]:
    """Each span of `words` that `right` lacks, with what it has there."""
    return [
        (start, stop, right[first:last])
        for action, start, stop, first, last in SequenceMatcher(
            None, words, right, False
        ).get_opcodes()
        if action != "equal"
    ]


def tags_for(words: Sequence[str], right: Sequence[str]) -> list[int]:
    """For each word, the first step from `words` towards `right`."""
    tags, words = [KEEP] * len(words), list(words)
    pairs = set(pairwise(right))
    for at in range(len(words) - 1):
        first, second = words[at : at + 2]
        if (second, first) in pairs and (first, second) not in pairs:
            swapped = [*words[:at], second, first, *words[at + 2 :]]
            if len(differences(swapped, right)) < len(differences(words, right)):
                tags[at], words = SWAP, swapped
    for start, stop, wanted in differences(words, right):
        # Words are paired from the end, where the head of a phrase is.
        for at, new in zip(range(stop - 1, start - 1, -1), reversed(wanted), strict=False):
            tags[at] = _replacement(words[:at], words[at], new)
        extra = stop - start - len(wanted)
        tags[start : start + max(extra, 0)] = [DELETE] * extra
        if extra < 0 and start == len(words):
            tags[-1] = tags[-1] or WRONG
        elif extra < 0 and not tags[start]:
            tags[start] = _NUMBERS.get(f"insert {wanted[0]}", GAP) if extra == -1 else GAP
    return tags


def _replacement(before: Sequence[str], word: str, new: str) -> int:
    if new not in AUXILIARIES:
        for form in (*(VERB_FORMS if _verb_is_due(before) else NOUN_FORMS), *FORMS):
            if inflect(word, form) == new:
                return _NUMBERS[f"form {form}"]
    return _NUMBERS.get(f"replace {new}", WRONG)


def _verb_is_due(before: Sequence[str]) -> bool:
    """A guess at whether "book" or "books" after these words is the verb."""
    if not before or before[-1] in _BEFORE_VERBS:
        return bool(before)
    opens_with_a_noun = _BEFORE_VERBS.isdisjoint(before) and set(AUXILIARIES).isdisjoint(before)
    return opens_with_a_noun and before[-1] not in _SMALL_WORDS and before[-1] not in CARDINALS
