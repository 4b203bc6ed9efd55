"""A monstrous proof is refused before the verifier sees it."""

import json
from pathlib import Path

import pytest

from core.engine.model.proof_format import proof_from_json
from core.model.errors import InputError

STORED = json.loads((Path(__file__).parent.parent / "verifier" / "proof_v1.json").read_bytes())
QUANTITY, OPERATION, STEP = (STORED[name][0] for name in ("quantities", "operations", "steps"))
PREMISE = STEP["premises"][0]
UNLIKE = [PREMISE | {"multiplier": f"1/{10**999 + n}"} for n in range(200)]

MONSTERS = {
    "a long text": ("100,000 characters", {"text": "a" * 100_001}),
    "a long number": ("4,000 digits", {"answer": "1/" + "9" * 4_001}),
    "an id too long to print": ("too large for an id", {"target": 10**5_000}),
    "a version too long to print": ("schema_version", {"schema_version": 10**5_000}),
    "a span of three": ("a span is", {"question": [0, 1, 2]}),
    "a power of a unit": ("20 parts", {"unit": "feet per " * 20 + "days"}),
    "many nodes": ("steps of work", {"quantities": [QUANTITY] * 200_000}),
    "a sum whose denominator explodes": ("steps of work", {"steps": [STEP | {"premises": UNLIKE}]}),
    "a wide sum, cited often": (
        "steps of work",
        {
            "operations": [OPERATION | {"inputs": [0] * 1_000}],
            "steps": [STEP | {"premises": [PREMISE | {"operation": 0}] * 1_000}],
        },
    ),
    "a long span, stated often": (
        "steps of work",
        {"text": "a " * 50_000, "quantities": [QUANTITY | {"value": "1", "span": [0, 99_999]}] * 9},
    ),
}


@pytest.mark.parametrize("name", MONSTERS)
def test_the_message_names_the_limit(name):
    limit, changes = MONSTERS[name]
    with pytest.raises(InputError, match=limit):
        proof_from_json(STORED | changes)


def test_a_long_story_with_long_numbers_is_read():
    steps = [STEP | {"value": "9" * 1_000}] * 6_000
    assert len(proof_from_json(STORED | {"steps": steps}).steps) == 6_000
