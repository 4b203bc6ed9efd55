"""The notation after `=>` in a rule, which builds a value from the rule's parts.

It borrows Python's syntax, but is read with `ast` and never executed:

    amount                      a part of the rule; `amount2` is the second of that name
    "have", True                constants
    [first, rest]               a list, flattened
    Fact(subject=entity)        a new record
    amount(of=noun)             a part with more fields; lists grow, and other fields must be empty
    verb(tail)                  a part with all the fields of another
"""

import ast
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, fields
from typing import Any

from core.model.errors import Span
from core.model.statements import Comparison, Fact, Phrase, Question, Role, Scaling, revised
from core.parse.clause import Clause

Meaning = Callable[[Mapping[str, Any], Span], Any]

FORMS = {
    form.__name__: form for form in (Phrase, Role, Fact, Comparison, Scaling, Question, Clause)
}
_DEFAULTS: dict[type, dict[str, Any]] = {
    form: {f.name: f.default for f in fields(form)} for form in FORMS.values()
}


class ClashError(Exception):
    """Two parts fill one field, so the rule does not apply to them."""


def compile_meaning(source: str, parts: Collection[str]) -> Meaning:
    """Raise ValueError for notation that cannot be read."""
    try:
        return _compile(ast.parse(source.strip(), mode="eval").body, parts)
    except SyntaxError as error:
        raise ValueError(f"cannot read the meaning: {error.msg}") from None


def _compile(node: ast.expr, parts: Collection[str]) -> Meaning:
    match node:
        case ast.Constant(value=str() | bool() as value):
            return lambda _values, _span: value
        case ast.Name(id=name) if name in parts:
            return lambda values, _span: values.get(name)
        case ast.Name(id=name):
            raise ValueError(f"{name!r} is not a part of this rule, nor one of {', '.join(FORMS)}")
        case ast.List(elts=elements):
            items = [_compile(element, parts) for element in elements]
            return lambda values, span: sum((_as_tuple(item(values, span)) for item in items), ())
        case ast.Call():
            return _compile_call(node, parts)
    raise ValueError(f"{ast.unparse(node)!r} is not allowed in a meaning")


def _compile_call(call: ast.Call, parts: Collection[str]) -> Meaning:
    merged = [_compile(argument, parts) for argument in call.args]
    named = [(str(keyword.arg), _compile(keyword.value, parts)) for keyword in call.keywords]
    form = FORMS.get(call.func.id) if isinstance(call.func, ast.Name) else None
    allowed = _DEFAULTS[form] if form else {name for known in _DEFAULTS.values() for name in known}
    for name, _ in named:
        if name not in allowed:
            raise ValueError(
                f"there is no field {name!r}; choose from {', '.join(sorted(allowed))}"
            )
    blank = _blank(form) if form else None
    start = (lambda _values, _span: blank) if form else _compile(call.func, parts)

    def build(values: Mapping[str, Any], span: Span) -> Any:
        changes = [(name, meaning(values, span)) for name, meaning in named]
        for meaning in merged:
            if (other := meaning(values, span)) is not None:
                defaults = _DEFAULTS[type(other)]
                changes += [(k, v) for k, v in vars(other).items() if v and v is not defaults[k]]
        base = start(values, span)
        if isinstance(base, tuple):
            return tuple(_extend(item, changes, None) for item in base)
        return None if base is None else _extend(base, changes, span)

    return build


def _blank(form: type) -> Any:
    record: Any = object.__new__(form)
    vars(record).update({k: "" if v is MISSING else v for k, v in _DEFAULTS[form].items()})
    return record


def _extend(record: Any, changes: list[tuple[str, Any]], span: Span | None) -> Any:
    defaults = _DEFAULTS[type(record)]
    copy = revised(record)
    state = vars(copy)
    for name, value in changes:
        if value is None or name == "span":
            continue
        if defaults[name] == ():
            state[name] += _as_tuple(value)
        elif state[name] and state[name] is not defaults[name] and state[name] != value:
            raise ClashError
        else:
            state[name] = value
    if span and "span" in defaults:
        state["span"] = span
    return copy


def _as_tuple(value: Any) -> tuple[Any, ...]:
    if value is None:
        return ()
    return value if isinstance(value, tuple) else (value,)
