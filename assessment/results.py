"""What an assessment returns. Every score runs from 0 to 100."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any


class Status(StrEnum):
    SCORED = "scored"
    UNUSABLE = "unusable"
    INVALID = "invalid"


class Reason(StrEnum):
    """Why a take got no grade."""

    SILENCE = "silence"
    TOO_NOISY = "too_noisy"
    OFF_SCRIPT = "off_script"
    TOO_SHORT = "too_short"
    TOO_LONG = "too_long"
    UNREADABLE = "unreadable"


EXPLANATIONS = {
    Reason.SILENCE: "We could not hear anyone. Check the microphone and try again.",
    Reason.TOO_NOISY: "We could not hear you over the noise. Speak closer to the microphone.",
    Reason.OFF_SCRIPT: "That did not sound like this text. Read the words on the screen.",
    Reason.TOO_SHORT: "The recording was too short. Read the whole text before you stop.",
    Reason.TOO_LONG: "The recording is too long. The limit is 10 minutes and 100 MB.",
    Reason.UNREADABLE: "We could not open the recording. Record again, or choose another file.",
}


class Unusable(Exception):
    """Stops the assessment of a take that can get no grade."""

    def __init__(self, reason: Reason, transcript: str | None = None) -> None:
        super().__init__(EXPLANATIONS[reason])
        self.reason = reason
        self.transcript = transcript


class Verdict(StrEnum):
    GOOD = "good"
    WEAK = "weak"
    MISPRONOUNCED = "mispronounced"
    SUBSTITUTED = "substituted"
    OMITTED = "omitted"

    @property
    def wrong(self) -> bool:
        return self not in (Verdict.GOOD, Verdict.WEAK)


class MiscueKind(StrEnum):
    OMITTED = "omitted"
    SUBSTITUTED = "substituted"
    REPEATED = "repeated"
    INSERTED = "inserted"
    SELF_CORRECTED = "self_corrected"


@dataclass(frozen=True, slots=True)
class Phone:
    """One expected sound, in ARPAbet with a stress digit on vowels.

    `heard` has no stress digit. It is the expected sound when that was right, another sound
    when that took its place, and None when it was dropped.
    """

    phone: str
    accuracy: float | None
    heard: str | None
    mispronounced: bool = False
    start_s: float | None = None
    end_s: float | None = None


@dataclass(frozen=True, slots=True)
class Word:
    """One word of the text as written. Typed answers and bare punctuation have no scores."""

    text: str
    verdict: Verdict
    accuracy: float | None = None
    stress: float | None = None
    total: float | None = None
    start_s: float | None = None
    end_s: float | None = None
    phones: tuple[Phone, ...] = ()
    heard: str | None = None
    """What she said in its place, for a substituted word."""
    guessed: bool = False
    """No dictionary knows the word, so its sounds were not marked."""


@dataclass(frozen=True, slots=True)
class Miscue:
    """A departure from the text, at the word with index `word` or just before it."""

    kind: MiscueKind
    word: int
    heard: str | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """The scores of `words[start:stop]`. They are empty when it was not read."""

    start: int
    stop: int
    scores: dict[str, float]


@dataclass(frozen=True, slots=True)
class Pause:
    start_s: float
    end_s: float


@dataclass(frozen=True, slots=True)
class Fluency:
    """The timing of a reading, from its first word to its last."""

    duration_s: float
    words_per_minute: float
    words_correct_per_minute: float
    syllables_per_second: float
    """While speaking: pauses are left out."""
    mean_run_words: float
    pauses: tuple[Pause, ...]


@dataclass(frozen=True, slots=True)
class Tone:
    """A band runs from 1, flat or halting, to 4, natural."""

    band: int
    model_band: int
    """From the tone model alone. `band` also weighs the scorer's prosody."""


@dataclass(frozen=True, slots=True)
class Tip:
    """One thing to work on. `words` are indexes into the result's words."""

    kind: str
    text: str
    words: tuple[int, ...] = ()
    phone: str | None = None


class Fault(StrEnum):
    """Why an answer to a closed task was not accepted."""

    NO_ANSWER = "no_answer"
    QUESTION = "question"
    GUESSES = "guesses"
    CHANGED = "changed"
    NEGATION = "negation"
    ORDER = "order"
    ENDING = "ending"
    ARTICLE = "article"
    NUMBER = "number"
    WRONG_WORD = "wrong_word"
    MISSING_WORD = "missing_word"
    EXTRA_WORD = "extra_word"
    SOME_BLANKS = "some_blanks"
    GRAMMAR = "grammar"
    DIFFERENT = "different"


WHY = {
    Fault.NO_ANSWER: "We did not hear an answer. Think first, then say it.",
    Fault.QUESTION: "You said the words on the screen. Now give your answer.",
    Fault.GUESSES: "We heard several answers. Choose one, and say only that.",
    Fault.CHANGED: "You changed your answer. Only the last one counts.",
    Fault.NEGATION: "Check your yes, no or not. It changes the meaning.",
    Fault.ORDER: "The words are not in the right order.",
    Fault.ENDING: "One word is in the wrong form. Think about its ending or its tense.",
    Fault.ARTICLE: "Check the little words that go before a noun.",
    Fault.NUMBER: "Check the number, and say it clearly.",
    Fault.WRONG_WORD: "One word is not right.",
    Fault.MISSING_WORD: "Something is missing. Say the whole answer.",
    Fault.EXTRA_WORD: "There is a word too many.",
    Fault.SOME_BLANKS: "You filled some of the blanks correctly, but not all.",
    Fault.GRAMMAR: "We understood you, but the grammar is not right yet.",
    Fault.DIFFERENT: "That is not the answer. Look at the task again.",
}


