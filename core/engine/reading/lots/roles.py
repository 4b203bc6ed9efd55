"""Reads the phrases around a verb into the slots of its lot."""

from core.common.errors import unsupported
from core.engine.model.forms import DURATIONS, MONEY, Sort, Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.draft import Draft
from core.engine.reading.lots.measures import EXTENDING, MeasureReader
from core.engine.reading.lots.reach import is_recount
from core.engine.reading.lots.senses import is_counted
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    has_mark,
    has_number,
    is_animate,
    is_asked,
    is_definite,
    measure_of,
    role_phrases,
)
from core.engine.reading.reference.naming import members_of, with_modifiers

_NEAR = ("near", "under", "behind", "around", "along", "by", "outside")
_OCCASIONS = ("daytime", "event", "gathering", "landmark")  # the classes of what may date an event


def _noun_of(phrase: Phrase) -> str:
    """Return a phrase's noun, or else the "boxes" of "3 of the boxes"."""
    return phrase.noun or (phrase.of.noun if phrase.of else "")


def is_distributed(phrase: Phrase) -> bool:
    """Say whether "all" or "both" may make an amount that of each of a phrase's things."""
    return has_mark(phrase, Mark.ALL, Mark.BOTH) or phrase.determiner in ("all", "both")


class RoleReader(MeasureReader):
    """Reads each preposition's phrase into a slot or a measure of a draft."""

    def read(self, role: Role, lot: Draft) -> None:
        """Add what one role says to a lot."""
        name, phrase = role.name, role.phrase
        if name == "manner of" and phrase:  # "there were 10 students riding on the bus"
            self.story.cite(Thing(noun=phrase.noun))
        elif name == "that" and self._picks_nothing(role, lot):
            self.story.cite(*[Thing(noun=clause.verb) for clause in role.clauses])
        elif phrase is None or name in ("per", "than"):
            lot.slots[name] = Thing()
        elif Mark.ACTIVITY in phrase.marks:
            self._activity(phrase, lot)
        elif self._is_own_stock(phrase, lot):  # "Al has 3 in their collection"
            self.story.cite(self.label(revised(phrase, owner=None)))
        elif phrase.noun == "end" and phrase.of and phrase.of.number:  # "at the end of 3 hours"
            self._circumstance(Role("in"), phrase.of, lot)
        elif name in EXTENDING and phrase.size and self._is_spell(phrase, phrase.size):
            self.story.cite(self.label(revised(phrase, size=None)))  # "in an 8-hour shift"
            self._circumstance(role, revised(phrase.size, plural=True), lot)
        elif not (name == "with" and phrase.pronoun in ("he", "she") and lot.does("state")):
            self._circumstance(role, phrase, lot)

    def _picks_nothing(self, role: Role, lot: Draft) -> bool:
        """Say whether a relative clause is idle: "the money he earned", "3 toys she disliked"."""
        if lot.is_numbered:
            return all(map(self._is_an_attitude, role.clauses))
        return lot.what == MONEY and not lot.marked(Mark.QUESTION)

    def _is_an_attitude(self, clause: Fact) -> bool:
        """Say whether a relative clause only tells that things are liked, needed or not used."""
        traits = self.lexicon.verbs.traits.get(clause.verb, frozenset())
        is_idle = (
            Mark.NOT in clause.marks or "need" in traits or clause.verb in ("like", "love", "have")
        )
        return is_idle and not clause.roles and bool(clause.subject and clause.subject.pronoun)

    def _is_spell(self, phrase: Phrase, size: Phrase) -> bool:
        is_one = phrase.determiner == "a" and not (phrase.of or phrase.others)
        return is_one and size.number is not None and measure_of(size, self.lexicon) in DURATIONS

    def _is_own_stock(self, phrase: Phrase, lot: Draft) -> bool:
        is_theirs = phrase.owner is not None and phrase.owner.pronoun == "they" and not phrase.of
        is_one = lot.who is not None and lot.who.sort is Sort.PERSON
        return is_theirs and is_one and self.lexicon.fits(phrase.noun, "own_stock")

    def _circumstance(self, role: Role, phrase: Phrase, lot: Draft) -> None:
        """Read a phrase as a moment, a further measure, or else a slot."""
        lexicon, name = self.lexicon, role.name
        self._check_exact(name, phrase)
        if name in ("in", "on", "during", "when") and lexicon.fits(phrase.name.lower(), "month"):
            phrase = revised(phrase, name="", noun=phrase.name.lower())
        if self._dates_a_count(name, phrase, lot) or self._dates_an_event(name, phrase, lot):
            return
        if measure_of(phrase, lexicon) in DURATIONS and is_recount(phrase, lot):
            self.recounted.append(phrase)  # "over the three days"
        elif self._is_measure(name, phrase, lot):
            self._measure(name, phrase, lot)
        else:
            self._slot(role, phrase, lot)

    def _check_exact(self, name: str, phrase: Phrase) -> None:
        """Refuse "over 20 pens" and "for the same price"."""
        is_hedged = phrase.number and self.lexicon.fits(name, "hedging")
        is_time = measure_of(phrase, self.lexicon) in DURATIONS
        if is_hedged and not is_time or Mark.AT_MOST in phrase.marks:
            raise unsupported("a number that is not exact", phrase.span)
        if name == "for" and "same" in phrase.modifiers and not phrase.of:
            raise unsupported("an amount that is only said to be the same", phrase.span)

    def _is_measure(self, name: str, phrase: Phrase, lot: Draft) -> bool:
        """Say whether a phrase is an amount in some unit: "for $5", "in an hour"."""
        measure = measure_of(phrase, self.lexicon)
        is_period = measure in DURATIONS and phrase.determiner == "a" and name in ("in", "for")
        is_span = is_period and (lot.marked(Mark.QUESTION) or lot.is_numbered)
        is_amount = phrase.number or is_asked(phrase) or is_span or phrase.determiner == "some"
        return bool(is_amount and (measure or phrase.attribute or not (phrase.noun or phrase.of)))

    def _is_landmark(self, name: str, phrase: Phrase) -> bool:
        """Say whether a phrase names a moment, as "after lunch" does and "after tax" does not."""
        is_beside = name in ("after", "before") and bool(phrase.noun) and not has_number(phrase)
        return is_beside and not self.lexicon.fits(phrase.noun, "price_term")

    def _dates_a_count(self, name: str, phrase: Phrase, lot: Draft) -> bool:
        """Read a count's "after lunch" or "at the end of the day". Say whether it was one such."""
        is_edge = phrase.noun in ("start", "beginning") or phrase.of and phrase.noun == "end"
        if not lot.does("state"):
            return False
        if self._is_landmark(name, phrase):
            lot.landmark = self.label(phrase)
            lot.marks |= {Mark.NOW if name == "after" else Mark.EARLIER}
        elif is_edge and phrase.of:
            lot.landmark = self.label(phrase.of)
            lot.marks |= {Mark.EDGE, Mark.NOW if phrase.noun == "end" else Mark.START}
        elif is_edge:
            lot.marks |= {Mark.START}
        else:
            return False
        self.story.cite(lot.landmark or self.label(phrase))
        return True

    def _dates_an_event(self, name: str, phrase: Phrase, lot: Draft) -> bool:
        """Read "after lunch" as the time of an event. Say whether the phrase was one such."""
        story, time = self.story, Thing(noun=f"{name} {phrase.noun}")
        is_bare = not (phrase.modifiers or phrase.of or phrase.plural or "when" in lot.slots)
        is_occasion = any(self.lexicon.fits(phrase.noun, sort) for sort in _OCCASIONS)
        if not (is_bare and is_occasion and self._is_landmark(name, phrase)):
            return False
        if lot.marked(Mark.QUESTION) and all(t.slots.get("when") != time for t in story.told):
            return False
        story.contrast(f"after {phrase.noun}", f"before {phrase.noun}")
        counts = [told for told in story.told if told.is_count]
        is_in_order = all(t.marked(Mark.PAST) and "when" not in t.slots for t in counts)
        lot.slots["when"] = time
        lot.marks |= {Mark.ANTERIOR} if name == "before" and not is_in_order else set()
        return True

    def _slot(self, role: Role, phrase: Phrase, lot: Draft) -> None:
        """Put a phrase in the slot that its preposition gives it."""
        slot = self._slot_of(role.name, phrase, lot)
        if slot == "what":
            lot.slots[slot] = self.label(phrase)
            return
        is_spread = slot == "to" or slot == "when" and lot.does("event")
        if is_spread and is_distributed(phrase) and phrase.plural:
            lot.marks |= {Mark.DISTRIBUTED}
        value = self._value(role.name, slot, phrase, lot)
        self.note_size(phrase, value, lot)
        if slot == "about" and lot.what and value.sort is Sort.KIND:  # "books about sports"
            lot.slots["what"] = with_modifiers(self._as_said(lot), (value.noun, *value.modifiers))
            return
        if role.fronted and slot in ("where", "when"):
            lot.marks |= {Mark.SETTING if slot == "where" else Mark.DATED}
        self._fill(lot, slot, value)

    def _as_said(self, lot: Draft) -> Thing:
        """Return a lot's kind, without the words that its noun only took from an earlier one."""
        kind, said = lot.slots["what"], lot.span.of(self.story.text).lower()
        own = tuple(word for word in kind.modifiers if word.lower() in said)
        return kind._replace(modifiers=own) if kind.noun in said else kind

    def _slot_of(self, name: str, phrase: Phrase, lot: Draft) -> str:
        """Return the slot that the lexicon gives a preposition, unless the phrase rules it out."""
        lexicon, noun = self.lexicon, _noun_of(phrase)
        slot = "when" if name == "when" else lexicon.slot(name, noun, lot.traits)
        is_placeless = slot == "where" and not self._is_place(name, phrase, lot)
        is_worth = lexicon.fits(noun, "coin") or is_placeless and lot.does("trade")
        if name == "in" and lot.what == MONEY and is_worth:
            return "what"  # "$3 in quarters", "sold $20 in tickets"
        if slot == "for" and phrase.of and Mark.REST in phrase.marks:
            raise unsupported("what this is the rest of", phrase.span)
        return name if is_placeless else self._narrowed(slot, phrase, lot)

    def _narrowed(self, slot: str, phrase: Phrase, lot: Draft) -> str:
        """Return the slot of a manner, a discount or a habit, if the phrase tells of one."""
        nouns, noun = self.lexicon.nouns, _noun_of(phrase)
        is_kind = phrase.plural and not phrase.number
        if slot == "with" and lot.does("act", "travel"):
            is_means = nouns.is_goods(noun) and not (has_number(phrase) or noun in self.kinds.held)
            is_company = is_kind and nouns.is_person(noun)
            return "doing" if is_means or is_company else slot  # "filled 6 jars with jam"
        if slot == "from" and lot.what == MONEY and nouns.fits(phrase.noun, "cost"):
            return "from a cost"  # what comes off a price is in nobody's stock
        return "every" if slot == "when" and is_kind and not is_definite(phrase) else slot

    def _value(self, name: str, slot: str, phrase: Phrase, lot: Draft) -> Thing:
        """Return whom or what a slot's phrase names."""
        nouns, noun = self.lexicon.nouns, _noun_of(phrase)
        if self._is_party(slot, phrase, lot.what == MONEY and nouns.is_a(noun, "animal")):
            value = self.entities.resolve(phrase, lot.who, is_place=slot == "where")
            is_outside = name in _NEAR or name == "on" and self._has_an_inside(noun)
            value = value._replace(name=name) if is_outside else value
            self.entities.introduced.update(members_of(value))
        else:
            value = self.label(phrase)
            if slot == "for" and lot.marked(Mark.QUESTION):
                value = self.kinds.covering(value) or value
        if slot == "for" and phrase.determiner == "a" and nouns.is_goods(noun):
            self.entities.last_object = phrase  # "He is saving for a bike. It costs $90."
        return value

    def _has_an_inside(self, noun: str) -> bool:
        """Say whether the story also puts things in a box or a desk, and so not on it."""
        roles = (role for fact in self.story.survey.facts for role in fact.roles)
        inside = (r.phrase.noun for r in roles if r.phrase and r.name in ("in", "into", "inside"))
        return self.lexicon.fits(noun, "enclosing") and noun in inside

    def _is_party(self, slot: str, phrase: Phrase, is_bought: bool) -> bool:
        """Say whether a phrase names someone or somewhere, and not a kind of thing."""
        is_part = phrase.of and phrase.of.pronoun == "them" and is_counted(phrase, self.lexicon)
        is_things = slot == "about" or phrase.pronoun in ("it", "them") or is_part or is_bought
        is_someone = is_animate(phrase, self.lexicon) and not is_things
        return is_someone or slot in ("to", "from", "where", "agent")

    def _is_place(self, preposition: str, phrase: Phrase, lot: Draft) -> bool:
        """Say whether "in" or "on" gives a place. "In change" may bear on the amount."""
        fits, nouns, noun = self.lexicon.fits, self.lexicon.nouns, phrase.noun
        if not noun or phrase.name:
            return True
        is_site = nouns.is_site(noun) or any(
            fits(noun, c) for c in ("institution", "destination", "own_stock")
        )
        is_bare = not (phrase.determiner or phrase.owner or phrase.number or phrase.modifiers)
        if is_bare and (lot.what == MONEY or not is_site):
            return fits(noun, "bare_place") or fits(noun, "destination")
        is_bought = (
            lot.what == MONEY and nouns.is_goods(noun) and not (is_site or lot.does("state", "get"))
        )
        return not (is_bought and preposition != "at" or fits(noun, "hedge"))

    def _activity(self, phrase: Phrase, lot: Draft) -> None:
        """Read "to buy 3 pens" or "playing chess", with the amounts inside it."""
        lexicon, is_doing = self.lexicon, Mark.DOING in phrase.marks
        for time in filter(self._is_date, phrase.roles) if is_doing else ():
            self.read(time, lot)  # "scored 9 playing chess last week" was last week too
            phrase = dropping(phrase, time)
        if phrase.of and self._is_trading(phrase, lot):
            self.story.cite(Thing(noun=phrase.noun))
            self._fill(lot, "for", self.label(phrase.of))
            return
        self._fill(lot, "doing", self.label(phrase))
        is_earning = is_doing and lexicon.verbs.can(phrase.noun, "earn") and not phrase.roles
        if not (is_earning and phrase.of and measure_of(phrase.of, lexicon) == "money"):
            self._amounts_in(phrase, lot)
        elif not phrase.of.number:  # with a number, the earning is an event of its own
            self.story.reframe(lot, "unknown", lot.verb)

    def _is_date(self, role: Role) -> bool:
        time = role.phrase
        if time is None or time.number:
            return False
        return role.name == "during" or self.lexicon.fits(time.noun, "time")

    def _amounts_in(self, activity: Phrase, lot: Draft) -> None:
        """Give a lot the amounts inside one of its doings."""
        inner = [activity.of, *role_phrases(activity)]
        for found in filter(None, inner):
            if Mark.ACTIVITY in found.marks:
                inner += [found.of, *role_phrases(found)]
            elif found.number and measure_of(found, self.lexicon):
                self._measure("for", found, lot)
            elif has_number(found) or found.determiner == "a" and found is activity.of:
                self.note_size(found, self.label(found), lot)

    def _is_trading(self, phrase: Phrase, lot: Draft) -> bool:
        """Say whether money is made "by selling" goods, or spent "to buy" them: it is for them."""
        goods, can = phrase.of, self.lexicon.verbs.can
        if not goods or phrase.roles or lot.what != MONEY or lot.marked(Mark.SPREAD):
            return False
        if lot.marked(Mark.QUESTION):
            is_bought = lot.does("pay") and can(phrase.noun, "buy") and not goods.number
            is_sold = lot.does("earn") and can(phrase.noun, "sell") and not goods.number
            return (is_bought or is_sold) and any(t.does("trade") for t in self.story.told)
        return lot.does("earn") and can(phrase.noun, "sell") and bool(goods.number)
