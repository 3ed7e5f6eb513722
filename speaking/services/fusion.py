"""Learning how a teacher marks open answers, and marking her course's that way if she wishes."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from adaptation.fusion import MIN_STUDENTS, MIN_TAKES, Example, Reason, is_enough
from assessment import Result
from assessment.open_answer import FEATURES, rubric
from speaking.consent import Consents
from speaking.errors import Changed
from speaking.models import Evaluation, Kind, Membership, Review, Role, TaskVersion
from speaking.models.learning import (
    JUDGED,
    Adoption,
    LearnedModel,
    Learns,
    Retired,
    TrainingRun,
)
from speaking.services.access import require_teaching
from speaking.services.consent import lock_consent
from speaking.services.learners import Material, Subject

if TYPE_CHECKING:
    from adaptation.fusion.serving import LearnedFusion

MOST_TAKES = 2000
"""It learns from her latest marks."""
MODELS_IN_MEMORY = 32

_NAMES = [name for names in FEATURES.values() for name in names]
_VERDICTS = {
    Reason.TOO_FEW: gettext_lazy("It needs marks for %(takes)d answers, by %(students)d students."),
    Reason.SMALL_GAIN: gettext_lazy("The rubric is as close to the teacher’s marks as any model."),
    Reason.MAY_BE_CHANCE: gettext_lazy(
        "A model was closer than the rubric, but that may be chance. More marks will tell."
    ),
    Reason.NO_PATTERN: gettext_lazy("No model was clearly better than one mark for everybody."),
    Reason.CLOSER: gettext_lazy(
        "A model was clearly closer to the teacher’s marks than the rubric."
    ),
}


@dataclass(frozen=True, slots=True)
class OwnMark:
    student_id: int
    course_id: int
    evaluation_id: int
    mark: float


def own_marks(subject: Subject) -> list[OwnMark]:
    """Those that a model may learn from, newest first. Accepting a mark makes no `Review`.

    A model would not be used on an answer that is typed, gamed, or given with a stammer, so it
    learns from none.
    """
    hers = Membership.objects.filter(person=subject.teacher_id, role=Role.TEACHER)
    students = Membership.objects.filter(
        school=subject.school_id, course__in=hers.values("course"), role=Role.STUDENT
    ).exclude(Q(accommodation__stammer=True) | Q(person__is_test=True))
    consents = Consents.of(subject.school_id, students.values_list("person", flat=True))
    allowed = {pair for pair in students.values_list("person", "course") if consents.allow(*pair)}
    later = Review.objects.filter(submission=OuterRef("submission"), pk__gt=OuterRef("pk"))
    latest = Evaluation.objects.filter(submission=OuterRef("submission")).order_by("-pk")
    rows = (
        _open_reviews()
        .filter(~Exists(later), school=subject.school_id, teacher=subject.teacher_id)
        .filter(submission__student__in={student for student, _course in allowed})
        .annotate(evaluation=Subquery(latest.values("pk")[:1]))
        .order_by("-pk")
        .values_list(
            "submission__student", "submission__item__assignment__course", "evaluation", "mark"
        )
    )
    marks = [OwnMark(*row) for row in rows[:MOST_TAKES] if row[:2] in allowed]
    scored = Evaluation.objects.filter(pk__in=[one.evaluation_id for one in marks])
    flags = scored.exclude(mark=None).values_list("pk", "flags")
    honest = {pk for pk, raised in flags if rubric.GAMING.isdisjoint(raised)}
    return [one for one in marks if one.evaluation_id in honest]


def _open_reviews() -> QuerySet[Review]:
    versions = TaskVersion.objects.filter(spec__kind=Kind.OPEN_ANSWER)
    return Review.objects.filter(submission__version__in=versions, submission__typed="")


class FusionLearner:
    def subjects(self) -> Iterator[Subject]:
        reviews = _open_reviews().exclude(teacher=None).order_by("school", "teacher")
        return (Subject(*pair) for pair in reviews.values_list("school", "teacher").distinct())

    def material(self, subject: Subject) -> Material:
        marks = {one.evaluation_id: one for one in own_marks(subject)}
        evaluations = Evaluation.objects.filter(pk__in=marks).order_by("pk")
        rows, sources = [], set()
        for pk, features, weights in evaluations.values_list(
            "pk", "result__features", "version__spec__weights"
        ):
            if features and features.keys() >= set(_NAMES):
                one, default = marks[pk], rubric.grade(features, weights)
                named = {name: features[name] for name in _NAMES}
                rows.append(asdict(Example(one.student_id, named, default, one.mark)))
                sources.add((one.student_id, one.course_id))
        return Material(rows, sources)

    def is_enough(self, material: Material) -> bool:
        return is_enough(len(material.rows), len(material.students))

    def explain(self, run: TrainingRun) -> str:
        return _VERDICTS[Reason(run.reason)] % {"takes": MIN_TAKES, "students": MIN_STUDENTS}

    def settle(self, run: TrainingRun, model: LearnedModel | None) -> None:
        """A new model is only offered. One that she has taken up stays until she changes it."""
        _retire_unused(Subject(run.school_id, run.teacher_id))


def last_run(subject: Subject) -> TrainingRun | None:
    """The latest that came to a verdict."""
    runs = _runs(subject).filter(state__in=JUDGED)
    return runs.select_related("model").order_by("pk").last()


def offered(subject: Subject) -> LearnedModel | None:
    return LearnedModel.objects.live().filter(run=last_run(subject)).first()


def subject_of(teacher: Membership) -> Subject:
    require_teaching(teacher)
    return Subject(teacher.school_id, teacher.person_id)


@transaction.atomic
def take_up(*, teacher: Membership, model_id: int) -> None:
    """Her model marks the course's open answers from now on. Earlier marks stay."""
    subject = subject_of(teacher)
    lock_consent(teacher.school_id)
    model = offered(subject)
    if model is None or model.pk != model_id:
        raise Changed(_("This model is no longer on offer. Reload the page."))
    drop(teacher=teacher)
    Adoption.objects.create(school_id=teacher.school_id, course=teacher.course, model=model)


