"""A grammar's words, each with the terminals that it can be and its value as each."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from core.engine.lexicon.alternations import Alternation, read_alternations
from core.engine.lexicon.dictionary import Dictionary
from core.engine.lexicon.figures import Figures, read_figures
from core.engine.lexicon.nouns import Nouns, read_nouns
from core.engine.lexicon.pages import Block, entries, listed
from core.engine.lexicon.tables import Table, read_tables
from core.engine.lexicon.verbs import Verbs, read_verbs
from core.engine.model.forms import Overlap
from core.engine.units import Units, define, load_units, with_s

Entry = tuple[str, str]  # a terminal, and the word's value as that terminal

REMEMBERED_WORDS = 10_000  # in each cache, so that memory stays flat over a large file

_VERB_FORMS = {"GERUND", "PARTICIPLE", "PAST"}
_ROLE = re.compile(
    r"""
    (?P<prepositions> [a-z ]+? )                                # on for
    (?: [ ]\+ (?P<trait> \w+ ) )? (?: [ ]: (?P<noun> \w+ ) )?   # +pay :goods
    [ ]=[ ] (?P<slot> \w+ )                                     # = for
    """,
    re.VERBOSE,
)


class RoleEntry(NamedTuple):
    """`on +pay :goods = for`: with such a verb and such a noun, the phrase fills this slot."""

    trait: str
    noun: str
    slot: str


@dataclass(frozen=True)
class Lexicon:
    """All that a grammar knows about words."""

    listed: Mapping[str, tuple[Entry, ...]]
    reserved: frozenset[str]  # words that are never a name, nor a noun unless listed as one
    genders: Mapping[str, str]  # conventional first names and titles, in lower case
    nouns: Nouns
    verbs: Verbs
    units: Units
    conventions: Mapping[str, str]  # the assumptions that the grammar allows, in plain words
    roles: Mapping[str, tuple[RoleEntry, ...]]  # for each preposition, the latest entry first
    facts: Mapping[str, Mapping[str, int]]  # for "leg", how many a spider has, and so on
    figures: Figures
    topics: Mapping[str, frozenset[str]]  # each with the words and terminals that are its cues
    tables: Mapping[str, Table]
    alternations: Sequence[Alternation]

    @cached_property
    def alternations_of(self) -> Callable[[str], list[tuple[int, Alternation]]]:
        """The alternations that may fit a clause with some verb, each with its place in order."""
        rules = list(enumerate(self.alternations))
        return lru_cache(REMEMBERED_WORDS)(
            lambda verb: [(n, r) for n, r in rules if verb in (r.source.words or [verb])]
        )

    @cached_property
    def relate(self) -> Callable[[str, str], Overlap]:
        """How one noun lies against another. Every total asks, so the answers are remembered."""
        return lru_cache(REMEMBERED_WORDS)(self.nouns.relate)

    @cached_property
    def fits(self) -> Callable[[str, str], bool]:
        """Whether a noun is below another, or in the class of that name."""
        return lru_cache(REMEMBERED_WORDS)(self.nouns.fits)

    @cached_property
    def measures(self) -> frozenset[str]:
        """What units measure: length, money and so on. Any other measure counts things."""
        return frozenset(map(self.units.measure, self.units.by_word))

    @cached_property
    def values(self) -> Mapping[str, Collection[str]]:
        """The values that the listed words give each terminal."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for word_entries in self.listed.values():
            for terminal, value in word_entries:
                found[terminal][value] = None
        return dict(found)

    def is_inert(self, word: str) -> bool:
        """Say whether a noun or a verb may only shape a form, as "amount" and "manage" do."""
        traits = self.verbs.traits.get(word, frozenset())
        classes = self.nouns.members("inert_classes")
        return not traits.isdisjoint(("control", "report")) or any(
            word in self.nouns.members(name) for name in classes
        )

    def slot(self, preposition: str, noun: str, traits: frozenset[str]) -> str:
        """Return the slot that a preposition fills. Without an entry, it has one of its own."""
        for entry in self.roles.get(preposition, ()):
            if entry.trait in ("", *traits) and (not entry.noun or self.fits(noun, entry.noun)):
                return entry.slot
        return preposition

    @cached_property
    def is_open(self) -> bool:
        """Whether the lexicon also takes nouns and adjectives from the dictionary."""
        return bool(self.nouns.dictionary.words)

    @cached_property
    def look_up(self) -> Callable[[str], tuple[Entry, ...]]:
        """A word's entries. Every stage asks about the same few words, so they are remembered."""
        return lru_cache(REMEMBERED_WORDS)(self._entries)

    @cached_property
    def terminals(self) -> Callable[[str], frozenset[str]]:
        """The terminals that a word can be."""
        return lru_cache(REMEMBERED_WORDS)(lambda word: frozenset(dict(self.look_up(word))))

    def _entries(self, word: str) -> tuple[Entry, ...]:
        """Return a word's listed entries, and those from the dictionary that do not rival them."""
        found = self.listed.get(word, ())
        terminals = {terminal for terminal, _ in found}
        if (
            word in self.reserved
            or not self.is_open
            or ("UNIT" in terminals and word not in self.nouns.canonical)
        ):
            return found
        if "DIMENSION" in terminals:
            return (*found, ("MODIFIER", word), ("QUALITY", word), ("ADJECTIVE", word))
        is_inflected = "BASE" not in terminals and bool(terminals & _VERB_FORMS)
        opened = [
            entry
            for entry in self._open_entries(word, is_inflected)
            if entry[0] not in terminals
            and not (entry[0] == "MODIFIER" and "NOUNS" in terminals and "NOUN" not in terminals)
            and not (entry[0][:4] == "NOUN" and terminals & {"NOUN", "NOUNS"})
        ]
        return (*found, *opened)

    def singular(self, word: str) -> str | None:
        """Return the dictionary's noun of which `word` is the regular plural."""
        stems = (word[:-1], word[:-2], word[:-3] + "y") if word.endswith("s") else ()
        for stem in stems:
            known = "N" in self.nouns.dictionary.flags(stem) and stem not in self.reserved
            if known and word in (self.units.plural(stem), stem + "s"):
                return stem
        return None

    def _is_graded(self, word: str) -> bool:
        """Say whether a word is the comparative or superlative of an adjective."""
        stem = word.removesuffix("st").removesuffix("r")[:-1]
        stems = (stem, stem + "e", stem[:-1], stem[:-1] + "y")
        return word.endswith(("er", "est")) and any(
            "A" in self.nouns.dictionary.flags(s) for s in stems
        )

    def _open_entries(self, word: str, is_inflected: bool) -> Iterator[Entry]:
        """Yield what the dictionary lets a word be: a noun, an adjective or a modifier."""
        flags = self.nouns.dictionary.flags(word)
        if singular := self.singular(word):
            yield "NOUNS", singular
            return
        if "N" in flags and not (is_inflected and not word.endswith("ing")):
            yield "NOUN", word
        if not flags and self._is_graded(word):
            flags = "A"
        if "A" in flags and "N" not in flags and not is_inflected:
            yield "ADJECTIVE", word
        if "A" in flags and not is_inflected:
            yield "QUALITY", word
        if ("N" in flags or "A" in flags) and not is_inflected:
            yield "MODIFIER", word


