"""The parts of a lot that have a quality: "6 of them are blue", "the rest are red"."""

from functools import partial
from itertools import combinations

from core.common.errors import MisreadingError, Span, ambiguous, unsupported
from core.engine.model.forms import COUNT, Measure, Overlap, Sort, Thing
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.amounts.comparatives import is_remark
from core.engine.reading.amounts.qualities import Qualities, with_quality
from core.engine.reading.draft import Draft
from core.engine.reading.lots.partitives import Partitives
from core.engine.reading.lots.references import References
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import has_mark, is_asked, is_definite
from core.engine.reading.reference.contrasts import oppose
from core.engine.reading.reference.naming import with_modifiers, words_of
from core.engine.wording import named

_UNREAL = frozenset({Mark.PLAN, Mark.MUST, Mark.CAN, Mark.ATTEMPT, Mark.USUAL})
_PLACES = ("in", "on", "at")


def is_in_setting(lot: Draft, other: Draft) -> bool:
    """Say whether a lot names no holder, place or time but those of another."""
    return all(value == other.slots.get(s) for s, value in lot.slots.items() if s != "what")


def _is_partitive(phrase: Phrase) -> bool:
    """Say whether a phrase says that its things are among some that were told of."""
    return not phrase.noun or any(p and is_definite(p) for p in (phrase, phrase.of))


