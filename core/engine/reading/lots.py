"""Turns a simple statement into a lot: a verb's sense, a mode, typed slots and measures."""

from fractions import Fraction

from core.engine.lexicon import Sense
from core.engine.model.forms import COUNT, STANDARD_SLOTS, Amount, Measure, Mode, Sort, Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.cast import Cast, together
from core.engine.reading.kinds import Kinds
from core.engine.reading.phrases import (
    has_number,
    is_animate,
    is_asked,
    is_definite,
    measure_of,
    without,
)
from core.engine.reading.story import MONEY, Draft, Story
from core.model.errors import MisreadingError, Span, ambiguous, unsupported

DURATIONS = ("time", "days", "calendar")

_MODES = {
    "not": Mode.DENIED,
    "plan": Mode.PLANNED,
    "must": Mode.REQUIRED,
    "can": Mode.POSSIBLE,
    "able": Mode.POSSIBLE,
}
# The marks that tense, order and the question give a meaning to. Any other becomes a slot.
_UNDERSTOOD = frozenset(
    [
        *_MODES,
        *[
            "past",
            "present",
            "plural",
            "be",
            "perfect",
            "anterior",
            "progressive",
            "future",
            "would",
        ],
        *["passive", "reduced", "question", "stranded", "gap", "there", "paid", "first", "joined"],
        *["relative", "listed", "aside", "manner", "also", "again", "still", "already", "left"],
        *["over", "now", "later", "start", "earlier", "total", "equal", "if", "after", "before"],
        *["when", "while", "because", "as", "trailing", "means", "decided", "same rate", "what"],
        *[
            "causing",
            "caused",
            "elsewhere",
            "capacity",
            "that",
            "spread",
            "implied",
            "run on",
            "had to",
            "bygone",
        ],
    ]
)
_SEQUELS = frozenset({"later", "also", "again", "listed", "joined", "more", "another"})
_PICKING = (
    "later",
    "manner",
    "again",
    "now",
    "still",
    "left",
)  # in a question, these pick out some of the events
_NEAR = ("near", "under", "behind", "around", "along", "by", "outside")
_TOGETHER = ("total", "equal", "question", "spread")


def _is_distributed(phrase: Phrase) -> bool:
    return not {"all", "both"}.isdisjoint((*phrase.marks, phrase.determiner))


