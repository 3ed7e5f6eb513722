"""Our custom parameters: those that we fill in, and the variables that we ask an LMS to."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from lms_plugin.lti.models import MAX_ID_LENGTH, Family
from lms_plugin.lti.values import text_in

UNIT_PARAMETER = "oracy_unit"
CHOICE_PARAMETER = "oracy_activity"
MAX_GROUPS = 50

_EVERYWHERE = {"oracy_course_history": "$Context.id.history"}
_STANDARD_DATES = {
    "oracy_opens": "$ResourceLink.available.startDateTime",
    "oracy_due": "$ResourceLink.submission.endDateTime",
    "oracy_closes": "$ResourceLink.available.endDateTime",
}
_BY_FAMILY: dict[str, dict[str, str]] = {
    Family.MOODLE: {"oracy_groups": "$Moodle.Person.userGroupIds"},
    Family.CANVAS: {
        **_STANDARD_DATES,
        "oracy_attempts": "$Canvas.assignment.allowedAttempts",
        "oracy_groups": "$Canvas.course.sectionIds",
        "oracy_group_names": "$com.instructure.User.sectionNames",
    },
}


def wanted_from(family: str) -> dict[str, str]:
    """One-line strings with lower-case keys: Moodle stores them as `key=value` lines."""
    return _EVERYWHERE | _BY_FAMILY.get(family, _STANDARD_DATES)


@dataclass(frozen=True, slots=True)
class Custom:
    """What a launch's parameters said. One that makes no sense is taken as absent."""

    unit_key: str
    choice_id: str
    earlier_contexts: list[str]
    """The courses that this one was copied from, newest first."""
    opens_at: datetime | None
    due_at: datetime | None
    closes_at: datetime | None
    attempts: int | None
    groups: dict[str, str] | None
    """Her groups' names by id, "" where it gave none. None if the LMS did not say."""


def read_custom(sent: Mapping[str, Any]) -> Custom:
    attempts = _value(sent, "oracy_attempts")
    return Custom(
        unit_key=_value(sent, UNIT_PARAMETER),
        choice_id=_value(sent, CHOICE_PARAMETER),
        # Canvas may end the list with "truncated", or send "timed out". Neither names a course.
        earlier_contexts=_ids(_value(sent, "oracy_course_history")),
        opens_at=_moment(_value(sent, "oracy_opens")),
        due_at=_moment(_value(sent, "oracy_due")),
        closes_at=_moment(_value(sent, "oracy_closes")),
        # Canvas writes no limit as -1 or null.
        attempts=(int(attempts) or None) if attempts.isdecimal() and len(attempts) < 5 else None,
        groups=_groups(sent),
    )


def _value(sent: Mapping[str, Any], name: str) -> str:
    """An LMS sends a variable that it does not know, or has no value for, as it was written."""
    value = str(sent[name]) if type(sent.get(name)) is int else text_in(sent, name)
    return "" if value.startswith("$") else value


def _ids(listed: str) -> list[str]:
    ids = (part.strip() for part in listed.split(","))
    return [one for one in ids if 0 < len(one) <= MAX_ID_LENGTH]


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo and 1970 < moment.year < 3000 else None


def _groups(sent: Mapping[str, Any]) -> dict[str, str] | None:
    ids = _ids(_value(sent, "oracy_groups"))
    # Empty is Moodle's way to say that she has left her last group.
    if not ids and sent.get("oracy_groups") != "":
        return None
    try:
        names = json.loads(_value(sent, "oracy_group_names"))
    except (ValueError, RecursionError):
        names = None
    # Canvas sorts both by id. With two roles in one section she has a name too many.
    paired = isinstance(names, list) and len(names) == len(ids)
    by_id = dict(zip(ids, names, strict=True)) if paired else {}
    return {one: text_in(by_id, one) for one in ids[:MAX_GROUPS]}
