"""Reads NICT JLE's interviews as a recogniser would write them, with what their tags tell."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from assessment.language.edits import tags_for
from assessment.language.training.material import corrected, rows, spoken
from assessment.open_answer.said import Said
from assessment.open_answer.words import words_of

PICTURE, ROLE_PLAY, STORY = 2, 3, 4
_ABANDONED = {"F", "R", "SC"}


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    abandoned: bool = False
    """A filler, or something that she said again or put right."""
    last: bool = False
    """Of its sentence."""
    tag: int | None = None
    """Its edit, where the interview was corrected."""


def turns_of(stage: dict[str, Any]) -> list[str]:
    return [turn["learner"] for turn in stage["turns"] if "learner" in turn]


def transcript(interview: dict[str, Any], number: int, part: str | None = "task") -> str:
    """Her turns in one part, in lower case, with the tags removed and their words kept."""
    turns = [
        turn
        for stage in interview["stages"]
        if (stage["stage"], stage["part"]) == (number, part)
        for turn in turns_of(stage)
    ]
    return " ".join(words_of(re.sub(r"<[^>]*>", "", " ".join(turns))))


def tokens_of(turns: Sequence[str]) -> list[Token]:
    """What the model would be given of these turns."""
    heard: list[str] = []
    abandoned: list[bool] = []
    ends: set[int] = set()
    for turn in turns:
        depth, latest = 0, -1
        for closing, name, text in re.findall(
            r"<(/?)(\w+)/?>|([^<\s]+)", turn.replace("O K", "OK")
        ):
            depth += (name in _ABANDONED) * (-1 if closing else 1)
            for word in words_of(spoken(text) if "XXX" in text else text):
                latest = latest if depth else len(heard)
                heard.append(word)
                abandoned.append(depth > 0)
            if re.search(r"[.?!]\W*$", text):
                ends.add(latest)
    said = Said(heard)
    return [
        Token(word, abandoned[source], source in ends and source != following)
        for word, source, following in zip(
            said.words, said.sources, [*said.sources[1:], -1], strict=False
        )
    ]


def corrections(data: Path) -> dict[str, list[dict[str, Any]]]:
    """The corrected sentences of each training interview that has them."""
    found = defaultdict(list)
    for row in rows(data / "nict-jle/corrections.train.jsonl.gz"):
        found[row["interview"]].append(row)
    return found


def held_out(corrected_interviews: Sequence[str]) -> set[str]:
    """Not trained on, so that the bar for reporting an error can be chosen on them."""
    return set(sorted(corrected_interviews)[::10])


def with_edits(tokens: Sequence[Token], sentences: Sequence[dict[str, Any]]) -> list[Token]:
    words: list[str] = []
    tags: list[int] = []
    for row in sentences:
        said, right = (text.replace("okay", "ok").split() for text in corrected(row))
        if said and right:
            words += said
            tags += tags_for(said, right)
    places = [at for at, token in enumerate(tokens) if not token.abandoned]
    found = {
        places[first + step]: tags[second + step]
        for first, second, size in SequenceMatcher(
            None, [tokens[at].word for at in places], words, False
        ).get_matching_blocks()
        for step in range(size)
    }
    return [
        Token(token.word, token.abandoned, token.last, found.get(at))
        for at, token in enumerate(tokens)
    ]


def training_interviews(data: Path) -> Iterator[dict[str, Any]]:
    return rows(data / "nict-jle/interviews.train.jsonl.gz")
