from collections.abc import Mapping, Sequence

from django import template

from speaking.models import Submission
from speaking.models.history import Comment

register = template.Library()


@register.filter
def said_of(said: Mapping[int, Sequence[Comment]], take: Submission) -> Sequence[Comment]:
    """`said` is from `speaking.marking.comments_on`."""
    return said.get(take.pk, ())
