"""Writes a comparative clause as two descriptions, restoring what is left out after "than"."""

from core.common.errors import MisreadingError, ambiguous, unsupported
from core.engine.model.statements import Comparison, Fact, Phrase, Role, revised
from core.engine.reading.amounts.attributes import Attributes
from core.engine.reading.amounts.multiples import Multiple, Multiples, compared_things, is_multiple
from core.engine.reading.amounts.standards import Standards
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    has_mark,
    is_animate,
    is_asked,
    phrase_in,
    replaced,
    role,
    role_phrases,
    with_marks,
    wording,
)

_DATING = (Mark.NOW, Mark.LATER, Mark.LEFT, Mark.START, Mark.AFTER)
_TODAY = Phrase(noun="today")


def is_remark(fact: Fact) -> bool:
    """Say whether a clause is about the amount just told: "that is ...", "which is ..."."""
    subject = fact.subject if fact.verb == "be" else None
    return subject is not None and (subject.pronoun == "that" or Mark.RELATIVE in fact.marks)


def _joined(told: Role | None, implied: Role | None) -> Role | None:
    """Return one standard for what follows "than" and what the multiple itself names."""
    if not (told and implied):
        return told or implied
    if told.phrase and implied.phrase or told.clauses and implied.clauses:
        raise unsupported("a comparison with two amounts", (told.phrase or told.clauses[0]).span)
    return Role("than", told.phrase or implied.phrase, told.clauses or implied.clauses)


def _is_one_doing(left: Fact, right: Fact) -> bool:
    """Say whether two sides have one doer and one verb."""
    pronouns = {side.subject and side.subject.pronoun for side in (left, right)}
    is_same = right.subject is left.subject or len(pronouns) == 1 and all(pronouns)
    return is_same and right.verb == left.verb


