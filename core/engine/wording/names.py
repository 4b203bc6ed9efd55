"""Noun phrases for the values of slots. The text supplies word order, number and prepositions."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from itertools import takewhile

from core.engine.model.forms import Sort, Thing
from core.engine.units import Units, with_s

_POSSESSIVES = {"I": "my", "you": "your", "we": "our", "he": "his", "she": "her", "they": "their"}
_OBJECTS = {"I": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
_ARTICLES = frozenset({"a", "an", "the"})
_DEICTIC = ("today", "yesterday", "tomorrow", "tonight", "last", "next", "this", "that")
_OWN = frozenset({"his", "her", "their", "its"})
_SEVERAL = "several"  # the name of a place that is more than one: "the boxes"
_CALENDAR = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july"
    r"|august|september|october|november|december)s?\b"
)
_PREPOSITIONS = frozenset(
    {"in", "on", "at", "near", "under", "behind", "around", "along", "by", "outside", "inside"}
    | {"during", "over", "into", "onto", "among", "between"}
)
_NOUN_PHRASE = 4  # the most words that are looked at before a noun


def named(thing: Thing, units: Units | None = None) -> str:
    """Return the words for a party or a kind. Given the units, a kind is in the plural."""
    names = NounPhrases("", units)
    return names.kind(thing, bool(units)) if thing.sort is Sort.KIND else names.party(thing)


def listed(items: Sequence[str]) -> str:
    """Join words as in "Ann, Bo and Cy"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def is_plural(party: Thing) -> bool:
    """Say whether a subject takes "have" and not "has"."""
    return (
        bool(party.members)
        or party.sort is Sort.GROUP
        or party.name in ("I", "you", "we", "they", _SEVERAL)
    )


