"""What people see of a closed task. Light enough for the web process."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain, islice, pairwise
from typing import Any

from assessment.closed import notation
from assessment.closed.english import is_name
from assessment.closed.notation import Wording, first_text, tidy
from assessment.dialogue import RolePlay
from assessment.tasks import (
    ClosedTask,
    FillBlank,
    InvalidTask,
    Match,
    ReadAloud,
    ShortAnswer,
    Task,
    WordOrder,
    parse_task,
)

_SUMMARY_CHARACTERS = 120
_SHUFFLES = 30
_MAX_SLIPS = 2
_MAX_COMPARED = 20_000
_PUNCTUATION = '.,!?;:"“”«»…¿¡。，！？'


@dataclass(frozen=True, slots=True)
class Shown:
    """All that a student may see before she answers."""

    prompt: str = ""
    parts: tuple[str, ...] = ()
    """The text to read, or the text around the blanks: a blank lies between each two parts."""
    words: tuple[str, ...] = ()
    """The words to put in order."""


def _plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.lower().replace("’", "'"))


def _without_opening_capital(tile: str, following: str, task: WordOrder) -> str:
    """A name keeps its capital, since it would have one in any place."""
    word, following = [*tile.split(), following][:2]
    elsewhere = any(
        re.search(rf"[\w,] +{re.escape(word)}\b", answer) for answer in (*task.answers, task.prompt)
    )
    if elsewhere or word[1:] != word[1:].lower() or is_name(word.replace("’", "'"), following):
        return tile
    return tile[0].lower() + tile[1:]


def _tiles(task: WordOrder) -> list[str]:
    tiles, opens = [], True
    for written, after in zip(task.tiles, [*task.tiles[1:], ""], strict=True):
        tile = written.strip(_PUNCTUATION + " ")
        if re.search(r"[a-z]\.[a-z]$|^(?:mrs?|ms|dr|st)$", tile, re.IGNORECASE):
            written = tile
        if notation.has_words(tile):
            following = after.strip(_PUNCTUATION + " ").partition(" ")[0]
            tiles.append(_without_opening_capital(tile, following, task) if opens else tile)
        opens = written.rstrip('"”» ').endswith((".", "!", "?"))
    return tiles


def _shuffled(task: WordOrder, seed: int | str) -> tuple[str, ...]:
    """An order that is no answer, and that leaves few words beside their neighbours."""
    tiles, generator = _tiles(task), random.Random(seed)
    right = {tuple(_plain_words(first_text(wording))) for wording in task.wordings}
    pairs = set(pairwise(tiles))

    def give_away(order: list[str]) -> tuple[bool, int]:
        kept = sum(pair in pairs for pair in pairwise(order))
        return tuple(_plain_words(" ".join(order))) in right, max(kept, len(tiles) // 4)

    orders = (generator.sample(tiles, len(tiles)) for _ in range(_SHUFFLES))
    return tuple(min(orders, key=give_away))


def shown(task: Task, seed: int | str = 0) -> Shown:
    """The same seed gives the same order of words, so that a reload changes nothing."""
    if isinstance(task, ReadAloud):
        return Shown(parts=(task.text,))
    if isinstance(task, FillBlank):
        return Shown(task.prompt, parts=task.gapped.printed)
    if isinstance(task, WordOrder):
        return Shown(task.prompt, words=_shuffled(task, seed))
    return Shown("" if isinstance(task, RolePlay) else task.prompt)


def model_answer(task: Task) -> str:
    """One right answer in full. Empty when there is no key, or it is a pattern alone."""
    if isinstance(task, ReadAloud):
        return task.text
    if isinstance(task, FillBlank):
        fills = [tidy(first_text(blank)) for blank in task.gapped.blanks]
        return tidy("".join(map("".join, zip(task.gapped.spoken, [*fills, ""], strict=True))))
    wordings = task.wordings if isinstance(task, ClosedTask) else ()
    return tidy(first_text(wordings[0])) if wordings else ""


def summary(spec: Mapping[str, Any]) -> str:
    """One line for a teacher's list. It may show the key."""
    answers = spec.get("answers") or [""]
    first = answers if isinstance(answers, str) else answers[0]
    fields = [spec.get("text"), spec.get("prompt"), first, spec.get("pattern")]
    if spec.get("kind") == "word_order":
        fields.insert(0, first)
    line = " ".join(next((str(field) for field in fields if field), "").split())
    return line if len(line) <= _SUMMARY_CHARACTERS else line[: _SUMMARY_CHARACTERS - 1] + "…"


