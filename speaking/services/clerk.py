"""The worker's side of a conversation: hearing a turn, and replying to it."""

import logging
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any, cast

from django.db import transaction
from django.db.models import Count, QuerySet

from assessment.dialogue import RolePlay
from assessment.results import Turn
from speaking import leases
from speaking.leases import Lease
from speaking.models import AssignmentItem, Kind
from speaking.models.conversations import Conversation, Exchange
from speaking.services import jobs
from speaking.services.access import lock_student
from speaking.services.assessing import assessor, opened, task_in
from speaking.services.clerk_lines import lines_for
from speaking.services.conversations import hand_in

logger = logging.getLogger(__name__)

WARMED_AT_ONCE = 4


def waiting_turns() -> QuerySet[Exchange]:
    """She is listening for the reply, so these give way to nothing."""
    return leases.unclaimed(Exchange.objects.filter(tries_left__gt=0)).order_by("pk")


def answer_next_turn() -> bool:
    turns = waiting_turns().select_related("conversation__item__assignment", "mic_check")
    return jobs.run_next(turns, _answer)


def warm_up() -> None:
    """Be ready for the first turn of conversations that have just begun, or else of any task."""
    begun = Conversation.objects.exclude(look_at=None).annotate(count=Count("exchanges"))
    tasks = [_task_of(each) for each in begun.filter(count=1).order_by("-pk")[:WARMED_AT_ONCE]]
    set_now = AssignmentItem.objects.filter(removed=False, version__spec__kind=Kind.ROLE_PLAY)
    if not tasks and (item := set_now.order_by("pk").last()):
        tasks = [cast(RolePlay, task_in(item.assignment.course_id, item.version.spec))]
    for task in tasks:
        from assessment.kinds import role_play

        role_play.warm_up(task, assessor())


def _task_of(conversation: Conversation) -> RolePlay:
    course_id = conversation.item.assignment.course_id if conversation.item else None
    return cast(RolePlay, task_in(course_id, conversation.spec))


def _answer(lease: Lease[Exchange]) -> None:
    conversation = lease.row.conversation
    try:
        state, turn = _step(lease.row)
    except Exception:
        # She can say it again far sooner than the lease would expire.
        logger.exception("Could not answer %s", lease.row)
        jobs.finish(lease)
        return
    with transaction.atomic():
        lock_student(conversation.person_id)
        # After its last lease has expired she may have gone on without this turn.
        still_awaited = jobs.pending_turns().filter(pk=lease.row.pk).exists()
        outcome = asdict(turn) | {"sentences": turn.sentences}
        if not (still_awaited and jobs.finish(lease, outcome=outcome)):
            return
        Conversation.objects.filter(pk=conversation.pk).update(state=state)
        lines_for(conversation.school_id, turn.sentences)
        if turn.ended:
            hand_in(conversation)


def _step(exchange: Exchange) -> tuple[dict[str, Any], Turn]:
    # Imported here so that the web process never loads NumPy.
    from assessment.kinds import role_play

    conversation = exchange.conversation
    with ExitStack() as held:
        return role_play.step(
            _task_of(conversation),
            conversation.state,
            assessor(),
            audio=opened(held, exchange.audio),
            typed=exchange.typed or None,
            mic_check=opened(held, exchange.mic_check.audio if exchange.mic_check else None),
        )
