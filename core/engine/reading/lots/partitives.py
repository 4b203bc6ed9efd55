"""Ties a lot to the amount that it is a share of: "a third of the pens", "the rest", "them"."""

from functools import partial

from core.common.errors import MisreadingError, ambiguous, unsupported
from core.engine.model.forms import COUNT, MONEY, Amount, Measure, Mode, Sort
from core.engine.model.statements import Fact, Number, Phrase, revised
from core.engine.reading.draft import Draft
from core.engine.reading.lots.references import References
from core.engine.reading.lots.sorting import close_sorting
from core.engine.reading.lots.wholes import WholeChecker, takes_all
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import is_definite, measure_of, without


class Partitives(WholeChecker):
    """Reads a phrase that takes a fraction, the rest or all of things that were told of."""

    def __init__(self, references: References) -> None:
        super().__init__(references)
        self.pieces: dict[Draft, list[Draft]] = {}  # a lot, and the parts of it that were told
        self._restated: set[Number | None] = set()

    def stripped(self, phrase: Phrase) -> Phrase:
        """Return a phrase without the share that it takes: "the pens" for "half of the pens"."""
        self._check_size(phrase)
        if self.share(phrase):
            inner = phrase.of or Phrase(phrase.span, pronoun="them")
            if inner.size and Mark.LABEL not in inner.marks:
                raise unsupported("a share of something whose size is told in passing", inner.span)
            determiner = inner.determiner if inner.pronoun or inner.owner else "the"
            return self._section(inner) or revised(inner, number=None, determiner=determiner)
        if whole := _counted_whole(phrase):
            phrase = revised(phrase, of=revised(whole, number=None))
        return revised(phrase, marks=without(phrase.marks, Mark.EXCEPT))

    def _check_size(self, phrase: Phrase) -> None:
        """Rule out a size in "his 15 candy bars", which counts the bars."""
        size, is_several = phrase.size, phrase.plural and not phrase.number
        if size and is_several and is_definite(phrase) and not measure_of(size, self.lexicon):
            raise MisreadingError("this number counts the things, and is no size", phrase.span)

    def _section(self, phrase: Phrase) -> Phrase | None:
        """Return "the pages" for a book, and "her money" for her pay: what a share is made of."""
        is_new = phrase.noun not in self.story.text[: phrase.span.start]
        is_counted = any(lot.is_count and lot.what == MONEY for lot in self.story.told)
        if is_new and is_counted and self.lexicon.fits(phrase.noun, "earmarked"):
            raise ambiguous("this may or may not be the money that was counted", phrase.span)
        if phrase.noun in self.lexicon.nouns.members("earned_sum"):
            self.story.cite(self.kinds.kind(phrase))
            return Phrase(phrase.span, "money", owner=phrase.owner, determiner=phrase.determiner)
        is_own, told = self.lexicon.fits(phrase.noun, "own_stock"), self.story.told
        is_all = is_own or self.lexicon.fits(phrase.noun, "whole_stock") and not phrase.of
        if is_all and not phrase.modifiers:
            self.story.cite(self.kinds.kind(phrase))
            nouns = {lot.noun for lot in told if lot.has_amount and not lot.of} - {"money"}
            if len(nouns) == 1 and not phrase.of:
                return Phrase(phrase.span, nouns.pop(), plural=True, determiner="the")
            return Phrase(phrase.span, pronoun="them") if phrase.noun != "savings" else None
        inside = self._made_of(phrase)
        return Phrase(phrase.span, inside.noun, plural=True, determiner="the") if inside else None

    def _made_of(self, phrase: Phrase) -> Draft | None:
        """Return the one count of the pages of a book, or of the players of a team."""
        if phrase.pronoun == "it" and len({t.what for t in self.story.told}) == 1:
            books = [t.who for t in self.story.told if t.is_count and t.who and not t.who.name]
            phrase = Phrase(noun=books[0].noun) if len({*books}) == 1 else phrase
        inside = [
            lot
            for lot in self.story.told
            if lot.is_count and not (lot.asked or lot.of) and self._makes_up(lot.noun, phrase.noun)
            if any(value.noun == phrase.noun for slot, value in lot.slots.items() if slot != "what")
        ]
        return inside[0] if len(inside) == 1 and phrase.noun and not phrase.plural else None

    def _makes_up(self, part: str, whole: str) -> bool:
        fits = self.lexicon.fits
        is_crowd = fits(whole, "crowd") and fits(part, "role")
        return is_crowd or fits(part, "section")

    def _income(self, phrase: Phrase, lot: Draft) -> Amount:
        """Return "her pay": the one sum that she is said to get."""
        told = self.references.mentions(MONEY, "money", [lot])
        asked = [question.subject.noun for question in self.story.questions if question.subject]
        if not told and phrase.noun in asked:
            return self._whole(phrase, lot)  # it is all the money of the story
        sums = [t for t in told if t.does("gains") and t.mode is Mode.ACTUAL]
        if not (len(sums) == 1 and sums[0].who == (lot.owner or lot.who) and sums[0].does("earn")):
            raise unsupported("this share", phrase.span)
        return sums[0].amount("money")

    def _shared(self, phrase: Phrase, lot: Draft) -> Amount:
        """Return the amount that a fraction or a percentage is of."""
        inner = phrase.of or Phrase(phrase.span)
        if lot.does("places") and lot.slots.keys() <= {"who", "what", "when"}:
            raise ambiguous("the text does not say where this is put", lot.span)
        if Mark.MORE in phrase.marks and any(t.word == lot.word for t in self.story.told[-2:-1]):
            raise ambiguous("this may be a further share, or so much more than the last", lot.span)
        if self.is_rest(inner):
            return self._whole(inner, lot)
        if inner.noun in self.lexicon.nouns.members("earned_sum"):
            return self._income(inner, lot)
        self._check_named(inner, lot)
        book = self._made_of(inner)
        return book.amount(COUNT) if book and not book.marked(*LATEST) else self._whole(inner, lot)

    def tie(self, phrase: Phrase, lot: Draft) -> None:
        """Tie a lot to the amount that its phrase takes a share of, the rest of, or all of."""
        story, span, inner = self.story, lot.span, phrase.of
        if whole := _counted_whole(phrase):
            self._restate(whole, lot)
        self._check_whole(phrase, lot)
        is_all = phrase.determiner == "all" and not (phrase.noun or phrase.number)
        if share := self.share(phrase):
            self._tie_share(phrase, lot, share)
        elif Mark.EXCEPT in phrase.marks and phrase.number:
            lot.measures[lot.main] = Measure(lot.main, lot.measures[lot.main].unit)
            lot.marks |= {Mark.IMPLIED}
            amount = self._whole(inner or phrase, lot)
            kept = story.number(phrase.number, story.unit_of(lot.amount()))
            story.relate("more", span, left=amount, right=lot.amount(), by=kept)
        elif self.is_rest(phrase) or is_all and inner and self.is_rest(inner):
            lot.marks |= {Mark.IMPLIED}
            own = lot.amount()
            if not close_sorting(story, lot):
                rest = self._unshared(lot) or self._whole(revised(phrase, marks=(Mark.REST,)), lot)
                story.equate(own, rest, span)
        elif takes_all(phrase, lot) and not self.references.are_anothers(lot):
            self._tie_all(phrase, lot)

    def _tie_share(self, phrase: Phrase, lot: Draft, share: tuple[Number, str]) -> None:
        """Make a lot a fraction or a percentage of its whole."""
        story, span = self.story, lot.span
        is_bare = lot.marked(Mark.LISTED) and not (phrase.of or phrase.noun == "percent")
        if is_bare and any(t.is_numbered and t.slots == lot.slots for t in story.told[-2:-1]):
            raise ambiguous("this may be a share of one thing, or of them all", span)
        if not lot.is_count and not lot.marked(Mark.TOTAL):
            lot.whole, lot.further = False, True
        lot.marks |= {Mark.IMPLIED}
        amount, own = self._shared(phrase, lot), lot.amount()
        if Mark.EXCEPT in phrase.marks:  # "all but a third"
            own = story.result("excess", span, story.unit_of(own), left=amount, right=own)
        story.relate("times", span, left=own, right=amount, by=story.number(*share))

    def _tie_all(self, phrase: Phrase, lot: Draft) -> None:
        """Make a lot all of the things that were told of, if any were."""
        every = None
        if told := self.references.mentions(lot.what, lot.main, [lot]):
            lot.marks, lot.whole = lot.marks | {Mark.IMPLIED}, lot.marked(Mark.TOTAL)
            every = self._all(phrase, lot, told[-1])
        if lot.does("share"):
            self.story.pending.append(partial(self._share_out, lot, every))
        elif every:
            self.story.equate(lot.amount(), every, lot.span)

    def _unshared(self, rest: Draft) -> Amount | None:
        """Return what remains when things have just been shared out among so many."""
        story = self.story
        for last in story.told[-2:-1]:
            groups = [name for name in last.measures if name != COUNT and last.is_numbered_in(name)]
            is_all = last.marked(Mark.IMPLIED) or self.references.mentions(
                last.what, COUNT, [rest]
            ) == [last]
            if last.does("share") and last.what == rest.what and len(groups) == 1 and is_all:
                rest.of, top = last, last.amount(COUNT)
                unit = story.unit_of(top)
                return story.result(
                    "over_full", rest.span, unit, top=top, by=last.amount(groups[0])
                )
        return None

    def _share_out(self, lot: Draft, every: Amount | None) -> None:
        """Let all the things be shared out, unless the story goes on to count some as left."""
        told = self.references.mentions(lot.what, lot.main, [lot])
        later = [t for t in told if t.id > lot.id or t.sentence == lot.sentence]
        if any(t.is_count and t.is_numbered and t.marked(Mark.LEFT, Mark.STILL) for t in later):
            return
        is_had = any(t.is_count or t.marked(Mark.CONTENTS) and not t.does("loses") for t in told)
        if every is None and not lot.whole and is_had:
            lot.marks |= {Mark.IMPLIED}
            at, owner = self.story.before(lot), lot.owner or lot.who
            every = self.references.all_of(lot.what, lot.main, lot.span, at, owner, [lot])
        if every:
            self.story.equate(lot.amount(), every, lot.span)

    def _all(self, phrase: Phrase, lot: Draft, last: Draft) -> Amount:
        """Return what "them" stands for: the things of the last event, or all that there are."""
        if not self._is_of_last(phrase, lot, last):
            at, owner = self.story.before(lot), lot.owner or lot.who
            return self.references.all_of(lot.what, lot.main, lot.span, at, owner, [lot])
        is_used_up = self.lexicon.fits(last.verb, "consuming") and lot.word != last.word
        if is_used_up and lot.does("loses"):
            raise ambiguous("these may be the ones just told of, or the rest", lot.span)
        lot.antecedent = last
        if last.does("loses") and lot.does("loses") and last.who in (None, lot.who):
            lot.of = last  # they are not lost twice
        return last.amount(lot.main)

    def _is_of_last(self, phrase: Phrase, lot: Draft, last: Draft) -> bool:
        """Say whether "them" or "those pears" are just the things of the last event."""
        story = self.story
        is_event = not (last.is_count or last.marked(Mark.LISTED))
        are_pooled = lot.who and last.who in lot.who.members  # "they pack them"
        is_wide = Mark.ALL in phrase.marks or lot.does("share") or are_pooled
        is_fresh = is_event and last.sentence >= story.sentence - 1 and not is_wide
        is_last = bool(phrase.pronoun and (last.of or is_fresh))
        if is_fresh and phrase.determiner == "the" and last.is_change and not phrase.pronoun:
            words = {True: "the last ones", False: "all that there are"}
            is_last = story.choose([True, False], phrase.span, words.__getitem__)
        return is_last or story.told == [last, lot] and last.does("gains") and lot.who is None

    def _restate(self, phrase: Phrase, lot: Draft) -> None:
        """Let "her 12 pens" tell how many she has, just before the event."""
        story, modifiers = self.story, without(phrase.modifiers, "remaining")
        if phrase.number in self._restated:  # "out of her 12 pens, she lost 3 and sold 2"
            return
        self._restated.add(phrase.number)
        plain = revised(phrase, determiner="", owner=None, modifiers=modifiers)
        count = self.lots.describe(Fact(phrase.span, None, "have", plain))
        owner = self.lots.entities.owner(phrase.owner, lot.who) if phrase.owner else None
        if owner and owner == lot.who and lot.does("make", "earn"):
            raise ambiguous("this may tell where some of them came from", lot.span)
        earlier = self.references.mentions(count.what, count.main, [lot])
        if owner and owner.sort is Sort.PERSON:
            earlier = [
                t for t in earlier if owner in t.slots.values() or t.slots.keys() <= {"what"}
            ]
        if earlier and phrase.number:
            number = story.number(phrase.number, count.measures[count.main].unit)
            story.equate(number, self._whole(phrase, lot), phrase.span)
        else:
            owner = owner or (lot.who if lot.does("loses") else None)  # what she sells was hers
            count.slots |= {"who": owner} if owner else {}
            story.add(count, story.before(lot))

    def _whole(self, phrase: Phrase, lot: Draft) -> Amount:
        """Return the amount that a phrase takes a share of."""
        story, within, is_rest = self.story, self.story.overlaps.within, self.is_rest(phrase)
        lot.marks |= {Mark.REST} if is_rest and not lot.of else set()
        divided = (
            w for w in reversed(self.pieces) if within(lot.what, w.what) or within(w.what, lot.what)
        )
        if parent := lot.of or (next(divided, None) if is_rest else None):
            return self._of_parent(parent, phrase, lot)
        earlier = [t for t in story.told if is_rest and t.at < lot.at and within(t.what, lot.what)]
        if any(told.is_numbered and not (told.is_count or told.is_change) for told in earlier):
            return self._undone(lot, earlier)
        if lot.owner and self._is_uncounted(lot):
            raise ambiguous("the text does not say how many of these there are", phrase.span)
        return self.references.partitive_whole(phrase, lot)

    def _of_parent(self, parent: Draft, phrase: Phrase, lot: Draft) -> Amount:
        """Return the amount of a lot that has parts, or for "the rest", what those leave."""
        story, whole = self.story, parent.amount(lot.main)
        changes = (t for t in story.told if t.is_change and parent.at < t.at < lot.at and not t.of)
        if not lot.of and any(story.overlaps.within(t.what, lot.what) for t in changes):
            raise ambiguous("this may be the rest of those, or of what there is by then", lot.span)
        pieces = self.pieces[parent] if self.is_rest(phrase) else []
        if taken := [piece.amount(lot.main) for piece in pieces if piece is not lot]:
            unit = story.unit_of(whole)
            return story.result("excess", phrase.span, unit, left=whole, right=taken)
        return whole

    def _is_uncounted(self, lot: Draft) -> bool:
        """Say whether a lot's things were only ever lost, or have changed by an untold amount."""
        told = self.references.mentions(lot.what, lot.main, [lot])
        changes = (t for t in self.story.told if t.is_change and t is not lot and t not in told)
        is_stale = any(self.story.overlaps.within(change.what, lot.what) for change in changes)
        is_gone = bool(told) and all(found.does("loses") for found in told)
        return is_gone or is_stale and not any(found.is_count for found in told)

    def _undone(self, lot: Draft, earlier: list[Draft]) -> Amount:
        """Return the rest after "15 were not picked": the first lot less the second."""
        told = [
            t
            for t in earlier
            if (t.is_numbered or t.marked(Mark.IMPLIED)) and t.mode is not Mode.SUPPOSED
        ]
        is_list = len({found.sentence for found in told[1:]}) == 1
        is_part = is_list and (told[1].marked(Mark.DEFINITE, Mark.OMITTED) or told[0].is_count)
        are_doers = not told[2:] or all(found.does("intransitive") for found in told[1:])
        are_doers = are_doers or all(found.word == lot.word for found in told[1:])
        if not (is_part and are_doers) or any(t.does("gains") or t.is_count for t in told[1:]):
            raise unsupported("what this is the rest of", lot.span)
        whole, *parts = (found.amount(lot.main) for found in told)
        unit = self.story.unit_of(whole)
        return self.story.result("excess", lot.span, unit, left=whole, right=parts)


def _counted_whole(phrase: Phrase) -> Phrase | None:
    """Return "her 12 pens" of "3 of her 12 pens"."""
    inner = phrase.of
    is_part = phrase.noun in ("", "percent")
    return inner if inner and inner.number and is_part and is_definite(inner) else None
