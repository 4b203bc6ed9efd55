"""A noun phrase for each amount of a story, such as "the pens that Ann buys"."""

from collections.abc import Sequence
from functools import cached_property

from core.engine.model.forms import (
    COUNT,
    NUMBER,
    TALLY,
    Amount,
    Forms,
    Lot,
    Measure,
    Mode,
    Relation,
    Sort,
    Thing,
)
from core.engine.units import Units
from core.engine.wording.clauses import MONEY, Clauses
from core.engine.wording.moments import ORDINALS, Moments
from core.engine.wording.names import is_plural, listed
from core.engine.wording.numbers import NumberWriter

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
_RESULTS = {
    "excess": "the difference between {left} and {right}",
    "difference": "the difference between {left} and {right}",
    "plus": "{left} plus {right}",
    "product": "{left} times {right}",
    "quotient": "{left} divided by {right}",
    "enough": "the number of {unit} needed",
    "full": "the number of whole {unit}",
    **dict.fromkeys(("as_fraction", "as_mixed_number", "as_decimal"), "{of}"),
    **dict.fromkeys(("rounded", "to_places", "to_figures", "to_a_whole_number"), "{of}, rounded"),
    **dict.fromkeys(("to_tenths", "to_hundredths", "to_thousandths"), "{of}, rounded"),
    "over_full": "the {unit} left over",
}
_MOST_LISTED = 3  # a longer sum is only "the total"
_LONGEST = 120  # characters, beyond which a label that is made of others is no help

Role = tuple[Relation, str]  # a relation, and the slot of it that holds an amount


