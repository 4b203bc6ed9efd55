"""What each sentence was taken to mean, printed from the forms."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from core.common.errors import Span
from core.engine.lexicon.verbs import third_person
from core.engine.model.forms import (
    ASIDE,
    COUNT,
    DURATIONS,
    NUMBER,
    Amount,
    Forms,
    Lot,
    Measure,
    Mode,
    Relation,
)
from core.engine.model.graph import Paraphrase
from core.engine.units import TIMES_OF_DAY, Units
from core.engine.wording.clauses import MONEY
from core.engine.wording.labels import Labels
from core.engine.wording.names import listed
from core.engine.wording.numbers import NumberWriter

_TIMING = {
    "now": "now",
    "left": "left",
    "remain": "left",
    "remaining": "left",
    "total": "in all",
    "altogether": "in all",
}
_MEASURING = {MONEY: "cost", "mass": "weigh", "length": "measure", "volume": "hold"}
_SCENE = "set the scene"  # the sense of a verb that counts nothing
_PROPERTIES = (MONEY, *DURATIONS)  # nobody asks for "dollars of pens"
_OPERATORS = {"plus": "+", "product": "×", "quotient": "÷", "excess": "−"}
_NO_AMOUNT = "sets the scene, and counts nothing"


def read_back(forms: Forms, units: Units, *, keeps_fractions: bool = True) -> list[Paraphrase]:
    """Return each sentence with its meaning in plain words."""
    sentences = _sentences(forms)
    starts = [span.start for span in sentences]
    facts: list[list[Lot | Relation]] = [[] for _ in sentences]
    for fact in forms.facts:
        facts[max(bisect_right(starts, fact.span.start) - 1, 0)].append(fact)
    printer = _Printer(Labels(forms, units, NumberWriter(forms.text, units, keeps_fractions)))
    return [
        Paraphrase(span, printer.sentence(told, span))
        for span, told in zip(sentences, facts, strict=True)
    ]


def _sentences(forms: Forms) -> list[Span]:
    spans = [forms.words[0].span] if forms.words else [Span(0, len(forms.text))]
    for before, word in pairwise(forms.words):
        if re.search("[.?!]", forms.text[before.span.end : word.span.start]):
            spans.append(word.span)
        else:
            spans[-1] = Span(spans[-1].start, word.span.end)
    return spans


def _serves(lot: Lot, related: set[int], spans: Sequence[Span]) -> bool:
    """Say whether a lot with no number is there for a relation, or for words said otherwise."""
    is_implied = lot.whole or lot.of is not None or not lot.frame or lot.word == "scale"
    overlaps = any(span.start < lot.span.end and lot.span.start < span.end for span in spans)
    return lot.id in related or (is_implied and overlaps)


class _Printer:
    def __init__(self, labels: Labels) -> None:
        self.labels, self.clauses, self.numbers = labels, labels.clauses, labels.numbers
        self.forms = labels.forms
        self.starts = [word.span.start for word in self.forms.words]

    def sentence(self, facts: Sequence[Lot | Relation], span: Span) -> str:
        """Say the facts of one sentence, but for the lots that only serve the others."""
        end = self.forms.question.end
        asks, is_after = span.start < end <= span.end + 1, 0 < end <= span.start
        said = {
            fact.id: self._lot(fact) if isinstance(fact, Lot) else self._relation(fact)
            for fact in facts
        }
        firm = [
            f for f in facts if said[f.id] and (isinstance(f, Relation) or self.clauses.stated(f))
        ]
        spans = [fact.span for fact in firm] + [self.forms.question] * asks
        related = {
            amount.fact
            for fact in facts
            if isinstance(fact, Relation) and (said[fact.id] or fact.name not in ("each", "more"))
            for amounts in fact.slots.values()
            for amount in amounts
        }
        shown = [
            said[fact.id]
            for fact in facts
            if fact in firm or (isinstance(fact, Lot) and not _serves(fact, related, spans))
        ]
        meanings = dict.fromkeys(filter(None, [*shown, self._question() if asks else ""]))
        numbers = [(fact, self.labels.stated([Amount(fact.id, NUMBER)])) for fact in facts]
        bare = [
            f"{self.numbers.quantity(number)}{f' as {fact.label}' * bool(fact.label)}"
            for fact, number in numbers
            if number and number.span and isinstance(fact, Relation)
        ]
        if is_after and not meanings:
            return "says how to give the answer"
        is_begun = any(m.span and m.span < span for f in self.forms.facts for m in f.measures)
        if is_begun and not (meanings or bare or self.forms.lots):
            return "states a condition on the amounts"
        return "; ".join(meanings) or (f"states {listed(bare)}" if bare else _NO_AMOUNT)

    def _lot(self, lot: Lot) -> str:
        clauses, stated = self.clauses, self.clauses.stated(lot)
        is_case = lot.id == self.forms.target.fact
        is_in_question = lot.span.end > self.forms.question.start
        if lot.asked and is_case and is_in_question:
            return ""
        if not (stated or is_case) and (lot.asked or lot.verb == _SCENE):
            return ""
        amounts = [m for m in lot.measures if not clauses.party_counted(lot, m.name)]
        if not amounts and lot.frame == "see" and not lot.noun:
            return ""
        if not amounts:
            return clauses.sentence(lot, f"the {kind}" if (kind := clauses.kind(lot)) else "")
        first, *others = sorted(stated, key=lambda m: m.name != COUNT) or amounts[:1]
        if first.name == MONEY and lot.frame in ("buy", "sell") and clauses.kind(lot):
            first, others = Measure(COUNT, ""), stated
        lemmas = self._lemmas(lot.span)
        things = clauses.amount(lot, first, more="more" if lot.further and "more" in lemmas else "")
        if clauses.is_attribute(lot):
            things = self.numbers.quantity(first)
        if not lot.frame and others and not clauses.subject(lot):
            verb = _MEASURING.get(others[0].name, "go with")
            verb = third_person(verb) if first.value == 1 and " " not in verb else verb
            return f"{things} {verb} {listed([self.numbers.quantity(m) for m in others])}"
        timing = self._timing(lot, lemmas)
        words = [
            self._timed(lot, things, timing, one=first.value == 1),
            *map(clauses.besides, others),
        ]
        whole = self.forms.facts[lot.of] if lot.of is not None else None
        if isinstance(whole, Lot) and whole.span != lot.span and whole.measures and stated:
            words[-1] += f", out of {self.labels.plain(Amount(whole.id, whole.measures[0].name))}"
        return " ".join(words)

    def _timed(self, lot: Lot, things: str, timing: list[str], *, one: bool) -> str:
        if timing == ["left"]:
            return self.clauses.sentence(lot, f"{things} left".lstrip(), one=one)
        return " ".join([self.clauses.sentence(lot, things, one=one), *timing])

    def _timing(self, lot: Lot, lemmas: Sequence[str]) -> list[str]:
        """Keep the sentence's word for the moment, if the forms bear it out."""
        moment = self.labels.moments.of(lot)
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
        if relation.number or name == ASIDE:  # whatever uses its number says what that is
            return ""
        if name in ("rate", "each"):
            return self._rate(relation)
        if name in ("more", "times", "over"):
            return self._comparison(relation)
        terms = {slot: self._term(amounts) for slot, amounts in slots.items()}
        if len(terms) == 1:
            return f"{listed([*terms.values()])} is {name.replace('_', ' ')}"
        if name != "equal":
            return f"{name.replace('_', ' ')}: {listed([*terms.values()])}"
        left, right = (self.forms.facts[slots[side][0].fact] for side in ("left", "right"))
        is_case = left.id == self.forms.target.fact and self.labels.stated(slots["right"])
        if terms["left"] == terms["right"] or is_case and isinstance(left, Lot) and left.asked:
            return ""
        if isinstance(left, Lot) and isinstance(right, Lot):
            is_one_thing = left.of == right.id or left.mode is Mode.SUPPOSED
            if is_one_thing:
                return ""
            return self._compared(
                left, right, "as many {} as", f"{terms['left']} = {terms['right']}"
            )
        if (
            isinstance(left, Lot)
            and (number := self.labels.stated(slots["right"]))
            and not left.asked
        ):
            measure = number._replace(name=slots["left"][0].measure)
            if self.clauses.is_attribute(left):
                return self.clauses.sentence(left, self.numbers.quantity(number))
            return self.clauses.sentence(left, self.clauses.amount(left, measure))
        halves = (
            right.slots.get("left", ())
            if isinstance(right, Relation) and right.name == "sum"
            else ()
        )
        if len(halves) == 2 and halves[0] == halves[1] and not self.labels.stated(halves[:1]):
            return f"{terms['left']} is twice another number"
        return f"{terms['left']} = {terms['right']}"

    def _rate(self, relation: Relation) -> str:
        top, per, by = (relation.slots[slot] for slot in ("top", "per", "by"))
        number, lot = self.labels.stated(by), self.forms.facts[top[0].fact]
        if number is None:
            size, many = self.labels.stated(top), self.labels.stated(per)
            if size and many and relation.name == "each":
                return f"{self.numbers.quantity(size)} for every {self.numbers.quantity(many)}"
            return ""
        unit, _, each = number.unit.partition(" per ")
        measure = number._replace(name=top[0].measure, unit=unit)
        quantity = self.numbers.quantity(measure)
        is_untold = (
            isinstance(lot, Lot) and lot.of is None and lot.frame and not self.clauses.stated(lot)
        )
        if not isinstance(lot, Lot) or (relation.name == "each" and not is_untold):
            return f"{quantity} for each {each}".removesuffix(" ").removesuffix(" for")
        if per[0].measure == COUNT and per[0].fact == lot.id:
            each = self.clauses.kind(lot, False) or each
        elif lot.word == "cost" and (kind := self.clauses.kind(lot)):
            each = f"{each} of {kind}"
        things = quantity if per[0].measure == COUNT else self.clauses.amount(lot, measure)
        if lot.word == "cost":
            return " ".join([f"each {each} costs {quantity}", *self.clauses.circumstances(lot)])
        if not self.clauses.subject(lot) and not self.clauses.is_intransitive(lot):
            is_measured = lot.word == "measure" and measure.name in _MEASURING
            verb = (
                third_person(_MEASURING[measure.name])
                if is_measured
                else self.clauses.verb(lot, False)
            )
            return f"each {each} {verb} {things}"
        return f"{self.clauses.sentence(lot, things)} for each {each}"

    def _comparison(self, relation: Relation) -> str:
        slots, by = relation.slots, self.labels.stated(relation.slots["by"])
        left, right = (self.forms.facts[slots[side][0].fact] for side in ("left", "right"))
        is_asked = slots["by"][0] == self.forms.target
        if is_asked or by is None and relation.name == "more" and self.labels.is_part(relation):
            return ""
        size = self._term(slots["by"])
        this, that = self._term(slots["left"]), self._term(slots["right"])
        are_lots = len(slots["left"]) == len(slots["right"]) == 1
        if relation.name == "more":
            if by is None and size.startswith("the difference"):
                return f"{this} > {that}"
            plain = f"{this} = {that} + {size}"
            if self.labels.stated(slots["left"]):
                plain = f"{that} = {this} − {size}"
            if not (isinstance(left, Lot) and isinstance(right, Lot) and are_lots and by):
                return plain
            gap = self.clauses.amount(left, by._replace(name=slots["left"][0].measure))
            if left.id < right.id:
                return self._compared(left, right, f"{gap} more than", plain)
            return self._compared(right, left, f"{gap} fewer than", f"{that} = {this} − {size}")
        plain = f"{this} = {that} {'×' if relation.name == 'times' else '÷'} {size}"
        if relation.name == "times" and (share := self.labels.share(slots["by"])):
            plain = f"{this} = {share} {that}"
            is_event = isinstance(left, Lot) and left.frame and not self.clauses.is_state(left)
            if (
                is_event
                and isinstance(left, Lot)
                and (slots["left"][0].measure != MONEY or left.noun == MONEY)
            ):
                plain = self.clauses.sentence(left, f"{share} {that}")
        if not (isinstance(left, Lot) and isinstance(right, Lot) and are_lots and by):
            return plain
        if left.slots == right.slots and self.clauses.is_state(left):
            done = "multiplied" if relation.name == "times" else "divided"
            things, is_counted = self._measured(left)
            holder = self.clauses.subject(left)
            owner = self.labels.names.possessive(holder) if holder else "the"
            return f"{owner} {things} {'are' if is_counted else 'is'} {done} by {size}"
        if relation.name == "over" or by.unit or left.of is not None or right.asked:
            return plain
        return self._compared(left, right, f"{size} times as many {{}} as", plain)

    def _measured(self, lot: Lot) -> tuple[str, bool]:
        """Name a lot's things, by their unit if its words do, and say if that is a plural."""
        measure, kind = next(iter(lot.measures), Measure(COUNT, "")), self.clauses.kind(lot)
        if measure.name != COUNT and measure.unit in self._lemmas(lot.span):
            return measure.unit if kind in ("", MONEY) else f"{measure.unit} of {kind}", True
        is_counted = self.labels.names.is_counted(lot.noun)
        return self.clauses.kind(lot, is_counted), is_counted

    def _compared(self, left: Lot, right: Lot, words: str, otherwise: str) -> str:
        """Say "Bo has 3 cards more than Ann has", if both sides are of the same things."""
        clauses, (kind, is_counted) = self.clauses, self._measured(left)
        subjects = clauses.subject(left), clauses.subject(right)
        is_alike = left.slots.get("what") == right.slots.get("what") and left.frame == right.frame
        if not (is_alike and kind and all(subjects)) or clauses.is_attribute(left):
            return otherwise
        words = words if is_counted else words.replace("many", "much")
        *amount, link = words.replace("{}", kind).split(" ")
        return f"{clauses.sentence(left, ' '.join(amount))} {link} {clauses.sentence(right, '')}"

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
        unit = f", in {forms.unit}" * (is_measured and forms.unit not in TIMES_OF_DAY)
        if isinstance(lot, Relation):
            return f"find {self.labels.term([target])}{unit}"
        what, lemmas = lot.slots.get("what"), self._lemmas(forms.question)
        is_money = what is not None and what.noun == MONEY
        is_bare = not (lot.frame or clauses.subject(lot))
        if is_bare and target.measure == COUNT:
            return f"find {self.labels.label(target)}"
        is_property = is_bare or target.measure in _PROPERTIES and not is_money
        if clauses.is_attribute(lot) or is_property:
            return f"what is {self.labels.label(target)}{unit}"
        if target.measure == COUNT:
            wanted = f"many {clauses.kind(lot, True) or forms.unit}"
        elif is_money and forms.unit not in lemmas:
            wanted = "much money"
        else:
            wanted = clauses.amount(lot, Measure(target.measure, forms.unit), "many")
        rest = self._timed(lot, "", self._timing(lot, lemmas), one=wanted == "much money")
        return " ".join([f"how {wanted} {rest}", *self.labels.given(lot, target.measure)])