class NounPhrases:
    """Names the things of one text."""

    def __init__(
        self, text: str, units: Units | None, spellings: Callable[[], Mapping[str, str]] = dict
    ) -> None:
        self.text, self._spellings = text, cache(spellings)
        self.plural = units.plural if units else with_s
        self._phrases: dict[tuple[Thing, bool], str] = {}

    def party(self, thing: Thing, number: str = "", subject: Thing | None = None) -> str:
        """Name a person, a group or a place: "Ann", "the 4 boys", "Bo's red box".

        What belongs to the `subject` of the clause keeps the text's "his" or "her".
        """
        if thing.members:
            return listed([self.party(member) for member in thing.members])
        if thing.sort is Sort.OUTSIDE:
            return "others"
        if thing.name[:1].isupper() or thing.name in _POSSESSIVES:
            return thing.name
        if not (thing.noun or thing.modifiers):
            return thing.name or "the place"
        words = self.kind(thing, None if thing.sort is Sort.KIND else is_plural(thing))
        if thing.sort is Sort.PERSON and not thing.owner and self._is_title(words):
            return words.title()
        words = f"{number} {words}".lstrip()
        if thing.owner:
            pronoun = thing.owner == subject and self._word_before(thing, _OWN)
            return f"{pronoun or self.possessive(thing.owner)} {words}"
        return f"the other {words}" if thing.serial and "other" not in words else f"the {words}"

    def object(self, thing: Thing, number: str = "", subject: Thing | None = None) -> str:
        """Name a party as the object of a verb: "her", "Ann"."""
        name = self.party(thing, number, subject)
        return _OBJECTS.get(name, name)

    def possessive(self, thing: Thing) -> str:
        """Name a party as an owner: "her", "Ann's", "the boys'"."""
        name = self.party(thing)
        ends_in_a_plural = name.endswith("s") and is_plural((thing.members or [thing])[-1])
        return _POSSESSIVES.get(name) or name + ("'" if ends_in_a_plural else "'s")

    def kind(self, thing: Thing, many: bool | None = None) -> str:
        """Name things without an article. By default their number is that of the text."""
        if thing.members:
            return listed([self.kind(member, many) for member in thing.members])
        key = thing, self.is_counted(thing.noun) if many is None else many
        if key not in self._phrases:
            words = (self._capitals.get(word, word) for word in self._phrase(*key).split(" "))
            self._phrases[key] = _CALENDAR.sub(lambda found: found[0].title(), " ".join(words))
        return self._phrases[key]

    def is_counted(self, noun: str) -> bool:
        """Say whether the text has a noun in the plural."""
        return not noun or self.plural(self._spelled(noun)).rpartition(" ")[2] in self._positions

    def time(self, thing: Thing) -> str:
        """Say when something happens: "on Monday", "in the morning", "last week"."""
        words, preposition = self.kind(thing, False), self.preposition(thing)
        if _CALENDAR.fullmatch(words.lower()):
            return f"{preposition or ('on' if words.endswith('day') else 'in')} {words}"
        if not preposition or words.partition(" ")[0] in _DEICTIC:
            return words
        is_bare = self.follows(preposition, words.partition(" ")[0])
        return f"{preposition} {words}" if is_bare else f"{preposition} the {words}"

    def activity(self, thing: Thing) -> str:
        """Give a slot that holds a verb and its object in the text's words: "mowing lawns"."""
        words = self._stretch([thing.noun, *thing.modifiers])
        links = (
            link for link in ("to", "for", "by") if self.follows(link, words.partition(" ")[0])
        )
        return f"{next(links, '')} {words}".lstrip()

    def preposition(self, thing: Thing) -> str:
        """Return the preposition of place or time that the text puts before a thing, if any."""
        return (
            thing.name if thing.name in _PREPOSITIONS else self._word_before(thing, _PREPOSITIONS)
        )

    def is_adverb(self, place: Thing) -> bool:
        """Say whether the text gives a place in one bare word, such as "online"."""
        is_bare = not (place.modifiers or place.owner or self._word_before(place, _ARTICLES))
        return is_bare and place.noun in self._positions and not self.preposition(place)

    def follows(self, first: str, second: str) -> bool:
        """Say whether the text has two words side by side."""
        return (first, second.lower()) in self._pairs

    @cached_property
    def _words(self) -> list[str]:
        return re.findall(r"[\w'’-]+|[.,;?!]", self.text.lower())

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return set(zip(self._words, self._words[1:], strict=False))

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, word in enumerate(self._words):
            positions.setdefault(word, []).append(position)
        return positions

    @cached_property
    def _capitals(self) -> dict[str, str]:
        """The words that have a capital within a sentence, such as "Spanish"."""
        return {word.lower(): word for word in re.findall(r"(?<=[\w,] )[A-Z]\w+", self.text)}

    def _is_title(self, noun: str) -> bool:
        """Say whether the text uses a noun as a name, as it may "Dad"."""
        return noun.title() in self.text and not any(self.follows(a, noun) for a in _ARTICLES)

    def _spelled(self, noun: str) -> str:
        """Return the text's own word for a noun, in the singular: "shop" for "store"."""
        if not noun or noun in self._positions or self.plural(noun) in self._positions:
            return noun
        if " " in noun or not (word := self._spellings().get(noun, "")).isalpha():
            return noun
        return word if re.search("[^s]$|ss$", word) else noun if word.endswith("ies") else word[:-1]

    def _word_before(self, thing: Thing, words: frozenset[str]) -> str:
        """Return the first of some words that the text puts just before a thing."""
        noun = self._spelled((thing.members[0] if thing.members else thing).noun)
        places = self._find((noun or thing.name.lower()).partition(" ")[0])
        before = (word for place in places for word in reversed(self._run_before(place)))
        return next((word for word in before if word in words), "")

    def _find(self, lemma: str) -> list[int]:
        """Return where the text has a word, in any regular form."""
        stem = lemma.removesuffix("e")
        forms = {lemma, self.plural(lemma), stem + "ing", stem + "ed", f"{lemma}{lemma[-1:]}ing"}
        return sorted(p for form in forms for p in self._positions.get(form, ())[:_NOUN_PHRASE])

    def _run_before(self, position: int) -> list[str]:
        """Return the words before a noun, back to a mark of punctuation, "of" or "and"."""
        run = self._words[max(position - _NOUN_PHRASE, 0) : position]
        stops = [n for n, word in enumerate(run) if not word[0].isalnum() or word in ("of", "and")]
        return run[stops[-1] + 1 :] if stops else run

    def _stretch(self, lemmas: Sequence[str]) -> str:
        """Return a short stretch of the text that has all of these words, if there is one."""
        found = [self._find(word) for lemma in lemmas for word in lemma.split()]
        stretches = []
        for anchor in found[0] if found and all(found) else ():
            near = [min(places, key=lambda place: abs(place - anchor)) for places in found]
            words = self._words[min(near) : max(near) + 1]
            if len(words) <= len(found) + 3 and all(word[0].isalpha() for word in words):
                stretches.append(words)
        return " ".join(max(stretches, key=lambda words: words[0].endswith("ing"), default=[]))

    def _phrase(self, thing: Thing, many: bool) -> str:
        """Put a noun's modifiers where the text has them: "red boxes of pens", "boys who swim"."""
        noun = self._spelled(thing.noun) or ("one" if thing.modifiers else "thing")
        head = self.plural(noun) if many else noun
        if not thing.modifiers:
            return head
        places = self._find(noun.partition(" ")[0])
        before = [word for place in places for word in self._run_before(place)]
        content = self._content(places, [m for m in thing.modifiers if m not in before])
        rest = [m for m in thing.modifiers if m not in before and m not in content]
        clause = self._stretch(rest)
        if clause in rest:
            clause = ""  # one word, as it is: "6 of them are red"
        elif clause and not clause.partition(" ")[0].endswith(("ing", "ed")):
            clause = f"that {clause}" if len(rest) > 1 else f"of {clause}"
        leading = [m for m in thing.modifiers if m in before or (m in rest and not clause)]
        leading.sort(key=lambda word: before.index(word) if word in before else -1)
        return " ".join(
            filter(None, [*leading, head, "of" * bool(content), *content.values(), clause])
        )

    def _content(self, places: list[int], modifiers: list[str]) -> dict[str, str]:
        """Return the most modifiers that follow a noun and "of", each as the text spells it."""
        lemmas = {form: m for m in modifiers for form in (m, self.plural(m))}
        runs = (
            takewhile(
                lambda word: word in lemmas or word.isdigit(),
                self._words[at + 2 : at + 2 + _NOUN_PHRASE],
            )
            for at in places
            if self._words[at + 1 : at + 2] == ["of"]
        )
        found = ({lemmas[word]: word for word in run if word in lemmas} for run in runs)
        return max(found, key=len, default={})
