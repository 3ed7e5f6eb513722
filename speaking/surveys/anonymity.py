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


def pairs_among(before: Cells, after: Cells) -> tuple[set[str], str | None]:
    """Those who answered both times, if they are enough, and one of them who must not be counted.

    Taking the pairs' answers from a round's gives the answers of whoever answered only then. If
    those would be too few, only the pairs' moves may be told. Even all the moves can give such an
    answer away, as they always do between two options, so one person's is left in doubt.
    """
    both = set().union(*before.values()) & set().union(*after.values())
    if len(both) < FEWEST:
        return set(), None
    exposed = _singles_out(both, before.values()) or _singles_out(both, after.values())
    # The order of pseudonyms is as good as random to anyone without the key.
    return both, max(both) if exposed else None


def _singles_out(people: set[str], cells: Collection[set[str]]) -> bool:
    """Whether they differ from some sum of cells by only a few."""
    return 0 < sum(min(len(cell & people), len(cell - people)) for cell in cells) < FEWEST