class Parts(Partitives):
    """Reads the parts of a lot that have a quality. A part may have parts of its own."""

    def __init__(self, references: References) -> None:
        super().__init__(references)
        self.qualities, self.apart = Qualities(self.lots), references.apart
        self.scales: dict[Draft, frozenset[object]] = {}  # that of each part's quality

    def read(self, fact: Fact) -> Draft | None:
        """Add the part that a clause tells of, if it gives a quality to some of a lot."""
        subject = fact.subject
        if subject and any(map(self.is_rest, subject.others)):
            raise MisreadingError("the rest is told of by itself", subject.span)
        if is_remark(fact) and fact.thing and fact.thing.of and self.share(fact.thing):
            return self._as_share(fact, fact.thing, fact.thing.of)
        is_some = subject and (self.lots.is_counted(subject) or self.is_rest(subject))
        if not (subject and is_some and (quality := self.qualities.of(fact))):
            return None
        parent = self.parent(fact, subject, quality) or self._presupposed(fact, subject)
        if (
            parent is None
            or parent.word == fact.verb
            and parent.does("event")
            and "for" in parent.slots
        ):
            return None
        return self._add(fact, subject, quality, parent)

    def _as_share(self, fact: Fact, share: Phrase, whole: Phrase) -> Draft | None:
        """Read "which was a third of his money" as the share that the last loss takes."""
        lot = next((t for t in self.story.told[-1:] if t.does("loses") and t.is_numbered), None)
        if not (lot and whole.owner) or fact.roles or has_mark(fact, Mark.NOT, *LATEST):
            return None
        kind = self.kinds.goods(self.stripped(share), lot).kind or Thing()
        is_theirs = self.lots.entities.owner(whole.owner, lot.who) == lot.who
        if not (is_theirs and kind == lot.what and {*kind.modifiers} <= {*whole.modifiers}):
            raise unsupported("a share of other things than those just told of", share.span)
        if lot.marked(Mark.LISTED):
            raise ambiguous("the text does not say which amount 'that' is", fact.span)
        self.story.cite(kind)
        self.tie(share, lot)
        return lot

    def parent(self, fact: Fact, phrase: Phrase, quality: Thing) -> Draft | None:
        """Return the lot that a counted subject is taken from, if the story has told of one."""
        bare = self.stripped(phrase)
        whole = bare.of if bare.of and not bare.noun else bare
        if self.is_rest(phrase) or self.is_rest(whole):
            self._adopt_sorts()
        if not self.kinds.known or not (_is_partitive(bare) or bare.plural):
            return None
        self._check_moment(fact)
        keeper = self._keeper(fact, whole, bare)
        if piece := self._named(whole) if whole.noun else self._around_the_last(whole, quality):
            return self._kept_by(keeper, [piece], phrase.span)[0]
        return self._of_its_kind(phrase, whole, quality, keeper)

    def _of_its_kind(
        self, phrase: Phrase, whole: Phrase, quality: Thing, keeper: Thing | None
    ) -> Draft | None:
        """Return the lot, or the total of the lots, of the kind that a counted subject names."""
        bare = self.stripped(phrase)
        kind = self.kinds.goods(revised(bare, number=None, marks=(), determiner="the")).kind
        told = [lot for lot in self.references.mentions(kind, COUNT) if not self._is_part(lot)]
        every, told = told, self._kept_by(keeper, told, phrase.span)
        if not _is_partitive(bare) and all(lot.does("do") for lot in told[:1]):
            return None  # those who chose milk are not some of those who chose tea
        if len(told) == 1 and told[0].what != kind and self.apart(told[0].what, quality):
            raise ambiguous("these are not among the ones that were counted", phrase.span)
        if len(told) < 2 or not kind:
            return told[0] if len(told) == 1 else None
        if self._is_of_the_last(told[-1], whole, phrase.span):
            return told[-1]
        return self._total_of(told, kind, keeper if told != every else None, phrase.span)

    def _is_of_the_last(self, last: Draft, whole: Phrase, span: Span) -> bool:
        """Say whether a part is of the last lot alone, as in "Bo has 9 pens, and 4 are red"."""
        if last.marked(Mark.LISTED):
            return False
        if last.is_count:
            return bool(last.who) and last.sentence == self.story.sentence
        return not whole.noun and self.story.choose(
            [True, False], span, lambda is_last: "of the last ones" if is_last else "of them all"
        )

    def _total_of(self, told: list[Draft], kind: Thing, keeper: Thing | None, span: Span) -> Draft:
        """Return the total of several lots of a kind, which may be those of one keeper."""
        if keeper and keeper.sort is not Sort.PERSON:
            return self._in_place(told, kind, span)
        amount = self.references.all_of(kind, COUNT, span, self.story.moment(), keeper)
        lot = self.story.facts[amount.fact]
        assert isinstance(lot, Draft)
        self.story.resolve_references()
        return lot

    def _check_moment(self, fact: Fact) -> None:
        """Refuse "how many were red?" of a stock that has changed since it was counted."""
        is_bygone = has_mark(fact, Mark.PAST, Mark.START) and not has_mark(fact, *LATEST)
        if is_bygone and fact.verb == "be" and Mark.QUESTION in fact.marks:
            counts = (lot for lot in self.story.told if lot.is_count and lot.is_numbered)
            if any(map(self.changes_after, counts)):
                raise ambiguous("this may be asked of those at first, or at the end", fact.span)

    def _keeper(self, fact: Fact, *phrases: Phrase) -> Thing | None:
        """Return the box of "the pens in the box", or Ann of "Ann's pens"."""
        resolve, roles = self.lots.entities.resolve, fact.roles if fact.thing else ()
        for found in (*roles, *(found for phrase in phrases for found in phrase.roles)):
            place = found.phrase if found.name in (*_PLACES, "from") else None
            if place and place.noun and not self.lexicon.fits(place.noun, "time"):
                return resolve(place, is_place=True)
        return next((resolve(phrase.owner) for phrase in phrases if phrase.owner), None)

    def _kept_by(self, keeper: Thing | None, told: list[Draft], span: Span) -> list[Draft]:
        """Return those of some lots that name a keeper, if the others name a rival."""
        if keeper is None:
            return told
        parties = {t: [v for s, v in t.slots.items() if s != "what"] for t in told}
        within = self.story.overlaps.within
        kept = [t for t in told if any(within(p, keeper) for p in (t.owner, *parties[t]) if p)]
        rivals = [p for t in told if t not in kept for p in parties[t] if p.sort is keeper.sort]
        if not kept and any(self.apart(rival, keeper) for rival in rivals):
            raise unsupported("things of which no amount was told", span)
        return kept if kept and rivals else told

    def _in_place(self, told: list[Draft], kind: Thing, span: Span) -> Draft:
        """Return the total of some counts that are all of one place."""
        if not all(lot.is_count and is_in_setting(lot, told[0]) for lot in told):
            raise unsupported("a part of these", span)
        lot = told[0].copy(span=span, marks=frozenset({Mark.REFERENCE}), whole=True, asked=True)
        lot.slots["what"] = kind
        self.story.add(lot).amount(COUNT)
        return lot

    def _is_part(self, lot: Draft) -> bool:
        return lot.of is not None and (lot.of in self.pieces or self._is_part(lot.of))

    def _pieces_of(self, parent: Draft) -> list[Draft]:
        """Return the parts of a lot, for one to be added."""
        if parent not in self.pieces:
            self.story.pending.insert(0, partial(self._join_later_counts, parent))
        return self.pieces.setdefault(parent, [])

    def _around_the_last(self, whole: Phrase, quality: Thing) -> Draft | None:
        """Return what "them" or "the rest" is of, if a part was told last: it, or a lot around it.

        A quality of the same scale as a part's makes another part beside that one.
        """
        told = (t for t in reversed(self.story.told) if t.has_amount)
        piece = next((t for t in told if t.of is None or t in self.pieces.get(t.of, ())), None)
        if piece is None or piece.of is None or piece.of not in self.pieces:
            return None
        is_other = self.scales.get(piece) != self.qualities.scale(quality)
        options = [piece] if whole.pronoun and piece.sentence < self.story.sentence else []
        options = [lot for lot in options if is_other and not self.apart(lot.what, quality)]
        options.append(piece := piece.of)
        while is_other and piece.of and piece.of in self.pieces:
            options.append(piece := piece.of)
        options = [lot for lot in options if not self.apart(lot.what, quality)] or options
        return self.story.choose(
            options, whole.span, lambda lot: f"of the {named(lot.slots['what'])}"
        )

    def _named(self, phrase: Phrase) -> Draft | None:
        """Return the part that "the red pens" or "the females" names, or a told part's opposite."""
        kind = self.kinds.kind(phrase)
        words = {kind.noun, *kind.modifiers}
        for parent, pieces in reversed(self.pieces.items()):
            if words <= {*words_of(parent.slots["what"])}:
                continue
            if len(found := [p for p in pieces if words <= {*words_of(p.slots["what"])}]) == 1:
                return found[0]
            others = [p for p in pieces if self.qualities.are_opposite(p.what, kind, parent.what)]
            if len(others) == 1 and not found:
                self._make_up(parent, others[0], other := self._piece(parent, kind, phrase.span))
                return other
        return None

    def _presupposed(self, fact: Fact, subject: Phrase) -> Draft | None:
        """Add the count that "70% of the pupils" takes for granted, if nothing like it was told."""
        whole, told = subject.of, [lot.what for lot in self.story.told if lot.has_amount]
        if not (whole and whole.noun and whole.plural and self.share(subject)):
            return None
        if self.is_rest(whole) or not all(
            self.apart(kind, self.kinds.kind(whole)) for kind in told
        ):
            return None
        places = tuple(r for r in (*subject.roles, *fact.roles) if r.name in _PLACES and fact.thing)
        some = revised(whole, determiner="some", owner=None, marks=(), roles=())
        lot = self.lots.describe(Fact(whole.span, whole.owner, "have", some, places))
        self.kinds.note(self.story.add(lot))
        return lot

    def _piece(self, parent: Draft, kind: Thing, span: Span) -> Draft:
        """Return the part of a lot that is of a kind, and add it if it is new."""
        story, pieces = self.story, self._pieces_of(parent)
        if known := next((piece for piece in pieces if piece.what == kind), None):
            return known
        is_summed = parent.asked and not parent.is_count  # its parts are the events, and not this
        part = parent.copy(span=span, of=parent, whole=False, asked=is_summed)
        part.slots["what"], part.marks = kind, frozenset({Mark.PART, Mark.IMPLIED})
        own = parent.measures.get(COUNT) if part.noun == parent.noun else None
        unit = own and own.unit or self.lexicon.units.counted(part.noun)  # pupils stay pupils
        part.measures[COUNT] = Measure(COUNT, unit)
        pieces.append(story.add(part, story.moment(*parent.at[:2])))
        others = story.unknown(span, unit)  # no part exceeds its whole
        story.relate("more", span, left=parent.amount(COUNT), right=part.amount(), by=others)
        return part

    def _add(self, fact: Fact, phrase: Phrase, quality: Thing, parent: Draft) -> Draft:
        """Add the part of a lot that has a quality, with what its phrase says of its amount."""
        story, span, is_denied = self.story, fact.span, Mark.NOT in fact.marks
        if stray := _UNREAL.intersection(fact.marks):
            raise unsupported(f"a part that is marked '{min(stray)}'", span)
        if Mark.LISTED in fact.marks and story.told[-1].span.end >= phrase.span.start:
            raise unsupported("one part that is of several sorts", span)
        kind = self.sort_of(parent, quality, is_denied=is_denied)
        part = self._piece(parent, kind, span)
        self.scales[part] = self.qualities.scale(quality)
        self.cite(fact, quality, parent)
        if (number := phrase.number) and not (self.share(phrase) or Mark.EXCEPT in phrase.marks):
            if part.is_numbered:
                raise ambiguous("these may be the ones that were told before, or others", span)
            part.measures[COUNT] = Measure(
                COUNT, part.measures[COUNT].unit, number.value, number.span
            )
        frame = self.lots.sense(fact).frame
        if Mark.PROGRESSIVE not in fact.marks and "unclear" in frame:
            doing = Draft(span, fact.verb, slots={"what": parent.slots["what"]}, of=part)
            story.add(story.reframe(doing, "scene"))  # what they do may change how many there are
        if fact.verb != "be" and fact.thing and "state" in frame:
            story.pending.append(partial(self._check_uncounted, part, self.lots.label(fact.thing)))
        others = [piece for piece in self.pieces[parent] if piece is not part]
        if self.is_rest(phrase) and not self.share(phrase):
            self._set_rest_apart(part, parent, others, phrase.span)
        denial = self.sort_of(parent, quality, is_denied=not is_denied)
        for denied in (piece for piece in others if piece.what == denial):
            self._make_up(parent, part, denied)
        if not is_asked(phrase):
            self.tie(phrase, part)
        return part

    def sort_of(self, parent: Draft, quality: Thing, *, is_denied: bool) -> Thing:
        """Return the kind of a part. The swimmers among some girls are not all the swimmers."""
        whole = parent.slots["what"]
        kind = with_quality(whole, quality, is_denied=is_denied)
        is_kept = parent.of is None or self.story.overlaps.within(kind, whole)
        return kind if is_kept else with_modifiers(kind, [whole.noun])

    def cite(self, fact: Fact, quality: Thing, parent: Draft) -> None:
        """Account for a quality's words, for its one time, and for a place that is the lot's."""
        places = {value.noun for slot, value in parent.slots.items() if slot != "what"}
        self.story.cite(quality, *self.kinds.named_in(fact.subject or Phrase()))
        for found in fact.roles if fact.thing else ():
            is_there = found.name in _PLACES and found.phrase and found.phrase.noun in places
            if found.phrase and (is_there or found.name == "when"):
                self.story.cite(self.lots.label(found.phrase))

    def _make_up(self, parent: Draft, *pieces: Draft) -> None:
        amounts = [piece.amount(COUNT) for piece in pieces]
        self.story.equate(parent.amount(COUNT), amounts, pieces[-1].span)

    def _adopt(self, lot: Draft, parent: Draft) -> None:
        """Make a count a part of a lot, or a recount of the part that is of its kind."""
        pieces = self._pieces_of(parent)
        if same := next((piece for piece in pieces if piece.what == lot.what), None):
            self._make_up(same, lot)
        else:
            pieces.append(lot)
        lot.of, lot.whole, lot.marks = same or parent, False, lot.marks | {Mark.PART}
        lot.slots, lot.mode = parent.slots | lot.slots, parent.mode
        self.story.reframe(lot, parent.frame, parent.verb)

    def _is_beside(self, lot: Draft, parent: Draft) -> bool:
        """Say whether a count that is no part is of the same time and place as an earlier lot."""
        is_then = lot.is_count and not lot.marked(*LATEST, Mark.ALSO, Mark.MORE, Mark.ANOTHER)
        return is_then and lot.of is None and lot.id > parent.id and is_in_setting(lot, parent)

    def _adopt_sorts(self) -> None:
        """Take the counts of some sorts for parts of the amount before them, which has a rest."""
        lots = [lot for lot in self.story.told if lot.has_amount and lot.of is None]
        if (
            lots
            and lots[0].main == COUNT
            and all(
                self._is_beside(lot, lots[0])
                and self.story.overlaps(lot.what, lots[0].what) is Overlap.INSIDE
                for lot in lots[1:]
            )
        ):
            for lot in lots[1:]:
                self._adopt(lot, lots[0])

    def _join_later_counts(self, parent: Draft) -> None:
        """Let a count give a part its number, and two opposite parts give the whole its own."""
        pieces = self.pieces[parent]
        if self.changes_after(parent):
            return
        is_open = not any(lot.is_numbered for lot in (parent, *pieces))
        for lot in [lot for lot in self.story.told if self._is_beside(lot, parent)]:
            is_same = any(p.what == lot.what and not p.is_numbered for p in pieces)
            if is_same or is_open and self._is_opposite(lot, parent):
                self._adopt(lot, parent)
        if len(pieces) == 2 and self._is_opposite(pieces[1], parent) and not parent.is_numbered:
            self.story.assume("two_outcomes", pieces[1].span)
            self._make_up(parent, *pieces)

    def _is_opposite(self, lot: Draft, parent: Draft) -> bool:
        return self.qualities.are_opposite(self.pieces[parent][0].what, lot.what, parent.what)

    def changes_after(self, lot: Draft) -> bool:
        """Say whether anything is gained or lost after a lot."""
        return any(t.is_change and t.at > lot.at and t.of is None for t in self.story.told)

    def _check_uncounted(self, part: Draft, held: Thing) -> None:
        """Refuse "some have bags" as a mere trait, if the bags themselves are to be counted."""
        within = self.story.overlaps.within
        for lot in self.story.drafts:
            is_other = lot.asked and lot.noun not in ("", part.noun)
            is_held = is_other and within(Thing(noun=held.noun), Thing(noun=lot.noun))
            if is_held and not within(part.what, lot.what):
                raise ambiguous("the text does not say how many each of these has", part.span)

    def _set_rest_apart(self, rest: Draft, parent: Draft, pieces: list[Draft], span: Span) -> None:
        """Make "the rest" exclude the earlier parts, which must exclude each other."""
        story = self.story
        if not pieces:
            raise unsupported("what this is the rest of", span)
        for lot in story.told:
            is_loose = lot.has_amount and lot.of is None and lot.id > parent.id
            is_among = lot.of is None and lot.id > pieces[0].id and lot.sentence == rest.sentence
            if is_among or is_loose and not self.apart(lot.what, parent.what):
                raise ambiguous("these may or may not be part of the rest", lot.span)
        for piece in pieces:
            oppose(story, piece.what, rest.what, always=True)
        for first, second in combinations(pieces, 2):
            oppose(story, second.what, first.what, always=first.noun != second.noun)
            if not self.apart(second.what, first.what):
                raise unsupported("the rest, after parts that may overlap", span)
