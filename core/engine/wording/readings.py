"""What each sentence was taken to mean, printed from the forms."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.engine.model.forms import COUNT, NUMBER, Amount, Forms, Lot, Measure, Mode, Relation
from core.engine.model.graph import Reading
from core.engine.units import Units
from core.engine.wording.clauses import MONEY
from core.engine.wording.labels import Labels
from core.engine.wording.names import is_plural, listed
from core.engine.wording.numbers import Numbers
from core.model.errors import Span

_TIMING = {
    "now": "now",
    "left": "left",
    "remain": "left",
    "remaining": "left",
    "total": "in all",
    "altogether": "in all",
}
_LINKS = {MONEY: "for", "time": "in", "days": "in", "calendar": "in", "length": "over"}
_OPERATORS = {"product": "×", "quotient": "÷", "excess": "−"}
_SAID_BY_THEIR_USERS = (
    NUMBER,
    "tally",
    "sum",
    "difference",
    "enough",
    "full",
    "over_full",
    *_OPERATORS,
)
_NO_AMOUNT = "sets the scene, and counts nothing"


def read_back(forms: Forms, units: Units, *, keeps_fractions: bool = True) -> list[Reading]:
    """Return each sentence with its meaning in plain words."""
    sentences = _sentences(forms)
    starts = [span.start for span in sentences]
    meanings: list[list[str]] = [[] for _ in sentences]
    labels = Labels(forms, units, Numbers(forms.text, units, keeps_fractions))
    for span, meaning in _Printer(labels).meanings():
        meanings[bisect_right(starts, span.start) - 1].append(meaning)
    return [
        Reading(span, "; ".join(dict.fromkeys(said)) or _NO_AMOUNT)
        for span, said in zip(sentences, meanings, strict=True)
    ]


def _sentences(forms: Forms) -> list[Span]:
    spans = [forms.words[0].span] if forms.words else [Span(0, len(forms.text))]
    for before, word in pairwise(forms.words):
        if re.search("[.?!]", forms.text[before.span.end : word.span.start]):
            spans.append(word.span)
        else:
            spans[-1] = Span(spans[-1].start, word.span.end)
    return spans


class _Printer:
    def __init__(self, labels: Labels) -> None:
        self.labels, self.clauses, self.numbers = labels, labels.clauses, labels.numbers
        self.forms = labels.forms
        self.starts = [word.span.start for word in self.forms.words]

    def meanings(self) -> Iterator[tuple[Span, str]]:
        forms = self.forms
        for fact in forms.facts:
            if said := self._lot(fact) if isinstance(fact, Lot) else self._relation(fact):
                yield fact.span, said
        if forms.question.end:
            yield forms.question, self._question()

    def _lot(self, lot: Lot) -> str:
        """Say a lot, unless it is only there for a relation or a question to speak of."""
        stated = [measure for measure in lot.measures if measure.value is not None]
        amounts = [Amount(lot.id, measure.name) for measure in lot.measures]
        is_spoken_of = (
            lot.asked
            or lot.word == "scale"
            or any(
                relation.span.start < lot.span.end and lot.span.start < relation.span.end
                for amount in amounts
                for relation, _ in self.labels.roles(amount)
                if self._relation(relation)
            )
        )
        if (
            lot.frame == "figure"
            or not stated
            and (is_spoken_of or lot.of is not None and not lot.word)
        ):
            return ""
        if not lot.measures:
            return self.clauses.sentence(lot, self.clauses.kind(lot))
        first, *others = sorted(stated, key=lambda m: m.name != COUNT) or lot.measures[:1]
        if first.name == MONEY and lot.frame in ("buy", "sell") and self.clauses.kind(lot):
            first, others = Measure(COUNT, ""), stated
        lemmas = self._lemmas(lot.span)
        more = "more" if lot.further and "more" in lemmas else ""
        things = self.clauses.amount(lot, first, more=more)
        if self.clauses.is_attribute(lot):
            things = self.numbers.quantity(first)
        words = [self.clauses.sentence(lot, things, one=first.value == 1)]
        words += [f"{_LINKS.get(m.name, 'with')} {self.numbers.quantity(m)}" for m in others]
        if lot.of is not None and isinstance(whole := self.forms.facts[lot.of], Lot):
            words += [
                f"among {self.labels.plain(Amount(whole.id, m.name))}"
                for m in whole.measures[:1]
                if whole.span != lot.span
            ]
        return " ".join([*words, *self._timing(lot, lemmas)])

    def _timing(self, lot: Lot, lemmas: Sequence[str]) -> list[str]:
        """Keep the sentence's word for the moment, if the forms bear it out."""
        moment = self.labels.moment(lot)
        if moment == "at first" and (lot.asked or {"start", "first", "originally"} & {*lemmas}):
            return [moment]
        words = [_TIMING[lemma] for lemma in lemmas if lemma in _TIMING]
        words += ["in all"] * (("in", "all") in pairwise(lemmas))
        is_now = self.clauses.is_state(lot) and moment in ("", "now")
        return [word for word in words if is_now or word == "in all"][:1]

    def _lemmas(self, span: Span) -> list[str]:
        first, last = (bisect_right(self.starts, at - 1) for at in span)
        return [word.text.lower() for word in self.forms.words[first:last]]

    def _relation(self, relation: Relation) -> str:
        name, slots = relation.name, relation.slots
        if name in _SAID_BY_THEIR_USERS:
            return ""
        if name in ("rate", "each"):
            return self._rate(relation)
        if name in ("more", "times", "over"):
            return self._comparison(relation)
        terms = {slot: self._term(amounts) for slot, amounts in slots.items()}
        if name != "equal":
            return f"{name}: {', '.join(f'{slot} is {term}' for slot, term in terms.items())}"
        left, right = (self.forms.facts[slots[side][0].fact] for side in ("left", "right"))
        if isinstance(left, Lot) and isinstance(right, Lot):
            is_one_thing = (
                left.of == right.id or left.mode is Mode.SUPPOSED or left.frame == "figure"
            )
            if is_one_thing or terms["left"] == terms["right"]:
                return ""
            return self._compared(
                left, right, "as many {} as", f"{terms['left']} = {terms['right']}"
            )
        if isinstance(left, Lot) and (number := self._stated(slots["right"])) and not left.asked:
            measure = number._replace(name=slots["left"][0].measure)
            if self.clauses.is_attribute(left):
                return self.clauses.sentence(left, self.numbers.quantity(number))
            return self.clauses.sentence(left, self.clauses.amount(left, measure))
        return f"{terms['left']} = {terms['right']}"

    def _rate(self, relation: Relation) -> str:
        top, per, by = (relation.slots[slot] for slot in ("top", "per", "by"))
        number, lot = self._stated(by), self.forms.facts[top[0].fact]
        if number is None:
            size, many = self._stated(top), self._stated(per)
            if size and many and relation.name == "each":
                return f"{self.numbers.quantity(size)} for every {self.numbers.quantity(many)}"
            return ""
        unit, _, each = number.unit.partition(" per ")
        measure = number._replace(name=top[0].measure, unit=unit)
        quantity = self.numbers.quantity(measure)
        if not isinstance(lot, Lot) or relation.name == "each":
            return f"{quantity} for each {each}".removesuffix(" ").removesuffix(" for")
        if per[0].measure == COUNT:
            each = self.clauses.kind(lot, False) or each
        elif lot.frame == "cost" and (kind := self.clauses.kind(lot)):
            each = f"{each} of {kind}"
        things = quantity if per[0].measure == COUNT else self.clauses.amount(lot, measure)
        if lot.frame == "cost":
            return " ".join([f"each {each} costs {quantity}", *self.clauses.circumstances(lot)])
        if not self.clauses.subject(lot) and not self.clauses.is_intransitive(lot):
            verb = "measures" if lot.frame == "measure" else self.clauses.verb(lot, False)
            return f"each {each} {'weighs' if measure.name == 'mass' else verb} {things}"
        return f"{self.clauses.sentence(lot, things)} for each {each}"

    def _comparison(self, relation: Relation) -> str:
        slots, by = relation.slots, self._stated(relation.slots["by"])
        left, right = (self.forms.facts[slots[side][0].fact] for side in ("left", "right"))
        is_asked = slots["by"][0] == self.forms.target
        if (
            is_asked
            or by is None
            and relation.name == "more"
            and isinstance(right, Lot)
            and right.of == left.id
        ):
            return ""
        size = self._term(slots["by"])
        this, that = self._term(slots["left"]), self._term(slots["right"])
        are_lots = len(slots["left"]) == len(slots["right"]) == 1
        if relation.name == "more":
            if by is None and size.startswith("the difference"):
                return f"{this} > {that}"
            plain = f"{this} = {that} + {size}"
            if not (isinstance(left, Lot) and isinstance(right, Lot) and are_lots and by):
                return plain
            gap = (
                "{}" if slots["left"][0].measure == COUNT else self.numbers.unit(by.unit, by.value)
            )
            gap = f"{self.numbers.stated(by)} {gap}"
            if left.id < right.id:
                return self._compared(left, right, f"{gap} more than", plain)
            return self._compared(right, left, f"{gap} fewer than", f"{that} = {this} − {size}")
        plain = f"{this} = {that} {'×' if relation.name == 'times' else '÷'} {size}"
        if not (isinstance(left, Lot) and isinstance(right, Lot) and are_lots and by):
            return plain
        if left.slots == right.slots and self.clauses.is_state(left):
            done = "multiplied" if relation.name == "times" else "divided"
            return f"{self.labels.plain(slots['left'][0])} are {done} by {size}"
        if relation.name == "over" or by.unit or left.of is not None or right.asked:
            return plain
        return self._compared(left, right, f"{size} times as many {{}} as", plain)

    def _compared(self, left: Lot, right: Lot, words: str, otherwise: str) -> str:
        """Say "Bo has 3 cards more than Ann has", if both sides are of the same things."""
        clauses, kind = self.clauses, self.clauses.kind(left, None)
        subjects = clauses.subject(left), clauses.subject(right)
        is_alike = left.slots.get("what") == right.slots.get("what") and left.frame == right.frame
        if not (is_alike and kind and all(subjects)) or clauses.is_attribute(left):
            return otherwise
        if kind == MONEY and "as many" in words:
            kind = next((m.unit for m in left.measures if m.unit), kind)
        *amount, link = words.format(kind).split(" ")
        return f"{clauses.sentence(left, ' '.join(amount))} {link} {clauses.sentence(right, '')}"

    def _stated(self, amounts: Sequence[Amount]) -> Measure | None:
        fact = self.forms.facts[amounts[0].fact]
        number = fact.number if isinstance(fact, Relation) and len(amounts) == 1 else None
        return number if number and number.value is not None else None

    def _term(self, amounts: Sequence[Amount], *, is_inner: bool = False) -> str:
        """Say what a slot holds. Arithmetic is written with its signs, so that its order shows."""
        fact = self.forms.facts[amounts[0].fact]
        if len(amounts) > 1:
            words = " + ".join(self._term([amount]) for amount in amounts)
        elif isinstance(fact, Relation) and fact.name == "sum":
            return self._term(fact.slots["left"], is_inner=is_inner)
        elif isinstance(fact, Relation) and fact.name in _OPERATORS:
            sides = (self._term(fact.slots[side], is_inner=True) for side in ("left", "right"))
            words = f" {_OPERATORS[fact.name]} ".join(sides)
        else:
            return self.labels.term(amounts)
        return f"({words})" if is_inner else words

    def _question(self) -> str:
        forms, clauses = self.forms, self.clauses
        target, lot = forms.target, forms.facts[forms.target.fact]
        is_measured = forms.unit.partition(" per ")[0] in self.labels.units.by_word
        if isinstance(lot, Relation) or clauses.is_attribute(lot) or lot.frame == "figure":
            return f"what is {self._term([target])}" + f", in {forms.unit}" * is_measured
        what = lot.slots.get("what")
        if target.measure == COUNT:
            wanted = f"many {clauses.kind(lot, True) or forms.unit}"
        elif what and what.noun == MONEY and forms.unit not in self._lemmas(forms.question):
            wanted = "much money"
        elif target.measure == MONEY and what and what.noun != MONEY:
            return f"what is {self._term([target])}, in {forms.unit}"
        else:
            wanted = clauses.amount(lot, Measure(target.measure, forms.unit), "many")
        if clauses.is_intransitive(lot):
            rest = clauses.sentence(lot, "")
        else:
            rest = clauses.sentence(lot, "", one=wanted == "much money")
        return " ".join([f"how {wanted} {rest}", *self._timing(lot, self._lemmas(forms.question))])
