"""Checks the meanings of Lark rules before any is run: the type of each part, and each name.

It is an abstract interpretation. Each rule is given every sort of value that it can build, until
no rule gains another, and then each field is checked against all that can reach it.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, is_dataclass
from functools import cache
from types import NoneType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from core.engine.lexicon.pages import Line
from core.engine.loader.names import Names
from core.engine.model.statements import (
    Attribute,
    Clause,
    Fact,
    Number,
    Phrase,
    Role,
    Statement,
    Term,
)
from core.engine.parse.grammar import Grammar
from core.engine.parse.meaning import OF_A_TERM, RECORDS
from core.engine.parse.productions import START, Production
from core.engine.parse.tokens import NUMBER_TERMINALS

_IN_A_SLOT = (Phrase, Fact, Number)
_CALLED: dict[type, str] = {str: "a word", bool: "True or False", Number: "a number"}
_ADVICE: dict[type, str] = {
    Number: "; a number comes from the text, as a part such as NUMBER",
    Phrase: "; build one, as in Phrase(noun=NOUN)",
}


class _Value(NamedTuple):
    """A sort of value that a part can have."""

    form: type
    word: str = ""  # a constant
    terminal: str = ""  # or else the terminal of whose words it is one
    is_list: bool = False
    line: Line | None = None  # the checked line that made it, or passed it on


class _Use(NamedTuple):
    """A value that a line gives to a field."""

    line: Line
    form: type
    field: str
    value: _Value


@dataclass
class _Rule:
    """A line of a `lark` block. Its parts are those of all its productions."""

    name: str
    meaning: ast.expr | None
    firsts: set[str]  # without a meaning, the symbols that it passes on; "" for words alone


def check_meanings(
    grammar: Grammar, productions: Sequence[Production], is_checked: Callable[[Line], bool]
) -> None:
    """Raise InputError at the first checked line whose meaning the reader could not take."""
    analysis = _Analysis(productions, is_checked)
    names = Names(grammar)
    for use in analysis.uses():
        if line := use.line if is_checked(use.line) else use.value.line:
            value = use.value
            if fault := _misfit(use) or names.fault(_domain(use), value.word, value.terminal):
                raise line.error(fault + _whence(use, line))
    for value in sorted(
        analysis.values[START] if productions is grammar.productions else (), key=str
    ):
        if value.line and not issubclass(value.form, (*get_args(Statement), Clause)):
            message = f"a sentence means a statement, such as a Fact, and not {_called(value.form)}"
            raise value.line.error(message)


class _Analysis:
    """Works out the values of every rule, and where they go."""

    def __init__(
        self, productions: Sequence[Production], is_checked: Callable[[Line], bool]
    ) -> None:
        self.is_checked = is_checked
        self.rules: dict[Line, _Rule] = {}
        for production in productions:
            if production.line not in self.rules:
                notation = production.notation
                meaning = ast.parse(notation, mode="eval").body if notation else None
                self.rules[production.line] = _Rule(production.name, meaning, set())
            first = next((production.symbols[at] for at in production.parts), "")
            self.rules[production.line].firsts.add(first)
        self.values: dict[str, set[_Value]] = defaultdict(set)
        self.found: list[_Use] | None = None
        size = -1
        while size != (size := sum(map(len, self.values.values()))):
            for line, rule in self.rules.items():
                self.values[rule.name] |= self._of_rule(line, rule)

    def uses(self) -> list[_Use]:
        """Return each value that each line can give to a field, in a fixed order."""
        self.found = []
        for line, rule in self.rules.items():
            self._of_rule(line, rule)
        return self.found

    def _of_rule(self, line: Line, rule: _Rule) -> set[_Value]:
        if rule.meaning:
            values = self._of(rule.meaning, line)
        else:
            values = {value for symbol in rule.firsts for value in self._of_part(symbol)}
        return (
            {v._replace(line=v.line or line) for v in values} if self.is_checked(line) else values
        )

    def _of_part(self, symbol: str) -> set[_Value]:
        if symbol.islower():
            return self.values[symbol]
        is_number = symbol in NUMBER_TERMINALS or symbol.startswith("SCALE_")
        return {_Value(Number if is_number else str, terminal=symbol)}

    def _of(self, node: ast.expr, line: Line) -> set[_Value]:
        match node:
            case ast.Name(name):
                return self._of_part(name.rstrip("0123456789"))
            case ast.Constant(str(word)):
                return {_Value(str, word)}
            case ast.List(items):
                return {v._replace(is_list=True) for item in items for v in self._of(item, line)}
            case ast.Call(ast.Name(name)) if name in RECORDS:
                return self._extended({_Value(RECORDS[name])}, node, line)
            case ast.Call(base):
                return self._extended(self._of(base, line), node, line)
        return {_Value(bool)}

    def _extended(self, bases: set[_Value], call: ast.Call, line: Line) -> set[_Value]:
        """Note what a call gives to the fields of its base. Merged parts go to the field ""."""
        if self.found is not None:
            given = [("", node) for node in call.args] + [(k.arg, k.value) for k in call.keywords]
            is_new = isinstance(call.func, ast.Name) and call.func.id in RECORDS
            for field, node in given:
                values = sorted(self._of(node, line), key=str)
                for base in sorted(bases, key=str):
                    is_slot = is_new and base.form is Term and field not in ("", *OF_A_TERM)
                    name = f"[{field}]" if is_slot else str(field)
                    has_it = name in _fields(base.form) or is_slot or not name
                    self.found += [
                        _Use(line, base.form, name, v if has_it else v._replace(line=base.line))
                        for v in values
                    ]
        return bases


class _Field(NamedTuple):
    forms: tuple[type, ...]
    is_list: bool


@cache
def _fields(form: type) -> dict[str, _Field]:
    """Return what each field of a record takes. A word or a number has no fields."""
    hints = get_type_hints(form) if is_dataclass(form) and form is not Number else {}
    return {
        name: _Field(tuple(_forms(hint)), get_origin(hint) is tuple)
        for name, hint in hints.items()
        if name != "slots"
    }


def _forms(hint: Any) -> Iterator[type]:
    if hint is Any:
        yield Clause
    elif get_args(hint):
        yield from (form for inner in get_args(hint) for form in _forms(inner))
    elif hint not in (NoneType, ...):
        yield hint


def _misfit(use: _Use) -> str:
    """Describe how a value is of the wrong type for its field, if it is."""
    value, fields = use.value, _fields(use.form)
    given = "a list" if value.is_list else _called(value.form)
    if not use.field:
        ours, theirs = fields.keys(), _fields(value.form).keys()
        fits = ours and theirs and not value.is_list and (ours <= theirs or theirs <= ours)
        return "" if fits else f"{_called(use.form)} cannot take the fields of {given}"
    field = _Field(_IN_A_SLOT, True) if use.field[0] == "[" else fields.get(use.field)
    if field is None:
        return f"{_called(use.form)} has no field {use.field!r}"
    if issubclass(value.form, field.forms) and (field.is_list or not value.is_list):
        return ""
    given = given if not field.is_list else _called(value.form)
    advice = _ADVICE.get(field.forms[0], "") if value.form is str else ""
    wanted = " or ".join(map(_called, field.forms))
    return f"`{use.field.strip('[]')}` takes {wanted}, and is given {given}{advice}"


def _called(form: type) -> str:
    return _CALLED.get(form) or f"a{'n' * (form.__name__[0] in 'AIU')} {form.__name__}"


def _whence(use: _Use, line: Line) -> str:
    """Say where a value comes from, or else where it goes, if that is not plain from the line."""
    if line is not use.line:
        return f" (where {use.line.where} uses this rule)"
    return f" (from {use.value.terminal})" if use.value.terminal else ""


def _domain(use: _Use) -> str:
    """Return the sort of name that a field holds."""
    if use.field == "name":
        return {Role: "role", Attribute: "measurement"}.get(use.form, "")
    return use.field
