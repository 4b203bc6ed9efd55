"""Ties a lot to the amount that it is a share of: "a third of the pens", "the rest", "them"."""

from functools import partial

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import COUNT, MONEY, Amount, Measure, Mode, Sort
from core.engine.model.statements import Fact, Number, Phrase, revised
from core.engine.reading.draft import Draft
from core.engine.reading.lots.references import References
from core.engine.reading.lots.sorting import close_sorting
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import is_definite, measure_of, without


class Partitives:
    """Reads a phrase that takes a fraction, the rest or all of things that were told of."""

    def __init__(self, references: References) -> None:
        self.references, self.story, self.lexicon = references, references.story, references.lexicon
        self.lots, self.kinds = references.lots, references.lots.kinds
        self.pieces: dict[Draft, list[Draft]] = {}  # a lot, and the parts of it that were told
        self._restated: set[Number | None] = set()

    def share(self, phrase: Phrase) -> tuple[Number, str] | None:
        """Return the fraction or percentage that a phrase takes of what follows its "of"."""
        number, inner = phrase.number, phrase.of
        if number and phrase.noun == "percent":
            return number, "percent"
        if number is None or phrase.noun or number.value >= 1 or number.value.denominator == 1:
            return None
        return (
            (number, "")
            if inner is None or is_definite(inner) or Mark.REST in inner.marks
            else None
        )

    def is_rest(self, phrase: Phrase) -> bool:
        """Say whether a phrase is "the rest", "the remaining pens" or "the other pens"."""
        is_other = "other" in phrase.modifiers and phrase.plural and phrase.determiner == "the"
        is_remaining = is_definite(phrase) and "remaining" in phrase.modifiers
        return Mark.REST in phrase.marks or is_remaining or is_other

    def stripped(self, phrase: Phrase) -> Phrase:
        """Return a phrase without the share that it takes: "the pens" for "half of the pens"."""
        if self.share(phrase):
            inner = phrase.of or Phrase(phrase.span, pronoun="them")
            if inner.size and Mark.LABEL not in inner.marks:
                raise unsupported("a share of something whose size is told in passing", inner.span)
            determiner = inner.determiner if inner.pronoun or inner.owner else "the"
            return self._section(inner) or revised(inner, number=None, determiner=determiner)
        if whole := _counted_whole(phrase):
            phrase = revised(phrase, of=revised(whole, number=None))
        return revised(phrase, marks=without(phrase.marks, Mark.EXCEPT))

    def _section(self, phrase: Phrase) -> Phrase | None:
        """Return "the pages" for a book, and "her money" for her pay: what a share is made of."""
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
        keepers = (lot.who, lot.who and lot.who.owner or lot.who)  # "his dog ate his collection"
        is_kept = any(told.who in keepers for told in self.story.told if told is not lot)
        if self.lexicon.fits(inner.noun, "own_stock") and not is_kept:
            raise unsupported("whose things these are", phrase.span)
        if inner.noun and lot.what == MONEY and measure_of(inner, self.lexicon) != "money":
            raise unsupported("this share", phrase.span)  # "half of the rent"
        others = [t for t in self.story.told if t.what and t.what != lot.what and not t.has_amount]
        if inner.pronoun == "it" and lot.main == COUNT and others:
            raise ambiguous("the text does not say what 'it' is", inner.span)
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
            is_bare = lot.marked(Mark.LISTED) and not (inner or phrase.noun == "percent")
            if is_bare and any(t.is_numbered and t.slots == lot.slots for t in story.told[-2:-1]):
                raise ambiguous("this may be a share of one thing, or of them all", span)
            if not lot.is_count and not lot.marked(Mark.TOTAL):
                lot.whole, lot.further = False, True
            lot.marks |= {Mark.IMPLIED}
            amount, own = self._shared(phrase, lot), lot.amount()
            if Mark.EXCEPT in phrase.marks:  # "all but a third"
                own = story.result("excess", span, story.unit_of(own), left=amount, right=own)
            story.relate("times", span, left=own, right=amount, by=story.number(*share))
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
        elif self.references.are_anothers(lot):
            return
        elif _takes_all(phrase, lot) and lot.does("share"):
            told = self.references.mentions(lot.what, lot.main, [lot])
            every = self._all(phrase, lot, told[-1]) if told else None
            if every:
                lot.marks, lot.whole = lot.marks | {Mark.IMPLIED}, lot.marked(Mark.TOTAL)
            story.pending.append(partial(self._share_out, lot, every))
        elif _takes_all(phrase, lot) and (
            told := self.references.mentions(lot.what, lot.main, [lot])
        ):
            lot.marks, lot.whole = lot.marks | {Mark.IMPLIED}, lot.marked(Mark.TOTAL)
            story.equate(lot.amount(), self._all(phrase, lot, told[-1]), span)

    def _check_whole(self, phrase: Phrase, lot: Draft) -> None:
        """Refuse a share, or the rest, that may be of another amount than all of its things."""
        inner, is_part = phrase.of or Phrase(), self.share(phrase) or self.is_rest(phrase)
        if inner.pronoun and self._may_go_on(lot) or self._may_be_of_gain(phrase, lot):
            raise ambiguous("these may be of the ones just told of, or others", lot.span)
        is_named = inner.plural or inner.pronoun or self.is_rest(inner)
        is_of_one = self.share(phrase) and not is_named and (not inner.noun or lot.main == COUNT)
        for told in self.references.mentions(lot.what, lot.main, [lot]) if is_of_one else ():
            if (told.is_count or told.does("gains")) and (told.measures[lot.main].value or 1) < 1:
                raise ambiguous("this may be a share of a whole one, or of what there is", lot.span)
        if (is_part or _takes_all(phrase, lot)) and self._is_elsewhere(lot):
            raise ambiguous("these may not be all of the ones that were counted", lot.span)
        is_paid = is_part and lot.word == "pay" and not inner.noun
        if is_paid and any(told.word == "cost" for told in self.story.told):
            raise ambiguous("this may be of the price, or of the money", lot.span)

    def _is_elsewhere(self, lot: Draft) -> bool:
        """Say whether "the books on the top shelf" are kept where none were counted."""
        place, told = lot.slots.get("where"), self.references.mentions(lot.what, lot.main, [lot])
        if place is None or lot.of or lot.marked(Mark.SETTING) or lot.does("intransitive"):
            return False
        is_store = any(self.lexicon.fits(place.noun, c) for c in ("container", "furniture"))
        is_told = any(place.noun == value.noun for t in told for value in t.slots.values())
        return is_store and bool(told) and not (is_told or lot.does("state"))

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

    def _may_go_on(self, lot: Draft) -> bool:
        """Say whether those that are sent may be those that the same sentence has just sold."""
        if not (lot.does("gives") and self.lexicon.fits(lot.verb, "sending")):
            return False
        return any(
            last.does("gives") and "to" not in last.slots
            for last in self.story.told[-2:-1]
            if (last.who, last.sentence) == (lot.who, lot.sentence)
        )

    def _may_be_of_gain(self, phrase: Phrase, lot: Draft) -> bool:
        """Say whether "half of them" may be of what was just gained, or of the older ones too."""
        is_amount = phrase.number and phrase.noun and not (phrase.of or self.share(phrase))
        if lot.of or lot.is_count or is_amount and not self.is_rest(phrase):
            return False
        told = self.references.mentions(lot.what, lot.main, [lot])
        told += [t for t in self.story.told[-2:-1] if told and t.does("sell") and lot.what == MONEY]
        whole = phrase.of or (Phrase() if phrase.number else phrase)
        is_near = bool(told) and told[-1].sentence == lot.sentence
        is_them = not (whole.owner or whole.noun and not is_near or self.is_rest(whole))
        is_all = Mark.ALL in phrase.marks or phrase.determiner == "all" and bool(whole.pronoun)
        is_dealt = is_near and phrase.pronoun and lot.does("share")
        is_them = is_them and bool(self.share(phrase) or is_all or is_dealt)
        if self.is_rest(phrase) and told and told[-1].marked(Mark.DEFINITE):
            is_them = told.pop().sentence == lot.sentence  # "ate 2 of them, and sold the rest"
        if not (is_them and told[1:]) or told[-1].marked(Mark.LISTED):
            return False
        *older, gain = told
        is_gain = gain.does("gains", "removes") or gain.does("sell") and lot.what == MONEY
        is_pooled = lot.who and gain.who in lot.who.members
        is_series = any(t.frame == gain.frame for t in older) and gain.sentence < lot.sentence
        is_fresh = older[-1].sentence < gain.sentence >= lot.sentence - 1
        is_theirs = any(gain.who in (None, t.who) or t.who is None for t in older)
        return is_gain and is_fresh and is_theirs and not (is_pooled or is_series)

    def _all(self, phrase: Phrase, lot: Draft, last: Draft) -> Amount:
        """Return what "them" stands for: the things of the last event, or all that there are."""
        story = self.story
        is_fresh = (
            not (last.is_count or last.marked(Mark.LISTED)) and last.sentence >= story.sentence - 1
        )
        are_pooled = lot.who and last.who in lot.who.members  # "they pack them"
        is_wide = Mark.ALL in phrase.marks or lot.does("share") or are_pooled
        is_last = bool(phrase.pronoun and (last.of or is_fresh and not is_wide))
        if is_fresh and phrase.determiner == "the" and not (is_wide or phrase.pronoun):
            words = {True: "the last ones", False: "all that there are"}  # "gave those pears"
            is_last = last.is_change and story.choose([True, False], phrase.span, words.__getitem__)
        is_only = story.told[-2:] == [last, lot] and len(story.told) == 2 and last.does("gains")
        if not (is_last or is_only and lot.who is None):
            at, owner = story.before(lot), lot.owner or lot.who
            return self.references.all_of(lot.what, lot.main, lot.span, at, owner, [lot])
        if (
            self.lexicon.fits(last.verb, "consuming")
            and lot.does("loses")
            and lot.word != last.word
        ):
            raise ambiguous("these may be the ones just told of, or the rest", lot.span)
        lot.antecedent = last
        if last.does("loses") and lot.does("loses") and last.who in (None, lot.who):
            lot.of = last  # they are not lost twice
        return last.amount(lot.main)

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
            changes = (t for t in story.told if t.is_change and parent.at < t.at < lot.at)
            if not lot.of and any(t.of is None and within(t.what, lot.what) for t in changes):
                raise ambiguous(
                    "this may be the rest of those, or of what there is by then", lot.span
                )
            whole = parent.amount(lot.main)
            taken = [p.amount(lot.main) for p in self.pieces[parent] if is_rest and p is not lot]
            if not taken:
                return whole
            return story.result(
                "excess", phrase.span, story.unit_of(whole), left=whole, right=taken
            )
        earlier = [t for t in story.told if is_rest and t.at < lot.at and within(t.what, lot.what)]
        if any(told.is_numbered and not (told.is_count or told.is_change) for told in earlier):
            return self._undone(lot, earlier)
        told = self.references.mentions(lot.what, lot.main, [lot])
        is_gone = bool(told) and all(found.does("loses") for found in told)
        is_stale = not any(found.is_count for found in told) and any(  # "lost a kite" is no mention
            t.is_change and t is not lot and t not in told and within(t.what, lot.what)
            for t in story.told
        )
        if lot.owner and (is_gone or is_stale):
            raise ambiguous("the text does not say how many of these there are", phrase.span)
        return self.references.partitive_whole(phrase, lot)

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


def _takes_all(phrase: Phrase, lot: Draft) -> bool:
    """Say whether an event is of all the things that were told of: "gave the pens away"."""
    is_idle = lot.does("idle") and not lot.does("need")
    if is_idle or lot.is_count or lot.what is None or lot.marked(Mark.INDIVIDUAL):
        return False
    is_spread = lot.does("share") or lot.does("put") and (lot.marked(Mark.EQUAL) or phrase.pronoun)
    is_them = (
        phrase.pronoun == "them" or phrase.plural and (phrase.pronoun or phrase.determiner == "the")
    )
    is_taken = is_spread or is_them and not (lot.does("gains") or lot.marked(Mark.PROGRESSIVE))
    is_all = phrase.determiner == "all" or Mark.ALL in phrase.marks
    return is_all or bool(is_taken) and is_definite(phrase) and not phrase.number
