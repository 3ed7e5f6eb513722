"""The kinds of task that the editor offers, in the order of its buttons."""

from lms_plugin.web.editor import bodies
from lms_plugin.web.open_answers.card import OpenAnswerBody
from lms_plugin.web.role_play.card import RolePlayBody
from speaking.models import Kind

BODIES: dict[str, bodies.Body] = {
    Kind.SHORT_ANSWER: bodies.ShortAnswer(),
    Kind.FILL_BLANK: bodies.FillBlank(),
    Kind.WORD_ORDER: bodies.WordOrder(),
    Kind.READ_ALOUD: bodies.ReadAloud(),
    Kind.OPEN_ANSWER: OpenAnswerBody(),
    Kind.ROLE_PLAY: RolePlayBody(),
}
