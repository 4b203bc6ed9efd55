"""Reads factors that stand side by side, and how far a function without brackets reaches."""

from dataclasses import dataclass

from core.expr.errors import UnreadableError
from core.expr.tree import (
    IMAGINARY,
    PI,
    TRIGONOMETRIC,
    Call,
    E,
    Group,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Relation,
    Symbol,
    Unknown,
    is_unevaluated,
    number,
    substitute,
    symbols,
    walk,
)

_ARGUMENTS = {"log": (1, 2), "binomial": (2,)} | dict.fromkeys(
    ("min", "max", "gcd", "lcm"), range(2, 100)
)


@dataclass(frozen=True, slots=True)
class Enclosed:
    """What stood in brackets. It may yet be a function's argument, so its power waits."""

    inside: Node
    exponent: Node | None = None
    is_braced: bool = False  # braces are not shown


@dataclass(frozen=True, slots=True)
class Function:
    """A function that has not yet been given its argument."""

    name: str
    base: Node | None
    exponent: Node | None


@dataclass(frozen=True, slots=True)
class Binder:
    """A sum, a product, a limit or an integral that has not yet been given its body."""

    name: str
    lower: Node | None
    upper: Node | None

    def applied(self, body: list[Node]) -> Node:
        """Return it as an unknown function of its bounds and its body, which is never worked out.

        The bound letter is renamed, so that two are equal if their bounds and their bodies are.
        """
        bounds = [bound for bound in (self.lower, self.upper) if bound]
        match self.name, self.lower, body:
            case "integral", _, [*body, Symbol("d"), Symbol() as letter]:
                bounds, body = bounds or [letter], body or [number(1)]
            case _, Relation((Symbol() as letter, start), ("=",)), [_, *_]:
                bounds[0] = start
            case _:
                raise UnreadableError(f"the {self.name} lacks its variable or its body")
        depth = sum(map(is_unevaluated, walk(*body)))
        bound = Symbol(f"{'x' if self.name == 'integral' else 'n'}_#{depth}")
        return Unknown(f"#{self.name}", (*bounds, substitute(product(body), {letter.name: bound})))


Factor = Node | Enclosed


def opened(factor: Factor) -> Node:
    """Return a factor as a tree, with its power if it has one."""
    if not isinstance(factor, Enclosed):
        return factor
    return factor.inside if factor.exponent is None else Power(factor.inside, factor.exponent)


def product(factors: list[Node]) -> Node:
    """Return the product of some factors, or the only one."""
    if not factors:
        raise UnreadableError("a factor is missing")
    return factors[0] if len(factors) == 1 else Product(tuple(factors))


def read_run(run: list[Factor | Function]) -> list[Node]:
    """Give each function its argument, from the right, so that in ln ln x the inner goes first."""
    done: list[Factor] = []  # last first
    for before, item in zip([None, *run][-2::-1], reversed(run), strict=True):
        if isinstance(item, Function):
            done.append(_applied(item, done))
        else:
            shown = item if isinstance(before, Function) else _shown(item)
            if done and _run_together(shown, _shown(done[-1])):
                raise UnreadableError("a number follows another value with no sign between them")
            done.append(item)
    return [opened(factor) for factor in reversed(done)]


def _shown(factor: Factor) -> Factor:
    """Return a factor as a reader sees it, without braces."""
    return opened(factor) if isinstance(factor, Enclosed) and factor.is_braced else factor


def _run_together(before: Factor, factor: Factor) -> bool:
    """Say whether two values stand side by side that are no product, as in "2 3" and "x2"."""
    if isinstance(before, Number) and isinstance(factor, Power | Call):
        is_suffixed = isinstance(factor, Power) or factor.name in ("degree", "percent", "factorial")
        return is_suffixed and isinstance(factor.parts[0], Number)
    return isinstance(before, Number | Symbol) and isinstance(factor, Number)


def _applied(function: Function, following: list[Factor]) -> Node:
    """Take the argument off `following`, whose last item is the nearest."""
    if not following:
        raise UnreadableError(f"{function.name} has no argument")
    first = following.pop()
    if isinstance(first, Enclosed):
        return opened(Enclosed(_call(function, first.inside), first.exponent))
    argument = [first]
    while following and _continues(argument, following[-1]):
        argument.append(opened(following.pop()))
    return _call(function, product(argument))


def _continues(argument: list[Node], factor: Factor) -> bool:
    """Say whether a factor belongs to the argument before it.

    cos 2πnt has one argument, but cos x e^x, cos x (1 + x) and sin x cos x are products.
    """
    if isinstance(argument[-1], Call) and argument[-1].name != "sqrt":
        return False
    base = factor.base if isinstance(factor, Power) else factor
    if isinstance(base, Symbol):
        return base.name not in symbols(*argument)
    if base in (E, IMAGINARY):
        return factor == E and isinstance(argument[-1], Number)
    is_part = isinstance(base, Enclosed | Quotient) or (type(base) is Call and base.name == "sqrt")
    return base == PI or (is_part and not symbols(*argument))


def _call(function: Function, argument: Node) -> Node:
    name, exponent = function.name, function.exponent
    several = isinstance(argument, Group) and argument.name in ("()", "{}")
    arguments = argument.parts if several else (argument,)
    if function.base is not None:
        if name != "log":
            raise UnreadableError(f"{name} takes no subscript")
        arguments += (function.base,)
    if len(arguments) not in _ARGUMENTS.get(name, (1,)):
        raise UnreadableError(f"{name} has the wrong number of arguments")
    if exponent == Negation(number(1)):
        if name not in TRIGONOMETRIC:
            raise UnreadableError(f"{name} to the power -1 has two meanings")
        name, exponent = "a" + name, None
    call = Call(name, arguments)
    if name in ("lg", "cbrt"):
        name, second = ("log", 10) if name == "lg" else ("root", 3)
        call = Call(name, (*arguments, number(second)))
    return opened(Enclosed(call, exponent))