@transaction.atomic
def drop(*, teacher: Membership) -> None:
    """Go back to the rubric. Any teacher of the course may, whoever's model it was."""
    require_teaching(teacher)
    lock_consent(teacher.school_id)
    if adoption := Adoption.objects.filter(course=teacher.course_id).first():
        adoption.delete()
        _retire_unused(Subject(teacher.school_id, adoption.model.run.teacher_id))


def as_the_teacher_would(result: Result, course_id: int) -> Result:
    """An open answer's result, with the grade of the model that its course has taken up."""
    model = LearnedModel.objects.live().filter(adoptions__course=course_id).first()
    if model is None or result.grade is None or not rubric.GAMING.isdisjoint(result.flags):
        return result
    mark = _loaded(model.weights.name).mark(result.features, result.grade)
    if mark is None:
        return result
    return replace(result, grade=round(mark, 1), models={**result.models, "fusion": str(model.pk)})


@lru_cache(MODELS_IN_MEMORY)
def _loaded(name: str) -> "LearnedFusion":
    # Imported here so that the web process never loads ONNX Runtime or NumPy.
    from adaptation.fusion.serving import LearnedFusion

    with default_storage.open(name, "rb") as file:
        return LearnedFusion(file.read())


def _runs(subject: Subject) -> QuerySet[TrainingRun]:
    return subject.runs.filter(learns=Learns.FUSION)


def _retire_unused(subject: Subject) -> None:
    unused = LearnedModel.objects.filter(run__in=_runs(subject), adoptions=None)
    unused.exclude(run=last_run(subject)).retire(Retired.REPLACED)
