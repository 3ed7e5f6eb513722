"""A report says what the takes say, whatever has happened to them since."""

from datetime import date
from random import Random
from statistics import fmean

import pytest

from speaking.models import Grade, Membership, Person, Submission
from speaking.reports.bands import Band, band_of, spread_of
from speaking.reports.marks import Markbook
from speaking.reports.scope import Scope
from speaking.reports.speech import HardSound, HardWord, Speech
from speaking.services.evaluations import append_evaluation
from speaking.services.groups import save_group
from speaking.services.practice import practice_for
from speaking.services.reviews import judge_word, review_take, settle_flag
from speaking.services.settings import save_settings
from speaking.sums import add_up, means_of, week_of
from tests.reports.reading import result, word
from tests.web.school import REFUSED, TEXTS, Tab

WRONG = word(clear=False)


def speech(room, person_id=None, **narrowed):
    return Speech(Scope([room.course], **narrowed), person_id)


def averages(room, **narrowed):
    students = Markbook(Scope([room.course], **narrowed)).standings.students
    return {her.name: her.average for her in students}


@pytest.mark.parametrize(
    ("mark", "band"),
    [(100, "excellent"), (90.1, "excellent"), (90.04, "good"), (90, "good"), (80, "good"),
     (79.9, "pass"), (60, "pass"), (59.96, "pass"), (59.9, "below"), (0, "below")],
)  # fmt: skip
def test_a_band_goes_by_the_mark_as_it_is_shown(mark, band):
    assert band_of(mark) == band


def test_a_spread_of_many_marks_one_and_none():
    spread = spread_of([50, 60, 70, 80, 95])

    assert (spread.mean, spread.deviation, spread.middle_half) == (71, 15.6, (60, 80))
    assert spread.bands == {Band.EXCELLENT: 1, Band.GOOD: 1, Band.PASS: 2, Band.BELOW: 1}
    assert (spread_of([0]).middle_half, spread_of([])) == ((0, 0), None)


def test_a_week_runs_from_monday_and_averages_only_what_was_measured():
    takes = [
        week_of(date(2027, 1, 4), {"mark": 60, "fluency": 70}),
        week_of(date(2027, 1, 10), {"mark": 81}),
        week_of(date(2027, 1, 11), {"mark": 0}),
    ]

    assert {day: means_of(week) for day, week in add_up(takes).items()} == {
        "2027-01-04": {"mark": 70.5, "fluency": 70},
        "2027-01-11": {"mark": 0},
    }


def test_progress_runs_in_the_order_of_the_term(room, clock):
    room.set_texts(TEXTS[0])
    earlier = room.assign(TEXTS[:1])
    room.change(due_at=clock.after(200))
    save_settings(teacher=room.teaches, assignment=earlier, due_at=clock.after(100))
    omar = room.new_student("Omar")
    Tab(room.student.membership, earlier).hand_in(result(55))
    room.student.hand_in(result(95))
    omar.hand_in(result(65))
    room.new_student("Zed")

    book = Markbook(Scope([room.course]))

    assert [(row.assignment, row.spread.mean) for row in book.assignments] == [
        (earlier, 55),
        (room.assignment, 80),
    ]
    assert [(her.average, her.change) for her in book.standings.students] == [
        (75, 40),
        (65, None),
        (None, None),
    ]
    assert (book.standings.first.mean, book.standings.latest.mean) == (55, 95)


def test_practice_makes_the_average_only_where_nothing_is_graded(room):
    room.change(purpose="practice")
    room.student.hand_in(result(70))
    assert averages(room) == {"Mei": 70}

    Tab(room.student.membership, room.assign(TEXTS)).hand_in(result(90))

    book = Markbook(Scope([room.course]))
    assert [(row.spread.mean, row.unfinished) for row in book.assignments] == [(70, 0), (45, 1)]
    assert averages(room) == {"Mei": 45}


def test_the_class_s_hardest_sounds_and_words(room):
    very = word("Very,", clear=False, phone="V", heard=None)
    room.student.hand_in(result(60, WRONG, WRONG, very, very, word("pin", phone="P")))
    room.new_student("Omar").hand_in(result(60, WRONG, *[word("very", phone="V")] * 9))
    room.new_student("Lena").hand_in(result(60, word(), word(), WRONG))

    assert speech(room).hard_sounds() == [
        HardSound("TH", 6, 4, 1, "S"),
        HardSound("V", 11, 2, 1, ""),
    ]
    assert speech(room).hard_words(9) == [HardWord("thin", 3, 2), HardWord("very", 2, 1)]
    assert speech(room, room.student.membership.person_id).hard_words(1) == [HardWord("thin", 2, 2)]


