"""Turns a simple statement into a lot: a verb's sense, a mode, typed slots and measures."""

from collections.abc import Sequence
from fractions import Fraction

from core.common.errors import MisreadingError, Span, unsupported
from core.engine.lexicon import Sense
from core.engine.model.forms import (
    COUNT,
    DURATIONS,
    MONEY,
    STANDARD_SLOTS,
    Measure,
    Mode,
    Sort,
    Thing,
)
from core.engine.model.statements import Fact, Phrase, Role
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.lots.reach import check_scope, is_habit
from core.engine.reading.lots.roles import RoleReader, is_distributed
from core.engine.reading.lots.senses import is_counted, sense_of
from core.engine.reading.marks import AHEAD, LATEST, Mark
from core.engine.reading.phrases import (
    has_number,
    is_animate,
    is_asked,
    is_definite,
    is_portion,
    measure_of,
    wording,
)
from core.engine.reading.reference.entities import Entities
from core.engine.reading.reference.kinds import KindResolver
from core.engine.reading.reference.naming import members_of, together
from core.engine.reading.story import Story

_MODES = {
    Mark.NOT: Mode.DENIED,
    Mark.PLAN: Mode.PLANNED,
    Mark.MUST: Mode.REQUIRED,
    Mark.CAN: Mode.POSSIBLE,
    Mark.ABLE: Mode.POSSIBLE,
}
# Tense, order and the question give a meaning to these marks. Any other becomes a slot.
_UNDERSTOOD = frozenset(_MODES).union(
    (Mark.PAST, Mark.PRESENT, Mark.PLURAL, Mark.BE, Mark.PERFECT, Mark.ANTERIOR),
    (Mark.PROGRESSIVE, *AHEAD, Mark.PASSIVE, Mark.PAID, Mark.HAD_TO, Mark.DECIDED),
    (Mark.QUESTION, Mark.WHAT, Mark.IF, Mark.AFTER, Mark.BEFORE, Mark.WHEN, Mark.WHILE),
    (Mark.BECAUSE, Mark.AS, Mark.TRAILING, Mark.FIRST, Mark.JOINED, Mark.LISTED, Mark.RUN_ON),
    (Mark.RELATIVE, Mark.REDUCED, Mark.GAP, Mark.STRANDED, Mark.CAUSING, Mark.CAUSED),
    (Mark.MEANS, Mark.BYGONE, Mark.THAT, Mark.SPREAD, Mark.IMPLIED, Mark.SAME_RATE),
    (*LATEST, Mark.OVER, Mark.LATER, Mark.START, Mark.EARLIER, Mark.ALREADY, Mark.AGAIN),
    (Mark.ALSO, Mark.TOTAL, Mark.EQUAL, Mark.THERE, Mark.ELSEWHERE, Mark.CAPACITY),
    (Mark.ASIDE, Mark.MANNER, Mark.PARTICULAR),
)
# An event with one of these is besides those that were told before.
_FURTHER = (Mark.LATER, Mark.ALSO, Mark.AGAIN, Mark.LISTED, Mark.JOINED, Mark.MORE, Mark.ANOTHER)
_PICKING = (
    Mark.LATER,
    Mark.MANNER,
    Mark.AGAIN,
    Mark.NOW,
    Mark.STILL,
    Mark.LEFT,
)  # these ask for only some events
_TOGETHER = (Mark.TOTAL, Mark.EQUAL, Mark.QUESTION, Mark.SPREAD)  # these leave no doubt about scope
_SIZES = (
    "length",
    "area",
    "volume",
    "mass",
    "calendar",
    "degree",
)  # the measures that attributes are in


