"""Makes a task of what a teacher wrote in one row or line."""

import re
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from assessment.closed.notation import split_at_slashes
from assessment.limits import MAX_PROMPT_CHARACTERS
from speaking.exchange.blanks import has_blank, is_gapped, with_blanks, words
from speaking.exchange.checks import check_task
from speaking.exchange.drafts import Spec, Unclear
from speaking.exchange.text import quoted, squashed

_KINDS = {
    "read_aloud": "read(?:ing)?(?:it|the(?:text|sentence)|text|sentence)?(?:aloud|outloud|out)?"
    "|pronunciation|ra",
    "short_answer": "short(?:answer|response)?(?:question)?|(?:answerthe)?question|answer"
    "|q(?:and|n)?a|question(?:and)?answer|sa",
    "fill_blank": "(?:fill(?:ing)?(?:in)?(?:the|a)?)?(?:blank|gap)(?:fill(?:ing)?)?|fill(?:in)?"
    "|cloze|missingword|complete(?:thesentence)?|(?:sentence)?completion|fit?b",
    "word_order": "(?:word|sentence)?s?(?:re)?(?:order(?:ing)?|arrange)(?:the)?(?:word|sentence)?"
    "|put(?:thewords)?in(?:the)?(?:right|correct)?order"
    "|(?:word|sentence)?(?:(?:un)?scrambled?|(?:un)?jumbled?)(?:the)?(?:word|sentence)?|wo",
    "open_answer": "open(?:ended)?(?:answer|response|question|speaking)?|free(?:speech|speaking)"
    "|retell(?:ing)?(?:the|a)?(?:story|text|clip|video)?|(?:story|picture)?(?:telling|description)"
    "|describe(?:the|a)?(?:picture|photo)?|argue|argument|opinion|interpret(?:ing)?|monologue",
    "role_play": "roleplay(?:ing)?|conversation",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{names})s?" for kind, names in _KINDS.items()))
_ASKS_FOR_ORDER = re.compile(
    r"(?i)\bwords in(?:to)? (?:the )?(?:right |correct )?order|^(?:unscramble|re-?order|rearrange)"
    r"|^put (?:it |them |these )?in order|^order the words"
)
_NUMBERED = re.compile(r"^(?:Q ?)?\(?\d{1,3}[.)] (?=[^\n]+$)")
_DECIMAL_COMMA = re.compile(r"[£$€]? ?\d+,\d\d? ?[£$€%]?")
_EITHER_DATE = re.compile(r"(0?[1-9]|1[0-2])([./-])(?!\1\2)(?:0?[1-9]|1[0-2])\2(?:\d\d){1,2}")
_UP_TO_SEMICOLON = re.compile(r"(?:\([^()]*+\)|[^;])+")


def kind_named(name: str) -> str | None:
    found = _KIND.fullmatch(squashed(name))
    return found.lastgroup if found else None


@dataclass(slots=True)
class Entry:
    kind: str | None = None
    cues: list[str] = field(default_factory=list)
    """All but the answers: any instruction first, then the question or text."""
    answers: list[str] = field(default_factory=list)
    is_question: bool = False
    """Whether its place shows that it needs an answer."""
    fields: Spec = field(default_factory=dict)
    """The rest of the task, as it is to be stored."""
    source: str = ""
    key_points: list[str] = field(default_factory=list)


def task_of(entry: Entry) -> Spec:
    """Raises `Unclear` where the entry could mean more than one task, or none."""
    cues = [_NUMBERED.sub("", cue) for cue in entry.cues]
    answers = list(dict.fromkeys(entry.answers))
    kind = entry.kind or _kind_shown(cues, answers, entry)
    spec = {"kind": kind} | entry.fields
    if entry.key_points and kind != "open_answer":
        raise Unclear(_("Only an open answer has key points. Remove them, or change the kind."))
    if kind in _FREE_BUILDERS:
        built = _FREE_BUILDERS[kind](cues, answers, entry)
    else:
        built = _BUILDERS[kind](cues, answers) if cues or answers else {}
    spec |= {key: value for key, value in built.items() if value}
    if kind == "short_answer":
        if not spec.keys() & {"answers", "pattern"}:
            raise Unclear(_("The question has no answer."))
        if (cues or answers) and not spec.keys() & {"prompt", "media"}:
            raise Unclear(_("There is an answer, but no question."))
    elif spec.get("pattern") or spec.get("match") == "meaning":
        raise Unclear(_("Only a short answer can have a pattern, or be matched by meaning."))
    check_task(spec)
    return spec


def _kind_shown(cues: list[str], answers: list[str], entry: Entry) -> str:
    if entry.key_points:
        return "open_answer"
    if entry.source and not answers and not cues:
        raise Unclear(_("Give the kind of task: open answer or role-play."))
    # A bracket that was never closed is a blank gone wrong, and no text to read.
    if any(is_gapped(cue) or cue.count("[") != cue.count("]") for cue in cues):
        return "fill_blank"
    if entry.fields.get("pattern") or entry.fields.get("match") == "meaning":
        return "short_answer"
    if not cues:
        raise Unclear(
            _(
                "There is an answer, but no question. Put further answers in the same row as "
                "their question, or give the kind if this is a sentence to put in order."
            )
        )
    if _ASKS_FOR_ORDER.search(cues[0]) and (answers or len(cues) > 1):
        return "word_order"
    if answers:
        if words(cues[-1]) == words(answers[0]):
            raise Unclear(_("The answer is the same as the text. Give the kind of task."))
        # "Is he tall?" has the same words as its answer, too.
        looks_shuffled = "/" in cues[-1] or not cues[-1].endswith(("?", "."))
        shuffled = looks_shuffled and _same_words(_after_instruction(cues[-1])[1], answers[0])
        return "word_order" if shuffled else "short_answer"
    if cues[-1].count("/") > 1 and " / " in cues[-1]:
        return "word_order"
    if entry.is_question:
        raise Unclear(_("The question has no answer. Give one, or give the kind as “read aloud”."))
    return "read_aloud"


