"""Reads the phrases around a verb into the slots and the further measures of its lot."""

from collections.abc import Callable
from fractions import Fraction

from core.common.errors import MisreadingError, unsupported
from core.engine.model.forms import COUNT, DURATIONS, MONEY, Amount, Measure, Sort, Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.draft import Draft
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
    listed,
    measure_of,
    role_phrases,
    without,
    wording,
)
from core.engine.reading.reference.entities import Entities
from core.engine.reading.reference.kinds import KindResolver
from core.engine.reading.reference.naming import AND, members_of, together, with_modifiers, words_of

_NEAR = ("near", "under", "behind", "around", "along", "by", "outside")
_EXTENDING = ("for", "in", "during", "over", "on")  # these say how long or how far an event runs


def is_distributed(phrase: Phrase) -> bool:
    """Say whether "all" or "both" may make an amount that of each of a phrase's things."""
    return has_mark(phrase, Mark.ALL, Mark.BOTH) or phrase.determiner in ("all", "both")


class RoleReader:
    """Reads each preposition's phrase into a slot or a measure of a draft."""

    def __init__(
        self, entities: Entities, kinds: KindResolver, describe: Callable[[Fact], Draft]
    ) -> None:
        self.story, self.lexicon = entities.story, entities.lexicon
        self.entities, self.kinds, self.describe = entities, kinds, describe
        self.recounted: list[Phrase] = []  # "the three pizzas" of a question
        self.sizes: list[tuple[Thing, Draft, str]] = []  # "4 friends": a measure of some lot

    def label(self, phrase: Phrase) -> Thing:
        """Return a phrase as a kind, with no amount: what something is for, or when it happens."""
        fits = self.lexicon.fits
        if phrase.others:
            return together([self.label(p) for p in listed(phrase)])
        if (
            phrase.pronoun in ("it", "them")
            and self.kinds.known
            and Mark.ACTIVITY not in phrase.marks
        ):
            return self.kinds.goods(phrase).kind or Thing()
        is_amount = not phrase.noun or phrase.number and phrase.noun in self.lexicon.units.by_word
        if phrase.of and Mark.REST in phrase.marks:  # "the rest of the week" is not the week
            return with_modifiers(self.label(phrase.of), ["rest"])
        if phrase.of and is_amount:
            return self.label(phrase.of)
        if fits(phrase.noun, "event") and phrase.determiner == "the" and not phrase.plural:
            phrase = revised(phrase, modifiers=without(phrase.modifiers, AND))  # it is one game
        is_time = fits(phrase.noun, "time") and phrase.determiner == "the" and not phrase.modifiers
        if is_time and (word := wording(phrase, self.story.text)[:4]) in ("this", "that"):
            phrase = revised(phrase, modifiers=(word,))  # "on that day" is not on every day
        kind = self.kinds.kind(phrase)
        if kind.modifiers == ("this",) and fits(kind.noun, "daily"):
            return kind._replace(owner=Thing(noun="today"))
        if phrase.owner:
            self.story.cite(
                self.entities.owner(phrase.owner, next(reversed(self.entities.subjects), None))
            )
        if phrase.of and fits(phrase.noun, "time"):
            return kind._replace(owner=self.label(phrase.of))
        inner = [p for p in (phrase.of, *role_phrases(phrase)) if p and not p.pronoun]
        words = [word for found in inner for word in words_of(self.label(found))]
        if phrase.size and Mark.LABEL in phrase.marks and phrase.size.number:
            words.append(str(phrase.size.number.value))
        return with_modifiers(kind, words)._replace(name=phrase.name)

    def duration(self) -> str:
        """Return the measure of time that the story has, in which "how long" is asked."""
        return next((measure for measure in DURATIONS if self.story.first_unit(measure)), "time")

    def read(self, role: Role, lot: Draft) -> None:
        """Add what one role says to a lot."""
        name, phrase = role.name, role.phrase
        if name == "manner of" and phrase:  # "there were 10 students riding on the bus"
            self.story.cite(Thing(noun=phrase.noun))
        elif (
            name == "that"
            and lot.what == MONEY
            and not (lot.is_numbered or lot.marked(Mark.QUESTION))
        ):
            self.story.cite(*[Thing(noun=c.verb) for c in role.clauses])  # "the money he earned"
        elif name == "that" and lot.is_numbered and all(map(self._is_an_attitude, role.clauses)):
            self.story.cite(*[Thing(noun=c.verb) for c in role.clauses])  # "toys she did not want"
        elif phrase is None or name in ("per", "than"):
            lot.slots[name] = Thing()
        elif Mark.ACTIVITY in phrase.marks:
            self._activity(phrase, lot)
        elif self._is_own_stock(phrase, lot):  # "Al has 3 in their collection"
            self.story.cite(self.label(revised(phrase, owner=None)))
        elif phrase.noun == "end" and phrase.of and phrase.of.number:  # "at the end of 3 hours"
            self._circumstance(Role("in"), phrase.of, lot)
        elif name in _EXTENDING and phrase.size and self._is_spell(phrase, phrase.size):
            self.story.cite(self.label(revised(phrase, size=None)))  # "in an 8-hour shift"
            self._circumstance(role, revised(phrase.size, plural=True), lot)
        elif not (name == "with" and phrase.pronoun in ("he", "she") and lot.does("state")):
            self._circumstance(role, phrase, lot)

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
        measure = measure_of(phrase, lexicon)
        is_hedged = phrase.number and lexicon.fits(name, "hedging") and measure not in DURATIONS
        if is_hedged or Mark.AT_MOST in phrase.marks:
            raise unsupported("a number that is not exact", phrase.span)
        if name == "for" and "same" in phrase.modifiers and not phrase.of:
            raise unsupported("an amount that is only said to be the same", phrase.span)
        if name in ("in", "on", "during", "when") and lexicon.fits(phrase.name.lower(), "month"):
            phrase = revised(phrase, name="", noun=phrase.name.lower())
        if self._read_moment(name, phrase, lot):
            return
        is_period = measure in DURATIONS and phrase.determiner == "a" and name in ("in", "for")
        is_span = is_period and (lot.marked(Mark.QUESTION) or lot.is_numbered)
        is_amount = phrase.number or is_asked(phrase) or is_span or phrase.determiner == "some"
        if measure in DURATIONS and is_recount(phrase, lot):  # "over the three days"
            self.recounted.append(phrase)
        elif is_amount and (measure or phrase.attribute or not (phrase.noun or phrase.of)):
            self._measure(name, phrase, lot)
        else:
            self._slot(role, phrase, lot)

    def _read_moment(self, name: str, phrase: Phrase, lot: Draft) -> bool:
        """Read "after lunch" or "at the end of the day". Say whether the phrase was one such."""
        is_beside = name in ("after", "before") and phrase.noun and not has_number(phrase)
        time, fits = Thing(noun=f"{name} {phrase.noun}"), self.lexicon.fits
        is_beside = is_beside and not fits(phrase.noun, "price_term")  # "after tax" is no time
        is_told = any(told.slots.get("when") == time for told in self.story.told if is_beside)
        is_bare = not (phrase.modifiers or phrase.of or phrase.plural)
        is_bare = is_bare and (is_told or not lot.marked(Mark.QUESTION))
        is_occasion = any(
            fits(phrase.noun, c) for c in ("daytime", "event", "gathering", "landmark")
        )
        is_edge = phrase.noun in ("start", "beginning") or phrase.of and phrase.noun == "end"
        if lot.does("state") and is_beside:
            lot.landmark = self.label(phrase)
            lot.marks |= {Mark.NOW if name == "after" else Mark.EARLIER}
        elif lot.does("state") and is_edge and not phrase.of:
            lot.marks |= {Mark.START}
            self.story.cite(self.label(phrase))
            return True
        elif lot.does("state") and is_edge and phrase.of:
            lot.landmark = self.label(phrase.of)
            lot.marks |= {Mark.EDGE, Mark.NOW if phrase.noun == "end" else Mark.START}
        elif is_beside and is_bare and is_occasion and "when" not in lot.slots:
            self.story.contrast(f"after {phrase.noun}", f"before {phrase.noun}")
            counts = [told for told in self.story.told if told.is_count]
            is_in_order = all(t.marked(Mark.PAST) and "when" not in t.slots for t in counts)
            lot.slots["when"] = time
            lot.marks |= {Mark.ANTERIOR} if name == "before" and not is_in_order else set()
            return True
        else:
            return False
        self.story.cite(lot.landmark)
        return True

    def _slot(self, role: Role, phrase: Phrase, lot: Draft) -> None:
        """Put a phrase in the slot that the lexicon gives its preposition."""
        lexicon, is_money = self.lexicon, lot.what == MONEY
        noun = phrase.noun or (phrase.of.noun if phrase.of else "")
        slot = "when" if role.name == "when" else lexicon.slot(role.name, noun, lot.traits)
        is_placeless = slot == "where" and not self._is_place(role.name, phrase, lot)
        is_worth = lexicon.fits(noun, "coin") or is_placeless and lot.does("trade")
        if role.name == "in" and is_money and is_worth:  # "$3 in quarters", "sold $20 in tickets"
            lot.slots["what"] = self.label(phrase)
            return
        is_company = phrase.plural and not phrase.number and lexicon.nouns.is_person(noun)
        is_means = lexicon.nouns.is_goods(noun) and not (
            has_number(phrase) or noun in self.kinds.held
        )
        if slot == "for" and phrase.of and Mark.REST in phrase.marks:
            raise unsupported("what this is the rest of", phrase.span)
        if is_placeless:
            slot = role.name
        elif slot == "with" and (is_company or is_means) and lot.does("act", "travel"):
            slot = "doing"  # "played 6 games with his friends", "filled 6 jars with jam"
        elif slot == "from" and is_money and lexicon.fits(phrase.noun, "cost"):
            slot = "from a cost"  # what comes off a price is in nobody's stock
        elif slot == "when" and phrase.plural and not (phrase.number or is_definite(phrase)):
            slot = "every"  # "on Mondays" tells of a habit
        elif (slot == "to" or slot == "when" and lot.is_change) and is_distributed(phrase):
            lot.marks |= {Mark.DISTRIBUTED} if phrase.plural else set()
        if self._is_party(slot, phrase, is_money and lexicon.nouns.is_a(noun, "animal")):
            value = self.entities.resolve(phrase, lot.who, is_place=slot == "where")
            value = value._replace(name=role.name) if role.name in _NEAR else value
            self.entities.introduced.update(members_of(value))
        else:
            value = self.label(phrase)
            if slot == "for" and lot.marked(Mark.QUESTION):
                value = self.kinds.covering(value) or value
        self.note_size(phrase, value, lot)
        if slot == "for" and phrase.determiner == "a" and lexicon.nouns.is_goods(noun):
            self.entities.last_object = phrase  # "He is saving for a bike. It costs $90."
        if slot == "about" and lot.what and value.sort is Sort.KIND:  # "books about sports"
            lot.slots["what"] = with_modifiers(lot.what, (value.noun, *value.modifiers))
            return
        if role.fronted and slot in ("where", "when"):
            lot.marks |= {Mark.SETTING if slot == "where" else Mark.DATED}
        self._fill(lot, slot, value)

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

    def _fill(self, lot: Draft, slot: str, value: Thing) -> None:
        """Fill a slot. Two times make one, as Monday and the morning do, and so do two places."""
        fits, old = self.lexicon.fits, lot.slots.get(slot)
        if slot == "when" and not {"next", "later"}.isdisjoint(value.modifiers):
            lot.marks |= {Mark.LATER}
        if old is None or old == value:
            lot.slots[slot] = value
        elif slot in ("when", "for", "doing") and not (old.owner and value.owner):
            is_finer = fits(value.noun, "daytime") or not fits(value.noun, "time")
            finer, wider = (
                (value, old) if is_finer and not value.owner or old.owner else (old, value)
            )
            lot.slots[slot] = finer._replace(owner=wider)
        elif slot in ("where", "to", "from"):
            inner, outer = (value, old) if lot.marked(Mark.SETTING) else (old, value)
            lot.slots[slot], lot.marks = inner, lot.marks - {Mark.SETTING}
            self.story.add_setting(outer)
        else:
            lot.slots[f"{slot} too"] = value  # which no rule reads

    def _activity(self, phrase: Phrase, lot: Draft) -> None:
        """Read "to buy 3 pens" or "playing chess", with the amounts inside it."""
        lexicon = self.lexicon
        for time in phrase.roles if Mark.DOING in phrase.marks else ():
            is_time = time.phrase and (
                time.name == "during" or lexicon.fits(time.phrase.noun, "time")
            )
            if is_time and time.phrase and not time.phrase.number:
                self.read(time, lot)  # "scored 9 playing chess last week" was last week too
                phrase = dropping(phrase, time)
        if self._is_trading(phrase, lot):
            assert phrase.of
            self.story.cite(Thing(noun=phrase.noun))
            self._fill(lot, "for", self.label(phrase.of))
            return
        self._fill(lot, "doing", self.label(phrase))
        is_earning = Mark.DOING in phrase.marks and lexicon.verbs.can(phrase.noun, "earn")
        if (
            is_earning
            and not phrase.roles
            and phrase.of
            and measure_of(phrase.of, lexicon) == "money"
        ):
            if not phrase.of.number:
                self.story.reframe(lot, "unknown", lot.verb)
            return  # with a number, the earning is an event of its own
        inner = [phrase.of, *role_phrases(phrase)]
        for found in filter(None, inner):
            if Mark.ACTIVITY in found.marks:
                inner += [found.of, *role_phrases(found)]
            elif found.number and measure_of(found, lexicon):
                self._measure("for", found, lot)
            elif has_number(found) or found.determiner == "a" and found is phrase.of:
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

    def _measure(self, preposition: str, phrase: Phrase, lot: Draft) -> None:
        """Read "for $5" or "in 2 hours" as one more measure of the lot."""
        if phrase.attribute:
            given = Measure(self.duration() if phrase.attribute == "length" else "length", "")
        elif phrase.noun:
            given = self.kinds.goods(revised(phrase, of=None)).given(phrase)
        elif is_asked(phrase):
            given = Measure("money", "")
        else:
            raise MisreadingError("this number has no unit", phrase.span)
        unread = f"{preposition} too"  # a slot that no rule reads
        is_twice = given.name in DURATIONS and any(map(lot.is_numbered_in, DURATIONS))
        if is_twice and given.span and not lot.marked(Mark.SPREAD):  # "3 hours for 6 days"
            lot.slots[unread] = Thing()
        if given.name in lot.measures and lot.measures[given.name].value is not None:
            lot.slots[unread], given = Thing(), given._replace(name=f"{given.name} too")
        is_price = preposition in ("for", "at") and lot.does("trade")
        is_stay = lot.marked(Mark.INDIVIDUAL) and given.name in DURATIONS
        is_extent = preposition in _EXTENDING and (is_stay or not lot.does("state"))
        is_extent = is_extent or preposition == "by" and lot.does("produce") and not lot.what
        is_read = is_price if given.name == "money" else is_extent
        if not (is_read or is_asked(phrase) or lot.marked(Mark.QUESTION)):
            lot.slots[unread if preposition in ("for", "to", "from") else preposition] = Thing()
        if preposition == "for" and given.name in DURATIONS and (given.value or 0) > 1:
            lot.marks |= {Mark.LASTING}
        lot.measures[given.name] = given
        if is_asked(phrase) or (lot.what is None and lot.main == COUNT):
            lot.main = given.name
        if phrase.of and given.name in DURATIONS and self.lexicon.fits(phrase.of.noun, "time"):
            self._fill(lot, "when", self.label(phrase.of))  # "during the 6 weeks of summer"
        elif phrase.of and phrase.of.noun:
            self.story.cite(self.label(phrase.of))

    def note_size(self, phrase: Phrase, party: Thing, lot: Draft) -> None:
        """Record the numbers inside a phrase that is not the lot's thing: "among 4 friends"."""
        for other in phrase.others:
            if other.plural or other.number:
                counted = other if other.number else revised(other, determiner="some")
                self.note_size(counted, self.label(other), lot)
        inner = phrase.of if phrase.of and phrase.of.number else phrase.size
        is_holder = party.sort is not Sort.KIND and Mark.LABEL not in phrase.marks
        if inner and not phrase.noun:
            self.note_size(inner, party, lot)
        elif inner and inner.number and inner.noun and is_holder:
            # "his collection of 60 stamps" tells what is held, before this event changes it.
            held = self.describe(Fact(inner.span, None, "have", inner))
            held.slots["who" if party.sort is Sort.PERSON else "where"] = party
            self.kinds.note(self.story.add(held))
        if phrase.number and party.members and phrase.determiner == "the" and not phrase.others:
            self.story.tally(phrase.number, [Amount(0, COUNT)] * len(party.members))
        elif phrase.noun and is_recount(phrase, lot):
            self.recounted.append(phrase)
        else:
            self._count(phrase, party, lot)

    def _count(self, phrase: Phrase, party: Thing, lot: Draft) -> None:
        """Make the number of a phrase's things a measure of the lot, named by their noun."""
        lexicon, number = self.lexicon, phrase.number
        is_countable = party.sort is Sort.KIND or phrase.noun in self.story.counted
        is_one = phrase.determiner == "a" and not phrase.plural and is_countable
        is_time = lexicon.fits(phrase.noun, "time") or lexicon.fits(phrase.noun, "event")
        is_several = number or phrase.determiner == "some" and phrase.plural and lot.does("share")
        if not (is_several or is_asked(phrase) or is_one and not is_time):
            return
        kind = self.label(revised(phrase, others=()))
        name = kind.noun or party.noun
        if not name or name in lexicon.units.by_word or name in lot.measures:
            return
        value, span = (
            (number.value, number.span) if number else (Fraction(1) if is_one else None, None)
        )
        lot.measures[name] = Measure(name, lexicon.units.counted(name), value, span)
        if is_asked(phrase):
            lot.main = name
        elif is_several and name != lot.noun:
            self.sizes.append((kind._replace(noun=name), lot, name))
