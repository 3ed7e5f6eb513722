from typing import Any

from django import template

from lms_plugin.web.open_answers.card import CRITERION_LABELS
from lms_plugin.web.open_answers.sources import Source
from speaking.models.open_answers import Part
from speaking.models.tasks import Spec
from speaking.rules import TaskProgress, sources

register = template.Library()

register.filter(sources.shows_key)


@register.simple_tag
def open_source(task: TaskProgress, person_id: int) -> Source:
    return Source(task, person_id)


@register.filter
def show_of(spec: Spec, part: str) -> str:
    return sources.show_of(spec, Part(part))


@register.filter
def weight_fields(values: dict[str, str]) -> list[tuple[str, Any, str]]:
    return [(name, label, values[name]) for name, label in CRITERION_LABELS.items()]


@register.filter
def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
