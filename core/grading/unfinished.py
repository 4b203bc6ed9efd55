"""Tells an answer from what only equals it: arithmetic left undone, or the problem copied out."""

import re
from collections.abc import Iterator
from contextlib import suppress

from core.common.limits import EXPRESSION_CHARACTERS
from core.expr.equality import infinite_sign
from core.expr.errors import TooLargeError, UnreadableError
from core.expr.tree import (
    Group,
    Listing,
    Measure,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Relation,
    Sum,
    Symbol,
    is_scalar,
    number,
    rewrite,
    symbols,
)
from core.grading.compare.statements import is_name
from core.grading.extract.sentences import sentences
from core.grading.read.answer import Answer, read_answer
from core.grading.read.shapes import is_equality, is_group, without_label
from core.grading.vocabulary import ENGLISH

# Of the problem's end. A prompt with worked examples puts its own problem last.
_PROBLEM_CHARACTERS = EXPRESSION_CHARACTERS // 2


def is_undone(answer: str, gold: Answer) -> bool:
    """Tell whether the gold is plain numbers, and the answer leaves some arithmetic to be done."""
    with suppress(UnreadableError, TooLargeError):
        return _is_undone(read_answer(answer, gold).tree, gold.tree)
    return False


def is_copied(answer: str, gold: Answer, problem: str) -> bool:
    """Tell whether the answer is a formula of the problem, and the gold is written otherwise."""
    with suppress(UnreadableError, TooLargeError):
        return bool(problem) and _is_copied(read_answer(answer, gold).tree, gold.tree, problem)
    return False


def _is_undone(given: Node, gold: Node) -> bool:
    expected = [value for way in _ways(gold) for value in _numbers(way)]
    if not expected or not all(_is_written_out(value, whole=False) for value in expected):
        return False
    whole = all(_is_whole(value) for value in expected) and not isinstance(gold, Measure)
    whole = whole and not is_group(gold, "ratio")
    values = [value for value in _numbers(given) if not symbols(value)]
    return not all(_is_written_out(value, whole) for value in values)


def _is_copied(given: Node, gold: Node, problem: str) -> bool:
    said, expected = ({_unordered(way) for way in _ways(node)} for node in (given, gold))
    if said & expected:
        return False
    problem = problem[-_PROBLEM_CHARACTERS:]
    is_converted = all(isinstance(node, Measure) for node in (given, gold)) and (
        without_label(given) != without_label(gold)
    )
    is_number = all(_is_written_out(value, False) for way in said for value in _numbers(way))
    is_asked = is_converted or ENGLISH.conversion.search(problem)
    if is_number and not (is_asked or _is_undone(given, gold)):
        return False  # a number may well be both given and the answer
    return said <= {_unordered(node) for node in _expressions(problem)}


def _ways(node: Node) -> list[Node]:
    """Return the ways in which an answer is written: the sides of a chain, but not its name."""
    if is_equality(node):
        if is_name(node.parts[0]):
            return [without_label(side) for side in node.parts[1:]]
        if is_name(node.parts[-1]):
            return [without_label(side) for side in node.parts[:-1]]
        return [node] if len(node.parts) == 2 and node.parts[1] == number(0) else [*node.parts]
    return [without_label(node)]


def _expressions(problem: str) -> Iterator[Node]:
    """Yield each formula of a problem, and each item or side of one."""
    clauses = (clause for sentence in sentences(problem) for clause in sentence.clauses)
    for value in (value for clause in clauses for value in clause.values):
        with suppress(UnreadableError, TooLargeError):
            tree = read_answer(re.sub(r"=[\s?_]*(?=\$?$)", "", value.text)).tree
            for item in (tree, *(tree.parts if isinstance(tree, Listing) else ())):
                yield without_label(item)
                yield from map(without_label, item.parts if is_equality(item) else ())


def _unordered(root: Node) -> Node:
    """Sort the terms of each sum and the factors of each product."""

    def sort(node: Node) -> Node:
        if type(node) not in (Sum, Product):
            return node
        return node.with_parts(tuple(sorted(node.parts, key=repr)))

    return rewrite(root, sort)


def _numbers(node: Node) -> Iterator[Node]:
    """Yield each value of an answer, without its name or unit. Of a chain, yield the last."""
    if is_equality(node):
        yield from _numbers(node.parts[0 if isinstance(node.parts[-1], Symbol) else -1])
    elif isinstance(node, Relation):
        for part in node.parts:
            yield from () if isinstance(part, Symbol) else _numbers(part)
    elif isinstance(node, Listing | Measure | Group):
        for part in node.parts:
            yield from _numbers(part)
    elif is_scalar(node) and not infinite_sign(node):
        yield node.operand if isinstance(node, Negation) else node


def _is_whole(node: Node) -> bool:
    return isinstance(node, Number) and node.value.denominator == 1


def _is_written_out(node: Node, whole: bool) -> bool:
    """Tell whether a tree is a number as people write one. If `whole`, a fraction is not."""
    match node:
        case Number():
            return True
        case Negation(operand):
            return _is_written_out(operand, whole)
        case Quotient(top, bottom):
            return not whole and all(map(_is_whole, (*_numbers(top), *_numbers(bottom))))
        case Power(Number(base), Number() | Negation(Number())):
            return base == 10
        case Product((Number(), Power() as power)):  # scientific notation
            return _is_written_out(power, whole)
        case Product((Number(), Number(_, _, is_word))):  # 5 million
            return is_word
    return False
