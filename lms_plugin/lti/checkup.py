"""Trying a connection, and saying what is wrong with it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import StrEnum

import jwt
import requests
from django.conf import settings
from django.utils.timesince import timesince
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lms_plugin.lti import http, nrps
from lms_plugin.lti.adapter import LEEWAY_S, Connector, NoAccessToken
from lms_plugin.lti.ags import SCORE_SCOPE
from lms_plugin.lti.models import Context, Family, LmsUser, Registration
from speaking.models import Delivery, Grade

PATIENCE_S = 8
# Moodle refuses a score that is older, by its own clock, than its last change.
CLOSE_ENOUGH_S = 5


class Verdict(StrEnum):
    BAD = "bad"
    WARN = "warn"
    GOOD = "good"


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    verdict: Verdict
    text: str


def check(lms: Registration) -> list[Finding]:
    """The worst first. It asks the LMS for its keys and for tokens, and changes nothing there."""
    steps = (_settings, _keys_and_clock, _sign_in, _services, _launches, _names, _backlog)
    findings = [finding for step in steps for finding in step(lms)]
    return sorted(findings, key=lambda finding: list(Verdict).index(finding.verdict))


def _settings(lms: Registration) -> Iterator[Finding]:
    if not lms.enabled:
        text = _("It is turned off here, so nobody enters and no grade is sent.")
        yield Finding(_("Registration"), Verdict.BAD, text)
    if not lms.any_deployment and not lms.deployments.exists():
        text = _("It lists no deployment ID, so every launch is refused. Copy one from the LMS.")
        yield Finding(_("Registration"), Verdict.BAD, text)
    if not settings.ORACY_URL.startswith("https://"):
        text = _(
            "ORACY_URL is %(url)s. Without https://, only a browser on this computer will give"
            " Oracy its microphone."
        )
        yield Finding(_("Oracy’s address"), Verdict.WARN, text % {"url": settings.ORACY_URL})


def _keys_and_clock(lms: Registration) -> Iterator[Finding]:
    subject = _("The LMS’s keys")
    try:
        with http.LmsSession(PATIENCE_S) as session:
            response = session.get(lms.key_set_url)
        listed = http.json_object(response).get("keys")
        usable = [key for key in jwt.PyJWKSet(listed).keys if key.key_type == "RSA"]  # type: ignore[arg-type]
    except requests.RequestException as error:
        text = _("Nobody can enter: the public keyset URL could not be read.")
        yield Finding(subject, Verdict.BAD, f"{text} {http.explain(error)}")
        return
    except (jwt.PyJWTError, AttributeError, TypeError, ValueError):
        usable = []
    if usable:
        yield Finding(subject, Verdict.GOOD, _("Oracy can read them."))
    else:
        text = _("Nobody can enter: the public keyset URL holds no RSA key.")
        yield Finding(subject, Verdict.BAD, text)
    with suppress(KeyError, ValueError):
        sent = parsedate_to_datetime(response.headers["Date"]).timestamp()
        # A cache in front of the LMS keeps the date, and counts the seconds since.
        yield _clocks(abs(time.time() - sent - int(response.headers.get("Age", 0))))


def _clocks(apart_s: float) -> Finding:
    if apart_s <= CLOSE_ENOUGH_S:
        return Finding(_("Clocks"), Verdict.GOOD, _("The two servers agree on the time."))
    text = _(
        "The two servers are %(seconds)d seconds apart. That delays grades, and past a minute it"
        " stops launches. Set both by NTP."
    )
    verdict = Verdict.BAD if apart_s > LEEWAY_S else Verdict.WARN
    return Finding(_("Clocks"), verdict, text % {"seconds": apart_s})


def _sign_in(lms: Registration) -> Iterator[Finding]:
    """It is for browsers, so any answer but "no such page" will do."""
    subject = _("Authentication request URL")
    try:
        with http.LmsSession(PATIENCE_S) as session, suppress(requests.TooManyRedirects):
            response = session.get(lms.authorization_url)
            if response.status_code == 404:
                response.raise_for_status()
    except requests.RequestException as error:
        text = _("Launches will fail if browsers cannot open it either.")
        yield Finding(subject, Verdict.WARN, f"{http.explain(error)} {text}")
    else:
        yield Finding(subject, Verdict.GOOD, _("It answers."))


def _services(lms: Registration) -> Iterator[Finding]:
    """One scope at a time: Canvas refuses them all if one is not allowed."""
    grades = _("In the LMS, let the tool use Assignment and Grade Services.")
    roster = _("In the LMS, let the tool use Names and Role Provisioning.")
    services = [
        (
            SCORE_SCOPE,
            _("Sending grades"),
            Verdict.BAD,
            _("No grade reaches the gradebook."),
            grades,
        ),
        (
            SCORE_SCOPE.removesuffix("score") + "result.readonly",
            _("Reading grades back"),
            Verdict.WARN,
            _("Oracy cannot see that a teacher has changed a grade."),
            grades,
        ),
        (
            nrps.SCOPE,
            _("Class lists"),
            Verdict.WARN,
            _("Teachers see only the students who have come, and also those who have left."),
            roster,
        ),
    ]
    for scope, subject, verdict, effect, remedy in services:
        try:
            with Connector(lms, PATIENCE_S) as connector:
                allowed = scope in connector.request_token([scope]).scopes
        except (NoAccessToken, requests.RequestException) as error:
            if not (isinstance(error, NoAccessToken) and error.lacks_scope):
                why = error.explanation if isinstance(error, NoAccessToken) else http.explain(error)
                text = _("No grade can be sent: the access token URL gave no token.")
                yield Finding(_("Access tokens"), Verdict.BAD, f"{text} {why}")
                return
            allowed = False
        if allowed:
            yield Finding(subject, Verdict.GOOD, _("The LMS allows it."))
        else:
            yield Finding(subject, verdict, f"{effect} {remedy}")


def _launches(lms: Registration) -> Iterator[Finding]:
    subject = _("Launches")
    if lms.refused_at and not (lms.launched_at and lms.launched_at > lms.refused_at):
        text = _("The latest was refused, %(time)s ago:") % {"time": timesince(lms.refused_at)}
        yield Finding(subject, Verdict.BAD, f"{text} {lms.refusal}")
    elif lms.launched_at:
        text = _("The latest was accepted, %(time)s ago.") % {"time": timesince(lms.launched_at)}
        yield Finding(subject, Verdict.GOOD, text)
    else:
        yield Finding(subject, Verdict.WARN, f"{_('Nobody has come yet.')} {next_step(lms)}")


def next_step(lms: Registration) -> str:
    """What a new registration still needs in the LMS."""
    if lms.family == Family.MOODLE:
        return _(
            "Moodle keeps a new tool pending and hidden. Under Manage tools, press Activate, then"
            " set its Tool configuration usage to show it in the activity chooser."
        )
    if lms.family == Family.CANVAS:
        return _(
            "In Canvas, turn the developer key on, and add the app to the account by its client"
            " ID, %(client)s."
        ) % {"client": lms.client_id}
    return _("Turn the tool on in the LMS, and add an activity to a course.")


def _names(lms: Registration) -> Iterator[Finding]:
    users = LmsUser.objects.filter(registration=lms, has_launched=True)
    if users.filter(person__name="").exists():
        text = _(
            "Some people came with no name, so teachers see a number. In the LMS, always share"
            " the launcher’s name with the tool."
        )
        yield Finding(_("Names"), Verdict.WARN, text)


def _backlog(lms: Registration) -> Iterator[Finding]:
    courses = Context.objects.filter(deployment__registration=lms)
    unread = courses.exclude(roster_problem="").exclude(roster_due_at=None)
    if context := unread.order_by("pk").last():
        text = ngettext(
            "That of %(count)d course could not be read.",
            "Those of %(count)d courses could not be read.",
            count := unread.count(),
        )
        example = f"{context.course}: {context.roster_problem}"
        yield Finding(_("Class lists"), Verdict.WARN, f"{text % {'count': count}} {example}")
    grades = Grade.objects.filter(assignment__course__lms_context__in=courses).exclude(error="")
    stuck = grades.filter(delivery__in=[Delivery.DUE, Delivery.REFUSED, Delivery.NO_COLUMN])
    if grade := stuck.order_by("pk").last():
        text = ngettext(
            "%(count)d grade has not reached the gradebook.",
            "%(count)d grades have not reached the gradebook.",
            count := stuck.count(),
        )
        example = f"{grade.assignment}: {grade.error}"
        yield Finding(_("Grades"), Verdict.WARN, f"{text % {'count': count}} {example}")
