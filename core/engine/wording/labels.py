"""A noun phrase for each amount of a story, such as "the pens that Ann buys"."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from core.engine.model.forms import (
    COUNT,
    ENDS,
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
from core.engine.wording.clauses import MONEY, Clauses, gerund
from core.engine.wording.names import is_plural, listed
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
    "enough": "the number of {unit} needed",
    "full": "the number of whole {unit}",
    "over_full": "the {unit} left over",
}
_ANY = "*"  # stands for every noun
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
                self._labels[amount] = (
                    f"{self.plain(amount)} {self.moment(fact) or self._turn(fact)}".rstrip()
                )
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
        if lot.asked or not subject:
            rest += self.given(lot, amount.measure)
        if _MEASURES.get(amount.measure) == "time" and subject and not clauses.is_state(lot):
            takes = f"{self.names.party(subject)} take{'s' * (not is_plural(subject))}"
            what = f"the {things}" * bool(measure)
            return " ".join(
                filter(None, ["the time that", takes, "to", clauses.base(lot), what, *rest])
            )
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
        number = self.stated(amounts)
        return self.numbers.quantity(number) if number else self.label(amounts[0])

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

    def given(self, lot: Lot, asked: str) -> list[str]:
        """Return the phrases for the case that a question puts: "in 2 weeks"."""
        found = []
        for measure in lot.measures:
            number = self._number_of(lot, measure)
            is_given = number is not measure or measure in self.clauses.stated(lot)
            if is_given and measure.name not in (asked, COUNT):
                found.append(self.clauses.besides(number))
        return found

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
        for fact in self.forms.facts:
            for slot, amounts in fact.slots.items() if isinstance(fact, Relation) else ():
                for amount in amounts:
                    roles.setdefault(amount, []).append((fact, slot))
        return roles

    @cached_property
    def _changes(self) -> dict[tuple[Thing | None, str], list[Lot]]:
        """The events that move things, by each end and by noun. None is any end."""
        changes: dict[tuple[Thing | None, str], list[Lot]] = {}
        lots = (fact for fact in self.forms.facts if isinstance(fact, Lot))
        for lot in sorted(lots, key=lambda lot: lot.at):
            is_summary = lot.whole and lot.asked or lot.of is not None and lot.measure(MONEY)
            if lot.mode is Mode.ACTUAL and not is_summary and not self.clauses.is_state(lot):
                nouns = {_ANY, _noun(lot), *[MONEY] * (lot.frame in ("buy", "sell"))}
                ends = {lot.slots[end] for end in ("source", "goal", "holder") if end in lot.slots}
                for end in (*ends, None) if ends else ():
                    for noun in nouns:
                        changes.setdefault((end, noun), []).append(lot)
        return changes

    @cached_property
    def _alike(self) -> dict[object, list[int]]:
        """The told lots that would have one label, by their verb and slots."""
        alike: dict[object, list[int]] = {}
        for lot in self.forms.facts:
            if isinstance(lot, Lot) and not (lot.whole or lot.asked):
                alike.setdefault(_likeness(lot), []).append(lot.id)
        return alike

    @cached_property
    def _told(self) -> set[str]:
        return {_noun(lot) for lot in self.forms.facts if isinstance(lot, Lot) and not lot.asked}

    def _turn(self, lot: Lot) -> str:
        """Tell apart events that are told alike: "the first time", "in all"."""
        if self.clauses.is_state(lot) or len(alike := self._alike.get(_likeness(lot), [])) < 2:
            return ""
        if lot.whole or lot.asked:
            return "in all" * lot.whole
        position = bisect_left(alike, lot.id)
        return f"the {_ORDINALS[position]} time" if len(alike) <= len(_ORDINALS) else ""

    def _number_of(self, lot: Lot, measure: Measure) -> Measure:
        """Return a measure with the number that the text sets it equal to, if there is one."""
        equals = (r for r, _ in self.roles(Amount(lot.id, measure.name)) if r.name == "equal")
        number = next(filter(None, (self.stated(equal.slots["right"]) for equal in equals)), None)
        return number._replace(name=measure.name) if number else measure

    def _changes_to(self, lot: Lot) -> list[Lot]:
        holder, noun = lot.slots.get("holder"), _noun(lot)
        noun = (
            noun if noun in self._told or noun == MONEY else _ANY
        )  # "animals", after cows and pigs
        found = self._changes.get((holder, noun), [])
        is_person = holder and holder.sort is Sort.PERSON
        return found if found or is_person else self._changes.get((None, noun), [])

    def _after(self, stock: Lot, change: Lot) -> str:
        clauses = self.clauses
        is_own = "who" in change.slots and change.slots["who"] == stock.slots.get("holder")
        if is_own and (words := clauses.as_told(change)):
            return f"after {words}"
        measure = next(iter(clauses.stated(change)), None)
        things = clauses.amount(change, measure) if measure else f"the {clauses.kind(change)}"
        if measure and measure.name == MONEY and _noun(change) not in (MONEY, ""):
            things = f"the {clauses.kind(change)}"
        if is_own:
            return " ".join(
                ["after", gerund(clauses.base(change)), things, *clauses.circumstances(change)]
            )
        return f"after {clauses.sentence(change, things, one=bool(measure and measure.value == 1))}"

    def _things(self, lot: Lot, measure: str) -> tuple[str, str]:
        """Return the words for a measure, such as "the cost of", and for the things measured."""
        kind, noun = self.clauses.kind(lot), _noun(lot)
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
        unit = relation.number.unit if relation.number else ""
        terms = {slot: self.term(amounts) for slot, amounts in relation.slots.items()}
        if relation.name == "sum":
            *firsts, last = relation.slots["left"]
            is_added = firsts and self.stated([last])
            return f"{self.term(firsts)} plus {self.term([last])}" if is_added else terms["left"]
        if relation.name == "excess":
            wanted = self.forms.facts[relation.slots["left"][0].fact]
            if isinstance(wanted, Lot) and wanted.mode is Mode.REQUIRED:
                return f"the {self.clauses.kind(wanted) or 'amount'} still needed"
            if self.is_part(relation):
                is_other = isinstance(wanted, Lot) and unit not in (
                    "",
                    self.units.plural(_noun(wanted)),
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
            return f"the {relation.name.replace('_', ' ')}"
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
        if relation.name == TALLY and (position := slots[slot].index(amount)) < len(_ORDINALS):
            return f"the {_ORDINALS[position]} number"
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
        if measure in ("mass", "length", "area"):
            return f"the {_MEASURES[measure]} of each {each}"
        link = next((word for word in ("in", "on") if self.names.follows(word, "each")), "for")
        return f"the {MONEY if measure == MONEY else _MEASURES.get(measure, top or 'number')} {link} each {each}"


def _likeness(lot: Lot) -> object:
    return lot.word, lot.mode, *(item for item in lot.slots.items() if item[0] not in ENDS)


def _noun(lot: Lot) -> str:
    return what.noun if (what := lot.slots.get("what")) else ""


def _or_else(label: str, shorter: str) -> str:
    return label if 0 < len(label) <= _LONGEST else shorter
