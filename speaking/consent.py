"""Whose takes a school's models may learn from. The default is nobody's.

Everyone is a child until her class or school is marked as adult. A child needs a guardian's yes,
and an adult her own. A student's own no always stands.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from speaking.models.consent import Adults, Answer, Consent, Giver


@dataclass(frozen=True, slots=True)
class Consents:
    """What stands in one school."""

    adult_courses: frozenset[int | None]
    """None is the whole school."""
    answers: dict[tuple[int, str], str]

    @classmethod
    def of(cls, school_id: int, students: Iterable[int] | None = None) -> "Consents":
        """`students` may narrow it to those who will be asked about."""
        rows = Consent.objects.filter(school=school_id).order_by("pk")
        if students is not None:
            rows = rows.filter(student__in=students)
        answers = rows.values_list("student", "giver", "answer")
        return cls(
            frozenset(Adults.objects.filter(school=school_id).values_list("course", flat=True)),
            {(student, giver): answer for student, giver, answer in answers},
        )

    def is_adult(self, course_id: int) -> bool:
        return not self.adult_courses.isdisjoint((None, course_id))

    def answer(self, student_id: int, giver: Giver) -> str:
        return self.answers.get((student_id, giver), Answer.NONE)

    def allow(self, student_id: int, course_id: int) -> bool:
        """Whether her takes in this course may be learned from."""
        own = self.answer(student_id, Giver.STUDENT)
        if own == Answer.NO or self.is_adult(course_id):
            return own == Answer.YES
        return self.answer(student_id, Giver.GUARDIAN) == Answer.YES
