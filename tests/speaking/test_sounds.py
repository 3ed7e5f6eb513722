"""Her weak sounds, practice for them, and her first language."""

from datetime import timedelta

import pytest
from django.db.models import F

from assessment.results import Phone, Result, Status, Verdict, Word
from assessment.sounds import SOUNDS
from speaking import queries
from speaking.errors import BadInput, NotAllowed
from speaking.models import Grade, Person
from speaking.models.tallies import TakeTally
from speaking.services import assessing, people, scoring
from speaking.services.practice import practice_for
from speaking.services.takes import send_to_teacher
from speaking.sounds import sound_histories


def thin(clear, **changes):
    phones = (Phone("TH", 90 if clear else 10, "TH" if clear else "S", not clear),)
    fields = {"verdict": Verdict.GOOD if clear else Verdict.WEAK, "start_s": 0, "end_s": 1}
    return Word("thin", **fields | {"phones": (*phones, Phone("IH1", 90, "IH"))} | changes)


def read(room, who, *words):
    room.submit(who)
    scoring.record_result(scoring.claim_take(), Result(Status.SCORED, grade=50, words=words))


def weak(who):
    return [history.phone for history in sound_histories(who) if history.is_weak]


def test_a_sound_turns_weak_and_is_mended_on_a_later_day(room, django_assert_num_queries):
    read(room, room.ana, thin(False), thin(True))
    assert weak(room.ana) == []
    read(room, room.ana, thin(False))
    assert (weak(room.ana), weak(room.ben)) == (["TH"], [])

    TakeTally.objects.update(day=F("day") - timedelta(days=7))
    read(room, room.ana, *[thin(True)] * 12)

    with django_assert_num_queries(1):
        [th] = [history for history in sound_histories(room.ana) if history.is_mended]
    assert [(day.clear, day.said) for day in th.days] == [(1, 3), (12, 12)]
    assert weak(room.ana) == []


def test_words_left_out_guessed_or_misread_say_nothing_of_her_sounds(room):
    wrong = (Phone("TH", 0, "K", True),) * 3
    read(
        room,
        room.ana,
        thin(False, verdict=Verdict.OMITTED, start_s=None),
        thin(False, guessed=True),
        thin(False, verdict=Verdict.SUBSTITUTED, phones=wrong),
    )

    assert sound_histories(room.ana) == []


def test_practice_is_marked_but_touches_no_grade_no_try_and_no_teacher(room):
    room.read(room.ana, 80)
    graded, before = room.assignment, list(Grade.objects.values())
    room.assignment = practice_for(room.course, "TH")
    assert practice_for(room.course, "TH") == room.assignment
    assert [item.version.text for item in room.items][-2:] == list(SOUNDS["TH"].sentences)

    for _ in range(6):
        read(room, room.ana, thin(False))
    refused = [room.read(room.ana, None) for _ in range(2)]

    assert (room.task(room.ana).mark, weak(room.ana)) == (50, ["TH"])
    assert list(Grade.objects.values()) == before
    assert queries.progress(room.ana, graded).tasks[0].attempts_left == 4
    assert queries.takes_visible_to(room.teacher).count() == 1
    with pytest.raises(NotAllowed):
        send_to_teacher(membership=room.ana, submission=refused[-1])


def test_her_own_language_outranks_the_class_default_which_outranks_the_lms(room, monkeypatch):
    given = []

    def assess(task, **options):
        given.append(options["first_language"])
        return Result(Status.SCORED, grade=50)

    def language_used():
        room.submit(room.ana)
        scoring.score_next_take()
        return given.pop()

    monkeypatch.setattr(assessing.assessor(), "assess", assess)
    assert language_used() is None
    Person.objects.update(lms_language="fr")
    assert language_used() == "fr"
    people.set_class_language(teacher=room.teacher, assignment=room.assignment, language="es")
    assert language_used() == "es"
    people.set_first_language(membership=room.ana, language="zh")
    assert language_used() == "zh"

    with pytest.raises(BadInput):
        people.set_first_language(membership=room.ana, language="klingon")
    with pytest.raises(NotAllowed):
        people.set_class_language(teacher=room.ana, assignment=room.assignment, language="es")