def _read_aloud(cues: list[str], answers: list[str]) -> Spec:
    *prompt, text = cues or answers[:1]
    if answers and {tuple(words(answer)) for answer in answers} != {tuple(words(text))}:
        raise Unclear(_("A text to read aloud has no answer. Remove it, or change the kind."))
    if is_gapped(text):
        raise Unclear(_("A text to read aloud has no blanks. Fill them in, or change the kind."))
    return {"prompt": "\n".join(prompt), "text": text}


def _short_answer(cues: list[str], answers: list[str]) -> Spec:
    _check_lengths(answers)
    listed = [one for answer in answers for one in _UP_TO_SEMICOLON.findall(answer) if one.strip()]
    for answer in filter(_DECIMAL_COMMA.fullmatch, listed):
        raise Unclear(
            _("%(answer)s may be one number or two. Write a decimal with a point, as in 2.5.")
            % {"answer": quoted(answer)}
        )
    for answer in filter(_EITHER_DATE.fullmatch, listed):
        raise Unclear(
            _("In %(answer)s, either number may be the month. Write the month as a word.")
            % {"answer": quoted(answer)}
        )
    return {"prompt": "\n".join(cues), "answers": [answer.strip() for answer in listed]}


def _fill_blank(cues: list[str], answers: list[str]) -> Spec:
    _check_lengths([*cues, *answers])
    if not cues or (len(answers) == 1 and not any(map(is_gapped, cues)) and has_blank(answers[0])):
        cues, answers = [*cues, *answers], []
    text = next((cue for cue in reversed(cues) if is_gapped(cue)), cues[-1])
    prompt = "\n".join(cue for cue in cues if cue is not text)
    return {"prompt": prompt, "text": with_blanks(text, answers)}


def _word_order(cues: list[str], answers: list[str]) -> Spec:
    _check_lengths([*cues, *answers])
    if not answers:
        *cues, sentence = cues
        if len(split_at_slashes(sentence)) > 1 or re.fullmatch(
            r"(?:[^ ,]+, ?){2,}[^ ,]+", sentence
        ):
            raise Unclear(_("These words look shuffled. Give the sentence in its right order."))
        if _ASKS_FOR_ORDER.search(sentence):
            raise Unclear(_("Give the sentence with its words in the right order."))
        return {"prompt": "\n".join(cues), "answers": sentence.splitlines()}
    orders = [order for answer in answers for order in _orders(answer)]
    if cues:
        # We shuffle the words ourselves, and her own sentence would give the answer away.
        instruction, given = _after_instruction(cues[-1])
        if _same_words(given, orders[0]):
            cues = [*cues[:-1], instruction]
        elif given.count("/") > 1:
            raise Unclear(
                _("The words to put in order are not those of the answer %(answer)s.")
                % {"answer": quoted(orders[0])}
            )
    return {"prompt": "\n".join(filter(None, cues)), "answers": orders}


def _open_answer(cues: list[str], answers: list[str], entry: Entry) -> Spec:
    """With no column of their own, the source is under "Text" and the points under "Answers"."""
    source = entry.source
    if not source and len(cues) > 1:
        *cues, source = cues
    if answers and entry.key_points:
        raise Unclear(_("An open answer has key points, and no answers. Remove one of the two."))
    points = entry.key_points or answers
    if len(points) == 1 and "key_points" not in entry.fields:
        points = [point.strip() for point in points[0].split(";") if point.strip()]
    return {"prompt": "\n".join(cues), "source": source, "key_points": points}


def _role_play(cues: list[str], answers: list[str], entry: Entry) -> Spec:
    if answers:
        raise Unclear(_("A role-play has no answer. Remove it, or change the kind."))
    name = entry.source
    if not name and cues and "scenario" not in entry.fields:
        *cues, name = cues
    return {"prompt": "\n".join(cues), "scenario": name.lower()}


def _orders(answer: str) -> list[str]:
    parts = [part.strip() for part in answer.split(";")]
    return parts if all(_same_words(part, parts[0]) for part in parts) else [answer]


def _after_instruction(cue: str) -> tuple[str, str]:
    """Splits "Put in order: live / you / where"."""
    found = re.fullmatch(r"([^/:\n]+)(?:: |:?\n)(.+)", cue)
    return (found[1], found[2]) if found else ("", cue)


def _same_words(one: str, other: str) -> bool:
    return sorted(words(one)) == sorted(words(other))


def _check_lengths(texts: list[str]) -> None:
    """Comes before any search that would be slow on a text far longer than a task allows."""
    if any(len(text) > MAX_PROMPT_CHARACTERS for text in texts):
        raise Unclear(_("This is too long for a question or an answer."))


_BUILDERS = {
    "read_aloud": _read_aloud,
    "short_answer": _short_answer,
    "fill_blank": _fill_blank,
    "word_order": _word_order,
}
_FREE_BUILDERS = {"open_answer": _open_answer, "role_play": _role_play}