def question(spec: Mapping[str, Any]) -> str:
    """The task on one line, without its key. It is the same for every student."""
    seen = shown(parse_task(spec))
    pieces = (seen.prompt, "___".join(seen.parts), " / ".join(sorted(seen.words, key=str.lower)))
    return " ".join(" ".join(pieces).split())


def _covers(wider: Sequence[Wording], narrower: Sequence[Wording]) -> bool:
    def spelt_out(wordings: Iterable[Wording]) -> set[tuple[str, ...]]:
        texts = chain.from_iterable(map(notation.combinations, wordings))
        return {tuple(_plain_words(" ".join(text))) for text in islice(texts, _MAX_COMPARED)}

    changed = spelt_out(set(narrower) - set(wider))
    return not changed or (len(changed) < _MAX_COMPARED and changed <= spelt_out(wider))


def widens(old_spec: Mapping[str, Any], new_spec: Mapping[str, Any]) -> bool:
    """Whether the new key lists all that the old one does. False when that is too hard to tell."""
    old, new = parse_task(old_spec), parse_task(new_spec)
    if not (isinstance(old, ClosedTask) and isinstance(new, ClosedTask) and type(old) is type(new)):
        return old == new
    if isinstance(old, ShortAnswer) and isinstance(new, ShortAnswer):
        stricter = (old.match, new.match) == (Match.MEANING, Match.WORDING)
        if stricter or old.pattern not in (None, new.pattern):
            return False
    if isinstance(old, FillBlank) and isinstance(new, FillBlank):
        printed = [list(map(_plain_words, task.gapped.printed)) for task in (old, new)]
        blanks = zip(new.gapped.blanks, old.gapped.blanks, strict=False)
        if printed[0] != printed[1] or not all(_covers([a], [b]) for a, b in blanks):
            return False
    return _covers(new.wordings, old.wordings)


def _fills(task: FillBlank, heard: list[str]) -> list[list[str]] | None:
    """What she said in each blank. None when that cannot be told."""
    template: list[str] = []
    places = []
    for printed in task.gapped.spoken:
        template += [*_plain_words(printed), ""]
        places.append(len(template) - 1)
    places.pop()
    template.pop()
    blocks = SequenceMatcher(None, template, heard, autojunk=False).get_matching_blocks()
    said_at = {a + step: b + step for a, b, size in blocks for step in range(size)}
    anchors = said_at | {-1: -1, len(template): len(heard)}
    if all(place - 1 in anchors and place + 1 in anchors for place in places):
        fills = [heard[anchors[place - 1] + 1 : anchors[place + 1]] for place in places]
        slips = len(heard) - len(said_at) - sum(map(len, fills))
        return fills if slips <= _MAX_SLIPS else None
    if len(places) == len(heard):
        return [[word] for word in heard]
    return [heard] if len(places) == 1 and len(said_at) <= 1 else None


def with_answer(spec: Mapping[str, Any], heard: str) -> dict[str, Any]:
    """The spec with a rejected answer, a result's `answer.heard`, added to its key."""
    task, words = parse_task(spec), _plain_words(heard)
    if not isinstance(task, ClosedTask):
        raise InvalidTask("This kind of task has no answer key.")
    if not words:
        raise InvalidTask("This answer has no words to add to the key.")
    if isinstance(task, FillBlank) and (fills := _fills(task, words)) and all(fills):
        pieces = notation.split_blanks(task.text)
        for at, fill in zip(range(1, len(pieces), 2), fills, strict=True):
            if fill not in map(_plain_words, re.split("[|/]", pieces[at])):
                pieces[at] += "|" + " ".join(fill)
            pieces[at] = f"[{pieces[at]}]"
        if (text := "".join(pieces)) != task.text:
            return _checked({**spec, "text": text})
    # What fits no blank is accepted as a whole.
    known = words in map(_plain_words, (a for a in task.answers if not re.search("[(|/]", a)))
    return _checked({**spec, "answers": [*task.answers, *([] if known else [" ".join(words)])]})


def _checked(spec: dict[str, Any]) -> dict[str, Any]:
    parse_task(spec)
    return spec
