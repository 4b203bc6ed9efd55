"""Checks the names that a grammar's pages use, and suggests what a misspelt one may be."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from difflib import get_close_matches
from functools import cache, cached_property

from core.common.data import data_folder
from core.common.errors import suggestion
from core.engine.lexicon.alternations import Alternation
from core.engine.lexicon.pages import Line, entries, listed, read_blocks
from core.engine.lexicon.rulebook import check_dimensions
from core.engine.model.forms import COUNT, NUMBER, STANDARD_SLOTS
from core.engine.model.rule import leaves, read_rule
from core.engine.parse.grammar import BUILT_IN, Grammar
from core.engine.parse.productions import START, TABLE_START, literal
from core.engine.reading.assertions.patterns import OF_A_CLAUSE, OF_A_PHRASE, PLACES
from core.engine.reading.marks import MARKS
from core.files.text import read_text

_GENDERS = ("female", "male", "either")
_DIRECTIONS = ("more", "fewer", "times", "either")
_NEAR = 0.8  # how alike an unused name must be to a known one to be taken for a slip
# Pages of format 1 may hold these, which nothing reads any more.
_RETIRED = {"marks": "operator owned", "verb": "reckon", "class": "handling"}
_CONDITION = re.compile(r" [+:](\w+)")  # as in `take +from :picture`
_CLOSED = ("determiner", "pronoun", "link", "particle")


@cache
def _built_in() -> Mapping[str, Set[str]]:
    """Return the names that the built-in pages use, by field or kind of block.

    The reader knows some names, such as the role "ago", that only these pages list.
    """
    found = defaultdict(set, {sort: {*names.split()} for sort, names in _RETIRED.items()})
    pages = (
        page
        for name in ("common", *BUILT_IN)
        for page in (data_folder("grammar") / name).glob("*.md")
    )
    for block in (block for page in pages for block in read_blocks(read_text(page), "")):
        found[block.kind].add(block.argument)
        for line in block.lines if block.kind == "lark" else ():
            for field, word in re.findall(r'(?:(\w+)=|=> )"([^"]*)"', line.text):
                found[field or "name"].add(word)  # a rule that means a word names a role
        for line in block.lines if block.kind in ("verbs", "roles") else ():
            found["condition"].update(_CONDITION.findall(line.text))
        for line in block.lines if block.kind in ("words", "open_words") else ():
            found[block.argument].update(_values(line))
        for line in block.lines if block.kind == "frames" else ():
            found["trait"].update(_traits(line))
    return dict(found)


def _values(line: Line) -> Iterator[str]:
    """Yield the values of a line such as `now, altogether = total`."""
    for group in listed(line.text):
        words, _, value = group.partition("=")
        yield from [value.strip()] if value else words.split()


class Names:
    """The names that the fields of a grammar's meanings can hold."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.lexicon = grammar, grammar.lexicon
        self.listed: dict[str, list[str]] = defaultdict(
            list
        )  # by `words` blocks, for each terminal
        for kind in ("words", "open_words"):
            for terminal, line in entries(grammar.blocks, kind):
                self.listed[terminal].extend(_values(line))

    def fault(self, domain: str, word: str, terminal: str) -> str:
        """Describe what is wrong with a word, or a terminal's words, as names of some sort."""
        if terminal in self.listed:
            own = (w for w in self.listed[terminal] if w not in _built_in().get(terminal, ()))
            return next(filter(None, (self._fault(domain, word) for word in own)), "")
        if domain in ("verb", "marks", "direction", "unit") and terminal:
            values = self.lexicon.values.get(terminal, ())
            known = self._known.get(domain) or {*self.lexicon.values["NOUN"]}
            is_fit = terminal == "CURRENCY" or 2 * len(known.intersection(values)) > len(values)
            return "" if is_fit else f"`{domain}` cannot take the words of this part"
        return self._fault(domain, word)

    def _fault(self, domain: str, word: str) -> str:
        field = "name" if domain in ("role", "measurement") else domain
        if not word or word in _built_in().get(field, ()):
            return ""
        if domain in ("noun", "attribute", "unit"):
            faults = (self._as_noun(part, domain) for part in re.split(" per | times ", word))
            return next(filter(None, faults), "")
        if (known := self._known.get(domain)) is None or word in known:
            return ""
        name = {"marks": "mark", "measurement": "attribute"}.get(domain, domain)
        return f"there is no {name} {word!r}{suggestion(word, known)}"

    @cached_property
    def _known(self) -> dict[str, set[str]]:
        lexicon, rulebook = self.lexicon, self.grammar.rulebook
        rules = (*rulebook.effects, *rulebook.equations)
        marks = {*MARKS, *(slot for r in rules for p in r.patterns for slot, _ in p.slots)}
        closed = {*lexicon.reserved, "how many", "how much"}
        return dict.fromkeys(_CLOSED, closed) | {
            "verb": {*lexicon.verbs.senses, *lexicon.verbs.frames, "be"},
            "marks": marks,
            "role": {*marks, *closed, *lexicon.roles},
            "direction": {*_DIRECTIONS},
            "measurement": {*lexicon.figures.dimensions},
        }

    def _as_noun(self, word: str, domain: str) -> str:
        lexicon = self.lexicon
        lemmas = [value for terminal, value in lexicon.look_up(word) if terminal[:4] == "NOUN"]
        is_quoted = any(literal(w) in self.grammar.chart.symbols for w in (word, f"{word}s"))
        if lemmas and word not in lemmas and domain != "unit":
            return f"write the {domain} {word!r} as {lemmas[0]!r}"
        if lemmas or is_quoted or word in lexicon.listed or word in lexicon.nouns.canonical:
            return ""
        known = lexicon.units.by_word if domain == "unit" else lexicon.values["NOUN"]
        return f"there is no {domain} {word!r}{suggestion(word, known)}"