class Lots:
    def __init__(self, story: Story, cast: Cast, kinds: Kinds) -> None:
        self.story, self.cast, self.kinds, self.lexicon = story, cast, kinds, story.lexicon
        self.recounted: list[Phrase] = []  # "the three pizzas" of a question
        self.sizes: list[tuple[Thing, Draft, str]] = []  # "4 friends": a measure of some lot

    def sense(self, fact: Fact) -> Sense:
        """Choose the verb's sense by its arguments. One that has no sense for them is unknown."""
        lexicon, subject, thing = self.lexicon, fact.subject, fact.thing
        roles = {role.name for role in (*fact.roles, *(fact.per.roles if fact.per else ()))}

        roles.update(
            ["person"]
            * bool(
                subject
                and not subject.pronoun == "it"
                and is_animate(subject, lexicon)
                and not fact.per
            )
        )

        def choose(phrase: Phrase | None, *, intransitive: bool) -> Sense | None:
            noun = self._head(phrase)
            is_measure = bool(
                phrase
                and (
                    phrase.attribute
                    or measure_of(phrase, lexicon) not in ("", "money")
                    and not phrase.of
                )
            )
            is_stuff = bool(
                phrase
                and (
                    phrase.noun in lexicon.units.by_word
                    or phrase.determiner == "some"
                    and not phrase.plural
                    and phrase.noun
                )
            )
            return lexicon.verbs.choose(
                fact.verb,
                intransitive=intransitive,
                roles=roles,
                fits=lambda kind: (
                    is_measure
                    if kind == "measure"
                    else lexicon.fits(noun, kind) or (kind == "substance" and is_stuff)
                ),
            )

        alone, with_thing = choose(subject, intransitive=True), choose(thing, intransitive=False)
        if fact.verb == "be":
            return Sense("be", lexicon.verbs.frames["stay"])
        if fact.verb not in lexicon.verbs.senses and fact.verb in lexicon.verbs.frames:
            return Sense(fact.verb, lexicon.verbs.frames[fact.verb])  # a rule names the frame
        is_counted = subject is not None and (
            self.is_counted(subject) or (subject.plural and not is_definite(subject) and not thing)
        )
        if fact.verb == "do" and not thing and not fact.roles:  # "Bo did too"
            return Sense("do", lexicon.verbs.frames["unknown"])
        if thing is None:
            is_activity = with_thing and not with_thing.frame.traits.isdisjoint(
                ("travel", "act", "work", "share")
            )
            is_measured = any(
                r.phrase
                and measure_of(r.phrase, lexicon) in DURATIONS
                and (r.phrase.number or is_asked(r.phrase))
                for r in fact.roles
            )
            is_wandering = (
                with_thing
                and with_thing.general
                and "travel" in with_thing.frame
                and not is_measured
                and not fact.per
            )
            is_pastime = (
                alone
                and "do" in alone.frame
                and not is_counted
                and not (with_thing and with_thing.frame.traits & {"gains", "loses"})
            )
            if is_pastime and not is_activity:
                return Sense(fact.verb, lexicon.verbs.frames["act"])
            found = (
                with_thing
                if is_activity
                and not is_counted
                and not is_wandering
                and not (alone and "moves" not in alone.frame and "do" not in alone.frame)
                else alone or with_thing
            )
        elif (
            alone
            and not alone.frame.traits.isdisjoint(
                ("arrives", "departs", "moves" if is_counted else "")
            )
            and not self.is_counted(thing)
            and not (thing.pronoun and "departs" in alone.frame)
            and (is_counted or not with_thing)
        ):
            found = alone
        else:
            found = with_thing
        if (
            found is None
            and alone
            and thing
            and " " in fact.verb
            and (thing.attribute or measure_of(thing, lexicon) == "length")
        ):
            raise MisreadingError("this verb takes no object", fact.span)
        if found is None and fact.verb not in lexicon.verbs.senses:
            raise MisreadingError(f"{fact.verb!r} is not a verb of the grammar", fact.span)
        return found or Sense(fact.verb, lexicon.verbs.frames["unknown"])

    def is_counted(self, phrase: Phrase) -> bool:
        is_rest = (
            "rest" in phrase.marks
            or "remaining" in phrase.modifiers
            or (phrase.of is not None and self.lexicon.fits(phrase.noun, "part"))
        )
        return has_number(phrase) or is_asked(phrase) or phrase.determiner == "some" or is_rest

    def _head(self, phrase: Phrase | None) -> str:
        """Return the noun of what a phrase counts, for the choice of a verb's sense."""
        while (
            phrase
            and phrase.of
            and (
                not phrase.noun
                or (measure_of(phrase, self.lexicon) not in ("", "money"))
                or self.lexicon.fits(phrase.noun, "counter")
            )
        ):
            phrase = phrase.of
        if phrase is None:
            return ""
        if measure_of(phrase, self.lexicon) == "money":
            return "money"
        if phrase.noun and phrase.noun not in self.lexicon.units.by_word:
            return phrase.noun
        if phrase.name:
            return "person"
        is_much = "much" in phrase.span.of(self.story.text).lower() and not phrase.noun
        told = [goods.kind.noun for goods in self.kinds.known if goods.kind]
        return "money" if is_much and ("money" in told or not told) else told[-1] if told else ""

    def describe(self, fact: Fact) -> Draft:
        """Return the lot that a statement tells of or asks about. It is not yet in the story."""
        sense = self.sense(fact)
        traits, subject, thing = sense.frame.traits, fact.subject, fact.thing
        is_any = "uniform" in traits or (sense.general and "covering" in traits)
        marks = {*fact.marks, *(thing.marks if thing else ())}
        if fact.verb == "remain":
            marks.add("left")
        if (
            subject
            and subject.number
            and subject.noun
            and subject.noun not in self.lexicon.units.by_word
        ):
            if (
                subject.number.value > 1
                and not subject.plural
                and {"NOUN", "NOUNS"} & self.lexicon.terminals(fact.verb)
            ):
                raise MisreadingError("this is a noun, and no verb", fact.span)
            is_mover = is_animate(subject, self.lexicon) or self.lexicon.fits(
                subject.noun, "vehicle"
            )
            is_bare = fact.verb == "leave" and not (thing or fact.roles or is_mover)
            if is_bare and any(
                t.is_count and t.sentence == self.story.sentence for t in self.story.told[-1:]
            ):
                raise MisreadingError("these are what is left, and do not leave", fact.span)
        lot = Draft(
            fact.span, fact.verb, "" if is_any else sense.name, sense.frame.name, traits=traits
        )
        lot.mode = next((mode for mark, mode in _MODES.items() if mark in fact.marks), Mode.ACTUAL)
        if (
            lot.mode is Mode.REQUIRED
            and "had to" in fact.marks
            and "question" not in fact.marks
            and not traits.isdisjoint(("gains", "loses", "carries"))
        ):
            lot.mode = Mode.ACTUAL  # what someone had to do was done
        if (
            "able" in fact.marks
            and "past" in fact.marks
            and "question" not in fact.marks
            and lot.mode is Mode.POSSIBLE
            and not fact.per
        ):
            lot.mode = Mode.ACTUAL
        if "need" in traits:
            lot.mode = Mode.DENIED if lot.mode is Mode.DENIED else Mode.REQUIRED
        roles = list(fact.roles)
        for opening in (r.phrase.owner for r in roles if r.fronted and r.phrase and r.phrase.owner):
            if opening.name:  # "For Gwen's birthday she ..."
                self.cast.party(opening)
        if "intransitive" in traits:
            if thing and not (thing.pronoun and "arrives" in traits):
                roles.append(Role("from" if "departs" in traits else "to", thing))
            subject, thing = (None, subject)
            marks.update(thing.marks if thing else ())
        if subject:
            lot.slots["who"] = self._subject(subject, lot)
        if thing:
            marks.update(
                ["some"]
                * (
                    thing.determiner == "some"
                    or self.lexicon.fits(thing.noun, "part")
                    and thing.of is not None
                ),
                ["more"]
                * (
                    "other" in thing.modifiers
                    and not is_definite(thing)
                    or "additional" in thing.modifiers
                ),
            )
        if thing and "more" in thing.marks:
            marks.add("comparative")
        is_several = bool(subject and subject.number and subject.plural and "have" in traits)
        marks.update(["distributed"] * bool(subject and _is_distributed(subject) or is_several))
        lot.marks = frozenset(marks)
        if thing:
            self._thing(thing, lot)
        for role in roles:
            self._role(role, lot)
        for mark in fact.marks:
            if mark in ("start", "earlier") and "state" not in traits and "question" in fact.marks:
                lot.slots.setdefault("when", Thing(noun=mark))
            elif (
                mark in _PICKING
                and "state" not in traits
                and "question" in fact.marks
                and lot.mode is Mode.ACTUAL
                and not (mark in ("now", "later") and not marks.isdisjoint(("future", "would")))
            ):
                lot.slots[mark] = Thing()
            elif mark == "inside" and "state" in traits:
                continue
            elif "ELSEWHERE" in self.lexicon.terminals(mark):
                lot.slots.setdefault(
                    "to" if "moves" in traits or "travel" in traits else "where",
                    Thing(Sort.PLACE, mark),
                )
            elif mark not in _UNDERSTOOD:
                lot.slots[mark] = Thing()
        if "passive" in marks and lot.slots.get("to", Thing()).sort is Sort.PERSON and subject:
            self.cast.subjects.append(lot.slots["to"])  # "Hiro was given 3 by Al. Now he ..."
        self._settle(lot, thing)
        return lot

    def attribute(self, holder: Thing, name: str, span: Span) -> Draft:
        """Return the count of an attribute, such as Ann's height."""
        lot = self.story.reframe(
            Draft(span, "", slots={"holder": holder, "what": Thing(noun=name)}), "measure"
        )
        lot.main = next(
            (
                m
                for m in ("length", "area", "mass", "calendar", "degree")
                if self.lexicon.fits(name, f"in_{m}")
            ),
            "",
        )
        if not lot.main:
            raise unsupported(f"the attribute {name!r} here", span)
        return lot

    def _subject(self, phrase: Phrase, lot: Draft) -> Thing:
        for role in phrase.roles:
            if role.clauses or (role.phrase and has_number(role.phrase)):
                lot.slots[role.name] = Thing()
        if (
            phrase.number
            and not phrase.noun
            and not phrase.of
            and not lot.traits.isdisjoint(("state", "idle", "unclear"))
        ):
            raise unsupported("a part of what was not counted", phrase.span)
        who = self.cast.subject(phrase)
        if (
            phrase.number
            and not phrase.noun
            and phrase.determiner != "the"
            or "most" in phrase.marks
        ):
            who = who._replace(modifiers=(*who.modifiers, "some"))
        self._note_size(phrase, who, lot)
        self.cast.actors.update(
            [who] * ("event" in lot.traits and lot.frame not in ("need", "see"))
        )
        return who

    def _thing(self, phrase: Phrase, lot: Draft) -> None:
        lexicon = self.lexicon
        is_party = (
            bool(phrase.name)
            or (phrase.pronoun and phrase.pronoun not in ("it", "them", "they", "that"))
            or (
                "intransitive" in lot.traits
                and not self.is_counted(phrase)
                and not (phrase.plural or phrase.determiner in ("a", "another"))
            )
        )
        if is_party and not phrase.noun or is_party and "intransitive" in lot.traits:
            self._individuals(phrase, lot)
            return
        if "adjective" in phrase.marks or (
            not lot.traits.isdisjoint(("idle", "scene"))
            and not self.is_counted(phrase)
            and "need" not in lot.traits
        ):
            self._mentioned(phrase, lot)
            return
        if (
            "pay" in lot.traits
            and not self.is_counted(phrase)
            and not measure_of(phrase, lexicon)
            and not phrase.pronoun
        ):
            lot.slots["what"], lot.main = MONEY, "money"
            self._role(Role("to" if is_animate(phrase, lexicon) else "for", phrase), lot)
            return
        if phrase.attribute:  # "how far", "how long"
            is_time = phrase.attribute == "length" and not phrase.noun
            if phrase.noun and not lexicon.fits(phrase.attribute, "in_length"):
                raise unsupported(f"a difference in {phrase.attribute}", phrase.span)
            lot.main = self._duration() if is_time else measure_of(phrase, lexicon) or "length"
            phrase = revised(phrase, attribute="")
            if not phrase.noun:
                lot.amount()
                return
        goods = self.kinds.goods(phrase, lot)
        lot.main, lot.content = goods.measure, goods.content
        lot.measures[goods.measure] = goods.given(phrase)
        if goods.kind:
            lot.slots["what"] = goods.kind
        owned = phrase.owner or (phrase.of and phrase.of.owner)
        if owned:
            lot.owner = self.cast.owner(owned, lot.who)
        if is_definite(phrase) or (phrase.of and is_definite(phrase.of)):
            lot.marks |= {"definite"}

    def _duration(self) -> str:
        """ "How long" is asked in whichever measure of time the story has."""
        return next((m for m in DURATIONS if self.story.other_unit(m)), "time")

    def _individuals(self, phrase: Phrase, lot: Draft) -> None:
        """Someone who is named is a lot of one."""
        is_subject = "intransitive" in lot.traits
        party = self.cast.subject(phrase) if is_subject else self.cast.party(phrase, lot.who)
        if "pay" in lot.traits:
            lot.slots |= {"what": MONEY, "to": party}
            lot.main = "money"
            return
        kinds = [
            Thing(
                noun=p.noun or "person" * (p.sort is Sort.PERSON),
                modifiers=p.modifiers,
                name=p.name,
            )
            for p in party.members or (party,)
        ]
        lot.slots["what"], lot.marks = together(kinds), lot.marks | {"individual"}
        if is_subject:
            lot.slots["who"] = party
        is_one = party.sort in (Sort.PERSON, Sort.PLACE) and not party.members and not phrase.plural
        lot.measures[COUNT] = Measure(COUNT, "", Fraction(1) if is_one else None)

    def _mentioned(self, phrase: Phrase, lot: Draft) -> None:
        """What is only seen or liked is not counted, but can be referred to later."""
        if phrase.noun and phrase.determiner and not phrase.others:
            self._note_size(phrase, self.cast.party(phrase, lot.who), lot)
        lot.slots["what"] = self.label(phrase)
        if "adjective" in phrase.marks:
            lot.slots["quality"] = Thing()

    def label(self, phrase: Phrase) -> Thing:
        """Return a phrase as a kind, with no amount: what something is for, or when it happens."""
        if phrase.others:
            return together([self.label(p) for p in (revised(phrase, others=()), *phrase.others)])
        if phrase.pronoun in ("it", "them") and self.kinds.known and "activity" not in phrase.marks:
            return self.kinds.goods(phrase).kind or Thing()
        if phrase.of and (
            not phrase.noun or phrase.noun in self.lexicon.units.by_word and phrase.number
        ):
            return self.label(phrase.of)
        if (
            self.lexicon.fits(phrase.noun, "event")
            and phrase.determiner == "the"
            and not phrase.plural
        ):
            phrase = revised(phrase, modifiers=without(phrase.modifiers, "&"))  # it is one game
        kind = self.kinds.kind(phrase)
        if kind.modifiers == ("this",) and self.lexicon.fits(kind.noun, "daily"):
            return kind._replace(owner=Thing(noun="today"))
        if phrase.owner:
            self.story.cite(
                self.cast.owner(
                    phrase.owner, self.cast.subjects[-1] if self.cast.subjects else None
                )
            )
        inner = [p for p in (phrase.of, *(r.phrase for r in phrase.roles)) if p and not p.pronoun]
        if phrase.of and self.lexicon.fits(phrase.noun, "time"):
            return kind._replace(owner=self.label(phrase.of))
        parts = [
            part for p in inner for found in (self.label(p),) for part in found.members or (found,)
        ]
        words = {w for part in parts for w in (part.noun, part.name, *part.modifiers) if w}
        if phrase.size and "label" in phrase.marks and phrase.size.number:
            words.add(str(phrase.size.number.value))
        return kind._replace(modifiers=tuple(sorted({*kind.modifiers, *words})), name=phrase.name)

    def _role(self, role: Role, lot: Draft) -> None:
        lexicon, phrase = self.lexicon, role.phrase
        if role.name == "manner of" and phrase:  # "there were 10 students riding on the bus"
            self.story.cite(Thing(noun=phrase.noun))
            return
        if (
            role.name == "that"
            and lot.what == MONEY
            and not lot.is_numbered
            and not lot.asked
            and "question" not in lot.marks
        ):
            self.story.cite(
                *[Thing(noun=clause.verb) for clause in role.clauses]
            )  # "the money he earned"
            return
        if phrase is None or role.name in ("per", "than"):
            lot.slots[role.name] = Thing()
            return
        if "activity" in phrase.marks:
            self._activity(phrase, lot)
            return
        if (
            lexicon.fits(phrase.noun, "own_stock")
            and phrase.owner
            and phrase.owner.pronoun == "they"
            and lot.who
            and lot.who.sort is Sort.PERSON
            and not phrase.of
        ):
            self.story.cite(self.label(revised(phrase, owner=None)))
            return  # "Al has 3 in their collection"
        if role.name == "with" and phrase.pronoun in ("he", "she") and "state" in lot.traits:
            return  # "has 6 left with her"
        if phrase.noun == "end" and phrase.of and phrase.of.number:  # "at the end of 3 hours"
            role, phrase = Role("in"), phrase.of
        measure = measure_of(phrase, lexicon)
        is_hedged = phrase.number and lexicon.fits(role.name, "hedging")
        if is_hedged and measure not in DURATIONS or "at most" in phrase.marks:
            raise unsupported("a number that is not exact", phrase.span)
        if role.name in ("in", "on", "during", "when") and lexicon.fits(
            phrase.name.lower(), "month"
        ):
            phrase = revised(phrase, name="", noun=phrase.name.lower())
        if (
            role.name in ("after", "before")
            and "state" in lot.traits
            and phrase.noun
            and not has_number(phrase)
        ):
            lot.marks |= {"now" if role.name == "after" else "earlier"}
            lot.landmark = self.label(phrase)
            self.story.cite(lot.landmark)
            return
        if (
            role.name in ("after", "before")
            and lexicon.fits(phrase.noun, "daytime")
            and not (phrase.modifiers or phrase.number or phrase.of or phrase.plural)
            and "when" not in lot.slots
            and "question" not in lot.marks
        ):
            self.story.contrast(f"after {phrase.noun}", f"before {phrase.noun}")
            lot.slots["when"] = Thing(noun=f"{role.name} {phrase.noun}")
            lot.marks |= {"anterior"} if role.name == "before" else set()
            return
        if (
            measure in DURATIONS
            and phrase.number
            and phrase.determiner == "the"
            and "question" in lot.marks
        ):
            self.recounted.append(phrase)  # "over the three days"
            return
        if phrase.noun in ("end", "start", "beginning") and phrase.of and "state" in lot.traits:
            lot.marks |= {"now" if phrase.noun == "end" else "start"}
            lot.landmark, lot.marks = self.label(phrase.of), lot.marks | {"edge"}
            self.story.cite(lot.landmark)
            return
        is_span = (
            phrase.determiner == "a"
            and measure in DURATIONS
            and role.name in ("in", "for")
            and ("question" in lot.marks or lot.is_numbered)
        )
        if (measure or phrase.attribute or not phrase.noun and not phrase.of) and (
            phrase.number or is_asked(phrase) or is_span or phrase.determiner == "some"
        ):
            self._measure(role.name, phrase, lot)
            return
        noun = phrase.noun or (phrase.of.noun if phrase.of else "")
        slot = "when" if role.name == "when" else lexicon.slot(role.name, noun, lot.traits)
        if (
            slot == "from"
            and lot.what == MONEY
            and not is_animate(phrase, lexicon)
            and lexicon.fits(phrase.noun, "cost")
        ):
            slot = role.name + " a cost"
        if slot == "when" and phrase.plural and not (phrase.number or is_definite(phrase)):
            slot = "every"  # "on Mondays" tells of a habit
        if phrase.plural and _is_distributed(phrase) and slot == "to":
            lot.marks |= {"distributed"}
        if role.name == "in" and lot.what == MONEY and lexicon.fits(noun, "coin"):
            lot.slots["what"] = self.label(phrase)  # "$3 in quarters"
            return
        if slot == "where" and not self._is_place(phrase, lot):
            if (
                "trade" in lot.traits and lot.what == MONEY and role.name == "in"
            ):  # "sold $20 in tickets"
                lot.slots["what"] = self.label(phrase)
                return
            slot = role.name
        if slot in ("to", "from", "where", "agent") or (
            slot != "about"
            and is_animate(phrase, lexicon)
            and phrase.pronoun not in ("it", "them")
            and not (phrase.of and phrase.of.pronoun == "them" and self.is_counted(phrase))
            and not (lot.what == MONEY and lexicon.nouns.is_a(noun, "animal"))
        ):
            value = self.cast.party(phrase, lot.who, is_place=slot == "where")
            if role.name in _NEAR:
                value = value._replace(name=role.name)
            self.cast.introduced.update(value.members or (value,))
            self._note_size(phrase, value, lot)
        else:
            value = self.label(phrase)
            self._note_size(phrase, value, lot)
        if slot == "about" and lot.what and value.sort is Sort.KIND:  # "books about sports"
            lot.slots["what"] = lot.what._replace(
                modifiers=tuple(sorted({*lot.what.modifiers, value.noun, *value.modifiers}))
            )
            return
        if role.fronted and slot == "where":
            lot.marks |= {"setting"}
        self._fill(lot, slot, value, phrase.span)

    def _is_place(self, phrase: Phrase, lot: Draft) -> bool:
        """Other phrases with "in" or "on" may change the amount: "in change", "on a hat"."""
        lexicon, noun = self.lexicon, phrase.noun
        if not noun or phrase.name:
            return True
        is_site = lexicon.nouns.is_site(noun) or any(
            lexicon.fits(noun, c) for c in ("institution", "destination", "own_stock")
        )
        if not (
            phrase.determiner
            or phrase.owner
            or phrase.number
            or phrase.modifiers
            or is_site
            and lot.what != MONEY
        ):
            return lexicon.fits(noun, "bare_place") or lexicon.fits(noun, "destination")
        return not lexicon.fits(noun, "hedge") and (
            lot.what != MONEY or is_site or lot.is_count or not lexicon.nouns.is_goods(noun)
        )

    def _fill(self, lot: Draft, slot: str, value: Thing, span: Span) -> None:
        """Two times make one, as Monday and the morning do. Any other repeat is left unread."""
        if slot == "when" and not {"next", "later"}.isdisjoint(value.modifiers):
            lot.marks |= {"later"}
        old = lot.slots.get(slot)
        if old is None or old == value:
            lot.slots[slot] = value
        elif slot in ("when", "for", "doing") and not (old.owner and value.owner):
            is_finer = self.lexicon.fits(value.noun, "daytime") or not self.lexicon.fits(
                value.noun, "time"
            )
            finer, coarser = (
                (value, old) if (is_finer and not value.owner) or old.owner else (old, value)
            )
            lot.slots[slot] = finer._replace(owner=coarser)
        elif slot in ("where", "to", "from"):
            inner, outer = (value, old) if "setting" in lot.marks else (old, value)
            lot.slots[slot], lot.marks = inner, lot.marks - {"setting"}
            self.story.set_in(outer)
        else:
            lot.slots[f"{slot} too"] = value

    def _activity(self, phrase: Phrase, lot: Draft) -> None:
        self._fill(lot, "doing", self.label(phrase), phrase.span)
        if (
            "doing" in phrase.marks
            and self.lexicon.verbs.can(phrase.noun, "earn")
            and not phrase.roles
        ):
            if phrase.of and measure_of(phrase.of, self.lexicon) == "money":
                return  # the earning is an event of its own
        inner = [phrase.of, *(role.phrase for role in phrase.roles)]
        for found in inner:
            if found and "activity" in found.marks:
                inner += [found.of, *(role.phrase for role in found.roles)]
            elif found and (has_number(found) or (found.determiner == "a" and found is phrase.of)):
                if measure_of(found, self.lexicon) and found.number:
                    self._measure("for", found, lot)
                else:
                    self._note_size(found, self.label(found), lot)

    def _measure(self, preposition: str, phrase: Phrase, lot: Draft) -> None:
        """Read "for $5" or "in 2 hours" as one more measure of the lot."""
        if phrase.attribute:
            name = self._duration() if phrase.attribute == "length" else "length"
            given = Measure(name, "")
        elif not phrase.noun and is_asked(phrase):
            given = Measure("money", "")
        elif not phrase.noun:
            raise MisreadingError("this number has no unit", phrase.span)
        else:
            goods = self.kinds.goods(revised(phrase, of=None), None)
            given = goods.given(phrase)
        is_twice = given.name in DURATIONS and any(map(lot.is_numbered_in, DURATIONS))
        if is_twice and given.span and "spread" not in lot.marks:
            lot.slots[preposition + " too"] = Thing()  # "3 hours for 6 days"
        if given.name in lot.measures and lot.measures[given.name].value is not None:
            lot.slots[preposition + " too"] = Thing()
            given = given._replace(name=f"{given.name} too")
        is_price = given.name == "money" and preposition in ("for", "at") and "trade" in lot.traits
        is_extent = (
            given.name != "money"
            and preposition in ("for", "in", "during", "over", "on")
            and "state" not in lot.traits
        )
        if not (is_price or is_extent or is_asked(phrase) or "question" in lot.marks):
            lot.slots[
                preposition if preposition not in ("for", "to", "from") else f"{preposition} too"
            ] = Thing()
        if preposition == "for" and given.name in DURATIONS and (given.value or 0) > 1:
            lot.marks |= {"lasting"}
        lot.measures[given.name] = given
        if is_asked(phrase) or (lot.what is None and lot.main == COUNT):
            lot.main = given.name
        if phrase.of and phrase.of.noun:
            self.story.cite(self.label(phrase.of))

    def _note_size(self, phrase: Phrase, party: Thing, lot: Draft) -> None:
        """Record the numbers inside a phrase that is not the lot's thing: "among 4 friends"."""
        for other in phrase.others:
            self._note_size(
                other if other.number else revised(other, determiner="some"), self.label(other), lot
            ) if other.plural or other.number else None
        inner = phrase.of if phrase.of and phrase.of.number else phrase.size
        if (
            inner
            and inner.number
            and inner.noun
            and phrase.noun
            and "label" not in phrase.marks
            and party.sort is not Sort.KIND
        ):
            # "his collection of 60 stamps" tells what is held, before this event changes it.
            held = self.describe(Fact(inner.span, None, "have", inner))
            held.slots["who" if party.sort is Sort.PERSON else "where"] = party
            self.kinds.note(self.story.add(held))
        elif inner and not phrase.noun:
            self._note_size(inner, party, lot)
        if phrase.number and party.members and phrase.determiner == "the" and not phrase.others:
            self.story.tally(phrase.number, [Amount(0, COUNT)] * len(party.members))
            return
        if phrase.number and phrase.determiner == "the" and "question" in lot.marks and phrase.noun:
            self.recounted.append(phrase)
            return
        is_one = (
            phrase.determiner == "a"
            and not phrase.plural
            and (party.sort is Sort.KIND or phrase.noun in self.story.counted)
        )
        is_some = phrase.determiner == "some" and phrase.plural and "share" in lot.traits
        if (
            phrase.number
            or is_asked(phrase)
            or is_some
            or (
                is_one
                and not self.lexicon.fits(phrase.noun, "time")
                and not self.lexicon.fits(phrase.noun, "event")
            )
        ):
            kind = self.label(revised(phrase, others=()))
            name = kind.noun or party.noun
            value = phrase.number.value if phrase.number else Fraction(1) if is_one else None
            if name in self.lexicon.units.by_word or not name or name in lot.measures:
                return
            lot.measures[name] = Measure(
                name,
                self.lexicon.units.counted(name),
                value,
                phrase.number.span if phrase.number else None,
            )
            if is_asked(phrase):
                lot.main = name
            elif (phrase.number or is_some) and not (lot.what and lot.what.noun == name):
                self.sizes.append((kind._replace(noun=name), lot, name))

    def _settle(self, lot: Draft, thing: Phrase | None) -> None:
        """Decide what the finished slots imply: the direction of a move, and the lot's scope."""
        lexicon, marks = self.lexicon, lot.marks
        if (
            "moves" in lot.traits
            and "individual" not in marks
            and ("from" in lot.slots or "to" in lot.slots)
        ):
            self.story.reframe(lot, "depart" if "from" in lot.slots else "arrive", lot.verb)
        if "put" in lot.traits and "equal" in marks and not lot.is_numbered_in(lot.main):
            self.story.reframe(lot, "share")
        if "unclear" in lot.traits and any(
            value.noun in self.kinds.held and value.sort is Sort.KIND
            for slot, value in lot.slots.items()
            if slot not in STANDARD_SLOTS
        ):
            self.story.reframe(lot, "unknown", lot.verb)  # "fed the horse with some of them"
        is_bare = (
            thing is not None
            and not thing.number
            and (not thing.determiner or thing.owner is not None)
            and not thing.pronoun
            and "some" not in marks
        )
        is_habit = (
            "progressive" in marks
            or "while" in marks
            or marks.isdisjoint(("past", "future", "would", "later", "also", "question"))
        )
        lot.whole = "total" in marks or (
            not lot.is_count
            and not lot.is_numbered
            and (
                is_bare
                and is_habit
                or not marks.isdisjoint(("progressive", "while"))
                and thing is None
            )
        )
        lot.further = not (marks.isdisjoint(_SEQUELS) or lot.whole or "state" in lot.traits)
        things = [part for value in lot.slots.values() for part in value.members or (value,)]
        if term := next(
            (t for t in things for w in (t.noun, *t.modifiers) if lexicon.fits(w, "price_term")),
            None,
        ):
            self.story.reframe(lot, "unknown", lot.verb).slots["terms"] = term
        elif "earn" in lot.traits and "to" in lot.slots and "passive" in marks:
            self.story.reframe(lot, "unknown", lot.verb)  # to be charged is not to earn
        elif "trade" in lot.traits and lot.what == MONEY:
            self.story.reframe(lot, "unknown", lot.verb)
        elif "definite" in marks and lot.is_numbered and {"intransitive", "unclear"} <= lot.traits:
            lot.slots["among them"] = Thing()  # those who do one thing may also do another
        elif (
            lot.is_change
            and "trade" not in lot.traits
            and lot.what
            and not lot.is_numbered
            and "question" not in marks
            and not self._can_move(lot.what)
        ):
            self.story.reframe(lot, "unknown", lot.verb)
        if "distributed" in marks and lot.is_numbered and marks.isdisjoint(_TOGETHER):
            if "share" not in lot.traits:
                raise ambiguous("the amount may be for each of them, or for all", lot.span)
        for slot in ("to", "when", "where", "from"):
            value = lot.slots.get(slot)
            is_spread = value is not None and (
                value.members
                or (
                    slot == "to"
                    and "gives" in lot.traits
                    and (
                        value.noun in lot.measures
                        and lot.measures[value.noun].value != 1
                        or "all" in marks
                    )
                )
            )
            is_together = not marks.isdisjoint(_TOGETHER) or "share" in lot.traits
            if (
                is_spread
                and not is_together
                and not (value and value.members and slot == "when" and value.noun)
                and lot.main in lot.measures
                and lot.measures[lot.main].span
            ):
                raise ambiguous(
                    "the amount may be for each of these, or for all of them together", lot.span
                )

    def _can_move(self, what: Thing) -> bool:
        """The effect of getting or losing is declared for goods, money and people: not for a raise."""
        nouns = self.lexicon.nouns
        return all(
            not part.noun
            or nouns.is_goods(part.noun)
            or nouns.is_person(part.noun)
            or self.lexicon.fits(part.noun, "money")
            or part.noun in self.story.counted
            for part in what.members or (what,)
        )
