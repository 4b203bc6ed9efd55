"""Comparisons: "3 more than", "twice as many", "how much taller", and ratios."""

from core.engine.model.forms import Amount, Thing
from core.engine.model.statements import Comparison, Fact, Number, Phrase, Role, revised
from core.engine.reading.phrases import ASKED, is_animate, is_asked, measure_of, role, without
from core.engine.reading.story import Draft
from core.engine.reading.terms import Terms
from core.engine.wording import named
from core.model.errors import (
    NOWHERE,
    Code,
    MisreadingError,
    Refusal,
    RefusalError,
    Span,
    ambiguous,
    unsupported,
)

_COMPARING = ("more", "fewer", "as", "that", "by percent", "times more")
_TIMING = ("now", "start", "left", "earlier", "still", "past", "present", "future", "total")


def _as_own(found: Role, owner: Phrase) -> Role:
    """In "more in her bag than Bo", his things are in a bag of his own."""
    phrase = found.phrase
    if phrase and phrase.owner and phrase.owner.pronoun and found.name in ("in", "on"):
        return revised(found, phrase=revised(phrase, owner=owner, span=NOWHERE))
    return found


class Comparisons:
    def __init__(self, terms: Terms) -> None:
        self.terms, self.amounts, self.story = terms, terms.amounts, terms.story
        self.lexicon, self.cast, self.kinds = terms.lexicon, terms.cast, terms.kinds
        self.strangers: list[tuple[Thing, Span]] = []  # who is named only after "than"

    def stranger(self) -> Refusal | None:
        """Return the refusal that fits an open answer, if someone is named only after "than"."""
        for who, span in self.strangers:
            if who not in self.cast.introduced:
                message = f"{who.name} is compared, but was never introduced"
                return Refusal(Code.UNDEFINED_ENTITY, message, span)
        return None

    def compared(self, fact: Fact) -> Phrase | None:
        """Return the phrase that compares, if the statement has one."""
        for phrase in (
            fact.thing,
            fact.subject,
            *(found.phrase for found in fact.roles if found.name == "for"),
        ):
            if phrase is None:
                continue
            if phrase.factor or "as" in phrase.marks or "fewer" in phrase.marks:
                return phrase
            if "more" in phrase.marks and (
                role(fact, "than")
                or phrase.attribute
                and fact.verb == "be"
                or "by percent" in phrase.marks
            ):
                return phrase
            if (
                phrase.number
                and phrase.of
                and self.lexicon.fits(phrase.of.noun, "amount")
                and (role(fact, "than") or not phrase.of.owner)
                and phrase.of.of
                and fact.verb != "be"
            ):
                return phrase
        return None

    def of_clause(self, fact: Fact, phrase: Phrase) -> Comparison:
        """Write a comparative clause as two descriptions, with the gap or factor between them."""
        if "times more" in phrase.marks:
            raise ambiguous(
                "'times more' is used both for multiplying and for adding a multiple", phrase.span
            )
        standard, factor = role(fact, "than"), phrase.factor
        if factor and "again" in fact.marks:
            raise unsupported("a multiple that is added to the amount itself", fact.span)
        gap, is_fewer = phrase, "fewer" in phrase.marks
        outer = None
        if standard and standard.phrase and standard.phrase.factor and not factor:
            outer, phrase = (
                phrase,
                standard.phrase
                if standard.phrase.noun or standard.phrase.attribute
                else revised(
                    standard.phrase,
                    noun=phrase.noun,
                    plural=True,
                    modifiers=phrase.modifiers,
                    of=phrase.of,
                ),
            )  # "3 more than twice as many cards as Al"
            factor, standard = phrase.factor, role(phrase, "than")
        counted = revised(
            phrase,
            number=None,
            factor=None,
            determiner=ASKED,
            roles=(),
            marks=without(phrase.marks, *_COMPARING),
        )
        if phrase.of and self.lexicon.fits(phrase.of.noun, "amount") and phrase.of.of:
            counted, factor = revised(phrase.of.of, determiner=ASKED), factor or phrase.number
            standard = (
                standard
                or (Role("than", phrase.of.owner) if phrase.of.owner else None)
                or self._relative(fact)
            )
        elif (
            phrase.factor and phrase.of and "ATTRIBUTE" in self.lexicon.terminals(phrase.of.noun)
        ):  # "half the age of his cat"
            standard = standard or Role("than", phrase.of.of or phrase.of.owner)
            counted = Phrase(
                phrase.span, determiner=ASKED, attribute=self.terms.attribute_name(phrase.of)
            )
        elif (
            phrase.factor and phrase.of and not phrase.noun and "as" not in phrase.marks
        ):  # "twice Bo's pens"
            standard = standard or (Role("than", phrase.of.owner) if phrase.of.owner else None)
            counted = revised(phrase.of, determiner=ASKED, owner=None)
        if phrase.noun == "percent":
            counted = revised(counted, noun="")
        original = outer or phrase
        left = self.replaced(
            revised(fact, roles=tuple(r for r in fact.roles if r.name not in ("than", "that"))),
            original,
            counted,
        )
        right = self._standard(left, counted, standard) if standard else None
        if (
            right
            and right.subject is left.subject
            and right.verb == left.verb
            and right.thing is not left.thing
            and not left.roles
        ):
            left = revised(left, roles=right.roles)  # "fewer girls than boys in the club"
        if right and standard and standard.phrase:  # "more than Jim in an hour"
            shared = [
                found
                for found in right.roles
                if found.phrase and measure_of(found.phrase, self.lexicon)
                if not any(self._is_rival(found, other) for other in left.roles)
            ]
            left = revised(left, roles=(*left.roles, *shared))
        if right and left.verb == "have" and "past" in left.marks and not is_asked(gap):
            if not {"now", "later", "left", "start", "after"} & {*left.marks, *right.marks}:
                right = revised(right, marks=(*right.marks, "bygone"))
        if right and standard and standard.phrase and "start" in right.marks:
            left = revised(left, marks=(*left.marks, "start"))  # "more than Bo at first"
        if "as" in phrase.marks and not factor and not is_asked(phrase):
            return Comparison(fact.span, left, right, None, "same")
        is_times = "as" in gap.marks and is_asked(gap)
        direction = "times" if is_times else "fewer" if is_fewer else "more"
        return Comparison(
            fact.span, left, right, gap if outer or not factor else None, direction, factor
        )

    def _relative(self, fact: Fact) -> Role | None:
        clause = role(fact, "that")
        return Role("than", clauses=clause.clauses) if clause else None

    def replaced(self, fact: Fact, old: Phrase, new: Phrase) -> Fact:
        roles = tuple(
            revised(found, phrase=new) if found.phrase is old else found for found in fact.roles
        )
        return revised(
            fact,
            subject=new if fact.subject is old else fact.subject,
            thing=new if fact.thing is old else fact.thing,
            roles=roles,
        )

    def _standard(self, left: Fact, counted: Phrase, standard: Role) -> Fact:
        """Return the description after "than": the first one, with what differs put in."""
        phrase, clause = standard.phrase, standard.clauses[0] if standard.clauses else None
        right = left
        if phrase and phrase.pronoun != "that":
            right = self._with_phrase(left, counted, phrase)
        if clause is None:
            return right
        if not isinstance(clause, Fact):
            raise unsupported("this comparison", left.span)
        if clause.subject and clause.subject.pronoun != "those":
            right = revised(right, subject=clause.subject) if left.subject is not counted else right
        if clause.verb:
            is_other = clause.verb != left.verb
            kept = (
                without(right.marks, *_TIMING, "passive", "be", "must") if is_other else right.marks
            )
            right = revised(
                right, verb=clause.verb, marks=kept, roles=() if is_other else right.roles
            )
        if clause.thing and clause.thing.attribute:
            right = self.replaced(
                right, counted, revised(counted, attribute=clause.thing.attribute)
            )
        elif clause.thing:
            raise MisreadingError("what is compared is left out after 'than'", clause.span)
        timing = [
            mark for mark in clause.marks if mark in ("now", "start", "left", "earlier", "still")
        ]
        marks = (
            (
                *without(
                    right.marks, "now", "start", "left", "earlier", "still", "past", "present"
                ),
                *clause.marks,
            )
            if timing or clause.roles and any(r.name in ("before", "after") for r in clause.roles)
            else (*right.marks, *without(clause.marks, "past", "present"))
        )
        if "past" in clause.marks and "past" not in left.marks and clause.verb:
            marks = (*marks, "bygone")
        roles = [r for r in right.roles if not ("now" in clause.marks and self.amounts.is_shift(r))]
        for found in clause.roles:
            roles = [r for r in roles if not self._is_rival(r, found)] + [found]
        return revised(
            right,
            roles=tuple(roles),
            marks=without(marks, "gap")
            if clause.verb
            else without(marks, "gap", "be" * (left.verb != "be")),
        )

    def _is_rival(self, first: Role, second: Role) -> bool:
        is_time = [
            r.name in ("when", "before", "after")
            or bool(r.phrase and self.lexicon.fits(r.phrase.noun, "time"))
            for r in (first, second)
        ]
        return all(is_time) or (
            not any(is_time)
            and (first.name == second.name or {first.name, second.name} <= {"in", "on", "at"})
        )

    def _with_phrase(self, left: Fact, counted: Phrase, phrase: Phrase) -> Fact:
        lexicon, subject = self.lexicon, left.subject
        if lexicon.fits(phrase.noun, "time"):
            found = Role("when", phrase)
            return revised(
                left, roles=(*(r for r in left.roles if not self._is_rival(r, found)), found)
            )
        is_kind = (
            not (phrase.name or phrase.pronoun or phrase.owner or phrase.determiner)
            and not phrase.number
            and not counted.attribute
        )
        if is_kind and (
            subject is counted
            or subject is None
            or not (
                subject.plural
                and subject.determiner == ""
                and lexicon.nouns.is_animate(phrase.noun) == lexicon.nouns.is_animate(subject.noun)
                and subject.noun
                and not is_asked(subject)
            )
            and "attribute" not in self.amounts.lots.sense(left).frame
        ):
            if not phrase.noun or "ones" in phrase.marks:
                phrase = revised(phrase, noun=counted.noun, of=counted.of, plural=True, marks=())
            elif counted.of and not phrase.of and phrase.noun != counted.noun:
                is_partitive = bool(counted.noun)
                phrase = revised(counted, of=phrase) if is_partitive else phrase
            elif (
                not phrase.plural
                and counted.plural
                and counted.modifiers
                and (
                    lexicon.fits(phrase.noun, "colour")
                    or "QUALITY" in lexicon.terminals(phrase.noun)
                )
                and phrase.noun != counted.noun
            ):
                phrase = revised(counted, modifiers=(*phrase.modifiers, phrase.noun))
            return self.replaced(left, counted, revised(phrase, determiner=ASKED))
        if phrase.number or phrase.factor:
            if (
                phrase.determiner == ""
                and phrase.number
                and subject
                and subject.number
                and "attribute" in self.amounts.lots.sense(left).frame
            ):
                return revised(left, subject=phrase)
            raise unsupported("a comparison with a number", phrase.span)
        if subject is None or subject is counted:
            places = [r for r in left.roles if r.phrase and r.name in ("in", "on", "at")]
            if len(places) == 1 and not phrase.plural:
                return revised(
                    left,
                    roles=tuple(
                        revised(r, phrase=phrase) if r is places[0] else r for r in left.roles
                    ),
                )
            if not phrase.name and not phrase.pronoun and phrase.plural:
                return self.replaced(left, counted, revised(phrase, determiner=ASKED))
            raise unsupported("what this is compared with", phrase.span)
        receivers = [
            r
            for r in left.roles
            if r.phrase and r.name in ("to", "from") and is_animate(r.phrase, lexicon)
        ]
        if (
            receivers
            and is_animate(phrase, lexicon)
            and self.story.choose(
                [False, True], phrase.span, lambda r: "as the receiver" if r else "as the subject"
            )
        ):
            return revised(
                left,
                roles=tuple(
                    revised(r, phrase=phrase) if r is receivers[0] else r for r in left.roles
                ),
            )
        if "ones" in phrase.marks and not phrase.noun:
            phrase = revised(phrase, noun=subject.noun, plural=subject.plural, marks=())
        if (
            phrase.plural
            and not lexicon.nouns.is_animate(phrase.noun)
            and is_animate(subject, lexicon)
            and not counted.attribute
        ):
            return self.replaced(
                revised(left, subject=phrase.owner or subject),
                counted,
                revised(phrase, determiner=ASKED, owner=None),
            )
        return revised(
            left,
            subject=phrase,
            roles=tuple(_as_own(found, phrase) for found in left.roles),
            per=left.per and (phrase if "subject" in left.per.marks else left.per),
        )

    def sides(self, comparison: Comparison) -> tuple[Amount, Amount]:
        """Return the two amounts. Without "than", the other is the story's one rival."""
        left = self.amounts.of(comparison.left)
        subjects = self.cast.subjects[-1:]
        if comparison.right is None:
            return left, self._rival(left, comparison.span)
        standard = comparison.right.subject
        is_new = bool(standard and standard.name and standard.name not in self.cast.names)
        if (
            standard
            and standard.pronoun
            and subjects
            and not (
                comparison.left.subject and standard.pronoun == comparison.left.subject.pronoun
            )
            and comparison.right.verb == comparison.left.verb
            and comparison.right.roles == comparison.left.roles
        ):
            other = self.cast.party(standard, subjects[0])
            self.cast.subjects.append(other)
        depth = len(self.cast.subjects)
        right = self.amounts.of(comparison.right)
        if is_new and standard and standard.name in self.cast.names:
            self.strangers.append((self.cast.names[standard.name], standard.span))
            self.cast.introduced.discard(self.cast.names[standard.name])
        self.cast.subjects[depth:] = []
        self.cast.subjects += subjects
        self._contrast(left, right)
        return left, right

    def _contrast(self, left: Amount, right: Amount) -> None:
        """What is compared is not the same: "more regular sodas than diet sodas"."""
        lots = [self.story.facts[amount.fact] for amount in (left, right)]
        if isinstance(lots[0], Draft) and isinstance(lots[1], Draft):
            kinds = {lot.what.noun for lot in lots if isinstance(lot, Draft) and lot.what}
            if len(kinds) > 1 and any(self.lexicon.fits(noun, "coin") for noun in kinds):
                raise unsupported("a comparison of the numbers of two sorts of coin", lots[0].span)
            self.story.set_side_by_side(lots[0].what, lots[1].what)

    def rivals(self, lot: Draft) -> list[tuple[str, Thing]]:
        """Return the slots in which a told lot differs from this one, if it differs in one alone."""
        story, found = self.story, dict[tuple[str, Thing], None]()
        story.effort.spend(len(story.told))
        for told in story.told:
            if (
                told is lot
                or (told.frame, told.mode) != (lot.frame, lot.mode)
                or (lot.verb and told.verb != lot.verb)
                or lot.main not in told.measures
            ):
                continue
            differing = [
                s
                for s, value in told.slots.items()
                if s in lot.slots and story.overlaps.apart(value, lot.slots[s])
            ]
            if len(differing) == 1:
                found[differing[0], told.slots[differing[0]]] = None
        return list(found)

    def _rival(self, left: Amount, span: Span) -> Amount:
        lot = self.story.facts[left.fact]
        rivals = self.rivals(lot) if isinstance(lot, Draft) else []
        if not rivals or not isinstance(lot, Draft):
            raise RefusalError(
                Code.AMBIGUOUS, "the text does not say what this is compared with", span
            )
        self.story.assume("only_kind", span)
        slot, value = self.story.choose(
            rivals, span, lambda rival: f"compared with {named(rival[1])}"
        )
        other = lot.copy()
        other.slots[slot] = value
        for told in self.story.told if slot == "who" else ():
            is_rivals = told.who == value and told.frame == lot.frame and told.is_numbered
            if is_rivals and any(
                name != "what" and not self.story.overlaps.within(told.slots.get(name), found)
                for name, found in other.slots.items()
            ):
                raise ambiguous("this may or may not be part of what is compared", told.span)
        return self.amounts.posit(other)

    def read(self, comparison: Comparison) -> None:
        """Tie the two amounts of a comparison that the story tells."""
        self.tie(*self.sides(comparison), comparison)

    def tie(self, left: Amount, right: Amount, comparison: Comparison) -> None:
        story, gap, span = self.story, comparison.gap, comparison.span
        unit = story.unit_of(left)
        if comparison.factor and gap is None:
            first, second = (story.facts[amount.fact] for amount in (left, right))
            if isinstance(first, Draft) and isinstance(second, Draft) and not first.is_count:
                if (first.slots, first.verb, first.mode) == (
                    second.slots,
                    second.verb,
                    second.mode,
                ):
                    raise unsupported("a comparison of an amount with itself", span)
            story.relate("times", span, left=left, right=right, by=story.number(comparison.factor))
            return
        if comparison.factor:
            right = story.result(
                "product", span, unit, left=right, right=story.number(comparison.factor)
            )
        if gap is None:
            story.relate("equal", span, left=left, right=right)
            return
        if gap.number and (gap.noun == "percent" or "by percent" in gap.marks):
            by = story.result(
                "product", span, unit, left=right, right=story.number(gap.number, "percent")
            )
        elif gap.number:
            if gap.number.value < 1 and not measure_of(gap, self.lexicon):
                raise unsupported("a fraction as the gap of a comparison", gap.span)
            by = story.number(gap.number, self.gap_unit(gap, unit))
        elif gap.determiner == "a" and measure_of(gap, self.lexicon):
            by = story.constant(1, span, self.gap_unit(gap, unit))
        else:
            by = story.unknown(span, unit)
            self.story.vague.add(by)
        is_more = comparison.direction == "more"
        story.relate(
            "more", span, left=left if is_more else right, right=right if is_more else left, by=by
        )

    def gap_unit(self, gap: Phrase, unit: str) -> str:
        """The gap of "$2 more" between two prices is in dollars for each."""
        units = self.lexicon.units
        if gap.noun not in units.by_word:
            return unit
        top, per, bottom = unit.partition(" per ")
        return units.by_word[gap.noun].plural + per + bottom

    def asked(self, comparison: Comparison) -> Amount:
        """Return the gap or the factor that a question asks for."""
        story, span = self.story, comparison.span
        left, right = self.sides(comparison)
        if comparison.direction == "times":
            factor = story.unknown(span, "")
            story.relate("times", span, left=left, right=right, by=factor)
            return factor
        unit = story.unit_of(left)
        gap = story.unknown(span, self.gap_unit(comparison.gap, unit) if comparison.gap else unit)
        is_more = comparison.direction == "more"
        story.relate(
            "more", span, left=left if is_more else right, right=right if is_more else left, by=gap
        )
        return gap

    def ratio(self, fact: Fact) -> None:
        """ "The ratio of cats to dogs is 2:3" makes both a multiple of one share."""
        story, subject, numbers = self.story, fact.subject, fact.thing
        second = role(subject, "to") if subject else None
        if not (
            subject
            and subject.of
            and second
            and second.phrase
            and numbers
            and numbers.number
            and numbers.size
            and numbers.size.number
        ):
            raise unsupported("this ratio", fact.span)
        roles = tuple(r for r in (*subject.roles, *fact.roles) if r is not second)
        described = revised(fact, roles=roles)
        amounts = [self.terms.of(phrase, described) for phrase in (subject.of, second.phrase)]
        self._contrast(*amounts)
        self.in_proportion(amounts, [numbers.number, numbers.size.number], fact.span)

    def in_proportion(self, amounts: list[Amount], numbers: list[Number], span: Span) -> None:
        share = self.story.unknown(span, self.story.unit_of(amounts[0]))
        for amount, number in zip(amounts, numbers, strict=True):
            self.story.relate("times", span, left=amount, right=share, by=self.story.number(number))
