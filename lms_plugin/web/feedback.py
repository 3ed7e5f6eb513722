"""A take's result, arranged for the templates under `web/feedback/`."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import accumulate
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.results import EXPLANATIONS, Reason, Verdict
from assessment.sounds import SOUNDS, Sound
from lms_plugin.web.answers import HeardAnswer
from lms_plugin.web.passages import Passage
from lms_plugin.web.words import VERDICT_LABELS
from speaking.marking import words_of
from speaking.models import Kind, Mode, Submission
from speaking.rules.tries import FULL_MARK

# Each has `feedback.part(take)` in its package here, and `feedback.html` in its template folder.
OWN_FEEDBACK = {Kind.OPEN_ANSWER: "open_answers", Kind.ROLE_PLAY: "role_play"}
SCORE_LABELS = {
    "accuracy": _("Sounds"),
    "fluency": _("Flow"),
    "prosody": _("Tune and rhythm"),
    "completeness": _("Share of the text"),
}
HEADLINES = [
    (90, _("Excellent reading!")),
    (80, _("Well read!")),
    (60, _("Good work!")),
    (0, _("Keep practising.")),
]
OTHER_HEADLINES = [(90, _("Excellent!")), (80, _("Well done!")), *HEADLINES[2:]]
TONE_LABELS = {
    1: _("Flat or halting"),
    2: _("Starting to flow"),
    3: _("Mostly natural"),
    4: _("Natural"),
}
REASON_LABELS = {
    Reason.SILENCE: _("No voice was heard"),
    Reason.TOO_NOISY: _("Too noisy"),
    Reason.OFF_SCRIPT: _("Did not sound like the text"),
    Reason.TOO_SHORT: _("Too short"),
    Reason.TOO_LONG: _("Too long"),
    Reason.UNREADABLE: _("The file could not be opened"),
}


@dataclass(frozen=True, slots=True)
class MarkedWord:
    text: str
    verdict: str
    label: str
    heard: str | None
    ends_line: bool
    start_s: float | None
    by_teacher: bool

    @property
    def is_spoken(self) -> bool:
        """False for bare punctuation."""
        return any(character.isalnum() or character in "&+=@%" for character in self.text)


@dataclass(frozen=True)
class Feedback:
    take: Submission

    @cached_property
    def result(self) -> dict[str, Any]:
        evaluation = self.take.evaluation
        return evaluation.result if evaluation else {}

    @property
    def template(self) -> str | None:
        """Of a kind that shows its own feedback, once the machine has marked the take."""
        package, evaluation = OWN_FEEDBACK.get(self.take.version.kind), self.take.evaluation
        scored = evaluation is not None and evaluation.mark is not None
        return f"web/{package}/feedback.html" if package and scored else None

    @property
    def review_template(self) -> str | None:
        """A conversation that has no mark can still be read, and its teacher marks it by that."""
        is_talk = self.take.version.kind == Kind.ROLE_PLAY
        return "web/role_play/feedback.html" if is_talk else self.template

    @cached_property
    def part(self) -> object:
        """What `template` shows."""
        package = OWN_FEEDBACK[self.take.version.kind]
        return import_module(f"lms_plugin.web.{package}.feedback").part(self.take)

    @cached_property
    def words(self) -> list[MarkedWord]:
        if not self.take.version.reads_aloud:
            return []
        lines = self.take.version.text.splitlines()
        line_ends = set(accumulate(len(line.split()) for line in lines[:-1]))
        return [
            MarkedWord(
                text=word["text"],
                verdict=word["verdict"],
                label=str(VERDICT_LABELS[word["verdict"]]),
                heard=word["heard"],
                ends_line=number in line_ends,
                start_s=word["start_s"],
                by_teacher="machine_verdict" in word,
            )
            for number, word in enumerate(words_of(self.take), start=1)
        ]

    @cached_property
    def answer(self) -> HeardAnswer | None:
        """For a closed task."""
        return HeardAnswer(self.result) if self.result.get("answer") else None

    @property
    def is_right(self) -> bool:
        return self.take.provisional_mark == FULL_MARK

    @cached_property
    def first_to_tap(self) -> MarkedWord | None:
        """Where the keyboard enters the text: at the first word that needs work."""
        spoken = (word for word in self.words if word.is_spoken)
        return min(spoken, key=lambda word: word.verdict == Verdict.GOOD, default=None)

    @property
    def legend(self) -> list[tuple[str, str]]:
        """The marks that this take has."""
        used = {word.verdict for word in self.words}
        return [(key.value, str(label)) for key, label in VERDICT_LABELS.items() if key in used]

    @cached_property
    def tips(self) -> list[tuple[str, Sound | None]]:
        """Without those about words that her teacher has found clear."""
        cleared = {
            index
            for index, word in enumerate(self.words)
            if word.by_teacher and word.verdict == Verdict.GOOD
        }
        return [
            (tip["text"], SOUNDS.get(tip["phone"]))
            for tip in self.result.get("tips", ())
            if not tip["words"] or not cleared.issuperset(tip["words"])
        ]

    @property
    def tone(self) -> dict[str, Any] | None:
        tone = self.result.get("tone")
        return tone and {"band": tone["band"], "label": TONE_LABELS[tone["band"]]}

    @property
    def passage(self) -> Passage | None:
        return Passage(self.result) if self.result.get("fluency") else None

    @property
    def may_blame_check(self) -> bool:
        """The take may have been refused for being far quieter than her microphone check."""
        return self.reason == Reason.TOO_NOISY and self.take.mic_check_id is not None

    @property
    def clear_words(self) -> int:
        return sum(word.verdict == Verdict.GOOD for word in self.words)

    @property
    def scores(self) -> list[tuple[str, float]]:
        scores = self.result.get("scores", {})
        return [(str(label), scores[key]) for key, label in SCORE_LABELS.items() if key in scores]

    @property
    def headline(self) -> str:
        if self.answer and self.answer.correct:
            return gettext("That’s right!")
        if self.answer:
            return gettext("Nearly there.") if self.take.mark else gettext("Not this time.")
        # Rounded as the page rounds it, so that the words agree with the number beside them.
        shown = int((self.take.mark or 0) + 0.5)
        headlines = HEADLINES if self.take.version.reads_aloud else OTHER_HEADLINES
        return str(next(headline for floor, headline in headlines if shown >= floor))

    @property
    def reason(self) -> Reason | None:
        evaluation = self.take.evaluation
        return Reason(evaluation.reason) if evaluation and evaluation.reason else None

    @property
    def explanation(self) -> str:
        """Why the take was refused, as said to the student."""
        if (
            self.reason == Reason.OFF_SCRIPT
            and self.take.item.assignment.mode == Mode.REPEAT_BY_EAR
        ):
            return gettext(
                "That did not sound like the model. Listen again, and say the same words."
            )
        if self.reason == Reason.TOO_SHORT and not self.take.version.reads_aloud:
            return gettext("The recording was too short. Say your whole answer before you stop.")
        if self.reason == Reason.TOO_LONG and self.take.version.kind == Kind.OPEN_ANSWER:
            return gettext("The recording is too long. An answer may last five minutes.")
        if self.reason is None:
            return gettext("Something went wrong on our side.")
        return gettext(EXPLANATIONS[self.reason])

    @property
    def reason_label(self) -> str:
        """The same, as said to her teacher."""
        return str(REASON_LABELS[self.reason]) if self.reason else ""
