"""A role-play from its greeting until it is handed in. `clerk` makes the replies."""

from datetime import datetime, timedelta
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.dialogue import fixed_lines, opening, parse_role_play
from speaking import queries
from speaking.errors import BadInput, Changed, Closed, NotAllowed, Refused, TooLarge, TryLater
from speaking.models import AssignmentItem, Kind, Membership
from speaking.models.conversations import Conversation, Exchange
from speaking.models.settings import GRACE
from speaking.models.tasks import Spec
from speaking.rules import role_play as rules
from speaking.rules.arrival import Arrival, Making, receive
from speaking.services.access import lock_student, require_member, require_teaching
from speaking.services.clerk_lines import lines_for, order_ahead
from speaking.services.takes import fresh_mic_check, queue_take
from speaking.services.turns import attempt_of, begin_answer
from speaking.services.units import check_specs
from speaking.storage import store_recording
from speaking.terms import accommodation_of
from speaking.wake import ANSWER_TURNS, WARM_UP, wake

LEFT_AFTER = timedelta(days=1)
"""A conversation that is silent for this long is handed in as it stands."""
# Her teacher may bring the close forward while she is away.
LOOK_AT_LEAST_EVERY = timedelta(minutes=10)
TRIAL_KEPT_FOR = timedelta(hours=2)
TRIALS_KEPT = 5


@transaction.atomic
def start_conversation(*, membership: Membership, item: AssignmentItem) -> Conversation:
    """Begin a try, if the rules would let a take in now. If one is under way, it goes on."""
    require_member(membership, item.assignment)
    if item.version.kind != Kind.ROLE_PLAY:
        raise BadInput(_("This task is not a role-play."))
    lock_student(membership.person_id)
    if under_way := Conversation.objects.filter(
        person=membership.person_id, item=item, submission=None
    ).first():
        return under_way
    task = queries.progress(membership, item.assignment).task(item)
    if task is None:
        raise Closed(_("This task cannot be started now."))
    arrival = receive(task, Making(live=True))
    begin_answer(membership=membership, item=item)
    attempt_of(membership, item.assignment)
    return _open(
        membership,
        rules.next_deal(task, membership.person_id),
        item=item,
        version=item.version,
        turn_id=arrival.turn_id,
        standing=arrival.standing,
    )


@transaction.atomic
def try_scenario(*, teacher: Membership, spec: Spec) -> Conversation:
    """A conversation that counts for nothing, with a task that need not be saved."""
    require_teaching(teacher)
    check_specs([spec])
    if spec["kind"] != Kind.ROLE_PLAY:
        raise BadInput(_("This task is not a role-play."))
    lock_student(teacher.person_id)
    hers = Conversation.objects.filter(person=teacher.person_id, item=None).order_by("-pk")
    for old in hers[TRIALS_KEPT - 1 :]:
        _delete(old)
    return _open(teacher, rules.dealt(spec, uuid4(), timezone.localdate()))


def speak(
    *,
    membership: Membership,
    conversation: Conversation,
    exchange_id: UUID,
    number: int,
    audio: File,
    check_id: UUID | None = None,
) -> Exchange:
    """Store her turn and queue it. When this returns, the file and the row are durable.

    `number` is one more than that of the reply that she is answering. The same `exchange_id` again
    returns the first exchange. Call it outside a transaction.
    """
    _require_hers(membership, conversation)
    if audio.size > rules.MAX_TURN_BYTES:
        raise TooLarge(_("That turn is too long. Say one or two sentences at a time."))
    check = fresh_mic_check(membership.person_id, check_id) if check_id else None
    name = store_recording(membership.person, audio)
    said = {"audio": name, "size_bytes": audio.size, "mic_check": check}
    try:
        exchange = _add(membership, conversation, exchange_id, number, said)
    except Refused:
        default_storage.delete(name)
        raise
    if exchange.audio.name != name:
        default_storage.delete(name)
    return exchange


def write(
    *, membership: Membership, conversation: Conversation, exchange_id: UUID, number: int, text: str
) -> Exchange:
    """The same for a typed turn, from a teacher or a student who is allowed that."""
    _require_hers(membership, conversation)
    if not may_type(membership):
        raise NotAllowed(_("Your teacher has not allowed typed answers for you."))
    if not text.strip() or "\0" in text or len(text) > rules.MAX_TURN_CHARS:
        raise BadInput(
            _("Type what you want to say, in at most %(limit)d characters.")
            % {"limit": rules.MAX_TURN_CHARS}
        )
    return _add(membership, conversation, exchange_id, number, {"typed": text.strip()})


def may_type(membership: Membership) -> bool:
    if membership.is_teacher:
        return True
    needs = accommodation_of(membership.person_id, membership.course_id)
    return needs is not None and needs.types


@transaction.atomic
def end_conversation(*, membership: Membership, conversation: Conversation) -> None:
    """Hand it in as it stands. One in which she said nothing is dropped, and uses no try."""
    _require_hers(membership, conversation)
    if _lock(conversation) and conversation.is_open:
        if _latest(conversation).is_unfinished:
            raise TryLater(_("Your last turn is still being answered."))
        hand_in(conversation)


