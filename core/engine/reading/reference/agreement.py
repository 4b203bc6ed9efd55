"""Says whether phrases name the same thing, by their words alone.

Topics, tables, outlines and schedules make no lots, and so all compare phrases in this way.
"""

from collections.abc import Iterable, Iterator

from core.common.errors import MisreadingError, Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import Overlap
from core.engine.model.statements import Phrase, Topic, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_animate, measure_of
from core.engine.reading.reference.pronouns import GENDERS

_SPEAKERS = ("i", "we", "you")


def written(phrase: Phrase | None) -> Iterator[str]:
    """Yield the words of a phrase, and of those inside it."""
    if phrase:
        for word in (*phrase.modifiers, phrase.name, phrase.noun):
            yield from word.lower().split()
        for role in phrase.roles:
            yield from (*role.name.split(), *written(role.phrase))
        for inner in (phrase.of, phrase.owner, *phrase.others):
            yield from written(inner)


class Agreement:
    """Compares phrases. It keeps the first of each topic, with which later ones must agree."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.members = lexicon, lexicon.nouns.members
        self.first: dict[str, Phrase] = {}
        self.last: dict[str, Phrase] = {}
        self.summed: set[str] = set()  # the topics with an amount that may be of all their things
        self.persons: dict[str, str] = {}  # for each topic, its gender, or who of the speakers
        self.counted: set[str] = set()  # the topics that are of several things: "3 mugs"

    def standard(self, words: Iterable[str]) -> frozenset[str]:
        """Return those of some words that tell things apart, each as the first of its synonyms."""
        canonical, idle = self.lexicon.nouns.canonical, self.members("always_idle")
        return frozenset(canonical.get(w, w) for w in map(str.lower, words) if w and w not in idle)

    def words(self, *phrases: Phrase | None) -> frozenset[str]:
        """Return the words that tell some things from others. Ann's brother is not Ann."""
        found = set[str]()
        for phrase in filter(None, phrases):
            if phrase.owner and is_animate(phrase, self.lexicon):
                found.update(f"{word}'s" for word in self.words(phrase.owner))
                phrase = revised(phrase, owner=None)
            parts = {part for word in written(phrase) for part in word.split("-")}
            found |= self.standard(parts - {*phrase.noun.split()}) | self.heads(phrase)
        return frozenset(found - {"same"})

    def heads(self, phrase: Phrase) -> frozenset[str]:
        """Return the nouns that name a thing. A sheet of paper is also "the paper"."""
        noun = "money" if measure_of(phrase, self.lexicon) == "money" else phrase.noun
        inner = self.heads(phrase.of) if phrase.of else ()
        return self.standard([noun, *phrase.name.split(), *inner])

    def are_alike(self, first: str, second: str) -> bool:
        """Say whether two words say the same, as "weigh" and "mass" do."""
        lines = map(str.split, self.members("alike"))
        return first == second or any(first in line and second in line for line in lines)

    def includes(self, general: str, word: str) -> bool:
        """Say whether one word takes in another, as "day" does "Monday", and "pupil" "girl"."""
        fits = self.lexicon.fits
        if general in self.members("all_young"):
            return fits(word, "young_person") or self.lexicon.nouns.is_a(word, general)
        is_role = general in self.members("role") | self.members("one_of_a_group")
        is_inside = self.lexicon.relate(word, general) is Overlap.INSIDE
        return is_inside or is_role and self.lexicon.nouns.is_plain_person(word)

    def check(self, topic: Topic) -> None:
        """Check that a topic's first phrase is of its class, and that a later one says no more."""
        name, phrase = topic.name, topic.of
        if topic.among and not (phrase and name in self.first):
            self._check_class(phrase or self.first.get(name), topic.among)
        if not (name and phrase) or phrase == Phrase(phrase.span):
            return
        if not self.members(f"not_{name}").isdisjoint(written(phrase)):
            raise MisreadingError(f"this is no {name} of the sort that is needed", topic.span)
        if Mark.JOINT in phrase.marks:
            self._note_sum(name, topic.span)
            return
        is_new, self.last[name] = name not in self.first, phrase
        if Mark.AGAIN in phrase.marks and is_new:
            raise MisreadingError(f"the text has told of no {name}", topic.span)
        if phrase.determiner == "another" and not is_new:
            raise MisreadingError(f"this may be another {name}", topic.span)
        if not self._is_the_first(name, phrase):
            raise MisreadingError(f"this is not the {name} that was told of", topic.span)

    def _is_the_first(self, name: str, phrase: Phrase) -> bool:
        """Say whether a phrase is of the same thing as the first of its topic."""
        first = self.first.setdefault(name, phrase)
        if first.pronoun in GENDERS and phrase.name and not phrase.noun:
            first = self.first[name] = phrase  # "her son", and then "Ann's son"
        is_same = self.is_short_for(phrase, first) and self._is_same_person(name, phrase)
        if Mark.ANOTHER in phrase.marks:  # "a jacket" need not be the red jacket
            is_same = is_same and self.words(phrase) == self.words(first)
        return is_same and self._is_as_many(name, phrase)

    def _note_sum(self, topic: str, span: Span) -> None:
        """Note an amount with no "each". Only that of "a pen" or "pens" is surely of one."""
        last = self.last.get(topic)
        last = self.first[topic] if last and last.pronoun and not last.noun else last
        if last is None or last.plural and {Mark.DEFINITE, Mark.EACH} & {*last.marks}:
            self.summed.add(topic)
        if topic in self.counted & self.summed:
            raise MisreadingError("this may be of each of them, or of them all", span)

    def is_short_for(self, phrase: Phrase, full: Phrase) -> bool:
        """Say whether a phrase calls a thing by one of its nouns, and says nothing new of it."""
        is_called = self._all_among(self._nouns(phrase), self._nouns(full))
        is_real = self.members("likeness").isdisjoint(
            self.standard(full.modifiers) - self.words(phrase)
        )
        return is_called and is_real and self._all_among(self.words(phrase), self.words(full))

    def may_stand_for(self, pronoun: Phrase, phrase: Phrase) -> bool:
        """Say whether a pronoun fits a phrase: "she" is neither a tree nor Tom."""
        gender = GENDERS.get(pronoun.pronoun)
        is_alive = is_animate(phrase, self.lexicon)
        return not gender or is_alive and self._person(phrase) in ("", gender)

    def _nouns(self, phrase: Phrase) -> frozenset[str]:
        owner = phrase.owner
        return self.heads(phrase) | (self._nouns(owner) if owner and owner.noun else set())

    def _all_among(self, words: Iterable[str], told: frozenset[str]) -> bool:
        return all(w in told or any(self.are_alike(w, other) for other in told) for w in words)

    def _check_class(self, phrase: Phrase | None, name: str) -> None:
        if phrase and (phrase.pronoun or self.words(phrase)):
            nouns = map(self.lexicon.units.measure, self.heads(phrase))
            if not any(self.lexicon.fits(noun, name) for noun in nouns):
                raise MisreadingError("this word is not of the sort that is needed", phrase.span)

    def _is_same_person(self, topic: str, phrase: Phrase) -> bool:
        """Say whether a topic stays with one person. Ann is not Ann's son, nor Ann and Bo."""
        first, person = self.first[topic], self._person(phrase)
        if phrase.name:
            is_named = {*phrase.name.lower().split()} <= {*first.name.lower().split()}
            is_same = is_named and len(phrase.others) == len(first.others)
        else:
            is_same = not (phrase.pronoun in _SPEAKERS and first.name)
        return is_same and (not person or self.persons.setdefault(topic, person) == person)

    def _person(self, phrase: Phrase) -> str:
        """Return the speaker or the gender that a phrase shows, or that whoever has it does."""
        if phrase.pronoun in _SPEAKERS:
            return phrase.pronoun
        holder = phrase.of or phrase.owner
        if holder and not (phrase.pronoun or is_animate(phrase, self.lexicon)):
            return self._person(holder)
        if phrase.others:
            return ""
        shown = GENDERS.get(phrase.pronoun) or self.lexicon.genders.get(phrase.name.lower())
        known = GENDERS.values()
        return next((g for g in known if g == shown or self.lexicon.fits(phrase.noun, g)), "")

    def _is_as_many(self, topic: str, phrase: Phrase) -> bool:
        """Rule out "a pen" for a box of pens, or for 3 pens, and "the pens" for a pen.

        A phrase that is marked "each" takes the things one by one, as "3 pens" and "each pen" do.
        """
        first, is_each = self.first[topic], Mark.EACH in phrase.marks
        if topic in self.counted:
            is_other = not (phrase.plural or phrase.of or is_each)
        else:
            is_many = phrase.plural and phrase.determiner == "the"
            is_other = is_many and first.noun == phrase.noun and not first.plural
            # "The shirts cost $60" may be of them all.
            is_other |= is_each and phrase.plural and first.plural and Mark.DEFINITE in first.marks
        if phrase.noun and is_each and phrase.plural:
            self.counted.add(topic)
            is_other |= topic in self.summed
        return not phrase.noun or not (is_other or _is_content(phrase, first))


def _is_content(phrase: Phrase, first: Phrase) -> bool:
    """Say whether a phrase is of one pen, or of its price, where the first is of a box of pens."""
    if first.of is None:
        return False
    if phrase.noun == first.noun:
        return phrase.of is not None and _is_content(phrase.of, first.of)
    is_one = Mark.EACH in phrase.marks or first.of.plural != phrase.plural
    return first.of.noun == phrase.noun and is_one
