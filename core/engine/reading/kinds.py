"""What a phrase counts or measures: its kind, its measure and its unit, with omitted nouns restored."""

from fractions import Fraction
from typing import NamedTuple

from core.engine.model.forms import COUNT, Measure, Overlap, Thing
from core.engine.model.statements import Phrase, revised
from core.engine.reading.cast import together
from core.engine.reading.phrases import is_asked, is_definite, is_each
from core.engine.reading.story import MONEY, Draft, Story
from core.engine.wording import named
from core.model.errors import Code, MisreadingError, RefusalError, unsupported

_PHRASE_MARKS = frozenset(
    {
        "more",
        "another",
        "ones",
        "total",
        "all",
        "both",
        "joint",
        "comma",
        "rest",
        "of one",
        "dozen",
        "subject",
        "head",
        "most",
        "label",
    }
)
_REMAINING = ("remaining", "other", "last", "extra")


class Goods(NamedTuple):
    """The things that a phrase speaks of."""

    kind: Thing | None  # a distance or a time is of nothing
    measure: str = COUNT
    unit: str = ""
    content: Thing | None = None  # the pens of "3 boxes of pens"

    def given(self, phrase: Phrase) -> Measure:
        """Return the measure with the value that its phrase gives it, if it gives one."""
        if phrase.number:
            return Measure(self.measure, self.unit, phrase.number.value, phrase.number.span)
        is_one = (
            phrase.determiner in ("a", "another")
            and not phrase.plural
            and not (phrase.of and self.content is None and self.measure == COUNT)
        )
        return Measure(self.measure, self.unit, Fraction(1) if is_one else None)


