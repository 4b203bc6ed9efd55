"""Writes an expression as LaTeX, or in Python syntax that SymPy can read."""

import re
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from core.expr.notation import load_notation
from core.expr.tree import (
    TRIGONOMETRIC,
    Call,
    Constant,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    Unknown,
    number,
)


class _Binding(IntEnum):
    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


class _Written(NamedTuple):
    text: str
    binding: _Binding


_LATEX_CONSTANTS = {"pi": r"\pi", "infinity": r"\infty"}
_LATEX_FORMS = {
    "sqrt": r"\sqrt{{{0}}}",
    "root": r"\sqrt[{1}]{{{0}}}",
    "abs": r"\left\lvert {0} \right\rvert",
    "floor": r"\lfloor {0} \rfloor",
    "ceil": r"\lceil {0} \rceil",
    "binomial": r"\binom{{{0}}}{{{1}}}",
}
_LATEX_SUFFIXES = {
    "factorial": "!", "double_factorial": "!!", "degree": r"^\circ", "percent": r"\%",
}  # fmt: skip
_FUNCTION_LIKE = ("f", "g", "h", "'", "f^{-1}", "g^{-1}", "h^{-1}")  # before a bracket
_LATEX_COMMANDS = re.compile(r"(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|coth?|sec|csc|exp|ln|log")


def to_latex(node: Node) -> str:
    r"""Write a scalar expression as LaTeX.

    >>> print(to_latex(Quotient(number(1), Symbol("theta"))))
    \frac{1}{\theta}
    """
    return _write(node, True).text


def to_text(node: Node) -> str:
    """Write Python syntax, with the function names that SymPy and `math` share.

    >>> to_text(Power(Call("ln", (Symbol("x"),)), number(2)))
    'log(x)**2'
    """
    return _write(node, False).text


def _write(node: Node, latex: bool) -> _Written:
    match node:
        case Symbol(name):
            return _Written(_name(name, latex), _Binding.ATOM)
        case Number(value) if value.numerator < 0:
            return _write(Negation(Number(-value)), latex)
        case Number(value) if value.denominator > 1:
            return _write(Quotient(number(value.numerator), number(value.denominator)), latex)
        case Number(value):
            return _Written(str(Decimal(value.numerator)), _Binding.ATOM)  # of any length
        case Constant("e") if not latex:
            return _Written("exp(1)", _Binding.ATOM)
        case Constant(name):
            spelled = _LATEX_CONSTANTS.get(name, name) if latex else name.replace("infinity", "inf")
            return _Written(spelled, _Binding.ATOM)
        case Negation(operand):
            return _Written("-" + _within(operand, _Binding.PRODUCT, latex), _Binding.SUM)
        case Sum(terms):
            return _Written(_sum(terms, latex), _Binding.SUM)
        case Product(factors):
            return _Written(_product(factors, latex), _Binding.PRODUCT)
        case Quotient(top, bottom) if latex:
            return _Written(rf"\frac{{{to_latex(top)}}}{{{to_latex(bottom)}}}", _Binding.POWER)
        case Quotient(top, bottom):
            parts = _within(top, _Binding.PRODUCT, latex), _within(bottom, _Binding.POWER, latex)
            return _Written("/".join(parts), _Binding.PRODUCT)
        case Power(Constant("e"), exponent) if not latex:
            return _python_call("exp", (exponent,))
        case Power(Call(name, arguments), Number(value)) if latex and _takes_power(name, value):
            return _latex_call(name, arguments, f"^{{{value}}}")
        case Power(base, exponent):
            raised = (
                f"^{{{to_latex(exponent)}}}"
                if latex
                else "**" + _within(exponent, _Binding.ATOM, latex)
            )
            written = _within(base, _Binding.ATOM, latex)
            if written.startswith(r"\sqrt"):  # the exponent would seem to be under the root
                written = _bracketed(written, latex)
            return _Written(written + raised, _Binding.POWER)
        case Call(name, arguments):
            return _latex_call(name, arguments) if latex else _python_call(name, arguments)
        case Unknown(name, arguments):
            return _Written(_name(name, latex) + _arguments(arguments, latex), _Binding.ATOM)
    raise ValueError(f"a {type(node).__name__} is not an expression")


