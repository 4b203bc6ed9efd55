"""Tables: the amounts that problems of one sort tell of, as columns, for each of their things."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.engine.lexicon.pages import Block, Line, listed
from core.engine.units import Units

CONSTANTS = ("0", "1")  # these, and one of a unit, may stand for a column

ANY_VERB = "one verb"  # in a table's `verbs`: any, so long as the problem has no other
MIXED = "mixed "  # before a class there: only if the whole has a rate of its own

_TAKEN = ("name", "span", "number", "signed", "whole")  # the fields of every relation
_ROWS = re.compile(r"rows: [ ] (\d+) (?: [ ](to|or)[ ] (\d+) )?  # rows: 2 to 4", re.VERBOSE)
_VERBS, _SUBJECT = "verbs:", "subject: "
_TRAIT = re.compile(
    r"""
    (?P<flag> adds | shared | signed | whole | told | known | own )
    | (?P<top> \w+ ) [ ]per[ ] (?P<per> \w+ )                       # distance per time
    | called [ ] (?P<called> [\w ]+ )                              # called price cost
    | like [ ] (?P<like> \w+ )                                     # like distance
    | in [ ] (?P<unit> \w+ )                                       # in dollars
    | is [ ] (?P<default> \w+ ) (?: [ ]unless[ ] (?P<unless> [\w ]+ ) )?  # is price unless tax
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Column:
    """One sort of amount."""

    adds: bool = False  # the whole's amount is the sum of the rows'
    shared: bool = False  # all rows have the whole's amount
    signed: bool = False
    whole: bool = False  # a count of things is a whole number
    told: bool = False  # the text must speak of it, or of another such column
    known: bool = False  # the grammar's facts may supply it, as they do the legs of a cow
    own: bool = False  # each row has its own, and those that are given one are all the rows
    top: str = ""  # it is a rate of this column ...
    per: str = ""  # ... for each of this one
    called: frozenset[str] = frozenset()  # the words for it in general clauses, or their classes
    like: str = ""  # a column with which it shares its unit
    unit: str = ""  # its amounts measure what this does, which is their unit if the text has none
    default: str = ""  # the column or the constant that stands for it ...
    unless: frozenset[str] = frozenset()  # ... while the text speaks of none of these


@dataclass(frozen=True)
class Table:
    """The columns of one sort of problem. Its formulas are the rules with its name as head."""

    name: str
    rows: Collection[int]  # how many there may be, besides the whole
    columns: Mapping[str, Column]
    verbs: tuple[str, ...] = ()  # of general clauses: they must all be in one of these classes
    subject: str = ""  # all rows have a "shared" one, each is its "own", or "any" may deal

    @property
    def rates(self) -> list[str]:
        """The columns that are so much of one for each of another."""
        return [name for name, column in self.columns.items() if column.per]

    @property
    def is_open(self) -> bool:
        """Whether its problems may have any verb, so long as they have no other."""
        return ANY_VERB in self.verbs

    def column(self, name: str) -> Column:
        """Return a column. A constant has no traits."""
        return self.columns.get(name, Column())


def class_of(entry: str) -> str:
    """Return the class that an entry of a table's `verbs` names."""
    return entry.rpartition(" ")[2]


def read_tables(blocks: Sequence[Block], units: Units) -> dict[str, Table]:
    """Read the `table` blocks, of which several may have one name. Raise InputError at a fault."""
    lines: dict[str, list[Line]] = {}
    for block in blocks:
        if block.kind == "table":
            lines.setdefault(block.argument, []).extend(block.lines)
    return {name: _read_table(name, found, units) for name, found in lines.items()}


def _read_table(name: str, lines: list[Line], units: Units) -> Table:
    rows, verbs, subject, declared = {0}, list[str](), "", dict[str, tuple[Column, Line]]()
    for line in lines:
        if match := _ROWS.fullmatch(line.text):
            least, most = int(match[1]), int(match[3] or match[1])
            rows = {least, most} if match[2] == "or" else {*range(least, most + 1)}
        elif line.text.startswith(_VERBS):
            verbs += listed(line.text.removeprefix(_VERBS))
        elif line.text in (f"{_SUBJECT}shared", f"{_SUBJECT}own", f"{_SUBJECT}any"):
            subject = line.text.removeprefix(_SUBJECT)
        else:
            names, _, traits = line.text.partition(":")
            declared |= dict.fromkeys(listed(names), (_read_column(traits, line), line))
    for own, (column, line) in declared.items():
        if column.unit and column.unit not in units.by_word:
            raise line.error(f"{column.unit!r} is not a unit")
        is_constant = column.default in ("", *CONSTANTS) or column.default in units.by_word
        named = column.unless if is_constant else {column.default, *column.unless}
        if own in _TAKEN:
            raise line.error(f"a column cannot be called {own!r}")
        if stray := sorted({*named, column.like, column.top, column.per} - {"", *declared}):
            raise line.error(f"the table {name} has no column {stray[0]!r}")
        if not is_constant and column.default not in list(declared)[: list(declared).index(own)]:
            raise line.error("only an earlier column can stand for a column")
    columns = {own: column for own, (column, _) in declared.items()}
    return Table(name, rows, columns, tuple(verbs), subject)


def _read_column(text: str, line: Line) -> Column:
    found = [_TRAIT.fullmatch(trait) for trait in listed(text)]
    if not all(found):
        plain = "adds, shared, signed, whole, told, known, own"
        worded = "`like A`, `in UNIT`, `A per B`, `called WORDS` or `is A unless B C`"
        raise line.error(f"a column's trait is {plain}, {worded}")
    traits_of = [match.groupdict() for match in found if match]
    fields: dict[str, Any] = {k: v for trait in traits_of for k, v in trait.items() if v}
    fields |= {key: frozenset(fields.get(key, "").split()) for key in ("unless", "called")}
    fields |= {trait["flag"]: True for trait in traits_of if trait["flag"]}
    return Column(**{key: value for key, value in fields.items() if key != "flag"})
