"""No figure, and no sum or difference of figures, is about fewer than five students."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from speaking.surveys.anonymity import OTHERS, cells_of, pairs_among

GROUPS = st.sampled_from([OTHERS, "A", "A", "A", "B", "B", "A + B", None])
CLASSES = st.lists(st.tuples(GROUPS, GROUPS), min_size=3, max_size=45)


def people(**sizes):
    return {
        f"{name}{number}": name.replace("none", OTHERS)
        for name, size in sizes.items()
        for number in range(size)
    }


def sizes(groups):
    return {name: len(cell) for name, cell in cells_of(groups).items()}


def test_a_small_group_joins_the_others_and_takes_another_along_if_they_are_few():
    assert sizes(people(A=4)) == {}
    assert sizes(people(A=5, B=6)) == {"A": 5, "B": 6}
    assert sizes(people(A=9, B=3, none=2)) == {"A": 9, OTHERS: 5}
    assert sizes(people(A=9, B=6, C=1)) == {"A": 9, OTHERS: 7}
    assert sizes(people(A=9, none=1)) == {OTHERS: 10}


def test_pairs_are_all_counted_unless_a_few_answered_only_once():
    def paired(before, after):
        pairs, uncounted = pairs_among(cells_of(people(A=before)), cells_of(people(A=after)))
        return len(pairs), len(pairs - {uncounted})

    assert [paired(5, 5), paired(20, 15), paired(6, 4)] == [(5, 5), (15, 15), (0, 0)]
    assert [paired(20, 19), paired(19, 20), paired(6, 5)] == [(19, 18), (19, 18), (5, 4)]


@given(CLASSES)
def test_nothing_that_can_be_added_or_taken_away_leaves_one_to_four_students(students):
    """Each has a group in each round, or None where she did not answer."""
    rounds = [
        {f"s{at}": groups[stage] for at, groups in enumerate(students) if groups[stage] is not None}
        for stage in (0, 1)
    ]
    before, after = map(cells_of, rounds)
    both, uncounted = pairs_among(before, after)
    assert both in (set(), rounds[0].keys() & rounds[1].keys())
    # With one uncounted, no sum of their answers is given.
    pairs = set() if uncounted else both

    for cells, answered in zip((before, after), rounds, strict=True):
        assert sorted(who for cell in cells.values() for who in cell) in ([], sorted(answered))
        for many in range(len(cells) + 1):
            for chosen in combinations(cells.values(), many):
                together = set().union(*chosen)
                assert not {len(together), len(together ^ pairs)} & {1, 2, 3, 4}