class LotBuilder:
    """Makes the draft of a statement. Every part of the reader shares one."""

    def __init__(self, story: Story, entities: Entities, kinds: KindResolver) -> None:
        self.story, self.entities, self.kinds, self.lexicon = story, entities, kinds, story.lexicon
        self.roles = RoleReader(entities, kinds, self.describe)
        self.label, self.recounted = self.roles.label, self.roles.recounted
        self.sizes = self.roles.sizes

    def sense(self, fact: Fact) -> Sense:
        """Return the sense in which a statement uses its verb."""
        return sense_of(fact, self.kinds)

    def is_counted(self, phrase: Phrase) -> bool:
        """Say whether a phrase speaks of an amount."""
        return is_counted(phrase, self.lexicon)

    def describe(self, fact: Fact) -> Draft:
        """Return the lot that a statement tells of or asks about. It is not yet in the story."""
        sense = self.sense(fact)
        self._check_subject(fact)
        traits = sense.frame.traits
        is_any = "uniform" in traits or (sense.general and "covering" in traits)
        lot = Draft(fact.span, fact.verb, "" if is_any else sense.name, sense.frame.name)
        lot.traits, lot.mode = traits, _mode(fact, traits, self.story.questions)
        for role in fact.roles:  # "For Gwen's birthday she ..."
            if role.fronted and role.phrase and role.phrase.owner and role.phrase.owner.name:
                self.entities.resolve(role.phrase.owner)
        subject, thing, roles = _arguments(fact, lot)
        if subject:
            lot.slots["who"] = self._subject(subject, lot)
        lot.marks = self._marks(fact, subject, thing, traits)
        if thing:
            self._thing(thing, lot)
        for role in roles:
            self.roles.read(role, lot)
        for mark in fact.marks:
            self._adverb(str(mark), lot)  # it may name a slot of the forms
        receiver = lot.slots.get("to", Thing())
        if subject and lot.marked(Mark.PASSIVE) and receiver.sort is Sort.PERSON:
            self.entities.subjects.append(receiver)  # "Hiro was given 3 by Al. Now he ..."
        if lot.marked(Mark.QUESTION):
            self._keep_to_owner(lot)
        self._settle(lot, thing)
        return lot

    def _keep_to_owner(self, lot: Draft) -> None:
        """Let "how many of Ann's pens are left?" be of hers alone, if others have some too."""
        owner = lot.owner or (lot.slots.get("for") if lot.is_count and not lot.who else None)
        if owner is None or owner == lot.who:
            return
        told = (t for t in self.story.near(lot.what) if t.has_amount)
        keepers = [t.owner or (t.who if t.does("state", "gains", "gives") else None) for t in told]
        is_keeper = lot.owner or owner in keepers  # "left for Bo" may also be what he will get
        if is_keeper and any(self.story.overlaps.apart(keeper, owner) for keeper in keepers):
            if lot.who or not lot.does("state"):
                raise unsupported("a question about the things of only one owner", lot.span)
            lot.slots["who"] = owner

    def attribute(self, holder: Thing, name: str, span: Span) -> Draft:
        """Return the count of an attribute, such as Ann's height."""
        main = next((size for size in _SIZES if self.lexicon.fits(name, f"in_{size}")), None)
        if main is None:
            raise unsupported(f"the attribute {name!r} here", span)
        lot = Draft(span, slots={"holder": holder, "what": Thing(noun=name)}, main=main)
        return self.story.reframe(lot, "measure")

    def _check_subject(self, fact: Fact) -> None:
        """Rule out a parse that makes a clause of "26 pet fish" or of "and 15 files left"."""
        lexicon, subject = self.lexicon, fact.subject
        if not (subject and subject.number) or subject.noun in lexicon.units.by_word:
            return
        self._check_doers(fact, subject)
        if not subject.noun:
            return
        is_modifier = subject.number.value > 1 and not subject.plural
        if is_modifier and {"NOUN", "NOUNS"} & lexicon.terminals(fact.verb):
            raise MisreadingError("this is a noun, and no verb", fact.span)
        is_mover = is_animate(subject, lexicon) or lexicon.fits(subject.noun, "vehicle")
        is_bare = fact.verb == "leave" and not (fact.thing or fact.roles or is_mover)
        for last in self.story.told[-1:]:
            if is_bare and last.is_count and last.sentence == self.story.sentence:
                raise MisreadingError("these are what is left, and do not leave", fact.span)

    def _check_doers(self, fact: Fact, subject: Phrase) -> None:
        """Rule out a clause in "4 pens and 20 colored pencils": the pens color nothing."""
        thing = fact.thing or Phrase()
        is_object = thing.plural and not (thing.determiner or thing.number or subject.of)
        is_deed = is_object and "state" not in self.sense(fact).frame
        for last in self.story.told[-1:] if is_deed and Mark.PAST in fact.marks else ():
            noun, nouns = subject.noun or last.noun, self.lexicon.nouns
            is_lifeless = nouns.is_goods(noun) and not nouns.is_animate(noun)
            if is_lifeless and last.sentence == self.story.sentence:
                raise MisreadingError("this tells of a sort of thing, and is no verb", fact.span)

    def _marks(
        self, fact: Fact, subject: Phrase | None, thing: Phrase | None, traits: frozenset[str]
    ) -> frozenset[str]:
        """Return the marks of a clause and of its thing, with those that their words imply."""
        is_after = Mark.QUESTION in fact.marks and any(t.does("departs") for t in self.story.told)
        is_stayed = fact.verb == "stay" and (is_after or not fact.roles)
        implied = {Mark.LEFT: fact.verb == "remain" or is_stayed}
        if subject:
            is_several = subject.number is not None and subject.plural and "have" in traits
            implied[Mark.DISTRIBUTED] = is_several or is_distributed(subject)
        if thing:
            is_part = is_portion(thing, self.lexicon)
            is_other = "other" in thing.modifiers and not is_definite(thing)
            implied[Mark.SOME] = is_part or thing.determiner == "some"
            implied[Mark.MORE] = is_other or "additional" in thing.modifiers
            whole = wording(thing.of, self.story.text) if thing.of else ""
            implied[Mark.THOSE] = whole.startswith(("those", "these"))
            implied[Mark.COMPARATIVE] = Mark.MORE in thing.marks
        marks = [mark for phrase in (fact.thing, thing) if phrase for mark in phrase.marks]
        return frozenset((*fact.marks, *marks, *(mark for mark in implied if implied[mark])))

    def _adverb(self, mark: str, lot: Draft) -> None:
        """Give a slot to a mark that picks some events out, or that nothing understands."""
        is_asking = lot.marked(Mark.QUESTION) and not lot.does("state")
        is_ahead = mark in (Mark.NOW, Mark.LATER) and lot.marked(*AHEAD)
        if is_asking and mark in (Mark.START, Mark.EARLIER):
            lot.slots.setdefault("when", Thing(noun=mark))
        elif is_asking and mark in _PICKING and lot.mode is Mode.ACTUAL and not is_ahead:
            lot.slots[mark] = Thing()
        elif mark == "inside" and lot.does("state", "put"):
            lot.word = "put in" if lot.word == "put" else lot.word
        elif "ELSEWHERE" in self.lexicon.terminals(mark):
            slot = "to" if lot.does("moves", "travel", "removes") else "where"
            lot.slots.setdefault(slot, Thing(Sort.PLACE, mark))
        elif mark not in _UNDERSTOOD:
            lot.slots[mark] = Thing()

    def _subject(self, phrase: Phrase, lot: Draft) -> Thing:
        """Return who does or has something, and note what else the subject's phrase says."""
        for role in phrase.roles:
            if role.clauses or (role.phrase and has_number(role.phrase)):
                lot.slots[role.name] = Thing()
        is_part = phrase.number and not phrase.noun
        if (
            is_part
            and not (phrase.of or phrase.determiner == "the")
            and lot.does("state", "idle", "unclear")
        ):
            raise unsupported("a part of what was not counted", phrase.span)
        if Mark.REST in phrase.marks and not any(told.is_numbered for told in self.story.told):
            raise unsupported("the rest of what was not counted", phrase.span)
        who = self.entities.subject(phrase)
        if is_part and phrase.determiner != "the" or Mark.MOST in phrase.marks:
            who = who._replace(modifiers=(*who.modifiers, "some"))
        self.roles.note_size(phrase, who, lot)
        if lot.does("event") and lot.frame not in ("need", "see"):
            self.entities.actors.add(who)
        return who

    def _thing(self, phrase: Phrase, lot: Draft) -> None:
        """Read a verb's object: someone, a thing only mentioned, a payment, an extent or goods."""
        lexicon, is_amount = self.lexicon, self.is_counted(phrase)
        is_idle = lot.does("idle", "scene") and not (is_amount or lot.does("need"))
        if _is_individual(phrase, lot, is_amount):
            self._individuals(phrase, lot)
        elif is_idle or Mark.ADJECTIVE in phrase.marks:
            self._mentioned(phrase, lot)
        elif lot.does("pay") and not (is_amount or measure_of(phrase, lexicon) or phrase.pronoun):
            lot.slots["what"], lot.main = MONEY, "money"  # "paid the rent"
            self.roles.read(Role("to" if is_animate(phrase, lexicon) else "for", phrase), lot)
        elif phrase.attribute:
            self._extent(phrase, lot)
        else:
            self._goods(phrase, lot)

    def _extent(self, phrase: Phrase, lot: Draft) -> None:
        """Read an object that has an attribute: "how far", "the weight of the figs"."""
        if phrase.attribute != "speed" and not phrase.noun:
            lot.main = self.roles.duration() if phrase.attribute == "length" else "length"
            lot.amount()
        elif is_asked(phrase) and not measure_of(phrase, self.lexicon):
            self._goods(phrase, lot)
            size = self.attribute(Thing(), phrase.attribute, phrase.span).main
            lot.main, lot.measures = size, {size: Measure(size, "")}
        elif self.lexicon.fits(phrase.attribute, "in_length"):
            self._goods(phrase, lot)
        else:
            raise unsupported(f"a difference in {phrase.attribute}", phrase.span)

    def _goods(self, phrase: Phrase, lot: Draft) -> None:
        """Give a lot the kind, the main measure and the owner of its things."""
        goods = self.kinds.goods(phrase, lot)
        lot.main, lot.content = goods.measure, goods.content
        lot.measures[goods.measure] = goods.given(phrase)
        if goods.kind:
            lot.slots["what"] = goods.kind
        if owner := phrase.owner or (phrase.of and phrase.of.owner):
            is_anothers = owner.pronoun in ("he", "she") and self._takes_anothers(lot, owner)
            find = self.entities.resolve if is_anothers else self.entities.owner
            lot.owner = find(owner, lot.who)
        one = phrase.of if phrase.of and self.lexicon.fits(phrase.noun, "section") else phrase
        if one.noun and (one.determiner in ("a", "the") or one.owner) and not one.plural:
            self.entities.last_object = one
        if is_definite(phrase) or (phrase.of and is_definite(phrase.of)):
            lot.marks |= {Mark.DEFINITE}

    def _takes_anothers(self, lot: Draft, owner: Phrase) -> bool:
        """Say whether "Bea took some of her figs" is of Ann's, since only Ann has any."""
        if not lot.does("gains", "removes", "use") or lot.who is None:
            return False
        told = [t for t in self.story.told if not self.story.overlaps.apart(t.what, lot.what)]
        holders = {t.who for t in told if t.who and t.is_count}
        is_new = not any(lot.who in t.slots.values() for t in told)
        return is_new and len(holders) == 1 and self.entities.agrees(owner.pronoun, holders.pop())

    def _individuals(self, phrase: Phrase, lot: Draft) -> None:
        """Read someone who is named as a lot of one."""
        is_subject = lot.does("intransitive")
        party = (
            self.entities.subject(phrase) if is_subject else self.entities.resolve(phrase, lot.who)
        )
        if lot.does("pay"):
            lot.slots |= {"what": MONEY, "to": party}
            lot.main = "money"
            return
        # A "they" that names nobody may be the things that were counted.
        may_be_things = party.name == "they" and any(t.has_amount for t in self.story.told)
        unnamed = "" if may_be_things else "person"
        kinds = [
            Thing(Sort.KIND, p.noun or unnamed * (p.sort is not Sort.PLACE), p.modifiers, p.name)
            for p in members_of(party)
        ]
        lot.slots["what"], lot.marks = together(kinds), lot.marks | {Mark.INDIVIDUAL}
        if is_subject:
            lot.slots["who"] = party
        is_one = party.sort in (Sort.PERSON, Sort.PLACE) and not party.members and not phrase.plural
        lot.measures[COUNT] = Measure(COUNT, "", Fraction(1) if is_one else None)

    def _mentioned(self, phrase: Phrase, lot: Draft) -> None:
        """Read what is only seen or liked. It is not counted, but can be referred to later."""
        if phrase.noun and phrase.determiner and not phrase.others:
            self.roles.note_size(phrase, self.entities.resolve(phrase, lot.who), lot)
        lot.slots["what"] = self.label(phrase)
        if Mark.ADJECTIVE in phrase.marks:
            lot.slots["quality"] = Thing()

    def _settle(self, lot: Draft, thing: Phrase | None) -> None:
        """Decide what the finished slots imply: the direction of a move, and the lot's scope."""
        story = self.story
        self._settle_frame(lot)
        if self._draws_on_goods(lot):
            story.reframe(lot, "unknown", lot.verb)
        lot.whole = lot.marked(Mark.TOTAL) or is_habit(lot, thing)
        lot.further = lot.marked(*_FURTHER) and not (lot.whole or lot.does("state"))
        is_doing = {"intransitive", "unclear"} <= lot.traits
        if term := self._price_term(lot):
            story.reframe(lot, "unknown", lot.verb).slots["terms"] = term
        elif not self._has_its_effect(lot):
            story.reframe(lot, "unknown", lot.verb)
        elif is_doing and lot.marked(Mark.DEFINITE) and lot.is_numbered:
            lot.slots["among them"] = Thing()  # those who do one thing may also do another
        if not (lot.marked(*_TOGETHER) or lot.does("share")):
            check_scope(lot)

    def _settle_frame(self, lot: Draft) -> None:
        """Tell a coming from a going, a stay from a count, and sharing from putting."""
        story, is_individual = self.story, lot.marked(Mark.INDIVIDUAL)
        is_stay = is_individual and lot.measures.keys() & {*DURATIONS}
        is_on_sale = lot.marked(Mark.WHEN) and noun_in(lot, "when") == "sale"
        if lot.does("moves") and lot.slots.keys() & {"from", "to"} and not is_individual:
            story.reframe(lot, "depart" if "from" in lot.slots else "arrive", lot.verb)
            if lot.word == "go" and noun_in(lot, "to") == "home":  # it is the verb "go home"
                story.cite(lot.slots.pop("to"))
                story.reframe(lot, "depart", "leave")
        elif lot.is_count and (is_stay or is_on_sale):
            story.reframe(lot, "see", lot.verb)
        elif lot.does("put") and lot.marked(Mark.EQUAL) and not lot.is_numbered_in(lot.main):
            story.reframe(lot, "share")

    def _draws_on_goods(self, lot: Draft) -> bool:
        """Say whether counted things stand beside a verb: "fed it with some", "ran out of eggs"."""
        is_moving = lot.does("travel", "moves") or lot.marked(Mark.INDIVIDUAL)
        means = [value for slot, value in lot.slots.items() if slot not in STANDARD_SLOTS]
        if is_moving and "from" in lot.slots:
            means.append(lot.slots["from"]._replace(sort=Sort.KIND))
        if lot.does("travel") and lot.what and "to" in lot.slots:
            means.append(lot.what)
        are_goods = any(v.noun in self.kinds.held and v.sort is Sort.KIND for v in means)
        return are_goods and (is_moving or lot.does("unclear"))

    def _price_term(self, lot: Draft) -> Thing | None:
        """Return whatever in a lot changes what is paid, such as a tax."""
        things = (part for value in lot.slots.values() for part in members_of(value))
        fits = self.lexicon.fits
        terms = (t for t in things if any(fits(w, "price_term") for w in (t.noun, *t.modifiers)))
        return next(terms, None)

    def _has_its_effect(self, lot: Draft) -> bool:
        """Say whether a verb has its effect, as it does on goods, money and people."""
        if lot.does("trade"):
            return lot.what != MONEY
        if lot.does("earn") and lot.marked(Mark.PASSIVE) and "to" in lot.slots:
            return False  # to be charged is not to earn
        if not (lot.is_change and lot.what) or lot.is_numbered or lot.marked(Mark.QUESTION):
            return True
        lexicon, nouns = self.lexicon, [part.noun for part in members_of(lot.what)]
        return all(
            lexicon.nouns.is_goods(noun)
            or lexicon.nouns.is_person(noun)
            or lexicon.fits(noun, "money")
            for noun in nouns
            if noun and noun not in self.story.counted
        )


