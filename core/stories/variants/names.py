"""Gives the people of a story new names, of the same gender, so that its pronouns still agree."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from random import Random

from core.common.errors import Span
from core.engine.model.forms import Sort, Thing
from core.stories.variants.english import Context, english, has
from core.stories.variants.template import Edit, Template

_EITHER = "either"  # the lexicon's gender for a name that goes with any pronoun
_SURNAME = "surname"
_ALIKE = 3  # names that share so many first letters are confused, as Alex and Alexa are
_WORD = re.compile(r"([^\W\d_]+)(['’](?!\w))?")  # with the bare apostrophe of "James' hat"


class Renamer:
    """Finds the names in one template, and draws others."""

    def __init__(self, template: Template) -> None:
        self.text, self.lexicon = template.text, template.grammar.lexicon
        self.words = list(_WORD.finditer(self.text))
        forms = template.grounds.forms
        things = [thing for lot in forms.lots for thing in lot.slots.values()]
        people = sorted(set(_names([*things, *(thing for _, thing in forms.mentions)])))
        self.kinds = dict(self._kinds(people))  # a gender or "surname", for each name in lower case
        told = [gender for gender, word in english().pronouns.items() if has(word, self.text)]
        if len(people) == len(told) == 1 and list(self.kinds.values()) == [_EITHER]:
            self.kinds = dict.fromkeys(self.kinds, told[0])  # "Sam ... she"

    def draw(self, random: Random) -> list[Edit]:
        """Return the edits that give each person a new name."""
        new: dict[str, str] = {}
        for name, kind in self.kinds.items():
            if unused := self.unused(kind, new.values()):
                new[name] = random.choice(unused)
        edits = []
        for word in self.words:
            old = word[1]
            is_name = old[0].isupper() or not self.lexicon.terminals(old)  # "Bill", but not "bill"
            if is_name and old.lower() in new:
                name = new[old.lower()]
                is_possessive = word[2] and old.endswith("s")
                ending = f"{word[2]}s" if is_possessive else word[2] or ""
                name = name.upper() if old.isupper() and len(old) > 2 else name
                edits.append((Span(*word.span()), name + ending))
        return edits

    def unused(self, kind: str, taken: Iterable[str] = ()) -> list[str]:
        """Return the names of a kind that are unlike any in the text, or in `taken`."""
        others = (*(word[1] for word in self.words if word[1][0].isupper()), *self.kinds, *taken)
        used = {name[:_ALIKE].capitalize() for name in others}
        names = english().surnames if kind == _SURNAME else self._first_names.get(kind, [])
        return [name for name in names if name[:_ALIKE] not in used]

    @cached_property
    def _first_names(self) -> dict[str, list[str]]:
        """The lexicon's names by gender, but for titles, words, and those that end in an s."""
        lexicon, names = self.lexicon, dict[str, list[str]]()
        titles = lexicon.nouns.members("title")
        for name, gender in sorted(lexicon.genders.items()):
            if not (name in titles or name.endswith("s") or lexicon.terminals(name)):
                names.setdefault(gender, []).append(name.capitalize())
        return names

    def _kinds(self, people: list[str]) -> Iterator[tuple[str, str]]:
        """Yield the word to replace in each person's name, with its kind."""
        genders, is_title = self.lexicon.genders, self.lexicon.nouns.members("title").__contains__
        has_people = any(has(pronoun, self.text) for pronoun in english().pronouns.values())
        has_people |= any(name.lower() in genders for name in people)
        for name in people:
            first, *rest = name.lower().split()
            if is_title(first):
                if rest and rest[0].isalpha() and len(rest[0]) > 1:
                    yield rest[0], genders.get(rest[0], _SURNAME)
            elif first in genders:
                yield first, genders[first]
            elif has_people and not rest and self._is_surely_a_person(first):
                yield first, _EITHER

    def _is_surely_a_person(self, name: str) -> bool:
        """Say whether a name that the lexicon lacks is no word, and never stands for a place."""
        other = Context(before=english().before_other_names)
        spans = [Span(*word.span(1)) for word in self.words if word[1].lower() == name]
        is_word = len(name) < 3 or self.lexicon.terminals(name)
        return not (is_word or any(other.surrounds(span, self.text) for span in spans))


def _names(things: Iterable[Thing | None]) -> Iterator[str]:
    """Yield the name of each person among some things, their members and their owners."""
    for thing in filter(None, things):
        if thing.sort is Sort.PERSON and thing.name[:1].isupper() and thing.name != "I":
            yield thing.name
        yield from _names((thing.owner, *thing.members))
