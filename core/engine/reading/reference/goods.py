"""The goods that a story has told of, and which of them an omitted noun stands for."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from core.common.errors import Code, MisreadingError, ambiguous
from core.engine.model.forms import COUNT, MONEY, Measure, Mode, Relation, Sort, Thing
from core.engine.model.statements import Phrase
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_asked, wording
from core.engine.reading.reference.naming import (
    together,
)
from core.engine.reading.story import Story
from core.engine.wording import named

FURTHER = frozenset({Mark.MORE, Mark.ANOTHER})
POINTING = FURTHER | {Mark.REST, Mark.ONES}  # these point back at the last things told


class Goods(NamedTuple):
    """The things that a phrase speaks of."""

    kind: Thing | None  # a distance or a time is of nothing
    measure: str = COUNT
    unit: str = ""
    content: Thing | None = None  # the pens of "3 boxes of pens"

    @property
    def noun(self) -> str:
        return self.kind.noun if self.kind else ""

    def given(self, phrase: Phrase) -> Measure:
        """Return the measure with the value that its phrase gives it, if it gives one."""
        if phrase.number:
            return Measure(self.measure, self.unit, phrase.number.value, phrase.number.span)
        is_some = phrase.plural or phrase.of and self.content is None and self.measure == COUNT
        is_one = phrase.determiner in ("a", "another") and not is_some
        return Measure(self.measure, self.unit, Fraction(1) if is_one else None)


def shared_kind(sorts: list[Goods]) -> Thing:
    """Return the kind of some sorts of one noun, with the modifiers that they all have."""
    kinds = [goods.kind or Thing() for goods in sorts]
    shared = set.intersection(*(set(kind.modifiers) for kind in kinds))
    return kinds[0]._replace(modifiers=tuple(sorted(shared)))


class ToldGoods:
    """Remembers the goods told so far, to restore omitted nouns."""

    def __init__(self, story: Story) -> None:
        self.story, self.lexicon, self.units = story, story.lexicon, story.lexicon.units
        self.known: dict[Goods, Draft] = {}  # each sort of goods that was told, with its last lot
        self.held: dict[str, set[Thing]] = {}  # the kinds that someone holds, by their noun
        self.mentioned: dict[Goods, None] = {}  # those that were named with no amount
        self.ahead: Phrase | None = None  # the one sort of thing that the sentence goes on to count
        self.rated: set[Thing] = set()  # the kinds for each of which a rate was told
        self._counted: set[Thing | None] = set()

    def note(self, lot: Draft) -> None:
        """Remember what a lot counts, for the phrases that will refer back to it."""
        is_blank = lot.main not in lot.measures or lot.what is None and lot.main == COUNT
        if is_blank or lot.does("attribute") or lot.marked(Mark.INDIVIDUAL):
            return
        goods = Goods(lot.what, lot.main, lot.measures[lot.main].unit, lot.content)
        if lot.is_numbered_in(lot.main) or lot.marked(Mark.SOME, Mark.IMPLIED):
            self.known.pop(goods, None)
            self.known[goods] = lot
        else:
            self.mentioned[goods] = None
        if lot.is_count:
            self._counted.add(lot.what)
        if lot.what:
            self.held.setdefault(lot.noun.split(" ")[-1], set()).add(lot.what)

    def _omitted(self, phrase: Phrase, lot: Draft | None, read: Callable[[Phrase], Goods]) -> Goods:
        """Restore the noun of "3 more", "5 of them" or "How many are left?"."""
        story, words = self.story, wording(phrase, self.story.text)
        if lot and not phrase.number and (implied := self._implied(phrase, words, lot)):
            return implied
        told = self._fitting(phrase, words, lot)
        if lot and lot.does("buy") and "many" in words and (priced := self._priced(told)):
            return priced
        if told:
            return self._among(told, phrase, lot)
        if not (self.ahead and story.allows("only_person")) or phrase.pronoun and story.told:
            message = "nothing was counted that this could be of"
            raise MisreadingError(message, phrase.span, Code.UNDEFINED_ENTITY)
        story.assume("only_kind", phrase.span)
        return read(self.ahead)

    def _implied(self, phrase: Phrase, words: str, lot: Draft) -> Goods | None:
        """Return what a verb alone is of: a size that grows, or the money that is paid."""
        sized = [told for told in self.story.told if told.does("attribute")]
        if sized and not self.known and lot.does("gains", "loses"):
            return Goods(None, sized[-1].main)
        is_money = is_asked(phrase) and "much" in words or not self.known
        is_sale = lot.word in ("get", "make") and any(t.does("sell") for t in self.story.told)
        is_sale = is_sale and all(g.measure in (COUNT, "money") for g in self.known)
        is_paid = (lot.does("pay", "earn", "cost") or is_sale) and not phrase.pronoun
        return Goods(MONEY, "money") if is_money and is_paid else None

    def _priced(self, told: list[Goods]) -> Goods | None:
        """Return the one thing that has a price, if only what buys it has been counted."""
        fits = self.lexicon.fits
        priced = [kind for kind in self.rated if not fits(kind.noun, "tender")]
        if len(priced) == 1 and all(g.kind == MONEY or fits(g.noun, "tender") for g in told):
            return self._by_count(priced[0])
        return None

    def _by_count(self, kind: Thing) -> Goods:
        return Goods(kind, COUNT, self.units.counted(kind.noun))

    def _among(self, told: list[Goods], phrase: Phrase, lot: Draft | None) -> Goods:
        """Return those of some goods that an omitted noun stands for."""
        is_many = "many" in wording(phrase, self.story.text)
        is_got = phrase.number and lot and lot.does("get") and not phrase.pronoun
        priced = [*map(self._by_count, self.rated)] if is_got else []  # "pens cost $3. Al got 8"
        rivals = self.mentioned if is_many else priced
        if rivals and all(goods.kind == MONEY for goods in told):
            return self._one_of([*told, *rivals], phrase)
        if self.known:
            self.story.assume("only_kind", phrase.span)
            told = self._nearest(told, phrase, lot)
        if lot:
            lot.marks |= {Mark.OMITTED}
            if lot.does("trade", "give") and self._may_be_packs(phrase, lot, told[-1]):
                raise ambiguous("these may be the containers, or what is in them", phrase.span)
        elif phrase.pronoun == "it" and self._are_several(told[-1]):
            raise ambiguous("the text does not say what 'it' is", phrase.span)
        return self._one_of(told, phrase)

    def _are_several(self, goods: Goods) -> bool:
        """Say whether some goods were counted one by one, and so are no "it"."""
        lot = self.known.get(goods)
        if lot is None or lot.who and lot.who.sort is Sort.PLACE:  # "it" is the book of 90 pages
            return False
        count = lot.measures.get(COUNT)
        is_stuff = goods.measure != COUNT or self.lexicon.fits(goods.noun, "substance")
        return bool(count and count.value and count.value > 1) and not is_stuff

    def _may_be_packs(self, phrase: Phrase, lot: Draft, goods: Goods) -> bool:
        """Say whether the 2 of "has 4 boxes of 9 figs, and sells 2" may be boxes."""
        inside = self.known.get(goods)
        if not (inside and (inside.marked(Mark.CONTENTS) or inside.mode is Mode.SUPPOSED)):
            return False
        packs = [t for t in self.known.values() if t is inside.of or t.noun in inside.measures]
        most = max((t.measures[COUNT].value or 0 for t in packs if t.main == COUNT), default=0)
        if phrase.number is None:
            return bool(most and phrase.pronoun and lot.does("trade"))
        return bool(most) and (lot.does("gains") or 1 <= phrase.number.value <= most)

    def _fitting(self, phrase: Phrase, words: str, lot: Draft | None) -> list[Goods]:
        """Return the goods that suit "much" or "many", and the verb."""
        self.story.budget.spend(len(self.known))
        told = list(self.known or self.mentioned)
        told = [goods for goods in told if self._is_reckoned(goods)] or told
        is_mass = "much" in words or phrase.pronoun == "it"
        if is_mass or "many" in words or phrase.pronoun in ("them", "they"):
            told = [goods for goods in told if (goods.measure != COUNT) == is_mass] or told
        if lot is None:
            return told
        if lot.does("pay") and not (phrase.number or "many" in words):  # "paid the rest"
            return [goods for goods in self.known if goods.kind == MONEY] or self._suiting(
                told, lot
            )
        return self._suiting(told, lot)

    def _suiting(self, told: list[Goods], lot: Draft) -> list[Goods]:
        """Return the goods that a verb and its subject allow, if they allow any."""
        if lot.frame != "have" and not lot.does("intransitive"):
            told = [goods for goods in told if not self.lexicon.nouns.is_person(goods.noun)] or told
        if lot.who and lot.who.sort is Sort.PLACE:  # a box holds no boxes
            told = [goods for goods in told if goods.noun != lot.who.noun] or told
        if self.lexicon.fits(lot.verb, "eating"):
            told = [goods for goods in told if self.lexicon.fits(goods.noun, "food")] or told
        return told

    def _is_reckoned(self, goods: Goods) -> bool:
        """Say whether the story goes by some goods: by the loads, or by the pens in the boxes."""
        lot, told = self.known.get(goods), self.story.told
        if lot is None:
            return True
        if lot.marked(Mark.CONTENTS):
            is_sized = any(
                f.name == "each" and lot.id == f.slots["top"][0].fact
                for f in self.story.facts
                if isinstance(f, Relation)
            )
            return is_sized or any(t.noun == lot.noun and not t.marked(Mark.CONTENTS) for t in told)
        return not any(
            t.is_change and t.is_numbered and t.what == lot.content for t in told if lot.content
        )

    def _nearest(self, told: list[Goods], phrase: Phrase, lot: Draft | None) -> list[Goods]:
        """Return the goods that were last told of, or last told of in the same way."""
        known, last = self.known, self.known[told[-1]]
        is_listed = lot is not None and lot.marked(Mark.LISTED)
        if lot and is_listed and last.marked(Mark.MEANS):  # "used 5 to buy toys and 3 to ..."
            return [goods for goods in told if known[goods].word == lot.word][-1:] or told
        if phrase.pronoun and last.mode is Mode.SUPPOSED:  # "each of the 9 boxes has 4 pens"
            return [goods for goods in told if known[goods].sentence == last.sentence]
        if phrase.pronoun or is_listed or not POINTING.isdisjoint(phrase.marks):
            return self._pointed_at(told, phrase, lot)
        return self._unsaid(told, lot)

    def _pointed_at(self, told: list[Goods], phrase: Phrase, lot: Draft | None) -> list[Goods]:
        """Return the goods that "them", "more" or "the rest" points back at."""
        last, held = self.known[told[-1]], [g for g in told if g.kind in self._counted]
        is_rest = Mark.REST in phrase.marks and last.does("loses") and len(held) == 1
        if is_rest and self.story.overlaps.within(last.what, held[0].kind):
            return held  # "threw out 3 old ones and sold the rest"
        found = self._of_last_clause(told, lot)
        if lot and not FURTHER.isdisjoint(phrase.marks) and not lot.is_count:
            takers = [self.known[g].who for g in told] if lot.does("gives") else [lot.who]
            found += [own for who in takers for own in self._own(told, who, last)]
        for single in self.story.told[-1:]:  # "A frog came. 2 more came."
            count = single.measures.get(COUNT, Measure(COUNT, ""))
            is_one = single.is_change and count.value and not single.is_numbered
            if is_one and lot and single.frame == lot.frame:
                found.append(Goods(single.what, COUNT, count.unit))
        return found

    def _own(self, told: list[Goods], who: Thing | None, last: Draft) -> list[Goods]:
        """Return the goods that someone was last told to have, if another was spoken of since."""
        own = [g for g in told if self.known[g].who == who and not self.known[g].marked(Mark.RATE)]
        return own[-1:] if who and last.who != who else []

    def _unsaid(self, told: list[Goods], lot: Draft | None) -> list[Goods]:
        """Return what a bare number may be of: a stock, or what the same verb was done to."""
        known, last = self.known, self.known[told[-1]]
        held = [goods for goods in told if goods.kind in self._counted]
        is_joint = last.what and told[1:] and {*last.what.members} == {g.kind for g in told[:-1]}
        if lot and lot.is_count and (held or is_joint):  # "ate 9 of them. How many are left?"
            return told[-1:] if is_joint else held
        if last.sentence == self.story.sentence:
            return self._of_last_clause(told, lot)
        same = [g for g in told if lot and not lot.is_count and known[g].word == lot.word]
        is_hers = lot is not None and last.who == lot.who and last.is_count
        return [*same, told[-1]] if same and is_hers else same or told

    def _of_last_clause(self, told: list[Goods], lot: Draft | None) -> list[Goods]:
        """Return the goods of the last clause. Whoever loses some may also lose their own."""
        known, last = self.known, self.known[told[-1]]
        clause = (last.sentence, last.word, last.who)
        found = [g for g in told if (known[g].sentence, known[g].word, known[g].who) == clause]
        found = found if last.marked(Mark.LISTED) else told[-1:]
        if lot and lot.does("loses") and last.is_count:
            found += self._own(told, lot.who, last)
        return found

    def _one_of(self, told: list[Goods], phrase: Phrase) -> Goods:
        """Take several sorts of one thing for that thing. Otherwise each is a reading."""
        options = list({(goods.kind, goods.measure): goods for goods in told}.values())
        kinds = [goods.kind for goods in options if goods.kind]
        if len(kinds) == len(options) > 1:
            if len({(goods.noun, goods.measure) for goods in options}) == 1:
                return options[0]._replace(kind=shared_kind(options), content=None)
            is_all = phrase.pronoun in ("them", "they") and self.story.allows("mixed_total")
            if is_all and all(goods.measure == COUNT for goods in options):
                return Goods(together(kinds))
            if is_all and len({goods.unit for goods in options}) == 1:
                return options[0]._replace(kind=together(kinds), content=None)
        return self.story.choose(
            options, phrase.span, lambda g: named(g.kind) if g.kind else g.unit
        )
