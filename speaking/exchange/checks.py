"""What every imported task and unit must satisfy, whatever file it came in."""

from django.utils.translation import gettext as _

from assessment import InvalidTask, parse_task
from speaking.exchange.drafts import Spec, Unclear
from speaking.exchange.limits import MAX_TITLE_CHARACTERS


def check_task(spec: Spec) -> None:
    """Raise `Unclear` if the task could not be shown or marked."""
    try:
        parse_task(spec)
    except InvalidTask as error:
        raise Unclear(str(error)) from error
    if spec.get("track") not in (None, "", "easy", "hard"):
        raise Unclear(_("The track is easy or hard. Leave it out for both."))
    if not isinstance(spec.get("prompt"), str | None):
        raise Unclear(_("The prompt must be text."))
    if spec.get("show_source") not in (None, "", "always", "once", "never"):
        raise Unclear(_("“show_source” is always, once or never."))
    if not isinstance(spec.get("one_play"), bool | None):
        raise Unclear(_("“one_play” is true or false."))
    if spec["kind"] == "open_answer" and not any(map(spec.get, ("prompt", "source", "media"))):
        raise Unclear(_("An open answer needs a prompt, which says what to do."))
    match spec.get("media"):
        case None | {"id": str(), "kind": "picture" | "audio" | "video"}:
            pass
        case _:
            raise Unclear(_("Media needs an id, and a kind: picture, audio or video."))


def check_title(title: object) -> None:
    if not isinstance(title, str) or not title.strip() or len(title) > MAX_TITLE_CHARACTERS:
        raise Unclear(
            _("A unit needs a title of at most %(limit)d characters.")
            % {"limit": MAX_TITLE_CHARACTERS}
        )
