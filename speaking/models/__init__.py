from speaking.models import (  # noqa: F401
    accommodations,
    consent,
    conversations,
    groups,
    history,
    learning,
    open_answers,
    presence,
    surveys,
    tallies,
)
from speaking.models.assignments import Assignment, AssignmentItem
from speaking.models.feedback import Analysis, Chart
from speaking.models.grades import Delivery, Grade
from speaking.models.keys import AcceptedAnswer, Trial
from speaking.models.marks import Evaluation, Remark, Review
from speaking.models.people import Course, Membership, Person, Role
from speaking.models.schools import School
from speaking.models.settings import Counts, Mode, Purpose, Release, Track, Tracks
from speaking.models.takes import (
    Attempt,
    Flag,
    MicCheck,
    Playback,
    Standing,
    Submission,
    TakeState,
)
from speaking.models.tasks import Kind, Media, Task, TaskVersion, Unit, UnitItem
from speaking.models.turns import Reopening, Turn
from speaking.models.voices import ModelVoice

__all__ = [
    "AcceptedAnswer",
    "Analysis",
    "Assignment",
    "AssignmentItem",
    "Attempt",
    "Chart",
    "Counts",
    "Course",
    "Delivery",
    "Evaluation",
    "Flag",
    "Grade",
    "Kind",
    "Media",
    "Membership",
    "MicCheck",
    "Mode",
    "ModelVoice",
    "Person",
    "Playback",
    "Purpose",
    "Release",
    "Remark",
    "Reopening",
    "Review",
    "Role",
    "School",
    "Standing",
    "Submission",
    "TakeState",
    "Task",
    "TaskVersion",
    "Track",
    "Tracks",
    "Trial",
    "Turn",
    "Unit",
    "UnitItem",
]
