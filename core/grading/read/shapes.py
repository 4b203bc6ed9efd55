"""Gives each kind of answer one shape, however it was written."""

from collections.abc import Callable
from itertools import product

from core.common.limits import FREE_SIGNS, LIST_ITEMS, SPELLED_NODES
from core.expr.errors import TooLargeError, UnreadableError
from core.expr.printer import to_text
from core.expr.tree import (
    Constant,
    Group,
    Listing,
    Measure,
    Negation,
    Node,
    Power,
    Product,
    Quotient,
    Relation,
    Sum,
    Symbol,
    Unknown,
    Words,
    is_scalar,
    rewrite,
    walk,
)

EMPTY = Group("{}", ())
TUPLES = ("()", "[]", "<>")
_SIGNS = ("±", "∓")


def shaped(node: Node) -> Node:
    """Spell out ±, group assignments into solutions, and refuse arithmetic on what is no number."""
    nodes = list(walk(node))
    if len(nodes) << min(len(_signs(nodes)), FREE_SIGNS) > SPELLED_NODES:
        raise TooLargeError(f"with each ± spelled out, it has more than {SPELLED_NODES:,} symbols")
    return _shape(node)


def _shape(node: Node) -> Node:
    if not node.parts or is_scalar(node):
        return EMPTY if node == Constant("nothing") else node
    if len(node.parts) > LIST_ITEMS:
        raise TooLargeError(f"it has more than {LIST_ITEMS} parts")
    if is_list(node):
        return _shape_list(node)
    variants = _variants(node)
    if len(variants) > 1:
        return _shape_list(Listing(variants, (_link(node),) * (len(variants) - 1)))
    if not isinstance(node, Group | Relation | Measure):
        return _shape_arithmetic(node)
    node = node.with_parts(tuple([_shape(part) for part in node.parts]))
    if isinstance(node, Relation):
        return _shape_relation(node)
    return _shape_matrix(node) if isinstance(node, Group) else node


def is_list(node: Node) -> bool:
    """Tell whether a tree is a list or a set."""
    return isinstance(node, Listing) or is_group(node, "{}")


def is_equality(node: Node) -> bool:
    """Tell whether a tree is a chain of = and ≈ alone."""
    return isinstance(node, Relation) and {*node.links} <= {"=", "≈"}


def is_amount(node: Node) -> bool:
    """Tell whether a tree is one value, with or without a unit."""
    return is_scalar(node.items[0] if isinstance(node, Measure) else node)


def without_label(node: Node) -> Node:
    """Return the number of an amount in one unit, and anything else as it is."""
    return node.items[0] if isinstance(node, Measure) and len(node.items) == 1 else node


def components(node: Node) -> tuple[Node, ...]:
    """Return the entries of a tuple, or of a matrix with one row or one column, or else none."""
    if is_group(node, "matrix") and 1 in (len(node.parts), len(node.parts[0].parts)):
        return tuple(cell for row in node.parts for cell in row.parts)
    return node.parts if is_group(node, *TUPLES) else ()


def assignment(node: Node) -> tuple[str, Node] | None:
    """Return the name and the value of x = 2, or of f(x) = 2x."""
    match node:
        case Relation((Symbol(name), value), ("=",)):
            return name, value
        case Relation((Unknown() as function, value), ("=",)) if is_scalar(function):
            return to_text(function), value
    return None


def is_group(node: Node, *names: str) -> bool:
    """Tell whether a tree is a Group with one of these names."""
    return isinstance(node, Group) and node.name in names


def _variants(node: Node) -> tuple[Node, ...]:
    """Spell out each ± freely, unless a ∓ ties them all together. A set expands its own."""
    nodes = list(walk(node))
    signs = _signs(nodes)
    if not signs or any(is_group(other, "{}", "such_that") for other in nodes):
        return (node,)
    if len(signs) > FREE_SIGNS:
        raise TooLargeError(f"it has more than {FREE_SIGNS} signs ±")
    tied = [(choice,) * len(signs) for choice in (True, False)]
    choices = tied if "∓" in signs else product((True, False), repeat=len(signs))
    return tuple(_choose_signs(node, list(choice)) for choice in choices)


def _signs(nodes: list[Node]) -> list[str]:
    return [node.name for node in nodes if type(node) is Group and node.name in _SIGNS]


def _link(node: Node) -> str:
    """Return the word between variants: x = ±1 is "1 or -1", but x ≠ ±1 is "1 and -1"."""
    return "and" if isinstance(node, Relation) and node.links == ("≠",) else "or"


def _choose_signs(root: Node, uppers: list[bool]) -> Node:
    """Replace each ± and ∓ by its upper or its lower sign."""

    def choose(node: Node) -> Node:
        if not (isinstance(node, Group) and node.name in _SIGNS):
            return node
        return node.items[0] if uppers.pop() == (node.name == "±") else Negation(node.items[0])

    return rewrite(root, choose)


