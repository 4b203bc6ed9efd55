"""Sorts the cells of general sentences into clauses, and finds what their pronouns stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from core.common.errors import MisreadingError, Span, ambiguous
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Cell, Phrase, Question, Term, Topic, revised
from core.engine.reading.marks import Mark
from core.engine.reading.reference.agreement import written
from core.engine.reading.reference.pronouns import GENDERS
from core.engine.reading.tables.rows import Row, Rows


@dataclass(eq=False)
class Naming:
    """A noun phrase or a verb, which may name a row. Its pronouns share it."""

    phrase: Phrase
    is_counted: bool = False  # it is the noun of an amount: "3 pens", "a pound of figs"
    rows: list[Row] = field(default_factory=list)


@dataclass(eq=False)
class TableClause:
    """What one clause tells. Its amounts are of one row, unless they name their own."""

    sentence: int
    span: Span
    marks: set[str]
    subject: Naming | None = None
    asked: object = None
    namings: list[Naming] = field(default_factory=list)
    verbs: list[tuple[Cell, Naming]] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # those that may name a column: "price"
    amounts: list[Cell] = field(default_factory=list)
    gaps: list[Phrase] = field(default_factory=list)  # the "$3" of "$3 more"
    # These two are by the identity of an amount's cell.
    own: dict[int, Naming] = field(default_factory=dict)  # its noun, or its side of a comparison
    verb: dict[int, Cell] = field(default_factory=dict)  # the last one before it
    heard: int = 0  # how many rows there are by its end

    @property
    def rows(self) -> list[Row]:
        """The rows that its phrases name."""
        return [*dict.fromkeys(r for naming in self.namings for r in naming.rows if not r.is_whole)]

    @property
    def has_all(self) -> bool:
        """Whether it has a phrase for all the rows: "they", "the two cars"."""
        return any(row.is_whole for naming in self.namings for row in naming.rows)

    @property
    def is_of_several(self) -> bool:
        return self.has_all or len(self.rows) > 1

    @property
    def is_total(self) -> bool:
        return Mark.TOTAL in self.words or Mark.ALL in self.marks

    @property
    def is_passive(self) -> bool:
        return any(Mark.PASSIVE in verb.marks for verb, _ in self.verbs[:1])

    @property
    def is_past(self) -> bool:
        return Mark.PAST in self.marks or any(Mark.PAST in verb.marks for verb, _ in self.verbs)

    @property
    def verb_words(self) -> list[str]:
        return [verb.attribute for verb, _ in self.verbs]

    @property
    def tallies(self) -> list[Cell]:
        """The amounts that only count the rows: "two trains"."""
        return [cell for cell in self.amounts if cell.factor and cell.of]

    @property
    def sides(self) -> list[Cell]:
        """The amounts with which its own is compared."""
        return [cell for cell in self.amounts if Mark.ASIDE in cell.marks and not cell.of]


def records_in(record: object) -> Iterator[object]:
    """Yield a record and those inside it, in the order in which they are read."""
    yield record
    if isinstance(record, Cell):
        for condition in record.conditions:
            yield from records_in(condition)
    elif isinstance(record, Question):
        yield from records_in(record.asked)
    elif isinstance(record, Term):
        operands = (operand for _, found in record.slots for operand in found)
        for operand in sorted(operands, key=lambda operand: operand.span.start):
            yield from records_in(operand)


def cells_in(record: object) -> Iterator[Cell | Topic]:
    """Yield the cells and the topics of a statement."""
    return (found for found in records_in(record) if isinstance(found, Cell | Topic))


def operands_in(sentences: Sequence[Sequence[object]]) -> set[int]:
    """Return the identities of the cells that terms and questions hold."""
    outer = (s for told in sentences for s in told if not isinstance(s, Cell))
    inner = [cell for statement in outer for cell in cells_in(statement) if isinstance(cell, Cell)]
    return {*map(id, inner)} - {id(c) for cell in inner for c in cell.conditions}


def is_opening(record: object) -> bool:
    """Say whether a record opens a general clause."""
    return isinstance(record, Cell) and Mark.FIRST in record.marks


def is_owned(phrase: Phrase) -> bool:
    """Say whether a naming's phrase has an owner, which it keeps as a modifier: "ann's"."""
    return any(word.endswith("'s") for word in phrase.modifiers)


