"""Parts of a lot: "6 of them are blue", "a third of the pens", "the rest"."""

from core.engine.model.forms import COUNT, Amount, Measure, Mode, Sort, Thing
from core.engine.model.statements import Fact, Number, Phrase, revised
from core.engine.reading.amounts import Amounts
from core.engine.reading.phrases import is_asked, is_definite, measure_of, without
from core.engine.reading.story import MONEY, Draft
from core.model.errors import ambiguous, unsupported


class Parts:
    def __init__(self, amounts: Amounts) -> None:
        self.amounts, self.story, self.lexicon = amounts, amounts.story, amounts.lexicon
        self.references, self.lots, self.kinds = amounts.references, amounts.lots, amounts.kinds
        self.pieces: dict[Draft, list[Draft]] = {}  # a lot, and the parts of it that were told

    def share(self, phrase: Phrase) -> tuple[Number, str] | None:
        """Return the fraction or percentage that a phrase takes of what follows its "of"."""
        if phrase.number and phrase.noun == "percent":
            return phrase.number, "percent"
        is_fraction = (
            phrase.number
            and not phrase.noun
            and phrase.number.value.denominator > 1
            and phrase.number.value < 1
        )
        is_of_whole = phrase.of is None or is_definite(phrase.of) or "rest" in phrase.of.marks
        return (phrase.number, "") if phrase.number and is_fraction and is_of_whole else None

    def is_rest(self, phrase: Phrase) -> bool:
        is_other = "other" in phrase.modifiers and phrase.plural and phrase.determiner == "the"
        return (
            "rest" in phrase.marks
            or (is_definite(phrase) and "remaining" in phrase.modifiers)
            or is_other
        )

    def stripped(self, phrase: Phrase) -> Phrase:
        """Return a phrase without the share that it takes: "the pens" for "half of the pens"."""
        if self.share(phrase):
            inner = phrase.of or Phrase(phrase.span, pronoun="them")
            section = self._section(inner)
            return section or revised(
                inner,
                number=None,
                determiner=inner.determiner if inner.pronoun or inner.owner else "the",
            )
        if phrase.of and phrase.of.number and not phrase.noun and is_definite(phrase.of):
            return revised(phrase, of=revised(phrase.of, number=None))
        return revised(phrase, marks=without(phrase.marks, "except"))

    def _section(self, phrase: Phrase) -> Phrase | None:
        """A share of a book is a share of its pages."""
        if phrase.plural or not phrase.noun:
            return None
        inside = [
            lot.what
            for lot in self.story.told
            if lot.is_count
            and lot.what
            and self.lexicon.fits(lot.what.noun, "section")
            and any(v.noun == phrase.noun for s, v in lot.slots.items() if s != "what")
        ]
        return (
            Phrase(phrase.span, inside[0].noun, plural=True, determiner="the")
            if len(inside) == 1
            else None
        )

    def tie(self, phrase: Phrase, lot: Draft) -> None:
        """Tie a lot to the amount that its phrase takes a share of, the rest of, or all of."""
        story, span = self.story, lot.span
        inner = phrase.of
        if inner and inner.number and not phrase.noun and is_definite(inner):  # "3 of her 12 pens"
            self._restated(inner, lot)
        if inner and inner.pronoun and "gives" in lot.traits and len(story.told) > 1:
            last = story.told[-2]
            is_handed = "gives" in last.traits and "to" not in last.slots and last.who == lot.who
            if (
                is_handed
                and last.sentence == lot.sentence
                and self.lexicon.fits(lot.verb, "sending")
            ):
                raise ambiguous("these may be of the ones just told of, or others", span)
        if self.share(phrase) and not lot.is_count and "total" not in lot.marks:
            lot.whole, lot.further = False, True
        if share := self.share(phrase):
            lot.marks |= {"implied"}
            if "except" in phrase.marks or lot.what == MONEY and inner and self._is_owed(inner):
                raise unsupported("this share", phrase.span)
            whole = self._whole(inner or Phrase(phrase.span), lot)
            story.relate("times", span, left=lot.amount(), right=whole, by=story.number(*share))
        elif "except" in phrase.marks and phrase.number:
            lot.measures[lot.main] = Measure(lot.main, lot.measures[lot.main].unit)
            lot.marks |= {"implied"}
            story.relate(
                "more",
                span,
                left=self._whole(inner or phrase, lot),
                right=lot.amount(),
                by=story.number(phrase.number, story.unit_of(lot.amount())),
            )
        elif self.is_rest(phrase) or (
            inner
            and not phrase.noun
            and not phrase.number
            and self.is_rest(inner)
            and phrase.determiner == "all"
        ):
            lot.marks |= {"implied"}
            story.relate(
                "equal",
                span,
                left=lot.amount(),
                right=self._whole(revised(phrase, marks=("rest",)), lot),
            )
        elif self._is_all(phrase, lot):
            lot.marks, lot.whole = lot.marks | {"implied"}, "total" in lot.marks
            last = self.references.mentions(lot.what, lot.main, [lot])[-1]
            if (
                phrase.pronoun
                and "all" not in phrase.marks
                and not last.is_count
                and last.sentence >= story.sentence - 1
                and "share" not in lot.traits
                and "listed" not in last.marks
                or last.of
                and phrase.pronoun
            ):
                story.relate("equal", span, left=lot.amount(), right=last.amount(lot.main))
                lot.antecedent = last
                if (
                    "loses" in last.traits
                    and "loses" in lot.traits
                    and lot.who in (last.who, *[lot.who] * (last.who is None))
                ):
                    lot.of = last  # they are not lost twice
                return
            story.relate(
                "equal",
                span,
                left=lot.amount(),
                right=self.references.all_of(
                    lot.what, lot.main, span, story.before(lot), lot.owner or lot.who, [lot]
                ),
            )

    def _is_owed(self, phrase: Phrase) -> bool:
        """Half of the rent is not half of the payer's money."""
        return bool(phrase.noun) and measure_of(phrase, self.lexicon) != "money"

    def _is_all(self, phrase: Phrase, lot: Draft) -> bool:
        is_spread = "share" in lot.traits or (
            "put" in lot.traits and ("equal" in lot.marks or phrase.pronoun)
        )
        is_all = phrase.determiner == "all" or "all" in phrase.marks
        is_referring = (
            is_definite(phrase)
            and not phrase.number
            and (
                is_spread
                or (phrase.pronoun or phrase.determiner == "the")
                and (phrase.plural or phrase.pronoun == "them")
                and "gains" not in lot.traits
                and "progressive" not in lot.marks
            )
        )
        if (
            not (is_all or is_referring)
            or "individual" in lot.marks
            or lot.is_count
            or lot.what is None
            or "idle" in lot.traits
            and "need" not in lot.traits
        ):
            return False
        return bool(self.references.mentions(lot.what, lot.main, [lot]))

    def _restated(self, phrase: Phrase, lot: Draft) -> None:
        """ "Her 12 pens" tells how many she has, just before the event."""
        count = self.lots.describe(
            Fact(
                phrase.span,
                None,
                "have",
                revised(
                    phrase,
                    determiner="",
                    owner=None,
                    modifiers=without(phrase.modifiers, "remaining"),
                ),
            )
        )
        owner = self.amounts.cast.owner(phrase.owner, lot.who) if phrase.owner else None
        earlier = self.references.mentions(count.what, count.main, [lot])
        if owner and owner.sort is Sort.PERSON:
            earlier = [
                t for t in earlier if owner in t.slots.values() or not t.slots.keys() - {"what"}
            ]
        if earlier and phrase.number:
            self.story.relate(
                "equal",
                phrase.span,
                left=self.story.number(phrase.number, count.measures[count.main].unit),
                right=self._whole(phrase, lot),
            )
            return
        count.slots |= {"who": owner} if owner else {}
        self.story.add(count, self.story.before(lot))

    def _whole(self, phrase: Phrase, lot: Draft) -> Amount:
        story = self.story
        is_rest = self.is_rest(phrase)
        if lot.of:
            earlier = [piece for piece in self.pieces[lot.of] if piece is not lot]
            parent = lot.of
        else:
            parent = (
                next(
                    (
                        w
                        for w in reversed(self.pieces)
                        if story.overlaps.within(lot.what, w.what)
                        or story.overlaps.within(w.what, lot.what)
                    ),
                    None,
                )
                if is_rest
                else None
            )
            earlier = self.pieces[parent] if parent else []
        if parent is None:
            if any(
                t.at < lot.at
                and t.is_numbered
                and (t.mode is not Mode.ACTUAL or not (t.is_count or t.is_change))
                for t in story.told
                if is_rest and t is not lot and story.overlaps.within(t.what, lot.what)
            ):
                return self._undone(lot)
            told = self.references.mentions(lot.what, lot.main, [lot])
            if lot.owner and told and all("loses" in t.traits for t in told):
                raise ambiguous("the text does not say how many of these there are", phrase.span)
            return self.references.whole_of(phrase, lot)
        if not is_rest or not earlier:
            return parent.amount(lot.main)
        return story.result(
            "excess",
            phrase.span,
            story.unit_of(parent.amount(lot.main)),
            left=parent.amount(lot.main),
            right=[p.amount(lot.main) for p in earlier],
        )

    def _undone(self, lot: Draft) -> Amount:
        """After "15 were not picked", the rest are the first lot less the later ones."""
        story = self.story
        told = [
            t
            for t in story.told
            if t.at < lot.at
            and t is not lot
            and (t.is_numbered or "implied" in t.marks)
            and t.mode is not Mode.SUPPOSED
            and story.overlaps.within(t.what, lot.what)
        ]
        if (
            len(told) != 2
            or not ("definite" in told[1].marks or told[0].is_count)
            or told[1].is_change
            and "gains" in told[1].traits
        ):
            raise unsupported("what this is the rest of", lot.span)
        return story.result(
            "excess",
            lot.span,
            story.unit_of(told[0].amount(lot.main)),
            left=told[0].amount(lot.main),
            right=told[1].amount(lot.main),
        )

    def quality(self, fact: Fact) -> Thing | None:
        """Return what a statement says some things are: blue, tulips, about sports or hiding."""
        thing, lexicon = fact.thing, self.lexicon
        roles = [found for found in fact.roles if found.phrase]
        if (
            fact.verb == "be"
            and thing
            and not thing.number
            and not thing.determiner
            and not thing.attribute
            and not thing.owner
            and "graded" not in thing.marks
            and not thing.others
        ):
            if "adjective" in thing.marks or not thing.plural:
                return Thing(
                    modifiers=tuple(sorted({*thing.modifiers, *[thing.noun] * bool(thing.noun)}))
                )
            return self.kinds.kind(thing)
        if (
            fact.verb == "be"
            and not thing
            and len(roles) == 1
            and roles[0].phrase
            and roles[0].name in ("about", "for")
        ):
            found = self.lots.label(roles[0].phrase)
            return Thing(modifiers=tuple(sorted({found.noun or found.name, *found.modifiers})))
        if (
            fact.verb == "be"
            or fact.subject is None
            or roles
            or (thing and (thing.number or is_asked(thing)))
        ):
            return None
        traits = self.lots.sense(fact).frame.traits
        if (
            traits.isdisjoint(("unclear", "idle", "state"))
            or "moves" in traits
            or ("state" in traits and thing is None)
        ):
            return None
        inner = self.lots.label(thing) if thing else Thing()
        return Thing(modifiers=tuple(sorted({fact.verb, inner.noun, *inner.modifiers} - {""})))

    def parent(self, phrase: Phrase) -> Draft | None:
        """Return the lot that a counted subject is taken from, if the story has told of one."""
        bare = self.stripped(phrase)
        is_partitive = (
            not bare.noun or is_definite(bare) or bare.of is not None and is_definite(bare.of)
        )
        if not self.kinds.known or not (is_partitive or bare.plural):
            return None
        kind = self.kinds.goods(revised(bare, number=None, marks=(), determiner="the")).kind
        if (
            not bare.noun
            and not (bare.of and bare.of.noun)
            and self.pieces
            and self.story.told[-1].of in self.pieces
        ):
            return self.story.told[-1].of
        told = [lot for lot in self.references.mentions(kind, COUNT) if lot.of not in self.pieces]
        if len(told) == 1:
            return told[0]
        if not told or not kind:
            return None
        is_pronoun = bare.pronoun or not bare.noun and not (bare.of and bare.of.noun)
        if is_pronoun and not told[-1].is_count and "listed" not in told[-1].marks:
            words = {True: "of the last ones", False: "of them all"}
            if self.story.choose([True, False], phrase.span, words.__getitem__):
                return told[-1]
        lot = self.story.facts[
            self.references.all_of(kind, COUNT, phrase.span, self.story.moment()).fact
        ]
        assert isinstance(lot, Draft)
        self.story.settle()
        return lot

    def read(self, fact: Fact, quality: Thing, parent: Draft) -> Draft:
        """Add the part of a lot that has a quality."""
        story, phrase = self.story, fact.subject
        assert phrase and parent.what
        if stray := set(fact.marks) & {"plan", "must", "can", "attempt", "usual"}:
            raise unsupported(f"a part that is marked {min(stray)!r}", fact.span)
        if "listed" in fact.marks and not self.story.told[-1].span.end < phrase.span.start:
            raise unsupported("one part that is of several sorts", fact.span)
        part = parent.copy(
            span=fact.span,
            of=parent,
            whole=False,
            asked=False,
            marks=frozenset({"part", "implied"}),
        )
        part.slots["what"] = self.with_quality(parent.what, quality, "not" in fact.marks)
        is_stated = phrase.number and not self.share(phrase) and "except" not in phrase.marks
        unit = self.lexicon.units.counted(part.slots["what"].noun)
        part.measures[COUNT] = (
            Measure(COUNT, unit, phrase.number.value, phrase.number.span)
            if is_stated and phrase.number
            else Measure(COUNT, unit)
        )
        story.cite(*self.kinds.named_in(phrase))
        story.add(part, (parent.at[0], parent.at[1], len(story.facts)))
        earlier = self.pieces.setdefault(parent, [])
        if (
            not fact.verb == "be"
            and "progressive" not in fact.marks
            and "unclear" in self.lots.sense(fact).frame
        ):
            story.add(
                story.reframe(
                    Draft(fact.span, fact.verb, slots={"what": parent.what}, of=part), "scene"
                )
            )
        if self.is_rest(phrase) and not self.share(phrase):
            if not earlier:
                raise unsupported("what this is the rest of", phrase.span)
            for piece in earlier:
                story.set_side_by_side(piece.what, part.what, always=True)
            for position, piece in enumerate(earlier):
                for other in earlier[:position]:
                    if not self._may_exclude(piece, other):
                        raise unsupported("the rest, after parts that may overlap", phrase.span)
        earlier.append(part)
        self.tie(phrase, part)
        story.relate(
            "more",
            fact.span,
            left=parent.amount(COUNT),
            right=part.amount(),
            by=story.unknown(fact.span, unit),
        )
        return part

    def _may_exclude(self, first: Draft, second: Draft) -> bool:
        self.story.set_side_by_side(first.what, second.what)
        return self.story.overlaps.apart(first.what, second.what)

    def with_quality(self, kind: Thing, quality: Thing, is_denied: bool = False) -> Thing:
        if is_denied:
            word = "-".join((*quality.modifiers, quality.noun)).strip("-")
            return kind._replace(modifiers=tuple(sorted({*kind.modifiers, f"non-{word}"})))
        noun = quality.noun or kind.noun
        return Thing(noun=noun, modifiers=tuple(sorted({*kind.modifiers, *quality.modifiers})))

    def amount(self, parent: Draft, quality: Thing, is_denied: bool, fact: Fact) -> Amount:
        """Return how many of a lot have a quality, or lack it."""
        story = self.story
        assert parent.what
        pieces = self.pieces.get(parent, [])
        kind = self.with_quality(parent.what, quality, is_denied)
        opposite = self.with_quality(parent.what, quality, not is_denied)
        same = [piece for piece in pieces if piece.what == kind]
        if len(same) == 1 and not any(t.is_change and t.at > parent.at for t in story.told):
            return same[0].amount()
        if not same:
            others = [
                p
                for p in pieces
                if p.what and (p.what == opposite or self._is_opposite(p.what, kind, parent))
            ]
            if len(others) == 1:
                return story.result(
                    "excess",
                    fact.span,
                    story.usual_unit(COUNT, kind),
                    left=parent.amount(COUNT),
                    right=others[0].amount(),
                )
            if is_denied:
                return story.result(
                    "excess",
                    fact.span,
                    story.usual_unit(COUNT, kind),
                    left=parent.amount(COUNT),
                    right=self.amount(parent, quality, False, fact),
                )
        lot = parent.copy(span=fact.span, marks=frozenset({"left"}))
        lot.slots["what"] = kind
        return self.amounts.posit(lot)

    def _is_opposite(self, first: Thing, second: Thing, parent: Draft) -> bool:
        fits = self.lexicon.fits
        if first.noun != second.noun and all(fits(t.noun, "young_person") for t in (first, second)):
            if not (parent.what and fits(parent.what.noun, "all_young")):
                return False
        ours, theirs = ({thing.noun, *thing.modifiers} for thing in (first, second))
        own, other = ours - theirs, theirs - ours
        return len(own) == len(other) == 1 and self.lexicon.nouns.opposed(*own, *other)

    def complement(self, lot: Draft) -> Amount | None:
        """ "Unbroken shells" are the shells, less those that the story says are broken."""
        story, kind = self.story, lot.what
        if kind is None or self.references.mentions(kind, lot.main):
            return None
        for word in kind.modifiers:
            done = [
                t
                for t in story.told
                if t.word
                and t.mode is Mode.ACTUAL
                and word.removeprefix("un") in self.lexicon.verbs.participles(t.word)
                and word.startswith("un")
            ]
            base = kind._replace(modifiers=tuple(w for w in kind.modifiers if w != word))
            told = self.references.mentions(base, lot.main)
            if (
                len(done) == 1
                and len(told) == 2
                and told[1] is done[0]
                and (told[0].frame, told[0].verb) == (lot.frame, lot.verb)
                and lot.who in (None, told[0].who)
            ):
                return story.result(
                    "excess",
                    lot.span,
                    story.usual_unit(COUNT, kind),
                    left=told[0].amount(),
                    right=done[0].amount(),
                )
        for parent, pieces in self.pieces.items():
            others = [
                piece
                for piece in pieces
                if piece.what and self._is_opposite(piece.what, kind, parent)
            ]
            is_whole = parent.frame == lot.frame or parent.is_count and lot.is_count
            if (
                len(others) == 1
                and is_whole
                and not any(t.is_change and t.at > parent.at for t in story.told)
                and (lot.who is None or lot.who == parent.who)
            ):
                return story.result(
                    "excess",
                    lot.span,
                    story.usual_unit(COUNT, kind),
                    left=parent.amount(COUNT),
                    right=others[0].amount(),
                )
        return None
