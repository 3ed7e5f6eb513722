"""What an edit does to a task: whether it is still the same one, and whether its marks stand."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from assessment.closed.display import question
from assessment.closed.notation import split_blanks
from speaking.models import AssignmentItem, Kind
from speaking.models.tasks import Spec, scenario_name

# A text that changes by at most this share is a correction, not a new task.
MAX_CORRECTION = 0.25

_KEY = (
    *("text", "answers", "pattern", "match"),
    *("source", "key_points", "weights", "target_level"),
    "rubric",
)
_FROM_THE_ASSIGNMENT = ("strictness", "weights", "pronunciations")


def key_of(spec: Spec) -> Spec:
    """All that decides the mark of a task that is not read aloud."""
    return {name: value for name, value in as_written(spec).items() if name in _KEY}


def as_written(spec: Spec) -> Spec:
    """The task without defaults, and without what an assignment's marking lays over it."""
    laid_over = _FROM_THE_ASSIGNMENT if spec["kind"] == Kind.READ_ALOUD else ()
    return {
        name: value
        for name, value in spec.items()
        if value and name not in laid_over and (name, value) != ("match", "wording")
    }


def continued(specs: Sequence[Spec], items: Sequence[AssignmentItem]) -> dict[int, AssignmentItem]:
    """Pair positions in `specs` with the items whose marks they keep, closest pairs first."""
    old = [_Asked.of(item.version.spec) for item in items]
    pairs = []
    for position, new in enumerate(map(_Asked.of, specs)):
        for index, item in enumerate(items):
            change = new.change_from(old[index], was_removed=item.removed)
            if change <= MAX_CORRECTION:
                differs = new.key != old[index].key, new.written != old[index].written
                distance = abs(item.position - position)
                pairs.append((change, differs, item.removed, distance, index, position))
    kept: dict[int, AssignmentItem] = {}
    taken = set()
    for *_, index, position in sorted(pairs):
        if position not in kept and index not in taken:
            kept[position] = items[index]
            taken.add(index)
    return kept


@dataclass(frozen=True, slots=True)
class _Asked:
    written: Spec
    words: list[str]
    media_id: str | None
    key: Spec
    """Of a text with blanks, the blanks alone."""

    @classmethod
    def of(cls, spec: Spec) -> "_Asked":
        asked, key = _question(spec), key_of(spec)
        if spec["kind"] == Kind.FILL_BLANK:
            key["text"] = split_blanks(spec["text"])[1::2]
        media_id = (spec.get("media") or {}).get("id")
        return cls(as_written(spec), asked.lower().split(), media_id, key)

    def change_from(self, old: "_Asked", *, was_removed: bool) -> float:
        """From 0 for the same question to 1 for another. A removed task must return as it was."""
        if self.written["kind"] != old.written["kind"]:
            return 1
        if self.written["kind"] == Kind.READ_ALOUD:
            if was_removed:
                return self.key != old.key
            return Indel.normalized_distance(self.words, old.words)
        if (self.words, self.media_id) == (old.words, old.media_id):
            return 0
        if self.written["kind"] == Kind.OPEN_ANSWER and not was_removed:
            return self._change_of_topic(old)
        # "…the capital of France?" and "…of Spain?" are close, and only their keys tell them apart.
        if was_removed or self.key != old.key:
            return 1
        wording = Indel.normalized_distance(" ".join(self.words), " ".join(old.words))
        return max(wording, MAX_CORRECTION * (self.media_id != old.media_id))

    def _change_of_topic(self, old: "_Asked") -> float:
        """The same words with another picture are another task. Key points never matter."""
        if self.media_id != old.media_id:
            return 1
        return Indel.normalized_distance(self.words, old.words)


def _question(spec: Spec) -> str:
    match spec["kind"]:
        case Kind.READ_ALOUD:
            return spec["text"]
        case Kind.ROLE_PLAY:
            return scenario_name(spec)
        case Kind.OPEN_ANSWER:
            # Beside a picture or a clip, the source only helps to mark.
            text = "" if spec.get("media") else spec.get("source")
            return f"{spec.get('prompt') or ''} {text or ''}"
    return question(spec)
