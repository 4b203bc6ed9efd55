"""What a phrase counts or measures: its kind, measure and unit, with omitted nouns restored."""

from core.common.errors import Code, RefusalError, ambiguous, unsupported
from core.engine.model.forms import COUNT, MONEY, Overlap, Thing
from core.engine.model.statements import Phrase, revised
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_asked, is_definite, is_each, listed, phrases_in, without
from core.engine.reading.reference.goods import POINTING, Goods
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
from core.engine.reading.reference.other_names import OtherNames
from core.engine.wording import named

# An amount with any other mark is refused.
_UNDERSTOOD = POINTING.union(
    (Mark.TOTAL, Mark.ALL, Mark.BOTH, Mark.JOINT, Mark.COMMA, Mark.OF_ONE, Mark.DOZEN),
    (Mark.MOST, Mark.SUBJECT, Mark.HEAD, Mark.LABEL, Mark.MASS),
)


class KindResolver(OtherNames):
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
        if self._is_a_list(phrase):
            return self._listed(phrase, lot)
        if phrase.name:
            is_person = phrase.name.lower() in self.lexicon.genders
            return Goods(Thing(noun="person" if is_person else "", name=phrase.name))
        phrase = self._as_pieces_of(self._with_container(phrase, lot))
        if phrase.noun in self.units.by_word:
            return self._measured(phrase, lot)
        if not phrase.noun or phrase.of and self._is_transparent(phrase, phrase.of):
            return self._some_of(phrase, lot)
        return self._as_sort(phrase, lot) or self._named(phrase, lot)

    def _named(self, phrase: Phrase, lot: Draft | None) -> Goods:
        """Read a phrase whose own noun says what it counts."""
        inner, fits = phrase.of, self.lexicon.fits
        if fits(phrase.noun, "money") and not phrase.number:
            is_one_fund = phrase.modifiers or phrase.noun not in ("money", "cash")
            funds = (t for t in self.story.told if t.is_count and t.what == MONEY)
            if is_one_fund and is_asked(phrase) and any(t.marked(Mark.LISTED) for t in funds):
                raise ambiguous("this may be only one of the sums that were told", phrase.span)
            self.story.cite(*(Thing(noun=w) for w in phrase.modifiers if fits(w, "own_money")))
            return Goods(MONEY, "money")
        goods = Goods(kind := self.kind(phrase), COUNT, self.units.counted(phrase.noun))
        if inner and inner.noun not in self.units.by_word:
            return self._filled(goods, kind, phrase, inner)
        if fits(kind.noun, "counter"):
            return self._pieces(goods, kind)
        return goods if kind.members else self.as_before(goods, kind, phrase, lot)

    def _some_of(self, phrase: Phrase, lot: Draft | None) -> Goods:
        """Read "3 of the pens", "3 pieces of chalk" or a bare "3"."""
        inner, noun = phrase.of, phrase.noun
        if inner and is_each(inner):
            raise unsupported("this amount", phrase.span)
        if inner:
            found = self.goods(self._collected(inner), lot)
        else:
            found = self._omitted(phrase, lot, self.goods)
        is_pieces = self.lexicon.fits(noun, "counter")
        if is_pieces and found.content and not self.lexicon.fits(found.noun, "one_piece"):
            if lot and lot.is_change and not self.lexicon.fits(found.noun, "container"):
                raise ambiguous("these may be cut from what was counted", phrase.span)
            found = Goods(found.content)  # pieces of candy are not its boxes
        unit = self.units.plural(noun) if is_pieces else found.unit
        return found._replace(unit=unit, kind=narrowed(found.kind, phrase, self.lexicon))

    def _collected(self, phrase: Phrase) -> Phrase:
        """Return "her dolls" for "her doll collection", and the story's things for a bare one."""
        if not (phrase.owner and self.lexicon.fits(phrase.noun, "hoard")) or phrase.plural:
            return phrase
        if phrase.of:
            return revised(phrase.of, owner=phrase.owner)
        *words, noun = phrase.modifiers or [""]
        if noun and noun not in self.story.counted:
            return phrase
        return revised(phrase, noun=noun, modifiers=tuple(words), plural=True)

    def _with_container(self, phrase: Phrase, lot: Draft | None) -> Phrase:
        """Give the 2 of "4 tins of tea and 2 of oil" its noun."""
        inner, is_short = phrase.of, phrase.number and not phrase.noun
        is_bare = inner and inner.noun and not (inner.determiner or is_definite(inner))
        for last in self.story.told[-1:]:
            if is_short and is_bare and last.content and lot and lot.marked(Mark.LISTED):
                return revised(phrase, noun=last.noun, plural=True)
        return phrase

    def _as_pieces_of(self, phrase: Phrase) -> Phrase:
        """Return "pieces of candy" for "candy pieces"."""
        stuff, *words = phrase.modifiers or [""]
        is_piece = self.lexicon.fits(phrase.noun, "counter") and not phrase.of
        if is_piece and stuff in self.lexicon.nouns.members("substance"):
            return revised(phrase, modifiers=(), of=Phrase(phrase.span, stuff, modifiers=(*words,)))
        return phrase

    def _is_a_list(self, phrase: Phrase) -> bool:
        is_packed = phrase.noun and phrase.noun not in self.units.by_word and is_asked(phrase)
        return bool(phrase.others or is_packed and phrase.of and phrase.of.others)

    def _listed(self, phrase: Phrase, lot: Draft | None) -> Goods:
        """Read "figs and pears" as the two kinds together."""
        members = [self.goods(member, lot) for member in self._members(phrase)]
        if phrase.number and len({goods.kind for goods in members}) < len(members):
            raise unsupported("a list that names one kind twice", phrase.span)
        has_unit = members[0].measure != COUNT or self.lexicon.fits(phrase.noun, "counter")
        kind = together([goods.kind or Thing() for goods in members])
        return members[0]._replace(kind=kind, unit=members[0].unit if has_unit else "")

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
        if sorts := self._sorts_called(phrase):
            if is_many or self._is_colour(phrase):
                return self.story.choose(sorts, phrase.span, lambda g: named(g.kind or Thing()))
            if phrase.number and not phrase.plural and lot and lot.marked(Mark.LISTED):
                raise ambiguous("this may be a thing, or a sort of what was counted", phrase.span)
        if not lot or phrase.noun in self.held:
            return None
        if not is_many:
            return self._as_epithet(phrase, lot) if phrase.number and not phrase.of else None
        return self._under_heading(phrase, lot) or self._beside_the_last(phrase, lot)

    def _sorts_called(self, phrase: Phrase) -> list[Goods]:
        """Return the told goods of which a bare noun is a modifier."""
        if phrase.modifiers or phrase.noun in self.held:
            return []
        return [goods for goods in self.known if goods.kind and phrase.noun in goods.kind.modifiers]

    def _is_colour(self, phrase: Phrase) -> bool:
        """Say whether a phrase is "1 red" or "the red". "The orange" may be a fruit."""
        fits, is_picked = self.lexicon.fits, phrase.number or phrase.determiner == "the"
        return bool(is_picked) and fits(phrase.noun, "colour") and not fits(phrase.noun, "food")

    def _under_heading(self, phrase: Phrase, lot: Draft) -> Goods | None:
        """Return a sort of what the story opens with, if it does not say how many those are."""
        words = (*phrase.modifiers, phrase.noun)
        for goods in [*self.known, *self.mentioned][:1]:
            if heading := self.known.get(goods):
                is_open = heading.marked(Mark.SOME) and not heading.is_numbered
                is_sort = is_open and (heading.word, heading.who) == (lot.word, lot.who)
            else:
                is_sort = len(self.mentioned) == 1 and is_quality(phrase.noun, self.lexicon)
            if is_sort and goods.kind and goods.noun != phrase.noun:
                return goods._replace(kind=with_modifiers(goods.kind, words))
        return None

    def _beside_the_last(self, phrase: Phrase, lot: Draft) -> Goods | None:
        """Read the "9 small" of "8 big bows and 9 small". Another noun may just lack its plural."""
        last, nouns = next(reversed(self.known), None), self.lexicon.nouns
        if not (last and last.kind and last.kind.modifiers) or last.content:
            return None
        old = last.kind.modifiers
        rivals = {word for word in old if nouns.exclude(word, phrase.noun)}
        is_flavour = nouns.fits(phrase.noun, "flavour") and any(nouns.fits(w, "food") for w in old)
        if not (rivals or lot.marked(Mark.LISTED)):
            return None
        kept = last.kind._replace(modifiers=without(old, *(rivals or old)))
        sort = last._replace(kind=with_modifiers(kept, (*phrase.modifiers, phrase.noun)))
        is_sure = rivals or is_flavour or is_quality(phrase.noun, self.lexicon)
        options = [sort] if is_sure else [sort, None]
        return self.story.choose(options, phrase.span, lambda g: "a sort" if g else "a thing")

    def _as_epithet(self, phrase: Phrase, lot: Draft) -> Goods | None:
        """Read "8 reds" or "8 duplicates" as a sort of the last goods, in one of two readings."""
        last, nouns, noun = next(reversed(self.known), None), self.lexicon.nouns, phrase.noun
        if not (last and last.kind and last.measure == COUNT) or last.kind.members:
            return None
        is_beside = last.kind.modifiers and lot.marked(Mark.LISTED) and nouns.is_goods(last.noun)
        is_unknown = not (nouns.is_goods(noun) or nouns.is_person(noun) or nouns.is_listed(noun))
        is_sorted = last.kind.modifiers or nouns.fits(noun, "colour")  # "3 squares" sort no circles
        is_word = is_sorted and is_quality(noun, self.lexicon) and not nouns.is_listed(noun)
        if not (is_word or nouns.fits(noun, "epithet") or is_beside and is_unknown):
            return None
        sort = last._replace(kind=Thing(noun=last.noun, modifiers=(noun,)))
        is_rival = is_word and any(nouns.exclude(word, noun) for word in last.kind.modifiers)
        options = [sort] if is_rival else [None, sort]
        return self.story.choose(options, phrase.span, lambda g: "a sort" if g else "a thing")

    def _is_transparent(self, phrase: Phrase, inner: Phrase) -> bool:
        """Say whether a phrase counts what follows its "of", as "5 pieces of candy" does."""
        fits = self.lexicon.fits
        is_amount = fits(phrase.noun, "amount")
        if is_each(inner) or is_amount and set(phrase.modifiers) - {"total", "certain"}:
            raise unsupported("this amount", phrase.span)
        is_several = bool(phrase.number) or phrase.plural
        is_counter = fits(phrase.noun, "counter") or fits(phrase.noun, "of_any_sort")
        is_counter = is_counter and (is_several or is_asked(phrase))
        is_piece = is_counter and not (inner.number or self._is_cut(inner))
        return is_amount or is_piece or fits(phrase.noun, "part") and not is_several

    def _is_cut(self, whole: Phrase) -> bool:
        """Say whether a piece is less than one of a thing, as it is where "a tart" is told of."""
        fits = self.lexicon.fits
        if whole.plural or fits(whole.noun, "in_pieces"):
            return fits(whole.noun, "divisible")
        ones = (p.noun for p in self.story.survey.phrases() if p.determiner in ("a", "each"))
        return fits(whole.noun, "divisible") or bool(whole.noun) and whole.noun in ones

    def _filled(self, goods: Goods, container: Thing, phrase: Phrase, inner: Phrase) -> Goods:
        """Read "3 boxes of pens" as a kind of box."""
        if self.lexicon.fits(inner.noun, "part") and not inner.of:
            return goods  # "a bag of the same size"
        if inner.noun and not inner.of and not inner.others:
            content = self.kind(inner)
        else:
            content = self.goods(revised(inner, number=None, determiner="")).kind or Thing()
        if is_asked(phrase) and self._is_in_all(container, content):
            self.story.cite(content)
            return goods
        filled = with_modifiers(container, words_of(content))
        if is_asked(phrase) and (plain := self.as_told(filled)):
            return goods._replace(kind=plain)
        for part in members_of(content):
            if self.lexicon.relate(container.noun, part.noun) is Overlap.INSIDE:
                raise unsupported("containers that may count among their contents", phrase.span)
            self.story.contrast(container.noun, part.noun)
        return goods._replace(kind=filled, content=content)

    def _is_in_all(self, container: Thing, content: Thing) -> bool:
        """Say whether all such containers hold sorts of one thing: figs and pears are fruit."""
        told = [goods.content for goods in self.known if goods.noun == container.noun]
        if not any(told):
            return self._is_filled_in_the_scene(container, content)
        if content in told:
            return False
        wide = self.covering(content) or content
        return all(self.story.overlaps.within(inside, wide) for inside in told)

    def _is_filled_in_the_scene(self, container: Thing, content: Thing) -> bool:
        """Say whether only the opening names what is in the story's plain jars or sacks."""
        story, fits = self.story, self.lexicon.fits
        facts = (fact for fact in story.survey.facts if Mark.QUESTION not in fact.marks)
        counted = [p for fact in facts for p in phrases_in(fact) if p.number]
        plain = [not (p.of or p.modifiers) for p in counted if p.noun == container.noun]
        others = {word for word in story.scene if fits(word, "food") or fits(word, "substance")}
        is_only = others <= {content.noun} and all(p.noun != content.noun for p in counted)
        is_named = is_only and story.is_of_the_scene(content)
        if not (is_named and counted[1:] and plain and all(plain)):
            return False
        story.assume("same_setting", story.told[-1].span)
        return True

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
        story = self.story
        if is_asked(phrase):
            self._check_measured(phrase, lot, measure)
        if not (options := self._measured_in(measure, lot)):
            return None
        is_total = is_asked(phrase) and lot.marked(Mark.TOTAL) and story.allows("mixed_total")
        if is_total and len(options) > 1:
            story.assume("mixed_total", phrase.span)
            return together(options)
        story.assume("only_kind", phrase.span)
        asked = self._asked_among(options, lot) if is_asked(phrase) else None
        return asked or story.choose(options, phrase.span, named)

    def _check_measured(self, phrase: Phrase, lot: Draft, measure: str) -> None:
        """Refuse "how many cups does she have?" of a story that only counts things."""
        is_told = self.story.first_unit(measure) or self.story.first_unit("money")
        if self.known and not is_told and lot.frame == "have":
            unit = self.units.by_word[phrase.noun].plural
            message = f"nothing in the story is measured in {unit}, or a unit like them"
            raise RefusalError(Code.UNIT_MISMATCH, message, phrase.span)

    def _measured_in(self, measure: str, lot: Draft) -> list[Thing]:
        """Return the kinds that were told in a measure, and that a lot's verb may be done to."""
        is_stuff = lot.does("state", "gains", "loses", "carries", "need")
        told = [
            goods.kind
            for goods, by in self.known.items()
            if goods.measure == measure and goods.kind
            if (by.verb == lot.verb if lot.does("unclear") else is_stuff)
        ]
        priced = sorted(self.rated, key=named) if lot.does("trade") else []
        return list(dict.fromkeys(told or priced or self._unmeasured(measure) * is_stuff))

    def _unmeasured(self, measure: str) -> list[Thing]:
        """Return the juice of "had some juice", if the story has named no other goods."""
        if len({*self.known, *self.mentioned}) != 1:
            return []
        stocks = (lot for lot in self.known.values() if lot.does("state", "gains"))
        vague = (lot.what for lot in stocks if lot.marked(Mark.SOME) and not lot.content)
        sort = {"mass": "substance", "volume": "substance", "length": "by_length"}.get(measure, "")
        return [kind for kind in vague if kind and self.lexicon.fits(kind.noun, sort)]

    def _asked_among(self, options: list[Thing], lot: Draft) -> Thing | None:
        """Return the one kind to which a question's verb was done, or else all its sorts."""
        done = {t.what for t in self.story.told if t.word == lot.word and t.mode is lot.mode}
        if lot.is_change and len(done) == 1 and done <= {*options}:
            return done.pop()
        are_sorts = len(options) > 1 == len({kind.noun for kind in options})
        return Thing(noun=options[0].noun) if are_sorts else None

    def _pieces(self, goods: Goods, kind: Thing) -> Goods:
        """Return what "3 pieces" are of: all that was counted so, or else the one stuff."""
        told = [found for found in self.known if found.unit == goods.unit]
        if not told and len(self.known) == 1:
            counted = (found for found in self.known if found.measure == COUNT)
            told = [found for found in counted if self.lexicon.fits(found.noun, "in_pieces")]
        if len(told) != 1 or not told[0].kind or kind.modifiers and told[0].noun == kind.noun:
            return goods
        return told[0]._replace(kind=with_modifiers(told[0].kind, kind.modifiers))
