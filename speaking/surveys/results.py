"""A round's results: worked out once when it closes, stored as JSON, and read back from that."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from speaking.models.surveys import Reply, Round
from speaking.surveys.anonymity import FEWEST, Cells, cells_of, pairs_among
from speaking.surveys.questions import Kind, Question

Stored = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Counts:
    students: int
    chosen: Sequence[int]
    """How many chose each option."""

    @property
    def mean(self) -> float:
        """On a scale that starts at 1."""
        points = sum(point * count for point, count in enumerate(self.chosen, start=1))
        return round(points / self.students, 2)


@dataclass(frozen=True, slots=True)
class Answered:
    """One question in one round."""

    everyone: Counts
    groups: Mapping[str, Counts]
    """By name. Empty unless there are two or more to tell apart."""
    texts: Sequence[str]


@dataclass(frozen=True, slots=True)
class Pairs:
    """One question, for students who answered it both times."""

    students: int
    same: int
    changed: int
    higher: int
    lower: int
    """Like `higher`, it is 0 unless the question is a scale."""
    before: float | None = None
    after: float | None = None
    """Their means on a scale. Like `before`, it is None if one of them is uncounted."""

    @property
    def uncounted(self) -> int:
        return self.students - self.same - self.changed


@dataclass(frozen=True, slots=True)
class Outcome:
    """A part is None if its round has not closed, or if too few answered."""

    question: Question
    before: Answered | None
    after: Answered | None
    pairs: Pairs | None


def work_out(
    questions: Sequence[Question], replies: Collection[Reply], earlier: Collection[Reply]
) -> Stored | None:
    """What may be shown of `replies`, and of their pairs in `earlier`. None if they are too few."""
    if len(replies) < FEWEST:
        return None
    worked: list[Stored | None] = []
    for index, question in enumerate(questions):
        (now, cells), (then, old_cells) = _answers(replies, index), _answers(earlier, index)
        if not cells:
            worked.append(None)
        elif question.is_text:
            # Words can give their writer away, so they go with no group, pair or other answer.
            texts = sorted(now.values(), key=lambda text: (text.casefold(), text))
            worked.append({"everyone": [len(texts), []], "texts": texts})
        else:
            groups = cells.items() if len(cells) > 1 else ()
            worked.append(
                {
                    "everyone": _count(question, now, now),
                    "groups": [[name, _count(question, now, cell)] for name, cell in groups],
                    "pairs": _pair(question, then, now, *pairs_among(old_cells, cells)),
                }
            )
    return {"students": len(replies), "questions": worked}


def outcomes_of(questions: Sequence[Question], rounds: Sequence[Round]) -> list[Outcome]:
    before, after = (
        one.results["questions"] if one.results else [None] * len(questions) for one in rounds
    )
    return [
        Outcome(question, _read(first), _read(second), _read_pairs(second))
        for question, first, second in zip(questions, before, after, strict=True)
    ]


def _answers(replies: Iterable[Reply], index: int) -> tuple[dict[str, Any], Cells]:
    given = [reply for reply in replies if reply.answers and reply.answers[index] is not None]
    cells = cells_of({reply.pseudonym: reply.group for reply in given})
    return {reply.pseudonym: reply.answers[index] for reply in given if reply.answers}, cells


def _count(question: Question, answers: Mapping[str, Any], people: Collection[str]) -> list[Any]:
    chosen: Counter[int] = Counter()
    for person in people:
        chosen.update(answers[person] if question.kind == Kind.MANY_CHOICES else [answers[person]])
    return [len(people), [chosen[option] for option in range(len(question.labels))]]


def _pair(
    question: Question,
    then: Mapping[str, Any],
    now: Mapping[str, Any],
    people: set[str],
    uncounted: str | None,
) -> Stored | None:
    if not people:
        return None
    moves = [(then[person], now[person]) for person in people - {uncounted}]
    ordered = moves if question.is_scale else ()
    pairs: Stored = {
        "students": len(people),
        "same": sum(first == second for first, second in moves),
        "changed": sum(first != second for first, second in moves),
        "higher": sum(second > first for first, second in ordered),
        "lower": sum(second < first for first, second in ordered),
    }
    if question.is_scale and uncounted is None:
        for name, answers in (("before", then), ("after", now)):
            pairs[name] = Counts(*_count(question, answers, people)).mean
    return pairs


def _read(stored: Stored | None) -> Answered | None:
    if stored is None:
        return None
    groups = {name: Counts(*counts) for name, counts in stored.get("groups", ())}
    return Answered(Counts(*stored["everyone"]), groups, stored.get("texts", ()))


def _read_pairs(stored: Stored | None) -> Pairs | None:
    pairs = stored and stored.get("pairs")
    return Pairs(**pairs) if pairs else None