def _shape_list(node: Node) -> Node:
    """Spell out the ± of each item, and group assignments into solutions."""
    written = node.parts
    links = node.links if isinstance(node, Listing) else (",",) * len(written)
    if {";", ","} <= {*links} and not any(isinstance(item, Relation) for item in written):
        raise UnreadableError("it mixes commas and semicolons")
    items: list[Node] = []
    joined: list[str] = []
    for item, link in zip(written, ("", *links), strict=False):
        variants = (item,) if isinstance(item, Listing) else _variants(item)
        if len(variants) > 1 and assignment(item) and len({*map(_name, written)} - {None}) > 1:
            items.append(Relation((item.parts[0], _shape(item.parts[1])), ("=",)))  # x = ±1, y = 2
            joined.append(link)
            continue
        items += map(_shape, variants)
        joined += [link, *[_link(item)] * (len(variants) - 1)]
        if len(items) > LIST_ITEMS:
            raise TooLargeError(f"it lists more than {LIST_ITEMS} items")
    solutions = _solutions(items, joined)
    if solutions:
        items, joined = solutions, [","] * len(solutions)
    if not isinstance(node, Listing):
        return Group("{}", tuple(items))
    return items[0] if len(items) == 1 else Listing(tuple(items), tuple(joined[1:]))


def _name(item: Node) -> str | None:
    found = assignment(item)
    return found and found[0]


def _solutions(items: list[Node], links: list[str]) -> list[Node]:
    """Read "x = 1, y = 2 or x = 3, y = 4" as two solutions, each of which binds x and y."""
    names = [_name(item) for item in items]
    size = len(set(names))
    if None in names or size < 2 or len(items) % size:
        return []
    starts = range(0, len(items), size)
    if any(len({*names[i : i + size]}) < size or "or" in links[i + 1 : i + size] for i in starts):
        return []
    return [Group("solution", tuple(items[start : start + size])) for start in starts]


def _shape_relation(node: Relation) -> Node:
    """Read x = y = 2 and (x, y) = (1, 2) as solutions."""
    first, last = node.items[0], node.items[-1]
    if {*node.links} != {"="}:
        return node
    if len(node.items) > 2 and all(isinstance(item, Symbol) for item in node.items[:-1]):
        return Group("solution", tuple(Relation((name, last), ("=",)) for name in node.items[:-1]))
    is_names = is_group(first, "()") and all(isinstance(n, Symbol | Unknown) for n in first.parts)
    if (
        is_names
        and len(node.items) == 2
        and is_group(last, "()")
        and len(last.parts) == len(first.parts)
    ):
        pairs = zip(first.parts, last.parts, strict=True)
        return Group("solution", tuple(Relation(pair, ("=",)) for pair in pairs))
    return node


def _shape_matrix(node: Group) -> Node:
    """Read [[1, 2], [3, 4]] as a matrix."""
    rows = node.items
    if node.name == "[]" and all(is_group(row, "[]") for row in rows):
        return Group("matrix", tuple(Group("row", row.parts) for row in rows))
    return node


def _shape_arithmetic(node: Node) -> Node:
    """Work out a difference of sets, or a sum or multiple of vectors. Refuse the rest."""
    match node:
        case Sum((whole, Negation(part))) if is_group(part, "{}") and not is_scalar(whole):
            return Group("difference", (_shape(whole), _shape(part)))
        case Negation(operand) if not isinstance(operand, Words):
            return _scale_cells(Negation, _shape(operand))
        case Product((Symbol(name), Group("()") as point)) if name[0].isupper():  # P(1, 2)
            return _shape(point)
        case Power(Group("()" | "[]", cells), Symbol("T")) if all(map(is_scalar, cells)):
            return Group("matrix", tuple(Group("row", (cell,)) for cell in cells))
        case Product(items) if sum(not is_scalar(item) for item in items) == 1:
            factors = [item for item in items if is_scalar(item)]
            vector = next(item for item in items if not is_scalar(item))
            if items[-1] is vector or not is_group(vector, "()"):
                return _scale_cells(lambda cell: Product((*factors, cell)), _shape(vector))
        case Quotient(top, bottom) if is_scalar(bottom) and not is_group(top, "()"):
            return _scale_cells(lambda cell: Quotient(cell, bottom), _shape(top))
        case Sum(terms) if not any(map(is_scalar, terms)):
            return _add_cells([_shape(term) for term in terms])
    raise UnreadableError("it does arithmetic on something that is not a number")


def _add_cells(terms: list[Node]) -> Node:
    """Add vectors or matrices of one shape, cell by cell."""
    if all(map(is_scalar, terms)):
        return Sum(tuple(terms))
    first = terms[0]
    is_alike = isinstance(first, Group) and all(
        is_group(term, first.name) and len(term.parts) == len(first.parts) for term in terms
    )
    if not (is_alike and is_group(first, "matrix", "row", "()", "<>")):
        raise UnreadableError("it adds things that are not of one shape")
    cells = zip(*(term.parts for term in terms), strict=True)
    return first.with_parts(tuple([_add_cells(list(parts)) for parts in cells]))


def _scale_cells(scale: Callable[[Node], Node], node: Node) -> Node:
    """Apply `scale` to each cell of a vector or a matrix."""
    if is_scalar(node):
        return scale(node)
    if not is_group(node, "matrix", "row", "()", "<>"):
        raise UnreadableError("it does arithmetic on something that is not a number")
    return node.with_parts(tuple([_scale_cells(scale, part) for part in node.parts]))
