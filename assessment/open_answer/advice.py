"""What she could work on next. No tip gives a key point away."""

from collections import Counter
from collections.abc import Iterator, Sequence

from assessment.language.edits import Kind
from assessment.open_answer.marking import Marked
from assessment.results import Coverage, Flag, Fluency, Tip
from assessment.tips import MAX_TIPS

_FOR_FLAGS = {
    Flag.OFF_TOPIC: Tip("content", "Read the task again, and talk about what it asks."),
    Flag.KEYWORD_LIST: Tip("own_words", "We heard a list of words. Join them into sentences."),
    Flag.REPEATED: Tip("own_words", "We heard the same thing many times. Add something new."),
    Flag.READ_PROMPT: Tip("own_words", "You read the task aloud. Now give your own answer."),
    Flag.READ_SOURCE: Tip("own_words", "You used the words that you were given. Say it your way."),
    Flag.NOT_ENGLISH: Tip("own_words", "Give your answer in English."),
    Flag.VERY_SHORT: Tip("content", "Say more. Try for three or four sentences."),
}
_FOR_ERRORS: dict[str, str] = {
    Kind.ARTICLE: "Check the little words before a noun: a, an and the.",
    Kind.PREPOSITION: "Check small words such as in, on, at and to.",
    Kind.VERB_FORM: "Check your verbs. Think about when it happens, and who does it.",
    Kind.NOUN_NUMBER: "Check your nouns. Is it one, or more than one?",
    Kind.PRONOUN: "Check words such as he, his, they and their.",
    Kind.WORD_ORDER: "Check the order of your words.",
}
_WEAK = 60
_SLOW_WPM = 70
_QUOTED = 0.3


def tips(marked: Marked, fluency: Fluency | None, sounds: Sequence[Tip]) -> tuple[Tip, ...]:
    if flagged := [_FOR_FLAGS[flag] for flag in marked.flags if flag in _FOR_FLAGS]:
        return tuple(flagged[:1])
    return (*_on_content(marked), *_on_grammar(marked), *sounds[:1], *_on_range(marked, fluency))[
        :MAX_TIPS
    ]


def _on_content(marked: Marked) -> Iterator[Tip]:
    verdicts = {point.verdict for point in marked.key_points}
    if marked.quoted >= _QUOTED:
        yield _FOR_FLAGS[Flag.READ_SOURCE]
    elif Coverage.CONTRADICTED in verdicts:
        yield Tip("content", "Something that you said does not fit the task. Check your facts.")
    elif Coverage.MISSED in verdicts:
        yield Tip("content", "Something important is missing. Plan your main points first.")
    elif marked.features["content"] < _WEAK:
        yield Tip("content", "Say more. Add a detail, a reason or an example.")


def _on_grammar(marked: Marked) -> Iterator[Tip]:
    kinds = Counter(error.kind for error in marked.errors if error.kind in _FOR_ERRORS)
    for kind, _ in kinds.most_common(1):
        spans = (range(e.start, max(e.stop, e.start + 1)) for e in marked.errors if e.kind == kind)
        yield Tip("grammar", _FOR_ERRORS[kind], tuple(at for span in spans for at in span))


def _on_range(marked: Marked, fluency: Fluency | None) -> Iterator[Tip]:
    if fluency and fluency.words_per_minute < _SLOW_WPM:
        yield Tip("pauses", "Think of a whole sentence first. Then say it without stopping.")
    if marked.features["vocabulary"] < _WEAK:
        yield Tip("vocabulary", "Try some different words, and join ideas with because or when.")
