"""Compiles the notation after `=>` in a rule, which builds a value from the rule's parts.

It borrows Python's syntax, but is read with `ast` and never executed:

    amount                      a part of the rule; `amount2` is the second of that name
    "have", True                constants
    [first, rest]               a list, flattened
    Fact(subject=entity)        a new record
    amount(of=noun)             a part with more fields; lists grow, and other fields must be empty
    verb(tail)                  a part with all the fields of another
    Term(relation="mean", of=x) a relation, whose other keywords are the slots of its rule
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import MISSING, fields
from functools import lru_cache
from typing import Any

from core.common.errors import Span, suggestion
from core.engine.model.statements import (
    Attribute,
    Cell,
    Clause,
    Comparison,
    Cue,
    Entry,
    Fact,
    Instruction,
    Phrase,
    Question,
    Role,
    Scaling,
    Term,
    Topic,
    Unknown,
    assembled,
)

Meaning = Callable[[Sequence[Any], Span], Any]  # of the values of a rule's parts, in order

RECORDS = {
    form.__name__: form
    for form in (
        Phrase,
        Role,
        Fact,
        Comparison,
        Scaling,
        Question,
        Clause,
        Term,
        Unknown,
        Attribute,
        Topic,
        Entry,
        Cell,
        Instruction,
        Cue,
    )
}
_BLANKS: dict[type, dict[str, Any]] = {
    form: {f.name: "" if f.default is MISSING else f.default for f in fields(form)}
    for form in RECORDS.values()
}
_FIELDS = {name for blank in _BLANKS.values() for name in blank} - {"slots"}
OF_A_TERM = ("relation", "unit")  # any other keyword of a term is a slot


class ClashError(Exception):
    """Two parts fill one field, so the rule does not apply to them."""


def check_meaning(notation: str, parts: Sequence[str]) -> None:
    """Raise ValueError for a field or a part that does not exist, and for any other Python."""
    try:
        _check(_tree(notation), parts)
    except SyntaxError as error:
        raise ValueError(f"cannot read the meaning: {error.msg}") from None


def compile_meaning(notation: str, parts: Sequence[str]) -> Meaning:
    """Bind checked notation to one expansion of its rule. A part that this omits is None."""
    return _compile(_tree(notation), parts)


def terms_in(notation: str) -> Iterator[tuple[ast.expr | None, frozenset[str]]]:
    """Yield what names the relation of each `Term(...)` in checked notation, and its slots."""
    for node in ast.walk(_tree(notation)):
        if isinstance(node, ast.Call) and _record_class(node) is Term:
            keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
            yield keywords.get("relation"), frozenset(keywords).difference(OF_A_TERM)


@lru_cache(maxsize=4_096)
def _tree(notation: str) -> ast.expr:
    return ast.parse(notation, mode="eval").body


def _check(node: ast.expr, parts: Sequence[str]) -> None:
    inner: list[ast.expr] = []
    if isinstance(node, ast.Call):
        form = _record_class(node)
        allowed = _BLANKS[form] if form else _FIELDS
        for keyword in node.keywords:
            if keyword.arg not in allowed and form is not Term:
                name = str(keyword.arg)
                raise ValueError(f"there is no field {name!r}{suggestion(name, allowed)}")
        inner = [*node.args, *(k.value for k in node.keywords), *([] if form else [node.func])]
    elif isinstance(node, ast.List):
        inner = node.elts
    elif isinstance(node, ast.Name):
        if node.id not in parts:
            hint = suggestion(node.id, [*parts, *RECORDS])
            raise ValueError(f"{node.id!r} is not a part of this rule, nor a record{hint}")
    elif not (isinstance(node, ast.Constant) and isinstance(node.value, str | bool)):
        advice = "; a number comes from the text" if isinstance(node, ast.Constant) else ""
        raise ValueError(f"{ast.unparse(node)!r} is not allowed in a meaning{advice}")
    for each in inner:
        _check(each, parts)


def _compile(node: ast.expr, parts: Sequence[str]) -> Meaning:
    if isinstance(node, ast.Call):
        return _compile_call(node, parts)
    if isinstance(node, ast.List):
        return _compile_list([_compile(e, parts) for e in node.elts if not _is_omitted(e, parts)])
    if isinstance(node, ast.Name) and node.id in parts:
        position = parts.index(node.id)
        return lambda values, _span: values[position]
    value = node.value if isinstance(node, ast.Constant) else None
    return lambda _values, _span: value


def _is_omitted(node: ast.expr, parts: Sequence[str]) -> bool:
    return isinstance(node, ast.Name) and node.id not in parts


def _compile_list(items: list[Meaning]) -> Meaning:
    def build(values: Sequence[Any], span: Span) -> Any:
        found: tuple[Any, ...] = ()
        for item in items:
            if (value := item(values, span)) is not None:
                found += value if type(value) is tuple else (value,)
        return found

    return build


def _compile_call(call: ast.Call, parts: Sequence[str]) -> Meaning:
    """Compile `base(other, field=value)`, where the base is a new record or a part."""
    form = _record_class(call)
    new = assembled(form, _BLANKS[form]) if form else None
    start = None if form else _compile(call.func, parts)
    given = [k for k in call.keywords if form is Term or not _is_omitted(k.value, parts)]
    named = [(str(k.arg), _compile(k.value, parts)) for k in given if k.arg != "span"]
    if form is Term:
        named = _with_slots(named)
    merged = [_compile(node, parts) for node in call.args if not _is_omitted(node, parts)]

    def build(values: Sequence[Any], span: Span) -> Any:
        changes = []
        for name, meaning in named:
            changes.append((name, meaning(values, span)))
        for meaning in merged:
            if (other := meaning(values, span)) is not None:
                blank = _BLANKS[type(other)]
                changes += [
                    (k, v)
                    for k, v in vars(other).items()
                    if v and v is not blank[k] and k != "span"
                ]
        base = start(values, span) if start else new
        if type(base) is tuple:
            return tuple([_extend(item, changes, None) for item in base])
        return None if base is None else _extend(base, changes, span)

    return build


def _with_slots(named: list[tuple[str, Meaning]]) -> list[tuple[str, Meaning]]:
    """Gather the keywords of a term that are slots of its relation into the field `slots`."""
    slots = [(name, meaning) for name, meaning in named if name not in OF_A_TERM]

    def filled(values: Sequence[Any], span: Span) -> Any:
        return tuple([(name, _as_tuple(meaning(values, span))) for name, meaning in slots])

    return [*(field for field in named if field[0] in OF_A_TERM), ("slots", filled)]


def _record_class(call: ast.Call) -> type | None:
    """Return the class of record that a call makes, or None if it extends a part."""
    return RECORDS.get(call.func.id) if isinstance(call.func, ast.Name) else None


def _extend(record: Any, changes: list[tuple[str, Any]], span: Span | None) -> Any:
    """Return a copy of a record with more fields. Raise ClashError if one is already filled."""
    form = type(record)
    blank, state = _BLANKS[form], record.__dict__.copy()
    for name, value in changes:
        if value is None:
            continue
        old = state[name]
        if type(old) is tuple and blank[name] == ():
            state[name] = old + value if isinstance(value, tuple) else (*old, value)
        elif old and old is not blank[name] and old != value:
            raise ClashError
        else:
            state[name] = value
    if span and "span" in state:
        state["span"] = span
    return assembled(form, state)


def _as_tuple(value: Any) -> tuple[Any, ...]:
    if value is None:
        return ()
    return value if isinstance(value, tuple) else (value,)