class Clauses:
    """Reads a problem's records in order, and keeps the subjects to which a pronoun may refer."""

    def __init__(self, lexicon: Lexicon, sentences: Sequence[Sequence[object]]) -> None:
        self.lexicon, self.fits, self.operands = lexicon, lexicon.fits, operands_in(sentences)
        self.found: list[TableClause] = []
        self.subjects: list[Naming] = []
        self.mentioned: list[Naming] = []
        for sentence, told in enumerate(sentences):
            for record in (inner for statement in told for inner in records_in(statement)):
                if isinstance(record, Cell) and is_opening(record):
                    self._open(sentence, record)
                elif self.found:
                    self._add(self.found[-1], record)
        for clause in (c for c in self.found if Mark.GAP in c.marks and not c.amounts):
            raise MisreadingError("this belongs to the phrase before it", clause.span)
        joint = [c for c in self.found if Mark.JOINT in c.marks and c.amounts == c.tallies]
        for clause in (c for c in self.found if c.asked and joint):  # "if they work together"
            clause.marks.add(Mark.ALL)
            if Mark.OWN not in clause.marks and clause.sentence in (c.sentence for c in joint):
                clause.marks.add(Mark.TOTAL)

    @property
    def has_joint(self) -> bool:
        """Whether a clause is of what the rows make, or do, together."""
        return any(Mark.JOINT in clause.marks for clause in self.found)

    def asks_back(self, clause: TableClause) -> bool:
        """Say whether a clause asks about what earlier ones have told."""
        return bool(clause.asked) and clause is not self.found[0]

    def has_kinds(self, rows: Rows) -> bool:
        """Say whether the rows are kinds of thing, and not who has them, or where or when."""
        named = ((n.phrase, n.phrase.plural or n.is_counted) for n in self.mentioned if n.rows)
        return any(
            is_kind and rows.find(p) or p.size or Mark.PARTICULAR in p.marks for p, is_kind in named
        )

    def _open(self, sentence: int, opening: Cell) -> None:
        """Begin a clause. It may borrow the subject of the one before it, or its verb, or both."""
        clause = TableClause(sentence, opening.span, {*opening.marks})
        if Mark.JOINED in clause.marks and (subject := self.found[-1].subject):
            clause.subject, clause.namings = subject, [subject]
        if Mark.GAP in clause.marks:
            clause.verbs = self.found[-1].verbs[:1]
            clause.namings += [naming for _, naming in clause.verbs]
            clause.words = [word for word in self.found[-1].words if word != Mark.TOTAL]
        self.found.append(clause)

    def _add(self, clause: TableClause, record: object) -> None:
        if isinstance(record, Question):
            clause.asked = record.asked
        elif type(record) is Phrase and record.noun:
            clause.gaps.append(record)
        elif type(record) is Phrase and record.number and record.number.value < 1:
            raise ambiguous("this may be a fraction of the other amount, or of one", record.span)
        elif isinstance(record, Cell) and Mark.VERB in record.marks:
            naming = Naming(Phrase(record.span, modifiers=(record.attribute,), marks=(Mark.VERB,)))
            clause.verbs.append((record, naming))
            clause.namings.append(naming)
        elif isinstance(record, Cell) and Mark.RELATIVE in record.marks:
            if any(clause.own.get(id(side)) for side in clause.sides):
                clause.marks.add(Mark.ASIDE)  # "than Bo, who has ..."
        elif isinstance(record, Cell):
            self._add_cell(clause, record)

    def _add_cell(self, clause: TableClause, cell: Cell) -> None:
        is_amount = bool(cell.number or cell.name or cell.factor) or id(cell) in self.operands
        if is_amount and Mark.ASIDE in clause.marks:
            raise MisreadingError("this may be of the other side of the comparison", cell.span)
        if is_amount:
            clause.amounts.append(cell)
            verbs = [
                verb for verb, _ in clause.verbs if not self.fits(verb.attribute, "being_verb")
            ]
            clause.verb |= {id(cell): verb for verb in verbs[-1:]}
        elif not cell.of:
            clause.marks.update(cell.marks)
        if cell.attribute and not cell.number:
            clause.words.append(cell.attribute)
        if not cell.of:
            return
        is_aside = Mark.ASIDE in (*cell.marks, *cell.of.marks)
        sides = clause.sides
        if Mark.AS in cell.marks and sides:
            raise MisreadingError("this is the other side of the comparison", cell.span)
        is_own_past = bool(is_aside and sides and sides[-1].name)  # "as old as he was"
        marks = (mark for mark in cell.marks if mark in (Mark.SETTING, Mark.PURPOSE, Mark.GOAL))
        phrase = revised(cell.of, marks=(*cell.of.marks, *marks))
        naming = self._naming(phrase, clause.subject if is_aside and not is_own_past else None)
        naming.is_counted |= Mark.COUNT in cell.marks
        if is_amount:
            clause.own[id(cell)] = naming
        is_placed = (
            Mark.ASIDE in cell.marks
            and sides
            and clause.own.setdefault(id(sides[-1]), naming) is naming
        )
        if Mark.ASIDE in cell.marks and not is_placed:
            raise MisreadingError("nothing is compared with this", cell.span)
        if not is_aside:
            clause.namings.append(naming)
        if Mark.SUBJECT in cell.marks:
            clause.subject = clause.subject or naming
            self.subjects.append(naming)

    def _naming(self, phrase: Phrase, apart_from: Naming | None) -> Naming:
        """Return a phrase's naming. That of "he" is the one of the last subject that fits."""
        if found := self._antecedent(phrase, apart_from):
            return found
        if owner := phrase.owner:
            found = self._antecedent(owner, None, phrase.noun)
            owner = found.phrase if found else owner
            owners = (f"{word}'s" for word in (*written(owner), owner.pronoun) if word)
            phrase = revised(phrase, owner=None, modifiers=(*owners, *phrase.modifiers))
        self.mentioned.append(Naming(phrase))
        return self.mentioned[-1]

    def _antecedent(
        self, phrase: Phrase, apart_from: Naming | None, noun: str = ""
    ) -> Naming | None:
        """Return what "he", "she" or "it" means. The "her" of "her mother" is no mother."""
        if phrase.pronoun == "it":
            return next((n for n in self.subjects[-1:] if not self.is_person(n.phrase)), None)
        if phrase.pronoun not in GENDERS:
            return None
        people = [n for n in (*self.mentioned, *self.subjects) if self.is_person(n.phrase)]
        for naming in reversed(people):
            told = naming.phrase
            is_other = naming is apart_from or told.plural or noun and told.noun == noun
            if not is_other and self._gender(told) in ("", GENDERS[phrase.pronoun]):
                return naming
        if any(not naming.phrase.plural and not noun for naming in people):
            raise MisreadingError("this is none of those who were told of", phrase.span)
        return None

    def is_person(self, phrase: Phrase) -> bool:
        """Say whether a phrase may be of people. An unlisted name may be, if it is one word."""
        first, *rest = phrase.name.lower().split() or [""]
        is_titled = first in self.lexicon.genders or self.fits(first, "title")
        is_named = bool(first) and (is_titled or not rest) and Mark.PARTICULAR not in phrase.marks
        is_unknown = bool(phrase.noun) and not self.lexicon.terminals(phrase.noun)  # "ximena"
        is_named |= is_unknown and not (phrase.determiner or phrase.plural)
        return is_named or phrase.pronoun in GENDERS or self.lexicon.nouns.is_person(phrase.noun)

    def _gender(self, phrase: Phrase) -> str:
        first = phrase.name.lower().partition(" ")[0]
        shown = GENDERS.get(phrase.pronoun) or self.lexicon.genders.get(first)
        return next((g for g in GENDERS.values() if g == shown or self.fits(phrase.noun, g)), "")
