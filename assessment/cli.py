"""The `assess` command."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from assessment.assessor import Assessor
from assessment.engine.install import ModelUnavailable
from assessment.manifest import assess_manifest, assess_row
from assessment.results import FLAG_REASONS, Answer, Result, Status, Verdict, Word
from assessment.tasks import KINDS, InvalidTask, Match
from assessment.text.phones import bare


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", help="a recording to assess")
    source.add_argument("--typed", help="words to assess in place of a recording")
    source.add_argument("--manifest", type=Path, help="a JSON Lines file; prints a result a line")
    parser.add_argument(
        "--kind",
        choices=KINDS,
        help="short_answer with --answer or --pattern, open_answer with --source or --key-point, "
        "else read_aloud",
    )
    parser.add_argument("--text", help="the text that was read, or the text with [blanks]")
    parser.add_argument("--prompt", help="the question")
    parser.add_argument("--answer", action="append", help="a right answer; give it for each one")
    parser.add_argument("--pattern", help="a regular expression that a right answer matches")
    parser.add_argument("--match", choices=[str(match) for match in Match], help="default: wording")
    parser.add_argument("--source", help="the text that an open answer retells or interprets")
    parser.add_argument("--key-point", action="append", help="give it for each key point")
    parser.add_argument("--mic-check", help="a recording of her voice on the same microphone")
    parser.add_argument("--first-language", help="a code such as zh or es, for the tips")
    parser.add_argument("--model", type=Path, help="a folder of weights to use")


def task_from(options: dict[str, Any]) -> dict[str, Any]:
    keyed = options["answer"] or options["pattern"]
    free = options["source"] or options["key_point"]
    kind = options["kind"] or ("short_answer" if keyed else "open_answer" if free else "read_aloud")
    if kind in ("read_aloud", "fill_blank") and options["text"] is None:
        raise InvalidTask(
            'Give the text, as in --text "Open your book.", or the key, as in --answer "I am 13."'
        )
    fields = {name: options[name] for name in ("text", "prompt", "pattern", "match", "source")}
    return {
        "kind": kind,
        "answers": options["answer"],
        "key_points": options["key_point"],
        **fields,
    }


def run(options: dict[str, Any]) -> None:
    """Exits with a message when the command is wrong, or when a single file gets no grade."""
    assessor = Assessor(options["model"])
    try:
        if options["manifest"]:
            for row in assess_manifest(options["manifest"], assessor):
                print(json.dumps(row), flush=True)
            return
        row = {
            "task": task_from(options),
            "typed": options["typed"],
            "audio": options["file"],
            "mic_check": options["mic_check"],
            "first_language": options["first_language"],
        }
        result = assess_row(row, Path(), assessor)
    except (OSError, InvalidTask, ModelUnavailable) as error:
        sys.exit(str(error))
    print(*report(result), sep="\n")
    if result.status != Status.SCORED:
        sys.exit(1)


def report(result: Result) -> Iterator[str]:
    if result.status != Status.SCORED:
        yield f"No grade ({result.reason or result.status}). {result.message}"
        return
    yield f"Grade: {result.grade:.0f} of 100"
    if result.answer:
        yield from report_answer(result, result.answer)
        return
    yield ", ".join(f"{name} {score:.0f}" for name, score in result.scores.items()).capitalize()
    yield f"Heard: {result.transcript}"
    if result.level is not None:
        yield from report_open_answer(result)
        return
    if result.fluency:
        yield f"Words correct per minute: {result.fluency.words_correct_per_minute:.0f}"
    yield ""
    width = max(len(word.text) for word in result.words)
    for word in result.words:
        score = "" if word.accuracy is None else f"{word.accuracy:.0f}"
        yield f"  {word.text:{width}}  {score:>3}  {word.verdict:13}  {note(word)}".rstrip()
    for tip in result.tips:
        yield f"\nTip: {tip.text}"


def report_answer(result: Result, answer: Answer) -> Iterator[str]:
    yield f"Heard: {result.transcript}"
    if answer.heard != result.transcript:
        yield f"Taken as the answer: {answer.heard}"
    if not result.correct:
        yield f"Not accepted ({answer.fault}). {answer.why}"
    else:
        yield f"Accepted: {answer.matched}" if answer.matched else "Accepted by its meaning."
    if len(answer.blanks) > 1:
        yield "Blanks: " + ", ".join("right" if right else "wrong" for right in answer.blanks)
    yield from report_errors(result, answer.heard)


def report_open_answer(result: Result) -> Iterator[str]:
    yield f"Estimated level: {result.level} of 9, about {result.cefr}"
    yield from (f"Flag: {FLAG_REASONS[flag]}" for flag in result.flags)
    yield from (f"  {point.verdict:12}  {point.text}" for point in result.key_points)
    yield from report_errors(result, result.transcript or "")
    yield from (f"Tip: {tip.text}" for tip in result.tips)


def report_errors(result: Result, heard: str) -> Iterator[str]:
    for error in result.errors:
        wrong = " ".join(heard.split()[error.start : error.stop])
        yield f'  word {error.start + 1}, {error.kind}: "{wrong}" should be "{error.correction}"'


def note(word: Word) -> str:
    if word.verdict == Verdict.SUBSTITUTED:
        return f'heard "{word.heard}"'
    if word.guessed:
        return "not in the dictionary, so its sounds were not marked"
    return ", ".join(
        f"{sound} dropped"
        if not phone.heard
        else f"{sound} unclear"
        if phone.heard == sound
        else f"{sound} like {phone.heard}"
        for phone in word.phones
        if phone.mispronounced and (sound := bare(phone.phone))
    )
