"""What is counted: the kind that a phrase names, or that it leaves for the story to supply."""

from dataclasses import dataclass

from core.engine.interpret.builder import Builder
from core.engine.interpret.concepts import APART, AROUND, INSIDE, MONEY, SAME, Concept, Group, Kinds
from core.engine.interpret.phrases import is_same_amount
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Phrase, revised
from core.model.errors import Code, MisreadingError, ambiguous, unsupported

_FEW = 4
_COMPARISON_STEPS = 3
_GRAMMATICAL = frozenset({"remaining", "same", "equal", "total"})
_FOLDED = ("about", "with", "without", "from", "for")
# In "a dozen of the eggs", it is the inner phrase that names the things.
_AMOUNT_NOUNS = ("", "percent", "number", "amount", "collection", "dozen")


def describe(phrase: Phrase, lexicon: Lexicon, builder: Builder) -> Group:
    """Return the concepts that a phrase's own words name: two, for "red and blue pens"."""
    if not (phrase.modifiers or phrase.of or phrase.size or phrase.roles):
        return (Concept(phrase.noun or phrase.name.lower(), plural=phrase.plural),)
    words = _modifiers(phrase, lexicon, builder)
    choices = [frozenset(words)]
    if "&" in words:
        at = words.index("&")
        shared = frozenset(words[: at - 1] + words[at + 2 :])
        choices = [shared | {words[at + 1].lower()}, shared | {words[at - 1].lower()}]
    contents: tuple[Concept | None, ...] = (None,)
    if phrase.of and (phrase.of.noun or phrase.of.name):
        members = (revised(phrase.of, others=()), *phrase.of.others)
        contents = tuple(c for member in members for c in describe(member, lexicon, builder))
    noun = phrase.noun or phrase.name.lower()
    if words and f"{words[-1]} {noun}" in lexicon.nouns.members("compound"):
        noun, choices = f"{words[-1]} {noun}", [chosen - {words[-1]} for chosen in choices]
    return tuple(
        Concept(noun, chosen, of, plural=phrase.plural) for chosen in choices for of in contents
    )


def _modifiers(phrase: Phrase, lexicon: Lexicon, builder: Builder) -> list[str]:
    """Return the words that narrow a phrase's kind, refusing those that cannot be read."""
    nouns = lexicon.nouns
    words = [w for w in reversed(phrase.modifiers) if w not in _GRAMMATICAL]
    words = [word for word in words if not nouns.in_class(word, "idle")]
    if "extra" in words and not phrase.number:
        raise unsupported("the modifier 'extra'", phrase.span)
    words = [word for word in words if word != "extra"]
    if phrase.of and phrase.of.determiner == "another":
        raise unsupported("a part of some other thing", phrase.span)
    if phrase.noun in ("number", "amount") and "different" in phrase.modifiers:
        raise unsupported("amounts that differ", phrase.span)
    for word in words:
        is_bundled = "-" in word and word.rpartition("-")[2] in nouns.members("bundling")
        if is_bundled or word in nouns.members("opaque"):
            raise unsupported(f"the modifier {word!r}", phrase.span)
    if "label" in phrase.marks and phrase.size and phrase.size.number:
        builder.labels.add(phrase.size.number.span)
        words.append(f"#no. {phrase.size.number.value}")
    for role in phrase.roles:
        if role.name in _FOLDED and role.phrase and not role.phrase.number:
            words.append(qualifier(role.name, role.phrase))
    return words


def qualifier(preposition: str, phrase: Phrase) -> str:
    """Write "about sports" as one modifier. Two such phrases never describe the same things."""
    words = (*reversed(phrase.modifiers), phrase.noun or phrase.name or phrase.pronoun)
    return f"#{preposition} {' '.join(words)}"


@dataclass(frozen=True)
class Thing:
    kinds: Group
    unit: str
    sentence: int = 0
    in_pieces: bool = False
    vague: bool = False  # named with "some"


