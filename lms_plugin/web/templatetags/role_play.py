from django import template
from django.utils import timezone

from lms_plugin.web.role_play.card import slot_rows, weight_rows
from lms_plugin.web.role_play.stage import GoalCard, SheetPart
from lms_plugin.web.sheets import Sheet
from speaking.models import TaskVersion
from speaking.rules.role_play import dealt

register = template.Library()
register.filter("slot_rows", slot_rows)
register.filter("weight_rows", weight_rows)


@register.filter
def sample_card(version: TaskVersion) -> GoalCard:
    return GoalCard.of(dealt(version.spec, 0, timezone.localdate()))


@register.filter
def role_play_part(sheet: Sheet) -> SheetPart:
    return SheetPart(sheet)
