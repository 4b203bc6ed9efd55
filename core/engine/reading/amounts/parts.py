"""The parts of a lot that have a quality: "6 of them are blue", "how many are not blue?"."""

from functools import partial
from itertools import combinations

from core.common.errors import Span, ambiguous, unsupported
from core.engine.model.forms import COUNT, Amount, Measure, Mode, Overlap, Thing
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.draft import Draft
from core.engine.reading.lots.partitives import Partitives
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import is_asked, is_definite
from core.engine.reading.reference.contrasts import are_opposites, oppose
from core.engine.reading.reference.naming import with_modifiers

_SORTING = ("about", "for", "from")
_UNREAL = frozenset({Mark.PLAN, Mark.MUST, Mark.CAN, Mark.ATTEMPT, Mark.USUAL})


class Parts(Partitives):
    """Reads the parts of a lot that have a quality, and answers questions about them."""

    def __init__(self, amounts: Amounts) -> None:
        super().__init__(amounts.references)
        self.amounts = amounts
        self.times: set[tuple[str, ...]] = set()  # at which things are said to have a quality

    def quality(self, fact: Fact) -> Thing | None:
        """Return what a statement says some things are: blue, tulips, about sports or hiding."""
        thing, roles = fact.thing, [role for role in fact.roles if role.phrase]
        if fact.verb == "be" and thing:
            is_picked = thing.number or thing.determiner or thing.owner or thing.others
            if is_picked or thing.attribute or Mark.GRADED in thing.marks:
                return None
            dated = (role.phrase for role in roles if role.name == "when" and role.phrase)
            self.times |= {(*time.modifiers, time.noun) for time in dated}
            if len(self.times) > 1:
                raise unsupported("what things are like at different times", fact.span)
            if thing.plural and Mark.ADJECTIVE not in thing.marks:
                return self.kinds.kind(thing)
            return with_modifiers(Thing(), (*thing.modifiers, thing.noun))
        if fact.verb == "be":
            if len(roles) != 1 or roles[0].name not in _SORTING or not roles[0].phrase:
                return None
            topic = self.lots.label(roles[0].phrase)
            return with_modifiers(Thing(), (topic.noun or topic.name, *topic.modifiers))
        if fact.subject is None or roles or (thing and (thing.number or is_asked(thing))):
            return None
        frame = self.lots.sense(fact).frame
        is_trait = thing is not None if "state" in frame else "unclear" in frame or "idle" in frame
        if not is_trait or "moves" in frame:
            return None
        inner = self.lots.label(thing) if thing else Thing()
        if any(self.lexicon.fits(word, "offspring") for word in (inner.noun, *inner.modifiers)):
            return None  # to have young is an event, and no trait
        return with_modifiers(Thing(), (fact.verb, inner.noun, *inner.modifiers))

    def parent(self, phrase: Phrase) -> Draft | None:
        """Return the lot that a counted subject is taken from, if the story has told of one."""
        story, bare = self.story, self.stripped(phrase)
        if self.is_rest(phrase) and (divided := self._divided()):
            return divided
        is_partitive = not bare.noun or is_definite(bare) or bare.of and is_definite(bare.of)
        if not self.kinds.known or not (is_partitive or bare.plural):
            return None
        kind = self.kinds.goods(revised(bare, number=None, marks=(), determiner="the")).kind
        is_nounless = not (bare.noun or bare.of and bare.of.noun)
        if is_nounless and self.pieces and story.told[-1].of in self.pieces:
            return story.told[-1].of
        told = [lot for lot in self.references.mentions(kind, COUNT) if lot.of not in self.pieces]
        if not is_partitive and all(lot.does("do") for lot in told):
            return None  # those who chose milk are not some of those who chose tea
        if len(told) == 1:
            return told[0]
        if not told or not kind:
            return None
        if (bare.pronoun or is_nounless) and not (
            told[-1].is_count or told[-1].marked(Mark.LISTED)
        ):
            options = ["of the last ones", "of them all"]
            if story.choose(options, phrase.span, str) == options[0]:
                return told[-1]
        lot = story.facts[self.references.all_of(kind, COUNT, phrase.span, story.moment()).fact]
        assert isinstance(lot, Draft)
        story.resolve_references()
        return lot

    def _divided(self) -> Draft | None:
        """Take the counts of some sorts for parts of the count before them, which has a rest."""
        story = self.story
        lots = [lot for lot in story.told if lot.has_amount]
        whole, loose = next(iter(lots), None), [lot for lot in lots[1:] if lot.of is None]
        if not (whole and whole.is_count and whole.is_numbered_in(COUNT) and loose):
            return None
        if not all(
            lot.is_count
            and not lot.marked(*LATEST, Mark.ALSO, Mark.MORE, Mark.ANOTHER)
            and story.overlaps(lot.what, whole.what) is Overlap.INSIDE
            and all(v == whole.slots.get(s) for s, v in lot.slots.items() if s != "what")
            for lot in loose
        ) or len({lot.what for lot in loose}) < len(loose):
            return None
        for lot in loose:
            lot.of, lot.whole, lot.marks = whole, False, lot.marks | {Mark.PART}
            lot.slots = whole.slots | lot.slots
        self.pieces.setdefault(whole, []).extend(loose)
        return whole

    def read(self, fact: Fact, quality: Thing, parent: Draft) -> Draft:
        """Add the part of a lot that has a quality."""
        story, phrase, span = self.story, fact.subject, fact.span
        assert phrase and parent.what
        if stray := _UNREAL.intersection(fact.marks):
            raise unsupported(f"a part that is marked '{min(stray)}'", span)
        if Mark.LISTED in fact.marks and story.told[-1].span.end >= phrase.span.start:
            raise unsupported("one part that is of several sorts", span)
        is_summed = parent.asked and not parent.is_count  # its parts are the events, and not this
        part = parent.copy(span=span, of=parent, whole=False, asked=is_summed)
        part.slots["what"] = _with_quality(parent.what, quality, Mark.NOT in fact.marks)
        part.marks, unit = (
            frozenset({Mark.PART, Mark.IMPLIED}),
            self.lexicon.units.counted(part.noun),
        )
        if part.noun == parent.noun and COUNT in parent.measures:
            unit = parent.measures[COUNT].unit or unit  # pupils stay pupils, and not students
        number = None if self.share(phrase) or Mark.EXCEPT in phrase.marks else phrase.number
        value, where = (number.value, number.span) if number else (None, None)
        part.measures[COUNT] = Measure(COUNT, unit, value, where)
        story.cite(*self.kinds.named_in(phrase))
        story.add(part, story.moment(*parent.at[:2]))
        earlier = self.pieces.setdefault(parent, [])
        if Mark.PROGRESSIVE not in fact.marks and "unclear" in self.lots.sense(fact).frame:
            doing = Draft(span, fact.verb, slots={"what": parent.what}, of=part)
            story.add(story.reframe(doing, "scene"))  # what they do may change how many there are
        if fact.verb != "be" and fact.thing and "state" in self.lots.sense(fact).frame:
            story.pending.append(partial(self._check_uncounted, part, self.lots.label(fact.thing)))
        if self.is_rest(phrase) and not self.share(phrase):
            self._set_rest_apart(part, earlier, phrase.span)
        denial = _with_quality(parent.what, quality, Mark.NOT not in fact.marks)
        denied = [piece.amount() for piece in earlier if piece.what == denial]
        earlier.append(part)
        self.tie(phrase, part)
        whole, others = parent.amount(COUNT), denied[0] if denied else story.unknown(span, unit)
        story.relate("more", span, left=whole, right=part.amount(), by=others)
        return part

    def _check_uncounted(self, part: Draft, held: Thing) -> None:
        """Refuse "some have bags" as a mere trait, if the bags themselves are to be counted."""
        within = self.story.overlaps.within
        for lot in self.story.drafts:
            is_counted = lot.asked and lot.noun and not within(part.what, lot.what)
            if (
                is_counted
                and lot.noun != part.noun
                and within(Thing(noun=held.noun), Thing(noun=lot.noun))
            ):
                raise ambiguous("the text does not say how many each of these has", part.span)

    def _set_rest_apart(self, rest: Draft, pieces: list[Draft], span: Span) -> None:
        """Make "the rest" exclude the earlier parts, which must exclude each other."""
        story = self.story
        if not pieces:
            raise unsupported("what this is the rest of", span)
        for piece in pieces:
            oppose(story, piece.what, rest.what, always=True)
        for first, second in combinations(pieces, 2):
            oppose(story, second.what, first.what)
            if not story.overlaps.apart(second.what, first.what):
                raise unsupported("the rest, after parts that may overlap", span)

    def amount(self, parent: Draft, quality: Thing, is_denied: bool, fact: Fact) -> Amount:
        """Return how many of a lot have a quality, or lack it."""
        assert parent.what
        pieces = self.pieces.get(parent, [])
        kind = _with_quality(parent.what, quality, is_denied)
        opposite = _with_quality(parent.what, quality, not is_denied)
        same = [piece for piece in pieces if piece.what == kind]
        others = [p for p in pieces if p.what == opposite or self._is_opposite(p, kind, parent)]
        if len(same) == 1 and not self._changes_after(parent):
            return same[0].amount()
        if not same and len(others) == 1:
            return self._less(parent, others[0].amount(), kind, fact.span)
        if not same and is_denied:
            return self._less(parent, self.amount(parent, quality, False, fact), kind, fact.span)
        lot = parent.copy(span=fact.span, marks=frozenset({Mark.LEFT}))
        lot.slots["what"] = kind
        return self.amounts.total_of(lot)

    def complement(self, lot: Draft) -> Amount | None:
        """Return the unbroken shells as the shells, less those that the story says are broken."""
        kind, mentions = lot.what, self.references.mentions
        if kind is None or mentions(kind, lot.main):
            return None
        for word in (word for word in kind.modifiers if word.startswith("un")):
            done = [told for told in self.story.told if self._makes(told, word.removeprefix("un"))]
            plain = kind._replace(modifiers=tuple(w for w in kind.modifiers if w != word))
            told = mentions(plain, lot.main)
            is_pair = len(done) == 1 and told[1:] == done and lot.who in (None, told[0].who)
            if is_pair and (told[0].frame, told[0].verb) == (lot.frame, lot.verb):
                return self._less(told[0], done[0].amount(), kind, lot.span)
        for parent, pieces in self.pieces.items():
            others = [piece for piece in pieces if self._is_opposite(piece, kind, parent)]
            is_held = lot.is_count and (parent.is_count or parent.does("gains"))
            doers = {t.who for t in self.story.told if t.is_numbered and t.of is None}
            is_all = parent.who is None and lot.who is not None
            is_all = is_all and (doers == {lot.who} or bool(lot.who and lot.who.members))
            is_same = (is_held or parent.frame == lot.frame) and (
                is_all or lot.who in (None, parent.who)
            )
            if len(others) == 1 and is_same and not self._changes_after(parent):
                return self._less(parent, others[0].amount(), kind, lot.span)
        return None

    def _makes(self, event: Draft, participle: str) -> bool:
        is_done = bool(event.word) and event.mode is Mode.ACTUAL
        verbs = filter(None, (event.word, event.verb))
        return is_done and any(participle in self.lexicon.verbs.participles(v) for v in verbs)

    def _changes_after(self, lot: Draft) -> bool:
        return any(t.is_change and t.at > lot.at and t.of is not lot for t in self.story.told)

    def _less(self, whole: Draft, part: Amount, kind: Thing, span: Span) -> Amount:
        unit = self.story.usual_unit(COUNT, kind)
        return self.story.result("excess", span, unit, left=whole.amount(COUNT), right=part)

    def _is_opposite(self, piece: Draft, kind: Thing, parent: Draft) -> bool:
        return are_opposites(self.lexicon, piece.what, kind, parent.what or Thing())


def _with_quality(kind: Thing, quality: Thing, is_denied: bool) -> Thing:
    """Return the sort of a kind that has a quality, or that lacks it."""
    if is_denied:
        return with_modifiers(
            kind, ["non-" + "-".join((*quality.modifiers, quality.noun)).strip("-")]
        )
    return with_modifiers(
        Thing(noun=quality.noun or kind.noun), (*kind.modifiers, *quality.modifiers)
    )
