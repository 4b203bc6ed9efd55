"""Reads a function of one variable, and refuses what would only seem to be one."""

import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile

from core.common.budget import Budget
from core.common.limits import CALCULUS_STEPS
from core.derivatives.vocabulary import load_vocabulary
from core.expr.errors import UnreadableError, step_budget
from core.expr.markup import Plain, strip_markup
from core.expr.notation import Token, load_notation
from core.expr.reader import parse
from core.expr.scanner import scan
from core.expr.tape import Tape, record
from core.expr.terminals import END, is_word
from core.expr.tree import (
    IMAGINARY,
    PI,
    Call,
    Constant,
    E,
    Node,
    Power,
    Product,
    Quotient,
    Symbol,
    Unknown,
    is_scalar,
    number,
    rewrite,
    symbols,
    walk,
)
from core.grading.inputs import as_text

TOKEN_STEPS = 30  # what it costs to parse a token, and to walk and record its part of the tree

# d/dx, with the variable in whichever group matched.
OPERATOR = re.compile(
    r"""
    \\[dt]?frac \s? \{ \s? (?:d|\\partial) \s? \}                   # \frac{d}
        \s? \{ \s? (?:d|\\partial) \s? ([^{}]{1,12}?) \s? \}        # {dx}
    | \( \s? d \s? / \s? d \s? (\\?\w{1,9}) \s? \)                  # (d/dx)
    | (?<![\w\\]) d \s? / \s? d \s? (\\[a-z]+|theta|\w)             # d/dx
    | (?<![\w\\]) D_ \{? (\w) \}?                                   # D_x
    """,
    re.VERBOSE,
)
_LEIBNIZ = re.compile(
    r"""
    \\[dt]?frac \s? \{ \s? d \s? (?:\^\{?\w\}?)? \s? \\?[A-Za-z]{0,7} \s? \}    # \frac{d^2 y}
        \s? \{ \s? d \s? \\?[A-Za-z]{1,7} \s? (?:\^\{?\w\}?)? \s? \}            # {dx^2}
    | (?<![\w\\]) d (?:\^\{?\w\}?)? [A-Za-z]? \s? / \s? d[A-Za-z]               # dy/dx
    """,
    re.VERBOSE,
)
_BRACES = {"_SET": ("OPEN", "["), "_END_SET": ("CLOSE", "]")}
_OF_TWO: dict[str, Callable[[Node, Node], Node]] = {  # Python's and SymPy's
    "pow": Power,
    "Rational": Quotient,
    "root": lambda x, index: Call("root", (x, index)),
}
_WITHOUT_RULES = ("root", "degree", "percent")  # these are a power and two products
_NAMED = re.compile(
    r"""
    (?P<name> \\[A-Za-z]+ | [^\W\d] ) (?P<index> _\w )?     # f_1
    \s? (?: \( (?P<of> [^()]+ ) \) )? \s? :?= \s?           # (t) =
    """,
    re.VERBOSE,
)
_MODULE = re.compile(r"\b(?:math|np|numpy|sp|sympy)\.(?=[A-Za-z])")  # np.sin
_BASED_LOG = re.compile(r"(?<![\\A-Za-z])log(2|10)(?=\()")  # log2(x)
_LN_OF_NUMBER = re.compile(r"ln ?([0-9]+)(?= [0-9]+ ?\^)")  # ln 2 2^x
_NUMBERED = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3,}[0-9]+[a-z]?(?=\()")  # atan2, log1p
_LONG_SUBSCRIPT = re.compile(r"(?<=[A-Za-z])_([A-Za-z][A-Za-z0-9]+)")  # v_max
_SPLIT_NAME = re.compile(r"\\?\b(arc|ar) ?\\?(?=(?:sin|cos|tan|cot|sec|csc)h?\b)")  # arc \sin


class UnknownFunctionError(UnreadableError):
    """The text applies a function that has no rule."""

    def __init__(self, name: str) -> None:
        self.name = name.removeprefix("\\")[:40]
        super().__init__(f"there is no rule for the function {self.name!r}")


@dataclass(frozen=True)
class Function:
    """A function that was set, and the steps that all work on it may still take."""

    tree: Node
    variable: str
    name: str | None  # the y of "y = ..."
    budget: Budget = field(compare=False)

    @cached_property
    def letters(self) -> frozenset[str]:
        """Its constants and its variable."""
        return symbols(self.tree) | {self.variable}

    @cached_property
    def tape(self) -> Tape:
        return record(self.tree)


def read_function(text: str, variable: str | None) -> Function:
    """Read a function, or raise UnreadableError or TooLargeError.

    Without a variable, take that of f(t) or d/dt, or else x, or else the only letter.

    >>> function = read_function("s(t) = a t^2", None)
    >>> function.name, function.variable, sorted(function.letters)
    ('s', 't', ['a', 't'])
    """
    stripped = _plain(text, "expression")
    plain, name, stated = stripped.text.strip("` ").removesuffix("."), None, None
    if named := _NAMED.match(plain):
        plain, name, stated = plain[named.end() :], read_variable(named["name"]), named["of"]
        name += named["index"] or ""
    elif operator := OPERATOR.match(plain):
        plain, stated = plain[operator.end() :], operator[operator.lastindex or 0]
        if variable and read_variable(variable) != read_variable(stated):
            raise UnreadableError(f"it asks for d/d{stated}, but the variable is {variable[:40]}")
    if holds_derivative(plain):
        raise UnreadableError("it holds a derivative that is yet to be taken")
    chosen = read_variable(given) if (given := variable or stated) else None
    tokens = tokens_of(plain, {chosen or "x"})
    _refuse_applications(tokens, chosen or "x", stripped)
    tree = real_tree(parse(tokens), chosen)
    letters = sorted(symbols(tree))
    if primed := [letter for letter in letters if letter.endswith("'")]:
        raise UnknownFunctionError(primed[0])
    if name and name in (*letters, chosen):
        raise UnreadableError(f"it is an equation in {name}, and not a function")
    if chosen is None and len(letters) > 1 and "x" not in letters:
        raise UnreadableError(f"say which of {', '.join(letters)} is the variable")
    budget = step_budget(CALCULUS_STEPS)
    budget.spend(TOKEN_STEPS * len(tokens))
    return Function(tree, chosen or (letters[0] if len(letters) == 1 else "x"), name, budget)


def _plain(text: str, name: str) -> Plain:
    return strip_markup(as_text(text, name).replace("$", " "))


def holds_derivative(plain: str) -> bool:
    """Say whether a text holds d/dx or dy/dx."""
    return bool(OPERATOR.search(plain) or _LEIBNIZ.search(plain))


@lru_cache(maxsize=64)
def read_variable(text: str) -> str:
    """Return the name of the one letter that a text spells, or raise UnreadableError."""
    try:
        letter = parse(tokens_of(_plain(text, "variable").text, set()))
    except UnreadableError:
        letter = None
    if not isinstance(letter, Symbol | Constant) or (
        isinstance(letter, Constant) and letter not in (E, IMAGINARY)
    ):
        raise UnreadableError(f"the variable must be one letter, such as t or theta: {text[:40]!r}")
    return letter.name


def tokens_of(plain: str, letters: Set[str]) -> list[Token]:
    """Scan text without markup. A run of `letters` is their product, even if it spells a word."""
    plain = _BASED_LOG.sub(r"log_{\1}", _MODULE.sub("", plain))
    plain = _SPLIT_NAME.sub(r" \1", _LN_OF_NUMBER.sub(r"ln(\1)", plain))
    if numbered := _NUMBERED.search(plain):
        raise UnknownFunctionError(numbered[0])
    if "_" in plain and "\\" not in plain and ("*" in plain or not re.search(r"[ ^]", plain)):
        plain = _LONG_SUBSCRIPT.sub(r"_{\1}", plain)  # in Python, v_max is one name
    # In Python 2e-3 is a number, and in LaTeX it has Euler's e in it.
    return list(_respelled(scan(plain, literally="\\" in plain), {*letters, "e"}))


def _respelled(tokens: list[Token], letters: Set[str]) -> Iterator[Token]:
    """Yield the tokens as calculus reads them, with Ln as ln and pow as a function."""
    for token, following in zip(tokens, [*tokens[1:], END], strict=False):
        if token.type in _BRACES:  # here \\{ is a bracket like any other
            yield token._replace(type=_BRACES[token.type][0], value=_BRACES[token.type][1])
        elif token.type != "LETTERS":
            yield token
        elif token.value in _OF_TWO and following.value == "(":
            yield token._replace(type="UNKNOWN")
        elif not token.value.islower() and token.value.lower() in load_vocabulary().derivatives:
            yield token._replace(value=token.value.lower(), text=token.value.lower())  # Ln, Sin
        elif letters >= {*token.value} and is_word(token.value):
            yield from (Token("LETTERS", letter, letter) for letter in token.value)
        else:
            yield token


def _refuse_applications(tokens: list[Token], variable: str, plain: Plain) -> None:
    """Raise UnknownFunctionError for u(x), Si(2x) or J_0(2x). k(x + 1) is a product."""
    meanings = load_notation().meanings
    is_python = "*" in plain.text and "\\" not in plain.text
    for at, token in enumerate(tokens):
        if token.type == "OTHER" and token.text[1:].isalpha():
            raise UnknownFunctionError(token.text)
        kind, meaning = meanings.get(token.text, ("LETTER", token.text))
        if token.type not in ("LETTERS", "LETTER") or kind != "LETTER" or meaning == variable:
            continue
        if token.text in plain.words and len(token.text) > 1:
            raise UnknownFunctionError(token.text)
        if at and tokens[at - 1].type in ("_CARET", "_UNDERSCORE"):
            continue  # as in sin^n(x) and log_a(x)
        following = [other for other in tokens[at + 1 : at + 40] if other.type != "_BRACE"]
        index = following.pop(0).text if following and following[0].type == "SUBSCRIPT" else ""
        if following and following[0].value == "(":
            inside = [*takewhile(lambda other: other.type != "CLOSE", following[1:])]
            is_run = token.text not in meanings and len(token.text) > 1
            if is_run and token.text.endswith(("sqrt", *load_vocabulary().derivatives)):
                continue  # as in xsin(x); if it is a word, such as "hypersin", the reader says so
            if _is_applied(token.text, index, inside, variable, is_python) or (
                is_run and (is_python or _is_name(token.text, variable))
            ):
                raise UnknownFunctionError(token.text + index)


def _is_applied(
    letter: str, index: str, inside: list[Token], variable: str, is_python: bool
) -> bool:
    """Say whether letters before a bracket name a function, given what is inside it."""
    vocabulary = load_vocabulary()
    is_sum = any(token.type == "SIGN" for token in inside[1:])
    return (
        letter in vocabulary.special
        or [token.value for token in inside] == [variable]
        or ((is_python or not is_sum) and letter in vocabulary.function_letters)
        or (not is_sum and len(letter) == 2 and variable not in letter)
        or (letter in ("J", "Y") and bool(index))  # Bessel's
    )


def _is_name(letters: str, variable: str) -> bool:
    """Say whether letters are one name, as sinc is but the kx of kx(1 - x) is not."""
    is_long = len(letters) > 2 and variable not in letters
    return is_long or is_word(letters) or letters.startswith(tuple(load_vocabulary().derivatives))


def real_tree(tree: Node, variable: str | None) -> Node:
    """Return a tree that has only functions with a rule. In it, i is a letter like any other."""
    if not is_scalar(tree):
        raise UnreadableError("it is not a single expression")

    def made_real(node: Node) -> Node:
        match node:
            case Constant(name) if name in ("i", variable):
                return Symbol(name)
            case Unknown(name, arguments):
                return _OF_TWO[name](*arguments)
            case Call("degree", (angle,)):
                return Quotient(Product((PI, angle)), number(180))
            case Call("percent", (amount,)):
                return Quotient(amount, number(100))
        return node

    nodes, rules = list(walk(tree)), load_vocabulary().derivatives
    for node in nodes:
        if type(node) is Call and node.name not in rules and node.name not in _WITHOUT_RULES:
            raise UnknownFunctionError(node.name)
        if type(node) is Unknown and (node.name not in _OF_TWO or len(node.items) != 2):
            raise UnknownFunctionError(node.name)
        if type(node) is Constant and node not in (E, PI, IMAGINARY):
            raise UnreadableError(f"{node.name} is not a real number")
    return rewrite(tree, made_real) if any(made_real(n) is not n for n in nodes) else tree
