"""Why a take is in the queue, in words."""

from django.utils.translation import gettext
from django.utils.translation import gettext as _

from assessment.results import FLAG_REASONS
from lms_plugin.web.feedback import Feedback
from speaking.models import Evaluation, Flag, Submission
from speaking.models.marks import QueueEntry, Why


def flags_of(evaluation: Evaluation) -> list[str]:
    reasons = {str(flag): reason for flag, reason in FLAG_REASONS.items()}
    return [gettext(reasons[flag]) for flag in evaluation.flags if flag in reasons]


def reasons_for(take: Submission, entry: QueueEntry) -> list[str]:
    """The one that gives it its place comes first."""
    reasons = []
    if entry.why == Why.ASKED:
        reasons.append(_("The student asked you to listen."))
    elif entry.why == Why.FAILED:
        reasons.append(_("Oracy failed to mark it."))
    if take.needs_teacher and take.flag == Flag.DELAYED:
        reasons.append(_("It arrived after its time. You decide whether it counts."))
    elif take.needs_teacher and take.flag == Flag.CUT_OFF:
        reasons.append(_("The recording was cut off. You decide whether it counts."))
    if refusal := Feedback(take).reason_label:
        reasons.append(_("Oracy gave it no mark: %(reason)s.") % {"reason": refusal})
    if take.evaluation:
        reasons += flags_of(take.evaluation)
    if entry.why == Why.DOUBTFUL:
        reasons.append(
            _("Oracy is unsure. Chance that its mark is over 15 points out: %(chance)d%%.")
            % {"chance": round(entry.doubt)}
        )
    return reasons or [f"{entry.get_why_display()}."]
