"""Whether a take that has just arrived is taken in, and whether it counts."""

from dataclasses import dataclass, replace
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from speaking.errors import Closed, NoAttemptsLeft, NotAllowed, TryLater
from speaking.models import Flag, Standing, Turn
from speaking.models.settings import GRACE
from speaking.rules.tries import Stage, TaskProgress


@dataclass(frozen=True, slots=True)
class Making:
    """What her device says of a take. It cannot be checked, so it never makes a take count."""

    began_at: datetime | None = None
    turn_id: int | None = None
    live: bool = False
    """It came from the microphone, and not from a file."""
    cut_off: bool = False
    typed: bool = False


@dataclass(frozen=True, slots=True)
class Arrival:
    """Fields of the `Submission`."""

    turn_id: int | None = None
    standing: str = Standing.COUNTS
    flag: str = ""
    needs_teacher: bool = False
    made_at: datetime | None = None


def receive(task: TaskProgress, making: Making) -> Arrival:
    """Raises `NotAllowed`, `Closed`, `NoAttemptsLeft` or `TryLater`."""
    assignment, now = task.assignment, timezone.now()
    turn = _turn_of(task, making)
    arrival = Arrival(turn.pk if turn else None)
    if task.is_preview:
        return arrival
    if making.typed and not assignment.types:
        raise NotAllowed(_("Your teacher has not allowed typed answers for you."))
    if assignment.is_exam and not (making.live or making.typed):
        raise NotAllowed(_("An exam takes only a live recording, and no file."))
    earliest = turn.created_at if turn else assignment.opens_at or assignment.created_at
    began_at = min(max(making.began_at or now, earliest), now)

    if turn:
        deadline, used_up = task.deadline_of(turn), task.is_answered(turn)
    else:
        deadline = None if task.is_reopened else assignment.closes_at
        used_up = task.attempts_left == 0
        if task.stage == Stage.EARLY:
            raise Closed(_("This assignment has not opened yet."))
        if deadline and (began_at > deadline or (assignment.is_timed and assignment.is_closed)):
            if task.stage != Stage.PRACTICE:
                raise Closed(_("This assignment has closed. Your teacher can reopen it for you."))
            return Arrival(standing=Standing.PRACTICE)
        if assignment.is_timed:
            raise NotAllowed(_("This task is timed. Start it before you record."))
    if used_up and task.has_pending_take:
        # That take may yet prove unusable, and give its attempt back.
        raise TryLater(_("Your last recording is still being marked."))
    if used_up:
        raise NoAttemptsLeft(_("You have used all your tries at this task."))

    if deadline and now - GRACE > deadline:
        return Arrival(arrival.turn_id, Standing.SET_ASIDE, Flag.DELAYED, True, began_at)
    if assignment.due_at and began_at <= assignment.due_at < now:
        delayed = now - GRACE > assignment.due_at
        arrival = replace(arrival, made_at=began_at, flag=Flag.DELAYED if delayed else "")
    if assignment.is_exam and making.cut_off:
        arrival = replace(arrival, flag=Flag.CUT_OFF, needs_teacher=True)
    return arrival


def _turn_of(task: TaskProgress, making: Making) -> Turn | None:
    """The turn that it names, however long ago that ended, or else the one that is running."""
    return next((turn for turn in task.turns if turn.pk == making.turn_id), task.running)
