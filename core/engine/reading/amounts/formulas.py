"""Adds the relation that a term names. Dimensional analysis of its rule gives the units."""

from collections.abc import Mapping, Sequence, Set

from core.common.errors import NOWHERE, MisreadingError, Span, unsupported
from core.engine.model.forms import NUMBER, Amount, Measure
from core.engine.model.rule import HOW_MANY, Call, Expression, Rule, RuleTerm, leaves
from core.engine.model.statements import Number
from core.engine.reading.story import Story
from core.engine.units import PERCENT, Units

Operands = Mapping[str, Sequence[Amount | Number]]  # by slot

_POWERS = {"*": 1, "square": 1, "cube": 2, "/": -1, "floor": -1, "ceiling": -1}  # of the last
_TO_DIGITS = ("places", "figures")  # their last operand is a plain number
_SIGNED = ("", "degrees")  # the units of the amounts that may be negative


def add_relation(story: Story, name: str, operands: Operands, span: Span, unit: str = "") -> Amount:
    """Add a relation to the story, and return its own number, if its rule gives it one.

    A bare number takes the unit of whatever the rule adds it to or equates it with.
    """
    rule = story.rulebook.defining(name, operands.keys())
    if rule is None or not all(operands.values()):
        raise unsupported(f"the {name.replace('_', ' ')} of these", span)
    variables, own = dict(rule.patterns[0].slots), RuleTerm(rule.patterns[0].fact, NUMBER)
    analysis = _Analysis(story.lexicon.units, {own: unit} if unit else {}, span)
    for slot, found in operands.items():
        for operand in (operand for operand in found if isinstance(operand, Amount)):
            analysis.assign(variables[slot], story.unit_of(operand))
    analysis.solve(rule)
    for slot, found in operands.items():
        if any(isinstance(operand, Number) for operand in found):
            analysis.known.setdefault(variables[slot], "")
    analysis.solve(rule)
    slots = {
        slot: [_amount(story, operand, analysis.known[variables[slot]], span) for operand in found]
        for slot, found in operands.items()
    }
    sides = [side for equation in rule.equations for side in equation]
    if not any(own in leaves(side) for side in sides):
        return story.relate(name, span, None, signed=False, whole=False, **slots)
    unit = analysis.known.get(own, "")
    is_root = Call("square", (own,)) in sides  # which is the one that is not negative
    is_share = story.lexicon.fits(name, "share_of_things")
    may_be_signed = unit in _SIGNED or story.lexicon.fits(name, "of_either_sign")
    signed = may_be_signed and not (is_root or is_share)
    is_whole = is_share and _is_indivisible(story, unit)
    return story.relate(name, span, Measure(NUMBER, unit), signed=signed, whole=is_whole, **slots)


def _is_indivisible(story: Story, unit: str) -> bool:
    """Say whether a unit counts things that come only in whole numbers."""
    lexicon, units = story.lexicon, story.lexicon.units
    divisible = map(units.plural, lexicon.nouns.members("divisible"))
    return bool(unit) and not units.scale(unit).dimension and unit not in (PERCENT, *divisible)


def units_of(story: Story, name: str, slots: Set[str], known: Mapping[str, str]) -> dict[str, str]:
    """Return the units that those of some slots of a relation settle, by slot."""
    rule = story.rulebook.defining(name, slots)
    assert rule
    variables = dict(rule.patterns[0].slots)
    analysis = _Analysis(story.lexicon.units, {variables[s]: known[s] for s in known}, NOWHERE)
    analysis.solve(rule)
    return {slot: analysis.known[v] for slot, v in variables.items() if v in analysis.known}


def _amount(story: Story, operand: Amount | Number, unit: str, span: Span) -> Amount:
    """Return an operand as an amount, giving a bare number its unit."""
    if isinstance(operand, Amount):
        return operand
    if unit == PERCENT:
        raise _mixed_percentage(span)
    return story.number(operand, unit, signed=unit in _SIGNED)


def _mixed_percentage(span: Span) -> MisreadingError:
    return MisreadingError("a percentage is not of a sort with the other amount", span)


class _Analysis:
    """Spreads the units that are known through the equations of a rule."""

    def __init__(self, units: Units, known: dict[RuleTerm, str], span: Span) -> None:
        self.units, self.known, self.span = units, known, span

    def solve(self, rule: Rule) -> None:
        for equation in rule.equations:
            difference = Call("-", equation)
            if (unit := self._of(difference)) is not None:
                self.assign(difference, unit)

    def assign(self, expression: Expression, unit: str) -> None:
        """Give an expression a unit, and so each of its parts that this settles."""
        match expression:
            case RuleTerm():
                self.known.setdefault(expression, unit)
            case Call("square" | "cube", (side,)):
                self.assign(side, unit.removeprefix("square ").removeprefix("cubic "))
            case Call(operator, (first, _)) if operator in _TO_DIGITS:
                self.assign(first, unit)
            case Call(operator, (first, last)) if operator in _POWERS:
                power, ours, theirs = _POWERS[operator], self._of(first), self._of(last)
                if ours is None and theirs is not None:
                    ours = self.units.product(unit, theirs, -power)
                elif theirs is None and ours is not None:
                    theirs = self.units.product(*((unit, ours) if power > 0 else (ours, unit)), -1)
                if ours is not None and theirs is not None:
                    self.assign(first, ours)
                    self.assign(last, theirs)
            case Call(operator, operands) if operator != HOW_MANY:
                for operand in operands:
                    self.assign(operand, unit)

    def _of(self, expression: Expression) -> str | None:
        """Return the unit of an expression, or None if it is not yet known."""
        if isinstance(expression, RuleTerm):
            return self.known.get(expression)
        if not isinstance(expression, Call) or expression.operator == HOW_MANY:
            return ""
        units = [self._of(operand) for operand in expression.operands]
        known = [unit for unit in units if unit is not None]
        if expression.operator in _POWERS:
            power = _POWERS[expression.operator]
            return self.units.product(known[0], known[-1], power) if known == units else None
        are_slots = all(isinstance(operand, RuleTerm) for operand in expression.operands)
        if are_slots and len(known) == 2 and known.count(PERCENT) == 1:
            raise _mixed_percentage(self.span)
        return max(known, key=bool, default=None)