def check_blocks(grammar: Grammar, is_checked: Callable[[Line], bool]) -> None:
    """Raise InputError at a checked line, outside a `lark` block, with a name that nothing has."""
    for block in grammar.blocks:
        if block.kind == "names" and is_checked(block.opening):
            _require(block.argument, "gender", _GENDERS, block.opening)
    for _, line in entries(grammar.blocks, "rule"):
        if is_checked(line):
            _check_rule(line, grammar)
    for alternation in grammar.lexicon.alternations:
        if is_checked(alternation.line):
            _check_features(alternation, grammar)
    for name, sort, known, line in _idle_names(grammar, is_checked):
        if name not in known and (close := get_close_matches(name, sorted(known), 1, _NEAR)):
            raise line.error(f"nothing uses the {sort} {name!r}; did you mean {close[0]!r}?")


def _require(name: str, sort: str, known: Iterable[str], line: Line) -> None:
    if name not in (names := set(known)):
        raise line.error(f"there is no {sort} {name!r}{suggestion(name, names)}")


def _check_features(alternation: Alternation, grammar: Grammar) -> None:
    """Check that each feature of an alternation is one that a clause or a phrase can have."""
    lexicon, tables = grammar.lexicon, (*OF_A_CLAUSE, *OF_A_PHRASE, *PLACES, *MARKS, "goods")
    known = {*tables, *lexicon.measures, *lexicon.nouns.classes, *lexicon.listed}
    known.update(*lexicon.verbs.traits.values(), lexicon.verbs.senses)
    _require(alternation.convention, "convention", ("", *lexicon.conventions), alternation.line)
    clauses = (alternation.source, *(p for _, p in alternation.context), *alternation.targets)
    for pattern in (part for clause in clauses for part in clause.parts()):
        for feature in (*pattern.denied, *(name for names in pattern.wanted for name in names)):
            if feature.replace(" ", "_") not in known and not lexicon.terminals(feature):
                _require(feature, "feature", known, alternation.line)


