"""`core chain`: answer a ChainMath prompt from its text alone, or score a model's answers."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from core.chainmath.key import SCHEMA_VERSION, json_number, read_key, sheet_bytes
from core.chainmath.scoring import score_response
from core.chainmath.solving import solve_chain
from core.cli import options
from core.cli.launch import Exit
from core.cli.printing import show_json
from core.common.console import emit, progress, say, table, warn
from core.common.decimals import show
from core.common.errors import Code, InputError
from core.files.exact_json import read_json
from core.files.text import Encoding, display_name, read_text

_SHOWN_REFUSALS, _SHOWN_BREAKS = 10, 20  # the JSON has them all


@click.group()
def chain() -> None:
    """Solve and score ChainMath questions."""


@chain.command()
@click.argument("prompt", type=Path, metavar="PROMPT.txt")
@options.encoding_option
def solve(prompt: Path, encoding: Encoding) -> Exit:
    """Print a prompt's answers as JSON, and the reason for each refusal.

    PROMPT.txt has the questions; - reads standard input.
    """
    text = read_text(prompt, encoding)
    with progress("solving"):
        solution = solve_chain(text)
    if solution.refusal and solution.refusal.code is not Code.TOO_LARGE:
        raise InputError(f"{display_name(prompt)}: {solution.refusal.message}")
    sheet: dict[str, object] = {
        "schema_version": SCHEMA_VERSION,
        "answers": [{"id": n, "answer": json_number(v)} for n, v in solution.answers.items()],
        "refused": [{"id": n, "refusal": refusal.to_json()} for n, refusal in solution.refused],
    }
    if solution.refusal:
        sheet["refusal"] = solution.refusal.to_json()
        warn(("refused: ", "red"), solution.refusal.message)
    emit(sheet_bytes(sheet))
    for number, refusal in solution.refused[:_SHOWN_REFUSALS]:
        warn((f"question {number} is refused: ", "red"), refusal.message)
    if len(solution.refused) > _SHOWN_REFUSALS:
        warn(f"and so are {len(solution.refused) - _SHOWN_REFUSALS} more")
    return Exit.FAILED if solution.refusal or solution.refused else Exit.PASSED


@chain.command()
@click.argument("answers", type=Path)
@click.argument("key", type=Path, metavar="KEY.json")
@options.json_option
@click.option("--invalid-first-try", is_flag=True, help="An earlier attempt was not valid JSON.")
@options.encoding_option_named("--encoding", "Of ANSWERS, such as utf-16.")
@options.encoding_option_named("--key-encoding", "Of KEY.json.")
def score(
    answers: Path,
    key: Path,
    as_json: bool,
    invalid_first_try: bool,
    encoding: Encoding,
    key_encoding: Encoding,
) -> Exit:
    """Score answers as ChainMath does, and tell slips from their echoes.

    ANSWERS is the raw response, and KEY.json has the right answers; - reads standard input.
    """
    options.check_one_stdin(answers, key, "ANSWERS and KEY")
    response, stored = read_text(answers, encoding), read_json(key, key_encoding)
    try:
        entries = read_key(stored)
    except InputError as error:
        raise InputError(f"{display_name(key)}: {error}") from None
    report = score_response(response, entries, invalid_first_try)
    if report["error_counts"]["missing"] == report["questions"]:
        shape = '{"answers": [{"id": 1, "answer": 12}, ...]}'
        warn(f"{display_name(answers)} answers none of the key's questions; expected {shape}")
    if as_json:
        show_json(report)
    else:
        _show_score(report)
    return Exit.PASSED


def _show_score(report: dict[str, Any]) -> None:
    say(("Final score: ", "bold"), f"{report['final_score']:.2f}")
    say(
        f"{report['correct']} of {report['questions']} right; ",
        f"weighted correctness {report['weighted_correctness']:.2f}, ",
        f"order penalty {report['order_penalty']:.3%}, JSON penalty {report['json_penalty']}",
    )
    if counts := [f"{count} {kind}" for kind, count in report["error_counts"].items() if count]:
        say(("Errors: ", "bold"), ", ".join(counts))
    errors = {error["id"]: error for error in report["errors"]}
    breaks = report["first_breaks"]
    for found in breaks[:_SHOWN_BREAKS]:
        error = errors[found["id"]]
        given, expected = (error[n] and show(Fraction(error[n])) for n in ("answer", "expected"))
        say(
            f"  the chain from {found['chain']} breaks at {found['id']} ({found['kind']}: ",
            f"{given or 'no number'}, not {expected}); ",
            f"{found['errors']} of its {found['questions']} wrong",
        )
    if len(breaks) > _SHOWN_BREAKS:
        say(f"  and {len(breaks) - _SHOWN_BREAKS} more chains break; --json lists them")
    for axis in ("difficulty", "language", "depth", "feature"):
        if groups := report[f"by_{axis}"]:
            say()
            rows = (
                (n, g["questions"], g["correct"], f"{g['accuracy']:.1%}") for n, g in groups.items()
            )
            table((axis, "questions", "correct", "accuracy"), rows)
