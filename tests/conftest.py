"""Settings and fixtures that tests share."""

import gc
from fractions import Fraction
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from core.cli import main
from core.common.errors import Span
from core.engine import pipeline, portable
from core.engine.model.graph import MathProblemGraph, Operation, OperationKind, Quantity, Sign
from core.engine.units import load_units

# The same cases on every run and machine, however slow it is.
settings.register_profile(
    "core", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("core")


def pytest_collection():
    """Spare the garbage collector the modules, tests and grammars that load now, and all stay."""
    gc.disable()


def pytest_collection_finish():
    gc.freeze()
    gc.set_threshold(100_000, 20, 100)
    gc.enable()


class Ended(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Run `core` in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return Ended(stop.value.code, *capfd.readouterr())

    return run


@pytest.fixture(scope="module")
def solving_once():
    """Remember each problem's result, for a module that judges many answers to a few problems."""
    solve, results = pipeline.solve_with, {}

    def solve_once(text, grammar):
        if (text, grammar.name) not in results:
            results[text, grammar.name] = solve(text, grammar)
        return results[text, grammar.name]

    with pytest.MonkeyPatch.context() as patch:
        for module in (pipeline, portable):
            patch.setattr(module, "solve_with", solve_once)
        yield


@pytest.fixture(scope="session")
def units():
    return load_units()


@pytest.fixture(scope="session")
def graph_of():
    """Build a graph, and a text to ground it, without a grammar.

    `graph_of("add a b -> c", ask="c", a="2 feet", b="3 feet", c="? feet")` adds two lengths.
    A quantity that is not described is a plain unknown number.
    """

    def build(*relations, ask, whole="", signed="", **described):
        relations = [relation.split() for relation in (*relations, f"equal {ask} -> answer")]
        names = list(dict.fromkeys(w for words in relations for w in words[1:] if w != "->"))
        described["answer"] = "? " + described.get(ask, "").partition(" ")[2]
        text, quantities = "", []
        for name in names:
            number, _, unit = described.get(name, "?").partition(" ")
            text += f"{name} is "
            span = Span(len(text), len(text) + len(number))
            text += f"{number} {unit}; "
            value = None if number == "?" else Fraction(number)
            sign = Sign.ANY if name in (*signed.split(), "answer") else Sign.NOT_NEGATIVE
            is_whole = name in whole.split()
            quantities.append(Quantity(len(quantities), name, unit, span, value, is_whole, sign))
        operations = []
        for kind, *members in relations:
            arrow = members.index("->")
            ids = tuple(names.index(name) for name in members if name != "->")
            span = quantities[ids[-1]].span
            operations.append(
                Operation(len(operations), OperationKind(kind), ids[:arrow], ids[arrow:], span)
            )
        target = quantities[-1]
        return MathProblemGraph(text, tuple(quantities), tuple(operations), target.id, target.span)

    return build
