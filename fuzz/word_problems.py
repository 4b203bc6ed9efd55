"""Fuzzes the engine. An input is a problem, and its length chooses the grammar."""

import re
from random import Random

import atheris
import harness

with harness.instrumented():
    from core.common.canonical import json_line
    from core.common.errors import Code, RefusalError
    from core.engine.examples import examples
    from core.engine.loader import load_grammar
    from core.engine.pipeline import Solved, agreed_proof
    from core.engine.reading import passage_of
    from core.engine.recheck import verify

from core.common.canonical import printable

ENGLISH, V1 = load_grammar("english"), load_grammar("v1")
PROBLEMS = [example.text for grammar in (ENGLISH, V1) for example in examples(grammar)]
WORDS = sorted(ENGLISH.lexicon.listed)
_SENTENCE_END = re.compile(r"(?<=[.?]) ")


def check(data: bytes) -> None:
    """Nothing is raised but a refusal that points into the text, and every stored proof holds."""
    text = printable(harness.text_of(data))
    try:
        grammar = ENGLISH if len(data) % 8 else V1
        proof = agreed_proof(passage_of(text, grammar), grammar)
    except RefusalError as error:
        start, end = error.refusal.span
        assert 0 <= start <= end <= len(text)
        assert error.refusal.code is not Code.VERIFICATION_FAILED, error.refusal.message
        json_line(error.refusal.to_json())
        return
    solved = Solved(proof.answer, proof.unit, proof)
    json_line(solved.to_json())
    assert verify(solved.proof) is None


def mutated(data: bytes, most: int, seed: int) -> bytes:
    """Random bytes seldom parse, so most changes are to whole words and sentences."""
    random = Random(seed)
    if random.random() < 0.2:
        return atheris.Mutate(data, most)
    split = _SENTENCE_END.split if random.random() < 0.3 else str.split
    parts, others = split(harness.text_of(data)), split(random.choice(PROBLEMS))
    at, start = random.randrange(len(parts) + 1), random.randrange(len(others))
    new = random.choice(
        [[], [random.choice(WORDS)], *(others[start : start + n] for n in (1, 1, 3))]
    )
    parts[at : at + random.randrange(2)] = new
    return " ".join(parts).encode("utf-8", "surrogateescape")[:most]


if __name__ == "__main__":
    harness.run(check, PROBLEMS, longest=1_000, mutator=mutated)
