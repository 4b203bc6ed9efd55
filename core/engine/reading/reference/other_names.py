"""Finds the told goods that a phrase calls by another name: "the birds", after some ducks."""

from itertools import permutations

from core.common.errors import ambiguous
from core.engine.model.forms import COUNT, MONEY, Overlap, Thing
from core.engine.model.statements import Phrase
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_asked, is_definite, is_each, phrases_in
from core.engine.reading.reference.goods import FURTHER, Goods, ToldGoods, shared_kind
from core.engine.reading.reference.naming import is_quality, together, with_modifiers, words_of
from core.engine.wording import named


class OtherNames(ToldGoods):
    """Puts the story's own name for a wider, a shorter or a looser one."""

    def as_before(self, goods: Goods, kind: Thing, phrase: Phrase, lot: Draft | None) -> Goods:
        """Return the told goods that a phrase means, or else the goods that its words name."""
        self._check_no_coins(kind, phrase, lot)
        if (lot or is_definite(phrase)) and (priced := self._only_rated(kind)):
            self.story.assume("only_kind", phrase.span)
            return goods._replace(kind=priced)
        if same := self._same_people(kind, phrase, lot) or self._only_within(kind, phrase, lot):
            self.story.assume("only_kind", phrase.span)
            self.story.cite(kind)
            return goods._replace(kind=same)
        if is_asked(phrase) and (told_as := self.as_told(kind)):
            return goods._replace(kind=told_as)
        if lot and lot.marked(Mark.QUESTION) and (covered := self.covering(kind)):
            return goods._replace(kind=covered)
        sorts = self._sorts(kind)
        if sorts and self._means_sort(phrase, lot, sorts):
            self.story.assume("only_kind", phrase.span)
            content = None if sorts[1:] else sorts[0].content
            goods = goods._replace(kind=shared_kind(sorts), content=content)
        return self._measured_before(goods, phrase)

    def _check_no_coins(self, kind: Thing, phrase: Phrase, lot: Draft | None) -> None:
        """Refuse to count someone's things beside their coins, which were read as money."""
        nouns = self.lexicon.nouns
        is_anything = lot and kind.noun in nouns.members("universal") and not lot.does("trade")
        if is_anything and any(nouns.is_a(goods.noun, "coin") for goods in self.known):
            raise ambiguous("the coins may be among these", phrase.span)

    def covering(self, kind: Thing) -> Thing | None:
        """Return a question's "pets" with the story's things that are pets only at times."""
        if not (covered := self._covered(kind)) or self._is_counted(kind):
            return None
        self.story.assume("cover_term", self.story.told[-1].span)
        self.story.cite(kind)
        sorts = [Thing(noun=noun) for noun in covered]
        return together(sorts if kind.noun in covered else [kind, *sorts])

    def _is_counted(self, kind: Thing) -> bool:
        """Say whether the story counts a kind by its own name, or gives a rate for each."""
        words = {*words_of(kind)}
        told = [fact for fact in self.story.survey.facts if Mark.QUESTION not in fact.marks]
        return any(words == {*words_of(g.kind)} for g in self.known if g.kind) or any(
            (phrase.number or is_each(phrase)) and words == {"", phrase.noun, *phrase.modifiers}
            for fact in told
            for phrase in phrases_in(fact)
        )

    def _covered(self, kind: Thing) -> list[str]:
        """Return the story's nouns that a kind takes in only at times."""
        self.story.budget.spend(len(self.story.told))
        told = ((lot, t.noun) for lot in self.story.told for t in (lot.what, lot.content) if t)
        covered = {noun for lot, noun in told if noun and self._may_cover(kind, noun, lot)}
        signs = self.lexicon.nouns.members("_".join(("not_a", *kind.modifiers, kind.noun)))
        for lot in self.story.told if signs else ():  # a fish that is caught is no pet
            if signs & {lot.word}.union(*map(words_of, lot.slots.values())):
                covered.discard(lot.noun)
        return sorted(covered)

    def _may_cover(self, kind: Thing, noun: str, lot: Draft) -> bool:
        """Say whether a page, or some sense in the dictionary, has a lot's noun under a kind."""
        nouns, name = self.lexicon.nouns, "_".join((*kind.modifiers, *kind.noun.split()))
        if noun in nouns.members(f"at_times_{name}"):  # but live chickens are no meat
            is_alive = lot.main == COUNT and nouns.is_animate(noun)
            return not (is_alive and nouns.fits(name, "substance"))
        if self.lexicon.relate(noun, kind.noun) is not Overlap.UNKNOWN:
            return False
        if lot.word in nouns.members(f"makes_a_{name}"):  # whatever is won is a prize
            return lot.has_amount and self._is_real(noun) and not nouns.fits(noun, "only_tallied")
        if kind.modifiers or name in nouns.members("never_covering") or not lot.is_numbered:
            return False
        beside = (t.what for t in self.story.told if t.sentence == lot.sentence and t.is_numbered)
        if any(self.story.overlaps.apart(other, kind) for other in beside):
            return False  # a crane among trucks is no bird
        is_sure = self._is_real(kind.noun) and not nouns.may_take_in(kind.noun, noun)
        return is_sure and nouns.dictionary.may_be(noun, kind.noun)

    def _is_real(self, noun: str) -> bool:
        return self.lexicon.nouns.is_goods(noun) or self.lexicon.nouns.is_person(noun)

    def as_told(self, kind: Thing) -> Thing | None:
        """Return the story's own name for what a question calls "bars of soap", or "pets"."""
        sorts = self.held.get(kind.noun, set())
        if covered := self.covering(kind):
            return covered
        if narrower := self._by_narrower_words(kind, sorts):
            self.story.cite(kind)
            return together(narrower)
        nouns = {sort.noun for sort in sorts}
        if (len(sorts) > 1 or kind.modifiers) and len(nouns) == 1 and kind.noun not in nouns:
            return kind._replace(noun=nouns.pop())  # they are all toy cars
        return self._with_more_words(kind, *sorts) if len(sorts) == 1 else None

    def _by_narrower_words(self, kind: Thing, sorts: set[Thing]) -> list[Thing]:
        """Return the tulip bulbs and the lily bulbs for "flower bulbs", if all the sorts are so."""
        nouns, wide = self.lexicon.nouns, "_".join(kind.modifiers)
        words = {word for sort in sorts for word in sort.modifiers} - {wide}
        narrow = {w for w in words if nouns.is_a(w, wide)} | nouns.members(f"at_times_{wide}")
        are_narrower = all(narrow.intersection(sort.modifiers) for sort in sorts)
        return sorted(sorts, key=named) if wide and are_narrower else []

    def _with_more_words(self, kind: Thing, sort: Thing) -> Thing | None:
        """Return what a question means that adds words to the story's only sort of a thing."""
        story, words = self.story, set(kind.modifiers).difference(sort.modifiers)
        merged = with_modifiers(sort, kind.modifiers)
        is_part = any(lot.what == merged and lot.of for lot in story.told)
        if words and is_part and self._are_names(*sort.modifiers):
            return merged  # "the plain cartons", of the cartons of milk
        if words and words == {host.noun for host in self.rated} and len(words) == 1:
            story.cite(kind)
            return sort  # "beetle legs", if only each beetle was said to have any
        counted = {word for told in self.known if told.kind for word in words_of(told.kind)}
        is_narrower = set(sort.modifiers) < set(kind.modifiers)
        if not (is_narrower and self._are_names(*words) and words <= story.scene - counted):
            return None
        story.assume("same_setting", story.told[-1].span)
        story.cite(kind)
        return sort

    def _are_names(self, *words: str) -> bool:
        """Say whether some modifiers only name a sort, and tell of no quality."""
        return not any(is_quality(word, self.lexicon) for word in words)

    def _only_rated(self, kind: Thing) -> Thing | None:
        """Return "movie ticket" for plain tickets, if only those have a price or another rate."""
        sorts = {sort for sort in self.rated if sort.noun.rpartition(" ")[2] == kind.noun}
        only = sorts.pop() if len(sorts) == 1 and not kind.modifiers else None
        words, compounds = only.modifiers if only else (), self.lexicon.nouns.canonical
        is_compound = any(" ".join(pair) in compounds for pair in permutations(words, 2))
        is_plain = is_compound or self._are_names(*words)
        return only if is_plain and only != kind and kind.noun not in self.held else None

    def _same_people(self, kind: Thing, phrase: Phrase, lot: Draft | None) -> Thing | None:
        """Return the story's only people, where it goes on to call them players or students."""
        fits, within = self.lexicon.fits, self.story.overlaps.within
        is_role = kind.noun in self.lexicon.nouns.members("role") and not kind.modifiers
        is_leaving = lot is not None and lot.does("departs")
        refers = is_asked(phrase) or is_definite(phrase) or is_leaving
        if not (is_role and refers) or kind.noun in self.held:
            return None
        told = {k for sorts in self.held.values() for k in sorts if fits(k.noun, "person")}
        if not told or any(within(other, kind) for other in told):
            return None
        return self._in_role(kind, told, is_leaving)

    def _in_role(self, role: Thing, told: set[Thing], is_leaving: bool) -> Thing | None:
        """Return all who have a role, if some people are. The girls may not be all the pupils."""
        fits, either_sex = self.lexicon.fits, self.lexicon.nouns.members("all_young")
        are_young = all(fits(people.noun, "all_young") for people in told)
        if fits(role.noun, "all_young") and not are_young:
            return None
        if len(told) == 1:
            (only,) = told
            if fits(only.noun, "role") or are_young and (is_leaving or only.noun in either_sex):
                return only
            if are_young:
                return None
        is_plain = all(self.lexicon.nouns.is_plain_person(people.noun) for people in told)
        return Thing(noun="child" if are_young else "person") if is_plain else None

    def _only_within(self, kind: Thing, phrase: Phrase, lot: Draft | None) -> Thing | None:
        """Return the ducks for "3 of the birds flew off", if no other birds were counted.

        People who come or go are guests or passengers, if only those were counted.
        """
        if not (lot and lot.is_change) or kind.modifiers or kind.noun in self.held:
            return None
        if grown := self._grown_as(kind.noun, lot):
            return grown
        near = {g.kind for g in self.known if not self.story.overlaps.apart(g.kind, kind)}
        if len(near) != 1 or (only := near.pop()) is None:
            return None
        if self.lexicon.nouns.is_person(kind.noun):
            is_any = kind.noun == "person" and (lot.does("departs") or lot.verb == "board")
            return only if is_any and self.lexicon.fits(only.noun, "by_presence") else None
        is_inside = self.story.overlaps.within(only, kind) or self._covered(kind) == [only.noun]
        is_close = is_inside and kind.noun not in self.lexicon.nouns.members("far_above")
        return only if is_close and phrase.determiner == "the" and not lot.does("gains") else None

    def _grown_as(self, noun: str, lot: Draft) -> Thing | None:
        """Return the oak trees for "oaks", and the rose bushes for the roses that are planted."""
        fits, is_planted = self.lexicon.fits, lot.word == "plant"
        plants = [g.kind for g in self.known if g.kind and g.kind.modifiers == (noun,)]
        same = (p for p in plants if fits(noun, p.noun) or is_planted and fits(p.noun, "plant"))
        return next(same, None)

    def _sorts(self, kind: Thing) -> list[Goods]:
        """Return the narrower sorts of a kind that are held, if one name would do for them all.

        So "candy box" does for the red candy boxes and the blue ones.
        """
        held = self.held.get(kind.noun, set())
        sorts = {g.kind: g for g in reversed(self.known) if g.kind in held}
        sorts = {k: g for k, g in sorts.items() if k and {*kind.modifiers} <= {*k.modifiers}}
        if not sorts or kind in held or len({sort.noun for sort in held}) > 1:
            return []
        shared = shared_kind(told := list(sorts.values()))
        is_named = len(held) == 1 or self._are_names(*{*shared.modifiers} - {*kind.modifiers})
        has_rival = any(self._is_rival(g, kind) for g in self.known if g.kind not in held)
        is_open = has_rival or shared == kind or self._covered(kind)
        return told if is_named and not is_open else []

    def _is_rival(self, told: Goods, kind: Thing) -> bool:
        """Say whether other goods may be of a kind too. There may be swans among the birds."""
        within, nouns = self.story.overlaps.within, self.lexicon.nouns
        is_unlisted_stuff = nouns.fits(kind.noun, "substance") and not nouns.is_listed(told.noun)
        is_close = is_unlisted_stuff and nouns.dictionary.are_close(told.noun, kind.noun)
        is_wider = told.noun != kind.noun and within(kind, told.kind)
        return is_close or is_wider or within(told.kind, kind)

    def _means_sort(self, phrase: Phrase, lot: Draft | None, sorts: list[Goods]) -> bool:
        """Say whether a bare noun is of the story's sort. One that may not be is marked so."""
        only, last, sort = sorts[0], self.known[sorts[0]], shared_kind(sorts)
        is_again = lot and not lot.is_count and (last.word, last.who) == (lot.word, lot.who)
        if self._refers(phrase, lot, sort) or is_again and self._refers(phrase, None, sort):
            return True  # "went to 9 hockey games, and then to 3 games"
        is_stock = last.is_count or last.does("gains")
        takes = lot is not None and is_stock and lot.does("loses", "removes", "departs", "share")
        is_short = " " in only.noun and not (lot and lot.marked(Mark.LISTED))
        is_meant = takes or only.content is not None and not sorts[1:] or is_short
        if lot and is_meant and len(self.held[sort.noun.rpartition(" ")[2]]) == 1:
            lot.marks |= {Mark.NARROWED}
        return is_meant

    def _refers(self, phrase: Phrase, lot: Draft | None, sort: Thing) -> bool:
        """Say whether a phrase points back at a sort. "More pens" need not be red again."""
        is_plain = self._are_names(*set(sort.modifiers) - self.lexicon.nouns.general)
        if lot is None or is_asked(phrase) and not lot.marked(Mark.QUESTION):
            return is_plain or is_definite(phrase) or is_each(phrase)  # a rate or a comparison
        is_further = is_plain and not FURTHER.isdisjoint(phrase.marks)
        is_left = lot.is_count and lot.marked(Mark.LEFT)
        return is_definite(phrase) or is_asked(phrase) or is_further or is_left

    def _measured_before(self, goods: Goods, phrase: Phrase) -> Goods:
        """Measure "some rope" as the story measures rope."""
        if phrase.number or phrase.determiner == "a" or (phrase.plural and is_asked(phrase)):
            return goods
        told = [g for g in self.known if g.kind == goods.kind and g.measure != "money"]
        is_stuff = not (told or phrase.plural or is_definite(phrase) and not phrase.owner)
        for size in self.story.told if is_stuff else ():
            if size.does("attribute") and size.slots["holder"].noun == goods.noun:
                return goods._replace(measure=size.main, unit=size.measures[size.main].unit)
        return self._measured_like(goods, told, is_mass=not phrase.plural)

    def _measured_like(self, goods: Goods, told: list[Goods], *, is_mass: bool) -> Goods:
        """Measure goods as the last of the same were, or else as their sorts or containers."""
        is_sized = any(t.word == "hold" and t.what == goods.kind for t in self.story.told)
        loose = [g for g in self.known if is_sized or not self.known[g].marked(Mark.CONTENTS)]
        if set(told).isdisjoint(loose):
            told = [found for found in told if found.measure != COUNT]
        if is_mass and not told:
            told = [g for g in loose if self._is_amount_of(g, goods.kind)]
            containers = [found for found in self.known if found.content == goods.kind]
            if containers and not told:
                return containers[-1]
        told = [found for found in told if found.measure != COUNT or self.known[found].is_numbered]
        return goods._replace(measure=told[-1].measure, unit=told[-1].unit) if told else goods

    def _is_amount_of(self, told: Goods, kind: Thing | None) -> bool:
        is_worth = told.measure == "money" and told.kind != MONEY
        return self.story.overlaps.within(told.kind, kind) and not is_worth
