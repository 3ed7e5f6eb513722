"""A survey's results, arranged for its page and for a spreadsheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lms_plugin.web.reports.charts import Part, parts_of
from lms_plugin.web.reports.tables import Grid, Rows, Sheet
from speaking.models.surveys import Round
from speaking.surveys.results import Answered, Counts, Outcome

# The colours of a scale's points, of which a scale of four lacks the middle one.
_STEPS = {4: (0, 1, 3, 4), 5: (0, 1, 2, 3, 4)}


@dataclass(frozen=True, slots=True)
class Line:
    """The answers of some students in one round."""

    stage: str
    group: str
    counts: Counts
    labels: Sequence[str]

    @property
    def parts(self) -> list[tuple[Part, int]]:
        """Each option's share of the students, and its colour if it is a point of a scale."""
        counts = dict(zip(self.labels, self.counts.chosen, strict=True))
        steps = _STEPS.get(len(counts), range(len(counts)))
        return list(zip(parts_of(counts, self.counts.students), steps, strict=True))


@dataclass(frozen=True, slots=True)
class Card:
    outcome: Outcome
    everyone: list[Line]
    groups: list[Line]
    texts: list[tuple[str, Sequence[str]]]
    hidden: list[str]
    """The closed rounds in which too few answered this question."""

    @property
    def options(self) -> list[tuple[str, list[tuple[Line, Part]]]]:
        """Each option, with its share in each round."""
        shares = [[(line, part) for part, _step in line.parts] for line in self.everyone]
        return list(
            zip(self.outcome.question.labels, map(list, zip(*shares, strict=True)), strict=False)
        )


def cards_of(outcomes: Sequence[Outcome], rounds: Sequence[Round]) -> list[Card]:
    closed = [str(one) for one in rounds if one.closed_at]
    cards = []
    for outcome in outcomes:
        shown = dict(_rounds(outcome))
        lines = list(_lines(outcome))
        cards.append(
            Card(
                outcome,
                everyone=[line for line in lines if not line.group],
                groups=sorted((line for line in lines if line.group), key=lambda one: one.group),
                texts=[(stage, found.texts) for stage, found in shown.items() if found.texts],
                hidden=[stage for stage in closed if stage not in shown],
            )
        )
    return cards


def sheets_of(outcomes: Sequence[Outcome]) -> dict[str, Sheet]:
    return {
        "answers": Sheet(gettext_lazy("Answers"), partial(_answers, outcomes)),
        "pairs": Sheet(gettext_lazy("Before and after"), partial(_pairs, outcomes)),
        "comments": Sheet(gettext_lazy("Free text"), partial(_texts, outcomes)),
    }


def _rounds(outcome: Outcome) -> Iterator[tuple[str, Answered]]:
    for stage, found in zip(Round.Stage, (outcome.before, outcome.after), strict=True):
        if found:
            yield str(stage.label), found


def _lines(outcome: Outcome) -> Iterator[Line]:
    labels = outcome.question.labels
    for stage, found in _rounds(outcome) if labels else ():
        yield Line(stage, "", found.everyone, labels)
        for name, counts in found.groups.items():
            yield Line(stage, name or _("Everyone else"), counts, labels)


def _answers(outcomes: Sequence[Outcome]) -> Grid:
    header = [_("Number"), _("Question"), _("Round"), _("Group"), _("Answer")]
    return [*header, _("Students who chose it"), _("Students who answered")], [
        [
            *(number, outcome.question.text, line.stage, line.group or _("Everyone")),
            *(label, count, line.counts.students),
        ]
        for number, outcome in enumerate(outcomes, start=1)
        for line in _lines(outcome)
        for label, count in zip(line.labels, line.counts.chosen, strict=True)
    ]


def _pairs(outcomes: Sequence[Outcome]) -> Grid:
    header = [_("Number"), _("Question"), _("Pairs"), _("The same"), _("Changed"), _("Not counted")]
    rows: Rows = []
    for number, outcome in enumerate(outcomes, start=1):
        if pairs := outcome.pairs:
            counts = (pairs.students, pairs.same, pairs.changed, pairs.uncounted)
            moves = (pairs.higher, pairs.lower) if outcome.question.is_scale else (None, None)
            rows.append([number, outcome.question.text, *counts, *moves, pairs.before, pairs.after])
    return [*header, _("Higher"), _("Lower"), _("Average before"), _("Average after")], rows


def _texts(outcomes: Sequence[Outcome]) -> Grid:
    return [_("Number"), _("Question"), _("Round"), _("Answer")], [
        [number, outcome.question.text, stage, text]
        for number, outcome in enumerate(outcomes, start=1)
        for stage, found in _rounds(outcome)
        for text in found.texts
    ]
