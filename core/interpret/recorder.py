"""Resolves a fact into a record: its sense, its parties, what it counts and how many."""

from collections.abc import Iterator

from core.interpret.builder import Builder
from core.interpret.circumstances import Circumstances
from core.interpret.concepts import MONEY, Concept, Group, Kinds
from core.interpret.entities import Entities
from core.interpret.records import ANY, HOLDING, MENTION, PART, Circumstance, Per, Record
from core.interpret.things import Thing, Things, describe, qualifier
from core.interpret.wording import Wording
from core.lexicon import Frame, Lexicon, Overlap, Sense
from core.model.errors import MisreadingError, RefusalError, ambiguous, unsupported
from core.model.graph import OperationKind as Op
from core.model.graph import Quantity, Sign
from core.model.statements import Fact, Phrase, Role, revised

ATTRIBUTE_MEASURES = {
    "weight": "mass",
    "age": "calendar",
    "area": "area",
    "temperature": "degree",
    "cost": "money",
}

_MEASURE_ATTRIBUTES = {"mass": "weight", "area": "area", "degree": "temperature", "money": "cost"}
_THING_MARKS = frozenset(
    {"more", "another", "total", "rest", "all", "dozen", "except", "fraction", "percent", "roughly"}
)
_QUALITIES = ("about", "with", "without")
_DOING = Frame("do", frozenset({"do", "intransitive", "event", "unclear"}))