def _check_rule(line: Line, grammar: Grammar) -> None:
    """Check the slots and the measures of a rule of mathematics."""
    rule, lexicon = read_rule(line.text), grammar.lexicon
    if rule.equations and rule.patterns[0] in grammar.rulebook.formulas:
        check_dimensions(rule, line, lexicon)
    if rule.views:
        roles = (entry.slot for found in lexicon.roles.values() for entry in found)
        known = {*STANDARD_SLOTS, *roles, *MARKS, *lexicon.reserved}
        known.update(*(lexicon.values.get(name, ()) for name in ("ADVERB", "PREPOSITION")))
        for _, other in entries(grammar.blocks, "lark"):  # a mark of the page's own is a slot
            known.update(re.findall('"([^"]+)"', other.text))
        for slot, _ in rule.patterns[0].slots:
            _require(slot, "slot", known, line)
    for leaf in (leaf for sides in rule.equations for side in sides for leaf in leaves(side)):
        if leaf.measure.islower() and leaf.measure not in lexicon.nouns.canonical:
            _require(leaf.measure, "measure", {COUNT, NUMBER, *lexicon.measures}, line)


def _idle_names(
    grammar: Grammar, is_checked: Callable[[Line], bool]
) -> Iterator[tuple[str, str, Set[str], Line]]:
    """Yield each name that a checked line may coin, with its sort and the names of that sort.

    A page is free to coin a trait, a class, a terminal, a rule or a noun. But one that nothing
    else uses, and that is spelt nearly like a known one, is a slip.
    """
    blocks, lexicon = grammar.blocks, grammar.lexicon
    conditions = [line for kind in ("verbs", "roles") for _, line in entries(blocks, kind)]
    frames = [line for _, line in entries(blocks, "frames")]
    asked = {name for line in conditions for name in _CONDITION.findall(line.text)}
    asked |= {rule.patterns[0].head for rule in grammar.rulebook.effects}
    for line in filter(is_checked, frames):
        known = {*_built_in()["trait"], *asked, *lexicon.verbs.frames}
        yield from ((trait, "trait", known, line) for trait in _traits(line))
    for line in filter(is_checked, conditions):
        known = {*(t for line in frames for t in _traits(line)), *lexicon.verbs.frames}
        known |= {*lexicon.nouns.canonical, *lexicon.nouns.classes, *lexicon.reserved}
        known |= _built_in()["condition"]
        yield from ((name, "name", known, line) for name in _CONDITION.findall(line.text))
    classes = {*_built_in()["class"], *asked, *lexicon.nouns.members("inert_classes")}
    classes |= {f"{cue}_{m}" for cue in ("before", "after", "shows") for m in lexicon.measures}
    classes |= {
        word for _, line in entries(blocks, "table") for word in re.findall(r"\w+", line.text)
    }
    terminals = {*_built_in()["words"], *_built_in()["open_words"]}
    lark = [line for _, line in entries(blocks, "lark")]
    bodies = (re.sub('^[^:]*:|"[^"]*"|=>.*', " ", line.text) for line in lark)
    rules = {START, TABLE_START, *re.findall("[a-z_]+", " ".join(bodies))}
    terminals.update(re.findall(r"\b[A-Z_]+\b", " ".join(line.text for line in lark)))
    for line in filter(is_checked, lark):
        yield line.text.partition(":")[0].strip(), "rule", rules, line
    for block in (block for block in blocks if is_checked(block.opening)):
        if block.kind == "class":
            yield block.argument, "class", classes, block.opening
        elif block.kind in ("words", "open_words"):
            yield block.argument, "terminal", terminals, block.opening
        elif block.kind == "nouns" and lexicon.is_open:
            yield from _new_headings(block.lines, grammar, is_checked)


def _traits(line: Line) -> list[str]:
    return listed(line.text.partition(":")[2])


def _new_headings(
    lines: Iterable[Line], grammar: Grammar, is_checked: Callable[[Line], bool]
) -> Iterator[tuple[str, str, Set[str], Line]]:
    """Yield each noun that stands before a colon, and is not in the dictionary."""
    inherited = (line for _, line in entries(grammar.blocks, "nouns") if not is_checked(line))
    known = {word for line in inherited for word in re.findall(r"[\w-]+", line.text)}
    for line in lines:
        for noun in listed(line.text.rpartition(":")[0].partition("=")[0]):
            if not grammar.lexicon.nouns.dictionary.flags(noun):
                yield noun, "noun", known, line
