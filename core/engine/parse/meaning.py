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
from collections.abc import Callable, Sequence
from dataclasses import MISSING, fields
from typing import Any

from core.common.errors import Span
from core.engine.model.statements import (
    Comparison,
    Fact,
    Phrase,
    Question,
    Role,
    Scaling,
    assembled,
)
from core.engine.parse.clause import Clause

Meaning = Callable[[Sequence[Any], Span], Any]  # of the values of a rule's parts, in order
State = dict[str, Any]  # a record's fields

FORMS = {
    form.__name__: form for form in (Phrase, Role, Fact, Comparison, Scaling, Question, Clause)
}
_BLANKS: dict[type, State] = {
    form: {f.name: "" if f.default is MISSING else f.default for f in fields(form)}
    for form in FORMS.values()
}
_FIELDS = {name for blank in _BLANKS.values() for name in blank}


class ClashError(Exception):
    """Two parts fill one field, so the rule does not apply to them."""


def read_meaning(source: str) -> ast.expr:
    """Raise ValueError for notation that cannot be read."""
    try:
        return ast.parse(source.strip(), mode="eval").body
    except SyntaxError as error:
        raise ValueError(f"cannot read the meaning: {error.msg}") from None


def check_meaning(node: ast.expr, parts: Sequence[str]) -> None:
    """Raise ValueError for a field or a part that does not exist, and for any other Python."""
    inner: list[ast.expr] = []
    if isinstance(node, ast.Call):
        form = _form(node)
        allowed = _BLANKS[form] if form else _FIELDS
        for keyword in node.keywords:
            if keyword.arg not in allowed:
                choices = ", ".join(sorted(allowed))
                raise ValueError(f"there is no field {str(keyword.arg)!r}; choose from {choices}")
        inner = [*node.args, *(k.value for k in node.keywords), *([] if form else [node.func])]
    elif isinstance(node, ast.List):
        inner = node.elts
    elif isinstance(node, ast.Name):
        if node.id not in parts:
            forms = ", ".join(FORMS)
            raise ValueError(f"{node.id!r} is not a part of this rule, nor one of {forms}")
    elif not (isinstance(node, ast.Constant) and isinstance(node.value, str | bool)):
        raise ValueError(f"{ast.unparse(node)!r} is not allowed in a meaning")
    for each in inner:
        check_meaning(each, parts)


def compile_meaning(node: ast.expr, parts: Sequence[str]) -> Meaning:
    """Bind a meaning to one expansion of its rule. A part that the expansion omits is None."""
    if isinstance(node, ast.Call):
        return _compile_call(node, parts)
    if isinstance(node, ast.List):
        items = [compile_meaning(element, parts) for element in node.elts]
        return lambda values, span: sum([_as_tuple(item(values, span)) for item in items], ())
    if isinstance(node, ast.Name) and node.id in parts:
        position = parts.index(node.id)
        return lambda values, _span: values[position]
    value = node.value if isinstance(node, ast.Constant) else None
    return lambda _values, _span: value


def _compile_call(call: ast.Call, parts: Sequence[str]) -> Meaning:
    def is_present(node: ast.expr) -> bool:
        return not isinstance(node, ast.Name) or node.id in parts

    form = _form(call)
    keywords = {str(k.arg): k.value for k in call.keywords if k.arg != "span"}
    # A new record's constants can be filled in now.
    fixed = {k: v.value for k, v in keywords.items() if form and isinstance(v, ast.Constant)}
    named = [
        (name, compile_meaning(node, parts))
        for name, node in keywords.items()
        if is_present(node) and name not in fixed
    ]
    merged = [compile_meaning(node, parts) for node in call.args if is_present(node)]
    new = _extend(assembled(form, _BLANKS[form]), list(fixed.items()), None) if form else None
    start = None if form else compile_meaning(call.func, parts)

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


def _form(call: ast.Call) -> type | None:
    return FORMS.get(call.func.id) if isinstance(call.func, ast.Name) else None


def _extend(record: Any, changes: list[tuple[str, Any]], span: Span | None) -> Any:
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
