"""Noun phrases that name amounts: "the price of a hat", "twice a number", "the sum of their ages"."""

from core.engine.model.forms import NUMBER, Amount, Measure, Sort, Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.amounts import Amounts
from core.engine.reading.phrases import ASKED, is_each, measure_of, role, without
from core.model.errors import MisreadingError, Span, ambiguous, unsupported

_OPERATIONS = ("sum", "excess", "product", "quotient", "difference")
_STEPS = {"even": 2, "odd": 2}
_LONGEST_RUN = 50  # of consecutive numbers


class Terms:
    def __init__(self, amounts: Amounts) -> None:
        self.amounts, self.story, self.lexicon = amounts, amounts.story, amounts.lexicon
        self.cast, self.kinds = amounts.cast, amounts.kinds
        self.unknowns: list[Amount] = []  # the numbers of a puzzle
        self.is_ordered = False  # whether they are known to rise
        self.outcome: Amount | None = None  # of the last step of a calculation

    def is_term(self, phrase: Phrase) -> bool:
        """Say whether a phrase names an amount, and not a thing."""
        noun, lexicon = phrase.noun, self.lexicon
        if (
            "operator" in phrase.marks
            or "ATTRIBUTE" in lexicon.terminals(noun)
            or noun in ("number", "integer")
        ):
            return True
        if not noun and (phrase.factor or phrase.number) and phrase.of:
            return self.is_term(phrase.of) or bool(
                phrase.of.number and not phrase.of.determiner and not phrase.of.owner
            )
        if noun == "percent" and phrase.of:
            return self.is_term(revised(phrase, noun=""))
        is_bare = not noun and not phrase.of and phrase.number is not None and not self.kinds.known
        is_picked = not noun and "ones" in phrase.marks and bool(self.unknowns)
        return (
            is_bare
            or is_picked
            or lexicon.fits(noun, "amount")
            or lexicon.fits(noun, "result")
            or (not noun and "total" in phrase.marks)
        )

    def of(self, phrase: Phrase, fact: Fact, unit: str = "") -> Amount:
        """Return the amount that a phrase names. `fact` lends its tense and its other phrases."""
        story, noun, span = self.story, phrase.noun, phrase.span
        if (
            phrase.others
            and phrase.of
            and not phrase.of.others
            and not self.is_term(phrase.others[0])
            or phrase.others
            and phrase.of
            and noun in _OPERATIONS
            and not phrase.of.others
        ):
            phrase = revised(phrase, others=(), of=revised(phrase.of, others=phrase.others))
        if phrase.others:
            raise MisreadingError("these do not make one amount", span)
        standard = role(phrase, "than") or (role(fact, "than") if phrase is fact.subject else None)
        if standard and standard.phrase and {"more", "fewer"} & set(phrase.marks):
            gap = revised(phrase, roles=(), marks=())
            if gap.number and gap.number.value < 1 and not (gap.noun or gap.of):
                raise ambiguous("this may be a fraction of the other amount, or of one", span)
            right = self.of(standard.phrase, fact, unit)
            return self._operate(
                "sum" if "more" in phrase.marks else "excess",
                right,
                self.of(gap, fact, story.unit_of(right)),
                span,
            )
        if "of one" in phrase.marks and phrase.number and noun == "number":
            return self._operate(
                "product",
                self._unknown(revised(phrase, number=None, marks=())),
                story.number(phrase.number),
                span,
            )
        if phrase.number and phrase.of and phrase.of.noun == "number" and phrase.of.plural:
            return self._unknown(phrase)
        if phrase.factor and phrase.of and not phrase.marks:
            return self._operate(
                "product", self.of(phrase.of, fact, unit), story.number(phrase.factor), span
            )
        if (
            phrase.number
            and (not noun or noun in self.lexicon.units.by_word)
            and not phrase.marks
            and not phrase.attribute
        ):
            return self._numeral(phrase, fact, unit)
        if noun in _OPERATIONS and (phrase.of or role(phrase, "between", "among") or phrase.owner):
            return self._operation(phrase, fact)
        if self.lexicon.fits(noun, "result") and self.outcome:
            return self.outcome
        if "ATTRIBUTE" in self.lexicon.terminals(noun):
            return self._attribute(phrase, fact)
        is_unknown = (
            noun in ("number", "integer", "")
            and not phrase.owner
            or noun == "number"
            and bool(self.unknowns)
        )
        if (
            is_unknown
            and (
                phrase.of is None
                or phrase.of.noun in ("number", "integer")
                or not phrase.of.noun
                and self.unknowns
            )
            and "total" not in phrase.marks
        ):
            return self._unknown(phrase)
        return self._count(phrase, fact)

    def _numeral(self, phrase: Phrase, fact: Fact, unit: str) -> Amount:
        assert phrase.number
        story, units = self.story, self.lexicon.units
        own = units.by_word[phrase.noun].plural if phrase.noun else ""
        if phrase.of and (not own or own == "percent"):
            if not own and phrase.number.value >= 1 and phrase.number.value.denominator == 1:
                raise unsupported("a whole number of an amount", phrase.span)
            return self._operate(
                "product",
                self.of(phrase.of, fact, unit),
                story.number(phrase.number, own),
                phrase.span,
            )
        if phrase.of or phrase.modifiers:
            raise unsupported("this amount in an equation", phrase.span)
        return story.number(
            phrase.number, own or unit, signed=not (own or unit) or own == "degrees"
        )

    def _operate(self, name: str, left: Amount, right: Amount, span: Span) -> Amount:
        units = [self.story.unit_of(amount) for amount in (left, right)]
        if name in ("sum", "excess") and units[1] == "percent" != units[0]:  # "20% more than 50"
            right, units[1] = self._operate("product", left, right, span), units[0]
        unit = units[0] or units[1] * (name != "quotient" and units[1] != "percent")
        if name == "quotient" and units[1]:
            unit = ""
        slots = {"left": (left, right)} if name == "sum" else {"left": left, "right": right}
        return self.story.relate(
            name, span, Measure(NUMBER, unit), signed=not unit, whole=False, **slots
        )

    def _operation(self, phrase: Phrase, fact: Fact) -> Amount:
        between = role(phrase, "between", "among") or role(fact, "between", "among")
        inner = phrase.of or (between.phrase if between else None)
        if inner is None:
            operands = list(self.unknowns)
        elif inner.others:
            first = self.of(revised(inner, others=()), fact)
            operands = [
                first,
                *(
                    self.of(
                        other,
                        fact,
                        self.story.unit_of(first)
                        * (phrase.noun in ("sum", "excess", "difference")),
                    )
                    for other in inner.others
                ),
            ]
        elif inner.noun in ("number", "integer"):
            operands = self._several(inner)
        elif "ATTRIBUTE" in self.lexicon.terminals(inner.noun) and inner.owner:
            holder = self.cast.party(inner.owner)
            operands = [
                self.amounts.attribute_of(
                    member, self.attribute_name(inner), fact.marks, inner.span
                )
                for member in holder.members
            ]
        else:
            operands = []
        if inner and inner.number and not inner.noun and not inner.others:
            raise MisreadingError("an operation needs two amounts", phrase.span)
        if inner and inner.others and (by := inner.others[0]).number and "shift" in phrase.marks:
            if by.number.value < 1 and not (by.noun or by.of):
                raise ambiguous("this may be a fraction of the other amount, or of one", by.span)
        if len(operands) < 2 or (len(operands) > 2 and phrase.noun != "sum"):
            raise unsupported(f"the {phrase.noun} of these", phrase.span)
        if phrase.noun == "sum" and len(operands) > 2:
            unit = self.story.unit_of(operands[0])
            return self.story.relate(
                "sum", phrase.span, Measure(NUMBER, unit), signed=not unit, left=operands
            )
        if phrase.noun == "difference" and operands == self.unknowns and self.is_ordered:
            return self.story.result("excess", phrase.span, "", left=operands[1], right=operands[0])
        return self._operate(phrase.noun, operands[0], operands[1], phrase.span)

    def _several(self, phrase: Phrase) -> list[Amount]:
        """Return "two numbers" or "three consecutive odd numbers", making them if they are new."""
        story, words, span = self.story, set(phrase.modifiers), phrase.span
        size = phrase.number.value if phrase.number else len(self.unknowns)
        if (
            words - {"consecutive", "even", "odd", "whole"}
            or not 2 <= size <= _LONGEST_RUN
            or (self.unknowns and size != len(self.unknowns))
            or size % 1
        ):
            raise unsupported("these numbers", span)
        if not self.unknowns:
            self._make_unknowns(phrase, int(size))
        if phrase.number:
            story.tally(phrase.number, self.unknowns)
        return self.unknowns

    def _make_unknowns(self, phrase: Phrase, size: int) -> None:
        story, words, span = self.story, set(phrase.modifiers), phrase.span
        is_run = "consecutive" in words
        self.unknowns = [
            story.unknown(
                span, "", signed=True, whole=is_run or bool(words) or phrase.noun == "integer"
            )
            for _ in range(size)
        ]
        picks = {"one", "other", "another", "first", "second"}
        self.is_ordered = is_run or picks.isdisjoint(
            story.text.lower().replace(".", " ").replace(",", " ").split()
        )
        one = story.constant(1, span)
        step = story.result("sum", span, "", left=[one, one]) if words & _STEPS.keys() else one
        for lower, higher in zip(self.unknowns, self.unknowns[1:], strict=False):
            gap = step if is_run else story.unknown(span, "") if self.is_ordered else None
            if gap:
                story.relate("more", span, left=higher, right=lower, by=gap)
        for number in self.unknowns if words & _STEPS.keys() else ():
            half = story.unknown(span, "", signed=True, whole=True)
            story.relate(
                "equal",
                span,
                left=number,
                right=story.relate(
                    "sum",
                    span,
                    Measure(NUMBER, ""),
                    signed=True,
                    left=[half, half, *[one] * ("odd" in words)],
                ),
            )

    def _unknown(self, phrase: Phrase) -> Amount:
        """Return the number of a puzzle that a phrase picks out."""
        story, span, fits = self.story, phrase.span, self.lexicon.fits
        if phrase.of and phrase.of.noun:
            self._several(phrase.of)
        words = [word for word in phrase.modifiers if not fits(word, "unknown_number")]
        if phrase.number and phrase.number.value == 1:
            picked = self._unknown(revised(phrase, number=None, modifiers=(*words, "one")))
            story.tally(phrase.number, [picked])
            return picked
        if len(self.unknowns) < 2 and not words and not phrase.plural:
            self.unknowns = self.unknowns or [story.unknown(span, "", signed=True)]
            return self.unknowns[0]
        word = words[0] if len(words) == 1 else "other" * (phrase.determiner == "another")
        if not self.unknowns and word == "one":
            self.unknowns = [story.unknown(span, "", signed=True) for _ in range(2)]
        if self.is_ordered and (fits(word, "lowest") or fits(word, "highest")):
            return self.unknowns[0 if fits(word, "lowest") else -1]
        if (
            len(self.unknowns) == 2
            and word in ("one", "first", "other", "second")
            and not self.is_ordered
        ):
            return self.unknowns[word in ("other", "second")]
        if len(self.unknowns) == 2 and (fits(word, "lowest") or fits(word, "highest")):
            both = story.relate("sum", span, Measure(NUMBER, ""), signed=True, left=self.unknowns)
            gap = story.result(
                "difference", span, "", left=self.unknowns[0], right=self.unknowns[1]
            )
            twice = self._operate("excess" if fits(word, "lowest") else "sum", both, gap, span)
            picked = story.unknown(span, "", signed=True)
            story.relate("equal", span, left=twice, right=[picked, picked])
            return picked
        raise unsupported("which number this is", span)

    def step(self, phrase: Phrase, fact: Fact) -> None:
        """Read one step of a calculation, such as "add 5 to it"."""
        if phrase.size is None or phrase.of is None:
            self.outcome = self.of(phrase, fact)
            return
        if not self.is_term(phrase.of) and not phrase.of.number:
            raise MisreadingError("a step of a calculation works on a number", phrase.span)
        if phrase.of.noun == "result" and self.outcome is None:
            raise unsupported("a step with nothing before it", phrase.span)
        self.outcome = self._operate(
            phrase.noun, self.of(phrase.of, fact), self.of(phrase.size, fact), phrase.span
        )

    def attribute_name(self, phrase: Phrase) -> str:
        return next(
            value
            for terminal, value in self.lexicon.look_up(phrase.noun)
            if terminal == "ATTRIBUTE"
        )

    def _attribute(self, phrase: Phrase, fact: Fact) -> Amount:
        """ "Ann's age", "the width of the rug", "the price of a hat"."""
        name, lexicon, span = self.attribute_name(phrase), self.lexicon, phrase.span
        target = role(phrase, "for") or role(fact, "for")
        inner = phrase.of or phrase.owner or (target.phrase if target else None)
        words = [word for word in phrase.modifiers if not lexicon.fits(word, "idle_in_a_term")]
        marks = (*fact.marks, *phrase.marks, *["total"] * ("combined" in phrase.modifiers))
        if inner and (sides := role(phrase, "with") or role(fact, "with")) and sides.phrase:
            inner = self._with_sides(inner, sides.phrase)
            phrase, fact = (
                revised(x, roles=tuple(r for r in x.roles if r is not sides))
                for x in (phrase, fact)
            )
        shifts = [
            r for r in (*phrase.roles, *fact.roles) if name == "age" and self.amounts.is_shift(r)
        ]
        if shifts and inner:
            return self.amounts.aged(inner, shifts, marks, span)
        if [
            r
            for r in (*phrase.roles, *fact.roles)
            if r is not target
            and r.name not in ("unit", "than", "per" * (name == "speed"))
            and not (
                r.name == "in"
                and r.phrase
                and not r.phrase.number
                and measure_of(r.phrase, lexicon)
            )
        ]:
            raise unsupported(f"the {name} at another time or place", span)
        if name == "cost":
            return self._price(inner, words, span)
        if words and not (name == "speed" and words == ["average"]):
            raise unsupported(f"the {words[0]} {name}", span)
        if name in ("speed", "distance"):
            asked = Phrase(span, determiner=ASKED, attribute="distance")
            travel = Fact(span, inner or Phrase(span, pronoun="it"), "travel", asked, marks=marks)
            if name == "distance":
                return self.amounts.of(travel)
            self.story.cite(Thing(modifiers=tuple(words)))
            rate = role(phrase, "per")
            return self.speed(travel, fact.per or (rate.phrase if rate else None))
        if inner and name == "length" and inner.noun == "side":
            name, inner = "side", inner.of or inner.owner
        if inner and name == "weight" and (inner.number or is_each(inner)):
            return self.amounts.cost(inner, "mass", span)
        if inner and is_each(inner) and name == "length":
            asked = Phrase(span, determiner=ASKED, attribute=name)
            return self.amounts.of(
                Fact(span, inner, "be", asked, (), revised(inner, marks=("subject",)), fact.marks)
            )
        if inner and is_each(inner):
            raise unsupported(f"the {name} of each", span)
        if inner is None:
            holders = [lot.slots["holder"] for lot in self.story.told if "attribute" in lot.traits]
            holders = (
                list(dict.fromkeys(holders))
                or [s for s in self.cast.subjects[-1:] if s.sort is Sort.PLACE]
                or self.cast.last_thing()
            )
            if len(holders) != 1:
                raise unsupported(f"whose {name} this is", span)
            self.story.assume("only_kind", span)
            return self.amounts.attribute_of(holders[0], name, marks, span)
        return self.amounts.attribute(inner, name, marks, span)

    def speed(self, travel: Fact, per: Phrase | None) -> Amount:
        """Return the distance for each unit of time: the one named, or else the story's."""
        story, span, by_word = self.story, travel.span, self.lexicon.units.by_word
        time = by_word.get(per.noun if per else story.other_unit("time") or "hour")
        if time is None or (per and per.number):
            raise unsupported("a speed in this unit", span)
        each = Phrase(span, time.singular, roles=(Role("per"),))
        far = self.amounts.of(revised(travel, per=each))
        unit = f"{story.unit_of(far)} per {time.singular}"
        return story.result(
            "quotient", span, unit, left=far, right=story.constant(1, span, time.plural)
        )

    def _with_sides(self, figure: Phrase, sides: Phrase) -> Phrase:
        """State the measures of "a rectangle with a length of 8 cm", and refer back to it."""
        holder, by_word = self.cast.subject(figure), self.lexicon.units.by_word
        for side in (sides, *sides.others):
            size = side.of
            is_attribute = "ATTRIBUTE" in self.lexicon.terminals(side.noun) and not side.modifiers
            if not (is_attribute and size and size.number and size.noun in by_word):
                raise unsupported("this description", side.span)
            is_asking, self.amounts.is_asking = self.amounts.is_asking, False
            amount = self.amounts.attribute_of(holder, self.attribute_name(side), (), side.span)
            self.amounts.is_asking = is_asking
            self.story.state(amount, size.number, by_word[size.noun].plural, side.span)
        return figure

    def _price(self, inner: Phrase | None, words: list[str], span: Span) -> Amount:
        prices = self.amounts.rates.prices
        if inner is None or inner.pronoun == "it":
            kinds = {key[0] for key in prices if key[2] == "money"}
            bought = any(lot.traits & {"buy", "pay"} for lot in self.story.told)
            if bought and inner is None and not words:
                return self.amounts.of(
                    Fact(span, None, "pay", Phrase(span, "money", determiner=ASKED))
                )
            if len(kinds) != 1:
                raise unsupported("whose price this is", span)
            (kind,) = kinds
            inner = Phrase(span, kind.noun, determiner="the", modifiers=kind.modifiers)
        if inner.others and all(p.determiner == "a" for p in (inner, *inner.others)):
            if not prices or not all(self.story.is_stated(r.number) for r in prices.values()):
                raise ambiguous("this may ask for each price, or for their sum", span)
        if any(not self.lexicon.fits(word, "repriced") for word in words):
            raise unsupported(f"the {words[0]} price", span)
        return self.amounts.cost(
            revised(inner, modifiers=(*words, *inner.modifiers)), "money", span
        )

    def _count(self, phrase: Phrase, fact: Fact) -> Amount:
        """ "The number of fish that they caught", "Kate's stickers"."""
        is_of = self.lexicon.fits(phrase.noun, "amount") or not phrase.noun
        inner = phrase.of if is_of else phrase
        if (
            inner is None
            and (role(phrase, "that") or role(fact, "that"))
            and "amount" in (phrase.noun, *phrase.modifiers)
        ):
            inner = Phrase(phrase.span, "money")  # "the total amount that she paid"
        if (
            inner is None
            or inner.number
            or (
                is_of
                and phrase.modifiers
                and not all(self.lexicon.fits(w, "idle_in_a_term") for w in phrase.modifiers)
            )
        ):
            raise unsupported("this amount", phrase.span)
        owner, told = phrase.owner or inner.owner, self.story.told
        self.story.cite(self.kinds.kind(inner))
        kinds = {lot.what for lot in told if lot.word == inner.noun and "gains" in lot.traits}
        if owner and len(kinds) == 1 and (kind := kinds.pop()):  # her score is what she scores
            asked = Phrase(inner.span, kind.noun, plural=True, determiner=ASKED)
            return self.amounts.of(Fact(phrase.span, owner, inner.noun, asked, fact.roles))
        if self.lexicon.fits(inner.noun, "cost") and is_of and inner.noun not in self.story.counted:
            return self._price(None, [], phrase.span)  # "the total of the bill"
        asked = revised(inner, determiner=ASKED, owner=None, roles=())
        roles = [
            r
            for r in (*phrase.roles, *fact.roles)
            if r.name not in ("than", "unit", "between", "among", "to")
        ]
        marks = (*without(fact.marks, "be", "what"), *phrase.marks)
        clause = next((found for found in roles if found.name == "that"), None)
        roles = [found for found in roles if found is not clause]
        if clause:
            told = clause.clauses[0]
            is_head = told.subject is not None and "head" in told.subject.marks
            if len(clause.clauses) > 1 or (
                told.thing and not is_head and "head" not in told.thing.marks
            ):
                raise unsupported("this description of an amount", phrase.span)
            described = revised(
                told,
                span=phrase.span,
                roles=(*told.roles, *roles),
                marks=(*without(marks, "past", "present"), *without(told.marks, "be")),
            )
            return self.amounts.of(
                revised(described, subject=asked) if is_head else revised(described, thing=asked)
            )
        if owner:
            kind, who = self.kinds.goods(asked), self.cast.party(owner)
            if any(
                lot.who == who
                for lot in self.amounts.references.mentions(kind.kind, kind.measure)
                if not lot.is_count
            ):
                return self.amounts.references.all_of(
                    kind.kind, kind.measure, phrase.span, owner=who
                )
        return self.amounts.of(Fact(phrase.span, owner, "have", asked, tuple(roles), None, marks))