def _is_same(one: Thing, other: Thing) -> bool:
    alike = (one.unit, one.in_pieces, one.vague) == (other.unit, other.in_pieces, other.vague)
    return alike and one.kinds == other.kinds


class Things:
    """The things counted so far, against which an ellipsis or a bare measure is resolved."""

    def __init__(self, lexicon: Lexicon, kinds: Kinds, builder: Builder) -> None:
        self.lexicon = lexicon
        self.units = lexicon.units
        self.kinds = kinds
        self.builder = builder
        self.counted: list[Thing] = []
        self.spoken: list[Thing] = []  # named without a number: "Ann collects stamps"
        self.sentence = 0

    def note(self, thing: Thing, *, counted: bool) -> None:
        """Only the first and the latest mention of a thing matter, so those between are let go."""
        noted = self.counted if counted else self.spoken
        if len(noted) > _FEW:
            self.kinds.effort.spend(_COMPARISON_STEPS * len(noted))
            earlier = (pair for pair in enumerate(noted) if pair[1].sentence < self.sentence)
            same = [at for at, other in earlier if _is_same(other, thing)]
            if len(same) > 1:
                del noted[same[-1]]
        noted.append(revised(thing, sentence=self.sentence))

    def resolve(self, phrase: Phrase, avoid: Group = (), *, total: bool = False) -> Thing:
        """`avoid` holds what the phrase cannot mean, such as the unit of its own rate."""
        if phrase.others:
            parts = [self.resolve(p, avoid) for p in (revised(phrase, others=()), *phrase.others)]
            kinds = tuple(kind for part in parts for kind in part.kinds)
            self.kinds.contrast(kinds)
            return Thing(kinds, parts[0].unit if len({part.unit for part in parts}) == 1 else "")
        noun, inner, nouns = phrase.noun, phrase.of, self.lexicon.nouns
        counter = nouns.in_class(noun, "counter")
        are_collections = noun == "collection" and phrase.plural
        if inner and (counter or noun in _AMOUNT_NOUNS) and not are_collections:
            found = self.resolve(inner, avoid)
            kinds = tuple(self._modified(kind, phrase) for kind in found.kinds)
            return Thing(
                kinds, "pieces" if counter else found.unit, in_pieces=counter or found.in_pieces
            )
        is_same = noun in ("amount", "number") and is_same_amount(phrase) and not avoid
        if not noun or noun == "percent" or is_same or (noun == "one" and not phrase.name):
            return self._elided(phrase, avoid)
        if counter and (pieces := self._pieces()):
            kinds = tuple(self._modified(kind, phrase) for kind in pieces.kinds)
            return Thing(kinds, "pieces", in_pieces=True)
        if self._is_adjective(phrase):
            return self._elided(
                revised(phrase, noun="", modifiers=(*phrase.modifiers, noun)), avoid
            )
        if nouns.is_a(noun, "money"):
            return Thing((MONEY,), "")
        if not phrase.number:
            if noun == "time" and not phrase.plural and phrase.determiner != "each":
                return Thing((Concept(measure="time"),), "")
            if phrase.determiner != "a" and (measured := self._as_measured(phrase)):
                return measured
        return self._named(phrase, total=total)

    def _pieces(self) -> Thing | None:
        """A bare "3 pieces" are of what came in pieces before, or else of what was in boxes."""
        pieces = [thing for thing in self.counted if thing.in_pieces]
        kinds = (kind for thing in self.counted for kind in thing.kinds)
        contents = [Thing((kind.of,), "pieces") for kind in kinds if kind.of and not kind.measure]
        return self._agreed(pieces or contents)

    def _is_adjective(self, phrase: Phrase) -> bool:
        """The "red" of "3 red" stands where a noun would."""
        nouns = self.lexicon.nouns
        lacks_plural = phrase.number is not None and phrase.number.value > 1 and not phrase.plural
        is_quality = phrase.noun in nouns.exclusive and phrase.noun not in nouns.canonical
        return lacks_plural and is_quality and bool(self.counted)

    def _as_measured(self, phrase: Phrase) -> Thing | None:
        """If the story measures flour in cups, "how much flour?" asks for cups."""
        is_countable = phrase.plural and phrase.determiner != "some"
        if is_countable or phrase.of or phrase.noun in self.units.by_word:
            return None
        stuff = describe(phrase, self.lexicon, self.builder)
        if any(
            self.kinds.meet(t.kinds, stuff) and not t.kinds[0].of and not t.kinds[0].measure
            for t in self.counted
        ):
            return None
        found = [
            t for t in self.counted for k in t.kinds if k.of and self.kinds.within((k.of,), stuff)
        ]
        forms = {(kind.noun, kind.measure) for thing in found for kind in thing.kinds}
        if len(forms) != 1 or len(stuff) != 1 or phrase.determiner == "each":
            return None
        noun, measure = forms.pop()
        return Thing((Concept(noun, of=stuff[0], measure=measure),), found[0].unit)

    def as_people(self, thing: Thing) -> Thing:
        """The story's men, women and children are its customers, if it counts nobody else."""
        nouns = self.lexicon.nouns
        people = {
            kind.noun
            for earlier in self.counted
            for kind in earlier.kinds
            if self.kinds.is_person(kind)
        }
        asked = thing.kinds[0] if people else None
        if asked is None or asked.modifiers:
            return thing
        are_pupils = people == {"boy", "girl"} and nouns.is_a(asked.noun, "student")
        if are_pupils or (
            people <= nouns.members("plain_person") and asked.noun in nouns.members("role")
        ):
            return revised(thing, kinds=(Concept("person", plural=True),))
        return thing

    def _named(self, phrase: Phrase, *, total: bool) -> Thing:
        unit = self.units.by_word.get(phrase.noun)
        inner = phrase.of
        if inner and (inner.pronoun or not (inner.noun or inner.name)):
            phrase = revised(phrase, of=None)  # "3 pounds of it"
        kinds = describe(phrase, self.lexicon, self.builder)
        if len(kinds) > 1:
            self.kinds.contrast(kinds)
        if unit is None:
            return Thing(kinds, self.units.plural(phrase.noun))
        if unit.family in ("money", "coin"):
            form = self.units.by_word.get(inner.noun, unit) if inner else unit  # "$3 of quarters"
            coin = frozenset({f"#{form.singular}"}) if form.family == "coin" else frozenset()
            currency = (
                frozenset() if unit.scale.dimension == (("[dollar]", 1),) else {f"#{unit.singular}"}
            )
            return Thing((Concept(modifiers=coin | currency, measure="money"),), unit.plural)
        measured = tuple(revised(kind, noun="", measure=unit.family) for kind in kinds)
        if not phrase.of and not total:
            self._check_one_substance(measured[0], phrase)
        return Thing(measured, unit.plural)

    def _check_one_substance(self, measure: Concept, phrase: Phrase) -> None:
        """A bare "5 feet" means the one substance measured by length."""
        found = {
            kind.of
            for thing in self.counted
            for kind in thing.kinds
            if kind.measure == measure.measure and kind.of
        }
        if len(found) > 1:
            rivals = sorted(
                f"{self.units.plural(phrase.noun)} of {stuff.noun}" for stuff in found if stuff
            )
            raise ambiguous("more than one substance is measured in this way", phrase.span, *rivals)

    def narrowed(self, thing: Thing) -> Thing:
        """After "26 pet fish", a later "6 fish" means those, as long as there are no others."""
        if len(thing.kinds) != 1 or thing.kinds[0].measure == "money":
            return thing
        (kind,) = thing.kinds
        if not [k for t in self.counted for k in t.kinds if k.noun == kind.noun and k != kind]:
            return thing
        related = {k: self.kinds.relate(k, kind) for earlier in self.counted for k in earlier.kinds}
        inside = [k for k, overlap in related.items() if overlap is INSIDE and k.noun == kind.noun]
        others = [k for k, overlap in related.items() if overlap is not APART and k not in inside]
        colored = inside and any(
            word in self.lexicon.nouns.exclusive and not self.lexicon.nouns.in_class(word, "vague")
            for word in inside[0].modifiers - kind.modifiers
        )
        if len(inside) > 1 and not others and len({k.of for k in inside}) == 1:
            common = frozenset.intersection(*(k.modifiers for k in inside))  # all are candy boxes
            common = common.difference(self.lexicon.nouns.exclusive) | kind.modifiers
            return revised(thing, kinds=(revised(kind, modifiers=common),))
        if len(inside) != 1 or others or colored:
            return thing
        return revised(thing, kinds=(inside[0],))

    def _modified(self, kind: Concept, phrase: Phrase) -> Concept:
        (own, *_) = describe(revised(phrase, of=None), self.lexicon, self.builder)
        return revised(kind, modifiers=kind.modifiers | own.modifiers) if own.modifiers else kind

    def _candidates(self, phrase: Phrase, avoid: Group) -> list[Thing]:
        """Return what a phrase with no noun may count: "them" is seldom money, or a measure."""
        options = [t for t in self.counted if not self.kinds.within(t.kinds, avoid)] or self.spoken
        if phrase.pronoun in ("them", "they") or phrase.plural:
            countable = [
                t for t in options if t.kinds[0].measure != "money" or t.kinds[0].modifiers
            ]
            options = countable or options
        if "rest" in phrase.marks or phrase.pronoun == "them":
            options = [thing for thing in options if not thing.kinds[0].measure] or options
        return options

    def _elided(self, phrase: Phrase, avoid: Group) -> Thing:
        options = self._candidates(phrase, avoid)
        if not options:
            raise MisreadingError(
                "nothing has been named that this could count", phrase.span, Code.UNDEFINED_ENTITY
            )
        here = [thing for thing in options if thing.sentence == self.sentence and not thing.vague]
        plain = [thing for thing in options if not thing.kinds[0].measure]
        found = (
            self._agreed(here[-1:] if phrase.number and not phrase.pronoun else here)
            or self._agreed(options)
            or self._agreed(plain if options[-1] in plain else [])
        )
        if found is None:
            rivals = dict.fromkeys(thing.unit for thing in options)
            raise ambiguous("it is not clear what this counts", phrase.span, *rivals)
        if len({thing.kinds for thing in options}) > 1:
            self.builder.assume("only_kind", phrase.span)
        if set(phrase.modifiers) <= _GRAMMATICAL | {"other"}:
            return found
        exclusive = self.lexicon.nouns.exclusive  # after red pens, "3 blue ones" are not red
        heads = {
            revised(k, modifiers=frozenset(w for w in k.modifiers if w not in exclusive))
            for k in found.kinds
        }
        return revised(
            found, kinds=tuple(self._modified(kind, phrase) for kind in sorted(heads, key=repr))
        )

    def _agreed(self, options: list[Thing]) -> Thing | None:
        """Return the one thing that all the options are, or the one list that they form."""
        if not options:
            return None
        last = options[-1]
        related = [self.kinds.relate_groups(thing.kinds, last.kinds) for thing in options]
        if all(overlap is SAME for overlap in related):
            return last
        for thing in options:
            if all(self.kinds.within(other.kinds, thing.kinds) for other in options):
                return revised(thing, unit=last.unit if last.kinds[0].measure else thing.unit)
        kinds = tuple(dict.fromkeys(kind for thing in options for kind in thing.kinds))
        heads = {(kind.noun, kind.measure) for kind in kinds}
        if len(heads) == 1 and not kinds[0].measure:
            common = frozenset.intersection(*(kind.modifiers for kind in kinds))
            content = kinds[0].of if len({kind.of for kind in kinds}) == 1 else None
            return revised(last, kinds=(Concept(kinds[0].noun, common, content),))
        listed = len({thing.sentence for thing in options}) == 1 and AROUND not in related
        if listed and not any(kind.measure for kind in kinds) and self.lexicon.is_open:
            return Thing(kinds, "")
        return None