class Comparatives(Component):
    """Rewrites a clause such as "Bo has 3 more than Ann" as a `Comparison`."""

    def __init__(self, attributes: Attributes) -> None:
        super().__init__(attributes.lots)
        self.multiples = Multiples(attributes)
        self.standards = Standards(self.multiples)

    def compared(self, fact: Fact) -> Phrase | None:
        """Return the phrase that compares, if the statement has one."""
        phrases = (fact.thing, fact.subject, *(r.phrase for r in fact.roles if r.name == "for"))
        return next((p for p in phrases if p and self._compares(p, fact)), None)

    def _compares(self, phrase: Phrase, fact: Fact) -> bool:
        """Say whether a phrase is comparative. "3 more" alone only adds."""
        if phrase.factor or has_mark(phrase, Mark.AS, Mark.FEWER):
            return True
        if Mark.MORE not in phrase.marks:
            return phrase.of is not None and is_multiple(phrase) and self._is_another(phrase, fact)
        if role(fact, "than") or Mark.BY_PERCENT in phrase.marks:
            return True
        if phrase.attribute and fact.verb == "be" or is_asked(phrase):
            return bool(phrase.attribute) and fact.verb == "be"
        told = [lot for lot in self.story.told if lot.has_amount]
        has_no_whole = all(lot.word == fact.verb for lot in told) and told and told[0].is_numbered
        is_relative = phrase.attribute or phrase.noun == "percent" and has_no_whole
        return "attribute" in self.traits(fact) or bool(
            is_relative and (self._is_newcomer(fact) or self._is_of_another_time(fact, phrase))
        )

    def _is_another(self, share: Phrase, fact: Fact) -> bool:
        """Say whether a share is only as big as a part of other things, and is no part of them."""
        whole, clause = share.of, role(fact, "that")
        assert whole
        is_own = whole.owner is not None and bool(whole.owner.pronoun)
        if role(fact, "than") or self.is_attribute(whole.noun):
            return True
        if share is fact.thing and is_remark(fact):
            return not (is_own and any(lot.does("loses") for lot in self.story.told[-1:]))
        if clause and clause.clauses[0].verb in ("do", fact.verb):  # "ate half of the figs Bo ate"
            if "gains" in self.traits(fact) and not self.multiples.is_amount(whole):
                raise ambiguous("these may be some of those, or only as many", share.span)
            return True
        return self.multiples.is_amount(whole) and not (is_own or "remaining" in whole.modifiers)

    def read(self, fact: Fact, gap: Phrase) -> Comparison:
        """Return the two descriptions of a clause, with the gap or the factor between them."""
        if self._is_of_the_greater(fact, gap):
            them = revised(dropping(fact, "than"), subject=Phrase(fact.span, pronoun="they"))
            pair = replaced(them, gap, compared_things(gap))
            return Comparison(fact.span, pair, None, gap, "either")
        fact, gap = self._with_margin(self._without_that(fact, gap), gap)
        fact, phrase, standard = self._multiple(fact, gap)
        self._check_multiple(fact, phrase, standard)
        is_measured = fact.verb == "be" or "attribute" in self.traits(fact)
        if is_measured and Mark.NOT in fact.marks:
            raise unsupported("a comparison that is denied", fact.span)
        multiple = self.multiples.read(phrase, fact, is_measured=is_measured)
        left, right = self._sides(fact, gap, multiple, _joined(standard, multiple.standard))
        factor, has_gap = multiple.factor, not (is_multiple(gap) or Mark.AS in gap.marks)
        direction = "fewer" if Mark.FEWER in gap.marks else "more"
        direction = "either" if Mark.EITHER in gap.marks else direction
        direction = "times" if Mark.AS in gap.marks and is_asked(gap) else direction
        left = with_marks(left, Mark.THAT) if multiple.points_back else left
        return Comparison(
            fact.span, left, right, gap if has_gap else None, direction, factor, multiple.is_percent
        )

    def _check_multiple(self, fact: Fact, phrase: Phrase, standard: Role | None) -> None:
        """Refuse a multiple that may be added, or whose standard the parse has put elsewhere."""
        text = self.story.text
        if Mark.TIMES_MORE in phrase.marks:
            if phrase.factor and phrase.factor.value < 1 and "times" not in wording(phrase, text):
                raise MisreadingError("this fraction is the gap, and no factor", phrase.span)
            message = "'times more' is used both for multiplying and for adding a multiple"
            raise ambiguous(message, phrase.span)
        if phrase.factor and Mark.AGAIN in fact.marks:
            raise unsupported("a multiple that is added to the amount itself", fact.span)
        if Mark.AS in phrase.marks and not standard and text.startswith(" as ", phrase.span.end):
            raise MisreadingError("this 'as' belongs to the comparison", phrase.span)

    def _is_of_the_greater(self, fact: Fact, gap: Phrase) -> bool:
        """Say whether a question is "how much longer is the longer rope?", of two that are told."""
        subject, standard = fact.subject, phrase_in(fact, "than")
        if not (subject and is_asked(gap) and gap.attribute and len(subject.modifiers) == 1):
            return False
        holders = {*self.multiples.attributes.amounts.measured()}
        is_pair = len(holders) == 2 and all(one.noun == subject.noun for one in holders)
        is_graded = subject.modifiers[0] in wording(gap, self.story.text).split()
        is_other = standard is None or standard.modifiers == ("other",) and not standard.noun
        if is_pair and is_graded and is_other:
            self.cite(subject.noun, *subject.modifiers)
        return is_pair and is_graded and is_other

    def _with_margin(self, fact: Fact, gap: Phrase) -> tuple[Fact, Phrase]:
        """Read "longer than the rod by 3 cm" as "3 cm longer than the rod"."""
        standard = role(fact, "than") or Role("than")
        tails = [tail for tail in standard.clauses if not (tail.verb or tail.roles[1:])]
        by = phrase_in(tails[0], "by") if len(tails) == len(standard.clauses) == 1 else None
        if not (by and by.number and self.unit(by)) or gap.number or gap.noun:
            return fact, gap
        wide = revised(by, attribute=gap.attribute, marks=(*by.marks, *gap.marks))
        roles = (*dropping(fact, "than").roles, revised(standard, clauses=()))
        return revised(replaced(fact, gap, wide), roles=roles), wide

    def _multiple(self, fact: Fact, gap: Phrase) -> tuple[Fact, Phrase, Role | None]:
        """Return the clause, the multiple and the standard of "3 more than twice as many as Al"."""
        standard = role(fact, "than")
        if standard is None or (phrase := standard.phrase) is None:
            return fact, gap, standard
        if phrase.pronoun == "that" and not standard.clauses:
            return with_marks(fact, Mark.THAT), gap, None
        if is_multiple(gap) or not is_multiple(phrase):
            return fact, gap, standard
        inner, tails = role(phrase, "than"), [r for c in standard.clauses for r in c.roles]
        if inner or has_mark(phrase, Mark.AS, Mark.THAT) or not tails:
            if any(self.standards.is_rival(tail, own) for tail in tails for own in fact.roles):
                raise MisreadingError("a preposition fills its slot twice", fact.span)
            marks = [mark for clause in standard.clauses for mark in clause.marks]
            return revised(with_marks(fact, *marks), roles=(*fact.roles, *tails)), phrase, inner
        return fact, phrase, self._of_the_multiple(fact, phrase, standard, tails)

    def _of_the_multiple(self, fact: Fact, phrase: Phrase, than: Role, tails: list[Role]) -> Role:
        """Return the pen of "3 more than twice the number in the pen" as the standard."""
        if fact.subject is None:
            return revised(than, phrase=None)
        is_place = fact.verb == "have" and [found.name for found in tails] == ["in"]
        if not is_place or self.lexicon.nouns.is_person(fact.subject.noun) or fact.subject.name:
            raise unsupported("which of the two amounts this is said of", phrase.span)
        return Role("than", tails[0].phrase)

    def _sides(
        self, fact: Fact, gap: Phrase, multiple: Multiple, standard: Role | None
    ) -> tuple[Fact, Fact | None]:
        """Return the two descriptions. Without a standard, there may be only the first."""
        own, things, bare = compared_things(gap), multiple.things, dropping(fact, "than", "that")
        if not (things.noun or things.attribute or is_multiple(gap)):
            things = own
        named = standard.phrase if standard else None
        if named and self._is_number(named):
            return replaced(bare, gap, things), Fact(named.span, named, "be")
        is_size = things.attribute in ("cost", "weight", "height") and things != own
        is_event = fact.verb not in ("be", "have") and Mark.AS not in gap.marks
        if is_size and is_event:
            theirs = Fact(fact.span, named, "be", things) if named else None  # "twice its price"
            return replaced(bare, gap, revised(things, attribute="")), theirs
        bare = revised(bare, verb="be") if things.attribute and bare.verb == "have" else bare
        left = replaced(bare, gap, things := self._with_noun(things, named or Phrase()))
        right = self.standards.of(left, things, standard) if standard else None
        if not is_multiple(gap) and self._are_two_kinds(own, things):
            return replaced(left, things, own), right or left  # "3 more hens than twice the cats"
        if right and standard:
            return self._aligned(left, right, standard, is_asked(gap))
        return left, None

    def _with_noun(self, things: Phrase, standard: Phrase) -> Phrase:
        """Restore the first noun of "more red than blue pens"."""
        is_sort = self.fits(things.noun, "colour") or things.noun in ("male", "female")
        if is_sort and standard.plural and standard.modifiers and not things.plural:
            return revised(things, noun=standard.noun, plural=True, modifiers=(things.noun,))
        return things

    def _is_number(self, standard: Phrase) -> bool:
        """Say whether a standard is a plain amount: "6 ounces less than 4 pounds"."""
        is_bare = standard == Phrase(
            standard.span, standard.noun, plural=standard.plural, number=standard.number
        )
        return bool(is_bare and standard.number and (self.unit(standard) or not standard.noun))

    def _without_that(self, fact: Fact, gap: Phrase) -> Fact:
        """Read "3 more than that on Friday" as Friday's amount beside the only one yet told."""
        standard = role(fact, "than")
        that = standard.phrase if standard else None
        if not (standard and that and that.pronoun == "that" and gap is fact.thing):
            return fact
        told = [lot for lot in self.story.told if lot.has_amount]
        if that.of or that.factor or len(told) != 1 or told[0].word != fact.verb:
            return fact
        tails = [c for c in standard.clauses if isinstance(c, Fact) and not (c.verb or c.subject)]
        own, later = dropping(fact, "than"), [found for tail in tails for found in tail.roles]
        if len(tails) != len(standard.clauses) or later and own.roles:
            return fact
        return revised(own, roles=(*own.roles, *later))

    def _is_newcomer(self, fact: Fact) -> bool:
        """Say whether a clause's subject is told of for the first time."""
        subject, told = fact.subject, [lot.who for lot in self.story.told if lot.who]
        if subject is None or subject.pronoun or not is_animate(subject, self.lexicon):
            return False
        return not any(who.name == subject.name != "" or who.noun == subject.noun for who in told)

    def _is_of_another_time(self, fact: Fact, phrase: Phrase) -> bool:
        """Say whether "longer on Friday" compares with an earlier day. "Farther" may only go on."""
        times = [self.lots.label(p) for p in role_phrases(fact) if self.fits(p.noun, "time")]
        told = [lot.slots.get("when") for lot in self.story.told if lot.has_amount]
        if not any(self.apart(time, earlier) for time in times for earlier in told):
            return False
        options = [True, False] if phrase.attribute == "distance" else [True]
        return self.story.choose(options, phrase.span, lambda c: "than before" if c else "besides")

    def _are_two_kinds(self, gap: Phrase, counted: Phrase) -> bool:
        """Say whether a gap is of other things than the multiple that it is added to."""
        is_named = all(p.noun and not (self.unit(p) or p.attribute) for p in (gap, counted))
        return is_named and self.kinds.kind(gap) != self.kinds.kind(counted)

    def _aligned(
        self, left: Fact, right: Fact, standard: Role, is_question: bool
    ) -> tuple[Fact, Fact]:
        """Give each side what is said once, at the end, of both."""
        is_of_kinds = right.subject is left.subject and right.thing is not left.thing
        if is_of_kinds and right.verb == left.verb and not left.roles:
            left = revised(left, roles=right.roles)  # "fewer girls than boys in the club"
        left = self._with_present(left, right)
        if standard.phrase:  # "more than Jim in an hour"
            left = self._sharing(left, [r for r in right.roles if self.measure(r.phrase)])
        if not _is_one_doing(left, right):
            left = self._with_setting(left, right, is_sure=is_question and bool(standard.phrase))
        is_dated = has_mark(left, *_DATING) or has_mark(right, *_DATING)
        if left.verb == "have" and Mark.PAST in left.marks and not (is_question or is_dated):
            right = with_marks(right, Mark.BYGONE)
        if standard.phrase and Mark.START in right.marks:
            left = with_marks(left, Mark.START)  # "more than Bo at first"
        return left, right

    def _with_present(self, left: Fact, right: Fact) -> Fact:
        """Put "this year" on the first side of "3 more than last year", if it has no time."""
        past = phrase_in(right, "when") if right.subject is left.subject else None
        is_undated = not any(self.fits(p.noun, "time") for p in role_phrases(left))
        if not (past and is_undated and (past.modifiers == ("last",) or past.noun == "yesterday")):
            return left
        now = Phrase(noun=past.noun, modifiers=("this",)) if past.modifiers else _TODAY
        return revised(left, roles=(*left.roles, Role("when", now)))

    def _sharing(self, left: Fact, roles: list[Role]) -> Fact:
        """Give the first side each of some roles for which it has none of its own."""
        new = [r for r in roles if not any(self.standards.is_rival(r, own) for own in left.roles)]
        return revised(left, roles=(*left.roles, *new)) if new else left

    def _with_setting(self, left: Fact, right: Fact, *, is_sure: bool) -> Fact:
        """Read "did Al eat than Bo on Monday" as of Al's Monday too, if Al's is told of."""
        name = left.subject.name if left.subject else ""
        alike = [t for t in self.story.told if t.word == left.verb]
        own = [t for t in alike if not name or t.who and t.who.name == name]
        is_converse = not alike and left.verb == right.verb  # "buy", of what is told as sold
        lots = self.story.told if is_converse else own
        values = [v for lot in lots for slot, v in lot.slots.items() if slot != "what"]
        told = {word for value in values for word in (value.noun, value.name)} - {""}
        roles = [r for r in right.roles if r.phrase and told & {r.phrase.noun, r.phrase.name}]
        shared = self._sharing(left, roles)
        options = [shared] if is_sure or shared is left else [shared, left]
        return self.story.choose(
            options, right.span, lambda f: "of one" if f is left else "of both"
        )
