"""What a phrase counts or measures: its kind, measure and unit, with omitted nouns restored."""

from itertools import permutations

from core.common.errors import Code, RefusalError, ambiguous, unsupported
from core.engine.model.forms import COUNT, MONEY, Overlap, Thing
from core.engine.model.statements import Phrase, revised
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_asked, is_definite, is_each, listed
from core.engine.reading.reference.goods import FURTHER, POINTING, Goods, ToldGoods
from core.engine.reading.reference.naming import (
    REMAINING,
    is_quality,
    kind_of,
    members_of,
    narrowed,
    together,
    with_modifiers,
    words_of,
)
from core.engine.wording import named

# An amount with any other mark is refused.
_UNDERSTOOD = POINTING.union(
    (Mark.TOTAL, Mark.ALL, Mark.BOTH, Mark.JOINT, Mark.COMMA, Mark.OF_ONE, Mark.DOZEN),
    (Mark.MOST, Mark.SUBJECT, Mark.HEAD, Mark.LABEL, Mark.MASS),
)


class KindResolver(ToldGoods):
    """Reads a phrase as `Goods`, in the light of those told so far."""

    def kind(self, phrase: Phrase) -> Thing:
        """Return the kind that a noun and its modifiers name."""
        return kind_of(phrase, self.lexicon)

    def named_in(self, phrase: Phrase) -> list[Thing]:
        """Return the kinds that a phrase names, and those after its "of"."""
        return [self.kind(phrase), *(self.named_in(phrase.of) if phrase.of else ())]

    def goods(self, phrase: Phrase, lot: Draft | None = None) -> Goods:
        """Read a phrase as an amount of something. `lot` is the one that it is the thing of."""
        if stray := set(phrase.marks) - _UNDERSTOOD:
            raise unsupported(f"an amount marked '{min(stray)}'", phrase.span)
        noun, inner, fits = phrase.noun, phrase.of, self.lexicon.fits
        if phrase.others or inner and inner.others and is_asked(phrase) and self._is_packed(phrase):
            members = [self.goods(p, lot) for p in self._members(phrase)]
            if phrase.number and len({goods.kind for goods in members}) < len(members):
                raise unsupported("a list that names one kind twice", phrase.span)
            unit = members[0].unit if members[0].measure != COUNT or fits(noun, "counter") else ""
            return members[0]._replace(
                kind=together([g.kind or Thing() for g in members]), unit=unit
            )
        if phrase.name:
            is_person = phrase.name.lower() in self.lexicon.genders
            return Goods(Thing(noun="person" if is_person else "", name=phrase.name))
        is_short = lot and lot.marked(Mark.LISTED) and phrase.number and not noun
        if is_short and inner and inner.noun and not (inner.determiner or is_definite(inner)):
            for last in (t for t in self.story.told[-1:] if t.content):  # "and 2 of oil"
                phrase = revised(phrase, noun=(noun := last.noun), plural=True)
        stuff = phrase.modifiers[0] if phrase.modifiers else ""
        if fits(noun, "counter") and not inner and stuff in self.lexicon.nouns.members("substance"):
            inner = Phrase(phrase.span, stuff, modifiers=phrase.modifiers[1:])  # "candy pieces"
            phrase = revised(phrase, modifiers=(), of=inner)
        if noun in self.units.by_word:
            return self._measured(phrase, lot)
        if not noun or inner and self._is_transparent(phrase, inner):
            if inner and is_each(inner):
                raise unsupported("this amount", phrase.span)
            found = self.goods(inner, lot) if inner else self._omitted(phrase, lot, self.goods)
            unit = self.units.plural(noun) if fits(noun, "counter") else found.unit
            return found._replace(unit=unit, kind=narrowed(found.kind, phrase, self.lexicon))
        if fits(noun, "money") and not phrase.number:
            self.story.cite(*(Thing(noun=w) for w in phrase.modifiers if fits(w, "own_money")))
            return Goods(MONEY, "money")
        if sort := self._as_sort(phrase, lot):
            return sort
        goods = Goods(kind := self.kind(phrase), COUNT, self.units.counted(noun))
        if inner and inner.noun not in self.units.by_word:
            return self._filled(goods, kind, phrase, inner)
        return goods if kind.members else self._as_before(goods, kind, phrase, lot)

    def _is_packed(self, phrase: Phrase) -> bool:
        return bool(phrase.noun) and phrase.noun not in self.units.by_word

    def _members(self, phrase: Phrase) -> list[Phrase]:
        """Return the members of a list. "Bags of rice and flour" are bags of each."""
        first, *others = listed(phrase)
        if not (first.of and first.noun and is_asked(first)):
            return [first, *others]
        packed = {goods.content for goods in self.known}
        inner = [*listed(first.of), *(p for p in others if not p.of and self.kind(p) in packed)]
        return [*(revised(first, of=p) for p in inner), *(p for p in others if p not in inner)]

    def _as_sort(self, phrase: Phrase, lot: Draft | None) -> Goods | None:
        """Read "4 lemon" as a sort of muffin, after "some muffins" or "9 lemon muffins"."""
        is_many = phrase.number and phrase.number.value > 1 and not (phrase.plural or phrase.of)
        is_bare = not (phrase.modifiers or phrase.noun in self.held)
        sorts = [g for g in self.known if is_bare and g.kind and phrase.noun in g.kind.modifiers]
        is_colour = self.lexicon.fits(phrase.noun, "colour") and not self.lexicon.nouns.is_a(
            phrase.noun, "food"
        )
        if sorts and (is_many or is_colour and (phrase.number or phrase.determiner == "the")):
            return self.story.choose(sorts, phrase.span, lambda goods: named(goods.kind or Thing()))
        if sorts and phrase.number and not phrase.plural and lot and lot.marked(Mark.LISTED):
            raise ambiguous("this may be a thing, or a sort of what was counted", phrase.span)
        for goods, heading in list(self.known.items())[:1] if lot and is_many else ():
            is_open = (
                heading.marked(Mark.SOME) and not heading.is_numbered and goods.noun != phrase.noun
            )
            if (
                is_open
                and goods.kind
                and lot
                and (heading.word, heading.who) == (lot.word, lot.who)
            ):
                words = (*phrase.modifiers, phrase.noun)
                return goods._replace(kind=with_modifiers(goods.kind, words))
        return None

    def covering(self, kind: Thing) -> Thing | None:
        """Return a question's "pets" with the story's things that are pets only at times."""
        told, covered = (
            {sort for sorts in self.held.values() for sort in sorts},
            self._covered(kind),
        )
        if not covered or any({*words_of(kind)} == {*words_of(sort)} for sort in told):
            return None
        self.story.assume("cover_term", self.story.told[-1].span)
        self.story.cite(kind)
        sorts = [Thing(noun=noun) for noun in covered]
        return together(sorts if kind.noun in covered else [kind, *sorts])

    def _covered(self, kind: Thing) -> list[str]:
        name = "_".join(("at_times", *kind.modifiers, kind.noun))
        told = {sort.noun for sorts in self.held.values() for sort in sorts}
        return sorted(told & self.lexicon.nouns.members(name))

    def _as_told(self, kind: Thing) -> Thing | None:
        """Return the story's own name for what a question calls "bars of soap", or "pets"."""
        story, sorts = self.story, self.held.get(kind.noun, set())
        if covered := self.covering(kind):
            return covered
        nouns = {sort.noun for sort in sorts}
        if (
            (len(sorts) > 1 or kind.modifiers) and len(nouns) == 1 and kind.noun not in nouns
        ):  # they are all toy cars
            return kind._replace(noun=nouns.pop())
        for sort in sorts if len(sorts) == 1 else ():
            words = set(kind.modifiers).difference(sort.modifiers)
            counted = {word for told in self.known if told.kind for word in words_of(told.kind)}
            is_plain = not any(is_quality(word, self.lexicon) for word in words)
            is_narrower = set(sort.modifiers) < set(kind.modifiers)
            is_named = not any(is_quality(word, self.lexicon) for word in sort.modifiers)
            merged = with_modifiers(sort, kind.modifiers)
            if words and is_named and any(t.what == merged and t.of for t in story.told):
                return merged  # "the plain cartons", of the cartons of milk
            if is_narrower and is_plain and words <= story.scene - counted:
                story.assume("same_setting", story.told[-1].span)
                story.cite(kind)
                return sort
        return None

    def _is_transparent(self, phrase: Phrase, inner: Phrase) -> bool:
        """Say whether a phrase counts what follows its "of", as "5 pieces of candy" does."""
        fits = self.lexicon.fits
        is_amount = fits(phrase.noun, "amount")
        if is_each(inner) or is_amount and set(phrase.modifiers) - {"total", "certain"}:
            raise unsupported("this amount", phrase.span)
        is_several = bool(phrase.number) or phrase.plural
        is_counter = fits(phrase.noun, "counter") or fits(phrase.noun, "of_any_sort")
        is_counter = is_counter and (is_several or is_asked(phrase))
        is_piece = is_counter and not (inner.number or fits(inner.noun, "divisible"))
        return is_amount or is_piece or fits(phrase.noun, "part") and not is_several

    def _filled(self, goods: Goods, container: Thing, phrase: Phrase, inner: Phrase) -> Goods:
        """Read "3 boxes of pens" as a kind of box."""
        if self.lexicon.fits(inner.noun, "part") and not inner.of:
            return goods  # "a bag of the same size"
        if inner.noun and not inner.of and not inner.others:
            content = self.kind(inner)
        else:
            content = self.goods(revised(inner, number=None, determiner="")).kind or Thing()
        told = [
            self.story.overlaps(g.content, content) for g in self.known if g.noun == container.noun
        ]
        if is_asked(phrase) and set(told) == {Overlap.INSIDE}:  # bags of figs are bags of fruit
            self.story.cite(content)
            return goods
        filled = with_modifiers(container, words_of(content))
        if is_asked(phrase) and (plain := self._as_told(filled)):
            return goods._replace(kind=plain)
        for part in members_of(content):
            if self.lexicon.relate(container.noun, part.noun) is Overlap.INSIDE:
                raise unsupported("containers that may count among their contents", phrase.span)
            self.story.contrast(container.noun, part.noun)
        return goods._replace(kind=filled, content=content)

    def _measured(self, phrase: Phrase, lot: Draft | None) -> Goods:
        """Read a phrase whose noun is a unit."""
        unit, measure = self.units.by_word[phrase.noun], self.units.measure(phrase.noun)
        if unit.family == "number":
            raise unsupported(f"an amount in {unit.plural}", phrase.span)
        sorts = [word for word in phrase.modifiers if self.lexicon.fits(word, "cup_sort")]
        if phrase.noun == "cup" and sorts == [*phrase.modifiers] != [] and not phrase.of:
            return Goods(Thing(noun="cup", modifiers=tuple(sorted(sorts))), measure, unit.plural)
        for word in phrase.modifiers:
            is_picking = word in REMAINING or {"ORDINAL", "CONTRAST"} & self.lexicon.terminals(word)
            if not (is_picking or self.lexicon.fits(word, "before_a_unit")):
                message = f"{word!r} before a unit, which may make another unit of it"
                raise unsupported(message, phrase.span)
        if phrase.of and (self.known or phrase.of.pronoun != "it"):
            inner = self.goods(revised(phrase.of, number=None), lot)
            if phrase.of.number:
                raise unsupported("a measure of a counted amount", phrase.span)
            return Goods(inner.kind, measure, unit.plural, inner.content)
        if measure == "money":
            kind = Thing(noun=unit.singular) if unit.family == "coin" else MONEY
            return Goods(kind, measure, unit.plural)
        return Goods(self._stuff(phrase, lot, measure) if lot else None, measure, unit.plural)

    def _stuff(self, phrase: Phrase, lot: Draft, measure: str) -> Thing | None:
        """Return what a bare "3 cups" is of."""
        story, is_question = self.story, is_asked(phrase)
        is_foreign = self.known and not (story.first_unit(measure) or story.first_unit("money"))
        if is_question and is_foreign and lot.frame == "have":
            unit = self.units.by_word[phrase.noun].plural
            message = f"nothing in the story is measured in {unit}, or a unit like them"
            raise RefusalError(Code.UNIT_MISMATCH, message, phrase.span)
        is_stuff = lot.does("state", "gains", "loses", "carries", "need")
        told = [
            goods.kind
            for goods, by in self.known.items()
            if goods.measure == measure and goods.kind
            if (by.verb == lot.verb if lot.does("unclear") else is_stuff)
        ]
        told = told or sorted(self.rated, key=named) * lot.does("trade")  # what has a price
        if not (options := list(dict.fromkeys(told))):
            return None
        if (
            len(options) > 1
            and is_question
            and lot.marked(Mark.TOTAL)
            and story.allows("mixed_total")
        ):
            story.assume("mixed_total", phrase.span)
            return together(options)
        story.assume("only_kind", phrase.span)
        done = {t.what for t in story.told if t.word == lot.word and t.mode is lot.mode}
        if is_question and lot.is_change and len(done) == 1 and done <= {*options}:
            return done.pop()
        if is_question and len(options) > 1 == len({kind.noun for kind in options}):
            return Thing(noun=options[0].noun)  # every sort of it
        return story.choose(options, phrase.span, named)

    def _as_before(self, goods: Goods, kind: Thing, phrase: Phrase, lot: Draft | None) -> Goods:
        """Let a bare noun stand for the one fuller phrase that the story has for it."""
        if self.lexicon.fits(kind.noun, "counter"):  # "3 pieces"
            told = [found for found in self.known if found.unit == goods.unit]
            if (
                len(told) == 1
                and told[0].kind
                and not (kind.modifiers and told[0].noun == kind.noun)
            ):
                return told[0]._replace(kind=with_modifiers(told[0].kind, kind.modifiers))
            return goods
        if (lot or is_definite(phrase)) and (priced := self._only_rated(kind)):
            self.story.assume("only_kind", phrase.span)
            return goods._replace(kind=priced)
        if people := self._same_people(kind, phrase, lot):
            self.story.assume("only_kind", phrase.span)
            self.story.cite(kind)
            return goods._replace(kind=people)
        if is_asked(phrase) and (told_as := self._as_told(kind)):
            return goods._replace(kind=told_as)
        if (only := self._only_sort(kind)) and only.kind:
            refers = self._refers(phrase, lot, only.kind)
            is_drawn_on = self.known[only].is_count or self.known[only].does("gains")
            takes = lot and is_drawn_on and lot.does("loses", "removes", "departs", "share")
            last = self.known[only]  # "went to 9 hockey games, and then to 3 games"
            is_again = lot and not lot.is_count and (last.word, last.who) == (lot.word, lot.who)
            refers = refers or bool(is_again) and self._refers(phrase, None, only.kind)
            if refers or takes or only.content is not None or " " in only.noun:
                self.story.assume("only_kind", phrase.span)
                if lot and not refers:
                    lot.marks |= {Mark.NARROWED}
                goods = goods._replace(kind=only.kind, content=only.content)
        return self._measured_before(goods, phrase)

    def _only_rated(self, kind: Thing) -> Thing | None:
        """Return "movie ticket" for plain tickets, if only those have a price or another rate."""
        sorts = {sort for sort in self.rated if sort.noun.rpartition(" ")[2] == kind.noun}
        only = sorts.pop() if len(sorts) == 1 and not kind.modifiers else None
        words, compounds = only.modifiers if only else (), self.lexicon.nouns.canonical
        is_compound = any(" ".join(pair) in compounds for pair in permutations(words, 2))
        is_plain = is_compound or not any(is_quality(word, self.lexicon) for word in words)
        return only if is_plain and only != kind and kind.noun not in self.held else None

    def _same_people(self, kind: Thing, phrase: Phrase, lot: Draft | None) -> Thing | None:
        """Return the story's only people, where it goes on to call them players or students."""
        fits, within = self.lexicon.fits, self.story.overlaps.within
        is_role = kind.noun in self.lexicon.nouns.members("role") and not kind.modifiers
        if not is_role or kind.noun in self.held:
            return None
        refers = is_asked(phrase) or is_definite(phrase) or lot and lot.does("departs")
        told = {k for sorts in self.held.values() for k in sorts if fits(k.noun, "person")}
        if not (refers and told) or any(within(other, kind) for other in told):
            return None
        is_young = all(fits(other.noun, "all_young") for other in told)
        if fits(kind.noun, "all_young") and not is_young:
            return None
        either_sex = self.lexicon.nouns.members("all_young")
        is_one_sex = not (lot and lot.does("departs")) and any(
            t.noun not in either_sex for t in told
        )
        is_whole = is_young and not is_one_sex or any(fits(t.noun, "role") for t in told)
        if len(told) == 1 and (is_whole or is_young):  # the girls may not be all the pupils
            return told.pop() if is_whole else None
        is_plain = all(fits(other.noun, "plain_person") for other in told)
        return Thing(noun="child" if is_young else "person") if is_plain else None

    def _only_sort(self, kind: Thing) -> Goods | None:
        """Return the one narrower sort of a kind that is held. "People" takes in the girls too."""
        sorts = self.held.get(kind.noun, set())
        if len(sorts) != 1 or kind in sorts or self._covered(kind):
            return None
        (only,) = sorts
        if any(g.kind != only and self.story.overlaps.within(g.kind, kind) for g in self.known):
            return None
        others = (goods.kind for goods in self.known if goods.noun != kind.noun)
        if any(other and self.story.overlaps.within(kind, other) for other in others):
            return None  # there may be other swans among the birds
        are_close = self.lexicon.nouns.dictionary.are_close
        unlisted = [g.noun for g in self.known if not self.lexicon.nouns.is_listed(g.noun)]
        is_stuff = self.lexicon.fits(kind.noun, "substance")
        if is_stuff and any(noun != kind.noun and are_close(noun, kind.noun) for noun in unlisted):
            return None
        is_narrower = set(kind.modifiers) <= set(only.modifiers)
        return next((goods for goods in self.known if is_narrower and goods.kind == only), None)

    def _refers(self, phrase: Phrase, lot: Draft | None, sort: Thing) -> bool:
        """Say whether a phrase points back at a sort. "More pens" need not be red again."""
        words = [word for word in sort.modifiers if word not in self.lexicon.nouns.general]
        is_plain = not any(is_quality(word, self.lexicon) for word in words)  # "pet" is a class
        if (
            lot is None or is_asked(phrase) and not lot.marked(Mark.QUESTION)
        ):  # a rate or a comparison
            return is_plain or is_definite(phrase) or is_each(phrase)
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
        is_sized = any(t.word == "hold" and t.what == goods.kind for t in self.story.told)
        if not is_sized and all(self.known[g].marked(Mark.CONTENTS) for g in told):
            told = [found for found in told if found.measure != COUNT]
        if not told and not phrase.plural:
            told = [g for g in self.known if self.story.overlaps.within(g.kind, goods.kind)]
            told = [g for g in told if g.measure != "money" or g.kind == MONEY]
            containers = [found for found in self.known if found.content == goods.kind]
            told = [g for g in told if is_sized or not self.known[g].marked(Mark.CONTENTS)]
            if containers and not told:
                return containers[-1]
        told = [found for found in told if found.measure != COUNT or self.known[found].is_numbered]
        return goods._replace(measure=told[-1].measure, unit=told[-1].unit) if told else goods