def hand_in(conversation: Conversation) -> None:
    """Call it in a transaction that has locked her, when no turn of hers is waiting."""
    item, rows = conversation.item, Conversation.objects.filter(pk=conversation.pk)
    conversation.look_at = None
    if item is None:
        rows.update(look_at=None)
        return
    turns = list(conversation.exchanges.filter(number__gt=0))
    if not turns:
        _delete(conversation)
        return
    conversation.submission = queue_take(
        _member(conversation, item),
        item,
        uuid4(),
        Arrival(conversation.turn_id, conversation.standing, made_at=turns[-1].created_at),
        version_id=conversation.version_id,
        size_bytes=sum(turn.size_bytes for turn in turns),
        mic_check_id=next((turn.mic_check_id for turn in turns[::-1] if turn.mic_check_id), None),
    )
    rows.update(look_at=None, submission=conversation.submission)


def end_those_left() -> None:
    """Hand in each conversation whose time has run out, and delete old trials."""
    now = timezone.now()
    for conversation in Conversation.objects.filter(look_at__lte=now).exclude(item=None):
        with transaction.atomic():
            if _lock(conversation) and conversation.is_open:
                _end_if_left(conversation, now)
    for trial in Conversation.objects.filter(item=None, created_at__lt=now - TRIAL_KEPT_FOR):
        _delete(trial)


def visible_to(membership: Membership) -> QuerySet[Conversation]:
    """Her own, and for a teacher those that the course's students have handed in."""
    rows = Conversation.objects.filter(school=membership.school_id)
    in_course = rows.filter(item__assignment__course=membership.course_id)
    own = (in_course | rows.filter(item=None)).filter(person=membership.person_id)
    return own | in_course.exclude(submission=None) if membership.is_teacher else own


def _open(membership: Membership, spec: Spec, **fields: Any) -> Conversation:
    task = parse_role_play(spec)
    state, greeting = opening(task)
    conversation = Conversation.objects.create(
        school_id=membership.school_id,
        person_id=membership.person_id,
        spec=spec,
        state=state,
        look_at=timezone.now(),  # The first look finds its deadline.
        **fields,
    )
    conversation.exchanges.create(
        school_id=membership.school_id,
        number=0,
        tries_left=0,
        outcome={"reply": " ".join(greeting), "sentences": greeting},
    )
    lines_for(membership.school_id, greeting)
    order_ahead(membership.school_id, fixed_lines(task))
    wake(WARM_UP)
    return conversation


@transaction.atomic(durable=True)
def _add(
    membership: Membership,
    conversation: Conversation,
    exchange_id: UUID,
    number: int,
    said: dict[str, Any],
) -> Exchange:
    exists = _lock(conversation)
    if earlier := conversation.exchanges.filter(exchange_id=exchange_id).first():
        return earlier
    if not exists or not conversation.is_open:
        raise Closed(_("This conversation has ended."))
    if (deadline := _deadline(conversation)) and timezone.now() - GRACE > deadline:
        raise Closed(_("The time ran out before this turn reached us."))
    latest = _latest(conversation)
    if number != latest.number + 1:
        raise Changed(_("This conversation has gone on in another window."))
    if latest.is_unfinished:
        raise TryLater(_("Your last turn is still being answered."))
    if number > rules.MAX_EXCHANGES:
        raise Closed(_("This conversation is as long as it can be. Hand it in."))
    since = timezone.now() - timedelta(days=1)
    today = Exchange.objects.filter(conversation__person=membership.person_id, created_at__gt=since)
    if today.count() >= rules.MAX_EXCHANGES_A_DAY:
        raise TryLater(_("You have talked a lot today. Try again tomorrow."))
    wake(ANSWER_TURNS)
    return conversation.exchanges.create(
        school_id=membership.school_id, number=number, exchange_id=exchange_id, **said
    )


def _end_if_left(conversation: Conversation, now: datetime) -> None:
    latest = _latest(conversation)
    deadline = _deadline(conversation)
    ends_at = min(filter(None, [latest.created_at + LEFT_AFTER, deadline and deadline + GRACE]))
    if ends_at <= now and not latest.is_unfinished:
        hand_in(conversation)
    else:
        look_at = min(ends_at, now + LOOK_AT_LEAST_EVERY)
        Conversation.objects.filter(pk=conversation.pk).update(look_at=look_at)


def _deadline(conversation: Conversation) -> datetime | None:
    if (item := conversation.item) is None:
        return None
    return rules.deadline_of(conversation, queries.task_progress(_member(conversation, item), item))


def _member(conversation: Conversation, item: AssignmentItem) -> Membership:
    return Membership.objects.get(person=conversation.person_id, course=item.assignment.course_id)


def _require_hers(membership: Membership, conversation: Conversation) -> None:
    if conversation.person_id != membership.person_id:
        raise NotAllowed(_("This conversation is someone else's."))
    if conversation.item:
        require_member(membership, conversation.item.assignment)


def _lock(conversation: Conversation) -> bool:
    """Lock her, and read whether it is open. False if it has been dropped meanwhile."""
    lock_student(conversation.person_id)
    try:
        conversation.refresh_from_db(fields=["look_at", "submission"])
    except Conversation.DoesNotExist:
        return False
    return True


def _latest(conversation: Conversation) -> Exchange:
    return conversation.exchanges.latest("number")


def _delete(conversation: Conversation) -> None:
    for name in conversation.exchanges.exclude(audio="").values_list("audio", flat=True):
        transaction.on_commit(partial(default_storage.delete, name))
    Conversation.objects.filter(pk=conversation.pk).delete()
