"""Checks derivatives for docs/results.md, with SymPy as the oracle.

    python -m benchmarks.derivatives oracle --counts 2000 2000 2000 2000 2000
    python -m benchmarks.derivatives agreement --counts 0 0 1000

Each count is of one tier. `agreement` is the first trial of `oracle` alone.
The tests use the same oracle on fewer problems.
"""

import argparse
import math
import signal
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from random import Random

import mpmath
import sympy

import core
from core.derivatives.generator import TIERS, problems

mp = mpmath.MPContext()
mp.dps = 120

PLACES = ("0.3019", "0.7129", "1.3713", "2.4317", "-0.47", "-1.9", "5.3")
CONSTANTS = {"a": "0.83", "b": "1.27", "k": "0.61"}
PATIENCE = 5  # seconds of CPU for one problem; SymPy can take minutes just to read some
MOST_TERMS = 40  # SymPy can take minutes to expand or factor what has more


def real_value(expression, point, seen):
    """Raise ValueError unless every part is real, and modest."""
    if expression not in seen:
        parts = [real_value(part, point, seen) for part in expression.args]
        if expression.is_Symbol:
            value = mp.mpf(point.get(expression.name, "1.9"))
        elif expression.is_Rational:
            value = mp.mpf(expression.p) / expression.q
        elif expression.is_Atom:
            value = mp.mpmathify(expression.evalf(mp.dps))
        elif expression.is_Add or expression.is_Mul:
            value = (mp.fsum if expression.is_Add else mp.fprod)(parts)
        else:
            name = expression.func.__name__
            value = getattr(mp, {"Pow": "power", "Abs": "fabs"}.get(name, name))(*parts)
        if not isinstance(value, mp.mpf) or not abs(value) < 1e25:
            raise ValueError
        seen[expression] = value
    return seen[expression]


def agreements(function, variable, left, right) -> Iterator[bool]:
    """Say whether the two agree, at each place where all three are real."""
    for place in PLACES:
        point, seen = CONSTANTS | {variable.name: place}, {}
        try:
            _, first, second = (real_value(part, point, seen) for part in (function, left, right))
        except (ValueError, ZeroDivisionError):
            continue
        yield mp.almosteq(first, second, 1e-40, 1e-60)


def as_written(text):
    with sympy.evaluate(False):
        return sympy.sympify(text)


def terms_when_expanded(expression) -> int:
    counts = [terms_when_expanded(part) for part in expression.args]
    if expression.is_Add or expression.is_Mul:
        return (sum if expression.is_Add else math.prod)(counts)
    if expression.is_Pow and expression.exp.is_Rational:
        return math.comb(counts[0] + int(abs(expression.exp)) - 1, counts[0] - 1) or counts[0]
    return 1 if max(counts, default=1) <= MOST_TERMS else max(counts)


def rewritings(derivative) -> Iterator[tuple[str, str]]:
    yield "as LaTeX", sympy.latex(derivative)
    if terms_when_expanded(derivative) <= MOST_TERMS:
        yield "expanded", str(sympy.expand(derivative))
        yield "factored", sympy.latex(sympy.factor(derivative))


def mutants(function, variable, derivative, random) -> Iterator[tuple[str, sympy.Expr]]:
    inners = [
        (part, part.args[0])
        for part in sympy.preorder_traversal(function)
        if (part.is_Function or part.is_Pow) and part.args[0].has(variable)
        if part.args[0] != variable
    ]
    if inners:
        (outer, inner), held = random.choice(inners), sympy.Dummy()
        cut = function.xreplace({outer: outer.func(held, *outer.args[1:])})
        yield "chain factor", (cut.diff(variable) + cut.diff(held)).xreplace({held: inner})
    parts = list(sympy.preorder_traversal(derivative))
    term = random.choice([t for part in parts if part.is_Add for t in part.args] or [derivative])
    yield "sign", derivative.xreplace({term: -term})
    if powers := [part for part in parts if part.is_Pow]:
        power = random.choice(powers)
        yield "exponent", derivative.xreplace({power: power.base ** (power.exp + 1)})


def trials(problem) -> Iterator[tuple[str, bool, str]]:
    """Yield each trial's name, whether it went as it should, and what was tried."""
    function, variable = sympy.sympify(problem.expression), sympy.Symbol(problem.variable)
    derivative = function.diff(variable)
    ours = core.differentiate(problem.latex, problem.variable).text
    agreed = list(agreements(function, variable, derivative, as_written(ours))) if ours else []
    yield "agrees with SymPy", bool(agreed) and all(agreed), str(ours)

    def verdict(answer):
        return core.grade_derivative(
            problem.latex, problem.variable, rf"\boxed{{{answer}}}"
        ).verdict

    for name, answer in rewritings(derivative):
        yield f"accepted {name}", verdict(answer) == "correct", answer
    for name, mutant in mutants(function, variable, derivative, Random(problem.id)):
        if not all(agreements(function, variable, derivative, mutant)):
            answer = sympy.latex(mutant)
            yield f"incorrect with a wrong {name}", verdict(answer) == "incorrect", answer


class OutOfPatience(BaseException):
    """SymPy catches most exceptions."""


def give_up(*_) -> None:
    raise OutOfPatience


def oracle(chosen, most_trials=None) -> None:
    tried, passed, unfinished = Counter(), Counter(), 0
    signal.signal(signal.SIGPROF, give_up)
    for problem in chosen:
        try:
            signal.setitimer(signal.ITIMER_PROF, PATIENCE)
            for name, is_passed, what in islice(trials(problem), most_trials):
                tried[name] += 1
                passed[name] += is_passed
                if not is_passed:
                    print(f"  NOT {name}: {problem.id}  {problem.latex}  ->  {what}", flush=True)
        except OutOfPatience:
            unfinished += 1
        signal.setitimer(signal.ITIMER_PROF, 0)
    for name in sorted(tried):
        print(f"  {name}: {passed[name]} of {tried[name]}")
    print(f"  not finished in {PATIENCE} s: {unfinished}", flush=True)


def main() -> None:
    measures = {"oracle": oracle, "agreement": partial(oracle, most_trials=1)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--counts", type=int, nargs="+", default=[40] * 3)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for tier, count in zip(TIERS, arguments.counts, strict=False):
        if count:
            print(tier.name, flush=True)
            measures[arguments.measure](islice(problems(arguments.seed, [tier]), count))


if __name__ == "__main__":
    main()