def read_lexicon(
    blocks: Sequence[Block], dictionary: Dictionary, literals: frozenset[str]
) -> Lexicon:
    """Build the lexicon of some blocks. `literals` are the words that the grammar's rules quote."""
    units = _read_units(blocks)
    coins = [unit.singular for unit in units.by_word.values() if unit.family == "coin"]
    nouns, verbs = read_nouns(blocks, dictionary, coins), read_verbs(blocks)
    figures, (table, reserved) = read_figures(blocks, units), _read_words(blocks)
    declared = *_noun_entries(nouns, units, reserved), *_verb_entries(verbs)
    for word, entry in (*declared, *_figure_entries(figures, dictionary)):
        if entry not in table[word]:
            table[word].append(entry)
    genders = {
        name.lower(): gender
        for gender, line in entries(blocks, "names")
        for name in listed(line.text)
    }
    conventions = dict(
        (line.text.split(": ", 1) * 2)[:2] for _, line in entries(blocks, "conventions")
    )
    if not dictionary.words:
        reserved |= literals
    found = {word: tuple(items) for word, items in table.items()}
    roles, facts = _read_roles(blocks), _read_facts(blocks, table, nouns)
    for part, counts in facts.items():
        conventions |= {f"{w} {part}": _worded(w, n, part, nouns, units) for w, n in counts.items()}
    return Lexicon(
        found,
        frozenset(reserved),
        genders,
        nouns,
        verbs,
        units,
        conventions,
        roles,
        facts,
        figures,
        _read_topics(blocks),
        read_tables(blocks, units),
        read_alternations(blocks, verbs),
    )


def _read_units(blocks: Sequence[Block]) -> Units:
    """Return the built-in units, with those that the pages define."""
    units = load_units()
    for family, line in entries(blocks, "units"):
        if not re.fullmatch("[a-z_]+", family):
            raise line.error("open this block with what its units measure, as in ```units length")
        try:
            units = define(units, f"{family}: {line.text}")
        except ValueError as error:
            raise line.error(str(error)) from None
    return units


def _read_words(blocks: Sequence[Block]) -> tuple[dict[str, list[Entry]], set[str]]:
    """Return the entries of the words that are listed by terminal, and the reserved words."""
    table: dict[str, list[Entry]] = defaultdict(list)
    reserved = {word for _, line in entries(blocks, "reserved") for word in listed(line.text)}
    for kind in ("words", "open_words"):
        for terminal, line in entries(blocks, kind):
            for group in listed(line.text):
                words, _, value = group.partition("=")
                for word in words.split():
                    table[word].append((terminal, value.strip() or word))
                if kind == "words":
                    reserved.update(words.split())
    return table, reserved


