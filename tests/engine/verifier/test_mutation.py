"""Altering any one value of a proof either fails verification, or is harmless."""

import re
from random import Random

import pytest

import core
from tests.engine.verifier.edits import WAGES, fault_in, leaves, proof_of

STORIES = [
    WAGES,
    "Ann has 5 red pears. Bob has 4 pens. Ann gives 2 pears to Bob. How many pears does Ann have?",
    "Ann picks 3 apples. She picks 4 pears. Bob picks 2 apples. How many fruits does Ann pick?",
    "A rectangle is 3 feet long and 2 feet wide. What is its perimeter?",
    "The sum of two numbers is 10. Their difference is 2. What is the larger number?",
]
SAMPLE = 150  # of each proof's values

# What may change and leave a sound proof of the same answer to the same text.
HARMLESS = re.compile(
    r"""
    (assumptions|readings) \b .*                            # plain words, for people
    | (quantities|operations) \.\d+\. (label|assumption|span\..)
    | quantities \.\d+\. (unit|whole)                       # of a step on the way
    | schema_version                                        # it is then checked as format 1
    | grounds\.grammar\..*
    | grounds\.entries\. (conventions|frames|general|nouns) .*  # an entry that no check needed
    | grounds\.forms\. (assumptions|contrasts|divisible|mentions|units) .*
    | grounds\.forms\.words \.\d+\.3                        # another fact cites the word too
    | grounds\.forms\.facts \.\d+\. (                       # no verdict or equation turns on it
        span\.. | at | asked | further | whole | signed | of | name | label
        | slots\.of\..* | (measures\.\d+|number)\.1
    )
    | grounds\.judgements \.\d+\. (1|3\..)                  # a total that has no member
    | grounds\.uses \.\d+\.3                                # a rule that ranges over no measure
    """,
    re.VERBOSE,
)


def altered(value, random):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + random.choice((-1, 1, 1_000))
    if value is None:
        return random.choice((0, "1"))
    if re.fullmatch(r"-?\d+", value):
        return str(int(value) + 1)
    return random.choice([word for word in ("plum", "gain", "", "hours") if word != value])


@pytest.mark.parametrize("text", STORIES)
def test_an_altered_value_fails_or_is_harmless(text):
    proof, random = proof_of(text), Random(text)
    failed = 0
    for path, value in random.sample(list(leaves(proof)), SAMPLE):
        holder = proof
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = altered(value, random)
        try:
            fault = fault_in(proof)
        except core.InputError as error:
            fault = str(error)
        assert fault or HARMLESS.fullmatch(".".join(map(str, path))), (path, holder[path[-1]])
        failed += bool(fault)
        holder[path[-1]] = value
    assert failed > SAMPLE // 2
    assert fault_in(proof) is None
