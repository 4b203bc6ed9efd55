"""Generates one seed's prompt and key."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import orjson

from core.chainmath.generator.phrasing import version_folder, wording
from core.chainmath.generator.plan import lay_out
from core.chainmath.generator.writer import WrittenQuestion, write
from core.chainmath.key import SCHEMA_VERSION, json_number, sheet_bytes
from core.common import limits
from core.common.errors import InputError
from core.common.seeds import random_for

LANE, VERSION = "chainmath", 1
LANGUAGES = ("en", "es", "fr", "de", "it")
COUNT = 200
DEPTH = 15

_LEAST_DEPTH = 3  # which difficulty 3 needs


@dataclass(frozen=True)
class Benchmark:
    """The text of the prompt's file, and of the key's."""

    prompt: str
    key_text: str

    @property
    def key(self) -> dict[str, Any]:
        """The key, as `score_chain` takes it."""
        key: dict[str, Any] = orjson.loads(self.key_text)
        return key


def generate_chainmath(
    seed: int, *, count: int = COUNT, languages: Iterable[str] = LANGUAGES, depth: int = DEPTH
) -> Benchmark:
    """Generate a ChainMath prompt and its key. The same arguments always give the same bytes.

    Args:
        seed: Any whole number. Neighbouring seeds give unrelated prompts.
        count: How many questions, from 1 to 20,000.
        languages: Some of "en", "es", "fr", "de" and "it", or their English names.
        depth: The most questions in one chain, at least 3. One chain is so long if `count` allows.

    Returns:
        The `prompt` for a model, and the `key` for `score_chain`. `key_text` is the key's file.

    Raises:
        InputError: If an argument is out of range, or a language is unknown.

    >>> made = generate_chainmath(1, count=20, languages=["en", "fr"])
    >>> len(made.key["answers"])
    20
    """
    if not 1 <= count <= limits.CHAIN_QUESTIONS:
        raise InputError(f"the count must be from 1 to {limits.CHAIN_QUESTIONS:,}, not {count}")
    if depth < _LEAST_DEPTH:
        raise InputError(f"the depth must be at least {_LEAST_DEPTH}, not {depth}")
    chosen = _chosen(languages)
    answers: dict[int, Fraction] = {}
    questions = []
    for slot in lay_out(random_for(LANE, VERSION, seed, 0), count, chosen, depth):
        questions.append(write(slot, answers, random_for(LANE, VERSION, seed, slot.id)))
        answers[slot.id] = questions[-1].answer
    key = {
        "schema_version": SCHEMA_VERSION,
        "generator": f"{LANE}/v{VERSION}",
        "settings": {"seed": seed, "count": count, "languages": chosen, "depth": depth},
        "answers": list(map(_entry, questions)),
    }
    return Benchmark(_prompt(questions, chosen), sheet_bytes(key).decode())


def _chosen(languages: Iterable[str]) -> list[str]:
    """Return the codes of some languages, given as codes or English names, in a fixed order."""
    codes = {name: code for code in LANGUAGES for name in (code, wording(code)["name"].lower())}
    given = languages if isinstance(languages, str) else ",".join(languages)
    names = given.lower().replace(",", " ").split()
    if unknown := [name for name in names or [given] if name not in codes]:
        raise InputError(f"there is no language {unknown[0]!r}; choose from {', '.join(LANGUAGES)}")
    return [code for code in LANGUAGES if code in map(codes.get, names)]


def _prompt(questions: Sequence[WrittenQuestion], languages: Sequence[str]) -> str:
    *others, last = (wording(code)["name"] for code in languages)
    listed = f"{', '.join(others)} and {last}" if others else last
    template = (version_folder() / "instructions.txt").read_text("utf-8")
    lines = (f"{question.slot.id}. {question.text}\n" for question in questions)
    return template.format(count=len(questions), languages=listed) + "".join(lines)


def _entry(question: WrittenQuestion) -> dict[str, Any]:
    slot = question.slot
    return {
        "id": slot.id,
        "answer": json_number(question.answer),
        "difficulty": slot.difficulty,
        "question": question.text,
        "language": slot.language,
        "depth": slot.depth,
        "chain": slot.chain,
        "depends_on": question.depends_on,
        "features": question.features,
    }
