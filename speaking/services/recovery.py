"""Finding work that a crash, a lost message, a back-off or a deadline left waiting."""

from speaking.services import (
    clerk,
    clerk_lines,
    conversations,
    follow_up,
    grading,
    media,
    outbox,
    scoring,
    voicing,
)
from speaking.wake import (
    ANSWER_TURNS,
    CONVERT_MEDIA,
    FOLLOW_UP,
    SAY_LINES,
    SCORE_TAKES,
    SEND_GRADES,
    VOICE_PASSAGES,
    wake,
)


def sweep() -> None:
    if clerk.waiting_turns().exists():
        wake(ANSWER_TURNS)
    if clerk_lines.awaited_lines().exists():
        wake(SAY_LINES)
    clerk_lines.forget_old_lines()
    conversations.end_those_left()
    scoring.expire_leases()
    if scoring.queued_takes().exists():
        wake(SCORE_TAKES)
    grading.grade_lapsed_turns()
    outbox.release_grades()
    for _ in outbox.due_grades().values("pk")[: outbox.SENDERS]:
        wake(SEND_GRADES)
    if follow_up.is_wanted():
        wake(FOLLOW_UP)
    if voicing.wanted_passages().exists():
        wake(VOICE_PASSAGES)
    if media.wanted_media().exists():
        wake(CONVERT_MEDIA)
