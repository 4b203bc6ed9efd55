"""`core chain score`: a model's answers against a key."""

from pathlib import Path
from typing import Any

import click

from core.cli.options import (
    json_option,
)
from core.cli.render import show_json
from core.common.errors import InputError
from core.files.decoding import Encoding
from core.files.text import STANDARD_INPUT, display_name, read_text
from core.terminal import say, table, warn
from core.terminal.launch import Exit
from core.terminal.options import encoding_option_named

_MOST_SHOWN = 20


@click.command()
@click.argument("answers", type=Path)
@click.argument("key", type=Path, metavar="KEY.json")
@json_option
@click.option("--invalid-first-try", is_flag=True, help="An earlier attempt was not valid JSON.")
@encoding_option_named("--encoding", "Of ANSWERS, such as utf-16.")
@encoding_option_named("--key-encoding", "Of KEY.json.")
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
    from core.chainmath.key import read_key
    from core.chainmath.report import score_response
    from core.files.exact_json import read_json

    if str(answers) == str(key) == STANDARD_INPUT:
        raise InputError("only one of ANSWERS and KEY can read standard input")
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
        _show(report)
    return Exit.PASSED


def _show(report: dict[str, Any]) -> None:
    from fractions import Fraction

    from core.common.decimals import show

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
    for found in breaks[:_MOST_SHOWN]:
        error = errors[found["id"]]
        given, expected = (error[n] and show(Fraction(error[n])) for n in ("answer", "expected"))
        say(
            f"  the chain from {found['chain']} breaks at {found['id']} ({found['kind']}: ",
            f"{given or 'no number'}, not {expected}); ",
            f"{found['errors']} of its {found['questions']} wrong",
        )
    if len(breaks) > _MOST_SHOWN:
        say(f"  and {len(breaks) - _MOST_SHOWN} more chains break; --json lists them")
    for axis in ("difficulty", "language", "depth", "feature"):
        if groups := report[f"by_{axis}"]:
            say()
            rows = (
                (n, g["questions"], g["correct"], f"{g['accuracy']:.1%}") for n, g in groups.items()
            )
            table((axis, "questions", "correct", "accuracy"), rows)
