"""What an answer rests on, and how any other fact of the story stands to that."""

from core.common.closure import reachable
from core.engine.model.forms import (
    ENDS,
    NUMBER,
    PARTIES,
    TALLY,
    Lot,
    Measure,
    Mode,
    Relation,
    Sort,
    Thing,
)
from core.engine.model.proof import Proof, support
from core.engine.rules.equations import Derivation

_SCALING = ("rate", "each", "full", "enough", "over_full")  # the relations that apply a rate


class Support:
    """The facts behind an answer.

    Attributes:
        unused: The spans of the numbers on which the answer does not rest.
        used: The ids of the facts on which it does.
        behind: One lot of each description among those facts.
        kinds: The things of those lots.
        scopes: The things that the rates behind the answer are of.
        singled: The nouns of which the question asks for just one, as in "in each basket".
        is_echo: Whether the answer only repeats one number of the text.
        is_sum: Whether it only adds and subtracts what was really held or done.
    """

    def __init__(self, derivation: Derivation, proof: Proof) -> None:
        self.derivation, self.forms, self.totals = derivation, derivation.forms, derivation.totals
        self.overlaps, self.lexicon = self.totals.overlaps, self.totals.overlaps.lexicon
        self.answer = proof.answer
        self.unused = frozenset(proof.irrelevant)
        used = support(derivation.graph, proof.steps)
        self.used = {amount.fact for amount, n in derivation.quantities.items() if n in used}
        self.rates = [f for f in self.forms.facts if isinstance(f, Relation) and f.name == "rate"]
        scopes = {r.slots["top"][0].fact for r in self.rates if r.slots["by"][0].fact in self.used}
        behind = (lot for lot in self.totals.lots.values() if lot.id in self.used)
        self.behind = list({_description(lot): lot for lot in behind}.values())  # one of each
        self.scopes = [self.totals.lots[n].slots.get("what") for n in sorted(scopes)]
        self.kinds = list(dict.fromkeys(lot.slots.get("what") for lot in self.behind))
        self.singled = self._singled()
        self.stated = {m.span for fact in self.forms.facts for m in stated_in(fact)}
        self.is_echo = self._is_echo()
        self.is_sum = not self.is_echo and self._only_adds()

    def _is_echo(self) -> bool:
        """Say whether the answer rests on one number, or on that and a factor of 1."""
        steps = {a.fact for r in self.forms.relations for a in r.slots.get("precision", ())}
        told = (fact for fact in self.forms.facts if fact.id not in steps)  # a rounded echo is one
        spent = [m for fact in told for m in stated_in(fact) if m.span not in self.unused]
        is_once = len(spent) == 2 and {m.value for m in spent} == {1, self.answer}
        return len(spent) < 2 or is_once and not any(m.name == NUMBER for m in spent)

    def _only_adds(self) -> bool:
        """Say whether the answer is a total of what was really held or done, with no rate."""
        factors = {r.slots["by"][0].fact for r in self.forms.relations if r.name in _SCALING}
        is_real = all(lot.mode is Mode.ACTUAL or lot.asked and not lot.frame for lot in self.behind)
        is_judged = any(lot.asked and lot.whole for lot in self.behind)
        return is_real and is_judged and factors.isdisjoint(self.used)

    def _singled(self) -> set[str]:
        """Return the measures that the question sets to a one which the text does not write."""
        relations = self.forms.relations
        ones = {r.id for r in relations if r.number and r.number.value == 1 and not r.number.span}
        equal = [r for r in relations if r.name == "equal" and r.slots["right"][0].fact in ones]
        cases = {lot.id for lot in self.totals.lots.values() if lot.asked and lot.id in self.used}
        return {left.measure for r in equal for left in r.slots["left"] if left.fact in cases}

    def reminders(self) -> set[int]:
        """Return the numbers that are only borne out: "12 inches in a foot", "the two items"."""
        found = set[int]()
        for relation in (r for r in self.forms.relations if r.name == "equal"):
            sides = [self.forms.facts[n] for n in members(relation)]
            given = [s.number for s in sides if isinstance(s, Relation) and s.name == NUMBER]
            units = {
                m.unit for m in given if m and m.value and m.unit in self.lexicon.units.by_word
            }
            is_asked = all(side.span.start >= self.forms.question.start for side in sides)
            is_tally = is_asked and any(isinstance(s, Lot) and s.whole and s.frame for s in sides)
            if len(sides) == 2 and (len(units) == 2 or is_tally and self.is_sum):
                found.update(members(relation))
        return found

    def is_measured(self, measure: str) -> bool:
        """Say whether the answer rests on a total of some measure."""
        return any(lot.asked and lot.measure(measure) or lot.noun == measure for lot in self.behind)

    def is_of_prices(self) -> bool:
        """Say whether the answer rests only on prices and on what is bought or sold."""
        gaps = [r.slots["by"][0] for r in self.forms.relations if r.name == "more"]
        is_of_trade = self.forms.target in gaps or any(lot.frame for lot in self.behind)
        return is_of_trade and all(
            "trade" in self.traits(lot) or not lot.frame for lot in self.behind
        )

    def is_moot(self, lot: Lot) -> bool:
        """Say whether what did not happen is nobody's work, or a coming that nothing asks about."""
        is_other = all(t.frame != lot.frame and t.id not in self.totals.held for t in self.behind)
        return (
            lot.frame == "work"
            and "when" not in lot.slots
            or is_other
            and "arrives" in self.traits(lot)
        )

    def unused_in(self, fact: Lot | Relation) -> list[Measure]:
        """Return the stated measures of a fact on which the answer does not rest."""
        return [measure for measure in stated_in(fact) if measure.span in self.unused]

    def is_in_question(self, fact: Lot | Relation) -> bool:
        """Say whether a fact is added in or after the question, and so is told for its sake."""
        question = self.forms.question
        opening = min(filter(None, self.stated), default=question)
        is_added = fact.span.start >= question.start > opening.start or fact.span == question
        return (
            is_added
            or isinstance(fact, Lot)
            and fact.asked
            and (fact.of is None or not self.is_sum)
        )

    def joined(self) -> set[int]:
        """Return the facts that some chain of equations joins to the answer."""
        graph, links = self.derivation.graph, dict[int, list[int]]()
        for operation in graph.operations:
            for quantity in operation.quantities:
                links.setdefault(quantity, []).append(~operation.id)
        near = reachable(
            [graph.target],
            lambda n: links.get(n, ()) if n >= 0 else graph.operations[~n].quantities,
        )
        return {amount.fact for amount, n in self.derivation.quantities.items() if n in near}

    def is_of_interest(self, kind: Thing | None) -> bool:
        """Say whether things of a kind may be, or be inside, things that the answer rests on."""
        if kind is None:
            return None in self.kinds
        return any(
            not self.overlaps.apart(kind, known) or self.packs(known, kind)
            for known in self.kinds
            if known
        )

    def packs(self, known: Thing, kind: Thing) -> bool:
        """Say whether a kind of package holds the other kind, or holds what that holds."""
        is_package = [self.lexicon.fits(thing.noun, "packaging") for thing in (known, kind)]
        inside = kind.modifiers if is_package[1] and kind.noun != known.noun else (kind.noun,)
        is_piece = is_package[1] and self.lexicon.fits(known.noun, "container")
        return (is_package[0] or is_piece) and not set(inside).isdisjoint(known.modifiers)

    def is_anothers(self, lot: Lot) -> bool:
        """Say whether a lot is of someone who has a name, and takes no part in the answer."""
        parties = [lot.slots[slot] for slot in PARTIES if slot in lot.slots]
        known = {other.slots.get(slot) for other in self.behind for slot in ("who", "holder")}
        return bool(parties) and all(is_named(party) and party not in known for party in parties)

    def differs(self, lot: Lot, other: Lot) -> bool:
        """Say whether some slot that two lots both have sets them apart."""
        return any(
            self.overlaps.apart(value, other.slots[slot])
            for slot, value in lot.slots.items()
            if slot in other.slots and slot not in ENDS
        )

    def is_parallel(self, lot: Lot) -> bool:
        """Say whether a lot differs in a slot from each lot of its kind behind the answer."""
        what = lot.slots.get("what")
        return self.is_anothers(lot) or all(
            self.differs(lot, other)
            for other in self.behind
            if what == other.slots.get("what")
            or not self.overlaps.apart(what, other.slots.get("what"))
        )

    def is_near(self, lot: Lot) -> bool:
        """Say whether a lot is of things that the answer rests on, or does not say of what."""
        what = lot.slots.get("what")
        is_open = what is None and not stated_in(lot) and "idle" not in self.traits(lot)
        return is_open or self.is_of_interest(what)

    def traits(self, lot: Lot) -> frozenset[str]:
        return self.lexicon.verbs.frames[lot.frame].traits if lot.frame else frozenset()


def stated_in(fact: Lot | Relation) -> list[Measure]:
    """Return the measures of a fact whose numbers are in the text."""
    if isinstance(fact, Lot):
        return [measure for measure in fact.measures if measure.span]
    return [fact.number] if fact.number and fact.number.span and fact.name != TALLY else []


def _description(lot: Lot) -> tuple[object, ...]:
    """Return a key that is equal for lots which differ only in their numbers and moments."""
    measures = [(measure.name, measure.span is None) for measure in lot.measures]
    return lot.frame, lot.word, lot.mode, lot.asked, lot.whole, *lot.slots.items(), *measures


def members(relation: Relation) -> list[int]:
    """Return the ids of the facts that a relation ties together."""
    return [amount.fact for amounts in relation.slots.values() for amount in amounts]


def is_named(party: Thing) -> bool:
    return party.sort is Sort.PERSON and bool(party.name)
