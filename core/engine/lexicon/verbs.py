"""Verbs: their inflections, and the frames that say what they do to amounts."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from core.common.errors import suggestion
from core.engine.lexicon.pages import Block, Line, entries, listed
from core.engine.units import with_s

_THIRD_PERSON = {"have": "has", "do": "does", "go": "goes", "be": "is"}
_TAKE_A_CLAUSE = {"control", "report"}
_ENTRY = re.compile(
    r"""
    \*? (?P<verb> [a-z][a-z/ -]*? )                             # *take, or run/dash away/off
    (?: [ ]\+ (?P<role> \w+ ) )? (?: [ ]: (?P<noun> \w+ ) )?    # +from :picture
    """,
    re.VERBOSE,
)
_SILENT_E = re.compile(r"[^eoy] e $  # bake, but not see", re.VERBOSE)
_MAY_DOUBLE = re.compile(r"[^aeiou] [aeiou] [^aeiouwxy] $ | qui[tz] $  # stop, quit", re.VERBOSE)


@dataclass(frozen=True)
class Frame:
    """A class of verbs. `grammar/common/frames.md` explains each trait."""

    name: str
    traits: frozenset[str]

    def __contains__(self, trait: str) -> bool:
        return trait in self.traits


@dataclass(frozen=True)
class Sense:
    """One use of a verb. Synonyms share a `name`; a general verb may stand for its whole frame."""

    name: str
    frame: Frame
    general: bool = False
    role: str = ""  # applies only with this preposition: take +from
    noun: str = ""  # applies only to this kind of thing: take :picture


@dataclass(frozen=True)
class Verbs:
    """A grammar's verbs, with their senses and forms."""

    senses: Mapping[str, tuple[Sense, ...]]
    traits: Mapping[str, frozenset[str]]  # of all a verb's senses together
    irregular: Mapping[str, tuple[str, str]]  # verb: (past, participle), alternatives split by "/"
    frames: Mapping[str, Frame]

    def choose(
        self, verb: str, *, intransitive: bool, roles: Collection[str], fits: Callable[[str], bool]
    ) -> Sense | None:
        """Return the most specific sense whose conditions hold."""
        fitting = [
            sense
            for sense in self.senses.get(verb, ())
            if ("intransitive" in sense.frame) == intransitive
            and not sense.frame.traits & _TAKE_A_CLAUSE
            and (not sense.role or sense.role in roles)
            and (not sense.noun or fits(sense.noun))
        ]
        return max(fitting, key=lambda sense: (bool(sense.noun), bool(sense.role)), default=None)

    def can(self, verb: str, trait: str) -> bool:
        """Say whether some sense of a verb has a trait."""
        return trait in self.traits.get(verb, ())

    def is_of(self, verb: str, name: str) -> bool:
        """Say whether a verb has a trait, or is a synonym of the verb of that name."""
        return self.can(verb, name) or any(s.name == name for s in self.senses.get(verb, ()))

    def forms(self, verb: str) -> Iterator[tuple[str, str]]:
        """Yield (spelling, form) pairs. A final consonant is accepted both doubled and single."""
        stems = [verb[:-1]] if _SILENT_E.search(verb) else [verb]
        if _MAY_DOUBLE.search(verb):
            stems.append(verb + verb[-1])
        regular = "/".join(
            re.sub("(?<=[^aeiou])y$", "i", s).removesuffix("e") + "ed" for s in stems
        )
        past, participle = self.irregular.get(verb, (regular, regular))
        yield verb, "BASE"
        yield third_person(verb), "PRESENT"
        yield from ((spelling, "PAST") for spelling in past.split("/"))
        yield from ((spelling, "PARTICIPLE") for spelling in participle.split("/"))
        for stem in [verb[:-2] + "y"] if verb.endswith("ie") else stems:
            yield stem + "ing", "GERUND"

    def participles(self, verb: str) -> set[str]:
        """Return the spellings of a verb's past participle."""
        return {spelling for spelling, form in self.forms(verb) if form == "PARTICIPLE"}


def third_person(verb: str) -> str:
    """Return the present tense that follows "she", such as "buys"."""
    return _THIRD_PERSON.get(verb) or with_s(verb)


def read_verbs(blocks: Sequence[Block]) -> Verbs:
    """Read the `frames`, `verbs` and `irregular` blocks."""
    frames = {}
    for _, line in entries(blocks, "frames"):
        name, _, traits = line.text.partition(":")
        frames[name] = Frame(name, frozenset([name, *listed(traits)]))
    senses: dict[str, list[Sense]] = defaultdict(list)
    for frame, line in entries(blocks, "verbs"):
        if frame not in frames:
            raise line.error(f"there is no frame {frame!r}{suggestion(frame, frames)}")
        for group in listed(line.text):
            for verb, sense in _synonyms(group, frames[frame], line):
                senses[verb].append(sense)
    irregular = {}
    for _, line in entries(blocks, "irregular"):
        for verb, *forms in map(str.split, listed(line.text)):
            if len(forms) not in (1, 2):
                raise line.error(
                    f"write {verb!r} with its past, then its participle if that differs"
                )
            irregular[verb] = (forms[0], forms[-1])
    by_verb = {
        verb: frozenset().union(*(sense.frame.traits for sense in found))
        for verb, found in senses.items()
    }
    return Verbs({verb: tuple(found) for verb, found in senses.items()}, by_verb, irregular, frames)


def _synonyms(group: str, frame: Frame, line: Line) -> Iterator[tuple[str, Sense]]:
    """Yield each verb of a group such as `buy = purchase`, with its sense."""
    name, general = "", group.startswith("*")
    for entry in group.split("="):
        match = _ENTRY.fullmatch(entry.strip())
        if not match:
            raise line.error(f"cannot read the verb {entry.strip()!r}; write it in lower case")
        for verb in map(" ".join, product(*(word.split("/") for word in match["verb"].split()))):
            name = name or verb
            yield verb, Sense(name, frame, general, match["role"] or "", match["noun"] or "")
