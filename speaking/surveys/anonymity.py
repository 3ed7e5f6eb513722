"""Choosing whom figures may be given for, so that none, nor any difference of them, is of a few.

Every choice here depends on who answered, and never on what they said. So that something is
hidden tells nothing either.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.utils.crypto import salted_hmac

FEWEST = 5
OTHERS = ""

Cells = dict[str, set[str]]
"""Pseudonyms by the name of their group. Nobody is in two."""


def pseudonym_of(survey_id: int, person_id: int) -> str:
    """It differs from survey to survey, and cannot be traced without the server's secret key."""
    return salted_hmac("oracy.survey", f"{survey_id}:{person_id}", algorithm="sha256").hexdigest()


def cells_of(groups: Mapping[str, str]) -> Cells:
    """Share out the people who answered. `groups` names each one's group, or is `OTHERS`.

    Small groups join `OTHERS`. If that is then small itself, so does the smallest of the rest:
    it could otherwise be worked out from the whole. It is empty if too few answered at all.
    """
    if len(groups) < FEWEST:
        return {}
    found: Cells = defaultdict(set)
    for person, group in groups.items():
        found[group].add(person)
    others = found.pop(OTHERS, set())
    cells = {}
    for name in sorted(found, key=lambda name: (len(found[name]), name)):
        if len(found[name]) < FEWEST or 0 < len(others) < FEWEST:
            others |= found[name]
        else:
            cells[name] = found[name]
    return dict(sorted(cells.items())) | ({OTHERS: others} if others else {})


def pairs_among(before: Cells, after: Cells) -> set[str]:
    """Those who answered both times, less any who must be left out. Empty if that leaves too few.

    Taking the pairs' figures from those of a round gives the figures of whoever answered only
    then. While they would be too few, one more person is put with them.
    """
    both = set().union(*before.values()) & set().union(*after.values())
    # The order of pseudonyms is as good as random to anyone without the key.
    queue = sorted(both)
    while len(both) >= FEWEST:
        if not _singles_out(both, before.values()) and not _singles_out(both, after.values()):
            return both
        both.remove(queue.pop())
    return set()


def _singles_out(people: set[str], cells: Collection[set[str]]) -> bool:
    """Whether they differ from some sum of cells by only a few."""
    return 0 < sum(min(len(cell & people), len(cell - people)) for cell in cells) < FEWEST