def test_a_re_mark_replaces_what_the_take_had_counted(room):
    room.set_texts(TEXTS[0])
    take = room.student.hand_in(result(50, WRONG, WRONG))

    append_evaluation(take, take.version_id, result(85, word(), word()))

    spoken = speech(room)
    assert (averages(room), spoken.takes, spoken.hard_sounds()) == ({"Mei": 85}, 1, [])
    assert spoken.weeks[0].means == {"mark": 85, "accuracy": 85, "fluency": 50}


def test_a_teacher_s_mark_counts_and_one_far_off_discredits_the_machine_s_details(room):
    room.set_texts(TEXTS[0])
    take = room.student.hand_in(result(50, WRONG, WRONG))

    review_take(teacher=room.teaches, submission=take, mark=60)
    assert (averages(room), len(speech(room).hard_sounds())) == ({"Mei": 60}, 1)

    review_take(teacher=room.teaches, submission=take, mark=92)
    assert (averages(room), speech(room).hard_sounds()) == ({"Mei": 92}, [])
    assert speech(room).weeks[0].means == {"mark": 92}


def test_a_teacher_s_verdict_on_a_word_counts(room):
    take = room.student.hand_in(result(50, WRONG, word("pin")))

    judge_word(teacher=room.teaches, submission=take, index=0, verdict="good")
    judge_word(teacher=room.teaches, submission=take, index=1, verdict="mispronounced")

    assert speech(room).hard_words(9) == [HardWord("pin", 1, 1)]


def test_a_removed_task_leaves_the_report_and_comes_back_with_its_takes(room):
    room.student.hand_in(result(50, WRONG, WRONG))
    seen = []
    for texts in (TEXTS[1:], TEXTS):
        room.set_texts(*texts)
        seen.append((speech(room).takes, len(speech(room).hard_words(9))))

    assert seen == [(0, 0), (1, 1)]


def test_only_the_class_s_own_students_and_work_are_in_it(room):
    room.set_texts(TEXTS[0])
    left, test, omar = map(room.new_student, ("Left", "Test", "Omar"))
    for tab in (left, test, room.teacher):
        tab.hand_in(result(10, WRONG, WRONG))
    sound = practice_for(room.course, "TH").current_items()[0]
    room.student.hand_in(result(10, WRONG, WRONG), item=sound.pk)
    room.student.hand_in(result(80))
    omar.hand_in(result(60))
    Membership.objects.filter(pk=left.membership.pk).update(active=False)
    Person.objects.filter(name="Test").update(is_test=True)
    group = save_group(teacher=room.teaches, name="A", person_ids=[omar.membership.person_id])

    assert (averages(room), speech(room).hard_sounds()) == ({"Mei": 80, "Omar": 60}, [])
    assert (averages(room, group=group), speech(room, group=group).takes) == ({"Omar": 60}, 1)


@pytest.mark.parametrize("seed", range(3))
def test_after_any_mix_of_events_the_tallies_equal_a_count_of_the_takes(room, seed):
    random, second = Random(seed), room.assign(TEXTS)
    for assignment in (room.assignment, second):
        save_settings(teacher=room.teaches, assignment=assignment, attempts_per_task=None)
    people = [room.student.membership, room.new_student("Omar").membership]
    tabs = [Tab(who, where) for who in people for where in (room.assignment, second)]

    def any_result():
        words = [word(clear=random.random() < 0.5) for _ in range(3)]
        return REFUSED if random.random() < 0.2 else result(random.randrange(101), *words)

    takes = []
    for _ in range(20):
        event = random.choice(["take", "take", "re-mark", "review", "aside"]) if takes else "take"
        take = takes and Submission.objects.get(pk=random.choice(takes).pk)
        if event == "take":
            tab = random.choice(tabs)
            item = random.choice(list(tab.assignment.current_items()))
            takes.append(tab.hand_in(any_result(), item=item.pk))
        elif event == "re-mark":
            append_evaluation(take, take.version_id, result(random.randrange(101), WRONG))
        elif event == "review":
            review_take(teacher=room.teaches, submission=take, mark=random.randrange(101))
        else:
            settle_flag(teacher=room.teaches, submission=take, counts=not take.counts)

        marked = [one for one in Submission.objects.all() if one.counts and one.mark is not None]
        trusted = [
            one.evaluation.result["words"]
            for one in marked
            if one.evaluation.mark is not None and abs(one.mark - one.evaluation.mark) <= 15
        ]
        misses = sum(said["verdict"] != "good" for words in trusted for said in words)
        spoken = speech(room)
        assert spoken.takes == len(marked)
        assert sum(sound.missed for sound in spoken.hard_sounds()) == (misses > 1) * misses
        if marked:
            mean = fmean(one.mark for one in marked)
            assert spoken.weeks[-1].means["mark"] == pytest.approx(mean, abs=0.051)
        grades = {(row.student_id, row.assignment_id): row.value for row in Grade.objects.all()}
        students = Markbook(Scope([room.course])).standings.students
        assert grades == {
            (her.person_id, pk): mark for her in students for pk, mark in her.marks.items()
        }
