"""What the settings of the class, the LMS, her groups and herself come to, in that order."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from speaking.models import Assignment, Release
from speaking.models.accommodations import Override, Terms
from speaking.models.settings import Hold


class Dates(NamedTuple):
    opens_at: datetime | None
    due_at: datetime | None
    closes_at: datetime | None

    @classmethod
    def of(cls, source: Assignment | Override | Terms) -> "Dates":
        return cls(source.opens_at, source.due_at, source.closes_at)

    def under(self, given: "Dates") -> "Dates":
        """Those given replace these, and any other that would contradict them gives way."""
        opens_at, due_at, closes_at = (new or old for new, old in zip(given, self, strict=True))
        if due_at and closes_at and due_at > closes_at:
            due_at = closes_at = given.closes_at or due_at
        if opens_at and not given.opens_at:
            first_end = due_at or closes_at
            opens_at = None if first_end and first_end <= opens_at else opens_at
        elif opens_at:
            due_at = given.due_at or (due_at if due_at and due_at > opens_at else None)
            closes_at = given.closes_at or (
                closes_at if closes_at and closes_at > opens_at else None
            )
        return Dates(opens_at, due_at, closes_at)


def terms_from(
    assignment: Assignment, lms: Override | None, groups: Sequence[Override], own: Override | None
) -> Terms:
    """Of two groups' dates she has the kinder, and of their holds the stricter."""
    dates = Dates.of(assignment).under(Dates.of(lms)) if lms else Dates.of(assignment)
    if dated := [dates.under(Dates.of(group)) for group in groups if any(Dates.of(group))]:
        opens, dues, closes = zip(*dated, strict=True)
        dates = Dates(_kindest(min, opens), _kindest(max, dues), _kindest(max, closes))
    if own:
        dates = dates.under(Dates.of(own))
    holds = {group.hold for group in groups}
    of_groups = next((hold for hold in (Hold.HELD, Hold.RELEASED) if hold in holds), "")
    return Terms(
        school_id=assignment.school_id,
        assignment=assignment,
        **dates._asdict(),
        attempts_per_task=(lms and lms.attempts_per_task) or assignment.attempts_per_task,
        extra_attempts=own.extra_attempts if own else 0,
        hold=(own and own.hold) or of_groups or _hold_by_date(assignment, dates),
    )


def _kindest(pick: Callable[..., datetime], dates: Iterable[datetime | None]) -> datetime | None:
    return pick(dates) if all(dates) else None


def _hold_by_date(assignment: Assignment, hers: Dates) -> str:
    """The class worked without its marks, so a release after its close waits for her own."""
    closes_at, released_at = assignment.closes_at, assignment.released_at
    if assignment.feedback == Release.AT_ONCE or not (closes_at and released_at and hers.closes_at):
        return ""
    return Hold.UNTIL_CLOSE if closes_at < min(released_at, hers.closes_at) else ""
