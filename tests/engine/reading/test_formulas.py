"""A page declares a relation, builds it in a meaning, and gets its units worked out."""

import math
import random
import statistics
from fractions import Fraction

import pytest

import core

PAGE = """
```grammar
format: 1
extends: english
```

```lark
named_term: "the" "work" "of" measure "over" measure => Term(relation="{relation}", {slots})
```

```rule
work
  when r = work(force=F, distance=D)
  then r[number] == 0.5 * F * D
```
"""


def grammar(folder, relation="work", slots="force=measure, distance=measure2"):
    (folder / "grammar.md").write_text(PAGE.format(relation=relation, slots=slots))
    return folder


@pytest.fixture(scope="module")
def with_work(tmp_path_factory):
    return grammar(tmp_path_factory.mktemp("work"))


@pytest.mark.parametrize(
    ("operands", "value", "unit"),
    [
        ("4 feet over 36 inches", 6, "square feet"),
        ("4 pounds over 3 feet", 6, "pounds times feet"),
    ],
)
def test_a_declared_relation_gets_its_unit_from_its_rule(with_work, operands, value, unit):
    result = core.solve(f"What is the work of {operands}?", with_work)
    assert (result.value, result.unit) == (value, unit)
    assert core.verify(result.proof) is None


def test_a_term_whose_slots_fit_no_rule_is_rejected_at_its_line(tmp_path):
    with pytest.raises(
        core.InputError, match=r"grammar.md:8.*no rule has the pattern work\(force\)"
    ):
        core.solve("What is 2 plus 3?", grammar(tmp_path, slots="force=measure"))


@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        ("mean", statistics.mean),
        ("median", statistics.median),
        ("range", lambda numbers: max(numbers) - min(numbers)),
        ("greatest common factor", lambda numbers: math.gcd(*map(int, numbers))),
        ("least common multiple", lambda numbers: math.lcm(*map(int, numbers))),
    ],
)
def test_functions_of_a_list_agree_with_the_standard_library(name, oracle):
    draw = random.Random(name)
    for _ in range(10):
        numbers = [Fraction(draw.randint(1, 20) * 6) for _ in range(draw.randint(2, 6))]
        listed = f"{', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"
        assert core.solve(f"What is the {name} of {listed}?").value == oracle(numbers)


def test_sums_in_symbols_agree_with_python():
    draw = random.Random(3)

    def expression(depth):
        if not depth:
            return str(draw.randint(1, 30))
        text = f"{expression(depth - 1)} {draw.choice('+-*')} {expression(draw.randrange(depth))}"
        return f"({text})" if draw.random() < 0.3 else text

    for _ in range(30):
        text = expression(3)
        assert core.solve(f"What is {text}?").value == eval(text)


def test_a_wrong_common_multiple_fails_its_check():
    proof = core.solve("What is the least common multiple of 4 and 6?").proof
    for step in proof["steps"]:
        step["value"] = "24"
    proof["answer"] = "24"
    assert "does not hold" in core.verify(proof)