class Kinds:
    def __init__(self, story: Story) -> None:
        self.story, self.lexicon, self.units = story, story.lexicon, story.lexicon.units
        self.known: dict[Goods, Draft] = {}  # each sort of goods that was told, with its last lot
        self.mentioned: dict[Goods, None] = {}  # those that were named with no amount
        self.counted: set[Thing | None] = set()
        self.held: dict[str, set[Thing]] = {}  # the kinds that someone holds, by their noun

    def note(self, lot: Draft) -> None:
        """Remember what a lot counts, for the phrases that will refer back to it."""
        if (
            lot.main in lot.measures
            and "attribute" not in lot.traits
            and "individual" not in lot.marks
            and (lot.what or lot.main != COUNT)
        ):
            goods = Goods(lot.what, lot.main, lot.measures[lot.main].unit, lot.content)
            if lot.measures[lot.main].span or "some" in lot.marks or "implied" in lot.marks:
                self.known.pop(goods, None)
                self.known[goods] = lot
            else:
                self.mentioned[goods] = None
            if lot.is_count:
                self.counted.add(lot.what)
            if lot.what:
                self.held.setdefault(lot.what.noun.split(" ")[-1], set()).add(lot.what)

    def goods(self, phrase: Phrase, lot: Draft | None = None) -> Goods:
        """Read a phrase as an amount of something. `lot` is the one that it is the thing of."""
        if stray := set(phrase.marks) - _PHRASE_MARKS:
            raise unsupported(f"an amount marked {min(stray)!r}", phrase.span)
        noun, inner = phrase.noun, phrase.of
        if phrase.others:
            listed = [self.goods(p, lot) for p in (revised(phrase, others=()), *phrase.others)]
            return listed[0]._replace(
                kind=together([g.kind or Thing() for g in listed]),
                unit=listed[0].unit
                * (listed[0].measure != COUNT or self.lexicon.fits(noun, "counter")),
            )
        if phrase.name:
            return Goods(
                Thing(
                    noun="person" * (phrase.name.lower() in self.lexicon.genders), name=phrase.name
                )
            )
        if noun in self.units.by_word:
            return self._measured(phrase, lot)
        if inner and (
            is_each(inner)
            or (self.lexicon.fits(noun, "amount") and set(phrase.modifiers) - {"total", "certain"})
        ):
            raise unsupported("this amount", phrase.span)
        is_some = self.lexicon.fits(noun, "part") and not phrase.number and not phrase.plural
        if inner and (
            not noun
            or is_some
            or self.lexicon.fits(noun, "amount")
            or self._is_transparent(phrase, inner)
        ):
            found = self.goods(inner, lot)
            unit = self.units.plural(noun) if self.lexicon.fits(noun, "counter") else found.unit
            return found._replace(unit=unit, kind=self._narrowed(found.kind, phrase))
        if not noun:
            found = self._omitted(phrase, lot)
            return found._replace(kind=self._narrowed(found.kind, phrase))
        if self.lexicon.fits(noun, "money") and not phrase.number:
            return Goods(MONEY, "money")
        kind = self.kind(phrase)
        if inner and inner.noun not in self.units.by_word:
            if self.lexicon.fits(inner.noun, "part") and not inner.of:
                return Goods(kind, COUNT, self.units.counted(noun))  # "a bag of the same size"
            is_plain = inner.noun and not inner.of and not inner.others
            content = (
                self.kind(inner)
                if is_plain
                else self.goods(revised(inner, number=None, determiner=""), None).kind
            ) or Thing()
            if is_asked(phrase) and self._fills_all(content, kind):
                self.story.cite(content)
                return Goods(kind, COUNT, self.units.counted(noun))
            for part in content.members or (content,):
                if self.lexicon.relate(kind.noun, part.noun) is Overlap.INSIDE:
                    raise unsupported("containers that may count among their contents", phrase.span)
                self.story.contrast(kind.noun, part.noun)
            words = {
                w
                for part in content.members or (content,)
                for w in (*part.modifiers, part.noun, part.name)
                if w
            }
            return Goods(
                kind._replace(modifiers=tuple(sorted({*kind.modifiers, *words}))),
                COUNT,
                self.units.counted(noun),
                content,
            )
        return self._as_before(Goods(kind, COUNT, self.units.counted(noun)), phrase, lot)

    def _fills_all(self, content: Thing, vessel: Thing) -> bool:
        """Say whether all such containers hold some sort of it, as bags of figs hold fruit."""
        told = [g.content for g in self.known if g.kind and g.kind.noun == vessel.noun]
        return bool(told) and all(self.story.overlaps(t, content) is Overlap.INSIDE for t in told)

    def kind(self, phrase: Phrase) -> Thing:
        """Return the kind that a noun and its modifiers name."""
        lexicon, noun = self.lexicon, self.lexicon.nouns.canonical.get(phrase.noun, phrase.noun)
        words = [word for word in phrase.modifiers if not self._is_idle(word, phrase)]
        if "&" in words:
            split = len(words) - 1 - words[::-1].index("&")
            sides = (words[:split], words[split + 1 :])
            return together([self.kind(revised(phrase, modifiers=tuple(side))) for side in sides])
        for word in words:
            if (
                word in lexicon.nouns.members("opaque")
                and not (word == "same" and not phrase.number)
                or lexicon.fits(word.rpartition("-")[2], "bundling")
                and "-" in word
            ):
                raise unsupported(f"things that are {word!r}", phrase.span)
        for word in words[:1] + words[-1:]:
            compound = f"{word} {phrase.noun}"
            if word in words and (
                word in lexicon.nouns.members("likeness") or lexicon.fits(compound, "compound")
            ):
                words.remove(word)
                noun = compound
        return Thing(noun=noun, modifiers=tuple(sorted(set(words))))

    def named_in(self, phrase: Phrase) -> list[Thing]:
        """Return the kinds that a phrase names, and those after its "of"."""
        return [self.kind(phrase), *(self.named_in(phrase.of) if phrase.of else ())]

    def _is_idle(self, word: str, phrase: Phrase) -> bool:
        if (
            word in _REMAINING
            and (is_definite(phrase) or word == "other" or word == "extra" and not is_asked(phrase))
            and not self.lexicon.fits(phrase.noun, "time")
        ):
            return True
        is_picking = is_asked(phrase) and not self.lexicon.fits(word, "always_idle")
        return word == "additional" or word in self.lexicon.nouns.members("idle") and not is_picking

    def _narrowed(self, kind: Thing | None, phrase: Phrase) -> Thing | None:
        """ "The red ones" adds its modifiers to a kind."""
        words = self.kind(revised(phrase, noun="")).modifiers if phrase.modifiers else ()
        if not words or kind is None:
            return kind
        is_rival = any(self.lexicon.nouns.exclude(a, b) for a in words for b in kind.modifiers)
        qualities = [
            ["QUALITY" in self.lexicon.terminals(word) for word in side]
            for side in (words, kind.modifiers)
        ]
        is_narrower = all(qualities[0]) and not any(qualities[1])  # the old ones of the bottle caps
        kept = (
            kind.modifiers
            if not is_rival and (phrase.of or is_definite(phrase) or is_narrower)
            else ()
        )
        return kind._replace(modifiers=tuple(sorted({*kept, *words})))

    def _is_transparent(self, phrase: Phrase, inner: Phrase) -> bool:
        """ "5 pieces of candy" counts candy, and "a group of 5 boys" counts boys."""
        if self.lexicon.fits(phrase.noun, "counter"):
            return (
                not self.lexicon.fits(inner.noun, "divisible")
                and not inner.number
                and (bool(phrase.number) or is_asked(phrase) or phrase.plural)
            )
        return False

    def _measured(self, phrase: Phrase, lot: Draft | None) -> Goods:
        unit, measure = self.units.by_word[phrase.noun], self.units.measure(phrase.noun)
        if unit.family == "number":
            raise unsupported(f"an amount in {unit.plural}", phrase.span)
        for word in phrase.modifiers:
            if not (
                self.lexicon.fits(word, "before_a_unit")
                or word in _REMAINING
                or {"ORDINAL", "CONTRAST"} & self.lexicon.terminals(word)
            ):
                raise unsupported(
                    f"{word!r} before a unit, which may make another unit of it", phrase.span
                )
        if phrase.of:
            inner = self.goods(revised(phrase.of, number=None), lot)
            if phrase.of.number:
                raise unsupported("a measure of a counted amount", phrase.span)
            return Goods(inner.kind, measure, unit.plural, inner.content)
        if measure == "money":
            return Goods(
                Thing(noun=unit.singular) if unit.family == "coin" else MONEY, measure, unit.plural
            )
        is_of_stuff = lot is not None and not lot.traits.isdisjoint(
            ("state", "gains", "loses", "carries", "need", "unclear")
        )
        told = (
            [goods.kind for goods in self.known if goods.measure == measure and goods.kind]
            if is_of_stuff
            else []
        )
        if lot and "unclear" in lot.traits:
            told = [
                g.kind
                for g, by in self.known.items()
                if g.measure == measure and g.kind and by.verb == lot.verb
            ]
        options = list(dict.fromkeys(told))
        is_foreign = is_asked(phrase) and self.known and not self.story.other_unit(measure)
        if is_foreign and lot and lot.frame == "have" and not self.story.other_unit("money"):
            message = f"nothing in the story is measured in {unit.plural}, or a unit like them"
            raise RefusalError(Code.UNIT_MISMATCH, message, phrase.span)
        if (
            len(options) > 1
            and is_asked(phrase)
            and self.story.allows("mixed_total")
            and lot
            and "total" in lot.marks
        ):
            self.story.assume("mixed_total", phrase.span)
            return Goods(together(options), measure, unit.plural)
        if options:
            self.story.assume("only_kind", phrase.span)
        kind = self.story.choose(options, phrase.span, named) if options else None
        return Goods(kind, measure, unit.plural)

    def _as_before(self, goods: Goods, phrase: Phrase, lot: Draft | None) -> Goods:
        """A bare noun may stand for the one fuller phrase that the story has for it."""
        kind, lexicon = goods.kind, self.lexicon
        assert kind
        if kind.members:
            return goods
        if lexicon.fits(kind.noun, "counter"):
            told = [found for found in self.known if found.unit == goods.unit]
            if len(told) == 1 and told[0].kind and not kind.modifiers:
                return told[0]
            if len(told) == 1 and told[0].kind and told[0].kind.noun != kind.noun:
                return told[0]._replace(
                    kind=told[0].kind._replace(
                        modifiers=tuple(sorted({*kind.modifiers, *told[0].kind.modifiers}))
                    )
                )
            return goods
        fuller = self.held.get(kind.noun, set())
        if len(fuller) != 1 or (only := next(iter(fuller))) == kind:
            return self._measured_before(goods, phrase)
        earlier = next((g for g in self.known if g.kind == only), None)
        by = self.known[earlier] if earlier else None
        is_further = not {"more", "another"}.isdisjoint(phrase.marks) and not any(
            "QUALITY" in lexicon.terminals(word) and not lexicon.nouns.is_animate(word)
            for word in only.modifiers
        )
        refers = is_definite(phrase) or is_asked(phrase) or is_further or lot is None
        refers = refers or lot is not None and lot.is_count and "left" in lot.marks
        if any(g.kind != only and self.story.overlaps.within(g.kind, kind) for g in self.known):
            return self._measured_before(goods, phrase)  # "people" takes in the girls too
        takes = (
            lot is not None
            and by is not None
            and not lot.traits.isdisjoint(("loses", "removes", "departs", "share"))
            and (by.is_count or "gains" in by.traits)
        )
        is_vessel = earlier is not None and earlier.content is not None
        if (
            earlier
            and set(kind.modifiers) <= set(only.modifiers)
            and (refers or takes or is_vessel or " " in only.noun)
        ):
            self.story.assume("only_kind", phrase.span)
            if lot and not refers:
                lot.marks |= {"narrowed"}
            return self._measured_before(goods._replace(kind=only, content=earlier.content), phrase)
        return self._measured_before(goods, phrase)

    def _measured_before(self, goods: Goods, phrase: Phrase) -> Goods:
        """ "Some rope" is measured as the story measures rope."""
        if phrase.number or phrase.determiner == "a" or (phrase.plural and is_asked(phrase)):
            return goods
        told = [found for found in self.known if found.kind == goods.kind]
        is_mass = not phrase.plural
        if not told and is_mass:
            told = [
                found
                for found in self.known
                if found.kind and self.story.overlaps.within(found.kind, goods.kind)
            ]
            vessels = [found for found in self.known if found.content == goods.kind]
            if vessels and not told:
                return vessels[-1]
        measured = [g for g in told if g.measure != COUNT or self.known[g].is_numbered]
        return (
            goods._replace(measure=measured[-1].measure, unit=measured[-1].unit)
            if measured
            else goods
        )

    def _omitted(self, phrase: Phrase, lot: Draft | None) -> Goods:
        """Restore the noun of "3 more", "5 of them" or "How many are left?"."""
        story, span = self.story, phrase.span
        sized = [t for t in story.told[-20:] if "attribute" in t.traits]
        if (
            sized
            and not self.known
            and lot
            and not lot.traits.isdisjoint(("gains", "loses"))
            and is_asked(phrase)
        ):
            return Goods(None, sized[-1].main)
        is_money = is_asked(phrase) and "much" in span.of(story.text).lower() or not self.known
        if (
            lot
            and not lot.traits.isdisjoint(("pay", "earn", "cost"))
            and not phrase.number
            and not phrase.pronoun
            and is_money
        ):
            return Goods(MONEY, "money")
        story.effort.spend(len(self.known))
        told = list(self.known) or list(self.mentioned)
        words = span.of(story.text).lower()
        is_mass = "much" in words or phrase.pronoun == "it"
        if is_mass or "many" in words or phrase.pronoun in ("them", "they"):
            told = [goods for goods in told if (goods.measure != COUNT) == is_mass] or told
        if lot and lot.frame not in ("stay", "have") and "intransitive" not in lot.traits:
            told = [
                g for g in told if not (g.kind and self.lexicon.nouns.is_person(g.kind.noun))
            ] or told
        if lot and self.lexicon.fits(lot.verb, "eating"):
            told = [g for g in told if g.kind and self.lexicon.fits(g.kind.noun, "food")] or told
        if not told:
            raise MisreadingError(
                "nothing was counted that this could be of", span, Code.UNDEFINED_ENTITY
            )
        if not self.known:
            return self._one_of(told, phrase)
        last = self.known[told[-1]]
        points_back = bool(
            phrase.pronoun
            or {"more", "another", "rest", "ones"} & set(phrase.marks)
            or (lot and "listed" in lot.marks)
        )
        if (
            lot
            and lot.is_count
            and not points_back
            and (held := [g for g in told if g.kind in self.counted])
        ):
            told = held
        elif points_back or last.sentence == story.sentence:
            clause = (
                [
                    g
                    for g in told
                    if self.known[g].span.end >= last.span.start
                    and self.known[g].sentence == last.sentence
                    and self.known[g].frame == last.frame
                    and self.known[g].who == last.who
                ]
                if "listed" in last.marks
                else told[-1:]
            )
            clause = (
                [
                    g
                    for g in told
                    if self.known[g].sentence == last.sentence
                    and self.known[g].word == last.word
                    and self.known[g].who == last.who
                ]
                if "listed" in last.marks
                else clause
            )
            if lot and lot.who and "loses" in lot.traits and last.is_count and last.who != lot.who:
                clause += [g for g in told if self.known[g].who == lot.who][-1:]
            told = clause
        elif (
            lot
            and (same := [goods for goods in told if self.known[goods].word == lot.word])
            and not lot.is_count
        ):
            told = same
        for single in story.told[-1:] if points_back and lot else ():  # "A frog came. 2 more came."
            is_one = single.is_change and COUNT in single.measures and single.measures[COUNT].value
            if is_one and not single.is_numbered and lot and single.frame == lot.frame:
                told = [*told, Goods(single.what, COUNT, single.measures[COUNT].unit)]
        story.assume("only_kind", span)
        return self._one_of(told, phrase)

    def _one_of(self, told: list[Goods], phrase: Phrase) -> Goods:
        """Several sorts of one thing are that thing. Otherwise each is a reading of its own."""
        options = list({(goods.kind, goods.measure): goods for goods in told}.values())
        nouns = {(goods.kind.noun if goods.kind else "", goods.measure) for goods in options}
        if len(options) > 1 and len(nouns) == 1 and options[0].kind:
            shared = set.intersection(*(set(g.kind.modifiers) for g in options if g.kind))
            return options[0]._replace(
                kind=options[0].kind._replace(modifiers=tuple(sorted(shared))), content=None
            )
        is_all = phrase.pronoun in ("them", "they") and self.story.allows("mixed_total")
        if len(options) > 1 and is_all and all(g.measure == COUNT and g.kind for g in options):
            return Goods(together([goods.kind for goods in options if goods.kind]))
        return self.story.choose(
            options, phrase.span, lambda g: named(g.kind) if g.kind else g.unit
        )