def _read_topics(blocks: Sequence[Block]) -> dict[str, frozenset[str]]:
    topics: dict[str, frozenset[str]] = {}
    for _, line in entries(blocks, "topics"):
        name, _, cues = line.text.partition(":")
        topics[name] = topics.get(name, frozenset()).union(listed(cues))
    return topics


def _read_roles(blocks: Sequence[Block]) -> dict[str, tuple[RoleEntry, ...]]:
    roles: dict[str, tuple[RoleEntry, ...]] = {}
    for _, line in entries(blocks, "roles"):
        if not (match := _ROLE.fullmatch(line.text)):
            raise line.error("write a role as `prepositions [+trait] [:noun] = slot`")
        for preposition in match["prepositions"].split():
            entry = RoleEntry(match["trait"] or "", match["noun"] or "", match["slot"])
            roles[preposition] = (entry, *roles.get(preposition, ()))
    return roles


def _read_facts(
    blocks: Sequence[Block], table: Mapping[str, list[Entry]], nouns: Nouns
) -> dict[str, dict[str, int]]:
    facts: dict[str, dict[str, int]] = {}
    for _, line in entries(blocks, "facts"):
        if not (match := re.fullmatch("([1-9][0-9]{0,8}) ([a-z]+): (.+)", line.text)):
            raise line.error("write a fact as `8 legs: spider, octopus`")
        singulars = (noun for terminal, noun in table.get(match[2], ()) if terminal == "NOUNS")
        part = next(singulars, match[2].removesuffix("s"))
        for whole in listed(match[3].lower()):
            facts.setdefault(part, {})[nouns.canonical.get(whole, whole)] = int(match[1])
    return facts


def _worded(whole: str, number: int, part: str, nouns: Nouns, units: Units) -> str:
    """Put a fact as an answer shows it: "A spider has 8 legs."."""
    article = "An" if whole[0] in "aeio" else "A"
    subject = whole.title() if nouns.is_a(whole, "month") else f"{article} {whole}"
    return f"{subject} has {number} {part if number == 1 else units.plural(part)}."


def _noun_entries(nouns: Nouns, units: Units, reserved: set[str]) -> Iterator[tuple[str, Entry]]:
    """Yield each spelling of each unit and listed noun, with its entry."""
    for spelling, unit in units.by_word.items():
        if spelling in units.signs:
            continue
        yield spelling, ("UNIT", unit.singular)
        yield spelling, ("NOUN" if spelling == unit.singular else "NOUNS", unit.singular)
    irregular = [noun for noun in units.irregular_plurals if nouns.dictionary.words]
    for noun in (*nouns.canonical, *irregular):
        plural = units.plural(noun)
        if noun in reserved or " " in noun:
            continue
        if nouns.is_a(noun, "time"):
            yield from ((noun, ("TIME", noun)), (plural, ("TIME", noun)))
        if noun not in units.by_word:
            if plural not in reserved:
                yield plural, ("NOUNS", noun)
            yield noun, ("MODIFIER", noun)
            yield (noun, ("NOUN", noun)) if plural != noun else (with_s(noun), ("NOUNS", noun))


def _figure_entries(figures: Figures, dictionary: Dictionary) -> Iterator[tuple[str, Entry]]:
    """Yield each attribute, and each word that describes a figure, with its entry."""
    yield from ((name, ("MEASUREMENT", name)) for name in figures.dimensions)
    for word in sorted({word for found in figures.described for word in found.words}):
        terminals = ("SHAPE",) if dictionary.flags(word) else ("SHAPE", "NOUN", "MODIFIER")
        yield from ((word, (terminal, word)) for terminal in terminals)


def _verb_entries(verbs: Verbs) -> Iterator[tuple[str, Entry]]:
    """Yield each form of each verb, with its entries: PAST, and GET_PAST for the frame `get`."""
    for verb, senses in verbs.senses.items():
        first = verb.split()[0]
        if first == "be":  # too irregular: a grammar lists its forms as words
            continue
        frames = {sense.frame.name.upper() for sense in senses} if first == verb else ()
        forms = [(spelling, form) for spelling, form in verbs.forms(first) if spelling != "-"]
        if (first, "PAST") not in forms:  # "they put" is read as past alone, to keep one reading
            yield first, ("PLURAL", first)
        for spelling, form in forms:
            yield spelling, (form, first)
            if form in ("PARTICIPLE", "GERUND") and spelling != first and first != "have":
                yield spelling, ("VERBAL", spelling)
            yield from ((spelling, (f"{frame}_{form}", first)) for frame in sorted(frames))
