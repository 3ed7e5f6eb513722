"""Every change to one take, in order, for its teacher."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from assessment import Reason, Verdict
from lms_plugin.web.feedback import REASON_LABELS, Feedback
from lms_plugin.web.review.reasons import flags_of
from lms_plugin.web.words import VERDICT_LABELS, CloseUp
from speaking.models import Person, Submission
from speaking.models.history import Comment, Event
from speaking.models.marks import Acceptance

MACHINE = "Oracy"


@dataclass(frozen=True, slots=True)
class Change:
    when: datetime
    who: str
    what: str
    words: str = ""
    """What someone wrote."""
    comment: Comment | None = None
    """If it was spoken."""


def history_of(take: Submission) -> list[Change]:
    sources = (_arrival, _evaluations, _reviews, _acceptances, _verdicts, _comments, _events)
    changes = (change for source in sources for change in source(take))
    return sorted(changes, key=lambda change: change.when)


def _teacher(person: Person | None) -> str:
    return str(person) if person else _("A teacher")


def _number(mark: float) -> str:
    return number_format(f"{round(mark, 1):g}")


def _arrival(take: Submission) -> Iterator[Change]:
    yield Change(take.created_at, str(take.student), _("Handed it in"))
    if take.flag:
        what = _("Flagged it: %(flag)s") % {"flag": take.get_flag_display()}
        yield Change(take.created_at, MACHINE, what)


def _evaluations(take: Submission) -> Iterator[Change]:
    before = None
    for row in take.evaluations.all():
        if row.mark is None and row.reason:
            what = _("Gave it no mark: %(reason)s") % {"reason": REASON_LABELS[Reason(row.reason)]}
        elif row.mark is None:
            what = str(Event.Kind.FAILED.label)
        elif before is None:
            what = _("Marked it %(mark)s") % {"mark": _number(row.mark)}
        else:
            marks = {"before": _number(before), "mark": _number(row.mark)}
            what = _("Marked it again, from %(before)s to %(mark)s") % marks
        before = row.mark
        yield Change(row.created_at, MACHINE, what)
        for flag in flags_of(row):
            yield Change(row.created_at, MACHINE, _("Flagged it: %(flag)s") % {"flag": flag})


def _reviews(take: Submission) -> Iterator[Change]:
    for row in take.reviews.select_related("teacher"):
        what = _("Marked it %(mark)s") % {"mark": _number(row.mark)}
        yield Change(row.created_at, _teacher(row.teacher), what)


def _acceptances(take: Submission) -> Iterator[Change]:
    acceptances = Acceptance.objects.filter(marks__evaluation__submission=take)
    for row in acceptances.select_related("teacher", "undone_by"):
        what = _("Accepted Oracy’s mark, in bulk") if row.in_bulk else _("Kept Oracy’s mark")
        yield Change(row.created_at, _teacher(row.teacher), what)
        if row.undone_at:
            yield Change(row.undone_at, _teacher(row.undone_by), _("Undid the acceptance"))


def _verdicts(take: Submission) -> Iterator[Change]:
    words = Feedback(take).result.get("words", ()) if take.has_verdicts else ()
    for row in take.word_verdicts.select_related("teacher").filter(index__lt=len(words)):
        named = {"word": CloseUp(words[row.index]).text, "number": row.index + 1}
        if row.verdict:
            named["verdict"] = VERDICT_LABELS[Verdict(row.verdict)]
            what = _("Changed word %(number)d, “%(word)s”, to “%(verdict)s”") % named
        else:
            what = _("Changed word %(number)d, “%(word)s”, back to Oracy’s verdict") % named
        yield Change(row.created_at, _teacher(row.teacher), what)


def _comments(take: Submission) -> Iterator[Change]:
    for row in take.comments.select_related("teacher", "withdrawn_by"):
        if row.is_spoken:
            yield Change(row.created_at, _teacher(row.teacher), _("Spoke a comment"), comment=row)
        else:
            yield Change(row.created_at, _teacher(row.teacher), _("Commented"), row.text)
        if row.withdrawn_at:
            what = _("Withdrew a comment")
            yield Change(row.withdrawn_at, _teacher(row.withdrawn_by), what, row.text)


def _events(take: Submission) -> Iterator[Change]:
    for row in take.events.select_related("person"):
        by_machine = row.kind in (Event.Kind.FAILED, Event.Kind.RELEASED)
        who = MACHINE if by_machine else _teacher(row.person)
        yield Change(row.created_at, who, row.get_kind_display(), row.note)
