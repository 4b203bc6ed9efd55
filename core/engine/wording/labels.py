"""A noun phrase for each amount of a story, such as "the pens that Ann buys"."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from core.engine.model.forms import (
    COUNT,
    NUMBER,
    TALLY,
    Amount,
    Forms,
    Lot,
    Mode,
    Relation,
    Sort,
    Thing,
)
from core.engine.units import Units
from core.engine.wording.clauses import MONEY, Clauses
from core.engine.wording.names import listed
from core.engine.wording.numbers import Numbers

_MEASURES = {
    "days": "time",
    "calendar": "time",
    "time": "time",
    "mass": "weight",
    "length": "length",
    "area": "area",
    "volume": "volume",
    MONEY: "cost",
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_RESULTS = {
    "excess": "the difference between {left} and {right}",
    "difference": "the difference between {left} and {right}",
    "product": "{left} times {right}",
    "quotient": "{left} divided by {right}",
    "enough": "the {unit} that are needed",
    "full": "the full {unit}",
    "over_full": "the {unit} left over",
}
_MOST_LISTED = 3  # a longer sum is only "the total"
_LONGEST = 90  # characters, beyond which a label that is made of others is no help

Role = tuple[Relation, str]  # a relation, and the slot of it that holds an amount


class Labels:
    """Labels the amounts of one story."""

    def __init__(self, forms: Forms, units: Units, numbers: Numbers | None = None) -> None:
        self.forms, self.units = forms, units
        self.clauses = Clauses(forms, units, numbers)
        self.names, self.numbers = self.clauses.names, self.clauses.numbers
        self._labels: dict[Amount, str] = {}

    def label(self, amount: Amount) -> str:
        """Name an amount. A stock that changes is named with its moment: "Ann's pens at first"."""
        if amount not in self._labels:
            self._labels[amount] = "the number"  # for an amount that is defined by itself
            fact = self.forms.facts[amount.fact]
            if isinstance(fact, Lot):
                self._labels[amount] = f"{self.plain(amount)} {self.moment(fact)}".rstrip()
            else:
                self._labels[amount] = self._of_relation(fact)
        return self._labels[amount]

    def plain(self, amount: Amount) -> str:
        """Name an amount, without its moment."""
        lot, clauses = self.forms.facts[amount.fact], self.clauses
        if isinstance(lot, Relation):
            return self.label(amount)
        if lot.frame == "figure":
            return f"the {amount.measure} of {self.names.object(lot.slots['who'])}"
        if clauses.is_attribute(lot) and clauses.is_state(lot):
            return clauses.attribute(lot)
        measure, things = self._things(lot, amount.measure)
        subject, rest = clauses.subject(lot), clauses.circumstances(lot)
        if not things:
            return measure
        if clauses.is_state(lot) and subject and lot.mode in (Mode.ACTUAL, Mode.SUPPOSED):
            words = [self.names.possessive(subject), things]
            rest += ["together"] * bool(subject.members)
        elif clauses.is_intransitive(lot):
            words = ["the", things, "that", clauses.verb(lot, True)]
        elif subject or not (clauses.is_state(lot) or lot.frame in ("", "cost", "measure")):
            words = ["the", things, "that", clauses.doing(lot)]
        else:
            words = ["the", things]
        return " ".join(filter(None, [measure, *words, *rest]))

    def after(self, stock: Amount, change: Lot) -> str:
        """Name a stock after one of its changes: "Mia's stickers after giving 3 to Bo"."""
        return f"{self.plain(stock)} {self._after(self.forms.lot(stock.fact), change)}"

    def together(self, labels: Sequence[str]) -> str:
        """Name a sum."""
        is_short = len(set(labels)) == len(labels) <= _MOST_LISTED
        return _or_else(f"{listed(labels)} together" * is_short, "the total")

    def term(self, amounts: Sequence[Amount]) -> str:
        """Say what a slot of a relation holds. A number of the text stands for itself."""
        if len(amounts) > 1:
            return self.together([self.term([amount]) for amount in amounts])
        fact = self.forms.facts[amounts[0].fact]
        if isinstance(fact, Relation) and fact.number and fact.number.value is not None:
            return self.numbers.quantity(fact.number)
        return self.label(amounts[0])

    def moment(self, lot: Lot) -> str:
        """Place a count among the changes to its things: "at first", "now", or after one."""
        if not self.clauses.is_state(lot) or "when" in lot.slots or lot.mode is not Mode.ACTUAL:
            return ""
        if not (changes := self._changes_to(lot)):
            return ""
        done = bisect_left(changes, lot.at, key=lambda change: change.at)
        if done in (0, len(changes)):
            return "now" if done else "at first"
        return self._after(lot, changes[done - 1])

    def roles(self, amount: Amount) -> list[Role]:
        """Return the slots of relations that hold an amount, in the order told."""
        return self._roles.get(amount, [])

    @cached_property
    def _roles(self) -> dict[Amount, list[Role]]:
        roles: dict[Amount, list[Role]] = {}
        for fact in self.forms.facts:
            for slot, amounts in fact.slots.items() if isinstance(fact, Relation) else ():
                for amount in amounts:
                    roles.setdefault(amount, []).append((fact, slot))
        return roles

    @cached_property
    def _changes(self) -> dict[tuple[Thing | None, str], list[Lot]]:
        """The events that move things, by each end and by noun. "" is any noun."""
        changes: dict[tuple[Thing | None, str], list[Lot]] = {}
        lots = (fact for fact in self.forms.facts if isinstance(fact, Lot))
        for lot in sorted(lots, key=lambda lot: lot.at):
            is_summary = lot.whole and lot.asked or lot.of is not None and lot.measure(MONEY)
            if lot.mode is Mode.ACTUAL and not is_summary and not self.clauses.is_state(lot):
                nouns = {_noun(lot), *[MONEY] * (lot.frame in ("buy", "sell"))}
                ends = {lot.slots[end] for end in ("source", "goal", "holder") if end in lot.slots}
                for end in (*ends, None) if ends else ():
                    for noun in nouns:
                        changes.setdefault((end, noun), []).append(lot)
        return changes

    def _changes_to(self, lot: Lot) -> list[Lot]:
        holder = lot.slots.get("holder")
        is_person = holder and holder.sort is Sort.PERSON
        found = self._changes.get((holder, _noun(lot)), [])
        return found if found or is_person else self._changes.get((None, _noun(lot)), [])

    def _after(self, stock: Lot, change: Lot) -> str:
        clauses = self.clauses
        stated = [measure for measure in change.measures if measure.value is not None]
        measure = next(iter(stated or change.measures), None)
        things = clauses.amount(change, measure) if measure else clauses.kind(change)
        if measure and measure.name == MONEY and _noun(change) not in (MONEY, ""):
            things = f"the {clauses.kind(change)}"
        if "who" in change.slots and change.slots["who"] == stock.slots.get("holder"):
            words = [clauses.gerund(change), things, *clauses.circumstances(change)]
            return " ".join(filter(None, ["after", *words]))
        return f"after {clauses.sentence(change, things, one=bool(measure and measure.value == 1))}"

    def _things(self, lot: Lot, measure: str) -> tuple[str, str]:
        """Return the words for a measure, such as "the cost of", and for the things measured."""
        kind, noun = self.clauses.kind(lot), _noun(lot)
        if measure == COUNT or noun == MONEY == measure or self.clauses.is_attribute(lot):
            return "", kind or "things"
        if measure not in _MEASURES:
            counted = self.units.plural(measure)
            parties = [t for slot in lot.slots.values() for t in (slot, *slot.members)]
            if party := next(
                (t for t in parties if t.noun == measure and t.sort is not Sort.KIND), None
            ):
                return f"the number of {counted}" if party.owner is None else self.names.party(
                    party
                ), ""
            link = "of" if self.names.follows(counted, "of") else "for"
            return (f"the {counted} {link}", kind) if kind else ("", counted)
        name = _MEASURES[measure]
        if not kind:
            return "", {"length": "distance", "cost": MONEY}.get(name, name)
        if measure == MONEY and (noun in self.units.by_word or self.clauses.is_state(lot)):
            return "the value of", kind
        if measure == MONEY and lot.frame == "sell":
            return "the money for", kind
        if name not in ("time", "cost") and not (lot.measure(COUNT) or self.names.is_counted(noun)):
            return "", kind
        return f"the {name} {'for' if name == 'time' else 'of'}", kind

    def _of_relation(self, relation: Relation) -> str:
        unit = relation.number.unit if relation.number else ""
        terms = {slot: self.term(amounts) for slot, amounts in relation.slots.items()}
        if relation.name == "sum":
            return terms["left"]
        if relation.name == "product" and (share := self._share(relation.slots["right"][0])):
            return _or_else(f"{share} {terms['left']}", "the product")
        if relation.name in _RESULTS:
            words = _RESULTS[relation.name].format(unit=unit or "groups", **terms)
            return _or_else(words, f"the {'difference' if 'between' in words else relation.name}")
        if relation.name != NUMBER:
            return f"the {relation.name.replace('_', ' ')}"
        amount = Amount(relation.id, NUMBER)
        roles = sorted(self.roles(amount), key=lambda role: role[0].name != TALLY)
        named = (self._in_role(amount, unit, *role) for role in roles)
        return next(filter(None, named), "") or self._by_unit(unit)

    def _share(self, amount: Amount) -> str:
        """Return "25% of" or "3/4 of" for a factor that is a share."""
        fact = self.forms.facts[amount.fact]
        number = fact.number if isinstance(fact, Relation) else None
        if number is None or number.value is None:
            return ""
        is_share = number.unit == "percent" or (not number.unit and 0 < number.value < 1)
        return f"{self.numbers.quantity(number)} of" if is_share else ""

    def _by_unit(self, unit: str) -> str:
        top, per, bottom = unit.partition(" per ")
        measure = self.units.measure(top) if top in self.units.by_word else ""
        if per:
            return f"the price of each {bottom}" if measure == MONEY else f"the {unit}"
        if unit == "percent":
            return "the percentage"
        if measure in _MEASURES:
            return "the amount of money" if measure == MONEY else f"the {_MEASURES[measure]}"
        return f"the number of {unit}" if unit else "the number"

    def _in_role(self, amount: Amount, unit: str, relation: Relation, slot: str) -> str:
        """Name a bare number by what a relation does with it, or return "" if that says nothing."""
        slots = relation.slots
        if relation.name == TALLY and (position := slots[slot].index(amount)) < len(_ORDINALS):
            return f"the {_ORDINALS[position]} number"
        if slot == "by" and relation.name == "more":
            part = self.forms.facts[slots["right"][0].fact]
            left, right = self.term(slots["left"]), self.term(slots["right"])
            if isinstance(part, Lot) and part.of == slots["left"][0].fact:
                return f"the rest of {left}"
            return _or_else(f"the difference between {left} and {right}", "the difference")
        if slot == "by" and relation.name in ("times", "over"):
            return "the percentage" if unit == "percent" else "the factor"
        if slot == "by" and "per" in slots:
            return self._of_rate(unit, relation)
        if relation.name == "each" and (
            other := self._stated(slots["per" if slot == "top" else "top"])
        ):
            return f"{self._by_unit(unit).replace('amount of money', 'money')} for {other}"
        if relation.name == "equal" and len(slots[slot]) == 1:
            others = slots["left" if slot == "right" else "right"]
            if all(isinstance(self.forms.facts[other.fact], Lot) for other in others):
                return self.term(others)
        return ""

    def _stated(self, amounts: Sequence[Amount]) -> str:
        fact = self.forms.facts[amounts[0].fact]
        measure = fact.number if isinstance(fact, Relation) else fact.measure(amounts[0].measure)
        is_stated = len(amounts) == 1 and measure and measure.value is not None and measure.unit
        return self.numbers.quantity(measure) if measure and is_stated else ""

    def _of_rate(self, unit: str, relation: Relation) -> str:
        per = relation.slots["per"][0]
        lot = self.forms.facts[per.fact]
        if isinstance(lot, Relation):
            each = self.numbers.singular(lot.number.unit) if lot.number else ""
        elif per.measure == COUNT:
            each = self.clauses.kind(lot, False)
        else:
            each = "" if per.measure in _MEASURES else per.measure
        top, _, bottom = unit.partition(" per ")
        if not (each := bottom if bottom in self.units.by_word else each or bottom):
            return "the amount for each"
        if top not in self.units.by_word or self.units.measure(top) != MONEY:
            return f"the {top or 'number'} {'per' if each in self.units.by_word else 'for each'} {each}"
        if not isinstance(lot, Lot) or lot.frame not in ("cost", "buy", "sell"):
            return f"the money for each {each}"
        version = lot.slots.get("when", Thing())
        price = " ".join([*(() if version.noun else version.modifiers), "price"])
        return f"the {price} of each {each}"


def _noun(lot: Lot) -> str:
    return what.noun if (what := lot.slots.get("what")) else ""


def _or_else(label: str, shorter: str) -> str:
    return label if 0 < len(label) <= _LONGEST else shorter
