"""Questions about a part of a lot: "how many are not blue?", "what percent did she eat?"."""

from collections.abc import Callable

from core.common.errors import Span, unsupported
from core.engine.model.forms import COUNT, Amount, Mode, Thing
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.amounts.parts import Parts, is_in_setting
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, predicate
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import is_any, is_asked, replaced, without
from core.engine.reading.reference.naming import words_of


def _root(lot: Draft) -> Draft:
    return _root(lot.of) if lot.of else lot


class Shares(Component):
    """Finds how many of a lot have a quality, and what share of it an amount is."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts.lots)
        self.parts, self.qualities, self.references = parts, parts.qualities, parts.references

    def part(self, fact: Fact) -> Amount | None:
        """Return the amount of "how many of the fish are red", in a question or a comparison."""
        asked, parts = fact.subject, self.parts
        quality = self.qualities.of(fact) if is_asked(asked) else None
        parent = parts.parent(fact, asked, quality) if asked and quality else None
        if not (quality and parent and (fact.verb == "be" or parent in parts.pieces)):
            return None
        if not self.references.is_asking:
            return part.amount() if (part := parts.read(fact)) else None
        parts.cite(fact, quality, parent)
        return self._with(parent, quality, fact.span, is_denied=Mark.NOT in fact.marks)

    def _with(self, parent: Draft, quality: Thing, span: Span, *, is_denied: bool) -> Amount:
        """Return how many of a lot have a quality, or lack it."""
        pieces = self.parts.pieces.get(parent, [])
        kind = self.parts.sort_of(parent, quality, is_denied=is_denied)
        opposite = self.parts.sort_of(parent, quality, is_denied=not is_denied)
        same = [piece for piece in pieces if piece.what == kind]
        others = [p for p in pieces if p.what == opposite or self._is_opposite(p, kind)]
        is_changed = self.parts.changes_after(parent)
        if same and not is_changed:
            return same[0].amount()
        if not same and len(others) == 1:
            return self._less(parent, others[0].amount(), kind, span)
        if not same and is_denied:
            return self._less(
                parent, self._with(parent, quality, span, is_denied=False), kind, span
            )
        lot = parent.copy(span=span, marks=frozenset([Mark.LEFT] if is_changed else []))
        lot.slots["what"] = kind
        return self.references.total_of(lot)

    def sort(self, lot: Draft) -> Amount | None:
        """Return the amount of a sort that is a told part, or what such a part leaves."""
        for piece in (piece for pieces in self.parts.pieces.values() for piece in pieces):
            if lot.what and piece.what and {*words_of(piece.what)} == {*words_of(lot.what)}:
                lot.slots["what"] = piece.what  # the junior girls are the girls who are juniors
        kind = lot.what
        if kind is None or self.references.mentions(kind, lot.main):
            return self._as_piece(lot)
        for parent, pieces in self.parts.pieces.items():
            others = [piece for piece in pieces if self._is_opposite(piece, kind)]
            is_held = lot.is_count and (parent.is_count or parent.does("gains"))
            doers = {t.who for t in self.story.told if t.is_numbered and t.of is None}
            is_all = parent.who is None and lot.who and (doers == {lot.who} or lot.who.members)
            is_same = (is_held or parent.frame == lot.frame) and (
                is_all or lot.who in (None, parent.who)
            )
            if len(others) == 1 and is_same and not self.parts.changes_after(parent):
                return self._less(parent, others[0].amount(), kind, lot.span)
        return self._undone(lot, kind)

    def _as_piece(self, lot: Draft) -> Amount | None:
        """Return the part that a count asks for, if nothing else is told of such things."""
        near = [t for t in self.story.told if t.has_amount and not self.apart(t.what, lot.what)]
        pieces = [
            t for t in near if t.what == lot.what and t.of and t in self.parts.pieces.get(t.of, ())
        ]
        if not (pieces and lot.is_count) or lot.marked(*LATEST) or len({*map(_root, near)}) > 1:
            return None
        whole = _root(pieces[0])
        is_kept = not (self.parts.changes_after(whole) or whole.does("loses", "departs"))
        is_only = len(pieces) == 1 and not any(
            self.within(t.what, lot.what) and t.of is pieces[0].of
            for t in near
            if t is not pieces[0]
        )
        is_only = is_only and (pieces[0].of is whole or lot.what != Thing(noun=lot.noun))
        return pieces[0].amount() if is_kept and is_only and is_in_setting(lot, whole) else None

    def _undone(self, lot: Draft, kind: Thing) -> Amount | None:
        """Return the unbroken shells as the shells, less those that the story says are broken."""
        for word in (word for word in kind.modifiers if word.startswith("un")):
            done = [told for told in self.story.told if self._makes(told, word.removeprefix("un"))]
            plain = kind._replace(modifiers=tuple(w for w in kind.modifiers if w != word))
            told = self.references.mentions(plain, lot.main)
            is_pair = len(done) == 1 and told[1:] == done and lot.who in (None, told[0].who)
            if is_pair and predicate(told[0]) == predicate(lot):
                return self._less(told[0], done[0].amount(), kind, lot.span)
        return None

    def _makes(self, event: Draft, participle: str) -> bool:
        is_done = bool(event.word) and event.mode is Mode.ACTUAL
        verbs = filter(None, (event.word, event.verb))
        return is_done and any(participle in self.lexicon.verbs.participles(v) for v in verbs)

    def _less(self, whole: Draft, part: Amount, kind: Thing, span: Span) -> Amount:
        unit = self.story.usual_unit(COUNT, kind)
        return self.story.result("excess", span, unit, left=whole.amount(COUNT), right=part)

    def _is_opposite(self, piece: Draft, kind: Thing) -> bool:
        return self.qualities.are_opposite(piece.what, kind, piece.of.what if piece.of else None)

    def share(
        self, fact: Fact, asked: Phrase, how_many: Callable[[Fact, Phrase], Amount]
    ) -> Amount:
        """Answer "what percent of the fish are red?" as how many are, of how many there are."""
        if members := self._members(asked.of) or self._originals(asked.of):
            whole_group, asked = asked, revised(asked, of=members)
            fact = replaced(fact, whole_group, asked)
        story, many = self.story, revised(asked, marks=())
        if (one := asked.of) and is_any(one):  # "of a gallon" is of 1 gallon, however many are told
            many = revised(one, determiner=asked.determiner, number=None, plural=True)
            whole = story.constant(1, one.span, self.unit(one, self.units.counted(one.noun)))
        else:
            quality = self.qualities.of(fact) if fact.subject is asked else None
            parent = self.parts.parent(fact, many, quality) if quality else None
            whole = parent.amount(COUNT) if parent else self._whole(asked.of or asked)
        part = how_many(replaced(fact, asked, many), many)
        share = story.unknown(fact.span, "percent" if Mark.PERCENT in asked.marks else "")
        story.relate("times", fact.span, left=part, right=whole, by=share)
        return share

    def _members(self, group: Phrase | None) -> Phrase | None:
        """Return "the children" for "the class", if all that is told is of its boys and girls."""
        if not (group and group.determiner == "the" and self.fits(group.noun, "crowd")):
            return None
        if group.plural or group.modifiers:
            return None
        told = [lot for lot in self.story.told if lot.has_amount]
        are_plain = all(t.is_count and t.what == Thing(noun=t.noun) for t in told)
        are_young = all(self.fits(lot.noun, "young_person") for lot in told)
        holders = {thing for lot in told for slot, thing in lot.slots.items() if slot != "what"}
        is_theirs = [holder.noun for holder in holders] == [group.noun]
        if not (told[1:] and are_plain and are_young and is_theirs):
            return None
        return revised(group, noun="child", plural=True)

    def _originals(self, things: Phrase | None) -> Phrase | None:
        """Return "the buns" for "the original buns": a share is of those at first anyway."""
        words = [w for w in things.modifiers if self.fits(w, "at_first")] if things else []
        self.cite(*words)
        return (
            revised(things, modifiers=without(things.modifiers, *words))
            if things and words
            else None
        )

    def _whole(self, phrase: Phrase) -> Amount:
        """Return what a share is of: an amount that is then drawn on, or several that are alike."""
        goods = self.kinds.goods(revised(phrase, number=None))
        told = [t for t in self.references.mentions(goods.kind, goods.measure) if t.of is None]
        if len(told) > 1 and not (phrase.number or phrase.modifiers):
            first, *others = told
            alike = [t for t in others if predicate(t) == predicate(first)]
            is_source = first.is_count or first.does("gains") or not first.is_change
            are_drawn = all(
                first.who in (None, t.who) or t.who is None or t.marked(Mark.DEFINITE, Mark.OMITTED)
                for t in others
            )
            is_added = any(t.is_count or t.does("gains") for t in others)
            if is_source and are_drawn and not (alike or is_added):
                return first.amount(goods.measure)
            if alike == others and not (phrase.owner or first.is_count):
                return self.references.all_of(goods.kind, goods.measure, phrase.span)
        raise unsupported("a share of this", phrase.span)