@dataclass(frozen=True, slots=True)
class Answer:
    """What we took as her answer to a closed task."""

    heard: str
    """Lower-case words with spaces between, without fillers, false starts or other talk."""
    matched: str | None = None
    """The answer or pattern of the key that it matched, as the teacher wrote it."""
    fault: Fault | None = None
    why: str | None = None
    """The fault in words for a child. It never gives the key away."""
    blanks: tuple[bool, ...] = ()
    """Whether each blank was right."""


@dataclass(frozen=True, slots=True)
class GrammarError:
    """Words `start:stop` of the answer, or of an open answer's transcript, should be `correction`.

    The range is empty where a word is missing, and the correction where one is too many.
    """

    start: int
    stop: int
    correction: str
    kind: str
    said: str | None = None
    """The words themselves, in an open answer."""


class Coverage(StrEnum):
    COVERED = "covered"
    MISSED = "missed"
    CONTRADICTED = "contradicted"


@dataclass(frozen=True, slots=True)
class KeyPoint:
    """Words `start:stop` of the transcript cover or contradict it. A missed point has none."""

    text: str
    verdict: Coverage
    confidence: float
    """From 0 to 100."""
    start: int | None = None
    stop: int | None = None


class Flag(StrEnum):
    """A reason for the teacher to listen."""

    OFF_TOPIC = "off_topic"
    KEYWORD_LIST = "keyword_list"
    REPEATED = "repeated"
    READ_PROMPT = "read_prompt"
    READ_SOURCE = "read_source"
    VERY_SHORT = "very_short"
    NOT_ENGLISH = "not_english"
    HARD_TO_HEAR = "hard_to_hear"


FLAG_REASONS = {
    Flag.OFF_TOPIC: "The answer seems to be about something else.",
    Flag.KEYWORD_LIST: "The answer seems to be a list of words, not sentences.",
    Flag.REPEATED: "The answer says the same thing again and again.",
    Flag.READ_PROMPT: "Most of the answer is the task, read aloud.",
    Flag.READ_SOURCE: "Most of the answer is the source, word for word.",
    Flag.VERY_SHORT: "The answer is too short to judge well.",
    Flag.NOT_ENGLISH: "Much of the answer does not seem to be English.",
    Flag.HARD_TO_HEAR: "We were unsure of many words, so the marks may be wrong.",
}


class Help(StrEnum):
    REPHRASE = "rephrase"
    HINT = "hint"


@dataclass(frozen=True, slots=True)
class Turn:
    """One turn of a role-play, and the clerk's reply to it."""

    heard: str
    """Empty when we heard nothing."""
    intent: str
    slots: dict[str, Any]
    """The values that this turn gave. None is a value that she took back."""
    reply: str
    help: Help | None = None
    """The help in the reply that counts against her."""
    unsure: bool = False
    """We doubted what we heard, so nothing in the reply counts as help."""
    slow: bool = False
    """She asked the clerk to speak more slowly."""
    ended: bool = False
    spoken: bool = False
    words: tuple[Word, ...] = ()
    """With `scores`, her pronunciation. Only the final result has them."""
    scores: dict[str, float] = field(default_factory=dict)

    @property
    def sentences(self) -> tuple[str, ...]:
        from assessment.dialogue.lines import sentences

        return sentences(self.reply)


@dataclass(frozen=True, slots=True)
class GoalItem:
    """One line of her card, in words. `wanted` is None where any answer would do."""

    slot: str
    label: str
    wanted: str | None
    got: str | None
    met: bool


@dataclass(frozen=True, slots=True)
class Result:
    status: Status
    reason: Reason | None = None
    message: str | None = None
    transcript: str | None = None
    grade: float | None = None
    correct: bool | None = None
    answer: Answer | None = None
    errors: tuple[GrammarError, ...] = ()
    scores: dict[str, float] = field(default_factory=dict)
    words: tuple[Word, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    miscues: tuple[Miscue, ...] = ()
    fluency: Fluency | None = None
    tone: Tone | None = None
    tips: tuple[Tip, ...] = ()
    level: float | None = None
    """An open answer's estimated level, from 1 to 9 as in the Standard Speaking Test."""
    cefr: str | None = None
    """The band nearest to `level`, such as "B1"."""
    key_points: tuple[KeyPoint, ...] = ()
    features: dict[str, float] = field(default_factory=dict)
    """What an open answer's modules measured, from which a teacher's marks can be learned."""
    turns: tuple[Turn, ...] = ()
    state: dict[str, Any] = field(default_factory=dict)
    """Each slot of a role-play, with None for one that is unset."""
    goal: tuple[GoalItem, ...] = ()
    confirmed: bool | None = None
    """She agreed to the clerk's summary. It is `completed` if that also matched her goal."""
    completed: bool | None = None
    flags: tuple[Flag, ...] = ()
    doubt: float | None = None
    """The chance, in per cent, that an expert's mark would differ by over 15 points."""
    duration_s: float | None = None
    models: dict[str, str] = field(default_factory=dict)
    """The version of each model that made this result."""
    elapsed_s: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        """The result in the form that `json.dumps` takes."""
        return asdict(self)
