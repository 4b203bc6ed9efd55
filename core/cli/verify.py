"""`core verify`: recheck a stored proof."""

from collections.abc import Iterator
from pathlib import Path

import click

from core.cli import options
from core.cli.launch import Exit
from core.common import limits
from core.common.console import say
from core.common.errors import InputError
from core.engine.loader import load_grammar
from core.engine.model.grounds import Grounds
from core.engine.recheck import recheck
from core.files.exact_json import read_json
from core.files.text import Encoding, display_name

_FORMAT_1 = (
    "This proof is of format 1, so only its arithmetic, numbers and units were checked.",
    "That format leaves unchecked whether the equations follow from the words: the verbs, names",
    "and nouns, what a rate is per, and the numbers listed as labels.",
    "Solve the text again for a proof of format 2.",
)


@click.command()
@click.argument("file", type=Path, metavar="PROOF.json")
@click.option(
    "--grammar",
    metavar="NAME|FOLDER",
    help="Check the proof against this grammar, and not the built-in one that it names.",
)
@options.encoding_option
def verify(file: Path, grammar: str | None, encoding: Encoding) -> Exit:
    """Recheck a proof that `core solve --proof` wrote.

    PROOF.json is the proof; - reads standard input.
    """
    stored = read_json(file, encoding, values=limits.PROOF_VALUES)
    chosen = None if grammar is None else load_grammar(grammar)
    try:
        result = recheck(stored, chosen)
    except InputError as error:
        raise InputError(f"{display_name(file)}: {error}") from None
    if result.fault:
        say(("The proof does not hold: ", "bold red"), result.fault)
        return Exit.FAILED
    proof = result.proof
    say(("The proof holds: ", "bold green"), f"{proof.answer} {proof.unit}".rstrip())
    say("  ", proof.graph.text)
    if result.grammar is None:
        for line in _trusted(proof.grounds) if proof.grounds else _FORMAT_1:
            say(line)
    return Exit.PASSED


def _trusted(grounds: Grounds) -> Iterator[str]:
    """Yield the lines that show what a proof cites from a grammar that is not at hand."""
    entries = grounds.entries
    cited = {
        "rules": grounds.rules,
        "verbs": [
            f"{word}: {verb or 'any verb'} of {frame}" for word, verb, frame in entries.senses
        ],
        "general verbs": [f"{verb} of {frame}" for verb, frame in entries.general],
        "frames": [f"{name}: {', '.join(traits)}" for name, traits in entries.frames.items()],
        "nouns": [f"{first}, {second}: {overlap}" for first, second, overlap in entries.nouns],
        "words that exclude each other": list(map(", ".join, entries.exclusive)),
        "separate places": list(map(", ".join, entries.separate)),
        "spellings": list(map(": ".join, entries.spellings)),
        "words that no form cites": [" ".join(entries.inert)],
        "words that the text only implies": [" ".join(entries.supplied)],
        "conventions": list(entries.conventions.values()),
    }
    yield f"It comes from a grammar, {grounds.grammar.name}, that is not this release's own."
    yield "Give that grammar with --grammar to check what is cited. These were taken on trust:"
    for heading, lines in cited.items():
        if any(lines):
            yield f"  {heading}"
            yield from (f"    {line}" for line in lines)