class Recorder:
    def __init__(self, lexicon: Lexicon, builder: Builder, kinds: Kinds) -> None:
        self.lexicon = lexicon
        self.builder = builder
        self.kinds = kinds
        self.wording = Wording(lexicon)
        self.entities = Entities(lexicon, builder)
        self.things = Things(lexicon, kinds, builder)
        self.circumstances = Circumstances(lexicon, self.entities, builder)
        self.fractional: set[str] = set()
        self.settings: frozenset[str] = (
            frozenset()
        )  # the times and places common to all that was got
        self.acquired = False
        self.priced: list[Thing] = []
        self.people: list[Thing] = []  # counted beside a clause: "shared among 3 friends"

    def next_sentence(self) -> None:
        self.entities.next_sentence()
        self.things.sentence += 1

    def stated(self, fact: Fact, index: int) -> Record:
        """Record a fact that the story asserts, with its amount."""
        phrase = fact.thing
        if (
            phrase
            and phrase.noun in ("number", "amount")
            and not {"same", "equal"} & set(phrase.modifiers)
        ):
            raise unsupported("an amount that is only described", phrase.span)
        counted = phrase is not None and _is_quantified(phrase)
        try:
            record = self.described(fact, index)
        except RefusalError:
            if counted or not self._is_idle(fact) or ("not" in fact.marks and self.things.counted):
                raise
            return Record(index, fact.span, MENTION, fact.verb, marks=frozenset({"topic"}))
        habit = record.per or any(p.determiner == "each" for p in (phrase,) if p)
        if (
            habit
            and self.things.counted
            and not counted
            and not record.has("same amount")
            and not (phrase and phrase.determiner == "a")
            and "state" not in record.frame
        ):
            raise unsupported("a habit without an amount", fact.span)
        if (
            phrase is None
            and "pay" in record.frame
            and not any(m.has("with") for m in record.mentions)
            and not record.role("with", "to")
        ):
            phrase = Phrase(fact.span, determiner="some")
            counted = True
        if phrase is None or not record.kinds:
            return revised(record, marks=record.marks | {"topic"})
        if "at most" in phrase.marks and not (
            record.per and ("hold" in record.frame or record.has("can"))
        ):
            raise unsupported("an upper bound", phrase.span)
        if record.per and "cost" in record.frame:
            self.priced.append(Thing(record.per.kinds, record.per.unit))
        if "attribute" in record.marks and counted:
            self.things.note(
                Thing((Concept(measure=record.kinds[0].measure),), record.unit), counted=False
            )
        if "by percent" in phrase.marks:
            raise unsupported("a percentage more with nothing to compare", phrase.span)
        if phrase.number and "same" in phrase.modifiers:
            raise unsupported("the same things counted twice", phrase.span)
        thing = Thing(record.kinds, record.unit, in_pieces=record.unit == "pieces")
        if not counted and self._is_topic(record, phrase):
            if "entity" not in record.marks:
                self.things.note(thing, counted=False)
            return revised(record, marks=record.marks | {"topic"})
        record = self._with_amount(record, phrase)
        if counted and ("gains" in record.frame or "state" in record.frame):
            nouns = frozenset(concept.noun for concept in record.role("time", "place"))
            self.settings, self.acquired = nouns & self.settings if self.acquired else nouns, True
        self.note(record, counted=counted, takes_part=counted or phrase.determiner == "a")
        return record

    def note(self, record: Record, *, counted: bool = True, takes_part: bool = True) -> None:
        """Keep a record's things and parties for the ellipses and pronouns that follow."""
        if (
            record.sense is not PART
            and not record.has("entity", "attribute")
            and "cost" not in record.frame
        ):
            self.things.note(
                Thing(
                    record.kinds,
                    record.unit.partition(" per ")[0],
                    in_pieces=record.unit.startswith("pieces"),
                    vague=not record.is_stated,
                ),
                counted=counted,
            )
        parties = (*record.subject, *(record.role("to") if "gives" in record.frame else ()))
        if takes_part and "cost" not in record.frame and record.sense is not PART:
            self.entities.participants += [
                p for p in parties if p not in self.entities.participants
            ]

    def described(self, fact: Fact, index: int) -> Record:
        """Record what a fact describes, leaving its amount open."""
        phrase = fact.thing
        marks = set(fact.marks) | (_THING_MARKS.intersection(phrase.marks) if phrase else set())
        if fact.verb in ("remain", "stay behind"):
            marks.add("left")
        is_entity = (
            "doer" in marks
            and phrase is not None
            and not _is_quantified(phrase)
            and not self._is_counted(phrase)
        )
        subject = self.entities.as_subject(phrase if is_entity else self._real_subject(fact))
        per = self._per(fact.per) if fact.per else None
        if is_entity:
            thing = Thing(subject, "")
            marks.add("entity")
        elif self._is_measuring(fact):
            thing = self._attribute(fact)
            marks.add("attribute")
        else:
            thing = self._thing(fact, per, marks)
        sense = self._sense(fact, thing, marks)
        if per:
            contents = tuple(
                k.of
                for t in self.things.counted
                for k in t.kinds
                if k.of and thing.kinds and thing.kinds[0].noun == "piece"
            )
            self.kinds.separate(per.kinds, thing.kinds + contents)
        if (
            per is None
            and thing.kinds == (MONEY,)
            and "attribute" in marks
            and fact.subject
            and fact.subject.determiner == "a"
        ):
            per, subject = self._per(revised(fact.subject, marks=("subject",))), ()
        if thing.kinds == (MONEY,):
            marks.discard("attribute")
        holders = [fact.subject] if fact.subject else [role.phrase for role in fact.roles]
        if (
            len(holders) == 1
            and holders[0]
            and holders[0].determiner == "a"
            and "again" not in holders[0].marks
        ):
            marks.add("of any")
        record = Record(
            index,
            fact.span,
            sense,
            fact.verb or "have",
            subject,
            thing.kinds,
            thing.unit,
            None,
            (),
            frozenset(marks),
            per,
        )
        record = self._with_roles(record, fact)
        if phrase and not is_entity:
            record = self._with_reference(record, phrase)
        return self._as_part(record, fact)

    def counted(self, phrase: Phrase, index: int, marks: frozenset[str] = frozenset()) -> Record:
        """Record a number that is not its clause's main amount."""
        thing = self.things.resolve(revised(phrase, roles=()), total=True)
        definite = (
            {"definite"}
            if phrase.determiner == "the"
            else {"partitive"}
            if phrase.of and not phrase.noun
            else set()
        )
        if all(map(self.kinds.is_person, thing.kinds)):
            self.people.append(thing)
        record = Record(
            index,
            phrase.span,
            MENTION,
            "have",
            (),
            thing.kinds,
            thing.unit,
            marks=marks | definite | _THING_MARKS.intersection(phrase.marks),
        )
        return self._with_amount(record, phrase)

    def is_whole(self, kinds: Group, unit: str) -> bool:
        measure = self.lexicon.units.by_word.get(unit)
        if measure or any(kind.measure for kind in kinds):
            return measure is not None and measure.family == "coin"
        return bool(kinds) and not any(k.noun in self.fractional for k in kinds)

    def _is_idle(self, fact: Fact) -> bool:
        """Say whether a fact with no amount can change nothing, whatever its words refer to."""
        senses = self.lexicon.verbs.senses.get(fact.verb, ())
        harmless = (
            all(s.frame.name in ("scene", "see", "report", "plan", "manage") for s in senses)
            or fact.verb == "be"
        )
        unclear = fact.verb == "be" and bool(self.things.counted)
        return (
            not any(_has_number(role) for role in fact.roles)
            and not unclear
            and (harmless or not self.things.counted)
        )

    def _is_counted(self, phrase: Phrase) -> bool:
        """Say whether a subject such as "a bird" or "they" is drawn from what the story counts."""
        if not self.things.counted or phrase.name or phrase.others:
            return False
        if phrase.pronoun:
            people = any(self.entities.is_animate(k) for t in self.things.counted for k in t.kinds)
            return (
                phrase.pronoun == "they"
                and (people or not self.entities.subjects)
                and not any(
                    len(g) > 1 or self.entities.is_institution(g[0]) for g in self.entities.subjects
                )
            )
        kinds = describe(phrase, self.lexicon, self.builder)
        return not phrase.noun or any(
            self.kinds.within(kinds, t.kinds) or self.kinds.within(t.kinds, kinds)
            for t in self.things.counted
        )

    def _real_subject(self, fact: Fact) -> Phrase | None:
        """In "it takes Ann 5 minutes", the subject is Ann."""
        subject = fact.subject
        taker = next((role.phrase for role in fact.roles if role.name == "taker"), None)
        dummy = (
            subject is not None
            and subject.pronoun == "it"
            and (
                fact.verb == "take"
                or (
                    fact.verb in ("cost", "measure")
                    and any(r.name in ("purpose", "from", "to", "for", "taker") for r in fact.roles)
                )
                or fact.verb in ("rain", "snow")
                or (fact.verb == "cost" and "would" in fact.marks)
            )
        )
        if dummy and fact.verb != "take":
            return None
        return taker if dummy or (taker and fact.verb == "take") else subject

    def _is_measuring(self, fact: Fact) -> bool:
        return fact.thing is not None and self.lexicon.verbs.can(fact.verb, "attribute")

    def _attribute(self, fact: Fact) -> Thing:
        phrase = fact.thing
        assert phrase
        unit = self.lexicon.units.by_word.get(phrase.noun)
        family = "money" if unit and unit.family == "coin" else unit.family if unit else ""
        attribute = (
            phrase.attribute
            or {"weigh": "weight", "cost": "cost"}.get(fact.verb, "")
            or _MEASURE_ATTRIBUTES.get(family, "")
        )
        if phrase.noun and not unit and phrase.noun not in ("money", "percent"):
            if fact.verb != "cost" and "worth" not in phrase.marks and not fact.per:
                raise MisreadingError("a thing cannot equal a number of other things", fact.span)
            return self.things.resolve(phrase)
        if attribute == "cost":
            return Thing((MONEY,), unit.plural if unit else "")
        if not attribute and not unit:
            if not (
                fact.subject and any(self.entities.is_animate(c) for c in self.entities.subject)
            ):
                raise unsupported("a thing that is equal to a number", fact.span)
            attribute = "age"
        measure = family or ATTRIBUTE_MEASURES.get(attribute, "length")
        name = unit.plural if unit else "years" if attribute == "age" else ""
        return Thing(
            (Concept(modifiers=frozenset(filter(None, [attribute])), measure=measure),), name
        )

    def _thing(self, fact: Fact, per: Per | None, marks: set[str]) -> Thing:
        phrase = fact.thing
        if phrase is None:
            return (
                Thing((MONEY,), "") if self.lexicon.verbs.can(fact.verb, "pay") else Thing((), "")
            )
        if phrase.attribute and not phrase.noun:
            measure = {"length": "time", "speed": "speed", "age": "calendar", "weight": "mass"}.get(
                phrase.attribute, "length"
            )
            return Thing((Concept(measure=measure),), "")
        verbs = self.lexicon.verbs
        asks_amount = phrase.determiner == "how many" and not (
            phrase.noun or phrase.of or phrase.modifiers
        )
        if (asks_amount or not (phrase.noun or phrase.of or phrase.number)) and (
            verbs.can(fact.verb, "pay") or fact.verb == "earn"
        ):
            if (
                not any(k.measure != "money" for t in self.things.counted for k in t.kinds)
                or "many" not in phrase.span.of(self.builder.text).lower()
            ):
                return Thing((MONEY,), "")
        if asks_amount and verbs.can(fact.verb, "buy") and len(self.priced) == 1:
            return self.priced[0]  # "how many could she buy?"
        if phrase.name or phrase.pronoun in ("he", "she", "i", "you", "we"):
            marks.add("entity")
            return Thing(self.entities.resolve(phrase), "")
        avoid = (
            *(per.kinds if per else ()),
            *(
                k
                for r in fact.roles
                if r.phrase and r.phrase.noun and r.name != "as"
                for k in describe(
                    revised(r.phrase, of=None, modifiers=()), self.lexicon, self.builder
                )
            ),
        )
        total = "total" in marks and self.builder.allows("mixed_total")
        thing = self.things.resolve(phrase, avoid, total=total or per is not None)
        if "question" in marks:
            thing = self.things.as_people(self._without_setting(thing, phrase))
        wide = "question" in marks or "listed" in marks or "total" in marks
        return thing if wide else self.things.narrowed(thing)

    def _without_setting(self, thing: Thing, phrase: Phrase) -> Thing:
        """ "Pictures from her vacation" are all the pictures, if all were taken on vacation."""
        for role in phrase.roles:
            if role.name == "from" and role.phrase and role.phrase.noun in self.settings:
                word = qualifier(role.name, role.phrase)
                thing = revised(
                    thing,
                    kinds=tuple(revised(k, modifiers=k.modifiers - {word}) for k in thing.kinds),
                )
        return thing

    def _sense(self, fact: Fact, thing: Thing, marks: set[str]) -> Sense:
        verbs = self.lexicon.verbs
        if not fact.verb:
            return ANY
        if "attribute" in marks:
            costs = thing.kinds == (MONEY,) or not thing.kinds[0].measure
            if costs:
                marks.discard("attribute") if not thing.kinds[0].measure else None
            return verbs.senses["cost"][0] if costs else HOLDING
        if fact.verb == "have" and "doer" not in marks:
            return HOLDING
        nouns = {
            name
            for kind in thing.kinds
            for name in (
                *self.lexicon.nouns.lineage(kind.noun),
                kind.measure,
                "measure" if kind.measure else "",
            )
        }
        roles = {role.name for role in fact.roles} | (
            {"in"} if any(r.name == "into" for r in fact.roles) else set()
        )
        found = verbs.choose(fact.verb, intransitive="doer" in marks, roles=roles, nouns=nouns)
        if "doer" in marks and (
            found is None
            or (any(r.name == "object" for r in fact.roles) and "state" in found.frame)
        ):
            named = verbs.choose(fact.verb, intransitive=False, roles=roles, nouns=nouns)
            return Sense(named.name if named else fact.verb, _DOING)
        if found is None or "control" in found.frame or "report" in found.frame:
            plain = [
                s
                for s in verbs.senses.get(fact.verb, ())
                if not (s.role or s.noun or {"control", "report", "intransitive"} & s.frame.traits)
            ]
            if (
                not plain
                and (fact.thing is None or not _is_quantified(fact.thing))
                and not self.things.counted
            ):
                return MENTION
            if not plain:
                raise unsupported(f"this use of {fact.verb!r}", fact.span)
            found = plain[0]
        companion = next((role.phrase for role in fact.roles if role.name == "with"), None)
        if (
            fact.verb == "share"
            and companion
            and companion.name
            and fact.thing
            and fact.thing.number
            and "equal" not in marks
        ):
            return verbs.senses["use"][
                0
            ]  # "shares 5 with Bo" parts with 5, though Bo's gain is left unknown
        person = (
            any(map(self.entities.is_animate, self.entities.subject))
            and fact.subject
            and fact.subject.pronoun != "it"
        )
        if (
            fact.verb == "take"
            and "need" in found.frame
            and person
            and thing.kinds
            and thing.kinds[0].measure not in ("time", "calendar")
        ):
            source = fact.thing.of.owner if fact.thing and fact.thing.of else None
            return (
                verbs.senses["steal"][0] if source else Sense("take", verbs.senses["read"][0].frame)
            )  # a person takes things away; a task takes them up
        if (
            "travel" in found.frame
            and thing.kinds
            and not thing.kinds[0].measure
            and thing.kinds[0].noun not in ("lap", "block", "step", "time")
        ):
            return Sense(
                found.name,
                verbs.senses["see"][0].frame
                if fact.verb in ("ride", "walk", "climb")
                else verbs.senses["do"][0].frame,
            )
        return found

    def _per(self, phrase: Phrase) -> Per:
        slot = phrase.marks[-1] if phrase.marks else "per"
        group = phrase.of if phrase.determiner == "each" and not phrase.noun and phrase.of else None
        if group and (
            group.others or (group.pronoun in ("they", "them", "we") and self._names_people())
        ):
            members = self.entities.resolve(group, "subject" if slot == "subject" else "object")
            if len(members) > 1 and not any(member.plural for member in members):
                if slot == "subject":
                    self.entities.as_subject(group)
                return Per((Concept("person"),), "people", slot, members=members)
            if group.others:
                raise unsupported("'each' over this list", phrase.span)
            return Per(members, "", slot)
        named = group or phrase
        if named.determiner == "some" or (named.of and named.of.determiner == "some"):
            raise unsupported("a rate that holds for only some", phrase.span)
        if named.determiner == "everyone":
            return Per((Concept("person"),), "people", slot)
        people = [
            t for t in self.things.counted if all(map(self.kinds.is_person, t.kinds))
        ] + self.people
        if (
            not named.noun
            and not named.modifiers
            and slot in ("subject", "to")
            and len({t.kinds for t in people}) == 1
        ):
            thing = people[0]
        elif not named.noun and not named.modifiers and slot == "subject" and self._names_people():
            return self._per(
                revised(phrase, determiner="each", of=Phrase(phrase.span, pronoun="they"))
            )
        else:
            thing = self.things.resolve(revised(named, roles=()), total=True)
        number = self.counted(revised(named, roles=()), 0).amount if named.number else None
        relative = next((role.clauses[0] for role in named.roles if role.name == "that"), None)
        doing = relative.verb if relative else ""
        return Per(
            thing.kinds,
            thing.unit,
            slot,
            None if group else number,
            number if group else None,
            doing,
        )

    def _names_people(self) -> bool:
        return any(len(group) > 1 for group in self.entities.subjects)

    def _with_roles(self, record: Record, fact: Fact) -> Record:
        roles: list[Circumstance] = []
        mentions = (
            [self.counted(fact.subject, record.index, frozenset({"subject"}))]
            if fact.subject
            and _counts(fact.subject)
            and not fact.subject.others
            and fact.subject.number
            and fact.subject.number.value != 1
            else []
        )
        if fact.subject and fact.subject.number and fact.subject.number.value == 1:
            self.builder.labels.add(fact.subject.number.span)
        for member in (
            (fact.subject, *fact.subject.others) if fact.subject and fact.subject.others else ()
        ):
            if member and member.number:
                mentions.append(
                    self.counted(
                        revised(member, others=()),
                        record.index,
                        frozenset({"subject", "among others"}),
                    )
                )
        marks, kinds = set(record.marks), record.kinds
        extra = [
            r
            for p in (fact.thing, fact.subject)
            if p and "entity" not in marks
            for r in p.roles
            if r.name not in ("that", "from", "for", *_QUALITIES)
        ]
        for role in (*fact.roles, *extra):
            phrase = role.phrase
            if role.name in ("taker", "as") and (role.name == "as" or fact.verb == "take"):
                continue
            if phrase is None and not role.clauses:
                marks.add(role.name)
                continue
            found = list(self._mentions(role, record))
            mentions += found
            measured = any(
                m.kinds[0].measure for m in found if m.span == (phrase.span if phrase else None)
            )
            if role.name == "than":
                raise MisreadingError("'than' needs a comparative", fact.span)
            if phrase and not phrase.number and self._is_quality(role, record):
                kinds = tuple(
                    revised(k, modifiers=k.modifiers | {qualifier(role.name, phrase)})
                    for k in kinds
                )
            elif not measured and not (
                phrase and role.name == "with" and phrase.pronoun and "state" in record.frame
            ):
                roles += self.circumstances.read(role, record.sense)
        return revised(
            record,
            roles=tuple(roles),
            mentions=tuple(mentions),
            marks=frozenset(marks),
            kinds=kinds,
        )

    def _is_quality(self, role: Role, record: Record) -> bool:
        """ "Books about sports" are a kind of book, not books that are somewhere."""
        phrase = role.phrase
        if (
            not phrase
            or phrase.pronoun
            or role.fronted
            or "entity" in record.marks
            or "attribute" in record.marks
        ):
            return False
        bare = not (phrase.determiner or phrase.owner or phrase.name)
        return role.name == "about" or (
            role.name in _QUALITIES and bare and "state" in record.frame
        )

    def _mentions(self, role: Role, record: Record) -> Iterator[Record]:
        phrases = [
            (role.name, p)
            for p in ((revised(role.phrase, others=()), *role.phrase.others) if role.phrase else ())
        ]
        for inner in role.clauses:
            phrases += [(f"{role.name} {inner.verb}", inner.thing)] if inner.thing else []
            phrases += [(r.name, r.phrase) for r in inner.roles if r.phrase]
        for name, phrase in phrases:
            counted = (
                phrase.of if phrase.of and _counts(phrase.of) and not _counts(phrase) else phrase
            )
            one_unit = (
                counted.determiner == "a"
                and counted.noun in self.lexicon.units.by_word
                and (
                    name in ("in", "for")
                    or (name == "after" and record.has("question", "attribute"))
                )
            )
            pointed = (
                "question" in record.marks
                and role.clauses
                and ("rest" in counted.marks or "remaining" in counted.modifiers)
            )
            named = (
                counted.number
                and counted.number.value == 1
                and name in ("from", "on", "at")
                and counted.noun not in self.lexicon.units.by_word
            )
            if named and counted.number and "question" not in record.marks:
                self.builder.labels.add(
                    counted.number.span
                )  # "from one table" only tells it from another
            elif _counts(counted) or one_unit or pointed:
                yield self.counted(counted, record.index, frozenset({name, name.split()[0]}))

    def _with_reference(self, record: Record, phrase: Phrase) -> Record:
        """Note whether the things counted are drawn from some already mentioned, and whose they are."""
        source = (
            phrase.of
            if phrase.of
            and (not phrase.noun or record.kinds[0].measure or phrase.noun in ("percent", "piece"))
            else phrase
        )
        marks = set(record.marks)
        if source.pronoun or source.determiner == "the" or source.owner:
            marks.add("partitive" if source is not phrase else "definite")
        if not phrase.noun and not phrase.of:
            marks.add("elided")
        if phrase.pronoun:
            marks.add("pronoun")
        if (
            "remaining" in source.modifiers
            or "rest" in source.marks
            or ("other" in source.modifiers and not source.number and source.plural)
        ):
            marks.add(
                "of the rest"
                if source is not phrase
                else "rest"
                if not phrase.number
                else "the last"
            )
        if {"same", "equal"} & set(phrase.modifiers):
            marks.add("same amount")
        relative = next((role for role in source.roles if role.name == "that"), None)
        if relative and record.per is None:
            marks.add("restricted")
        position = "owner of a part" if source is not phrase or "gains" in record.frame else "owner"
        owner = self.entities.resolve(source.owner, position) if source.owner else ()
        return revised(record, marks=frozenset(marks), owner=owner)

    def _as_part(self, record: Record, fact: Fact) -> Record:
        """Turn "6 of them are blue" into an amount of blue things."""
        quality = next((role.phrase for role in fact.roles if role.name == "as"), None)
        if "entity" in record.marks:
            return revised(record, marks=record.marks | {"quality"}) if quality else record
        drawn = record.has("partitive", "elided", "rest", "not") and not record.has(
            "left", "now", "still", "later", "start", "earlier", "total", "more", "question"
        )
        if (
            quality is None
            and drawn
            and record.verb == "be"
            and any(role.name in _QUALITIES for role in fact.roles)
        ):
            plain = tuple(
                revised(k, modifiers=frozenset(w for w in k.modifiers if w[0] != "#"))
                for k in record.kinds
            )
            return revised(record, sense=PART, source=revised(record, kinds=plain))
        if quality is None:
            if "state" not in record.frame or "doer" not in record.marks or not drawn or record.per:
                return record
            where = frozenset(
                f"#{role.preposition} {self.wording.entities(role.value)}"
                for role in record.roles
                if role.name != "time"
            )
            kinds = tuple(revised(kind, modifiers=kind.modifiers | where) for kind in record.kinds)
            return (
                revised(record, sense=PART, kinds=kinds, roles=())
                if where or record.verb == "be"
                else record
            )
        if quality.modifiers == ("present",):
            return record
        if quality.others or quality.number:
            raise unsupported("this description", quality.span)
        (sort, *others) = describe(quality, self.lexicon, self.builder)
        if others:
            raise unsupported("two qualities at once", quality.span)
        is_quality = not sort.noun or (
            "A" in self.lexicon.nouns.dictionary.flags(sort.noun)
            and not quality.plural
            and not quality.determiner
        )
        words = sort.modifiers | ({sort.noun} if is_quality and sort.noun else set())
        kinds = (
            tuple(revised(kind, modifiers=kind.modifiers | words) for kind in record.kinds)
            if is_quality
            else (sort,)
        )
        unit = (
            record.unit
            if is_quality or record.kinds[0].measure
            else self.lexicon.units.plural(sort.noun)
        )
        return revised(record, sense=PART, kinds=kinds, unit=unit, source=record)

    def _is_topic(self, record: Record, phrase: Phrase) -> bool:
        """A fact with no amount sets the scene if it cannot have changed anything counted."""
        if (
            record.sense in (MENTION, PART)
            or record.frame.name in ("scene", "see", "need")
            or record.has("not", "planned", "can", "must")
        ):
            return "share" not in record.frame
        if "share" in record.frame or record.has("same amount") or record.per:
            return False
        counted = any(self.kinds.meet(record.kinds, thing.kinds) for thing in self.things.counted)
        ongoing = record.has("progressive") or not record.has("past", "future", "gerund")
        if "entity" in record.marks:
            return not counted or "state" in record.frame or "do" in record.frame
        if (
            "act" in record.frame
            and not record.has("pronoun")
            and not any(
                self.lexicon.nouns.relate(k.noun, o.noun) is not Overlap.UNKNOWN
                and self.kinds.meet((k,), (o,))
                or self.lexicon.nouns.in_class(k.noun, "vague")
                for k in record.kinds
                for t in self.things.counted
                for o in t.kinds
            )
            and phrase.determiner != "a"
        ):
            return True
        if "state" in record.frame:
            return phrase.determiner != "a" and (counted or not record.has("past"))
        one = phrase.determiner in ("a", "another") and "trade" in record.frame
        return (
            ongoing
            and not counted
            and not one
            and not (phrase.determiner == "a" and not record.has("progressive"))
        )

    def _with_amount(self, record: Record, phrase: Phrase) -> Record:
        builder, number = self.builder, phrase.number
        unit = record.unit or ("dollars" if record.kinds[0].measure == "money" else "")
        if record.kinds[0].measure and not unit:
            unit = self._usual_unit(record)
        label = self.wording.label(revised(record, unit=unit))
        per = record.per
        if per and not per.size and not per.members:
            measure = self.lexicon.units.by_word.get(per.unit)
            unit = f"{unit} per {measure.singular if measure else per.kinds[0].noun or 'one'}"
        inner = phrase.of
        whole = self.is_whole(record.kinds, record.unit) and per is None
        signed = Sign.ANY if record.kinds[0].measure == "degree" else Sign.NOT_NEGATIVE
        if inner and inner.number and (not phrase.noun or phrase.noun == "percent"):
            record = revised(record, whole=self.counted(inner, record.index).amount)
        is_share = phrase.noun == "percent" or (
            number is not None
            and not phrase.noun
            and number.value.denominator > 1
            and (inner is not None or not record.kinds[0].measure)
        )
        if phrase.factor and inner and not number:
            number, is_share = phrase.factor, True
        written = number.span.of(builder.text) if number else ""
        if (
            number
            and not phrase.noun
            and not is_share
            and number.value.denominator > 1
            and "." not in written
        ):
            raise ambiguous("this fraction may be an amount, or a share", phrase.span)
        if number and is_share:
            if "attribute" in record.marks or per:
                raise unsupported("a share here", phrase.span)
            share = builder.given(
                number, "percent" if phrase.noun == "percent" else "", "the share"
            )
            return revised(
                record,
                unit=unit,
                share=share,
                amount=builder.unknown(label, unit, phrase.span, whole=whole),
            )
        if number and "except" in phrase.marks:
            kept = builder.given(number, unit, f"{label}, excepted", whole=whole)
            return revised(
                record,
                unit=unit,
                share=kept,
                amount=builder.unknown(label, unit, phrase.span, whole=whole),
            )
        if number:
            if number.value.denominator > 1 and any(
                self.lexicon.nouns.in_class(k.noun, c)
                for k in record.kinds
                for c in ("container", "divisible")
            ):
                self.fractional.update(kind.noun for kind in record.kinds)
                whole = False
            amount = builder.given(number, unit, label, whole=whole, sign=signed)
            if phrase.factor:  # "3 five-dollar bills"
                bills = builder.given(phrase.factor, "", "the number of bills", whole=True)
                amount = builder.result(Op.MULTIPLY, [bills, amount], amount, label, phrase.span)
        elif (
            phrase.determiner in ("a", "another")
            and not phrase.plural
            and not self._is_a_heap(phrase)
        ):
            amount = builder.one(label, unit, phrase.span)
        else:
            amount = builder.unknown(
                label,
                unit,
                phrase.span,
                whole=whole,
                sign=Sign.POSITIVE if phrase.determiner == "some" else signed,
            )
        return revised(record, unit=unit, amount=amount)

    def _is_a_heap(self, phrase: Phrase) -> bool:
        return phrase.noun in ("collection", "number", "amount") and phrase.of is not None

    def _usual_unit(self, record: Record) -> str:
        measure = record.kinds[0].measure
        units = (t.unit for t in self.things.counted if t.kinds[0].measure == measure and t.unit)
        fallback = next(
            (u.plural for u in self.lexicon.units.by_word.values() if u.family == measure), ""
        )
        return next(units, fallback)

    def gap(self, phrase: Phrase, like: Record) -> Quantity:
        """Return the amount by which two things differ: the "3 pens" of "3 pens more"."""
        if phrase.number is None:
            return self.builder.unknown(
                "the difference", like.unit, phrase.span, sign=Sign.POSITIVE
            )
        measure = self.lexicon.units.by_word.get(phrase.noun)
        unit = measure.plural if measure else like.unit
        return self.builder.given(
            phrase.number, unit, "the difference", whole=self.is_whole(like.kinds, unit)
        )


def _counts(phrase: Phrase) -> bool:
    return phrase.number is not None and "label" not in phrase.marks


def _is_quantified(phrase: Phrase) -> bool:
    rest = "rest" in phrase.marks or "remaining" in phrase.modifiers
    return (
        _counts(phrase)
        or phrase.factor is not None
        or rest
        or phrase.determiner in ("some", "how many")
    )


def _has_number(role: Role) -> bool:
    return bool(role.phrase and role.phrase.number)