def _takes_power(name: str, exponent: Fraction) -> bool:
    """Say whether the exponent goes on the function's name, as in sin² x."""
    is_small = exponent.denominator == 1 and 1 < exponent < 100
    return is_small and (name in TRIGONOMETRIC or name == "ln")


def _within(node: Node, needed: _Binding, latex: bool) -> str:
    """Write a node, in brackets if it binds less tightly than is needed."""
    written = _write(node, latex)
    return written.text if written.binding >= needed else _bracketed(written.text, latex)


def _bracketed(text: str, latex: bool) -> str:
    return rf"\left({text}\right)" if latex and r"\frac" in text else f"({text})"


def _arguments(arguments: tuple[Node, ...], latex: bool) -> str:
    return _bracketed(", ".join(_write(argument, latex).text for argument in arguments), latex)


@lru_cache(maxsize=256)
def _name(name: str, latex: bool) -> str:
    stem = name.rstrip("'")
    letter, _, index = stem.partition("_")
    if latex and letter in load_notation().greek:
        letter = "\\" + letter
    elif letter == "lambda":
        letter = "lamda"  # SymPy's way round Python's keyword
    if index and (latex or not index.isalnum()):
        index = f"{{{index}}}"
    return letter + (f"_{index}" if index else "") + name[len(stem) :]


def _sum(terms: tuple[Node, ...], latex: bool) -> str:
    first, *rest = (_write(term, latex).text for term in terms)
    return first + "".join(f" - {t[1:]}" if t.startswith("-") else f" + {t}" for t in rest)


def _product(factors: tuple[Node, ...], latex: bool) -> str:
    text, *rest = (_within(factor, _Binding.PRODUCT, latex) for factor in factors)
    for factor in rest:
        # Side by side, these would read as one number, as a mixed number or as a function.
        is_unclear = factor[0].isdigit() or factor.startswith(r"\frac")
        is_unclear |= factor.startswith((r"\left(", "(")) and text.endswith(_FUNCTION_LIKE)
        text += ("*" if not latex else r" \cdot " if is_unclear else " ") + factor
    return text


def _python_call(name: str, arguments: tuple[Node, ...]) -> _Written:
    first = arguments[0]
    if name == "root":
        return _write(Power(first, Quotient(number(1), arguments[1])), False)
    if name == "percent":
        return _write(Quotient(first, number(100)), False)
    if name == "degree":
        return _write(Quotient(Product((first, Constant("pi"))), number(180)), False)
    if name == "double_factorial":
        return _Written(_within(first, _Binding.ATOM, False) + "!!", _Binding.POWER)
    return _Written(name.replace("ln", "log") + _arguments(arguments, False), _Binding.ATOM)


def _latex_call(name: str, arguments: tuple[Node, ...], raised: str = "") -> _Written:
    if name in _LATEX_FORMS:
        return _Written(_LATEX_FORMS[name].format(*map(to_latex, arguments)), _Binding.ATOM)
    if name in _LATEX_SUFFIXES:
        operand = _within(arguments[0], _Binding.ATOM, True)
        return _Written(operand + _LATEX_SUFFIXES[name], _Binding.POWER)
    if name == "log" and len(arguments) == 2:
        head, arguments = rf"\log_{{{to_latex(arguments[1])}}}", arguments[:1]
    else:
        name = "arc" + name[1:] if name.startswith("a") else name
        head = "\\" + name if _LATEX_COMMANDS.fullmatch(name) else rf"\operatorname{{{name}}}"
    return _Written(head + raised + _arguments(arguments, True), _Binding.POWER)