def _arguments(fact: Fact, lot: Draft) -> tuple[Phrase | None, Phrase | None, tuple[Role, ...]]:
    """Return a clause's doer, its things and its roles. Those who come or go are its things."""
    thing, roles = fact.thing, fact.roles
    if not lot.does("intransitive"):
        return fact.subject, thing, roles
    if thing and not (thing.pronoun and lot.does("arrives")):
        end = "for" if lot.does("do") else "from" if lot.does("departs") else "to"
        roles = (*roles, Role(end, thing))
    return None, fact.subject, roles


def _is_individual(phrase: Phrase, lot: Draft, is_amount: bool) -> bool:
    """Say whether a lot's thing is someone in particular, and no amount."""
    is_someone = bool(phrase.name) or phrase.pronoun not in ("", "it", "them", "they", "that")
    if not lot.does("intransitive"):
        return is_someone and not phrase.noun
    return is_someone or not (is_amount or phrase.plural or phrase.determiner in ("a", "another"))


def _mode(fact: Fact, traits: frozenset[str], questions: Sequence[Fact]) -> Mode:
    """Return a statement's mode. What someone had to do, or was able to do, was done.

    It was not, if the question asks what they have to do.
    """
    marks = set(fact.marks)
    mode = next((mode for mark, mode in _MODES.items() if mark in marks), Mode.ACTUAL)
    if "need" in traits:
        return mode if mode is Mode.DENIED else Mode.REQUIRED
    is_change = not traits.isdisjoint(("gains", "loses", "carries"))
    had_to = mode is Mode.REQUIRED and Mark.HAD_TO in marks and is_change
    had_to = had_to and not any(q.verb == fact.verb and Mark.MUST in q.marks for q in questions)
    was_able = mode is Mode.POSSIBLE and {Mark.ABLE, Mark.PAST} <= marks and not fact.per
    return Mode.ACTUAL if (had_to or was_able) and Mark.QUESTION not in marks else mode
