"""The shipped surveys, answered at random. Their results come from the usual services."""

from collections.abc import Sequence
from datetime import timedelta
from random import Random

from django.utils import timezone

from lms_plugin.web.surveys.shipped import shipped_surveys
from speaking.models import Membership
from speaking.models.surveys import Reply, Round, Survey
from speaking.services.surveys import close_round, create_survey, open_round
from speaking.surveys.anonymity import pseudonym_of
from speaking.surveys.questions import Answer, Kind, Question, questions_in

SKIPPED_SHARE = 0.05
_WISHES = (
    "More pictures.",
    "I would like shorter texts.",
    "Let me hear the model voice more slowly.",
    "More role-plays, please!",
    "Nothing.",
    "It is noisy in our room.",
    "I want to choose the topic.",
    "More time to get ready.",
    "Some songs would be fun.",
    "Tell me which sound to practise first.",
    "I would like to work with a friend.",
)


def invent_surveys(teacher: Membership, students: Sequence[Membership]) -> list[Survey]:
    """Confidence at both ends of the term, and the tool once."""
    random, surveys = Random(1), []
    for name, weeks_ago in (("tool", [2]), ("confidence", [13, 1])):
        source = shipped_surveys()[name]
        questions = questions_in(source.questions)
        survey = create_survey(
            teacher=teacher, course=teacher.course, title=source.title, questions=questions
        )
        for asked, weeks in zip(survey.rounds.all(), weeks_ago, strict=False):
            open_round(teacher=teacher, survey=survey, stage=asked.stage)
            mood = 0.7 - weeks / 50
            Reply.objects.bulk_create(
                Reply(
                    round=asked,
                    pseudonym=pseudonym_of(survey.pk, student.person_id),
                    answers=[_answer(question, mood, random) for question in questions],
                )
                for student in students
                if random.random() >= SKIPPED_SHARE
            )
            close_round(teacher=teacher, survey=survey, stage=asked.stage)
            end = timezone.now() - timedelta(weeks=weeks)
            start = end - timedelta(weeks=1)
            Round.objects.filter(pk=asked.pk).update(
                opens_at=start, opened_at=start, closes_at=end, closed_at=end
            )
        surveys.append(survey)
    return surveys


def _answer(question: Question, mood: float, random: Random) -> Answer:
    options = len(question.labels)
    if question.is_text:
        return random.choice(_WISHES) if random.random() < 0.4 else None
    if question.kind == Kind.MANY_CHOICES:
        return sorted(random.sample(range(options - 1), 2))
    return min(options - 1, max(0, int(options * random.gauss(mood, 0.22))))