class Labels:
    """Labels the amounts of one story."""

    def __init__(self, forms: Forms, units: Units, numbers: NumberWriter | None = None) -> None:
        self.forms, self.units = forms, units
        self.clauses = Clauses(forms, units, numbers)
        self.names, self.numbers = self.clauses.names, self.clauses.numbers
        self.moments = Moments(self.clauses)
        self._labels: dict[Amount, str] = {}

    def label(self, amount: Amount) -> str:
        """Name an amount. A stock that changes is named with its moment: "Ann's pens at first"."""
        if amount not in self._labels:
            self._labels[amount] = "the number"  # for an amount that is defined by itself
            fact = self.forms.facts[amount.fact]
            if isinstance(fact, Lot):
                moment = self.moments.of(fact) or self.moments.turn(fact)
                self._labels[amount] = f"{self.plain(amount)} {moment}".rstrip()
            else:
                self._labels[amount] = self._of_relation(fact)
        return self._labels[amount]

    def plain(self, amount: Amount) -> str:
        """Name an amount, without its moment."""
        lot, clauses = self.forms.facts[amount.fact], self.clauses
        if isinstance(lot, Relation):
            return self.label(amount)
        if clauses.is_attribute(lot) and clauses.is_state(lot):
            return clauses.attribute(lot)
        measure, things = self._things(lot, amount.measure)
        subject, rest = clauses.subject(lot), clauses.circumstances(lot)
        if not things:
            return measure
        if lot.asked or not subject:
            rest += self.given(lot, amount.measure)
        if _MEASURES.get(amount.measure) == "time" and subject and not clauses.is_state(lot):
            takes = f"{self.names.party(subject)} take{'s' * (not is_plural(subject))}"
            what = f"the {things}" * bool(measure)
            if (given := self._given(lot, amount.measure)) and lot.asked:
                what, rest = clauses.amount(lot, given[0]), clauses.circumstances(lot)
            return " ".join(
                filter(None, ["the time that", takes, "to", clauses.base(lot), what, *rest])
            )
        if clauses.is_state(lot) and subject and lot.mode in (Mode.ACTUAL, Mode.SUPPOSED):
            words = [self.names.possessive(subject), things]
            rest += ["together"] * bool(subject.members)
        elif clauses.is_intransitive(lot):
            words = ["the", things, "that", clauses.verb(lot, True)]
        elif subject or (lot.noun and not (clauses.is_state(lot) or lot.frame in ("", "cost"))):
            words = ["the", things, "that", clauses.doing(lot)]
        else:
            words = ["the", things]
        return " ".join(filter(None, [measure, *words, *rest]))

    def after(self, stock: Amount, change: Lot) -> str:
        """Name a stock after one of its changes: "Mia's stickers after giving 3 to Bo"."""
        return f"{self.plain(stock)} {self.moments.after(self.forms.lot(stock.fact), change)}"

    def together(self, labels: Sequence[str]) -> str:
        """Name a sum."""
        is_short = len(set(labels)) == len(labels) <= _MOST_LISTED
        return _or_else(f"{listed(labels)} together" * is_short, "the total")

    def term(self, amounts: Sequence[Amount]) -> str:
        """Say what a slot of a relation holds. A number of the text stands for itself."""
        if len(amounts) > 1:
            return self.together([self.term([amount]) for amount in amounts])
        number = self.stated(amounts)
        return self.numbers.quantity(number) if number else self.label(amounts[0])

    def given(self, lot: Lot, asked: str) -> list[str]:
        """Return the phrases for the case that a question puts: "in 2 weeks"."""
        return [self.clauses.besides(measure) for measure in self._given(lot, asked)]

    def stated(self, amounts: Sequence[Amount]) -> Measure | None:
        """Return the number that a slot holds, if it is one that stands alone in the text."""
        fact = self.forms.facts[amounts[0].fact]
        number = fact.number if isinstance(fact, Relation) and len(amounts) == 1 else None
        return number if number and number.value is not None else None

    def is_part(self, relation: Relation) -> bool:
        """Say whether a relation sets a whole, on its left, against a part of it."""
        whole, part = (self.forms.facts[relation.slots[side][0].fact] for side in ("left", "right"))
        if not isinstance(part, Lot) or part.of is None or not isinstance(whole, Lot):
            return False
        return part.of == whole.id or self.forms.lot(part.of).slots == whole.slots

    def roles(self, amount: Amount) -> list[Role]:
        """Return the slots of relations that hold an amount, in the order told."""
        return self._roles.get(amount, [])

    @cached_property
    def _roles(self) -> dict[Amount, list[Role]]:
        roles: dict[Amount, list[Role]] = {}
        for fact in (fact for fact in self.forms.facts if isinstance(fact, Relation)):
            for slot, amounts in fact.slots.items():
                for amount in amounts:
                    roles.setdefault(amount, []).append((fact, slot))
        return roles

    def _given(self, lot: Lot, asked: str) -> list[Measure]:
        stated = self.clauses.stated(lot)
        numbers = (self._number_of(lot, m) for m in lot.measures if m.name not in (asked, COUNT))
        return [number for number in numbers if number in stated or number not in lot.measures]

    def _number_of(self, lot: Lot, measure: Measure) -> Measure:
        """Return a measure with the number that the text sets it equal to, if there is one."""
        equals = (r for r, _ in self.roles(Amount(lot.id, measure.name)) if r.name == "equal")
        number = next(filter(None, (self.stated(equal.slots["right"]) for equal in equals)), None)
        return number._replace(name=measure.name) if number else measure

    def _things(self, lot: Lot, measure: str) -> tuple[str, str]:
        """Return the words for a measure, such as "the cost of", and for the things measured."""
        kind, noun = self.clauses.kind(lot), lot.noun
        if measure == COUNT or noun == MONEY == measure or self.clauses.is_attribute(lot):
            return "", kind or "things"
        if measure not in _MEASURES:
            counted = self.units.plural(measure)
            if party := self.clauses.party_counted(lot, measure):
                return self.names.party(party) if party.owner else f"the number of {counted}", ""
            link = "of" if self.names.follows(counted, "of") else "for"
            return (f"the {counted} {link}", kind) if kind else ("", counted)
        name = _MEASURES[measure]
        if not kind:
            return "", {"length": "distance", "cost": MONEY}.get(name, name)
        count = next((self._number_of(lot, m) for m in lot.measures if m.name == COUNT), None)
        if count and count.span and count.value != 1:
            kind = self.clauses.amount(lot, count)
        if measure == MONEY and (noun in self.units.by_word or self.clauses.is_state(lot)):
            return "the value of", kind
        if measure == MONEY and lot.frame == "sell":
            return "the money for", kind
        if name not in ("time", "cost") and not (lot.measure(COUNT) or self.names.is_counted(noun)):
            return "", kind
        return f"the {name} {'for' if name == 'time' else 'of'}", kind

    def _of_relation(self, relation: Relation) -> str:
        if relation.label:
            return relation.label
        unit = relation.number.unit if relation.number else ""
        terms = {slot: self.term(amounts) for slot, amounts in relation.slots.items()}
        if relation.name == "sum":
            *firsts, last = relation.slots["left"]
            is_added = firsts and self.stated([last])
            return f"{self.term(firsts)} plus {self.term([last])}" if is_added else terms["left"]
        if relation.name == "excess":
            wanted = self.forms.facts[relation.slots["left"][0].fact]
            if isinstance(wanted, Lot) and wanted.mode in (Mode.REQUIRED, Mode.PLANNED):
                return f"the {self.clauses.kind(wanted) or 'amount'} still needed"
            if self.is_part(relation):
                is_other = isinstance(wanted, Lot) and unit not in (
                    "",
                    self.units.plural(wanted.noun),
                )
                is_named = is_other and unit not in self.units.by_word
                return f"the {unit}" if is_named else f"the rest of {terms['left']}"
            if self.stated(relation.slots["right"]):
                return _or_else(f"{terms['left']} minus {terms['right']}", "the difference")
        if relation.name == "enough" and (top := self._quantity(relation.slots["top"])):
            return f"the number of {unit or 'groups'} needed for {top}"
        if relation.name == "product" and (share := self.share(relation.slots["right"])):
            return _or_else(f"{share} {terms['left']}", "the product")
        if relation.name in _RESULTS:
            words = _RESULTS[relation.name].format(unit=unit or "groups", **terms)
            return _or_else(words, f"the {'difference' if 'between' in words else relation.name}")
        if relation.name != NUMBER:
            name = f"the {relation.name.replace('_', ' ')}"
            operands, *others = relation.slots.values()
            of = listed([self.term([amount]) for amount in operands])
            return name if others else _or_else(f"{name} of {of}", name)
        amount = Amount(relation.id, NUMBER)
        roles = sorted(self.roles(amount), key=lambda role: role[0].name != TALLY)
        named = (self._in_role(amount, unit, *role) for role in roles)
        return next(filter(None, named), "") or self._by_unit(unit)

    def share(self, amounts: Sequence[Amount]) -> str:
        """Return "25% of" or "3/4 of" for a factor that is a share."""
        if (number := self.stated(amounts)) is None or number.value is None:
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
        if relation.name == TALLY and (position := slots[slot].index(amount)) < len(ORDINALS):
            return f"the {ORDINALS[position]} number"
        if slot == "by" and relation.name == "more":
            left, right = self.term(slots["left"]), self.term(slots["right"])
            if self.is_part(relation):
                return f"the rest of {left}"
            return _or_else(f"the difference between {left} and {right}", "the difference")
        if slot == "by" and relation.name in ("times", "over"):
            return "the percentage" if unit == "percent" else "the factor"
        if slot == "by" and "per" in slots:
            return self._of_rate(unit, relation)
        if relation.name == "each" and (
            other := self._quantity(slots["per" if slot == "top" else "top"])
        ):
            return f"{self._by_unit(unit).replace('amount of money', 'money')} for {other}"
        if relation.name == "equal" and len(slots[slot]) == 1:
            others = slots["left" if slot == "right" else "right"]
            if all(isinstance(self.forms.facts[other.fact], Lot) for other in others):
                return self.term(others)
        return ""

    def _quantity(self, amounts: Sequence[Amount]) -> str:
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
        measure = self.units.measure(top) if top in self.units.by_word else ""
        if (
            measure == MONEY
            and isinstance(lot, Lot)
            and {lot.word, lot.frame} & {"cost", "buy", "sell"}
        ):
            version = lot.slots.get("when", Thing())
            price = " ".join([*(() if version.noun else version.modifiers), "price"])
            return f"the {price} of each {each}"
        if each in self.units.by_word:
            is_speed = (measure, self.units.measure(each)) == ("length", "time")
            return "the speed" if is_speed else f"the {top or 'number'} per {each}"
        party = self.clauses.party_counted(lot, per.measure) if isinstance(lot, Lot) else None
        if measure in ("mass", "length", "area") and not (party and party.sort is Sort.GROUP):
            return f"the {_MEASURES[measure]} of each {each}"
        link = next((word for word in ("in", "on") if self.names.follows(word, "each")), "for")
        name = MONEY if measure == MONEY else _MEASURES.get(measure, top or "number")
        return f"the {name} {link} each {each}"


def _or_else(label: str, shorter: str) -> str:
    return label if 0 < len(label) <= _LONGEST else shorter
