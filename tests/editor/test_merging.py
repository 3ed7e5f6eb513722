from hypothesis import given
from hypothesis import strategies as st

from speaking.merging import Entry, merge


def reading(text):
    return {"kind": "read_aloud", "text": text}


BASE = [Entry(number, reading(f"base {number}")) for number in range(1, 6)]


@st.composite
def edits(draw, who):
    """Some tasks removed, changed, added and moved. Only the saved edit's new tasks have ids."""
    entries = []
    for entry in BASE:
        match draw(st.sampled_from(["keep", "keep", "change", "remove"])):
            case "keep":
                entries.append(entry)
            case "change":
                entries.append(Entry(entry.task_id, reading(f"{who} {entry.task_id}")))
    for number in range(10, 10 + draw(st.integers(0, 2))):
        entries.append(Entry(number if who == "theirs" else None, reading(f"{who} {number}")))
    return draw(st.permutations(entries)) if draw(st.booleans()) else entries


def texts(entries):
    return [entry.spec["text"] for entry in entries]


@given(edits("mine"), edits("theirs"))
def test_all_that_either_typed_is_there_once_and_nothing_else_comes_back(mine, theirs):
    merged = merge(BASE, mine, theirs)

    written = {text for text in texts(mine + theirs) if not text.startswith("base")}
    untouched = set(texts(mine)) & set(texts(theirs))
    assert sorted(texts(merged)) == sorted(written | untouched)
    ids = [entry.task_id for entry in merged if entry.task_id]
    assert len(ids) == len(set(ids))
    assert set(ids) <= {entry.task_id for entry in theirs}


@given(edits("mine"), edits("theirs"))
def test_an_edit_that_meets_no_other_is_kept_in_its_order(mine, theirs):
    assert texts(merge(BASE, mine, BASE)) == texts(mine)
    assert texts(merge(BASE, BASE, theirs)) == texts(theirs)


def test_a_save_that_is_sent_twice_adds_nothing_twice():
    new = reading("new")
    merged = merge(BASE, [*BASE, Entry(None, new)], [*BASE, Entry(9, new)])
    assert merged == [*BASE, Entry(9, new)]
