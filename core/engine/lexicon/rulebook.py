"""Loads the `rule` blocks of a grammar's pages, checks them, and puts them in dependency order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from core.common.errors import suggestion
from core.engine.lexicon.lexicon import Lexicon
from core.engine.lexicon.pages import Block, Line, entries
from core.engine.model.forms import RELATIONS, STANDARD_SLOTS
from core.engine.model.grounds import EFFECTS, HELD
from core.engine.model.rule import (
    INSIDE,
    WHOLE,
    Call,
    Expression,
    Pattern,
    Rule,
    RuleTerm,
    Total,
    leaves,
    read_rule,
)
from core.engine.units import Scale


@dataclass(frozen=True)
class Rulebook:
    """A grammar's rules of mathematics, grouped as the rule matcher asks for them."""

    effects: tuple[Rule, ...]  # those that make views, each after those whose views it reads
    relations: Mapping[str, tuple[Rule, ...]]  # those that make equations, by their first head
    totals: Mapping[str, Rule]  # those that sum over other facts, by their head
    equations: tuple[Rule, ...]  # both of those sorts
    formulas: tuple[Pattern, ...]  # the patterns of those that tie the attributes of a figure

    def defining(self, relation: str, slots: Set[str]) -> Rule | None:
        """Return the first rule for a relation that has just these slots."""
        rules = self.relations.get(relation, ())
        return next((rule for rule in rules if dict(rule.patterns[0].slots).keys() == slots), None)


def read_rulebook(blocks: Sequence[Block], lexicon: Lexicon, built: Set[str]) -> Rulebook:
    """Read and check the `rule` blocks. A later rule replaces an earlier one of its name.

    `built` are the relations that the grammar's meanings build.
    """
    rules: dict[str, tuple[Rule, Line]] = {}
    for _, line in entries(blocks, "rule"):
        try:
            rule = read_rule(line.text)
        except ValueError as error:
            raise line.error(str(error)) from None
        rules[rule.name] = rule, line
    heads = {view.head for rule, _ in rules.values() for view in rule.views}
    relations, totals = defaultdict(list), {}
    for rule, line in rules.values():
        _check(rule, line, lexicon, heads, built)
        head = rule.patterns[0].head
        if any(isinstance(leaf, Total) for sides in rule.equations for leaf in leaves(sides[1])):
            totals[head] = rule
        elif rule.equations:
            relations[head].append(rule)
    effects = _in_order({name: entry for name, entry in rules.items() if entry[0].views})
    by_head = {head: tuple(found) for head, found in relations.items()}
    equations = tuple(rule for rule, _ in rules.values() if rule.equations)
    formulas = (rule.patterns[0] for rule in equations if _is_formula(rule, lexicon, built))
    return Rulebook(effects, by_head, totals, equations, tuple(formulas))


def _is_formula(rule: Rule, lexicon: Lexicon, built: Set[str]) -> bool:
    """Say whether a rule is of a figure. A square's are, and that for the square of 5 is not."""
    pattern, figures = rule.patterns[0], lexicon.figures
    has_attribute = any(slot in figures.dimensions for slot, _ in pattern.slots)
    return pattern.head in figures.names and (has_attribute or pattern.head not in built)


def _check(rule: Rule, line: Line, lexicon: Lexicon, heads: set[str], built: Set[str]) -> None:
    """Raise InputError for a rule that could never apply. `heads` are those of all rules' views."""
    first, *others = rule.patterns
    if rule.assumption and rule.assumption not in lexicon.conventions:
        raise line.error(f"no `conventions` block words the assumption {rule.assumption!r}")
    if rule.views and (rule.equations or others):
        raise line.error("a rule that makes views has one pattern, and no equation")
    if any(pattern.head != INSIDE for pattern in others):
        raise line.error("a pattern after the first is `inside(T)`")
    traits = {trait for frame in lexicon.verbs.frames.values() for trait in frame.traits}
    if rule.views and first.head not in traits | heads:
        hint = suggestion(first.head, traits | heads)
        raise line.error(f"{first.head!r} is not a frame, a trait or another rule's view{hint}")
    known = {*RELATIONS, *built, *lexicon.verbs.frames, *lexicon.figures.names, HELD, WHOLE}
    if table := lexicon.tables.get(first.head):
        known.add(first.head)
        for slot, _ in first.slots:
            if slot not in table.columns and slot not in lexicon.units.by_word:
                raise line.error(f"the table {table.name} has no column {slot!r}")
    if rule.equations and first.head not in known:
        hint = suggestion(first.head, known)
        raise line.error(f"{first.head!r} is not a frame, a figure or a term's relation{hint}")
    for view in rule.views:
        if view.head not in EFFECTS and view.head not in lexicon.verbs.frames:
            raise line.error(f"a view is a frame or one of {', '.join(EFFECTS)}")
        if stray := sorted({slot for slot, _ in view.slots} - STANDARD_SLOTS):
            raise line.error(f"a view has no slot {stray[0]!r}")


def check_dimensions(formula: Rule, line: Line, lexicon: Lexicon) -> None:
    """Raise InputError if the terms of a figure's formula differ in dimension."""
    scales = {term: _scale(slot, line, lexicon) for slot, term in formula.patterns[0].slots}
    for sides in formula.equations:
        _dimension(Call("-", sides), scales, line)


def _scale(slot: str, line: Line, lexicon: Lexicon) -> Scale:
    """Return a scale with the dimension of a formula's slot, which is an attribute or a unit."""
    units = lexicon.units
    if slot not in lexicon.figures.dimensions and slot not in units.by_word:
        raise line.error(f"no `attributes` block declares {slot!r}")
    measures = lexicon.figures.dimensions.get(slot, (units.measure(slot),))
    samples = (next(w for w in units.by_word if units.measure(w) == m) for m in measures)
    return units.scale(" per ".join(samples))


def _dimension(expression: Expression, scales: Mapping[RuleTerm, Scale], line: Line) -> Scale:
    """Return a scale with an expression's dimension. Raise InputError if its terms differ."""
    if not isinstance(expression, Call):
        return scales.get(expression, Scale()) if isinstance(expression, RuleTerm) else Scale()
    found = [_dimension(operand, scales, line) for operand in expression.operands]
    first, last = found[0], found[-1]
    if expression.operator in ("*", "square", "cube"):
        return first.times(last, 2 if expression.operator == "cube" else 1)
    if expression.operator in ("/", "floor", "ceiling"):
        return first.times(last, -1)
    if first.dimension != last.dimension:
        raise line.error("the terms of this equation differ in dimension")
    return first


def _in_order(rules: Mapping[str, tuple[Rule, Line]]) -> tuple[Rule, ...]:
    """Sort rules topologically, so that each follows those whose views it reads."""
    import networkx as nx  # slow to import, and grading does without it

    feeds: nx.DiGraph[str] = nx.DiGraph()
    feeds.add_nodes_from(rules)
    for name, (rule, _) in rules.items():
        made = {view.head for view in rule.views}
        feeds.add_edges_from((name, n) for n, (r, _) in rules.items() if r.patterns[0].head in made)
    if not nx.is_directed_acyclic_graph(feeds):
        cycle = [name for name, *_ in nx.find_cycle(feeds)]
        raise rules[cycle[-1]][1].error(f"the rules {', '.join(cycle)} feed each other")
    return tuple(rules[name][0] for name in nx.lexicographical_topological_sort(feeds))
