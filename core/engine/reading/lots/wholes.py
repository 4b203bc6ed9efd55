"""Doubts about which amount a share is taken from: the last lot, all there are, or others."""

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import COUNT, MONEY
from core.engine.model.statements import Number, Phrase
from core.engine.reading.draft import Draft
from core.engine.reading.lots.references import References
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_definite, measure_of


class WholeChecker:
    """Tells a share or a rest by its phrase, and refuses one whose whole is in doubt."""

    def __init__(self, references: References) -> None:
        self.references, self.story, self.lexicon = references, references.story, references.lexicon
        self.lots, self.kinds = references.lots, references.lots.kinds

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
        is_several = phrase.plural or phrase.number is not None and not phrase.noun
        is_other = "other" in phrase.modifiers and is_several and phrase.determiner == "the"
        is_remaining = is_definite(phrase) and "remaining" in phrase.modifiers
        return Mark.REST in phrase.marks or is_remaining or is_other

    def _check_whole(self, phrase: Phrase, lot: Draft) -> None:
        """Refuse a share, or the rest, that may be of another amount than all of its things."""
        inner, is_part = phrase.of or Phrase(), self.share(phrase) or self.is_rest(phrase)
        if inner.pronoun and self._may_go_on(lot) or self._may_be_of_gain(phrase, lot):
            raise ambiguous("these may be of the ones just told of, or others", lot.span)
        if self.share(phrase) and self._may_be_of_one(inner, lot):
            raise ambiguous("this may be a share of a whole one, or of what there is", lot.span)
        if (is_part or takes_all(phrase, lot)) and self._is_elsewhere(lot):
            raise ambiguous("these may not be all of the ones that were counted", lot.span)
        is_paid = is_part and lot.word == "pay" and not inner.noun
        if is_paid and any(told.word == "cost" for told in self.story.told):
            raise ambiguous("this may be of the price, or of the money", lot.span)

    def _check_named(self, whole: Phrase, lot: Draft) -> None:
        """Refuse a share of what may not be the story's things: "his collection", "the rent"."""
        told = [other for other in self.story.told if other is not lot]
        keepers = (lot.who, lot.who and lot.who.owner or lot.who)  # "his dog ate his collection"
        if self.lexicon.fits(whole.noun, "own_stock") and all(t.who not in keepers for t in told):
            raise unsupported("whose things these are", whole.span)
        if whole.noun and lot.what == MONEY and measure_of(whole, self.lexicon) != "money":
            raise unsupported("this share", whole.span)
        has_others = any(t.what and t.what != lot.what and not t.has_amount for t in told)
        if whole.pronoun == "it" and lot.main == COUNT and has_others:
            raise ambiguous("the text does not say what 'it' is", whole.span)

    def _may_be_of_one(self, whole: Phrase, lot: Draft) -> bool:
        """Say whether "half of the cake" is said of several cakes, or of less than one."""
        if whole.plural or whole.pronoun or self.is_rest(whole) or whole.noun and lot.main != COUNT:
            return False
        is_stuff = whole.noun in self.lexicon.nouns.members("substance")
        is_singular = self.lexicon.units.counted(whole.noun) != whole.noun and not is_stuff
        is_counted = is_singular and lot.noun == whole.noun and whole.noun in self.story.counted
        return (
            is_counted
            and self.story.survey.is_one_of_several(whole)
            or any(
                (told.is_count or told.does("gains")) and (told.measures[lot.main].value or 1) < 1
                for told in self.references.mentions(lot.what, lot.main, [lot])
            )
        )

    def _is_elsewhere(self, lot: Draft) -> bool:
        """Say whether "the books on the top shelf" are kept where none were counted."""
        place, told = lot.slots.get("where"), self.references.mentions(lot.what, lot.main, [lot])
        if place is None or lot.of or lot.marked(Mark.SETTING) or lot.does("intransitive"):
            return False
        is_store = any(self.lexicon.fits(place.noun, c) for c in ("container", "furniture"))
        is_told = any(place.noun == value.noun for t in told for value in t.slots.values())
        return is_store and bool(told) and not (is_told or lot.does("state"))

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
        if not (told := self.references.mentions(lot.what, lot.main, [lot])):
            return False
        told += [t for t in self.story.told[-2:-1] if t.does("sell") and lot.what == MONEY]
        is_near = told[-1].sentence == lot.sentence
        if self.is_rest(phrase) and told[-1].marked(Mark.DEFINITE):  # "ate 2 and sold the rest"
            return is_near and _is_fresh_gain(told[:-1], lot)
        return self._is_of_them(phrase, lot, is_near) and _is_fresh_gain(told, lot)

    def _is_of_them(self, phrase: Phrase, lot: Draft, is_near: bool) -> bool:
        """Say whether a phrase takes a share or all of "them", without saying which those are."""
        whole = phrase.of or (Phrase() if phrase.number else phrase)
        if whole.owner or whole.noun and not is_near or self.is_rest(whole):
            return False
        is_all = Mark.ALL in phrase.marks or phrase.determiner == "all" and whole.pronoun
        is_dealt = is_near and phrase.pronoun and lot.does("share")
        return bool(self.share(phrase) or is_all or is_dealt)


def _is_fresh_gain(told: list[Draft], lot: Draft) -> bool:
    """Say whether the last of some lots has just added to the older ones of the same holder."""
    if not told[1:] or told[-1].marked(Mark.LISTED):
        return False
    *older, gain = told
    is_gain = gain.does("gains", "removes") or gain.does("sell") and lot.what == MONEY
    is_pooled = lot.who and gain.who in lot.who.members
    is_series = any(t.frame == gain.frame for t in older) and gain.sentence < lot.sentence
    is_fresh = older[-1].sentence < gain.sentence >= lot.sentence - 1
    is_theirs = any(gain.who in (None, t.who) or t.who is None for t in older)
    return is_gain and is_fresh and is_theirs and not (is_pooled or is_series)


def takes_all(phrase: Phrase, lot: Draft) -> bool:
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
